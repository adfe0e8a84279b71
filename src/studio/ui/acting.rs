//! Carries out the actions of the table in [`shortcuts`].

use egui::Ui;

use super::dialogs::Dialog;
use super::gallery::Page;
use super::model::{Command, Model, PanelOutput};
use super::palette::Palette;
use super::saving::CopyDialog;
use super::shortcuts::{self, Shortcut};
use super::{Cue, OutputPlace, Panels, SetCommand, Transition};
use crate::runtime::inspect::Look;
use crate::shader::instrument::Instrument;

/// All that an action can see and change.
pub struct Acting<'a, 'model> {
    pub panels: &'a mut Panels,
    pub ui: &'a Ui,
    pub model: &'a Model<'model>,
    pub output: &'a mut PanelOutput,
}

impl Acting<'_, '_> {
    pub fn run(&mut self, shortcut: Shortcut) {
        self.ui.ctx().request_repaint();
        let focus = &mut self.panels.focus;
        if let Some(row) = shortcuts::row_of(shortcut) {
            (row.effect)(self);
        } else if let Shortcut::Select(index) = shortcut
            && let Some(resource) = self.model.resources.get(index)
        {
            focus.select(self.model, &resource.name);
        } else if let Shortcut::Play(cue, transition) = shortcut {
            self.play(cue, transition);
        } else if let Shortcut::Arrow(step) = shortcut
            && let Some(resource) = focus.resource(self.model)
        {
            focus.nudge(self.model, resource, step);
        }
    }

    /// Runs the actions of the buttons that were clicked.
    pub fn run_clicked(&mut self) {
        for shortcut in std::mem::take(&mut self.output.shortcuts) {
            self.run(shortcut);
        }
    }

    pub fn ask(&mut self, command: Command) {
        self.output.ask(command);
    }

    pub fn play(&mut self, cue: Cue, transition: Transition) {
        self.output.ask_set(SetCommand::Play(cue, transition));
    }

    pub fn toggle_output_window(&mut self) {
        let place = (!self.model.set.has_output_window).then_some(OutputPlace::Automatic);
        self.output.ask_set(SetCommand::PlaceOutput(place));
    }

    pub fn toggle_gallery(&mut self, page: Page) {
        self.panels.gallery.page = page;
        self.panels.dialogs.toggle(Dialog::Gallery);
    }

    pub fn save(&mut self) {
        self.ask(Command::Save);
        if self.model.work.needs_folder() {
            self.ask_where_to_copy();
        }
    }

    pub fn ask_where_to_copy(&mut self) {
        self.panels.dialogs.open(Dialog::Copy(CopyDialog::of_running(self.model)));
    }

    pub fn open_palette(&mut self) {
        self.panels.dialogs.toggle(Dialog::Palette(Palette::new(self.ui, self.model)));
    }

    /// Changes how the viewed resource is shown.
    pub fn adjust_view(&mut self, change: impl FnOnce(&mut Look)) {
        if let Some(resource) = self.panels.focus.resource(self.model) {
            change(self.panels.focus.look(resource));
        }
    }

    pub fn toggle_heat_map(&mut self) {
        let focus = &mut self.panels.focus;
        if focus.resource(self.model).is_some_and(|resource| resource.is_drawn(self.model)) {
            focus.toggle_instrument(Instrument::Cost);
        }
    }

    /// Undoes the most passing thing that is in the way. egui closes a menu by itself.
    pub fn dismiss(&mut self) {
        let panels = &mut *self.panels;
        if self.ui.ctx().any_popup_open() {
            return;
        }
        if panels.shows_graph {
            panels.shows_graph = false;
        } else if !panels.focus.let_go() {
            panels.wants_fullscreen = false;
        }
    }
}
