//! The debugger's tools for buffers, vertices and versions, as a user meets them.

use egui::{Event, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::Queryable;

use super::bench::{Bench, PLAIN, click_at, typing};
use crate::Action;
use crate::project::load::Request;
use crate::runtime::inspect::PlaneRef;
use crate::runtime::render::{Readback, Texels};
use crate::testing::{Folder, Playing, glsl, reading};

/// Opens the folder at 80 by 60, paused on its third frame.
fn open(folder: &Folder) -> Bench {
    let mut bench = Bench::start(folder, Request::path(folder.root()), 0.1);
    step(&mut bench, 2);
    bench
}

fn step(bench: &mut Bench, frames: u32) {
    for _ in 0..frames {
        bench.session().live.step_forward();
        bench.idle(2);
    }
}

fn save(bench: &mut Bench, folder: &Folder, name: &str, text: &str) {
    folder.write(name, text);
    bench.settle();
}

/// Runs frames until `read` gives `expected`.
#[track_caller]
fn wait_until(bench: &mut Bench, expected: f32, read: impl Fn(&mut Bench) -> Option<f32>) {
    for _ in 0..2000 {
        if read(bench) == Some(expected) {
            return;
        }
        bench.idle(1);
    }
    panic!("{:?} never became {expected}", read(bench));
}

fn running(bench: &mut Bench) -> Option<f32> {
    Some(bench.pixel(0, 0)[0])
}

fn compared(bench: &mut Bench) -> Option<f32> {
    Some(compared_texels(bench)?.get([0, 0])?[0])
}

fn compared_texels(bench: &mut Bench) -> Option<Texels> {
    let session = bench.session();
    let plane = session.plane_finder()(&PlaneRef { is_of_compared_version: true, ..PlaneRef::named("image") })?;
    let gpu = session.live.playback().gpu();
    Some(Readback::whole(gpu, &plane).wait(gpu).unwrap())
}

fn adding(amount: &str) -> String {
    format!("uniform float gain = 1.0;\n{}", glsl(&format!("texelFetch(iPrev, ivec2(p), 0) + gain * {amount}")))
}

const AGENTS: &str = "struct Agent { place: vec2f, age: u32 }
var<storage, read_write> agents: array<Agent, 1000000>;
@compute @workgroup_size(250) fn walk(@builtin(global_invocation_id) id: vec3u) {
    let reach = sqrt(abs(f32(id.x) - 876543.0) - f32(iFrame == 1));
    agents[id.x].place += vec2f(f32(id.x % 1000u), reach);
    agents[id.x].age = 0xffffffffu;
}
fn mainImage(p: vec2f) -> vec4f { return vec4f(agents[0].place, 0.0, 1.0); }";

#[test]
fn one_nan_among_a_million_agents_is_found_in_two_clicks_and_followed_to_its_line() {
    let folder = Folder::new(&[("image.wgsl", AGENTS)]);
    let mut bench = open(&folder);
    bench.click_part("agents (Nan)");
    bench.click_part("1 NaN");
    bench.wait_for("1 of 1000000 rows");
    bench.click_part("Row 876543: 1629, NaN");
    bench.wait_for("reach = 0");
    bench.click_part("Where did this NaN come from?");
    bench.click_part("image.wgsl:4 makes it in reach at invocation 876543, 0, 0, frame 1");
    bench.wait_for("reach = NaN");

    bench.session().live.restart();
    bench.idle(4);
    assert!(!bench.shows("makes it in"));
}

#[test]
fn a_structs_value_names_its_members() {
    let source = AGENTS.replace("1000000", "2000").replace("0xffffffffu;", "7u; let agent = Agent(vec2f(1, 2), id.x);");
    let folder = Folder::new(&[("image.wgsl", &source)]);
    let mut bench = open(&folder);
    bench.click("agents");
    bench.click_part("Row 3: ");
    bench.wait_for("agent = {place: (1, 2), age: 3}");
}

#[test]
fn a_table_is_searched_sorted_and_plotted() {
    let folder = Folder::new(&[("image.wgsl", &AGENTS.replace("1000000", "2000"))]);
    let mut bench = open(&folder);
    bench.click("agents");
    bench.wait_for("Row 1: 3, ");
    let search = bench.root().get_by_role_and_label(Role::TextInput, "Search the rows").rect().center();
    bench.frame(click_at(search, PointerButton::Primary));
    bench.frame(typing("place.x >= 2994"));
    bench.wait_for("4 of 2000 rows");
    bench.click("Sort by place.y");
    let rows = |bench: &Bench| -> Vec<String> {
        bench.labels().iter().filter_map(|label| Some(label.strip_prefix("Row ")?.split_once(':')?.0.into())).collect()
    };
    wait_until(&mut bench, 1.0, |bench| Some(f32::from(rows(bench) == ["1999", "1998", "999", "998"])));

    bench.click("Plot");
    wait_until(&mut bench, 4.0, |bench| {
        let report = bench.workbench.session().model().findings.table.as_ref()?;
        Some(report.scatter.as_ref()?.counts.iter().sum::<u32>() as f32)
    });
    let report = bench.workbench.session().model().findings.table.as_ref().unwrap();
    assert_eq!((report.fields[0].range, report.fields[0].mean), (Some([0.0, 2997.0]), 1498.5));
    assert_eq!(report.fields[0].histogram.iter().sum::<u32>(), 2000);
}

#[test]
fn a_pixels_fragments_are_listed_and_lead_to_their_vertices() {
    let vertex =
        "out float level;\nvoid main() {\n level = 0.0;\n for (int i = 0; i <= gl_VertexID; i++)\n  level += 0.125;
        gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 20.0; }";
    let folder = Folder::new(&[
        ("image.vert", vertex),
        ("image.frag", "in float level;\nout vec4 color;\nvoid main() {\n color = vec4(level); }"),
        ("sketch.toml", "pass.image = { count = 3, blend = 'add' }"),
    ]);
    let mut bench = open(&folder);
    let before = bench.all_bits();
    bench.frame(click_at(bench.at_pixel(40, 30), PointerButton::Secondary));
    bench.press(PLAIN, Key::S);
    bench.wait_for("level = 0.375");
    bench.click("Trace point 1");
    bench.wait_for("level = 0.25");
    bench.click("vertex 1");
    bench.click_part("level = 0.25  2/2");
    bench.root().get_by_role_and_label(Role::Slider, "Iteration").decrement_accesskit();
    bench.wait_for("level = 0.125  1/2");
    bench.click("Back");
    bench.wait_for("Trace point 2");
    assert!(bench.all_bits() == before);
}

#[test]
fn an_earlier_version_is_drawn_at_the_same_frame_and_input() {
    let folder = Folder::new(&[("image.glsl", &adding("1.0"))]);
    let mut bench = open(&folder);
    save(&mut bench, &folder, "image.glsl", &adding("10.0"));
    bench.session().live.player_mut().set("gain", "2.0").unwrap();
    step(&mut bench, 2);
    bench.session().live.player_mut().set("gain", "3.0").unwrap();
    step(&mut bench, 1);
    bench.press(PLAIN, Key::V);
    let expected_now = running(&mut bench).unwrap();
    wait_until(&mut bench, 3.0 + 2.0 + 2.0 + 3.0, compared);
    assert_eq!(running(&mut bench), Some(expected_now));
    step(&mut bench, 1);
    wait_until(&mut bench, 13.0, compared);
    bench.session().live.restart();
    wait_until(&mut bench, 3.0, compared);

    save(&mut bench, &folder, "image.glsl", &glsl("iFrame"));
    step(&mut bench, 2);
    save(&mut bench, &folder, "image.glsl", &glsl("-iFrame"));
    bench.press(PLAIN, Key::V);
    bench.idle(2);
    assert_eq!(compared(&mut bench), None);
}

#[test]
fn a_paused_painting_is_done_again_by_each_edit_and_comes_back() {
    let folder = Folder::new(&[("image.glsl", &adding("1.0"))]);
    let mut bench = open(&folder);
    step(&mut bench, 2);
    save(&mut bench, &folder, "image.glsl", &adding("10.0"));
    assert_eq!(running(&mut bench), Some(14.0));
    bench.click("Repaint from the start");
    wait_until(&mut bench, 50.0, running);
    save(&mut bench, &folder, "image.glsl", &adding("10.0").replace("gain = 1.0", "gain = 2.0"));
    wait_until(&mut bench, 100.0, running);
    bench.session().live.player_mut().set("gain", "0.5").unwrap();
    wait_until(&mut bench, 25.0, running);
    bench.session().live.step_back();
    wait_until(&mut bench, 20.0, running);
    bench.session().live.step_forward();
    wait_until(&mut bench, 25.0, running);

    bench.click("Repaint from the start");
    wait_until(&mut bench, 4.0 + 5.0, running);
}

#[test]
fn a_repainting_is_what_the_new_code_makes_of_the_same_strokes() {
    let ink = |width: &str| {
        let dab = format!("step(distance(p, iMouse.xy), {width}) * float(iMouse.z > 0.0) * float(iFrame)");
        glsl(&format!("texelFetch(iPrev, ivec2(p), 0) + {dab}"))
    };
    let paint = |width: &str| {
        let folder = Folder::new(&[("ink.glsl", &ink(width)), ("image.glsl", &reading("ink", "0.5 * at(ink)"))]);
        let mut bench = open(&folder);
        let [press, release] = [true, false].map(|down| Action::Button { down });
        for action in [Action::Move([0.25, 0.5]), press, Action::Move([0.5, 0.75]), release] {
            bench.session().live.player_mut().input(action);
            step(&mut bench, 1);
        }
        (folder, bench)
    };
    let (_folder, wanted) = paint("9.0");
    let (folder, mut bench) = paint("3.0");
    let narrow = bench.bits("image");
    assert!(narrow != wanted.bits("image"));

    bench.press(Modifiers::SHIFT, Key::V);
    save(&mut bench, &folder, "ink.glsl", &ink("9.0"));
    wait_until(&mut bench, 1.0, |bench| Some(f32::from(bench.bits("image") == wanted.bits("image"))));
    bench.press(PLAIN, Key::V);
    wait_until(&mut bench, 1.0, |bench| {
        Some(f32::from(compared_texels(bench)?.values().map(|texel| texel.map(f32::to_bits)).eq(narrow.clone())))
    });
}

#[test]
fn the_value_under_a_moving_pointer_is_there_on_the_same_frame() {
    let folder = Folder::new(&[("image.glsl", &glsl("1000.0 * floor(p.x) + floor(p.y), 0, 0, 1"))]);
    let mut bench = open(&folder);
    bench.frame(vec![Event::PointerMoved(bench.at_pixel(10, 10))]);
    bench.wait_for("10010");
    for x in (20..70).step_by(7) {
        bench.frame(vec![Event::PointerMoved(bench.at_pixel(x, 30))]);
        assert!(bench.shows(&format!("{x}030")), "{:#?}", bench.labels());
    }
}
