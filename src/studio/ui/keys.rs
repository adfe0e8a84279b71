//! Reads the keyboard, and finds the shortcut that each key stands for.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::shortcuts::{Shortcut, rows};
use super::{Cue, Transition};

/// Returns some keys as this system writes them, such as "F9, Ctrl+R".
pub fn written(ui: &Ui, keys: &[KeyboardShortcut]) -> String {
    let is_mac = ui.ctx().os() == egui::os::OperatingSystem::Mac;
    let write = |keys: &KeyboardShortcut| match keys.logical_key {
        Key::Questionmark => "?".into(),
        key if is_mark(key) => {
            keys.format(&egui::ModifierNames::NAMES, is_mac).replace(key.name(), key.symbol_or_name())
        }
        _ => keys.format(&egui::ModifierNames::NAMES, is_mac),
    };
    keys.iter().map(write).collect::<Vec<_>>().join(", ")
}

/// Says whether a key is known by its mark and not by its name.
pub fn is_mark(key: Key) -> bool {
    use Key::{Backslash, CloseBracket, Equals, Minus, OpenBracket, Period, Plus, Slash};
    matches!(key, Backslash | CloseBracket | Equals | Minus | OpenBracket | Period | Plus | Slash)
}

/// Who has first call on the keys. The shortcuts get only the keys that it could not want.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyboardOwner {
    Nobody,
    Text,
    Sketch,
}

impl KeyboardOwner {
    fn wants(self, key: Key, modifiers: Modifiers) -> bool {
        if matches!(key, Key::F9 | Key::F11 | Key::F12) {
            return false;
        }
        match self {
            Self::Nobody => false,
            Self::Text => !modifiers.command || matches!(key, Key::ArrowLeft | Key::ArrowRight),
            Self::Sketch => !modifiers.command && !matches!(key, Key::Escape | Key::Questionmark),
        }
    }
}

/// Returns the shortcuts that were pressed in this frame.
pub fn pressed(ui: &Ui, owner: KeyboardOwner) -> Vec<Shortcut> {
    let shortcut_in = |event: &Event| match *event {
        Event::Key { key, pressed: true, modifiers, .. } if !owner.wants(key, modifiers) => {
            shortcut_for(key, modifiers)
        }
        _ => None,
    };
    ui.input(|input| input.events.iter().filter_map(shortcut_in).collect())
}

fn shortcut_for(key: Key, modifiers: Modifiers) -> Option<Shortcut> {
    // Keyboards differ in what must be held to type a question mark or a digit.
    let is_pressed = |keys: &KeyboardShortcut| {
        keys.logical_key == key && (key == Key::Questionmark || modifiers.matches_exact(keys.modifiers))
    };
    if let Some(row) = rows().find(|row| row.keys.iter().any(is_pressed)) {
        return Some(row.shortcut);
    }
    if let Ok(digit @ 1..=9) = key.name().parse::<usize>() {
        let index = digit - 1;
        let shortcut =
            if modifiers.alt { Shortcut::Play(Cue::Index(index), Transition::Fade) } else { Shortcut::Select(index) };
        return (!modifiers.command).then_some(shortcut);
    }
    let step = match key {
        Key::ArrowLeft => [-1, 0],
        Key::ArrowRight => [1, 0],
        Key::ArrowUp => [0, 1],
        Key::ArrowDown => [0, -1],
        _ => return None,
    };
    modifiers.is_none().then_some(Shortcut::Arrow(step))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_one_meaning_and_each_shortcut_a_key_that_macos_passes_on() {
        for row in rows() {
            for keys in row.keys {
                assert_eq!(shortcut_for(keys.logical_key, keys.modifiers), Some(row.shortcut));
            }
            let is_passed_on = |keys: &KeyboardShortcut| !matches!(keys.logical_key, Key::F9 | Key::F11 | Key::F12);
            assert!(row.keys.is_empty() || row.keys.iter().any(is_passed_on));
        }
    }
}
