//! Text textures: shaped once when a sketch loads, and rasterised for each size that they are shown at.

mod fonts;
mod outlines;
mod shaping;

use std::fmt;
use std::sync::Arc;

use swash::scale::image::Image as GlyphMask;
use swash::scale::{Render, ScaleContext};
use swash::zeno::{Angle, Transform, Vector};

pub use fonts::{font_files, installed_font_with};

use super::pixels::Pixels;
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{TextLine, TextSettings};
use shaping::ShapedLine;

/// A font with no italic of its own leans by this much.
const SLANT_DEGREES: f32 = 12.0;

/// The lines of one text texture, shaped but of no size yet.
pub struct ShapedText {
    lines: Vec<ShapedLine>,
}

impl fmt::Debug for ShapedText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.lines.iter().map(|line| &line.settings.text)).finish()
    }
}

impl ShapedText {
    /// `font_files` are what [`font_files`] gives for `text`.
    pub fn new(sketch: &Sketch, text: &TextSettings, font_files: &[Option<Arc<[u8]>>]) -> Result<Self, Diagnostic> {
        let mut lines = Vec::new();
        for (line, font_file) in text.line.iter().zip(font_files) {
            let shaped = ShapedLine::new(line.get_ref(), font_file.as_ref());
            lines.push(shaped.map_err(|fault| fault.at(sketch.span_of(line)))?);
        }
        Ok(Self { lines })
    }

    /// Returns each line with the outlines of its glyphs.
    pub fn outlines(&self) -> impl Iterator<Item = (&TextLine, Vec<String>)> {
        self.lines.iter().map(|line| (&line.settings, outlines::of_line(line)))
    }

    /// Draws the text in premultiplied colour, on a clear background.
    pub fn rasterise(&self, size_px: [u32; 2]) -> Pixels {
        let mut raster = TextRaster { size_px, texels: vec![[0; 4]; size_px[0] as usize * size_px[1] as usize] };
        let mut context = ScaleContext::new();
        for line in &self.lines {
            raster.draw_line(line, &mut context);
        }
        Pixels::rgba8(size_px, raster.texels.into_flattened())
    }
}

/// The texels that text is being drawn on, with the bottom row first.
struct TextRaster {
    size_px: [u32; 2],
    texels: Vec<[u8; 4]>,
}

impl TextRaster {
    fn draw_line(&mut self, line: &ShapedLine, context: &mut ScaleContext) {
        let [width, height] = self.size_px.map(|side| side as f32);
        let em_px = line.settings.size.0 as f32 * height;
        let is_in_sight = |place: f32, side: f32| (-2.0 * em_px..side + em_px).contains(&place);
        for glyph in &line.glyphs {
            let x = line.settings.position[0].0 as f32 * width + glyph.offset_em[0] * em_px;
            let y = line.settings.position[1].0 as f32 * height + glyph.offset_em[1] * em_px;
            if !is_in_sight(x, width) || !is_in_sight(y, height) {
                continue;
            }
            let variations = [("wght", f32::from(line.weight))];
            let mut scaler = context.builder(glyph.font.as_swash()).size(em_px).variations(variations).build();
            let slant = Transform::skew(Angle::from_degrees(SLANT_DEGREES), Angle::ZERO);
            let mask = Render::new(&[swash::scale::Source::Outline])
                .offset(Vector::new(x - x.floor(), y - y.floor()))
                .embolden(glyph.embolden_em * em_px)
                .transform(glyph.needs_slant.then_some(slant))
                .render(&mut scaler, glyph.id);
            if let Some(mask) = mask {
                self.draw_mask(&mask, [x.floor() as i32, y.floor() as i32], line.settings.color.0);
            }
        }
    }

    /// `origin_px` is where the glyph stands on its baseline. The mask has its top row first.
    fn draw_mask(&mut self, mask: &GlyphMask, origin_px: [i32; 2], color: [f64; 4]) {
        let [width, height] = self.size_px.map(|side| side as i32);
        let left = origin_px[0] + mask.placement.left;
        let top = origin_px[1] + mask.placement.top - 1;
        for (index, coverage) in (0..).zip(&mask.data) {
            let column = left + index % mask.placement.width as i32;
            let row = top - index / mask.placement.width as i32;
            if (0..width).contains(&column) && (0..height).contains(&row) {
                blend(&mut self.texels[row as usize * width as usize + column as usize], color, *coverage);
            }
        }
    }
}

fn blend(texel: &mut [u8; 4], [red, green, blue, alpha]: [f64; 4], coverage: u8) {
    let alpha = alpha * f64::from(coverage) / 255.0;
    for (channel, ink) in texel.iter_mut().zip([red, green, blue, 1.0]) {
        *channel = (255.0 * ink * alpha + f64::from(*channel) * (1.0 - alpha)).round() as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::blend;

    #[test]
    fn ink_is_premultiplied_and_goes_over_what_is_there() {
        let mut texel = [0; 4];
        blend(&mut texel, [1.0, 0.0, 0.0, 0.8], 255);
        assert_eq!(texel, [204, 0, 0, 204]);
        blend(&mut texel, [0.0, 1.0, 0.0, 1.0], 51);
        assert_eq!(texel, [163, 51, 0, 214]);
    }
}
