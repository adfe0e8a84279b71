//! A render pass's textures.

use super::memory::{Memory, MemoryDesc};
use super::pipeline::{DEPTH_FORMAT, sample_count};
use super::retained::{Carrier, Occupant, Role, Slot, Wanted};
use super::stamps::{fresh_stamp, stamp};
use super::texture::{Canvas, Plane, Texture, TextureDesc, attachment, wgpu_format};
use super::{Blit, Gpu, Part};
use crate::project::plan::{Draw, Output, OutputKind, Pass, PassKind, Target};
use crate::project::sketch::settings::Format;

/// These are the textures of one target.
#[derive(Clone, Debug)]
pub struct Frames {
    pub current: Texture,
    /// Only a pass whose previous frame is read has a second texture.
    pub previous: Option<Texture>,
    /// What the textures hold is kept under this name.
    name: String,
    /// They hold this colour before the first frame.
    start: [f64; 4],
}

impl Frames {
    /// Takes over what was drawn under `name` before.
    fn carry(
        carrier: &mut Carrier,
        name: String,
        desc: TextureDesc,
        target: &Target,
        has_feedback: bool,
    ) -> Option<Self> {
        let wanted = |role| Wanted {
            slot: Slot { name: name.clone(), role },
            desc: MemoryDesc::Texture(desc),
            start: target.start,
            resize: target.resize,
        };
        let current = carrier.carry(wanted(Role::CurrentFrame));
        let mut previous = None;
        if has_feedback {
            let wanted = wanted(Role::PreviousFrame);
            let is_new_feedback = !carrier.has_contents_for(&wanted);
            let memory = carrier.carry(wanted);
            if is_new_feedback {
                current.copy_to(&mut carrier.encoder, &memory);
            }
            previous = memory.texture().cloned();
        }
        Some(Self { current: current.texture()?.clone(), previous, name, start: target.start })
    }

    fn textures(&self) -> impl Iterator<Item = (Role, &Texture)> {
        let previous = self.previous.as_ref().map(|texture| (Role::PreviousFrame, texture));
        std::iter::once((Role::CurrentFrame, &self.current)).chain(previous)
    }
}

/// Describes the texture of a further target, for a pass whose own is `desc`.
pub fn describe_output(gpu: &Gpu, output: &Output, desc: TextureDesc) -> TextureDesc {
    match output.kind {
        OutputKind::Color => desc,
        OutputKind::Depth if gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) => {
            TextureDesc { format: Format::R32f, ..desc }
        }
        // Any texture may be filtered, and whole numbers keep more of a depth than half floats do.
        OutputKind::Depth => TextureDesc { format: gpu.usable_format(Format::Rgba16, Default::default()), ..desc },
    }
}

/// These are the textures that one render pass draws to.
#[derive(Clone, Debug)]
pub struct GpuTarget {
    pub own: Frames,
    /// These follow [`Pass::outputs`].
    pub outputs: Vec<Frames>,
    attachments: Attachments,
    /// The two textures have changed places since the bind groups were made.
    pub is_swapped: bool,
    /// The stamp stands for what the current textures hold.
    pub stamp: u64,
}

impl GpuTarget {
    /// Takes over what the pass of this name drew before. A compute pass has no target.
    pub fn new(gpu: &Gpu, carrier: &mut Carrier, pass: &Pass, desc: TextureDesc) -> Option<Self> {
        let PassKind::Render { target, draw } = &pass.kind else { return None };
        let own = Frames::carry(carrier, pass.name.clone(), desc, target, pass.has_feedback)?;
        let mut outputs = Vec::new();
        for output in &pass.outputs {
            let start = if output.kind == OutputKind::Depth { [1.0, 0.0, 0.0, 1.0] } else { [0.0; 4] };
            // No pass's name ends with a slash, so this cannot be taken for one.
            let name = format!("{}/{}/", pass.name, output.name);
            let desc = describe_output(gpu, output, desc);
            outputs.push(Frames::carry(carrier, name, desc, &Target { start, ..*target }, pass.has_feedback)?);
        }
        let attachments = Attachments::with_outputs(gpu, &pass.name, desc, draw, pass.shader.further_outputs.len());
        Some(Self { own, outputs, attachments, is_swapped: false, stamp: fresh_stamp() })
    }

    /// Returns the textures of one of the pass's further targets, or else of its own.
    pub fn frames(&self, output: Option<usize>) -> &Frames {
        output.map_or(&self.own, |index| &self.outputs[index])
    }

    fn all_frames(&self) -> impl Iterator<Item = &Frames> {
        std::iter::once(&self.own).chain(&self.outputs)
    }

    /// Returns a number that is the same for two targets only if they draw to the same textures.
    pub fn identity(&self) -> u64 {
        self.all_frames().fold(0, |all, frames| stamp((all, frames.current.id)))
    }

    /// What was current becomes the previous frame.
    pub fn swap(&mut self) {
        if self.own.previous.is_none() {
            return;
        }
        for frames in std::iter::once(&mut self.own).chain(&mut self.outputs) {
            if let Some(previous) = &mut frames.previous {
                std::mem::swap(previous, &mut frames.current);
            }
        }
        self.is_swapped = !self.is_swapped;
        self.stamp = fresh_stamp();
    }

    /// Lists its textures. `pass` is the pass that draws to it.
    pub fn occupants(&self, pass: &Pass) -> impl Iterator<Item = Occupant> {
        let is_state = pass.carries_state();
        self.all_frames().flat_map(move |frames| {
            frames.textures().map(move |(role, texture)| Occupant {
                slot: Slot { name: frames.name.clone(), role },
                memory: Memory::Texture(texture.clone()),
                is_state,
            })
        })
    }

    /// Puts every texture back to its starting colour.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        for frames in self.all_frames() {
            for (_, texture) in frames.textures() {
                texture.clear(encoder, frames.start);
            }
        }
    }

    /// Has the pass draw over its previous frame.
    pub fn start_from_previous(&self, encoder: &mut wgpu::CommandEncoder) {
        for frames in self.all_frames() {
            if let Some(previous) = &frames.previous {
                previous.copy_to(encoder, &frames.current);
            }
        }
    }

    /// Starts drawing a part of one face. `rest` gives a label and timestamps.
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        face: u32,
        clear: Option<[f64; 4]>,
        part: &Part,
        rest: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        let colors = self.all_frames().take(self.attachments.color_count);
        let planes: Vec<Plane> = colors.map(|frames| frames.current.plane(0, face)).collect();
        self.attachments.begin_pass(encoder, &planes, clear, part, rest)
    }

    /// Makes the targets ready to be read, once the pass has drawn all of its parts.
    pub fn finish(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        // The depth's target is the one after the colours.
        let depth_target = self.all_frames().nth(self.attachments.color_count);
        if let Some((buffer, frames)) = self.attachments.depth.as_ref().zip(depth_target) {
            let blit = if self.attachments.multisampled.is_empty() { Blit::Depth } else { Blit::FirstDepthSample };
            blit.draw(gpu, encoder, buffer, &frames.current.plane(0, 0));
        }
        for frames in self.all_frames() {
            frames.current.generate_mipmaps(gpu, encoder);
        }
    }
}

/// A pass needs these only while it draws.
#[derive(Clone, Debug)]
pub struct Attachments {
    color_count: usize,
    depth: Option<wgpu::TextureView>,
    /// With antialiasing, there is one of these for each colour.
    multisampled: Vec<wgpu::TextureView>,
}

impl Attachments {
    pub fn with_outputs(gpu: &Gpu, name: &str, desc: TextureDesc, draw: &Draw, further_outputs: usize) -> Self {
        let make = |format| attachment(gpu, name, [desc.size[0], desc.size[1]], format, sample_count(draw));
        let color_count = 1 + further_outputs;
        let multisampled_count = if draw.antialias { color_count } else { 0 };
        Self {
            color_count,
            depth: draw.depth.then(|| make(DEPTH_FORMAT)),
            multisampled: (0..multisampled_count).map(|_| make(wgpu_format(desc.format))).collect(),
        }
    }

    /// Starts drawing a part of a pass on `planes`, one for each output. `rest` gives a label and timestamps.
    ///
    /// If there is a `clear`, the first part starts from that in the first plane, and from zeros in the others.
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        planes: &[Plane],
        clear: Option<[f64; 4]>,
        part: &Part,
        rest: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        let depth_ops = wgpu::Operations {
            load: if part.is_first() { wgpu::LoadOp::Clear(1.0) } else { wgpu::LoadOp::Load },
            store: wgpu::StoreOp::Store,
        };
        let depth_stencil_attachment = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(depth_ops),
            stencil_ops: None,
        });
        let mut canvases: Vec<Canvas> = Vec::new();
        for (index, plane) in planes.iter().enumerate() {
            canvases.push(match self.multisampled.get(index) {
                Some(samples) => Canvas { resolved: Some(plane.view()), ..samples.clone().into() },
                None => plane.view().into(),
            });
        }
        let mut clear = if part.is_first() { clear } else { None };
        let mut colors = Vec::new();
        for canvas in &canvases {
            colors.push(Some(canvas.attachment(clear)));
            clear = clear.and(Some([0.0; 4]));
        }
        let descriptor = wgpu::RenderPassDescriptor { color_attachments: &colors, depth_stencil_attachment, ..rest };
        let mut pass = encoder.begin_render_pass(&descriptor);
        if let Part::Rows(rows) = part {
            pass.set_scissor_rect(0, rows.start, planes[0].size_px()[0], rows.end - rows.start);
        }
        pass
    }
}
