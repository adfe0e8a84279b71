//! The GPU objects that draw one pass.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::device_stage::{self, StageLayout};
use super::mesh::{GpuMesh, VERTEX_LAYOUT};
use super::parts::batches;
use super::texture::wgpu_format;
use super::{Gpu, Part};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Background, Draw, Pass, PassKind};
use crate::project::sketch::settings::{Blend, Cull, Format, Mode};
use crate::shader::{Shader, contained};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// The key is everything that a pipeline is made from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PipelineKey {
    pub fingerprint: Option<u64>,
    /// A compute pipeline has none of this.
    raster: Option<Raster>,
}

/// This is what a render pipeline is made from, besides its shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Raster {
    format: Format,
    draw: Draw,
    has_sized_points: bool,
    leads_with_last_vertex: bool,
    has_mesh: bool,
    further_outputs: usize,
}

impl PipelineKey {
    pub fn new(gpu: &Gpu, pass: &Pass, shader: &Shader) -> Self {
        let raster = match pass.kind {
            PassKind::Render { target, draw } => Some(Raster {
                format: gpu.usable_format(target.format, draw.blend),
                // The background is the render pass's business, so a change to it needs no new pipeline.
                draw: Draw { background: Background::Untouched, ..draw },
                has_sized_points: shader.sized_points,
                leads_with_last_vertex: shader.leads_with_last_vertex,
                has_mesh: pass.mesh.is_some(),
                further_outputs: shader.further_outputs.len(),
            }),
            PassKind::Compute(_) => None,
        };
        Self { fingerprint: shader.fingerprint(), raster }
    }

    /// Returns the format of the target that the pipeline draws to.
    pub fn format(&self) -> Option<Format> {
        Some(self.raster?.format)
    }

    pub fn draw(&self) -> Option<&Draw> {
        Some(&self.raster.as_ref()?.draw)
    }
}

#[derive(Debug)]
enum Raw {
    Render { pipeline: wgpu::RenderPipeline, indices: Option<wgpu::Buffer>, draw: Draw },
    Compute(wgpu::ComputePipeline),
}

/// A pipeline is one pass's shader, compiled by the driver.
#[derive(Debug)]
pub struct Pipeline {
    pub key: PipelineKey,
    pub id: u64,
    is_warm: AtomicBool,
    raw: Raw,
    /// There is one layout for each of the shader's stages.
    pub layouts: Vec<StageLayout>,
}

/// Four is the one count that every device has.
pub fn sample_count(draw: &Draw) -> u32 {
    if draw.antialias { 4 } else { 1 }
}

pub fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    use wgpu::BlendFactor::{One, OneMinusSrc};
    let both = |dst_factor, operation| {
        let component = wgpu::BlendComponent { src_factor: One, dst_factor, operation };
        Some(wgpu::BlendState { color: component, alpha: component })
    };
    match blend {
        Blend::None => None,
        Blend::Alpha => Some(wgpu::BlendState::ALPHA_BLENDING),
        Blend::Premultiplied => Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        Blend::Add => both(One, wgpu::BlendOperation::Add),
        Blend::Screen => both(OneMinusSrc, wgpu::BlendOperation::Add),
        Blend::Max => both(One, wgpu::BlendOperation::Max),
    }
}

/// Returns the indices of the two triangles that make a sized point.
pub fn point_corners(point: u32) -> [u32; 6] {
    [0, 1, 2, 2, 1, 3].map(|corner| 4 * point + corner)
}

/// Refuses more outputs than the device can draw at once.
fn check_outputs(gpu: &Gpu, name: &str, raster: &Raster) -> Result<(), Diagnostic> {
    let limits = gpu.device.limits();
    let bytes = wgpu_format(raster.format).target_pixel_byte_cost().unwrap_or(1);
    let most = limits.max_color_attachments.min(limits.max_color_attachment_bytes_per_sample / bytes);
    let count = raster.further_outputs + 1;
    if count <= most as usize {
        return Ok(());
    }
    let fault =
        Diagnostic::error(format!("`{name}` has {count} outputs, but this device draws {most} of their format"));
    Err(if most < limits.max_color_attachments {
        fault.note("`format = \"rgba16f\"` takes half the room")
    } else {
        fault
    })
}

/// Returns the topology of a draw, and its indices if it needs any.
pub fn assembly(
    draw: &Draw,
    sized_points: bool,
    leads_with_last_vertex: bool,
) -> (wgpu::PrimitiveTopology, Option<Vec<u32>>) {
    if leads_with_last_vertex && let Some((topology, indices)) = last_vertex_first(draw) {
        return (topology, Some(indices));
    }
    primitives(draw, sized_points)
}

/// Lists each primitive from its last vertex, with its winding kept. Points, and a draw with no primitives, need no list.
fn last_vertex_first(draw: &Draw) -> Option<(wgpu::PrimitiveTopology, Vec<u32>)> {
    use wgpu::PrimitiveTopology::{LineList, TriangleList};
    let count = draw.count;
    let (topology, indices): (_, Vec<u32>) = match draw.mode {
        Mode::Points => return None,
        Mode::Lines => (LineList, (1..count).step_by(2).flat_map(|last| [last, last - 1]).collect()),
        Mode::LineStrip => (LineList, (1..count).flat_map(|last| [last, last - 1]).collect()),
        Mode::LineLoop => (LineList, (0..count).flat_map(|first| [(first + 1) % count, first]).collect()),
        Mode::Triangles => (TriangleList, (2..count).step_by(3).flat_map(|last| [last, last - 2, last - 1]).collect()),
        Mode::TriangleFan => (TriangleList, (2..count).flat_map(|last| [last, 0, last - 1]).collect()),
        Mode::TriangleStrip => {
            (TriangleList, (2..count).flat_map(|last| [last, last - 2 + last % 2, last - 1 - last % 2]).collect())
        }
    };
    (!indices.is_empty()).then_some((topology, indices))
}

/// Returns the topology, and the indices for what wgpu cannot draw as it is: sized points, loops and fans.
fn primitives(draw: &Draw, sized_points: bool) -> (wgpu::PrimitiveTopology, Option<Vec<u32>>) {
    use wgpu::PrimitiveTopology::{LineList, LineStrip, PointList, TriangleList, TriangleStrip};
    let count = draw.count;
    match draw.mode {
        Mode::Points if sized_points => (TriangleList, Some((0..count).flat_map(point_corners).collect())),
        Mode::Points => (PointList, None),
        Mode::Lines => (LineList, None),
        Mode::LineStrip => (LineStrip, None),
        Mode::LineLoop => (LineList, Some((0..count).flat_map(|start| [start, (start + 1) % count]).collect())),
        Mode::TriangleFan if count >= 3 => {
            (TriangleList, Some((2..count).flat_map(|last| [0, last - 1, last]).collect()))
        }
        Mode::Triangles | Mode::TriangleFan => (TriangleList, None),
        Mode::TriangleStrip => (TriangleStrip, None),
    }
}

impl Pipeline {
    pub fn new(gpu: &Gpu, pass: &Pass, shader: &Shader) -> Result<Self, Diagnostic> {
        let reports_from_vertices = shader.vertex.as_ref().is_some_and(|stage| !stage.loops.is_empty());
        if reports_from_vertices && !gpu.device.features().contains(wgpu::Features::VERTEX_WRITABLE_STORAGE) {
            return Err(Diagnostic::error(format!(
                "this device cannot guard the loops in `{}`'s vertex shader",
                pass.name
            ))
            .note("give each a constant count"));
        }
        let key = PipelineKey::new(gpu, pass, shader);
        if let Some(raster) = &key.raster {
            check_outputs(gpu, &pass.name, raster)?;
        }
        let what = format!("the pass `{}`", pass.name);
        let build = || Self::build(gpu, &pass.name, shader, key);
        gpu.checked(&what, || contained(build))?.map_err(|fault| fault.note(format!("in {what}")))
    }

    /// Returns whether the driver has really compiled it. A software driver only does so at the first draw.
    pub fn is_warm(&self) -> bool {
        self.is_warm.load(Ordering::Relaxed)
    }

    fn build(gpu: &Gpu, name: &str, shader: &Shader, key: PipelineKey) -> Self {
        let (modules, layouts): (Vec<_>, Vec<_>) =
            shader.stages().map(|stage| device_stage::create(gpu, name, stage)).unzip();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(name),
            bind_group_layouts: &layouts.iter().map(|layout| Some(&layout.raw)).collect::<Vec<_>>(),
            immediate_size: 0,
        });
        let raw = match key.raster {
            Some(raster) => {
                let (topology, indices) =
                    assembly(&raster.draw, raster.has_sized_points, raster.leads_with_last_vertex);
                let upload = |indices: Vec<u32>| {
                    gpu.filled_buffer(name, bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX)
                };
                Raw::Render {
                    pipeline: Self::render_pipeline(gpu, name, &modules, &raster, &layout, topology),
                    indices: indices.filter(|indices| !indices.is_empty()).map(upload),
                    draw: raster.draw,
                }
            }
            None => Raw::Compute(gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                module: &modules[0],
                entry_point: None,
                compilation_options: Default::default(),
                cache: gpu.pipeline_cache(),
            })),
        };
        Self { key, id: super::stamps::fresh_stamp(), is_warm: AtomicBool::new(!gpu.is_software()), raw, layouts }
    }

    /// `modules` has the fragment stage, and then any vertex stage.
    fn render_pipeline(
        gpu: &Gpu,
        name: &str,
        modules: &[wgpu::ShaderModule],
        Raster { format, draw, has_mesh, further_outputs, .. }: &Raster,
        layout: &wgpu::PipelineLayout,
        topology: wgpu::PrimitiveTopology,
    ) -> wgpu::RenderPipeline {
        let buffers: &[_] = if *has_mesh { &[Some(VERTEX_LAYOUT)] } else { &[] };
        let target = wgpu::ColorTargetState { blend: blend_state(draw.blend), ..wgpu_format(*format).into() };
        let cull_mode = match draw.cull {
            Cull::None => None,
            Cull::Back => Some(wgpu::Face::Back),
            Cull::Front => Some(wgpu::Face::Front),
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(name),
            layout: Some(layout),
            vertex: match modules.get(1) {
                Some(module) => wgpu::VertexState { module, entry_point: None, buffers, ..gpu.covering_vertices() },
                None => gpu.covering_vertices(),
            },
            // Targets are stored upside down, which turns anticlockwise triangles clockwise.
            primitive: wgpu::PrimitiveState {
                topology,
                front_face: wgpu::FrontFace::Cw,
                cull_mode,
                ..Default::default()
            },
            depth_stencil: draw.depth.then(|| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: sample_count(draw), ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &modules[0],
                entry_point: None,
                compilation_options: Default::default(),
                targets: &vec![Some(target); 1 + further_outputs],
            }),
            multiview_mask: None,
            cache: gpu.pipeline_cache(),
        })
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, inputs: &[wgpu::BindGroup], [x, y, z]: [u32; 3]) {
        let Raw::Compute(raw) = &self.raw else { return };
        self.is_warm.store(true, Ordering::Relaxed);
        pass.set_pipeline(raw);
        pass.set_bind_group(0, &inputs[0], &[]);
        pass.dispatch_workgroups(x, y, z);
    }

    /// `inputs` has a group for each stage, and may have such a set for each of the materials of `mesh`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, inputs: &[wgpu::BindGroup], mesh: Option<&GpuMesh>, part: &Part) {
        let Raw::Render { pipeline, indices, draw } = &self.raw else { return };
        self.is_warm.store(true, Ordering::Relaxed);
        pass.set_pipeline(pipeline);
        let bind = |pass: &mut wgpu::RenderPass, material: usize| {
            let groups = inputs.chunks(self.layouts.len()).nth(material).unwrap_or(inputs);
            for (index, group) in (0..).zip(groups) {
                pass.set_bind_group(index, group, &[]);
            }
        };
        bind(pass, 0);
        if let Part::Vertex { index, copies } = *part {
            if let Some(mesh) = mesh {
                let material = mesh.set_vertex(pass, index);
                bind(pass, material);
            }
            return pass.draw(index..index + 1, 0..copies);
        }
        if let Some(indices) = indices {
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
        }
        let draw = &Draw { count: mesh.map_or(draw.count, |mesh| mesh.count), ..*draw };
        let own_index_count = indices.as_ref().map(|indices| (indices.size() / 4) as u32);
        // A mesh's indices are counted as vertices would be, unless they make sized points.
        let has_sized_points = |mesh: &&GpuMesh| mesh.index_count() != mesh.count;
        let index_count = mesh.filter(has_sized_points).map(GpuMesh::index_count).or(own_index_count);
        let mut submit = |elements: Range<u32>, instances: Range<u32>| match (mesh, index_count) {
            (Some(mesh), _) => mesh.draw(pass, elements, instances, bind),
            (None, Some(_)) => pass.draw_indexed(elements, 0, instances),
            (None, None) => pass.draw(elements, instances),
        };
        let Part::Primitives(primitives) = part else {
            return submit(0..index_count.unwrap_or(draw.count), 0..draw.instances);
        };
        for batch in batches(draw, primitives.clone()) {
            submit(elements_of(draw, index_count, batch.primitives), batch.instances);
        }
    }
}

/// Returns the vertices, or the indices if there are any, that make up some of a draw's primitives.
fn elements_of(draw: &Draw, index_count: Option<u32>, Range { start, end }: Range<u32>) -> Range<u32> {
    let list = |per_primitive: u32| per_primitive * start..per_primitive * end;
    match draw.mode {
        Mode::Points if index_count.is_some() => list(6),
        Mode::Points => list(1),
        Mode::Lines | Mode::LineLoop => list(2),
        Mode::Triangles | Mode::TriangleFan => list(3),
        Mode::LineStrip if index_count.is_some() => list(2),
        Mode::LineStrip => start..end + 1,
        Mode::TriangleStrip if let Some(count) = index_count => 6 * start..(6 * end).min(count),
        Mode::TriangleStrip => 2 * start..(2 * end + 2).min(draw.count),
    }
}
