//! MIDI and OSC controllers, which move parameters, the pointer, the transport and the tempo.
//!
//! - No port is opened until the user or the sketch asks for it, and nothing is ever sent.
//! - The ports' threads only queue [`Signal`]s. [`Bindings`] turn those into values on the window's thread.

mod bindings;
#[cfg(any(feature = "devices", test))]
mod clock;
pub mod midi;
mod osc;
mod remote;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::Instant;

pub use bindings::{BindingChanges, Bindings, slot_name};
pub use remote::Remote;

use crate::base::diagnostic::Diagnostic;
use crate::runtime::input::WallBeat;

/// A flood of more signals than this between two frames is dropped.
const MOST_WAITING: usize = 4096;

/// This signal has the beats a minute and the count of a MIDI clock.
const CLOCK: &str = "clock";

/// One move of a knob, a key or a fader.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    /// This is `cc 1 74`, `note 10 36`, `bend 1`, `program 1`, `clock` or an OSC address.
    pub control: String,
    /// MIDI's values run from 0 to 1, but for a program's number and a clock's.
    pub values: Vec<f64>,
    /// It came at this instant, which can be a whole frame before the window takes it.
    pub at: Instant,
}

/// How a port's thread hands over a signal.
type Deliver = Arc<dyn Fn(Signal) + Send + Sync>;

/// The open ports, and the signals that have come from them.
pub struct Controllers {
    deliver: Deliver,
    signals: mpsc::Receiver<Signal>,
    osc_address: Option<SocketAddr>,
    /// This is `None` until MIDI has been tried.
    midi: Option<Result<midi::Listener, Diagnostic>>,
}

impl Controllers {
    /// `wake` is called after each signal.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, signals) = mpsc::sync_channel(MOST_WAITING);
        let deliver = Arc::new(move |signal| {
            if sender.try_send(signal).is_ok() {
                wake();
            }
        });
        Self { deliver, signals, osc_address: None, midi: None }
    }

    /// Returns the address that was bound, which differs from `address` if that has port 0.
    pub fn listen_for_osc(&mut self, address: SocketAddr) -> Result<SocketAddr, Diagnostic> {
        let bound = osc::listen(address, self.deliver.clone())
            .map_err(|cause| Diagnostic::error(format!("cannot listen for OSC on {address}: {cause}")))?;
        self.osc_address = Some(bound);
        Ok(bound)
    }

    pub fn osc_address(&self) -> Option<SocketAddr> {
        self.osc_address
    }

    /// Opens every MIDI input, now and as they are plugged in. A second call repeats the first one's outcome.
    pub fn listen_for_midi(&mut self) -> Result<(), Diagnostic> {
        match self.midi.get_or_insert_with(|| midi::listen(self.deliver.clone())) {
            Ok(_) => Ok(()),
            Err(fault) => Err(fault.clone()),
        }
    }

    pub fn take_signals(&self) -> Vec<Signal> {
        self.signals.try_iter().take(MOST_WAITING).collect()
    }
}

impl Signal {
    pub fn new(control: impl Into<String>, values: Vec<f64>) -> Self {
        Self { control: control.into(), values, at: Instant::now() }
    }

    #[cfg(any(feature = "devices", test))]
    pub fn from_clock(beat: WallBeat) -> Self {
        Self { control: CLOCK.into(), values: vec![beat.bpm, beat.beats], at: beat.at }
    }

    pub fn as_clock(&self) -> Option<WallBeat> {
        let (CLOCK, &[bpm, beats]) = (self.control.as_str(), &self.values[..]) else { return None };
        Some(WallBeat { at: self.at, beats, bpm })
    }

    /// Reads a MIDI message, if it is of a kind that can move a parameter.
    #[cfg(any(feature = "devices", test))]
    fn from_midi(message: &[u8]) -> Option<Self> {
        const NOTE_OFF: u8 = 0x8;
        const NOTE_ON: u8 = 0x9;
        const CONTROL_CHANGE: u8 = 0xb;
        const PROGRAM_CHANGE: u8 = 0xc;
        const PITCH_BEND: u8 = 0xe;

        if let &[status, number] = message
            && status >> 4 == PROGRAM_CHANGE
        {
            return Some(Self::new(format!("program {}", (status & 0x0f) + 1), vec![number.into()]));
        }
        let &[status, first, second] = message else { return None };
        let channel = (status & 0x0f) + 1;
        let level = f64::from(second) / 127.0;
        let (control, value) = match status >> 4 {
            NOTE_OFF => (format!("note {channel} {first}"), 0.0),
            NOTE_ON => (format!("note {channel} {first}"), level),
            CONTROL_CHANGE => (format!("cc {channel} {first}"), level),
            PITCH_BEND => (format!("bend {channel}"), (f64::from(first) + 128.0 * f64::from(second)) / 16383.0),
            _ => return None,
        };
        Some(Self::new(control, vec![value]))
    }
}
