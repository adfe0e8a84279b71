//! Says when the files that a sketch depends on have changed and come to rest.
//!
//! Folders are watched, never files: an editor that saves by renaming replaces the file that was being watched.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, RecursiveMode, Watcher as _};

use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::could_matter;

/// More changes are waited for this long after a file is closed or renamed into place, written to, or taken away.
const AFTER_FINISHED: Duration = Duration::from_millis(1);
const AFTER_WRITE: Duration = Duration::from_millis(20);
const AFTER_REMOVAL: Duration = Duration::from_millis(120);
/// Saves that never pause still show this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// A notice is one report from the system, to be handed back to [`Watcher::note`].
pub struct Notice(notify::Result<notify::Event>);

/// A watcher follows the files of one sketch.
pub struct Watcher {
    system: notify::RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
    dependencies: BTreeSet<PathBuf>,
    /// Each changed path counts as being at rest from its time on.
    resting: HashMap<PathBuf, Instant>,
    first_change: Option<Instant>,
}

/// Returns `path` with its folder's links followed, as the system reports it, whether or not it exists.
fn real_place(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => dunce::canonicalize(parent).unwrap_or_else(|_| real_place(parent)).join(name),
        _ => path.into(),
    }
}

impl Watcher {
    pub fn new(deliver: impl Fn(Notice) + Send + 'static) -> Result<Self, Diagnostic> {
        let handler = move |event: notify::Result<notify::Event>| {
            // Our own reads would set off reloads.
            let is_read = matches!(&event, Ok(notify::Event { kind: EventKind::Access(kind), .. }) if *kind != AccessKind::Close(AccessMode::Write));
            if !is_read {
                deliver(Notice(event));
            }
        };
        let system = notify::recommended_watcher(handler)
            .map_err(|cause| Diagnostic::error(format!("cannot watch for saves: {cause}")))?;
        Ok(Self {
            system,
            watched: BTreeSet::new(),
            dependencies: BTreeSet::new(),
            resting: HashMap::new(),
            first_change: None,
        })
    }

    /// Follows `dependencies` from now on. If that takes a new folder, a change is assumed, since one may have been missed.
    pub fn follow(&mut self, dependencies: &[PathBuf]) -> Result<(), Diagnostic> {
        let absolute = dependencies.iter().filter_map(|path| std::path::absolute(Path::new(".").join(path)).ok());
        self.dependencies =
            absolute.flat_map(|path| std::iter::once(real_place(&path)).chain(dunce::canonicalize(&path))).collect();
        // A folder's parent is watched too, to see the folder being replaced.
        let folders_of = |path: &PathBuf| {
            path.ancestors()
                .filter(|folder| folder.is_dir())
                .take(1 + usize::from(path.is_dir()))
                .map(PathBuf::from)
                .collect::<Vec<_>>()
        };
        let wanted: BTreeSet<PathBuf> = self.dependencies.iter().flat_map(folders_of).collect();
        for folder in self.watched.extract_if(.., |folder| !wanted.contains(folder)) {
            _ = self.system.unwatch(&folder);
        }
        let mut outcome = Ok(());
        for folder in &wanted - &self.watched {
            match self.system.watch(&folder, RecursiveMode::NonRecursive) {
                Err(cause) if folder.is_dir() => outcome = Err(Diagnostic::cannot("watch", &folder, cause)),
                watching => {
                    if watching.is_ok() {
                        self.watched.insert(folder.clone());
                    }
                    self.touch(folder, AFTER_FINISHED);
                }
            }
        }
        outcome
    }

    fn matters(&self, path: &Path) -> bool {
        let holds_dependency =
            self.dependencies.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path));
        holds_dependency || could_matter(path) && path.parent().is_some_and(|folder| self.dependencies.contains(folder))
    }

    fn touch(&mut self, path: PathBuf, wait: Duration) {
        let now = Instant::now();
        self.first_change.get_or_insert(now);
        self.resting.insert(path, now + wait);
    }

    pub fn note(&mut self, Notice(event): Notice) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return self.touch(PathBuf::new(), AFTER_WRITE);
        };
        for (index, path) in event.paths.into_iter().enumerate() {
            let wait = match event.kind {
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => AFTER_REMOVAL,
                EventKind::Modify(ModifyKind::Name(RenameMode::Both)) if index == 0 => AFTER_REMOVAL,
                EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)) | EventKind::Access(_) => {
                    AFTER_FINISHED
                }
                _ => AFTER_WRITE,
            };
            // A watch stays with the folder that was moved or deleted, not with its name.
            let is_replaced = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            for folder in self.watched.extract_if(.., |folder| is_replaced && folder.starts_with(&path)) {
                _ = self.system.unwatch(&folder);
            }
            if self.matters(&path) {
                self.touch(path, wait);
            }
        }
    }

    /// Returns when to reload, if anything has changed.
    pub fn deadline(&self) -> Option<Instant> {
        Some((*self.resting.values().max()?).min(self.first_change? + LONGEST_WAIT))
    }

    /// Forgets the changes so far, and returns when the first was seen.
    pub fn take_changes(&mut self) -> Option<Instant> {
        self.resting.clear();
        self.first_change.take()
    }
}
