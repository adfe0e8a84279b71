//! What a load gives.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::project::params::Param;
use crate::project::plan::{PassId, Plan, SoundSource};
use crate::project::sketch::Sketch;

/// One whole, valid version of a sketch.
#[derive(Debug, Default)]
pub struct Program {
    pub sketch: Sketch,
    pub plan: Arc<Plan>,
    /// This pass is the picture.
    pub shown: PassId,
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

/// A sound that the sketch plays.
#[derive(Debug)]
pub struct Voice {
    pub source: SoundSource,
    /// A fault in opening it points here.
    pub span: Option<Span>,
}
