//! Reads targets and never changes them. The window asks [`Queries`] on each frame and shows the latest [`Findings`].

mod badges;
mod hunt;
mod job;
mod probes;
mod stats;
mod timing;
mod trace;
mod view;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub use badges::Badge;
pub use hunt::{Clue, Hunt, hunt};
pub use job::Background;
pub use stats::{BINS, Stats};
pub use trace::{Hit, Spot, Trace, Tracer};
pub use view::{Comparison, Look, Picture, Viewer};

use crate::base::diagnostic::Diagnostic;
use crate::project::plan::Plan;
use crate::runtime::engine::Engine;
use crate::runtime::render::{Download, Plane, Readback, Surface, Texels};
use crate::shader::Shader;
use crate::shader::probe::Probe;
use job::Job;
use probes::ProbeSlot;
use timing::Stopwatch;

/// Frames of a pinned pixel that are kept to plot.
pub const PLOTTED_FRAMES: usize = 240;

/// Names a plane in a way that outlives reloads and resizes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PlaneRef {
    pub name: String,
    pub previous: bool,
    pub level: u32,
    pub layer: u32,
    /// The image of [`Queries::image`], in place of the target.
    pub probed: bool,
}

impl PlaneRef {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Default::default() }
    }
}

/// A plane, and the origin and the size of a rectangle in it.
pub type Patch = (PlaneRef, [u32; 2], [u32; 2]);

/// A surface, and a range of its buffer.
pub type BufferPart = (String, std::ops::Range<u64>);

/// A probe to run over a whole pass.
#[derive(Clone, Debug, PartialEq)]
pub struct ImageQuery {
    pub pass: usize,
    pub face: u32,
    pub probe: Probe,
    pub argument: u32,
}

/// What the panels want to know. The default costs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    pub patch: Option<Patch>,
    pub bytes: Option<BufferPart>,
    pub stats: Option<PlaneRef>,
    /// A uv to read in every target and input, on this face or slice.
    pub pin: Option<([f32; 2], u32)>,
    pub badges: bool,
    pub timings: bool,
    pub trace: Option<Spot>,
    pub image: Option<ImageQuery>,
}

#[derive(Default)]
pub struct Findings {
    pub patch: Option<(PlaneRef, Texels)>,
    pub bytes: Option<(BufferPart, Vec<u8>)>,
    pub stats: Option<(PlaneRef, Stats)>,
    /// By name: frames and the pinned pixel's values in them, oldest first.
    pub pinned: BTreeMap<String, VecDeque<(u32, [f32; 4])>>,
    pub badges: BTreeMap<String, Badge>,
    /// Milliseconds for each pass.
    pub timings: Vec<f64>,
    pub trace: Option<(Spot, Trace)>,
    /// What the probed image shows, once it is drawn.
    pub probed: Option<ImageQuery>,
    pub probe_fault: Option<Diagnostic>,
    pub is_hunting: bool,
    pub hunt: Option<Result<Hunt, Diagnostic>>,
}

/// A question, and the engine's revision when it was asked.
type Dated<Question> = (Question, u64);
/// With the number of records that were asked for.
type TracePage = (Arc<Shader>, u32, Download);
type PinReadings = (u32, Vec<(String, Readback)>);

#[derive(Default)]
pub struct Inspector {
    pub findings: Findings,
    patch: Job<Dated<Patch>, Readback>,
    bytes: Job<Dated<BufferPart>, Download>,
    whole: Job<Dated<PlaneRef>, Readback>,
    counting: Option<(PlaneRef, Background<Stats>)>,
    pin: Job<Dated<([f32; 2], u32)>, PinReadings>,
    plotted_pin: Option<([f32; 2], u32)>,
    scanner: Option<badges::Scanner>,
    scan: Job<u64, badges::Scan>,
    stopwatch: Option<(Arc<Plan>, Stopwatch)>,
    timing: Job<u64, Download>,
    tracing: ProbeSlot,
    trace: Job<Dated<(Spot, u32)>, TracePage>,
    imaging: ProbeSlot,
    imaged: Option<Dated<ImageQuery>>,
    /// Counts redraws of the probed image, which the engine's revision does not.
    image_revision: u64,
    hunt: Option<Background<Result<Hunt, Diagnostic>>>,
}

impl Inspector {
    pub fn plane(&self, surfaces: &[Surface], plane: &PlaneRef) -> Option<Plane> {
        if plane.probed {
            return Some(self.imaging.ready()?.output.as_ref()?.plane(0, 0));
        }
        let surface = surfaces.iter().find(|surface| surface.name == plane.name)?;
        Some(
            surface
                .previous
                .as_ref()
                .filter(|_| plane.previous)
                .unwrap_or(&surface.texture)
                .plane(plane.level, plane.layer),
        )
    }

    /// Picks up the answers that have arrived and starts on new questions. Returns whether more is to come.
    pub fn update(&mut self, engine: &mut Engine, queries: &Queries) -> bool {
        if engine.moment().is_none() || engine.is_busy() || engine.program().plan.passes.is_empty() {
            return false;
        }
        let was_busy = self.is_busy();
        self.update_probes(engine, queries);
        let surfaces = engine.surfaces();
        self.update_values(engine, &surfaces, queries);
        self.update_bytes(engine, &surfaces, queries);
        self.update_pin(engine, &surfaces, queries);
        self.update_badges(engine, &surfaces, queries.badges);
        self.update_timings(engine, queries.timings);
        if let Some(outcome) = self.hunt.as_ref().and_then(Background::poll) {
            (self.hunt, self.findings.is_hunting, self.findings.hunt) = (None, false, Some(outcome));
        }
        was_busy || self.is_busy()
    }

    fn is_busy(&self) -> bool {
        let reading = [
            self.patch.is_busy(),
            self.bytes.is_busy(),
            self.whole.is_busy(),
            self.pin.is_busy(),
            self.scan.is_busy(),
            self.timing.is_busy(),
            self.trace.is_busy(),
        ];
        reading.contains(&true)
            || self.tracing.is_busy()
            || self.imaging.is_busy()
            || self.counting.is_some()
            || self.hunt.is_some()
    }

    /// Starts looking, on another thread and in a copy of the engine, for where `spot`'s NaN came from.
    pub fn start_hunt(&mut self, engine: &Engine, spot: Spot) {
        let fork = engine.fork();
        self.hunt = Some(Background::spawn(move || hunt(&mut fork?, spot)));
        (self.findings.is_hunting, self.findings.hunt) = (true, None);
    }

    fn update_values(&mut self, engine: &Engine, surfaces: &[Surface], queries: &Queries) {
        let (gpu, revision) = (engine.gpu(), engine.revision() + self.image_revision);
        if let Some((((plane, ..), _), texels)) = self.patch.poll(|readback| readback.poll(gpu)) {
            self.findings.patch = Some((plane, texels));
        }
        let plane = queries.patch.as_ref().and_then(|(plane, ..)| self.plane(surfaces, plane));
        self.patch.ask(queries.patch.clone().zip(Some(revision)), |((_, origin, size), _)| {
            Some(Readback::start(gpu, &plane?, *origin, *size))
        });

        if let Some(stats) = self.counting.as_ref().and_then(|(_, counting)| counting.poll()) {
            self.findings.stats = self.counting.take().map(|(plane, _)| (plane, stats));
        }
        if let Some(((plane, _), texels)) = self.whole.poll(|readback| readback.poll(gpu)) {
            self.counting = Some((plane, Background::spawn(move || Stats::of(&texels))));
        }
        // Numbers that are no longer kept up would be out of date when next asked for.
        self.findings.stats.take_if(|_| queries.stats.is_none());
        self.findings.patch.take_if(|_| queries.patch.is_none());
        if self.counting.is_none() {
            let plane = queries.stats.as_ref().and_then(|plane| self.plane(surfaces, plane));
            self.whole.ask(queries.stats.clone().zip(Some(revision)), |_| Some(Readback::whole(gpu, &plane?)));
        }
    }

    fn update_bytes(&mut self, engine: &Engine, surfaces: &[Surface], queries: &Queries) {
        if let Some(((part, _), bytes)) = self.bytes.poll(|download| download.poll(engine.gpu(), <[u8]>::to_vec)) {
            self.findings.bytes = Some((part, bytes));
        }
        self.bytes.ask(queries.bytes.clone().zip(Some(engine.revision())), |((name, range), _)| {
            let (buffer, _) = surfaces.iter().find(|surface| surface.name == *name)?.buffer.as_ref()?;
            let length = range
                .end
                .min(buffer.size())
                .checked_sub(range.start)
                .map(|length| length & !3)
                .filter(|length| *length > 0)?;
            Some(Download::start(engine.gpu(), length as usize, |encoder, copy| {
                encoder.copy_buffer_to_buffer(buffer, range.start & !3, copy, 0, length)
            }))
        });
    }

    fn update_pin(&mut self, engine: &Engine, surfaces: &[Surface], queries: &Queries) {
        let gpu = engine.gpu();
        let arrived = |(frame, readings): &PinReadings| {
            let values = readings
                .iter()
                .rev()
                .map(|(name, readback)| Some((name.clone(), readback.poll(gpu)?.values().next()?)));
            Some((*frame, values.collect::<Option<Vec<_>>>()?))
        };
        if let Some(((pin, _), (frame, values))) = self.pin.poll(arrived) {
            if self.plotted_pin.replace(pin) != Some(pin) {
                self.findings.pinned.clear();
            }
            for (name, value) in values {
                let plot = self.findings.pinned.entry(name).or_default();
                plot.retain(|(earlier, _)| (1..PLOTTED_FRAMES as u32).contains(&frame.wrapping_sub(*earlier)));
                plot.push_back((frame, value));
            }
        }
        self.pin.ask(queries.pin.zip(Some(engine.revision())), |((uv, layer), _)| {
            let read = |surface: &Surface| {
                let plane = surface.texture.plane(0, *layer);
                (surface.name.clone(), Readback::start(gpu, &plane, texel_at(*uv, plane.size_px()), [1, 1]))
            };
            Some((
                engine.moment()?.frame,
                surfaces.iter().filter(|surface| surface.buffer.is_none()).map(read).collect(),
            ))
        });
    }

    fn update_badges(&mut self, engine: &Engine, surfaces: &[Surface], wanted: bool) {
        let gpu = engine.gpu();
        if let Some((_, badges)) = self.scan.poll(|scan| scan.poll(gpu)) {
            self.findings.badges = badges;
        }
        self.scan.ask(wanted.then(|| engine.revision()), |_| {
            Some(self.scanner.get_or_insert_with(|| badges::Scanner::new(gpu)).start(gpu, surfaces))
        });
    }

    fn update_timings(&mut self, engine: &mut Engine, wanted: bool) {
        let (gpu, plan) = (engine.gpu().clone(), engine.program().plan.clone());
        if let Some((_, timings)) = self.timing.poll(|download| timing::poll(&gpu, download)) {
            self.findings.timings = timings;
        }
        self.stopwatch.take_if(|(timed, _)| !wanted || *timed != plan);
        if wanted && self.stopwatch.is_none() {
            self.findings.timings.clear();
            self.stopwatch = Stopwatch::new(&gpu, plan.passes.len()).map(|stopwatch| (plan, stopwatch));
        }
        let stopwatch = self.stopwatch.as_ref().map(|(_, stopwatch)| stopwatch);
        engine.time_passes(stopwatch.map(|stopwatch| stopwatch.timestamps.clone()));
        self.timing
            .ask(stopwatch.filter(|_| engine.renderer().has_timed_every_pass()).map(|_| engine.revision()), |_| {
                Some(stopwatch?.start_reading(&gpu))
            });
    }

    fn update_probes(&mut self, engine: &mut Engine, queries: &Queries) {
        let (gpu, plan, revision) = (engine.gpu().clone(), engine.program().plan.clone(), engine.revision());
        let read = |(shader, count, download): &TracePage| {
            download.poll(&gpu, |bytes| {
                let mut trace = Trace::new(shader.clone());
                trace.add_page(bytes, *count);
                trace
            })
        };
        if let Some((((spot, _), _), trace)) = self.trace.poll(read) {
            self.findings.trace = Some((spot, trace));
        }
        self.findings.probe_fault = None;
        let count = Trace::page_records(self.findings.trace.as_ref().map(|(_, trace)| trace));
        let wanted = queries.trace.and_then(|spot| plan.passes.get(spot.pass)).zip(Some(&Probe::Trace));
        match self.tracing.update(&gpu, wanted) {
            Some(Ok(probe)) => self.trace.ask(queries.trace.map(|spot| ((spot, count), revision)), |((spot, _), _)| {
                Some((probe.shader().clone(), count, probe.read_page(engine, *spot, 0, count)))
            }),
            unready => {
                self.findings.probe_fault = unready.and_then(|built| built.as_ref().err().cloned());
                self.findings.trace = None;
                self.trace.ask(None, |_| None);
            }
        }

        let wanted = queries.image.as_ref().and_then(|image| Some((plan.passes.get(image.pass)?, &image.probe)));
        let last = self.imaged.take();
        match self.imaging.update(&gpu, wanted).zip(queries.image.as_ref()) {
            Some((Ok(probe), image)) => {
                self.imaged = Some((image.clone(), revision));
                if self.imaged != last {
                    probe.draw(engine, image.pass, image.face, image.argument);
                    self.image_revision += 1;
                }
            }
            Some((Err(fault), _)) => self.findings.probe_fault = Some(fault.clone()),
            None => {}
        }
        let probed = self.imaged.as_ref().map(|(image, _)| image.clone());
        if probed.as_ref().map(|image| &image.probe) != self.findings.probed.as_ref().map(|image| &image.probe) {
            // Statistics of the last probe would go by the same name.
            (self.whole, self.counting, self.findings.stats) = Default::default();
        }
        self.findings.probed = probed;
    }
}

/// The texel that holds `uv`.
pub fn texel_at(uv: [f32; 2], size_px: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| ((uv[axis] * size_px[axis] as f32) as u32).min(size_px[axis] - 1))
}
