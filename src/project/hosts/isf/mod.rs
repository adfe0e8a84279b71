//! The Interactive Shader Format, versions 1 and 2, as its C++ host runs it.
//!
//! The file is compiled once for each entry of `PASSES`, with `PASSINDEX` as a constant.

mod controls;
mod header;
mod inputs;

use std::sync::Arc;

use serde_json::Value;

use super::json::{items, number};
use super::{AdaptedFile, AdaptedPass, Context, Evidence, Host, HostInput, Rules, StageText};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::project::sketch::PassName;
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::settings::{Blend, Count, Format, Mode, Resize};
use crate::shader::{Framing, Language, Words};
use header::IsfHeader;
use inputs::SharedInputs;

pub const RULES: Rules = Rules {
    host: Host::Isf,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "the JSON declares the inputs and passes, and the picture is 8-bit and blended over black by its alpha",
};

const HEADER_KEYS: [&str; 6] = ["ISFVSN", "INPUTS", "PASSES", "CATEGORIES", "CREDIT", "DESCRIPTION"];

const SHOW_LAST_TARGET: &str =
    "uniform sampler2D last; void mainImage(out vec4 c, vec2 p) { c = texture(last, p / iResolution.xy); }";

/// One entry of `PASSES`.
struct IsfPass<'a> {
    name: PassName,
    /// The shader reads this pass's result by this name.
    target: Option<&'a str>,
    json: &'a Value,
}

fn evidence(words: &Words) -> Vec<Evidence> {
    let Some(comment) = IsfHeader::find(words.file()) else { return Vec::new() };
    match HEADER_KEYS.iter().find_map(|key| header::string_in(&comment, key)) {
        Some(key) if words.has("main") => vec![Evidence::new(key, "its first comment is that format's JSON")],
        _ => Vec::new(),
    }
}

fn adapt(context: &mut Context, _: &Words) -> Result<AdaptedFile, Diagnostic> {
    let header = IsfHeader::read(context.file)?;
    let mut shared = SharedInputs::read(context, &header)?;
    let listed = listed_passes(context, &header)?;
    for target in listed.iter().filter_map(|pass| pass.target) {
        shared.declare_sampler("sampler2D", target);
    }
    let vertex_file = vertex_file(context)?;

    let mut passes = shared.audio_passes;
    for (index, isf_pass) in listed.iter().enumerate() {
        let prelude = format!("int PASSINDEX = {index};\n{}{}", include_str!("../glsl/isf.glsl"), shared.declarations);
        let mut pass = context.own_pass(String::new());
        pass.name = Some(isf_pass.name.clone());
        if let Some(file) = &vertex_file {
            let framing = framing(format!("#define WETPAINT_VERTEX\n{prelude}"));
            pass.vertex = Some(StageText { file: file.clone(), framing });
            pass.settings.mode = Some(Mode::TriangleStrip);
            pass.settings.count = Some(Count(4));
        }
        pass.main.framing = framing(prelude);
        describe_target(&mut pass, isf_pass, &header)?;

        // A target holds what its latest pass drew, in this frame or else in the last. Later entries win.
        pass.inputs = shared.wiring.clone();
        for writer in listed[index..].iter().chain(&listed[..index]) {
            if let Some(target) = writer.target {
                pass.inputs.set(target, HostInput::pass(&writer.name));
            }
        }
        passes.push(pass);
    }

    if let Some(last) = listed.last()
        && last.name != context.own_name()
    {
        let mut show = context.generated_pass("show", Language::Glsl, SHOW_LAST_TARGET);
        show.name = Some(context.own_name());
        show.inputs.set("last", HostInput::pass(&last.name));
        passes.push(show);
    }
    // Hosts show the result over black, and many filters change only its alpha.
    if let Some(shown) = passes.last_mut() {
        shown.settings.blend = Some(Blend::Alpha);
        shown.settings.format = Some(Format::Rgba8);
    }
    Ok(AdaptedFile::of(passes))
}

fn framing(before: String) -> Framing {
    Framing { before, version: Some(120), ..Framing::default() }
}

/// Names the entries of `PASSES`. A file that lists none has one.
fn listed_passes<'a>(context: &Context, header: &'a IsfHeader) -> Result<Vec<IsfPass<'a>>, Diagnostic> {
    let entries = items(&header.json["PASSES"]);
    if entries.is_empty() {
        return Ok(vec![IsfPass { name: context.own_name(), target: None, json: &Value::Null }]);
    }
    let mut passes: Vec<IsfPass> = Vec::new();
    for (index, json) in entries.iter().enumerate() {
        let target = json.get("TARGET").map(|target| header.identifier(target)).transpose()?;
        let is_first_writer = passes.iter().all(|earlier| earlier.target != target);
        let name = match target {
            None if index + 1 == entries.len() => context.own_name(),
            Some(target) if is_first_writer => context.part_name(target),
            _ => context.part_name(&format!("pass {index}")),
        };
        passes.push(IsfPass { name, target, json });
    }
    Ok(passes)
}

fn vertex_file(context: &mut Context) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
    let path = context.file.path.with_extension("vs");
    if context.files.exists(&path) { context.files.text(&path).map(Some) } else { context.vertex_file() }
}

/// Sets the format and the size of `pass`.
fn describe_target(pass: &mut AdaptedPass, isf_pass: &IsfPass, header: &IsfHeader) -> Result<(), Diagnostic> {
    // Version 1 says under `PERSISTENT_BUFFERS` what version 2 says in the pass.
    let property = |key: &str| match (&isf_pass.json[key], isf_pass.target) {
        (Value::Null, Some(target)) => &header.json["PERSISTENT_BUFFERS"][target][key],
        (value, _) => value,
    };
    let is_float = number(property("FLOAT")).is_some_and(|flag| flag > 0.0);
    pass.settings.format = Some(if is_float { Format::Rgba32f } else { Format::Rgba8 });
    pass.settings.resize = Some(Resize::Stretch);

    let width = side_text(property("WIDTH"));
    let height = side_text(property("HEIGHT"));
    if width.is_some() || height.is_some() {
        let formula = SizeFormula::parse(width.as_deref().unwrap_or("$WIDTH"), height.as_deref().unwrap_or("$HEIGHT"))
            .map_err(|side| header.error(format!("cannot work out the size `{side}`"), side))?;
        pass.size_formula = Some(Arc::new(formula));
    }
    Ok(())
}

/// A side is written as a formula or as a number.
fn side_text(value: &Value) -> Option<String> {
    match value {
        Value::String(formula) => Some(formula.clone()),
        _ => number(value).map(|length| length.to_string()),
    }
}
