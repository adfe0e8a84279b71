//! The window: winit's event loop around a session and its panels.

mod memory;
mod scaler;
mod screen;
mod session;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Fullscreen, Window, WindowId};

use crate::base::diagnostic::{Diagnostic, report};
use crate::base::interrupt;
use crate::project::load::Request;
use crate::runtime::live::Reloader;
use crate::runtime::render;
use crate::studio::control::Controllers;
use crate::studio::ui::{self, Panels, Scale};
use memory::Memory;
use screen::Screen;
use session::{Leaving, Session};

const USUAL_SIZE: [u32; 2] = [1280, 720];
/// A remembered size is kept between these, so that the window can always be found and used.
const REMEMBERED_SIDES: [u32; 2] = [240, 8192];
/// A hardware driver is paced by the display. A software one is not, and would take every core.
const SOFTWARE_FRAME: Duration = Duration::from_micros(16_667);
const HARDWARE_FRAME: Duration = Duration::from_millis(2);

pub struct Launch {
    pub request: Request,
    pub assignments: Vec<(String, String)>,
    pub size_px: Option<[u32; 2]>,
    pub show_panels: bool,
    pub show_gallery: bool,
    pub paused: bool,
    pub history_bytes: u64,
    pub scale: Scale,
    pub max_fps: Option<f64>,
    pub osc: Option<SocketAddr>,
    pub is_muted: bool,
}

/// Runs until the window is closed.
pub fn run(launch: Launch) -> Result<(), Diagnostic> {
    let launch = Launch { request: session::for_window(launch.request), ..launch };
    // Loading drivers, compiling the sketch and opening the window all overlap.
    let proxy = Arc::new(OnceLock::<EventLoopProxy<()>>::new());
    let known_proxy = proxy.clone();
    let wake = move || known_proxy.get().into_iter().for_each(|proxy| _ = proxy.send_event(()));
    let reloader = Reloader::start(launch.request.clone(), wake.clone());
    let instance = std::thread::spawn(render::instance);
    let mut controllers = Controllers::new(wake.clone());
    launch.osc.map(|address| controllers.listen_for_osc(address)).transpose()?;
    report(controllers.osc.map(|address| Diagnostic::note_only(format!("listening for OSC on {address}"))).as_slice());
    interrupt::catch(wake);
    let event_loop = EventLoop::new().map_err(|_| {
        Diagnostic::error("cannot open a window: there is no display")
            .note("`wetpaint render PATH -o picture.png` works without one")
    })?;
    _ = proxy.set(event_loop.create_proxy());
    let mut app =
        App { starting: Some(Starting { launch, instance, reloader, controllers }), running: None, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(|cause| Diagnostic::error(format!("the window failed: {cause}")))?;
    app.outcome
}

struct Starting {
    launch: Launch,
    instance: JoinHandle<wgpu::Instance>,
    reloader: Reloader,
    controllers: Controllers,
}

struct Running {
    session: Session,
    panels: Panels,
    egui: egui_winit::State,
    screen: Screen,
    title: String,
    /// `--size` was not given, so the window's size is the user's own choice.
    chooses_size: bool,
    last_frame: Instant,
    next_frame: Option<Instant>,
    /// When the frame that has been asked for was due.
    due: Option<Instant>,
    is_hidden: bool,
    was_active: bool,
    /// There is input or an error to answer, which cannot wait for a slow frame to be finished.
    has_news: bool,
    has_unshown_frame: bool,
}

struct App {
    starting: Option<Starting>,
    running: Option<Running>,
    outcome: Result<(), Diagnostic>,
}

impl Starting {
    fn open(self, event_loop: &ActiveEventLoop) -> Result<Running, Diagnostic> {
        let memory = Memory::recall();
        let remembered = memory.window_size.unwrap_or(USUAL_SIZE);
        let remembered =
            LogicalSize::<u32>::from(remembered.map(|side| side.clamp(REMEMBERED_SIDES[0], REMEMBERED_SIDES[1])));
        let size = self.launch.size_px.map_or(Size::from(remembered), |size| PhysicalSize::<u32>::from(size).into());
        let chooses_size = self.launch.size_px.is_none();
        let attributes = Window::default_attributes().with_title("wetpaint").with_inner_size(size);
        let window = event_loop.create_window(attributes.with_maximized(chooses_size && memory.is_maximized));
        let window = Arc::new(window.map_err(|cause| Diagnostic::error(format!("cannot open a window: {cause}")))?);
        let instance = self.instance.join().map_err(|_| Diagnostic::error("the graphics driver failed to start"))?;
        let screen = Screen::new(instance, window.clone())?;
        Ok(Running {
            egui: start_egui(&screen),
            chooses_size,
            panels: Panels::new(self.launch.show_panels, self.launch.show_gallery, memory.layout),
            session: Session::new(screen.gpu.clone(), self.reloader, self.controllers, self.launch, memory.recent),
            screen,
            title: String::new(),
            last_frame: Instant::now(),
            next_frame: Some(Instant::now()),
            due: None,
            is_hidden: false,
            was_active: false,
            has_news: true,
            has_unshown_frame: false,
        })
    }
}

fn start_egui(Screen { window, gpu, .. }: &Screen) -> egui_winit::State {
    let (context, largest_texture) = (egui::Context::default(), gpu.device.limits().max_texture_dimension_2d as usize);
    ui::install_theme(&context);
    egui_winit::State::new(
        context,
        egui::ViewportId::ROOT,
        window,
        Some(window.scale_factor() as f32),
        None,
        Some(largest_texture),
    )
}

impl Running {
    /// Everything that lived on the lost device is made again. A window can have only one surface, so the old goes first.
    fn reopen_device(self) -> Result<Self, Diagnostic> {
        let Self { mut session, screen, mut panels, .. } = self;
        let window = screen.window.clone();
        drop(screen);
        let screen = Screen::new(render::instance(), window)?;
        session.replace_device(screen.gpu.clone());
        panels.forget_textures();
        Ok(Self { egui: start_egui(&screen), session, screen, panels, next_frame: Some(Instant::now()), ..self })
    }

    fn remember(&self) {
        let window = &self.screen.window;
        Memory::update(|memory| {
            memory.layout = self.panels.layout;
            if self.chooses_size && window.fullscreen().is_none() {
                memory.is_maximized = window.is_maximized();
                let size = self.screen.size_px().map(|side| (f64::from(side) / window.scale_factor()).round() as u32);
                memory.window_size = Some(size).filter(|_| !memory.is_maximized).or(memory.window_size);
            }
        });
    }

    /// Asks for a frame after `delay`, or as soon after it as the frame rate allows.
    fn schedule(&mut self, delay: Duration) {
        let usual = if self.screen.gpu.is_software() { SOFTWARE_FRAME } else { HARDWARE_FRAME };
        let earliest =
            self.last_frame + self.session.live.max_fps().map_or(usual, |fps| Duration::from_secs_f64(1.0 / fps));
        let wanted = Instant::now().checked_add(delay).map(|wanted| wanted.max(earliest));
        self.next_frame = self.next_frame.into_iter().chain(wanted).min();
    }

    fn frame(&mut self) -> Result<(), Diagnostic> {
        // Counting from when the frame was due keeps the wake-up's lateness out of the frame rate.
        let began = Instant::now();
        (self.last_frame, self.next_frame) =
            (self.due.take().filter(|due| began - *due < HARDWARE_FRAME).unwrap_or(began), None);
        let window = self.screen.window.clone();
        if self.is_hidden || <[u32; 2]>::from(window.inner_size()).contains(&0) {
            return Ok(());
        }
        self.session.absorb_reloads();
        let (context, surfaces) = (self.egui.egui_ctx().clone(), self.session.live.playback().resources());
        let (model, mut asked) = (self.session.model(&surfaces), ui::Output::default());
        let mut output =
            context.run_ui(self.egui.take_egui_input(&window), |ui| self.panels.show(ui, &model, &mut asked));
        self.egui.handle_platform_output(&window, std::mem::take(&mut output.platform_output));
        if let Some(fullscreen) = asked.fullscreen {
            window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if self.title != model.title {
            window.set_title(&format!("{} - wetpaint", model.title));
            self.title = model.title;
        }

        let has_news = std::mem::take(&mut self.has_news);
        let next = self.session.advance(asked, std::mem::take(&mut self.has_unshown_frame), has_news);
        let delay = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        self.screen.take_textures(&mut output.textures_delta);
        if self.session.is_busy() && !has_news {
            return Ok(());
        }
        let surfaces = self.session.live.playback().resources();
        let was_shown = self.screen.paint(&context, output, |plane| self.session.inspector.plane(&surfaces, plane))?;
        self.session.live.note_presented(began.elapsed());
        if let Some(fault) = self.screen.gpu.take_fault() {
            self.session.complain(fault);
        }
        // A panel takes its size from what it held on the frame before.
        let is_settling = std::mem::replace(&mut self.was_active, next.is_some()) || !was_shown;
        if !self.session.is_busy() {
            self.schedule(next.or(is_settling.then_some(Duration::ZERO)).map_or(delay, |next| next.min(delay)));
        }
        Ok(())
    }

    /// Asks for any frame that is due, or else goes on with a slow one. Returns when to be called again.
    fn idle(&mut self) -> ControlFlow {
        let is_drawing = self.session.is_busy() && !self.is_hidden;
        if let Some(due) = self.next_frame.take_if(|due| is_drawing && self.has_news || *due <= Instant::now()) {
            self.due = Some(due);
            self.screen.window.request_redraw();
        } else if is_drawing && self.session.continue_frame() {
            self.has_unshown_frame = true;
            self.screen.window.request_redraw();
        }
        if is_drawing { ControlFlow::Poll } else { self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil) }
    }

    fn handle(&mut self, event: WindowEvent) -> Result<(), Diagnostic> {
        let response = self.egui.on_window_event(&self.screen.window, &event);
        match event {
            WindowEvent::RedrawRequested => return self.frame(),
            WindowEvent::DroppedFile(path) => self.session.open_dropped(path),
            WindowEvent::CloseRequested => self.session.leave(Leaving::ForGood),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            _ => {}
        }
        if response.repaint {
            self.has_news = true;
            self.schedule(Duration::ZERO);
        }
        Ok(())
    }
}

impl App {
    fn stop_if_failed(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Diagnostic>) {
        if outcome.is_err() {
            self.outcome = outcome;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(starting) = self.starting.take() {
            let outcome = starting.open(event_loop).map(|running| self.running = Some(running));
            self.stop_if_failed(event_loop, outcome);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        let Some(running) = &mut self.running else { return };
        if running.session.absorb_signals() {
            running.schedule(Duration::ZERO);
        }
        // A version that has compiled shows at once, whatever the frame rate.
        if running.session.absorb_reloads() {
            running.has_news |= running.session.has_faults();
            running.has_unshown_frame = false;
            running.screen.window.request_redraw();
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.running) {
            (WindowEvent::Destroyed, _) => event_loop.exit(),
            (event, Some(running)) => {
                let outcome = running.handle(event);
                self.stop_if_failed(event_loop, outcome);
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if interrupt::has_come() || self.running.as_ref().is_some_and(|running| running.session.has_ended) {
            // Not in `exiting`, which also follows the window's being destroyed, when it cannot be asked anything.
            self.running.iter().for_each(Running::remember);
            return event_loop.exit();
        }
        if let Some(running) = self.running.take_if(|running| running.screen.gpu.loss().is_some()) {
            let outcome = running.reopen_device().map(|running| self.running = Some(running));
            self.stop_if_failed(event_loop, outcome);
        }
        event_loop.set_control_flow(self.running.as_mut().map_or(ControlFlow::Wait, Running::idle));
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.running = None;
    }
}
