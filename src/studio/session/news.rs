//! Knows when the panels would show something other than they last did, so that a window at rest draws nothing.

use std::time::Duration;

use super::capture::Capture;
use crate::runtime::live::Live;

/// A compile that is quicker than this is not mentioned, so that ordinary saves make nothing flicker.
const LONG_COMPILE: Duration = Duration::from_millis(400);

/// Returns how long the driver has been compiling, once that is long enough to mention.
pub fn long_compile(live: &Live) -> Option<Duration> {
    live.compiling_since().map(|since| since.elapsed()).filter(|spent| *spent > LONG_COMPILE)
}

/// The things that change by themselves, with no command to say so.
#[derive(Clone, Copy, Default, PartialEq)]
struct Readings {
    revision: u64,
    is_still: bool,
    reload_took: Option<Duration>,
    compile_secs: Option<u64>,
    export_percent: Option<u32>,
    repaint_percent: Option<u32>,
}

/// What has changed since the panels were last shown.
#[derive(Default)]
pub struct News {
    shown: Readings,
    is_announced: bool,
}

impl News {
    /// Notes a change that is not among the readings.
    pub fn announce(&mut self) {
        self.is_announced = true;
    }

    pub fn is_there(&self, live: &Live, capture: &Capture) -> bool {
        self.is_announced || self.shown != self.read(live, capture)
    }

    pub fn mark_shown(&mut self, live: &Live, capture: &Capture) {
        self.shown = self.read(live, capture);
        self.is_announced = false;
    }

    fn read(&self, live: &Live, capture: &Capture) -> Readings {
        let mut readings = self.shown;
        // A frame that is part drawn is no news until it is whole.
        let playback = live.playback();
        if !playback.engine().is_busy() {
            readings.revision = playback.engine().revision();
            readings.is_still = playback.is_still();
        }
        readings.reload_took = live.reload_took();
        readings.compile_secs = long_compile(live).map(|spent| spent.as_secs());
        readings.export_percent = capture.export_progress().map(|progress| (100.0 * progress.done_share) as u32);
        readings.repaint_percent = live.repaint_state().done_share.map(|share| (100.0 * share) as u32);
        readings
    }
}
