//! The sounds that a sketch plays.

use std::path::PathBuf;

use super::Voice;
use super::compile::CompiledPass;
use super::resolve::{ResolvedPass, Supplier};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::plan::{Asset, SoundSource, TextureSource};
use crate::project::sketch::PassName;

/// A sound that something asks for, with the place that asks.
#[derive(Clone, Debug)]
pub struct Sound {
    pub origin: SoundOrigin,
    pub span: Option<Span>,
}

/// Where a sound comes from, while there may still be several sound passes to tell apart.
#[derive(Clone, Debug)]
pub enum SoundOrigin {
    File(PathBuf),
    Pass(PassName),
}

impl Sound {
    pub fn source(&self) -> SoundSource {
        match &self.origin {
            SoundOrigin::File(path) => SoundSource::File(path.clone()),
            SoundOrigin::Pass(_) => SoundSource::Pass,
        }
    }
}

/// The sounds that play together, each once.
#[derive(Default)]
pub struct Playlist {
    pub voices: Vec<Voice>,
    pub sound_pass: Option<PassName>,
}

impl Playlist {
    /// Lists the sounds that `passes` read.
    pub fn of(passes: &[CompiledPass]) -> Result<Self, Diagnostic> {
        let mut playlist = Self::default();
        for read in passes.iter().flat_map(|pass| &pass.reads) {
            if let Some(sound) = &read.texture.sound {
                playlist.add(sound)?;
            }
        }
        Ok(playlist)
    }

    pub fn add(&mut self, sound: &Sound) -> Result<(), Diagnostic> {
        if let SoundOrigin::Pass(name) = &sound.origin
            && self.sound_pass.get_or_insert_with(|| name.clone()) != name
        {
            return Err(Diagnostic::error("a sketch can play only one sound pass").at(sound.span.clone()));
        }
        let source = sound.source();
        if self.voices.iter().all(|voice| voice.source != source) {
            self.voices.push(Voice { source, span: sound.span.clone() });
        }
        Ok(())
    }
}

/// Makes every sound that `passes` read silent. They draw a sound themselves, and would be listening to it.
pub fn deafen(passes: &mut [ResolvedPass]) {
    for texture in passes.iter_mut().flat_map(|pass| pass.textures.values_mut()) {
        if let Supplier::Asset(Asset { source: TextureSource::Audio { sound, .. }, .. }) = &mut texture.supplier {
            *sound = None;
            texture.sound = None;
            texture.messages.clear();
            texture.inferences.clear();
        }
    }
}
