//! The values of a running sketch's parameters.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, RawString, TableLike};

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

    /// Returns the value for every uniform called `name`, or `None` if there is no such parameter.
    pub fn chosen(&self, name: &str) -> Option<&[f64]> {
        match self.moved.get(name) {
            Some(moved) => Some(&moved.value),
            None => self.find(name).map(Param::resting_value),
        }
    }

    pub fn value<'a>(&'a self, param: &'a Param) -> &'a [f64] {
        self.chosen(&param.name).unwrap_or(&param.default)
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.list.iter().any(|param| self.value(param) != param.resting_value())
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

    /// Writes each value that is not its default under `[params]`, leaving the rest of the file as it is.
    pub fn write(&self, document: &mut DocumentMut) -> Result<(), &'static str> {
        let table = document.entry("params").or_insert_with(toml_edit::table).as_table_like_mut();
        let table = table.ok_or("`params` is not a table")?;
        for param in &self.list {
            write_value(table, param, self.value(param));
        }
        Ok(())
    }
}

fn write_value(table: &mut dyn TableLike, param: &Param, value: &[f64]) {
    let is_default = value == param.default;
    let has_comment = has_comment(table, &param.name);
    let mut new = param.to_toml(value);
    match table.get_mut(&param.name).and_then(toml_edit::Item::as_value_mut) {
        Some(_) if param.saved.as_deref() == Some(value) => {}
        Some(_) if is_default && !has_comment => {
            table.remove(&param.name);
        }
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None if is_default => {}
        None => {
            table.insert(&param.name, new.into());
        }
    }
}

/// Returns whether removing the line of `name` would take a comment with it.
fn has_comment(table: &dyn TableLike, name: &str) -> bool {
    let Some((key, item)) = table.get_key_value(name) else { return false };
    let above = key.leaf_decor().prefix();
    let after = item.as_value().and_then(|value| value.decor().suffix());
    [above, after].into_iter().flatten().filter_map(RawString::as_str).any(|text| text.contains('#'))
}
