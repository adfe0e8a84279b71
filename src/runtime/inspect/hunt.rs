//! "Where did this NaN come from?": follows a non-finite value back through reads, passes and frames.

use super::trace::{Spot, Tracer};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Read, Wire};
use crate::project::sketch::settings::Wrap;
use crate::runtime::engine::Engine;
use crate::runtime::render::{Plane, Readback};
use crate::shader::Number;
use crate::shader::probe::{Probe, Site, SiteKind};

/// Steps back in time to take exactly. A NaN that has spread further is found by searching for the frame that first held one.
const EXACT_STEPS: usize = 6;
const MAX_CLUES: usize = 256;
/// How far from a coordinate, in texels, filtering and offsets can reach.
const REACH: u32 = 8;

/// The first non-finite value at one pixel of one pass.
#[derive(Clone, Debug)]
pub struct Clue {
    pub pass: String,
    pub spot: Spot,
    pub frame: u32,
    pub site: Site,
    pub values: Vec<(Number, f64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Hunt {
    /// From the pixel that was asked about back to the origin. Empty if it computed nothing non-finite.
    pub clues: Vec<Clue>,
    /// The last clue reads a frame that the history no longer holds.
    pub went_cold: bool,
}

/// Moves `engine` through its history, so a window hands it a fork.
pub fn hunt(engine: &mut Engine, mut spot: Spot) -> Result<Hunt, Diagnostic> {
    let mut tracer = Tracer::new(Probe::FullTrace);
    let (plan, mut hunt, mut steps_back) = (engine.program().plan.clone(), Hunt::default(), 0);
    let last_advance = |engine: &Engine, pass| engine.history.as_ref()?.last_advance(engine.renderer().cadence(pass));
    while hunt.clues.len() < MAX_CLUES {
        let trace = tracer.trace(engine, spot)?;
        let Some(hit) = trace.first_non_finite() else { break };
        let (site, pass) = (trace.site(hit), &plan.passes[spot.pass]);
        let (values, coordinate) = hit.split(site.kind);
        let frame =
            last_advance(engine, spot.pass).map(|(frame, _)| frame).or(engine.moment().map(|moment| moment.frame));
        let is_coordinate_at_fault = coordinate.iter().any(|axis| !axis.is_finite());
        let values = if is_coordinate_at_fault { &hit.values[values.len()..] } else { values };
        hunt.clues.push(Clue {
            pass: pass.name.clone(),
            spot,
            frame: frame.unwrap_or(0),
            site: site.clone(),
            values: values.to_vec(),
        });
        if site.kind != SiteKind::Read || is_coordinate_at_fault {
            break;
        }

        // A texture that was handed to a function has another name there, so any read may be the one.
        let reads: Vec<&Read> = pass.reads.get(&site.name).into_iter().chain(pass.reads.values()).collect();
        let is_normalised = site.numbers[4] == Number::Float;
        let found = reads.into_iter().find_map(|read| {
            Some(source_of(engine, read, &coordinate, is_normalised).transpose()?.map(|source| (source, read.previous)))
        });
        let Some((source, is_earlier_frame)) = found.transpose()? else { break };
        let has_stayed = std::mem::replace(&mut spot, source) == source;
        if is_earlier_frame {
            let before = last_advance(engine, spot.pass).map(|(_, position)| position);
            let Some(before) = before.filter(|position| {
                engine.history.as_ref().is_some_and(|history| history.positions().contains(position))
            }) else {
                hunt.went_cold = true;
                break;
            };
            engine.seek(before, None)?;
            steps_back += 1;
            if steps_back > EXACT_STEPS || has_stayed {
                spot = go_to_onset(engine, spot, if steps_back > EXACT_STEPS { u32::MAX } else { 0 })?;
            }
        }
    }
    Ok(hunt)
}

/// The non-finite texel that `read` met at `coordinate`, if a pass drew one there.
fn source_of(
    engine: &Engine,
    read: &Read,
    coordinate: &[f64],
    is_normalised: bool,
) -> Result<Option<Spot>, Diagnostic> {
    let Wire::Pass(writer) = read.wire else { return Ok(None) };
    let texture =
        engine.target(writer).and_then(|surface| if read.previous { surface.previous } else { Some(surface.texture) });
    let Some(texture) = texture else { return Ok(None) };
    let (face, point) = match *coordinate {
        [x, y, z] => cube_face([x, y, z]),
        _ => (0, [coordinate[0], coordinate[1]]),
    };
    let plane = texture.plane(0, face);
    let texel = [0, 1].map(|axis| {
        let wrapped = match read.sampling.wrap {
            Wrap::Clamp => point[axis],
            Wrap::Repeat => point[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (point[axis].rem_euclid(2.0) - 1.0).abs(),
        };
        let side = f64::from(plane.size_px()[axis]);
        (if is_normalised { wrapped * side } else { point[axis] }).clamp(0.0, side - 1.0) as u32
    });
    // A mipmap blends in texels from anywhere.
    let reach = if texture.desc.mipmapped { u32::MAX } else { REACH };
    Ok(nearest_non_finite(engine, &plane, texel, reach)?.map(|pixel| Spot { pass: writer, face, pixel }))
}

fn cube_face([x, y, z]: [f64; 3]) -> (u32, [f64; 2]) {
    let faces = [(x, -z, -y), (-x, z, -y), (y, x, z), (-y, x, -z), (z, x, -y), (-z, -x, -y)];
    let (face, (depth, s, t)) = (0..).zip(faces).max_by(|a, b| a.1.0.total_cmp(&b.1.0)).unwrap_or_default();
    (face, [s, t].map(|axis| 0.5 + 0.5 * axis / depth))
}

fn nearest_non_finite(
    engine: &Engine,
    plane: &Plane,
    near: [u32; 2],
    reach: u32,
) -> Result<Option<[u32; 2]>, Diagnostic> {
    let size = [reach.saturating_mul(2).saturating_add(1); 2];
    let texels =
        Readback::start(engine.gpu(), plane, near.map(|axis| axis.saturating_sub(reach)), size).wait(engine.gpu())?;
    let bad = (0u32..).zip(texels.values()).filter(|(_, value)| value.iter().any(|channel| !channel.is_finite()));
    let positions =
        bad.map(|(index, _)| [texels.origin[0] + index % texels.size[0], texels.origin[1] + index / texels.size[0]]);
    Ok(positions.min_by_key(|position| {
        [0, 1].map(|axis| u64::from(position[axis].abs_diff(near[axis])).pow(2)).iter().sum::<u64>()
    }))
}

/// Goes back to the first draw that left anything non-finite within `reach` of `spot`, and returns the nearest such texel.
fn go_to_onset(engine: &mut Engine, spot: Spot, reach: u32) -> Result<Spot, Diagnostic> {
    let Some(history) = &engine.history else { return Ok(spot) };
    let (mut low, mut onset) = (*history.positions().start(), (history.position(), spot.pixel));
    while low < onset.0 {
        let middle = low.midpoint(onset.0);
        engine.seek(middle, None)?;
        let Some(surface) = engine.target(spot.pass) else { break };
        match nearest_non_finite(engine, &surface.texture.plane(0, spot.face), spot.pixel, reach)? {
            Some(pixel) => onset = (middle, pixel),
            None => low = middle + 1,
        }
    }
    engine.seek(onset.0, None)?;
    Ok(Spot { pixel: onset.1, ..spot })
}
