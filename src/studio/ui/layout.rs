//! The user's choice of what the window shows.

use serde::{Deserialize, Serialize};

use super::source::EditorPreferences;

/// Where the source pane is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodePlace {
    Hidden,
    Beside,
    /// The picture fills the window, and the code and the other panels float on it.
    Over,
}

/// How the user has arranged the tools. This is remembered between runs.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct PanelLayout {
    pub(super) shows_source: bool,
    /// This is kept while the source is hidden, so that it comes back where it was.
    pub(super) is_source_over: bool,
    /// The user has dragged the source pane to this share of the window's width.
    pub(super) source_share: Option<f32>,
    pub(super) hides_controls: bool,
    pub(super) shows_inspector: bool,
    pub(super) shows_pass: bool,
    /// This is the language of the last sketch that was started from nothing.
    pub(super) prefers_wgsl: bool,
    pub(super) editor: EditorPreferences,
}

impl PanelLayout {
    pub fn code_place(&self) -> CodePlace {
        match (self.shows_source, self.is_source_over) {
            (false, _) => CodePlace::Hidden,
            (true, false) => CodePlace::Beside,
            (true, true) => CodePlace::Over,
        }
    }

    pub fn place_code(&mut self, place: CodePlace) {
        self.shows_source = place != CodePlace::Hidden;
        if self.shows_source {
            self.is_source_over = place == CodePlace::Over;
        }
    }
}
