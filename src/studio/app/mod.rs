//! The program's windows: winit's event loop around a workbench.
//!
//! - Only this folder knows of winit. All that can be tested without a display is elsewhere.
//! - The sketch advances in a *turn*, which a timer or an event starts. A redraw only paints what the last turn made,
//!   so a window that gets no redraws keeps its clock and its sound.
//! - The device is opened here and handed to each [`Screen`], since the main window and the output window share it.

mod alarm;
mod main_window;
mod output_window;
mod pacer;
mod platform;
mod screen;

use std::cell::RefCell;
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::Instant;

use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::{Window, WindowId};

use crate::base::diagnostic::{Diagnostic, report};
use crate::base::files::cache_folder;
use crate::base::panics;
use crate::project::load::Request;
use crate::runtime::live::{Live, Reloader};
use crate::runtime::render::{self, Gpu};
use crate::shader::keep_glsl_in;
use crate::studio::control::Controllers;
use crate::studio::interrupt;
use crate::studio::memory::{MemoryFile, Remembered};
use crate::studio::session::{Session, SessionParts, for_window};
use crate::studio::set::{CueButton, Set, SetParts};
use crate::studio::ui::{OutputPlace, Panels, Scale};
use crate::studio::unsaved::journal::{self, Journal};
use crate::studio::workbench::Workbench;
use alarm::Alarm;
use main_window::{MainWindow, Sizing};
use screen::{BareSurface, Screen};

const USUAL_SIZE: [u32; 2] = [1280, 720];
/// A remembered size is kept between these, so that the window can always be found and used.
const SHORTEST_REMEMBERED_SIDE: u32 = 240;
const LONGEST_REMEMBERED_SIDE: u32 = 8192;

/// What the command line asks of the window.
pub struct Launch {
    pub request: Request,
    /// These are the further sketches of a set.
    pub others: Vec<Request>,
    pub output: Option<OutputPlace>,
    pub fade_secs: f64,
    pub cue_buttons: Vec<CueButton>,
    pub assignments: Vec<(String, String)>,
    pub size_px: Option<[u32; 2]>,
    pub hides_panels: bool,
    pub shows_gallery: bool,
    pub is_paused: bool,
    pub is_muted: bool,
    pub history_bytes: u64,
    pub scale: Scale,
    pub max_fps: Option<f64>,
    pub osc_address: Option<SocketAddr>,
}

/// Why another thread has woken the event loop.
#[derive(Clone, Debug)]
enum Wake {
    /// There is a reload, a controller's signal or an interrupt.
    News,
    /// A turn is overdue.
    Alarm,
    ScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

/// Wakes the event loop from any thread. Threads start before there is one, and until then this does nothing.
#[derive(Clone, Default)]
struct Waker(Arc<OnceLock<EventLoopProxy<Wake>>>);

impl Waker {
    fn sending(&self, wake: Wake) -> impl Fn() + Send + Sync + use<> {
        let proxy = self.0.clone();
        move || {
            if let Some(proxy) = proxy.get() {
                _ = proxy.send_event(wake.clone());
            }
        }
    }
}

/// Runs until the window is closed.
pub fn run(launch: Launch) -> Result<(), Diagnostic> {
    if let Some(folder) = cache_folder("glsl") {
        keep_glsl_in(folder);
    }
    // Compiling the sketch, loading the drivers and opening the window all overlap.
    let waker = Waker::default();
    let reloader = Reloader::start(for_window(launch.request.clone()), waker.sending(Wake::News));
    let instance = std::thread::spawn(render::instance);
    let mut controllers = Controllers::new(waker.sending(Wake::News));
    if let Some(address) = launch.osc_address {
        let bound = controllers.listen_for_osc(address)?;
        report(&[Diagnostic::note_only(format!("listening for OSC on {bound}"))]);
    }
    interrupt::catch(waker.sending(Wake::News));
    let event_loop = platform::event_loop()?;
    _ = waker.0.set(event_loop.create_proxy());

    let alarm = cfg!(windows).then(|| Alarm::start(waker.sending(Wake::Alarm)));
    let mut app = App {
        phase: AppPhase::Starting(Box::new(Startup {
            launch,
            instance,
            reloader,
            controllers,
            waker,
            proxy: event_loop.create_proxy(),
        })),
        alarm,
        memory: MemoryFile::usual(),
        outcome: Ok(()),
    };
    // winit answers a lost X display with a panic.
    let ran = panics::contain(|| event_loop.run_app(&mut app).map_err(|cause| cause.to_string()));
    if let Err(cause) = ran.flatten() {
        let fault = Diagnostic::error("the window failed, perhaps because its display has gone").note(cause);
        return Err(fault.note("any unsaved work will be offered at the next start"));
    }
    app.outcome
}

/// What is under way before there can be a window.
struct Startup {
    launch: Launch,
    instance: JoinHandle<wgpu::Instance>,
    reloader: Reloader,
    controllers: Controllers,
    waker: Waker,
    proxy: EventLoopProxy<Wake>,
}

impl Startup {
    fn open(self, event_loop: &ActiveEventLoop, memory: &MemoryFile) -> Result<MainWindow, Diagnostic> {
        let Self { launch, instance, reloader, controllers, waker, proxy } = self;
        let remembered = memory.recall();
        let (window, sizing) = open_window(event_loop, launch.size_px, &remembered)?;
        // A screen reader's adapter must be attached before the window is first seen.
        let reader = accesskit_winit::Adapter::with_event_loop_proxy(event_loop, &window, proxy);
        window.set_visible(true);
        let instance = instance.join().map_err(|_| Diagnostic::error("the graphics driver failed to start"))?;
        let (gpu, screen) = open_device(instance, window.clone())?;

        let controllers = Rc::new(RefCell::new(controllers));
        let window_px = window.inner_size().into();
        let start_session = {
            let controllers = controllers.clone();
            let memory = memory.clone();
            let takes_drops = platform::takes_drops(&window);
            // The sketches of a set share the memory for going back in time.
            let history_bytes = launch.history_bytes / (1 + launch.others.len() as u64);
            move |gpu, reloader, assignments| {
                let mut live = Live::new(gpu, reloader, history_bytes);
                live.set_paused(launch.is_paused);
                live.set_muted(launch.is_muted);
                live.set_max_fps(launch.max_fps);
                let parts = SessionParts {
                    controllers: controllers.clone(),
                    journal: Journal::start(journal::usual_folder()),
                    memory: memory.clone(),
                    assignments,
                    scale: launch.scale,
                    window_px,
                    takes_drops,
                };
                Session::new(live, parts)
            }
        };
        let first = start_session(gpu, reloader, launch.assignments);
        let open_session = Box::new(move |request, gpu| {
            start_session(gpu, Reloader::start(for_window(request), waker.sending(Wake::News)), Vec::new())
        });
        let parts = SetParts {
            open_session,
            controllers,
            cue_buttons: launch.cue_buttons,
            fade_secs: launch.fade_secs,
            window_px,
        };
        let mut set = Set::new(first, parts);
        for request in launch.others {
            set.add(request)?;
        }

        let mut panels = Panels::default();
        panels.layout = remembered.layout;
        panels.is_hidden = launch.hides_panels;
        if launch.shows_gallery {
            panels.welcome();
        }
        let mut main = MainWindow::new(window, screen, Workbench::new(set, panels), sizing, reader);
        main.place_output(event_loop, launch.output)?;
        Ok(main)
    }
}

fn open_window(
    event_loop: &ActiveEventLoop,
    stated_px: Option<[u32; 2]>,
    remembered: &Remembered,
) -> Result<(Arc<Window>, Sizing), Diagnostic> {
    let mut attributes = platform::window_attributes().with_visible(false);
    let sizing = if let Some(size_px) = stated_px {
        attributes = attributes.with_inner_size(PhysicalSize::<u32>::from(size_px));
        Sizing::Stated(size_px)
    } else {
        let size = remembered.window_size.unwrap_or(USUAL_SIZE);
        let size = size.map(|side| side.clamp(SHORTEST_REMEMBERED_SIDE, LONGEST_REMEMBERED_SIDE));
        attributes = attributes.with_inner_size(LogicalSize::<u32>::from(size)).with_maximized(remembered.is_maximized);
        Sizing::Chosen((!remembered.is_maximized).then_some(size))
    };
    let window = event_loop.create_window(attributes);
    let window = window.map_err(|cause| Diagnostic::error(format!("cannot open a window: {cause}")))?;
    Ok((Arc::new(window), sizing))
}

/// Opens a device that can draw in `window`, and a screen for that window.
fn open_device(instance: wgpu::Instance, window: Arc<Window>) -> Result<(Gpu, Screen), Diagnostic> {
    let surface = BareSurface::new(instance.clone(), window)?;
    let gpu = Gpu::open(&instance, Some(&surface.raw))?.with_saved_pipelines();
    Ok((gpu.clone(), Screen::new(surface, gpu)?))
}

enum AppPhase {
    Starting(Box<Startup>),
    Running(Box<MainWindow>),
    Ended,
}

struct App {
    phase: AppPhase,
    /// Only Windows needs one.
    alarm: Option<Alarm>,
    memory: MemoryFile,
    outcome: Result<(), Diagnostic>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, fault: Diagnostic) {
        self.outcome = Err(fault);
        event_loop.exit();
    }

    fn set_alarm(&self, due: Option<Instant>) {
        if let Some(alarm) = &self.alarm {
            alarm.set(due);
        }
    }

    /// Does whatever is due, and sets both timers for what comes next.
    fn go_on(&mut self, event_loop: &ActiveEventLoop) {
        self.set_alarm(None);
        let AppPhase::Running(main) = &mut self.phase else { return };
        if event_loop.exiting() {
            return;
        }
        if main.gpu().loss().is_some()
            && let Err(fault) = main.replace_device(|window| open_device(render::instance(), window))
        {
            return self.fail(event_loop, fault);
        }
        main.place_output_if_asked(event_loop);
        let due = main.turn_if_due();
        if interrupt::has_come() || main.workbench.session().has_ended() {
            return event_loop.exit();
        }
        self.set_alarm(due);
        event_loop.set_control_flow(match due {
            Some(due) if due <= Instant::now() => ControlFlow::Poll,
            Some(due) => ControlFlow::WaitUntil(due),
            None => ControlFlow::Wait,
        });
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match std::mem::replace(&mut self.phase, AppPhase::Ended) {
            AppPhase::Starting(startup) => match startup.open(event_loop, &self.memory) {
                Ok(main) => self.phase = AppPhase::Running(main.into()),
                Err(fault) => self.fail(event_loop, fault),
            },
            phase => self.phase = phase,
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        match (wake, &mut self.phase) {
            (Wake::News, AppPhase::Running(main)) => {
                main.note_wake();
                self.set_alarm(Some(Instant::now()));
            }
            (Wake::ScreenReader(event), AppPhase::Running(main)) => main.answer_screen_reader(event),
            (Wake::News | Wake::ScreenReader(_), _) => {}
            (Wake::Alarm, _) => self.go_on(event_loop),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        let AppPhase::Running(main) = &mut self.phase else { return };
        if event == WindowEvent::Destroyed && window == main.window.id() {
            return event_loop.exit();
        }
        if let Err(fault) = main.dispatch(window, event) {
            self.fail(event_loop, fault);
        }
        // While the system runs a loop of its own, `about_to_wait` does not follow.
        self.set_alarm(Some(Instant::now()));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.go_on(event_loop);
    }

    /// The surface must go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let AppPhase::Running(main) = std::mem::replace(&mut self.phase, AppPhase::Ended) {
            self.memory.update(|remembered| main.remember(remembered));
            main.workbench.set.close();
        }
    }
}
