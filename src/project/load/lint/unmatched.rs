//! Warns of each name in `sketch.toml` or the request that matches nothing in any shader.

use std::cell::OnceCell;

use super::declared::{self, Wanted};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::load::compile::CompiledPass;
use crate::project::load::scan::Catalog;
use crate::project::params::{Param, aliases};
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{ControlKey, Keys, effect_names};
use crate::shader::{Binding, names};

pub fn unmatched_names(catalog: &mut Catalog, passes: &[CompiledPass], params: &[Param]) -> Vec<Diagnostic> {
    let mut check = NameCheck { catalog, passes, params, keys: OnceCell::new(), warnings: Vec::new() };
    check.value_tables();
    check.controls_table();
    check.shared_inputs();
    check.pass_inputs();
    check.storage_tables();
    check.text_tables();
    check.given_textures();
    check.warnings
}

/// One check of all the names. It has a method for each place where one can be written.
struct NameCheck<'a, 'load> {
    catalog: &'a mut Catalog<'load>,
    /// These are the passes that run.
    passes: &'a [CompiledPass],
    params: &'a [Param],
    keys: OnceCell<Option<Keys<'load>>>,
    warnings: Vec<Diagnostic>,
}

impl NameCheck<'_, '_> {
    fn value_tables(&mut self) {
        let sketch = self.catalog.sketch;
        for name in sketch.settings.params.keys() {
            self.require_parameter(name, &["params"], name);
        }
        for name in sketch.settings.animate.keys() {
            self.require_parameter(name, &["animate"], name);
        }
        for name in sketch.settings.follow.keys() {
            self.require_parameter(name, &["follow"], name);
        }
        for (look, values) in &sketch.settings.looks {
            for name in values.keys() {
                self.require_parameter(name, &["looks", look], name);
            }
        }
    }

    fn controls_table(&mut self) {
        let sketch = self.catalog.sketch;
        for key in sketch.settings.controls.keys() {
            let ControlKey { parameter, component } = ControlKey::parse(key);
            self.require_parameter(parameter, &["controls"], key);
            let Some(param) = self.params.iter().find(|param| param.name == parameter) else { continue };
            let count = param.shape.components();
            if let Some(component) = component
                && component >= count
            {
                let warning = Diagnostic::warning(format!("`{parameter}` has no component `{component}`"))
                    .at(self.span_of(&["controls", key]))
                    .note(format!("it is a {}, whose components run from 0 to {}", param.shape, count - 1));
                self.warnings.push(warning);
            }
        }
    }

    /// `key` is the key of `table` that names the parameter `name`.
    fn require_parameter(&mut self, name: &str, table: &[&str], key: &str) {
        if self.params.iter().any(|param| param.name == name) || self.is_of_idle_effect(name) {
            return;
        }
        let is_built_in = names::feed(name).is_some() && names::yielding(name).is_none();
        // A running struct lists all of its members, so one that is not among them is a typo.
        let is_wrong_member = self.params.iter().any(|param| aliases::root(&param.name) == aliases::root(name));
        if !is_built_in && !is_wrong_member && declared::anywhere(self.catalog, Wanted::Parameter, name) {
            return;
        }
        let warning =
            Diagnostic::warning(format!("[{}] names `{name}`, but no shader has such a parameter", table.join(".")));
        self.warn(warning, &[table, &[key]].concat(), name, self.params.iter().map(|param| param.name.as_str()));
    }

    /// An effect that is bypassed keeps its values, and there is nothing to check them against.
    fn is_of_idle_effect(&self, name: &str) -> bool {
        let Some(((outermost, _), (scope, _))) = name.split_once('/').zip(name.rsplit_once('/')) else { return false };
        let listed = effect_names(self.catalog.sketch.settings.effects.iter().map(|effect| effect.get_ref()));
        let is_in_scope = |param: &Param| param.name.rsplit_once('/').is_some_and(|(known, _)| known == scope);
        listed.iter().any(|effect| effect == outermost) && !self.params.iter().any(is_in_scope)
    }

    fn shared_inputs(&mut self) {
        let sketch = self.catalog.sketch;
        let known = input_names(self.passes.iter());
        for name in sketch.settings.inputs.names() {
            if !is_channel(name) && !known.contains(&name) && !declared::anywhere(self.catalog, Wanted::Input, name) {
                let warning = Diagnostic::warning(format!("[inputs] names `{name}`, but no shader has such a texture"));
                self.warn(warning, &["inputs", name], name, known.iter().copied().chain(names::CHANNELS));
            }
        }
    }

    fn pass_inputs(&mut self) {
        let sketch = self.catalog.sketch;
        for (pass, settings) in &sketch.settings.pass {
            let file = PassName::parse(pass.get_ref()).file;
            let known = input_names(self.passes.iter().filter(|running| running.scanned.name.file == file));
            for name in settings.inputs.names() {
                if is_channel(name)
                    || known.contains(&name)
                    || declared::in_file(self.catalog, &file, Wanted::Input, name)
                {
                    continue;
                }
                let message = format!("[pass.{pass}.inputs] names `{name}`, but that pass has no such texture");
                let path = ["pass", pass.get_ref(), "inputs", name];
                self.warn(Diagnostic::warning(message), &path, name, known.iter().copied().chain(names::CHANNELS));
            }
        }
    }

    fn storage_tables(&mut self) {
        let sketch = self.catalog.sketch;
        let declared = self.passes.iter().flat_map(|pass| &pass.scanned.stores);
        let known: Vec<String> = declared.map(|declared| declared.store.to_string()).collect();
        for name in sketch.settings.storage.keys() {
            if !known.contains(name)
                && !self.is_a_source(name)
                && !declared::anywhere(self.catalog, Wanted::Store, name)
            {
                let warning = Diagnostic::warning(format!("[storage] names `{name}`, but no shader has such a store"));
                self.warn(warning, &["storage", name], name, known.iter().map(String::as_str));
            }
        }
    }

    fn text_tables(&mut self) {
        let sketch = self.catalog.sketch;
        let known = input_names(self.passes.iter());
        for name in sketch.settings.text.keys() {
            if known.contains(&name.as_str()) || self.is_a_source(name) {
                continue;
            }
            if !declared::anywhere(self.catalog, Wanted::Input, name) {
                let warning = Diagnostic::warning(format!("[text] names `{name}`, but no shader has such a texture"));
                self.warn(warning, &["text", name], name, known.iter().copied());
            }
        }
    }

    fn given_textures(&mut self) {
        let request = self.catalog.request;
        let known = input_names(self.passes.iter());
        for (name, path) in &request.textures {
            if !known.contains(&name.as_str()) && !declared::anywhere(self.catalog, Wanted::Input, name) {
                let message = format!("{} is given to `{name}`, but no shader has such a texture", path.display());
                self.warnings.push(Diagnostic::warning(message).suggest(name, known.iter().copied()));
            }
        }
    }

    /// Returns whether an `[inputs]` table wires something to `name`.
    fn is_a_source(&self, name: &str) -> bool {
        self.catalog.sketch.settings.sources().any(|source| source == name)
    }

    /// Points `warning` at the key `path`, suggests whichever of `known` is nearest to `name`, and adds it.
    fn warn<'n>(&mut self, warning: Diagnostic, path: &[&str], name: &str, known: impl Iterator<Item = &'n str>) {
        self.warnings.push(warning.at(self.span_of(path)).suggest(name, known));
    }

    fn span_of(&self, path: &[&str]) -> Option<Span> {
        let sketch = self.catalog.sketch;
        self.keys.get_or_init(|| sketch.keys()).as_ref()?.span(path)
    }
}

/// Returns the names of the textures, samplers and stores of `passes`.
fn input_names<'a>(passes: impl Iterator<Item = &'a CompiledPass>) -> Vec<&'a str> {
    let mut known = Vec::new();
    for pass in passes {
        known.extend(declared::input_names(&pass.scanned));
        known.extend(pass.reads.iter().map(|read| read.name.as_str()));
        for binding in pass.shader.bindings() {
            if let Binding::Sampler(name) = binding {
                known.push(name);
            }
        }
    }
    known
}

/// A channel may be wired and not read. Imported shaders often have such, and it is no misspelling.
fn is_channel(name: &str) -> bool {
    names::CHANNELS.contains(&name)
}
