//! Works out which texel or float a recorded read took its non-finite value from.

use super::onset::{ANY_DISTANCE, Whereabouts, float_at, nearest_non_finite};
use super::trace::{Hit, Trace};
use super::{Address, Spot, StoreCell};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pass, Read, Sampling, Wire};
use crate::project::sketch::settings::Wrap;
use crate::runtime::engine::Engine;
use crate::runtime::render::{Contents, Renderer, Texture};
use crate::shader::instrument::{Site, SiteKind};
use crate::shader::{Dimension, Number};

/// Filtering and offsets can reach this many texels from a coordinate.
const FILTER_RADIUS: u32 = 8;

/// A source is where a value was read from.
pub struct ReadSource {
    pub whereabouts: Whereabouts,
    pub age: Age,
}

/// The age says when what was read had been written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    /// It was there before the reader began. A target's was drawn in the same frame.
    BeforeReader,
    /// The reader's own run wrote it to a store.
    DuringReader,
    /// It is in a target's previous frame.
    PreviousFrame,
}

/// Returns the address of the first non-finite float of a load.
pub fn address_of_load(site: &Site, hit: &Hit) -> Address {
    let (values, place) = hit.split(site.kind);
    let component = values.iter().position(|(_, value)| !value.is_finite()).unwrap_or(0);
    float_at((place[0] as u32).saturating_add((component * size_of::<f32>()) as u32))
}

/// Returns the source of a load by `reader` from `cell`.
pub fn source_of_load(engine: &mut Engine, reader: Spot, cell: StoreCell) -> Result<Option<ReadSource>, Diagnostic> {
    let Some(mut rehearsal) = engine.rehearse(reader.run()) else { return Ok(None) };
    rehearsal.catch_up();
    let whereabouts = Whereabouts::Store(cell);
    let was_there = whereabouts.nearest_non_finite(rehearsal.renderer, 0)?.is_some();
    Ok(Some(ReadSource { whereabouts, age: if was_there { Age::BeforeReader } else { Age::DuringReader } }))
}

/// Returns the source of a texture read by `reader`, if a pass wrote it.
pub fn source_of_read(engine: &mut Engine, trace: &Trace, hit: &Hit) -> Result<Option<ReadSource>, Diagnostic> {
    let plan = engine.renderer.plan().clone();
    let pass = &plan.passes[trace.spot.pass];
    let site = trace.site(hit);
    let lookup = Lookup::of(trace, hit);
    let Some(mut rehearsal) = engine.rehearse(trace.spot.run()) else { return Ok(None) };
    rehearsal.catch_up();
    for read in possible_reads(pass, &site.name) {
        if let Some(source) = lookup.source_in(rehearsal.renderer, read)? {
            return Ok(Some(source));
        }
    }

    // A storage texture can be written by the very run that reads it.
    let Some(used) = pass.stores.get(&site.name).filter(|used| used.is_written) else { return Ok(None) };
    let Some(Contents::Texture { current, .. }) = rehearsal.renderer.store_contents(used.store) else {
        return Ok(None);
    };
    Ok(lookup.texel_in(&current, Wrap::Clamp).map(|(texel, layer)| {
        let cell = StoreCell { store: used.store, address: Address::Texel { texel, layer } };
        ReadSource { whereabouts: Whereabouts::Store(cell), age: Age::DuringReader }
    }))
}

/// Returns whether `pass` is a host's own, and only shows a store. What its pixels hold was computed by that store's writers.
pub fn only_shows_a_store(pass: &Pass) -> bool {
    let reads_store = pass.reads.values().any(|read| matches!(read.wire, Wire::Store(_)));
    reads_store && pass.target().is_some() && pass.code.source.files()[0].is_generated()
}

/// Returns the first texel of a store that a full trace sampled.
pub fn first_cell_read(renderer: &Renderer, trace: &Trace) -> Option<StoreCell> {
    let pass = renderer.plan().passes.get(trace.spot.pass)?;
    trace.hits.iter().find_map(|hit| {
        let site = Some(trace.site(hit)).filter(|site| site.kind == SiteKind::Read)?;
        let &Read { wire: Wire::Store(store), sampling, .. } = pass.reads.get(&site.name)? else { return None };
        let Contents::Texture { current, .. } = renderer.store_contents(store)? else { return None };
        let (texel, layer) = Lookup::of(trace, hit).texel_in(&current, sampling.wrap)?;
        Some(StoreCell { store, address: Address::Texel { texel, layer } })
    })
}

/// A texture that was handed to a function has another name there, so any read may be the one.
fn possible_reads(pass: &Pass, name: &str) -> Vec<Read> {
    let mut named: Vec<(&String, Read)> = pass.reads.iter().map(|(name, read)| (name, *read)).collect();
    for (name, used) in &pass.stores {
        let wire = Wire::Store(used.store);
        named.push((name, Read { wire, sampling: Sampling::default(), previous: false, output: None }));
    }
    if named.iter().any(|(own_name, _)| *own_name == name) {
        named.retain(|(own_name, _)| *own_name == name);
    }
    named.into_iter().map(|(_, read)| read).collect()
}

/// A lookup is the place that a shader asked a texture for.
struct Lookup {
    /// Any layer comes last.
    coordinate: Vec<f64>,
    is_normalised: bool,
    counts_rows_from_top: bool,
}

impl Lookup {
    fn of(trace: &Trace, hit: &Hit) -> Self {
        let site = trace.site(hit);
        let (texel, coordinate) = hit.split(site.kind);
        let is_normalised = site.numbers.get(texel.len()) == Some(&Number::Float);
        Self { coordinate, is_normalised, counts_rows_from_top: trace.counts_rows_from_top() }
    }

    /// Returns the non-finite texel that `read` meets here, if there is one.
    fn source_in(&self, renderer: &Renderer, read: Read) -> Result<Option<ReadSource>, Diagnostic> {
        let texture = match read.wire {
            Wire::Pass(writer) => renderer.target_texture(writer, read.output, read.previous).cloned(),
            Wire::Store(store) => match renderer.store_contents(store) {
                Some(Contents::Texture { current, .. }) => Some(current),
                _ => None,
            },
            Wire::Asset(_) | Wire::Nothing => None,
        };
        let Some(texture) = texture else { return Ok(None) };
        let Some((near, layer)) = self.texel_in(&texture, read.sampling.wrap) else { return Ok(None) };
        // A mipmap blends in texels from anywhere.
        let radius = if texture.desc.mipmapped { ANY_DISTANCE } else { FILTER_RADIUS };
        let Some(texel) = nearest_non_finite(&renderer.gpu, &texture.plane(0, layer), near, radius)? else {
            return Ok(None);
        };
        let whereabouts = match read.wire {
            Wire::Pass(pass) => Whereabouts::Target { pass, output: read.output, face: layer, pixel: texel },
            Wire::Store(store) => Whereabouts::Store(StoreCell { store, address: Address::Texel { texel, layer } }),
            Wire::Asset(_) | Wire::Nothing => return Ok(None),
        };
        Ok(Some(ReadSource { whereabouts, age: if read.previous { Age::PreviousFrame } else { Age::BeforeReader } }))
    }

    /// Returns the texel and the layer that the lookup falls in, if it suits the texture's dimension.
    fn texel_in(&self, texture: &Texture, wrap: Wrap) -> Option<([u32; 2], u32)> {
        let size = texture.desc.size;
        let texel = |axis: usize, position: f64| {
            let side = f64::from(size[axis]);
            let position = if self.is_normalised { side * wrapped(position, wrap) } else { position };
            position.clamp(0.0, side - 1.0) as u32
        };
        let ([x, y], layer) = match (texture.desc.dimension, &self.coordinate[..]) {
            (Dimension::Flat, &[x, y]) => ([x, y], 0),
            (Dimension::Cube, &[x, y, z]) => cube_face([x, y, z]),
            (Dimension::Volume, &[x, y, z]) => ([x, y], texel(2, z)),
            (Dimension::Layers, &[x, y, layer]) => ([x, y], (layer as u32).min(size[2] - 1)),
            _ => return None,
        };
        let row = if self.counts_rows_from_top { turned_over(texture, texel(1, y)) } else { texel(1, y) };
        Some(([texel(0, x), row], layer))
    }
}

/// Converts between a row as it is stored, and as a host that counts from the top has it.
pub fn turned_over(texture: &Texture, row: u32) -> u32 {
    match texture.desc.dimension {
        Dimension::Flat | Dimension::Layers => (texture.desc.size[1] - 1).saturating_sub(row),
        Dimension::Cube | Dimension::Volume => row,
    }
}

fn wrapped(coordinate: f64, wrap: Wrap) -> f64 {
    match wrap {
        Wrap::Clamp => coordinate,
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
    }
}

/// Returns the uv that a direction points at, and the face that it is on.
fn cube_face([x, y, z]: [f64; 3]) -> ([f64; 2], u32) {
    // Each face has the direction's length along its axis, and then along its u and its v.
    let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
    let facing = (0..).zip(faces).max_by(|(_, one), (_, other)| one[0].total_cmp(&other[0]));
    let (face, [depth, u, v]) = facing.unwrap_or_default();
    ([u, v].map(|axis| 0.5 + 0.5 * axis / depth), face)
}
