//! What three.js gives to a `ShaderMaterial` or a pass of its composer.
//!
//! This is not a host. Such shaders are ordinary passes, and all of this applies only where a pass would otherwise lack
//! something: a file to include, a function, a picture or a surface.

use std::sync::Arc;

use super::{AdaptedPass, Context, HostInput};
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::plan::Solid;
use crate::project::sketch::settings::MeshName;
use crate::shader::{GlobalKind, Language, Supplement, Words};

const CHUNKS: &str = include_str!("glsl/three.glsl");
const CHUNK_MARK: &str = "\n//chunk ";

/// These chunks do nothing unless the renderer turns their feature on, with this macro. Each is named by one of these
/// stems and one of [`CHUNK_ENDINGS`].
const IDLE_CHUNKS: [(&str, &[&str]); 17] = [
    ("TONE_MAPPING", &["tonemapping"]),
    ("USE_LOGARITHMIC_DEPTH_BUFFER", &["logdepthbuf"]),
    ("CLIPPING_PLANES", &["clipping_planes"]),
    ("USE_MORPHTARGETS", &["morphtarget", "morphnormal", "morphcolor", "morphinstance"]),
    ("USE_SKINNING", &["skinning", "skinbase", "skinnormal"]),
    ("USE_BATCHING", &["batching"]),
    ("USE_SHADOWMAP", &["shadowmap"]),
    ("USE_DISPLACEMENTMAP", &["displacementmap"]),
    ("USE_ALPHAMAP", &["alphamap"]),
    ("USE_ALPHAHASH", &["alphahash"]),
    ("USE_AOMAP", &["aomap", "uv2"]),
    ("USE_ENVMAP", &["envmap", "envmap_common"]),
    ("USE_LIGHTMAP", &["lightmap"]),
    ("USE_SPECULARMAP", &["specularmap"]),
    ("USE_BUMPMAP", &["bumpmap"]),
    ("USE_NORMALMAP", &["normalmap"]),
    ("USE_EMISSIVEMAP", &["emissivemap"]),
];
const CHUNK_ENDINGS: [&str; 4] = ["_pars_vertex", "_pars_fragment", "_vertex", "_fragment"];

/// The passes of three.js's composer, and of the `postprocessing` package, read the picture so far by these names.
pub const PICTURES: [&str; 4] = ["tDiffuse", "tColor", "tNew", "inputBuffer"];

pub const LUMINANCE: Supplement = Supplement {
    name: "luminance",
    text: "float luminance(vec3 light) { return dot(light, vec3(0.2126, 0.7152, 0.0722)); }",
};
/// This comes before [`ENCODE_SRGB`] in a dialect, since it calls that.
pub const ENCODE_OUTPUT: Supplement = Supplement {
    name: "linearToOutputTexel",
    text: "vec4 linearToOutputTexel(vec4 light) { return sRGBTransferOETF(light); }",
};
pub const ENCODE_SRGB: Supplement = Supplement {
    name: "sRGBTransferOETF",
    text: "vec4 sRGBTransferOETF(vec4 light) {
        vec3 curved = 1.055 * pow(max(light.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
        return vec4(mix(12.92 * light.rgb, curved, greaterThan(light.rgb, vec3(0.0031308))), light.a);
    }",
};
pub const DECODE_SRGB: Supplement = Supplement {
    name: "sRGBTransferEOTF",
    text: "vec4 sRGBTransferEOTF(vec4 encoded) {
        vec3 curved = pow(max(encoded.rgb + 0.055, 0.0) / 1.055, vec3(2.4));
        return vec4(mix(encoded.rgb / 12.92, curved, greaterThan(encoded.rgb, vec3(0.04045))), encoded.a);
    }",
};

/// Returns the text that stands for `#include <name>`, if that is one of the common chunks.
pub fn chunk(name: &str) -> Option<Arc<SourceFile>> {
    let mut chunks = CHUNKS.split(CHUNK_MARK).skip(1).map(|chunk| chunk.split_once('\n').unwrap_or((chunk, "")));
    let text = match chunks.find(|(names, _)| names.split_whitespace().any(|known| known == name)) {
        Some((_, text)) => format!("{text}\n"),
        None => idle_chunk(name)?,
    };
    Some(SourceFile::generated(format!("<{name}>"), text))
}

fn idle_chunk(name: &str) -> Option<String> {
    let stem = CHUNK_ENDINGS.iter().find_map(|ending| name.strip_suffix(ending))?;
    let (switch, _) = IDLE_CHUNKS.iter().find(|(_, stems)| stems.contains(&stem))?;
    Some(format!("#ifdef {switch}\n#error the chunk {name} does not have {switch} in wetpaint\n#endif\n"))
}

/// Makes the error for an included name that is no file, if it is named as three.js's chunks are.
pub fn missing_chunk(name: &str) -> Option<Diagnostic> {
    let is_chunk =
        ["_fragment", "_vertex", "_pars_"].iter().any(|part| name.contains(part)) && !name.contains(['.', '/']);
    is_chunk.then(|| {
        Diagnostic::error(format!("`{name}` is not a file, or one of the three.js chunks that wetpaint has"))
            .note("the chunks of three.js's own lighting need its scene, so write the light in the shader")
            .note(format!("or save the chunk's text beside the shader, in a file called `{name}`"))
    })
}

/// Gives an ordinary pass a picture to work on, and a sphere if it is a material.
pub fn adapt(pass: &mut AdaptedPass, context: &Context) {
    for name in PICTURES {
        pass.inputs.set(name, HostInput::picture(None));
    }
    let written = context.written_shapes();
    let states_shapes = written.mesh.is_some() || written.count.is_some() || written.mode.is_some();
    if !states_shapes && let Some(span) = use_of_normal(pass) {
        pass.settings.mesh = Some(MeshName::Shape(Solid::Sphere));
        let stem = context.stem;
        let note = Diagnostic::note_only(format!("`{stem}` is drawn on a sphere, because it reads a surface's normal"))
            .at(span)
            .note(format!("to choose, put `mesh = \"sphere\"` or another mesh under [pass.{stem}] in sketch.toml"))
            .note("for one flat triangle over the whole target, put `count = 3` there");
        pass.notes.push(note);
    }
}

/// A normal makes no sense on the one triangle that covers a target.
fn use_of_normal(pass: &AdaptedPass) -> Option<Span> {
    let file = &pass.vertex.as_ref().unwrap_or(&pass.main).file;
    if Language::of(&file.path) != Language::Glsl {
        return None;
    }
    let name = if pass.vertex.is_some() { "normal" } else { "vNormal" };
    if !file.text.contains(name) {
        return None;
    }
    let words = Words::of(file);
    let input = words.globals().iter().find(|it| it.name == name && it.kind == GlobalKind::Input && it.is_used);
    let declared = input.map(|input| input.span.clone());
    match pass.vertex {
        // With no matrices, the vertex shader could not place a sphere.
        Some(_) if !words.has("projectionMatrix") && !words.has("project_vertex") => None,
        Some(_) => declared.or_else(|| words.free_use(name)).or_else(|| words.find_run(&["beginnormal_vertex"])),
        None => declared,
    }
}
