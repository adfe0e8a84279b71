//! The pinned pixel's values in the source pane: a chip for each, a loop's iterations, and the way to a NaN.

use egui::{Color32, Response, RichText, Ui};

use crate::base::diagnostic::Span;
use crate::runtime::inspect::{Clue, Hunt, Spot, Trace};
use crate::shader::Number;
use crate::shader::instrument::{Instrument, SiteKind};
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Command, Model, PanelOutput, ResourceInfo};
use crate::studio::ui::theme;
use crate::studio::ui::widgets::{self, Series};

const FINITE_COLOR: Color32 = Color32::from_rgb(160, 215, 170);
/// A long path to a NaN is shown by this many clues at each end.
const CLUES_AT_EACH_END: usize = 2;

/// The site that is shown as an image, and which of its runs at the pinned pixel is chosen.
struct ChosenRun {
    site: usize,
    run: usize,
}

impl ChosenRun {
    fn of(trace: &Trace, focus: &Focus) -> Option<Self> {
        let instrumented = focus.instrumented.as_ref()?;
        let Instrument::Variable(variable) = &instrumented.instrument else { return None };
        let site = variable.find(trace.sites())?;
        let last = trace.hits_by_site[site].len().checked_sub(1)?;
        Some(Self { site, run: instrumented.iteration.unwrap_or(last).min(last) })
    }
}

/// Returns how many of the trace's hits are shown: those up to the chosen iteration, or all if none is chosen.
pub fn shown_hits(trace: &Trace, focus: &Focus) -> usize {
    let is_stepping = focus.instrumented.as_ref().is_some_and(|instrumented| instrumented.iteration.is_some());
    match ChosenRun::of(trace, focus) {
        Some(ChosenRun { site, run }) if is_stepping => trace.hits_by_site[site][run] + 1,
        _ => trace.hits.len(),
    }
}

fn text_of(values: &[(Number, f64)]) -> String {
    let written = |(number, value): &(Number, f64)| match number {
        Number::Bool => (*value != 0.0).to_string(),
        Number::Float => widgets::number(*value, 7),
        Number::Int | Number::Uint => value.to_string(),
    };
    let list = values.iter().map(written).collect::<Vec<_>>().join(", ");
    if values.len() == 1 { list } else { format!("({list})") }
}

/// Shows the value that `site` last took within the first `shown_hits` hits.
pub fn show_chip(ui: &mut Ui, trace: &Trace, site: usize, shown_hits: usize, focus: &Focus) -> Response {
    let hits = &trace.hits_by_site[site];
    let runs = hits.partition_point(|hit| *hit < shown_hits).max(1);
    let values = &trace.hits[hits[runs - 1]].values;
    let mut text = format!("{} = {}", trace.sites()[site].name, text_of(values));
    if hits.len() > 1 {
        text += &format!("  {runs}/{}", hits.len());
    }
    let color = if values.iter().all(|(_, value)| value.is_finite()) { FINITE_COLOR } else { theme::ERROR };
    let is_chosen = ChosenRun::of(trace, focus).is_some_and(|chosen| chosen.site == site);
    let chip = egui::Button::new(RichText::new(text).font(egui::FontId::monospace(11.0)).color(color));
    ui.add(chip.small().selected(is_chosen).sense(egui::Sense::CLICK)).on_hover_text("Show it over the whole frame")
}

/// Fills the foot of the source pane, and returns a place to scroll to.
pub fn show(
    ui: &mut Ui,
    model: &Model,
    focus: &mut Focus,
    resource: &ResourceInfo,
    trace: Option<&Trace>,
    output: &mut PanelOutput,
) -> Option<Span> {
    let spot = focus.spot(resource);
    if let Some(fault) = &model.findings.instrument_fault {
        ui.colored_label(theme::ERROR, &fault.message);
    } else if let Some((spot, trace)) = spot.zip(trace) {
        show_iterations(ui, trace, focus);
        ui.horizontal_wrapped(|ui| show_summary(ui, model, spot, trace, output));
    } else if spot.is_some() {
        ui.weak("Tracing…");
    } else {
        ui.weak("Right-click a pixel to see what each line computed there.");
    }

    focus.pinned_uv?;
    match model.findings.hunt.as_ref()? {
        Ok(hunt) => show_hunt(ui, model, focus, hunt, output),
        Err(fault) => {
            ui.colored_label(theme::ERROR, &fault.message);
            None
        }
    }
}

fn show_summary(ui: &mut Ui, model: &Model, spot: Spot, trace: &Trace, output: &mut PanelOutput) {
    let [x, y] = spot.pixel;
    let extent = if trace.is_whole { "" } else { "the first " };
    ui.weak(format!("Pixel {x}, {y}: {extent}{} values", trace.hits.len()));
    let may_have_nan = trace.first_non_finite().is_some() || !trace.is_whole;
    if model.findings.is_hunting {
        ui.weak("Following it back…");
    } else if may_have_nan && ui.button("Where did this NaN come from?").clicked() {
        output.ask(Command::Seek(model.playback.moment.map_or(0, |moment| moment.frame)));
        output.ask(Command::Hunt(spot));
    }
}

/// Plots the chosen variable over the iterations of its loop, with a slider to step through them.
fn show_iterations(ui: &mut Ui, trace: &Trace, focus: &mut Focus) {
    let Some(ChosenRun { site, run }) = ChosenRun::of(trace, focus) else { return };
    let hits = &trace.hits_by_site[site];
    if hits.len() < 2 {
        return;
    }
    let mut lines = Vec::new();
    for (component, color) in theme::CHANNELS.into_iter().enumerate() {
        let values = hits.iter().filter_map(|hit| trace.hits[*hit].values.get(component));
        lines.push(Series { color, values: values.map(|(_, value)| *value).collect() });
    }
    let plot = widgets::plot(ui, 72.0, &lines);
    let x = egui::lerp(plot.x_range(), run as f32 / (hits.len() - 1) as f32);
    ui.painter().vline(x, plot.y_range(), egui::Stroke::new(1.0, theme::ACCENT));

    let mut number = run + 1;
    ui.spacing_mut().slider_width = ui.available_width() - 130.0;
    let slider = ui.add(egui::Slider::new(&mut number, 1..=hits.len()).smart_aim(false).text("Iteration"));
    if slider.changed()
        && let Some(instrumented) = &mut focus.instrumented
    {
        instrumented.iteration = (number < hits.len()).then_some(number - 1);
    }
}

/// Lists the path to a NaN. Each clue leads to its pass, pixel, frame and line.
fn show_hunt(ui: &mut Ui, model: &Model, focus: &mut Focus, hunt: &Hunt, output: &mut PanelOutput) -> Option<Span> {
    let count = hunt.clues.len();
    if count == 0 {
        ui.weak("Every value at this pixel is finite.");
    }
    let mut place = None;
    for (index, clue) in hunt.clues.iter().enumerate() {
        if index >= CLUES_AT_EACH_END && index + CLUES_AT_EACH_END < count {
            continue;
        }
        let is_origin = index + 1 == count && !hunt.went_cold;
        let color = if is_origin { theme::ERROR } else { theme::ACCENT };
        if ui.link(RichText::new(describe(clue)).color(color)).clicked()
            && let Some(resource) = model.resource(&clue.pass)
        {
            focus.select(model, &clue.pass);
            focus.view(resource).layer = clue.spot.face;
            focus.pin_texel(clue.spot.pixel, resource.size_px(0));
            output.ask(Command::Seek(clue.frame));
            place = Some(clue.site.span.clone());
        }
    }
    if hunt.went_cold {
        ui.weak("It is older than the frames that are kept. Restart to see it being made.");
    }
    place
}

fn describe(clue: &Clue) -> String {
    let span = &clue.site.span;
    let file = super::tabs::file_name(&span.file.path);
    let verb = if clue.site.kind == SiteKind::Read { "reads it from" } else { "makes it in" };
    let [x, y] = clue.spot.pixel;
    format!("{file}:{} {verb} {} at {x}, {y}, frame {}", span.line(), clue.site.name, clue.frame)
}
