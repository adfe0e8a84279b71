//! Keeps instrumented passes compiled, off the frame's thread, and draws the images that they make.

use std::collections::VecDeque;

use super::instrumented::Instrumented;
use super::job::{Background, Dated, Job};
use super::{Findings, ImageQuery};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pass, PassId};
use crate::runtime::engine::Engine;
use crate::runtime::render::{Part, Plane};
use crate::shader::instrument::Instrument;

/// This is a pass and a way of instrumenting it.
#[derive(Clone, PartialEq)]
struct Wanted {
    pass: Pass,
    instrument: Instrument,
}

/// A slot keeps one instrumented pass compiled.
#[derive(Default)]
pub struct Slot {
    job: Job<Wanted, Background<Instrumented>>,
    compiled: Option<(Wanted, Result<Instrumented, Diagnostic>)>,
}

impl Slot {
    /// Returns the wanted pass once it has compiled. Wanting none frees it.
    pub fn update(
        &mut self,
        engine: &Engine,
        wanted: Option<(PassId, &Instrument)>,
        findings: &mut Findings,
    ) -> Option<&mut Instrumented> {
        let passes = &engine.renderer.plan().passes;
        let wanted = wanted.and_then(|(pass, instrument)| {
            Some(Wanted { pass: passes.get(pass)?.clone(), instrument: instrument.clone() })
        });
        if let Some(compiled) = self.job.poll(Background::poll) {
            self.compiled = Some(compiled);
        }
        self.compiled.take_if(|(compiled, _)| Some(&*compiled) != wanted.as_ref());
        let missing = if self.compiled.is_none() { wanted } else { None };
        self.job.ask(missing, |wanted| {
            let gpu = engine.renderer.gpu.clone();
            let Wanted { pass, instrument } = wanted.clone();
            Some(Background::spawn(move || Instrumented::new(&gpu, &pass, instrument)))
        });
        match &mut self.compiled.as_mut()?.1 {
            Ok(instrumented) => Some(instrumented),
            Err(fault) => {
                findings.instrument_fault = Some(fault.clone());
                None
            }
        }
    }

    /// Returns what the last update did.
    pub fn compiled(&mut self) -> Option<&mut Instrumented> {
        self.compiled.as_mut()?.1.as_mut().ok()
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }
}

/// This keeps an image of one variable, or of the loops' cost, up to date.
#[derive(Default)]
pub struct ImageReader {
    slot: Slot,
    drawn: Option<Dated<ImageQuery>>,
    /// A slow pass is drawn one part in a turn, so that the window goes on answering. These parts are left.
    waiting: VecDeque<Part>,
    /// This counts redraws of the image, which the engine's revision does not.
    pub revision: u64,
}

impl ImageReader {
    pub fn update(&mut self, engine: &mut Engine, wanted: Option<&ImageQuery>, findings: &mut Findings) {
        let last = self.drawn.take();
        let instrumented = self.slot.update(engine, wanted.map(|image| (image.pass, &image.instrument)), findings);
        if let Some((instrumented, image)) = instrumented.zip(wanted) {
            self.drawn = Dated::of(Some(image.clone()), engine.revision());
            if self.drawn != last {
                self.waiting = engine.renderer.parts_for_side_draw(image.pass).into();
            }
            if let Some(part) = self.waiting.pop_front() {
                instrumented.draw(engine, image, &part);
                self.revision += 1;
            }
        } else {
            self.waiting.clear();
        }
        findings.instrumented = self.drawn.as_ref().map(|drawn| drawn.question.clone());
    }

    pub fn plane(&self) -> Option<Plane> {
        let (_, compiled) = self.slot.compiled.as_ref()?;
        Some(compiled.as_ref().ok()?.output()?.plane(0, 0))
    }

    pub fn is_part_drawn(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.slot.is_busy() || self.is_part_drawn()
    }
}
