//! The source pane: the viewed pass's code, with its errors and the pinned pixel's values beside each line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Rect, RichText, Ui, vec2};

use super::focus::Focus;
use super::model::{Model, Output, SurfaceInfo};
use super::{theme, variables, widgets};
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::inspect::Trace;
use crate::shader::probe::Probe;
use crate::shader::{Syntax, highlight};

const ROW_HEIGHT: f32 = 18.0;
/// Golfed and generated lines can be megabytes long.
const LONGEST_LINE: usize = 400;

type Run = (Range<usize>, Syntax);

#[derive(Default)]
pub struct SourcePane {
    file: Option<PathBuf>,
    scroll_to: Option<usize>,
    /// The fault that was last scrolled to.
    followed: Option<Span>,
    colored: Option<(Arc<SourceFile>, Vec<Run>)>,
}

/// A line of code, or something that belongs under it.
enum Row<'a> {
    Code(usize),
    Fault(&'a Diagnostic),
    Values(Vec<usize>),
}

fn color(syntax: Syntax) -> Color32 {
    match syntax {
        Syntax::Plain => theme::TEXT,
        Syntax::Keyword => Color32::from_rgb(198, 150, 245),
        Syntax::Call => Color32::from_rgb(130, 185, 255),
        Syntax::BuiltIn => Color32::from_rgb(110, 210, 200),
        Syntax::Literal => Color32::from_rgb(235, 175, 120),
        Syntax::Comment => Color32::from_rgb(125, 130, 142),
    }
}

impl SourcePane {
    pub fn go_to(&mut self, span: &Span) {
        (self.file, self.scroll_to) = (Some(span.file.path.clone()), Some(span.line()));
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, focus: &mut Focus, output: &mut Output) {
        let surface = focus.surface(model);
        let spot = surface.and_then(|surface| focus.spot(surface));
        output.queries.trace = spot;
        let trace = model
            .findings
            .trace
            .as_ref()
            .filter(|(traced, _)| Some(traced.pass) == spot.map(|spot| spot.pass))
            .map(|(_, trace)| trace);
        let fault = model.faults.iter().find_map(|fault| fault.labels.first()).map(|(span, _)| span.clone());
        if let Some(span) = fault.as_ref().filter(|_| fault != self.followed) {
            self.go_to(span);
        }
        self.followed = fault;

        let Some(file) = self.choose_file(ui, model, surface) else {
            ui.weak("An input has no shader. Choose a pass below to see its source.");
            return;
        };
        if let Some(surface) = surface {
            egui::Panel::bottom("variables")
                .resizable(false)
                .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
                .show(ui, |ui| {
                    if let Some(span) = variables::show(ui, model, focus, surface, trace, output) {
                        self.go_to(&span);
                    }
                });
        }
        self.show_rows(ui, model, focus, &file, trace);
    }

    /// A file with a fault shows the text that failed, and any other the text that is running.
    fn choose_file(&mut self, ui: &mut Ui, model: &Model, surface: Option<&SurfaceInfo>) -> Option<Arc<SourceFile>> {
        let code = surface.and_then(SurfaceInfo::pass).map(|pass| &model.program.plan.passes[pass].code);
        let running = code
            .into_iter()
            .flat_map(|code| std::iter::once(&code.source).chain(&code.vertex))
            .flat_map(|source| source.files());
        let mut files: Vec<&Arc<SourceFile>> = Vec::new();
        for file in running.chain(model.faults.iter().flat_map(|fault| &fault.labels).map(|(span, _)| &span.file)) {
            match files.iter().position(|listed| listed.path == file.path) {
                Some(index) => files[index] = file,
                None => files.push(file),
            }
        }
        let chosen = files.iter().find(|file| Some(&file.path) == self.file.as_ref()).or(files.first()).copied()?;
        ui.horizontal_wrapped(|ui| {
            for file in &files {
                if widgets::toggle(
                    ui,
                    file.path == chosen.path,
                    file.path.file_name().unwrap_or_default().to_string_lossy(),
                )
                .clicked()
                {
                    self.file = Some(file.path.clone());
                }
            }
        });
        Some(chosen.clone())
    }

    fn show_rows(
        &mut self,
        ui: &mut Ui,
        model: &Model,
        focus: &mut Focus,
        file: &Arc<SourceFile>,
        trace: Option<&Trace>,
    ) {
        self.colored.take_if(|(colored, _)| !Arc::ptr_eq(colored, file));
        let (_, colors) = self.colored.get_or_insert_with(|| (file.clone(), highlight(file)));
        let cursor = trace.map_or(0, |trace| variables::cursor(trace, focus));
        let rows = rows(model, file, trace, cursor);
        ui.spacing_mut().item_spacing = vec2(4.0, 0.0);
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let mut area = egui::ScrollArea::both().id_salt(&file.path).auto_shrink(false);
        if let Some(row) = self
            .scroll_to
            .take()
            .and_then(|line| rows.iter().position(|row| matches!(row, Row::Code(number) if *number == line)))
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - ui.available_height() / 3.0).max(0.0));
        }
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            let mut indent = 0.0;
            for row in &rows[visible] {
                ui.horizontal(|ui| match (row, trace) {
                    (Row::Code(number), _) => indent = show_code(ui, model, file, colors, *number),
                    (Row::Fault(fault), _) => {
                        ui.add_space(indent);
                        ui.label(RichText::new(&fault.message).monospace().color(theme::ERROR));
                    }
                    (Row::Values(sites), Some(trace)) => {
                        ui.add_space(indent);
                        for site in sites {
                            if variables::show_chip(ui, trace, *site, cursor, focus).clicked() {
                                focus.toggle_probe(Probe::Variable(trace.sites()[*site].variable()));
                            }
                        }
                    }
                    (Row::Values(_), None) => {}
                });
            }
        });
    }
}

fn rows<'a>(model: &Model<'a>, file: &Arc<SourceFile>, trace: Option<&Trace>, cursor: usize) -> Vec<Row<'a>> {
    let mut values: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, (site, hits)) in
        trace.iter().flat_map(|trace| trace.sites().iter().zip(&trace.hits_by_site)).enumerate()
    {
        if Arc::ptr_eq(&site.span.file, file) && hits.first().is_some_and(|first| *first < cursor) {
            values.entry(site.span.line()).or_default().push(index);
        }
    }
    let mut rows = Vec::with_capacity(file.line_count());
    for number in 1..=file.line_count() {
        rows.push(Row::Code(number));
        rows.extend(
            model
                .faults
                .iter()
                .filter(|fault| place_of(fault, file).is_some_and(|span| span.line() == number))
                .map(|fault| Row::Fault(fault)),
        );
        rows.extend(values.remove(&number).map(Row::Values));
    }
    rows
}

fn place_of<'a>(fault: &'a Diagnostic, file: &Arc<SourceFile>) -> Option<&'a Span> {
    fault.labels.first().map(|(span, _)| span).filter(|span| Arc::ptr_eq(&span.file, file))
}

/// Returns how far in the line's code starts.
fn show_code(ui: &mut Ui, model: &Model, file: &Arc<SourceFile>, colors: &[Run], number: usize) -> f32 {
    let line = file.line_bytes(number);
    let line = line.start..file.text.floor_char_boundary(line.end.min(line.start + LONGEST_LINE));
    let faults: Vec<&Span> =
        model.faults.iter().filter_map(|fault| place_of(fault, file)).filter(|span| span.line() == number).collect();
    let mut job = LayoutJob::simple_singleline(format!("{number:>4}  "), theme::MONO, color(Syntax::Comment));
    for (bytes, syntax) in colors[colors.partition_point(|(bytes, _)| bytes.end <= line.start)..]
        .iter()
        .take_while(|(bytes, _)| bytes.start < line.end)
    {
        let is_at_fault = faults.iter().any(|span| span.bytes.contains(&bytes.start));
        let underline = if is_at_fault { egui::Stroke::new(1.5, theme::ERROR) } else { egui::Stroke::NONE };
        let text = file.text[bytes.start.max(line.start)..bytes.end.min(line.end)].replace('\t', "    ");
        job.append(&text, 0.0, TextFormat { underline, ..TextFormat::simple(theme::MONO, color(*syntax)) });
    }
    if !faults.is_empty() {
        let row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), ui.cursor().top()..=ui.cursor().top() + ROW_HEIGHT);
        ui.painter().rect_filled(row, 0, theme::ERROR.gamma_multiply(0.12));
    }
    let blank = 6 + job.text[6..].len() - job.text[6..].trim_start().len();
    ui.label(job);
    blank as f32 * ui.fonts_mut(|fonts| fonts.glyph_width(&theme::MONO, ' '))
}
