//! A sketch as the runtime in `web/` gets it. `web/runtime/types.d.ts` has the same shapes.
//!
//! Resources, parameters, sounds and files are named by their indices. Where WebGPU has a word or a shape for something,
//! that is used, and the WebGL backend translates it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::project::params::Keyframe;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    /// The picture has this size, and does not follow its canvas.
    pub size: Option<[u32; 2]>,
    pub duration: Option<f64>,
    /// Feedback with no rate is drawn no more often than this.
    pub most_fps: Option<f64>,
    pub cadences: Vec<CadenceEntry>,
    pub resources: Vec<ResourceEntry>,
    /// This resource is the picture.
    pub shown: usize,
    pub params: Vec<ParamEntry>,
    pub looks: BTreeMap<String, BTreeMap<String, Vec<f64>>>,
    pub look: Option<String>,
    pub sounds: Vec<SoundEntry>,
    /// These sounds go to the speakers.
    pub voices: Vec<usize>,
    pub listening: Option<ListeningEntry>,
    /// WebGPU copies and shows textures with this shader.
    pub blit: Option<&'static str>,
}

/// This says where the music of `iBands` and `iBeat` comes from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListeningEntry {
    pub sound: Option<usize>,
    pub bpm: Option<f64>,
    pub counts_beats: bool,
}

/// The cadences are drawn in order on each frame: once, or as often as their rate says.
#[derive(Serialize)]
pub struct CadenceEntry {
    pub rate: Option<f64>,
    pub passes: Vec<PassEntry>,
    /// These resources are brought up to the time of each step.
    pub followed: Vec<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PassEntry {
    pub name: String,
    /// The names of an effect's parameters start with this.
    pub scope: String,
    pub is_glsl: bool,
    #[serde(flatten)]
    pub program: ProgramEntry,
    pub extent: ExtentEntry,
    /// These are the faces of a cube map, or the repeats of a compute pass.
    pub layers: u32,
    /// These are its colour targets. The resource of a pass that draws straight to the canvas has no texture.
    pub targets: Vec<usize>,
    /// These are all the targets and the stores that it changes.
    pub writes: Vec<usize>,
    /// It both samples and writes these stores.
    pub shadows: Vec<usize>,
    /// These give `iChannelResolution` and `iChannelTime`.
    pub channels: Vec<Option<BindingEntry>>,
    /// It is drawn even if nothing that it reads has changed.
    pub always_draws: bool,
    /// Drawing it again would put it a step ahead, so a paused sketch leaves it alone.
    pub holds_state: bool,
    pub dispatch: Option<DispatchEntry>,
}

#[derive(Serialize)]
pub struct ProgramEntry {
    /// The fragment or compute stage comes first.
    pub stages: Vec<StageEntry>,
    pub raster: Option<RasterEntry>,
}

#[derive(Default, Serialize)]
pub struct StageEntry {
    pub code: String,
    /// This is WebGL's name for the uniform buffer.
    pub block: Option<String>,
    pub slots: usize,
    pub uniforms: Vec<UniformEntry>,
    pub bindings: Vec<BindingEntry>,
}

#[derive(Serialize)]
pub struct UniformEntry {
    pub slot: usize,
    pub number: &'static str,
    pub width: usize,
    pub vectors: usize,
    #[serde(flatten)]
    pub source: UniformSource,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum UniformSource {
    /// The runtime computes it with the function of this name.
    Feed(&'static str),
    Param(usize),
    Value(Vec<f64>),
}

#[derive(Default, Serialize)]
pub struct BindingEntry {
    /// WebGL finds it by this name.
    pub name: Option<String>,
    /// This is its entry in a WebGPU bind group's layout.
    pub layout: Option<Value>,
    pub resource: Option<usize>,
    pub previous: bool,
    pub sampling: Option<SamplingEntry>,
    /// A page can feed it by this name.
    pub input: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct SamplingEntry {
    pub filter: &'static str,
    pub wrap: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RasterEntry {
    pub format: &'static str,
    pub outputs: usize,
    #[serde(flatten)]
    pub geometry: GeometryEntry,
    pub instances: u32,
    pub blend: Option<Value>,
    pub cull: String,
    pub depth: bool,
    /// The depth buffer is copied to this resource.
    pub depth_target: Option<usize>,
    pub samples: u32,
    pub clear: Option<[f64; 4]>,
    /// The pass starts from its previous frame.
    pub draws_over: bool,
}

#[derive(Default, Serialize)]
pub struct GeometryEntry {
    pub topology: String,
    pub runs: Vec<RunEntry>,
    /// The runtime makes the indices of this many sized points, which would be large as a file.
    pub points: Option<u32>,
    /// These two are files.
    pub vertices: Option<usize>,
    pub indices: Option<usize>,
    /// This is the layout of the vertex buffer.
    pub layout: Option<Value>,
}

/// A run is some vertices or indices that are drawn with one material.
#[derive(Serialize)]
pub struct RunEntry {
    pub first: u32,
    pub count: u32,
    pub material: usize,
}

#[derive(Serialize)]
pub struct DispatchEntry {
    pub workgroup: [u32; 3],
    pub invocations: InvocationsEntry,
    pub once: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum InvocationsEntry {
    Count([u64; 3]),
    /// One runs for each pixel, in this many slices.
    Pixels(u32),
    /// One runs for each element of this resource, which grows with the picture.
    Elements(usize),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ExtentEntry {
    Scale(f64),
    Size([u32; 2]),
}

#[derive(Serialize)]
pub struct ResourceEntry {
    #[serde(flatten)]
    pub kind: ResourceKind,
    pub mipmaps: bool,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ResourceKind {
    /// This is a pass's target or a storage texture.
    Target(TargetEntry),
    Canvas,
    Blank {
        dimension: &'static str,
    },
    /// Each size is some bytes, and so many more for each texel of the extent. The buffer has the largest.
    Buffer {
        extent: ExtentEntry,
        layers: u32,
        sizes: Vec<[u64; 2]>,
    },
    /// A model's texture has a picture for each material.
    Picture {
        pictures: Vec<PictureEntry>,
    },
    Text {
        extent: ExtentEntry,
        lines: Vec<TextLineEntry>,
    },
    Video {
        file: usize,
        #[serde(rename = "type")]
        media_type: &'static str,
        size: [u32; 2],
        secs: f64,
    },
    Audio {
        sound: usize,
        floats: bool,
    },
    Trail {
        settings: Value,
        painter: Box<ProgramEntry>,
    },
    Keyboard,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetEntry {
    pub extent: ExtentEntry,
    pub layers: u32,
    pub dimension: &'static str,
    pub format: &'static str,
    pub blends: bool,
    pub start: [f64; 4],
    pub stretches: bool,
    pub has_previous: bool,
    pub is_storage: bool,
}

#[derive(Serialize)]
pub struct PictureEntry {
    pub size: [u32; 3],
    pub dimension: &'static str,
    pub format: &'static str,
    /// There is a PNG or a JPEG for each face if it is encoded, and otherwise one file of texels.
    pub files: Vec<usize>,
    pub encoded: bool,
    /// The file's last row is the one at v = 0.
    pub flips: bool,
}

#[derive(Serialize)]
pub struct TextLineEntry {
    pub size: f64,
    pub position: [f64; 2],
    pub color: [f64; 4],
    pub glyphs: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum SoundEntry {
    Track { file: usize, samples: usize },
    Synth { synth: Box<Manifest>, block: [u32; 2] },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ParamEntry {
    pub name: String,
    pub number: &'static str,
    pub value: Vec<f64>,
    /// It was set by hand, so it wins over its keys and over every look.
    pub is_set: bool,
    pub style: &'static str,
    pub range: [f64; 2],
    pub menu: Vec<(f64, String)>,
    pub help: String,
    pub keys: Vec<Keyframe>,
    pub follow: Option<FollowEntry>,
}

#[derive(Serialize)]
pub struct FollowEntry {
    pub band: &'static str,
    pub to: Vec<f64>,
}

impl Manifest {
    /// A field that is `None` is left out, since the runtime tests for that.
    pub fn to_json(&self) -> Vec<u8> {
        let mut tree = serde_json::to_value(self).unwrap_or_default();
        drop_nulls(&mut tree);
        tree.to_string().into_bytes()
    }
}

fn drop_nulls(tree: &mut Value) {
    let children: Vec<&mut Value> = match tree {
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().collect()
        }
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    for child in children {
        drop_nulls(child);
    }
}
