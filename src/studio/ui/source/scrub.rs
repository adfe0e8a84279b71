//! Dragging a number in the source changes it.

use std::ops::Range;

use egui::text::CCursorRange;
use egui::{CursorIcon, Response, Sense, Ui};

use super::code::{Page, selection};
use crate::shader::Syntax;
use crate::studio::ui::theme;

/// A drag of this many points doubles a number.
const POINTS_TO_DOUBLE: f64 = 150.0;

/// A number as it was written.
#[derive(Debug)]
struct Literal {
    value: f64,
    /// Absent in a whole number.
    decimals: Option<usize>,
    suffix: String,
}

impl Literal {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['f', 'F', 'h', 'i', 'u', 'U']);
        let value: f64 = digits.parse().ok().filter(|value: &f64| value.is_finite())?;
        let written = digits.split(['e', 'E']).next()?.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        // Enough to show a step of about a hundredth of the number.
        let needed = if value == 0.0 {
            2.0
        } else {
            (1.0 - value.abs().log10().floor()).max(if value.abs() < 10.0 { 2.0 } else { 1.0 })
        };
        let is_float = digits.contains(['.', 'e', 'E']) || text.ends_with(['f', 'F', 'h']);
        Some(Self {
            value,
            decimals: is_float.then(|| written.max(needed as usize).min(30)),
            suffix: text[digits.len()..].into(),
        })
    }

    fn dragged(&self, points: f64) -> String {
        let slowest = if self.decimals.is_none() {
            0.1
        } else if self.value == 0.0 {
            0.01
        } else {
            0.0
        };
        let lowest = if self.suffix.eq_ignore_ascii_case("u") { 0.0 } else { f64::MIN };
        let value = (self.value + points * (self.value.abs() / POINTS_TO_DOUBLE).max(slowest)).max(lowest);
        let digits = format!("{:.*}", self.decimals.unwrap_or(0), value.abs());
        let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
        format!("{}{digits}{}", if is_negative { "-" } else { "" }, self.suffix)
    }
}

/// `bytes` with the minus sign before them, unless that is a subtraction.
fn with_sign(text: &str, bytes: Range<usize>) -> Range<usize> {
    let before = text[..bytes.start].strip_suffix('-').map(str::trim_end);
    let is_sign = before.is_some_and(|before| {
        before.ends_with(|mark| "(,=*/+<>?:[{;".contains(mark)) || before.ends_with("return") || before.ends_with(" -")
    });
    bytes.start - usize::from(is_sign)..bytes.end
}

#[derive(Default)]
pub struct Scrubber {
    /// The number's bytes now, what it was, and the points dragged.
    drag: Option<(Range<usize>, Literal, f64)>,
}

#[derive(Default)]
pub struct Scrubbed {
    pub text: Option<String>,
    pub selection: Option<CCursorRange>,
}

fn number_under(page: &Page, at: egui::Pos2) -> Option<(Range<usize>, Literal)> {
    let line = page.file.line_bytes(page.line_at(at.y));
    let runs = page.runs[page.runs.partition_point(|(bytes, _)| bytes.end <= line.start)..].iter();
    let mut literals =
        runs.take_while(|(bytes, _)| bytes.start < line.end).filter(|(_, syntax)| *syntax == Syntax::Literal);
    let (bytes, _) = literals.find(|(bytes, _)| page.rect(bytes.clone()).contains(at))?;
    let bytes = with_sign(&page.file.text, bytes.clone());
    Literal::parse(&page.file.text[bytes.clone()]).map(|literal| (bytes, literal))
}

impl Scrubber {
    /// `editor` is the text's own response. A selection that it is dragging out is left alone.
    pub fn show(&mut self, ui: &Ui, page: &Page, editor: &Response) -> Scrubbed {
        let (pointer, modifiers) =
            ui.input(|input| (input.pointer.press_origin().or(input.pointer.hover_pos()), input.modifiers));
        let is_free = |at: &egui::Pos2| {
            self.drag.is_none() && !editor.dragged() && !modifiers.shift && ui.clip_rect().contains(*at)
        };
        let hovered = pointer.filter(is_free).and_then(|at| number_under(page, at));
        let Some(bytes) =
            self.drag.as_ref().map(|(bytes, ..)| bytes).or(hovered.as_ref().map(|(bytes, _)| bytes)).cloned()
        else {
            return Scrubbed::default();
        };
        let rect = page.rect(bytes.clone());
        let response = ui
            .interact(rect, editor.id.with("scrub"), Sense::CLICK | Sense::DRAG)
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, egui::Stroke::new(1.0, theme::ACCENT));
        if !response.dragged() {
            self.drag = None;
            let clicked = response
                .interact_pointer_pos()
                .filter(|_| response.clicked())
                .map(|at| CCursorRange::one(page.cursor_at(at)));
            let selection = if response.double_clicked() { Some(selection(&page.file.text, &bytes)) } else { clicked };
            return Scrubbed { text: None, selection };
        }
        self.drag = self.drag.take().or(hovered.map(|(bytes, literal)| (bytes, literal, 0.0)));
        let mut text = page.file.text.clone();
        let Some((bytes, literal, points)) = self.drag.as_mut().filter(|(bytes, ..)| text.get(bytes.clone()).is_some())
        else {
            return Scrubbed::default();
        };
        *points += f64::from(response.drag_delta().x) * if modifiers.shift { 0.1 } else { 1.0 };
        let number = literal.dragged(*points);
        // Two minus signs in a row would be a decrement.
        let space = if number.starts_with('-') && text[..bytes.start].ends_with('-') { " " } else { "" };
        text.replace_range(bytes.clone(), &format!("{space}{number}"));
        *bytes = bytes.start + space.len()..bytes.start + space.len() + number.len();
        Scrubbed {
            selection: Some(selection(&text, &(bytes.end..bytes.end))),
            text: (text != page.file.text).then_some(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dragged_number_keeps_its_type_and_crosses_zero() {
        let cases = [
            ("0.5", 75.0, "0.75"),
            (".5", -300.0, "-0.50"),
            ("2.f", 0.0, "2.00f"),
            ("8", 26.0, "11"),
            ("3u", -99.0, "0u"),
            ("1e-3", 75.0, "0.0015"),
            ("0.", -0.1, "0.00"),
        ];
        for (old, points, new) in cases {
            assert_eq!(Literal::parse(old).map(|literal| literal.dragged(points)).as_deref(), Some(new));
        }
        assert!(Literal::parse("0xff").is_none());
        assert_eq!([with_sign("x * -2", 5..6), with_sign("x   -2", 5..6)], [4..6, 5..6]);
    }
}
