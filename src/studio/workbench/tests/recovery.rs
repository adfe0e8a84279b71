//! Getting unsaved work back after the program has been killed.

use std::net::UdpSocket;

use egui::Key;
use rosc::{OscMessage, OscPacket};

use super::bench::{Bench, CTRL, PLAIN, shadertoy, typing};
use super::saving::KNOB;
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::testing::{Folder, Playing};

const OFFER: &str = "Unsaved work was kept";

fn user() -> Folder {
    Folder::new(&[("a/image.glsl", KNOB), ("b/image.glsl", KNOB), ("toy.json", &shadertoy(KNOB))])
}

fn type_and_kill(user: &Folder, sketch: &str, text: &str) {
    let mut bench = Bench::open(user, sketch);
    bench.edit_at_end(typing(text));
    bench.kill();
}

fn entry_count(user: &Folder) -> usize {
    user.path("state").read_dir().map_or(0, Iterator::count)
}

#[test]
fn broken_text_and_a_moved_control_come_back_in_a_folder_a_json_and_a_preset() {
    let user = user();
    let places =
        [Place::Path(user.path("a")), Place::Path(user.path("toy.json")), Place::Preset("starter-glsl".into())];
    for (index, place) in places.into_iter().enumerate() {
        let mut bench = Bench::start(&user, Request::new(place.clone()), 0.05);
        let name = bench.player().parameters()[0].name.clone();
        let value = bench.slide(&name, 0.9);
        bench.edit_at_end(typing("\noops"));
        let text = bench.text();
        bench.kill();

        let mut bench = Bench::open(&user, "b");
        bench.click("Restore");
        bench.settle();
        assert_eq!(bench.session().live.request().place, place);
        assert_eq!(bench.text(), text);
        // No version has compiled, and yet the value is saved.
        bench.press(CTRL, Key::S);
        let mut folder = "a".to_owned();
        if index > 0 {
            folder = format!("copy{index}");
            bench.name_copy(&user.path(&folder));
        }
        assert_eq!(Some(user.read(&format!("{folder}/image.glsl"))), text);
        assert!(user.read(&format!("{folder}/sketch.toml")).contains(&format!("{name} = {:?}", value as f32)));
        bench.kill();
        assert_eq!(entry_count(&user), 0);
    }
}

#[test]
fn a_learnt_binding_and_a_dropped_picture_come_back() {
    let user = user();
    user.write("a/image.glsl", KNOB.replace("vec4(gain)", "gain * texture(iChannel0, vec2(0.5))"));
    image::RgbImage::from_pixel(1, 1, image::Rgb([0, 255, 0])).save(user.path("green.png")).unwrap();
    let mut bench = Bench::open(&user, "a");
    let address = bench.session().listen_for_osc();
    bench.session().take_dropped(user.path("green.png"));
    bench.click("Learn");
    bench.click("Bind gain");
    let message = OscPacket::Message(OscMessage { addr: "/fader".into(), args: vec![0.5f32.into()] });
    UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&rosc::encoder::encode(&message).unwrap(), address).unwrap();
    bench.wait_for("/fader");
    bench.kill();

    let mut bench = Bench::open(&user, "a");
    bench.click("Restore");
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.0, 4.0, 0.0, 4.0]);
    bench.press(CTRL, Key::Q);
    bench.press(PLAIN, Key::Enter);
    assert!(bench.session().has_ended());
    let expected =
        "[params]\ngain = 4.0\n\n[controls]\ngain = \"/fader\"\n\n[inputs]\niChannel0 = \"media/green.png\"\n";
    assert_eq!(user.read("a/sketch.toml"), expected);
}

#[test]
fn work_outlives_a_second_kill_and_any_spelling_of_its_sketch() {
    let user = user();
    type_and_kill(&user, "b/../a", " // mine");
    for _ in 0..2 {
        let mut bench = Bench::open(&user, "a/.");
        bench.click("Restore");
        assert_eq!(bench.text(), Some(format!("{KNOB} // mine")));
        bench.kill();
        assert_eq!(entry_count(&user), 1);
    }
    assert_eq!(user.path("a").read_dir().unwrap().count(), 1);
    assert_eq!(user.read("a/image.glsl"), KNOB);
}

#[test]
fn later_keeps_the_work_without_nagging_and_discard_deletes_it() {
    let user = user();
    type_and_kill(&user, "a", " // mine");
    let mut bench = Bench::open(&user, "b");
    bench.click("Later");
    assert!(!bench.shows(OFFER));
    bench.kill();

    let mut bench = Bench::open(&user, "b");
    assert!(!bench.shows(OFFER));
    bench.click("Unsaved work");
    bench.click("Later");
    bench.session().take_dropped(user.path("a"));
    bench.settle();
    bench.click("Discard");
    assert!(!bench.shows("Unsaved work"));
    assert_eq!(entry_count(&user), 0);
}

#[test]
fn two_windows_on_one_sketch_each_keep_their_own() {
    let user = user();
    let mut first = Bench::open(&user, "a");
    first.edit_at_end(typing(" // first"));
    first.session().journal().catch_up();
    let mut second = Bench::open(&user, "a");
    assert!(!second.shows("Unsaved work"), "a window that is still open was offered up");
    second.edit_at_end(typing(" // second"));
    first.kill();
    second.kill();

    let mut windows = [Bench::open(&user, "a"), Bench::open(&user, "a")];
    for window in &mut windows {
        window.click("Restore");
    }
    assert!(windows[1].shows("another window has already restored"));
    windows[1].click("Unsaved work");
    windows[1].click("Restore");
    let mut texts = windows.map(|window| window.text().unwrap());
    texts.sort();
    assert_eq!(texts, [format!("{KNOB} // first"), format!("{KNOB} // second")]);
}

#[test]
fn a_file_that_has_changed_meanwhile_is_not_overwritten() {
    let user = user();
    type_and_kill(&user, "a", " // mine");
    let theirs = KNOB.replace("2.0", "4.0");
    user.write("a/image.glsl", &theirs);
    let mut bench = Bench::open(&user, "a");
    assert!(bench.shows("The file has changed since"));
    bench.click("Restore");
    bench.press(CTRL, Key::S);
    assert_eq!(user.read("a/image.glsl"), theirs);
    assert_eq!(bench.text(), Some(format!("{KNOB} // mine")));
    bench.click("Drop mine and load it");
    assert_eq!(bench.text(), Some(theirs));
}

#[test]
fn a_sketch_that_has_gone_meanwhile_is_put_back_by_saving() {
    let user = user();
    type_and_kill(&user, "a", " // mine");
    std::fs::remove_dir_all(user.path("a")).unwrap();
    let mut bench = Bench::open(&user, "b");
    assert!(bench.shows("The file is gone"));
    bench.click("Restore");
    bench.settle();
    bench.press(CTRL, Key::S);
    bench.settle();
    assert_eq!(user.read("a/image.glsl"), format!("{KNOB} // mine"));
    assert_eq!(bench.pixel(0, 0), [2.0; 4]);
}

#[test]
fn a_journal_that_cannot_be_written_is_a_warning_and_a_damaged_entry_is_left_alone() {
    let user = user();
    user.write("state/old/work.json", "{ damaged");
    let mut bench = Bench::open(&user, "a");
    assert!(!bench.shows("Unsaved work"));
    assert_eq!(user.read("state/old/work.json"), "{ damaged");

    std::fs::remove_dir_all(user.path("state")).unwrap();
    user.write("state", "a file is in the way");
    bench.edit_at_end(typing(" // mine"));
    bench.wait_for("unsaved work would be lost");
}
