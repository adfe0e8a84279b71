//! Finds non-finite values in a target or a store, and the first moment at which there were any.

use std::ops::RangeInclusive;

use super::scan::{Scanner, Slice};
use super::{Address, StoreCell};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::PassId;
use crate::runtime::render::{Contents, Download, Gpu, Plane, Readback, Renderer, Texture};
use crate::runtime::timeline::Timeline;

pub const ANY_DISTANCE: u32 = u32::MAX;
const FLOAT_BYTES: u32 = 4;

/// This is a small part of something that passes write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// `output` is one of the pass's further outputs, if it is not its colour.
    Target {
        pass: PassId,
        output: Option<usize>,
        face: u32,
        pixel: [u32; 2],
    },
    Store(StoreCell),
}

impl Whereabouts {
    fn contents(self, renderer: &Renderer) -> Option<Contents> {
        match self {
            Self::Target { pass, output, .. } => Some(Contents::Texture {
                current: renderer.target_texture(pass, output, false)?.clone(),
                previous: None,
            }),
            Self::Store(cell) => renderer.store_contents(cell.store),
        }
    }

    /// Returns the non-finite value that is nearest to this, within `radius` texels, or in a buffer within its bytes.
    pub fn nearest_non_finite(self, renderer: &Renderer, radius: u32) -> Result<Option<Self>, Diagnostic> {
        let gpu = &renderer.gpu;
        let nearest =
            |texture: &Texture, layer, texel| nearest_non_finite(gpu, &texture.plane(0, layer), texel, radius);
        Ok(match (self, self.contents(renderer)) {
            (Self::Target { pass, output, face, pixel }, Some(Contents::Texture { current, .. })) => {
                nearest(&current, face, pixel)?.map(|pixel| Self::Target { pass, output, face, pixel })
            }
            (Self::Store(StoreCell { store, address }), Some(contents)) => {
                let address = match (address, contents) {
                    (Address::Texel { texel, layer }, Contents::Texture { current, .. }) => {
                        nearest(&current, layer, texel)?.map(|texel| Address::Texel { texel, layer })
                    }
                    (Address::Bytes { start, end }, Contents::Buffer { buffer, .. }) => {
                        first_non_finite(gpu, &buffer, start, end)?.map(float_at)
                    }
                    _ => None,
                };
                address.map(|address| Self::Store(StoreCell { store, address }))
            }
            _ => None,
        })
    }
}

/// Returns the address of one float.
pub fn float_at(start: u32) -> Address {
    Address::Bytes { start, end: start.saturating_add(FLOAT_BYTES) }
}

/// The range must hold only floats.
fn first_non_finite(gpu: &Gpu, buffer: &wgpu::Buffer, start: u32, end: u32) -> Result<Option<u32>, Diagnostic> {
    if start >= end || u64::from(end) > buffer.size() {
        return Ok(None);
    }
    let download = Download::start(gpu, (end - start) as usize, |encoder, copy| {
        encoder.copy_buffer_to_buffer(buffer, start.into(), copy, 0, u64::from(end - start));
    });
    download.wait(gpu, |bytes| {
        let index = bytes.as_chunks().0.iter().position(|word| !f32::from_ne_bytes(*word).is_finite())?;
        Some(start + FLOAT_BYTES * index as u32)
    })
}

pub fn nearest_non_finite(
    gpu: &Gpu,
    plane: &Plane,
    near: [u32; 2],
    radius: u32,
) -> Result<Option<[u32; 2]>, Diagnostic> {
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

/// The scope says where a search for an onset looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// It looks at the one texel or float.
    Here,
    /// It looks at the whole of the target or the store.
    Anywhere,
}

/// This is a search through time for when something first held a non-finite value.
pub struct OnsetSearch<'a> {
    pub timeline: &'a mut Timeline,
    pub scanner: &'a Scanner,
    pub whereabouts: Whereabouts,
    pub scope: Scope,
}

impl OnsetSearch<'_> {
    /// Goes to the first of `positions` at which there is one, and returns where it is. The last is known to have one.
    ///
    /// A position just after a checkpoint is one draw away from anywhere, so those are bisected. The draws between two of
    /// them would have to be replayed for any look at all, so those are replayed once, with a look after each.
    pub fn run(mut self, positions: RangeInclusive<usize>) -> Result<Whereabouts, Diagnostic> {
        let (mut earliest, mut latest) = positions.into_inner();
        let checkpoints = self.timeline.history().into_iter().flat_map(|history| history.checkpoint_positions());
        let cheap: Vec<usize> =
            checkpoints.map(|position| position + 1).filter(|position| (earliest..latest).contains(position)).collect();
        let mut untried = &cheap[..];
        while !untried.is_empty() {
            let middle = untried.len() / 2;
            if self.look_at(untried[middle])?.is_some() {
                latest = untried[middle];
                untried = &untried[..middle];
            } else {
                earliest = untried[middle] + 1;
                untried = &untried[middle + 1..];
            }
        }
        for position in earliest..=latest {
            if let Some(found) = self.look_at(position)? {
                let radius = if self.scope == Scope::Here { 0 } else { ANY_DISTANCE };
                return Ok(found.nearest_non_finite(&self.timeline.engine.renderer, radius)?.unwrap_or(found));
            }
        }
        Ok(self.whereabouts)
    }

    /// Returns a place in or near the value, if there is one at `position`.
    fn look_at(&mut self, position: usize) -> Result<Option<Whereabouts>, Diagnostic> {
        seek(self.timeline, position)?;
        let renderer = &self.timeline.engine.renderer;
        if self.scope == Scope::Here {
            return self.whereabouts.nearest_non_finite(renderer, 0);
        }
        let scan = match self.whereabouts.contents(renderer) {
            Some(Contents::Texture { current, .. }) => self.scanner.start(&renderer.gpu, &[&current], &[]),
            Some(Contents::Buffer { buffer, layout }) => {
                self.scanner.start(&renderer.gpu, &[], &Slice::all_of(&buffer, &layout))
            }
            None => return Ok(None),
        };
        let sighting = scan.wait(&renderer.gpu)?.into_iter().flatten().next();
        Ok(sighting.map(|sighting| match self.whereabouts {
            Whereabouts::Store(StoreCell { store, address: Address::Bytes { .. } }) => {
                Whereabouts::Store(StoreCell { store, address: float_at(sighting.first_byte) })
            }
            in_texture => in_texture,
        }))
    }
}

pub fn seek(timeline: &mut Timeline, position: usize) -> Result<(), Diagnostic> {
    timeline.seek(position, None).map(drop).map_err(|failure| failure.fault)
}
