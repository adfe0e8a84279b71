//! What the panels are told of the set, and what they can ask of it.

use std::time::Duration;

use crate::project::sketch::Place;
use crate::runtime::inspect::PlaneRef;

/// Which sketch of the set is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// This counts from 0.
    Index(usize),
    /// These two go round at the ends.
    Next,
    Previous,
    /// This is the sketch that the panels show.
    Edited,
}

/// How one picture gives way to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Cut,
    /// This takes the set's own fade time.
    Fade,
    FadeFor(Duration),
}

/// Where the output window goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputPlace {
    /// It fills a monitor that the main window is not on, or else is an ordinary window.
    Automatic,
    /// It fills the monitor that has this number, from 1, or this in its name.
    Monitor(String),
    /// It is an ordinary window of this many pixels.
    Window([u32; 2]),
}

impl OutputPlace {
    pub const USUAL_WINDOW_PX: [u32; 2] = [1280, 720];
}

/// Something that the panels, a key or a controller asks of the set.
#[derive(Clone, Debug, PartialEq)]
pub enum SetCommand {
    /// This puts a sketch on air.
    Play(Cue, Transition),
    /// This turns the panels to a sketch, whether or not it is on air.
    Edit(Cue),
    SetFadeSecs(f64),
    SetBlackout(bool),
    ToggleBlackout,
    RewindSoundtrack,
    Add(Place),
    Remove(usize),
    /// `None` closes the output window.
    PlaceOutput(Option<OutputPlace>),
}

/// What the panels know of one sketch of the set.
#[derive(Clone, Debug, PartialEq)]
pub struct SetMember {
    /// This stays the same while other sketches come and go.
    pub id: u64,
    pub title: String,
    /// This is the size of its last whole picture. A sketch that has none cannot go on air.
    pub picture_px: Option<[u32; 2]>,
    pub has_fault: bool,
    pub has_unsaved_work: bool,
    /// This is its share of the output, from 0 to 1.
    pub level: f32,
}

impl SetMember {
    /// Returns the name that a sketch's last whole picture is painted by.
    pub fn plane(id: u64) -> PlaneRef {
        PlaneRef::named(&format!("(set) {id}"))
    }
}

/// What the panels know of the set. A sketch that is alone is a set of one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SetState {
    pub members: Vec<SetMember>,
    pub edited: usize,
    /// This sketch is on air, or is being faded to.
    pub on_air: Option<usize>,
    pub fade_secs: f64,
    pub is_blacked_out: bool,
    pub soundtrack_secs: Option<f64>,
    /// This is the size of what the audience sees, once there is anything.
    pub output_px: Option<[u32; 2]>,
    pub has_output_window: bool,
    pub monitors: Vec<String>,
}

impl SetState {
    pub const LONGEST_FADE_SECS: f64 = 3600.0;

    /// Returns the nearest length that a fade may have.
    pub fn fade_length(secs: f64) -> Duration {
        Duration::from_secs_f64(secs.clamp(0.0, Self::LONGEST_FADE_SECS))
    }

    /// Returns the name that what the audience sees is painted by.
    pub fn output_plane() -> PlaneRef {
        PlaneRef::named("(set) output")
    }

    /// Says whether there is anything to switch between or to send out.
    pub fn is_show(&self) -> bool {
        self.members.len() > 1 || self.has_output_window || self.is_blacked_out
    }
}
