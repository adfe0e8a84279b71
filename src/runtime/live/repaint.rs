//! While a sketch is paused, has each change to its code or its controls paint the whole performance again.
//!
//! The work is done aside, so the painting on screen stays until the new one is whole. The painting from before the first
//! such change is kept until the user plays on or paints, and comes back if repainting is switched off.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::diagnostic::Diagnostic;
use crate::project::load::Program;
use crate::runtime::input::take::Take;
use crate::runtime::player::Playback;
use crate::runtime::rerun::Rerun;
use crate::runtime::timeline::Timeline;

/// A painting that takes less than this is finished even if there is a newer change, so that a drag shows as it goes.
const QUICK_PAINTING: Duration = Duration::from_millis(600);

/// This is what the panels are told of repainting.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RepaintState {
    pub is_on: bool,
    /// A painting that is under way has drawn this share of its frames.
    pub done_share: Option<f32>,
}

/// The ingredients are everything but the performance that a painting depends on.
struct Ingredients {
    program: Arc<Program>,
    values: Vec<Option<Vec<f64>>>,
}

impl Ingredients {
    fn of(playback: &Playback) -> Self {
        let params = &playback.params;
        let values = params.list().iter().map(|param| params.fixed_value(param).map(Vec::from)).collect();
        Self { program: playback.program().clone(), values }
    }

    fn is_same_as(&self, other: &Self) -> bool {
        let is_same_program = Arc::ptr_eq(&self.program, &other.program)
            || self.program.plan == other.program.plan && self.program.params == other.program.params;
        is_same_program && self.values == other.values
    }
}

/// This says how far a performance has come: its last frame, and how many events that has.
type Length = (u32, usize);

/// This is a painting that is under way.
struct Attempt {
    rerun: Rerun,
    aim: Length,
    began: Instant,
}

impl Attempt {
    fn done_share(&self) -> f32 {
        self.rerun.frame().unwrap_or(0) as f32 / self.aim.0.max(1) as f32
    }
}

/// This is what there was before the first change, and what switching off goes back to.
struct Original {
    /// It is still on screen until the first new painting is whole.
    timeline: Option<Timeline>,
    /// A moved control is written into the performance from its first frame.
    take: Take,
    length: Length,
    past_number: u64,
}

/// A repainter is switched off at first, and then does nothing.
#[derive(Default)]
pub struct Repainter {
    is_on: bool,
    /// The painting that is shown, or else the one under way, is of this. With none, it is to be done again.
    ingredients: Option<Ingredients>,
    under_way: Option<Attempt>,
    original: Option<Original>,
    pub fault: Option<Diagnostic>,
}

impl Repainter {
    pub fn state(&self) -> RepaintState {
        RepaintState { is_on: self.is_on, done_share: self.under_way.as_ref().map(Attempt::done_share) }
    }

    pub fn toggle(&mut self, playback: &mut Playback, take: &mut Take) {
        if let Some(original) = self.original.take() {
            *take = original.take;
            if let Some(timeline) = original.timeline {
                playback.exchange_timeline(timeline);
            }
        }
        *self = Self { is_on: !self.is_on, ..Self::default() };
    }

    /// Goes on with any painting that is due, until `deadline`. Returns whether to call again soon.
    pub fn work(&mut self, playback: &mut Playback, take: &mut Take, is_paused: bool, deadline: Instant) -> bool {
        if !self.is_on {
            return false;
        }
        let frame = playback.moment().map_or(0, |moment| moment.frame);
        let length_at = |frame| (frame, take.frames_up_to(frame).last().map_or(0, |input| input.events.len()));
        let length = length_at(frame);
        let has_gone_on = |original: &mut Original| {
            let (last_frame, _) = original.length;
            let has_other_input = take.reaches(last_frame + 1) != original.take.reaches(last_frame + 1)
                || length_at(last_frame) != original.length;
            !is_paused || frame > last_frame || has_other_input || original.past_number != playback.past_number()
        };
        self.original.take_if(has_gone_on);
        if !is_paused || !playback.plan().carries_state() {
            self.under_way = None;
            self.fault = None;
            self.ingredients = Some(Ingredients::of(playback));
            return false;
        }
        if !playback.is_settled() {
            return self.under_way.is_some();
        }

        let ingredients = Ingredients::of(playback);
        let has_changed = self.ingredients.as_ref().is_none_or(|painted| !painted.is_same_as(&ingredients));
        let is_due = match &self.under_way {
            Some(attempt) => attempt.aim != length || has_changed && attempt.began.elapsed() > QUICK_PAINTING,
            None => has_changed,
        };
        if is_due {
            self.ingredients = Some(ingredients);
            self.under_way = None;
            self.fault = None;
            let past_number = playback.past_number();
            self.original.get_or_insert_with(|| Original { timeline: None, take: take.clone(), length, past_number });
            match start(playback, take, frame) {
                Ok(rerun) => self.under_way = Some(Attempt { rerun, aim: length, began: Instant::now() }),
                Err(fault) => self.give_up(&fault),
            }
        }
        let was_under_way = self.under_way.is_some();
        self.go_on(playback, take, deadline);
        was_under_way
    }

    fn go_on(&mut self, playback: &mut Playback, take: &Take, deadline: Instant) {
        let Some(mut attempt) = self.under_way.take() else { return };
        match attempt.rerun.work(take.frames_up_to(attempt.aim.0), &playback.params, deadline) {
            Ok(true) => {
                let replaced = playback.exchange_timeline(attempt.rerun.timeline);
                if let Some(original) = &mut self.original {
                    original.timeline.get_or_insert(replaced);
                    original.past_number = playback.past_number();
                }
            }
            Ok(false) => self.under_way = Some(attempt),
            Err(fault) => self.give_up(&fault),
        }
    }

    fn give_up(&mut self, cause: &Diagnostic) {
        self.fault = Some(Diagnostic::warning("the picture was not painted again").note(cause.message.clone()));
    }
}

fn start(playback: &Playback, take: &mut Take, frame: u32) -> Result<Rerun, Diagnostic> {
    if !take.reaches(frame) {
        return Err(Diagnostic::error("the start of this performance is no longer kept"));
    }
    take.backdate_changes(frame, &playback.params);
    let built = playback.engine().renderer.built().clone();
    let mut rerun = Rerun::from_start(playback, built, playback.params.clone(), take.first_devices().clone())?;
    rerun.timeline.keep_history(playback.timeline.history().map_or(0, |history| history.budget_bytes()));
    Ok(rerun)
}
