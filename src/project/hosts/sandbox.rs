//! GLSL Sandbox.

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, Premise, Rules, StageText};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Filter, Format, InputSettings};
use crate::shader::names::{self, HostTexture};
use crate::shader::{Language, Words};

pub const RULES: Rules = Rules {
    host: Host::GlslSandbox,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`mouse` starts in the middle, `surfacePosition` is fed, and feedback is 8-bit and unfiltered",
};

/// Every new shader on the site starts with these uniforms.
const TEMPLATE_UNIFORMS: [&str; 11] =
    ["uniform", "float", "time", ";", "uniform", "vec2", "mouse", ";", "uniform", "vec2", "resolution"];

fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    found.extend(Evidence::of_varying(words, "vec2", "surfacePosition"));
    found.extend(Evidence::of_uniform(words, "vec2", "surfaceSize"));
    found.extend(template(words));
    found
}

/// Looks for the whole of the site's template, in a shader that would draw differently without the site's rules.
fn template(words: &Words) -> Option<Evidence> {
    if !words.has("GL_ES") || !words.has("gl_FragColor") || words.has("mainImage") {
        return None;
    }
    let time = unset_uniform(words, "float", "time")?;
    let mouse = unset_uniform(words, "vec2", "mouse")?;
    unset_uniform(words, "vec2", "resolution")?;
    // An ordinary pass may have all three names too, and losing its float feedback would ruin it. So a shader that
    // reads a texture must have them exactly as the site writes them.
    let reads_texture = used_samplers(words).next().is_some();
    let is_the_sites = if reads_texture { words.has_run(&TEMPLATE_UNIFORMS) } else { mouse.is_used };
    if !is_the_sites {
        return None;
    }
    let evidence = Evidence::new(time.span.clone(), "it starts with that site's template");
    Some(evidence.provided(Premise::NotAParameter("mouse".into())))
}

fn used_samplers(words: &Words) -> impl Iterator<Item = &str> {
    let samplers = words.uniforms().filter(|uniform| uniform.type_name == "sampler2D" && uniform.is_used);
    samplers.map(|sampler| sampler.name.as_str())
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    let mut pass = context.own_pass(include_str!("glsl/sandbox.glsl").into());
    pass.vertex = context.vertex_file()?.map(StageText::plain);
    let nearest = InputSettings { filter: Some(Filter::Nearest), ..InputSettings::default() };
    for sampler in used_samplers(words) {
        if reads_last_frame(context, sampler) {
            pass.settings.format = Some(Format::Rgba8);
            pass.inputs.set(sampler, HostInput::pass(&context.own_name()).with(nearest.clone()));
        }
    }
    Ok(AdaptedFile::of(vec![pass]))
}

/// On the site a sampler of any name reads the last frame. Here it does unless the sketch has something else for it.
fn reads_last_frame(context: &Context, sampler: &str) -> bool {
    let sketch = context.sketch;
    let is_named = sketch.shaders.contains_key(sampler)
        || sketch.media.contains_key(sampler)
        || sketch.settings.text.contains_key(sampler);
    let is_wired = sketch.input(&context.own_name(), sampler).is_some_and(|input| input.get_ref().names_source());
    let is_built_in = names::host_texture(sampler).is_some_and(|texture| texture != HostTexture::Previous);
    !is_named && !is_wired && !is_built_in
}
