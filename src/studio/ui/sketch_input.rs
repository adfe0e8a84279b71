//! Turns egui's events into the pointer and key actions that the sketch sees.

use egui::{Event, Modifiers, PointerButton, Pos2, Rect, Ui};

use super::shortcuts::key_code;
use crate::runtime::input::Action;

#[derive(Default)]
pub struct SketchInput {
    pub is_over_picture: bool,
    is_held: bool,
    modifiers: Modifiers,
    keys_down: Vec<u8>,
}

impl SketchInput {
    /// `picture` is where the sketch's picture is, if it takes the pointer now.
    ///
    /// While paused, hovering is for reading values and only a drag reaches the sketch.
    pub fn gather(&mut self, ui: &Ui, picture: Option<Rect>, wants_keys: bool, paused: bool) -> Vec<Action> {
        let mut actions = Vec::new();
        let is_free = |at: Pos2| ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        let uv = |rect: Rect, at: Pos2| {
            [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()]
                .map(|axis| f64::from(axis).clamp(0.0, 1.0))
        };
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(at) | Event::PointerButton { pos: at, button: PointerButton::Primary, .. } => {
                    let over = picture.filter(|rect| self.is_held || rect.contains(at) && is_free(at));
                    let press = if let Event::PointerButton { pressed, .. } = event {
                        Some(pressed && over.is_some())
                    } else {
                        None
                    };
                    let was_over = std::mem::replace(&mut self.is_over_picture, over.is_some());
                    if !paused || self.is_held || press == Some(true) {
                        actions
                            .extend(over.map(|rect| Action::Move(uv(rect, at))).or(was_over.then_some(Action::Leave)));
                    }
                    if let Some(down) = press.filter(|down| *down != self.is_held) {
                        self.is_held = down;
                        actions.push(Action::Button { down });
                    }
                }
                Event::PointerGone if !self.is_held => {
                    actions.extend((std::mem::take(&mut self.is_over_picture) && !paused).then_some(Action::Leave));
                }
                Event::Key { key, physical_key, pressed, repeat: false, modifiers } => {
                    let code =
                        key_code(key).or(physical_key.and_then(key_code)).filter(|_| !pressed || !modifiers.command);
                    actions.extend(code.and_then(|code| self.key(code, pressed, wants_keys)));
                }
                Event::ModifiersChanged(now) => {
                    let was = std::mem::replace(&mut self.modifiers, now);
                    let keys = [(16, was.shift, now.shift), (17, was.ctrl, now.ctrl), (18, was.alt, now.alt)];
                    actions.extend(
                        keys.into_iter()
                            .filter(|(_, was, now)| was != now)
                            .filter_map(|(code, _, down)| self.key(code, down, wants_keys)),
                    );
                }
                Event::WindowFocused(false) => {
                    actions.extend(self.keys_down.drain(..).map(|code| Action::Key { code, down: false }))
                }
                _ => {}
            }
        }
        actions
    }

    /// A key goes down only over the picture, and comes up anywhere.
    fn key(&mut self, code: u8, down: bool, wants_keys: bool) -> Option<Action> {
        let was_down = self.keys_down.contains(&code);
        self.keys_down.retain(|held| *held != code);
        let reaches = if down { wants_keys && self.is_over_picture } else { was_down };
        self.keys_down.extend((down && reaches).then_some(code));
        reaches.then_some(Action::Key { code, down })
    }
}
