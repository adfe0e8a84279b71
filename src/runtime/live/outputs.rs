//! What a live sketch sends out besides its picture: its sound, and a recording of its input.

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::media::speaker::Speaker;
use crate::project::params::Params;
use crate::runtime::input::FrameInput;
use crate::runtime::input::recording::Recorder;
use crate::runtime::player::Playback;

/// This plays a sketch's sound. The device is only open while there is a use for it.
#[derive(Default)]
pub struct SoundOutput {
    pub is_muted: bool,
    speaker: Option<Speaker>,
}

impl SoundOutput {
    /// `time_secs` is the sketch's time now, or `None` for silence.
    pub fn follow(&mut self, playback: &Playback, time_secs: Option<f64>, speed: f64) {
        if self.is_muted || playback.program().voices.is_empty() {
            self.speaker = None;
            return;
        }
        let mix = playback.mix();
        self.speaker.get_or_insert_with(Speaker::open).follow(&mix.sounds, mix.version, time_secs, speed);
    }

    /// Says why nothing can be heard.
    pub fn warning(&self) -> Option<Diagnostic> {
        Some(Diagnostic { severity: Severity::Warning, ..self.speaker.as_ref()?.fault()? })
    }
}

/// This says whether a performance is being written to a file.
#[derive(Default)]
pub enum RecordingOutput {
    #[default]
    Off,
    On(Recorder),
    /// The file could not be written, and the user has yet to be told.
    Failed(Diagnostic),
}

impl RecordingOutput {
    pub fn is_on(&self) -> bool {
        matches!(self, Self::On(_))
    }

    pub fn add(&mut self, input: &FrameInput, params: &Params) {
        if let Self::On(recorder) = self
            && let Err(fault) = recorder.add(input, params)
        {
            *self = Self::Failed(fault);
        }
    }
}
