//! Sets: switching, what the output shows meanwhile, and the work on each sketch.

use egui::{Key, Modifiers};

use super::bench::{Bench, CTRL, PLAIN, key, typing};
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::runtime::render::Readback;
use crate::studio::control::Signal;
use crate::studio::ui::{Command, Cue, SetCommand, SetState, Transition};
use crate::testing::{Folder, Playing, glsl};

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn user() -> Folder {
    Folder::new(&[
        ("red/image.glsl", &format!("uniform float blue;\n{}", glsl("1, 0, blue, 1"))),
        ("green/image.glsl", &format!("uniform float blue;\n{}", glsl("0, 1, blue, 1"))),
        ("broken/image.glsl", &glsl("oops")),
        ("endless/image.glsl", "void mainImage(out vec4 c, in vec2 p) { c = vec4(p.x); while (true) c += 1.0; }"),
    ])
}

/// Opens a set, and waits until each sketch has a picture or an error.
fn open_set(user: &Folder, requests: impl IntoIterator<Item = Request>) -> Bench {
    let mut requests = requests.into_iter();
    let mut bench = Bench::start(user, requests.next().unwrap(), 0.05);
    for request in requests {
        bench.workbench.set.add(request).unwrap();
    }
    bench.wait_until(|bench| state(bench).members.iter().all(|member| member.picture_px.is_some() || member.has_fault));
    bench
}

fn open(user: &Folder, names: &[&str]) -> Bench {
    open_set(user, names.iter().map(|name| Request::path(user.path(name))))
}

fn state(bench: &Bench) -> SetState {
    bench.workbench.set.state()
}

/// Returns the colour in the middle of the output.
fn output(bench: &Bench) -> [u8; 3] {
    let set = &bench.workbench.set;
    let plane = set.plane(&SetState::output_plane()).unwrap();
    let [width, height] = plane.size_px();
    let texels = Readback::whole(set.gpu(), &plane).wait(set.gpu()).unwrap();
    let [red, green, blue, _] = texels.values().nth((height / 2 * width + width / 2) as usize).unwrap();
    [red, green, blue].map(|channel| (255.0 * channel).round() as u8)
}

fn send(bench: &mut Bench, control: &str, value: f64) {
    bench.workbench.set.route(vec![Signal::new(control, vec![value])]);
    bench.idle(1);
}

#[test]
fn a_cut_shows_on_its_own_frame_and_a_fade_never_dims() {
    let user = user();
    let mut bench = open(&user, &["red", "green"]);
    assert_eq!(output(&bench), RED);
    bench.frame(key(Modifiers::SHIFT, Key::PageDown));
    assert_eq!((output(&bench), state(&bench).edited), (GREEN, 1));

    bench.workbench.set.obey(SetCommand::SetFadeSecs(0.1));
    bench.frame(key(Modifiers::ALT, Key::Num1));
    for frame in 1..=6 {
        bench.idle(1);
        let [red, green, _] = output(&bench).map(i32::from);
        assert!((red - 255 * frame / 6).abs() <= 1 && (red + green - 255).abs() <= 1, "{red} {green}");
    }
    bench.frame(key(PLAIN, Key::Period));
    assert_eq!(output(&bench), [0; 3]);
    bench.frame(key(PLAIN, Key::Period));
    assert_eq!(output(&bench), RED);
}

#[test]
fn nothing_that_goes_wrong_darkens_the_output() {
    let user = user();
    let mut bench = open(&user, &["broken", "red", "endless", "green"]);
    assert_eq!((output(&bench), state(&bench).edited), (RED, 0));
    for broken in [1.0, 3.0] {
        send(&mut bench, "/set/cut", broken);
        assert_eq!(output(&bench), RED);
    }
    send(&mut bench, "/set/cut/next", 1.0);
    assert_eq!(output(&bench), GREEN);

    bench.workbench.set.obey(SetCommand::Edit(Cue::Index(3)));
    user.write("green/image.glsl", "oops");
    bench.settle();
    bench.frame(key(PLAIN, Key::Home));
    assert_eq!(output(&bench), GREEN);
    bench.session().obey(Command::Open(Place::Path(user.path("endless"))));
    bench.settle();
    assert_eq!(output(&bench), GREEN);

    user.write("broken/image.glsl", glsl("0, 0, 1, 1"));
    bench.wait_until(|bench| state(bench).members[0].picture_px.is_some());
    assert_eq!(output(&bench), GREEN);
    send(&mut bench, "/set/cut", 1.0);
    assert_eq!(output(&bench), BLUE);
}

#[test]
fn the_next_sketch_is_edited_off_air_and_quitting_asks_about_each() {
    let user = user();
    let mut bench = open(&user, &["red", "green"]);
    bench.resize([1280, 900]);
    bench.edit_at_end(typing("//first"));
    bench.click("Edit green");
    bench.replace_text(&glsl("0, 0, 1, 1"));
    bench.settle();
    assert_eq!((bench.pixel(0, 0), output(&bench)), ([0.0, 0.0, 1.0, 1.0], RED));
    bench.click("Cut to green");
    assert_eq!(output(&bench), BLUE);

    bench.click("Edit red");
    assert!(bench.text().unwrap().ends_with("//first"));
    bench.workbench.set.obey(SetCommand::Remove(0));
    assert_eq!(state(&bench).members.len(), 2);
    bench.press(CTRL, Key::Q);
    bench.click("Save");
    assert!(user.read("red/image.glsl").ends_with("//first"));
    assert_eq!((state(&bench).edited, bench.session().has_ended()), (1, false));
    bench.press(PLAIN, Key::Escape);
    bench.click("Edit red");
    assert!(!bench.session().has_ended());
    bench.press(CTRL, Key::Q);
    bench.click("Save");
    assert!(bench.session().has_ended());
    assert_eq!(user.read("green/image.glsl"), glsl("0, 0, 1, 1"));
}

#[test]
fn controllers_play_the_sketch_on_air_while_another_is_edited() {
    let user = user();
    let mut bench = open(&user, &["red", "green"]);
    bench.press(PLAIN, Key::CloseBracket);
    send(&mut bench, "/blue", 1.0);
    assert_eq!((output(&bench), bench.value("blue")), ([255, 0, 255], Some(0.0)));
    send(&mut bench, "/set/cut", 2.0);
    send(&mut bench, "/blue", 0.2);
    assert_eq!(output(&bench), [0, 255, 51]);
}

#[test]
fn each_sketch_hears_the_same_moment_of_the_song_whatever_its_own_time() {
    let listening = glsl("texture(iAudio, vec2(0.5, 0.75)).r");
    let user = Folder::new(&[
        ("one/image.glsl", &listening),
        ("two/image.glsl", &listening),
        ("two/sketch.toml", "duration = 0.1"),
    ]);
    // The wave rises steadily, so its height tells the time.
    user.tool("ffmpeg", "-v error -f lavfi -i aevalsrc=t/4:d=4 song.wav");
    let request = |name| Request { audio: Some(user.path("song.wav")), ..Request::path(user.path(name)) };
    let mut bench = open_set(&user, ["one", "two"].map(request));
    bench.press(PLAIN, Key::Space);
    bench.idle(60);
    let before = output(&bench)[0];
    assert!(before > 150, "{before}");
    bench.workbench.set.obey(SetCommand::Play(Cue::Next, Transition::Cut));
    bench.idle(1);
    assert!((before..before + 3).contains(&output(&bench)[0]));
    bench.idle(30);
    assert!(output(&bench)[0] > before + 10);
}
