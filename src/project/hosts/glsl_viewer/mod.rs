//! glslViewer, and glslCanvas, which runs The Book of Shaders. One file is every pass, by `#ifdef`.

mod scene;

use std::collections::BTreeSet;

use super::guess::unset_uniform;
use super::{AdaptedFile, AdaptedPass, Context, Evidence, Host, HostInput, HostInputs, Premise, Rules, StageText};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::medium::Medium;
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{
    Blend, Clear, Color, Count, Filter, InputSettings, PassSettings, Positive, Wrap,
};
use crate::shader::{Framing, GlobalKind, Language, Words, names};
use scene::Scene;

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
    draws_model: bool,
}

/// The kinds are drawn in this order.
const BUFFER_KINDS: [BufferKind; 3] = [
    BufferKind { macro_prefix: "BUFFER_", sampler_prefix: "u_buffer", draws_model: false },
    BufferKind { macro_prefix: "DOUBLE_BUFFER_", sampler_prefix: "u_doubleBuffer", draws_model: false },
    BufferKind { macro_prefix: "SCENE_BUFFER_", sampler_prefix: "u_sceneBuffer", draws_model: true },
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

const UNSUPPORTED: [Unsupported; 2] = [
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
    has_3d_mode: bool,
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
            has_3d_mode: true,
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
            has_3d_mode: false,
        }
    }

    /// Returns the text that goes before the file that `words` are of.
    fn prelude(&self, scene: Option<&Scene>, words: &Words) -> String {
        let of_scene = scene.map_or("", |scene| &scene.prelude);
        [&self.macros, of_scene, include_str!("../glsl/glsl_viewer.glsl"), &size_feeds(words)].concat()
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
    draws_model: bool,
}

impl Selection {
    /// Selects a part of the picture, which is blended over the background.
    fn layer(name: &PassName, macro_name: &str, variant: &Variant) -> Self {
        let clear = Some(Clear::To(variant.background));
        let settings = PassSettings { blend: Some(Blend::Alpha), clear, ..PassSettings::default() };
        Self { name: name.clone(), macro_name: macro_name.into(), settings, draws_model: false }
    }

    fn into_pass(self, context: &Context, words: &Words, variant: &Variant, scene: Option<&Scene>) -> AdaptedPass {
        let mut pass = context.own_pass(String::new());
        pass.name = Some(self.name);
        pass.settings = self.settings;
        let mut before = format!("#define {}\n", self.macro_name);
        if self.draws_model {
            before += "#define WETPAINT_HAS_VERTEX\n";
        }
        pass.main.framing = variant.framing(before + &variant.prelude(scene, words));
        if pass.settings.blend.is_some() {
            clamp_alpha(&mut pass.main.framing, words);
        }
        pass
    }
}

/// `u_resolution` and `u_time` are not evidence, since ordinary passes get them too. Nor is LYGIA, which works anywhere.
fn evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    let has_usual_names = ["u_resolution", "u_time", "v_texcoord", "v_normal"].iter().any(|name| words.has(name));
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

/// A vertex shader for a model asks which attributes there are, and one for points has marks of its own.
pub fn vertex_evidence(words: &Words) -> Vec<Evidence> {
    let mut found = Vec::new();
    if let Some(span) = macro_test(words, "MODEL_VERTEX_NORMAL") {
        let evidence = Evidence::new(span, "it tests the macro `MODEL_VERTEX_NORMAL`");
        found.push(evidence.provided(Premise::Undeclared("MODEL_VERTEX_NORMAL".into())));
    }
    if words.has("u_modelViewProjectionMatrix") && words.has("v_position") {
        let mark = scene::mark_of_points(words);
        found.extend(mark.map(|span| Evidence::new(span, "it places points that come in `a_position`")));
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
    let scene = if variant.has_3d_mode { Scene::of(context, words)? } else { None };
    let flat_vertex_file = if scene.is_none() { context.vertex_file()? } else { None };

    let own_name = context.own_name();
    let has_background = scene.is_some() && words.has("BACKGROUND");
    let has_postprocessing = words.has("POSTPROCESSING");
    let scene_name = if has_postprocessing { context.part_name("u_scene") } else { own_name.clone() };
    let model_name = if has_background { context.part_name("model") } else { scene_name.clone() };
    if has_background {
        selections.push(Selection::layer(&context.part_name("background"), "BACKGROUND", variant));
    }
    selections.push(Selection { draws_model: true, ..Selection::layer(&model_name, "WETPAINT_MAIN", variant) });
    if has_postprocessing {
        inputs.set("u_scene", HostInput::pass(&scene_name));
        selections.push(Selection::layer(&own_name, "POSTPROCESSING", variant));
    }

    let mut passes = match &scene {
        Some(scene) => scene.helpers(context, variant, &model_name, &mut inputs),
        None => Vec::new(),
    };
    for mut selection in selections {
        let is_model = selection.name == model_name;
        if scene.is_none() {
            // With no model, the author's vertex shader places the last picture.
            selection.draws_model = flat_vertex_file.is_some() && selection.name == own_name;
        }
        let draws_model = selection.draws_model;
        let mut pass = selection.into_pass(context, words, variant, scene.as_ref());
        pass.inputs = inputs.clone();
        if draws_model && let Some(scene) = &scene {
            scene.put_model_in(&mut pass, variant, "");
            pass.notes.extend(scene.note.clone());
        } else if draws_model && let Some(file) = &flat_vertex_file {
            pass.vertex = Some(StageText { file: file.clone(), framing: variant.framing(variant.macros.clone()) });
        }
        passes.push(pass);
        if is_model && has_background {
            passes.push(scene::composite(context, scene_name.clone()));
        }
    }
    if let Some(own) = passes.last_mut() {
        own.lends_shapes = scene.is_some() && model_name != own_name;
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
fn size_feeds(words: &Words) -> String {
    let textures: BTreeSet<&str> = words.after(&["uniform", "sampler2D"]).collect();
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
            selections.push(Selection { name, macro_name, settings, draws_model: kind.draws_model });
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
