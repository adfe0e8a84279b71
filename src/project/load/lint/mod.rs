//! Messages about a sketch that loads: what was guessed, what was inferred, and which names match nothing.
//!
//! None of these is an error, since a sketch that opened in an earlier release must still open.

mod declared;
mod unmatched;

use std::collections::HashSet;

pub use unmatched::unmatched_names;

use super::compile::CompiledPass;
use crate::base::diagnostic::Diagnostic;
use crate::project::params::aliases;

/// Returns the notes about guesses that may well be wrong, which every command shows.
pub fn guesses(passes: &[CompiledPass]) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for pass in passes {
        if let Some(guess) = &pass.scanned.guess {
            notes.push(guess.announcement());
        }
        notes.extend(pass.scanned.notes.iter().cloned());
        for alias in aliases::fed_in(&pass.shader) {
            if alias.is_doubtful {
                notes.push(alias.note);
            }
        }
    }
    notes
}

/// Returns the notes about the other aliases, and about the files that feed textures by their names.
pub fn inferences(passes: &[CompiledPass]) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    for pass in passes {
        for alias in aliases::fed_in(&pass.shader) {
            if !alias.is_doubtful {
                notes.push(alias.note);
            }
        }
        for read in &pass.reads {
            notes.extend(read.texture.inferences.iter().cloned());
        }
    }
    notes
}

/// Keeps the first of the messages that say the same thing, as those about several passes often do.
pub fn without_repeats(mut messages: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    messages.retain(|message| seen.insert(message.message.clone()));
    messages
}
