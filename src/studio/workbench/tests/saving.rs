//! Saving text, controls and dropped files, and being asked about them.

use egui::Key;

use super::bench::{Bench, CTRL, shadertoy, typing};
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::studio::ui::Command;
use crate::testing::{Folder, Playing, glsl};

pub const KNOB: &str = "uniform float gain = 2.0; // 0..8\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(gain); }";

fn set(bench: &mut Bench, name: &str, value: &[f64]) {
    bench.session().obey(Command::SetParam { name: name.into(), value: value.into() });
    bench.idle(1);
}

#[test]
fn ctrl_s_writes_only_what_has_moved_and_keeps_the_comments() {
    let source = format!("uniform vec4 tint = vec4(1); // color\nuniform int steps = 3;\nuniform bool lit;\n{KNOB}");
    let settings = "# mine\r\n[params]\r\ngain = 1 # low\r\ntint = \"#ff0000\"\r\nsteps = 5\r\n";
    let folder = Folder::new(&[("image.glsl", &source), ("sketch.toml", settings)]);
    let mut bench = Bench::open(&folder, "");
    set(&mut bench, "tint", &[1.0, 0.0, 0.0, 1.0]);
    assert!(!bench.has_unsaved_work());
    set(&mut bench, "gain", &[2.0]);
    set(&mut bench, "steps", &[3.0]);
    set(&mut bench, "lit", &[1.0]);
    bench.press(CTRL, Key::S);
    assert_eq!(
        folder.read("sketch.toml"),
        "# mine\r\n[params]\r\ngain = 2.0 # low\r\ntint = \"#ff0000\"\r\nlit = true\r\n"
    );
    assert!(!bench.has_unsaved_work());
}

#[test]
fn saving_stays_right_while_the_shader_is_broken() {
    let folder = Folder::new(&[("image.glsl", KNOB), ("sketch.toml", "[params]\ngain = 1.0\n")]);
    let mut bench = Bench::open(&folder, "");
    folder.write("image.glsl", "oops");
    bench.settle();
    for gain in [5.0, 1.0, 6.0] {
        set(&mut bench, "gain", &[gain]);
        assert!(bench.has_unsaved_work());
        bench.click("Save");
        assert_eq!(folder.read("sketch.toml"), format!("[params]\ngain = {gain:?}\n"));
        assert!(!bench.has_unsaved_work());
    }
    set(&mut bench, "gain", &[7.0]);
    folder.write("image.glsl", KNOB);
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [7.0; 4]);
    assert!(bench.has_unsaved_work());
}

#[test]
fn controls_are_saved_into_unsaved_settings_and_give_way_to_a_value_typed_later() {
    let folder = Folder::new(&[("image.glsl", KNOB), ("sketch.toml", "[params]\n")]);
    let mut bench = Bench::open(&folder, "");
    bench.open_file("sketch.toml");
    bench.edit_at_end(typing("[about]\ntitle = "));
    set(&mut bench, "gain", &[5.0]);
    bench.press(CTRL, Key::S);
    assert!(bench.has_unsaved_work(), "the controls cannot go into half-typed settings");
    bench.edit_at_end(typing("'Sign'\n"));
    bench.press(CTRL, Key::S);
    let saved = "[params]\ngain = 5.0\n[about]\ntitle = 'Sign'\n";
    assert_eq!(folder.read("sketch.toml"), saved);
    assert_eq!(bench.text().as_deref(), Some(saved));

    set(&mut bench, "gain", &[6.0]);
    bench.replace_text("params.gain = 3\n");
    bench.press(CTRL, Key::S);
    bench.settle();
    assert_eq!(folder.read("sketch.toml"), "params.gain = 3\n");
    assert_eq!(bench.pixel(0, 0), [3.0; 4]);
}

#[test]
fn a_moved_value_outlives_a_typo_in_its_name_and_gives_way_to_a_new_default() {
    let folder = Folder::new(&[("image.glsl", KNOB)]);
    let mut bench = Bench::open(&folder, "");
    set(&mut bench, "gain", &[5.0]);
    for (source, shown, is_unsaved) in
        [(KNOB.replace("gain", "gian"), 2.0, false), (KNOB.into(), 5.0, true), (KNOB.replace("2.0", "3.0"), 3.0, false)]
    {
        folder.write("image.glsl", &source);
        bench.settle();
        assert_eq!(bench.pixel(0, 0)[0], shown, "{source}");
        assert_eq!(bench.has_unsaved_work(), is_unsaved, "{source}");
    }
}

#[test]
fn moved_controls_and_bindings_are_asked_about_on_a_switch_and_on_quitting() {
    let settings = "[controls]\ngain = '/fader' # left\n";
    let folder = Folder::new(&[("a/image.glsl", KNOB), ("a/sketch.toml", settings), ("b/image.glsl", KNOB)]);
    let mut bench = Bench::open(&folder, "a");
    let gain = bench.slide("gain", 0.9);
    bench.click("Learn");
    bench.click_part("/fader");
    bench.session().take_dropped(folder.path("b"));
    bench.wait_for("Controls: gain");
    bench.wait_for("Bindings: gain");
    bench.click("Go back");
    assert_eq!(bench.value("gain"), Some(gain));
    assert_eq!(folder.read("a/sketch.toml"), settings);

    bench.session().take_dropped(folder.path("b"));
    bench.idle(3);
    bench.click("Save");
    bench.settle();
    assert_eq!(folder.read("a/sketch.toml"), format!("[controls]\n\n[params]\ngain = {:?}\n", gain as f32));
    assert_eq!(bench.value("gain"), Some(2.0));

    bench.slide("gain", 0.9);
    bench.press(CTRL, Key::Q);
    assert!(!bench.session().has_ended());
    bench.click("Discard");
    assert!(bench.session().has_ended());
    assert!(!folder.path("b/sketch.toml").exists());
}

#[test]
fn text_inside_a_json_that_never_compiled_is_saved_as_a_copy() {
    let json = shadertoy(&glsl("oops"));
    let folder = Folder::new(&[("toy.json", &json)]);
    let mut bench = Bench::open(&folder, "toy.json");
    bench.replace_text(&glsl("still, wrong"));
    bench.press(CTRL, Key::S);
    bench.name_copy(&folder.path("copy"));
    assert_eq!(folder.read("copy/image.glsl"), glsl("still, wrong"));
    assert!(!bench.has_unsaved_work());
    bench.replace_text(&glsl("0.5"));
    bench.press(CTRL, Key::S);
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.5; 4]);
    assert_eq!(folder.read("copy/image.glsl"), glsl("0.5"));
    assert_eq!(folder.read("toy.json"), json);
}

#[test]
fn a_copy_keeps_the_controls_an_edited_include_and_the_painting() {
    let code = "#include \"step.glsl\"\nuniform float gain;
        void mainImage(out vec4 c, in vec2 p) { c = vec4(texelFetch(iPrev, ivec2(p), 0).r + 1.0, gain, STEP, 1); }";
    let folder = Folder::new(&[("toy.json", &shadertoy(code)), ("lib/step.glsl", "#define STEP 1")]);
    let request = Request { includes: vec![folder.path("lib")], ..Request::path(folder.path("toy.json")) };
    let mut bench = Bench::start(&folder, request, 0.05);
    bench.click("Step");
    bench.open_file("step.glsl");
    bench.edit_at_end(typing("5"));
    set(&mut bench, "gain", &[0.5]);
    bench.click("Edit a copy");
    bench.name_copy(&folder.path("copy"));
    assert_eq!(bench.session().live.request().place, Place::Path(folder.path("copy")));
    assert_eq!(bench.pixel(0, 0), [2.0, 0.5, 15.0, 1.0]);
    assert!(folder.read("copy/sketch.toml").contains("gain = 0.5"));
    assert_eq!(folder.read("lib/step.glsl"), "#define STEP 1");
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("lib/step.glsl"), "#define STEP 15");
}

#[test]
fn quitting_a_changed_preset_offers_a_copy() {
    let folder = Folder::new(&[]);
    let mut bench = Bench::start(&folder, Request::new(Place::Preset("starter-glsl".into())), 0.05);
    bench.edit_at_end(typing("// mine"));
    bench.press(CTRL, Key::Q);
    bench.click("Save a copy…");
    bench.name_copy(&folder.path("mine"));
    assert!(bench.session().has_ended());
    assert!(folder.read("mine/image.glsl").ends_with("// mine"));
}

#[test]
fn a_dropped_picture_is_offered_to_be_kept() {
    let settings = "[pass.image.inputs]\niChannel0 = 'iTrail' # for now\n";
    let folder = Folder::new(&[("a/image.glsl", &glsl("texture(iChannel0, vec2(0.5))")), ("a/sketch.toml", settings)]);
    folder.write("a/media/사진 1.png", "another file");
    image::RgbImage::from_pixel(2, 2, image::Rgb([255, 0, 255])).save(folder.path("사진 1.png")).unwrap();
    let mut bench = Bench::open(&folder, "a");
    bench.session().take_dropped(folder.path("사진 1.png"));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [1.0, 0.0, 1.0, 1.0]);
    assert!(bench.has_unsaved_work());
    bench.click("Keep in the sketch");
    assert!(!bench.has_unsaved_work());

    std::fs::remove_file(folder.path("사진 1.png")).unwrap();
    assert_eq!(crate::testing::play(folder.path("a"), [1, 1]).advance(1).pixel(0, 0), [1.0, 0.0, 1.0, 1.0]);
    assert!(folder.read("a/sketch.toml").contains("iChannel0 = \"media/사진 1-2.png\" # for now"));
    assert_eq!(folder.read("a/media/사진 1.png"), "another file");
}
