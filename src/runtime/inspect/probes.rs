//! Keeps one instrumented pass compiled for the window, off the frame's thread.

use super::job::{Background, Job};
use super::trace::Instrumented;
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Pass;
use crate::runtime::render::Gpu;
use crate::shader::probe::Probe;

type Built = Result<Instrumented, Diagnostic>;

#[derive(Default)]
pub struct ProbeSlot {
    job: Job<(Pass, Probe), Background<Built>>,
    built: Option<((Pass, Probe), Built)>,
}

impl ProbeSlot {
    /// The wanted probe once it has compiled. Wanting none frees it.
    pub fn update(&mut self, gpu: &Gpu, wanted: Option<(&Pass, &Probe)>) -> Option<&mut Built> {
        let wanted = wanted.map(|(pass, probe)| (pass.clone(), probe.clone()));
        if let Some(built) = self.job.poll(Background::poll) {
            self.built = Some(built);
        }
        self.built.take_if(|(built, _)| Some(&*built) != wanted.as_ref());
        self.job.ask(wanted.filter(|_| self.built.is_none()), |(pass, probe)| {
            let (gpu, pass, probe) = (gpu.clone(), pass.clone(), probe.clone());
            Some(Background::spawn(move || Instrumented::new(&gpu, &pass, probe)))
        });
        self.built.as_mut().map(|(_, built)| built)
    }

    pub fn ready(&self) -> Option<&Instrumented> {
        self.built.as_ref()?.1.as_ref().ok()
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_busy()
    }
}
