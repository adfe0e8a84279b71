//! Carries what a sketch has drawn into the resources of its next version or size, and keeps what does not fit.
//!
//! A smaller window crops a painting, and a typo disconnects a pass. Both are usually undone a moment later, so what
//! they leave out is kept aside until there is a place for it again.

use std::collections::BTreeMap;

use super::memory::{Memory, MemoryDesc};
use super::{Blit, Gpu};
use crate::project::sketch::settings::Resize;

/// Of the memory that the running version has no use for, only this many pieces are kept.
const MOST_UNUSED: usize = 24;

/// A slot names one piece of a sketch's memory in a way that holds from one version to the next.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub name: String,
    pub role: Role,
}

/// A role says which of the things of one name is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    CurrentFrame,
    PreviousFrame,
    Store,
}

/// This is a piece of memory that a version of a sketch is using.
pub struct Occupant {
    pub slot: Slot,
    pub memory: Memory,
    /// Later frames depend on its contents, so they could not simply be drawn again.
    pub is_state: bool,
}

/// This is what a sketch has drawn and has no place for just now. Nothing writes to it, so copies can share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Retained {
    /// The newest comes first.
    pieces: Vec<(Slot, Memory)>,
}

impl Retained {
    pub fn bytes(&self) -> u64 {
        self.pieces.iter().map(|(_, memory)| memory.bytes()).sum()
    }

    fn take(&mut self, slot: &Slot, desc: &MemoryDesc) -> Option<Memory> {
        let index = self.pieces.iter().position(|(kept, memory)| kept == slot && memory.desc().is_compatible(desc))?;
        Some(self.pieces.remove(index).1)
    }

    fn keep(&mut self, slot: Slot, memory: Memory) {
        self.pieces.insert(0, (slot, memory));
    }
}

/// This says what a slot's new memory is like.
pub struct Wanted {
    pub slot: Slot,
    pub desc: MemoryDesc,
    /// Texels that nothing has drawn hold this colour.
    pub start: [f64; 4],
    pub resize: Resize,
}

/// A carrier hands out the memory for one change of version or size. It never writes to the old memory.
pub struct Carrier<'a> {
    gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    old: BTreeMap<Slot, Occupant>,
    retained: Retained,
    filled: Vec<(Slot, MemoryDesc)>,
}

impl<'a> Carrier<'a> {
    pub fn new(gpu: &'a Gpu, old: impl Iterator<Item = Occupant>, retained: &Retained) -> Self {
        Self {
            gpu,
            encoder: gpu.encoder("new targets"),
            old: old.map(|occupant| (occupant.slot.clone(), occupant)).collect(),
            retained: retained.clone(),
            filled: Vec::new(),
        }
    }

    /// Returns whether anything was drawn in this slot before.
    pub fn has_contents_for(&self, wanted: &Wanted) -> bool {
        let fits = |memory: &Memory| memory.desc().is_compatible(&wanted.desc);
        self.old.get(&wanted.slot).is_some_and(|old| fits(&old.memory))
            || self.retained.pieces.iter().any(|(slot, memory)| *slot == wanted.slot && fits(memory))
    }

    /// Returns the slot's old memory if that is what is wanted, and otherwise new memory with as much of it as fits.
    pub fn carry(&mut self, wanted: Wanted) -> Memory {
        let Wanted { slot, desc, start, resize } = wanted;
        self.filled.push((slot.clone(), desc.clone()));
        let mut old = None;
        if self.old.get(&slot).is_some_and(|old| old.memory.desc().is_compatible(&desc)) {
            old = self.old.remove(&slot);
        }
        if let Some(old) = &old
            && old.memory.desc() == desc
        {
            return old.memory.clone();
        }

        let new = self.blank(&slot, &desc, start);
        let is_state = old.as_ref().is_none_or(|old| old.is_state);
        let Some(drawn) = self.all_drawn(&slot, old.map(|old| old.memory), &desc, start) else { return new };
        match (&drawn, &new) {
            (Memory::Texture(from), Memory::Texture(to))
                if resize == Resize::Stretch && from.desc.size != to.desc.size =>
            {
                from.blit_to(self.gpu, &mut self.encoder, Blit::Resample, to);
            }
            _ => {
                drawn.copy_overlap_to(self.gpu, &mut self.encoder, &new);
                if is_state && !desc.covers(&drawn.desc()) {
                    self.retained.keep(slot, drawn);
                }
            }
        }
        new.generate_mipmaps(self.gpu, &mut self.encoder);
        new
    }

    /// Submits the copies, and returns what is to be kept aside from now on.
    pub fn finish(mut self) -> Retained {
        for (slot, old) in std::mem::take(&mut self.old) {
            if old.is_state {
                let desc = old.memory.desc();
                if let Some(drawn) = self.all_drawn(&slot, Some(old.memory), &desc, [0.0; 4]) {
                    self.retained.keep(slot, drawn);
                }
            }
        }
        self.gpu.queue.submit([self.encoder.finish()]);

        let mut unused = 0;
        self.retained.pieces.retain(|(slot, memory)| {
            let is_margin = self.filled.iter().any(|(used, desc)| used == slot && desc.is_compatible(&memory.desc()));
            if !is_margin {
                unused += 1;
            }
            is_margin || unused <= MOST_UNUSED
        });
        self.retained
    }

    fn blank(&mut self, slot: &Slot, desc: &MemoryDesc, start: [f64; 4]) -> Memory {
        let memory = Memory::new(self.gpu, &slot.name, desc);
        if start != [0.0; 4] {
            memory.clear(&mut self.encoder, start);
        }
        memory
    }

    /// Returns `old` together with whatever was cropped from it earlier.
    fn all_drawn(&mut self, slot: &Slot, old: Option<Memory>, desc: &MemoryDesc, start: [f64; 4]) -> Option<Memory> {
        match (old, self.retained.take(slot, desc)) {
            (Some(old), Some(cropped)) if !old.desc().covers(&cropped.desc()) => {
                let both = self.blank(slot, &old.desc().enlarged_to_cover(&cropped.desc()), start);
                cropped.copy_overlap_to(self.gpu, &mut self.encoder, &both);
                old.copy_overlap_to(self.gpu, &mut self.encoder, &both);
                Some(both)
            }
            (old, cropped) => old.or(cropped),
        }
    }
}
