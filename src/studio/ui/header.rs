//! The bar at the top: what is open, the value under the pointer, the layouts and the way to each tool.
//!
//! In a narrow window the buttons lose their words and keep their icons, so none of them goes.

use egui::{Align, Align2, Color32, FontId, Label, Layout, Rect, RichText, Ui, vec2};

use super::icons::{self, Icon, IconButton};
use super::layout::{CodePlace, PanelLayout};
use super::model::{Command, Model, PanelOutput, Recover};
use super::notices::{self, DiagnosticsCard};
use super::shortcuts::{Shortcut, hint};
use super::viewport::Hover;
use super::{sketch_menu, theme, widgets};
use crate::base::diagnostic::Severity;

pub const HEIGHT: f32 = 42.0;
/// A header that is this wide has room for the words of its buttons.
const WIDTH_FOR_WORDS: f32 = 1150.0;
const LONGEST_TITLE: f32 = 260.0;

/// What the header is told of the other panels.
pub struct Header<'a> {
    pub layout: PanelLayout,
    pub shows_graph: bool,
    /// This is the name of the viewed resource, and the texel of it that the pointer is over.
    pub hover: Option<(&'a str, &'a Hover)>,
    /// The value under the pointer floats in a corner of this when the header has no room for it.
    pub view: Rect,
    pub card: &'a mut DiagnosticsCard,
}

impl Header<'_> {
    pub fn show(mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        let has_words = ui.available_width() >= WIDTH_FOR_WORDS;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.show_tools(ui, has_words, model, output);
            show_devices(ui, model, output);
            self.show_remarks(ui, has_words, model, output);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.spacing_mut().item_spacing.x = 8.0;
                show_identity(ui, has_words, model, output);
                self.show_reading(ui, model);
            });
        });
    }

    /// The tools are added from the right.
    fn show_tools(&self, ui: &mut Ui, has_words: bool, model: &Model, output: &mut PanelOutput) {
        let worded = |icon, label| IconButton::new(icon, label).text(if has_words { label } else { "" });
        let mut add = |ui: &mut Ui, button: IconButton, shortcut: Shortcut| {
            if ui.add(button).on_hover_text(hint(ui, shortcut)).clicked() {
                output.run(shortcut);
            }
        };
        add(ui, worded(Icon::Export, "Export").fill(theme::PRIMARY).color(Color32::WHITE), Shortcut::Export);
        ui.add_space(4.0);
        add(ui, worded(Icon::Grid, "Presets"), Shortcut::Gallery);
        add(ui, IconButton::new(Icon::Search, "Search"), Shortcut::Palette);
        show_divider(ui);
        add(ui, worded(Icon::Graph, "Graph").on(self.shows_graph), Shortcut::Graph);
        add(ui, worded(Icon::Loupe, "Inspect").on(self.layout.shows_inspector), Shortcut::Inspector);
        add(ui, worded(Icon::Layers, "Pass").on(self.layout.shows_pass), Shortcut::Pass);
        let shows_controls = !self.layout.hides_controls && !model.params.list().is_empty();
        add(ui, IconButton::new(Icon::Sliders, "Controls").on(shows_controls), Shortcut::Controls);
        show_divider(ui);
        for (place, button) in [
            (CodePlace::Over, IconButton::new(Icon::Over, "Overlay")),
            (CodePlace::Beside, worded(Icon::Beside, "Source")),
            (CodePlace::Hidden, IconButton::new(Icon::Picture, "Picture")),
        ] {
            add(ui, button.on(self.layout.code_place() == place), Shortcut::Place(place));
        }
        ui.add_space(6.0);
    }

    fn show_remarks(&mut self, ui: &mut Ui, has_words: bool, model: &Model, output: &mut PanelOutput) {
        for (severity, noun, icon, color) in [
            (Severity::Note, "note", Icon::Note, theme::MUTED),
            (Severity::Warning, "warning", Icon::Warning, theme::WARNING),
        ] {
            let count = model.remarks_of(severity).count();
            if count == 0 {
                continue;
            }
            let label = widgets::counted(count, noun);
            let number = count.to_string();
            let button =
                IconButton::new(icon, &label).text(&number).color(color).on(self.card.opened == Some(severity));
            if ui.add(button).on_hover_text(&label).clicked() {
                self.card.toggle(severity);
            }
        }
        if !model.activity.leftovers.is_empty() {
            let text = RichText::new(if has_words { "Unsaved work" } else { "Unsaved" }).color(theme::ACCENT);
            let button = widgets::toggle(ui, false, text).accessible_name("Unsaved work");
            if button.on_hover_text("Work that was not saved when wetpaint last ended").clicked() {
                output.ask(Command::Recover(Recover::Offer));
            }
        }
    }

    /// Shows the value under the pointer. With none, the room goes to the first note, so that no guess is silent.
    fn show_reading(&self, ui: &mut Ui, model: &Model) {
        let Some((name, Hover { texel: [x, y], value })) = self.hover else {
            if let Some(note) = model.remarks.iter().find(|remark| remark.severity == Severity::Note) {
                ui.add(Label::new(RichText::new(&note.message).small().weak()).truncate());
            }
            return;
        };
        let place = format!("{name} {x:>4},{y:>4}");
        let show = |ui: &mut Ui| {
            ui.add(Label::new(RichText::new(&place).monospace().weak()).extend());
            if let Some(value) = value {
                ui.add(Label::new(widgets::rgba("", *value, 9)).extend());
            }
        };
        let longest = ui.painter().layout_job(widgets::rgba(&place, [0.0; 4], 9));
        if longest.size().x + 16.0 <= ui.available_width() {
            show(ui);
        } else {
            let area = notices::floating("reading", Align2::RIGHT_TOP, self.view).interactable(false);
            area.show(ui.ctx(), |ui| theme::card(theme::LINE).inner_margin(5).show(ui, show));
        }
    }
}

fn show_divider(ui: &mut Ui) {
    let (_, room) = ui.allocate_space(vec2(7.0, 16.0));
    ui.painter().vline(room.center().x, room.y_range(), egui::Stroke::new(1.0, theme::LINE));
}

/// Shows a switch for each device that the sketch has a use for.
fn show_devices(ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
    let mut switch = |icon: Icon, label: &str, is_on: bool, is_enabled: bool, command: Command| {
        let help = format!("{label} is {}", if is_on { "on" } else { "off" });
        if ui.add_enabled(is_enabled, IconButton::new(icon, label).on(is_on)).on_hover_text(help).clicked() {
            output.ask(command);
        }
    };
    // An input device goes on or off with a reload, which a fault would hold up.
    let can_reload = model.faults.is_empty();
    if model.program.wants_camera {
        switch(Icon::Camera, "Camera", model.request.camera.is_some(), can_reload, Command::ToggleCamera);
    }
    if model.program.wants_microphone {
        switch(Icon::Microphone, "Mic", model.request.microphone, can_reload, Command::ToggleMicrophone);
    }
    if model.playback.has_sound {
        switch(Icon::Speaker, "Sound", !model.activity.is_muted, true, Command::ToggleMute);
    }
}

/// Shows the sketch's title, which opens its menu. What follows the title is in that menu too, and needs room to show.
fn show_identity(ui: &mut Ui, has_words: bool, model: &Model, output: &mut PanelOutput) {
    let title = show_title(ui, model);
    egui::Popup::menu(&title).show(|ui| sketch_menu::show(ui, model, output));
    let has_room = |ui: &Ui| ui.available_width() >= 110.0;
    if model.work.home().folder().is_none() && has_room(ui) && ui.button("Edit a copy").clicked() {
        output.run(Shortcut::EditCopy);
    }
    let shaders = sketch_menu::other_shaders(model);
    if !shaders.is_empty() && has_room(ui) {
        widgets::menu(ui, "Other shaders", |ui| sketch_menu::list_shaders(ui, shaders, output));
    }
    if let Some(author) = &model.program.sketch.settings.about.author
        && (has_words || has_room(ui))
    {
        ui.add(Label::new(RichText::new(format!("by {author}")).weak()).truncate());
    }
}

fn show_title(ui: &mut Ui, model: &Model) -> egui::Response {
    const BEFORE: f32 = 34.0;
    const AFTER: f32 = 22.0;

    let title = format!("{}{}", model.title, if model.work.is_empty() { "" } else { " •" });
    let width = (ui.available_width() - BEFORE - AFTER).clamp(10.0, LONGEST_TITLE);
    let text = widgets::one_line(ui, width, &title, FontId::proportional(15.0), Color32::WHITE);
    let button = widgets::custom_button(ui, vec2(BEFORE + text.size().x + AFTER, 30.0), &format!("Menu of {title}"));
    let rect = button.rect;
    if button.hovered() {
        ui.painter().rect_filled(rect, 6, theme::HOVERED);
    }
    icons::paint_mark(ui, Rect::from_center_size(rect.left_center() + vec2(16.0, 0.0), vec2(20.0, 20.0)));
    ui.painter().galley(rect.left_center() + vec2(BEFORE, -text.size().y / 2.0), text, Color32::WHITE);
    icons::paint(ui, Icon::Down, rect.right_center() - vec2(11.0, -1.0), theme::MUTED);
    button
}
