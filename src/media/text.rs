//! Text textures: shaped once when a sketch loads, and rasterised for each size that they are shown at.

use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{self, Database, Source};
use cosmic_text::{Attrs, Buffer, Family, Font, FontSystem, Metrics, Shaping, Style, Weight};
use swash::scale::{Render, ScaleContext};
use swash::zeno::{Angle, Transform, Vector};

use super::pixels::Pixels;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Files, extension, named_from};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{Align, Format, Slant, TextLine, TextSettings};
use crate::shader::Dimension;

const BUILT_IN_FONTS: [(&str, &[u8]); 2] =
    [("sans", epaint_default_fonts::UBUNTU_LIGHT), ("mono", epaint_default_fonts::HACK_REGULAR)];
const LINE_HEIGHT: f32 = 1.2;
/// Text is shaped at this size, where rounding to pixels is too small to matter, and then scaled.
const SHAPING_SIZE: f32 = 1024.0;
/// How far an outline grows, in ems, for each 100 of weight that its font lacks.
const EMBOLDEN_PER_100: f32 = 0.006;

/// Listing the system's fonts takes a while, so it waits until a line needs one.
static SYSTEM_FONTS: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The file and the face number of an installed font that has `character`.
pub fn installed_font_with(character: char) -> Option<(Vec<u8>, u32)> {
    let plain_faces = SYSTEM_FONTS.faces().filter(|face| face.style == Style::Normal && face.weight == Weight::NORMAL);
    let if_it_has = |bytes: &[u8], index: u32| {
        let font = swash::FontRef::from_index(bytes, index as usize)?;
        (font.charmap().map(character) != 0).then(|| (bytes.to_vec(), index))
    };
    plain_faces.into_iter().find_map(|face| SYSTEM_FONTS.with_face_data(face.id, if_it_has)?)
}

struct Glyph {
    font: Arc<Font>,
    id: u16,
    /// In ems from the line's position, y up.
    offset: [f32; 2],
    embolden: f32,
    skewed: bool,
}

struct Line {
    style: TextLine,
    weight: u16,
    glyphs: Vec<Glyph>,
}

pub struct Sheet {
    lines: Vec<Line>,
}

impl std::fmt::Debug for Sheet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.lines.iter().map(|line| &line.style.text)).finish()
    }
}

/// The contents of each line's font file, where it names one.
pub fn font_files(
    sketch: &Sketch,
    text: &TextSettings,
    files: &mut Files,
) -> Result<Vec<Option<Arc<[u8]>>>, Diagnostic> {
    let read = |line: &toml::Spanned<TextLine>| {
        let file =
            line.get_ref().font.as_ref().filter(|font| matches!(&*extension(font), "ttf" | "otf" | "ttc" | "otc"));
        file.map(|file| {
            named_from(&sketch.folder, file)
                .and_then(|path| files.bytes(&path))
                .map_err(|fault| fault.at(sketch.span_of(line)))
        })
        .transpose()
    };
    text.line.iter().map(read).collect()
}

impl Sheet {
    pub fn new(sketch: &Sketch, text: &TextSettings, font_files: &[Option<Arc<[u8]>>]) -> Result<Self, Diagnostic> {
        let lines = text.line.iter().zip(font_files).map(|(line, file)| {
            // The system's fonts fill in only for characters that the chosen one lacks.
            shape(line.get_ref(), file, Database::new())
                .or_else(|_| shape(line.get_ref(), file, SYSTEM_FONTS.clone()))
                .map_err(|fault| fault.at(sketch.span_of(line)))
        });
        Ok(Self { lines: lines.collect::<Result<_, _>>()? })
    }

    /// Premultiplied colour on a clear ground.
    pub fn rasterise(&self, [width, height]: [u32; 2]) -> Pixels {
        let mut texels = vec![[0u8; 4]; width as usize * height as usize];
        let mut context = ScaleContext::new();
        for Line { style, weight, glyphs } in &self.lines {
            let em = style.size.0 as f32 * height as f32;
            for glyph in glyphs {
                let x = style.position[0].0 as f32 * width as f32 + glyph.offset[0] * em;
                let y = style.position[1].0 as f32 * height as f32 + glyph.offset[1] * em;
                if !(-2.0 * em..width as f32 + em).contains(&x) || !(-2.0 * em..height as f32 + em).contains(&y) {
                    continue;
                }
                let mut scaler =
                    context.builder(glyph.font.as_swash()).size(em).variations([("wght", f32::from(*weight))]).build();
                let mask = Render::new(&[swash::scale::Source::Outline])
                    .offset(Vector::new(x - x.floor(), y - y.floor()))
                    .embolden(glyph.embolden * em)
                    .transform(glyph.skewed.then(|| Transform::skew(Angle::from_degrees(12.0), Angle::ZERO)))
                    .render(&mut scaler, glyph.id);
                let Some(mask) = mask else { continue };
                let (left, top) = (x.floor() as i32 + mask.placement.left, y.floor() as i32 + mask.placement.top - 1);
                for (index, coverage) in (0..).zip(&mask.data) {
                    let (column, row) =
                        (left + index % mask.placement.width as i32, top - index / mask.placement.width as i32);
                    if (0..width as i32).contains(&column) && (0..height as i32).contains(&row) {
                        paint(&mut texels[row as usize * width as usize + column as usize], style.color.0, *coverage);
                    }
                }
            }
        }
        Pixels {
            size: [width, height, 1],
            dimension: Dimension::Flat,
            format: Format::Rgba8,
            bytes: texels.into_flattened(),
        }
    }
}

fn paint(texel: &mut [u8; 4], [red, green, blue, alpha]: [f64; 4], coverage: u8) {
    let alpha = alpha * f64::from(coverage) / 255.0;
    for (channel, ink) in texel.iter_mut().zip([red, green, blue, 1.0]) {
        *channel = (255.0 * ink * alpha + f64::from(*channel) * (1.0 - alpha)).round() as u8;
    }
}

/// The face nearest to what the line asks for, after adding its font to `fonts` if need be.
fn choose_face(
    line: &TextLine,
    file: &Option<Arc<[u8]>>,
    fonts: &mut Database,
) -> Result<fontdb::FaceInfo, Diagnostic> {
    let name = line.font.as_deref().unwrap_or(BUILT_IN_FONTS[0].0);
    let built_in = BUILT_IN_FONTS.iter().find(|(built_in, _)| *built_in == name).map(|(_, bytes)| Arc::from(*bytes));
    let id = match file.clone().or(built_in) {
        Some(bytes) => fonts.load_font_source(Source::Binary(Arc::new(bytes))).first().copied(),
        None => fonts.query(&fontdb::Query {
            families: &[Family::Name(name)],
            weight: line.weight.map_or(Weight::NORMAL, |weight| Weight(weight.0 as u16)),
            style: if line.slant == Slant::Italic { Style::Italic } else { Style::Normal },
            ..Default::default()
        }),
    };
    id.and_then(|id| fonts.face(id).cloned()).ok_or_else(|| match file {
        Some(_) => Diagnostic::error(format!("`{name}` is not a font that can be read")),
        None => {
            let installed = fonts.faces().filter_map(|face| Some(face.families.first()?.0.as_str()));
            Diagnostic::error(format!("no font named `{name}` is installed"))
                .suggest(name, installed.chain(BUILT_IN_FONTS.map(|font| font.0)))
        }
    })
}

fn shape(line: &TextLine, file: &Option<Arc<[u8]>>, mut fonts: Database) -> Result<Line, Diagnostic> {
    let face = choose_face(line, file, &mut fonts)?;
    let weight = line.weight.map_or(face.weight.0, |weight| weight.0 as u16);
    let family = face.families.first().map_or("", |(family, _)| family);
    let attrs = Attrs::new().family(Family::Name(family)).weight(face.weight).style(face.style).stretch(face.stretch);
    let mut system = FontSystem::new_with_locale_and_db("en-US".into(), fonts);
    let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, LINE_HEIGHT));
    buffer.set_text(&line.text, &attrs, Shaping::Advanced, Some(cosmic_text::Align::Left));
    buffer.shape_until_scroll(&mut system, false);

    let middle = buffer.layout_runs().map(|run| run.line_height).sum::<f32>() / 2.0;
    let mut glyphs = Vec::new();
    for run in buffer.layout_runs() {
        let start = run.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
        let anchor = start
            + run.line_w
                * match line.align {
                    Align::Left => 0.0,
                    Align::Center => 0.5,
                    Align::Right => 1.0,
                };
        for glyph in run.glyphs {
            let found = system
                .get_font(glyph.font_id, face.weight)
                .zip(system.db().face(glyph.font_id))
                .filter(|_| glyph.glyph_id != 0);
            let (font, used) = found.ok_or_else(|| {
                Diagnostic::error(format!("no font has `{}`", &run.text[glyph.start..glyph.end]))
                    .note("set `font` to an installed family or a font file that has it")
            })?;
            let is_variable = font.as_swash().variations().find_by_tag(swash::tag_from_bytes(b"wght")).is_some();
            let lacking = if is_variable { 0 } else { weight.saturating_sub(used.weight.0) };
            let (x, y) = (glyph.x - anchor, middle - run.line_y - glyph.y);
            glyphs.push(Glyph {
                font,
                id: glyph.glyph_id,
                offset: [x / SHAPING_SIZE + glyph.x_offset, y / SHAPING_SIZE + glyph.y_offset],
                embolden: f32::from(lacking) / 100.0 * EMBOLDEN_PER_100,
                skewed: line.slant == Slant::Italic && used.style == Style::Normal,
            });
        }
    }
    Ok(Line { style: line.clone(), weight, glyphs })
}
