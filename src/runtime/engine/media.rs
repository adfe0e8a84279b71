//! Brings the textures of sounds and videos up to the moment that is drawn.

use std::sync::Arc;

use super::Engine;
use crate::base::diagnostic::Diagnostic;
use crate::media::Sound;
use crate::project::plan::{Content, Voice, Wire};
use crate::runtime::render::{Cadence, stamp};

impl Engine {
    /// With a number that changes whenever the sound does.
    fn sound_of(&self, voice: &Voice) -> Option<(Arc<dyn Sound>, u64)> {
        match voice {
            Voice::Recorded(sound) => Some((sound.clone(), stamp(Arc::as_ptr(sound).cast::<()>()))),
            Voice::Synth => self.build.synth.clone().map(|synth| {
                let version = synth.tune(&self.params);
                (synth as Arc<dyn Sound>, version)
            }),
        }
    }

    /// What the sketch plays, and a number that changes whenever that does.
    pub fn sounds(&self) -> (Vec<Arc<dyn Sound>>, u64) {
        let (sounds, versions): (_, Vec<u64>) =
            self.program().voices.iter().filter_map(|voice| self.sound_of(voice)).unzip();
        (sounds, stamp(versions))
    }

    /// For the passes of `cadence`, at the time of their last input.
    pub(super) fn feed_media(&mut self, cadence: Cadence) -> Result<(), Diagnostic> {
        let Some((signals, _)) = &self.progress.lane(cadence).last else { return Ok(()) };
        let (time_secs, plan) = (signals.moment.time_secs, self.program().plan.clone());
        for (index, asset) in plan.assets.iter().enumerate().filter(|(_, asset)| asset.content.changes_with_time()) {
            let mut readers = (0..plan.passes.len()).filter(|pass| plan.passes[*pass].has_wire(Wire::Asset(index)));
            if !readers.any(|pass| self.renderer.cadence(pass) == cadence) {
                continue;
            }
            match &asset.content {
                Content::Video(video) => {
                    let (number, bytes) = video.frame(time_secs)?;
                    self.renderer.feed(index, number, video.position_secs(time_secs), || Ok(bytes))?;
                }
                Content::Audio(voice, layout) => {
                    let Some((sound, version)) = self.sound_of(voice) else { continue };
                    let analyse = || layout.pixels(Some(&*sound), time_secs).map(|pixels| Arc::new(pixels.bytes));
                    self.renderer.feed(
                        index,
                        stamp((version, time_secs.to_bits())),
                        sound.position_secs(time_secs),
                        analyse,
                    )?;
                }
                Content::Pixels(_) | Content::Text(..) => {}
            }
        }
        Ok(())
    }
}
