//! Describes the parameters, with their looks and their keys.

use std::collections::BTreeMap;

use super::words;
use crate::project::params::{Param, Params, Style};
use crate::project::sketch::settings::Settings;
use crate::publish::bundle::{Cargo, Feature};
use crate::publish::manifest::{FollowEntry, ParamEntry};

pub fn entries(params: &Params, cargo: &mut Cargo) -> Vec<ParamEntry> {
    let entries: Vec<ParamEntry> = params.list().iter().map(|param| entry(param, params)).collect();
    if entries.iter().any(|entry| !entry.keys.is_empty()) {
        cargo.features.insert(Feature::Animation);
    }
    entries
}

fn entry(param: &Param, params: &Params) -> ParamEntry {
    let (style, menu) = match &param.style {
        Style::Plain => ("slider", Vec::new()),
        Style::Color => ("color", Vec::new()),
        Style::Trigger => ("trigger", Vec::new()),
        Style::Choice(items) => ("menu", items.iter().map(|item| (item.value, item.label.clone())).collect()),
    };
    let is_set = params.value(param) != param.resting_value(params.look.as_deref()) && param.style != Style::Trigger;
    ParamEntry {
        name: param.name.clone(),
        number: words::number(param.shape.number),
        value: if is_set { params.value(param) } else { param.resting_value(None) }.to_vec(),
        is_set,
        style,
        range: param.span(),
        menu,
        help: param.help.clone(),
        keys: params.curve(param).map(|curve| curve.keys().to_vec()).unwrap_or_default(),
        follow: param.follow.as_ref().map(|follow| FollowEntry { band: follow.band.name(), to: follow.to.clone() }),
    }
}

/// Returns the values of each look, by the names of their parameters.
pub fn looks(params: &Params, settings: &Settings) -> BTreeMap<String, BTreeMap<String, Vec<f64>>> {
    let mut looks = BTreeMap::new();
    for look in settings.looks.keys() {
        let value_of = |param: &Param| Some((param.name.clone(), param.looks.get(look)?.clone()));
        looks.insert(look.clone(), params.list().iter().filter_map(value_of).collect());
    }
    looks
}
