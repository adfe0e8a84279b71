//! Tests the guesses at a file's host against the rest of its sketch.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::includes::IncludeSearch;
use crate::base::diagnostic::SourceFile;
use crate::project::hosts::{self, Context, Guess, Premise};
use crate::project::load::Request;
use crate::project::load::memo::{Memo, Same};
use crate::shader::{Language, Words};

/// The guesses that each file's own text supports.
#[derive(Default)]
pub struct GuessCache(Memo<PathBuf, Same<SourceFile>, Vec<Guess>>);

impl GuessCache {
    /// Returns the best guess that nothing else in the sketch explains away.
    pub fn guess(&mut self, context: &mut Context, request: &Request) -> Option<Guess> {
        let file = context.file;
        let mut guesses = self.0.get_or_insert(file.path.clone(), Same(file.clone()), || hosts::guesses(file));
        if let Ok(Some(vertex)) = context.own_or_spare_vertex_file() {
            let find = || hosts::vertex_guesses(&vertex);
            guesses.splice(0..0, self.0.get_or_insert(vertex.path.clone(), Same(vertex.clone()), find));
        }
        guesses.into_iter().find(|guess| guess.premises().iter().all(|premise| holds(premise, context, request)))
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }
}

fn holds(premise: &Premise, context: &mut Context, request: &Request) -> bool {
    match premise {
        Premise::NotAPass(name) => !context.sketch.shaders.contains_key(name),
        Premise::NotAStore(name) => !context.may_be_store(name),
        Premise::NotAParameter(name) => {
            !request.parameters.contains(name) && context.sketch.settings.parameter_names().all(|known| known != name)
        }
        Premise::Undeclared(name) => {
            let companions = companions(context, request);
            !companions.iter().any(|file| file.text.contains(name) && Words::of(file).declares(name))
        }
    }
}

/// Returns the other files that would be compiled with the context's file, were it an ordinary pass.
fn companions(context: &mut Context, request: &Request) -> Vec<Arc<SourceFile>> {
    let sketch = context.sketch;
    let language = Language::of(&context.file.path);
    let mut found = vec![context.file.clone()];
    for path in sketch.common.iter().chain(sketch.vertex_shaders.get(context.stem)) {
        if Language::of(path) == language
            && let Ok(file) = context.files.text(path)
        {
            found.push(file);
        }
    }

    // A file that cannot be read is passed over here. Preprocessing reports it.
    let mut search = IncludeSearch::new(&request.includes);
    let mut seen: BTreeSet<PathBuf> = found.iter().map(|file| file.path.clone()).collect();
    let mut next = 0;
    while let Some(includer) = found.get(next).cloned() {
        for name in includer.text.lines().filter_map(included_name) {
            if let Ok(file) = search.read(&includer.path, name, context.files)
                && seen.insert(file.path.clone())
            {
                found.push(file);
            }
        }
        next += 1;
    }
    found.split_off(1)
}

/// Returns the name in a line such as `#include "name"`. Reading lines is far quicker than preprocessing a library twice.
fn included_name(line: &str) -> Option<&str> {
    let directive = line.trim_start().strip_prefix('#')?;
    let (keyword, rest) = directive.split_once('"')?;
    let (name, _) = rest.split_once('"')?;
    keyword.trim_end().ends_with("include").then_some(name)
}
