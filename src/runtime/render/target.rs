//! A render pass's textures.

use super::memory::{Memory, MemoryDesc};
use super::pipeline::{DEPTH_FORMAT, sample_count};
use super::retained::{Carrier, Occupant, Role, Slot, Wanted};
use super::stamps::fresh_stamp;
use super::texture::{Canvas, Plane, Texture, TextureDesc, attachment, begin_pass, wgpu_format};
use super::{Gpu, Part};
use crate::project::plan::{Draw, Pass, PassKind};

/// These are the textures that one render pass draws to.
#[derive(Clone, Debug)]
pub struct GpuTarget {
    pub current: Texture,
    /// Only a pass whose previous frame is read has a second texture.
    pub previous: Option<Texture>,
    pub attachments: Attachments,
    /// The two textures have changed places since the bind groups were made.
    pub is_swapped: bool,
    /// The stamp stands for what [`Self::current`] holds.
    pub stamp: u64,
}

impl GpuTarget {
    /// Takes over what the pass of this name drew before. A compute pass has no target.
    pub fn new(gpu: &Gpu, carrier: &mut Carrier, pass: &Pass, desc: TextureDesc) -> Option<Self> {
        let PassKind::Render { target, draw } = &pass.kind else { return None };
        let wanted = |role| Wanted {
            slot: Slot { name: pass.name.clone(), role },
            desc: MemoryDesc::Texture(desc),
            start: target.start,
            resize: target.resize,
        };
        let current = carrier.carry(wanted(Role::CurrentFrame));
        let mut previous = None;
        if pass.has_feedback {
            let wanted = wanted(Role::PreviousFrame);
            let is_new_feedback = !carrier.has_contents_for(&wanted);
            let memory = carrier.carry(wanted);
            if is_new_feedback {
                current.copy_to(&mut carrier.encoder, &memory);
            }
            previous = memory.texture().cloned();
        }
        Some(Self {
            current: current.texture()?.clone(),
            previous,
            attachments: Attachments::new(gpu, &pass.name, desc, draw),
            is_swapped: false,
            stamp: fresh_stamp(),
        })
    }

    /// What was current becomes the previous frame.
    pub fn swap(&mut self) {
        if let Some(previous) = &mut self.previous {
            std::mem::swap(previous, &mut self.current);
            self.is_swapped = !self.is_swapped;
            self.stamp = fresh_stamp();
        }
    }

    /// Lists its textures. `pass` is the pass that draws to it.
    pub fn occupants(&self, pass: &Pass) -> impl Iterator<Item = Occupant> {
        let textures = [(Role::CurrentFrame, Some(&self.current)), (Role::PreviousFrame, self.previous.as_ref())];
        textures.into_iter().filter_map(|(role, texture)| {
            Some(Occupant {
                slot: Slot { name: pass.name.clone(), role },
                memory: Memory::Texture(texture?.clone()),
                is_state: pass.carries_state(),
            })
        })
    }
}

/// A pass needs these only while it draws.
#[derive(Clone, Debug)]
pub struct Attachments {
    depth: Option<wgpu::TextureView>,
    multisampled: Option<wgpu::TextureView>,
}

impl Attachments {
    pub fn new(gpu: &Gpu, name: &str, desc: TextureDesc, draw: &Draw) -> Self {
        let make = |format| attachment(gpu, name, [desc.size[0], desc.size[1]], format, sample_count(draw));
        Self {
            depth: draw.depth.then(|| make(DEPTH_FORMAT)),
            multisampled: draw.antialias.then(|| make(wgpu_format(desc.format))),
        }
    }

    /// Starts drawing a part of a pass on `plane`. The first part starts from `clear`, if there is one.
    ///
    /// `rest` gives a label and timestamps.
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        plane: &Plane,
        clear: Option<[f64; 4]>,
        part: &Part,
        rest: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        // Only runs of primitives can overlap, and so need each other's depths.
        let shares_depth = matches!(part, Part::Primitives(_));
        let depth_ops = wgpu::Operations {
            load: if shares_depth && !part.is_first() { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(1.0) },
            store: if shares_depth { wgpu::StoreOp::Store } else { wgpu::StoreOp::Discard },
        };
        let depth_stencil_attachment = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(depth_ops),
            stencil_ops: None,
        });
        let canvas = match self.multisampled.clone() {
            Some(samples) => Canvas { resolved: Some(plane.view()), ..samples.into() },
            None => plane.view().into(),
        };
        let clear = if part.is_first() { clear } else { None };
        let mut pass =
            begin_pass(encoder, canvas, clear, wgpu::RenderPassDescriptor { depth_stencil_attachment, ..rest });
        if let Part::Rows(rows) = part {
            pass.set_scissor_rect(0, rows.start, plane.size_px()[0], rows.end - rows.start);
        }
        pass
    }
}
