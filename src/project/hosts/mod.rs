//! Other programs' kinds of shader. docs/hosts.md has what users see of them.
//!
//! Everything that knows a host's name is in this folder. A host has up to three jobs:
//!
//! 1. It finds [`Evidence`] that a file was written for it. Evidence is something that makes no sense in an ordinary
//!    pass, so a name that an author might choose anyway is not enough. Every guess is announced.
//! 2. It adapts a file into ordinary passes: text to go around the author's, settings, and what feeds each texture.
//!    Whatever `sketch.toml` says is laid over these later.
//! 3. If it keeps whole sketches in JSON, it turns that into an ordinary folder.
//!
//! In a prelude, a function called `wetpaint_feed_NAME` gives the value of any uniform or varying that is declared as
//! `NAME`. The built-in uniforms also go by `wetpaint_iTime` and so on, which no author's macro or variable can hide.
//! A WGSL prelude that declares the constant `wetpaint_top_left` has pixels and texels counted from the top.

mod adapted;
mod bonzomatic;
mod compute_toys;
mod context;
mod foreign;
mod glsl_viewer;
mod guess;
mod isf;
pub mod json;
mod kodelife;
mod p5;
mod processing;
mod sandbox;
mod shadertoy;
#[cfg(test)]
mod tests;
pub mod three;
mod twigl;
mod vertex_art;
mod vscode;
mod webgpu;
mod wgpu_shadertoy;

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

pub use adapted::{AdaptedFile, AdaptedPass, Fallback, HostInput, HostInputs, HostSource, HostStore, StageText};
pub use context::Context;
pub use guess::{Guess, Premise, guesses, vertex_guesses};
pub use shadertoy::stock;
pub use vscode::FACE_NAMES;

use crate::base::diagnostic::Diagnostic;
use crate::shader::{Language, Words};
use guess::Evidence;

/// Each host has one of these names for the picture that a filter works on.
pub const PICTURE_INPUTS: [&str; 9] =
    ["iChannel0", "u_tex0", "inputImage", "startImage", "channel0", "tex0", "texture", "texture0", "tDiffuse"];

/// The program that a shader was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    #[serde(alias = "shadertoy")]
    Wetpaint,
    Isf,
    GlslViewer,
    GlslCanvas,
    GlslSandbox,
    Twigl,
    Bonzomatic,
    VertexShaderArt,
    #[serde(rename = "compute.toys")]
    ComputeToys,
    #[serde(rename = "wgpu-shadertoy")]
    WgpuShadertoy,
    P5,
    Processing,
    KodeLife,
    VsCode,
    WebGpu,
}

/// How one other host's files are recognised and adapted.
struct Rules {
    host: Host,
    language: Language,
    /// Returns whatever in a file points to this host, the strongest first.
    evidence: fn(&Words) -> Vec<Evidence>,
    adapt: fn(&mut Context, &Words) -> Result<AdaptedFile, Diagnostic>,
    /// This ends the sentence "under that host's rules, ...".
    effects: &'static str,
}

/// A file goes to the first of these that has evidence.
const OTHER_HOSTS: [&Rules; 14] = [
    &isf::RULES,
    &vscode::RULES,
    &processing::RULES,
    &kodelife::RULES,
    &p5::RULES,
    &bonzomatic::RULES,
    &glsl_viewer::VIEWER_RULES,
    &glsl_viewer::CANVAS_RULES,
    &sandbox::RULES,
    &twigl::RULES,
    &vertex_art::RULES,
    &compute_toys::RULES,
    &wgpu_shadertoy::RULES,
    &webgpu::RULES,
];

impl Host {
    /// Returns whether `common.glsl` or `common.wgsl` comes first. It does where shaders can be ordinary passes too.
    pub fn has_common_file(self) -> bool {
        use Host::*;
        matches!(self, Wetpaint | GlslViewer | GlslSandbox | P5 | Processing | KodeLife | WebGpu)
    }

    /// Turns the context's file into passes. A file in another language than this host's is an ordinary pass.
    pub fn adapt(self, context: &mut Context) -> Result<AdaptedFile, Diagnostic> {
        foreign::refuse(context.file)?;
        let language = Language::of(&context.file.path);
        let mut adapted = match OTHER_HOSTS.iter().find(|rules| rules.host == self && rules.language == language) {
            Some(rules) => {
                let words = Words::of(context.file);
                (rules.adapt)(context, &words)?
            }
            None => adapt_ordinary(context)?,
        };
        for text in adapted.passes.iter_mut().flat_map(AdaptedPass::texts_mut) {
            if Language::of(&text.file.path) == Language::Glsl {
                text.framing.dialect.get_or_insert(&shadertoy::DIALECT);
            }
        }
        Ok(adapted)
    }
}

fn adapt_ordinary(context: &mut Context) -> Result<AdaptedFile, Diagnostic> {
    let mut pass = context.own_pass(String::new());
    pass.vertex = context.vertex_file()?.map(StageText::plain);
    for text in pass.texts_mut() {
        // LYGIA's files include one another in circles, and count on each being read once.
        text.framing.allows_include_cycles = text.file.text.contains("lygia/");
    }
    three::adapt(&mut pass, context);
    Ok(AdaptedFile::of(vec![pass]))
}

/// A host is shown by the name that `--host` and `sketch.toml` take.
impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wetpaint => "wetpaint",
            Self::Isf => "isf",
            Self::GlslViewer => "glslviewer",
            Self::GlslCanvas => "glslcanvas",
            Self::GlslSandbox => "glslsandbox",
            Self::Twigl => "twigl",
            Self::Bonzomatic => "bonzomatic",
            Self::VertexShaderArt => "vertexshaderart",
            Self::ComputeToys => "compute.toys",
            Self::WgpuShadertoy => "wgpu-shadertoy",
            Self::P5 => "p5",
            Self::Processing => "processing",
            Self::KodeLife => "kodelife",
            Self::VsCode => "vscode",
            Self::WebGpu => "webgpu",
        })
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let parsed = Self::deserialize(StrDeserializer::<Error>::new(name));
        parsed.map_err(|error| error.to_string().replace("variant", "host"))
    }
}
