//! The workbench: a set of sessions with its panels, fed by egui's input. It is the whole program but for the window.
//!
//! Events take effect in the order that they came, however many arrive in one frame.

mod batches;
mod previews;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use egui::{Event, FullOutput, RawInput};

use crate::runtime::inspect::PlaneRef;
use crate::runtime::render::{Gpu, Plane};
use crate::studio::session::Session;
use crate::studio::set::Set;
use crate::studio::ui::{self, Model, PanelOutput, Panels, SketchPanels};
use previews::EffectPreviews;

/// The open sketches, and the panels that show one of them.
pub struct Workbench {
    pub set: Set,
    pub panels: Panels,
    pub context: egui::Context,
    previews: EffectPreviews,
    /// The panels hold the tabs, the undo history and the view of this sketch of the set. The others' are put aside.
    shown_id: u64,
    put_aside: HashMap<u64, SketchPanels>,
}

fn new_context() -> egui::Context {
    let context = egui::Context::default();
    ui::install_theme(&context);
    context
}

impl Workbench {
    pub fn new(set: Set, panels: Panels) -> Self {
        Self {
            shown_id: set.edited_id(),
            set,
            panels,
            context: new_context(),
            previews: EffectPreviews::default(),
            put_aside: HashMap::new(),
        }
    }

    /// Returns the session that the panels show.
    pub fn session(&self) -> &Session {
        self.set.edited()
    }

    pub fn session_mut(&mut self) -> &mut Session {
        self.set.edited_mut()
    }

    /// Says whether the panels would now show something other than they last did.
    pub fn has_news(&self) -> bool {
        self.set.has_news() || self.previews.has_news
    }

    /// Takes the controllers' signals, and draws whatever is due. Returns how soon to call again.
    pub fn advance(&mut self, now: Instant) -> Option<Duration> {
        let context = &self.context;
        let has_dialog = context.memory(|memory| memory.top_modal_layer().is_some());
        let is_in_use = context.text_edit_focused() || context.dragged_id().is_some() || has_dialog;
        self.set.may_follow = self.panels.is_hidden || !is_in_use;
        self.set.take_signals();
        let wait = self.set.advance(now);
        wait.into_iter().chain(self.previews.advance(&self.set.edited().live, now)).min()
    }

    /// Returns a function that says which texels a name stands for on this frame.
    pub fn plane_finder(&self) -> impl Fn(&PlaneRef) -> Option<Plane> {
        let in_session = self.session().plane_finder();
        move |plane| in_session(plane).or_else(|| self.set.plane(plane)).or_else(|| self.previews.plane(plane))
    }

    /// Carries on with a new device. egui starts afresh, since the textures that it had sent were lost too.
    pub fn replace_device(&mut self, gpu: &Gpu) {
        self.set.replace_device(gpu);
        self.previews = EffectPreviews::default();
        self.context = new_context();
        self.panels.gallery.forget_previews();
    }

    /// Runs the panels over one frame's input, and has the session do what they ask. Returns what to paint.
    pub fn run_panels(&mut self, mut input: RawInput) -> FullOutput {
        let mut events = VecDeque::from(std::mem::take(&mut input.events));
        let mut output = FullOutput::default();
        loop {
            let batch = batches::take_batch(&mut events, self.context.text_edit_focused());
            output.append(self.run_pass(&input, batch.events));
            // What a key or a click has opened takes the keyboard only on its second pass.
            if batch.is_decisive {
                output.append(self.run_pass(&input, Vec::new()));
            }
            if events.is_empty() {
                return output;
            }
        }
    }

    fn run_pass(&mut self, input: &RawInput, events: Vec<Event>) -> FullOutput {
        let set = self.set.state();
        let edited_id = self.set.edited_id();
        if edited_id != self.shown_id {
            let left = self.panels.exchange_sketch(self.put_aside.remove(&edited_id).unwrap_or_default());
            self.put_aside.insert(self.shown_id, left);
            self.put_aside.retain(|id, _| set.members.iter().any(|member| member.id == *id));
            self.shown_id = edited_id;
        }
        let mut model = Model { set, effect_previews: self.previews.shown(), ..self.set.edited().model() };
        model.activity.is_muted = self.set.is_muted();
        let mut asked = PanelOutput::default();
        let painted =
            self.context.run_ui(RawInput { events, ..input.clone() }, |ui| self.panels.show(ui, &model, &mut asked));
        self.previews.are_wanted = asked.wants_effect_previews;
        self.previews.has_news = false;
        self.set.take_output(asked);
        painted
    }
}
