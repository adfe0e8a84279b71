//! Processing's colour and texture shaders, and its filters.

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, Rules, StageText};
use crate::base::diagnostic::Diagnostic;
use crate::shader::{Language, Words, names};

pub const RULES: Rules = Rules {
    host: Host::Processing,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`vertTexCoord`, `vertColor` and `texOffset` are fed, and `ppixels` is the last frame",
};

/// A shader defines one of these to tell Processing what it draws.
const KIND_MACROS: [&str; 4] =
    ["PROCESSING_COLOR_SHADER", "PROCESSING_TEXTURE_SHADER", "PROCESSING_LIGHT_SHADER", "PROCESSING_TEXLIGHT_SHADER"];

/// The picture that is drawn or filtered goes by one of these names.
const PICTURE_NAMES: [&str; 2] = ["texture", "texMap"];

fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    for name in KIND_MACROS {
        found.extend(words.find_run(&["define", name]).map(|span| Evidence::new(span, format!("it defines `{name}`"))));
    }
    found.extend(["vertTexCoord", "vertColor"].iter().filter_map(|name| Evidence::of_varying(words, "vec4", name)));
    found
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    let vertex_file = context.vertex_file()?;
    let mut prelude = texel_feed(words);
    if vertex_file.is_none() {
        prelude += include_str!("glsl/processing.glsl");
    }
    let mut pass = context.own_pass(prelude);
    pass.vertex = vertex_file.map(StageText::plain);
    for name in PICTURE_NAMES {
        pass.inputs.set(name, HostInput::picture(None));
    }
    pass.inputs.set("ppixels", HostInput::pass(&context.own_name()));
    Ok(AdaptedFile::of(vec![pass]))
}

/// Writes the function that feeds `texOffset`, which is the size of one texel of the picture.
fn texel_feed(words: &Words) -> String {
    if unset_uniform(words, "vec2", "texOffset").is_none() {
        return String::new();
    }
    let feed = |size: &str| format!("vec4 wetpaint_feed_texOffset() {{ return 1.0 / vec2({size}).xyxy; }}\n");
    match PICTURE_NAMES.iter().find(|name| unset_uniform(words, "sampler2D", name).is_some()) {
        Some(picture) => {
            // The prelude comes before the author's declaration, so it declares the texture again under another name.
            let same = [names::SAME_TEXTURE_PREFIX, picture].concat();
            format!("uniform sampler2D {same};\n{}", feed(&format!("textureSize({same}, 0)")))
        }
        None => feed("wetpaint_iResolution"),
    }
}
