//! Keeps a badge on each target and store that holds a NaN or an infinity.
//!
//! Textures are scanned whenever they change. Buffers can be far larger, so their slices take turns.

use std::collections::BTreeMap;

use super::job::Job;
use super::readers::Drawn;
use super::scan::{SLICE_BYTES, Scan, Scanner, Slice};
use super::{Badge, Findings};
use crate::project::plan::Wire;
use crate::project::sketch::settings::Format;
use crate::runtime::render::{Contents, NamedResource};

/// This is one turn's scan, with what it is of.
struct Turn {
    texture_names: Vec<String>,
    slices: Vec<Slice>,
    scan: Scan,
}

/// This scans the targets and the stores again whenever they change.
#[derive(Default)]
pub struct BadgeReader {
    scanner: Scanner,
    /// A question is a revision, and how many slices have been scanned since it began.
    job: Job<(u64, usize), Turn>,
    revision: u64,
    fresh_slices: usize,
    next_slice: usize,
    /// These slices held something when they were last scanned.
    marked: Vec<(Slice, Badge)>,
}

impl BadgeReader {
    pub fn update(&mut self, drawn: &Drawn, is_wanted: bool, findings: &mut Findings) {
        if !is_wanted && !self.is_busy() {
            return self.job.ask(None, |_| None);
        }
        let slices = all_slices(drawn.resources);
        let arrived = |turn: &Turn| {
            let mut badges = turn.scan.poll(drawn.gpu)?.into_iter().map(|sighting| Some(sighting?.badge));
            let names = turn.texture_names.iter().cloned().zip(badges.by_ref());
            let on_textures: BTreeMap<_, _> = names.filter_map(|(name, badge)| Some((name, badge?))).collect();
            Some((on_textures, turn.slices.iter().cloned().zip(badges).collect::<Vec<_>>()))
        };
        if let Some(((revision, _), (on_textures, on_slices))) = self.job.poll(arrived) {
            if revision == self.revision && self.fresh_slices + on_slices.len() < slices.len() {
                self.fresh_slices += on_slices.len();
            }
            self.marked.retain(|(old, _)| slices.contains(old) && on_slices.iter().all(|(new, _)| new != old));
            self.marked.extend(on_slices.into_iter().filter_map(|(slice, badge)| Some((slice, badge?))));
            findings.badges = on_textures;
            findings.badges.extend(self.badges_of_buffers(drawn.resources));
        }

        if std::mem::replace(&mut self.revision, drawn.revision) != drawn.revision {
            self.fresh_slices = 0;
        }
        self.job.ask(is_wanted.then_some((drawn.revision, self.fresh_slices)), |_| {
            let slices = take_turn(&slices, &mut self.next_slice);
            Some(Turn::start(drawn, &self.scanner, slices))
        });
    }

    fn badges_of_buffers(&self, resources: &[NamedResource]) -> Vec<(String, Badge)> {
        let mut badges = Vec::new();
        for resource in resources {
            let Contents::Buffer { buffer, .. } = &resource.contents else { continue };
            let own = self.marked.iter().filter(|(slice, _)| slice.buffer == *buffer);
            if let Some(worst) = own.map(|(_, badge)| *badge).max() {
                badges.push((resource.name.clone(), worst));
            }
        }
        badges
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }
}

impl Turn {
    fn start(drawn: &Drawn, scanner: &Scanner, slices: Vec<Slice>) -> Self {
        let mut texture_names = Vec::new();
        let mut textures = Vec::new();
        for resource in drawn.resources {
            if let Some(texture) = resource.texture()
                && matches!(resource.wire, Wire::Pass(_) | Wire::Store(_))
                && texture.desc.format != Format::Rgba8
            {
                texture_names.push(resource.name.clone());
                textures.push(texture);
            }
        }
        Self { scan: scanner.start(drawn.gpu, &textures, &slices), texture_names, slices }
    }
}

/// A buffer is listed under the name of each compute pass that stands for it, and is scanned once.
fn all_slices(resources: &[NamedResource]) -> Vec<Slice> {
    let mut slices: Vec<Slice> = Vec::new();
    for resource in resources {
        if let Contents::Buffer { buffer, layout } = &resource.contents
            && slices.iter().all(|slice| slice.buffer != *buffer)
        {
            slices.extend(Slice::all_of(buffer, layout));
        }
    }
    slices
}

/// Returns about one full slice's worth of `slices`, from `next` on and round, and moves `next` past them.
fn take_turn(slices: &[Slice], next: &mut usize) -> Vec<Slice> {
    let mut taken = Vec::new();
    let mut bytes = 0;
    while taken.len() < slices.len() && 2 * bytes < SLICE_BYTES {
        *next %= slices.len();
        bytes += slices[*next].bytes();
        taken.push(slices[*next].clone());
        *next += 1;
    }
    taken
}
