//! A trace in the source pane: a chip for each value, and at the foot what is traced and where that leads.

mod fragments;
mod path;

use egui::{Color32, DragValue, Response, RichText, Ui};

use crate::base::diagnostic::Span;
use crate::runtime::inspect::{Pick, Spot, Subject, Trace};
use crate::shader::Number;
use crate::shader::instrument::{Instrument, Site, SiteKind};
use crate::studio::ui::focus::Focus;
use crate::studio::ui::model::{Command, Model, PanelOutput, ResourceInfo};
use crate::studio::ui::theme;
use crate::studio::ui::widgets::{self, Series};

const FINITE_COLOR: Color32 = Color32::from_rgb(160, 215, 170);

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

/// Asks for the trace of whatever is picked, and returns it once it has come.
pub fn ask_for_trace<'m>(model: &'m Model, focus: &mut Focus, output: &mut PanelOutput) -> Option<&'m Trace> {
    output.queries.trace = focus.pick(model);
    let trace = output.queries.trace.and(model.findings.trace.as_ref())?;
    let viewed_pass = focus.resource(model).and_then(ResourceInfo::pass);
    focus.is_trace_off_picture = trace.spot.subject.pixel().is_none() || viewed_pass != Some(trace.spot.pass);
    Some(trace)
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

/// Writes a struct with the names of its members, and an array or a matrix as a list.
fn text_of_parts(site: &Site, mut values: &[(Number, f64)]) -> String {
    if site.parts.is_empty() {
        return text_of(values);
    }
    let mut texts = Vec::new();
    for (suffix, count) in &site.parts {
        let text = text_of(values.split_off(..*count).unwrap_or_default());
        texts.push(match suffix.strip_prefix('.') {
            Some(member) => format!("{member}: {text}"),
            None => text,
        });
    }
    format!("{{{}}}", texts.join(", "))
}

/// Shows the value that `site` last took within the first `shown_hits` hits.
pub fn show_chip(ui: &mut Ui, trace: &Trace, site: usize, shown_hits: usize, focus: &Focus) -> Response {
    let hits = &trace.hits_by_site[site];
    let runs = hits.partition_point(|hit| *hit < shown_hits).max(1);
    let values = &trace.hits[hits[runs - 1]].values;
    let mut text = format!("{} = {}", trace.sites()[site].name, text_of_parts(&trace.sites()[site], values));
    if hits.len() > 1 {
        text += &format!("  {runs}/{}", hits.len());
    }
    let color = if values.iter().all(|(_, value)| value.is_finite()) { FINITE_COLOR } else { theme::ERROR };
    let is_chosen = ChosenRun::of(trace, focus).is_some_and(|chosen| chosen.site == site);
    let chip = egui::Button::new(RichText::new(text).font(egui::FontId::monospace(11.0)).color(color));
    let help = if focus.is_trace_off_picture { "Step through its values" } else { "Show it over the whole frame" };
    ui.add(chip.small().selected(is_chosen).sense(egui::Sense::CLICK)).on_hover_text(help)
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
    let Some(pick) = focus.pick(model) else {
        let gesture = if resource.buffer.is_some() { "Click a row" } else { "Right-click a pixel" };
        ui.weak(format!("{gesture} to see what each line computed there."));
        return None;
    };
    let findings = model.findings;
    if let Some(fault) = &findings.instrument_fault {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(theme::ERROR, &fault.message);
            show_way_back(ui, focus);
        });
    } else if let Some(trace) = trace {
        show_iterations(ui, trace, focus);
        ui.horizontal_wrapped(|ui| show_summary(ui, model, focus, pick, trace, output));
        show_values_without_lines(ui, model, focus, trace);
        if let Some(spot) =
            findings.history.as_ref().and_then(|history| fragments::show(ui, history, trace, findings.hunt.is_some()))
        {
            focus.follow(model, spot);
        }
    } else if findings.has_no_writer {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Nothing wrote this in this frame.");
            offer_first_run(ui, model, focus, resource);
            if findings.badges.contains_key(&resource.name) {
                offer_hunt(ui, model, pick, output);
            }
        });
    } else {
        ui.weak("Tracing…");
    }

    match findings.hunt.as_ref()? {
        Ok(hunt) => path::show(ui, model, focus, hunt, output),
        Err(fault) => {
            ui.colored_label(theme::ERROR, &fault.message);
            None
        }
    }
}

fn show_summary(ui: &mut Ui, model: &Model, focus: &mut Focus, pick: Pick, trace: &Trace, output: &mut PanelOutput) {
    // The numbers that are being dragged must not wait for their trace.
    let spot = match pick {
        Pick::Spot(spot) if focus.is_following() => spot,
        _ => trace.spot,
    };
    if let Some(chosen) = choose_spot(ui, model, spot) {
        focus.follow(model, chosen);
    }
    let history = model.findings.history.as_ref();
    let is_untouched = spot.subject.pixel().is_some() && trace.fragment.is_none();
    if is_untouched {
        ui.weak(if focus.is_following() { "that shape has moved away" } else { "no shape covers it" });
    } else {
        let extent = if trace.is_whole { "" } else { "the first " };
        ui.weak(format!("{extent}{}", widgets::counted(trace.hits.len(), "value")));
    }
    show_way_back(ui, focus);
    if is_untouched && let Some(resource) = focus.resource(model) {
        offer_first_run(ui, model, focus, resource);
    }

    let has_bad_fragment = history.is_some_and(|history| {
        let colors = history.written().filter_map(|fragment| fragment.color).chain(history.background);
        colors.flatten().any(|channel| !channel.is_finite())
    });
    let is_of_marked_store = matches!(pick, Pick::WriterOf { .. }) && is_picked_value_bad(model, focus);
    if trace.first_non_finite().is_some() || !trace.is_whole || is_of_marked_store {
        offer_hunt(ui, model, pick, output);
    } else if has_bad_fragment && let Some(pixel) = spot.subject.pixel() {
        // The fragment that is traced is innocent, so the hunt starts from the whole pixel.
        offer_hunt(ui, model, Pick::Spot(Spot { subject: Subject::Pixel(pixel), ..spot }), output);
    }
}

/// The stock vertex shader is in no file, so its values have no lines to stand under.
fn show_values_without_lines(ui: &mut Ui, model: &Model, focus: &Focus, trace: &Trace) {
    if trace.spot.subject.is_vertex() && trace.sites().iter().all(|site| model.work.editable(&site.span.file).is_none())
    {
        ui.horizontal_wrapped(|ui| {
            for hit in trace.hits.iter().filter(|hit| trace.site(hit).kind == SiteKind::Input) {
                show_chip(ui, trace, hit.site, trace.hits.len(), focus);
            }
        });
    }
}

/// The run that wrote a row last may have left alone the very field that is bad.
fn is_picked_value_bad(model: &Model, focus: &Focus) -> bool {
    let Some((picked, resource)) = focus.picked_row.zip(focus.resource(model)) else { return false };
    let Some(report) = model.findings.table.as_ref().filter(|report| report.query.buffer_name == resource.name) else {
        return false;
    };
    let table = &report.query.table;
    let row = report.row(picked.row).or_else(|| model.findings.bytes_from(&resource.name, table.start_of(picked.row)));
    row.is_some_and(|row| table.fields().iter().any(|field| !field.value_in(row).is_finite()))
}

/// Names the spot. The numbers of a vertex or an invocation can be changed, and the new spot is then returned.
fn choose_spot(ui: &mut Ui, model: &Model, spot: Spot) -> Option<Spot> {
    let pass = model.program.plan.passes.get(spot.pass)?;
    let number = |ui: &mut Ui, value: &mut u32, last: u32, name: &str| {
        ui.add(DragValue::new(value).range(0..=last).clamp_existing_to_range(false).speed(0.2)).accessible_name(name);
    };
    let mut chosen = spot;
    match &mut chosen.subject {
        Subject::Pixel([x, y]) | Subject::Fragment([x, y], _) => _ = ui.weak(format!("Pixel {x}, {y}:")),
        Subject::Vertex { index, instance } => {
            ui.weak("Vertex");
            let draw = pass.draw()?;
            number(ui, index, if pass.mesh.is_some() { u32::MAX } else { draw.count.saturating_sub(1) }, "Vertex");
            if draw.instances > 1 {
                ui.weak("of instance");
                number(ui, instance, draw.instances - 1, "Instance");
            }
        }
        Subject::Invocation(id) => {
            ui.weak(format!("{}, invocation", pass.name));
            for (axis, name) in id.iter_mut().zip(["Invocation's x", "Invocation's y", "Invocation's z"]) {
                number(ui, axis, u32::MAX, name);
            }
            let repeats = pass.dispatch()?.repeat;
            if repeats > 1 {
                ui.weak("repeat");
                number(ui, &mut chosen.layer, repeats - 1, "Repeat");
            }
        }
    }
    (chosen != spot).then_some(chosen)
}

fn show_way_back(ui: &mut Ui, focus: &mut Focus) {
    let has_pick = focus.pinned_uv.is_some() || focus.picked_row.is_some();
    if focus.is_following() && has_pick && ui.button("Back").on_hover_text("To the pinned pixel or the row").clicked() {
        focus.stop_following();
    }
}

/// A vertex that draws nothing, or an invocation that writes nothing, can only be reached by its number.
fn offer_first_run(ui: &mut Ui, model: &Model, focus: &mut Focus, resource: &ResourceInfo) {
    let Some((id, pass)) = resource.pass().and_then(|id| Some((id, model.program.plan.passes.get(id)?))) else {
        return;
    };
    let (label, subject) = match pass.dispatch() {
        Some(_) => ("Trace an invocation", Subject::Invocation([0; 3])),
        None if pass.shader.vertex.is_some() => ("Trace a vertex", Subject::Vertex { index: 0, instance: 0 }),
        None => return,
    };
    if ui.button(label).clicked() {
        focus.follow(model, Spot::new(id, 0, subject));
    }
}

fn offer_hunt(ui: &mut Ui, model: &Model, pick: Pick, output: &mut PanelOutput) {
    if model.findings.is_hunting {
        ui.weak("Following it back…");
    } else if ui.button("Where did this NaN come from?").clicked() {
        output.ask(Command::Seek(model.playback.moment.map_or(0, |moment| moment.frame)));
        output.ask(Command::Hunt(pick));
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
