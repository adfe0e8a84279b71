//! The work that earlier windows left unsaved, and when to ask the user about it.

use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::studio::unsaved::journal::{Journal, JournalEntry, Leftover};

/// The leftovers that can be restored.
#[derive(Default)]
pub struct Leftovers {
    pub list: Vec<Leftover>,
    /// The dialog is open.
    pub is_offering: bool,
}

impl Leftovers {
    /// Looks in the journal when `opened` is opened. Work that was put off is offered again only with its own sketch.
    pub fn look(journal: &Journal, opened: &Request) -> Self {
        let mut list = journal.leftovers();
        let is_own = |leftover: &Leftover| leftover.record.sketch.is_opened_by(opened);
        list.sort_by_key(|leftover| !is_own(leftover));
        let is_offering = list.iter().any(|leftover| is_own(leftover) || !leftover.was_put_off);
        Self { list, is_offering }
    }

    /// Closes the dialog.
    pub fn put_off(&mut self) {
        self.is_offering = false;
        for leftover in &mut self.list {
            leftover.put_off();
        }
    }

    /// Takes a leftover off the list, and its entry for this window.
    pub fn claim(&mut self, leftover: &Leftover) -> Result<JournalEntry, Diagnostic> {
        self.list.retain(|listed| listed != leftover);
        self.is_offering &= !self.list.is_empty();
        leftover.claim()
    }
}
