//! The clock, the pointer and the keyboard become one [`FrameInput`] for each frame.

pub mod clock;
mod devices;
pub mod recording;
mod trail;

pub use devices::{Devices, KEYBOARD_SIZE, Signals};
pub use trail::Disc;

/// The time of one frame, or of one simulation step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub frame: u32,
    pub time_secs: f64,
    /// Never 0.
    pub delta_secs: f64,
    pub frames_per_sec: f64,
    pub date: jiff::civil::DateTime,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// From 0 to 1, from the picture's bottom left.
    Move([f64; 2]),
    /// The pointer left the picture, which ends its stroke.
    Leave,
    Button {
        down: bool,
    },
    /// By JavaScript's `keyCode`.
    Key {
        code: u8,
        down: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub time_secs: f64,
    pub action: Action,
}

/// Everything from outside that a frame depends on. The same inputs give the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameInput {
    pub moment: Moment,
    /// What happened since the last frame, oldest first.
    pub events: Vec<Event>,
    pub settings: Vec<Setting>,
}

impl FrameInput {
    /// With all of `actions` happening at `moment`.
    pub fn at(moment: Moment, actions: &[Action]) -> Self {
        let events = actions.iter().map(|action| Event { time_secs: moment.time_secs, action: *action }).collect();
        Self { moment, events, settings: Vec::new() }
    }
}

/// A parameter's name and its new value.
pub type Setting = (String, Vec<f64>);

/// Times this close are the same: `n / fps` seldom lands exactly on a time written in decimal.
pub const SAME_TIME_SECS: f64 = 1e-6;

/// `date` some seconds later, or as it is if the calendar ends first.
pub fn date_after(date: jiff::civil::DateTime, secs: f64) -> jiff::civil::DateTime {
    jiff::SignedDuration::try_from_secs_f64(secs).and_then(|duration| date.checked_add(duration)).unwrap_or(date)
}
