//! "Where did this NaN come from?" The hunt follows a non-finite value back through reads, passes and frames.

use std::ops::RangeInclusive;

use super::trace::{Hit, Spot, Tracer};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pass, PassId, Read, Wire};
use crate::project::sketch::settings::Wrap;
use crate::runtime::render::{Gpu, NamedResource, Plane, Readback, Renderer};
use crate::runtime::timeline::Timeline;
use crate::shader::Number;
use crate::shader::instrument::{Instrument, Site, SiteKind};

/// This many steps back in time are taken exactly. After that the first frame to hold a NaN is searched for.
const EXACT_STEPS: usize = 6;
const MOST_CLUES: usize = 256;
/// Filtering and offsets can reach this many texels from a coordinate.
const FILTER_RADIUS: u32 = 8;
const ANY_DISTANCE: u32 = u32::MAX;

/// A clue is the first non-finite value at one pixel of one pass.
#[derive(Clone, Debug)]
pub struct Clue {
    pub pass: String,
    pub spot: Spot,
    pub frame: u32,
    pub site: Site,
    pub values: Vec<(Number, f64)>,
}

/// This is the outcome of a hunt.
#[derive(Clone, Debug, Default)]
pub struct Hunt {
    /// They lead from the pixel that was asked about back to the origin. A pixel with only finite values has none.
    pub clues: Vec<Clue>,
    /// The last clue reads a frame that the history does not hold, or that other code drew.
    pub went_cold: bool,
}

/// A lead is a texel that a pass read a non-finite value from.
struct Lead {
    spot: Spot,
    is_earlier_frame: bool,
}

/// Moves `timeline` through its history, so a window hands it a fork.
pub fn hunt(timeline: &mut Timeline, mut spot: Spot) -> Result<Hunt, Diagnostic> {
    let renderer = &timeline.engine.renderer;
    let plan = renderer.plan().clone();
    let reachable =
        timeline.history().map(|history| history.positions_drawn_as(renderer.built(), renderer.picture_px()));
    let mut tracer = Tracer::new(Instrument::FullTrace);
    let mut hunt = Hunt::default();
    let mut steps_back = 0;

    while hunt.clues.len() < MOST_CLUES {
        let trace = tracer.trace(&mut timeline.engine, spot)?;
        let Some(hit) = trace.first_non_finite() else { break };
        let site = trace.site(hit);
        let pass = &plan.passes[spot.pass];
        let (values, coordinate) = hit.split(site.kind);
        let is_coordinate_at_fault = coordinate.iter().any(|axis| !axis.is_finite());
        hunt.clues.push(Clue {
            pass: pass.name.clone(),
            spot,
            frame: frame_of_last_draw(timeline, pass),
            site: site.clone(),
            values: if is_coordinate_at_fault { hit.values[values.len()..].to_vec() } else { values.to_vec() },
        });
        if site.kind != SiteKind::Read || is_coordinate_at_fault {
            break;
        }

        let Some(lead) = follow_read(&timeline.engine.renderer, pass, site, hit)? else { break };
        let has_stayed = lead.spot == spot;
        spot = lead.spot;
        if !lead.is_earlier_frame {
            continue;
        }
        let last_advance = timeline.history().and_then(|history| history.last_advance(plan.passes[spot.pass].cadence));
        let before = last_advance.map(|(_, position)| position);
        let Some((reachable, before)) = reachable.clone().zip(before).filter(|(range, before)| range.contains(before))
        else {
            hunt.went_cold = true;
            break;
        };
        seek(timeline, before)?;
        steps_back += 1;
        if steps_back > EXACT_STEPS {
            spot = go_to_onset(timeline, *reachable.start()..=before, spot, ANY_DISTANCE)?;
        } else if has_stayed {
            spot = go_to_onset(timeline, *reachable.start()..=before, spot, 0)?;
        }
    }
    Ok(hunt)
}

fn seek(timeline: &mut Timeline, position: usize) -> Result<(), Diagnostic> {
    timeline.seek(position, None).map(drop).map_err(|failure| failure.fault)
}

/// A simulated pass may have last run in an earlier frame than the one that is shown.
fn frame_of_last_draw(timeline: &Timeline, pass: &Pass) -> u32 {
    match timeline.history().and_then(|history| history.last_advance(pass.cadence)) {
        Some((draw, _)) => draw.frame,
        None => timeline.engine.input.moment().map_or(0, |moment| moment.frame),
    }
}

fn follow_read(renderer: &Renderer, pass: &Pass, site: &Site, hit: &Hit) -> Result<Option<Lead>, Diagnostic> {
    let (_, coordinate) = hit.split(site.kind);
    let is_normalised = site.numbers[4] == Number::Float;
    // A texture that was handed to a function has another name there, so any read may be the one.
    for read in pass.reads.get(&site.name).into_iter().chain(pass.reads.values()) {
        if let Some(spot) = source_of(renderer, read, &coordinate, is_normalised)? {
            return Ok(Some(Lead { spot, is_earlier_frame: read.previous }));
        }
    }
    Ok(None)
}

fn target_of(renderer: &Renderer, pass: PassId) -> Option<NamedResource> {
    renderer.named_resources().into_iter().find(|resource| resource.wire == Wire::Pass(pass))
}

/// Returns the non-finite texel that `read` met at `coordinate`, if a pass drew one there.
fn source_of(
    renderer: &Renderer,
    read: &Read,
    coordinate: &[f64],
    is_normalised: bool,
) -> Result<Option<Spot>, Diagnostic> {
    let Wire::Pass(writer) = read.wire else { return Ok(None) };
    let Some(target) = target_of(renderer, writer) else { return Ok(None) };
    let Some(texture) = (if read.previous { target.previous() } else { target.texture() }) else { return Ok(None) };
    let (face, point) = match *coordinate {
        [x, y, z] => cube_face([x, y, z]),
        _ => (0, [coordinate[0], coordinate[1]]),
    };
    let plane = texture.plane(0, face);
    let texel = [0, 1].map(|axis| {
        let side = f64::from(plane.size_px()[axis]);
        let position = if is_normalised { side * wrapped(point[axis], read.sampling.wrap) } else { point[axis] };
        position.clamp(0.0, side - 1.0) as u32
    });
    // A mipmap blends in texels from anywhere.
    let radius = if texture.desc.mipmapped { ANY_DISTANCE } else { FILTER_RADIUS };
    let pixel = nearest_non_finite(&renderer.gpu, &plane, texel, radius)?;
    Ok(pixel.map(|pixel| Spot { pass: writer, face, pixel }))
}

fn wrapped(coordinate: f64, wrap: Wrap) -> f64 {
    match wrap {
        Wrap::Clamp => coordinate,
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
    }
}

/// Returns the face that a direction points at, and the uv on it.
fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 2]) {
    // Each face has the direction's length along its axis, and then along its u and its v.
    let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
    let facing = (0..).zip(faces).max_by(|(_, one), (_, other)| one[0].total_cmp(&other[0]));
    let (face, [depth, u, v]) = facing.unwrap_or_default();
    (face, [u, v].map(|axis| 0.5 + 0.5 * axis / depth))
}

fn nearest_non_finite(gpu: &Gpu, plane: &Plane, near: [u32; 2], radius: u32) -> Result<Option<[u32; 2]>, Diagnostic> {
    let origin = near.map(|axis| axis.saturating_sub(radius));
    let side = radius.saturating_mul(2).saturating_add(1);
    let texels = Readback::start(gpu, plane, origin, [side; 2]).wait(gpu)?;
    let position = |index: u32| [texels.origin[0] + index % texels.size[0], texels.origin[1] + index / texels.size[0]];
    let squared_distance = |position: &[u32; 2]| -> u64 {
        [0, 1].map(|axis| u64::from(position[axis].abs_diff(near[axis])).pow(2)).iter().sum()
    };
    let bad = (0..).zip(texels.values()).filter(|(_, value)| value.iter().any(|channel| !channel.is_finite()));
    Ok(bad.map(|(index, _)| position(index)).min_by_key(squared_distance))
}

/// Goes to the first of `positions` that has anything non-finite within `radius` of `spot`, and returns that texel.
///
/// The last of them is known to have one, at `spot` itself.
fn go_to_onset(
    timeline: &mut Timeline,
    positions: RangeInclusive<usize>,
    spot: Spot,
    radius: u32,
) -> Result<Spot, Diagnostic> {
    let (mut earliest, mut onset) = positions.into_inner();
    let mut pixel = spot.pixel;
    while earliest < onset {
        let middle = earliest.midpoint(onset);
        seek(timeline, middle)?;
        let renderer = &timeline.engine.renderer;
        let Some(texture) = target_of(renderer, spot.pass).and_then(|target| target.texture().cloned()) else { break };
        match nearest_non_finite(&renderer.gpu, &texture.plane(0, spot.face), spot.pixel, radius)? {
            Some(found) => {
                onset = middle;
                pixel = found;
            }
            None => earliest = middle + 1,
        }
    }
    seek(timeline, onset)?;
    Ok(Spot { pixel, ..spot })
}
