//! GLSL Sandbox, and twigl, which grew out of it.

use super::{Adapted, Context, Inputs, Recipe};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Fallback, Filter, Format, InputTable};
use crate::shader::{Words, names};

/// The site's template, less whatever a shader may well have dropped from it. twigl's has no `#ifdef GL_ES`.
pub fn recognise(words: &Words) -> bool {
    let is_template =
        words.has("GL_ES") && words.is_uniform("resolution") && (words.is_uniform("mouse") || words.has("sampler2D"));
    words.has("gl_FragColor") && !words.has("mainImage") && is_template
        || words.has_run(&["vec2", "surfacePosition"]) && words.has("varying")
        || words.is_uniform("surfaceSize")
}

pub fn adapt(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    let mut main = context.main(include_str!("glsl/sandbox.glsl").into());
    main.vertex = context.vertex_file()?.map(|file| (file, Default::default()));
    // A sampler of any name reads the last frame, unless the sketch has something of that name.
    let is_backbuffer = |name: &&str| {
        words.count(name) > 1
            && !context.sketch.has_texture(context.stem, name)
            && names::host_texture(name).is_none_or(|it| it == names::HostTexture::Previous)
    };
    for name in words.after(&["uniform", "sampler2D"]).filter(is_backbuffer) {
        main.settings.format = Some(Format::Rgba8);
        main.inputs =
            main.inputs.with(name, context.stem, InputTable { filter: Filter::Nearest, ..InputTable::default() });
    }
    Ok(vec![main].into())
}

fn has_entry(words: &Words) -> bool {
    ["main", "mainImage", "mainSound", "mainCubemap"].iter().any(|entry| words.has(entry))
}

/// The styles, from the one in which the author declares everything to the one that is only the body of `main`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Style {
    Declared,
    Geeker,
    Geekest,
}

fn style(words: &Words) -> Style {
    match (words.has("uniform"), has_entry(words)) {
        (true, _) => Style::Declared,
        (_, true) => Style::Geeker,
        (_, false) => Style::Geekest,
    }
}

pub fn recognise_twigl(words: &Words) -> bool {
    let paints = ["o", "o0", "gl_FragColor"].iter().any(|color| words.has(color));
    match style(words) {
        Style::Declared => {
            words.has_run(&["uniform", "vec2", "r", ";"]) && !words.has("iResolution")
                || words.is_uniform("backbuffer0")
        }
        Style::Geeker => paints && words.has("main") && !words.has("include") && words.is_undeclared("r"),
        Style::Geekest => {
            paints
                && !words.has("return")
                && !words.has("void")
                && (words.is_undeclared("FC") || words.is_undeclared("r") && words.has("gl_FragCoord"))
        }
    }
}

pub fn adapt_twigl(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    let style = style(words);
    let outputs =
        if style == Style::Declared { words.after(&["out", "vec4"]).take(2).collect() } else { vec!["o0", "o1"] };
    let has_two = outputs.len() == 2 && words.has(outputs[1]) && words.has(outputs[0]);
    let last_frame = InputTable { previous: true, fallback: Fallback::Black, ..InputTable::default() };
    let mut inputs = Inputs::default();
    for (name, source) in ["b", "b0", "backbuffer0"]
        .map(|name| (name, context.stem.into()))
        .into_iter()
        .chain(["b1", "backbuffer1"].map(|name| (name, context.part("second"))))
    {
        if has_two || source == context.stem {
            inputs = inputs.with(name, &source, last_frame.clone());
        }
    }
    // With two targets the shader runs twice, and keeps one output each time.
    let recipe = |name: String, output: usize| {
        let mut recipe =
            Recipe { name, inputs: inputs.clone(), ..context.main(include_str!("glsl/twigl.glsl").into()) };
        let (before, after) = (&mut recipe.framing.before, &mut recipe.framing.after);
        if has_two {
            *before += "out vec4 wetpaint_kept;\n#define main wetpaint_main\n";
        }
        if style >= Style::Geeker {
            *before += "uniform vec2 r, m; uniform float t, f; uniform sampler2D b;\n";
            // Golfed code has an `s` of its own more often than it listens.
            *before += if words.is_undeclared("s") { "uniform float s;\n" } else { "" };
            *before += if has_two {
                "uniform sampler2D b0, b1; vec4 o0, o1;\n"
            } else if words.has("gl_FragColor") {
                ""
            } else {
                "out vec4 o;\n"
            };
        }
        if style == Style::Geekest {
            *before += include_str!("glsl/twigl_geekest.glsl");
            *before += "void main() {\n";
            *after += "}\n";
        }
        if has_two {
            *after +=
                &format!("#undef main\nvoid main() {{ wetpaint_main(); wetpaint_kept = {}; }}\n", outputs[output]);
        }
        recipe.framing.version = Some(if words.has("gl_FragColor") { 100 } else { 300 });
        recipe
    };
    let second = has_two.then(|| recipe(context.part("second"), 1));
    Ok(second.into_iter().chain([recipe(context.stem.into(), 0)]).collect::<Vec<_>>().into())
}
