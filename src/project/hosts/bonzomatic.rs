//! Bonzomatic's OpenGL build, with the `computeTex` images of its compute fork.

use super::context::ComputedTexture;
use super::{AdaptedFile, AdaptedPass, Context, Evidence, Host, HostInput, HostInputs, HostStore, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Count, Format, InputSettings, Wrap};
use crate::shader::{Language, Words};

pub const RULES: Rules = Rules {
    host: Host::Bonzomatic,
    language: Language::Glsl,
    evidence,
    adapt,
    effects: "`fGlobalTime`, `v2Resolution` and `texFFT` are fed, and pictures repeat, top row first, in linear light",
};

/// The prelude and the swapping pass declare the buffer behind the `computeTex` images by this name.
const LAYERS_BUFFER: &str = "wetpaint_layers";

const PREVIOUS_FRAME: &str =
    "uniform sampler2D last; void mainImage(out vec4 c, vec2 p) { c = vec4(texelFetch(last, ivec2(p), 0).rgb, 1); }";

/// One of the `texFFT` textures.
struct Spectrum {
    name: &'static str,
    /// This names the spectrum that is `from` in `level`.
    made_from: Option<&'static str>,
    /// This GLSL gives a bin's level from the sound's `now`, this texture's `old`, and `from`.
    level: &'static str,
}

const SPECTRA: [Spectrum; 4] = [
    Spectrum { name: "texFFT", made_from: None, level: "now" },
    Spectrum { name: "texFFTSmoothed", made_from: None, level: "mix(now, old, 0.9)" },
    Spectrum { name: "texFFTEased", made_from: None, level: "mix(now, old, 0.6)" },
    Spectrum {
        name: "texFFTIntegrated",
        made_from: Some("texFFTEased"),
        level: "old + from - (old + from > 1024.0 ? 1024.0 : 0.0)",
    },
];

const SPECTRUM_MACROS: &str = "#define now texelFetch(iSpectrum, at, 0).b
#define old texelFetch(iPrev, at, 0).r
#define from texelFetch(source, at, 0).r
";

fn evidence(words: &Words) -> Vec<Evidence> {
    let time = Evidence::of_uniform(words, "float", "fGlobalTime");
    let resolution = Evidence::of_uniform(words, "vec2", "v2Resolution");
    time.into_iter().chain(resolution).collect()
}

fn adapt(context: &mut Context, words: &Words) -> Result<AdaptedFile, Diagnostic> {
    // Every shader declares every input, as the editor's template does, so only a second mention is a use.
    let uses = |name: &str| words.count(name) > 1;
    let repeating = InputSettings { wrap: Some(Wrap::Repeat), ..InputSettings::default() };
    let mut adapted = AdaptedFile::default();
    let mut inputs = pictures(context);

    for spectrum in &SPECTRA {
        let feeds_another = SPECTRA.iter().any(|other| other.made_from == Some(spectrum.name) && uses(other.name));
        if uses(spectrum.name) || feeds_another {
            adapted.passes.push(spectrum_pass(context, spectrum));
            inputs.set(spectrum.name, HostInput::pass(&context.part_name(spectrum.name)).with(repeating.clone()));
        }
    }

    if uses("texPreviousFrame") {
        let mut copy = context.generated_pass("texPreviousFrame", Language::Glsl, PREVIOUS_FRAME);
        copy.settings.format = Some(Format::Rgba8);
        copy.inputs.set("last", HostInput::pass(&context.own_name()));
        adapted.passes.push(copy);
        inputs.set("texPreviousFrame", HostInput::pass(&context.part_name("texPreviousFrame")).with(repeating));
    }

    let mut prelude = String::new();
    if uses("computeTex") || uses("computeTexBack") {
        let name = context.store_name("computeTex");
        inputs.set(LAYERS_BUFFER, HostInput::store(&name));
        let mut store = HostStore::default();
        store.settings.layers = Some(Count(6));
        adapted.stores.insert(name, store);

        let mut swap = context.generated_pass("swap", Language::Wgsl, include_str!("wgsl/bonzomatic_swap.wgsl"));
        swap.inputs = inputs.clone();
        adapted.passes.push(swap);
        prelude += "#define WETPAINT_COMPUTE_TEXTURES\n";
    }
    prelude += include_str!("glsl/bonzomatic.glsl");

    let mut main = context.own_pass(prelude);
    main.main.framing.version = Some(410);
    main.inputs = inputs;
    adapted.passes.push(main);
    Ok(adapted)
}

/// Wires the pictures that `config.json` lists.
fn pictures(context: &mut Context) -> HostInputs {
    let settings =
        InputSettings { wrap: Some(Wrap::Repeat), flip: Some(true), srgb: Some(true), ..InputSettings::default() };
    let mut inputs = HostInputs { other: HostInput::picture(None).with(settings.clone()), ..HostInputs::default() };
    // Many configurations are not strict JSON. Their pictures then get stand-ins, each with a warning.
    let config = context.json_beside("config.json").unwrap_or_default();
    for (name, address) in config["textures"].as_object().into_iter().flatten() {
        let file = address.as_str().and_then(|address| context.find_nearby(address));
        inputs.set(name, HostInput::picture(file).with(settings.clone()));
    }
    inputs
}

fn spectrum_pass(context: &Context, spectrum: &Spectrum) -> AdaptedPass {
    let source = if spectrum.made_from.is_some() { "uniform sampler2D source;" } else { "" };
    let mut pass = context.computed_pass(&ComputedTexture {
        name: spectrum.name,
        size_px: [1024, 1],
        format: Format::Rgba32f,
        declarations: &[SPECTRUM_MACROS, source].concat(),
        texel: &format!("vec4({}, 0, 0, 1)", spectrum.level),
    });
    if let Some(other) = spectrum.made_from {
        pass.inputs.set("source", HostInput::pass(&context.part_name(other)));
    }
    pass
}
