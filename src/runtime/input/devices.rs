//! Replays events up to a moment and says what the pointer and the keys then read.

use std::collections::VecDeque;

use super::trail::{Disc, Trail};
use super::{Action, Event, Moment, SAME_TIME_SECS};
use crate::project::sketch::settings::TrailSettings;

/// Columns are key codes; the rows are held, just pressed and toggled.
pub const KEYBOARD_SIZE: [u32; 2] = [256, 3];

/// These are the states of the keys, by their codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Keys {
    held: [bool; 256],
    just_pressed: [bool; 256],
    toggled: [bool; 256],
}

impl Default for Keys {
    fn default() -> Self {
        Self { held: [false; 256], just_pressed: [false; 256], toggled: [false; 256] }
    }
}

impl Keys {
    /// Returns the rows of the keyboard's texture, from the bottom.
    pub fn rows(&self) -> [[bool; 256]; 3] {
        [self.held, self.just_pressed, self.toggled]
    }

    /// A key counts as just pressed for one step only.
    pub fn has_new_press(&self) -> bool {
        self.just_pressed.contains(&true)
    }

    /// A key that repeats while it is held is pressed only once.
    fn set(&mut self, code: u8, is_down: bool) {
        let code = usize::from(code);
        let is_new = is_down && !self.held[code];
        self.held[code] = is_down;
        self.just_pressed[code] = is_down && (is_new || self.just_pressed[code]);
        self.toggled[code] ^= is_new;
    }
}

/// The signals are what shaders can know of one moment. Positions run from 0 to 1.
#[derive(Clone, Debug)]
pub struct Signals {
    pub moment: Moment,
    pub hover: [f64; 2],
    /// This is in picture sizes a second.
    pub velocity: [f64; 2],
    /// The pointer was last here with the button held.
    pub drag: [f64; 2],
    pub press: [f64; 2],
    pub held: bool,
    pub just_pressed: bool,
    pub keys: Keys,
    pub trail: Vec<Disc>,
}

/// This is the state of the pointer and the keyboard, with the events that its time has yet to reach.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Devices {
    waiting: VecDeque<Event>,
    hover: [f64; 2],
    is_over_picture: bool,
    drag: [f64; 2],
    press: [f64; 2],
    held: bool,
    keys: Keys,
    trail: Trail,
}

impl Devices {
    pub fn queue(&mut self, events: &[Event]) {
        self.waiting.extend(events);
    }

    /// Time starts again. The pointer and the keys stay as they are, as on Shadertoy.
    pub fn restart(&mut self) {
        self.trail = Trail::default();
        for event in &mut self.waiting {
            event.time_secs = 0.0;
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.waiting.len() * size_of::<Event>() + self.trail.heap_bytes()
    }

    /// Takes the events up to `moment`. `aspect` is the picture's width over its height.
    pub fn advance(&mut self, moment: Moment, trail: &TrailSettings, aspect: f64) -> Signals {
        let mut travel = [0.0; 2];
        let mut just_pressed = false;
        self.keys.just_pressed.fill(false);
        let is_due = |event: &mut Event| event.time_secs <= moment.time_secs + SAME_TIME_SECS;
        while let Some(event) = self.waiting.pop_front_if(is_due) {
            match event.action {
                Action::Move(to) => {
                    if self.is_over_picture {
                        travel = [0, 1].map(|axis| travel[axis] + to[axis] - self.hover[axis]);
                    }
                    self.is_over_picture = true;
                    self.hover = to;
                    self.trail.move_to(to, event.time_secs, trail, aspect);
                }
                Action::Leave => {
                    self.is_over_picture = false;
                    self.trail.lift();
                }
                Action::Button { down } => {
                    if down && !self.held {
                        self.press = self.hover;
                        just_pressed = true;
                    }
                    self.held = down;
                }
                Action::Key { code, down } => self.keys.set(code, down),
                // The scheduler has taken this, since parameters can follow the beat.
                Action::Tempo { .. } => {}
            }
            if self.held {
                self.drag = self.hover;
            }
        }
        Signals {
            moment,
            hover: self.hover,
            velocity: travel.map(|distance| distance / moment.delta_secs),
            drag: self.drag,
            press: self.press,
            held: self.held,
            just_pressed,
            keys: self.keys,
            trail: self.trail.discs(moment.time_secs, trail),
        }
    }
}
