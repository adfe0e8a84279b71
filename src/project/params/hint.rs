//! Reads the comment on a uniform's line, which may start with a hint at the kind of control.

use crate::shader::{Number, Shape};

/// These may stand between a hint and the help that follows it.
const SEPARATORS: [char; 4] = [' ', ',', ':', ';'];

/// The kind of control that a comment asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Plain,
    Color,
    /// The control is a bool that is true for one frame.
    Trigger,
    /// The control is a menu, from a comment such as `// 0=Add, 1=Multiply`.
    Choice(Vec<MenuItem>),
}

/// One of the choices in a control's menu.
#[derive(Clone, Debug, PartialEq)]
pub struct MenuItem {
    pub value: f64,
    pub label: String,
}

/// A comment, taken apart.
pub struct Hint<'a> {
    pub range: Option<[f64; 2]>,
    pub style: Style,
    pub help: &'a str,
}

impl<'a> Hint<'a> {
    /// A hint that does not suit `shape` is only help.
    pub fn parse(comment: &'a str, shape: Shape) -> Self {
        let first_word = comment.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let (clause, after_clause) = comment.split_once(';').unwrap_or((comment, ""));
        let is_scalar = shape.components() == 1;
        let holds_color = shape.number == Number::Float && shape.width >= 3 && shape.columns == 1;
        let is_integer = matches!(shape.number, Number::Int | Number::Uint);
        let hint = |range, style, rest: &'a str| Self { range, style, help: rest.trim_start_matches(SEPARATORS) };

        if holds_color && matches!(first_word.to_lowercase().as_str(), "color" | "colour") {
            return hint(None, Style::Color, &comment[first_word.len()..]);
        }
        if is_scalar && shape.number == Number::Bool && clause.trim().eq_ignore_ascii_case("trigger") {
            return hint(None, Style::Trigger, after_clause);
        }
        if is_scalar
            && is_integer
            && let Some(choices) = menu(clause)
        {
            return hint(None, Style::Choice(choices), after_clause);
        }
        match range(comment) {
            Some((range, rest)) => hint(Some(range), Style::Plain, rest),
            None => hint(None, Style::Plain, comment),
        }
    }
}

/// Returns whether `comment` starts with a range or a menu, as only the comment on a control would.
pub fn starts_with_hint(comment: &str) -> bool {
    let clause = comment.split(';').next().unwrap_or_default();
    range(comment).is_some() || menu(clause).is_some()
}

/// Reads `LOW..HIGH` or `LOW..=HIGH` from the start of `comment`, and returns it with the rest.
fn range(comment: &str) -> Option<([f64; 2], &str)> {
    let (low, rest) = comment.split_once("..")?;
    let rest = rest.trim_start_matches([' ', '=']);
    let (high, rest) = rest.split_at(rest.find(SEPARATORS).unwrap_or(rest.len()));
    let bound = |text: &str| text.trim_matches([' ', '=']).parse::<f64>().ok().filter(|bound| bound.is_finite());
    Some(([bound(low)?, bound(high)?], rest))
}

/// Reads a list of at least two items such as `0=Add, 1=Multiply`.
fn menu(list: &str) -> Option<Vec<MenuItem>> {
    let mut choices = Vec::new();
    for item in list.split(',') {
        let (value, label) = item.split_once('=')?;
        let value: i32 = value.trim().parse().ok()?;
        choices.push(MenuItem { value: value.into(), label: label.trim().into() });
    }
    (choices.len() > 1).then_some(choices)
}
