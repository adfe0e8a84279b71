//! A pixel's history: every fragment that touched it in one pass, in order, and what the pixel held after each.
//!
//! The fragments and their colours come from the GPU. The depth test and the blending are worked out again here.

use super::Primitive;
use super::shapes::{Corner, Shapes};
use crate::project::plan::Draw;
use crate::project::sketch::settings::{Blend, Format, Mode};
use crate::runtime::render::sample_count;
use crate::shader::instrument::{DISCARDED, RETURNED_DEPTH, Summary};

/// Vulkan, Metal and Direct3D all put a pixel's four samples this far from its centre.
const SAMPLE_OFFSETS_PX: [[f32; 2]; 4] = [[-0.125, -0.375], [0.375, -0.125], [-0.375, 0.125], [0.125, 0.375]];

/// This is what became of a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Written,
    Discarded,
    /// It failed the depth test.
    Hidden,
}

/// A fragment is one primitive's visit to a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Fragment {
    pub primitive: Primitive,
    /// A pass with no vertex shader has none.
    pub corners: Vec<Corner>,
    /// A fragment that was discarded has none.
    pub color: Option<[f32; 4]>,
    pub depth: f32,
    /// It covers this share of an antialiased pixel.
    pub coverage: f32,
    pub fate: Fate,
    /// The pixel held this afterwards, if what it started from is known and no fragment is missing.
    pub pixel_after: Option<[f32; 4]>,
    /// The GPU reported it at this place among the others.
    pub(super) arrival: usize,
}

/// This is what happened to one pixel in one pass.
#[derive(Clone, Debug, PartialEq)]
pub struct PixelHistory {
    pub draw: Draw,
    /// A pass that covers its target starts from nothing in particular.
    pub background: Option<[f32; 4]>,
    /// They are in the order in which they were drawn.
    pub fragments: Vec<Fragment>,
    /// There were this many more, for which the list had no room.
    pub unlisted: u32,
}

/// This is one sample of the pixel, as the pass goes on.
#[derive(Clone, Copy)]
struct Sample {
    color: [f32; 4],
    depth: f32,
}

/// These are the facts of a pixel's history that do not come from its fragments.
pub struct Backdrop<'a> {
    pub shapes: &'a Shapes,
    pub has_vertex_stage: bool,
    pub format: Format,
    pub background: Option<[f32; 4]>,
}

impl PixelHistory {
    /// `summaries` are in the order of their arrival, and `arrivals` counts the fragments that have none too.
    pub(super) fn new(backdrop: &Backdrop, summaries: &[Summary], arrivals: u32) -> Self {
        let Backdrop { shapes, has_vertex_stage, format, background } = *backdrop;
        let draw = shapes.draw;
        let identities = if has_vertex_stage { shapes.identify(summaries) } else { vec![Default::default()] };
        let mut arrived: Vec<_> = identities.into_iter().zip(summaries).enumerate().collect();
        arrived.sort_by_key(|(_, ((primitive, _), _))| *primitive);

        let unlisted = arrivals - summaries.len() as u32;
        let background = background.map(|color| stored_as(format, color));
        let start = Sample { color: background.unwrap_or_default(), depth: 1.0 };
        let mut samples = vec![start; sample_count(&draw) as usize];
        let mut is_known = background.is_some();
        let mut fragments = Vec::new();
        for (arrival, ((primitive, corners), summary)) in arrived {
            let depth = depth_at(summary, [0.0; 2]);
            let color = (summary.ending != DISCARDED).then_some(summary.color);
            let coverage = if draw.antialias { summary.coverage } else { 1 };
            let mut fate = if color.is_some() { Fate::Hidden } else { Fate::Discarded };
            for (index, sample) in samples.iter_mut().enumerate() {
                let depth = if draw.antialias { depth_at(summary, SAMPLE_OFFSETS_PX[index]) } else { depth };
                let is_reached = coverage & (1 << index) != 0 && (!draw.depth || depth < sample.depth);
                if is_reached && let Some(color) = color {
                    *sample = Sample { color: blended(draw.blend, format, color, sample.color), depth };
                    fate = Fate::Written;
                    is_known = true;
                }
            }
            fragments.push(Fragment {
                primitive,
                corners,
                color,
                depth,
                coverage: coverage.count_ones() as f32 / samples.len() as f32,
                fate,
                pixel_after: (is_known && unlisted == 0).then(|| stored_as(format, mean(&samples))),
                arrival,
            });
        }
        Self { draw, background, fragments, unlisted }
    }

    /// Returns the fragment that stands for the pixel: the last to be written, or else the last.
    pub fn top(&self) -> Option<&Fragment> {
        self.written().next_back().or(self.fragments.last())
    }

    pub fn written(&self) -> impl DoubleEndedIterator<Item = &Fragment> {
        self.fragments.iter().filter(|fragment| fragment.fate == Fate::Written)
    }

    /// Returns whether the pixel is simply the colour of one fragment that has no vertices, so that there is no more to say.
    pub fn is_plain(&self) -> bool {
        let is_lone = matches!(&self.fragments[..], [only] if only.corners.is_empty() && only.fate == Fate::Written);
        is_lone && self.draw.blend == Blend::None
    }

    /// Returns the word for the pass's primitives.
    pub fn primitive_noun(&self) -> &'static str {
        match self.draw.mode {
            Mode::Points => "point",
            Mode::Lines | Mode::LineStrip | Mode::LineLoop => "line",
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => "triangle",
        }
    }
}

/// Returns a fragment's depth at some way from the pixel's centre. Where two surfaces cross, each wins some samples.
fn depth_at(summary: &Summary, [right, down]: [f32; 2]) -> f32 {
    if summary.ending == RETURNED_DEPTH {
        return summary.returned_depth;
    }
    let [per_column, per_row] = summary.depth_slope;
    summary.depth + right * per_column + down * per_row
}

fn mean(samples: &[Sample]) -> [f32; 4] {
    std::array::from_fn(|channel| {
        samples.iter().map(|sample| sample.color[channel]).sum::<f32>() / samples.len() as f32
    })
}

/// Returns what a target of `format` holds once `source` has been drawn over `under`.
fn blended(blend: Blend, format: Format, source: [f32; 4], under: [f32; 4]) -> [f32; 4] {
    let source = if format == Format::Rgba8 { source.map(within_unit) } else { source };
    let alpha = source[3];
    let color = std::array::from_fn(|channel| {
        let new = source[channel];
        let old = under[channel];
        match blend {
            Blend::None => new,
            Blend::Alpha if channel < 3 => new * alpha + old * (1.0 - alpha),
            Blend::Alpha | Blend::Premultiplied => new + old * (1.0 - alpha),
            Blend::Add => new + old,
            Blend::Screen => new + old * (1.0 - new),
            Blend::Max => new.max(old),
        }
    });
    stored_as(format, color)
}

fn stored_as(format: Format, color: [f32; 4]) -> [f32; 4] {
    color.map(|value| match format {
        Format::Rgba8 => (within_unit(value) * 255.0).round() / 255.0,
        Format::Rgba16f => half::f16::from_f32(value).into(),
        _ => value,
    })
}

/// A target of bytes takes a NaN as zero.
fn within_unit(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}
