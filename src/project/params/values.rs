//! The values of a running sketch's parameters.

use std::collections::BTreeMap;

use super::{Param, Style};
use crate::base::diagnostic::{Diagnostic, quoted_list};

/// A sketch's parameters, with the values that have been moved.
#[derive(Clone, Debug, Default)]
pub struct Params {
    list: Vec<Param>,
    /// A moved value outlives a reload that drops its parameter, since that is often a typo.
    moved: BTreeMap<String, MovedValue>,
}

#[derive(Clone, Debug)]
struct MovedValue {
    /// This is the parameter as it was when the value was moved.
    basis: Param,
    value: Vec<f64>,
}

impl Params {
    /// Takes a new version's parameters. A moved value stays unless the source or `sketch.toml` now says something new.
    pub fn reload(&mut self, list: &[Param]) {
        for new in list {
            if let Some(MovedValue { basis, .. }) = self.moved.get(&new.name)
                && (basis.shape != new.shape || basis.default != new.default || basis.saved != new.saved)
            {
                self.moved.remove(&new.name);
            }
        }
        self.list = list.to_vec();
    }

    pub fn list(&self) -> &[Param] {
        &self.list
    }

    pub fn find(&self, name: &str) -> Option<&Param> {
        self.list.iter().find(|param| param.name == name)
    }

    /// Returns the value that every uniform with the name of `param` gets.
    pub fn value<'a>(&'a self, param: &'a Param) -> &'a [f64] {
        match self.moved.get(&param.name) {
            Some(moved) => &moved.value,
            None => param.resting_value(),
        }
    }

    /// Moves a parameter. Nothing happens if there is none of this name and size.
    pub fn set(&mut self, name: &str, value: Vec<f64>) {
        if let Some(param) = self.find(name)
            && param.shape.components() == value.len()
        {
            let basis = param.clone();
            self.moved.insert(name.into(), MovedValue { basis, value });
        }
    }

    /// Moves a parameter to a value as the command line writes it.
    pub fn set_from_text(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let Some(param) = self.find(name) else {
            let names = quoted_list(self.list.iter().map(|param| &param.name));
            let known = if self.list.is_empty() { "it has none".into() } else { format!("it has {names}") };
            return Err(Diagnostic::error(format!("the sketch has no parameter named `{name}`")).note(known));
        };
        let value = param.parse(text)?;
        self.set(name, value);
        Ok(())
    }

    pub fn has_pressed_trigger(&self) -> bool {
        self.moved.values().any(|moved| moved.basis.style == Style::Trigger)
    }

    pub fn release_triggers(&mut self) {
        self.moved.retain(|_, moved| moved.basis.style != Style::Trigger);
    }
}
