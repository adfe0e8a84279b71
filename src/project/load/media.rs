//! Loads the sounds and videos that a sketch plays. Only a [`Request`](super::Request) can turn on a device.

use std::path::PathBuf;

use super::wiring::{Origin, Wiring};
use super::{Round, Voice};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::plan::{AudioLayout, SoundSource, TextureSource};
use crate::project::sketch::Medium;
use crate::shader::Entry;

/// The sound pass that plays without being asked for.
pub const USUAL_SOUND: &str = "sound";

impl Round<'_> {
    /// The sound that plays whether or not a pass reads it.
    pub(super) fn soundtrack(&mut self) -> Result<Option<(Origin, Option<Span>)>, Diagnostic> {
        if let Some(path) = &self.request.audio {
            return Ok(Some((Origin::File(path.clone()), None)));
        }
        if let Some(name) = &self.sketch.settings.audio {
            let span = self.sketch.span_of(name);
            return match self.source("", name.get_ref(), &span)? {
                origin @ (Origin::File(_) | Origin::Synth(_)) => Ok(Some((origin, span))),
                _ => Err(Diagnostic::error(format!("`{name}` is not a sound file or a sound pass")).at(span)),
            };
        }
        let has_synth = self.scan(USUAL_SOUND)?.is_some_and(|pass| pass.entry == Entry::MainSound);
        Ok(has_synth.then(|| (Origin::Synth(USUAL_SOUND.into()), None)))
    }

    /// Describes a sound, and has it played.
    pub(super) fn play(&mut self, origin: &Origin, span: Option<Span>) -> Result<SoundSource, Diagnostic> {
        let source = match origin {
            Origin::File(path) => SoundSource::File(path.clone()),
            Origin::Synth(name) if self.synth.get_or_insert_with(|| name.clone()) == name => SoundSource::Pass,
            _ => return Err(Diagnostic::error("a sketch can play only one sound pass").at(span)),
        };
        if self.voices.iter().all(|voice| voice.source != source) {
            self.voices.push(Voice { source: source.clone(), span });
        }
        Ok(source)
    }

    fn voice(&mut self, name: &str, wiring: &Wiring) -> Result<Option<SoundSource>, Diagnostic> {
        if self.request.microphone && matches!(wiring.origin, Origin::Audio(_)) {
            return Ok(Some(SoundSource::Microphone));
        }
        let found = match &wiring.origin {
            Origin::Audio(_) => {
                let sounds =
                    self.sketch.media.values().flatten().filter(|path| Medium::of(path) == Some(Medium::Sound));
                let only = <[&PathBuf; 1]>::try_from(sounds.collect::<Vec<_>>()).ok();
                self.soundtrack()?.or(only.map(|[path]| (Origin::File(path.clone()), None)))
            }
            Origin::Stock(file) => self.stock_path(file, wiring).map(|path| (Origin::File(path), wiring.span.clone())),
            origin => Some((origin.clone(), wiring.span.clone())),
        };
        if found.is_none() {
            let advice = match &wiring.origin {
                Origin::Stock(file) => self.missing_stock(file, wiring).notes,
                _ => vec!["put one sound file in the folder, or use --audio FILE or --mic".into()],
            };
            let silent = Diagnostic::warning(format!("`{name}` has no sound source, so it reads as silence"));
            self.warn(Diagnostic { notes: advice, ..silent.at(wiring.span.clone()) });
        }
        found.map(|(origin, span)| self.play(&origin, span)).transpose()
    }

    pub(super) fn audio(&mut self, name: &str, wiring: &Wiring) -> Result<TextureSource, Diagnostic> {
        let layout = if let Origin::Audio(layout) = wiring.origin { layout } else { AudioLayout::Bytes };
        // A sound pass would be listening to itself.
        let sound = if self.is_for_synth { None } else { self.voice(name, wiring)? };
        Ok(TextureSource::Audio { sound, layout })
    }

    /// Nothing for one that reads black, which is then warned about.
    pub(super) fn video(&mut self, name: &str, wiring: &Wiring) -> Option<TextureSource> {
        let (path, advice) = match (&wiring.origin, &self.request.camera) {
            (Origin::File(path), _) => (Some(path.clone()), Vec::new()),
            (Origin::Stock(file), _) => (self.stock_path(file, wiring), self.missing_stock(file, wiring).notes),
            (_, Some(device)) => {
                return Some(TextureSource::Camera { device: device.clone(), top_row_first: wiring.flip });
            }
            (_, None) => (None, vec!["turn the camera on in the window, or with --camera".into()]),
        };
        let Some(path) = path else {
            let black = Diagnostic::warning(format!("`{name}` has no video source, so it reads black"));
            self.warn(Diagnostic { notes: advice, ..black.at(wiring.span.clone()) });
            return None;
        };
        Some(TextureSource::Video { path, top_row_first: wiring.flip, is_optional: self.request.stand_ins })
    }
}
