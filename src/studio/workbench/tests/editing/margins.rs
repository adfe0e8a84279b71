//! The thumbnails and the costs beside the text.

use std::sync::Arc;

use egui::{Key, Modifiers};

use super::assisting::go_to;
use crate::runtime::inspect::{Thumbnail, Thumbnails};
use crate::studio::workbench::tests::bench::{Bench, typing};
use crate::testing::{Folder, Playing};

const GLSL: &str = "float rise(float x) {
    float sum = 0.0;
    for (int i = 0; i < 10; i++) {
        sum += x * x;
    }
    return sum;
}
void mainImage(out vec4 c, in vec2 p) {
    vec2 slope = dFdx(p * 3.0);
    float height = rise(p.y);
    if (p.x < 8.0) {
        height = rise(p.x);
    }
    c = vec4(slope, height, 0.0);
}";

const WGSL: &str = "fn rise(x: f32) -> f32 {
    var sum = 0.0;
    for (var i = 0; i < 10; i++) {
        sum += x * x;
    }
    return sum;
}
fn mainImage(p: vec2f) -> vec4f {
    let slope = dpdx(p * 3.0);
    var height = rise(p.y);
    if p.x < 8.0 {
        height = rise(p.x);
    }
    return vec4f(slope, height, 0.0);
}";

/// Opens a sketch with a picture of this size, and with the margin that Alt and `key` open.
fn open(files: &[(&str, &str)], [width, height]: [u32; 2], place: &str, key: Key) -> (Folder, Bench) {
    let folder = Folder::new(files);
    let settings = files.iter().find(|(name, _)| *name == "sketch.toml").map_or("", |(_, text)| text);
    folder.write("sketch.toml", format!("canvas = [{width}, {height}]\n{settings}"));
    let mut bench = Bench::start(&folder, crate::project::load::Request::path(folder.root().to_owned()), 1.0);
    bench.open_file(files[0].0);
    go_to(&mut bench, place);
    bench.press(Modifiers::ALT, key);
    (folder, bench)
}

fn thumbnails(bench: &mut Bench) -> Arc<Thumbnails> {
    bench.session().model().findings.thumbnails.clone().unwrap().unwrap()
}

fn picture<'t>(thumbnails: &'t Thumbnails, name: &str, line: usize) -> &'t Thumbnail {
    let site = thumbnails.sites().iter().position(|site| site.name == name && site.span.line() == line);
    thumbnails.picture(site.unwrap_or_else(|| panic!("no {name} in {:#?}", thumbnails.sites()))).unwrap()
}

/// Returns the operations of the frame, and of one line of a file.
fn work(bench: &mut Bench, file: &str, line: usize) -> [f64; 2] {
    bench.wait_for("Cost is counted work");
    let work = bench.session().model().findings.work.clone().unwrap().unwrap();
    let on_line = work.lines.iter().filter(|(span, _)| span.file.path.ends_with(file) && span.line() == line);
    [work.operations, on_line.map(|(_, operations)| operations).sum()]
}

#[test]
fn each_variable_at_the_cursor_is_pictured_with_its_real_values() {
    for file in [("image.glsl", GLSL), ("image.wgsl", WGSL)] {
        let (_folder, mut bench) = open(&[file], [192, 20], "10", Key::V);
        bench.wait_for("slope: = 3 0");
        let before = bench.pixel(5, 5);
        let shown = thumbnails(&mut bench);
        let everywhere = picture(&shown, "height", 10);
        assert_eq!(everywhere.size, [96, 10]);
        for (index, value) in everywhere.values.iter().enumerate() {
            let y = (value.unwrap()[0] / 10.0).sqrt();
            assert_eq!(y as usize / 2, 9 - index / 96, "{}", file.0);
        }
        let at_left = picture(&shown, "height", 12);
        assert!(at_left.values.iter().enumerate().all(|(index, value)| value.is_some() == (index % 96 < 4)));
        assert!(bench.shows("p: "), "{:#?}", bench.labels());

        go_to(&mut bench, "4");
        bench.wait_for("i: = 10");
        assert!(!bench.shows("slope: "));
        bench.click_part("sum: = 0");
        assert!(bench.session().model().findings.trace.is_none());
        assert_eq!(bench.pixel(5, 5), before);
    }
}

#[test]
fn the_thumbnails_follow_the_frame_and_an_edit_and_cost_nothing_once_closed() {
    let source = "void mainImage(out vec4 c, in vec2 p) {\n  float n = float(iFrame);\n  c = vec4(n);\n}";
    let (_folder, mut bench) = open(&[("image.glsl", source)], [8, 8], "2:27", Key::V);
    bench.wait_for("n: = 0");
    bench.session().obey(crate::studio::ui::Command::StepForward);
    bench.wait_for("n: = 1");
    bench.frame(typing("\nfloat bad = sqrt(4.0 - p.x);"));
    bench.settle();
    bench.wait_for("bad: has NaN");
    bench.press(Modifiers::ALT, Key::V);
    assert!(bench.session().model().findings.thumbnails.is_none());
}

#[test]
fn a_compute_pass_is_pictured_by_its_invocations_and_its_repeats_are_counted() {
    let source = "var<storage, read_write> cells: array<u32, 128>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let twice = id.x * 2u;
    cells[id.x] += twice;
}";
    let image =
        "var<storage, read> cells: array<u32, 128>;\nfn mainImage(p: vec2f) -> vec4f { return vec4f(f32(cells[1])); }";
    let files = [("fill.wgsl", source), ("image.wgsl", image), ("sketch.toml", "[pass.fill]\nrepeat = 3\ncount = 128")];
    let (_folder, mut bench) = open(&files, [8, 8], "4", Key::V);
    bench.wait_for("twice: 0 to 254");
    bench.press(Modifiers::ALT, Key::C);
    assert_eq!(work(&mut bench, "fill.wgsl", 4)[1], 3.0 * 128.0);
    assert_eq!(bench.pixel(0, 0), [6.0; 4], "looking has changed the buffer");
}

#[test]
fn each_line_is_charged_for_its_runs_and_its_calls() {
    for file in [("image.glsl", GLSL), ("image.wgsl", WGSL)] {
        let (_folder, mut bench) = open(&[file], [32, 4], "1", Key::C);
        let calls = f64::from((32 + 8) * 4);
        let mut of_line = |line| work(&mut bench, file.0, line)[1];
        // A turn is a product and a sum on one line, and a test and a step on the other.
        assert_eq!([3, 4].map(&mut of_line), [calls * 20.0; 2], "{}", file.0);
        assert_eq!([9, 10, 11, 12].map(&mut of_line), [128.0 * 4.0, 128.0 * 40.0, 128.0, 32.0 * 40.0]);
        assert!(bench.shows("rise: 9") && bench.shows("Line 4: 4"), "{:#?}", bench.labels());
        bench.press(Modifiers::ALT, Key::C);
        assert!(bench.session().model().findings.work.is_none());
    }
}

#[test]
fn the_cost_is_of_every_pass_and_of_fragments_that_are_discarded() {
    let common = "float twice(float x) {\n  return x + x;\n}";
    let first =
        "void mainImage(out vec4 c, in vec2 p) {\n  c = vec4(twice(p.x));\n  if (p.x > 2.0) discard;\n  c.x *= p.y;\n}";
    let image =
        "uniform sampler2D first;\nvoid mainImage(out vec4 c, in vec2 p) { c = texture(first, p) * twice(p.y); }";
    let files = [("common.glsl", common), ("first.glsl", first), ("image.glsl", image)];
    let (_folder, mut bench) = open(&files, [8, 8], "1", Key::C);
    assert_eq!(work(&mut bench, "common.glsl", 2)[1], 128.0);
    assert_eq!(work(&mut bench, "first.glsl", 4)[1], 16.0);
}

#[test]
fn a_large_picture_is_counted_closely_from_a_sample() {
    let (_folder, mut bench) = open(&[("image.glsl", GLSL)], [640, 360], "1", Key::C);
    let [_, counted] = work(&mut bench, "image.glsl", 4);
    let exact = f64::from((640 + 8) * 360 * 20);
    assert!((counted / exact - 1.0).abs() < 0.02, "{counted} and {exact}");
    assert!(bench.shows("not time: about"));
}

#[test]
fn vertices_are_counted_and_a_shapes_variables_are_pictured_where_it_is() {
    let vertex =
        "void main() {\n  float x = float(gl_VertexID == 1);\n  gl_Position = vec4(x, gl_VertexID == 2, 0, 1);\n}";
    let fragment = "out vec4 c;\nvoid main() {\n  float x = gl_FragCoord.x;\n  c = vec4(x);\n}";
    let files = [("image.frag", fragment), ("image.vert", vertex), ("sketch.toml", "[pass.image]\ncount = 3")];
    let (_folder, mut bench) = open(&files, [8, 8], "3", Key::V);
    bench.wait_for("x: 4.5 to ");
    bench.press(Modifiers::ALT, Key::C);
    assert!(work(&mut bench, "image.vert", 2)[1] >= 6.0);
}
