//! WGSL that was written for a WebGPU program of its own, where pixels and texels are counted from the top left.

use super::{AdaptedFile, Context, Evidence, Host, HostInput, Premise, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{extension, stem};
use crate::project::plan::Solid;
use crate::shader::names::{Attribute, CameraFeed, Feed, VertexData};
use crate::shader::{Global, Language, Words, names};

pub const RULES: Rules = Rules {
    host: Host::WebGpu,
    language: Language::Wgsl,
    evidence,
    adapt,
    effects: "`@builtin(position)` and the coordinates of 2D textures start at the top left",
};

const PRELUDE: &str = "const wetpaint_top_left = true;\n";

/// These have a meaning in an ordinary pass, beside the built-in uniforms and textures.
const OUR_NAMES: [&str; 2] = ["iPointSize", "iPointCoord"];

/// A file that binds all of its own resources and has its own vertex stage needs nothing that wetpaint adds to WGSL.
fn evidence(words: &Words) -> Vec<Evidence> {
    let Some(mut evidence) = own_vertex_stage(words) else { return Vec::new() };
    if !words.has_run(&["@", "group"]) || !words.has_run(&["@", "fragment"]) || uses_our_additions(words) {
        return Vec::new();
    }
    for texture in textures(words) {
        evidence = evidence.provided(Premise::NotAPass(texture.name.clone()));
        evidence = evidence.provided(Premise::NotAStore(texture.name.clone()));
    }
    vec![evidence]
}

/// A name such as `cube.frag.wgsl` says that the vertex stage is in another file.
fn own_vertex_stage(words: &Words) -> Option<Evidence> {
    if let Some(span) = words.find_run(&["@", "vertex"]) {
        return Some(Evidence::new(span, "it has its own bindings and vertex stage, and uses nothing of wetpaint's"));
    }
    if extension(stem(&words.file().path)) != "frag" {
        return None;
    }
    let reason = "it is a `.frag.wgsl` file with its own bindings, and uses nothing of wetpaint's";
    Some(Evidence::new(words.find_run(&["@", "fragment"])?, reason))
}

fn textures(words: &Words) -> impl Iterator<Item = &Global> {
    words.uniforms().filter(|uniform| uniform.type_name.starts_with("texture_"))
}

fn uses_our_additions(words: &Words) -> bool {
    let is_ours = |word: &str| {
        let is_built_in = names::undeclared_textures().any(|texture| texture == word) || OUR_NAMES.contains(&word);
        let may_be_supplied = word.ends_with("Sampler") || names::feed(word).is_some();
        is_built_in || word == "#" || may_be_supplied && words.free_use(word).is_some()
    };
    let buffers = words.after(&["var", "<"]).filter(|space| matches!(*space, "uniform" | "storage")).count();
    let samplers = words.uniforms().filter(|uniform| uniform.type_name.starts_with("sampler")).count();
    let has_unbound = buffers + samplers + textures(words).count() > words.after(&["@", "group"]).count();
    has_unbound || words.has("mainImage") || words.find(is_ours).is_some()
}

/// Such a shader takes positions in space from a vertex buffer, and has a camera's projection to move them by.
fn is_for_a_model(words: &Words) -> bool {
    let mut has_projection = false;
    for uniform in names::MESH_UNIFORMS {
        if matches!(uniform.feed, Feed::Camera(CameraFeed::ClipFromWorld | CameraFeed::ClipFromView)) {
            has_projection |= words.has(uniform.name) || uniform.aliases.iter().any(|name| words.has(name));
        }
    }
    let is_position_in_space = |name: &str| {
        names::attribute(name) == Some(Attribute::Data(VertexData::Position))
            && words.after(&["location", "(", "0", ")", name, ":"]).any(|ty| !ty.starts_with("vec2"))
    };
    has_projection && words.after(&["location", "(", "0", ")"]).any(is_position_in_space)
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    let mut pass = context.own_pass(PRELUDE.into());
    for texture in textures(words).filter(|texture| !texture.type_name.starts_with("texture_storage")) {
        if !context.may_be_store(&texture.name) {
            pass.inputs.set(&texture.name, HostInput::picture(None));
        }
    }
    if is_for_a_model(words) {
        pass.settings.mesh = context.mesh_or(Solid::Cube);
    }
    Ok(AdaptedFile::of(vec![pass]))
}
