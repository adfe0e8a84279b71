//! Every shortcut, in one table from which the keyboard, the hints and the help are all read.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

/// What a key, or the button that stands for it, asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Pause,
    StepBack,
    StepForward,
    Restart,
    Select(usize),
    /// This moves the pinned pixel right and up. With no pin, up and down move through the targets.
    Arrow([i8; 2]),
    Fit,
    ActualSize,
    Brighter,
    Darker,
    Normalise,
    ResetLook,
    BadValues,
    Inspector,
    Source,
    Graph,
    HeatMap,
    Gallery,
    Panels,
    Fullscreen,
    Help,
    Dismiss,
    Mute,
    Screenshot,
    Record,
    Export,
    Save,
    EditCopy,
    Find,
    Quit,
}

/// A shortcut with its keys and its line of the help.
pub struct Row {
    shortcut: Shortcut,
    keys: &'static [KeyboardShortcut],
    pub description: &'static str,
}

/// Rows that the help lists together.
pub struct Group {
    pub title: &'static str,
    pub rows: &'static [Row],
}

const fn row(shortcut: Shortcut, keys: &'static [KeyboardShortcut], description: &'static str) -> Row {
    Row { shortcut, keys, description }
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

/// This is Cmd on macOS.
const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// macOS keeps the function keys for itself, so each has a second key.
pub const GROUPS: [Group; 4] = [
    Group {
        title: "Time",
        rows: &[
            row(Shortcut::Pause, &[plain(Key::Space)], "Play or pause"),
            row(Shortcut::StepBack, &[ctrl(Key::ArrowLeft)], "One frame back"),
            row(Shortcut::StepForward, &[ctrl(Key::ArrowRight)], "One frame on"),
            row(Shortcut::Restart, &[plain(Key::Home)], "Restart"),
            row(Shortcut::Mute, &[plain(Key::M)], "Sound on or off"),
        ],
    },
    Group {
        title: "Files",
        rows: &[
            row(Shortcut::Save, &[ctrl(Key::S)], "Save the text and the controls"),
            row(Shortcut::Find, &[ctrl(Key::F)], "Find in the source"),
            row(Shortcut::Screenshot, &[plain(Key::F12), ctrl_shift(Key::S)], "Screenshot"),
            row(Shortcut::Record, &[plain(Key::F9), ctrl(Key::R)], "Record a performance"),
            row(Shortcut::Export, &[ctrl(Key::E)], "Export"),
            row(Shortcut::Quit, &[ctrl(Key::Q)], "Quit"),
        ],
    },
    Group {
        title: "Window",
        rows: &[
            row(Shortcut::Gallery, &[plain(Key::P)], "Presets"),
            row(Shortcut::Inspector, &[plain(Key::I)], "Inspector"),
            row(Shortcut::Source, &[plain(Key::S)], "Source editor and variables"),
            row(Shortcut::Graph, &[plain(Key::G)], "Graph of passes"),
            row(Shortcut::Panels, &[ctrl(Key::B)], "Hide or show the panels"),
            row(Shortcut::Fullscreen, &[plain(Key::F11), ctrl_shift(Key::F)], "Full screen"),
            row(Shortcut::Help, &[plain(Key::Questionmark)], "This list"),
            row(Shortcut::Dismiss, &[plain(Key::Escape)], "Close, unpin or leave full screen"),
        ],
    },
    Group {
        title: "Viewer",
        rows: &[
            row(Shortcut::Fit, &[plain(Key::F)], "Fit"),
            row(Shortcut::ActualSize, &[ctrl(Key::Num0)], "One texel to a pixel"),
            row(Shortcut::Brighter, &[plain(Key::E)], "Half a stop brighter"),
            row(Shortcut::Darker, &[shift(Key::E)], "Half a stop darker"),
            row(Shortcut::Normalise, &[plain(Key::N)], "Fit the range to the values"),
            row(Shortcut::BadValues, &[plain(Key::B)], "Mark NaN, infinity and negatives"),
            row(Shortcut::HeatMap, &[plain(Key::H)], "Heat map of loop iterations"),
            row(Shortcut::ResetLook, &[plain(Key::R)], "Reset the look"),
        ],
    },
];

fn rows() -> impl Iterator<Item = &'static Row> {
    GROUPS.iter().flat_map(|group| group.rows)
}

impl Row {
    /// Returns the keys as this system writes them, such as "F9, Ctrl+R".
    pub fn keys_text(&self, ui: &Ui) -> String {
        let is_mac = ui.ctx().os() == egui::os::OperatingSystem::Mac;
        let written = |keys: &KeyboardShortcut| match keys.logical_key {
            Key::Questionmark => "?".into(),
            _ => keys.format(&egui::ModifierNames::NAMES, is_mac),
        };
        self.keys.iter().map(written).collect::<Vec<_>>().join(", ")
    }
}

/// Returns a text such as "Play or pause (Space)".
pub fn hint(ui: &Ui, shortcut: Shortcut) -> String {
    let row = rows().find(|row| row.shortcut == shortcut);
    row.map(|row| format!("{} ({})", row.description, row.keys_text(ui))).unwrap_or_default()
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
        return (!modifiers.command).then_some(Shortcut::Select(digit - 1));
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
            assert!(row.keys.iter().any(|keys| !matches!(keys.logical_key, Key::F9 | Key::F11 | Key::F12)));
        }
    }
}
