//! The diagnostics that the window shows, and telling the terminal of each only once.

use crate::base::diagnostic::{Diagnostic, report};

/// The sketch's diagnostics as they are now.
#[derive(Default)]
pub struct Reports {
    pub faults: Vec<Diagnostic>,
    /// These are the warnings and the notes.
    pub remarks: Vec<Diagnostic>,
    /// The newest version has unsaved text, whose half-typed code is not the terminal's business.
    pub is_of_drafts: bool,
    told_faults: Vec<Diagnostic>,
    told_remarks: Vec<Diagnostic>,
}

impl Reports {
    /// Returns whether anything has changed.
    pub fn update(&mut self, faults: Vec<Diagnostic>, remarks: Vec<Diagnostic>) -> bool {
        if !self.is_of_drafts {
            if faults.is_empty() && !self.told_faults.is_empty() {
                report(&[Diagnostic::note_only("the sketch compiles again")]);
            }
            tell(&mut self.told_faults, &faults);
            tell(&mut self.told_remarks, &remarks);
        }
        let has_changed = faults != self.faults || remarks != self.remarks;
        self.faults = faults;
        self.remarks = remarks;
        has_changed
    }
}

/// Prints those of `now` that do not read the same as one that was `told`.
fn tell(told: &mut Vec<Diagnostic>, now: &[Diagnostic]) {
    // This runs on every frame, so the texts are written out only when something differs.
    if told == now {
        return;
    }
    let told_texts: Vec<String> = told.iter().map(Diagnostic::to_string).collect();
    let news: Vec<Diagnostic> = now.iter().filter(|new| !told_texts.contains(&new.to_string())).cloned().collect();
    report(&news);
    *told = now.to_vec();
}
