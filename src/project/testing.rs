//! What the tests of this folder share: small shaders, loading them, and a plan as text. None of it needs a GPU.

use super::load::{Loader, Program, Request};
use super::plan::{Invocations, Pass, PassKind, Plan, TextureSource, Wire};
use crate::base::diagnostic::Diagnostic;
pub use crate::testing::Folder;

/// Makes a GLSL pass that has `declarations` and draws `vec4(color)`.
pub fn pass(declarations: &str, color: &str) -> String {
    format!("{declarations}\nvoid mainImage(out vec4 c, in vec2 p) {{ c = vec4({color}); }}")
}

/// Makes a GLSL pass that reads the texture `name`.
pub fn reader(name: &str) -> String {
    pass(&format!("uniform sampler2D {name};"), &format!("texture({name}, p)"))
}

/// Makes a WGSL compute pass that writes the storage texture `name`.
pub fn writer(name: &str) -> String {
    format!(
        "var {name}: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(8, 8)
        fn fill(@builtin(global_invocation_id) id: vec3u) {{ textureStore({name}, id.xy, vec4f(1)); }}"
    )
}

pub fn request(folder: &Folder) -> Request {
    Request::path(folder.root())
}

pub fn load_with(request: &Request) -> Program {
    Loader::default().load(request).unwrap_or_else(|faults| panic!("{faults}"))
}

pub fn load(folder: &Folder) -> Program {
    load_with(&request(folder))
}

/// Returns the text of the errors that stop the folder from loading.
pub fn errors(folder: &Folder) -> String {
    shown(folder, &Loader::default().load(&request(folder)).unwrap_err().0)
}

/// Returns `diagnostics` as a user sees them, without the scratch folder's path.
pub fn shown(folder: &Folder, diagnostics: &[Diagnostic]) -> String {
    let texts: Vec<String> = diagnostics.iter().map(Diagnostic::to_string).collect();
    let prefix = format!("{}{}", folder.root().display(), std::path::MAIN_SEPARATOR);
    texts.join("\n\n").replace(&prefix, "")
}

pub fn warnings(folder: &Folder) -> String {
    shown(folder, &load(folder).warnings)
}

/// Describes what `texture` reads in the shown pass.
pub fn wire_of(program: &Program, texture: &str) -> String {
    describe_wire(&program.plan, program.plan.passes[program.shown].reads[texture].wire)
}

/// Describes a plan, with a line for each pass, for each of its reads, and for each store.
pub fn describe(plan: &Plan) -> String {
    let mut text = String::new();
    for pass in &plan.passes {
        text += &format!("{}: {}, {:?}\n", pass.name, describe_kind(plan, pass), pass.extent);
        for (name, read) in &pass.reads {
            let frame = if read.previous { " (last frame)" } else { "" };
            let source = describe_wire(plan, read.wire);
            text += &format!("    {name} <- {source}{frame}, {:?}, {:?}\n", read.sampling.filter, read.sampling.wrap);
        }
        for (name, used) in &pass.stores {
            let arrow = if used.is_written { "->" } else { "<-" };
            text += &format!("    {name} {arrow} store {}\n", plan.stores[used.store].name);
        }
    }
    for store in &plan.stores {
        text += &format!("store {}: {} bytes at 10x10\n", store.name, store.bytes([10, 10]));
    }
    text
}

fn describe_kind(plan: &Plan, pass: &Pass) -> String {
    match pass.kind {
        PassKind::Render { target, draw } => {
            format!("{} x {:?} to {}, blend {:?}, {:?}", draw.count, draw.mode, target.format, draw.blend, pass.cadence)
        }
        PassKind::Compute(dispatch) => {
            let invocations = match dispatch.invocations {
                Invocations::Elements(store) => format!("the elements of {}", plan.stores[store].name),
                other => format!("{other:?}"),
            };
            format!("{} x compute over {invocations}, {:?}", dispatch.repeat, pass.cadence)
        }
    }
}

fn describe_wire(plan: &Plan, wire: Wire) -> String {
    match wire {
        Wire::Pass(pass) => format!("pass {}", plan.passes[pass].name),
        Wire::Store(store) => format!("store {}", plan.stores[store].name),
        Wire::Nothing => "nothing".into(),
        Wire::Asset(asset) => match &plan.assets[asset].source {
            TextureSource::Image(image) => {
                let flags = [(image.top_row_first, " flipped"), (image.is_srgb, " srgb"), (image.is_data, " data")];
                let flags: String = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).collect();
                format!("image {}{flags}", image.paths[0].file_name().unwrap().display())
            }
            TextureSource::StandIn(stand_in) => format!("stand-in {:?}", stand_in.pattern),
            TextureSource::Audio { sound: None, .. } => "silence".into(),
            _ => format!("asset {}", plan.assets[asset].name),
        },
    }
}
