//! Copies of targets, to go back to.

use super::{Memory, Renderer, Texture};
use crate::base::diagnostic::Diagnostic;

/// For each pass, copies of its current and previous textures, or of neither. Then a copy of each store.
pub struct SavedTargets(Vec<Vec<Texture>>, Vec<Memory>);

impl SavedTargets {
    pub fn bytes(&self) -> u64 {
        self.0.iter().flatten().map(|texture| texture.desc.bytes()).chain(self.1.iter().map(Memory::bytes)).sum()
    }
}

impl Renderer {
    /// Each pass's textures, if `all` or if a frame can leave some of what they held.
    fn textures_to_save(&self, all: bool) -> impl Iterator<Item = impl Iterator<Item = &Texture>> {
        let plan = self.plan();
        self.resources.targets.iter().enumerate().map(move |(index, target)| {
            let carries_state =
                plan.feedback[index] || plan.simulated[index] || plan.passes[index].shader.may_discard();
            target.textures().filter(move |_| all || carries_state)
        })
    }

    /// The size of what [`Self::save`] copies without `all`.
    pub fn saved_bytes(&self) -> u64 {
        let stores = self.resources.stores.iter().map(|store| store.memory.bytes());
        self.textures_to_save(false).flatten().map(|texture| texture.desc.bytes()).chain(stores).sum()
    }

    /// Copies the targets that the next frame depends on, or `all` of them.
    pub fn save(&self, all: bool) -> Result<SavedTargets, Diagnostic> {
        self.gpu.checked("a snapshot", || {
            SavedTargets(
                self.textures_to_save(all)
                    .map(|textures| textures.map(|texture| texture.duplicate(&self.gpu)).collect())
                    .collect(),
                self.copy_stores(),
            )
        })
    }

    /// `saved` comes from the same version at the same size.
    pub fn restore(&mut self, saved: &SavedTargets) {
        self.resources.restamp();
        self.settled = None;
        self.restore_stores(&saved.1);
        self.gpu.submit("restore", |encoder| {
            for (copies, target) in saved.0.iter().zip(&self.resources.targets) {
                copies.iter().zip(target.textures()).for_each(|(copy, texture)| copy.copy_to(encoder, texture));
            }
        });
    }
}
