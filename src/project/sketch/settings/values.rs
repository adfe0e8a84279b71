//! The values in `sketch.toml` that are checked as they are read.

use std::ops::RangeInclusive;

use serde::Deserialize;

/// A colour, written as three or four numbers, or as `"#rrggbb"` with optional alpha.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Color(pub [f64; 4]);

impl TryFrom<toml::Value> for Color {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match numbers(&value).as_deref() {
            Some(&[red, green, blue]) => Ok(Self([red, green, blue, 1.0])),
            Some(&[red, green, blue, alpha]) => Ok(Self([red, green, blue, alpha])),
            _ => Err("expected a colour such as [1, 0.5, 0, 1] or \"#ff8000\""),
        }
    }
}

/// Returns the numbers in a number, a bool, a `"#rrggbb"` colour or nested arrays of them, if all are finite.
pub fn numbers(value: &toml::Value) -> Option<Vec<f64>> {
    match value {
        toml::Value::Integer(number) => Some(vec![*number as f64]),
        toml::Value::Float(number) if number.is_finite() => Some(vec![*number]),
        toml::Value::Boolean(flag) => Some(vec![f64::from(*flag)]),
        toml::Value::String(text) => hex_channels(text),
        toml::Value::Array(items) => {
            let mut all = Vec::new();
            for item in items {
                all.extend(numbers(item)?);
            }
            Some(all)
        }
        _ => None,
    }
}

fn hex_channels(text: &str) -> Option<Vec<f64>> {
    let digits = text.strip_prefix('#')?;
    if !matches!(digits.len(), 6 | 8) {
        return None;
    }
    let mut channels = Vec::new();
    for start in (0..digits.len()).step_by(2) {
        let byte = u8::from_str_radix(digits.get(start..start + 2)?, 16).ok()?;
        channels.push(f64::from(byte) / 255.0);
    }
    Some(channels)
}

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Within<const MIN: i32, const MAX: i32>(pub f64);

impl<const MIN: i32, const MAX: i32> TryFrom<f64> for Within<MIN, MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        within(value, MIN.into(), MAX.into()).map(Self)
    }
}

/// A number from 0.001 to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Positive<const MAX: u32>(pub f64);

impl<const MAX: u32> TryFrom<f64> for Positive<MAX> {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        within(value, 0.001, MAX.into()).map(Self)
    }
}

fn within(value: f64, least: f64, most: f64) -> Result<f64, String> {
    if (least..=most).contains(&value) { Ok(value) } else { Err(format!("expected a number from {least} to {most}")) }
}

/// A whole number from 1 to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "i64")]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<i64> for Count<MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        match u32::try_from(value) {
            Ok(count) if (1..=MAX).contains(&count) => Ok(Self(count)),
            _ => Err(format!("expected a whole number from 1 to {MAX}")),
        }
    }
}

/// A MIDI control or an OSC address.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ControlName(pub String);

impl TryFrom<String> for ControlName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let words: Vec<&str> = name.split(' ').collect();
        let is_known = match words[..] {
            ["cc" | "note", channel, number] => is_numeral(channel, 1..=16) && is_numeral(number, 0..=127),
            ["bend", channel] => is_numeral(channel, 1..=16),
            _ => name.starts_with('/'),
        };
        if !is_known {
            return Err(r#"expected "cc CHANNEL NUMBER", "note CHANNEL NUMBER", "bend CHANNEL" or an OSC address"#);
        }
        Ok(Self(name))
    }
}

/// Controls are matched by their text, so `07` and `+7` do not count as 7.
fn is_numeral(word: &str, range: RangeInclusive<u8>) -> bool {
    word.parse().is_ok_and(|number| range.contains(&number) && number.to_string() == word)
}
