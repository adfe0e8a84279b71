//! Works out whether a sketch needs the music in a sound, and which sound that is.

use super::scan::Catalog;
use super::sound::Sound;
use super::{Program, Role, resolve};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::params::Param;
use crate::project::plan::{Listening, Plan, SoundSource};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{Band, Tempo};
use crate::shader::Provider;
use crate::shader::names::Feed;

/// What `iBands`, `iBeat` and the controls that follow a band hear.
pub struct Heard {
    source: Option<SoundSource>,
    /// This must then be played.
    pub sound: Option<Sound>,
}

fn reads(plan: &Plan, feed: Feed) -> bool {
    let mut uniforms = plan.passes.iter().flat_map(|pass| pass.shader.stages()).flat_map(|stage| &stage.uniforms);
    uniforms.any(|uniform| uniform.provider == Provider::Host(feed))
}

impl Heard {
    /// Returns `None` if nothing listens. In a sketch with no sound, an effect's own is heard.
    pub fn find(catalog: &mut Catalog, plan: &Plan, effects: &[Program]) -> Option<Self> {
        let mut of_effects = effects.iter().filter_map(|effect| effect.plan.listening.as_ref()).peekable();
        let follows = catalog.sketch.settings.follow.values().any(|line| line.get_ref().band.is_some());
        if !follows && of_effects.peek().is_none() && !reads(plan, Feed::Bands) && !reads(plan, Feed::Beat) {
            return None;
        }
        let (source, sound) = resolve::what_is_heard(catalog);
        Some(Self { source: source.or(of_effects.find_map(|listening| listening.sound.clone())), sound })
    }

    /// Returns the plan's part of this, and adds what the user should know of it to `program`.
    pub fn describe(self, catalog: &Catalog, program: &mut Program) -> Listening {
        let settings = &catalog.sketch.settings;
        let bands = || program.params.iter().filter_map(|param| Some(param.follow.as_ref()?.band));
        let bpm = match settings.tempo {
            Some(Tempo::Fixed(bpm)) => Some(bpm),
            _ => None,
        };
        let wants_beat = reads(&program.plan, Feed::Beat) || bands().any(|band| band == Band::Beat);
        let wants_levels =
            reads(&program.plan, Feed::Bands) || bands().any(|band| !matches!(band, Band::Beat | Band::Pulse));
        let is_missed = wants_levels || settings.tempo.is_none();

        if let Some(SoundSource::File(path)) = &self.source
            && self.sound.is_some()
            && catalog.request.audio.is_none()
            && settings.audio.is_none()
        {
            let message = format!("`iBands` and `iBeat` hear {}, the only sound file", path.display());
            program.inferences.push(Diagnostic::note_only(message));
        }
        if self.source.is_none() && is_missed && !matches!(catalog.request.role, Role::Effect { .. }) {
            let warning = Diagnostic::warning("there is no sound source, so the bands and the beat read as silence")
                .note("put one sound file in the folder, or use --audio FILE or --mic")
                .note("for a beat with no sound, tap it in the window, or write `tempo = 120` in sketch.toml");
            program.warnings.push(warning);
        }
        program.wants_microphone = true;
        Listening { sound: self.source, bpm, counts_beats: wants_beat && bpm.is_none() }
    }
}

/// A sound pass would be listening to itself, so its parameters follow nothing. Returns a warning for each that tries.
pub fn stop_following(params: &mut [Param], sound_plan: &Plan, sketch: &Sketch) -> Vec<Diagnostic> {
    let stages = || sound_plan.passes.iter().flat_map(|pass| pass.shader.stages());
    let mut warnings = Vec::new();
    for param in params {
        let is_heard = stages().flat_map(|stage| &stage.uniforms).any(|uniform| uniform.name == param.name);
        if is_heard && param.follow.take().is_some() {
            let span: Option<Span> = sketch.settings.follow.get(&param.name).and_then(|line| sketch.span_of(line));
            let message = format!("`{}` is read by the sound pass, so it cannot follow the music", param.name);
            warnings.push(Diagnostic::warning(message).at(span));
        }
    }
    warnings
}
