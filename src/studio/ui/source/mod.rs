//! The source pane: an editor for the sketch's files, with their errors and the pinned pixel's values under each line.
//!
//! - Each change goes to the session at once, and comes back in the next model. The session's text is the true one.
//! - Only the lines in view are laid out, so a key costs the same in any file.
//! - What is drawn around the text asks for room first, and is then told where the lines are.

mod actions;
mod asking;
mod assist;
mod buffers;
mod code;
mod files;
mod find;
mod keyboard;
mod margins;
mod page;
mod paint;
mod pointer;
mod prompt;
mod reader;
mod scroll;
mod scrub;
mod swatch;
mod tabs;
mod values;
mod variables;

use std::path::PathBuf;

use egui::{Button, RichText, Ui};

pub use actions::{EditorAction, action_rows};
pub use code::EditorPreferences;

use super::focus::Focus;
use super::model::{Command, Edit, Model, PanelOutput, ResourceInfo};
use super::shortcuts::{Shortcut, hint};
use super::{keys, theme, widgets};
use crate::base::diagnostic::{Diagnostic, Severity, SourceFile, Span};
use crate::project::plan::PassId;
use crate::runtime::inspect::Trace;
use crate::studio::editor::{Selected, Stroke, TextMap, TextSelection, lines, typing};
use assist::{Assist, Outcome};
use buffers::OpenFiles;
use code::{CodeEditor, OpenFile};
use files::NameDialog;
use find::Towards;
use margins::Margins;
use page::Surroundings;
use paint::{Marks, Underline};
use prompt::PromptField;
use scroll::Reveal;
use swatch::Swatches;
use tabs::Tabs;
use values::TracedLines;

/// Every key copies the text, and searches it for comments. Generated files can be longer than this.
const LARGEST_TEXT_BYTES: usize = 4 << 20;
const ZOOM_STEP: f32 = 1.1;
const MOST_WAYS_BACK: usize = 100;

/// A place to show as soon as its file is the one in the editor.
enum Destination {
    /// The text scrolls there, and the cursor stays where it is.
    Look(Span),
    Cursor(Span),
}

/// The source pane.
#[derive(Default)]
pub struct SourcePane {
    pub preferences: EditorPreferences,
    /// The pane has no background, and lies over the picture.
    pub is_over_picture: bool,
    pub find: find::FindBar,
    tabs: Tabs,
    editor: CodeEditor,
    files: OpenFiles,
    assist: Assist,
    swatches: Swatches,
    margins: Margins,
    /// The cursor jumped to a name from each of these places, and the last jump is last.
    ways_back: Vec<Span>,
    /// These have been asked for by a menu or the palette.
    waiting: Vec<EditorAction>,
    destination: Option<Destination>,
    line_prompt: Option<PromptField>,
    name_dialog: Option<NameDialog>,
    /// This is the fault that was last scrolled to.
    followed_fault: Option<Span>,
    has_followed_trace: bool,
    /// This is the pass that was last traced, and whether that was in its vertex stage.
    traced_stage: Option<(PassId, bool)>,
}

impl SourcePane {
    pub fn go_to(&mut self, span: &Span) {
        self.turn_to(span.file.path.clone());
        self.destination = Some(Destination::Cursor(span.clone()));
    }

    pub fn turn_to(&mut self, path: PathBuf) {
        self.tabs.turn_to(path);
    }

    /// Has the text take the keyboard, as soon as there is one.
    pub fn focus(&mut self) {
        self.editor.wants_keyboard = true;
    }

    /// Does `action` when the pane is next shown.
    pub fn perform(&mut self, action: EditorAction) {
        self.waiting.push(action);
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, focus: &mut Focus, output: &mut PanelOutput) {
        self.editor.wants_this_pass_s_keys = self.editor.wants_keyboard;
        let resource = focus.resource(model);
        let trace = variables::ask_for_trace(model, focus, output);
        self.follow(ui, model, resource);
        self.follow_trace(ui, model, trace);

        let shown = self.tabs.chosen(model, output);
        self.backed(ui, |pane, ui| pane.show_top(ui, model, resource, shown.as_deref(), output));
        match shown {
            Some(shown) if shown.text.len() > LARGEST_TEXT_BYTES => {
                ui.weak("This file is over 4 MiB, which is too large to edit here.");
            }
            Some(shown) => {
                let mut file = self.files.take(&shown);
                self.show_file(ui, model, focus, &mut file, trace, output);
                self.files.put_back(file, output);
            }
            None if resource.is_some() => _ = ui.weak("An input has no shader. Choose a pass to see its source."),
            None => _ = ui.weak("Start a shader with New file."),
        }
        if std::mem::take(&mut self.waiting).contains(&EditorAction::NewFile) {
            self.ask_for_new_file(model);
        }
        self.show_name_dialog(ui, model, output);
    }

    /// Turns to a newly viewed pass, and to a new fault, unless that would pull the text from under the typist.
    fn follow(&mut self, ui: &Ui, model: &Model, resource: Option<&ResourceInfo>) {
        if self.tabs.notice_sketch(model) {
            self.files.keep_open_documents(model);
            self.ways_back.clear();
        }
        let is_typing = ui.ctx().text_edit_focused();
        self.tabs.follow(model, resource, is_typing || self.destination.is_some());
        // The last sketch's faults stand until this one has been loaded.
        let root = model.work.home().root();
        let is_of_this_sketch = |span: &&Span| model.program.sketch.folder == root || span.file.path.starts_with(root);
        let fault = model.faults.iter().filter_map(|fault| fault.place()).find(is_of_this_sketch);
        if let Some(span) = fault
            && fault != self.followed_fault.as_ref()
            && !is_typing
            && let Some(file) = model.work.editable(&span.file)
        {
            self.turn_to(file.path.clone());
            self.destination = Some(Destination::Look(span.clone()));
        }
        self.followed_fault = fault.cloned();
    }

    /// Turns to the code of a newly traced stage, which may be in any file.
    fn follow_trace(&mut self, ui: &Ui, model: &Model, trace: Option<&Trace>) {
        let Some(trace) = trace else { return };
        let stage = Some((trace.spot.pass, trace.spot.subject.is_vertex()));
        let is_busy = ui.ctx().text_edit_focused() || self.destination.is_some();
        let mut places = trace.hits.iter().rev().map(|hit| &trace.site(hit).span);
        if std::mem::replace(&mut self.traced_stage, stage) != stage
            && !is_busy
            && (trace.spot.subject.pixel().is_none() || self.has_followed_trace)
            && let Some((span, file)) = places.find_map(|span| Some((span, model.work.editable(&span.file)?)))
        {
            self.turn_to(file.path.clone());
            self.destination = Some(Destination::Look(span.clone()));
        }
    }

    /// Returns `frame` with the fill that it needs to be read over the picture.
    fn backing(&self, frame: egui::Frame) -> egui::Frame {
        if self.is_over_picture { frame.fill(theme::BACKING).inner_margin(4).corner_radius(4) } else { frame }
    }

    fn backed<R>(&mut self, ui: &mut Ui, contents: impl FnOnce(&mut Self, &mut Ui) -> R) -> R {
        self.backing(egui::Frame::NONE).show(ui, |ui| contents(self, ui)).inner
    }

    /// Shows the tabs and the menus.
    fn show_top(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        resource: Option<&ResourceInfo>,
        shown: Option<&SourceFile>,
        output: &mut PanelOutput,
    ) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.editor.wants_keyboard |= self.tabs.show(ui, model, shown.map(|file| file.path.as_path()));
            ui.add_space(6.0);
            widgets::menu(ui, "Files", |ui| self.show_files_menu(ui, model, resource, shown, output));
            if shown.is_some() {
                widgets::menu(ui, "Edit", |ui| {
                    ui.menu_button("Name", |ui| self.list_actions(ui, actions::NAMING));
                    ui.menu_button("Go", |ui| self.list_actions(ui, actions::GOING));
                    ui.menu_button("View", |ui| self.list_actions(ui, actions::VIEWING));
                    ui.separator();
                    self.list_actions(ui, actions::EDITING);
                });
                for (label, row) in ["Variables", "Cost"].into_iter().zip(actions::MARGINS) {
                    let help = format!("{} ({})", row.title, keys::written(ui, row.keys));
                    if widgets::toggle(ui, self.is_on(row.action), label).on_hover_text(help).clicked() {
                        self.perform(row.action);
                    }
                }
            }
            if model.work.home().folder().is_some()
                && ui.button("New file").on_hover_text("A new pass, or sketch.toml").clicked()
            {
                self.ask_for_new_file(model);
            }
            // The button's room is always kept, so that the first key does not wrap the row and move the text.
            let size = egui::vec2(46.0, ui.spacing().interact_size.y);
            if model.work.documents.unsaved().next().is_none() {
                ui.allocate_space(size);
            } else if ui.add_sized(size, widgets::main_button("Save")).on_hover_text(hint(ui, Shortcut::Save)).clicked()
            {
                output.run(Shortcut::Save);
            }
        });
    }

    fn is_on(&self, action: EditorAction) -> bool {
        match action {
            EditorAction::ToggleWrap => self.preferences.wraps,
            EditorAction::ToggleThumbnails => self.margins.shows_thumbnails(),
            EditorAction::ToggleCosts => self.margins.shows_costs(),
            _ => false,
        }
    }

    fn list_actions(&mut self, ui: &mut Ui, rows: &[actions::ActionRow]) {
        for row in rows {
            let is_on = self.is_on(row.action);
            let mut button = Button::new(row.title);
            if !row.keys.is_empty() {
                button = button.shortcut_text(keys::written(ui, row.first_key()));
            }
            if ui.add(if is_on { button.selected(true) } else { button }).clicked() {
                self.perform(row.action);
            }
        }
    }

    fn show_files_menu(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        resource: Option<&ResourceInfo>,
        shown: Option<&SourceFile>,
        output: &mut PanelOutput,
    ) {
        self.editor.wants_keyboard |= files::list_files(ui, model, resource, &mut self.tabs);
        if let Some(file) = shown {
            ui.separator();
            files::show_file_buttons(ui, model, file, self.files.cursor_line(&file.path), output);
            ui.add_enabled_ui(files::is_own(model, file), |ui| self.list_actions(ui, actions::OWN_FILE));
        }
        if let Some(folder) = model.work.home().folder() {
            files::list_deleted(ui, folder, &mut self.tabs, output);
        }
    }

    fn ask_for_new_file(&mut self, model: &Model) {
        let typed = if model.work.home().text_files().is_empty() { "image.glsl" } else { "" };
        self.name_dialog = Some(NameDialog { typed: typed.into(), renamed: None });
    }

    fn show_name_dialog(&mut self, ui: &Ui, model: &Model, output: &mut PanelOutput) {
        let (Some(mut dialog), Some(folder)) = (self.name_dialog.take(), model.work.home().folder()) else { return };
        let (stays_open, chosen) = dialog.show(ui, model, folder);
        let Some(path) = chosen else {
            self.name_dialog = stays_open.then_some(dialog);
            return;
        };
        if let Some(from) = dialog.renamed {
            self.tabs.rename(&from, &path);
            self.files.rename(&from, &path);
            output.ask(Command::Edit(Edit::Rename { from, to: path }));
        } else {
            self.turn_to(path.clone());
            output.ask(Command::Edit(Edit::Create(path)));
        }
        self.focus();
    }

    fn show_file(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        file: &mut OpenFile,
        trace: Option<&Trace>,
        output: &mut PanelOutput,
    ) {
        let has_focus = CodeEditor::has_focus(ui);
        let diagnostics = self.assist.diagnostics(ui, model, file.buffer.file());
        self.assist.take_keys(ui, &mut file.buffer);
        let is_typing_elsewhere = ui.ctx().text_edit_focused();
        let pressed = actions::take_pressed(ui, |action| {
            has_focus
                || action.is_of_search() && self.find.has_keyboard()
                || action.is_of_margin() && !is_typing_elsewhere
        });
        for action in std::mem::take(&mut self.waiting).into_iter().chain(pressed) {
            self.obey(action, model, file, &diagnostics, output);
            ui.ctx().request_repaint();
        }
        self.arrive(file);

        let shown = file.buffer.file().clone();
        let traced = trace.map(|trace| TracedLines::new(trace, model, focus, &shown));
        let is_new_trace = !std::mem::replace(&mut self.has_followed_trace, traced.is_some());
        let mut place =
            traced.as_ref().and_then(TracedLines::better_place).filter(|_| is_new_trace && !has_focus).cloned();
        show_conflict(ui, model, &shown, output);
        self.margins.update(ui, model, focus, &file.buffer, output);
        let foot = egui::Panel::bottom("variables").resizable(false).show_separator_line(!self.is_over_picture);
        foot.frame(self.backing(theme::foot())).show(ui, |ui| {
            place = self.margins.show_legends(ui, model).or(place.take());
            place = show_foot(ui, model, focus, trace, &diagnostics, output).or(place.take());
            place = traced.as_ref().and_then(|traced| traced.show_links(ui)).or(place.take());
        });
        if let Some(place) = place {
            self.go_to(&place);
            ui.ctx().request_repaint();
        }
        if self.find.is_open() {
            self.editor.wants_keyboard |= self.backed(ui, |pane, ui| pane.find.show(ui, file));
        }
        if self.line_prompt.is_some() {
            self.backed(ui, |pane, ui| pane.ask_for_line(ui, file));
        }

        let mut around = Surroundings { is_over_picture: self.is_over_picture, ..Surroundings::default() };
        if let Some(traced) = &traced {
            traced.ask_for_room(&mut around);
        }
        self.margins.ask_for_room(&mut around);
        let underlines = diagnostics.iter().filter_map(|fault| Underline::of(fault, file.buffer.file())).collect();
        let marks = Marks { underlines, found: self.find.matches() };
        let text = self.editor.show(ui, file, &mut self.preferences, &around, &marks);
        if let Some(traced) = &traced {
            traced.show_chips(ui, &text.page, focus);
        }
        self.margins.show(ui, model, focus, file.buffer.file(), &text.page);
        self.swatches.show(ui, &mut file.buffer, &text.page);
        if let Some(outcome) = self.assist.show(ui, model, &mut file.buffer, &text, &diagnostics) {
            self.carry_out(outcome, model, file, output);
            ui.ctx().request_repaint();
        }
        text.area.context_menu(|ui| {
            self.list_actions(ui, actions::NAMING);
            ui.separator();
            self.list_actions(ui, actions::EDITING);
        });
    }

    /// Does what was chosen in a popup.
    fn carry_out(&mut self, outcome: Outcome, model: &Model, file: &mut OpenFile, output: &mut PanelOutput) {
        let cursor = file.buffer.selection().cursor;
        match outcome {
            Outcome::Nothing => {}
            Outcome::Say(message) => self.assist.say(message, cursor),
            Outcome::GoTo(place) => {
                self.ways_back.drain(..self.ways_back.len().saturating_sub(MOST_WAYS_BACK));
                self.ways_back.push(Span::new(file.buffer.file(), cursor..cursor));
                self.go_to(&place);
            }
            Outcome::Apply(edits) => {
                if !self.files.apply(&edits, file, model, output) {
                    self.assist.say("The text has changed since, so nothing was done.".into(), cursor);
                }
            }
        }
        self.focus();
    }

    /// Goes to the next error or warning in this file, or else to an error in another.
    fn go_to_next_fault(&mut self, model: &Model, file: &mut OpenFile, diagnostics: &[Diagnostic]) {
        let cursor = file.buffer.selection().cursor;
        let places = diagnostics.iter().filter_map(|fault| TextMap::place(fault.place()?, file.buffer.file()));
        if let Some(next) = places.map(|bytes| bytes.start).min_by_key(|start| (*start <= cursor, *start)) {
            file.jump_to(TextSelection::at(next));
            self.assist.perform(EditorAction::NextFault, model, &file.buffer, diagnostics);
        } else if let Some(place) = model.faults.iter().find_map(Diagnostic::place) {
            self.go_to(place);
        } else {
            self.assist.say("This file has no errors or warnings.".into(), cursor);
        }
    }

    /// Goes to the place that was asked for, if it is in this file.
    fn arrive(&mut self, file: &mut OpenFile) {
        let Some(Destination::Look(span) | Destination::Cursor(span)) = &self.destination else { return };
        let text = file.buffer.file();
        if span.file.path != text.path {
            return;
        }
        let byte =
            TextMap::place(span, text).unwrap_or_else(|| text.line_bytes(span.line().min(text.line_count()))).start;
        if let Some(Destination::Cursor(_)) = self.destination.take() {
            file.buffer.select(TextSelection::at(byte));
        }
        file.reveal = Some(Reveal::Far(byte));
    }

    fn ask_for_line(&mut self, ui: &mut Ui, file: &mut OpenFile) {
        let Some(field) = &mut self.line_prompt else { return };
        let shown = prompt::ask_for_line(ui, field, file);
        if shown.is_entered || shown.response.lost_focus() {
            self.line_prompt = None;
            self.editor.wants_keyboard |= shown.is_entered || shown.is_escaped;
        }
    }

    fn obey(
        &mut self,
        action: EditorAction,
        model: &Model,
        file: &mut OpenFile,
        diagnostics: &[Diagnostic],
        output: &mut PanelOutput,
    ) {
        let shown = file.buffer.file().clone();
        let selection = file.buffer.selection();
        let comment_mark = file.buffer.highlighter().notation.line_comment();
        let mut edit = |command: &dyn Fn(Selected) -> Selected| {
            file.buffer.apply(Stroke::Command, command);
            file.reveal_cursor();
        };
        match action {
            EditorAction::SelectLine => edit(&lines::select),
            EditorAction::Indent => edit(&lines::indent),
            EditorAction::Outdent => edit(&lines::outdent),
            EditorAction::ToggleComment => edit(&|selected| lines::toggle_comment(selected, comment_mark)),
            EditorAction::MoveUp => edit(&lines::move_up),
            EditorAction::MoveDown => edit(&lines::move_down),
            EditorAction::Duplicate => edit(&lines::duplicate),
            EditorAction::DeleteLine => edit(&lines::delete),
            EditorAction::NewLineBelow => edit(&typing::new_line_below),
            EditorAction::SelectAll => file.buffer.select(TextSelection::of(0..shown.text.len())),
            EditorAction::Undo => {
                file.buffer.undo();
                file.jump_to(file.buffer.selection());
            }
            EditorAction::Redo => {
                file.buffer.redo();
                file.jump_to(file.buffer.selection());
            }
            EditorAction::Replace => self.find.open_to_replace(),
            EditorAction::FindNext => self.find.step(file, Towards::Next),
            EditorAction::FindPrevious => self.find.step(file, Towards::Previous),
            EditorAction::GoToLine => self.line_prompt.insert(PromptField::default()).focus(),
            EditorAction::GoToBracket => {
                if let Some([_, partner]) = file.buffer.brackets().matched(selection.cursor) {
                    file.jump_to(TextSelection::at(partner));
                }
            }
            EditorAction::NextTab => self.tabs.step(model, 1),
            EditorAction::PreviousTab => self.tabs.step(model, -1),
            EditorAction::CloseTab if !tabs::is_unsaved(model, &shown.path) => self.tabs.close(&shown.path),
            EditorAction::NewFile => self.ask_for_new_file(model),
            EditorAction::RenameFile if files::is_own(model, &shown) => {
                let typed = tabs::file_name(&shown.path);
                self.name_dialog = Some(NameDialog { typed, renamed: Some(shown.path.clone()) });
            }
            EditorAction::DeleteFile if files::is_own(model, &shown) => {
                self.tabs.close(&shown.path);
                output.ask(Command::Edit(Edit::Delete(shown.path.clone())));
            }
            EditorAction::CloseTab | EditorAction::RenameFile | EditorAction::DeleteFile => {}
            EditorAction::LargerText => self.preferences.zoom(ZOOM_STEP),
            EditorAction::SmallerText => self.preferences.zoom(1.0 / ZOOM_STEP),
            EditorAction::UsualText => self.preferences.reset_zoom(),
            EditorAction::ToggleWrap => self.preferences.wraps = !self.preferences.wraps,
            EditorAction::ToggleThumbnails => self.margins.toggle_thumbnails(),
            EditorAction::ToggleCosts => self.margins.toggle_costs(),
            EditorAction::Complete
            | EditorAction::Describe
            | EditorAction::QuickFix
            | EditorAction::GoToDefinition
            | EditorAction::FindReferences
            | EditorAction::RenameSymbol
            | EditorAction::Outline => self.assist.perform(action, model, &file.buffer, diagnostics),
            EditorAction::NextFault => self.go_to_next_fault(model, file, diagnostics),
            EditorAction::GoBack => {
                if let Some(place) = self.ways_back.pop() {
                    self.go_to(&place);
                }
            }
        }
        // The keyboard comes back from a menu or the palette, unless a field has been opened for it.
        let opens_field = action.is_of_search() || self.name_dialog.is_some();
        self.editor.wants_keyboard |= !opens_field && !action.is_of_margin();
    }
}

/// Shows the first fault, or else the pinned pixel. Returns a place to scroll to.
fn show_foot(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    trace: Option<&Trace>,
    diagnostics: &[Diagnostic],
    output: &mut PanelOutput,
) -> Option<Span> {
    if model.work.documents.unsaved().any(|document| !document.is_on_disk()) {
        ui.weak("This sketch has no folder. Saving makes a copy of it, with your changes.");
    }
    let in_file = diagnostics.iter().find(|fault| fault.severity == Severity::Error);
    let Some(fault) = in_file.or(model.faults.first()) else {
        let resource = focus.resource(model)?;
        return variables::show(ui, model, focus, resource, trace, output);
    };
    let is_clicked = ui.link(RichText::new(&fault.message).color(theme::ERROR)).clicked();
    if is_clicked { fault.place().cloned() } else { None }
}

fn show_conflict(ui: &mut Ui, model: &Model, file: &SourceFile, output: &mut PanelOutput) {
    if !model.work.documents.get(&file.path).is_some_and(|document| document.is_in_conflict) {
        return;
    }
    theme::card(theme::WARNING).inner_margin(8).show(ui, |ui| {
        let name = tabs::file_name(&file.path);
        ui.colored_label(theme::WARNING, format!("{name} has changed on disk, under your unsaved text."));
        ui.horizontal_wrapped(|ui| {
            if ui.button("Save mine over it").clicked() {
                output.ask(Command::Edit(Edit::Overwrite(file.path.clone())));
            }
            if ui.button("Drop mine and load it").clicked() {
                output.ask(Command::Edit(Edit::Revert(file.path.clone())));
            }
        });
    });
}
