//! The Interactive Shader Format, versions 1 and 2, as its C++ host runs it.

use std::fmt::Write;
use std::sync::Arc;

use serde_json::Value;

use super::{Adapted, Context, Inputs, Recipe, is_identifier};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::json;
use crate::project::sketch::settings::{Blend, Count, Fallback, Format, InputTable, Mode, PassSettings, Resize};
use crate::shader::{Framing, Words};

/// The JSON in the file's first block comment.
fn header(file: &Arc<SourceFile>) -> Option<Span> {
    let start = file.text.find("/*")? + 2;
    let comment = &file.text[start..start + file.text[start..].find("*/")?];
    comment.trim_start().starts_with('{').then(|| Span::new(file, start..start + comment.len()))
}

pub fn recognise(words: &Words) -> bool {
    let has_keys = |span: Span| {
        ["\"INPUTS\"", "\"ISFVSN\"", "\"PASSES\"", "\"CATEGORIES\"", "\"CREDIT\"", "\"DESCRIPTION\""]
            .iter()
            .any(|key| span.text().contains(key))
    };
    header(words.file()).is_some_and(has_keys) && words.has("main")
}

/// Numbers are also written as strings and as bools.
fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or(value.as_bool().map(f64::from)).or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| (*number as f32).is_finite())
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(number).collect()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Anyone's label, with nothing in it that could end a comment or a list.
fn label(value: &Value) -> String {
    let text =
        value.as_str().map_or_else(|| number(value).map(|number| number.to_string()).unwrap_or_default(), String::from);
    text.replace(|c: char| c.is_control() || "\\,;".contains(c), " ")
}

/// The declaration of an input that becomes a control.
fn control(name: &str, kind: &str, input: &Value) -> Option<String> {
    let ([default, low, high], help) =
        (["DEFAULT", "MIN", "MAX"].map(|key| numbers(&input[key])), label(&input["LABEL"]));
    let range = |usual: Option<[f64; 2]>| {
        let stated = low.iter().copied().reduce(f64::min).zip(high.iter().copied().reduce(f64::max));
        stated.map(<[f64; 2]>::from).or(usual).map_or(String::new(), |[low, high]| format!("{low}..{high} "))
    };
    let vector = |usual: &[f64]| {
        usual
            .iter()
            .enumerate()
            .map(|(index, usual)| format!("{:?}", default.get(index).unwrap_or(usual)))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let (ty, value, hint) = match kind {
        "event" => ("bool", "false".into(), "trigger; ".into()),
        "bool" => ("bool", vector(&[0.0]), String::new()),
        "float" => (
            "float",
            vector(&[low.first().copied().unwrap_or(0.0).max(0.0)]),
            range(default.iter().all(|it| (0.0..=1.0).contains(it)).then_some([0.0, 1.0])),
        ),
        "point2D" => ("vec2", vector(&[0.0; 2]), range(None)),
        "color" => ("vec4", vector(&[0.0, 0.0, 0.0, 1.0]), "color ".into()),
        "long" => {
            let values = numbers(&input["VALUES"]);
            let choices: Vec<String> = values
                .iter()
                .zip(items(&input["LABELS"]))
                .map(|(value, name)| format!("{}={}", *value as i32, label(name)))
                .collect();
            (
                "int",
                vector(&[values.first().copied().unwrap_or(0.0)]),
                if choices.len() > 1 { choices.join(", ") + "; " } else { range(None) },
            )
        }
        _ => return None,
    };
    Some(format!("uniform {ty} {name} = {ty}({value}); // {hint}{help}\n"))
}

/// What all of a file's passes share.
struct Shared {
    header: Span,
    before: String,
    inputs: Inputs,
    helpers: Vec<Recipe>,
    samplers: Vec<String>,
}

impl Shared {
    fn fault(&self, message: String, about: &str) -> Diagnostic {
        let at = self.header.text().find(&format!("\"{about}\"")).map(|at| self.header.bytes.start + at);
        Diagnostic::error(message).at(Span::new(
            &self.header.file,
            at.map_or(self.header.bytes.start..self.header.bytes.start + 1, |at| at..at + about.len() + 2),
        ))
    }

    fn name<'v>(&self, value: &'v Value) -> Result<&'v str, Diagnostic> {
        let name = value.as_str().unwrap_or_default();
        is_identifier(name).then_some(name).ok_or_else(|| self.fault(format!("{value} cannot be a name in GLSL"), name))
    }

    fn declare_sampler(&mut self, ty: &str, name: &str) {
        if !self.samplers.iter().any(|known| known == name) {
            self.samplers.push(name.into());
            let macros = format!(
                "#define _{name}_imgSize IMG_SIZE({name})\n#define _{name}_imgRect vec4(0, 0, IMG_SIZE({name}))\n#define _{name}_flip false"
            );
            _ = writeln!(self.before, "uniform {ty} {name};\n{macros}");
        }
    }

    fn add_input(&mut self, context: &Context, input: &Value) -> Result<(), Diagnostic> {
        let (name, kind) = (self.name(&input["NAME"])?, input["TYPE"].as_str().unwrap_or_default());
        match kind {
            "image" => self.declare_sampler("sampler2D", name),
            "cube" => self.declare_sampler("samplerCube", name),
            "audio" | "audioFFT" => {
                let width = number(&input["MAX"]).map_or(1024, |most| most.clamp(1.0, 1024.0) as u32);
                let texel = "texture(iSpectrum, vec2(pixel.x / iResolution.x, 0.5))";
                let value = if kind == "audio" {
                    format!("vec4(0.5 + 0.5 * {texel}.aaa, 1)")
                } else {
                    format!("vec4({texel}.rrr, 1)")
                };
                self.helpers.push(context.table(name, [width, 1], Format::Rgba32f, "", &value));
                self.inputs = std::mem::take(&mut self.inputs).with(name, &context.part(name), InputTable::default());
                self.declare_sampler("sampler2D", name);
            }
            _ => {
                self.before += &control(name, kind, input)
                    .ok_or_else(|| self.fault(format!("ISF has no input type `{kind}`"), name))?
            }
        }
        Ok(())
    }

    /// `IMPORTED` is a map by name, or in version 1 a list.
    fn add_imports(&mut self, context: &mut Context, imported: &Value) -> Result<(), Diagnostic> {
        let by_name =
            imported.as_object().into_iter().flatten().map(|(name, import)| (Value::from(name.as_str()), import));
        for (name, import) in by_name.chain(items(imported).map(|import| (import["NAME"].clone(), import))) {
            let name = self.name(&name)?;
            let path = import["PATH"]
                .as_str()
                .ok_or_else(|| self.fault(format!("`{name}` needs one `PATH`; cube maps cannot be imported"), name))?;
            let table = InputTable {
                source: context.nearby(path),
                fallback: Fallback::StandIn(path.into()),
                ..InputTable::default()
            };
            self.inputs.named.insert(name.into(), table);
            self.declare_sampler("sampler2D", name);
        }
        Ok(())
    }

    /// Version 1 says under `PERSISTENT_BUFFERS` what version 2 says in the pass.
    fn settings(&self, pass: &Value, buffers: &Value) -> Result<PassSettings, Diagnostic> {
        let buffer = pass["TARGET"].as_str().map_or(&Value::Null, |target| &buffers[target]);
        let value = |key: &str| if pass[key].is_null() { &buffer[key] } else { &pass[key] };
        let sides = ["WIDTH", "HEIGHT"]
            .map(|key| value(key).as_str().map(String::from).or(number(value(key)).map(|side| side.to_string())));
        let formula = sides.iter().any(Option::is_some).then(|| {
            let [width, height] =
                [(&sides[0], "$WIDTH"), (&sides[1], "$HEIGHT")].map(|(side, usual)| side.as_deref().unwrap_or(usual));
            SizeFormula::parse([width, height])
                .map(Arc::new)
                .map_err(|side| self.fault(format!("cannot work out the size `{side}`"), side))
        });
        let is_float = number(value("FLOAT")).is_some_and(|flag| flag > 0.0);
        let format = Some(if is_float { Format::Rgba32f } else { Format::Rgba8 });
        Ok(PassSettings { formula: formula.transpose()?, format, resize: Resize::Stretch, ..PassSettings::default() })
    }
}

pub fn adapt(context: &mut Context, _: &Words) -> Result<Adapted, Diagnostic> {
    let missing =
        || Diagnostic::error("an ISF shader starts with JSON in a /* */ comment").at(Span::new(context.file, 0..0));
    let header = header(context.file).ok_or_else(missing)?;
    let described = json::parse_span(&header)?;
    let inputs = Inputs {
        other: InputTable { fallback: Fallback::StandIn(String::new()), ..InputTable::default() },
        ..Inputs::default()
    };
    let mut shared = Shared {
        header,
        before: include_str!("glsl/isf.glsl").into(),
        inputs,
        helpers: Vec::new(),
        samplers: Vec::new(),
    };
    items(&described["INPUTS"]).try_for_each(|input| shared.add_input(context, input))?;
    shared.add_imports(context, &described["IMPORTED"])?;

    let mut passes: Vec<&Value> = items(&described["PASSES"]).collect();
    passes.extend(passes.is_empty().then_some(&Value::Null));
    let targets = passes.iter().map(|pass| pass.get("TARGET").map(|target| shared.name(target)).transpose());
    let targets: Vec<Option<&str>> = targets.collect::<Result<_, _>>()?;
    targets.iter().flatten().for_each(|target| shared.declare_sampler("sampler2D", target));
    let name = |index: usize| match targets[index] {
        None if index + 1 == passes.len() => context.stem.into(),
        Some(target) if !targets[..index].contains(&Some(target)) => context.part(target),
        _ => context.part(&format!("pass {index}")),
    };
    let names: Vec<String> = (0..passes.len()).map(name).collect();
    let beside = context.file.path.with_extension("vs");
    let vertex =
        if context.files.exists(&beside) { Some(context.files.text(&beside)?) } else { context.vertex_file()? };

    let mut recipes = std::mem::take(&mut shared.helpers);
    for (index, pass) in passes.iter().enumerate() {
        let framing = |switch: &str| Framing {
            before: format!("{switch}int PASSINDEX = {index};\n{}", shared.before),
            version: Some(120),
            ..Framing::default()
        };
        let mut recipe = Recipe {
            name: names[index].clone(),
            framing: framing(""),
            inputs: shared.inputs.clone(),
            ..context.main(String::new())
        };
        recipe.settings = shared.settings(pass, &described["PERSISTENT_BUFFERS"])?;
        // A target holds what its latest pass drew, in this frame or else the last.
        for writer in (index..passes.len()).chain(0..index) {
            recipe.inputs = targets[writer]
                .into_iter()
                .fold(recipe.inputs, |inputs, target| inputs.with(target, &names[writer], InputTable::default()));
        }
        if let Some(file) = &vertex {
            recipe.vertex = Some((file.clone(), framing("#define WETPAINT_VERTEX\n")));
            (recipe.settings.mode, recipe.settings.count) = (Some(Mode::TriangleStrip), Some(Count(4)));
        }
        recipes.push(recipe);
    }
    if let Some(last) = names.last().filter(|last| *last != context.stem) {
        let show = context.helper(
            "show.glsl",
            "uniform sampler2D last; void mainImage(out vec4 c, vec2 p) { c = texture(last, p / iResolution.xy); }",
        );
        recipes.push(Recipe {
            name: context.stem.into(),
            inputs: Inputs::default().with("last", last, InputTable::default()),
            ..show
        });
    }
    // Hosts show the result over black, and many filters change only its alpha.
    recipes
        .last_mut()
        .into_iter()
        .for_each(|shown| (shown.settings.blend, shown.settings.format) = (Some(Blend::Alpha), Some(Format::Rgba8)));
    Ok(recipes.into())
}
