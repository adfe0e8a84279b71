//! Text as outlines, which a browser can fill at any size with no font.

use std::fmt::Write;

use swash::scale::ScaleContext;
use swash::zeno::{Angle, Command, PathData, Transform, Vector};

use super::SLANT_DEGREES;
use super::shaping::ShapedLine;

/// The outlines are in whole numbers of this many parts of the line's size.
const UNITS_PER_EM: f32 = 4096.0;

/// Returns each glyph as the data of an SVG path, with y up from the line's position.
pub fn of_line(line: &ShapedLine) -> Vec<String> {
    let mut context = ScaleContext::new();
    let mut paths = Vec::new();
    for glyph in &line.glyphs {
        let variations = [("wght", f32::from(line.weight))];
        let mut scaler = context.builder(glyph.font.as_swash()).size(UNITS_PER_EM).variations(variations).build();
        let Some(mut outline) = scaler.scale_outline(glyph.id) else { continue };
        if glyph.embolden_em != 0.0 {
            outline.embolden(glyph.embolden_em * UNITS_PER_EM, glyph.embolden_em * UNITS_PER_EM);
        }
        if glyph.needs_slant {
            outline.transform(&Transform::skew(Angle::from_degrees(SLANT_DEGREES), Angle::ZERO));
        }
        let origin = Vector::from(glyph.offset_em) * UNITS_PER_EM;
        paths.push(path_data(outline.path().commands(), origin));
    }
    paths
}

fn path_data(commands: impl Iterator<Item = Command>, origin: Vector) -> String {
    let mut data = String::new();
    for command in commands {
        let (letter, points) = match command {
            Command::MoveTo(to) => ('M', vec![to]),
            Command::LineTo(to) => ('L', vec![to]),
            Command::QuadTo(control, to) => ('Q', vec![control, to]),
            Command::CurveTo(first, second, to) => ('C', vec![first, second, to]),
            Command::Close => ('Z', Vec::new()),
        };
        data.push(letter);
        for point in points {
            _ = write!(data, "{:.0} {:.0} ", origin.x + point.x, origin.y + point.y);
        }
    }
    data
}
