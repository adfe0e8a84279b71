//! The values in `sketch.toml` that are checked as they are read.

use serde::Deserialize;

/// Written as three or four numbers, or as `"#rrggbb"` with optional alpha.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Color(pub [f64; 4]);

impl TryFrom<toml::Value> for Color {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match numbers(&value).as_deref() {
            Some(&[r, g, b]) => Ok(Self([r, g, b, 1.0])),
            Some(&[r, g, b, a]) => Ok(Self([r, g, b, a])),
            _ => Err("expected a colour such as [1, 0.5, 0, 1] or \"#ff8000\""),
        }
    }
}

/// The finite numbers in a number, a bool, a `"#rrggbb"` colour or nested arrays of them.
pub fn numbers(value: &toml::Value) -> Option<Vec<f64>> {
    match value {
        toml::Value::Integer(number) => Some(vec![*number as f64]),
        toml::Value::Float(number) => number.is_finite().then(|| vec![*number]),
        toml::Value::Boolean(flag) => Some(vec![u8::from(*flag).into()]),
        toml::Value::Array(items) => Some(items.iter().map(numbers).collect::<Option<Vec<_>>>()?.concat()),
        toml::Value::String(text) => {
            let digits = text.strip_prefix('#').filter(|digits| matches!(digits.len(), 6 | 8))?;
            let channel = |start| Some(f64::from(u8::from_str_radix(digits.get(start..start + 2)?, 16).ok()?) / 255.0);
            (0..digits.len()).step_by(2).map(channel).collect()
        }
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Within<const MIN: i32, const MAX: i32>(pub f64);

impl<const MIN: i32, const MAX: i32> TryFrom<f64> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let fits = (f64::from(MIN)..=f64::from(MAX)).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("expected a number from {MIN} to {MAX}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive<const MAX: u32>(pub f64);

impl<const MAX: u32> TryFrom<f64> for Positive<MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        let fits = (0.001..=f64::from(MAX)).contains(&value);
        fits.then_some(Self(value)).ok_or_else(|| format!("expected a number from 0.001 to {MAX}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<i64> for Count<MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        let fits = (1..=i64::from(MAX)).contains(&value);
        fits.then_some(Self(value as u32)).ok_or_else(|| format!("expected a whole number from 1 to {MAX}"))
    }
}

/// A MIDI control or an OSC address.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ControlName(pub String);

impl TryFrom<String> for ControlName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_in = |word: &str, range: std::ops::RangeInclusive<u8>| {
            range.into_iter().any(|number| number.to_string() == word)
        };
        let is_known = match name.split(' ').collect::<Vec<_>>()[..] {
            ["cc" | "note", channel, number] => is_in(channel, 1..=16) && is_in(number, 0..=127),
            ["bend", channel] => is_in(channel, 1..=16),
            _ => name.starts_with('/'),
        };
        is_known
            .then_some(Self(name))
            .ok_or(r#"expected "cc CHANNEL NUMBER", "note CHANNEL NUMBER", "bend CHANNEL" or an OSC address"#)
    }
}
