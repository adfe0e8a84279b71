//! Bonzomatic's OpenGL build, with the `computeTex` images of its compute fork.

use super::{Adapted, Context, Inputs, Recipe};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Count, Fallback, Format, InputTable, StorageSettings, Wrap};
use crate::shader::Words;

const LAYERS: &str = "wetpaint_layers";
/// Each spectrum's name, the one that it is made from, and its value given those as `now`, `from` and its own `old`.
const SPECTRA: [(&str, &str, &str); 4] = [
    ("texFFT", "", "now"),
    ("texFFTSmoothed", "", "mix(now, old, 0.9)"),
    ("texFFTEased", "", "mix(now, old, 0.6)"),
    ("texFFTIntegrated", "texFFTEased", "old + from - (old + from > 1024.0 ? 1024.0 : 0.0)"),
];

pub fn recognise(words: &Words) -> bool {
    words.has_run(&["uniform", "float", "fGlobalTime"]) || words.has_run(&["uniform", "vec2", "v2Resolution"])
}

pub fn adapt(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    // Every shader declares every input, as the editor's template does.
    let uses = |name: &str| words.count(name) > 1;
    let repeating = InputTable { wrap: Wrap::Repeat, ..InputTable::default() };
    let picture =
        InputTable { flip: true, srgb: true, fallback: Fallback::StandIn(String::new()), ..repeating.clone() };
    let (mut adapted, mut inputs) = (Adapted::default(), Inputs { other: picture.clone(), ..Inputs::default() });
    let config = context.json_beside("config.json").ok().flatten().unwrap_or_default();
    for (name, path) in config["textures"].as_object().into_iter().flatten() {
        inputs.named.insert(
            name.clone(),
            InputTable { source: path.as_str().and_then(|path| context.nearby(path)), ..picture.clone() },
        );
    }

    let is_needed = |name: &str| uses(name) || SPECTRA.iter().any(|(made, from, _)| *from == name && uses(made));
    for (name, from, value) in SPECTRA.into_iter().filter(|(name, ..)| is_needed(name)) {
        let macros = "uniform sampler2D source;\n#define now texelFetch(iSpectrum, at, 0).b\n#define old texelFetch(iPrev, at, 0).r\n#define from texelFetch(source, at, 0).r";
        let mut spectrum = context.table(name, [1024, 1], Format::Rgba32f, macros, &format!("vec4({value}, 0, 0, 1)"));
        spectrum.inputs = Inputs::default().with(
            "source",
            &if from.is_empty() { "iSpectrum".into() } else { context.part(from) },
            InputTable::default(),
        );
        inputs = inputs.with(name, &spectrum.name, repeating.clone());
        adapted.recipes.push(spectrum);
    }
    if uses("texPreviousFrame") {
        let copy = "uniform sampler2D last; void mainImage(out vec4 c, vec2 p) { c = vec4(texelFetch(last, ivec2(p), 0).rgb, 1); }";
        let mut previous = context.helper("texPreviousFrame.glsl", copy);
        (previous.settings.format, previous.inputs) =
            (Some(Format::Rgba8), Inputs::default().with("last", context.stem, InputTable::default()));
        inputs = inputs.with("texPreviousFrame", &previous.name, repeating);
        adapted.recipes.push(previous);
    }
    let has_layers = uses("computeTex") || uses("computeTexBack");
    if has_layers {
        inputs = inputs.with(LAYERS, &context.part("computeTex"), InputTable::default());
        adapted.storage.insert(
            context.part("computeTex"),
            StorageSettings { layers: Some(Count(6)), ..StorageSettings::default() },
        );
        adapted.recipes.push(Recipe {
            inputs: inputs.clone(),
            ..context.helper("swap.wgsl", include_str!("wgsl/bonzomatic_swap.wgsl"))
        });
    }

    let switch = if has_layers { "#define WETPAINT_COMPUTE_TEXTURES\n" } else { "" };
    let mut main = Recipe { inputs, ..context.main([switch, include_str!("glsl/bonzomatic.glsl")].concat()) };
    main.framing.version = Some(410);
    adapted.recipes.push(main);
    Ok(adapted)
}
