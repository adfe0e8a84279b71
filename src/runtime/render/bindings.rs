//! The uniform buffers and bind groups of each pass, and what is known of how it runs.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::built::BuiltAsset;
use super::loops::LOOP_REPORT_BYTES;
use super::memory::Memory;
use super::pace::Pace;
use super::resources::Resources;
use super::uniforms::Feeds;
use super::{Gpu, Pipeline, Texture};
use crate::project::plan::{PassId, Wire};
use crate::shader::instrument::{RECORD_ROWS, ROW_RECORDS};
use crate::shader::{Binding, Shader, Stage};

/// A uniform buffer has a slot of this size for each vector.
const SLOT_BYTES: usize = 16;

/// This says how far a pass with `once = true` has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnceState {
    #[default]
    Due,
    /// It ran in the last step, so it runs again if that step is drawn again.
    JustRan,
    Done,
}

/// This is what an instrumented copy of a pass writes its answers to.
#[derive(Clone)]
pub struct RecordSheet {
    pub texture: wgpu::Texture,
    /// This counts the fragments that have come to a pixel.
    pub arrivals: wgpu::Buffer,
}

impl RecordSheet {
    pub fn new(gpu: &Gpu) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("records"),
            size: wgpu::Extent3d { width: ROW_RECORDS, height: RECORD_ROWS, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Uint,
            usage: wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        Self { texture, arrivals: gpu.buffer("arrivals", size_of::<u32>(), usage) }
    }
}

/// These are the buffers of one stage of a pass.
pub struct StageBuffers {
    uniforms: wgpu::Buffer,
    pub loop_report: Option<wgpu::Buffer>,
}

/// This is what the renderer keeps for one pass from frame to frame.
pub struct PassState {
    pub stages: Vec<StageBuffers>,
    /// Feedback textures take turns, so there is a set of groups for each way round that the pass's inputs can be.
    groups: HashMap<u128, Vec<wgpu::BindGroup>>,
    /// The uniforms are packed here, so that no frame allocates for them.
    slots: Vec<[u32; 4]>,
    pub pace: Pace,
    pub once: OnceState,
}

impl PassState {
    pub fn new(gpu: &Gpu, shader: &Shader) -> Self {
        let mut stages = Vec::new();
        for stage in shader.stages() {
            // An instrumented copy of the stage needs one more slot, for its argument.
            let uniforms = gpu.buffer("uniforms", SLOT_BYTES * (stage.slot_count() + 1), wgpu::BufferUsages::UNIFORM);
            let report_usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
            let is_guarded = !stage.loops.is_empty();
            let loop_report = is_guarded.then(|| gpu.buffer("loop report", LOOP_REPORT_BYTES, report_usage));
            stages.push(StageBuffers { uniforms, loop_report });
        }
        Self { stages, groups: HashMap::new(), slots: Vec::new(), pace: Pace::default(), once: OnceState::Due }
    }

    /// Writes `shader`'s uniforms, and returns a hash of them. The write takes effect at the next submission.
    pub fn write_uniforms(&mut self, gpu: &Gpu, shader: &Shader, feeds: &Feeds) -> u64 {
        let mut hasher = DefaultHasher::new();
        for (stage, buffers) in shader.stages().zip(&self.stages) {
            feeds.pack(stage, &mut self.slots);
            self.slots.hash(&mut hasher);
            gpu.queue.write_buffer(&buffers.uniforms, 0, bytemuck::cast_slice(&self.slots));
        }
        hasher.finish()
    }

    /// Returns the bind groups that the pass needs now, which are made if they are new.
    pub fn current_groups(&mut self, gpu: &Gpu, resources: &Resources, id: PassId) -> &[wgpu::BindGroup] {
        let mut way_round = 0u128;
        for read in resources.plan().passes[id].reads.values() {
            let is_swapped = match read.wire {
                Wire::Pass(writer) => resources.targets[writer].as_ref().is_some_and(|target| target.is_swapped),
                _ => false,
            };
            way_round = way_round.rotate_left(1) ^ u128::from(is_swapped);
        }
        if !self.groups.contains_key(&way_round) {
            let built = &resources.configuration.built.passes[id];
            let groups = self.bind(gpu, resources, id, &built.shader, &built.pipeline, None);
            self.groups.insert(way_round, groups);
        }
        &self.groups[&way_round]
    }

    /// This must follow the replacing of any texture that the pass reads.
    pub fn forget_groups(&mut self) {
        self.groups.clear();
    }

    /// Makes a bind group for each stage of `shader`, holding what the pass `id` reads now.
    ///
    /// A pass that reads its model's pictures gets such a set for each material, one after another.
    pub fn bind(
        &self,
        gpu: &Gpu,
        resources: &Resources,
        id: PassId,
        shader: &Shader,
        pipeline: &Pipeline,
        records: Option<&RecordSheet>,
    ) -> Vec<wgpu::BindGroup> {
        let mut groups = Vec::new();
        let reads = resources.plan().passes[id].reads.values();
        let material_count = reads.filter_map(|read| material_textures(resources, read.wire)).map(<[_]>::len).max();
        for material in 0..material_count.unwrap_or(1) {
            for ((stage, layout), buffers) in shader.stages().zip(&pipeline.layouts).zip(&self.stages) {
                let binder = StageBinder { gpu, resources, id, material, stage, buffers, records };
                let mut bound = vec![Bound::Buffer(buffers.uniforms.clone())];
                bound.extend(stage.bindings.iter().filter_map(|binding| binder.find(binding)));
                bound.extend(layout.tables.clone().map(Bound::Buffer));
                groups.push(gpu.bind(&layout.raw, bound.iter().map(Bound::resource)));
            }
        }
        groups
    }
}

/// Returns the texture of each material, if `wire` leads to one of a model's maps.
fn material_textures(resources: &Resources, wire: Wire) -> Option<&[Texture]> {
    let Wire::Asset(asset) = wire else { return None };
    match &resources.configuration.built.assets[asset] {
        BuiltAsset::Material(textures) => Some(textures),
        _ => None,
    }
}

/// This owns what wgpu's binding resources only borrow.
enum Bound {
    Buffer(wgpu::Buffer),
    View(wgpu::TextureView),
    Sampler(wgpu::Sampler),
}

impl Bound {
    fn resource(&self) -> wgpu::BindingResource<'_> {
        match self {
            Self::Buffer(buffer) => buffer.as_entire_binding(),
            Self::View(view) => wgpu::BindingResource::TextureView(view),
            Self::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
        }
    }
}

/// A binder finds what goes in each binding of one stage.
struct StageBinder<'a> {
    gpu: &'a Gpu,
    resources: &'a Resources,
    id: PassId,
    material: usize,
    stage: &'a Stage,
    buffers: &'a StageBuffers,
    records: Option<&'a RecordSheet>,
}

impl StageBinder<'_> {
    fn find(&self, binding: &Binding) -> Option<Bound> {
        let pass = &self.resources.plan().passes[self.id];
        Some(match binding {
            Binding::Texture(name, dimension) => {
                let read = pass.reads[name];
                let texture = match material_textures(self.resources, read.wire) {
                    Some(textures) => &textures[self.material],
                    None => self.resources.wired_or_blank(self.id, read, *dimension),
                };
                Bound::View(texture.view.clone())
            }
            Binding::Sampler(name) => {
                Bound::Sampler(self.gpu.sampler(pass.samplers.get(name).copied().unwrap_or_default()))
            }
            Binding::Storage(storage) => match &self.resources.stores[pass.stores[&storage.name].store].memory {
                Memory::Buffer(buffer, _) => Bound::Buffer(buffer.clone()),
                Memory::Texture(texture) => Bound::View(texture.storage_view()),
            },
            Binding::Records => Bound::View(self.records?.texture.create_view(&Default::default())),
            Binding::Arrivals => Bound::Buffer(self.records?.arrivals.clone()),
            Binding::LoopReport => Bound::Buffer(self.buffers.loop_report.clone()?),
            Binding::Numbers => {
                let numbers = bytemuck::cast_slice(&self.stage.numbers);
                Bound::Buffer(self.gpu.filled_buffer("numbers", numbers, wgpu::BufferUsages::UNIFORM))
            }
        })
    }
}
