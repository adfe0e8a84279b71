//! Dragging a number in the source changes it.

use std::ops::Range;

use egui::Pos2;

use super::page::LaidLine;
use crate::shader::Syntax;
use crate::studio::editor::Selected;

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
pub struct NumberHandle {
    /// These are the number's bytes now, which change with its length.
    pub bytes: Range<usize>,
    written: String,
    original: Literal,
    points: f64,
}

impl NumberHandle {
    pub fn under(line: &LaidLine, text: &str, at: Pos2) -> Option<Self> {
        let (bytes, _) =
            line.runs.iter().find(|(bytes, syntax)| *syntax == Syntax::Literal && line.covers(bytes, at))?;
        let bytes = with_sign(text, bytes.clone());
        let written = text[bytes.clone()].to_owned();
        Some(Self { original: Literal::parse(&written)?, written, bytes, points: 0.0 })
    }

    /// Drags the number `points` further. If something else has changed the text under it, nothing happens.
    pub fn drag(&mut self, selected: Selected, points: f64) -> Selected {
        if selected.text.get(self.bytes.clone()) != Some(&self.written) {
            return selected;
        }
        self.points += points;
        self.written = self.original.dragged(self.points);
        // Two minus signs in a row would be a decrement.
        let follows_minus = selected.text[..self.bytes.start].ends_with('-');
        let space = if self.written.starts_with('-') && follows_minus { " " } else { "" };
        let selected = selected.replace(self.bytes.clone(), &[space, &self.written].concat());
        self.bytes = selected.selection.cursor - self.written.len()..selected.selection.cursor;
        selected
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
