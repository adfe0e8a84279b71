//! MIDI and OSC move parameters.

mod bindings;
mod midi;
mod osc;

use std::net::SocketAddr;
use std::sync::{Arc, mpsc};

pub use bindings::{Bindings, slot_name};

use crate::base::diagnostic::Diagnostic;

/// A flood beyond this many, between two frames, is dropped.
const MOST_WAITING: usize = 4096;

/// One move of a knob, a key or a fader.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    /// `cc 1 74`, `note 10 36`, `bend 1` or an OSC address.
    pub control: String,
    /// From 0 to 1 for MIDI.
    pub values: Vec<f64>,
}

type Deliver = Arc<dyn Fn(Signal) + Send + Sync>;

/// The open ports. None is open until it is asked for.
pub struct Controllers {
    deliver: Deliver,
    signals: mpsc::Receiver<Signal>,
    pub osc: Option<SocketAddr>,
    midi: Option<Result<midi::Listener, Diagnostic>>,
}

impl Controllers {
    /// `wake` is called after each signal.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, signals) = mpsc::sync_channel(MOST_WAITING);
        let deliver = Arc::new(move |signal| sender.try_send(signal).into_iter().for_each(|()| wake()));
        Self { deliver, signals, osc: None, midi: None }
    }

    pub fn listen_for_osc(&mut self, address: SocketAddr) -> Result<(), Diagnostic> {
        let bound = osc::listen(address, self.deliver.clone());
        self.osc =
            Some(bound.map_err(|cause| Diagnostic::error(format!("cannot listen for OSC on {address}: {cause}")))?);
        Ok(())
    }

    /// Opens every MIDI input, now and as they are plugged in, unless that has been tried.
    pub fn listen_for_midi(&mut self) -> Result<(), &Diagnostic> {
        self.midi.get_or_insert_with(|| midi::listen(self.deliver.clone())).as_ref().map(drop)
    }

    pub fn signals(&self) -> impl Iterator<Item = Signal> {
        self.signals.try_iter().take(MOST_WAITING)
    }
}

impl Signal {
    /// The signal in a MIDI message, if it is of a kind that can move a parameter.
    pub fn from_midi(message: &[u8]) -> Option<Self> {
        let &[status, first, second] = message else { return None };
        let (channel, level) = ((status & 0x0f) + 1, f64::from(second) / 127.0);
        let (control, value) = match status >> 4 {
            0x8 => (format!("note {channel} {first}"), 0.0),
            0x9 => (format!("note {channel} {first}"), level),
            0xb => (format!("cc {channel} {first}"), level),
            0xe => (format!("bend {channel}"), (f64::from(first) + 128.0 * f64::from(second)) / 16383.0),
            _ => return None,
        };
        Some(Self { control, values: vec![value] })
    }
}
