//! The messages that say what has just happened.

use std::time::{Duration, Instant};

use crate::base::diagnostic::{Diagnostic, report};
use crate::studio::ui::Toast;

const LIFE: Duration = Duration::from_secs(5);
const MOST_SHOWN: usize = 3;

/// The messages that are showing, oldest first.
#[derive(Default)]
pub struct Toasts {
    shown: Vec<Toast>,
}

impl Toasts {
    pub fn shown(&self) -> &[Toast] {
        &self.shown
    }

    /// News replaces the last news, but not a fault, which the user may not have read yet.
    pub fn say(&mut self, text: impl Into<String>) {
        self.shown.retain(|toast| toast.is_fault);
        self.add(text.into(), false);
    }

    /// Shows a fault, and tells the terminal too.
    pub fn complain(&mut self, fault: Diagnostic) {
        report(std::slice::from_ref(&fault));
        let mut lines = vec![fault.message];
        lines.extend(fault.notes);
        self.add(lines.join("\n"), true);
    }

    fn add(&mut self, text: String, is_fault: bool) {
        self.shown.retain(|toast| toast.text != text);
        self.shown.push(Toast { text, is_fault, until: Instant::now() + LIFE });
        if self.shown.len() > MOST_SHOWN {
            self.shown.remove(0);
        }
    }

    /// Takes away the messages whose time is up, and returns whether there were any.
    pub fn expire(&mut self, now: Instant) -> bool {
        let count = self.shown.len();
        self.shown.retain(|toast| toast.until > now);
        self.shown.len() != count
    }

    pub fn next_expiry(&self) -> Option<Instant> {
        self.shown.first().map(|toast| toast.until)
    }
}
