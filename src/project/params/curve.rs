//! A parameter's keys, and its value at any time. This is plain data, and needs nothing but arithmetic to evaluate.

use serde::Serialize;

use super::{Param, Style};
use crate::base::diagnostic::Diagnostic;
use crate::shader::Number;

/// A frame that is this little before a key has reached it: `n / fps` seldom lands exactly on a decimal.
const REACHED_WITHIN_SECS: f64 = 1e-6;

/// How a key is reached from the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Interpolation {
    Linear,
    /// The value starts and ends at rest, as in `smoothstep`.
    Smooth,
    /// The earlier value is held until the key's time.
    Step,
}

impl Interpolation {
    pub const ALL: [Self; 3] = [Self::Linear, Self::Smooth, Self::Step];

    /// Returns the word that `sketch.toml` has for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linear => "linear",
            Self::Smooth => "smooth",
            Self::Step => "step",
        }
    }

    /// Turns the share of the time between two keys into the share of the way between their values.
    pub fn ease(self, share: f64) -> f64 {
        match self {
            Self::Linear => share,
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Step => 0.0,
        }
    }
}

/// A parameter's value at one time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Keyframe {
    pub time_secs: f64,
    pub value: Vec<f64>,
    pub interpolation: Interpolation,
}

/// The keys of one parameter. There is at least one, and they are in order of time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Curve {
    keys: Vec<Keyframe>,
    /// The parameter holds whole numbers, so values between keys are rounded.
    is_whole: bool,
}

impl Curve {
    /// Reads a line of `[animate]`. An empty list is no curve.
    pub fn read(param: &Param, written: &toml::Value) -> Result<Option<Self>, Diagnostic> {
        let misshapen = || {
            let example = param.to_toml(&param.default);
            Diagnostic::error(format!("`{}` needs a list of keys, each a time and a value", param.name))
                .note(format!("such as [[0, {example}], [2, {example}, \"smooth\"]]"))
        };
        let mut keys = Vec::new();
        for key in written.as_array().ok_or_else(misshapen)? {
            let (time, value, interpolation) = match key.as_array().map(Vec::as_slice) {
                Some([time, value]) => (time, value, Interpolation::Linear),
                Some([time, value, toml::Value::String(name)]) => (time, value, interpolation_named(name)?),
                _ => return Err(misshapen()),
            };
            let time_secs = time.as_float().or(time.as_integer().map(|whole| whole as f64));
            let time_secs = time_secs.filter(|secs| secs.is_finite()).ok_or_else(misshapen)?;
            // There is nothing between on and off, or between two items of a menu.
            let is_discrete = param.shape.number == Number::Bool || matches!(param.style, Style::Choice(_));
            let interpolation = if is_discrete { Interpolation::Step } else { interpolation };
            keys.push(Keyframe { time_secs, value: param.accept(value)?, interpolation });
        }
        keys.sort_by(|a, b| a.time_secs.total_cmp(&b.time_secs));
        let is_whole = param.shape.number != Number::Float;
        Ok((!keys.is_empty()).then_some(Self { keys, is_whole }))
    }

    pub fn keys(&self) -> &[Keyframe] {
        &self.keys
    }

    /// The value is held before the first key and after the last.
    pub fn value_at(&self, time_secs: f64) -> Vec<f64> {
        let reached = self.keys.partition_point(|key| key.time_secs <= time_secs + REACHED_WITHIN_SECS);
        let from = &self.keys[reached.saturating_sub(1)];
        let Some(to) = self.keys.get(reached).filter(|_| reached > 0) else { return from.value.clone() };
        let share = (time_secs - from.time_secs) / (to.time_secs - from.time_secs);
        let eased = to.interpolation.ease(share.clamp(0.0, 1.0));
        let between = |(from, to): (&f64, &f64)| {
            let number = from + (to - from) * eased;
            if self.is_whole { number.round() } else { number }
        };
        from.value.iter().zip(&to.value).map(between).collect()
    }

    /// A trigger's keys are presses. Returns whether one fell in the `delta_secs` that ended at `time_secs`.
    pub fn fires(&self, time_secs: f64, delta_secs: f64, duration_secs: Option<f64>) -> bool {
        self.keys.iter().any(|key| {
            let mut age_secs = time_secs + REACHED_WITHIN_SECS - key.time_secs;
            // The frame that follows a wrap also covers the end of the lap before it.
            if let Some(duration_secs) = duration_secs
                && age_secs < 0.0
                && key.time_secs < duration_secs
            {
                age_secs += duration_secs;
            }
            key.value != [0.0] && (0.0..delta_secs).contains(&age_secs)
        })
    }
}

fn interpolation_named(name: &str) -> Result<Interpolation, Diagnostic> {
    Interpolation::ALL.into_iter().find(|known| known.name() == name).ok_or_else(|| {
        Diagnostic::error(format!("a key cannot be reached by \"{name}\""))
            .note(r#"the choices are "linear", "smooth" and "step""#)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shader::Shape;

    fn read(number: Number, width: usize, keys: &str) -> Result<Option<Curve>, Diagnostic> {
        let param = Param::new("glow", Shape { number, width, columns: 1, length: None }, &vec![0.0; width], "");
        Curve::read(&param, &keys.parse().unwrap())
    }

    fn curve(number: Number, width: usize, keys: &str) -> Curve {
        read(number, width, keys).unwrap().unwrap()
    }

    #[test]
    fn each_key_says_how_it_is_reached_and_the_ends_are_held() {
        let curve = curve(Number::Float, 1, "[[2, 3.0, 'smooth'], [0, 1.0], [4, 1, 'step'], [6, 2]]");
        let values = [-1.0, 0.0, 0.5, 1.0, 2.0, 3.9, 4.0, 5.0, 9.0].map(|secs| curve.value_at(secs)[0]);
        assert_eq!(values, [1.0, 1.0, 1.3125, 2.0, 3.0, 3.0, 1.0, 1.5, 2.0]);
    }

    #[test]
    fn every_type_stays_a_value_of_that_type() {
        assert_eq!(curve(Number::Float, 3, "[[0, '#ff0000'], [2, [0, 0, 1]]]").value_at(1.0), [0.5, 0.0, 0.5]);
        assert_eq!(curve(Number::Int, 1, "[[0, 0], [1, 10]]").value_at(0.27), [3.0]);
        assert_eq!(curve(Number::Bool, 1, "[[0, false], [1, true]]").value_at(0.9), [0.0]);
        assert_eq!(curve(Number::Float, 1, "[[0, 0], [1, 1], [1, 5]]").value_at(1.0), [5.0]);
    }

    #[test]
    fn a_trigger_fires_once_a_lap_at_any_frame_rate() {
        let curve = curve(Number::Bool, 1, "[[0.5, true], [1, false], [1.99, true]]");
        for fps in [7, 24, 60, 144] {
            let delta_secs = 1.0 / f64::from(fps);
            let fires = |frame: &u32| curve.fires((f64::from(*frame) / f64::from(fps)) % 2.0, delta_secs, Some(2.0));
            assert_eq!((1..=4 * fps).filter(fires).count(), 4, "{fps}");
        }
    }

    #[test]
    fn what_is_not_a_list_of_keys_is_refused() {
        assert_eq!(read(Number::Float, 1, "[]"), Ok(None));
        for keys in ["3", "[0, 1]", "[[0]]", "[[nan, 1]]", "[['a', 1]]", "[[0, 1, 2]]", "[[0, 1, 'ease']]", "[[0, []]]"]
        {
            assert!(read(Number::Float, 1, keys).is_err(), "{keys}");
        }
    }
}
