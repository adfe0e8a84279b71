//! A control for each parameter, with the looks above them.

mod command;
mod following;
mod keying;
mod looks;

use egui::{Button, DragValue, RichText, Slider, Ui};

pub use command::MotionCommand;

use super::model::{Command, Model, PanelOutput};
use super::shortcuts::{Shortcut, hint};
use super::{theme, widgets};
use crate::project::params::{MenuItem, Param, Style};
use crate::shader::Number;
use crate::studio::control::slot_name;
use looks::LookChooser;

const VALUE_WIDTH: f32 = 58.0;
const OVERRIDE_INDENT: f32 = 18.0;
/// A name beside its control has this share of the line.
const NAME_SHARE: f32 = 0.29;
/// A longer array gets buttons to bind only this many of its numbers.
const MOST_SLOTS: usize = 16;

/// The panel of controls.
#[derive(Default)]
pub struct ControlsPanel {
    shows_bindings: bool,
    offers_bands: bool,
    looks: LookChooser,
}

impl ControlsPanel {
    /// Returns whether Save was clicked.
    pub fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> bool {
        let saves = ui.horizontal(|ui| self.show_actions(ui, model, output)).inner;
        self.looks.show(ui, model, output);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut last_effect = None;
            for param in model.params.list() {
                let effect = param.name.rsplit_once('/').map(|(effect, _)| effect);
                if let Some(name) = effect.filter(|name| last_effect != Some(*name)) {
                    widgets::heading(ui, name);
                }
                last_effect = effect;
                let shown = model.params.value_at(param, model.playback.time.now_secs);
                let mut value = shown.to_vec();
                ui.push_id(&param.name, |ui| show_control(ui, model, param, &mut value, output));
                show_override(ui, model, param, &mut value);
                if *value != *shown {
                    output.ask(Command::SetParam { name: param.name.clone(), value });
                }
                if self.offers_bands || param.follow.is_some() {
                    ui.push_id((&param.name, "follow"), |ui| following::show(ui, model, param, output));
                }
                if self.shows_bindings {
                    show_slots(ui, model, param, output);
                }
                ui.add_space(2.0);
            }
        });
        saves
    }

    fn show_actions(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) -> bool {
        let params = model.params;
        let set_elsewhere = model.work.values.set_elsewhere(params);
        let is_unsaved = model.work.has_unsaved_controls() || model.work.has_unsaved_settings_text();
        let save = if is_unsaved { widgets::main_button("Save") } else { Button::new("Save") };
        let save = ui.add_enabled(is_unsaved || !set_elsewhere.is_empty(), save);
        let saves =
            save.on_hover_text(hint(ui, Shortcut::Save)).on_disabled_hover_text("Nothing has changed").clicked();
        if saves {
            // This button also saves what `--set` gave, which Ctrl+S leaves to the command line.
            for param in set_elsewhere {
                output.ask(Command::SetParam { name: param.name.clone(), value: params.value(param).to_vec() });
            }
        }

        let moved: Vec<&Param> = params
            .list()
            .iter()
            .filter(|param| param.curve.is_none() && params.value(param) != param.default)
            .collect();
        if ui.add_enabled(!moved.is_empty(), Button::new("Reset all")).clicked() {
            for param in moved {
                output.ask(Command::SetParam { name: param.name.clone(), value: param.default.clone() });
            }
        }

        let help = match model.activity.osc_address {
            Some(address) => format!("Bind knobs and faders: MIDI, or OSC to {address}"),
            None => "Bind knobs and faders: MIDI".into(),
        };
        if widgets::toggle(ui, self.shows_bindings, "Learn").on_hover_text(help).clicked() {
            self.shows_bindings = !self.shows_bindings;
            output.ask(Command::StopLearning);
        }
        let music = widgets::toggle(ui, self.offers_bands, "Music");
        self.offers_bands ^= music.on_hover_text("Make controls follow the sound's bands, or its beat").clicked();
        saves
    }
}

/// Shows a button for each of a parameter's numbers, which binds a control to it or lets one go.
fn show_slots(ui: &mut Ui, model: &Model, param: &Param, output: &mut PanelOutput) {
    let bindings = &model.work.bindings;
    ui.horizontal_wrapped(|ui| {
        for component in 0..param.shape.components().min(MOST_SLOTS) {
            let slot = slot_name(param, component);
            let is_waiting = bindings.learning.as_ref() == Some(&slot);
            let (label, command) = match bindings.control(&slot) {
                _ if is_waiting => ("Move a control…".into(), Command::StopLearning),
                Some(control) => (format!("{control}  ×"), Command::Unbind(slot)),
                None => (format!("Bind {slot}"), Command::Learn(slot)),
            };
            let button = Button::new(RichText::new(label).small().color(theme::ACCENT)).selected(is_waiting).small();
            if ui.add(button).clicked() {
                output.ask(command);
            }
        }
    });
}

/// A control that is one number, colour or menu fits on the line of its name. Any other has lines under that.
fn show_control(ui: &mut Ui, model: &Model, param: &Param, value: &mut Vec<f64>, output: &mut PanelOutput) {
    let is_list = param.shape.vectors() > 1;
    let is_compact = param.style != Style::Plain || param.shape.number == Number::Bool || param.shape.width == 1;
    let fits_beside_name = !is_list && is_compact;
    let first_line = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let name_width = ui.available_width() * if fits_beside_name { NAME_SHARE } else { 0.8 };
        keying::show_key_button(ui, model, param, output);
        let label = show_name(ui, param, name_width);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            show_reset(ui, model, param, value, output);
            if fits_beside_name {
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    edit_vector(ui, param, value, label)
                });
            }
        });
        label
    });
    let label = first_line.inner;
    if is_list {
        egui::CollapsingHeader::new(param.shape.to_string()).default_open(param.shape.vectors() <= 4).show(ui, |ui| {
            for (index, element) in value.chunks_mut(param.shape.width).enumerate() {
                ui.push_id(index, |ui| edit_vector(ui, param, element, label));
            }
        });
    } else if !fits_beside_name {
        edit_vector(ui, param, value, label);
    }
}

/// Returns the id by which a screen reader finds the control's name.
fn show_name(ui: &mut Ui, param: &Param, width: f32) -> egui::Id {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let name = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_width(width);
        // An effect's controls stand under a heading that has its name.
        ui.add(egui::Label::new(param.name.rsplit('/').next().unwrap_or_default()).truncate())
    });
    let name = name.inner;
    name.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &param.name));
    if param.help.is_empty() { name.id } else { name.on_hover_text(&param.help).id }
}

/// A saved value hides any change to the default in the code, so a line under its control says what that default is.
fn show_override(ui: &mut Ui, model: &Model, param: &Param, value: &mut Vec<f64>) {
    let is_saved_over = param.saved.as_ref().is_some_and(|saved| *saved != param.default);
    if !is_saved_over || param.curve.is_some() || model.params.look.is_some() {
        return;
    }
    let text = RichText::new(format!("sketch.toml overrides the code's {}", param.to_toml(&param.default)));
    let size = egui::vec2(ui.available_width(), 13.0);
    let line = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.add_space(OVERRIDE_INDENT);
        ui.add(egui::Label::new(text.size(11.0).weak()).truncate().sense(egui::Sense::CLICK))
    });
    if line.inner.on_hover_text("Click to go back to the code's value").clicked() {
        value.clone_from(&param.default);
    }
}

/// Shows a dot where the value is not the one in the code.
fn show_reset(ui: &mut Ui, model: &Model, param: &Param, value: &mut Vec<f64>, output: &mut PanelOutput) {
    let size = egui::vec2(12.0, 20.0);
    let is_held = keying::is_held(model, param);
    if !is_held && (param.curve.is_some() || *value == param.default) {
        ui.allocate_space(size);
        return;
    }
    let default = param.to_toml(&param.default);
    let (color, help) = if is_held {
        (theme::WARNING, "Click to follow the keys again, and set none".into())
    } else if *value == param.resting_value(model.params.look.as_deref()) {
        (theme::MUTED, format!("This value is saved in sketch.toml. The default is {default}; click to use that"))
    } else {
        (theme::WARNING, format!("Moved. The default is {default}; click to use that"))
    };
    let button = widgets::custom_button(ui, size, &format!("Reset {}", param.name)).on_hover_text(help);
    ui.painter().circle_filled(button.rect.center(), if button.hovered() { 4.0 } else { 2.5 }, color);
    if button.clicked() && is_held {
        output.ask(Command::Motion(MotionCommand::Release(param.name.clone())));
    } else if button.clicked() {
        value.clone_from(&param.default);
    }
}

/// Edits a scalar, a vector, or one vector of a list. `label` is what a screen reader calls it.
fn edit_vector(ui: &mut Ui, param: &Param, numbers: &mut [f64], label: egui::Id) {
    match &param.style {
        Style::Color => edit_color(ui, numbers, label),
        Style::Choice(choices) => edit_choice(ui, choices, &mut numbers[0], label),
        Style::Trigger => {
            if ui.button("Trigger").labelled_by(label).clicked() {
                numbers[0] = 1.0;
            }
        }
        Style::Plain if param.shape.number == Number::Bool => edit_flags(ui, numbers, label),
        Style::Plain if param.range.is_some() || numbers.len() == 1 => edit_by_sliders(ui, param, numbers, label),
        Style::Plain => edit_by_dragging(ui, param, numbers, label),
    }
}

fn edit_flags(ui: &mut Ui, numbers: &mut [f64], label: egui::Id) {
    ui.spacing_mut().interact_size.x = 0.0;
    for number in numbers {
        let mut flag = *number != 0.0;
        ui.add(egui::Checkbox::without_text(&mut flag)).labelled_by(label);
        *number = f64::from(flag);
    }
}

fn edit_by_sliders(ui: &mut Ui, param: &Param, numbers: &mut [f64], label: egui::Id) {
    let [low, high] = param.span();
    ui.spacing_mut().interact_size.x = VALUE_WIDTH;
    ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x - 2.0;
    for number in numbers {
        // A typed value may leave the range, and one that is only shown must not be rounded.
        let mut slider = Slider::new(number, low..=high)
            .clamping(egui::SliderClamping::Never)
            .custom_formatter(|value, _| widgets::number(value, 6));
        if param.shape.number != Number::Float {
            slider = slider.step_by(1.0);
        }
        ui.add(slider).labelled_by(label);
    }
}

fn edit_by_dragging(ui: &mut Ui, param: &Param, numbers: &mut [f64], label: egui::Id) {
    let [low, high] = param.span();
    ui.spacing_mut().interact_size.x = (ui.available_width() / numbers.len() as f32 - 8.0).floor();
    ui.horizontal(|ui| {
        for number in numbers {
            let mut drag = DragValue::new(number)
                .speed((high - low) / 300.0)
                .custom_formatter(|value, _| widgets::number(value, 6));
            if param.shape.number != Number::Float {
                drag = drag.max_decimals(0);
            }
            ui.add(drag).labelled_by(label);
        }
    });
}

fn edit_choice(ui: &mut Ui, choices: &[MenuItem], number: &mut f64, label: egui::Id) {
    let current = match choices.iter().find(|item| item.value == *number) {
        Some(item) => item.label.clone(),
        None => number.to_string(),
    };
    let menu = egui::ComboBox::from_id_salt(label).width(120.0).truncate().selected_text(current);
    let shown = menu.show_ui(ui, |ui| {
        for item in choices {
            ui.selectable_value(number, item.value, &item.label);
        }
    });
    shown.response.labelled_by(label);
}

/// A shader's colours reach the screen unconverted, so they are edited as the screen's own.
fn edit_color(ui: &mut Ui, numbers: &mut [f64], label: egui::Id) {
    let mut bytes: Vec<u8> = numbers.iter().map(|number| (number * 255.0).round() as u8).collect();
    ui.spacing_mut().interact_size.x = VALUE_WIDTH;
    ui.spacing_mut().slider_width = 240.0;
    let response = if let Some(rgba) = bytes.first_chunk_mut() {
        ui.color_edit_button_srgba_unmultiplied(rgba)
    } else if let Some(rgb) = bytes.first_chunk_mut() {
        ui.color_edit_button_srgb(rgb)
    } else {
        return;
    };
    if response.labelled_by(label).changed() {
        for (number, byte) in numbers.iter_mut().zip(bytes) {
            *number = (f64::from(byte) / 255.0 * 1e3).round() / 1e3;
        }
    }
}
