//! The textures that no pass draws: images, text, streams, and those made from the user's input.

use std::sync::Arc;

use super::built::{BuiltAsset, BuiltPlan};
use super::stamps::{fresh_stamp, stamp};
use super::trail::{self, TrailPainter};
use super::{Blit, Gpu, Texture, TextureDesc};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
use crate::project::plan::{AssetId, Wire};
use crate::project::sketch::settings::{Blend, Format};
use crate::runtime::input::{KEYBOARD_SIZE, Signals};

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
        let (size_px, format) = match &built.assets[id] {
            BuiltAsset::Absent => return Ok(None),
            BuiltAsset::Image(texture) => return Ok(Some(Self::holding(texture.clone()))),
            BuiltAsset::Text(_, extent) => (extent.size_px(picture_px), Format::Rgba8),
            BuiltAsset::Stream { size_px, format } => (*size_px, *format),
            BuiltAsset::Trail => (trail::size_px(&plan.trail, picture_px), trail::FORMAT),
            BuiltAsset::Keyboard => (KEYBOARD_SIZE, Format::Rgba8),
            // Its size is not known until it is copied in.
            BuiltAsset::Outside => (old.map_or([1, 1], |old| old.texture.plane(0, 0).size_px()), Format::Rgba32f),
        };
        let mipmapped = plan.needs_mipmaps(Wire::Asset(id));
        let desc = TextureDesc { mipmapped, ..TextureDesc::flat(size_px, gpu.usable_format(format, Blend::None)) };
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

    pub fn draw_trail(&mut self, gpu: &Gpu, painter: &mut TrailPainter, signals: &Signals) {
        let contents = stamp((bytemuck::cast_slice::<_, u8>(&signals.trail), painter.blend));
        if self.contents != Some(contents) {
            gpu.submit("trail", |encoder| painter.draw(gpu, encoder, &self.texture, &signals.trail));
            self.contents = Some(contents);
        }
    }

    pub fn draw_keyboard(&mut self, gpu: &Gpu, signals: &Signals) {
        let contents = stamp(signals.keys);
        if self.contents != Some(contents) {
            let keys = signals.keys.rows().into_iter().flatten();
            let texels: Vec<u8> = keys.flat_map(|is_on| [255 * u8::from(is_on), 0, 0, 255]).collect();
            self.texture.fill(gpu, &Pixels::rgba8(KEYBOARD_SIZE, texels));
            self.contents = Some(contents);
        }
    }
}
