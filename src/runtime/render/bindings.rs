//! The buffers and bind groups of each pass.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::pace::Pace;
use super::uniforms::Feeds;
use super::{Gpu, Memory, Pipeline, Renderer, Texture, TextureDesc};
use crate::project::params::Params;
use crate::project::plan::Wire;
use crate::runtime::input::Signals;
use crate::shader::storage::Storage;
use crate::shader::{Binding, Dimension, Shader, Stage, names};

/// The two words of [`Binding::LoopReport`].
pub const LOOP_REPORT_BYTES: usize = 8;

pub struct StageBuffers {
    uniforms: wgpu::Buffer,
    pub loop_report: Option<wgpu::Buffer>,
}

pub struct PassState {
    pub stages: Vec<StageBuffers>,
    /// By which of the pass's inputs are swapped.
    pub groups: HashMap<u128, Vec<wgpu::BindGroup>>,
    pub pace: Pace,
    /// This version of it has run on the stores that it has now.
    pub has_run: bool,
}

impl PassState {
    pub fn new(gpu: &Gpu, shader: &Shader, pace: Pace) -> Self {
        use wgpu::BufferUsages as Usage;
        let buffers = |stage: &Stage| StageBuffers {
            // One more slot for a probe's argument.
            uniforms: gpu.buffer("uniforms", 16 * (stage.slot_count() + 1), Usage::UNIFORM),
            loop_report: (!stage.loops.is_empty())
                .then(|| gpu.buffer("loop report", LOOP_REPORT_BYTES, Usage::STORAGE | Usage::COPY_SRC)),
        };
        Self { stages: shader.stages().map(buffers).collect(), groups: HashMap::new(), pace, has_run: false }
    }
}

/// What varies from one draw of a pass to the next.
#[derive(Clone, Copy)]
pub struct DrawInputs<'a> {
    pub signals: &'a Signals,
    pub params: &'a Params,
    pub face: u32,
    pub probe_argument: [u32; 3],
}

impl Renderer {
    /// Writes `shader`'s uniforms for pass `index`, and returns a hash of them.
    pub(super) fn write_uniforms(&mut self, index: usize, shader: &Shader, inputs: DrawInputs) -> u64 {
        let (resources, plan) = (&self.resources, &self.resources.version.plan);
        let pass = &plan.passes[index];
        let channel_size = |channel: &str| match pass.reads.get(channel)?.wire {
            Wire::Asset(asset) if plan.assets[asset].hides_size => None,
            _ => resources.wired(index, pass.reads[channel]).map(|texture| match texture.desc {
                TextureDesc { dimension: Dimension::Cube, size: [side, ..], .. } => [side, side, 1],
                desc => desc.size,
            }),
        };
        let channel_time = |channel: &str| match pass.reads.get(channel)?.wire {
            Wire::Asset(asset) => resources.fed[asset].map(|(_, position_secs)| position_secs),
            _ => None,
        };
        let target_px = resources.sizes[index];
        let feeds = Feeds {
            inputs,
            target_px,
            pointer_px: if pass.target.dimension == Dimension::Cube { resources.picture_px } else { target_px },
            channel_sizes: names::CHANNELS.map(|channel| channel_size(channel).unwrap_or_default()),
            channel_times: names::CHANNELS.map(|channel| channel_time(channel).unwrap_or_default()),
            origin_px: if self.lens.tile.is_some_and(|(tiled, _)| tiled == index) {
                self.lens.origin_px
            } else {
                [0; 2]
            },
            early_secs: if plan.simulated[index] { 0.0 } else { self.lens.early_secs },
            vertex_count: pass.draw.count,
        };
        let mut hasher = DefaultHasher::new();
        for (stage, buffers) in shader.stages().zip(&self.states[index].stages) {
            feeds.pack(stage, &mut self.slots);
            self.slots.hash(&mut hasher);
            self.gpu.queue.write_buffer(&buffers.uniforms, 0, bytemuck::cast_slice(&self.slots));
        }
        hasher.finish()
    }

    /// The key in [`PassState::groups`] of the groups that pass `index` needs now, which are made if they are new.
    pub(super) fn current_groups(&mut self, index: usize) -> u128 {
        let version = &self.resources.version;
        let is_swapped = |wire| matches!(wire, Wire::Pass(writer) if self.resources.targets[writer].swapped);
        let swapped = version.plan.passes[index]
            .reads
            .values()
            .fold(0u128, |bits, read| bits.rotate_left(1) ^ u128::from(is_swapped(read.wire)));
        if !self.states[index].groups.contains_key(&swapped) {
            let groups = self.bind(index, &version.passes[index].shader, &version.passes[index].pipeline, None);
            self.states[index].groups.insert(swapped, groups);
        }
        swapped
    }

    /// A bind group for each stage of `shader`, holding what pass `index` reads now.
    pub(super) fn bind(
        &self,
        index: usize,
        shader: &Shader,
        pipeline: &Pipeline,
        records: Option<&wgpu::TextureView>,
    ) -> Vec<wgpu::BindGroup> {
        let (gpu, pass) = (&self.gpu, &self.plan().passes[index]);
        let memory = |storage: &Storage| &self.resources.stores[pass.stores[&storage.name].store].memory;
        let group = |((stage, layout), buffers): ((&Stage, _), &StageBuffers)| {
            // What has to be made, and to outlive the borrows below.
            let made = |binding: &Binding| match binding {
                Binding::Sampler(name) => {
                    (Some(gpu.sampler(pass.samplers.get(name).copied().unwrap_or_default())), None)
                }
                Binding::Storage(storage) => (None, memory(storage).texture().map(Texture::storage_view)),
                _ => (None, None),
            };
            let made: Vec<_> = stage.bindings.iter().map(made).collect();
            let numbers = (!stage.numbers.is_empty()).then(|| {
                gpu.filled_buffer("numbers", bytemuck::cast_slice(&stage.numbers), wgpu::BufferUsages::UNIFORM)
            });
            let resources = stage.bindings.iter().zip(&made).filter_map(|(binding, (sampler, view))| match binding {
                Binding::Texture(name, dimension) => Some(wgpu::BindingResource::TextureView(
                    &self.resources.wired_or_blank(index, pass.reads[name], *dimension).view,
                )),
                Binding::Sampler(_) => sampler.as_ref().map(wgpu::BindingResource::Sampler),
                Binding::Storage(storage) => match memory(storage) {
                    Memory::Buffer(buffer) => Some(buffer.as_entire_binding()),
                    Memory::Texture(_) => view.as_ref().map(wgpu::BindingResource::TextureView),
                },
                Binding::Records => records.map(wgpu::BindingResource::TextureView),
                Binding::LoopReport => buffers.loop_report.as_ref().map(wgpu::Buffer::as_entire_binding),
                Binding::Numbers => numbers.as_ref().map(wgpu::Buffer::as_entire_binding),
            });
            gpu.bind(layout, std::iter::once(buffers.uniforms.as_entire_binding()).chain(resources))
        };
        shader.stages().zip(&pipeline.layouts).zip(&self.states[index].stages).map(group).collect()
    }
}
