//! glslViewer's 3D mode. The shader is drawn on a model, and further passes stand for what that host draws around it.
//!
//! Only the passes that something reads are ever compiled, so a scene offers all of them.

use std::sync::Arc;

use super::Variant;
use crate::base::diagnostic::{Diagnostic, SourceFile, Span};
use crate::project::hosts::{AdaptedPass, Context, HostInput, HostInputs, HostSource, StageText};
use crate::project::plan::Solid;
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{Count, Filter, InputSettings, MeshName, Mode, PassSettings};
use crate::shader::{Language, Words, names};

/// A word that starts with one of these has no meaning without a model.
const MODEL_MARKS: [&str; 6] =
    ["MODEL_VERTEX_NORMAL", "MODEL_NAME_", "SCENE_BUFFER_", "u_sceneDepth", "u_sceneNormal", "u_scenePosition"];
/// glslViewer's `pcl_plane` has this many points along each side.
const POINTS_A_SIDE: u32 = 512;
const SHADOW_SIDE_PX: u32 = 1024;
const SKY_SIDE_PX: u32 = 256;
/// glslViewer has this many samples for ambient occlusion.
const MOST_SAMPLES: usize = 64;

/// Each of these textures shows the model from the camera, with one of its values in the camera's space.
const GEOMETRY_BUFFERS: [(&str, &str); 2] = [
    ("u_sceneNormal", "in vec3 v_normal; void main() { gl_FragColor = vec4(normalMatrix * normalize(v_normal), 1); }"),
    ("u_scenePosition", "in vec4 v_position; void main() { gl_FragColor = viewMatrix * v_position; }"),
];
const SKY: &str = "void mainCubemap(out vec4 color, vec2 pixel, vec3 origin, vec3 ray) {
    vec3 sky = mix(vec3(1.0, 0.9, 0.75), vec3(0.2, 0.4, 0.9), sqrt(max(ray.y, 0.0)));
    float sun = pow(max(dot(ray, vec3(0, 0.7071, 0.7071)), 0.0), 200.0);
    color = vec4(mix(vec3(0.2, 0.16, 0.12), sky + 6.0 * sun, smoothstep(-0.05, 0.02, ray.y)), 1);
}";
const MODEL_OVER_BACKGROUND: &str = "uniform sampler2D model, background;
void mainImage(out vec4 color, vec2 pixel) {
    vec2 uv = pixel / iResolution.xy;
    color = texture(model, uv) + (1.0 - texture(model, uv).a) * texture(background, uv);
}";

/// The model that a file is drawn on, and what it wants around that.
pub struct Scene {
    /// These are the settings of every pass that draws the model.
    shapes: PassSettings,
    vertex_file: Arc<SourceFile>,
    /// This goes before the host's usual prelude, in every stage.
    pub prelude: String,
    /// This says which model was guessed.
    pub note: Option<Diagnostic>,
}

impl Scene {
    /// Returns `None` for a 2D shader.
    pub fn of(context: &mut Context, words: &Words) -> Result<Option<Self>, Diagnostic> {
        let own_vertex_file = context.vertex_file()?;
        let vertex_words = own_vertex_file.as_ref().map(Words::of);
        let mut shapes = context.written_shapes();
        let mut note = None;
        if shapes.mesh.is_none() {
            let point_mark = vertex_words.as_ref().and_then(mark_of_points);
            let reads_position = vertex_words.as_ref().is_some_and(|vertex| vertex.has("a_position"));
            let model_mark = mark_of_model(words).or_else(|| mark_of_model(vertex_words.as_ref()?));
            if shapes.mode == Some(Mode::Points) && reads_position {
                make_point_plane(&mut shapes);
            } else if shapes.count.is_some() {
                // A vertex shader that is told how many vertices it has needs no model.
                return Ok(None);
            } else if let Some(mark) = point_mark.filter(|_| shapes.mode.is_none()) {
                shapes.mode = Some(Mode::Points);
                shapes.mesh = only_model(context).map(MeshName::File);
                if shapes.mesh.is_none() {
                    make_point_plane(&mut shapes);
                }
                note = Some(announce(context, mark, shapes.mesh.as_ref()));
            } else if let Some(mark) = model_mark {
                shapes.mesh = Some(only_model(context).map_or(MeshName::Shape(Solid::Sphere), MeshName::File));
                note = Some(announce(context, mark, shapes.mesh.as_ref()));
            } else {
                return Ok(None);
            }
        }
        let stock = || SourceFile::generated("<model>.vert", include_str!("../glsl/glsl_viewer_model.glsl").into());
        let vertex_file = own_vertex_file.unwrap_or_else(stock);
        let prelude = prelude(words, &Words::of(&vertex_file), &shapes);
        Ok(Some(Self { shapes, vertex_file, prelude, note }))
    }

    /// Has `pass` draw the model. `macros` go before its vertex shader.
    pub fn put_model_in(&self, pass: &mut AdaptedPass, variant: &Variant, macros: &str) {
        let prelude = variant.prelude(Some(self), &Words::of(&self.vertex_file));
        let framing =
            variant.framing(format!("#define WETPAINT_HAS_VERTEX\n#define WETPAINT_IS_VERTEX\n{macros}{prelude}"));
        pass.vertex = Some(StageText { file: self.vertex_file.clone(), framing });
        pass.settings = self.shapes.over(&pass.settings);
    }

    /// Makes the passes that the shader can read besides its own, and wires them. `model` is the pass that draws it.
    pub fn helpers(
        &self,
        context: &Context,
        variant: &Variant,
        model: &PassName,
        inputs: &mut HostInputs,
    ) -> Vec<AdaptedPass> {
        let mut sky = context.generated_pass("u_cubeMap", Language::Glsl, SKY);
        sky.settings.size = Some([Count(SKY_SIDE_PX); 2]);
        let mipmapped = InputSettings { filter: Some(Filter::Mipmap), ..InputSettings::default() };
        inputs.set("u_cubeMap", HostInput::pass(&context.part_name("u_cubeMap")).with(mipmapped));

        let mut light = context.generated_pass("light", Language::Glsl, "void main() { gl_FragColor = vec4(1); }");
        light.settings.size = Some([Count(SHADOW_SIDE_PX); 2]);
        self.put_model_in(&mut light, variant, "#define WETPAINT_FROM_LIGHT\n");
        inputs.set("u_lightShadowMap", depth_of(context.part_name("light")));
        inputs.set("u_sceneDepth", depth_of(model.clone()));

        let mut passes = vec![sky, light];
        for (name, text) in GEOMETRY_BUFFERS {
            let mut pass = context.generated_pass(name, Language::Glsl, text);
            self.put_model_in(&mut pass, variant, "");
            inputs.set(name, HostInput::pass(&context.part_name(name)));
            passes.push(pass);
        }
        for pass in &mut passes {
            // These hold data, which must not be mixed along an edge.
            pass.settings.antialias = None;
            // The author's vertex shader runs in these too, with the textures that it reads.
            pass.inputs = inputs.clone();
        }
        passes
    }
}

/// Makes the pass `name`, which lays the model over the background.
pub fn composite(context: &Context, name: PassName) -> AdaptedPass {
    let mut pass = context.generated_pass("scene", Language::Glsl, MODEL_OVER_BACKGROUND);
    pass.name = Some(name);
    for layer in ["model", "background"] {
        pass.inputs.set(layer, HostInput::pass(&context.part_name(layer)));
    }
    pass
}

/// Looks in a vertex shader for what only suits a cloud of points: a size for each, or a buffer that places each.
pub fn mark_of_points(vertex: &Words) -> Option<Span> {
    let counts_vertices = ["gl_VertexID", "gl_VertexIndex", "vertexId"].iter().any(|name| vertex.has(name));
    if counts_vertices || !vertex.has_run(&["vec4", "a_position", ";"]) {
        return None;
    }
    vertex.find(|word| word == "gl_PointSize" || word.starts_with("u_doubleBuffer"))
}

fn mark_of_model(words: &Words) -> Option<Span> {
    words.find(|word| word == "v_normal" || MODEL_MARKS.iter().any(|mark| word.starts_with(mark)))
}

fn make_point_plane(shapes: &mut PassSettings) {
    shapes.mode = Some(Mode::Points);
    shapes.count.get_or_insert(Count(POINTS_A_SIDE * POINTS_A_SIDE));
    shapes.depth.get_or_insert(true);
}

/// glslViewer takes its model from the command line. The only one in the folder is most likely the one.
fn only_model(context: &Context) -> Option<String> {
    let mut models = Vec::new();
    for path in context.sketch.other_files.values().flatten() {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let Ok(MeshName::File(name)) = name.try_into() {
            models.push(name);
        }
    }
    if models.len() == 1 { models.pop() } else { None }
}

fn announce(context: &Context, mark: Span, mesh: Option<&MeshName>) -> Diagnostic {
    let model = match mesh {
        Some(MeshName::File(name)) => format!("{name}, the only model in the folder"),
        Some(MeshName::Shape(_)) => "a sphere".into(),
        None => "a square of points".into(),
    };
    let stem = context.stem;
    Diagnostic::note_only(format!("`{stem}` needs a model, and is drawn on {model}"))
        .at(mark)
        .note(format!("to choose, put `mesh = \"FILE\"` under [pass.{stem}] in sketch.toml"))
        .note("for one flat triangle over the whole target, put `count = 3` there")
}

fn depth_of(pass: PassName) -> HostInput {
    let source = HostSource::Output { pass, output: names::DEPTH_OUTPUT.into() };
    HostInput { source: Some(source), ..HostInput::default() }
}

fn prelude(words: &Words, vertex: &Words, shapes: &PassSettings) -> String {
    let mut text = String::new();
    if let (None, Some(Count(points))) = (&shapes.mesh, shapes.count) {
        text += &format!("#define WETPAINT_POINTS_A_SIDE {}\n", points.isqrt());
    }
    // LYGIA reads whatever these macros name, so each is defined only for a shader that declares that.
    if matches!(shapes.mesh, Some(MeshName::File(_))) && words.has("v_texcoord") {
        text += &format!("#define MATERIAL_BASECOLORMAP {}map\n", names::SAME_TEXTURE_PREFIX);
    }
    for (macro_name, varying) in [("MODEL_VERTEX_COLOR", "v_color"), ("MODEL_VERTEX_TANGENT", "v_tangent")] {
        if shapes.mesh.is_some() && words.has(varying) && vertex.has(varying) {
            text += &format!("#define {macro_name} {varying}\n");
        }
    }
    for (macro_name, uniform) in [("SCENE_CUBEMAP", "u_cubeMap"), ("SCENE_SH_ARRAY", "u_SH")] {
        if words.has(uniform) {
            text += &format!("#define {macro_name} {uniform}\n");
        }
    }
    if words.has("u_lightShadowMap") {
        text += &format!("#define LIGHT_SHADOWMAP u_lightShadowMap\n#define LIGHT_SHADOWMAP_SIZE {SHADOW_SIDE_PX}.0\n");
    }
    text += include_str!("../glsl/glsl_viewer_scene.glsl");
    for array in ["u_ssaoSamples", "u_ssaoNoise"] {
        text += &array_feed(words, array).unwrap_or_default();
    }
    text
}

/// Writes the function that feeds an array of whatever length the shader declares, as a number or by one macro.
fn array_feed(words: &Words, array: &str) -> Option<String> {
    let written = words.after(&[array, "["]).next()?;
    let length: usize = written.parse().ok().or_else(|| words.after(&["define", written]).next()?.parse().ok())?;
    if !(1..=MOST_SAMPLES).contains(&length) {
        return None;
    }
    let elements: Vec<String> = (0..length).map(|index| format!("wetpaint_{array}({index})")).collect();
    Some(format!("vec3[{length}] wetpaint_feed_{array}() {{ return vec3[{length}]({}); }}\n", elements.join(", ")))
}
