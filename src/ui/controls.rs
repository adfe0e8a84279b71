//! A control for each parameter.

use egui::{DragValue, Slider, Ui};

use super::model::{Command, Model, Output};
use super::widgets;
use crate::params::Param;
use crate::shader::Number;

const VALUE_WIDTH: f32 = 62.0;

pub fn show(ui: &mut Ui, model: &Model, output: &mut Output) {
    let params = model.params;
    egui::Panel::bottom("parameter actions")
        .resizable(false)
        .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
        .show(ui, |ui| {
            ui.horizontal(|ui| {
                let path = model.program.sketch.settings_path();
                let save = ui
                    .add_enabled(path.is_some() && params.has_unsaved_changes(), egui::Button::new("Save"))
                    .on_hover_text("Write these values to sketch.toml");
                let why_not =
                    if path.is_some() { "Nothing has changed" } else { "This sketch has no folder to save in" };
                output
                    .commands
                    .extend(path.filter(|_| save.on_disabled_hover_text(why_not).clicked()).map(Command::SaveParams));
                let moved: Vec<&Param> =
                    params.list().iter().filter(|param| params.value(param) != param.default).collect();
                if ui.add_enabled(!moved.is_empty(), egui::Button::new("Reset all")).clicked() {
                    output
                        .commands
                        .extend(moved.iter().map(|param| Command::SetParam(param.name.clone(), param.default.clone())));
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
            ui.add_space(7.0);
        }
    });
}

fn control(ui: &mut Ui, param: &Param, values: &mut Vec<f64>) {
    let is_list = param.shape.vectors() > 1;
    let fits_on_one_line = !is_list && (param.is_color || param.shape.number == Number::Bool);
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

/// The author's range, or else one that puts the default in the middle.
fn range(param: &Param) -> [f64; 2] {
    let reach = 2.0 * param.default.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let reach = if param.shape.number != Number::Float {
        reach.max(10.0)
    } else if reach == 0.0 {
        1.0
    } else {
        reach
    };
    param.range.unwrap_or([if param.default.iter().any(|value| *value < 0.0) { -reach } else { 0.0 }, reach])
}

fn vector(ui: &mut Ui, param: &Param, values: &mut [f64], label: egui::Id) {
    if param.is_color {
        return color(ui, values, label);
    }
    let ([low, high], is_whole) = (range(param), param.shape.number != Number::Float);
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
