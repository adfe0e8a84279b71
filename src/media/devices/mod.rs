//! The system's default speakers and microphone, kept open through unplugging.

#[cfg(feature = "devices")]
mod system;

use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

pub use system::{describe, listen, play};

use crate::base::diagnostic::Diagnostic;

/// A device that was lost is looked for this often.
const REOPEN_PAUSE: Duration = Duration::from_secs(1);

/// Which of the two sound devices is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundDevice {
    Speakers,
    Microphone,
}

/// How a device's samples are laid out. The channels of each moment lie together.
#[derive(Clone, Copy, Debug)]
pub struct DeviceFormat {
    pub channels: usize,
    pub rate: u32,
}

/// What wakes the thread that holds a stream.
enum ConnectionEvent {
    Lost(Diagnostic),
    Closed,
}

/// A stream calls this when it can no longer run.
pub type OnLoss = Box<dyn Fn(Diagnostic) + Send>;

/// A stream that is opened again whenever it is lost, until this is dropped. It lives on a thread of its own.
#[derive(Debug)]
pub struct Connection {
    events: mpsc::Sender<ConnectionEvent>,
    fault: Arc<Mutex<Option<Diagnostic>>>,
}

impl Connection {
    /// Calls `open` for the stream, and waits to see whether that works. If it does not, it is not tried again.
    pub fn open<S>(open: impl FnMut(OnLoss) -> Result<S, Diagnostic> + Send + 'static) -> Result<Self, Diagnostic> {
        Self::open_with_pause(REOPEN_PAUSE, open)
    }

    fn open_with_pause<S>(
        pause: Duration,
        mut open: impl FnMut(OnLoss) -> Result<S, Diagnostic> + Send + 'static,
    ) -> Result<Self, Diagnostic> {
        let (sender, events) = mpsc::channel();
        let (first_sender, first_outcome) = mpsc::channel();
        let connection = Self { events: sender.clone(), fault: Arc::default() };
        let fault = Arc::clone(&connection.fault);
        std::thread::spawn(move || {
            let mut open_stream = || {
                let sender = sender.clone();
                open(Box::new(move |cause| _ = sender.send(ConnectionEvent::Lost(cause))))
            };
            match open_stream() {
                Ok(stream) => {
                    _ = first_sender.send(Ok(()));
                    keep_open(stream, open_stream, &events, &fault, pause);
                }
                Err(cause) => _ = first_sender.send(Err(cause)),
            }
        });
        first_outcome.recv().unwrap_or_else(|_| Err(Diagnostic::error("the sound driver failed")))?;
        Ok(connection)
    }

    /// Returns why the stream is not running just now.
    pub fn fault(&self) -> Option<Diagnostic> {
        self.fault.lock().clone()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.events.send(ConnectionEvent::Closed);
    }
}

/// Holds `stream` and those that replace it, until the connection is closed.
fn keep_open<S>(
    mut stream: S,
    mut open_stream: impl FnMut() -> Result<S, Diagnostic>,
    events: &mpsc::Receiver<ConnectionEvent>,
    fault: &Mutex<Option<Diagnostic>>,
    pause: Duration,
) {
    while let Ok(ConnectionEvent::Lost(cause)) = events.recv() {
        drop(stream);
        *fault.lock() = Some(cause);
        stream = loop {
            match events.recv_timeout(pause) {
                // A dying stream can report its loss many times.
                Ok(ConnectionEvent::Lost(_)) => {}
                Ok(ConnectionEvent::Closed) => return,
                Err(_) => {
                    if let Ok(stream) = open_stream() {
                        break stream;
                    }
                }
            }
        };
        *fault.lock() = None;
    }
}

/// This stands in for the real module in a build that lacks it.
#[cfg(not(feature = "devices"))]
mod system {
    use std::time::Duration;

    use super::{DeviceFormat, OnLoss, SoundDevice};
    use crate::base::diagnostic::Diagnostic;

    pub fn play(_: impl FnMut(&mut [f32], DeviceFormat, Duration), _: OnLoss) -> Result<String, Diagnostic> {
        describe(SoundDevice::Speakers)
    }

    pub fn listen(_: impl FnMut(&[f32], DeviceFormat), _: OnLoss) -> Result<String, Diagnostic> {
        describe(SoundDevice::Microphone)
    }

    pub fn describe(device: SoundDevice) -> Result<String, Diagnostic> {
        Err(Diagnostic::without_devices(match device {
            SoundDevice::Speakers => "play sound",
            SoundDevice::Microphone => "use a microphone",
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One call to open a stream, which waits for the test to say how it ends.
    struct Attempt {
        on_loss: OnLoss,
        outcome: mpsc::Sender<Result<mpsc::Sender<()>, Diagnostic>>,
    }

    impl Attempt {
        /// Returns a channel that is cut when the stream is dropped.
        fn succeed(&self) -> mpsc::Receiver<()> {
            let (stream, dropped) = mpsc::channel();
            self.outcome.send(Ok(stream)).unwrap();
            dropped
        }
    }

    #[test]
    fn an_unplugged_device_is_reported_and_opened_again_until_the_connection_is_dropped() {
        let (sender, attempts) = mpsc::channel();
        let opening = std::thread::spawn(move || {
            Connection::open_with_pause(Duration::ZERO, move |on_loss| {
                let (outcome, answer) = mpsc::channel();
                sender.send(Attempt { on_loss, outcome }).unwrap();
                answer.recv().unwrap()
            })
        });
        let first = attempts.recv().unwrap();
        let first_stream = first.succeed();
        let connection = opening.join().unwrap().unwrap();
        assert_eq!(connection.fault(), None);

        (first.on_loss)(Diagnostic::error("unplugged"));
        attempts.recv().unwrap().outcome.send(Err(Diagnostic::error("still away"))).unwrap();
        let third = attempts.recv().unwrap();
        assert!(first_stream.recv().is_err());
        assert_eq!(connection.fault(), Some(Diagnostic::error("unplugged")));

        let third_stream = third.succeed();
        let fault = Arc::clone(&connection.fault);
        drop(connection);
        assert!(third_stream.recv().is_err());
        assert_eq!(*fault.lock(), None);
        assert!(attempts.recv().is_err());
    }

    #[test]
    fn a_device_that_never_opened_gives_its_reason() {
        let outcome = Connection::open(|_| Err::<(), _>(Diagnostic::error("none was found")));
        assert_eq!(outcome.err(), Some(Diagnostic::error("none was found")));
    }
}
