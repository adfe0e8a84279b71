//! The threads that watch a sketch's files and compile each new version.
//!
//! One thread watches and opens, so that versions are numbered in the order of the saves. Each version is then built on
//! a thread of its own, so a save never waits behind an earlier compile, and a later one can overtake it.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::watch::{Notice, Watcher};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::panics;
use crate::project::load::Request;
use crate::project::plan::Plan;
use crate::runtime::build::{BuiltSketch, OpenSketch, SketchBuilder, SketchOpener};
use crate::runtime::render::{BuildGoal, Gpu};
use crate::runtime::threads;
use crate::shader::rest_glsl;

/// After this long with no save, passes that were shown with live numbers are compiled in full.
const EDITING_RESTS_AFTER: Duration = Duration::from_millis(400);
/// While this many versions are with the driver, only the newest of those that follow waits its turn.
const MOST_BUILDS_AT_ONCE: usize = 3;
/// A sketch that has lost the device this often is not tried again until it changes.
const MOST_LOSSES: u32 = 2;

/// This says which version of a sketch a report is about.
#[derive(Clone)]
pub struct Revision {
    /// A later save has a higher number.
    pub number: u64,
    /// The version answers every [`Reloader::load`] up to this one.
    pub ticket: u64,
    pub request: Arc<Request>,
    /// The first sign of the change came then.
    pub began: Instant,
}

/// A report is something that the reloader has to tell.
pub enum Report {
    /// The version has gone to the driver.
    Compiling(Revision),
    Loaded {
        revision: Revision,
        gpu: Gpu,
        outcome: Result<BuiltSketch, Faults>,
    },
    /// This is a version that was loaded before, now compiled in full and ready for number edits.
    Refined {
        revision: Revision,
        gpu: Gpu,
        sketch: BuiltSketch,
    },
    /// These are the errors of the passes that the version does not run.
    Unread {
        revision: Revision,
        warnings: Vec<Diagnostic>,
    },
}

enum Message {
    Load {
        request: Arc<Request>,
        ticket: u64,
    },
    Changed(Notice),
    Device(Gpu),
    /// A build has ended. It hands back the version if that was good.
    Built(Option<Version>),
    Stop,
}

/// The reloader is the frame loop's end of the threads.
pub struct Reloader {
    request: Request,
    ticket: u64,
    messages: mpsc::Sender<Message>,
    reports: mpsc::Receiver<Report>,
}

impl Reloader {
    /// Opening starts at once, and building follows [`Self::use_device`]. `wake` is called after each report.
    pub fn start(request: Request, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let send = Arc::new(move |report| {
            _ = outbox.send(report);
            wake();
        });
        let first_request = Arc::new(request.clone());
        let own_messages = messages.clone();
        std::thread::spawn(move || Coordinator::new(first_request, own_messages, send).run(&inbox));
        Self { request, ticket: 0, messages, reports }
    }

    /// Returns what was last asked for.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Returns the number of the last [`Self::load`].
    pub fn ticket(&self) -> u64 {
        self.ticket
    }

    /// Gives the first device, or one that takes a lost one's place.
    pub fn use_device(&self, gpu: Gpu) {
        _ = self.messages.send(Message::Device(gpu));
    }

    pub fn load(&mut self, request: Request) {
        self.ticket += 1;
        self.request = request.clone();
        _ = self.messages.send(Message::Load { request: Arc::new(request), ticket: self.ticket });
    }

    pub fn poll(&self) -> Option<Report> {
        self.reports.try_recv().ok()
    }

    pub fn wait(&self) -> Option<Report> {
        self.reports.recv().ok()
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        _ = self.messages.send(Message::Stop);
    }
}

/// This is a version that has been opened.
#[derive(Clone)]
struct Version {
    revision: Revision,
    opened: OpenSketch,
}

type SendReport = Arc<dyn Fn(Report) + Send + Sync>;

/// This counts the devices that were lost while one plan was running.
#[derive(Default)]
struct Losses {
    plan: Arc<Plan>,
    count: u32,
}

/// A task is something that the coordinator does when no message is waiting.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Load,
    CheckUnread,
    Refine,
    Poll,
}

/// The coordinator is the thread that watches, opens, and starts the builds.
struct Coordinator {
    request: Arc<Request>,
    ticket: u64,
    last_number: u64,
    is_load_due: bool,
    opener: SketchOpener,
    watcher: Watcher,
    builder: Option<Arc<SketchBuilder>>,
    losses: Losses,
    builds_running: usize,
    waiting: Option<Version>,
    /// The passes that this version does not run have yet to be checked.
    unchecked: Option<Version>,
    /// The newest good version is refined at this time.
    unrefined: Option<(Version, Instant)>,
    is_refinement_cancelled: Arc<AtomicBool>,
    own_messages: mpsc::Sender<Message>,
    send: SendReport,
}

/// Runs a stage of a reload. A panic in it becomes a fault, so that the next save is still seen.
fn surviving<T>(stage: impl FnOnce() -> Result<T, Faults>) -> Result<T, Faults> {
    panics::contain(stage).unwrap_or_else(|cause| {
        let fault = Diagnostic::error("wetpaint failed while it was loading this sketch").note(cause);
        Err(fault
            .note("this is a fault in wetpaint; the last good version keeps running, and a save tries again")
            .into())
    })
}

impl Coordinator {
    fn new(request: Arc<Request>, own_messages: mpsc::Sender<Message>, send: SendReport) -> Self {
        let notices = own_messages.clone();
        Self {
            request,
            ticket: 0,
            last_number: 0,
            is_load_due: true,
            opener: SketchOpener::default(),
            watcher: Watcher::new(move |notice| _ = notices.send(Message::Changed(notice))),
            builder: None,
            losses: Losses::default(),
            builds_running: 0,
            waiting: None,
            unchecked: None,
            unrefined: None,
            is_refinement_cancelled: Arc::default(),
            own_messages,
            send,
        }
    }

    fn run(mut self, inbox: &mpsc::Receiver<Message>) {
        loop {
            let (due, task) = self.next_task();
            // Messages come first. While a number is dragged they come faster than they compile, and only the last matters.
            let is_overdue = task == Task::Load && !self.is_load_due && due <= Instant::now();
            let message =
                if is_overdue { None } else { inbox.recv_timeout(due.saturating_duration_since(Instant::now())).ok() };
            match (message, task) {
                (Some(Message::Stop), _) => return self.cancel_refinement(),
                (Some(message), _) => self.take(message),
                (None, Task::Load) => self.load(),
                (None, Task::CheckUnread) => self.check_unread(inbox),
                (None, Task::Refine) => self.refine(),
                (None, Task::Poll) => self.watcher.poll(),
            }
        }
    }

    /// Returns what is to be done next, and when.
    fn next_task(&self) -> (Instant, Task) {
        if self.is_load_due {
            return (Instant::now(), Task::Load);
        }
        if let Some(due) = self.watcher.change_rests_at() {
            return (due, Task::Load);
        }
        match &self.unrefined {
            _ if self.unchecked.is_some() && self.builder.is_some() && self.builds_running == 0 => {
                (Instant::now(), Task::CheckUnread)
            }
            Some((_, due)) if *due < self.watcher.next_poll_at() => (*due, Task::Refine),
            _ => (self.watcher.next_poll_at(), Task::Poll),
        }
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Load { request, ticket } => {
                self.request = request;
                self.ticket = ticket;
                self.is_load_due = true;
            }
            Message::Changed(notice) => self.watcher.note(notice),
            Message::Device(gpu) => {
                if self.builder.replace(Arc::new(SketchBuilder::new(gpu))).is_some() {
                    self.losses.count += 1;
                }
                self.cancel_refinement();
                // A version that was opened before there was a device needs only to be built.
                self.is_load_due |= self.waiting.is_none();
                self.build_if_free();
            }
            Message::Built(version) => {
                self.builds_running -= 1;
                if let Some(version) = version
                    && self.unrefined.as_ref().is_none_or(|(newer, _)| newer.revision.number < version.revision.number)
                {
                    self.unrefined = Some((version, Instant::now() + EDITING_RESTS_AFTER));
                }
                self.build_if_free();
            }
            Message::Stop => {}
        }
    }

    fn load(&mut self) {
        self.is_load_due = false;
        self.last_number += 1;
        let began = self.watcher.take_changes().unwrap_or_else(Instant::now);
        self.unchecked = None;
        let revision = Revision { number: self.last_number, ticket: self.ticket, request: self.request.clone(), began };

        match surviving(|| self.opener.open(&self.request)) {
            Ok(opened) => {
                self.cancel_refinement();
                self.waiting = Some(Version { revision, opened });
                self.unchecked.clone_from(&self.waiting);
                self.build_if_free();
            }
            Err(faults) => self.report_failure(revision, faults),
        }
        self.watcher.follow(&self.opener.dependencies());
    }

    /// The check gives way to any message, and is taken up again afterwards. What it has compiled by then is kept.
    fn check_unread(&mut self, inbox: &mpsc::Receiver<Message>) {
        let Some(version) = self.unchecked.take() else { return };
        let interruption = OnceCell::new();
        let is_superseded = || {
            if interruption.get().is_none()
                && let Ok(message) = inbox.try_recv()
            {
                _ = interruption.set(message);
            }
            interruption.get().is_some()
        };
        let checked =
            surviving(|| Ok(self.opener.check_unread(&version.revision.request, &version.opened, &is_superseded)));
        self.watcher.follow(&self.opener.dependencies());
        match interruption.into_inner() {
            Some(Message::Stop) => _ = self.own_messages.send(Message::Stop),
            Some(message) => {
                self.unchecked = Some(version);
                self.take(message);
            }
            None => {
                let warnings = checked.unwrap_or_else(|faults| faults.0);
                (self.send)(Report::Unread { revision: version.revision, warnings });
            }
        }
    }

    /// Before there is a device nobody is listening, and the sketch is loaded again when one comes.
    fn report_failure(&self, revision: Revision, faults: Faults) {
        if let Some(builder) = &self.builder {
            (self.send)(Report::Loaded { revision, gpu: builder.gpu.clone(), outcome: Err(faults) });
        }
    }

    fn build_if_free(&mut self) {
        let Some(builder) = self.builder.clone() else { return };
        if self.builds_running >= MOST_BUILDS_AT_ONCE {
            return;
        }
        let Some(version) = self.waiting.take() else { return };
        let revision = version.revision.clone();
        if self.losses.plan != version.opened.program.plan {
            self.losses = Losses { plan: version.opened.program.plan.clone(), count: 0 };
        }
        if self.losses.count >= MOST_LOSSES {
            let fault = Diagnostic::error("the graphics device keeps being lost while it runs this sketch");
            return self.report_failure(revision, fault.note("it will be tried again when it changes").into());
        }

        (self.send)(Report::Compiling(revision.clone()));
        let send = self.send.clone();
        let own_messages = self.own_messages.clone();
        let started = threads::with_deep_stack().spawn(move || {
            let outcome = surviving(|| builder.build(version.opened.clone(), BuildGoal::Soonest));
            let is_good = outcome.is_ok();
            send(Report::Loaded { revision: version.revision.clone(), gpu: builder.gpu.clone(), outcome });
            _ = own_messages.send(Message::Built(is_good.then_some(version)));
        });
        match started {
            Ok(_) => self.builds_running += 1,
            Err(cause) => {
                self.report_failure(revision, Diagnostic::error(format!("cannot start to compile: {cause}")).into())
            }
        }
    }

    fn cancel_refinement(&mut self) {
        self.unrefined = None;
        std::mem::take(&mut self.is_refinement_cancelled).store(true, Ordering::Relaxed);
    }

    /// A refinement only makes later edits quicker, so one that fails is not reported.
    fn refine(&mut self) {
        let Some(((version, _), builder)) = self.unrefined.take().zip(self.builder.clone()) else { return };
        let is_cancelled = self.is_refinement_cancelled.clone();
        let send = self.send.clone();
        _ = threads::with_deep_stack().spawn(move || {
            rest_glsl();
            let goal = BuildGoal::ReadyForEdits { is_cancelled: &is_cancelled };
            if let Ok(sketch) = surviving(|| builder.build(version.opened, goal)) {
                send(Report::Refined { revision: version.revision, gpu: builder.gpu.clone(), sketch });
                builder.gpu.save_pipelines();
            }
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_while_loading_is_a_fault_that_names_its_cause() {
        let faults = super::surviving::<()>(|| panic!("index {} is out of range", 7)).unwrap_err();
        assert!(faults.to_string().contains("index 7 is out of range"));
    }
}
