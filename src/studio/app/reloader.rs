//! The thread that watches and compiles. It works on one version at a time, so results cannot arrive out of order.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::project::load::{Program, Request};
use crate::runtime::engine::{Build, Builder};
use crate::runtime::render::{Gpu, Haste};
use crate::runtime::watch::{Notice, Watcher};

/// After this long with no save, passes that were shown by their live twins are compiled in full.
const EDITING_RESTS_AFTER: Duration = Duration::from_millis(400);

pub struct Reloaded {
    pub gpu: Gpu,
    pub request: Request,
    pub outcome: Result<Build, Faults>,
    /// The first sign of the change; absent for a version that only refines the last.
    pub began: Option<Instant>,
    /// Why saves may go unseen.
    pub watch_fault: Option<Diagnostic>,
}

enum Message {
    Load(Box<Request>),
    Changed(Notice),
    Device(Gpu),
    Stop,
}

pub struct Reloader {
    inbox: mpsc::Sender<Message>,
    results: mpsc::Receiver<Reloaded>,
}

impl Reloader {
    /// Compiling starts at once, and pipelines follow [`Self::use_device`]. `wake` is called after each result.
    pub fn start(request: Request, wake: impl Fn() + Send + 'static) -> Self {
        let ((inbox, messages), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let notices = inbox.clone();
        std::thread::spawn(move || {
            let watcher = Watcher::new(move |notice| _ = notices.send(Message::Changed(notice)));
            let mut worker = Worker { builder: Builder::default(), request, watcher, gpu: None, unrefined: None };
            let mut job = Some(Job::Load);
            while let Some(due) = job {
                if let Some(reloaded) = worker.run(due) {
                    _ = outbox.send(reloaded);
                    wake();
                }
                job = worker.next_job(&messages);
            }
        });
        Self { inbox, results }
    }

    /// Gives the first device, or one that takes a lost one's place.
    pub fn use_device(&self, gpu: Gpu) {
        _ = self.inbox.send(Message::Device(gpu));
    }

    pub fn load(&self, request: Request) {
        _ = self.inbox.send(Message::Load(request.into()));
    }

    pub fn results(&self) -> impl Iterator<Item = Reloaded> {
        self.results.try_iter()
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        _ = self.inbox.send(Message::Stop);
    }
}

enum Job {
    Load,
    Refine(Arc<Program>),
}

struct Worker {
    builder: Builder,
    request: Request,
    watcher: Result<Watcher, Diagnostic>,
    gpu: Option<Gpu>,
    /// The running program, and when to compile it in full and ready it for number edits.
    unrefined: Option<(Arc<Program>, Instant)>,
}

impl Worker {
    /// Nothing is reported before there is a device; what has compiled by then is kept.
    fn run(&mut self, job: Job) -> Option<Reloaded> {
        let (program, haste, began) = match job {
            Job::Refine(program) => (Ok(program), Haste::PrepareForEdits, None),
            Job::Load => {
                let began = self.watcher.as_mut().ok().and_then(Watcher::take_changes).unwrap_or_else(Instant::now);
                (self.builder.load(&self.request), Haste::ShowSoonest, Some(began))
            }
        };
        let outcome = self.gpu.as_ref().map(|gpu| program.and_then(|program| self.builder.build(program, gpu, haste)));
        if let Some(Ok(build)) = outcome.as_ref().filter(|_| began.is_some()) {
            self.unrefined = Some((build.program.clone(), Instant::now() + EDITING_RESTS_AFTER));
        }
        self.gpu.iter().filter(|_| began.is_none()).for_each(Gpu::save_pipelines);
        let watching = self
            .watcher
            .as_mut()
            .map_err(|fault| fault.clone())
            .and_then(|watcher| watcher.follow(&self.builder.dependencies()));
        Some(Reloaded {
            gpu: self.gpu.clone()?,
            request: self.request.clone(),
            outcome: outcome?,
            began,
            watch_fault: watching.err(),
        })
    }

    /// Waits until there is something to do; nothing means stop.
    fn next_job(&mut self, messages: &mpsc::Receiver<Message>) -> Option<Job> {
        // While a number is dragged, requests come faster than they compile, and only the newest matters.
        let mut is_asked = false;
        loop {
            let change_rests = self.watcher.as_ref().ok().and_then(Watcher::deadline);
            let message = match change_rests.or(self.unrefined.as_ref().map(|(_, due)| *due)) {
                _ if is_asked => match messages.try_recv() {
                    Ok(message) => message,
                    Err(_) => return Some(Job::Load),
                },
                None => messages.recv().ok()?,
                Some(deadline) => match deadline
                    .checked_duration_since(Instant::now())
                    .and_then(|wait| messages.recv_timeout(wait).ok())
                {
                    Some(message) => message,
                    None if change_rests.is_some() => return Some(Job::Load),
                    None => return self.unrefined.take().map(|(program, _)| Job::Refine(program)),
                },
            };
            match message {
                Message::Changed(notice) => {
                    if let Ok(watcher) = &mut self.watcher {
                        watcher.note(notice);
                    }
                    continue;
                }
                Message::Load(request) => (self.request, self.unrefined) = (*request, None),
                Message::Device(gpu) => (self.gpu, self.unrefined) = (Some(gpu), None),
                Message::Stop => return None,
            }
            is_asked = true;
        }
    }
}
