//! The controls that the user has moved.
//!
//! Whether a value is saved is judged against the newest text of `sketch.toml`, and never against the running version,
//! which is out of date for as long as a shader is broken.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::project::params::{Param, Params, Style};

/// The numbers of each parameter that `[params]` or the chosen look names.
pub type StatedValues = BTreeMap<String, Vec<f64>>;

/// A moved control, with all that is needed to save it while no version of the sketch runs.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ControlValue {
    pub value: Vec<f64>,
    /// This is the value as `sketch.toml` writes it.
    pub toml: String,
    /// This is what the shader's source said when the control was moved.
    default: Vec<f64>,
    /// The parameter has keys, so the value is saved as a key at this time.
    #[serde(default)]
    pub key_secs: Option<f64>,
}

impl ControlValue {
    pub fn to_toml(&self) -> Result<toml_edit::Value, &'static str> {
        self.toml.parse().map_err(|_| "a value cannot be written as TOML")
    }
}

#[derive(Clone, Debug)]
struct Tracked {
    moved: ControlValue,
    /// This is what `[params]` said at the move. While it says anything else, the user has typed something newer.
    stated: Option<Vec<f64>>,
    /// A reload has dropped the parameter. The value waits, since that may have been a typo.
    is_dropped: bool,
}

/// Every control that has been moved since the sketch was opened, saved or not.
#[derive(Clone, Debug, Default)]
pub struct ControlValues {
    /// This look is chosen, and the values are saved in it.
    pub look: Option<String>,
    tracked: BTreeMap<String, Tracked>,
    stated: StatedValues,
    /// These are the defaults of the running version's parameters.
    defaults: BTreeMap<String, Vec<f64>>,
}

/// Compares as the GPU would. A colour may leave out an alpha of 1.
fn is_same(value: &[f64], stated: &[f64]) -> bool {
    let narrowed = |numbers: &[f64]| numbers.iter().map(|number| *number as f32).collect::<Vec<f32>>();
    let mut stated = narrowed(stated);
    if stated.len() == 3 && value.len() == 4 {
        stated.push(1.0);
    }
    narrowed(value) == stated
}

impl ControlValues {
    /// Takes what `[params]` now says.
    pub fn set_stated(&mut self, stated: StatedValues) {
        for (name, tracked) in &mut self.tracked {
            // This is how a save comes back, and it must not count as something newer than a later move.
            if let Some(now) = stated.get(name)
                && is_same(&tracked.moved.value, now)
            {
                tracked.stated = Some(now.clone());
            } else if !stated.contains_key(name) && tracked.moved.value == tracked.moved.default {
                tracked.stated = None;
            }
        }
        self.stated = stated;
    }

    /// Notes that the user has given `param` this value, when `iTime` was `time_secs`. A trigger is an event, and is not kept.
    pub fn note_moved(&mut self, param: &Param, value: &[f64], time_secs: f64) {
        if param.style != Style::Trigger && value.iter().all(|number| number.is_finite()) {
            let toml = param.to_toml(value).to_string();
            let key_secs = param.curve.is_some().then_some(time_secs);
            self.track(
                param.name.clone(),
                ControlValue { value: value.to_vec(), toml, default: param.default.clone(), key_secs },
            );
        }
    }

    pub fn track(&mut self, name: String, moved: ControlValue) {
        let stated = self.stated.get(&name).cloned();
        self.tracked.insert(name, Tracked { moved, stated, is_dropped: false });
    }

    pub fn forget(&mut self, name: &str) {
        self.tracked.remove(name);
    }

    /// Forgets every moved control, and returns their names.
    pub fn forget_all(&mut self) -> Vec<String> {
        std::mem::take(&mut self.tracked).into_keys().collect()
    }

    /// Lists the moved controls that stand for keys, each with its key's time.
    pub fn pending_keys(&self) -> Vec<(String, f64, ControlValue)> {
        self.in_force().filter_map(|(name, moved)| Some((name.clone(), moved.key_secs?, moved.clone()))).collect()
    }

    /// Takes a new version's parameters. A value gives way if the source or `sketch.toml` now says something new.
    pub fn note_version(&mut self, params: &[Param]) {
        let defaults: BTreeMap<_, _> = params.iter().map(|param| (param.name.clone(), param.default.clone())).collect();
        self.tracked.retain(|name, tracked| {
            let old = self.defaults.get(name);
            let Some(new) = defaults.get(name) else {
                tracked.is_dropped |= old.is_some();
                return true;
            };
            let was_known = old.is_some() || tracked.is_dropped;
            tracked.is_dropped = false;
            let has_new_default = was_known && old != Some(new) && *new != tracked.moved.default;
            !has_new_default && tracked.stated.as_ref() == self.stated.get(name)
        });
        self.defaults = defaults;
    }

    /// Returns the values that nothing newer has overruled.
    fn in_force(&self) -> impl Iterator<Item = (&String, &ControlValue)> {
        self.tracked
            .iter()
            .filter(|(name, tracked)| !tracked.is_dropped && tracked.stated.as_ref() == self.stated.get(*name))
            .map(|(name, tracked)| (name, &tracked.moved))
    }

    /// Sets each moved value in `params`, which forgets one whenever a save comes back to it as a reload.
    pub fn apply(&self, params: &mut Params) {
        params.look.clone_from(&self.look);
        for (name, moved) in self.in_force() {
            params.set(name, moved.value.clone());
        }
    }

    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &ControlValue)> {
        self.in_force().filter(|(name, moved)| match self.stated.get(*name) {
            _ if moved.key_secs.is_some() => true,
            Some(stated) => !is_same(&moved.value, stated),
            None => !self.is_default(name, moved),
        })
    }

    /// Says whether the sketch would start with this value if `[params]` did not name it.
    pub fn is_default(&self, name: &str, moved: &ControlValue) -> bool {
        is_same(&moved.value, self.defaults.get(name).unwrap_or(&moved.default))
    }

    /// Lists the parameters that something other than a control has set, such as `--set`.
    pub fn set_elsewhere<'a>(&self, params: &'a Params) -> Vec<&'a Param> {
        let is_set_elsewhere = |param: &&Param| {
            param.style != Style::Trigger
                && !self.tracked.contains_key(&param.name)
                && params.value(param) != param.resting_value(params.look.as_deref())
        };
        params.list().iter().filter(is_set_elsewhere).collect()
    }
}
