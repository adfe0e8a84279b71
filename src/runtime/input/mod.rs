//! The clock, the pointer and the keyboard become one [`FrameInput`] for each frame.
//!
//! Every event and setting has a time of its own. So a simulation step meets it at the same moment, whatever the frame
//! rate, and nothing after this folder needs to know whether the input is live or recorded.

mod beat;
pub mod clock;
mod devices;
mod playhead;
pub mod recording;
pub mod take;
pub mod taps;
mod trail;

pub use beat::{Beat, WallBeat};
pub use devices::{Devices, KEYBOARD_SIZE, Signals};
pub use playhead::Playhead;
pub use trail::Disc;

/// A moment is the time of one frame, or of one simulation step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub frame: u32,
    /// This is the time on the clock, which only runs forward. [`Self::sketch_secs`] gives `iTime`.
    pub time_secs: f64,
    pub playhead: Playhead,
    /// A set's sound keeps a time of its own, which is this far ahead of the clock. Any other sound follows `iTime`.
    pub sound_shift_secs: Option<f64>,
    /// This is never 0.
    pub delta_secs: f64,
    pub frames_per_sec: f64,
    pub date: jiff::civil::DateTime,
}

impl Moment {
    /// Returns `iTime`, for a sketch of this duration.
    pub fn sketch_secs(&self, duration_secs: Option<f64>) -> f64 {
        self.playhead.sketch_secs(self.time_secs, duration_secs)
    }

    /// Returns the time in the sketch's sounds.
    pub fn sound_secs(&self, duration_secs: Option<f64>) -> f64 {
        self.sound_shift_secs.map_or_else(|| self.sketch_secs(duration_secs), |shift_secs| self.time_secs + shift_secs)
    }

    /// Returns the moment that a sample of motion blur shows.
    pub fn earlier_by(self, secs: f64) -> Self {
        Self { time_secs: self.time_secs - secs, ..self }
    }
}

/// An action is one thing that the user does with the pointer or the keyboard, or to give the beat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// The pointer moved here. Each axis runs from 0 to 1, from the picture's bottom left.
    Move([f64; 2]),
    /// The pointer left the picture, which ends its stroke.
    Leave,
    /// The pointer's button was pressed or released.
    Button { down: bool },
    /// A key was pressed or released. Its code is JavaScript's `keyCode`.
    Key { code: u8, down: bool },
    /// `iBeat` counts on from `beats` at this many beats a minute, whatever is heard. A `bpm` of 0 ends that.
    Tempo { bpm: f64, beats: f64 },
}

/// An event is an action at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub time_secs: f64,
    pub action: Action,
}

/// This says what a simulation does when more of its steps are due than there is time for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepLimit {
    /// Every step is taken, as an export needs.
    None,
    /// The simulation slows down, so that the window does not.
    PerFrame(u32),
}

/// This is everything from outside that a frame depends on. The same inputs give the same bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameInput {
    pub moment: Moment,
    /// The events and the settings have come since the last frame, and the oldest is first.
    pub events: Vec<Event>,
    pub settings: Vec<Setting>,
    pub step_limit: StepLimit,
}

impl FrameInput {
    /// Returns an input in which all of `actions` happen at `moment`.
    pub fn at(moment: Moment, actions: &[Action]) -> Self {
        let events = actions.iter().map(|action| Event { time_secs: moment.time_secs, action: *action }).collect();
        Self { moment, events, settings: Vec::new(), step_limit: StepLimit::None }
    }

    /// A program gets its input in batches, so the actions are spread evenly over the frame's time.
    pub fn add_actions(&mut self, actions: &[Action]) {
        let Moment { time_secs, delta_secs, .. } = self.moment;
        for (index, action) in actions.iter().enumerate() {
            let share_left = 1.0 - (index + 1) as f64 / actions.len() as f64;
            self.events.push(Event { time_secs: time_secs - delta_secs * share_left, action: *action });
        }
        self.events.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
    }
}

/// A setting gives a parameter a new value at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub time_secs: f64,
    pub name: String,
    /// With no numbers, the parameter goes back to what the sketch gives it, such as its keys.
    pub value: Vec<f64>,
}

/// Times this close are the same: `n / fps` seldom lands exactly on a time written in decimal.
pub const SAME_TIME_SECS: f64 = 1e-6;

/// Returns `date` some seconds later, or as it is if the calendar ends first.
pub fn date_after(date: jiff::civil::DateTime, secs: f64) -> jiff::civil::DateTime {
    jiff::SignedDuration::try_from_secs_f64(secs).and_then(|duration| date.checked_add(duration)).unwrap_or(date)
}
