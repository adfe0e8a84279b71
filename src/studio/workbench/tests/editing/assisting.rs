//! Completion, hovers, fixes and the ways to a name, in the source pane.

use egui::{Event, Key, Modifiers, Pos2, Role, vec2};
use egui_kittest::kittest::Queryable;

use crate::studio::workbench::tests::bench::{Bench, CTRL, PLAIN, key, typing};
use crate::testing::{Folder, Playing};

const COMMON: &str = "float brighten(float level, float stops) { return level * exp2(stops); }\n";
const IMAGE: &str = "const vec3 TINT = vec3(0.5, 0.25, 0.0);

void mainImage(out vec4 c, in vec2 p) {
    c = vec4(TINT, brighten(0.5, 1.0));
}";

/// Opens the sketch with the cursor at a place such as `4:20`.
fn open_at(place: &str) -> (Folder, Bench) {
    let folder = Folder::new(&[("image.glsl", IMAGE), ("common.glsl", COMMON)]);
    let mut bench = Bench::open(&folder, "");
    go_to(&mut bench, place);
    (folder, bench)
}

pub fn go_to(bench: &mut Bench, place: &str) {
    bench.open_source();
    bench.root().get_by_role(Role::MultilineTextInput).focus();
    bench.idle(2);
    bench.frame([key(CTRL, Key::G), typing(&format!("{place}\n"))].concat());
    bench.idle(1);
}

fn has_keyboard(bench: &Bench) -> bool {
    bench.root().get_by_role(Role::MultilineTextInput).is_focused()
}

/// Returns the middle of a character on screen, near the start of a line that is not wrapped.
fn at(bench: &Bench, line: usize, column: usize) -> Pos2 {
    let corner = bench.root().get_by_role(Role::MultilineTextInput).rect().min;
    corner + vec2(33.0 + 7.2 * (column as f32 - 0.5), 17.0 * (line as f32 - 0.5))
}

#[test]
fn a_name_from_another_file_is_completed_and_its_call_shows_its_signature() {
    let (_folder, mut bench) = open_at("4:99");
    bench.frame(typing("\nc.r = brig"));
    bench.wait_for("Completions");
    bench.press(PLAIN, Key::Enter);
    bench.frame(typing("(1.0, "));
    bench.wait_for("float level, float stops");
    assert!(bench.text().unwrap().ends_with("\n    c.r = brighten(1.0, )\n}"));
    bench.press(PLAIN, Key::Escape);
    assert!(!bench.shows("Signature") && has_keyboard(&bench));
}

#[test]
fn enter_is_a_line_end_before_the_list_has_been_seen() {
    let (_folder, mut bench) = open_at("5:2");
    bench.frame(typing("brig\nx"));
    assert_eq!(bench.text(), Some(format!("{IMAGE}brig\nx")));
}

#[test]
fn a_resting_pointer_is_told_of_a_name_and_its_colour() {
    let (_folder, mut bench) = open_at("1");
    bench.frame(vec![Event::PointerMoved(Pos2::ZERO)]);
    bench.frame(vec![Event::PointerMoved(at(&bench, 1, 13))]);
    bench.wait_for("Its colour");
    assert!(bench.shows("vec3 TINT"));
}

#[test]
fn the_picker_rewrites_a_colour_in_one_step_and_the_picture_follows() {
    let (_folder, mut bench) = open_at("1");
    let label = "Pick the colour vec3(0.5, 0.25, 0.0)";
    bench.click(label);
    let in_picker = bench.root().get_by_label(label).rect().center() + vec2(100.0, 160.0);
    bench.drag(in_picker, in_picker + vec2(30.0, -30.0));
    bench.settle();
    let text = bench.text().unwrap();
    let red: f32 = text.split(['(', ',']).nth(1).unwrap().parse().unwrap();
    assert!(red != 0.5 && (bench.pixel(0, 0)[0] - red).abs() < 1e-3, "{text}");
    bench.press(PLAIN, Key::Escape);
    bench.edit_at_end(key(CTRL, Key::Z));
    assert_eq!(bench.text().as_deref(), Some(IMAGE));
}

#[test]
fn a_misspelt_name_is_fixed_from_the_keyboard() {
    let (_folder, mut bench) = open_at("4:18");
    bench.frame([typing("T"), key(PLAIN, Key::Home)].concat());
    bench.settle();
    bench.press(CTRL, Key::Period);
    bench.wait_for("Choose a fix");
    bench.press(PLAIN, Key::Enter);
    assert_eq!(bench.text().as_deref(), Some(IMAGE));
}

#[test]
fn a_file_that_no_pass_reads_has_its_errors_too() {
    let broken = "void mainImage(out vec4 c, in vec2 p) { c = missing; }";
    let folder = Folder::new(&[("image.glsl", IMAGE), ("common.glsl", COMMON), ("blur.glsl", broken)]);
    let mut bench = Bench::open(&folder, "");
    bench.open_file("blur.glsl");
    bench.wait_for("`missing`");
    assert_eq!(bench.session().model().faults, []);
}

#[test]
fn a_definition_its_uses_and_the_outline_lead_to_their_places() {
    let (_folder, mut bench) = open_at("4:22");
    bench.press(CTRL, Key::J);
    bench.wait_for("Source of common.glsl");
    bench.press(CTRL | Modifiers::SHIFT, Key::J);
    bench.click_part("image.glsl:4");
    bench.frame(typing("-"));
    assert_eq!(bench.text(), Some(IMAGE.replace("brighten", "-brighten")));
    bench.press(CTRL | Modifiers::SHIFT, Key::O);
    bench.wait_for("Go to a declaration");
    bench.frame(typing("tint\n"));
    bench.frame(typing("_"));
    assert!(bench.text().unwrap().starts_with("const vec3 _TINT"));
}

#[test]
fn a_rename_reaches_a_file_that_is_not_shown_and_refuses_a_keyword() {
    let (folder, mut bench) = open_at("4:22");
    bench.press(PLAIN, Key::F2);
    bench.wait_for("Enter renames");
    bench.frame(typing("float\n"));
    while bench.shows("Enter renames") {
        bench.idle(1);
    }
    assert_eq!(bench.text().as_deref(), Some(IMAGE));
    bench.idle(2);
    bench.frame(typing("lift\n"));
    bench.wait_for("common.glsl •");
    bench.press(CTRL, Key::S);
    assert_eq!(
        [folder.read("image.glsl"), folder.read("common.glsl")],
        [IMAGE, COMMON].map(|text| text.replace("brighten", "lift"))
    );
}
