//! Every shortcut, in one table that both the keyboard and the help are read from.

use egui::{Event, Key, Modifiers, Ui};

use super::{theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Pause,
    StepBack,
    StepForward,
    Restart,
    Select(usize),
    /// Moves the pinned pixel; with none, up and down move through the targets.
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
    Find,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;

type Row = (Shortcut, Modifiers, Key, &'static str);

/// Groups of shortcuts. One with no description is covered by a line of [`GESTURES`].
const TABLE: [(&str, &[Row]); 4] = [
    (
        "Time",
        &[
            (Shortcut::Pause, PLAIN, Key::Space, "Play or pause"),
            (Shortcut::StepBack, CTRL, Key::ArrowLeft, "One frame back"),
            (Shortcut::StepForward, CTRL, Key::ArrowRight, "One frame on"),
            (Shortcut::Restart, PLAIN, Key::Home, "Restart"),
            (Shortcut::Mute, PLAIN, Key::M, "Sound on or off"),
        ],
    ),
    (
        "Files",
        &[
            (Shortcut::Screenshot, PLAIN, Key::F12, "Screenshot"),
            (Shortcut::Record, PLAIN, Key::F9, "Record a performance"),
            (Shortcut::Export, CTRL, Key::E, "Export"),
            (Shortcut::Save, CTRL, Key::S, "Save the source"),
            (Shortcut::Find, CTRL, Key::F, "Find in the source"),
        ],
    ),
    (
        "Window",
        &[
            (Shortcut::Gallery, PLAIN, Key::P, "Presets"),
            (Shortcut::Inspector, PLAIN, Key::I, "Inspector"),
            (Shortcut::Source, PLAIN, Key::S, "Source editor and variables"),
            (Shortcut::Graph, PLAIN, Key::G, "Graph of passes"),
            (Shortcut::Panels, CTRL, Key::B, "Hide or show the panels"),
            (Shortcut::Fullscreen, PLAIN, Key::F11, "Full screen"),
            (Shortcut::Help, PLAIN, Key::Questionmark, "This list"),
            (Shortcut::Dismiss, PLAIN, Key::Escape, "Close, unpin or leave full screen"),
        ],
    ),
    (
        "Viewer",
        &[
            (Shortcut::Fit, PLAIN, Key::F, "Fit"),
            (Shortcut::ActualSize, CTRL, Key::Num0, "One texel to a pixel"),
            (Shortcut::Brighter, PLAIN, Key::E, "Half a stop brighter"),
            (Shortcut::Darker, Modifiers::SHIFT, Key::E, "Half a stop darker"),
            (Shortcut::Normalise, PLAIN, Key::N, "Fit the range to the values"),
            (Shortcut::BadValues, PLAIN, Key::B, "Mark NaN, infinity and negatives"),
            (Shortcut::HeatMap, PLAIN, Key::H, "Heat map of loop iterations"),
            (Shortcut::ResetLook, PLAIN, Key::R, "Reset the look"),
            (Shortcut::Arrow([-1, 0]), PLAIN, Key::ArrowLeft, ""),
            (Shortcut::Arrow([1, 0]), PLAIN, Key::ArrowRight, ""),
            (Shortcut::Arrow([0, 1]), PLAIN, Key::ArrowUp, ""),
            (Shortcut::Arrow([0, -1]), PLAIN, Key::ArrowDown, ""),
        ],
    ),
];

const GESTURES: [(&str, &str); 7] = [
    ("Drag a number", "Change it, in the source"),
    ("1 to 9, Up, Down", "View another target"),
    ("Wheel", "Zoom"),
    ("Drag", "Move iMouse, or pan when zoomed"),
    ("Right-click", "Pin a pixel"),
    ("Arrows", "Move the pinned pixel"),
    ("Hold Shift", "See the previous frame"),
];

/// The shortcuts pressed this frame. While the sketch or a text has the keyboard, only those that it could not want count.
pub fn pressed(ui: &Ui, is_typing: bool, sketch_has_keyboard: bool) -> Vec<Shortcut> {
    let find = |event: &Event| {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let is_function_key = matches!(key, Key::F9 | Key::F11 | Key::F12);
        let is_for_text = !(is_function_key || modifiers.command && matches!(key, Key::S | Key::F | Key::E));
        let is_for_sketch = !is_function_key && !modifiers.command && !matches!(key, Key::Escape | Key::Questionmark);
        if is_typing && is_for_text || sketch_has_keyboard && is_for_sketch {
            return None;
        }
        let is_it = |held: &Modifiers, wanted: &Key| {
            key == wanted && (*key == Key::Questionmark || modifiers.matches_exact(*held))
        };
        let listed = TABLE.iter().flat_map(|(_, rows)| *rows).find(|(_, held, wanted, _)| is_it(held, wanted));
        let digit =
            key.name().parse::<usize>().ok().filter(|_| !modifiers.command).and_then(|digit| digit.checked_sub(1));
        listed.map(|(shortcut, ..)| *shortcut).or(digit.map(Shortcut::Select))
    };
    ui.input(|input| input.events.iter().filter_map(find).collect())
}

/// Such as "Play or pause (Space)".
pub fn hint(ui: &Ui, shortcut: Shortcut) -> String {
    let row = TABLE.iter().flat_map(|(_, rows)| *rows).find(|(listed, ..)| *listed == shortcut);
    row.map(|(_, modifiers, key, text)| format!("{text} ({})", keys(ui, *modifiers, *key))).unwrap_or_default()
}

fn keys(ui: &Ui, modifiers: Modifiers, key: Key) -> String {
    let is_mac = ui.ctx().os() == egui::os::OperatingSystem::Mac;
    if key == Key::Questionmark {
        "?".into()
    } else {
        egui::KeyboardShortcut::new(modifiers, key).format(&egui::ModifierNames::NAMES, is_mac)
    }
}

/// Returns whether to stay open.
pub fn show_help(ui: &Ui) -> bool {
    let group = |ui: &mut Ui, title: &str, rows: Vec<(String, &str)>| {
        widgets::heading(ui, title);
        egui::Grid::new(title).min_col_width(120.0).min_row_height(16.0).spacing([8.0, 4.0]).show(ui, |ui| {
            for (keys, text) in rows.into_iter().filter(|(_, text)| !text.is_empty()) {
                ui.label(egui::RichText::new(keys).monospace().color(theme::ACCENT));
                ui.label(text);
                ui.end_row();
            }
        });
    };
    let listed = |ui: &mut Ui, index: usize| {
        let rows = TABLE[index].1.iter().map(|(_, modifiers, key, text)| (keys(ui, *modifiers, *key), *text)).collect();
        group(ui, TABLE[index].0, rows);
    };
    widgets::dialog(ui, "Keys", 760.0, |ui| {
        egui::ScrollArea::both()
                .max_height(ui.ctx().content_rect().height() - 100.0)
                .min_scrolled_height(560.0)
                .show(ui, |ui| {
                    ui.horizontal_top(|ui| {
                        ui.vertical(|ui| (0..3).for_each(|index| listed(ui, index)));
                        ui.add_space(16.0);
                        ui.vertical(|ui| {
                            listed(ui, 3);
                            group(ui, "Pointer and targets", GESTURES.map(|(keys, text)| (keys.into(), text)).into());
                        });
                    });
                    ui.add_space(6.0);
                    ui.weak("Drop a folder or a shader on the window to open it, a picture or a video to feed iChannel0, or a sound to play it.");
                    ui.weak(
                        "A sketch that reads the keyboard gets the plain keys while the pointer is over its picture.",
                    );
                });
    })
}

/// JavaScript's `keyCode`, which is what `iKeyboard`'s columns are.
pub fn key_code(key: Key) -> Option<u8> {
    use Key::{
        ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backslash, Backspace, Backtick, CloseBracket, Comma, Delete, End,
        Enter, Equals, Escape, Home, Insert, Minus, OpenBracket, PageDown, PageUp, Period, Quote, Semicolon, Slash,
        Space, Tab,
    };
    let runs: [(u8, &[Key]); 7] = [
        (8, &[Backspace, Tab]),
        (13, &[Enter]),
        (27, &[Escape]),
        (32, &[Space, PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown]),
        (45, &[Insert, Delete]),
        (186, &[Semicolon, Equals, Comma, Minus, Period, Slash, Backtick]),
        (219, &[OpenBracket, Backslash, CloseBracket, Quote]),
    ];
    match key.name().as_bytes() {
        [letter_or_digit] => Some(*letter_or_digit),
        [b'F', b'1'..=b'9', ..] => key.name()[1..].parse::<u8>().ok().map(|number| 111 + number),
        _ => runs.iter().find_map(|(first, keys)| Some(first + keys.iter().position(|listed| *listed == key)? as u8)),
    }
}
