//! Which control moves which parameter.

use std::collections::BTreeMap;

use super::Signal;
use crate::project::params::{Param, Params, Style};
use crate::project::sketch::settings::ControlName;
use crate::shader::Number;

/// What a binding calls one of a parameter's numbers: `speed`, or `tint/0`.
pub fn slot_name(param: &Param, component: usize) -> String {
    if param.shape.components() == 1 { param.name.clone() } else { format!("{}/{component}", param.name) }
}

/// The parameter that a slot is in, and its component.
fn find<'a>(params: &'a Params, slot: &str) -> Option<(&'a Param, usize)> {
    let (name, component) = slot.split_once('/').unwrap_or((slot, "0"));
    Some((params.find(name)?, component.parse().ok()?))
}

#[derive(Debug, Default)]
pub struct Bindings {
    /// What `sketch.toml` says. These maps go from slots to controls.
    saved: BTreeMap<String, String>,
    current: BTreeMap<String, String>,
    /// The slot that the next control to move will be bound to.
    pub learning: Option<String>,
}

impl Bindings {
    /// Takes a new version's `[controls]`. What was learnt stays, unless the file now says something new of its slot.
    pub fn reload(&mut self, saved: &BTreeMap<String, ControlName>) {
        let saved: BTreeMap<String, String> =
            saved.iter().map(|(slot, control)| (slot.clone(), control.0.clone())).collect();
        self.current.retain(|slot, _| self.saved.get(slot) == saved.get(slot));
        self.current.extend(saved.clone().into_iter().filter(|(slot, control)| self.saved.get(slot) != Some(control)));
        self.saved = saved;
    }

    pub fn control(&self, slot: &str) -> Option<&str> {
        self.current.get(slot).map(String::as_str)
    }

    pub fn forget(&mut self, slot: &str) {
        self.current.remove(slot);
    }

    pub fn needs_midi(&self) -> bool {
        self.current.values().any(|control| !control.starts_with('/'))
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.current != self.saved
    }

    /// Moves whatever `signal` is for. Returns whether there was anything.
    pub fn apply(&mut self, signal: &Signal, params: &mut Params) -> bool {
        self.current.extend(self.learning.take().map(|slot| (slot, signal.control.clone())));
        let bound = self.current.iter().filter(|(_, control)| **control == signal.control);
        let mut slots: Vec<(&str, bool)> = bound.map(|(slot, _)| (slot.as_str(), true)).collect();
        if slots.is_empty() {
            slots.extend(signal.control.strip_prefix('/').map(|slot| (slot, false)));
        }
        let mut has_moved = false;
        for (slot, is_share) in slots {
            let Some((param, component)) = find(params, slot) else { continue };
            let (name, mut value) = (param.name.clone(), params.value(param).to_vec());
            for (number, sent) in value.iter_mut().skip(component).zip(&signal.values) {
                *number = fitted(param, *sent, is_share);
            }
            params.set(&name, value);
            has_moved = true;
        }
        has_moved
    }

    /// Makes `[controls]` say what is bound now, leaving alone each line that already does.
    pub fn write(&self, document: &mut toml_edit::DocumentMut) -> Result<(), &'static str> {
        if !self.has_unsaved_changes() {
            return Ok(());
        }
        let table = document.entry("controls").or_insert_with(toml_edit::table).as_table_like_mut();
        let table = table.ok_or("`controls` is not a table")?;
        for slot in self.saved.keys().filter(|slot| !self.current.contains_key(*slot)) {
            table.remove(slot);
        }
        for (slot, control) in self.current.iter().filter(|(slot, control)| self.saved.get(*slot) != Some(control)) {
            table.insert(slot, toml_edit::value(control));
        }
        Ok(())
    }
}

/// A bound control sends a share of the parameter's range; an address that names the parameter sends its value.
fn fitted(param: &Param, sent: f64, is_share: bool) -> f64 {
    let ([low, high], share) = (param.span(), sent.clamp(0.0, 1.0));
    match (&param.style, param.shape.number) {
        (Style::Trigger, _) => (sent > 0.0).into(),
        (_, Number::Bool) => (sent >= 0.5).into(),
        (Style::Choice(choices), _) if is_share => choices[(share * (choices.len() - 1) as f64).round() as usize].0,
        (_, number) => {
            let value = if is_share { low + share * (high - low) } else { sent };
            number.value(number.bits(if number == Number::Float { value } else { value.round() }))
        }
    }
}
