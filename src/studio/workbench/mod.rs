//! The workbench: a session with its panels, fed by egui's input. It is the whole program but for the window.
//!
//! Events take effect in the order that they came, however many arrive in one frame.

mod batches;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use egui::{Event, FullOutput, RawInput};

use crate::studio::session::Session;
use crate::studio::ui::{self, PanelOutput, Panels};

/// A session and the panels that show it.
pub struct Workbench {
    pub session: Session,
    pub panels: Panels,
    pub context: egui::Context,
}

fn new_context() -> egui::Context {
    let context = egui::Context::default();
    ui::install_theme(&context);
    context
}

impl Workbench {
    pub fn new(session: Session, panels: Panels) -> Self {
        Self { session, panels, context: new_context() }
    }

    /// Starts egui afresh, for when the textures that it had sent have been lost with their device.
    pub fn restart_egui(&mut self) {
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
        let model = self.session.model();
        let mut asked = PanelOutput::default();
        let painted =
            self.context.run_ui(RawInput { events, ..input.clone() }, |ui| self.panels.show(ui, &model, &mut asked));
        self.session.take_output(asked);
        painted
    }
}
