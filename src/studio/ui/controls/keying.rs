//! The diamond beside each control, which sets and removes its keys.

use egui::{Color32, Ui, vec2};

use super::MotionCommand;
use crate::project::params::{Curve, Param};
use crate::studio::ui::model::{Command, Model, PanelOutput};
use crate::studio::ui::transport::paint_key;
use crate::studio::ui::{theme, widgets};
use crate::studio::unsaved::motion::{KeyChange, SAME_KEY_SECS};

/// Says whether `param` has keys, and has been moved away from them.
pub fn is_held(model: &Model, param: &Param) -> bool {
    param.curve.is_some() && model.params.curve(param).is_none()
}

pub fn show_key_button(ui: &mut Ui, model: &Model, param: &Param, output: &mut PanelOutput) {
    let name = param.name.clone();
    let now_secs = model.playback.time.now_secs;
    let mut keys = model.params.curve(param).into_iter().flat_map(Curve::keys);
    let key_here = keys.find(|key| (key.time_secs - now_secs).abs() <= SAME_KEY_SECS);

    let button = widgets::custom_button(ui, vec2(14.0, 20.0), &format!("Key {name}"));
    let (fill, edge, help) = if is_held(model, param) {
        (theme::WARNING, theme::WARNING, "Moved. This becomes a key when you click here, play, seek or save")
    } else if key_here.is_some() {
        (theme::ACCENT, theme::ACCENT, "Remove the key at this time")
    } else if param.curve.is_some() {
        (Color32::TRANSPARENT, theme::ACCENT, "Set a key at this time. Moving the control sets one too")
    } else {
        let edge = if button.hovered() { theme::TEXT } else { theme::MUTED.gamma_multiply(0.6) };
        (Color32::TRANSPARENT, edge, "Animate: set a key at this time")
    };
    paint_key(ui, button.rect.center(), fill, edge);
    if button.on_hover_text(help).clicked() {
        output.ask(Command::Motion(match key_here {
            Some(key) => MotionCommand::ChangeKey { name, secs: key.time_secs, change: KeyChange::Remove },
            None => MotionCommand::SetKey { name, secs: now_secs },
        }));
    }
}
