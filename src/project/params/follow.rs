//! A parameter that follows the music is pulled from its own value towards another, as far as a band says.

use super::{Param, Style};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Band, FollowSettings};
use crate::shader::Number;

/// A switch or a menu changes, and a trigger fires, when its band rises past this.
const THRESHOLD: f64 = 0.5;

/// How a parameter follows the music.
#[derive(Clone, Debug, PartialEq)]
pub struct Follow {
    pub band: Band,
    /// The parameter has this value when the band is at 1.
    pub to: Vec<f64>,
}

impl Follow {
    /// Follows `band` up to the top of the parameter's range.
    pub fn to_the_top(band: Band, param: &Param) -> Self {
        let top = match &param.style {
            Style::Choice(choices) => choices.last().map_or(0.0, |choice| choice.value),
            _ if param.shape.number == Number::Bool => 1.0,
            _ => param.span()[1],
        };
        Self { band, to: vec![top; param.shape.components()] }
    }

    pub(super) fn read(param: &Param, written: &FollowSettings) -> Result<Option<Self>, Diagnostic> {
        let Some(band) = written.band else { return Ok(None) };
        Ok(Some(match &written.to {
            Some(to) => Self { band, to: param.accept(to)? },
            None => Self::to_the_top(band, param),
        }))
    }

    /// Returns the value of `param` when the band is at `level`. It would have the value `own` in silence.
    pub fn value(&self, param: &Param, own: &[f64], level: f64) -> Vec<f64> {
        if param.shape.number == Number::Bool || matches!(param.style, Style::Choice(_)) {
            return if level >= THRESHOLD { self.to.clone() } else { own.to_vec() };
        }
        let blend = |(own, to): (&f64, &f64)| {
            let value = own + (to - own) * level;
            if param.shape.number == Number::Float { value } else { value.round() }
        };
        own.iter().zip(&self.to).map(blend).collect()
    }

    /// Says whether a trigger fires, when the band has gone from one level to another.
    pub fn fires(&self, before: f64, now: f64) -> bool {
        match self.band {
            // These can have decayed past any threshold by the time that a slow frame sees them.
            Band::Pulse | Band::Beat => now > before,
            _ => before < THRESHOLD && now >= THRESHOLD,
        }
    }
}
