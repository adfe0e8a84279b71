//! wgpu-shadertoy, whose WGSL has Shadertoy's inputs under other names.

use super::{AdaptedFile, Context, Evidence, Host, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::Wrap;
use crate::shader::{Language, Words};

pub const RULES: Rules = Rules {
    host: Host::WgpuShadertoy,
    language: Language::Wgsl,
    evidence,
    adapt,
    effects: "`shader_main` is the entry point, `i_time` and its like are fed, and textures repeat",
};

fn evidence(words: &Words) -> Vec<Evidence> {
    let has_own_entry = words.has("mainImage") || words.has_run(&["@", "fragment"]) || words.has_run(&["@", "compute"]);
    match words.find_run(&["fn", "shader_main"]) {
        Some(span) if !has_own_entry => vec![Evidence::new(span, "its only entry point is `shader_main`")],
        _ => Vec::new(),
    }
}

fn adapt(context: &mut Context, _: &Words) -> Result<AdaptedFile, Diagnostic> {
    let mut pass = context.own_pass(include_str!("wgsl/wgpu_shadertoy.wgsl").into());
    pass.inputs.other.settings.wrap = Some(Wrap::Repeat);
    Ok(AdaptedFile::of(vec![pass]))
}
