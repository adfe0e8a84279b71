//! Which control moves which parameter.
//!
//! A *slot* is one of a parameter's numbers, and is called `speed` or `tint/0`.

use std::collections::BTreeMap;

use super::Signal;
use crate::project::params::{Param, Params, Style};
use crate::project::sketch::settings::{ControlKey, ControlName};
use crate::shader::Number;

/// The slots that are bound otherwise than `sketch.toml` says, each with its control or with `None` if it was let go.
pub type BindingChanges = BTreeMap<String, Option<String>>;

pub fn slot_name(param: &Param, component: usize) -> String {
    if param.shape.components() == 1 { param.name.clone() } else { format!("{}/{component}", param.name) }
}

/// How the numbers of a signal are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SentAs {
    /// A bound control sends a share of the parameter's range.
    Share,
    /// An OSC address that names the parameter sends the value itself.
    Value,
}

/// The controls that are bound to slots, by `sketch.toml` or by learning.
#[derive(Debug, Default)]
pub struct Bindings {
    /// This is what `sketch.toml` says, from slots to controls.
    saved: BTreeMap<String, String>,
    changes: BindingChanges,
    /// The next control to move is bound to this slot.
    pub learning: Option<String>,
}

impl Bindings {
    /// Takes what `[controls]` now says. A change stays unless the file says something new of its slot.
    pub fn set_saved(&mut self, saved: BTreeMap<String, String>) {
        self.changes.retain(|slot, _| self.saved.get(slot) == saved.get(slot));
        self.saved = saved;
    }

    pub fn control(&self, slot: &str) -> Option<&str> {
        match self.changes.get(slot) {
            Some(changed) => changed.as_deref(),
            None => self.saved.get(slot).map(String::as_str),
        }
    }

    /// Binds `slot` to `control`, or lets it go with `None`.
    pub fn bind(&mut self, slot: String, control: Option<String>) {
        if self.saved.get(&slot) == control.as_ref() {
            self.changes.remove(&slot);
        } else {
            self.changes.insert(slot, control);
        }
    }

    pub fn changes(&self) -> &BindingChanges {
        &self.changes
    }

    /// Returns each bound slot with its control.
    fn bound(&self) -> impl Iterator<Item = (&str, &str)> {
        let learnt = self.changes.keys().filter(|slot| !self.saved.contains_key(*slot));
        self.saved.keys().chain(learnt).filter_map(|slot| Some((slot.as_str(), self.control(slot)?)))
    }

    pub fn needs_midi(&self) -> bool {
        self.bound().any(|(_, control)| !control.starts_with('/'))
    }

    /// Moves whatever `signal` is for, and returns the names of those parameters.
    pub fn apply(&mut self, signal: &Signal, params: &mut Params) -> Vec<String> {
        // A program change has no name in `sketch.toml`, so it cannot be learnt.
        if let Some(slot) = self.learning.take_if(|_| ControlName::try_from(signal.control.clone()).is_ok()) {
            self.bind(slot, Some(signal.control.clone()));
        }
        let mut moved = Vec::new();
        let mut is_bound = false;
        for (slot, control) in self.bound() {
            if control == signal.control {
                is_bound = true;
                moved.extend(set_slot(params, slot, &signal.values, SentAs::Share));
            }
        }
        if !is_bound && let Some(slot) = signal.control.strip_prefix('/') {
            moved.extend(set_slot(params, slot, &signal.values, SentAs::Value));
        }
        moved
    }
}

/// Sets the numbers from `slot` onwards, and returns the parameter's name if the sketch has it.
fn set_slot(params: &mut Params, slot: &str, sent: &[f64], sent_as: SentAs) -> Option<String> {
    let ControlKey { parameter: name, component } = ControlKey::parse(slot);
    let param = params.find(name)?;
    let mut value = params.value(param).to_vec();
    for (number, sent) in value.iter_mut().skip(component.unwrap_or(0)).zip(sent) {
        *number = fitted(param, *sent, sent_as);
    }
    params.set(name, value);
    Some(name.to_owned())
}

/// Turns a number that was sent into one that `param` can hold.
fn fitted(param: &Param, sent: f64, sent_as: SentAs) -> f64 {
    let number = param.shape.number;
    if param.style == Style::Trigger {
        return f64::from(sent > 0.0);
    }
    if number == Number::Bool {
        return f64::from(sent >= 0.5);
    }
    let share = sent.clamp(0.0, 1.0);
    let value = match (sent_as, &param.style) {
        (SentAs::Value, _) => sent,
        (SentAs::Share, Style::Choice(choices)) => choices[(share * (choices.len() - 1) as f64).round() as usize].value,
        (SentAs::Share, _) => {
            let [low, high] = param.span();
            low + share * (high - low)
        }
    };
    let value = if number == Number::Float { value } else { value.round() };
    number.value(number.bits(value))
}
