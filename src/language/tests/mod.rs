//! Each test writes `‸` where the cursor is. The file with the cursor is a draft, and on disk it is empty.

mod completion;
mod corpus;
mod describing;
mod errors;
mod navigation;
mod reference;
mod sweep;

use std::path::PathBuf;

use super::{Analyzer, Checker, Completion, Edit, Hover};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::load::{Choice, Request};
use crate::testing::Folder;

const CURSOR: char = '‸';
const IMAGE: &str = "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }";

/// A sketch with a cursor in one of its files.
struct Editing {
    folder: Folder,
    request: Request,
    path: PathBuf,
    offset: usize,
}

fn editing(files: &[(&str, &str)]) -> Editing {
    let folder = Folder::new(files);
    let (name, text) = files.iter().find(|(_, text)| text.contains(CURSOR)).unwrap_or(&files[0]);
    folder.write(name, "");
    let path = folder.path(name);
    let mut request = Request { choice: Choice::Everything, ..Request::path(folder.root()) };
    request.drafts.insert(path.clone(), text.replace(CURSOR, "").as_bytes().into());
    Editing { folder, request, path, offset: text.find(CURSOR).unwrap_or(0) }
}

fn glsl(text: &str) -> Editing {
    editing(&[("image.glsl", text)])
}

fn wgsl(text: &str) -> Editing {
    editing(&[("image.wgsl", text)])
}

/// Returns `file:line:text`.
fn shown(span: &Span) -> String {
    format!("{}:{}:{}", span.file.path.file_name().unwrap().display(), span.line(), span.text())
}

impl Editing {
    fn completions(&self) -> Vec<Completion> {
        Analyzer::default().completions(&self.request, &self.path, self.offset).items
    }

    fn labels(&self) -> Vec<String> {
        self.completions().into_iter().map(|item| item.label).collect()
    }

    /// Asserts that each of the words in `wanted` is offered, and none of those in `unwanted`.
    #[track_caller]
    fn offers(&self, wanted: &str, unwanted: &str) {
        let labels = self.labels();
        let is_offered = |word: &str| labels.iter().any(|label| label == word);
        let missing = wanted.split_whitespace().filter(|word| !is_offered(word));
        let wrong: Vec<&str> = missing.chain(unwanted.split_whitespace().filter(|word| is_offered(word))).collect();
        assert!(wrong.is_empty(), "{wrong:?} should be the other way in {:?}", &labels[..labels.len().min(40)]);
    }

    #[track_caller]
    fn hover(&self) -> Hover {
        Analyzer::default().hover(&self.request, &self.path, self.offset).expect("there is a hover")
    }

    fn definition(&self) -> String {
        Analyzer::default().definition(&self.request, &self.path, self.offset).as_ref().map(shown).unwrap_or_default()
    }

    fn references(&self) -> Vec<String> {
        Analyzer::default().references(&self.request, &self.path, self.offset).iter().map(shown).collect()
    }

    fn diagnostics(&self) -> Vec<Diagnostic> {
        Checker::default().diagnostics(&self.request)
    }

    /// Renames, and returns the texts of the files that changed, in the order of their names.
    fn renamed(&mut self, new_name: &str) -> Result<String, String> {
        let edits = Analyzer::default().rename(&self.request, &self.path, self.offset, new_name);
        Ok(self.apply(&edits.map_err(|fault| fault.message)?))
    }

    fn apply(&mut self, edits: &[Edit]) -> String {
        let texts = sweep::apply(&mut self.request, edits);
        texts.join("\n")
    }
}
