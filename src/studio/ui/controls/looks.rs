//! The row of looks above the controls.

use egui::{Key, RichText, TextEdit, Ui};

use super::MotionCommand;
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::widgets;

/// The looks to choose from, and a way to make one.
#[derive(Default)]
pub struct LookChooser {
    /// The name of a new look is being typed.
    naming: Option<String>,
}

impl LookChooser {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, output: &mut PanelOutput) {
        let names = model.work.look_names();
        let chosen = model.work.values.look.as_ref();
        let mut ask = |command| output.ask(Command::Motion(command));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if !names.is_empty() {
                let base = widgets::toggle(ui, chosen.is_none(), "Base");
                if base.on_hover_text("The values that every look starts from").clicked() {
                    ask(MotionCommand::ChooseLook(None));
                }
            }
            for name in names {
                let look = widgets::toggle(ui, chosen == Some(name), name);
                let look = look.on_hover_text("While a look is chosen, moved controls are saved in it");
                if look.clicked() {
                    ask(MotionCommand::ChooseLook(Some(name.clone())));
                }
                look.context_menu(|ui| {
                    if ui.button(format!("Remove {name}")).clicked() {
                        ask(MotionCommand::RemoveLook(name.clone()));
                    }
                });
            }
            if let Some(name) = self.ask_for_name(ui) {
                ask(MotionCommand::NewLook(name));
            }
        });
    }

    /// Returns a name once it has been entered.
    fn ask_for_name(&mut self, ui: &mut Ui) -> Option<String> {
        let Some(typed) = &mut self.naming else {
            let new = widgets::toggle(ui, false, RichText::new("+ New look").weak());
            if new.on_hover_text("Keep the values on screen under a name").clicked() {
                self.naming = Some(String::new());
            }
            return None;
        };
        let field = ui.add(TextEdit::singleline(typed).hint_text("Name, then Enter").desired_width(120.0));
        let field = field.accessible_name("Name of the look");
        if !field.lost_focus() {
            field.request_focus();
            return None;
        }
        let name = self.naming.take()?.trim().to_owned();
        (!name.is_empty() && ui.input(|input| input.key_pressed(Key::Enter))).then_some(name)
    }
}
