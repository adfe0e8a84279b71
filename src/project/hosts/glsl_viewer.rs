//! glslViewer's 2D mode, and glslCanvas, which runs The Book of Shaders. One file is every pass, by `#ifdef`.

use std::collections::BTreeSet;

use super::guess::unset_uniform;
use super::{AdaptedFile, Context, Evidence, Host, HostInput, HostInputs, Premise, Rules, StageText};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::medium::Medium;
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{
    Blend, Clear, Color, Count, Filter, InputSettings, PassSettings, Positive, Wrap,
};
use crate::shader::{Framing, GlobalKind, Language, Words, names};

pub const VIEWER_RULES: Rules = Rules {
    host: Host::GlslViewer,
    language: Language::Glsl,
    evidence,
    adapt: |context, words| adapt(context, words, &Variant::viewer()),
    effects: "the picture is blended over black by its alpha, textures repeat, and `u_camera` and its like are fed",
};

/// glslCanvas's files look the same as glslViewer's, so it is only ever chosen by name.
pub const CANVAS_RULES: Rules = Rules {
    host: Host::GlslCanvas,
    evidence: |_| Vec::new(),
    adapt: |context, words| adapt(context, words, &Variant::canvas()),
    ..VIEWER_RULES
};

/// One kind of buffer. Buffer `N` is drawn with the macro `{macro_prefix}N`, and read as `{sampler_prefix}N`.
struct BufferKind {
    macro_prefix: &'static str,
    sampler_prefix: &'static str,
}

/// The kinds are drawn in this order.
const BUFFER_KINDS: [BufferKind; 2] = [
    BufferKind { macro_prefix: "BUFFER_", sampler_prefix: "u_buffer" },
    BufferKind { macro_prefix: "DOUBLE_BUFFER_", sampler_prefix: "u_doubleBuffer" },
];
const MOST_BUFFERS: usize = 64;

/// Only glslViewer defines these macros.
const HOST_MACROS: [&str; 10] = [
    "BUFFER_0",
    "DOUBLE_BUFFER_0",
    "POSTPROCESSING",
    "GLSLVIEWER",
    "PLATFORM_LINUX",
    "MODEL_VERTEX_TEXCOORD",
    "MODEL_VERTEX_NORMAL",
    "SCENE_BUFFER_0",
    "PYRAMID_0",
    "FLOOD_0",
];

/// A part of glslViewer that wetpaint lacks.
struct Unsupported {
    feature: &'static str,
    /// A word that starts with one of these gives the feature away.
    prefixes: &'static [&'static str],
}

const UNSUPPORTED: [Unsupported; 3] = [
    Unsupported {
        feature: "a 3D model and its scene",
        prefixes: &[
            "MODEL_VERTEX_NORMAL",
            "MODEL_NAME_",
            "SCENE_BUFFER_",
            "u_sceneDepth",
            "u_sceneNormal",
            "u_scenePosition",
        ],
    },
    Unsupported { feature: "a convolution pyramid", prefixes: &["PYRAMID_0", "u_pyramid0"] },
    Unsupported { feature: "a jump flood", prefixes: &["FLOOD_0", "u_flood0"] },
];

/// What differs between the two hosts.
struct Variant {
    macros: String,
    version: u32,
    buffer_sampling: InputSettings,
    picture_wrap: Wrap,
    /// This colour shows through the picture.
    background: Color,
}

impl Variant {
    fn viewer() -> Self {
        let platform = match std::env::consts::OS {
            "macos" => "OSX",
            "windows" => "WIN",
            _ => "LINUX",
        };
        Self {
            macros: format!(
                "#define GLSLVIEWER 352\n#define MODEL_VERTEX_TEXCOORD v_texcoord\n#define PLATFORM_{platform}\n"
            ),
            version: 120,
            buffer_sampling: InputSettings { wrap: Some(Wrap::Repeat), ..InputSettings::default() },
            picture_wrap: Wrap::Repeat,
            background: Color([0.0; 4]),
        }
    }

    fn canvas() -> Self {
        Self {
            macros: "#define PLATFORM_WEBGL\n".into(),
            version: 100,
            buffer_sampling: InputSettings {
                filter: Some(Filter::Nearest),
                previous: Some(true),
                ..InputSettings::default()
            },
            picture_wrap: Wrap::Clamp,
            background: Color([1.0; 4]),
        }
    }

    fn framing(&self, before: String) -> Framing {
        Framing { before, version: Some(self.version), allows_include_cycles: true, ..Framing::default() }
    }
}

/// One of the passes that the file is compiled into.
struct Selection {
    name: PassName,
    /// This macro picks the pass's part of the file.
    macro_name: String,
    settings: PassSettings,
}

/// `u_resolution` and `u_time` are not evidence, since ordinary passes get them too. Nor is LYGIA, which works anywhere.
fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    let has_usual_names = ["u_resolution", "u_time", "v_texcoord"].iter().any(|name| words.has(name));
    if !has_usual_names || !words.has("main") {
        return found;
    }
    for name in HOST_MACROS {
        if let Some(span) = macro_test(words, name) {
            let evidence = Evidence::new(span, format!("it tests the macro `{name}`"));
            found.push(evidence.provided(Premise::Undeclared(name.into())));
        }
    }
    found.extend(Evidence::of_uniform(words, "sampler2D", "u_tex0"));
    found.extend(Evidence::of_uniform(words, "vec3", "u_camera"));
    for texture in words.after(&["uniform", "sampler2D"]) {
        found.extend(Evidence::of_uniform(words, "vec2", &format!("{texture}Resolution")));
    }
    found
}

/// Finds where the file asks whether `name` is defined, unless it defines that itself.
fn macro_test(words: &Words, name: &str) -> Option<Span> {
    if !words.has(name) || words.has_run(&["define", name]) {
        return None;
    }
    let tests: [&[&str]; 4] = [&["ifdef", name], &["ifndef", name], &["defined", name], &["defined", "(", name]];
    tests.into_iter().find_map(|test| words.find_run(test))
}

fn adapt(context: &mut Context, words: &Words, variant: &Variant) -> Result<AdaptedFile, Diagnostic> {
    refuse_unsupported(words)?;
    let textures: BTreeSet<&str> = words.after(&["uniform", "sampler2D"]).collect();
    let mut inputs = pictures(context, words, &textures, variant);
    let mut selections = buffers(context, words, variant, &mut inputs);

    let blended =
        PassSettings { blend: Some(Blend::Alpha), clear: Some(Clear::To(variant.background)), ..Default::default() };
    let mut last_macro = "WETPAINT_MAIN";
    if words.has("POSTPROCESSING") {
        let name = context.part_name("u_scene");
        inputs.set("u_scene", HostInput::pass(&name));
        selections.push(Selection { name, macro_name: "WETPAINT_SCENE".into(), settings: blended.clone() });
        last_macro = "POSTPROCESSING";
    }
    selections.push(Selection { name: context.own_name(), macro_name: last_macro.into(), settings: blended });

    let prelude = [&variant.macros, include_str!("glsl/glsl_viewer.glsl"), &size_feeds(words, &textures)].concat();
    let vertex_file = context.vertex_file()?;
    let mut passes = Vec::new();
    for Selection { name, macro_name, settings } in selections {
        let mut pass = context.own_pass(String::new());
        let mut macros = format!("#define {macro_name}\n");
        if let Some(file) = &vertex_file
            && name == context.own_name()
        {
            macros += "#define WETPAINT_HAS_VERTEX\n";
            pass.vertex = Some(StageText { file: file.clone(), framing: variant.framing(variant.macros.clone()) });
        }
        pass.name = Some(name);
        pass.main.framing = variant.framing(macros + &prelude);
        if settings.blend.is_some() {
            clamp_alpha(&mut pass.main.framing, words);
        }
        pass.settings = settings;
        pass.inputs = inputs.clone();
        passes.push(pass);
    }
    Ok(AdaptedFile::of(passes))
}

/// The hosts blend into 8 bits, which clamps alpha first. Our float target would not, and `color += x` often passes 1.
fn clamp_alpha(framing: &mut Framing, words: &Words) {
    let mut outputs = words.globals().iter().filter(|global| global.kind == GlobalKind::Output);
    let output = match (outputs.next(), words.has("gl_FragColor")) {
        (None, true) => "gl_FragColor",
        (Some(own), false) if own.type_name == "vec4" && outputs.next().is_none() => &own.name,
        // Which output is the colour depends on branches that are not settled yet.
        _ => return,
    };
    if words.has("main") {
        framing.before += "#define main wetpaint_main\n";
        framing.after +=
            &format!("#undef main\nvoid main() {{ wetpaint_main(); {output}.a = clamp({output}.a, 0.0, 1.0); }}\n");
    }
}

fn refuse_unsupported(words: &Words) -> Result<(), Diagnostic> {
    for Unsupported { feature, prefixes } in UNSUPPORTED {
        if let Some(span) = words.find(|word| prefixes.iter().any(|prefix| word.starts_with(prefix))) {
            let message = format!("this glslViewer shader needs {feature}, which wetpaint does not have");
            return Err(Diagnostic::error(message).at(span));
        }
    }
    Ok(())
}

/// Returns the comment on the line where `sampler` is first mentioned, which is its declaration.
fn comment_on(words: &Words, sampler: &str) -> Option<String> {
    let span = words.find(|word| word == sampler)?;
    span.trailing_comment().map(String::from)
}

/// A comment on a texture's declaration may give the address of its picture.
fn pictures(context: &mut Context, words: &Words, textures: &BTreeSet<&str>, variant: &Variant) -> HostInputs {
    let settings = InputSettings { wrap: Some(variant.picture_wrap), ..InputSettings::default() };
    let mut inputs = HostInputs { other: HostInput::picture(None).with(settings.clone()), ..HostInputs::default() };
    for texture in textures {
        let file = match comment_on(words, texture) {
            Some(address) if Medium::of(&address).is_some() => context.find_nearby(&address),
            _ => None,
        };
        inputs.set(texture, HostInput::picture(file).with(settings.clone()));
    }
    inputs
}

/// Writes the functions that feed `u_tex0Resolution` and its like.
fn size_feeds(words: &Words, textures: &BTreeSet<&str>) -> String {
    let mut text = String::new();
    for texture in textures {
        if unset_uniform(words, "vec2", &format!("{texture}Resolution")).is_some() {
            // The prelude comes before the author's declaration, so it declares the texture again under another name.
            let same = format!("{}{texture}", names::SAME_TEXTURE_PREFIX);
            text += &format!("uniform sampler2D {same};\n");
            text +=
                &format!("vec4 wetpaint_feed_{texture}Resolution() {{ return vec4(textureSize({same}, 0), 0, 0); }}\n");
        }
    }
    text
}

/// Finds the buffers that the file draws, and wires their samplers.
fn buffers(context: &Context, words: &Words, variant: &Variant, inputs: &mut HostInputs) -> Vec<Selection> {
    let mut selections = Vec::new();
    for kind in BUFFER_KINDS {
        for number in 0..MOST_BUFFERS {
            let macro_name = format!("{}{number}", kind.macro_prefix);
            if !words.has(&macro_name) {
                continue;
            }
            let sampler = format!("{}{number}", kind.sampler_prefix);
            let name = context.part_name(&sampler);
            let settings = buffer_size(&comment_on(words, &sampler).unwrap_or_default());
            inputs.set(&sampler, HostInput::pass(&name).with(variant.buffer_sampling.clone()));
            selections.push(Selection { name, macro_name, settings });
        }
    }
    selections
}

/// Reads a comment such as `512x512` or `0.5`.
fn buffer_size(comment: &str) -> PassSettings {
    let side = |text: &str| Count::try_from(text.parse::<i64>().ok()?).ok();
    PassSettings {
        size: comment.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?])),
        scale: comment.parse::<f64>().ok().and_then(|scale| Positive::try_from(scale).ok()),
        ..PassSettings::default()
    }
}
