//! Turns a request into a sketch that is ready to run, redoing only what changed.
//!
//! There are two stages. A [`SketchOpener`] needs no GPU, so it can work while a device starts up. A [`SketchBuilder`]
//! then has the device compile what was opened.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::media::sources::{MediaOpener, OpenMedia};
use crate::project::load::{Loader, Program, Request, with_deep_stack};
use crate::runtime::engine::{MediaFeeds, Synth};
use crate::runtime::render::{BuildGoal, BuiltPlan, Gpu, PlanBuilder};

/// This is one version of a sketch, planned, with its media opened.
#[derive(Clone, Debug, Default)]
pub struct OpenSketch {
    pub program: Arc<Program>,
    pub media: Arc<OpenMedia>,
    /// A change to any of these files and folders, present or not, could change the sketch.
    pub dependencies: Arc<[PathBuf]>,
}

impl OpenSketch {
    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.program.warnings.iter().chain(&self.media.warnings)
    }
}

/// An opener reads the successive versions of a sketch, and keeps what the last one was made of.
#[derive(Default)]
pub struct SketchOpener {
    loader: Loader,
    media: MediaOpener,
}

impl SketchOpener {
    pub fn open(&mut self, request: &Request) -> Result<OpenSketch, Faults> {
        let program = self.loader.load(request)?;
        let media = self.media.open(&program, self.loader.files())?;
        Ok(OpenSketch { program: Arc::new(program), media: Arc::new(media), dependencies: self.dependencies().into() })
    }

    /// Compiles the passes that the version that was last opened does not run, and returns their errors as warnings.
    pub fn check_unread(
        &mut self,
        request: &Request,
        opened: &OpenSketch,
        is_superseded: &dyn Fn() -> bool,
    ) -> Vec<Diagnostic> {
        self.loader.check_unread(request, &opened.program, is_superseded)
    }

    /// Returns the files and folders whose change could alter the outcome of the last opening, good or bad.
    pub fn dependencies(&self) -> Vec<PathBuf> {
        self.loader.dependencies()
    }

    /// Opens a sketch while a device with no window starts up, and builds it for that device.
    pub fn open_headless(&mut self, request: &Request) -> Result<(SketchBuilder, BuiltSketch), Faults> {
        let (opened, gpu) = std::thread::scope(|scope| {
            let starting = scope.spawn(|| Gpu::headless().map(Gpu::with_saved_pipelines));
            (self.open(request), starting.join())
        });
        let opened = opened?;
        let gpu = gpu.map_err(|_| Diagnostic::error("the graphics driver failed to start"))??;
        let builder = SketchBuilder::new(gpu);
        let sketch = builder.build_exactly(opened)?;
        builder.gpu.save_pipelines();
        Ok((builder, sketch))
    }
}

/// This is one version of a sketch that a device has accepted.
#[derive(Clone, Debug, Default)]
pub struct BuiltSketch {
    pub opened: OpenSketch,
    pub built: Arc<BuiltPlan>,
    pub synth: Option<Arc<Synth>>,
}

impl BuiltSketch {
    pub fn program(&self) -> &Arc<Program> {
        &self.opened.program
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.opened.warnings().cloned().chain(self.built.precision_warning())
    }

    pub(super) fn feeds(&self) -> MediaFeeds {
        MediaFeeds {
            plan: self.program().plan.clone(),
            textures: self.opened.media.textures.clone(),
            sounds: self.opened.media.sounds.clone(),
            synth: self.synth.clone(),
            outside: Default::default(),
        }
    }
}

/// A builder compiles the successive versions of a sketch for one device. Several threads can use it at once.
pub struct SketchBuilder {
    pub gpu: Gpu,
    picture: PlanBuilder,
    sound: PlanBuilder,
    /// A synth is kept while it would sound the same, so that an edit to the picture makes no gap in the sound.
    synth: Mutex<Option<(Arc<BuiltPlan>, Arc<Synth>)>>,
}

impl SketchBuilder {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            picture: PlanBuilder::new(gpu.clone()),
            sound: PlanBuilder::new(gpu.clone()),
            synth: Mutex::new(None),
            gpu,
        }
    }

    /// Compiles every pass in full. Any thread can call this.
    pub fn build_exactly(&self, opened: OpenSketch) -> Result<BuiltSketch, Faults> {
        with_deep_stack(|| self.build(opened, BuildGoal::Exact))
    }

    /// The calling thread needs a deep stack.
    pub fn build(&self, opened: OpenSketch, goal: BuildGoal) -> Result<BuiltSketch, Faults> {
        let built = self.picture.build(&opened.program.plan, &opened.media.textures, &opened.media.meshes, goal)?;
        let synth = self.build_synth(&opened)?;
        Ok(BuiltSketch { opened, built: Arc::new(built), synth })
    }

    fn build_synth(&self, opened: &OpenSketch) -> Result<Option<Arc<Synth>>, Faults> {
        let Some(program) = &opened.program.synth else {
            *self.synth.lock() = None;
            return Ok(None);
        };
        let textures = &opened.media.synth_textures;
        let built = Arc::new(self.sound.build(&program.plan, textures, &opened.media.meshes, BuildGoal::Exact)?);
        if let Some((old, synth)) = &*self.synth.lock()
            && old.draws_the_same_as(&built)
        {
            return Ok(Some(synth.clone()));
        }
        let feeds = MediaFeeds { plan: program.plan.clone(), textures: textures.clone(), ..MediaFeeds::default() };
        let synth = Arc::new(Synth::new(&self.gpu, program.clone(), built.clone(), feeds)?);
        *self.synth.lock() = Some((built, synth.clone()));
        Ok(Some(synth))
    }
}
