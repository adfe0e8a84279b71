//! The canvas, the timeline, looks, keys and exporting what is on screen, as a user works them.

use egui::{Event, Key, PointerButton, Role, vec2};
use egui_kittest::kittest::Queryable;

use super::bench::*;
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::testing::{Folder, Playing, glsl};

fn sketch(settings: Option<&str>) -> Folder {
    let image = format!("uniform float glow = 1.0; // 0..10\n{}", glsl("glow, iTime, 0, 1"));
    let folder = Folder::new(&[("art/image.glsl", &image)]);
    if let Some(settings) = settings {
        folder.write("art/sketch.toml", settings);
    }
    folder
}

/// Types over the text of the field with this label, and enters it.
fn fill(bench: &mut Bench, label: &str, text: &str) {
    bench.click(label);
    bench.frame([key(CTRL, Key::A), vec![Event::Text(text.into())]].concat());
    bench.press(PLAIN, Key::Enter);
    bench.settle();
}

fn save(bench: &mut Bench) {
    bench.press(CTRL, Key::S);
    bench.settle();
    assert!(!bench.has_unsaved_work());
}

fn glow(bench: &Bench) -> f64 {
    bench.pixel(0, 0)[0].into()
}

fn new_look(bench: &mut Bench, name: &str) {
    bench.click("+ New look");
    bench.frame([typing(name), key(PLAIN, Key::Enter)].concat());
    bench.settle();
}

#[test]
fn a_shape_is_one_click_away_even_with_no_settings_file() {
    let folder = sketch(None);
    let mut bench = Bench::open(&folder, "art");
    bench.click("Portrait 9:16");
    bench.settle();
    assert_eq!(bench.shown().size_px, [54, 96]);
    bench.resize([1000, 700]);
    assert_eq!(bench.shown().size_px, [54, 96]);
    assert!(!folder.path("art/sketch.toml").exists());
    save(&mut bench);
    assert_eq!(folder.read("art/sketch.toml"), "canvas = [1080, 1920]\n");
    bench.click("Portrait 9:16");
    bench.settle();
    assert_eq!(bench.shown().size_px, [50, 35]);
}

#[test]
fn a_presets_canvas_goes_with_its_copy() {
    let folder = Folder::new(&[]);
    let mut bench = Bench::start(&folder, Request::new(Place::Preset("starter-glsl".into())), 0.05);
    bench.click("Square 1:1");
    bench.settle();
    assert_eq!(bench.shown().size_px, [54, 54]);
    bench.press(CTRL, Key::S);
    bench.name_copy(&folder.path("mine"));
    assert!(folder.read("mine/sketch.toml").contains("canvas = [1080, 1080]"));
}

#[test]
fn keys_are_set_by_moving_a_control_and_changed_on_the_timeline() {
    let folder = sketch(Some("duration = 4 # a bar\n"));
    let mut bench = Bench::open(&folder, "art");
    bench.click("Key glow");
    fill(&mut bench, "Time", "2");
    let high = bench.slide("glow", 0.8);
    assert_eq!(glow(&bench) as f32, high as f32);
    fill(&mut bench, "Time", "1");
    assert!((glow(&bench) - high.midpoint(1.0)).abs() < 1e-5);

    let ruler = bench.root().get_by_label("Timeline").rect();
    let key_at = bench.root().get_by_label("glow at 2 s").rect().center();
    bench.drag(key_at, egui::pos2(ruler.right() + 5.0, key_at.y));
    bench.settle();
    let key_at = bench.root().get_by_label("glow at 4 s").rect().center();
    bench.frame(click_at(key_at, PointerButton::Secondary));
    bench.idle(2);
    bench.click("step");
    bench.settle();
    assert_eq!(glow(&bench), 1.0);

    let middle = bench.slide("glow", 0.3);
    save(&mut bench);
    let keys = format!("glow = [[0, 1.0], [1, {middle:?}], [4, {high:?}, \"step\"]]");
    assert_eq!(folder.read("art/sketch.toml"), format!("duration = 4 # a bar\n\n[animate]\n{keys}\n"));
    bench.frame(click_at(ruler.left_center() + vec2(2.0, 0.0), PointerButton::Primary));
    bench.idle(2);
    assert_eq!(bench.pixel(0, 0)[..2], [1.0, 0.0]);
}

#[test]
fn a_moved_control_stays_with_its_look_through_a_switch_a_crash_and_a_save() {
    let folder = sketch(None);
    let mut bench = Bench::open(&folder, "art");
    let night = bench.slide("glow", 0.9);
    new_look(&mut bench, "night");
    assert_eq!(bench.value("glow"), Some(night));
    bench.click("Base");
    bench.settle();
    assert_eq!(glow(&bench), 1.0);
    let base = bench.slide("glow", 0.3);
    bench.click("night");
    bench.settle();
    assert_eq!(bench.value("glow"), Some(night));
    let later = bench.slide("glow", 0.6);
    bench.kill();

    let mut bench = Bench::open(&folder, "art");
    bench.click("Restore");
    bench.settle();
    assert_eq!(bench.value("glow"), Some(later));
    save(&mut bench);
    let saved: toml::Table = folder.read("art/sketch.toml").parse().unwrap();
    assert_eq!(saved["params"]["glow"].as_float(), Some(base));
    assert_eq!(saved["looks"]["night"]["glow"].as_float(), Some(later));
}

#[test]
fn a_key_that_was_never_settled_outlives_a_crash() {
    let folder = sketch(Some("[looks.night]\n[animate]\nglow = [[0, 1.0]]\n"));
    let mut bench =
        Bench::start(&folder, Request { look: Some("night".into()), ..Request::path(folder.path("art")) }, 0.05);
    fill(&mut bench, "Time", "1:30");
    let moved = bench.slide("glow", 0.7);
    bench.kill();
    let mut bench = Bench::open(&folder, "art");
    bench.click("Restore");
    bench.settle();
    save(&mut bench);
    assert_eq!(
        folder.read("art/sketch.toml"),
        format!("[looks.night]\n[animate]\nglow = [[0, 1.0], [90, {moved:?}]]\n")
    );
}

const PAINT: &str = "uniform float ink = 0.2; // 0..1
void mainImage(out vec4 c, in vec2 p) {
    c = texelFetch(iPrev, ivec2(p), 0) + vec4(0, 1.0 / 255.0, iTimeDelta / 4.0, 1);
    if (iMouse.z > 0.0 && abs(p.x - iMouse.x) < 0.1 * iResolution.x) c.r = ink;
}";

fn export(bench: &mut Bench, folder: &Folder, name: &str, choices: &[&str]) {
    bench.press(CTRL, Key::E);
    bench.root().get_by_role(Role::TextInput).set_text_value_accesskit(folder.path(name).to_str().unwrap());
    bench.idle(2);
    for choice in choices {
        bench.click(choice);
    }
    bench.click("Start");
    bench.wait_for(&format!("Saved {}", folder.path(name).display()));
}

#[test]
fn a_painting_is_exported_as_it_is_seen_at_any_size() {
    let folder = Folder::new(&[("art/image.glsl", PAINT)]);
    let mut bench = Bench::open(&folder, "art");
    let dab = |bench: &mut Bench, across: f32| bench.drag(bench.in_view(across, 0.4), bench.in_view(across, 0.6));
    bench.click("Play");
    dab(&mut bench, 0.2);
    let kept = bench.player().frame().unwrap();
    dab(&mut bench, 0.5);
    // The middle stroke is taken back, and the last is in another ink.
    bench.session().live.seek(kept);
    bench.idle(2);
    bench.slide("ink", 0.8);
    bench.click("Play");
    dab(&mut bench, 0.8);
    bench.click("Pause");
    let seen = [8, 20, 32].map(|x| [0, 1, 2].map(|channel| (bench.pixel(x, 0)[channel] * 255.0).round() as u8));
    assert!(seen[0][0] == 51 && seen[1][0] == 0 && seen[2][0] > 150, "{seen:?}");

    let written = |name: &str| {
        let picture = folder.picture(name);
        (picture.dimensions(), [2, 5, 8].map(|tenths| picture[(picture.width() * tenths / 10, 0)].0))
    };
    export(&mut bench, &folder, "screen.png", &[]);
    assert_eq!(written("screen.png"), ((40, 30), seen));
    bench.press(CTRL, Key::E);
    bench.root().get_by_role(Role::TextInput).set_text_value_accesskit(folder.path("large.png").to_str().unwrap());
    fill(&mut bench, "Width", "120");
    bench.click("Start");
    bench.wait_for("large.png");
    assert_eq!(written("large.png"), ((120, 30), seen));

    export(&mut bench, &folder, "blank.png", &["From scratch"]);
    assert_eq!(written("blank.png").1.map(|pixel| pixel[0]), [0; 3]);
    export(&mut bench, &folder, "all.gif", &["All from the restart"]);
    let file = std::io::BufReader::new(std::fs::File::open(folder.path("all.gif")).unwrap());
    let frames = image::AnimationDecoder::into_frames(image::codecs::gif::GifDecoder::new(file).unwrap());
    let reds: Vec<u8> = frames.map(|frame| frame.unwrap().buffer()[(8, 0)][0]).collect();
    assert!(reds[0] < 8 && reds[reds.len() - 1].abs_diff(51) < 8, "{reds:?}");
}
