//! Turns a line of text into placed glyphs.

use std::sync::Arc;

use cosmic_text::fontdb::Database;
use cosmic_text::{Attrs, Buffer, Family, Font, FontSystem, LayoutRun, Metrics, Shaping, Style};

use super::fonts::{SYSTEM_FONTS, choose_face, family_of};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::settings::{Align, Slant, TextLine};

/// Every font has this glyph for the characters that it lacks.
const MISSING_GLYPH: u16 = 0;
const LINE_HEIGHT_EM: f32 = 1.2;
/// Text is shaped at this size, where rounding to pixels is too small to matter, and is then scaled.
const SHAPING_SIZE_PX: f32 = 1024.0;
/// An outline grows by this much for each 100 of weight that its font lacks.
const EMBOLDEN_EM_PER_100: f32 = 0.006;

/// One glyph of a line, and what must be done to it for the weight and the slant that its font lacks.
pub struct PlacedGlyph {
    pub font: Arc<Font>,
    pub id: u16,
    /// The offset is from the line's position, with y up.
    pub offset_em: [f32; 2],
    pub embolden_em: f32,
    pub needs_slant: bool,
}

/// One `[[text.NAME.line]]` of sketch.toml, as glyphs.
pub struct ShapedLine {
    pub settings: TextLine,
    /// The weight that is asked for, or else the font's own.
    pub weight: u16,
    pub glyphs: Vec<PlacedGlyph>,
}

impl ShapedLine {
    /// The system's fonts are used only if the line names one of them, or has characters that its own font lacks.
    pub fn new(line: &TextLine, font_file: Option<&Arc<[u8]>>) -> Result<Self, Diagnostic> {
        Self::with_fonts(line, font_file, Database::new())
            .or_else(|_| Self::with_fonts(line, font_file, SYSTEM_FONTS.clone()))
    }

    fn with_fonts(line: &TextLine, font_file: Option<&Arc<[u8]>>, mut fonts: Database) -> Result<Self, Diagnostic> {
        let face = choose_face(line, font_file, &mut fonts)?;
        let weight = line.weight.map_or(face.weight.0, |weight| weight.0 as u16);
        let family = Family::Name(family_of(&face));
        let attributes = Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch);
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), fonts);
        let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE_PX, LINE_HEIGHT_EM));
        buffer.set_text(&line.text, &attributes, Shaping::Advanced, Some(cosmic_text::Align::Left));
        buffer.shape_until_scroll(&mut system, false);

        let middle_px = buffer.layout_runs().map(|run| run.line_height).sum::<f32>() / 2.0;
        let mut glyphs = Vec::new();
        for run in buffer.layout_runs() {
            let anchor_px = anchor_px(&run, line.align);
            for glyph in run.glyphs {
                let no_font = || {
                    Diagnostic::error(format!("no font has `{}`", &run.text[glyph.start..glyph.end]))
                        .note("set `font` to an installed family or a font file that has it")
                };
                if glyph.glyph_id == MISSING_GLYPH {
                    return Err(no_font());
                }
                let font = system.get_font(glyph.font_id, face.weight).ok_or_else(no_font)?;
                let used_face = system.db().face(glyph.font_id).ok_or_else(no_font)?;
                let is_variable = font.as_swash().variations().find_by_tag(swash::tag_from_bytes(b"wght")).is_some();
                let lacking_weight = if is_variable { 0 } else { weight.saturating_sub(used_face.weight.0) };
                let x_em = (glyph.x - anchor_px) / SHAPING_SIZE_PX + glyph.x_offset;
                let y_em = (middle_px - run.line_y - glyph.y) / SHAPING_SIZE_PX + glyph.y_offset;
                glyphs.push(PlacedGlyph {
                    font,
                    id: glyph.glyph_id,
                    offset_em: [x_em, y_em],
                    embolden_em: f32::from(lacking_weight) / 100.0 * EMBOLDEN_EM_PER_100,
                    needs_slant: line.slant == Slant::Italic && used_face.style == Style::Normal,
                });
            }
        }
        Ok(Self { settings: line.clone(), weight, glyphs })
    }
}

/// Returns the place along `run` that goes at the line's position.
fn anchor_px(run: &LayoutRun, align: Align) -> f32 {
    let start_px = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
    match align {
        Align::Left => start_px,
        Align::Center => start_px + 0.5 * run.line_w,
        Align::Right => start_px + run.line_w,
    }
}
