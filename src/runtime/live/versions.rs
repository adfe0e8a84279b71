//! Decides which of the reloader's versions runs, and knows why the newest does not when it does not.

use std::sync::Arc;
use std::time::Instant;

use super::reloader::{Report, Revision};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::load::{Program, Request};
use crate::runtime::build::BuiltSketch;
use crate::runtime::player::{Playback, Recovery, Setback};

/// This says what has come of some reports.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    /// Another sketch has taken the place of the last, with a time and targets of its own.
    pub has_opened: bool,
    /// A load has ended, well or badly.
    pub has_loaded: bool,
    /// That load was of unsaved text.
    pub has_drafts: bool,
    /// A version is running that was not before.
    pub has_switched: bool,
    /// That version can draw or sound differently.
    pub differs: bool,
}

/// This is a draw that failed.
struct Failure {
    fault: Diagnostic,
    program: Arc<Program>,
    /// There was no other version to go back to.
    is_halted: bool,
}

/// This is what is known of the versions of the sketch that is being played.
#[derive(Default)]
pub struct Versions {
    /// The playback's time and targets belong to this sketch.
    running: Option<Arc<Request>>,
    running_number: u64,
    newest_answer: u64,
    /// Every request up to this one has been answered.
    pub answered_ticket: Option<u64>,
    compiling: Option<Revision>,
    /// These say why the newest text is not running.
    faults: Vec<Diagnostic>,
    failure: Option<Failure>,
    /// These are the errors of passes that nothing reads yet, which do not stop the sketch.
    pub unread_warnings: Vec<Diagnostic>,
    /// The change that has yet to be shown was first seen then.
    pub unshown_since: Option<Instant>,
}

impl Versions {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.faults.iter().chain(self.failure.as_ref().map(|failure| &failure.fault))
    }

    pub fn is_halted(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.is_halted)
    }

    /// Lets a halted sketch try again, because something that it depends on has changed.
    pub fn resume(&mut self) {
        self.failure.take_if(|failure| failure.is_halted);
    }

    pub fn compiling_since(&self) -> Option<Instant> {
        Some(self.compiling.as_ref()?.began)
    }

    /// The running sketch goes on as the one that `request` names.
    pub fn rename(&mut self, request: &Request) {
        if self.running.is_some() {
            self.running = Some(Arc::new(request.clone()));
        }
    }

    pub fn note_setback(&mut self, setback: &Setback) {
        self.failure = Some(Failure {
            fault: setback.fault.clone(),
            program: setback.failed.program().clone(),
            is_halted: setback.recovery != Recovery::FellBack,
        });
    }

    pub fn forget_failure(&mut self) {
        self.failure = None;
    }

    /// Takes one report. `wanted` is what was last asked for, and `start_afresh` readies `playback` for a new sketch.
    pub fn take(
        &mut self,
        report: Report,
        wanted: &Request,
        playback: &mut Playback,
        start_afresh: impl FnOnce(&mut Playback),
        changes: &mut Changes,
    ) {
        match report {
            Report::Unread { revision, warnings } => {
                if revision.number == self.running_number && warnings != self.unread_warnings {
                    self.unread_warnings = warnings;
                    changes.has_loaded = true;
                    changes.has_drafts = !revision.request.drafts.is_empty();
                }
            }
            Report::Compiling(revision) => self.compiling = Some(revision),
            Report::Loaded { revision, gpu, outcome } => {
                self.compiling.take_if(|compiling| compiling.number <= revision.number);
                if gpu != *playback.gpu() || !revision.request.is_same_sketch(wanted) {
                    return;
                }
                if self.running.as_ref().is_none_or(|running| !running.is_same_sketch(wanted)) {
                    start_afresh(playback);
                    self.running = Some(revision.request.clone());
                    self.failure = None;
                    self.unread_warnings.clear();
                    changes.has_opened = true;
                }
                self.take_load(&revision, outcome, playback, changes);
            }
            Report::Refined { revision, gpu, sketch } => {
                // A refinement says nothing of the newest text, so its own failure is no news.
                if gpu == *playback.gpu() && revision.number == self.running_number {
                    _ = self.run(sketch, playback, changes);
                }
            }
        }
    }

    /// A version can be overtaken while it compiles. It still runs if all that overtook it was broken text.
    fn take_load(
        &mut self,
        revision: &Revision,
        outcome: Result<BuiltSketch, Faults>,
        playback: &mut Playback,
        changes: &mut Changes,
    ) {
        let outcome = outcome.and_then(|sketch| {
            if revision.number > self.running_number {
                if self.run(sketch, playback, changes)? {
                    self.unshown_since = Some(revision.began);
                }
                self.running_number = revision.number;
            }
            Ok(())
        });
        if revision.number > self.newest_answer {
            self.newest_answer = revision.number;
            self.answered_ticket = Some(revision.ticket);
            self.faults = outcome.err().map(|faults| faults.0).unwrap_or_default();
            changes.has_loaded = true;
            changes.has_drafts = !revision.request.drafts.is_empty();
        }
    }

    /// Returns whether the version draws or sounds differently. One that has just failed is not run again.
    fn run(&mut self, sketch: BuiltSketch, playback: &mut Playback, changes: &mut Changes) -> Result<bool, Diagnostic> {
        let program = sketch.program();
        if let Some(failure) = &self.failure
            && failure.program.plan == program.plan
            && failure.program.params == program.params
        {
            return Ok(false);
        }
        let differs = playback.load(sketch)?;
        self.failure = None;
        changes.has_switched = true;
        changes.differs |= differs;
        Ok(differs)
    }
}
