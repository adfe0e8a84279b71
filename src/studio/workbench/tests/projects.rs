//! Making, pasting, opening and wiring sketches, with no terminal.

use std::path::Path;

use egui::{Event, Key, Role};
use egui_kittest::kittest::Queryable;

use super::bench::*;
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::testing::{Folder, Playing, glsl, reading};

fn on_a_preset(user: &Folder) -> Bench {
    Bench::start(user, Request::new(Place::Preset("starter-glsl".into())), 0.05)
}

/// Types a whole path over the field that has the keyboard, and enters it.
fn entering(path: &Path) -> Vec<Event> {
    [key(CTRL, Key::A), vec![Event::Text(path.display().to_string())], key(PLAIN, Key::Enter)].concat()
}

fn paste(bench: &mut Bench, text: &str) {
    bench.frame(vec![Event::Paste(text.into())]);
    bench.idle(2);
}

fn is_editing(bench: &Bench) -> bool {
    bench.root().query_by_role(Role::MultilineTextInput).is_some_and(|editor| editor.is_focused())
}

fn save(bench: &mut Bench) {
    bench.press(CTRL, Key::S);
    bench.settle();
}

#[test]
fn a_new_sketch_takes_the_very_next_keys_as_text() {
    let user = Folder::new(&[]);
    let mut bench = on_a_preset(&user);
    bench.workbench.panels.welcome();
    bench.idle(2);
    bench.press(CTRL, Key::N);
    bench.click("WGSL");
    bench.click("Square 1:1");
    bench.frame([entering(&user.path("새 그림")), typing("// spring is\n")].concat());
    bench.idle(2);
    assert!(is_editing(&bench));
    assert!(bench.text().unwrap().starts_with("// spring is\nfn mainImage"), "{:?}", bench.text());
    assert!(bench.session().live.is_paused());

    // The Enter that ends a prompt hands the keyboard back, and is not typed.
    let text = bench.text();
    bench.press(CTRL, Key::G);
    bench.frame(typing("2\n"));
    bench.idle(2);
    assert!(is_editing(&bench));
    assert_eq!(bench.text(), text);
    assert_eq!(user.read("새 그림/sketch.toml"), "canvas = [1080, 1080]\n");
}

#[test]
fn a_new_sketch_is_not_written_over_anything_or_before_unsaved_work_is_settled() {
    let user = Folder::new(&[("art/image.glsl", &glsl("1"))]);
    let mut bench = Bench::open(&user, "art");
    bench.edit_at_end(typing("// mine"));
    bench.press(CTRL, Key::N);
    bench.frame(entering(&user.path("art")));
    bench.idle(2);
    assert!(bench.shows("is there already"));

    bench.frame(entering(&user.path("next")));
    bench.idle(2);
    bench.click("Go back");
    assert!(!user.path("next").exists());
    assert!(bench.has_unsaved_work());
}

#[test]
fn an_empty_folder_invites_and_takes_a_shader_beside_what_it_holds() {
    let user = Folder::new(&[("art/notes.txt", "mine")]);
    let mut bench = Bench::open(&user, "art");
    assert!(bench.shows("A blank canvas") && !bench.shows("error"), "{:#?}", bench.labels());
    bench.click("Start in GLSL");
    bench.settle();
    assert!(is_editing(&bench) && !bench.shows("A blank canvas"));
    assert_eq!(bench.pixel(0, 0)[2], 0.5);
    assert_eq!(user.read("art/notes.txt"), "mine");

    user.write("broken/sketch.toml", "rate = fast");
    let bench = Bench::open(&user, "broken");
    assert!(bench.shows("error") && !bench.shows("A blank canvas"));
}

#[test]
fn pasted_code_and_json_become_sketches_and_other_text_does_not() {
    let user = Folder::new(&[]);
    let mut bench = on_a_preset(&user);
    paste(&mut bench, "a shopping list");
    assert!(bench.shows("is not a shader"));

    paste(&mut bench, &glsl("0.25"));
    bench.frame(entering(&user.path("code")));
    bench.settle();
    assert_eq!(user.read("code/image.glsl"), glsl("0.25"));
    assert_eq!(bench.pixel(0, 0)[0], 0.25);

    // The editor has the keyboard now. Code is for it, and a `.json` is not.
    assert!(is_editing(&bench));
    paste(&mut bench, &shadertoy(&glsl("0.75")));
    bench.frame(entering(&user.path("toy")));
    bench.settle();
    assert_eq!(bench.pixel(0, 0)[0], 0.75);
    assert!(user.read("toy/sketch.toml").contains("title = \"Toy\""));
    paste(&mut bench, &glsl("1"));
    assert!(bench.text().unwrap().starts_with(&glsl("1")));
}

#[test]
fn open_goes_to_the_chosen_folder_and_the_last_one_keeps_its_picture() {
    let user = Folder::new(&[("red/image.glsl", &glsl("1, 0, 0, 1")), ("blue/image.glsl", &glsl("0, 0, 1, 1"))]);
    let mut bench = Bench::remembering(&user, "red");
    bench.press(CTRL, Key::O);
    bench.idle(3);
    bench.frame(entering(&user.path("blue")));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.0, 0.0, 1.0, 1.0]);

    bench.press(PLAIN, Key::P);
    bench.click("Open red");
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [1.0, 0.0, 0.0, 1.0]);
    let recent = bench.session().model().activity.recent.to_vec();
    bench.close();
    for (sketch, color) in recent.iter().zip([[255, 0, 0], [0, 0, 255]]) {
        let picture = image::open(sketch.picture.as_ref().unwrap()).unwrap().into_rgb8();
        assert_eq!((picture.dimensions(), picture.get_pixel(9, 9).0), ((272, 204), color));
    }
    assert_eq!(recent.len(), 2);
}

#[test]
fn a_pass_and_its_input_are_set_by_pointing_and_land_in_the_settings() {
    let shader = glsl("texture(iChannel0, vec2(1.25, 0.5)).r, iResolution.x, 0, 1");
    let user = Folder::new(&[("art/image.glsl", &shader), ("art/sketch.toml", "# Mine.\nduration = 4 # a loop\n")]);
    image::GrayImage::from_raw(2, 1, vec![255, 0]).unwrap().save(user.path("사진.png")).unwrap();
    let mut bench = Bench::open(&user, "art");
    bench.press(PLAIN, Key::U);
    bench.click("Source of iChannel0");
    bench.click("Choose a file…");
    bench.idle(2);
    bench.frame(entering(&user.path("사진.png")));
    bench.settle();
    assert_eq!(bench.pixel(0, 0)[..2], [0.0, 40.0]);

    for label in ["repeat for iChannel0", "nearest for iChannel0", "rgba16f", "Scale 0.5"] {
        bench.click(label);
        bench.settle();
    }
    assert_eq!(bench.pixel(0, 0)[..2], [1.0, 20.0]);
    save(&mut bench);
    let expected = "# Mine.\nduration = 4 # a loop\n\n[pass.image]\nformat = \"rgba16f\"\nscale = 0.5\n\n\
        [pass.image.inputs]\niChannel0 = { source = \"media/사진.png\", wrap = \"repeat\", filter = \"nearest\" }\n";
    assert_eq!(user.read("art/sketch.toml"), expected);
    assert!(user.path("art/media/사진.png").is_file() && !bench.has_unsaved_work());
}

#[test]
fn another_pass_is_wired_and_set_while_the_picture_stays_in_view() {
    let user = Folder::new(&[
        ("art/image.glsl", &reading("glow", "texelFetch(glow, ivec2(0), 0)")),
        ("art/glow.glsl", &reading("light", "at(light).r, iResolution.x, 0, 1")),
        ("art/lamp.glsl", &glsl("3")),
    ]);
    let mut bench = Bench::open(&user, "art");
    bench.press(PLAIN, Key::U);
    for label in ["Source of light", "Read lamp", "Pass to set up", "Set up glow", "Scale 0.25"] {
        bench.click(label);
        bench.settle();
    }
    assert_eq!(bench.pixel(0, 0)[..2], [3.0, 10.0]);
    save(&mut bench);
    assert_eq!(user.read("art/sketch.toml"), "[pass.glow]\nscale = 0.25\n\n[pass.glow.inputs]\nlight = \"lamp\"\n");
}

#[test]
fn a_default_that_a_saved_value_overrides_says_so() {
    let shader = |default: &str| format!("uniform float glow = {default};\n{}", glsl("glow"));
    let user = Folder::new(&[("art/image.glsl", &shader("1.0")), ("art/sketch.toml", "[params]\nglow = 2.5\n")]);
    let mut bench = Bench::open(&user, "art");
    assert!(bench.shows("sketch.toml overrides the code's 1.0") && !bench.shows("does not follow"));
    bench.replace_text(&shader("4.0"));
    bench.settle();
    assert!(bench.shows("`glow` does not follow the code, because sketch.toml sets it to 2.5"));

    bench.click("sketch.toml overrides the code's 4.0");
    save(&mut bench);
    assert_eq!(bench.pixel(0, 0)[0], 4.0);
    assert!(!bench.shows("overrides the code's"));
}

#[test]
fn a_paused_painting_says_why_it_keeps_its_size_and_enter_exports_it() {
    let user = Folder::new(&[("art/image.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0).r + 0.25, 0, 0, 1"))]);
    let mut bench = Bench::open(&user, "art");
    bench.click("Portrait 9:16");
    assert!(bench.shows("keeps its size while paused"));
    bench.settle();
    bench.press(CTRL, Key::E);
    bench.click("Screen");
    bench.click("Path");
    bench.frame(entering(&user.path("still.png")));
    bench.idle(2);
    assert!(bench.shows("It is the picture on screen"));
    bench.press(PLAIN, Key::Enter);
    bench.wait_for("Saved ");
    assert_eq!(user.picture("still.png").dimensions(), (40, 30));
}
