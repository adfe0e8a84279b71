//! Open Sound Control over UDP. Nothing is ever sent.

use std::io;
use std::net::{SocketAddr, UdpSocket};

use rosc::{OscPacket, OscType};

use super::{Deliver, Signal};

/// Bundles nest, and the decoder recurses into each; this is room for as many as a packet can hold.
const STACK_BYTES: usize = 32 << 20;

/// Listens until the program ends. Returns the address that was bound.
pub fn listen(address: SocketAddr, deliver: Deliver) -> io::Result<SocketAddr> {
    let socket = UdpSocket::bind(address)?;
    let bound = socket.local_addr()?;
    std::thread::Builder::new().name("osc".into()).stack_size(STACK_BYTES).spawn(move || {
        let mut bytes = vec![0; 1 << 16];
        while let Ok(length) = socket.recv(&mut bytes) {
            rosc::decoder::decode_udp(&bytes[..length]).into_iter().for_each(|(_, packet)| unpack(packet, &deliver));
        }
    })?;
    Ok(bound)
}

fn unpack(packet: OscPacket, deliver: &Deliver) {
    match packet {
        OscPacket::Bundle(bundle) => bundle.content.into_iter().for_each(|packet| unpack(packet, deliver)),
        OscPacket::Message(message) => {
            let values: Vec<f64> = message.args.iter().flat_map(numbers).collect();
            if message.addr.starts_with('/') && values.iter().all(|value| (*value as f32).is_finite()) {
                // A message with no number is a button being pressed.
                deliver(Signal { control: message.addr, values: if values.is_empty() { vec![1.0] } else { values } });
            }
        }
    }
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
