//! twigl, in its four styles, with one target or two.

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, HostInputs, Premise, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::InputSettings;
use crate::shader::{Framing, Language, Words};

pub const RULES: Rules = Rules {
    host: Host::Twigl,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`r`, `m`, `t`, `f`, `s` and `b` are the size, the pointer, the time, the frame, the sound and the last frame",
};

const FIRST_TARGET_SAMPLERS: [&str; 3] = ["b", "b0", "backbuffer0"];
const SECOND_TARGET_SAMPLERS: [&str; 2] = ["b1", "backbuffer1"];

/// How much the site writes for the author.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// The author declares everything, as in the site's "classic" and "geek" styles.
    Declared,
    /// The site declares the uniforms and the outputs.
    Geeker,
    /// The file is only the body of `main`.
    Geekest,
}

impl Style {
    fn of(words: &Words) -> Self {
        let has_entry = ["main", "mainImage", "mainSound", "mainCubemap"].iter().any(|entry| words.has(entry));
        if words.has("uniform") {
            Self::Declared
        } else if has_entry {
            Self::Geeker
        } else {
            Self::Geekest
        }
    }
}

fn evidence(words: &Words) -> Vec<Evidence> {
    // A shader that takes its size or its time from wetpaint has no use for twigl's.
    if ["iResolution", "iTime"].iter().any(|name| words.has(name) && words.free_use(name).is_some()) {
        return Vec::new();
    }
    let found = match Style::of(words) {
        Style::Declared => one_letter_uniforms(words).or_else(|| two_back_buffers(words)),
        Style::Geeker if words.has("main") && paints(words) => undeclared_size(words),
        // A library has functions, and the body of `main` does not.
        Style::Geekest if paints(words) && !words.has("return") && !words.has("void") => {
            Evidence::of_free_name(words, "FC").or_else(|| undeclared_size(words))
        }
        Style::Geeker | Style::Geekest => None,
    };
    found.into_iter().collect()
}

/// Looks for `r` beside another of the site's letters, since anyone may have a radius called `r`.
fn one_letter_uniforms(words: &Words) -> Option<Evidence> {
    let size = unset_uniform(words, "vec2", "r")?;
    let other = unset_uniform(words, "float", "t").or_else(|| unset_uniform(words, "vec2", "m"))?;
    let has_another_size = ["resolution", "uResolution", "u_resolution"].iter().any(|name| words.has(name));
    if has_another_size || words.has("mainImage") || !words.has("gl_FragCoord") {
        return None;
    }
    let evidence = Evidence::new(size.span.clone(), format!("it declares the uniforms `r` and `{}`", other.name));
    Some(evidence.provided(Premise::NotAParameter("r".into())).provided(Premise::NotAParameter(other.name.clone())))
}

fn two_back_buffers(words: &Words) -> Option<Evidence> {
    unset_uniform(words, "sampler2D", "backbuffer1")?;
    Evidence::of_uniform(words, "sampler2D", "backbuffer0")
}

fn paints(words: &Words) -> bool {
    words.has("gl_FragColor") || ["o", "o0"].iter().any(|output| Evidence::of_free_name(words, output).is_some())
}

/// An undeclared `r` is the size only beside the pixel's position. Anywhere else it is a slip, and should be an error.
fn undeclared_size(words: &Words) -> Option<Evidence> {
    if !words.has("gl_FragCoord") {
        return None;
    }
    Evidence::of_free_name(words, "r")
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    let style = Style::of(words);
    let outputs = two_outputs(words, style);
    let last_frame = InputSettings { previous: Some(true), ..InputSettings::default() };
    let second_name = context.part_name("second");
    let mut inputs = HostInputs::default();
    for sampler in FIRST_TARGET_SAMPLERS {
        inputs.set(sampler, HostInput::pass(&context.own_name()).with(last_frame.clone()));
    }

    // With two targets the shader runs twice, and keeps one output each time.
    let mut passes = Vec::new();
    if let Some([_, second_output]) = outputs {
        for sampler in SECOND_TARGET_SAMPLERS {
            inputs.set(sampler, HostInput::pass(&second_name).with(last_frame.clone()));
        }
        let mut second = context.own_pass(String::new());
        second.name = Some(second_name);
        second.main.framing = framing(words, style, Some(second_output));
        second.inputs = inputs.clone();
        passes.push(second);
    }
    let mut first = context.own_pass(String::new());
    first.main.framing = framing(words, style, outputs.map(|[first_output, _]| first_output));
    first.inputs = inputs;
    passes.push(first);
    Ok(AdaptedFile::of(passes))
}

/// Returns the names of the outputs, if the shader has two.
fn two_outputs(words: &Words, style: Style) -> Option<[&str; 2]> {
    if style == Style::Declared {
        let mut declared = words.after(&["out", "vec4"]);
        return Some([declared.next()?, declared.next()?]);
    }
    (words.has("o0") && words.has("o1")).then_some(["o0", "o1"])
}

/// `kept_output` is the one of two outputs that goes to the pass's target.
fn framing(words: &Words, style: Style, kept_output: Option<&str>) -> Framing {
    let mut before = include_str!("glsl/twigl.glsl").to_owned();
    let mut after = String::new();
    if kept_output.is_some() {
        before += "out vec4 wetpaint_kept;\n#define main wetpaint_main\n";
    }
    if style != Style::Declared {
        before += "uniform vec2 r, m; uniform float t, f; uniform sampler2D b;\n";
        // Golfed code has an `s` of its own more often than it listens.
        if words.free_use("s").is_some() {
            before += "uniform float s;\n";
        }
        if kept_output.is_some() {
            before += "uniform sampler2D b0, b1; vec4 o0, o1;\n";
        } else if !words.has("gl_FragColor") {
            before += "out vec4 o;\n";
        }
    }
    if style == Style::Geekest {
        before += include_str!("glsl/twigl_geekest.glsl");
        before += "void main() {\n";
        after += "}\n";
    }
    if let Some(output) = kept_output {
        after += &format!("#undef main\nvoid main() {{ wetpaint_main(); wetpaint_kept = {output}; }}\n");
    }
    let version = if words.has("gl_FragColor") { 100 } else { 300 };
    Framing { before, after, version: Some(version), ..Framing::default() }
}
