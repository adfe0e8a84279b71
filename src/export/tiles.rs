//! Whether a picture is drawn in tiles, and where they lie.

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Extent, PassId, Plan, TextureSource, Wire};

/// This is a little over 8K. A larger picture is tiled if it can be, to spare the device's memory.
const MAX_UNTILED_PIXELS: u64 = 8192 * 4352;
const MAX_TILE_SIDE: u32 = 4096;

/// How a frame is divided. One that is drawn whole has a single tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub whole_px: [u32; 2],
    pub tile_px: [u32; 2],
}

impl Tiling {
    pub fn single(whole_px: [u32; 2]) -> Self {
        Self { whole_px, tile_px: whole_px }
    }

    /// Divides the picture of the pass `shown`. Returns `None` if it is to be drawn whole.
    ///
    /// `max_side` is the device's limit for a texture.
    pub fn of_pass(
        plan: &Plan,
        shown: PassId,
        picture_px: [u32; 2],
        max_side: u32,
    ) -> Result<Option<Self>, Diagnostic> {
        let [width, height] = plan.passes[shown].extent.size_px(picture_px);
        let fits = width.max(height) <= max_side;
        let is_huge = u64::from(width) * u64::from(height) > MAX_UNTILED_PIXELS;
        match obstacle(plan, shown) {
            None if is_huge || !fits => Ok(Some(Self::even(picture_px, max_side.min(MAX_TILE_SIDE)))),
            Some(obstacle) if !fits => {
                Err(too_large([width, height], max_side)
                    .note(format!("it cannot be drawn in tiles, because {obstacle}")))
            }
            _ => Ok(None),
        }
    }

    /// Makes tiles of one size that hold whole 2x2 quads, so that derivatives are those of the whole picture.
    fn even(whole_px: [u32; 2], max_side: u32) -> Self {
        let tile_px = whole_px.map(|side| {
            let count = side.div_ceil(max_side - 2);
            side.div_ceil(count).next_multiple_of(2)
        });
        Self { whole_px, tile_px }
    }

    /// Returns where each tile starts, from the bottom left.
    pub fn origins_px(self) -> Vec<[u32; 2]> {
        let starts = |axis: usize| (0..self.whole_px[axis]).step_by(self.tile_px[axis] as usize);
        let mut origins = Vec::new();
        for y in starts(1) {
            origins.extend(starts(0).map(|x| [x, y]));
        }
        origins
    }
}

/// Makes the error for a picture that is past the device's limit.
pub fn too_large([width, height]: [u32; 2], max_side: u32) -> Diagnostic {
    Diagnostic::error(format!("the picture would be {width}x{height}, but this device's limit is {max_side} a side"))
}

/// Returns why the pass `shown` cannot be drawn a part at a time.
fn obstacle(plan: &Plan, shown: PassId) -> Option<String> {
    let pass = &plan.passes[shown];
    if let Some(other) = other_that_grows(plan, shown) {
        Some(format!("`{other}` grows with the picture too; give it a `size` in sketch.toml"))
    } else if plan.is_read(Wire::Pass(shown)) || pass.has_feedback {
        Some("the picture is fed back".into())
    } else if !plan.stores.is_empty() {
        Some("it has buffers or storage textures".into())
    } else if pass.shader.vertex.is_some() {
        Some(format!("`{}` has a vertex shader", pass.name))
    } else if pass.shader.may_discard() {
        Some(format!("`{}` discards pixels", pass.name))
    } else if pass.extent != Extent::Scaled(1.0) || pass.formula.is_some() {
        Some(format!("`{}` has a size of its own", pass.name))
    } else {
        None
    }
}

/// Returns the name of a pass other than `shown`, or of a text, whose size follows the picture's.
fn other_that_grows(plan: &Plan, shown: PassId) -> Option<&str> {
    for (id, pass) in plan.passes.iter_enumerated() {
        if id != shown && matches!(pass.extent, Extent::Scaled(_)) {
            return Some(&pass.name);
        }
    }
    for asset in &plan.assets {
        if matches!(asset.source, TextureSource::Text { extent: Extent::Scaled(_), .. }) {
            return Some(&asset.name);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Tiling;

    #[test]
    fn tiles_are_even_within_the_limit_and_cover_the_picture() {
        let tiling = Tiling::even([8193, 3], 4096);
        assert_eq!(tiling.tile_px, [2732, 4]);
        assert_eq!(tiling.origins_px(), [[0, 0], [2732, 0], [5464, 0]]);
        assert_eq!(Tiling::single([5, 7]).origins_px(), [[0, 0]]);
    }
}
