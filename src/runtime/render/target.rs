//! A pass's textures, whose contents outlive reloads and resizes.

use super::Gpu;
use super::blit::Blit;
use super::pipeline::{DEPTH_FORMAT, sample_count};
use super::stamps::fresh_stamp;
use super::texture::{Canvas, Plane, Texture, TextureDesc, begin_pass, wgpu_format};
use crate::project::plan::{Draw, Pass};
use crate::project::sketch::settings::Resize;

#[derive(Clone, Debug)]
pub struct Target {
    pub current: Texture,
    /// Only where the last frame is read.
    pub previous: Option<Texture>,
    pub scratch: Scratch,
    /// Whether the two textures have changed places since they were made.
    pub swapped: bool,
    /// Stands for what [`Self::current`] holds.
    pub stamp: u64,
}

impl Target {
    /// Takes over `old`'s textures if they fit, and otherwise as much of their contents as it can.
    pub fn new(
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        pass: &Pass,
        desc: TextureDesc,
        feedback: bool,
        old: Option<&Self>,
    ) -> Self {
        let mut carry_over = |old: Option<&Texture>, reusable: bool| {
            if let Some(old) = old.filter(|old| reusable && old.desc == desc) {
                return old.clone();
            }
            let texture = Texture::new(gpu, &pass.name, desc);
            if pass.target.start != [0.0; 4] {
                texture.clear(encoder, pass.target.start);
            }
            if let Some(old) = old.filter(|old| old.desc.dimension == desc.dimension) {
                let blit = if pass.target.resize == Resize::Stretch && old.desc.size != desc.size {
                    Blit::Resample
                } else {
                    Blit::Copy
                };
                old.planes(0).zip(texture.planes(0)).for_each(|(from, to)| gpu.blit(encoder, blit, &from, &to));
                texture.generate_mipmaps(gpu, encoder);
            }
            texture
        };
        let (old_current, old_previous) = (old.map(|old| &old.current), old.and_then(|old| old.previous.as_ref()));
        let current = carry_over(old_current, true);
        let previous = feedback.then(|| carry_over(old_previous.or(old_current), old_previous.is_some()));
        let stamp = old.filter(|old| old.current == current).map_or_else(fresh_stamp, |old| old.stamp);
        Self { current, previous, stamp, scratch: Scratch::new(gpu, &pass.name, desc, &pass.draw), swapped: false }
    }

    /// What was current becomes the previous frame.
    pub fn swap(&mut self) {
        if let Some(previous) = &mut self.previous {
            std::mem::swap(previous, &mut self.current);
            (self.swapped, self.stamp) = (!self.swapped, fresh_stamp());
        }
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        std::iter::once(&self.current).chain(&self.previous)
    }
}

/// What a pass needs only while it draws.
#[derive(Clone, Debug)]
pub struct Scratch {
    depth: Option<wgpu::TextureView>,
    multisampled: Option<wgpu::TextureView>,
}

impl Scratch {
    pub fn new(gpu: &Gpu, name: &str, desc: TextureDesc, draw: &Draw) -> Self {
        let attachment = |format| gpu.attachment(name, [desc.size[0], desc.size[1]], format, sample_count(draw));
        Self {
            depth: draw.depth.then(|| attachment(DEPTH_FORMAT)),
            multisampled: draw.antialias.then(|| attachment(wgpu_format(desc.format))),
        }
    }

    /// As [`Plane::begin_pass`].
    pub fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        plane: &Plane,
        clear: Option<[f64; 4]>,
        rest: wgpu::RenderPassDescriptor,
    ) -> wgpu::RenderPass<'e> {
        let depth_stencil_attachment = self.depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        });
        let canvas = match self.multisampled.clone() {
            Some(samples) => Canvas { resolved: Some(plane.view()), ..samples.into() },
            None => plane.view().into(),
        };
        begin_pass(encoder, canvas, clear, wgpu::RenderPassDescriptor { depth_stencil_attachment, ..rest })
    }
}
