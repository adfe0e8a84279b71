//! MIDI, OSC and recorded parameters.

use std::net::UdpSocket;
use std::sync::mpsc;
use std::time::Duration;

use crate::project::sketch::settings;
use crate::studio::control::{Bindings, Controllers, Signal};
use rosc::{OscBundle, OscMessage, OscPacket, OscType};

use crate::testing::*;

const SOURCE: &str = "uniform float speed = 2.0; // 0..10
uniform vec3 tint = vec3(0); // color
uniform int mode = 0; // 0=Off, 5=Some, 7=All; how much
uniform bool flash; // trigger
void mainImage(out vec4 c, vec2 p) { c = vec4(speed, tint.g, mode, flash); }";

pub fn osc(address: &str, arguments: Vec<OscType>) -> Vec<u8> {
    let message = OscPacket::Message(OscMessage { addr: address.into(), args: arguments });
    rosc::encoder::encode(&OscPacket::Bundle(OscBundle { timetag: (0, 1).into(), content: vec![message] })).unwrap()
}

#[test]
fn osc_sets_parameters_by_name_and_survives_rubbish() {
    let (mut player, mut bindings) = (Folder::new(&[("a.glsl", SOURCE)]).play([1, 1]), Bindings::default());
    let (wake, woken) = mpsc::channel();
    let mut controllers = Controllers::new(move || _ = wake.send(()));
    controllers.listen_for_osc(([127, 0, 0, 1], 0).into()).unwrap();
    let deep = (0..3000).fold(Vec::new(), |inner: Vec<u8>, _| {
        [b"#bundle\0\0\0\0\0\0\0\0\x01", &(inner.len() as u32).to_be_bytes()[..], &inner].concat()
    });
    let packets = [
        b"rubbish".to_vec(),
        deep,
        osc("/speed", vec![f32::NAN.into()]),
        osc("/unknown", vec![1.into()]),
        osc("/tint/99", vec![1.into()]),
        osc("/speed", vec![12.5f32.into()]),
        osc("/tint/1", vec![0.5f64.into()]),
        osc("/mode", vec![4.9f32.into()]),
        osc("/flash", Vec::new()),
    ];
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    packets.iter().for_each(|packet| _ = socket.send_to(packet, controllers.osc.unwrap()).unwrap());
    (0..6).for_each(|_| woken.recv_timeout(Duration::from_secs(60)).unwrap());
    controllers.signals().for_each(|signal| _ = bindings.apply(&signal, &mut player.playback.params));
    assert_eq!([(); 2].map(|()| player.advance(1).pixel(0, 0)), [[12.5, 0.5, 5.0, 1.0], [12.5, 0.5, 5.0, 0.0]]);
}

#[test]
fn a_learnt_control_spans_the_range_and_is_saved() {
    let folder = Folder::new(&[("a.glsl", SOURCE), ("sketch.toml", "[controls]\nmode = \"bend 2\" # the wheel\n")]);
    let (mut player, mut bindings) = (folder.play([1, 1]), Bindings::default());
    bindings.reload(&player.playback.program().sketch.settings.controls);
    for (slot, message) in [
        (Some("speed"), [0xb0, 74, 0]),
        (Some("tint/1"), [0x99, 36, 127]),
        (None, [0xb0, 74, 127]),
        (None, [0xb1, 74, 9]),
        (None, [0xe1, 0, 64]),
    ] {
        bindings.learning = slot.map(String::from);
        bindings.apply(&Signal::from_midi(&message).unwrap(), &mut player.playback.params);
    }
    assert_eq!(player.advance(1).pixel(0, 0), [10.0, 1.0, 5.0, 0.0]);
    settings::update(&folder.path("sketch.toml"), |document| bindings.write(document)).unwrap();
    assert_eq!(
        folder.read("sketch.toml"),
        "[controls]\nmode = \"bend 2\" # the wheel\nspeed = \"cc 1 74\"\n\"tint/1\" = \"note 10 36\"\n"
    );
    player.reload().unwrap();
    bindings.reload(&player.playback.program().sketch.settings.controls);
    assert!(!bindings.has_unsaved_changes());
    folder.write("sketch.toml", "controls.speed = 'cc 17 1'");
    assert!(folder.faults().contains("cc CHANNEL NUMBER"));
}
