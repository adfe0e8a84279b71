//! A plan with its pipelines and images, as the device has accepted them.

use std::sync::Arc;

use super::Texture;
use super::mesh::GpuMesh;
use super::pipeline::Pipeline;
use super::stamps::stamp;
use crate::base::diagnostic::Diagnostic;
use crate::media::text::ShapedText;
use crate::project::plan::{AssetId, Draw, Extent, PassId, Plan, TiVec};
use crate::project::sketch::settings::Format;
use crate::shader::{Binding, Provider, Shader};

/// A compiled shader, with its pipeline, takes about this many bytes for each byte of its source.
const BYTES_PER_SOURCE_BYTE: u64 = 48;
/// Even the shortest shader takes about this many.
const LEAST_SHADER_BYTES: u64 = 256 << 10;

/// A built plan has everything on the GPU that does not depend on the picture's size. It holds no open device or file.
#[derive(Clone, Debug, Default)]
pub struct BuiltPlan {
    pub plan: Arc<Plan>,
    pub passes: TiVec<PassId, BuiltPass>,
    pub assets: TiVec<AssetId, BuiltAsset>,
    /// These passes read their numbers from a buffer and have never drawn. A software driver compiles at a first draw.
    pub cold_variants: Vec<(PassId, BuiltPass)>,
}

/// A built pass is a pass's shader, or its variant with live numbers, and the pipeline for that.
#[derive(Clone, Debug)]
pub struct BuiltPass {
    pub shader: Arc<Shader>,
    pub pipeline: Arc<Pipeline>,
    pub mesh: Option<Arc<GpuMesh>>,
    /// Passes that draw the same from the same inputs have the same id.
    pub id: u64,
}

/// This is what the renderer needs to make an asset's texture.
#[derive(Clone, Debug)]
pub enum BuiltAsset {
    Image(Texture),
    /// There is a texture for each of a model's materials.
    Material(Vec<Texture>),
    Text(Arc<ShapedText>, Extent),
    /// The engine fills the texture for each moment that is drawn.
    Stream {
        size_px: [u32; 2],
        format: Format,
    },
    /// Its source says what it is: a per-frame texture, or another program's.
    Supplied,
    Absent,
}

/// Text compares by address, since it is only shaped again when it changes.
impl PartialEq for BuiltAsset {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Image(ours), Self::Image(theirs)) => ours == theirs,
            (Self::Material(ours), Self::Material(theirs)) => ours == theirs,
            (Self::Text(ours, our_extent), Self::Text(theirs, their_extent)) => {
                Arc::ptr_eq(ours, theirs) && our_extent == their_extent
            }
            (Self::Stream { size_px, format }, Self::Stream { size_px: their_px, format: their_format }) => {
                size_px == their_px && format == their_format
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl BuiltPass {
    pub fn new(shader: Arc<Shader>, pipeline: Arc<Pipeline>) -> Self {
        // The driver's code does not say which uniform is in which slot, or which texture is in which binding.
        let mut id = pipeline.id;
        for stage in shader.stages() {
            for uniform in &stage.uniforms {
                id = match &uniform.provider {
                    Provider::Host(feed) => stamp((id, &uniform.name, feed)),
                    Provider::Parameter { default, .. } => {
                        stamp((id, &uniform.name, bytemuck::cast_slice::<f64, u64>(default)))
                    }
                };
            }
            for binding in &stage.bindings {
                id = match binding {
                    Binding::Texture(name, _) | Binding::Sampler(name) => stamp((id, name)),
                    Binding::Storage(storage) => stamp((id, &storage.name)),
                    Binding::Records | Binding::Arrivals | Binding::LoopReport | Binding::Numbers => id,
                };
            }
            id = stamp((id, bytemuck::cast_slice::<[f32; 4], u32>(&stage.numbers)));
        }
        Self { shader, pipeline, mesh: None, id }
    }

    pub fn set_mesh(&mut self, mesh: Arc<GpuMesh>) {
        self.id = stamp((self.id, mesh.id));
        self.mesh = Some(mesh);
    }
}

impl BuiltPlan {
    /// Returns whether any pass runs with live numbers. Its bytes may then differ a little from a full compile's.
    #[cfg(test)]
    pub fn is_interim(&self) -> bool {
        self.plan.passes.iter().zip(&self.passes).any(|(pass, built)| !Arc::ptr_eq(&pass.shader, &built.shader))
    }

    /// Returns what a render pass draws, with the count that its mesh gives it.
    pub fn draw(&self, id: PassId) -> Option<Draw> {
        let draw = *self.plan.passes[id].draw()?;
        Some(Draw { count: self.passes[id].mesh.as_ref().map_or(draw.count, |mesh| mesh.count), ..draw })
    }

    /// Returns how many different vertices a pass has. A mesh's are each drawn several times.
    pub fn vertex_count(&self, id: PassId) -> u32 {
        match &self.passes[id].mesh {
            Some(mesh) => mesh.source.vertices.len() as u32,
            None => self.plan.passes[id].draw().map_or(0, |draw| draw.count),
        }
    }

    pub fn draws_the_same_as(&self, other: &Self) -> bool {
        self.plan.is_wired_as(&other.plan)
            && self.assets == other.assets
            && self.passes.iter().zip(&other.passes).all(|(ours, theirs)| ours.id == theirs.id)
    }

    /// Returns a warning if any target has less precision than it asked for.
    pub fn precision_warning(&self) -> Option<Diagnostic> {
        let is_reduced = self
            .plan
            .passes
            .iter()
            .zip(&self.passes)
            .any(|(pass, built)| pass.target().map(|target| target.format) != built.pipeline.key.format());
        let message = "this device cannot filter or blend 32-bit floats, so 16-bit targets are used";
        is_reduced.then(|| Diagnostic::warning(message))
    }

    /// Estimates the memory that this holds and does not share with `other`.
    pub fn bytes_beyond(&self, other: &Self) -> u64 {
        let mut bytes = 0;
        for pass in &self.plan.passes {
            bytes += size_of_val(pass) as u64;
            if !other.plan.passes.iter().any(|theirs| Arc::ptr_eq(&theirs.shader, &pass.shader)) {
                let source_bytes: usize = pass.code.files().map(|file| file.text.len()).sum();
                bytes += LEAST_SHADER_BYTES + BYTES_PER_SOURCE_BYTE * source_bytes as u64;
            }
        }
        for mesh in self.passes.iter().filter_map(|pass| pass.mesh.as_ref()) {
            if !other.passes.iter().filter_map(|pass| pass.mesh.as_ref()).any(|theirs| theirs.id == mesh.id) {
                bytes += mesh.bytes();
            }
        }
        for asset in self.assets.iter().filter(|asset| !other.assets.contains(asset)) {
            match asset {
                BuiltAsset::Image(texture) => bytes += texture.desc.bytes(),
                BuiltAsset::Material(textures) => bytes += textures.iter().map(|it| it.desc.bytes()).sum::<u64>(),
                _ => {}
            }
        }
        bytes
    }
}
