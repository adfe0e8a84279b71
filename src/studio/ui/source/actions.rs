//! What the editor can be asked to do, in one table from which the keys, the menu and the palette are all read.

use egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};

use crate::studio::ui::keys::is_mark;

/// Something that the source pane does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditorAction {
    Undo,
    Redo,
    SelectAll,
    SelectLine,
    Indent,
    Outdent,
    ToggleComment,
    MoveUp,
    MoveDown,
    Duplicate,
    DeleteLine,
    NewLineBelow,
    Replace,
    FindNext,
    FindPrevious,
    GoToLine,
    GoToBracket,
    NextTab,
    PreviousTab,
    CloseTab,
    NewFile,
    RenameFile,
    DeleteFile,
    LargerText,
    SmallerText,
    UsualText,
    ToggleWrap,
    ToggleThumbnails,
    ToggleCosts,
    Complete,
    Describe,
    QuickFix,
    GoToDefinition,
    FindReferences,
    RenameSymbol,
    Outline,
    NextFault,
    GoBack,
}

/// An action with its name and its keys.
pub struct ActionRow {
    pub action: EditorAction,
    pub title: &'static str,
    pub keys: &'static [KeyboardShortcut],
}

const fn row(action: EditorAction, title: &'static str, keys: &'static [KeyboardShortcut]) -> ActionRow {
    ActionRow { action, title, keys }
}

const fn with(modifiers: Modifiers, key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(modifiers, key)
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
/// This is Cmd on macOS.
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

pub const EDITING: &[ActionRow] = &[
    row(EditorAction::Undo, "Undo", &[with(CTRL, Key::Z)]),
    row(EditorAction::Redo, "Redo", &[with(CTRL_SHIFT, Key::Z), with(CTRL, Key::Y)]),
    row(EditorAction::SelectAll, "Select all", &[with(CTRL, Key::A)]),
    row(EditorAction::SelectLine, "Select the line", &[with(CTRL, Key::L)]),
    row(EditorAction::Indent, "Indent the lines", &[with(CTRL, Key::CloseBracket)]),
    row(EditorAction::Outdent, "Outdent the lines", &[with(CTRL, Key::OpenBracket), with(SHIFT, Key::Tab)]),
    row(EditorAction::ToggleComment, "Comment out or in", &[with(CTRL, Key::Slash)]),
    row(EditorAction::MoveUp, "Move the lines up", &[with(ALT, Key::ArrowUp)]),
    row(EditorAction::MoveDown, "Move the lines down", &[with(ALT, Key::ArrowDown)]),
    row(EditorAction::Duplicate, "Duplicate the lines", &[with(CTRL, Key::D), with(ALT.plus(SHIFT), Key::ArrowDown)]),
    row(EditorAction::DeleteLine, "Delete the lines", &[with(CTRL_SHIFT, Key::K)]),
    row(EditorAction::NewLineBelow, "Start a line below", &[with(CTRL, Key::Enter)]),
    row(EditorAction::Replace, "Find and replace", &[with(CTRL, Key::H), with(CTRL.plus(ALT), Key::F)]),
];

/// These are about the name at the cursor.
pub const NAMING: &[ActionRow] = &[
    row(EditorAction::GoToDefinition, "Go to the definition", &[with(CTRL, Key::J), with(CTRL, Key::F12)]),
    row(EditorAction::FindReferences, "List where this is used", &[with(CTRL_SHIFT, Key::J), with(SHIFT, Key::F12)]),
    row(EditorAction::RenameSymbol, "Rename this name…", &[with(PLAIN, Key::F2)]),
    row(EditorAction::QuickFix, "Fix this line…", &[with(CTRL, Key::Period)]),
    row(EditorAction::Describe, "Say what this is", &[with(CTRL, Key::I)]),
    row(EditorAction::Complete, "Complete this name", &[with(Modifiers::CTRL, Key::Space)]),
];

pub const GOING: &[ActionRow] = &[
    row(EditorAction::Outline, "Go to a declaration…", &[with(CTRL_SHIFT, Key::O)]),
    row(EditorAction::GoBack, "Go back", &[with(CTRL.plus(ALT), Key::Minus)]),
    row(EditorAction::NextFault, "Next error or warning", &[with(PLAIN, Key::F8)]),
    row(EditorAction::FindNext, "Next match", &[with(PLAIN, Key::F3)]),
    row(EditorAction::FindPrevious, "Previous match", &[with(SHIFT, Key::F3)]),
    row(EditorAction::GoToLine, "Go to line", &[with(CTRL, Key::G)]),
    row(EditorAction::GoToBracket, "Go to the matching bracket", &[with(CTRL, Key::Backslash)]),
    row(EditorAction::NextTab, "Next tab", &[with(CTRL, Key::PageDown), with(Modifiers::CTRL, Key::Tab)]),
    row(
        EditorAction::PreviousTab,
        "Previous tab",
        &[with(CTRL, Key::PageUp), with(Modifiers::CTRL.plus(SHIFT), Key::Tab)],
    ),
    row(EditorAction::CloseTab, "Close this tab", &[with(CTRL, Key::W)]),
];

pub const VIEWING: &[ActionRow] = &[
    row(EditorAction::LargerText, "Larger text", &[with(CTRL, Key::Equals), with(CTRL, Key::Plus)]),
    row(EditorAction::SmallerText, "Smaller text", &[with(CTRL, Key::Minus)]),
    row(EditorAction::UsualText, "Text of the usual size", &[]),
    row(EditorAction::ToggleWrap, "Wrap long lines", &[with(ALT, Key::Z)]),
];

pub const MARGINS: &[ActionRow] = &[
    row(EditorAction::ToggleThumbnails, "Picture every variable", &[with(ALT, Key::V)]),
    row(EditorAction::ToggleCosts, "Cost of each line", &[with(ALT, Key::C)]),
];

/// These are for a file in the sketch's own folder.
pub const OWN_FILE: &[ActionRow] =
    &[row(EditorAction::RenameFile, "Rename this file…", &[]), row(EditorAction::DeleteFile, "Delete this file", &[])];

const FOLDER: &[ActionRow] = &[row(EditorAction::NewFile, "New file…", &[])];

pub fn action_rows() -> impl Iterator<Item = &'static ActionRow> {
    [EDITING, NAMING, GOING, VIEWING, MARGINS, OWN_FILE, FOLDER].into_iter().flatten()
}

impl ActionRow {
    /// Returns the key that menus show, if there is one.
    pub fn first_key(&self) -> &'static [KeyboardShortcut] {
        &self.keys[..self.keys.len().min(1)]
    }
}

impl EditorAction {
    /// Says whether the keys also work while no text has the keyboard.
    pub fn is_of_margin(self) -> bool {
        matches!(self, Self::ToggleThumbnails | Self::ToggleCosts)
    }

    /// Says whether the keys also work while the search bar has the keyboard.
    pub fn is_of_search(self) -> bool {
        matches!(self, Self::Replace | Self::FindNext | Self::FindPrevious | Self::GoToLine)
    }
}

fn action_for(key: Key, modifiers: Modifiers) -> Option<EditorAction> {
    // Keyboards differ in whether a mark needs Shift.
    let modifiers = Modifiers { shift: modifiers.shift && !is_mark(key), ..modifiers };
    let is_pressed = |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_exact(keys.modifiers);
    action_rows().find(|row| row.keys.iter().any(is_pressed)).map(|row| row.action)
}

/// Takes the keys of the `wanted` actions out of this pass's events, with any letter that they would have typed.
pub fn take_pressed(ui: &Ui, wanted: impl Fn(EditorAction) -> bool) -> Vec<EditorAction> {
    let mut actions = Vec::new();
    let mut follows_action = false;
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let action = match event {
                Event::Key { key, pressed: true, modifiers, .. } => action_for(*key, *modifiers),
                _ => None,
            };
            let action = action.filter(|action| wanted(*action));
            let is_its_letter = follows_action && matches!(event, Event::Text(_));
            follows_action = action.is_some();
            actions.extend(action);
            !follows_action && !is_its_letter
        });
    });
    actions
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_one_meaning() {
        for row in action_rows() {
            for keys in row.keys {
                assert_eq!(action_for(keys.logical_key, keys.modifiers), Some(row.action));
            }
        }
        assert_eq!(action_for(Key::Slash, CTRL_SHIFT), Some(EditorAction::ToggleComment));
    }
}
