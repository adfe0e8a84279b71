//! p5.js, whose shaders draw a rectangle that runs from 0 to 1, and read pictures top row first.

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, Rules, StageText};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Solid;
use crate::project::sketch::settings::Count;
use crate::shader::{Framing, Language, Words};

pub const RULES: Rules = Rules {
    host: Host::P5,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`aPosition` runs from 0 to 1, its matrices and `texelSize` are fed, and pictures are top row first",
};

/// Two triangles make the rectangle.
const RECTANGLE_VERTICES: u32 = 6;

/// This is given vertex shaders too.
fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    if words.has_run(&["vec3", "aPosition", ";"]) {
        found.extend(stretch_to_clip_space(words));
        found.extend(Evidence::of_uniform(words, "mat4", "uModelViewMatrix"));
    }
    if words.has("vTexCoord") && unset_uniform(words, "sampler2D", "tex0").is_some() {
        found.extend(["texelSize", "canvasSize"].iter().filter_map(|name| Evidence::of_uniform(words, "vec2", name)));
    }
    found
}

/// Looks for `* 2.0 - 1.0` on the position, which an ordinary pass has in clip space already.
fn stretch_to_clip_space(words: &Words) -> Option<Evidence> {
    let copies = words.before(&["=", "vec4", "(", "aPosition"]);
    for position in copies.chain(["aPosition"]) {
        for [two, one] in [["2.0", "1.0"], ["2.", "1."]] {
            let stretched = words.find_run(&[position, ".", "xy", "*", two, "-", one]);
            if let Some(span) = stretched.or_else(|| words.find_run(&[position, "*", two, "-", one])) {
                return Some(Evidence::new(span, "it takes `aPosition` to run from 0 to 1"));
            }
        }
    }
    None
}

fn adapt(context: &mut Context, _: &Words) -> Result<AdaptedFile, Diagnostic> {
    let shared = include_str!("glsl/p5.glsl");
    let mut pass = context.own_pass(shared.into());
    pass.inputs.other = HostInput::picture(None);
    let Some(file) = context.own_or_spare_vertex_file()? else {
        pass.main.framing.before += include_str!("glsl/p5_filter.glsl");
        pass.inputs.other.settings.flip = Some(true);
        return Ok(AdaptedFile::of(vec![pass]));
    };

    // A rectangle's normals are all alike, so a shader that reads them and has a camera was written for a solid.
    let vertex = Words::of(&file);
    let is_for_a_solid = vertex.count("aNormal") > 1 && vertex.has("uModelViewMatrix");
    let written = context.sketch.pass_settings(&context.own_name()).and_then(|settings| settings.mesh.clone());
    pass.settings.mesh = if is_for_a_solid { context.mesh_or(Solid::Sphere) } else { written };
    let mut before = String::from(shared);
    if pass.settings.mesh.is_none() {
        before += include_str!("glsl/p5_rectangle.glsl");
        pass.settings.count = Some(Count(RECTANGLE_VERTICES));
        pass.inputs.other.settings.flip = Some(true);
    }
    pass.vertex = Some(StageText { file, framing: Framing { before, ..Framing::default() } });
    Ok(AdaptedFile::of(vec![pass]))
}
