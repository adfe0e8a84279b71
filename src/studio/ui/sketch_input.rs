//! Turns egui's events into the pointer and key actions that the sketch sees.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Ui};

use crate::runtime::input::Action;

const SHIFT_CODE: u8 = 16;
const CTRL_CODE: u8 = 17;
const ALT_CODE: u8 = 18;

/// What the sketch is open to on this frame.
#[derive(Clone, Copy)]
pub struct Reception {
    /// This is where the sketch's picture is, if it takes the pointer now.
    pub picture: Option<Rect>,
    pub takes_keys: bool,
    /// While the sketch is paused, hovering is for reading values and only a drag reaches it.
    pub is_paused: bool,
}

/// The state of the pointer and the keys as the sketch has been told of it.
#[derive(Default)]
pub struct SketchInput {
    pub is_over_picture: bool,
    is_button_down: bool,
    modifiers: Modifiers,
    keys_down: Vec<u8>,
}

impl SketchInput {
    /// Adds this frame's actions to `actions`.
    pub fn gather(&mut self, ui: &Ui, reception: Reception, actions: &mut Vec<Action>) {
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(at) => {
                    let action = self.move_to(ui, reception, at);
                    if !reception.is_paused || self.is_button_down {
                        actions.extend(action);
                    }
                }
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                    let action = self.move_to(ui, reception, pos);
                    let down = pressed && self.is_over_picture;
                    if !reception.is_paused || self.is_button_down || down {
                        actions.extend(action);
                    }
                    if down != self.is_button_down {
                        self.is_button_down = down;
                        actions.push(Action::Button { down });
                    }
                }
                Event::PointerGone if self.is_over_picture && !self.is_button_down => {
                    self.is_over_picture = false;
                    if !reception.is_paused {
                        actions.push(Action::Leave);
                    }
                }
                Event::Key { key, physical_key, pressed, repeat: false, modifiers } => {
                    let is_shortcut = pressed && modifiers.command;
                    if !is_shortcut && let Some(code) = key_code(key).or(physical_key.and_then(key_code)) {
                        actions.extend(self.set_key(reception, code, pressed));
                    }
                }
                Event::ModifiersChanged(now) => {
                    let was = std::mem::replace(&mut self.modifiers, now);
                    let keys = [
                        (SHIFT_CODE, was.shift, now.shift),
                        (CTRL_CODE, was.ctrl, now.ctrl),
                        (ALT_CODE, was.alt, now.alt),
                    ];
                    for (code, was_down, down) in keys {
                        if down != was_down {
                            actions.extend(self.set_key(reception, code, down));
                        }
                    }
                }
                Event::WindowFocused(false) => {
                    actions.extend(self.keys_down.drain(..).map(|code| Action::Key { code, down: false }));
                }
                _ => {}
            }
        }
    }

    /// A drag that began on the picture stays with the sketch wherever it goes.
    fn move_to(&mut self, ui: &Ui, reception: Reception, at: Pos2) -> Option<Action> {
        let is_uncovered = ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
        let picture = reception.picture.filter(|rect| self.is_button_down || rect.contains(at) && is_uncovered);
        let was_over_picture = std::mem::replace(&mut self.is_over_picture, picture.is_some());
        let Some(rect) = picture else { return was_over_picture.then_some(Action::Leave) };
        let uv = [(at.x - rect.left()) / rect.width(), (rect.bottom() - at.y) / rect.height()];
        Some(Action::Move(uv.map(|axis| f64::from(axis).clamp(0.0, 1.0))))
    }

    /// A key goes down only over the picture, and comes up anywhere.
    fn set_key(&mut self, reception: Reception, code: u8, down: bool) -> Option<Action> {
        let was_down = self.keys_down.contains(&code);
        self.keys_down.retain(|held| *held != code);
        if down && reception.takes_keys && self.is_over_picture {
            self.keys_down.push(code);
            return Some(Action::Key { code, down });
        }
        (was_down && !down).then_some(Action::Key { code, down })
    }
}

/// Returns JavaScript's `keyCode`, which is what the columns of `iKeyboard` are.
fn key_code(key: Key) -> Option<u8> {
    use Key::{
        ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backslash, Backspace, Backtick, CloseBracket, Comma, Delete, End,
        Enter, Equals, Escape, Home, Insert, Minus, OpenBracket, PageDown, PageUp, Period, Quote, Semicolon, Slash,
        Space, Tab,
    };
    const F1_CODE: u8 = 112;
    /// Each row has the code of its first key, and the rest follow on.
    const RUNS: [(u8, &[Key]); 7] = [
        (8, &[Backspace, Tab]),
        (13, &[Enter]),
        (27, &[Escape]),
        (32, &[Space, PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown]),
        (45, &[Insert, Delete]),
        (186, &[Semicolon, Equals, Comma, Minus, Period, Slash, Backtick]),
        (219, &[OpenBracket, Backslash, CloseBracket, Quote]),
    ];

    if let [letter_or_digit] = key.name().as_bytes() {
        return Some(*letter_or_digit);
    }
    if let Some(Ok(number)) = key.name().strip_prefix('F').map(str::parse::<u8>) {
        return Some(F1_CODE + number - 1);
    }
    RUNS.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|listed| *listed == key)? as u8))
}
