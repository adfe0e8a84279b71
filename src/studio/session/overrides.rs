//! Says so when a default is edited to no effect, because `sketch.toml` has a value that stands over it.

use std::collections::BTreeMap;

use super::toasts::Toasts;
use crate::project::params::{Param, Params};

/// The defaults of the version that ran last.
#[derive(Default)]
pub struct KnownDefaults(BTreeMap<String, Vec<f64>>);

impl KnownDefaults {
    pub fn note_version(&mut self, params: &Params, toasts: &mut Toasts) {
        for param in params.list() {
            let is_edited =
                self.0.insert(param.name.clone(), param.default.clone()).is_some_and(|old| old != param.default);
            if is_edited && let Some(reason) = overrider(param, params.look.as_deref()) {
                toasts.say(format!("`{}` does not follow the code, because {reason}", param.name));
            }
        }
    }
}

/// Returns a clause that says what stands over the default in the source, if anything does.
fn overrider(param: &Param, look: Option<&str>) -> Option<String> {
    if param.curve.is_some() {
        return Some("sketch.toml has keys for it".into());
    }
    let resting = param.resting_value(look);
    if resting == param.default {
        return None;
    }
    let value = param.to_toml(resting);
    Some(match look.filter(|look| param.looks.contains_key(*look)) {
        Some(look) => format!("the look `{look}` sets it to {value}"),
        None => format!("sketch.toml sets it to {value}"),
    })
}
