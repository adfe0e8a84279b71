//! The tools that look at a sketch.

use egui::{Key, PointerButton, Role};
use egui_kittest::kittest::Queryable;

use super::bench::{Bench, CTRL, PLAIN, WINDOW_PX, click_at};
use crate::project::load::Request;
use crate::testing::{COUNTER, Folder, Playing, glsl, reading};

const FIELD: &str = "uniform float gain = 2.0; // 0..4
uniform bool lit = true;
void mainImage(out vec4 c, in vec2 p) {
    float sum = 0.0;
    for (int i = 0; i < int(p.x) / 50; i++)
        sum += gain;
    float edge = sqrt(sign(p.y - 50.0));
    c = vec4(sum, lit, edge, texelFetch(iPrev, ivec2(p), 0).a + 1.0);
}";

fn sketch() -> Folder {
    Folder::new(&[("field.glsl", FIELD), ("image.glsl", &reading("field", "0.5 * at(field)"))])
}

/// Opens the folder at 400 by 300, paused on its third frame.
fn open(folder: &Folder) -> Bench {
    let mut bench = Bench::start(folder, Request::path(folder.root()), 0.5);
    bench.click("Step");
    bench.click("Step");
    bench
}

fn pin(bench: &mut Bench, x: u32, y: u32) {
    bench.frame(click_at(bench.at_pixel(x, y), PointerButton::Secondary));
    bench.idle(2);
}

#[test]
fn the_transport_the_controls_and_the_gallery_work_the_sketch() {
    let folder = sketch();
    let mut bench = open(&folder);
    let frames_drawn = |bench: &Bench| bench.read("field").get([0, 0]).unwrap()[3];
    assert_eq!(frames_drawn(&bench), 3.0);
    bench.click("Step back");
    assert_eq!(frames_drawn(&bench), 2.0);
    bench.press(CTRL, Key::ArrowRight);
    assert_eq!(frames_drawn(&bench), 3.0);
    let timeline = bench.root().get_by_label("Timeline").rect();
    bench.frame(click_at(timeline.left_center() + egui::vec2(2.0, 0.0), PointerButton::Primary));
    assert_eq!(frames_drawn(&bench), 1.0);
    bench.click("Step");
    assert_eq!(frames_drawn(&bench), 2.0);
    bench.click("Restart");
    assert_eq!(frames_drawn(&bench), 1.0);
    bench.click("Play");
    assert!(frames_drawn(&bench) > 1.0);

    for lit in [0.0, 0.5] {
        bench.root().get_by_role_and_label(Role::CheckBox, "lit").click();
        bench.idle(3);
        assert_eq!(bench.pixel(0, 0)[1], lit);
    }
    bench.press(PLAIN, Key::Questionmark);
    bench.wait_for("Heat map of loop iterations");
    bench.wait_for("is drawing with");
    bench.press(PLAIN, Key::Escape);
    bench.click("Presets");
    bench.root().get_by_label("starter-glsl").scroll_to_me();
    bench.idle(3);
    bench.click("starter-glsl");
    bench.settle();
    assert_eq!(bench.session().title(), "starter-glsl");
}

#[test]
fn no_panel_changes_the_pictures_size_or_its_bytes_or_its_past() {
    let folder = Folder::new(&[("image.glsl", COUNTER)]);
    let mut bench = open(&folder);
    let before = bench.shown();
    assert_eq!(before.size_px, [400, 300]);
    for (modifiers, key) in [(PLAIN, Key::S), (PLAIN, Key::I), (PLAIN, Key::I), (CTRL, Key::B), (CTRL, Key::B)] {
        bench.press(modifiers, key);
        assert!(bench.shown() == before, "{key:?}");
    }
    folder.write("image.glsl", format!("uniform float first;\n{}", COUNTER.replace("1.0", "1.0 + first")));
    bench.settle();
    assert!(bench.shows("Reset all"));
    for window_px in [[1600, 900], [300, 200], [1, 1], WINDOW_PX] {
        bench.resize(window_px);
    }
    assert!(bench.shown() == before);

    bench.press(CTRL, Key::B);
    bench.press(CTRL, Key::ArrowRight);
    for _ in 0..3 {
        bench.press(CTRL, Key::ArrowLeft);
    }
    assert_eq!(bench.pixel(399, 299), [1.0; 4]);
}

#[test]
fn the_picture_has_the_windows_pixels_and_can_be_seen_one_to_one() {
    let folder = Folder::new(&[("image.glsl", &glsl("1"))]);
    let mut bench = open(&folder);
    bench.click("400×300");
    bench.click("25%");
    assert_eq!(bench.shown().size_px, [200, 150]);
    bench.pixels_per_point = 2.0;
    bench.resize([1600, 1200]);
    assert_eq!(bench.shown().size_px, [400, 300]);
    bench.click_part("view ");
    let view_px = bench.view * 2.0;
    assert_eq!(view_px.size(), egui::vec2(400.0, 300.0));
    assert_eq!(view_px.min, view_px.min.round());
    assert!(bench.shows("view 100%"));
}

#[test]
fn hovering_reads_stored_values_and_a_drag_reaches_the_sketch() {
    let folder = sketch();
    let mut bench = open(&folder);
    bench.click_part("field (Nan)");
    bench.frame(vec![egui::Event::PointerMoved(bench.at_pixel(225, 150))]);
    bench.wait_for("field  225, 150");
    bench.wait_for("8         1         1         3");

    folder.write("image.glsl", glsl("floor(iMouse.xy), 0, 1"));
    bench.settle();
    bench.drag(bench.at_pixel(10, 10), bench.at_pixel(300, 200));
    assert_eq!(bench.pixel(0, 0), [300.0, 200.0, 0.0, 1.0]);
}

#[test]
fn the_inspector_and_the_graph_describe_the_targets() {
    let folder = sketch();
    let mut bench = open(&folder);
    pin(&mut bench, 225, 150);
    bench.click("Inspect");
    bench.wait_for("max        7     0.5     0.5     1.5");
    bench.wait_for("20000 NaN");
    bench.press(PLAIN, Key::ArrowRight);
    bench.wait_for("field at 226, 150");
    bench.wait_for("8        1        1        3");
    bench.click("Graph");
    bench.wait_for("field, 400×300 rgba32f, 3.7 MiB");
}

#[test]
fn the_source_pane_shows_values_variables_the_heat_map_and_a_nans_origin_and_changes_nothing() {
    let folder = sketch();
    let mut bench = open(&folder);
    let before = bench.all_bits();
    pin(&mut bench, 225, 150);
    bench.press(PLAIN, Key::Num1);
    bench.click("Source");
    bench.click_part("sum = 8  4/4");
    bench.click("Inspect");
    bench.wait_for("max       14      14      14       1");
    bench.root().get_by_role_and_label(Role::Slider, "Iteration").decrement_accesskit();
    bench.wait_for("sum = 6  3/4");
    bench.wait_for("max        6       6       6       1");
    bench.press(PLAIN, Key::H);
    bench.wait_for("max        7       7       7       1");

    bench.press(PLAIN, Key::Num2);
    bench.click("Inspect");
    pin(&mut bench, 225, 11);
    bench.click_part("Where did this NaN come from?");
    bench.click_part("field.glsl:7 makes it in edge at pixel 225, 11, frame 2");
    bench.wait_for("edge = NaN");
    assert!(bench.all_bits() == before);
}

#[test]
fn an_error_shows_over_the_picture_and_in_the_source() {
    let folder = sketch();
    let mut bench = open(&folder);
    folder.write("field.glsl", FIELD.replace("sum += gain", "sum += gian"));
    bench.settle();
    bench.wait_for("field.glsl:6:16");
    bench.click("Go to line 6");
    assert_eq!(bench.root().query_all_by_label_contains("`gian`: undeclared identifier").count(), 2);
    assert!(bench.text().unwrap().contains("gian"));
}

#[test]
fn a_guessed_host_is_named_at_the_top_and_opens_nothing_by_itself() {
    let folder = Folder::new(&[("image.fs", "/*{ \"INPUTS\": [] }*/\nvoid main() { gl_FragColor = vec4(TIME); }")]);
    let mut bench = Bench::open(&folder, "");
    let note = bench.session().model().remarks[0].clone();
    assert!(note.message.contains("`isf`") && bench.shows(&note.message), "{:#?}", bench.labels());
    assert!(!bench.shows(&note.notes[0]) && !bench.shows("warning"));
    bench.click("1 note");
    assert!(bench.shows(&note.notes[0]));
}

#[test]
fn the_export_dialog_writes_what_it_shows() {
    let folder = Folder::new(&[("image.glsl", &glsl("iTime + 0.5, 0, 1, 1"))]);
    let mut bench = Bench::open(&folder, "");
    for label in ["Export", "PNG", "16 bits", "Screen", "3×"] {
        bench.click(label);
    }
    bench.root().get_by_role(Role::TextInput).set_text_value_accesskit(folder.path("out.png").to_str().unwrap());
    bench.idle(2);
    bench.click("Start");
    bench.wait_for("Saved ");
    let written = image::open(folder.path("out.png")).unwrap();
    let written = written.as_rgb16().unwrap();
    assert_eq!(written.dimensions(), (40, 30));
    assert!(matches!(written[(0, 0)].0, [32767 | 32768, 0, 65535]));
}

#[test]
fn the_export_dialog_publishes_a_module_and_lists_its_files() {
    let folder = Folder::new(&[("image.glsl", &glsl("1"))]);
    let mut bench = Bench::open(&folder, "");
    bench.click("Export");
    bench.root().get_by_role(Role::TextInput).set_text_value_accesskit(folder.path("out.png").to_str().unwrap());
    bench.idle(2);
    for label in ["JS module", "Can move the controls", "Publish"] {
        bench.click(label);
    }
    bench.wait_for("Embedded `image.glsl`");
    assert!(folder.read("out.js").contains("addControls"));
}

#[test]
fn a_storage_buffer_is_shown_as_a_typed_table() {
    let fill = "struct Dot { place: vec2f, age: i32 } struct World { total: u32, dots: array<Dot, 1024> }
        var<storage, read_write> world: World;
        @compute @workgroup_size(64) fn fill(@builtin(global_invocation_id) id: vec3u) {
            world.total = 77; world.dots[id.x] = Dot(vec2f(f32(id.x), 0.25), -i32(id.x)); }";
    let image = format!("buffer world {{ uint total; }};\n{}", glsl("total"));
    let folder = Folder::new(&[("fill.wgsl", fill), ("image.glsl", &image)]);
    let mut bench = Bench::open(&folder, "");
    bench.click("world");
    for words in ["1024 rows", "Sort by place.y", "Sort by age", "Row 12: 12, 0.25, -12"] {
        bench.wait_for(words);
    }
    bench.click("values");
    bench.wait_for("Sort by total");
    bench.wait_for("Row 0: 77");
}

#[test]
fn the_graph_of_compute_passes_reads_from_left_to_right_and_fits() {
    let pass = |body: &str| format!("@compute @workgroup_size(1) fn main() {{ {body} }}");
    let common = "var<storage, read_write> agents: array<f32, 4>;\nvar<storage, read_write> sums: array<f32, 2>;";
    let folder = Folder::new(&[
        ("common.wgsl", common),
        ("seed.wgsl", &pass("agents[0] = 1.0;")),
        ("walk.wgsl", &pass("agents[0] += 1.0; sums[0] = agents[0];")),
        ("image.wgsl", "override gain = 1.0;\nfn mainImage(p: vec2f) -> vec4f { return vec4f(gain * sums[0]); }"),
    ]);
    let mut bench = Bench::open(&folder, "");
    bench.resize([1280, 720]);
    bench.click("Graph");
    let nodes = ["seed, compute pass", "agents, buffer of 4", "walk, compute pass", "sums, buffer of 2", "image, "];
    let rects = nodes.map(|node| bench.root().get_by_label_contains(node).rect());
    assert!(rects.is_sorted_by(|a, b| a.right() < b.left() && a.top() == b.top()), "{rects:?}");
    assert!(rects[0].left() > 0.0 && rects[4].right() < 990.0, "{rects:?}");
}
