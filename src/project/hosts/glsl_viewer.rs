//! glslViewer's 2D mode, and glslCanvas, which runs The Book of Shaders. One file is every pass, by `#ifdef`.

use std::fmt::Write;

use super::{Adapted, Context, Inputs, Recipe};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{
    Blend, Clear, Color, Count, Fallback, Filter, InputTable, PassSettings, Positive, Wrap,
};
use crate::shader::{Framing, Words, names};

/// How the macros and the samplers of each kind of buffer start, in the order that the kinds are drawn.
const BUFFERS: [(&str, &str); 2] = [("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer")];
const MOST_BUFFERS: usize = 64;

/// What wetpaint lacks, and how the words start that give it away.
const UNSUPPORTED: [(&str, &[&str]); 3] = [
    (
        "a 3D model and its scene",
        &["MODEL_VERTEX_NORMAL", "MODEL_NAME_", "SCENE_BUFFER_", "u_sceneDepth", "u_sceneNormal", "u_scenePosition"],
    ),
    ("a convolution pyramid", &["PYRAMID_0", "u_pyramid0"]),
    ("a jump flood", &["FLOOD_0", "u_flood0"]),
];

struct Flavour {
    macros: &'static str,
    version: u32,
    buffer: InputTable,
    image_wrap: Wrap,
    /// What shows through the picture.
    ground: [f64; 4],
}

pub fn recognise(words: &Words) -> bool {
    let has_usual_names = ["u_resolution", "u_time", "v_texcoord"].iter().any(|name| words.has(name));
    let has_buffers = BUFFERS.iter().any(|(switch, _)| words.has(&format!("{switch}0")));
    let has_marks = ["u_tex0", "u_camera", "u_scene", "GLSLVIEWER", "PLATFORM_LINUX", "MODEL_VERTEX_TEXCOORD"]
        .iter()
        .any(|mark| words.has(mark));
    let has_sized_texture = words.after(&["sampler2D"]).any(|name| words.is_uniform(&format!("{name}Resolution")));
    let has_lygia = words.after(&["include"]).any(|path| path.starts_with("\"lygia/"));
    words.has("main") && has_usual_names && (has_buffers || has_marks || has_sized_texture || has_lygia)
}

pub fn adapt(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    let macros = match std::env::consts::OS {
        "macos" => "#define GLSLVIEWER 352\n#define MODEL_VERTEX_TEXCOORD v_texcoord\n#define PLATFORM_OSX\n",
        "windows" => "#define GLSLVIEWER 352\n#define MODEL_VERTEX_TEXCOORD v_texcoord\n#define PLATFORM_WIN\n",
        _ => "#define GLSLVIEWER 352\n#define MODEL_VERTEX_TEXCOORD v_texcoord\n#define PLATFORM_LINUX\n",
    };
    let buffer = InputTable { wrap: Wrap::Repeat, ..InputTable::default() };
    recipes(context, words, Flavour { macros, version: 120, buffer, image_wrap: Wrap::Repeat, ground: [0.0; 4] })
}

pub fn adapt_for_canvas(context: &mut Context, words: &Words) -> Result<Adapted, Diagnostic> {
    let buffer = InputTable { filter: Filter::Nearest, previous: true, ..InputTable::default() };
    recipes(
        context,
        words,
        Flavour { macros: "#define PLATFORM_WEBGL\n", version: 100, buffer, image_wrap: Wrap::Clamp, ground: [1.0; 4] },
    )
}

/// From a comment such as `// 512x512` or `// 0.5`.
fn buffer_settings(comment: &str) -> PassSettings {
    let side = |text: &str| Count::try_from(text.parse::<i64>().ok()?).ok();
    PassSettings {
        size: comment.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?])),
        scale: comment.parse::<f64>().ok().and_then(|scale| Positive::try_from(scale).ok()),
        ..PassSettings::default()
    }
}

fn recipes(context: &mut Context, words: &Words, flavour: Flavour) -> Result<Adapted, Diagnostic> {
    for (feature, marks) in UNSUPPORTED {
        if let Some(span) = words.find(|word| marks.iter().any(|mark| word.starts_with(mark))) {
            return Err(Diagnostic::error(format!(
                "this glslViewer shader needs {feature}, which wetpaint does not have"
            ))
            .at(span));
        }
    }
    let comment = |sampler: &str| {
        words
            .find(|word| word == sampler)
            .and_then(|span| span.trailing_comment().map(String::from))
            .unwrap_or_default()
    };
    let image =
        InputTable { wrap: flavour.image_wrap, fallback: Fallback::StandIn(String::new()), ..InputTable::default() };
    let mut before = [flavour.macros, include_str!("glsl/glsl_viewer.glsl")].concat();
    let mut inputs = Inputs { other: image.clone(), ..Inputs::default() };
    for name in words.after(&["uniform", "sampler2D"]).collect::<std::collections::BTreeSet<_>>() {
        let source = Some(comment(name))
            .filter(|address| crate::project::sketch::Medium::of(address).is_some())
            .and_then(|address| context.nearby(&address));
        inputs.named.insert(name.into(), InputTable { source, ..image.clone() });
        if words.is_uniform(&format!("{name}Resolution")) {
            let twin = format!("{}{name}", names::SAME_TEXTURE_PREFIX);
            _ = writeln!(
                before,
                "uniform sampler2D {twin}; vec4 wetpaint_feed_{name}Resolution() {{ return vec4(textureSize({twin}, 0), 0, 0); }}"
            );
        }
    }

    // Each with its name, the macro that selects it, and its settings.
    let mut passes: Vec<(String, String, PassSettings)> = Vec::new();
    for (switch, sampler) in BUFFERS {
        for number in (0..MOST_BUFFERS).filter(|number| words.has(&format!("{switch}{number}"))) {
            let sampler = format!("{sampler}{number}");
            inputs = inputs.with(&sampler, &context.part(&sampler), flavour.buffer.clone());
            passes.push((context.part(&sampler), format!("{switch}{number}"), buffer_settings(&comment(&sampler))));
        }
    }
    let blended = PassSettings {
        blend: Some(Blend::Alpha),
        clear: Some(Clear::To(Color(flavour.ground))),
        ..PassSettings::default()
    };
    let has_post = words.has("POSTPROCESSING");
    if has_post {
        inputs = inputs.with("u_scene", &context.part("u_scene"), InputTable::default());
        passes.push((context.part("u_scene"), "WETPAINT_SCENE".into(), blended.clone()));
    }
    passes.push((context.stem.into(), if has_post { "POSTPROCESSING" } else { "WETPAINT_MAIN" }.into(), blended));

    let framing =
        |before| Framing { before, version: Some(flavour.version), allows_include_cycles: true, ..Framing::default() };
    let vertex = context.vertex_file()?.map(|file| (file, framing(flavour.macros.into())));
    let recipe = |(name, switch, settings): (String, String, PassSettings)| Recipe {
        framing: framing(format!(
            "#define {switch}\n{}{before}",
            if vertex.is_some() && name == context.stem { "#define WETPAINT_HAS_VERTEX\n" } else { "" }
        )),
        vertex: vertex.clone().filter(|_| name == context.stem),
        inputs: inputs.clone(),
        file: context.file.clone(),
        name,
        settings,
    };
    Ok(passes.into_iter().map(recipe).collect::<Vec<_>>().into())
}
