//! The system's MIDI inputs.

use super::Deliver;
use crate::base::diagnostic::Diagnostic;

/// The ports close when this is dropped.
pub type Listener = std::sync::mpsc::Sender<()>;

#[cfg(not(feature = "devices"))]
pub fn listen(_: Deliver) -> Result<Listener, Diagnostic> {
    Err(Diagnostic::without_devices("use MIDI"))
}

#[cfg(feature = "devices")]
pub fn listen(deliver: Deliver) -> Result<Listener, Diagnostic> {
    use std::collections::HashMap;
    use std::sync::mpsc;

    use midir::MidiInput;

    const NAME: &str = "wetpaint";
    const LOOK_FOR_NEW_PORTS: std::time::Duration = std::time::Duration::from_secs(2);

    let system = MidiInput::new(NAME).map_err(|cause| Diagnostic::error(format!("cannot use MIDI: {cause}")))?;
    let (listener, dropped) = mpsc::channel();
    std::thread::spawn(move || {
        let connect = |port: &midir::MidiInputPort| {
            let deliver = deliver.clone();
            let receive =
                move |_, message: &[u8], (): &mut ()| super::Signal::from_midi(message).into_iter().for_each(&*deliver);
            MidiInput::new(NAME).ok()?.connect(port, NAME, receive, ()).ok()
        };
        let mut open = HashMap::new();
        loop {
            let kept =
                |port: midir::MidiInputPort| Some((port.id(), open.remove(&port.id()).or_else(|| connect(&port))?));
            open = system.ports().into_iter().filter_map(kept).collect();
            if dropped.recv_timeout(LOOK_FOR_NEW_PORTS) != Err(mpsc::RecvTimeoutError::Timeout) {
                return;
            }
        }
    });
    Ok(listener)
}
