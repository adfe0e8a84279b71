//! The textures that no pass draws: images, text, streams, and those made from the user's input.

use std::sync::Arc;

use super::built::{BuiltAsset, BuiltPlan};
use super::stamps::{fresh_stamp, stamp};
use super::{Blit, Gpu, Texture, TextureDesc, per_frame};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::project::plan::{AssetId, TextureSource, Wire};
use crate::project::sketch::settings::{Blend, Format};

/// This is one asset's texture, and what it holds now.
#[derive(Clone, Debug)]
pub struct GpuAsset {
    pub texture: Texture,
    /// The stamp stands for what the texture holds, once it has been filled for some moment.
    contents: Option<u64>,
    /// A sound or a video is this far in.
    pub position_secs: f64,
}

impl GpuAsset {
    /// Makes the texture of an asset, or takes over `old`, which is that of an equal asset.
    ///
    /// Returns `None` for an asset that reads black.
    pub fn new(
        gpu: &Gpu,
        built: &BuiltPlan,
        id: AssetId,
        picture_px: [u32; 2],
        old: Option<&Self>,
    ) -> Result<Option<Self>, Diagnostic> {
        let plan = &built.plan;
        let name = &plan.assets[id].name;
        let flat = match (&built.assets[id], &plan.assets[id].source) {
            (BuiltAsset::Absent, _) => None,
            (BuiltAsset::Image(texture), _) => return Ok(Some(Self::holding(texture.clone()))),
            // The inspector shows the first material's. Bind groups take each from the built asset.
            (BuiltAsset::Material(textures), _) => return Ok(textures.first().cloned().map(Self::holding)),
            (BuiltAsset::Text(_, extent), _) => Some(TextureDesc::flat(extent.size_px(picture_px), Format::Rgba8)),
            (BuiltAsset::Stream { size_px, format }, _) => Some(TextureDesc::flat(*size_px, *format)),
            (BuiltAsset::Supplied, TextureSource::PerFrame(kind)) => {
                per_frame::describe(*kind, plan.trail_of(plan.effect_with_asset(id)), picture_px)
            }
            // The size of another program's texture is not known until it is copied in.
            (BuiltAsset::Supplied, _) => {
                Some(old.map_or(TextureDesc::flat([1, 1], Format::Rgba32f), |old| old.texture.desc))
            }
        };
        let Some(flat) = flat else { return Ok(None) };
        let size_px = [flat.size[0], flat.size[1]];
        let mipmapped = plan.needs_mipmaps(Wire::Asset(id));
        let desc = TextureDesc { mipmapped, format: gpu.usable_format(flat.format, Blend::None), ..flat };
        desc.check(gpu, name)?;
        let texture = match (old, &built.assets[id]) {
            (Some(old), _) if old.texture.desc == desc => old.texture.clone(),
            (_, BuiltAsset::Text(sheet, _)) => Texture::upload(gpu, name, &sheet.rasterise(size_px), mipmapped)?,
            _ => gpu.checked(&format!("the texture `{name}`"), || Texture::new(gpu, name, desc))?,
        };
        Ok(Some(Self::holding(texture)))
    }

    fn holding(texture: Texture) -> Self {
        Self { texture, contents: None, position_secs: 0.0 }
    }

    pub fn stamp(&self) -> u64 {
        stamp((self.texture.id, self.contents))
    }

    /// Fills the texture with what `pixels` makes, unless it already holds what `contents` stands for.
    pub fn fill(
        &mut self,
        gpu: &Gpu,
        contents: u64,
        pixels: impl FnOnce() -> Result<Arc<Pixels>, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if self.contents != Some(contents) {
            self.texture.fill(gpu, &*pixels()?);
            self.contents = Some(contents);
        }
        Ok(())
    }

    /// Copies in another program's texture, whose top row comes first. The asset takes its size.
    pub fn copy_from_outside(&mut self, gpu: &Gpu, source: &wgpu::Texture) -> Result<(), Diagnostic> {
        gpu.checked("an outside texture", || {
            let desc = TextureDesc { size: [source.width(), source.height(), 1], ..self.texture.desc };
            if desc != self.texture.desc {
                self.texture = Texture::new(gpu, "outside", desc);
            }
            gpu.submit("outside", |encoder| {
                Blit::Flip.draw(gpu, encoder, &source.create_view(&Default::default()), &self.texture.plane(0, 0));
                self.texture.generate_mipmaps(gpu, encoder);
            });
            self.contents = Some(fresh_stamp());
        })
    }

    /// Notes that the texture is about to hold what `contents` stands for. Returns false if it does so already.
    pub fn replace_contents(&mut self, contents: u64) -> bool {
        self.contents.replace(contents) != Some(contents)
    }
}
