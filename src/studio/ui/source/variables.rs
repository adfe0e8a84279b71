//! The pinned pixel's values in the source pane: a chip for each, a loop's iterations, and the way to a NaN.

use egui::{Color32, Response, RichText, Ui, vec2};

use crate::base::diagnostic::Span;
use crate::runtime::inspect::{Hunt, Trace};
use crate::shader::Number;
use crate::shader::probe::{Probe, SiteKind};
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Command, Model, Output, SurfaceInfo};
use crate::studio::ui::{theme, widgets};

/// The site that is shown as an image, if it ran at the pinned pixel, and which of its runs is chosen.
fn chosen(trace: &Trace, focus: &Focus) -> Option<(usize, usize)> {
    let probed = focus.probed.as_ref()?;
    let Probe::Variable(variable) = &probed.probe else { return None };
    let site = variable.find(trace.sites())?;
    let last = trace.hits_by_site[site].len().checked_sub(1)?;
    Some((site, probed.iteration.unwrap_or(last).min(last)))
}

/// How many of the trace's hits have run at the moment that is shown: up to the chosen variable's chosen run, or all.
pub fn cursor(trace: &Trace, focus: &Focus) -> usize {
    let stepped =
        chosen(trace, focus).filter(|_| focus.probed.as_ref().is_some_and(|probed| probed.iteration.is_some()));
    stepped.map_or(trace.hits.len(), |(site, run)| trace.hits_by_site[site][run] + 1)
}

fn text_of(values: &[(Number, f64)]) -> String {
    let one = |(number, value): &(Number, f64)| match number {
        Number::Bool => (*value != 0.0).to_string(),
        Number::Float => widgets::number(*value, 7),
        Number::Int | Number::Uint => value.to_string(),
    };
    let list = values.iter().map(one).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { list } else { format!("({list})") }
}

pub fn show_chip(ui: &mut Ui, trace: &Trace, site: usize, cursor: usize, focus: &Focus) -> Response {
    let hits = &trace.hits_by_site[site];
    let run = hits.partition_point(|hit| *hit < cursor).max(1);
    let values = &trace.hits[hits[run - 1]].values;
    let count = if hits.len() > 1 { format!("  {run}/{}", hits.len()) } else { String::new() };
    let color =
        if values.iter().all(|(_, value)| value.is_finite()) { Color32::from_rgb(160, 215, 170) } else { theme::ERROR };
    let text = RichText::new(format!("{} = {}{count}", trace.sites()[site].name, text_of(values)))
        .font(egui::FontId::monospace(11.0))
        .color(color);
    let is_chosen = chosen(trace, focus).is_some_and(|(chosen, _)| chosen == site);
    ui.add(egui::Button::new(text).small().selected(is_chosen).sense(egui::Sense::CLICK))
        .on_hover_text("Show it over the whole frame")
}

/// The foot of the source pane. Returns a place to scroll to.
pub fn show(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    surface: &SurfaceInfo,
    trace: Option<&Trace>,
    output: &mut Output,
) -> Option<Span> {
    match (&model.findings.probe_fault, focus.spot(surface), trace) {
        (Some(fault), ..) => drop(ui.colored_label(theme::ERROR, &fault.message)),
        (_, None, _) => drop(ui.weak("Right-click a pixel to see what each line computed there.")),
        (_, Some(_), None) => drop(ui.weak("Tracing…")),
        (_, Some(spot), Some(trace)) => {
            show_iterations(ui, trace, focus);
            ui.horizontal_wrapped(|ui| {
                let cut = if trace.is_whole { "" } else { "the first " };
                let count = trace.hits.len();
                ui.weak(format!("Pixel {}, {}: {cut}{count} values", spot.pixel[0], spot.pixel[1]));
                if model.findings.is_hunting {
                    ui.weak("Following it back…");
                } else if (trace.first_non_finite().is_some() || !trace.is_whole)
                    && ui.button("Where did this NaN come from?").clicked()
                {
                    output.commands.extend([
                        Command::Seek(model.playback.moment.map_or(0, |moment| moment.frame)),
                        Command::Hunt(spot),
                    ]);
                }
            });
        }
    }
    match model.findings.hunt.as_ref().filter(|_| focus.pin.is_some())? {
        Ok(hunt) => show_hunt(ui, model, focus, hunt, output),
        Err(fault) => {
            ui.colored_label(theme::ERROR, &fault.message);
            None
        }
    }
}

fn show_iterations(ui: &mut Ui, trace: &Trace, focus: &mut Focus) {
    let Some((site, run)) = chosen(trace, focus).filter(|(site, _)| trace.hits_by_site[*site].len() > 1) else {
        return;
    };
    let hits = &trace.hits_by_site[site];
    let component = |(index, color): (usize, Color32)| {
        (color, hits.iter().filter_map(|hit| Some(trace.hits[*hit].values.get(index)?.1)).collect())
    };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 72.0));
    widgets::paint_plot(ui, rect, &theme::CHANNELS.into_iter().enumerate().map(component).collect::<Vec<_>>());
    let x = egui::lerp(rect.shrink(4.0).x_range(), run as f32 / (hits.len() - 1) as f32);
    ui.painter().vline(x, rect.y_range(), egui::Stroke::new(1.0, theme::ACCENT));
    let mut number = run + 1;
    ui.spacing_mut().slider_width = ui.available_width() - 130.0;
    if ui.add(egui::Slider::new(&mut number, 1..=hits.len()).smart_aim(false).text("Iteration")).changed() {
        focus.probed.iter_mut().for_each(|probed| probed.iteration = Some(number - 1).filter(|_| number < hits.len()));
    }
}

/// Each clue leads to its pass, pixel, frame and line.
fn show_hunt(ui: &mut Ui, model: &Model, focus: &mut Focus, hunt: &Hunt, output: &mut Output) -> Option<Span> {
    if hunt.clues.is_empty() {
        ui.weak("Every value at this pixel is finite.");
    }
    let mut place = None;
    let first_and_last = hunt.clues.iter().enumerate().filter(|(index, _)| *index < 2 || index + 2 >= hunt.clues.len());
    for (index, clue) in first_and_last {
        let is_origin = index + 1 == hunt.clues.len() && !hunt.went_cold;
        let (span, [x, y]) = (&clue.site.span, clue.spot.pixel);
        let verb = if clue.site.kind == SiteKind::Read { "reads it from" } else { "makes it in" };
        let file = span.file.path.file_name().unwrap_or_default().display();
        let text = format!("{file}:{} {verb} {} at {x}, {y}, frame {}", span.line(), clue.site.name, clue.frame);
        if ui.link(RichText::new(text).color(if is_origin { theme::ERROR } else { theme::ACCENT })).clicked()
            && let Some(surface) = model.surface(&clue.pass)
        {
            focus.select(model, &clue.pass);
            focus.view(surface).layer = clue.spot.face;
            focus.pin_texel(clue.spot.pixel, surface.size_px(0));
            output.commands.push(Command::Seek(clue.frame));
            place = Some(span.clone());
        }
    }
    if hunt.went_cold {
        ui.weak("It is older than the frames that are kept. Restart to see it being made.");
    }
    place
}
