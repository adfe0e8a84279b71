//! The window that the audience sees. It paints the set's output, and has no panels that could get into it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::epaint::{ClippedPrimitive, Primitive};
use egui::{Pos2, Rect};
use winit::dpi::PhysicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use super::pacer::Pacer;
use super::platform;
use super::screen::Screen;
use crate::base::diagnostic::Diagnostic;
use crate::runtime::inspect::Picture;
use crate::runtime::render::Gpu;
use crate::studio::set::Set;
use crate::studio::ui::{Cue, OutputPlace, SetCommand, SetState, Transition};

/// A window that is smaller than this is minimised, and the pictures keep their size.
const SHORTEST_SIDE_PX: u32 = 16;
/// A window that would not take a frame is offered another this much later.
const RETRY_AFTER: Duration = Duration::from_millis(16);

/// Returns a name for each monitor, such as `HDMI-1, 1920×1080`.
pub fn monitor_names(window: &Window) -> Vec<String> {
    let describe = |monitor: MonitorHandle| {
        let PhysicalSize { width, height } = monitor.size();
        format!("{}, {width}×{height}", monitor.name().unwrap_or_else(|| "unnamed".into()))
    };
    window.available_monitors().map(describe).collect()
}

/// Finds a monitor by its number, from 1, or by a part of its name.
fn monitor_index(wanted: &str, names: &[String]) -> Result<usize, Diagnostic> {
    let index = match wanted.parse::<usize>() {
        Ok(number) => number.checked_sub(1).filter(|index| *index < names.len()),
        Err(_) => names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())),
    };
    index.ok_or_else(|| {
        let missing = Diagnostic::error(format!("there is no monitor `{wanted}`"));
        (1..).zip(names).fold(missing, |fault, (number, name): (u32, _)| fault.note(format!("{number} is {name}")))
    })
}

/// Returns the monitor that `place` asks to fill, if it asks for one.
pub fn monitor_for(place: &OutputPlace, main: &Window) -> Result<Option<MonitorHandle>, Diagnostic> {
    let mut monitors = main.available_monitors();
    Ok(match place {
        OutputPlace::Window(_) => None,
        OutputPlace::Monitor(wanted) => monitors.nth(monitor_index(wanted, &monitor_names(main))?),
        OutputPlace::Automatic => {
            // Wayland does not say where a window is until it has been drawn, and it then starts on the first.
            let taken = main.current_monitor().or_else(|| main.available_monitors().next());
            monitors.find(|monitor| Some(monitor) != taken.as_ref())
        }
    })
}

/// The output window.
pub struct OutputWindow {
    pub window: Arc<Window>,
    /// This is `None` only while a lost device is being replaced.
    pub screen: Option<Screen>,
    /// While this window is open, its display paces the turns.
    pub pacer: Pacer,
    /// This size was asked for. The system says later if it has given another.
    pub first_size_px: [u32; 2],
    painted_revision: Option<u64>,
    modifiers: ModifiersState,
}

impl OutputWindow {
    /// Opens the window, with no screen yet. It leaves the keyboard with the main one.
    pub fn open(
        event_loop: &ActiveEventLoop,
        place: &OutputPlace,
        monitor: Option<MonitorHandle>,
        gpu: &Gpu,
    ) -> Result<Self, Diagnostic> {
        let mut attributes = platform::window_attributes().with_title("wetpaint output").with_active(false);
        let size = match (monitor, place) {
            (Some(monitor), _) => {
                let size = monitor.size();
                attributes = attributes.with_position(monitor.position());
                attributes = attributes.with_fullscreen(Some(Fullscreen::Borderless(Some(monitor))));
                size
            }
            (None, OutputPlace::Window(size_px)) => (*size_px).into(),
            (None, _) => OutputPlace::USUAL_WINDOW_PX.into(),
        };
        let limit = gpu.device.limits().max_texture_dimension_2d;
        if size.width.max(size.height) > limit {
            return Err(Diagnostic::error(format!("the output window can have {limit} pixels a side at most")));
        }
        let window = event_loop.create_window(attributes.with_inner_size(size));
        let window = window.map_err(|cause| Diagnostic::error(format!("cannot open the output window: {cause}")))?;
        window.set_cursor_visible(false);
        Ok(Self {
            first_size_px: size.into(),
            window: Arc::new(window),
            screen: None,
            pacer: Pacer::new(gpu.is_software()),
            painted_revision: None,
            modifiers: ModifiersState::empty(),
        })
    }

    /// Asks for a redraw if the output has changed, or if `must_wait` says that this display should pace the next turn.
    pub fn ask_for_redraw(&mut self, set: &Set, must_wait: bool) {
        let now = Instant::now();
        if (must_wait || self.painted_revision != Some(set.output_revision())) && self.pacer.is_shown(now) {
            self.window.request_redraw();
            self.pacer.note_redraw_asked(now);
        }
    }

    pub fn handle(&mut self, event: WindowEvent, set: &mut Set) -> Result<(), Diagnostic> {
        match event {
            WindowEvent::RedrawRequested => return self.redraw(set),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => set.obey(SetCommand::PlaceOutput(None)),
            // Recorders and projector mappers can read a window that is covered, so it is painted all the same.
            WindowEvent::Occluded(_) => self.painted_revision = None,
            WindowEvent::Resized(size) if size.width.min(size.height) >= SHORTEST_SIDE_PX => {
                set.screens.output_px = Some(size.into());
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key, state: ElementState::Pressed, repeat: false, .. },
                is_synthetic: false,
                ..
            } => self.take_key(&logical_key, set),
            _ => return Ok(()),
        }
        self.pacer.want(Instant::now());
        Ok(())
    }

    /// A desktop may give this window the keyboard, so it has the keys of a show too.
    fn take_key(&self, key: &Key, set: &mut Set) {
        let transition = if self.modifiers.shift_key() { Transition::Cut } else { Transition::Fade };
        match key {
            Key::Named(NamedKey::PageDown) => set.obey(SetCommand::Play(Cue::Next, transition)),
            Key::Named(NamedKey::PageUp) => set.obey(SetCommand::Play(Cue::Previous, transition)),
            Key::Named(NamedKey::Escape) => self.window.set_fullscreen(None),
            Key::Named(NamedKey::F11) => self.toggle_fullscreen(),
            Key::Character(text) if text.eq_ignore_ascii_case("f") => self.toggle_fullscreen(),
            Key::Character(text) if text == "." => set.obey(SetCommand::ToggleBlackout),
            Key::Character(text) => {
                if let Ok(number @ 1..) = text.parse::<usize>() {
                    set.obey(SetCommand::Play(Cue::Index(number - 1), Transition::Fade));
                }
            }
            _ => {}
        }
    }

    fn toggle_fullscreen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    fn redraw(&mut self, set: &Set) -> Result<(), Diagnostic> {
        self.pacer.note_redraw_came();
        let size = self.window.inner_size();
        let Some(screen) = self.screen.as_mut().filter(|_| size.width > 0 && size.height > 0) else { return Ok(()) };
        let rect = Rect::from_min_max(Pos2::ZERO, egui::pos2(size.width as f32, size.height as f32));
        let callback = egui::PaintCallback { rect, callback: Arc::new(Picture::whole(SetState::output_plane())) };
        let picture = ClippedPrimitive { clip_rect: rect, primitive: Primitive::Callback(callback) };
        if screen.paint(vec![picture], 1.0, |plane| set.plane(plane))? {
            self.painted_revision = Some(set.output_revision());
        } else {
            self.pacer.want(Instant::now() + RETRY_AFTER);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_monitor_is_found_by_number_or_name_and_a_miss_lists_them() {
        let names = ["eDP-1, 2560×1600".to_owned(), "HDMI-1, 1920×1080".to_owned()];
        assert_eq!(["1", "2", "hdmi"].map(|wanted| monitor_index(wanted, &names).unwrap()), [0, 1, 1]);
        for wanted in ["0", "3", "VGA"] {
            assert!(monitor_index(wanted, &names).unwrap_err().to_string().contains("2 is HDMI-1"));
        }
    }
}
