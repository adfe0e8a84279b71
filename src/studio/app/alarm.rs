//! Wakes the event loop when its own timer does not.
//!
//! While a title bar is dragged, Windows runs a loop of its own, in which winit's timer never fires. Events that are
//! sent to the loop still arrive, so those keep the picture and the sound going.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// The alarm is this late, so that it stays silent for as long as the event loop keeps time by itself.
const GRACE: Duration = Duration::from_millis(8);

/// A thread that rings once at the time that it was last set to.
pub struct Alarm(mpsc::Sender<Option<Instant>>);

impl Alarm {
    pub fn start(ring: impl Fn() + Send + 'static) -> Self {
        let (sender, settings) = mpsc::channel::<Option<Instant>>();
        std::thread::spawn(move || {
            let mut due = None;
            loop {
                let wait =
                    due.map_or(Duration::MAX, |due: Instant| due.saturating_duration_since(Instant::now()) + GRACE);
                match settings.recv_timeout(wait) {
                    Ok(setting) => due = setting,
                    Err(RecvTimeoutError::Timeout) => {
                        due = None;
                        ring();
                    }
                    Err(RecvTimeoutError::Disconnected) => return,
                }
            }
        });
        Self(sender)
    }

    /// `None` turns it off.
    pub fn set(&self, due: Option<Instant>) {
        _ = self.0.send(due);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_rings_once_for_the_time_that_was_set_last() {
        let (ring, rings) = mpsc::channel();
        let alarm = Alarm::start(move || ring.send(()).unwrap());
        alarm.set(Some(Instant::now() + Duration::from_secs(3600)));
        alarm.set(Some(Instant::now()));
        rings.recv_timeout(Duration::from_secs(60)).unwrap();
        drop(alarm);
        assert_eq!(rings.iter().count(), 0);
    }
}
