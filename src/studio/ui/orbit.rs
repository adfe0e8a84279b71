//! Moves the camera with the pointer, in a sketch that reads the camera.

use egui::{Event, PointerButton, Pos2, Rect, Ui};

use super::model::{Command, Model, PanelOutput};
use crate::project::camera::{self, Viewpoint};
use crate::shader::Provider;
use crate::shader::names::Feed;

/// Scrolling by this many points changes the camera's distance by a factor of e.
const SCROLL_PER_DOLLY: f32 = 400.0;

/// A drag that is moving the camera.
#[derive(Clone, Copy)]
struct Drag {
    button: PointerButton,
    last: Pos2,
    pans: bool,
}

/// What the pointer is doing to the camera.
#[derive(Default)]
pub struct Orbit {
    drag: Option<Drag>,
    scrolled: f32,
}

impl Orbit {
    /// Takes the wheel for the camera. This comes before the view is shown, which would otherwise magnify the picture.
    pub fn take_wheel(&mut self, ui: &Ui, is_over_picture: bool, model: &Model) {
        if is_over_picture && viewpoint(model).is_some() {
            self.scrolled += ui.ctx().input_mut(|input| std::mem::take(&mut input.smooth_scroll_delta.y));
        }
    }

    /// `picture` is where the sketch's picture is, if it takes the pointer now.
    pub fn steer(&mut self, ui: &Ui, picture: Option<Rect>, model: &Model, output: &mut PanelOutput) {
        let Some((before, picture)) = viewpoint(model).zip(picture) else {
            *self = Self::default();
            return;
        };
        let mut camera = before;
        if self.scrolled != 0.0 {
            camera.dolly((-std::mem::take(&mut self.scrolled) / SCROLL_PER_DOLLY).exp());
        }
        for event in ui.input(|input| input.events.clone()) {
            match (event, &mut self.drag) {
                (Event::PointerButton { pos, button, pressed: true, modifiers }, None) => {
                    let is_uncovered = ui.ctx().layer_id_at(pos).is_none_or(|layer| layer == ui.layer_id());
                    if picture.contains(pos) && is_uncovered && moves_camera(button, model) {
                        self.drag = Some(Drag { button, last: pos, pans: modifiers.shift });
                    }
                }
                (Event::PointerButton { button, pressed: false, .. }, Some(drag)) if button == drag.button => {
                    self.drag = None;
                }
                (Event::PointerMoved(at), Some(drag)) if at != drag.last => {
                    let shares = (at - std::mem::replace(&mut drag.last, at)) / picture.height();
                    if drag.pans {
                        camera.pan(shares.into());
                    } else {
                        camera.orbit(shares.into());
                    }
                }
                _ => {}
            }
        }

        let moves =
            [(camera::POSITION, before.position, camera.position), (camera::TARGET, before.target, camera.target)];
        for (parameter, old, new) in moves {
            if new != old {
                output.ask(Command::SetParam {
                    name: parameter.name.into(),
                    value: new.to_array().map(f64::from).into(),
                });
            }
        }
    }
}

fn viewpoint(model: &Model) -> Option<Viewpoint> {
    Viewpoint::of(model.params, model.playback.time.now_secs)
}

/// The first button is left to a sketch that reads it.
fn moves_camera(button: PointerButton, model: &Model) -> bool {
    let stages = model.program.plan.passes.iter().flat_map(|pass| pass.shader.stages());
    let mut uniforms = stages.flat_map(|stage| &stage.uniforms);
    match button {
        PointerButton::Primary => uniforms.all(|uniform| uniform.provider != Provider::Host(Feed::Mouse)),
        other => other == PointerButton::Middle,
    }
}
