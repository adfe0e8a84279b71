//! Whether a picture is drawn in tiles, and how large they are.

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Extent, PassId, Plan, TextureSource, Wire};
use crate::runtime::render::Gpu;

/// A little over 8K. A larger picture is tiled if it can be, to spare the device's memory.
const MOST_UNTILED_PIXELS: u64 = 8192 * 4352;
const LARGEST_SIDE: u32 = 4096;

/// Why the pass `shown` cannot be drawn a part at a time.
fn obstacle(plan: &Plan, shown: PassId) -> Option<String> {
    let pass = &plan.passes[shown];
    let follows_picture = |extent: &Extent| !matches!(extent, Extent::Fixed(_));
    let passes = plan.passes.iter().filter(|other| other.name != pass.name && follows_picture(&other.extent));
    let texts = plan
        .assets
        .iter()
        .filter(|asset| matches!(&asset.source, TextureSource::Text { extent, .. } if follows_picture(extent)));
    match passes.map(|pass| &pass.name).chain(texts.map(|text| &text.name)).next() {
        Some(other) => Some(format!("`{other}` grows with the picture too; give it a `size` in sketch.toml")),
        None if plan.is_read(Wire::Pass(shown)) || pass.has_feedback => Some("the picture is fed back".into()),
        None if !plan.stores.is_empty() => Some("it has buffers or storage textures".into()),
        None if pass.shader.vertex.is_some() => Some(format!("`{}` has a vertex shader", pass.name)),
        None if pass.shader.may_discard() => Some(format!("`{}` discards pixels", pass.name)),
        None if pass.extent != Extent::Scaled(1.0) || pass.formula.is_some() => {
            Some(format!("`{}` has a size of its own", pass.name))
        }
        None => None,
    }
}

/// Nothing if the picture is drawn whole. `across` is the supersampling, which a tile must not cut through.
pub fn tile_px(
    gpu: &Gpu,
    plan: &Plan,
    shown: PassId,
    picture_px: [u32; 2],
    across: u32,
) -> Result<Option<[u32; 2]>, Diagnostic> {
    let (limit, [width, height]) =
        (gpu.device.limits().max_texture_dimension_2d, plan.passes[shown].extent.size_px(picture_px));
    let fits = width.max(height) <= limit;
    match obstacle(plan, shown) {
        Some(why) if !fits => Err(Diagnostic::error(format!(
            "the picture would be {width}x{height}, but this device's limit is {limit} a side"
        ))
        .note(format!("it cannot be drawn in tiles, because {why}"))),
        None if !fits || u64::from(width) * u64::from(height) > MOST_UNTILED_PIXELS => {
            // Whole 2x2 quads, so that derivatives are those of the whole picture.
            let (grain, largest) = (2 * across, LARGEST_SIDE.min(limit) - 2 * across);
            Ok(Some(picture_px.map(|side| side.div_ceil(side.div_ceil(largest)).next_multiple_of(grain))))
        }
        _ => Ok(None),
    }
}
