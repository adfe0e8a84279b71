//! Checks the open files' sketches on a thread of its own, and tells the editor what it finds.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use gen_lsp_types as lsp;
use lsp_server::Notification;
use parking_lot::Mutex;

use super::convert;
use super::documents::OpenFiles;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::language::Checker;

/// The loader parses on the calling thread, as it does on a program's main one.
const STACK_BYTES: usize = 16 << 20;

pub enum Change {
    /// Only the unsaved text of this file has changed.
    Text(PathBuf),
    Anything,
}

/// A diagnostic, at the place where the editor shows it.
#[derive(Clone)]
pub struct PlacedDiagnostic {
    pub place: Span,
    pub diagnostic: Diagnostic,
}

/// The checking thread, which ends when this is dropped.
pub struct Checking {
    jobs: mpsc::Sender<(OpenFiles, Change)>,
    found: Arc<Mutex<Vec<PlacedDiagnostic>>>,
}

impl Checking {
    pub fn start(send: impl Fn(Notification) + Send + 'static) -> std::io::Result<Self> {
        let (jobs, waiting) = mpsc::channel();
        let found = Arc::default();
        let mut worker =
            CheckingThread { sketches: BTreeMap::new(), published: HashMap::new(), found: Arc::clone(&found) };
        let work = move || {
            while let Ok((mut open, change)) = waiting.recv() {
                let mut changes = vec![change];
                for (newer, change) in waiting.try_iter() {
                    open = newer;
                    changes.push(change);
                }
                worker.check(&open, &changes);
                for params in worker.news(&open) {
                    send(Notification::new("textDocument/publishDiagnostics".into(), params));
                }
            }
        };
        std::thread::Builder::new().name("checking".into()).stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self { jobs, found })
    }

    pub fn check(&self, open: OpenFiles, change: Change) {
        _ = self.jobs.send((open, change));
    }

    /// Returns what was last found in the file at `path`.
    pub fn found_in(&self, path: &Path) -> Vec<PlacedDiagnostic> {
        self.found.lock().iter().filter(|found| found.place.file.path == path).cloned().collect()
    }
}

#[derive(Default)]
struct CheckedSketch {
    checker: Checker,
    /// This is `None` until the first check.
    diagnostics: Option<Vec<Diagnostic>>,
}

struct CheckingThread {
    sketches: BTreeMap<PathBuf, CheckedSketch>,
    published: HashMap<lsp::Uri, lsp::PublishDiagnosticsParams>,
    found: Arc<Mutex<Vec<PlacedDiagnostic>>>,
}

impl CheckingThread {
    fn check(&mut self, open: &OpenFiles, changes: &[Change]) {
        let wanted: BTreeSet<&PathBuf> =
            open.documents.values().filter_map(|document| document.sketch.as_ref()).collect();
        self.sketches.retain(|path, _| wanted.contains(path));
        for path in wanted {
            let sketch = self.sketches.entry(path.clone()).or_default();
            let dependencies = sketch.checker.dependencies();
            let matters = |change: &Change| match change {
                Change::Text(file) => dependencies.contains(file),
                Change::Anything => true,
            };
            if sketch.diagnostics.is_none() || changes.iter().any(matters) {
                sketch.diagnostics = Some(sketch.checker.diagnostics(&open.request(path)));
            }
        }
        *self.found.lock() = self.placed(open);
    }

    /// A diagnostic with no place in the author's files stands at the start of an open file of its sketch.
    fn placed(&self, open: &OpenFiles) -> Vec<PlacedDiagnostic> {
        let mut placed: Vec<PlacedDiagnostic> = Vec::new();
        for (path, sketch) in &self.sketches {
            let document = open.documents.values().find(|document| document.sketch.as_ref() == Some(path));
            let start = document.map(|document| Span::new(&document.file, 0..0));
            for diagnostic in sketch.diagnostics.iter().flatten() {
                let own = diagnostic.labels.iter().map(|(span, _)| span).find(|span| span.file.is_on_disk());
                if let Some(place) = own.or(start.as_ref())
                    && !placed.iter().any(|known| known.diagnostic == *diagnostic)
                {
                    placed.push(PlacedDiagnostic { place: place.clone(), diagnostic: diagnostic.clone() });
                }
            }
        }
        placed
    }

    /// Returns the list of each file whose diagnostics or version the editor has not been told.
    fn news(&mut self, open: &OpenFiles) -> Vec<lsp::PublishDiagnosticsParams> {
        let list = |uri: &lsp::Uri, version| lsp::PublishDiagnosticsParams {
            uri: uri.clone(),
            version,
            diagnostics: Vec::new(),
        };
        let mut lists = HashMap::new();
        for document in open.documents.values() {
            lists.insert(document.uri.clone(), list(&document.uri, Some(document.version)));
        }
        for found in self.found.lock().iter() {
            if let Some(uri) = open.uri(&found.place.file) {
                lists
                    .entry(uri.clone())
                    .or_insert_with(|| list(&uri, None))
                    .diagnostics
                    .push(convert::diagnostic(found, open));
            }
        }
        let mut news: Vec<_> =
            lists.values().filter(|list| self.published.get(&list.uri) != Some(list)).cloned().collect();
        news.extend(self.published.keys().filter(|uri| !lists.contains_key(uri)).map(|uri| list(uri, None)));
        self.published = lists;
        news
    }
}
