//! Every action of the window, in one table. The keyboard, the palette, the menus, the hints and the help all read it.
//!
//! An action is a variant of [`Shortcut`] and a row of [`GROUPS`]. A row with no keys is reached through the palette.

use std::time::Instant;

use egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::acting::Acting;
use super::dialogs::Dialog;
use super::gallery::Page;
use super::layout::CodePlace;
use super::model::Command;
use super::pan_zoom::PanZoom;
use super::picker::PathKind;
use super::projects::{self, NewDialog};
use super::transport::TimeCommand;
use super::{Cue, SetCommand, Transition, keys};

/// What a key, or the button that stands for it, asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Pause,
    StepBack,
    StepForward,
    Restart,
    Mute,
    Tap,

    New,
    Open(PathKind),
    Save,
    EditCopy,
    Find,
    Screenshot,
    Record,
    Export,
    Quit,

    Palette,
    Gallery,
    Effects,
    Place(CodePlace),
    Source,
    Controls,
    Pass,
    Inspector,
    Graph,
    Panels,
    Fullscreen,
    Help,
    Dismiss,

    OutputWindow,
    Play(Cue, Transition),
    Preview(Cue),
    Blackout,
    AddToSet,

    Select(usize),
    /// This moves the pinned pixel right and up. With no pin, up and down move through the targets.
    Arrow([i8; 2]),
    Fit,
    ActualSize,
    Brighter,
    Darker,
    Normalise,
    BadValues,
    HeatMap,
    CompareVersions,
    Repaint,
    ResetLook,
}

impl Shortcut {
    /// No dialog may keep the user from quitting, or hold up a show.
    pub fn passes_dialogs(self) -> bool {
        matches!(self, Self::Quit | Self::Play(..) | Self::Blackout)
    }
}

/// An action with its keys, its words and its effect.
pub struct Row {
    pub shortcut: Shortcut,
    pub keys: &'static [KeyboardShortcut],
    pub description: &'static str,
    pub effect: fn(&mut Acting),
}

/// Rows that the help lists together.
pub struct Group {
    pub title: &'static str,
    pub rows: &'static [Row],
}

const fn row(
    shortcut: Shortcut,
    keys: &'static [KeyboardShortcut],
    description: &'static str,
    effect: fn(&mut Acting),
) -> Row {
    Row { shortcut, keys, description, effect }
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
pub const GROUPS: &[Group] = &[
    Group { title: "Sketch", rows: SKETCH },
    Group { title: "Time", rows: TIME },
    Group { title: "Window", rows: WINDOW },
    Group { title: "Show", rows: SHOW },
    Group { title: "Viewer", rows: VIEWER },
];

const SKETCH: &[Row] = &[
    row(Shortcut::New, &[ctrl(Key::N)], "New sketch", |on| {
        on.panels.dialogs.open(Dialog::New(NewDialog::blank(on.model)))
    }),
    row(Shortcut::Open(PathKind::Folder), &[ctrl(Key::O)], "Open a sketch's folder", |on| {
        projects::browse(on, PathKind::Folder);
    }),
    row(Shortcut::Open(PathKind::File), &[], "Open a shader or a .json", |on| {
        projects::browse(on, PathKind::File);
    }),
    row(Shortcut::Gallery, &[plain(Key::P)], "Presets", |on| on.toggle_gallery(Page::Sketches)),
    row(Shortcut::Effects, &[plain(Key::X)], "Add an effect", |on| on.toggle_gallery(Page::Effects)),
    row(Shortcut::Save, &[ctrl(Key::S)], "Save the text and the controls", |on| on.save()),
    row(Shortcut::EditCopy, &[], "Edit a copy", |on| on.ask_where_to_copy()),
    row(Shortcut::Find, &[ctrl(Key::F)], "Find in the source", |on| on.panels.open_source().find.open()),
    row(Shortcut::Screenshot, &[plain(Key::F12), ctrl_shift(Key::S)], "Screenshot", |on| on.ask(Command::Screenshot)),
    row(Shortcut::Record, &[plain(Key::F9), ctrl(Key::R)], "Record a performance", |on| {
        on.ask(Command::ToggleRecording);
    }),
    row(Shortcut::Export, &[ctrl(Key::E)], "Export a picture or a clip", |on| {
        on.panels.export.open(on.model);
        on.panels.dialogs.open(Dialog::Export);
    }),
    row(Shortcut::Quit, &[ctrl(Key::Q)], "Quit", |on| on.ask(Command::Quit)),
];

const TIME: &[Row] = &[
    row(Shortcut::Pause, &[plain(Key::Space)], "Play or pause", |on| on.ask(Command::TogglePause)),
    row(Shortcut::StepBack, &[ctrl(Key::ArrowLeft)], "One frame back", |on| on.ask(Command::StepBack)),
    row(Shortcut::StepForward, &[ctrl(Key::ArrowRight)], "One frame on", |on| on.ask(Command::StepForward)),
    row(Shortcut::Restart, &[plain(Key::Home)], "Restart", |on| on.ask(Command::Restart)),
    row(Shortcut::Tap, &[plain(Key::T)], "Tap the tempo", |on| on.ask(Command::Time(TimeCommand::Tap(Instant::now())))),
    row(Shortcut::Mute, &[plain(Key::M)], "Sound on or off", |on| on.ask(Command::ToggleMute)),
];

const WINDOW: &[Row] = &[
    row(Shortcut::Palette, &[ctrl(Key::P), ctrl_shift(Key::P)], "Search every action", |on| on.open_palette()),
    row(Shortcut::Place(CodePlace::Hidden), &[ctrl(Key::Num1)], "The picture, with no code", |on| {
        on.panels.place_code(CodePlace::Hidden);
    }),
    row(Shortcut::Place(CodePlace::Beside), &[ctrl(Key::Num2)], "Code beside the picture", |on| {
        on.panels.place_code(CodePlace::Beside);
    }),
    row(Shortcut::Place(CodePlace::Over), &[ctrl(Key::Num3)], "Code over the picture", |on| {
        on.panels.place_code(CodePlace::Over);
    }),
    row(Shortcut::Source, &[plain(Key::S)], "Show or hide the source", |on| on.panels.layout.shows_source ^= true),
    row(Shortcut::Controls, &[plain(Key::C)], "Controls", |on| on.panels.layout.hides_controls ^= true),
    row(Shortcut::Pass, &[plain(Key::U)], "A pass's format, scale and inputs", |on| {
        on.panels.layout.shows_pass ^= true
    }),
    row(Shortcut::Inspector, &[plain(Key::I)], "Inspector", |on| on.panels.layout.shows_inspector ^= true),
    row(Shortcut::Graph, &[plain(Key::G)], "Graph of passes", |on| on.panels.shows_graph ^= true),
    row(Shortcut::Panels, &[ctrl(Key::B)], "Hide or show the panels", |on| on.panels.is_hidden ^= true),
    row(Shortcut::Fullscreen, &[plain(Key::F11), ctrl_shift(Key::F)], "Full screen", |on| {
        on.panels.wants_fullscreen ^= true;
    }),
    row(Shortcut::Help, &[plain(Key::Questionmark)], "Keys and gestures", |on| on.panels.dialogs.toggle(Dialog::Help)),
    row(Shortcut::Dismiss, &[plain(Key::Escape)], "Close, unpin or leave full screen", |on| on.dismiss()),
];

/// A presenter's remote sends the page keys and the full stop.
const SHOW: &[Row] = &[
    row(Shortcut::OutputWindow, &[plain(Key::O)], "Output window", |on| on.toggle_output_window()),
    row(Shortcut::Play(Cue::Next, Transition::Fade), &[plain(Key::PageDown)], "Fade to the next sketch", |on| {
        on.play(Cue::Next, Transition::Fade);
    }),
    row(Shortcut::Play(Cue::Previous, Transition::Fade), &[plain(Key::PageUp)], "Fade to the previous sketch", |on| {
        on.play(Cue::Previous, Transition::Fade);
    }),
    row(Shortcut::Play(Cue::Next, Transition::Cut), &[shift(Key::PageDown)], "Cut to the next sketch", |on| {
        on.play(Cue::Next, Transition::Cut);
    }),
    row(Shortcut::Play(Cue::Previous, Transition::Cut), &[shift(Key::PageUp)], "Cut to the previous sketch", |on| {
        on.play(Cue::Previous, Transition::Cut);
    }),
    row(Shortcut::Play(Cue::Edited, Transition::Fade), &[ctrl_shift(Key::Enter)], "Fade to this sketch", |on| {
        on.play(Cue::Edited, Transition::Fade);
    }),
    row(Shortcut::Preview(Cue::Next), &[plain(Key::CloseBracket)], "Edit the next sketch", |on| {
        on.output.ask_set(SetCommand::Edit(Cue::Next));
    }),
    row(Shortcut::Preview(Cue::Previous), &[plain(Key::OpenBracket)], "Edit the previous sketch", |on| {
        on.output.ask_set(SetCommand::Edit(Cue::Previous));
    }),
    row(Shortcut::Blackout, &[plain(Key::Period), ctrl(Key::Period)], "Blackout", |on| {
        on.output.ask_set(SetCommand::ToggleBlackout);
    }),
    row(Shortcut::AddToSet, &[], "Add a sketch to the set", |on| on.toggle_gallery(Page::ForSet)),
];

const VIEWER: &[Row] = &[
    row(Shortcut::Fit, &[plain(Key::F)], "Fit", |on| on.panels.viewport.pan_zoom = PanZoom::default()),
    row(Shortcut::ActualSize, &[ctrl(Key::Num0)], "One texel to a pixel", |on| {
        on.panels.viewport.pan_zoom.show_actual_size();
    }),
    row(Shortcut::Brighter, &[plain(Key::E)], "Half a stop brighter", |on| on.adjust_view(|look| look.expose(0.5))),
    row(Shortcut::Darker, &[shift(Key::E)], "Half a stop darker", |on| on.adjust_view(|look| look.expose(-0.5))),
    row(Shortcut::Normalise, &[plain(Key::N)], "Fit the range to the values", |on| {
        on.panels.focus.wants_normalising = true;
    }),
    row(Shortcut::BadValues, &[plain(Key::B)], "Mark NaN, infinity and negatives", |on| {
        on.adjust_view(|look| look.marks_bad_values ^= true);
    }),
    row(Shortcut::HeatMap, &[plain(Key::H)], "Heat map of loop iterations", |on| on.toggle_heat_map()),
    row(Shortcut::CompareVersions, &[plain(Key::V)], "Compare with an earlier version", |on| {
        on.panels.focus.toggle_version_wipe();
    }),
    row(Shortcut::Repaint, &[shift(Key::V)], "Repaint from the start after each edit", |on| {
        on.ask(Command::ToggleRepainting);
    }),
    row(Shortcut::ResetLook, &[plain(Key::R)], "Reset the exposure and the range", |on| {
        on.adjust_view(|look| look.reset());
    }),
];

pub fn rows() -> impl Iterator<Item = &'static Row> {
    GROUPS.iter().flat_map(|group| group.rows)
}

/// The digits and the arrows have no row.
pub fn row_of(shortcut: Shortcut) -> Option<&'static Row> {
    rows().find(|row| row.shortcut == shortcut)
}

/// Returns a text such as "Play or pause (Space)".
pub fn hint(ui: &Ui, shortcut: Shortcut) -> String {
    match row_of(shortcut) {
        Some(row) if row.keys.is_empty() => row.description.into(),
        Some(row) => format!("{} ({})", row.description, keys::written(ui, row.keys)),
        None => String::new(),
    }
}
