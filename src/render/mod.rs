//! Executes a plan on the GPU.

mod blit;
mod gpu;
mod pipeline;
mod readback;
mod resources;
mod saved;
mod target;
mod texture;
mod trail;
mod uniforms;
mod version;

use std::collections::HashMap;

pub use blit::{Blit, Cover};
pub use gpu::{Gpu, instance};
pub use pipeline::Pipeline;
pub use readback::{Download, Readback, Texels};
pub use saved::SavedTargets;
pub use texture::{Plane, Texture, TextureDesc};
pub use version::Version;

use crate::diagnostic::Diagnostic;
use crate::graph::{Ground, Plan, Wire};
use crate::input::Signals;
use crate::params::Params;
use crate::shader::{Binding, Dimension, Stage, names};
use resources::Resources;
use trail::TrailPainter;
use uniforms::Feeds;

/// Which passes a step draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cadence {
    Simulated,
    EveryFrame,
}

/// A target or an input, as the inspector lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub name: String,
    pub wire: Wire,
    pub texture: Texture,
    pub previous: Option<Texture>,
}

/// A draw of an instrumented copy of a pass.
pub struct ProbeDraw<'a> {
    pub pass: usize,
    pub face: u32,
    pub pipeline: &'a Pipeline,
    pub records: &'a wgpu::TextureView,
    pub argument: [u32; 3],
    pub output: &'a Texture,
    /// The origin and the size of the part to run, if not all.
    pub scissor: Option<[u32; 4]>,
}

/// A pass's uniform buffers, one for each stage, and its bind groups by which of its inputs are swapped.
#[derive(Default)]
struct Inputs {
    buffers: Vec<wgpu::Buffer>,
    groups: HashMap<u128, Vec<wgpu::BindGroup>>,
}

pub struct Renderer {
    pub gpu: Gpu,
    resources: Resources,
    inputs: Vec<Inputs>,
    trail: Option<TrailPainter>,
    slots: Vec<[u32; 4]>,
    timestamps: Option<wgpu::QuerySet>,
    /// For each pass, whether it has written its timestamps. Resolving one that has not would never finish.
    timed: Vec<bool>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            gpu,
            resources: Resources::default(),
            inputs: Vec::new(),
            trail: None,
            slots: Vec::new(),
            timestamps: None,
            timed: Vec::new(),
        }
    }

    pub fn version(&self) -> &Version {
        &self.resources.version
    }

    pub fn plan(&self) -> &Plan {
        &self.version().plan
    }

    /// Switches to `version` at this size, keeping what targets of the same names hold. A failure changes nothing.
    pub fn configure(&mut self, version: Version, picture_px: [u32; 2]) -> Result<(), Diagnostic> {
        self.resources = Resources::new(&self.gpu, version, picture_px, &self.resources)?;
        // One more slot for a probe's argument.
        let buffer = |stage: &Stage| self.gpu.buffer("uniforms", 16 * (stage.slot_count() + 1), wgpu::BufferUsages::UNIFORM);
        let plan = &self.resources.version.plan;
        self.inputs = plan
            .passes
            .iter()
            .map(|pass| Inputs { buffers: pass.shader.stages().map(buffer).collect(), ..Default::default() })
            .collect();
        if plan.is_read(Wire::Trail) && self.trail.as_ref().is_none_or(|painter| painter.blend != plan.trail.blend) {
            self.trail = Some(TrailPainter::new(&self.gpu, plan.trail.blend));
        }
        Ok(())
    }

    /// Puts every target back to its starting colour.
    pub fn restart(&mut self) {
        self.resources.retired.clear();
        self.gpu.submit("restart", |encoder| {
            for (pass, target) in self.plan().passes.iter().zip(&self.resources.targets) {
                target.textures().for_each(|texture| texture.clear(encoder, pass.target.start));
            }
        });
    }

    /// Draws the passes of one cadence. Without `advance` it draws the same step again, from the same previous frame.
    pub fn step(&mut self, cadence: Cadence, signals: &Signals, params: &Params, advance: bool) {
        let (gpu, plan) = (self.gpu.clone(), self.resources.version.plan.clone());
        let due = || (0..plan.passes.len()).filter(|index| plan.simulated[*index] == (cadence == Cadence::Simulated));
        if advance {
            due().for_each(|index| self.resources.targets[index].swap());
        }
        let new_encoder = || gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("step") });
        let mut encoder = new_encoder();
        self.draw_inputs(&mut encoder, signals, |wire| due().any(|index| plan.passes[index].has_wire(wire)));
        for index in due() {
            let target = self.resources.targets[index].clone();
            if let (Ground::PreviousFrame, Some(previous)) = (plan.passes[index].draw.ground, &target.previous) {
                previous.copy_to(&mut encoder, &target.current);
            }
            for plane in target.current.planes(0) {
                if plane.layer > 0 {
                    // The faces share a uniform buffer, and a write to it takes effect at the next submission.
                    gpu.queue.submit([std::mem::replace(&mut encoder, new_encoder()).finish()]);
                }
                self.write_uniforms(index, signals, params, plane.layer, None);
                self.draw(&mut encoder, index, &plane);
            }
            target.current.generate_mipmaps(&gpu, &mut encoder);
            self.timed.get_mut(index).into_iter().for_each(|timed| *timed = true);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Has each pass's start and end written to `timestamps`, two to a pass, as far as it has room.
    pub fn time_passes(&mut self, timestamps: Option<wgpu::QuerySet>) {
        if timestamps != self.timestamps {
            self.timed = vec![false; timestamps.as_ref().map_or(0, |set| set.count() as usize / 2)];
            self.timestamps = timestamps;
        }
    }

    pub fn has_timed_every_pass(&self) -> bool {
        !self.timed.contains(&false)
    }

    pub fn cadence(&self, pass: usize) -> Cadence {
        if self.plan().simulated[pass] { Cadence::Simulated } else { Cadence::EveryFrame }
    }

    pub fn probe(&mut self, probe: &ProbeDraw, signals: &Signals, params: &Params) {
        let plan = self.version().plan.clone();
        self.write_uniforms(probe.pass, signals, params, probe.face, Some(probe));
        self.gpu.clone().submit("probe", |encoder| {
            self.draw_inputs(encoder, signals, |wire| plan.passes[probe.pass].has_wire(wire));
            let groups = self.bind(probe.pass, probe.pipeline, Some(probe.records));
            let mut pass = probe.output.plane(0, 0).begin_pass(
                encoder,
                probe.scissor.is_none().then_some([0.0; 4]),
                self.descriptor(probe.pass),
            );
            if let Some([x, y, width, height]) = probe.scissor {
                pass.set_scissor_rect(x, y, width, height);
            }
            probe.pipeline.draw(&mut pass, &groups);
        });
    }

    /// Brings the trail and the keyboard up to `signals`, where they are read.
    fn draw_inputs(&mut self, encoder: &mut wgpu::CommandEncoder, signals: &Signals, is_read: impl Fn(Wire) -> bool) {
        if let Some((painter, texture)) =
            self.trail.as_mut().zip(self.resources.trail.as_ref()).filter(|_| is_read(Wire::Trail))
        {
            painter.draw(&self.gpu, encoder, texture, &signals.trail);
        }
        if let Some(texture) = self.resources.keyboard.as_ref().filter(|_| is_read(Wire::Keyboard)) {
            let texels: Vec<u8> =
                signals.keys.as_flattened().iter().flat_map(|on| [255 * u8::from(*on), 0, 0, 255]).collect();
            texture.write(&self.gpu, &texels);
        }
    }

    fn write_uniforms(&mut self, index: usize, signals: &Signals, params: &Params, face: u32, probe: Option<&ProbeDraw>) {
        let (resources, plan) = (&self.resources, &self.resources.version.plan);
        let pass = &plan.passes[index];
        let channel_size = |channel: &str| match pass.reads.get(channel)?.wire {
            Wire::Asset(asset) if plan.assets[asset].hides_size => None,
            wire => resources.wired(index, wire).map(|texture| match texture.desc {
                TextureDesc { dimension: Dimension::Cube, size: [side, ..], .. } => [side, side, 1],
                desc => desc.size,
            }),
        };
        let target_px = pass.target.extent.size_px(resources.picture_px);
        let feeds = Feeds {
            signals,
            params,
            target_px,
            pointer_px: if pass.target.dimension == Dimension::Cube { resources.picture_px } else { target_px },
            channel_sizes: names::CHANNELS.map(|channel| channel_size(channel).unwrap_or_default()),
            vertex_count: pass.draw.count,
            face,
            probe_argument: probe.map_or([0; 3], |probe| probe.argument),
        };
        for (stage, buffer) in probe.map_or(&pass.shader, |probe| &probe.pipeline.shader).stages().zip(&self.inputs[index].buffers) {
            feeds.pack(stage, &mut self.slots);
            self.gpu.queue.write_buffer(buffer, 0, bytemuck::cast_slice(&self.slots));
        }
    }

    fn draw(&mut self, encoder: &mut wgpu::CommandEncoder, index: usize, plane: &Plane) {
        let (pass, pipeline) = (&self.resources.version.plan.passes[index], &self.resources.version.pipelines[index]);
        let is_swapped = |wire| matches!(wire, Wire::Pass(writer) if self.resources.targets[writer].swapped);
        let swapped =
            pass.reads.values().fold(0u128, |bits, read| bits.rotate_left(1) ^ u128::from(is_swapped(read.wire)));
        if !self.inputs[index].groups.contains_key(&swapped) {
            let groups = self.bind(index, pipeline, None);
            self.inputs[index].groups.insert(swapped, groups);
        }
        let clear = if let Ground::Cleared(color) = pass.draw.ground { Some(color) } else { None };
        let (start, is_last_face) = (2 * index as u32, plane.layer + 1 == plane.texture.desc.size[2]);
        let timestamps =
            self.timestamps.as_ref().filter(|set| start < set.count() && (plane.layer == 0 || is_last_face));
        let timestamp_writes = timestamps.map(|query_set| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: (plane.layer == 0).then_some(start),
            end_of_pass_write_index: is_last_face.then_some(start + 1),
        });
        let descriptor = wgpu::RenderPassDescriptor { timestamp_writes, ..self.descriptor(index) };
        pipeline.draw(&mut plane.begin_pass(encoder, clear, descriptor), &self.inputs[index].groups[&swapped]);
    }

    /// Pass `index`'s label and depth buffer.
    fn descriptor(&self, index: usize) -> wgpu::RenderPassDescriptor<'_> {
        let depth_stencil_attachment =
            self.resources.targets[index].depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
                stencil_ops: None,
            });
        wgpu::RenderPassDescriptor {
            label: Some(&self.plan().passes[index].name),
            depth_stencil_attachment,
            ..Default::default()
        }
    }

    /// A bind group for each stage of `pipeline`, holding what pass `index` reads now.
    fn bind(&self, index: usize, pipeline: &Pipeline, records: Option<&wgpu::TextureView>) -> Vec<wgpu::BindGroup> {
        let reads = &self.plan().passes[index].reads;
        let stages = pipeline.shader.stages().zip(&pipeline.layouts).zip(&self.inputs[index].buffers);
        let group = |((stage, layout), buffer): ((&Stage, _), &wgpu::Buffer)| {
            let sampler = |binding: &Binding| match binding {
                Binding::Sampler(Some(texture)) if reads.contains_key(texture) => {
                    self.gpu.sampler(reads[texture].sampling)
                }
                _ => self.gpu.sampler(Default::default()),
            };
            let samplers: Vec<wgpu::Sampler> = stage.bindings.iter().map(sampler).collect();
            let resources = stage.bindings.iter().zip(&samplers).map(|(binding, sampler)| match binding {
                Binding::Texture(name, dimension) => wgpu::BindingResource::TextureView(
                    &self.resources.wired_or_blank(index, reads[name].wire, *dimension).view,
                ),
                Binding::Sampler(_) => wgpu::BindingResource::Sampler(sampler),
                Binding::Records => records.map_or(buffer.as_entire_binding(), wgpu::BindingResource::TextureView),
            });
            self.gpu.bind(layout, std::iter::once(buffer.as_entire_binding()).chain(resources))
        };
        stages.map(group).collect()
    }

    /// Every input, then every target in the order that they are drawn.
    pub fn surfaces(&self) -> Vec<Surface> {
        let Resources { targets, assets, trail, keyboard, .. } = &self.resources;
        let input = |name: &str, wire, texture: &Texture| Surface {
            name: name.into(),
            wire,
            texture: texture.clone(),
            previous: None,
        };
        let mut surfaces: Vec<Surface> = Vec::new();
        surfaces.extend(trail.iter().map(|texture| input("iTrail", Wire::Trail, texture)));
        surfaces.extend(keyboard.iter().map(|texture| input("iKeyboard", Wire::Keyboard, texture)));
        for (index, (asset, texture)) in self.plan().assets.iter().zip(assets).enumerate() {
            let is_taken = surfaces
                .iter()
                .map(|other| &other.name)
                .chain(self.plan().passes.iter().map(|pass| &pass.name))
                .any(|name| *name == asset.name);
            surfaces.push(input(
                &if is_taken { format!("{} ({})", asset.name, index + 1) } else { asset.name.clone() },
                Wire::Asset(index),
                texture,
            ));
        }
        surfaces.extend(self.plan().passes.iter().zip(targets).enumerate().map(|(index, (pass, target))| Surface {
            previous: target.previous.clone(),
            ..input(&pass.name, Wire::Pass(index), &target.current)
        }));
        surfaces
    }
}
