//! Typing in the source pane.

use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::Queryable;

use super::bench::{Bench, CTRL, PLAIN, key, typing};
use crate::testing::{Folder, Playing};

const SOURCE: &str = "void mainImage(out vec4 c, in vec2 p) {
    float gain = 0.25;
    c = vec4(gain);
}";

#[test]
fn keys_that_arrive_in_one_frame_take_effect_in_order() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    let find = [key(CTRL, Key::F), typing("GAIN\n"), key(PLAIN, Key::Escape)].concat();
    bench.frame([find, typing("0.5 +\ngain"), key(CTRL, Key::S), typing(" spare")].concat());
    let saved = SOURCE.replace("(gain)", "(0.5 +\n    gain)");
    assert_eq!(folder.read("image.glsl"), saved);
    bench.idle(1);
    assert_eq!(bench.text(), Some(saved.replace("gain)", "gain spare)")));
    assert!(bench.session().live.is_paused(), "a typed space was taken for a shortcut");
}

#[test]
fn unsaved_text_runs_and_can_be_undone() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    bench.replace_text(&SOURCE.replace("0.25", "0.5"));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.5; 4]);
    assert_eq!(folder.read("image.glsl"), SOURCE);
    bench.root().get_by_role(Role::MultilineTextInput).focus();
    bench.idle(2);
    for _ in 0..4 {
        bench.press(CTRL, Key::Z);
    }
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.25; 4]);
    assert!(!bench.has_unsaved_work());
}

#[test]
fn no_tab_deletes_a_selection() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    bench.edit_at_end(
        [key(CTRL, Key::A), key(PLAIN, Key::Tab), key(Modifiers::ALT, Key::Tab), key(CTRL, Key::Tab)].concat(),
    );
    assert_eq!(bench.text(), Some(format!("    {}", SOURCE.replace('\n', "\n    "))));
    bench.edit_at_end([key(CTRL, Key::A), key(Modifiers::SHIFT, Key::Tab)].concat());
    assert_eq!(bench.text().as_deref(), Some(SOURCE));
}

#[test]
fn dragging_a_number_changes_the_picture_and_not_the_file() {
    let source = "const float RED =\n0.0000000000;\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(RED); }";
    let folder = Folder::new(&[("image.glsl", source)]);
    let mut bench = Bench::open(&folder, "");
    bench.open_source();
    let number = bench.root().get_by_role(Role::MultilineTextInput).rect().min + egui::vec2(70.0, 27.0);
    bench.drag(number, number + egui::vec2(50.0, 0.0));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.5; 4]);
    assert_eq!(folder.read("image.glsl"), source);
}

#[test]
fn a_change_on_disk_under_unsaved_text_is_the_users_choice() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    let theirs = SOURCE.replace("0.25", "1.0");
    bench.edit_at_end(typing(" // mine"));
    folder.write("image.glsl", &theirs);
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("image.glsl"), theirs);
    bench.click("Save mine over it");
    assert_eq!(folder.read("image.glsl"), format!("{SOURCE} // mine"));
}
