//! Dragging a number in the source changes it.

use std::ops::Range;

use egui::text::CCursorRange;
use egui::{CursorIcon, Pos2, Response, Sense, Ui};

use super::page::{TextOnScreen, selection};
use crate::shader::Syntax;
use crate::studio::ui::theme;

/// A drag of this many points doubles a number.
const POINTS_TO_DOUBLE: f64 = 150.0;
const MOST_DECIMALS: usize = 30;

/// A number as it was written.
#[derive(Debug)]
struct Literal {
    value: f64,
    /// This is `None` for a whole number.
    decimals: Option<usize>,
    suffix: String,
}

impl Literal {
    fn parse(text: &str) -> Option<Self> {
        let digits = text.trim_end_matches(['f', 'F', 'h', 'i', 'u', 'U']);
        let value: f64 = digits.parse().ok().filter(|value: &f64| value.is_finite())?;
        let mantissa = digits.split(['e', 'E']).next()?;
        let written_decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        // These are enough to show a step of about a hundredth of the number.
        let needed_decimals = match value.abs() {
            0.0 => 2,
            10.0.. => 1,
            size => (1.0 - size.log10().floor()).max(2.0) as usize,
        };
        let is_float = digits.contains(['.', 'e', 'E']) || text.ends_with(['f', 'F', 'h']);
        let decimals = is_float.then(|| written_decimals.max(needed_decimals).min(MOST_DECIMALS));
        Some(Self { value, decimals, suffix: text[digits.len()..].into() })
    }

    /// Writes the number that a drag of `points` makes of this one.
    fn dragged(&self, points: f64) -> String {
        let slowest = match self.decimals {
            None => 0.1,
            Some(_) if self.value == 0.0 => 0.01,
            Some(_) => 0.0,
        };
        let mut value = self.value + points * (self.value.abs() / POINTS_TO_DOUBLE).max(slowest);
        if self.suffix.eq_ignore_ascii_case("u") {
            value = value.max(0.0);
        }
        let digits = format!("{:.*}", self.decimals.unwrap_or(0), value.abs());
        let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
        format!("{}{digits}{}", if is_negative { "-" } else { "" }, self.suffix)
    }
}

/// Widens `bytes` to take in the minus sign before them, unless that is a subtraction.
fn with_sign(text: &str, bytes: Range<usize>) -> Range<usize> {
    let Some(before) = text[..bytes.start].strip_suffix('-').map(str::trim_end) else { return bytes };
    let is_sign =
        before.ends_with(|mark| "(,=*/+<>?:[{;".contains(mark)) || before.ends_with("return") || before.ends_with(" -");
    bytes.start - usize::from(is_sign)..bytes.end
}

/// A number in the text, and how far it has been dragged.
struct Handle {
    /// These are the number's bytes now, which change with its length.
    bytes: Range<usize>,
    original: Literal,
    points: f64,
}

impl Handle {
    fn under(page: &TextOnScreen, at: Pos2) -> Option<Self> {
        let line = page.file.line_bytes(page.line_at(at.y));
        let is_under = |(bytes, syntax): &&_| *syntax == Syntax::Literal && page.rect(Range::clone(bytes)).contains(at);
        let (bytes, _) = page.runs_in(line).iter().find(is_under)?;
        let bytes = with_sign(&page.file.text, bytes.clone());
        Some(Self { original: Literal::parse(&page.file.text[bytes.clone()])?, bytes, points: 0.0 })
    }

    /// Returns `text` with the number as the drag has left it.
    fn rewrite(&mut self, text: &str) -> Option<String> {
        let before = text.get(..self.bytes.start)?;
        let after = text.get(self.bytes.end..)?;
        let number = self.original.dragged(self.points);
        // Two minus signs in a row would be a decrement.
        let space = if number.starts_with('-') && before.ends_with('-') { " " } else { "" };
        let start = before.len() + space.len();
        self.bytes = start..start + number.len();
        Some([before, space, &number, after].concat())
    }
}

/// Lets the pointer drag the numbers of a text.
#[derive(Default)]
pub struct Scrubber {
    dragged: Option<Handle>,
}

/// What the pointer did to a number.
#[derive(Default)]
pub struct Scrubbed {
    pub text: Option<String>,
    /// A number's handle takes clicks from the text, so it places the cursor in the text's stead.
    pub selection: Option<CCursorRange>,
}

impl Scrubber {
    /// `editor` is the text's own response. A selection that it is dragging out is left alone.
    pub fn show(&mut self, ui: &Ui, page: &TextOnScreen, editor: &Response) -> Scrubbed {
        let is_shifted = ui.input(|input| input.modifiers.shift);
        let hovered = || {
            let at = ui.input(|input| input.pointer.press_origin().or(input.pointer.hover_pos()))?;
            let is_free = !editor.dragged() && !is_shifted && ui.clip_rect().contains(at);
            if is_free { Handle::under(page, at) } else { None }
        };
        let Some(mut handle) = self.dragged.take().or_else(hovered) else { return Scrubbed::default() };

        let rect = page.rect(handle.bytes.clone());
        let response = ui.interact(rect, editor.id.with("scrub"), Sense::CLICK | Sense::DRAG);
        let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, egui::Stroke::new(1.0, theme::ACCENT));

        let mut scrubbed = Scrubbed::default();
        if response.dragged() {
            handle.points += f64::from(response.drag_delta().x) * if is_shifted { 0.1 } else { 1.0 };
            if let Some(text) = handle.rewrite(&page.file.text) {
                scrubbed.selection = Some(selection(&text, &(handle.bytes.end..handle.bytes.end)));
                scrubbed.text = (text != page.file.text).then_some(text);
            }
            self.dragged = Some(handle);
        } else if response.double_clicked() {
            scrubbed.selection = Some(selection(&page.file.text, &handle.bytes));
        } else if response.clicked() {
            scrubbed.selection = response.interact_pointer_pos().map(|at| CCursorRange::one(page.cursor_at(at)));
        }
        scrubbed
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
