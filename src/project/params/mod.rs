//! Parameters are the uniforms that nothing feeds. Each is a control in the window.
//!
//! - Uniforms of one name are one parameter, in whatever passes they are, and hold one value from the start.
//! - A value comes from the first of these: a moved control, a recording, `[animate]`, the chosen look, `[params]`,
//!   and the default in the source. `--set` moves a control.
//! - `[follow]` then pulls that value towards another, as far as a band of the music says.
//! - A value of the wrong type is an error. One outside a range or a menu is used as it is, with a warning.

pub mod aliases;
mod collect;
mod curve;
mod follow;
mod hint;
mod motion;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;

pub use collect::collect;
pub use curve::{Curve, Interpolation, Keyframe};
pub use follow::Follow;
pub use hint::{MenuItem, Style, starts_with_hint};
pub use values::Params;

use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::numbers;
use crate::shader::{Number, Shape};
use hint::Hint;

/// One control, as the shaders and `sketch.toml` declare it.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub shape: Shape,
    /// This is the value in the shader's source.
    pub default: Vec<f64>,
    /// This is the value in `sketch.toml`.
    pub saved: Option<Vec<f64>>,
    /// These are its values in the looks that name it.
    pub looks: BTreeMap<String, Vec<f64>>,
    pub curve: Option<Curve>,
    pub follow: Option<Follow>,
    /// The range comes from a comment such as `// 0..10`.
    pub range: Option<[f64; 2]>,
    pub style: Style,
    /// This is what follows the hint in the comment.
    pub help: String,
}

impl Param {
    fn new(name: &str, shape: Shape, default: &[f64], comment: &str) -> Self {
        let Hint { range, style, help } = Hint::parse(comment, shape);
        Self {
            name: name.into(),
            shape,
            default: default.to_vec(),
            saved: None,
            looks: BTreeMap::new(),
            curve: None,
            follow: None,
            range,
            style,
            help: help.into(),
        }
    }

    /// Returns the value that holds while the control has not been moved, unless it has keys.
    pub fn resting_value(&self, look: Option<&str>) -> &[f64] {
        let in_look = look.and_then(|look| self.looks.get(look));
        in_look.or(self.saved.as_ref()).unwrap_or(&self.default)
    }

    /// Returns the author's range, or else one that puts the default in the middle.
    pub fn span(&self) -> [f64; 2] {
        if let Some(range) = self.range {
            return range;
        }
        let largest = self.default.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        let high = if self.shape.number != Number::Float {
            (2.0 * largest).max(10.0)
        } else if largest == 0.0 || self.style == Style::Color {
            1.0
        } else {
            2.0 * largest
        };
        let is_signed = self.default.iter().any(|value| *value < 0.0);
        [if is_signed { -high } else { 0.0 }, high]
    }

    /// Reads a value as the command line writes it: `2.5`, `true`, `1,0.5,0`, `[1, 0.5, 0]` or `#ff8000`.
    pub fn parse(&self, text: &str) -> Result<Vec<f64>, Diagnostic> {
        let mut parts = Vec::new();
        for part in text.split([',', '[', ']', '(', ')', ' ']).filter(|part| !part.is_empty()) {
            let scalar = part.parse().map(toml::Value::Float).or(part.parse().map(toml::Value::Boolean));
            parts.push(scalar.unwrap_or(part.into()));
        }
        let value = if parts.len() == 1 { parts.remove(0) } else { parts.into() };
        self.accept(&value)
    }

    /// Reads a value as `sketch.toml` writes it. A colour written in hexadecimal may leave out its alpha.
    pub fn accept(&self, value: &toml::Value) -> Result<Vec<f64>, Diagnostic> {
        let mut values = numbers(value).unwrap_or_default();
        if value.is_str() && values.len() == 3 && self.shape.components() == 4 {
            values.push(1.0);
        }
        let has_type = |value: &f64| match self.shape.number {
            Number::Float => true,
            Number::Int => f64::from(*value as i32) == *value,
            Number::Uint => f64::from(*value as u32) == *value,
            Number::Bool => [0.0, 1.0].contains(value),
        };
        if values.len() == self.shape.components() && values.iter().all(has_type) {
            return Ok(values);
        }
        let example = self.to_toml(&self.default);
        Err(Diagnostic::error(format!("`{}` needs a value of type {}, such as {example}", self.name, self.shape)))
    }

    /// Returns a warning if `values` has the right type, but is something that the control cannot hold.
    pub fn doubt(&self, values: &[f64]) -> Option<Diagnostic> {
        let name = &self.name;
        for &value in values {
            if (value as f32).is_infinite() {
                return Some(Diagnostic::warning(format!(
                    "`{name}` is set to {value:e}, which is infinite in 32 bits"
                )));
            }
            if let Style::Choice(choices) = &self.style
                && choices.iter().all(|item| item.value != value)
            {
                let listed: Vec<String> = choices.iter().map(|item| format!("{}={}", item.value, item.label)).collect();
                let warning = Diagnostic::warning(format!("`{name}` is set to {value}, which is not in its menu"));
                return Some(warning.note(format!("the choices are {}", listed.join(", "))));
            }
            // Saved values are rounded to 32 bits, so one at the end of the range is compared in that form.
            if let Some([first, last]) = self.range
                && !(first.min(last) as f32..=first.max(last) as f32).contains(&(value as f32))
            {
                let message = format!("`{name}` is set to {value}, which is outside its range of {first}..{last}");
                return Some(Diagnostic::warning(message).note("it is used as it is, but its slider cannot reach it"));
            }
        }
        None
    }

    /// Writes `values` as `[params]` would have them.
    pub fn to_toml(&self, values: &[f64]) -> toml_edit::Value {
        let scalar = |value: &f64| match self.shape.number {
            // The GPU gets 32 bits, so further digits would be noise.
            Number::Float => (*value as f32).to_string().parse().unwrap_or(*value).into(),
            Number::Int | Number::Uint => toml_edit::Value::from(*value as i64),
            Number::Bool => (*value != 0.0).into(),
        };
        let vector = |values: &[f64]| match values {
            [value] => scalar(value),
            _ => values.iter().map(scalar).collect(),
        };
        match self.shape {
            Shape { columns: 1, length: None, .. } => vector(values),
            _ => values.chunks(self.shape.width).map(vector).collect(),
        }
    }
}
