//! The window that has the panels. It gives the workbench its turns, and paints what they make.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::epaint::ClippedPrimitive;
use egui_winit::accesskit_winit;
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window, WindowId};

use super::output_window::{OutputWindow, monitor_for, monitor_names};
use super::pacer::Pacer;
use super::screen::Screen;
use crate::base::diagnostic::Diagnostic;
use crate::runtime::render::Gpu;
use crate::studio::memory::Remembered;
use crate::studio::ui::OutputPlace;
use crate::studio::workbench::Workbench;

/// A session that wants no turn for this long has come to rest.
const RESTING_WAIT: Duration = Duration::from_millis(100);

/// What the panels have made, waiting for the system's redraw.
struct Unpainted {
    primitives: Vec<ClippedPrimitive>,
    pixels_per_point: f32,
    turn_began: Instant,
}

/// How the window's size was chosen.
#[derive(Clone, Copy)]
pub enum Sizing {
    /// `--size` gave these pixels.
    Stated([u32; 2]),
    /// The size is the user's own choice, and is remembered. It is kept here in points, and is `None` while maximised.
    Chosen(Option<[u32; 2]>),
}

/// The main window, with everything that is in it.
pub struct MainWindow {
    pub window: Arc<Window>,
    pub workbench: Workbench,
    /// This is `None` only while a lost device is being replaced.
    screen: Option<Screen>,
    output: Option<OutputWindow>,
    egui: egui_winit::State,
    /// egui describes its widgets only while something is listening.
    has_screen_reader: bool,
    pacer: Pacer,
    unpainted: Option<Unpainted>,
    /// The panels are due at this time even if the session has no news, because of input or an animation.
    panels_due: Option<Instant>,
    /// A panel takes its size from what it held on the pass before, so the last news needs one more pass.
    has_unsettled_panels: bool,
    sizing: Sizing,
    size_px: [u32; 2],
    title: String,
    is_fullscreen: bool,
    is_minimized: bool,
}

fn connect_egui(window: &Window, workbench: &Workbench) -> egui_winit::State {
    let largest_texture = workbench.set.gpu().device.limits().max_texture_dimension_2d as usize;
    let scale = Some(window.scale_factor() as f32);
    egui_winit::State::new(
        workbench.context.clone(),
        egui::ViewportId::ROOT,
        window,
        scale,
        None,
        Some(largest_texture),
    )
}

impl MainWindow {
    pub fn new(
        window: Arc<Window>,
        screen: Screen,
        mut workbench: Workbench,
        sizing: Sizing,
        reader: accesskit_winit::Adapter,
    ) -> Self {
        workbench.set.screens.monitors = monitor_names(&window);
        let mut egui = connect_egui(&window, &workbench);
        egui.accesskit = Some(reader);
        Self {
            egui,
            has_screen_reader: false,
            pacer: Pacer::new(workbench.set.gpu().is_software()),
            size_px: window.inner_size().into(),
            screen: Some(screen),
            output: None,
            unpainted: None,
            panels_due: None,
            has_unsettled_panels: false,
            title: String::new(),
            is_fullscreen: false,
            is_minimized: false,
            window,
            workbench,
            sizing,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        self.workbench.set.gpu()
    }

    /// Opens, moves or closes the output window, if the user has asked for that.
    pub fn place_output_if_asked(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(place) = self.workbench.set.screens.wanted_output.take()
            && let Err(fault) = self.place_output(event_loop, place)
        {
            self.workbench.session_mut().complain(fault);
        }
    }

    /// `None` closes the output window.
    pub fn place_output(&mut self, event_loop: &ActiveEventLoop, place: Option<OutputPlace>) -> Result<(), Diagnostic> {
        self.want_panels(Instant::now());
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let set = &mut self.workbench.set;
        let mut opened = None;
        if let Some(place) = place {
            let mut output = OutputWindow::open(event_loop, &place, monitor_for(&place, &self.window)?, set.gpu())?;
            output.screen = Some(screen.for_another(output.window.clone())?);
            opened = Some(output);
        }
        set.screens.output_px = opened.as_ref().map(|output| output.first_size_px);
        screen.set_waits_for_display(opened.is_none());
        self.output = opened;
        self.pacer.hurry();
        Ok(())
    }

    /// Gives an event to whichever window it is for. One that has just been closed may still have some.
    pub fn dispatch(&mut self, window: WindowId, event: WindowEvent) -> Result<(), Diagnostic> {
        if window == self.window.id() {
            return self.handle(event);
        }
        if let Some(output) = self.output.as_mut().filter(|output| output.window.id() == window)
            && let Err(fault) = output.handle(event, &mut self.workbench.set)
        {
            self.workbench.set.screens.wanted_output = Some(None);
            self.workbench.session_mut().complain(fault);
        }
        Ok(())
    }

    /// Returns the pacer of the window that the turns keep time with, which is the audience's if that is open.
    fn turns(&mut self) -> &mut Pacer {
        self.output.as_mut().map_or(&mut self.pacer, |output| &mut output.pacer)
    }

    /// Makes again all that lived on a lost device, with the device and the screen that `open` returns.
    pub fn replace_device(
        &mut self,
        open: impl FnOnce(Arc<Window>) -> Result<(Gpu, Screen), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        // A window can have only one surface, so the old one goes first.
        self.screen = None;
        self.unpainted = None;
        if let Some(output) = &mut self.output {
            output.screen = None;
        }
        let (gpu, mut screen) = open(self.window.clone())?;
        if let Some(output) = &mut self.output {
            output.screen = Some(screen.for_another(output.window.clone())?);
            output.pacer = Pacer::new(gpu.is_software());
            screen.set_waits_for_display(false);
        }
        self.screen = Some(screen);
        self.pacer = Pacer::new(gpu.is_software());
        self.workbench.replace_device(&gpu);
        let reader = self.egui.accesskit.take();
        self.egui = connect_egui(&self.window, &self.workbench);
        self.egui.accesskit = reader;
        self.want_panels(Instant::now());
        Ok(())
    }

    /// This asks the system nothing, so it also works once the window has been destroyed.
    pub fn remember(&self, remembered: &mut Remembered) {
        remembered.layout = self.workbench.panels.layout;
        if let Sizing::Chosen(size) = self.sizing {
            remembered.is_maximized = size.is_none();
            remembered.window_size = size.or(remembered.window_size);
        }
    }

    fn handle(&mut self, mut event: WindowEvent) -> Result<(), Diagnostic> {
        let response = self.egui.on_window_event(&self.window, &event);
        let set = &mut self.workbench.set;
        match &mut event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::DroppedFile(path) => set.edited_mut().take_dropped(path.clone()),
            WindowEvent::CloseRequested => set.quit(),
            // winit does not say when a projector is plugged in.
            WindowEvent::Focused(true) | WindowEvent::CursorEntered { .. } => {
                set.screens.monitors = monitor_names(&self.window);
            }
            WindowEvent::Occluded(is_occluded) => self.pacer.is_occluded = *is_occluded,
            WindowEvent::Resized(size) => self.note_size(*size),
            WindowEvent::ScaleFactorChanged { inner_size_writer, .. } => {
                // Wayland tells a window its scale only once it is open, and would then double the stated size.
                if let Sizing::Stated(stated_px) = self.sizing
                    && self.size_px == stated_px
                {
                    _ = inner_size_writer.request_inner_size(stated_px.into());
                }
            }
            _ if !response.repaint => return Ok(()),
            _ => {}
        }
        self.want_panels(Instant::now());
        Ok(())
    }

    pub fn answer_screen_reader(&mut self, event: accesskit_winit::WindowEvent) {
        match event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.has_screen_reader = true,
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.has_screen_reader = false,
            accesskit_winit::WindowEvent::ActionRequested(request) => self.egui.on_accesskit_action_request(request),
        }
        self.want_panels(Instant::now());
    }

    fn note_size(&mut self, size: PhysicalSize<u32>) {
        self.size_px = size.into();
        self.workbench.set.screens.main_px = self.size_px;
        if let Sizing::Chosen(chosen) = &mut self.sizing
            && !self.is_fullscreen
            && !self.size_px.contains(&0)
        {
            let points = size.to_logical::<u32>(self.window.scale_factor());
            *chosen = (!self.window.is_maximized()).then_some(points.into());
        }
    }

    fn want_panels(&mut self, time: Instant) {
        self.panels_due = Some(self.panels_due.map_or(time, |due| due.min(time)));
        self.turns().want(time);
    }

    /// Notes that another thread has something for the session.
    pub fn note_wake(&mut self) {
        if self.workbench.set.take_reloads() {
            self.turns().hurry();
        }
        self.turns().want(Instant::now());
    }

    /// Takes a turn if one is due, and returns when the next is.
    pub fn turn_if_due(&mut self) -> Option<Instant> {
        let now = Instant::now();
        if self.turns().due(now).is_some_and(|due| due <= now) {
            // X11 does not call a minimised window covered, and a driver may let it present only once a second.
            self.is_minimized = self.output.is_some() && self.window.is_minimized() == Some(true);
            self.turn(now);
            let has_panels = self.unpainted.is_some() && self.is_shown(now);
            if let Some(output) = &mut self.output {
                let set = &self.workbench.set;
                output.ask_for_redraw(set, has_panels && !set.gpu().is_software());
            }
            if has_panels {
                self.window.request_redraw();
                self.pacer.note_redraw_asked(Instant::now());
            }
        }
        self.turns().due(Instant::now())
    }

    fn is_shown(&self, now: Instant) -> bool {
        self.pacer.is_shown(now) && !self.size_px.contains(&0) && !self.is_minimized
    }

    /// Advances the sketch, and runs the panels if they are due. A window that is not shown runs them only for input.
    fn turn(&mut self, now: Instant) {
        let began = self.turns().begin_turn(now);
        let is_shown = self.is_shown(now);
        let has_input = !self.egui.egui_input().events.is_empty();
        // Input goes first, so that the frame that is drawn now has it.
        let panels_go_first = has_input || is_shown && self.panels_due.is_some_and(|due| due <= now);
        if panels_go_first {
            self.run_panels(began);
        }

        let wait = self.workbench.advance(now);
        let has_news = self.workbench.has_news();
        if let Some(time) = wait.and_then(|wait| now.checked_add(wait)) {
            self.turns().want(time);
        }
        if !is_shown {
            self.workbench.set.note_presented(now.elapsed());
            self.turns().note_frame(began);
            return;
        }
        if has_news && !panels_go_first {
            self.run_panels(began);
        }
        if has_news {
            // The panels have either not seen the news yet, or have just asked the session something about it.
            self.turns().want(now);
            self.has_unsettled_panels = true;
        } else if wait.is_none_or(|wait| wait > RESTING_WAIT) && std::mem::take(&mut self.has_unsettled_panels) {
            self.panels_due = Some(now);
        }
        if let Some(time) = self.panels_due {
            self.turns().want(time);
        }
    }

    fn run_panels(&mut self, turn_began: Instant) {
        if self.has_screen_reader {
            self.workbench.context.enable_accesskit();
        } else {
            self.workbench.context.disable_accesskit();
        }
        let mut output = self.workbench.run_panels(self.egui.take_egui_input(&self.window));
        self.egui.handle_platform_output(&self.window, output.platform_output);
        if let Some(screen) = &mut self.screen {
            screen.take_textures(&mut output.textures_delta);
        }
        let delay = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        self.panels_due = delay.and_then(|delay| Instant::now().checked_add(delay));
        let pixels_per_point = output.pixels_per_point;
        let primitives = self.workbench.context.tessellate(output.shapes, pixels_per_point);
        self.unpainted = Some(Unpainted { primitives, pixels_per_point, turn_began });
        self.turns().note_frame(turn_began);

        let title = format!("{} - wetpaint", self.workbench.session().title());
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        if self.workbench.panels.wants_fullscreen != self.is_fullscreen {
            self.is_fullscreen = self.workbench.panels.wants_fullscreen;
            self.window.set_fullscreen(self.is_fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    fn redraw(&mut self) -> Result<(), Diagnostic> {
        let now = Instant::now();
        // What was made before the window was covered is out of date.
        if !self.pacer.is_shown(now) {
            self.unpainted = None;
        }
        self.pacer.note_redraw_came();
        if self.size_px.contains(&0) {
            self.unpainted = None;
            return Ok(());
        }
        // The system asks by itself when the window is uncovered or resized.
        if self.unpainted.is_none() {
            self.run_panels(now);
            self.turns().want(now);
        }
        let (Some(unpainted), Some(screen)) = (self.unpainted.take(), &mut self.screen) else { return Ok(()) };
        let was_taken =
            screen.paint(unpainted.primitives, unpainted.pixels_per_point, self.workbench.plane_finder())?;
        self.workbench.set.note_presented(unpainted.turn_began.elapsed());
        // A lost device is dealt with before the next turn.
        let gpu = self.gpu();
        if gpu.loss().is_none()
            && let Some(fault) = gpu.take_fault()
        {
            self.workbench.session_mut().complain(fault);
        }
        if self.workbench.has_news() {
            self.turns().want(now);
        }
        if !was_taken {
            self.want_panels(now);
        }
        Ok(())
    }
}
