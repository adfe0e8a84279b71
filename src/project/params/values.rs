//! The values of a running sketch's parameters.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Curve, Param, Style};
use crate::base::diagnostic::{Diagnostic, quoted_list};
use crate::project::sketch::settings::Settings;

/// A sketch's parameters, with the chosen look and the values that have been moved.
#[derive(Clone, Debug, Default)]
pub struct Params {
    list: Vec<Param>,
    /// A moved value outlives a reload that drops its parameter, since that is often a typo.
    moved: BTreeMap<String, MovedValue>,
    pub look: Option<String>,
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
        let look = self.look.as_deref();
        for new in list {
            if let Some(MovedValue { basis, .. }) = self.moved.get(&new.name)
                && (basis.shape != new.shape
                    || basis.default != new.default
                    || basis.saved != new.saved
                    || basis.resting_value(look) != new.resting_value(look)
                    || basis.curve != new.curve)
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

    /// Chooses one of the looks of `settings`, or none.
    pub fn choose_look(&mut self, look: Option<&str>, settings: &Settings) -> Result<(), Diagnostic> {
        if let Some(name) = look
            && !settings.looks.contains_key(name)
        {
            let names = quoted_list(settings.looks.keys());
            let known = if settings.looks.is_empty() { "it has none".into() } else { format!("it has {names}") };
            return Err(Diagnostic::error(format!("the sketch has no look named `{name}`")).note(known));
        }
        self.look = look.map(String::from);
        Ok(())
    }

    /// Returns the value that `param` has, leaving its keys aside.
    pub fn value<'a>(&'a self, param: &'a Param) -> &'a [f64] {
        match self.moved.get(&param.name) {
            Some(moved) => &moved.value,
            None => param.resting_value(self.look.as_deref()),
        }
    }

    /// Returns the keys of `param`, unless a moved control overrules them.
    pub fn curve<'a>(&self, param: &'a Param) -> Option<&'a Curve> {
        if self.moved.contains_key(&param.name) { None } else { param.curve.as_ref() }
    }

    /// Returns the value of `param`, or `None` while it follows its keys.
    pub fn fixed_value<'a>(&'a self, param: &'a Param) -> Option<&'a [f64]> {
        self.curve(param).is_none().then(|| self.value(param))
    }

    /// Returns the value that `param` has when `iTime` is `time_secs`. A trigger's keys are presses, and not values.
    pub fn value_at<'a>(&'a self, param: &'a Param, time_secs: f64) -> Cow<'a, [f64]> {
        match self.curve(param) {
            Some(curve) if param.style != Style::Trigger => curve.value_at(time_secs).into(),
            _ => self.value(param).into(),
        }
    }

    /// Returns whether `param` changes by itself as time passes.
    pub fn is_in_motion(&self, param: &Param) -> bool {
        self.curve(param).is_some() || param.follow.is_some()
    }

    pub fn has_motion(&self) -> bool {
        self.list.iter().any(|param| self.is_in_motion(param))
    }

    /// Forgets that a parameter was moved.
    pub fn release(&mut self, name: &str) {
        self.moved.remove(name);
    }

    /// Gives a parameter the keys that the next version will have, so that it shows them without waiting for that.
    pub fn set_curve(&mut self, name: &str, curve: Option<Curve>) {
        if let Some(param) = self.list.iter_mut().find(|param| param.name == name) {
            param.curve = curve;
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
