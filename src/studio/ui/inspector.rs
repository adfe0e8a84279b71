//! The inspector panel: how the viewed target is shown, its statistics, and the pinned pixel.

use egui::{ComboBox, DragValue, Rect, RichText, Sense, Slider, Stroke, Ui, pos2, vec2};

use super::focus::{Focus, View};
use super::model::{Command, Model, Output, SurfaceInfo};
use super::shortcuts::{Shortcut, hint};
use super::theme::{self, CHANNELS};
use super::widgets::{self, heading, toggle};
use crate::runtime::inspect::{BINS, Comparison, Look, PlaneRef, Stats, texel_at};
use crate::shader::Dimension;
use crate::shader::probe::Probe;

const FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];
const COLUMN: usize = 7;

pub fn show(ui: &mut Ui, model: &Model, focus: &mut Focus, surface: &SurfaceInfo, output: &mut Output) {
    let plane = focus.plane(surface);
    output.queries.stats = Some(plane.clone());
    let stats = model.findings.stats.as_ref().filter(|(read, _)| *read == plane).map(|(_, stats)| stats);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(5.0, 4.0);
        ui.horizontal(|ui| {
            ui.add(egui::Label::new(RichText::new(&surface.name).size(15.0)).truncate());
            ui.weak(surface.summary());
        });
        if focus.probed.is_none() {
            choose_plane(ui, focus.view(surface), surface);
        }
        choose_channels(ui, focus.look(surface));
        histogram(ui, stats, focus.look(surface));
        choose_range(ui, focus, surface);
        if let Some(stats) = stats {
            statistics(ui, stats);
        }
        ui.horizontal(|ui| {
            let is_heat_map = focus.probed.as_ref().is_some_and(|probed| probed.probe == Probe::Cost);
            if surface.pass().is_some()
                && ui
                    .add(egui::Button::new("Loop heat map").selected(is_heat_map))
                    .on_hover_text(hint(ui, Shortcut::HeatMap))
                    .clicked()
            {
                focus.toggle_probe(Probe::Cost);
            }
            if ui.button("Save EXR").on_hover_text("Write these exact values to the current folder").clicked() {
                output.commands.push(Command::SaveExr(plane));
            }
        });
        if focus.probed.is_none() {
            heading(ui, "Compare");
            choose_comparison(ui, model, focus.view(surface), surface);
        }
        heading(ui, "Pinned pixel");
        pinned_pixel(ui, model, focus, surface, output);
    });
}

fn choose_plane(ui: &mut Ui, view: &mut View, surface: &SurfaceInfo) {
    ui.spacing_mut().slider_width = 140.0;
    if surface.has_previous {
        ui.checkbox(&mut view.previous, "Previous frame");
    }
    if surface.desc.levels() > 1 {
        ui.add(Slider::new(&mut view.level, 0..=surface.desc.levels() - 1).text("Mip level"));
    }
    match surface.desc.dimension {
        Dimension::Flat => {}
        Dimension::Volume | Dimension::Layers => {
            drop(ui.add(Slider::new(&mut view.layer, 0..=surface.desc.size_at(view.level)[2] - 1).text("Slice")))
        }
        Dimension::Cube => drop(ui.horizontal(|ui| {
            (0..).zip(FACES).for_each(|(layer, face)| drop(ui.selectable_value(&mut view.layer, layer, face)))
        })),
    }
}

fn choose_channels(ui: &mut Ui, look: &mut Look) {
    ui.horizontal(|ui| {
        for (channel, letter) in ["R", "G", "B", "A"].into_iter().enumerate() {
            let response = toggle(ui, look.channels[channel], RichText::new(letter).color(CHANNELS[channel]))
                .on_hover_text("Right-click for this channel alone");
            look.channels[channel] ^= response.clicked();
            if response.secondary_clicked() {
                let alone = std::array::from_fn(|other| other == channel);
                look.channels = if look.channels == alone { Look::default().channels } else { alone };
            }
        }
        ui.add_space(6.0);
        ui.checkbox(&mut look.marks_bad_values, "Mark bad values")
            .on_hover_text("NaN is red, infinity green and negatives blue (B)");
    });
}

/// The black and white points lie over it, and dragging moves the nearer one.
fn histogram(ui: &mut Ui, stats: Option<&Stats>, look: &mut Look) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::DRAG);
    ui.painter().rect_filled(rect, 3, theme::CANVAS);
    let Some(stats) = stats else { return };
    let (inner, span) = (rect.shrink(3.0), stats.span[0]..=stats.span[1]);
    let shown = || (0..4).filter(|channel| look.channels[*channel]);
    // A square root keeps a flat background's one bin from hiding the rest.
    let tallest =
        shown().flat_map(|channel| stats.histogram[channel]).max().map_or(1.0, |count| (count.max(1) as f32).sqrt());
    for channel in shown() {
        let point = |(bin, count): (usize, &u32)| {
            pos2(
                egui::lerp(inner.x_range(), (bin as f32 + 0.5) / BINS as f32),
                inner.bottom() - inner.height() * (*count as f32).sqrt() / tallest,
            )
        };
        ui.painter().line(
            stats.histogram[channel].iter().enumerate().map(point).collect(),
            Stroke::new(1.2, CHANNELS[channel]),
        );
    }
    if let Some(at) = response.interact_pointer_pos() {
        let value = egui::remap_clamp(at.x, inner.x_range(), span.clone());
        look.range[usize::from((value - look.range[1]).abs() < (value - look.range[0]).abs())] = value;
    }
    for (point, color) in look.range.into_iter().zip([theme::MUTED, theme::TEXT]) {
        let x = egui::remap_clamp(point, span.clone(), inner.x_range());
        ui.painter().rect_filled(Rect::from_x_y_ranges(x - 0.75..=x + 0.75, rect.y_range()), 0, color);
    }
}

fn choose_range(ui: &mut Ui, focus: &mut Focus, surface: &SurfaceInfo) {
    ui.horizontal(|ui| {
        ui.spacing_mut().interact_size.x = 62.0;
        let look = focus.look(surface);
        let speed = f64::from((look.range[1] - look.range[0]).abs()).max(1e-6) / 200.0;
        for (point, name) in look.range.iter_mut().zip(["Shown as black", "Shown as white"]) {
            ui.add(DragValue::new(point).speed(speed).custom_formatter(|value, _| widgets::number(value, COLUMN)))
                .on_hover_text(name);
        }
        focus.wants_normalising |= ui.button("Auto").on_hover_text(hint(ui, Shortcut::Normalise)).clicked();
        if ui.button("Reset").on_hover_text(hint(ui, Shortcut::ResetLook)).clicked() {
            focus.look(surface).reset();
        }
    });
}

fn statistics(ui: &mut Ui, stats: &Stats) {
    for (name, values) in [("min ", stats.min), ("max ", stats.max), ("mean", stats.mean)] {
        let mut row = egui::text::LayoutJob::simple_singleline(name.into(), theme::MONO, theme::MUTED);
        widgets::append_rgba(&mut row, values, COLUMN);
        ui.label(row);
    }
    let counts = format!("{} NaN, {} infinite, {} negative", stats.nans, stats.infinities, stats.negatives);
    ui.label(RichText::new(counts).small().color(if stats.nans + stats.infinities > 0 {
        theme::ERROR
    } else {
        theme::MUTED
    }));
}

fn choose_comparison(ui: &mut Ui, model: &Model, view: &mut View, surface: &SurfaceInfo) {
    let label = |other: &Option<PlaneRef>| match other {
        None => "Nothing".to_owned(),
        Some(other) if other.previous => "Last frame".into(),
        Some(other) => other.name.clone(),
    };
    let (mut other, comparison) = view.compared.take().unzip();
    let mut comparison = comparison.unwrap_or(Comparison::Wipe(0.5));
    ui.horizontal(|ui| {
        let last_frame = surface.has_previous.then(|| PlaneRef {
            previous: true,
            level: view.level,
            layer: view.layer,
            ..PlaneRef::named(&surface.name)
        });
        let others = model
            .surfaces
            .iter()
            .filter(|other| other.name != surface.name && other.table.is_none())
            .map(|other| PlaneRef::named(&other.name));
        ComboBox::from_id_salt("compare").width(110.0).truncate().selected_text(label(&other)).show_ui(ui, |ui| {
            for choice in std::iter::once(None).chain(last_frame.into_iter().chain(others).map(Some)) {
                let text = label(&choice);
                ui.selectable_value(&mut other, choice, text);
            }
        });
        if other.is_some() {
            if toggle(ui, comparison != Comparison::Difference, "Wipe").clicked() {
                comparison = Comparison::Wipe(0.5);
            }
            ui.selectable_value(&mut comparison, Comparison::Difference, "Difference");
        }
    });
    view.compared = other.zip(Some(comparison));
}

fn pinned_pixel(ui: &mut Ui, model: &Model, focus: &mut Focus, surface: &SurfaceInfo, output: &mut Output) {
    let Some(pin) = focus.pin else {
        ui.weak("Right-click the picture to follow one pixel through every target and over time.");
        return;
    };
    output.queries.pin = Some(crate::runtime::inspect::Pin { uv: pin, layer: focus.view(surface).layer });
    let plot = model.findings.pinned.get(&surface.name);
    let channel = |channel: usize| {
        (CHANNELS[channel], plot.into_iter().flatten().map(|(_, value)| value[channel].into()).collect())
    };
    let shown: Vec<_> = (0..4).filter(|channel| focus.look(surface).channels[*channel]).map(channel).collect();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 56.0));
    widgets::paint_plot(ui, rect, &shown);
    for other in model.surfaces.iter().filter(|other| other.table.is_none()) {
        let [x, y] = texel_at(pin, other.size_px(0));
        ui.label(RichText::new(format!("{} at {x}, {y}", other.name)).small().color(if other.name == surface.name {
            theme::TEXT
        } else {
            theme::MUTED
        }));
        if let Some((_, value)) = model.findings.pinned.get(&other.name).and_then(|plot| plot.back()) {
            ui.label(widgets::rgba(*value, COLUMN + 1));
        }
    }
}
