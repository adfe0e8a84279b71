//! Tapping, a MIDI clock, controls that follow the music, and OSC's pointer and transport, as a performer works them.

use std::time::{Duration, Instant};

use egui::Key;

use super::bench::*;
use crate::runtime::input::WallBeat;
use crate::studio::control::Signal;
use crate::studio::ui::{Command, TimeCommand};
use crate::testing::{Folder, Playing, glsl};

fn sketch(color: &str, settings: &str) -> Folder {
    let image = format!("uniform float glow = 1.0; // 0..10\n{}", glsl(color));
    Folder::new(&[("art/image.glsl", &image), ("art/sketch.toml", settings)])
}

fn send(bench: &mut Bench, address: &str, values: &[f64]) {
    bench.session().take_signals(&[Signal::new(address, values.into())]);
    bench.idle(1);
}

#[test]
fn a_tapped_tempo_takes_over_is_kept_by_the_history_and_can_be_saved() {
    let folder = sketch("iBeat", "tempo = 90\n");
    let mut bench = Bench::open(&folder, "art");
    bench.press(PLAIN, Key::Space);
    let untapped = (bench.player().frame().unwrap(), bench.pixel(0, 0));
    assert_eq!(untapped.1[1], 90.0);

    let start = Instant::now();
    for tap in 0..4 {
        bench.session().obey(Command::Time(TimeCommand::Tap(start + Duration::from_millis(400 * tap))));
    }
    bench.idle(1);
    let tapped = (bench.player().frame().unwrap(), bench.pixel(0, 0));
    bench.idle(24);
    assert_eq!(bench.pixel(0, 0)[1], 150.0);
    assert!((bench.pixel(0, 0)[0] - tapped.1[0] - 1.0).abs() < 1e-3);
    for (frame, beat) in [untapped, tapped] {
        bench.session().obey(Command::Seek(frame));
        bench.idle(2);
        assert_eq!(bench.pixel(0, 0), beat);
    }

    bench.click_part("150 BPM");
    bench.click("Fixed");
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("art/sketch.toml"), "tempo = 150\n");
}

#[test]
fn a_midi_clock_is_followed_only_by_a_sketch_that_asks() {
    let clock = Signal::from_clock(WallBeat { at: Instant::now(), beats: 16.0, bpm: 128.0 });
    for (settings, bpm) in [("tempo = 90", 90.0), ("tempo = 'midi'", 128.0)] {
        let folder = sketch("iBeat", settings);
        let mut bench = Bench::open(&folder, "art");
        bench.session().take_signals(std::slice::from_ref(&clock));
        bench.press(PLAIN, Key::Space);
        assert_eq!(bench.pixel(0, 0)[1], bpm);
    }
}

#[test]
fn a_control_is_made_to_follow_the_beat_by_pointing() {
    let folder = sketch("glow", "tempo = 60\n");
    let mut bench = Bench::open(&folder, "art");
    bench.click("Music");
    bench.click("What glow follows");
    bench.click("beat");
    bench.settle();
    assert_eq!(bench.pixel(0, 0)[0], 10.0);
    assert_eq!(bench.value("glow"), Some(1.0));
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("art/sketch.toml"), "tempo = 60\n\n[follow]\nglow = \"beat\"\n");

    bench.click("What glow follows");
    bench.click("Nothing");
    bench.settle();
    assert_eq!(bench.pixel(0, 0)[0], 1.0);
}

#[test]
fn osc_moves_the_pointer_and_works_the_transport() {
    let folder = sketch("iPointerUv, sign(iMouse.z), iTime", "");
    let mut bench = Bench::open(&folder, "art");
    send(&mut bench, "/pointer", &[0.25, 0.75, 1.0]);
    assert_eq!(bench.pixel(0, 0), [0.25, 0.75, 1.0, 0.0]);
    send(&mut bench, "/pointer/down", &[0.0]);
    send(&mut bench, "/time/seek", &[5.0]);
    assert_eq!(bench.pixel(0, 0), [0.25, 0.75, -1.0, 5.0]);

    send(&mut bench, "/time/speed", &[2.0]);
    send(&mut bench, "/time/loop", &[5.0, 5.2]);
    send(&mut bench, "/time/toggle", &[1.0]);
    send(&mut bench, "/time/toggle", &[0.0]);
    bench.idle(20);
    assert!(!bench.session().live.is_paused() && (5.01..5.2).contains(&bench.pixel(0, 0)[3]));
    send(&mut bench, "/time/pause", &[1.0]);
    send(&mut bench, "/time/restart", &[1.0]);
    assert_eq!(bench.pixel(0, 0)[3], 0.0);
    assert!(!bench.has_unsaved_work());
}

#[test]
fn a_parameter_keeps_an_address_that_is_also_wetpaints() {
    let folder = sketch("iBeat.y, glow, 0, 0", "tempo = 90\n[controls]\nglow = '/tempo/tap'");
    let mut bench = Bench::open(&folder, "art");
    bench.press(PLAIN, Key::Space);
    send(&mut bench, "/tempo", &[140.0]);
    send(&mut bench, "/tempo/tap", &[0.5]);
    assert_eq!(bench.pixel(0, 0), [140.0, 5.0, 0.0, 0.0]);
    send(&mut bench, "/tempo", &[0.0]);
    assert_eq!(bench.pixel(0, 0)[0], 90.0);
}
