//! The system's MIDI inputs.

pub use ports::{listen, port_names};

/// Keeps the ports open until it is dropped.
pub type Listener = std::sync::mpsc::Sender<()>;

#[cfg(not(feature = "devices"))]
mod ports {
    use super::Listener;
    use crate::base::diagnostic::Diagnostic;
    use crate::studio::control::Deliver;

    pub fn listen(_: Deliver) -> Result<Listener, Diagnostic> {
        Err(Diagnostic::without_devices("use MIDI"))
    }

    pub fn port_names() -> Result<Vec<String>, Diagnostic> {
        Err(Diagnostic::without_devices("use MIDI"))
    }
}

#[cfg(feature = "devices")]
mod ports {
    use std::collections::HashMap;
    use std::sync::mpsc::{self, RecvTimeoutError};
    use std::time::{Duration, Instant};

    use midir::{MidiInput, MidiInputConnection, MidiInputPort};

    use super::Listener;
    use crate::base::diagnostic::Diagnostic;
    use crate::studio::control::clock::MidiClock;
    use crate::studio::control::{Deliver, Signal};

    const CLIENT_NAME: &str = "wetpaint";
    const LOOK_FOR_PORTS_EVERY: Duration = Duration::from_secs(2);

    /// What tells one port from another. On Windows the ports of one controller share an id, and differ in name.
    #[derive(PartialEq, Eq, Hash)]
    struct PortKey {
        id: String,
        name: String,
    }

    type Connections = HashMap<PortKey, MidiInputConnection<()>>;

    fn client() -> Result<MidiInput, Diagnostic> {
        MidiInput::new(CLIENT_NAME).map_err(|cause| Diagnostic::error(format!("cannot use MIDI: {cause}")))
    }

    fn connect(port: &MidiInputPort, deliver: Deliver) -> Option<MidiInputConnection<()>> {
        let mut clock = MidiClock::default();
        let receive = move |_, message: &[u8], (): &mut ()| {
            let beat = clock.take(message, Instant::now());
            if let Some(signal) = beat.map(Signal::from_clock).or_else(|| Signal::from_midi(message)) {
                deliver(signal);
            }
        };
        client().ok()?.connect(port, CLIENT_NAME, receive, ()).ok()
    }

    /// Opens the ports that are new, and closes those that have gone.
    fn reconnect(system: &MidiInput, mut old: Connections, deliver: &Deliver) -> Connections {
        let mut connections = Connections::new();
        for port in system.ports() {
            let key = PortKey { id: port.id(), name: system.port_name(&port).unwrap_or_default() };
            if let Some(connection) = old.remove(&key).or_else(|| connect(&port, deliver.clone())) {
                connections.insert(key, connection);
            }
        }
        connections
    }

    /// Delivers what every input sends, including inputs that are plugged in later.
    pub fn listen(deliver: Deliver) -> Result<Listener, Diagnostic> {
        let system = client()?;
        let (listener, dropped) = mpsc::channel();
        std::thread::spawn(move || {
            let mut connections = reconnect(&system, Connections::new(), &deliver);
            while dropped.recv_timeout(LOOK_FOR_PORTS_EVERY) == Err(RecvTimeoutError::Timeout) {
                connections = reconnect(&system, connections, &deliver);
            }
        });
        Ok(listener)
    }

    /// Lists the inputs without opening them.
    pub fn port_names() -> Result<Vec<String>, Diagnostic> {
        let system = client()?;
        Ok(system.ports().iter().filter_map(|port| system.port_name(port).ok()).collect())
    }
}
