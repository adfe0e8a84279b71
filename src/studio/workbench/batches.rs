//! Cuts one frame's events into batches, so that they take effect in the order that they came.
//!
//! egui gives all of a frame's events to each widget in turn, so what comes first is decided by the widgets' order. At
//! a low frame rate, Ctrl+S would then be seen before the text that was typed ahead of it.

use std::collections::VecDeque;

use egui::{Event, Key};

/// The events for one pass of the panels.
pub struct Batch {
    pub events: Vec<Event>,
    /// The batch ends with a key or a click that can change what later events mean.
    pub is_decisive: bool,
}

/// Takes the next batch from the front of `waiting`.
///
/// While a text `is_being_typed`, a run of characters is one batch, since none of them is then a shortcut.
pub fn take_batch(waiting: &mut VecDeque<Event>, is_being_typed: bool) -> Batch {
    let mut events = Vec::new();
    let mut has_text = false;
    while let Some(event) = waiting.front() {
        let types_character = matches!((event, waiting.get(1)), (Event::Key { .. }, Some(Event::Text(_))));
        let is_decisive = match event {
            Event::Key { key, pressed: true, .. } => !(is_modifier(*key) || is_being_typed && types_character),
            Event::PointerButton { .. } | Event::AccessKitActionRequest(_) => true,
            _ => false,
        };
        if is_decisive && has_text {
            break;
        }
        if is_decisive {
            // A shortcut's letter stays with its key, so that it is not typed into a text that the shortcut opens.
            events.extend(waiting.drain(..1 + usize::from(types_character)));
            return Batch { events, is_decisive };
        }
        has_text |= matches!(event, Event::Text(_) | Event::Paste(_) | Event::Cut | Event::Ime(_));
        events.extend(waiting.pop_front());
    }
    Batch { events, is_decisive: false }
}

fn is_modifier(key: Key) -> bool {
    matches!(
        key,
        Key::ShiftLeft | Key::ShiftRight | Key::ControlLeft | Key::ControlRight | Key::AltLeft | Key::AltRight
    )
}
