//! What the transport is shown of time, and what it asks for.

use std::time::Instant;

use crate::media::music::Music;
use crate::project::sketch::settings::Tempo;
use crate::runtime::live::Aim;

/// Where the sketch is in its own time. Every time here is a value of `iTime`.
pub struct TimeState {
    pub now_secs: f64,
    /// The sketch is on its way here, or else this is `now_secs`.
    pub destination_secs: f64,
    /// The history reaches this far back and ahead.
    pub kept_secs: Option<[f64; 2]>,
    pub speed: f64,
    pub loop_secs: Option<[f64; 2]>,
    /// An export can do again all that led to the picture.
    pub can_replay: bool,
    pub music: Music,
    /// The beat is tapped, or comes from a controller.
    pub has_wall_beat: bool,
}

/// Something to do to the sketch's time or to its canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeCommand {
    /// A sketch that is playing plays on from there.
    GoTo(f64),
    StopAt(f64, Aim),
    SetPaused(bool),
    SetSpeed(f64),
    SetLoop(Option<[f64; 2]>),
    SetDuration(Option<f64>),
    /// This ends a tapped tempo. With `None`, the beat is the one that is heard.
    SetTempo(Option<Tempo>),
    Tap(Instant),
    /// With `None`, the picture has the window's size.
    SetCanvas(Option<[u32; 2]>),
}
