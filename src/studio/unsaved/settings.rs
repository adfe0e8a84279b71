//! Reads and writes the lines of `sketch.toml` that the window can set. Every other line keeps its bytes.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml_edit::{DocumentMut, Item, RawString, TableLike, Value};

use super::motion;
use super::values::{ControlValues, StatedValues};
use crate::project::camera;
use crate::project::sketch::settings::{ControlName, numbers};
use crate::studio::control::BindingChanges;

/// The reason why a file cannot be updated.
pub type Refusal = &'static str;

/// What the tables about parameters say.
pub struct Stated {
    pub values: StatedValues,
    pub looks: BTreeMap<String, StatedValues>,
    pub animate: BTreeMap<String, toml::Value>,
    /// This maps slots to controls.
    pub bindings: BTreeMap<String, String>,
}

impl Stated {
    /// Returns `None` for a text that is half typed. A fault elsewhere in the file does not matter here.
    pub fn parse(text: &str) -> Option<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct ControlTables {
            params: BTreeMap<String, toml::Value>,
            looks: BTreeMap<String, BTreeMap<String, toml::Value>>,
            animate: BTreeMap<String, toml::Value>,
            camera: BTreeMap<String, toml::Value>,
            controls: BTreeMap<String, ControlName>,
        }

        let ControlTables { mut params, looks, animate, mut camera, controls } = toml::from_str(text).ok()?;
        for parameter in camera::PARAMETERS {
            if let Some(value) = camera.remove(parameter.key) {
                params.entry(parameter.name.into()).or_insert(value);
            }
        }
        let numbers_in = |table: BTreeMap<String, toml::Value>| -> StatedValues {
            table.into_iter().map(|(name, value)| (name, numbers(&value).unwrap_or_default())).collect()
        };
        Some(Self {
            values: numbers_in(params),
            looks: looks.into_iter().map(|(name, table)| (name, numbers_in(table))).collect(),
            animate,
            bindings: controls.into_iter().map(|(slot, control)| (slot, control.0)).collect(),
        })
    }
}

/// Returns a top-level table, which is made if it is not there.
pub fn table<'a>(document: &'a mut DocumentMut, name: &str) -> Option<&'a mut dyn TableLike> {
    document.entry(name).or_insert_with(toml_edit::table).as_table_like_mut()
}

/// Sets `key`, and keeps the comments around its old value.
pub fn set(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

fn has_comment(table: &dyn TableLike, key: &str) -> bool {
    let Some((key, item)) = table.get_key_value(key) else { return false };
    let before = key.leaf_decor().prefix();
    let after = item.as_value().and_then(|value| value.decor().suffix());
    [before, after].into_iter().flatten().filter_map(RawString::as_str).any(|text| text.contains('#'))
}

/// Writes each unsaved value where it will be seen again: as a key, in the chosen look, or else under `[params]` or
/// `[camera]`.
///
/// A default needs no line in `[params]`, unless that line has a comment.
pub fn write_values(document: &mut DocumentMut, values: &ControlValues) -> Result<(), Refusal> {
    for (name, moved) in values.unsaved() {
        if let Some(secs) = moved.key_secs {
            motion::write_key(document, name, secs, moved.to_toml()?)?;
            continue;
        }
        if let Some(look) = &values.look {
            set(motion::look_table(document, look)?, name, moved.to_toml()?);
            continue;
        }
        let is_in_params = document.get("params").is_some_and(|params| params.get(name).is_some());
        if let Some(key) = camera::key_of(name)
            && !is_in_params
        {
            set(table(document, "camera").ok_or("`camera` is not a table")?, key, moved.to_toml()?);
            continue;
        }
        let params = table(document, "params").ok_or("`params` is not a table")?;
        if values.is_default(name, moved) && !has_comment(params, name) {
            params.remove(name);
        } else {
            set(params, name, moved.to_toml()?);
        }
    }
    Ok(())
}

pub fn write_bindings(document: &mut DocumentMut, changes: &BindingChanges) -> Result<(), Refusal> {
    for (slot, control) in changes {
        let controls = table(document, "controls").ok_or("`controls` is not a table")?;
        match control {
            Some(control) => set(controls, slot, control.into()),
            None => _ = controls.remove(slot),
        }
    }
    Ok(())
}

/// Feeds `texture` from `source` in every pass, as a dropped picture does.
pub fn write_input(document: &mut DocumentMut, texture: &str, source: &str) -> Result<(), Refusal> {
    set(table(document, "inputs").ok_or("`inputs` is not a table")?, texture, source.into());
    let Some(passes) = document.get_mut("pass").and_then(Item::as_table_like_mut) else { return Ok(()) };
    for (_, pass) in passes.iter_mut() {
        // Indexing an item would make the table that it looks for.
        let inputs = pass.as_table_like_mut().and_then(|pass| pass.get_mut("inputs"));
        if let Some(inputs) = inputs.and_then(Item::as_table_like_mut)
            && inputs.contains_key(texture)
        {
            set(inputs, texture, source.into());
        }
    }
    Ok(())
}

pub fn write_audio(document: &mut DocumentMut, source: &str) {
    set(document.as_table_mut(), "audio", source.into());
}
