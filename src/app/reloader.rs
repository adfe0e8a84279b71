//! The thread that watches and compiles. It works on one version at a time, so results cannot arrive out of order.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use crate::diagnostic::{Diagnostic, Faults};
use crate::engine::{Build, Builder};
use crate::load::Request;
use crate::render::Gpu;
use crate::watch::{Notice, Watcher};

pub struct Reloaded {
    pub request: Request,
    pub outcome: Result<Build, Faults>,
    /// From the first sign of the change.
    pub took: Duration,
    /// Why saves may go unseen.
    pub watch_fault: Option<Diagnostic>,
}

enum Message {
    Load(Request),
    Changed(Notice),
    Stop,
}

pub struct Reloader {
    inbox: mpsc::Sender<Message>,
    results: mpsc::Receiver<Reloaded>,
}

impl Reloader {
    /// Compiling starts at once, and waits for `gpu` only to make pipelines. `wake` is called after each result.
    pub fn start(request: Request, gpu: Arc<OnceLock<Gpu>>, wake: impl Fn() + Send + 'static) -> Self {
        let ((inbox, messages), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let notices = inbox.clone();
        std::thread::spawn(move || {
            let mut watcher = Watcher::new(move |notice| _ = notices.send(Message::Changed(notice)));
            let (mut builder, mut request) = (Builder::default(), request);
            loop {
                let began = watcher.as_mut().ok().and_then(Watcher::take_changes).unwrap_or_else(Instant::now);
                let outcome = builder.build(&request, || Ok(gpu.wait().clone())).map(|(build, _)| build);
                let took = began.elapsed();
                let watching = watcher
                    .as_mut()
                    .map_err(|fault| fault.clone())
                    .and_then(|watcher| watcher.follow(&builder.dependencies()));
                _ = outbox.send(Reloaded { request: request.clone(), outcome, took, watch_fault: watching.err() });
                wake();
                match wait_for_reason(&messages, watcher.as_mut().ok(), &request) {
                    Some(next) => request = next,
                    None => break,
                }
            }
        });
        Self { inbox, results }
    }

    pub fn load(&self, request: Request) {
        _ = self.inbox.send(Message::Load(request));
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

/// Returns what to load next, once there is a reason to; nothing means stop.
fn wait_for_reason(
    messages: &mpsc::Receiver<Message>,
    mut watcher: Option<&mut Watcher>,
    request: &Request,
) -> Option<Request> {
    loop {
        let message = match watcher.as_ref().and_then(|watcher| watcher.deadline()) {
            None => messages.recv().ok()?,
            Some(deadline) => {
                match deadline.checked_duration_since(Instant::now()).and_then(|wait| messages.recv_timeout(wait).ok())
                {
                    Some(message) => message,
                    None => return Some(request.clone()),
                }
            }
        };
        match (message, &mut watcher) {
            (Message::Load(request), _) => return Some(request),
            (Message::Changed(notice), Some(watcher)) => watcher.note(notice),
            (Message::Changed(_), None) => {}
            (Message::Stop, _) => return None,
        }
    }
}
