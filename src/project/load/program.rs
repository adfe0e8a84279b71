//! What a load gives.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::params::Param;
use crate::project::plan::{AssetId, EffectId, PassId, Plan, SoundSource, TiVec};
use crate::project::sketch::Sketch;

/// One whole, valid version of a sketch.
#[derive(Debug, Default)]
pub struct Program {
    pub sketch: Sketch,
    /// These are the sketches that the plan's effects came from.
    pub effect_sketches: TiVec<EffectId, Sketch>,
    pub plan: Arc<Plan>,
    /// This pass is the picture.
    pub shown: PassId,
    /// The picture is this further target of that pass, and not its own.
    pub shown_output: Option<usize>,
    pub params: Vec<Param>,
    /// Every command shows these warnings and notes.
    pub warnings: Vec<Diagnostic>,
    /// These notes say which aliases and files feed which names. They are shown only on request, as by `check`.
    pub inferences: Vec<Diagnostic>,
    pub voices: Vec<Voice>,
    /// This program draws the sound pass, if one is among the voices.
    pub synth: Option<Arc<Program>>,
    /// The microphone would be read if it were on.
    pub wants_microphone: bool,
    /// The camera would be read if it were on.
    pub wants_camera: bool,
    /// If the picture's size is written into the code, this is that size.
    pub compiled_for_px: Option<[u32; 2]>,
}

impl Program {
    /// Returns whether `name` is an override whose given value is part of some pass's code, and so is no parameter.
    pub fn compiles_in(&self, name: &str) -> bool {
        self.plan.passes.iter().any(|pass| pass.code.options.constants.contains_key(name))
    }

    /// Returns the sketch that describes `asset`: this program's own, or an effect's.
    pub fn sketch_of(&self, asset: AssetId) -> &Sketch {
        self.plan.effect_with_asset(asset).map_or(&self.sketch, |effect| &self.effect_sketches[effect])
    }

    /// Takes over what an effect's program has besides its plan and its parameters.
    pub(super) fn absorb(&mut self, effect: Self) {
        self.effect_sketches.push(effect.sketch);
        self.effect_sketches.extend(effect.effect_sketches);
        self.warnings.extend(effect.warnings);
        self.inferences.extend(effect.inferences);
        for voice in effect.voices {
            if self.voices.iter().all(|known| known.source != voice.source) {
                self.voices.push(voice);
            }
        }
        self.wants_microphone |= effect.wants_microphone;
        self.wants_camera |= effect.wants_camera;
        self.compiled_for_px = self.compiled_for_px.or(effect.compiled_for_px);
    }
}

/// A sound that the sketch plays.
#[derive(Debug)]
pub struct Voice {
    pub source: SoundSource,
    /// A fault in opening it points here.
    pub span: Option<Span>,
}
