//! Replays events up to a moment and says what the pointer and the keys then read.

use std::collections::VecDeque;

use super::trail::{Disc, Trail};
use super::{Action, Event, Moment, SAME_TIME_SECS};
use crate::project::sketch::settings::TrailSettings;

/// Columns are key codes; the rows are held, just pressed and toggled.
pub const KEYBOARD_SIZE: [u32; 2] = [256, 3];

/// What shaders can know of one moment. Positions run from 0 to 1.
#[derive(Clone, Debug)]
pub struct Signals {
    pub moment: Moment,
    pub hover: [f64; 2],
    /// In picture sizes a second.
    pub velocity: [f64; 2],
    /// Where the pointer last was with the button held.
    pub drag: [f64; 2],
    pub press: [f64; 2],
    pub held: bool,
    pub just_pressed: bool,
    pub keys: [[bool; 256]; 3],
    pub trail: Vec<Disc>,
}

#[derive(Clone, Debug)]
pub struct Devices {
    waiting: VecDeque<Event>,
    hover: [f64; 2],
    is_over_picture: bool,
    drag: [f64; 2],
    press: [f64; 2],
    held: bool,
    keys: [[bool; 256]; 3],
    trail: Trail,
}

impl Default for Devices {
    fn default() -> Self {
        let (hover, drag, press) = Default::default();
        Self {
            waiting: VecDeque::new(),
            hover,
            is_over_picture: false,
            drag,
            press,
            held: false,
            keys: [[false; 256]; 3],
            trail: Trail::default(),
        }
    }
}

impl Devices {
    pub fn queue(&mut self, events: &[Event]) {
        self.waiting.extend(events);
    }

    /// Time starts again. The pointer and the keys stay as they are, as on Shadertoy.
    pub fn restart(&mut self) {
        self.trail = Trail::default();
        self.waiting.iter_mut().for_each(|event| event.time_secs = 0.0);
    }

    /// `aspect` is the picture's width over its height.
    pub fn advance(&mut self, moment: Moment, trail: &TrailSettings, aspect: f64) -> Signals {
        let (mut travel, mut just_pressed) = ([0.0; 2], false);
        self.keys[1].fill(false);
        while let Some(event) = self.waiting.pop_front_if(|event| event.time_secs <= moment.time_secs + SAME_TIME_SECS)
        {
            match event.action {
                Action::Move(to) => {
                    if std::mem::replace(&mut self.is_over_picture, true) {
                        travel = [0, 1].map(|axis| travel[axis] + to[axis] - self.hover[axis]);
                    }
                    self.hover = to;
                    self.trail.move_to(to, event.time_secs, trail, aspect);
                }
                Action::Leave => {
                    self.is_over_picture = false;
                    self.trail.lift();
                }
                Action::Button { down } => {
                    if down && !self.held {
                        (self.press, just_pressed) = (self.hover, true);
                    }
                    self.held = down;
                }
                Action::Key { code, down } => {
                    let [held, pressed, toggled] = self.keys.each_mut().map(|row| &mut row[usize::from(code)]);
                    let is_new = down && !*held;
                    (*held, *pressed, *toggled) = (down, down && (is_new || *pressed), *toggled ^ is_new);
                }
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
