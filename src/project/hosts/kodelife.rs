//! KodeLife's OpenGL template, as a fragment shader that has been saved without its project.

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, Premise, Rules, StageText};
use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::shader::{Language, Words};

pub const RULES: Rules = Rules {
    host: Host::KodeLife,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`inData` and `spectrum` are fed, and `prevFrame` is the last frame",
};

const PICTURES: [&str; 4] = ["texture0", "texture1", "texture2", "texture3"];

/// The block alone is what any author might write, so one of the template's own uniforms must be there too.
fn evidence(words: &Words) -> Vec<Evidence> {
    let Some(span) = words.find_run(&["in", "VertexData", "{", "vec4", "v_position"]) else { return Vec::new() };
    let uniforms = [("vec3", "spectrum"), ("sampler2D", "prevFrame"), ("sampler2D", "prevPass")];
    if !uniforms.iter().any(|(ty, name)| unset_uniform(words, ty, name).is_some()) {
        return Vec::new();
    }
    let evidence = Evidence::new(span, "it starts with that program's template");
    vec![evidence.provided(Premise::NotAPass("prevFrame".into()))]
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    // The template declares every input, so only a second mention is a use.
    let prelude = if words.count("spectrum") > 1 { include_str!("glsl/kodelife.glsl") } else { "" };
    let mut pass = context.own_pass(prelude.into());
    pass.vertex = context.vertex_file()?.map(StageText::plain);
    if pass.vertex.is_none() && words.has_run(&["in", "VertexData"]) {
        let file = SourceFile::generated("<kodelife>.vert", include_str!("glsl/kodelife.vert").into());
        pass.vertex = Some(StageText::plain(file));
    }
    pass.inputs.set("prevFrame", HostInput::pass(&context.own_name()));
    for name in PICTURES {
        pass.inputs.set(name, HostInput::picture(None));
    }
    Ok(AdaptedFile::of(vec![pass]))
}
