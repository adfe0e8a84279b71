//! The built-in textures that are made afresh for each step, from the user's input.
//!
//! Another such texture needs its name in `shader::names`, and an arm in each of the matches here.

use super::assets::GpuAsset;
use super::trail::{self, TrailPainter};
use super::{Gpu, TextureDesc, stamp};
use crate::media::pixels::Pixels;
use crate::project::plan::{Plan, TextureSource};
use crate::project::sketch::settings::{Format, TrailSettings};
use crate::runtime::input::{KEYBOARD_SIZE, Signals};
use crate::shader::names::HostTexture;

/// Describes a per-frame texture. Any other kind of built-in texture has no description.
pub fn describe(kind: HostTexture, trail: &TrailSettings, picture_px: [u32; 2]) -> Option<TextureDesc> {
    match kind {
        HostTexture::Trail => Some(TextureDesc::flat(trail::size_px(trail, picture_px), trail::FORMAT)),
        HostTexture::Keyboard => Some(TextureDesc::flat(KEYBOARD_SIZE, Format::Rgba8)),
        _ => None,
    }
}

/// Returns whether any of the plan's per-frame textures will go on changing with no more input.
pub fn is_fading(plan: &Plan, signals: &Signals) -> bool {
    plan.assets.iter().any(|asset| match asset.source {
        TextureSource::PerFrame(HostTexture::Trail) => !signals.trail.is_empty(),
        TextureSource::PerFrame(HostTexture::Keyboard) => signals.keys.has_new_press(),
        _ => false,
    })
}

/// The painter fills the per-frame textures of one sketch.
#[derive(Default)]
pub struct PerFramePainter {
    /// There is one for each way of blending, since an effect's trail may differ from the sketch's.
    trails: Vec<TrailPainter>,
}

impl PerFramePainter {
    /// Brings `asset` up to `signals`, unless it shows them already.
    pub fn paint(
        &mut self,
        gpu: &Gpu,
        kind: HostTexture,
        asset: &mut GpuAsset,
        trail: &TrailSettings,
        signals: &Signals,
    ) {
        match kind {
            HostTexture::Trail => {
                let blend = trail.blend;
                let known = self.trails.iter().position(|painter| painter.blend == blend);
                let index = known.unwrap_or_else(|| {
                    self.trails.push(TrailPainter::new(gpu, blend));
                    self.trails.len() - 1
                });
                let painter = &mut self.trails[index];
                if asset.replace_contents(stamp((bytemuck::cast_slice::<_, u8>(&signals.trail), blend))) {
                    gpu.submit("trail", |encoder| painter.draw(gpu, encoder, &asset.texture, &signals.trail));
                }
            }
            HostTexture::Keyboard if asset.replace_contents(stamp(signals.keys)) => {
                let keys = signals.keys.rows().into_iter().flatten();
                let texels: Vec<u8> = keys.flat_map(|is_on| [255 * u8::from(is_on), 0, 0, 255]).collect();
                asset.texture.fill(gpu, &Pixels::rgba8(KEYBOARD_SIZE, texels));
            }
            _ => {}
        }
    }
}
