//! Leaving the open sketch, and asking about its unsaved work first.

use std::path::PathBuf;

use super::editing::Editing;
use super::toasts::Toasts;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::MemoryFolder;
use crate::project::load::Request;
use crate::runtime::live::Live;
use crate::studio::ui::Answer;
use crate::studio::unsaved::journal::Leftover;

/// Where the user wants to go from the open sketch.
pub enum Exit {
    Sketch(Box<Request>),
    /// The folder is written only once the user does leave.
    NewSketch {
        folder: PathBuf,
        files: MemoryFolder,
    },
    Leftover(Box<Leftover>),
    Quit,
}

/// How far the user has come in leaving.
#[derive(Default)]
pub enum Departure {
    #[default]
    Staying,
    /// The user has yet to say what becomes of the unsaved work.
    Asking(Exit),
    Gone,
}

impl Departure {
    /// Returns `exit` if it can be taken at once. With unsaved work, it waits for an answer instead.
    pub fn request(&mut self, exit: Exit, editing: &mut Editing) -> Option<Exit> {
        editing.work.look_at_disk();
        if editing.work.is_empty() {
            *self = Self::Staying;
            return Some(exit);
        }
        *self = Self::Asking(exit);
        None
    }

    /// Closes the question, and returns the exit that was waiting on it.
    pub fn take_waiting(&mut self) -> Option<Exit> {
        match std::mem::take(self) {
            Self::Asking(exit) => Some(exit),
            other => {
                *self = other;
                None
            }
        }
    }

    /// Does with the work as `answer` says. Returns the exit to try again, unless the user stays or a save failed.
    pub fn answer(
        &mut self,
        answer: Answer,
        editing: &mut Editing,
        live: &mut Live,
        toasts: &mut Toasts,
    ) -> Result<Option<Exit>, Diagnostic> {
        let Some(exit) = self.take_waiting() else { return Ok(None) };
        match answer {
            Answer::Stay => return Ok(None),
            Answer::Discard => editing.discard(live),
            Answer::Save => {
                if !editing.save(live, toasts) {
                    return Ok(None);
                }
                editing.keep_dropped(live)?;
            }
        }
        Ok(Some(exit))
    }
}
