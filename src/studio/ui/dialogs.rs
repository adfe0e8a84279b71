//! Which dialog is open. There is one at a time, and the session's questions come before the user's own dialogs.

use std::mem::discriminant;

use super::acting::Acting;
use super::help;
use super::palette::{Choice, Palette};
use super::projects::NewDialog;
use super::saving::{self, CopyDialog};
use super::shortcuts::Shortcut;

/// A dialog that the user has opened. One that remembers its form between visits keeps that in the panels.
pub enum Dialog {
    Help,
    Palette(Palette),
    Gallery,
    New(NewDialog),
    Export,
    Copy(CopyDialog),
}

impl Dialog {
    /// Returns whether the dialog stays open.
    fn show(&mut self, on: &mut Acting) -> bool {
        let Acting { panels, ui, model, output } = on;
        match self {
            Self::Help => help::show(ui, model),
            Self::Palette(palette) => palette.show(ui, &mut panels.dialogs.choice),
            Self::Gallery => {
                panels.gallery.is_open = true;
                if let Some(copy) = panels.gallery.show(ui, model, output) {
                    panels.dialogs.open(Self::Copy(copy));
                }
                std::mem::take(&mut panels.gallery.is_open)
            }
            Self::New(new) => new.show(on),
            Self::Export => {
                panels.export.show(ui, model, output);
                panels.export.is_open()
            }
            Self::Copy(copy) => copy.show(ui, output),
        }
    }
}

/// The open dialog, if there is one.
#[derive(Default)]
pub struct Dialogs {
    shown: Option<Dialog>,
    /// This was chosen in the palette. It waits a pass, since egui lets nothing under a dialog take the keyboard.
    choice: Option<Choice>,
}

impl Dialogs {
    pub fn open(&mut self, dialog: Dialog) {
        self.shown = Some(dialog);
    }

    /// Opens `dialog`, or closes it if one of its kind is open.
    pub fn toggle(&mut self, dialog: Dialog) {
        let is_open = self.shown.as_ref().is_some_and(|shown| discriminant(shown) == discriminant(&dialog));
        self.shown = if is_open { None } else { Some(dialog) };
    }

    pub fn close(&mut self) {
        self.shown = None;
    }

    /// Says whether `shortcut` may close the dialog: it opened it, or it leads on from the one that a launch begins with.
    pub fn is_closed_by(&self, shortcut: Shortcut) -> bool {
        matches!(
            (&self.shown, shortcut),
            (Some(Dialog::Help), Shortcut::Help)
                | (Some(Dialog::Gallery), Shortcut::Gallery | Shortcut::Effects)
                | (Some(Dialog::Gallery), Shortcut::New | Shortcut::Open(_) | Shortcut::Palette)
                | (Some(Dialog::Palette(_)), Shortcut::Palette)
        )
    }

    pub fn is_making_sketch(&self) -> bool {
        matches!(self.shown, Some(Dialog::New(_)))
    }

    pub fn take_choice(&mut self) -> Option<Choice> {
        self.choice.take()
    }
}

/// Shows the one dialog that comes first. The others wait under it.
pub fn show(on: &mut Acting) {
    let activity = &on.model.activity;
    // The question about unsaved work can be answered with a copy, whose dialog then lies over it.
    let is_copying = matches!(on.panels.dialogs.shown, Some(Dialog::Copy(_)));
    if !is_copying && let Some(record) = &activity.unsaved_on_leaving {
        if saving::ask_before_leaving(on.ui, on.model, record, on.output) {
            on.save();
        }
    } else if !is_copying && activity.is_offering_leftovers && !on.panels.is_hidden {
        if saving::offer_leftovers(on.ui, activity.leftovers, on.output) {
            on.panels.open_source();
        }
    } else if let Some(mut dialog) = on.panels.dialogs.shown.take()
        && dialog.show(on)
    {
        on.panels.dialogs.shown.get_or_insert(dialog);
    }
    if on.panels.dialogs.choice.is_some() {
        on.ui.ctx().request_repaint();
    }
}
