//! "Where did this NaN come from?" The hunt follows a non-finite value back to the line that made it: through reads,
//! blending, varyings, stores, passes and frames.

use std::ops::RangeInclusive;

use super::fragments::Fragment;
use super::leads::{Age, ReadSource, address_of_load, source_of_load, source_of_read};
use super::onset::{OnsetSearch, Scope, Whereabouts, float_at, seek};
use super::scan::Scanner;
use super::trace::{Detail, Hit, Trace, Tracer};
use super::writers::WriterSearch;
use super::{Address, Pick, Spot, StoreCell, Subject};
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Cadence, PassId};
use crate::project::sketch::settings::Blend;
use crate::runtime::engine::PassSelection;
use crate::runtime::render::{PassRun, can_rehearse_exactly};
use crate::runtime::timeline::Timeline;
use crate::shader::Number;
use crate::shader::instrument::{Site, SiteKind};

/// This many steps back in time are taken exactly. After that the first frame to hold a NaN is searched for.
const EXACT_STEPS: usize = 6;
const MOST_CLUES: usize = 256;

/// A clue is the first non-finite value in one fragment, vertex or invocation.
#[derive(Clone, Debug)]
pub struct Clue {
    pub pass: String,
    pub spot: Spot,
    pub frame: u32,
    pub site: Site,
    pub values: Vec<(Number, f64)>,
}

/// This is the outcome of a hunt.
#[derive(Clone, Debug, Default)]
pub struct Hunt {
    /// They lead from what was asked about back to the origin. A spot with only finite values has none.
    pub clues: Vec<Clue>,
    /// The way leads on to a frame that the history does not hold, or that other code drew.
    pub went_cold: bool,
}

/// A lead is where a hunt looks next.
enum Lead {
    Spot(Spot),
    /// A cell is non-finite once this run has run, or else by the end of the step.
    Cell(StoreCell, Option<RunLimit>),
    /// This was non-finite before the last step began.
    Earlier(Whereabouts),
}

/// This says which of a step's runs can have written what a reader saw.
#[derive(Clone, Copy)]
enum RunLimit {
    Before(PassRun),
    UpTo(PassRun),
}

/// A hunter moves a timeline through its history.
struct Hunter<'a> {
    timeline: &'a mut Timeline,
    /// The sketch was drawn as it is now at these positions.
    reachable: Option<RangeInclusive<usize>>,
    tracer: Tracer,
    scanner: Scanner,
    hunt: Hunt,
    /// The hunt has stepped back in time from each of these.
    left_behind: Vec<Whereabouts>,
    /// These have been traced since the last step back.
    visited: Vec<Spot>,
}

/// Moves `timeline` through its history and leaves some of its passes undrawn, so a window hands it a fork.
pub fn hunt(timeline: &mut Timeline, pick: Pick) -> Result<Hunt, Diagnostic> {
    let renderer = &timeline.engine.renderer;
    let reachable =
        timeline.history().map(|history| history.positions_drawn_as(renderer.built(), renderer.picture_px()));
    let mut hunter = Hunter {
        timeline,
        reachable,
        tracer: Tracer::new(Detail::Everything),
        scanner: Scanner::default(),
        hunt: Hunt::default(),
        left_behind: Vec::new(),
        visited: Vec::new(),
    };
    let mut lead = hunter.first_lead(pick)?;
    while let Some(current) = lead
        && hunter.hunt.clues.len() < MOST_CLUES
    {
        lead = match current {
            Lead::Spot(spot) => hunter.examine(spot)?,
            Lead::Cell(cell, limit) => hunter.find_writer(cell, limit)?,
            Lead::Earlier(whereabouts) => hunter.step_back(whereabouts)?,
        };
    }
    Ok(hunter.hunt)
}

impl Hunter<'_> {
    /// A cell that holds nothing bad may still have a writer that computed something bad on the way.
    fn first_lead(&mut self, pick: Pick) -> Result<Option<Lead>, Diagnostic> {
        let cell = match pick {
            Pick::Spot(spot) => return Ok(Some(Lead::Spot(spot))),
            Pick::WriterOf { cell, .. } => cell,
        };
        for address in self.floats_in(cell) {
            let part = StoreCell { address, ..cell };
            if Whereabouts::Store(part).nearest_non_finite(&self.timeline.engine.renderer, 0)?.is_some() {
                return Ok(Some(Lead::Cell(part, None)));
            }
        }
        Ok(self.tracer.resolve(&mut self.timeline.engine, pick)?.map(Lead::Spot))
    }

    /// Lists the floats in a row of a buffer, whose integers may well look like NaN. A texel stands for itself.
    fn floats_in(&self, cell: StoreCell) -> Vec<Address> {
        let layout = self.timeline.engine.renderer.plan().stores[cell.store].layout();
        match (cell.address, layout) {
            (Address::Bytes { start, end }, Some(layout)) => layout
                .floats_in_row(start.into()..end.into())
                .into_iter()
                .map(|offset| float_at(offset as u32))
                .collect(),
            _ => vec![cell.address],
        }
    }

    /// Adds the clue that `spot` holds, and returns where that points.
    fn examine(&mut self, spot: Spot) -> Result<Option<Lead>, Diagnostic> {
        if self.visited.contains(&spot) {
            return Ok(None);
        }
        self.visited.push(spot);
        let trace = self.tracer.trace(&mut self.timeline.engine, spot)?;
        if let Some(lead) = under_the_top(&trace) {
            return Ok(Some(lead));
        }
        let Some(hit) = trace.first_non_finite() else { return Ok(None) };
        let site = trace.site(hit);
        let (values, place) = hit.split(site.kind);
        let is_place_at_fault = place.iter().any(|axis| !axis.is_finite());
        self.hunt.clues.push(Clue {
            pass: self.timeline.engine.renderer.plan().passes[spot.pass].name.clone(),
            spot: trace.spot,
            frame: self.frame_of_last_draw(spot.pass),
            site: site.clone(),
            values: if is_place_at_fault { hit.values[values.len()..].to_vec() } else { values.to_vec() },
        });

        let source = match site.kind {
            SiteKind::Input => return self.find_vertex(&trace),
            SiteKind::Load => return self.follow_load(trace.spot, site, hit),
            SiteKind::Read if !is_place_at_fault => source_of_read(&mut self.timeline.engine, &trace, hit)?,
            SiteKind::Read | SiteKind::Value | SiteKind::Argument => None,
        };
        Ok(source.map(|source| lead_to(source, spot)))
    }

    /// Returns the first of a fragment's vertices that computed anything non-finite.
    fn find_vertex(&mut self, trace: &Trace) -> Result<Option<Lead>, Diagnostic> {
        let Some(Fragment { corners, primitive, .. }) = &trace.fragment else { return Ok(None) };
        for corner in corners {
            let subject = Subject::Vertex { index: corner.vertex, instance: primitive.instance };
            let spot = Spot { subject, ..trace.spot };
            if self.tracer.trace(&mut self.timeline.engine, spot)?.first_non_finite().is_some() {
                return Ok(Some(Lead::Spot(spot)));
            }
        }
        Ok(None)
    }

    fn follow_load(&mut self, reader: Spot, site: &Site, hit: &Hit) -> Result<Option<Lead>, Diagnostic> {
        let engine = &mut self.timeline.engine;
        let plan = engine.renderer.plan().clone();
        let address = address_of_load(site, hit);
        if let Some(used) = plan.passes[reader.pass].stores.get(&site.name) {
            let source = source_of_load(engine, reader, StoreCell { store: used.store, address })?;
            return Ok(source.map(|source| lead_to(source, reader)));
        }
        let Some(search) = WriterSearch::in_workgroup(&plan, reader, &site.name, address) else { return Ok(None) };
        Ok(self.tracer.find_writers(engine, &search)?.last_suspect.map(Lead::Spot))
    }

    fn find_writer(&mut self, cell: StoreCell, limit: Option<RunLimit>) -> Result<Option<Lead>, Diagnostic> {
        self.make_step_rehearsable(cell)?;
        let engine = &mut self.timeline.engine;
        let search = WriterSearch::among(&engine.renderer, cell, |run| match limit {
            Some(RunLimit::Before(reader)) => *run < reader,
            Some(RunLimit::UpTo(reader)) => *run <= reader,
            None => true,
        });
        Ok(match (self.tracer.find_writers(engine, &search)?.last_suspect, limit) {
            (Some(writer), _) => Some(Lead::Spot(writer)),
            (None, Some(RunLimit::UpTo(_))) => None,
            (None, _) => Some(Lead::Earlier(Whereabouts::Store(cell))),
        })
    }

    /// A checkpoint that came after a store's last step has lost how that began, so the step is replayed.
    fn make_step_rehearsable(&mut self, cell: StoreCell) -> Result<(), Diagnostic> {
        let Some(writer) = self.writer_of(Whereabouts::Store(cell)) else { return Ok(()) };
        if !can_rehearse_exactly(&self.timeline.engine.renderer, writer)
            && let Some(before) = self.position_before_last_step(writer)
        {
            self.timeline.lose_state();
            seek(self.timeline, before + 1)?;
        }
        Ok(())
    }

    /// Goes back by one step. If the value has been there for longer, it goes on to where that first appeared.
    fn step_back(&mut self, whereabouts: Whereabouts) -> Result<Option<Lead>, Diagnostic> {
        let before = self.writer_of(whereabouts).and_then(|writer| self.position_before_last_step(writer));
        let Some((reachable, before)) = self.reachable.clone().zip(before).filter(|(range, at)| range.contains(at))
        else {
            self.hunt.went_cold = true;
            return Ok(None);
        };
        let has_stayed = self.left_behind.contains(&whereabouts)
            || self.visited.last().is_none_or(|reader| is_own_pixel(*reader, whereabouts));
        self.left_behind.push(whereabouts);
        self.visited.clear();
        self.leave_out_passes_after(whereabouts);

        let mut found = whereabouts;
        if self.left_behind.len() > EXACT_STEPS || has_stayed {
            let scope = if self.left_behind.len() > EXACT_STEPS { Scope::Anywhere } else { Scope::Here };
            let search = OnsetSearch { timeline: self.timeline, scanner: &self.scanner, whereabouts, scope };
            found = search.run(*reachable.start()..=before)?;
        } else {
            seek(self.timeline, before)?;
        }
        Ok(Some(lead_at(found, None)))
    }

    /// A hunt only ever goes upstream, so replays need not draw what `whereabouts` does not depend on.
    fn leave_out_passes_after(&mut self, whereabouts: Whereabouts) {
        let engine = &mut self.timeline.engine;
        engine.selection = Some(PassSelection::upstream_of(engine.renderer.plan(), |id, pass| match whereabouts {
            Whereabouts::Target { pass: drawer, .. } => id == drawer,
            Whereabouts::Store(cell) => pass.writes(cell.store),
        }));
    }

    /// Returns a pass that writes to `whereabouts`. All that do have one cadence.
    fn writer_of(&self, whereabouts: Whereabouts) -> Option<PassId> {
        match whereabouts {
            Whereabouts::Target { pass, .. } => Some(pass),
            Whereabouts::Store(cell) => {
                self.timeline.engine.renderer.plan().passes.position(|pass| pass.writes(cell.store))
            }
        }
    }

    fn cadence_of(&self, pass: PassId) -> Cadence {
        self.timeline.engine.renderer.plan().passes[pass].cadence
    }

    fn position_before_last_step(&self, pass: PassId) -> Option<usize> {
        let (_, position) = self.timeline.history()?.last_advance(self.cadence_of(pass))?;
        Some(position)
    }

    /// A simulated pass may have last run in an earlier frame than the one that is shown.
    fn frame_of_last_draw(&self, pass: PassId) -> u32 {
        match self.timeline.history().and_then(|history| history.last_advance(self.cadence_of(pass))) {
            Some((draw, _)) => draw.frame,
            None => self.timeline.engine.input.moment().map_or(0, |moment| moment.frame),
        }
    }
}

/// Returns what made a pixel non-finite, if that came before the fragment on top: another, or the previous frame.
fn under_the_top(trace: &Trace) -> Option<Lead> {
    let history = trace.history.as_ref()?;
    let pixel = trace.spot.subject.pixel()?;
    let is_bad = |color: Option<[f32; 4]>| color.is_some_and(|color| color.iter().any(|value| !value.is_finite()));
    let lets_through = history.draw.blend != Blend::None || history.draw.antialias;
    if is_bad(history.background) && (lets_through || history.written().next().is_none()) {
        let Spot { pass, layer: face, output, .. } = trace.spot;
        return Some(Lead::Earlier(Whereabouts::Target { pass, output, face, pixel }));
    }
    let culprit = history.written().find(|fragment| lets_through && is_bad(fragment.color))?;
    let subject = Subject::Fragment(pixel, culprit.primitive);
    (Some(culprit) != trace.fragment.as_ref()).then_some(Lead::Spot(Spot { subject, ..trace.spot }))
}

fn lead_to(source: ReadSource, reader: Spot) -> Lead {
    match source.age {
        Age::PreviousFrame => Lead::Earlier(source.whereabouts),
        Age::BeforeReader => lead_at(source.whereabouts, Some(RunLimit::Before(reader.run()))),
        Age::DuringReader => lead_at(source.whereabouts, Some(RunLimit::UpTo(reader.run()))),
    }
}

fn lead_at(whereabouts: Whereabouts, limit: Option<RunLimit>) -> Lead {
    match whereabouts {
        Whereabouts::Target { pass, output, face, pixel } => {
            Lead::Spot(Spot { pass, layer: face, subject: Subject::Pixel(pixel), output })
        }
        Whereabouts::Store(cell) => Lead::Cell(cell, limit),
    }
}

fn is_own_pixel(reader: Spot, whereabouts: Whereabouts) -> bool {
    matches!(whereabouts, Whereabouts::Target { pass, face, pixel, .. }
        if reader.run() == PassRun { pass, layer: face } && reader.subject.pixel() == Some(pixel))
}
