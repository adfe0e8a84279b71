//! The inspector panel: how the viewed resource is shown, its statistics, and the pinned pixel.

use egui::{ComboBox, DragValue, Rect, RichText, Sense, Slider, Stroke, Ui, pos2, vec2};

use super::focus::{Focus, ResourceView};
use super::model::{Command, Model, PanelOutput, ResourceInfo};
use super::shortcuts::{Shortcut, hint};
use super::theme::{self, CHANNELS};
use super::versions;
use super::widgets::{self, Series};
use crate::runtime::inspect::{BINS, Comparison, Look, Pin, PlaneRef, Stats, texel_at};
use crate::shader::Dimension;
use crate::shader::instrument::Instrument;

const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];
const NUMBER_WIDTH: usize = 7;

pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus, resource: &ResourceInfo, output: &mut PanelOutput) {
    let plane = focus.plane(resource);
    output.queries.stats = Some(plane.clone());
    let stats = model.findings.stats.as_ref().filter(|(read, _)| *read == plane).map(|(_, stats)| stats);
    ui.spacing_mut().item_spacing = vec2(5.0, 4.0);
    ui.horizontal(|ui| {
        ui.add(egui::Label::new(RichText::new(&resource.name).size(15.0)).truncate());
        ui.weak(resource.summary());
    });
    if focus.drawn_instrument().is_none() {
        choose_plane(ui, focus.view(resource), resource);
    }
    choose_channels(ui, focus.look(resource));
    show_histogram(ui, stats, focus.look(resource));
    choose_range(ui, focus, resource);
    if let Some(stats) = stats {
        show_statistics(ui, stats);
    }
    ui.horizontal(|ui| {
        let heat_map = egui::Button::new("Loop heat map").selected(focus.is_showing(&Instrument::Cost));
        if resource.is_drawn(model) && ui.add(heat_map).on_hover_text(hint(ui, Shortcut::HeatMap)).clicked() {
            focus.toggle_instrument(Instrument::Cost);
        }
        if ui.button("Save EXR").on_hover_text("Write these exact values to the current folder").clicked() {
            output.ask(Command::SaveExr(plane));
        }
    });
    if focus.drawn_instrument().is_none() {
        widgets::heading(ui, "Compare");
        let versions = widgets::toggle(ui, focus.version.is_some(), "With an earlier version");
        if versions.on_hover_text(hint(ui, Shortcut::CompareVersions)).clicked() {
            focus.toggle_version_wipe();
        }
        if focus.version.is_none() {
            choose_comparison(ui, model, focus.view(resource), resource);
        }
    }
    widgets::heading(ui, "Pinned pixel");
    show_pinned_pixel(ui, model, focus, resource, output);
}

fn choose_plane(ui: &mut Ui, view: &mut ResourceView, resource: &ResourceInfo) {
    ui.spacing_mut().slider_width = 140.0;
    if resource.has_previous {
        ui.checkbox(&mut view.previous, "Previous frame");
    }
    if resource.desc.levels() > 1 {
        ui.add(Slider::new(&mut view.level, 0..=resource.desc.levels() - 1).text("Mip level"));
    }
    match resource.desc.dimension {
        Dimension::Flat => {}
        Dimension::Volume | Dimension::Layers => {
            let [_, _, slices] = resource.desc.size_at(view.level);
            ui.add(Slider::new(&mut view.layer, 0..=slices - 1).text("Slice"));
        }
        Dimension::Cube => {
            ui.horizontal(|ui| {
                for (layer, face) in (0..).zip(FACES) {
                    ui.selectable_value(&mut view.layer, layer, face);
                }
            });
        }
    }
}

fn choose_channels(ui: &mut Ui, look: &mut Look) {
    ui.horizontal(|ui| {
        for (channel, letter) in ["R", "G", "B", "A"].into_iter().enumerate() {
            let button = widgets::toggle(ui, look.channels[channel], RichText::new(letter).color(CHANNELS[channel]));
            let button = button.on_hover_text("Right-click for this channel alone");
            if button.clicked() {
                look.channels[channel] = !look.channels[channel];
            }
            if button.secondary_clicked() {
                let alone = std::array::from_fn(|other| other == channel);
                look.channels = if look.channels == alone { Look::default().channels } else { alone };
            }
        }
        ui.add_space(6.0);
        ui.checkbox(&mut look.marks_bad_values, "Mark bad values")
            .on_hover_text("NaN is red, infinity green and negatives blue (B)");
    });
}

fn shown_channels(look: &Look) -> Vec<usize> {
    (0..4).filter(|channel| look.channels[*channel]).collect()
}

/// The black and white points lie over the histogram, and dragging moves the nearer one.
fn show_histogram(ui: &mut Ui, stats: Option<&Stats>, look: &mut Look) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::DRAG);
    ui.painter().rect_filled(rect, 3, theme::CANVAS);
    let Some(stats) = stats else { return };
    let inner = rect.shrink(3.0);
    let span = stats.span[0]..=stats.span[1];

    let channels = shown_channels(look);
    let fullest = channels.iter().flat_map(|channel| stats.histogram[*channel]).max().unwrap_or(0).max(1);
    for channel in channels {
        let mut points = Vec::new();
        for (bin, count) in stats.histogram[channel].iter().enumerate() {
            let across = (bin as f32 + 0.5) / BINS as f32;
            // The square root keeps a flat background's one bin from hiding the rest.
            let up = (*count as f32 / fullest as f32).sqrt();
            points.push(pos2(egui::lerp(inner.x_range(), across), inner.bottom() - up * inner.height()));
        }
        ui.painter().line(points, Stroke::new(1.2, CHANNELS[channel]));
    }

    if let Some(pointer) = response.interact_pointer_pos() {
        let value = egui::remap_clamp(pointer.x, inner.x_range(), span.clone());
        let [black, white] = &mut look.range;
        let nearer = if (value - *white).abs() < (value - *black).abs() { white } else { black };
        *nearer = value;
    }
    for (point, color) in look.range.into_iter().zip([theme::MUTED, theme::TEXT]) {
        let x = egui::remap_clamp(point, span.clone(), inner.x_range());
        ui.painter().rect_filled(Rect::from_x_y_ranges(x - 0.75..=x + 0.75, rect.y_range()), 0, color);
    }
}

fn choose_range(ui: &mut Ui, focus: &mut Focus, resource: &ResourceInfo) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 62.0;
        let look = focus.look(resource);
        let speed = f64::from((look.range[1] - look.range[0]).abs()).max(1e-6) / 200.0;
        for (point, help) in look.range.iter_mut().zip(["Shown as black", "Shown as white"]) {
            let drag =
                DragValue::new(point).speed(speed).custom_formatter(|value, _| widgets::number(value, NUMBER_WIDTH));
            ui.add(drag).accessible_name(help).on_hover_text(help);
        }
        if ui.button("Auto").on_hover_text(hint(ui, Shortcut::Normalise)).clicked() {
            focus.wants_normalising = true;
        }
        if ui.button("Reset").on_hover_text(hint(ui, Shortcut::ResetLook)).clicked() {
            focus.look(resource).reset();
        }
    });
}

fn show_statistics(ui: &mut Ui, stats: &Stats) {
    for (name, values) in [("min ", stats.min), ("max ", stats.max), ("mean", stats.mean)] {
        ui.label(widgets::rgba(name, values, NUMBER_WIDTH));
    }
    let counts = format!("{} NaN, {} infinite, {} negative", stats.nans, stats.infinities, stats.negatives);
    let color = if stats.nans + stats.infinities > 0 { theme::ERROR } else { theme::MUTED };
    ui.label(RichText::new(counts).small().color(color));
}

fn choose_comparison(ui: &mut Ui, model: &Model, view: &mut ResourceView, resource: &ResourceInfo) {
    let mut choices = vec![None];
    if resource.has_previous {
        choices.push(Some(PlaneRef {
            previous: true,
            level: view.level,
            layer: view.layer,
            ..PlaneRef::named(&resource.name)
        }));
    }
    for other in &model.resources {
        if other.name != resource.name && other.buffer.is_none() {
            choices.push(Some(PlaneRef::named(&other.name)));
        }
    }
    let label = |choice: &Option<PlaneRef>| match choice {
        None => "Nothing".to_owned(),
        Some(other) if other.previous => "Last frame".into(),
        Some(other) => other.name.clone(),
    };

    let (mut other, comparison) = view.compared.take().unzip();
    let mut comparison = comparison.unwrap_or(Comparison::Wipe(0.5));
    ui.horizontal(|ui| {
        let menu = ComboBox::from_id_salt("compare").width(110.0).truncate().selected_text(label(&other));
        let shown = menu.show_ui(ui, |ui| {
            for choice in choices {
                let text = label(&choice);
                ui.selectable_value(&mut other, choice, text);
            }
        });
        shown.response.accessible_name("Picture to compare with");
        if other.is_some() {
            versions::choose_comparison(ui, &mut comparison);
        }
    });
    view.compared = other.map(|other| (other, comparison));
}

fn show_pinned_pixel(ui: &mut Ui, model: &Model, focus: &mut Focus, resource: &ResourceInfo, output: &mut PanelOutput) {
    let Some(pinned_uv) = focus.pinned_uv else {
        ui.weak("Right-click the picture to follow one pixel through every target and over time.");
        return;
    };
    output.queries.pin = Some(Pin { uv: pinned_uv, layer: focus.view(resource).layer });
    let readings = |name: &str| model.findings.pinned.get(name).into_iter().flatten().map(|(_, value)| *value);

    let mut lines = Vec::new();
    for channel in shown_channels(focus.look(resource)) {
        let values = readings(&resource.name).map(|value| value[channel].into()).collect();
        lines.push(Series { color: CHANNELS[channel], values });
    }
    widgets::plot(ui, 56.0, &lines);

    for other in model.resources.iter().filter(|other| other.buffer.is_none()) {
        let [x, y] = texel_at(pinned_uv, other.size_px(0));
        let color = if other.name == resource.name { theme::TEXT } else { theme::MUTED };
        ui.label(RichText::new(format!("{} at {x}, {y}", other.name)).small().color(color));
        if let Some(value) = readings(&other.name).next_back() {
            ui.label(widgets::rgba("", value, NUMBER_WIDTH + 1));
        }
    }
}
