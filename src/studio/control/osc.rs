//! Open Sound Control over UDP.

use std::io;
use std::net::{SocketAddr, UdpSocket};

use rosc::{OscMessage, OscPacket, OscType};

use super::{Deliver, Signal};

/// Bundles nest, and the decoder recurses into each. This is room for as many as a packet can hold.
const STACK_BYTES: usize = 32 << 20;
const LARGEST_PACKET_BYTES: usize = 1 << 16;

/// Listens until the program ends, and returns the address that was bound.
pub fn listen(address: SocketAddr, deliver: Deliver) -> io::Result<SocketAddr> {
    let socket = UdpSocket::bind(address)?;
    let bound = socket.local_addr()?;
    std::thread::Builder::new().name("osc".into()).stack_size(STACK_BYTES).spawn(move || {
        let mut bytes = vec![0; LARGEST_PACKET_BYTES];
        while let Ok(length) = socket.recv(&mut bytes) {
            if let Ok((_, packet)) = rosc::decoder::decode_udp(&bytes[..length]) {
                unpack(packet, &deliver);
            }
        }
    })?;
    Ok(bound)
}

fn unpack(packet: OscPacket, deliver: &Deliver) {
    match packet {
        OscPacket::Bundle(bundle) => {
            for packet in bundle.content {
                unpack(packet, deliver);
            }
        }
        OscPacket::Message(message) => {
            if let Some(signal) = signal_in(message) {
                deliver(signal);
            }
        }
    }
}

fn signal_in(message: OscMessage) -> Option<Signal> {
    let mut values: Vec<f64> = message.args.iter().flat_map(numbers).collect();
    if !message.addr.starts_with('/') || values.iter().any(|value| !(*value as f32).is_finite()) {
        return None;
    }
    // A message with no number is a button being pressed.
    if values.is_empty() {
        values.push(1.0);
    }
    Some(Signal::new(message.addr, values))
}

fn numbers(argument: &OscType) -> Vec<f64> {
    match argument {
        OscType::Int(number) => vec![(*number).into()],
        OscType::Long(number) => vec![*number as f64],
        OscType::Float(number) => vec![(*number).into()],
        OscType::Double(number) => vec![*number],
        OscType::Bool(flag) => vec![u8::from(*flag).into()],
        OscType::Color(color) => {
            [color.red, color.green, color.blue, color.alpha].map(|byte| f64::from(byte) / 255.0).into()
        }
        OscType::Array(array) => array.content.iter().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}
