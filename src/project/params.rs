//! Parameters: the uniforms that the host does not feed, their current values, and saving them.

use std::collections::BTreeMap;

use crate::base::diagnostic::{Diagnostic, quoted_list};
use crate::project::plan::Pass;
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::numbers;
use crate::shader::{Number, Provider, Shape};

/// One control. Uniforms of the same name in several passes share it.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    pub name: String,
    pub shape: Shape,
    /// What the shader's source says.
    pub default: Vec<f64>,
    /// What `sketch.toml` says.
    pub saved: Option<Vec<f64>>,
    /// From a comment such as `// 0..10`.
    pub range: Option<[f64; 2]>,
    pub style: Style,
    /// The rest of the comment.
    pub help: String,
}

/// The kind of control that a comment asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Style {
    Plain,
    Color,
    /// A bool that is true for one frame.
    Trigger,
    /// Values and their labels, from a comment such as `// 0=Add, 1=Multiply`.
    Choice(Vec<(f64, String)>),
}

impl Style {
    /// With the length of the part of `comment` that says so.
    fn hinted(shape: Shape, comment: &str) -> Option<(Self, usize)> {
        let first_word = comment.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let list = comment.split(';').next().unwrap_or_default();
        let choice = |item: &str| {
            item.split_once('=')
                .and_then(|(value, label)| Some((f64::from(value.trim().parse::<i32>().ok()?), label.trim().into())))
        };
        match (&*first_word.to_lowercase(), shape.number, shape.components()) {
            ("color" | "colour", Number::Float, _) if shape.width >= 3 && shape.columns == 1 => {
                Some((Self::Color, first_word.len()))
            }
            ("trigger", Number::Bool, 1) if list.trim().len() == first_word.len() => Some((Self::Trigger, list.len())),
            (_, Number::Int | Number::Uint, 1) if list.contains(',') => {
                Some((Self::Choice(list.split(',').map(choice).collect::<Option<_>>()?), list.len()))
            }
            _ => None,
        }
    }
}

impl Param {
    fn new(name: &str, shape: Shape, default: &[f64], comment: &str) -> Self {
        let hint_length = comment.find("..").map_or(0, |dots| {
            let high = comment[dots + 2..].trim_start_matches([' ', '=']);
            comment.len() - high.len() + high.find([' ', ',', ':', ';']).unwrap_or(high.len())
        });
        let range = comment[..hint_length].split_once("..").and_then(|(low, high)| {
            let [low, high] = [low, high]
                .map(|bound| bound.trim_matches([' ', '=']).parse::<f64>().ok().filter(|bound| bound.is_finite()));
            Some([low?, high?])
        });
        let (style, hint_length) =
            Style::hinted(shape, comment).unwrap_or((Style::Plain, range.map_or(0, |_| hint_length)));
        let help = comment[hint_length..].trim_start_matches([' ', ',', ':', ';']).into();
        Self { name: name.into(), shape, default: default.to_vec(), saved: None, range, style, help }
    }

    /// The author's range, or else one that puts the default in the middle.
    pub fn span(&self) -> [f64; 2] {
        let reach = match 2.0 * self.default.iter().fold(0.0, |most: f64, value| most.max(value.abs())) {
            reach if self.shape.number != Number::Float => reach.max(10.0),
            reach if reach == 0.0 || self.style == Style::Color => 1.0,
            reach => reach,
        };
        self.range.unwrap_or([if self.default.iter().any(|value| *value < 0.0) { -reach } else { 0.0 }, reach])
    }

    /// Reads a value for this parameter. A colour may leave out its alpha.
    fn accept(&self, value: &toml::Value) -> Result<Vec<f64>, Diagnostic> {
        let mut values = numbers(value).unwrap_or_default();
        if value.is_str() && values.len() == 3 && self.shape.components() == 4 {
            values.push(1.0);
        }
        let fits = |value: &f64| match self.shape.number {
            Number::Float => true,
            Number::Int => f64::from(*value as i32) == *value,
            Number::Uint => f64::from(*value as u32) == *value,
            Number::Bool => [0.0, 1.0].contains(value),
        };
        if values.len() == self.shape.components() && values.iter().all(fits) {
            return Ok(values);
        }
        let example = self.to_toml(&self.default);
        Err(Diagnostic::error(format!("`{}` needs a value of type {}, such as {example}", self.name, self.shape)))
    }

    fn to_toml(&self, values: &[f64]) -> toml_edit::Value {
        let scalar = |value: &f64| match self.shape.number {
            // The GPU gets 32 bits, so further digits would be noise.
            Number::Float => (*value as f32).to_string().parse().unwrap_or(*value).into(),
            Number::Int | Number::Uint => toml_edit::Value::from(*value as i64),
            Number::Bool => (*value != 0.0).into(),
        };
        let vector =
            |values: &[f64]| if let [value] = values { scalar(value) } else { values.iter().map(scalar).collect() };
        match self.shape {
            Shape { columns: 1, length: None, .. } => vector(values),
            _ => values.chunks(self.shape.width).map(vector).collect(),
        }
    }
}

/// The parameters of every pass, in the order that they are declared.
pub fn collect<'a>(passes: impl IntoIterator<Item = &'a Pass>, sketch: &Sketch) -> Result<Vec<Param>, Diagnostic> {
    let mut params: Vec<Param> = Vec::new();
    for uniform in passes.into_iter().flat_map(|pass| pass.shader.stages()).flat_map(|stage| &stage.uniforms) {
        let Provider::Parameter { default, comment } = &uniform.provider else { continue };
        if params.iter().all(|param| param.name != uniform.name) {
            let mut param = Param::new(&uniform.name, uniform.shape, default, comment);
            let saved = sketch.settings.params.get(&param.name);
            param.saved = saved
                .map(|value| param.accept(value.get_ref()).map_err(|fault| fault.at(sketch.span_of(value))))
                .transpose()?;
            params.push(param);
        }
    }
    Ok(params)
}

/// A sketch's parameters with the values that the user has moved.
#[derive(Clone, Debug, Default)]
pub struct Params {
    list: Vec<Param>,
    /// Each with the parameter as it was when moved. It outlives a reload that drops the parameter by a typo.
    moved: BTreeMap<String, (Param, Vec<f64>)>,
}

impl Params {
    /// Takes a new version's parameters. A moved value stays unless the source or `sketch.toml` now says something new.
    pub fn reload(&mut self, list: &[Param]) {
        let same_basis =
            |old: &Param, new: &Param| (old.shape, &old.default, &old.saved) == (new.shape, &new.default, &new.saved);
        self.moved
            .retain(|name, (old, _)| list.iter().find(|new| new.name == *name).is_none_or(|new| same_basis(old, new)));
        self.list = list.to_vec();
    }

    pub fn list(&self) -> &[Param] {
        &self.list
    }

    pub fn find(&self, name: &str) -> Option<&Param> {
        self.list.iter().find(|param| param.name == name)
    }

    /// The value that takes the place of the shader's default, if there is one.
    pub fn chosen(&self, name: &str) -> Option<&[f64]> {
        self.moved.get(name).map(|(_, value)| value.as_slice()).or_else(|| self.find(name)?.saved.as_deref())
    }

    pub fn value<'a>(&'a self, param: &'a Param) -> &'a [f64] {
        self.chosen(&param.name).unwrap_or(&param.default)
    }

    pub fn has_unsaved_changes(&self) -> bool {
        self.list.iter().any(|param| self.value(param) != param.saved.as_ref().unwrap_or(&param.default))
    }

    pub fn set(&mut self, name: &str, value: Vec<f64>) {
        if let Some(param) = self.find(name).filter(|param| param.shape.components() == value.len()).cloned() {
            self.moved.insert(name.into(), (param, value));
        }
    }

    pub fn has_pressed_trigger(&self) -> bool {
        self.moved.values().any(|(param, _)| param.style == Style::Trigger)
    }

    pub fn release_triggers(&mut self) {
        self.moved.retain(|_, (param, _)| param.style != Style::Trigger);
    }

    /// Sets a value as the command line writes it: `2.5`, `true`, `1,0.5,0`, `[1, 0.5, 0]` or `#ff8000`.
    pub fn set_from_text(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let param = self.find(name).ok_or_else(|| {
            let names = quoted_list(self.list.iter().map(|param| &param.name));
            let known = if self.list.is_empty() { "it has none".into() } else { format!("it has {names}") };
            Diagnostic::error(format!("the sketch has no parameter named `{name}`")).note(known)
        })?;
        let part = |part: &str| {
            part.parse().map(toml::Value::Float).or(part.parse().map(toml::Value::Boolean)).unwrap_or(part.into())
        };
        let mut parts: Vec<toml::Value> =
            text.split([',', '[', ']', '(', ')', ' ']).filter(|part| !part.is_empty()).map(part).collect();
        let value = param.accept(&if parts.len() == 1 { parts.remove(0) } else { parts.into() })?;
        self.set(name, value);
        Ok(())
    }

    /// Writes each value that is not its default under `[params]`, leaving the rest of the file as it is.
    pub fn write(&self, document: &mut toml_edit::DocumentMut) -> Result<(), &'static str> {
        let table = document.entry("params").or_insert_with(toml_edit::table).as_table_like_mut();
        let table = table.ok_or("`params` is not a table")?;
        for param in &self.list {
            let value = self.value(param);
            let mut new = param.to_toml(value);
            let is_commented = |decor: Option<&toml_edit::RawString>| {
                decor.and_then(|text| text.as_str()).is_some_and(|text| text.contains('#'))
            };
            let commented = table.get_key_value(&param.name).is_some_and(|(key, old)| {
                is_commented(key.leaf_decor().prefix())
                    || is_commented(old.as_value().and_then(|old| old.decor().suffix()))
            });
            match table.get_mut(&param.name).and_then(toml_edit::Item::as_value_mut) {
                Some(_) if param.saved.as_deref() == Some(value) => {}
                Some(old) if value != param.default || commented => {
                    *new.decor_mut() = old.decor().clone();
                    *old = new;
                }
                Some(_) => drop(table.remove(&param.name)),
                None if value != param.default => drop(table.insert(&param.name, new.into())),
                None => {}
            }
        }
        Ok(())
    }
}
