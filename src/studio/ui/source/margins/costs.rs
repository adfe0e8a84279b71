//! Each line's and each function's share of the frame's counted work, before its number.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::{Align2, FontId, Id, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::functions::{Function, FunctionList};
use crate::base::diagnostic::{SourceFile, Span};
use crate::runtime::inspect::FrameWork;
use crate::studio::editor::{TextMap, indentation};
use crate::studio::ui::model::Model;
use crate::studio::ui::source::page::TextOnScreen;
use crate::studio::ui::theme;

pub const WIDTH: f32 = 50.0;
const LISTED_FUNCTIONS: usize = 3;

/// The work that is shown on one line.
#[derive(Default)]
struct LineCost {
    operations: f64,
    /// The line has this function's name, and the work is all of that function's.
    function: Option<String>,
}

/// The margin of costs.
#[derive(Default)]
pub struct CostMargin {
    work: Option<Arc<FrameWork>>,
    functions: Vec<Function>,
    /// This is the text that was counted, and `lines` go by the bytes at which its lines start.
    counted: Option<Arc<SourceFile>>,
    lines: BTreeMap<usize, LineCost>,
    /// These are the file's functions that did any work, with the dearest first.
    ranked: Vec<(Function, f64)>,
}

impl CostMargin {
    pub fn update(&mut self, model: &Model, list: &FunctionList) {
        let Some((Ok(work), running)) = model.findings.work.as_ref().zip(list.running.as_ref()) else {
            *self = Self::default();
            return;
        };
        let is_known = self.work.as_ref().is_some_and(|known| Arc::ptr_eq(known, work))
            && self.counted.as_ref().is_none_or(|counted| counted.path == running.path)
            && self.functions == list.functions;
        let in_file = work.lines.iter().filter(|(span, _)| span.file.path == running.path);
        let counted = in_file.clone().next().map_or(running, |(span, _)| &span.file);
        // After an edit the count and the functions come at different times, and the last pair stays until both have.
        let is_pair = list.is_up_to_date() && counted.text == running.text;
        if is_known || !is_pair && self.counted.as_ref().is_some_and(|last| last.path == running.path) {
            return;
        }
        *self = Self {
            work: Some(work.clone()),
            functions: list.functions.clone(),
            counted: Some(counted.clone()),
            ..Self::default()
        };
        let mut sums = vec![0.0; list.functions.len()];
        for (span, operations) in in_file {
            self.line_at(span).operations += operations;
            let after = list.functions.partition_point(|function| function.span.bytes.end <= span.bytes.start);
            if list.functions.get(after).is_some_and(|function| span.line() >= function.span.line()) {
                sums[after] += operations;
            }
        }
        for (function, operations) in list.functions.iter().zip(sums).filter(|(_, sum)| is_pair && *sum > 0.0) {
            *self.line_at(&function.span) = LineCost { operations, function: Some(function.name.clone()) };
            self.ranked.push((function.clone(), operations));
        }
        self.ranked.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    }

    fn line_at(&mut self, span: &Span) -> &mut LineCost {
        self.lines.entry(span.file.line_bytes(span.line()).start).or_default()
    }

    fn share(&self, operations: f64) -> f64 {
        self.work.as_ref().map_or(0.0, |work| (operations / work.operations).min(1.0))
    }

    pub fn show_legend(&self, ui: &mut Ui, model: &Model) -> Option<Span> {
        let work = match &model.findings.work {
            Some(Ok(work)) => work,
            Some(Err(fault)) => {
                ui.colored_label(theme::ERROR, format!("The work cannot be counted: {}", fault.message));
                return None;
            }
            None => {
                ui.weak("Counting the work…");
                return None;
            }
        };
        let about = if work.is_sampled { "about " } else { "" };
        let apart = if work.leaves_out_vertices { ", without its vertex shaders" } else { "" };
        let total = in_words(work.operations);
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            ui.weak(format!("Cost is counted work, not time: {about}{total} operations a frame{apart}."));
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (function, operations) in self.ranked.iter().take(LISTED_FUNCTIONS) {
                if ui.link(format!("{} {}", function.name, percent(self.share(*operations)))).clicked() {
                    clicked = Some(function.span.clone());
                }
            }
        });
        clicked
    }

    pub fn show(&self, ui: &Ui, file: &Arc<SourceFile>, page: &TextOnScreen) {
        let Some(counted) = &self.counted else { return };
        let Some(map) = TextMap::between(file, counted) else { return };
        let painter = ui.painter();
        for line in page.lines.iter().filter(|line| !line.text().trim().is_empty()) {
            let code = line.bytes.start + indentation(line.text()).len();
            let cost = map.line(code).and_then(|old| self.lines.get(&counted.line_bytes(old).start));
            let Some(cost) = cost.filter(|cost| cost.operations > 0.0) else { continue };
            let share = self.share(cost.operations);
            let row = line.caret(line.bytes.start).y_range();
            let cell = Rect::from_x_y_ranges(page.rect.left()..=page.rect.left() + WIDTH, row).shrink2(vec2(0.0, 1.0));
            let color = if cost.function.is_some() { theme::PAINT[0] } else { theme::PAINT[1] };
            painter.rect_filled(cell.with_max_x(cell.left() + WIDTH * share as f32), 2, color.gamma_multiply(0.5));
            if cost.function.is_some() {
                painter.rect_stroke(cell, 2, (1.0, color), egui::StrokeKind::Inside);
            }
            let ink = if share >= 0.01 { theme::TEXT } else { theme::MUTED };
            let end = cell.right_center() - vec2(4.0, 0.0);
            painter.text(end, Align2::RIGHT_CENTER, percent(share), FontId::monospace(10.5), ink);

            let subject = cost.function.clone().unwrap_or_else(|| format!("Line {}", line.number));
            let words = format!(
                "{subject}: {} of the counted work. That is {} operations a frame, with what it calls.",
                percent(share),
                in_words(cost.operations)
            );
            let response = ui.interact(cell, Id::unique(("cost", line.number)), Sense::HOVER);
            response.widget_info(|| WidgetInfo::labeled(Role::Meter, true, &words));
            response.on_hover_text(words);
        }
    }
}

fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.05 => "<0.1%".into(),
        small @ ..9.95 => format!("{small:.1}%"),
        large => format!("{large:.0}%"),
    }
}

/// Writes a count such as "4096" or "1.25 billion".
fn in_words(count: f64) -> String {
    for (size, word) in [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")] {
        if count >= size {
            let decimals = 2usize.saturating_sub((count / size).log10() as usize);
            return format!("{:.decimals$} {word}", count / size);
        }
    }
    format!("{count:.0}")
}
