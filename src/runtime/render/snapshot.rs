//! Copies of what a sketch has drawn, to go back to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Renderer;
use super::bindings::OnceState;
use super::memory::Memory;
use super::resources::{Configuration, Resources};
use super::retained::{Occupant, Retained, Role, Slot};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{PassId, TiVec};

/// A snapshot is the state of a renderer between two frames, with the version and the size that it had then.
pub struct Snapshot {
    configuration: Configuration,
    copies: BTreeMap<Slot, Memory>,
    retained: Arc<Retained>,
    once_states: TiVec<PassId, OnceState>,
}

impl Snapshot {
    /// Copies what the next frame depends on.
    pub fn of_state(renderer: &Renderer) -> Result<Self, Diagnostic> {
        Self::of(renderer, state_of(&renderer.resources))
    }

    /// Copies every target and store.
    pub fn of_everything(renderer: &Renderer) -> Result<Self, Diagnostic> {
        Self::of(renderer, renderer.resources.occupants())
    }

    /// Returns the size of the copies that [`Self::of_state`] would make.
    pub fn state_bytes(renderer: &Renderer) -> u64 {
        state_of(&renderer.resources).map(|occupant| occupant.memory.bytes()).sum()
    }

    fn of(renderer: &Renderer, occupants: impl Iterator<Item = Occupant>) -> Result<Self, Diagnostic> {
        let gpu = &renderer.gpu;
        let mut copies = BTreeMap::new();
        gpu.checked("a snapshot", || {
            gpu.submit("snapshot", |encoder| {
                for occupant in occupants {
                    copies.insert(occupant.slot, occupant.memory.duplicate(gpu, encoder));
                }
            })
        })?;
        Ok(Self {
            configuration: renderer.resources.configuration.clone(),
            copies,
            retained: renderer.resources.retained.clone(),
            once_states: renderer.passes.iter().map(|pass| pass.once).collect(),
        })
    }

    /// Returns the memory that this holds and does not share with `other`.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> u64 {
        let shares_retained = other.is_some_and(|other| Arc::ptr_eq(&other.retained, &self.retained));
        let retained_bytes = if shares_retained { 0 } else { self.retained.bytes() };
        retained_bytes + self.copies.values().map(Memory::bytes).sum::<u64>()
    }

    /// Puts `renderer` back to the snapshot's version, size and contents.
    pub fn restore(&self, renderer: &mut Renderer) -> Result<(), Diagnostic> {
        renderer.set_configuration(self.configuration.clone())?;
        renderer.gpu.submit("restore", |encoder| {
            for occupant in renderer.resources.occupants() {
                if let Some(copy) = self.copies.get(&occupant.slot) {
                    copy.copy_to(encoder, &occupant.memory);
                }
            }
        });
        renderer.resources.retained = self.retained.clone();
        renderer.resources.restamp();
        renderer.remembered_stores.clear();
        for (pass, once) in renderer.passes.iter_mut().zip(&self.once_states) {
            pass.once = *once;
        }
        Ok(())
    }
}

/// The next frame draws over a previous frame's texture, so that is left out unless some of it can show through.
fn state_of(resources: &Resources) -> impl Iterator<Item = Occupant> {
    let plan = resources.plan();
    resources.occupants().filter(|occupant| {
        if occupant.slot.role != Role::PreviousFrame {
            return occupant.is_state;
        }
        // A further target does not have its pass's name, and is always copied.
        plan.pass_named(&occupant.slot.name).is_none_or(|id| {
            let pass = &plan.passes[id];
            pass.cadence.is_simulated() || pass.shader.may_discard()
        })
    })
}
