//! Keeps the trace of whatever is picked up to date, frame after frame, without waiting for any of it.
//!
//! A pick may take several answers to become a trace: the texel that a host's pass shows, who wrote that, which
//! fragment is on top, and its values. Each has a job of its own, which goes by the latest answer of the one before.

use super::instruments::Slot;
use super::job::{Dated, Job};
use super::leads::{first_cell_read, only_shows_a_store};
use super::pages::{Page, PendingPage};
use super::writers::{PendingWriters, WriterSearch};
use super::{Detail, Findings, Pick, Spot, Subject, Trace};
use crate::runtime::engine::Engine;

/// This keeps the first page of one spot's trace coming.
#[derive(Default)]
struct PageJob {
    job: Job<Dated<Page>, PendingPage>,
    /// The last trace had this many records.
    expected: u32,
}

impl PageJob {
    /// Returns the trace that has just arrived, if it is of the pass that is wanted.
    fn poll(&mut self, engine: &Engine, wanted: Option<Spot>) -> Option<Trace> {
        let read =
            |pending: &PendingPage| Some(Trace::new(pending.shader.clone(), pending.poll(&engine.renderer.gpu)?));
        let (_, trace) = self.job.poll(read)?;
        self.expected = trace.total;
        is_same_stage(trace.spot, wanted?).then_some(trace)
    }

    fn ask(&mut self, engine: &mut Engine, slot: &mut Slot, wanted: Option<Spot>) {
        let Some((copy, spot)) = slot.compiled().zip(wanted) else { return self.job.ask(None, |_| None) };
        let page = Page::new(copy.shader(), spot, 0, self.expected);
        self.job.ask(Dated::of(Some(page), engine.revision()), |_| copy.read_page(engine, page).ok());
    }
}

fn is_same_stage(one: Spot, other: Spot) -> bool {
    one.pass == other.pass && one.subject.is_vertex() == other.subject.is_vertex()
}

/// This finds the store's texel behind a pixel of a host's pass.
#[derive(Default)]
struct ShownCellFinder {
    slot: Slot,
    pages: PageJob,
    found: Option<Pick>,
}

impl ShownCellFinder {
    fn update(&mut self, engine: &mut Engine, wanted: Option<Spot>, findings: &mut Findings) -> Option<Pick> {
        if let Some(trace) = self.pages.poll(engine, wanted) {
            let cell = first_cell_read(&engine.renderer, &trace);
            self.found = Some(cell.map_or(Pick::Spot(trace.spot), |cell| Pick::WriterOf { cell, last_pass: None }));
        }
        let instrument = wanted.map(|spot| Detail::Everything.instrument_for(spot));
        if self.slot.update(engine, wanted.map(|spot| spot.pass).zip(instrument.as_ref()), findings).is_none() {
            self.found = None;
        }
        self.pages.ask(engine, &mut self.slot, wanted);
        self.found
    }
}

/// This finds who wrote a cell.
#[derive(Default)]
struct WriterFinder {
    /// There is one for each pass that could have.
    slots: Vec<Slot>,
    job: Job<Dated<WriterSearch>, PendingWriters>,
    found: Option<Spot>,
}

impl WriterFinder {
    fn update(&mut self, engine: &mut Engine, wanted: Option<WriterSearch>, findings: &mut Findings) -> Option<Spot> {
        if let Some((_, writers)) = self.job.poll(|pending| pending.poll(&engine.renderer.gpu)) {
            self.found = writers.last;
            findings.has_no_writer = writers.last.is_none();
        }
        let instruments = wanted.as_ref().map_or(&[][..], |search| &search.instruments);
        self.slots.resize_with(instruments.len(), Slot::default);
        let mut copies = Vec::new();
        for (slot, (pass, instrument)) in self.slots.iter_mut().zip(instruments) {
            copies.extend(slot.update(engine, Some((*pass, instrument)), findings).map(|copy| (*pass, copy)));
        }
        let is_ready = !copies.is_empty() && copies.len() == instruments.len();
        if !is_ready {
            self.found = None;
            findings.has_no_writer = wanted.is_some() && instruments.is_empty();
        }
        let question = if is_ready { Dated::of(wanted, engine.revision()) } else { None };
        self.job.ask(question, |asked| asked.question.start(engine, &mut copies));
        self.found
    }
}

/// This keeps [`Findings::trace`] and [`Findings::history`] up with a pick.
#[derive(Default)]
pub struct TraceReader {
    shown_cell: ShownCellFinder,
    writer: WriterFinder,
    slot: Slot,
    /// This lists a pixel's fragments, and traces the top one if there is room. Any other spot needs nothing more.
    pixel: PageJob,
    /// This traces one fragment by itself.
    fragment: PageJob,
    /// This is the top fragment, if it had no room.
    crowded_top: Option<Spot>,
}

impl TraceReader {
    pub fn update(&mut self, engine: &mut Engine, wanted: Option<Pick>, findings: &mut Findings) {
        let mut spot = self.resolve(engine, wanted, findings);
        if let Some(Err(fault)) = spot.map(|spot| spot.check(&engine.renderer)) {
            findings.instrument_fault = Some(fault);
            spot = None;
        }
        let chosen = spot.filter(|spot| matches!(spot.subject, Subject::Fragment(..)));
        let whole =
            spot.map(|spot| Spot { subject: spot.subject.pixel().map_or(spot.subject, Subject::Pixel), ..spot });

        if let Some(mut trace) = self.pixel.poll(engine, spot) {
            findings.history = trace.history.take();
            let is_crowded = !trace.is_whole && matches!(trace.spot.subject, Subject::Fragment(..));
            self.crowded_top = is_crowded.then_some(trace.spot);
            if chosen.is_none() && (!is_crowded || findings.trace.is_none()) {
                findings.trace = Some(trace);
            }
        }
        let alone = chosen.or(self.crowded_top);
        if let Some(trace) = self.fragment.poll(engine, alone) {
            findings.trace = Some(trace);
        }

        let instrument = spot.map(|spot| Detail::Values.instrument_for(spot));
        let is_compiled =
            self.slot.update(engine, spot.map(|spot| spot.pass).zip(instrument.as_ref()), findings).is_some();
        if !is_compiled {
            findings.trace = None;
            findings.history = None;
            self.crowded_top = None;
        }
        self.pixel.ask(engine, &mut self.slot, whole);
        self.fragment.ask(engine, &mut self.slot, chosen.or(self.crowded_top));
    }

    /// Returns the spot that `pick` was last found to stand for.
    fn resolve(&mut self, engine: &mut Engine, mut pick: Option<Pick>, findings: &mut Findings) -> Option<Spot> {
        let plan = engine.renderer.plan().clone();
        let showing = match pick {
            Some(Pick::Spot(spot)) if plan.passes.get(spot.pass).is_some_and(only_shows_a_store) => Some(spot),
            _ => None,
        };
        let shown = self.shown_cell.update(engine, showing, findings);
        if showing.is_some() {
            pick = shown;
        }
        let search = match pick {
            Some(Pick::WriterOf { cell, last_pass }) => {
                Some(WriterSearch::up_to_pass(&engine.renderer, cell, last_pass))
            }
            _ => None,
        };
        let writer = self.writer.update(engine, search, findings);
        match pick? {
            Pick::Spot(spot) => Some(spot),
            Pick::WriterOf { .. } => writer,
        }
    }

    pub fn is_busy(&self) -> bool {
        let mut slots = [&self.slot, &self.shown_cell.slot].into_iter().chain(&self.writer.slots);
        let mut pages = [&self.pixel, &self.fragment, &self.shown_cell.pages].into_iter();
        slots.any(Slot::is_busy) || pages.any(|page| page.job.is_busy()) || self.writer.job.is_busy()
    }
}
