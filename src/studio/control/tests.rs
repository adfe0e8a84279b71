use std::collections::BTreeMap;
use std::net::UdpSocket;
use std::sync::mpsc;

use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use super::{Bindings, Controllers, Signal};
use crate::project::load::{Loader, Request};
use crate::project::params::Params;
use crate::testing::Folder;

const SOURCE: &str = "uniform float speed = 2.0; // 0..10
uniform vec3 tint = vec3(0); // color
uniform int mode = 0; // 0=Off, 5=Some, 7=All; how much
uniform bool flash; // trigger
void mainImage(out vec4 c, vec2 p) { c = vec4(speed, tint.g, mode, flash); }";

fn params() -> Params {
    let folder = Folder::new(&[("a.glsl", SOURCE)]);
    let program = Loader::default().load(&Request::path(folder.root())).unwrap();
    let mut params = Params::default();
    params.reload(&program.params);
    params
}

/// Returns speed, the three numbers of tint, mode and flash.
fn values(params: &Params) -> Vec<f64> {
    params.list().iter().flat_map(|param| params.value(param)).copied().collect()
}

fn packet(address: &str, arguments: Vec<OscType>) -> Vec<u8> {
    let message = OscPacket::Message(OscMessage { addr: address.into(), args: arguments });
    rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content: vec![message] })).unwrap()
}

#[test]
fn osc_sets_parameters_by_name_and_survives_rubbish() {
    let (wake, woken) = mpsc::channel();
    let mut controllers = Controllers::new(move || _ = wake.send(()));
    let address = controllers.listen_for_osc(([127, 0, 0, 1], 0).into()).unwrap();
    let mut nested = Vec::new();
    for _ in 0..3000 {
        nested = [b"#bundle\0\0\0\0\0\0\0\0\x01", &(nested.len() as u32).to_be_bytes()[..], &nested].concat();
    }
    let rubbish = [b"rubbish".to_vec(), nested, packet("/speed", vec![f32::NAN.into()])];
    let signals = [
        packet("/unknown", vec![1.into()]),
        packet("/tint/99", vec![1.into()]),
        packet("/speed", vec![12.5f32.into()]),
        packet("/tint/1", vec![0.5f64.into()]),
        packet("/mode", vec![4.9f32.into()]),
        packet("/flash", Vec::new()),
    ];
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    for packet in rubbish.iter().chain(&signals) {
        socket.send_to(packet, address).unwrap();
    }
    for _ in &signals {
        woken.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
    }
    let mut params = params();
    for signal in controllers.take_signals() {
        Bindings::default().apply(&signal, &mut params);
    }
    assert_eq!(values(&params), [12.5, 0.0, 0.5, 0.0, 5.0, 1.0]);
}

#[test]
fn a_learnt_control_spans_the_range_and_is_a_change_until_the_file_has_it() {
    let mut params = params();
    let mut bindings = Bindings::default();
    let mut saved = BTreeMap::from([("mode".to_owned(), "bend 2".to_owned())]);
    bindings.set_saved(saved.clone());
    for (slot, message) in [
        (Some("speed"), [0xb0, 74, 0]),
        (Some("tint/1"), [0x99, 36, 127]),
        (None, [0xb0, 74, 127]),
        (None, [0xb1, 74, 9]),
        (None, [0xe1, 0, 64]),
    ] {
        bindings.learning = slot.map(String::from);
        bindings.apply(&Signal::from_midi(&message).unwrap(), &mut params);
    }
    assert_eq!(values(&params), [10.0, 0.0, 1.0, 0.0, 5.0, 0.0]);
    assert_eq!(bindings.changes().keys().collect::<Vec<_>>(), ["speed", "tint/1"]);

    saved.insert("speed".into(), "cc 1 74".into());
    bindings.set_saved(saved);
    assert_eq!(bindings.changes().keys().collect::<Vec<_>>(), ["tint/1"]);
    assert_eq!(bindings.control("tint/1"), Some("note 10 36"));
}
