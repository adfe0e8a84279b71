//! A control for each parameter.

use egui::{DragValue, Slider, Ui};

use super::model::{Command, Model, Output};
use super::widgets;
use crate::project::params::{Param, Style};
use crate::shader::Number;
use crate::studio::control::slot_name;

const VALUE_WIDTH: f32 = 62.0;
const MOST_SLOTS: usize = 16;

#[derive(Default)]
pub struct Controls {
    is_learning: bool,
}

impl Controls {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut Output) {
        let params = model.params;
        egui::Panel::bottom("parameter actions")
            .resizable(false)
            .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    let path = model.program.sketch.settings_path();
                    let save = ui
                        .add_enabled(
                            path.is_some() && (params.has_unsaved_changes() || model.bindings.has_unsaved_changes()),
                            egui::Button::new("Save"),
                        )
                        .on_hover_text("Write these values to sketch.toml");
                    let why_not =
                        if path.is_some() { "Nothing has changed" } else { "This sketch has no folder to save in" };
                    output.commands.extend(
                        path.filter(|_| save.on_disabled_hover_text(why_not).clicked()).map(Command::SaveParams),
                    );
                    let moved: Vec<&Param> =
                        params.list().iter().filter(|param| params.value(param) != param.default).collect();
                    if ui.add_enabled(!moved.is_empty(), egui::Button::new("Reset all")).clicked() {
                        output.commands.extend(
                            moved.iter().map(|param| Command::SetParam(param.name.clone(), param.default.clone())),
                        );
                    }
                    let ports =
                        model.activity.osc.map_or("MIDI".into(), |address| format!("MIDI, or OSC to {address}"));
                    if widgets::toggle(ui, self.is_learning, "Learn")
                        .on_hover_text(format!("Bind knobs and faders: {ports}"))
                        .clicked()
                    {
                        self.is_learning ^= true;
                        output.commands.extend(model.bindings.learning.as_ref().map(|_| Command::Learn(None)));
                    }
                });
            });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for param in params.list() {
                let mut values = params.value(param).to_vec();
                ui.push_id(&param.name, |ui| control(ui, param, &mut values));
                if values != params.value(param) {
                    output.commands.push(Command::SetParam(param.name.clone(), values));
                }
                if self.is_learning {
                    show_slots(ui, model, param, output);
                }
                ui.add_space(7.0);
            }
        });
    }
}

/// A button for each of a parameter's numbers, which binds a control to it or lets one go.
fn show_slots(ui: &mut Ui, model: &Model, param: &Param, output: &mut Output) {
    ui.horizontal_wrapped(|ui| {
        for slot in (0..param.shape.components().min(MOST_SLOTS)).map(|component| slot_name(param, component)) {
            let is_waiting = model.bindings.learning.as_ref() == Some(&slot);
            let (label, command) = match model.bindings.control(&slot) {
                _ if is_waiting => ("Move a control…".into(), Command::Learn(None)),
                Some(control) => (format!("{control}  ×"), Command::Forget(slot)),
                None => (format!("Bind {slot}"), Command::Learn(Some(slot))),
            };
            let button =
                egui::Button::new(egui::RichText::new(label).small().color(super::theme::ACCENT)).selected(is_waiting);
            output.commands.extend(ui.add(button.small()).clicked().then_some(command));
        }
    });
}

fn control(ui: &mut Ui, param: &Param, values: &mut Vec<f64>) {
    let is_list = param.shape.vectors() > 1;
    let fits_on_one_line = !is_list && (param.style != Style::Plain || param.shape.number == Number::Bool);
    let name = ui.horizontal(|ui| {
        let name = ui.label(&param.name);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if fits_on_one_line {
                vector(ui, param, values, name.id);
            }
            if *values != param.default
                && widgets::toggle(ui, false, egui::RichText::new("reset").small().weak()).clicked()
            {
                values.clone_from(&param.default);
            }
        });
        if param.help.is_empty() { name.id } else { name.on_hover_text(&param.help).id }
    });
    if is_list {
        egui::CollapsingHeader::new(param.shape.to_string()).default_open(param.shape.vectors() <= 4).show(ui, |ui| {
            for (index, element) in values.chunks_mut(param.shape.width).enumerate() {
                ui.push_id(index, |ui| vector(ui, param, element, name.inner));
            }
        });
    } else if !fits_on_one_line {
        vector(ui, param, values, name.inner);
    }
}

fn vector(ui: &mut Ui, param: &Param, values: &mut [f64], label: egui::Id) {
    match &param.style {
        Style::Plain => {}
        Style::Color => return color(ui, values, label),
        Style::Trigger => return values[0] = values[0].max(ui.button("Trigger").labelled_by(label).clicked().into()),
        Style::Choice(choices) => return choice(ui, choices, &mut values[0], label),
    }
    let ([low, high], is_whole) = (param.span(), param.shape.number != Number::Float);
    ui.spacing_mut().interact_size.x = VALUE_WIDTH;
    if param.shape.number == Number::Bool {
        for value in values {
            let mut flag = *value != 0.0;
            ui.spacing_mut().interact_size.x = 0.0;
            ui.add(egui::Checkbox::without_text(&mut flag)).labelled_by(label);
            *value = u8::from(flag).into();
        }
    } else if param.range.is_some() || values.len() == 1 {
        ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - 10.0;
        for value in values {
            // A typed value may leave the range, and one that is only shown must not be rounded.
            let slider = Slider::new(value, low..=high)
                .clamping(egui::SliderClamping::Never)
                .custom_formatter(|value, _| widgets::number(value, 7));
            ui.add(if is_whole { slider.step_by(1.0) } else { slider }).labelled_by(label);
        }
    } else {
        ui.spacing_mut().interact_size.x = (ui.available_width() / values.len() as f32 - 8.0).floor();
        ui.horizontal(|ui| {
            for value in values {
                let drag = DragValue::new(value)
                    .speed((high - low) / 300.0)
                    .custom_formatter(|value, _| widgets::number(value, 6));
                ui.add(if is_whole { drag.max_decimals(0) } else { drag }).labelled_by(label);
            }
        });
    }
}

fn choice(ui: &mut Ui, choices: &[(f64, String)], value: &mut f64, label: egui::Id) {
    let current =
        choices.iter().find(|(choice, _)| choice == value).map_or(value.to_string(), |(_, name)| name.clone());
    let menu = egui::ComboBox::from_id_salt(label).width(120.0).truncate().selected_text(current);
    let shown = menu
        .show_ui(ui, |ui| choices.iter().for_each(|(choice, name)| drop(ui.selectable_value(value, *choice, name))));
    shown.response.labelled_by(label);
}

/// Shaders' colours reach the screen unconverted, so they are edited as the screen's own.
fn color(ui: &mut Ui, values: &mut [f64], label: egui::Id) {
    let mut bytes: [u8; 4] =
        std::array::from_fn(|channel| values.get(channel).map_or(255, |value| (value * 255.0).round() as u8));
    ui.spacing_mut().interact_size.x = VALUE_WIDTH;
    ui.spacing_mut().slider_width = 240.0;
    let response = match (values.len(), &mut bytes) {
        (4, bytes) => ui.color_edit_button_srgba_unmultiplied(bytes),
        (_, [red, green, blue, _]) => {
            let mut rgb = [*red, *green, *blue];
            let response = ui.color_edit_button_srgb(&mut rgb);
            [*red, *green, *blue] = rgb;
            response
        }
    };
    if response.labelled_by(label).changed() {
        values.iter_mut().zip(bytes).for_each(|(value, byte)| *value = (f64::from(byte) / 255.0 * 1e3).round() / 1e3);
    }
}
