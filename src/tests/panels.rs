//! The panels, driven by their labels over a real engine.

use std::time::{Duration, Instant};

use crate::Player;
use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::project::sketch::settings::Format;
use crate::runtime::input::Action;
use crate::runtime::inspect::{Comparison, Inspector, Look, Picture, PlaneRef, Viewer};
use crate::runtime::render::{Readback, Texture, TextureDesc};
use crate::studio::editor::Documents;
use crate::studio::ui::{self, Command, Edit, Model, Output, Panels, Playback};
use egui::{Key, PointerButton, Pos2, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::testing::*;

const FIELD: &str = "uniform float gain = 2.0; // 0..4
uniform bool lit = true;
void mainImage(out vec4 c, in vec2 p) {
    float sum = 0.0;
    for (int i = 0; i < int(p.x) / 100; i++)
        sum += gain;
    float edge = sqrt(sign(p.y - 50.0));
    c = vec4(sum, lit, edge, texelFetch(iPrev, ivec2(p), 0).a + 1.0);
}";
/// The picture is 990 by 546 under a header of 36.
const MIDDLE: Pos2 = pos2(450.5, 281.5);

struct Bench {
    player: Player,
    inspector: Inspector,
    panels: Panels,
    documents: Documents,
    faults: Vec<Diagnostic>,
    commands: Vec<Command>,
    actions: Vec<Action>,
    picture_px: [u32; 2],
    is_themed: bool,
}

impl Bench {
    fn frame(&mut self, ui: &mut egui::Ui) {
        if !std::mem::replace(&mut self.is_themed, true) {
            return ui::install_theme(ui.ctx());
        }
        let (engine, mut output) = (&mut self.player.playback, Output::default());
        let model = Model {
            title: "test".into(),
            request: &Request::path("test"),
            program: engine.program(),
            params: &engine.params,
            surfaces: engine.resources().iter().map(Into::into).collect(),
            findings: &self.inspector.findings,
            documents: &self.documents,
            bindings: &Default::default(),
            activity: Default::default(),
            playback: Playback {
                moment: engine.moment(),
                past: engine.timeline.history().and_then(|history| history.frames()),
                ..Default::default()
            },
            faults: self.faults.iter().collect(),
            warnings: &[],
            message: None,
        };
        let mut whole = ui.new_child(egui::UiBuilder::new().max_rect(ui.ctx().content_rect()));
        self.panels.show(&mut whole, &model, &mut output);
        let expected = [990.0, 546.0].map(|side| (side * ui.pixels_per_point()) as u32);
        assert_eq!(output.picture_px, expected, "a panel changed the picture's size");
        self.picture_px = output.picture_px;
        if let Some(Command::Hunt(spot)) = output.commands.last() {
            self.inspector.start_hunt(engine, *spot);
        }
        if let Some(Command::Edit(Edit::Change { shown, text, .. })) = output.commands.last() {
            self.documents.edit(shown.clone(), text.clone(), true);
        }
        self.inspector.update(engine, &output.queries);
        self.commands.extend(output.commands);
        self.actions.extend(output.actions);
    }
}

fn sketch() -> Folder {
    Folder::new(&[("field.glsl", FIELD), ("image.glsl", &reading("field", "0.5 * at(field)"))])
}

fn open(folder: &Folder) -> Harness<'static, Bench> {
    let mut player = folder.play_with_history([990, 546]);
    player.advance(3);
    let bench = Bench {
        player,
        inspector: Inspector::default(),
        panels: Panels::new(true, false, Default::default()),
        documents: Documents::default(),
        faults: Vec::new(),
        commands: Vec::new(),
        actions: Vec::new(),
        picture_px: [0; 2],
        is_themed: false,
    };
    let mut harness =
        Harness::builder().with_size([1280.0, 720.0]).build_ui_state(|ui, bench: &mut Bench| bench.frame(ui), bench);
    harness.run_steps(3);
    harness
}

#[track_caller]
fn wait_for(harness: &mut Harness<Bench>, words: &str) {
    let began = Instant::now();
    while harness.query_all_by_label_contains(words).next().is_none() {
        assert!(began.elapsed() < Duration::from_secs(60), "never saw {words:?}");
        std::thread::sleep(Duration::from_millis(5));
        harness.step();
    }
    harness.run_steps(2);
}

#[track_caller]
fn click(harness: &mut Harness<Bench>, words: &str) {
    wait_for(harness, words);
    harness.query_all_by_label_contains(words).next().unwrap().click();
    harness.run_steps(3);
}

fn press_at(harness: &mut Harness<Bench>, pos: Pos2, button: PointerButton) {
    harness.hover_at(pos);
    for pressed in [true, false] {
        harness.event(egui::Event::PointerButton { pos, button, pressed, modifiers: Default::default() });
    }
    harness.run_steps(3);
}

fn pin(harness: &mut Harness<Bench>, pos: Pos2) {
    press_at(harness, pos, PointerButton::Secondary);
}

#[test]
fn transport_controls_and_gallery_give_their_commands() {
    let folder = sketch();
    let mut harness = open(&folder);
    for label in ["Pause", "Step back", "Restart"] {
        click(&mut harness, label);
    }
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::ArrowRight);
    harness.get_by_role_and_label(egui::Role::CheckBox, "lit").click();
    harness.run_steps(2);
    let timeline = harness.get_by_label("Timeline").rect();
    press_at(&mut harness, timeline.center(), PointerButton::Primary);
    click(&mut harness, "Presets");
    click(&mut harness, "neon");
    let expected = [
        Command::TogglePause,
        Command::StepBack,
        Command::Restart,
        Command::StepForward,
        Command::SetParam("lit".into(), vec![0.0]),
        Command::Seek(1),
        Command::Open(Place::Preset("neon".into())),
    ];
    harness.state_mut().commands.dedup();
    assert_eq!(harness.state().commands, expected);
    harness.key_press(Key::Questionmark);
    wait_for(&mut harness, "Heat map of loop iterations");
}

#[test]
fn hovering_reads_stored_values_and_a_click_reaches_the_sketch() {
    let folder = sketch();
    let mut harness = open(&folder);
    click(&mut harness, "field (Nan)");
    press_at(&mut harness, MIDDLE, PointerButton::Primary);
    wait_for(&mut harness, "field  450, 300");
    wait_for(&mut harness, "8         1         1         3");
    assert!(harness.state().actions.contains(&Action::Button { down: true }));
}

#[test]
fn the_inspector_and_the_graph_describe_the_targets() {
    let folder = sketch();
    let mut harness = open(&folder);
    pin(&mut harness, MIDDLE);
    click(&mut harness, "Inspect");
    wait_for(&mut harness, "max        9     0.5     0.5     1.5");
    wait_for(&mut harness, "49500 NaN");
    harness.key_press(Key::ArrowRight);
    wait_for(&mut harness, "field at 451, 300");
    wait_for(&mut harness, "8        1        1        3");
    click(&mut harness, "Graph");
    wait_for(&mut harness, "field, 990×546 rgba32f, 16.5 MiB");
}

#[test]
fn the_source_pane_shows_values_variables_the_heat_map_and_a_nans_origin_and_changes_nothing() {
    let folder = sketch();
    let mut harness = open(&folder);
    let before = harness.state().player.all_bits();
    pin(&mut harness, MIDDLE);
    harness.key_press(Key::Num1);
    click(&mut harness, "Source");
    click(&mut harness, "sum = 8  4/4");
    click(&mut harness, "Inspect");
    wait_for(&mut harness, "max       18      18      18       1");
    harness.get_by_role_and_label(egui::Role::Slider, "Iteration").decrement_accesskit();
    wait_for(&mut harness, "sum = 6  3/4");
    wait_for(&mut harness, "max        6       6       6       1");
    harness.key_press(Key::H);
    wait_for(&mut harness, "max        9       9       9       1");

    harness.key_press(Key::Num2);
    click(&mut harness, "Inspect");
    click(&mut harness, "Source");
    pin(&mut harness, pos2(450.5, 570.5));
    click(&mut harness, "Source");
    click(&mut harness, "Where did this NaN come from?");
    click(&mut harness, "field.glsl:7 makes it in edge at 450, 11, frame 2");
    wait_for(&mut harness, "edge = NaN");
    assert!(harness.state().player.all_bits() == before);
    assert!(harness.state_mut().player.advance(2).all_bits() == folder.play([990, 546]).advance(5).all_bits());
}

#[test]
fn an_error_shows_over_the_picture_and_in_the_source() {
    let folder = sketch();
    let mut harness = open(&folder);
    folder.write("field.glsl", FIELD.replace("sum += gain", "sum += gian"));
    let bench = harness.state_mut();
    bench.faults = bench.player.reload().unwrap_err().diagnostics().to_vec();
    wait_for(&mut harness, "field.glsl:6:16");
    click(&mut harness, "Source");
    assert_eq!(harness.query_all_by_label_contains("`gian`: undeclared identifier").count(), 2);
}

#[test]
fn the_viewer_isolates_exposes_marks_and_compares() {
    let values = "vec4[](vec4(0.2, 0.4, 0.6, 1), vec4(-1, 0, 0, 1), vec4(1.0 / iTime), vec4(sqrt(-p.x)))[int(p.x)]";
    let mut player = Folder::new(&[("a.glsl", &glsl("0.4")), ("image.glsl", &reading("a", values))]).play([4, 1]);
    let (surfaces, gpu) = (player.advance(1).playback.resources(), &options().gpu.unwrap());
    let shown = |look: Look, comparison: Option<Comparison>| {
        let picture = Picture {
            look,
            compared: Some(PlaneRef::named("a")).zip(comparison),
            ..Picture::whole(PlaneRef::named("image"))
        };
        let cover = Viewer::new(wgpu::TextureFormat::Rgba8Unorm)
            .prepare(gpu, &picture, [4, 1], |plane| Inspector::default().plane(&surfaces, plane))
            .unwrap();
        let screen = Texture::new(gpu, "screen", TextureDesc::flat([4, 1], Format::Rgba8)).plane(0, 0);
        gpu.submit("test", |encoder| cover.draw(&mut screen.begin_pass(encoder, None, Default::default()), 0));
        Readback::whole(gpu, &screen)
            .wait(gpu)
            .unwrap()
            .bytes
            .as_chunks::<4>()
            .0
            .iter()
            .map(|texel| [texel[0], texel[1], texel[2]])
            .collect::<Vec<_>>()
    };
    let plain = Look::default();
    assert_eq!(shown(Look { channels: [false, true, false, false], ..plain }, None)[0], [102; 3]);
    assert_eq!(shown(Look { range: [0.2, 0.7], ..plain }, None)[0], [0, 102, 204]);
    assert_eq!(shown(Look { marks_bad_values: true, ..plain }, None)[1..], [[0, 0, 255], [0, 255, 0], [255, 0, 0]]);
    assert_eq!(shown(plain, Some(Comparison::Difference))[0], [51, 0, 51]);
    assert_eq!(shown(plain, Some(Comparison::Wipe(0.25)))[..2], [[51, 102, 153], [102; 3]]);
}

#[test]
fn the_picture_follows_the_scale_factor_and_its_menu_sets_the_render_scale() {
    let folder = sketch();
    let mut harness = open(&folder);
    click(&mut harness, "0×0");
    click(&mut harness, "Automatic");
    assert_eq!(harness.state().commands, [Command::SetScale(ui::Scale::Automatic)]);
    harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(2.0);
    harness.run_steps(3);
    assert_eq!(harness.state().picture_px, [1980, 1092]);
}

#[test]
fn the_source_pane_finds_types_indents_undoes_and_saves() {
    let folder = sketch();
    let mut harness = open(&folder);
    let draft =
        |harness: &Harness<Bench>| harness.state().documents.unsaved().next().map(|open| open.text.text.clone());
    let type_in = |harness: &mut Harness<Bench>, text: &str, key: Key| {
        harness.event(egui::Event::Text(text.into()));
        harness.run_steps(2);
        harness.key_press(key);
        harness.run_steps(8);
    };
    harness.key_press(Key::Num1);
    harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::F);
    harness.run_steps(3);
    type_in(&mut harness, "GAIN", Key::Enter);
    wait_for(&mut harness, "2 of 2");
    click(&mut harness, "Done");
    type_in(&mut harness, "1.0 +", Key::Enter);
    assert_eq!(draft(&harness), Some(FIELD.replace("+= gain", "+= 1.0 +\n        ")));
    harness.get_all_by_label("Save").last().unwrap().click();
    harness.run_steps(2);
    assert_eq!(harness.state().commands.last(), Some(&Command::Edit(Edit::SaveAll)));
    harness.get_by_role(egui::Role::MultilineTextInput).focus();
    for _ in 0..3 {
        harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Z);
        harness.run_steps(2);
    }
    assert_eq!(draft(&harness), None);
}

#[test]
fn the_export_dialog_gives_the_job_that_it_shows() {
    let folder = sketch();
    let mut harness = open(&folder);
    for label in ["Export", "PNG", "Every frame", "16 bits", "1080p", "3×", "Start"] {
        click(&mut harness, label);
    }
    let [Command::Export { job, performance: None }] = &harness.state().commands[..] else {
        panic!("{:?}", harness.state().commands)
    };
    assert!(job.destination.path(7).ends_with("test/00007.png"), "{job:?}");
    assert_eq!((job.size_px, job.frames.clone(), job.supersample, job.is_16_bit), ([1920, 1080], 0..300, 3, true));
}

#[test]
fn a_storage_buffer_is_shown_as_a_typed_table() {
    let fill = "struct Dot { place: vec2f, age: i32 } struct World { total: u32, dots: array<Dot, 1024> }
        var<storage, read_write> world: World;
        @compute @workgroup_size(64) fn fill(@builtin(global_invocation_id) id: vec3u) {
            world.total = 77; world.dots[id.x] = Dot(vec2f(f32(id.x), 0.25), -i32(id.x)); }";
    let folder = Folder::new(&[
        ("fill.wgsl", fill),
        ("image.glsl", &("uniform float gain; buffer world { uint total; };\n".to_owned() + &glsl("total"))),
    ]);
    let mut harness = open(&folder);
    for words in
        ["world", "1024 rows of 16 bytes", "vec2 place", "int age", "12      0.25", "-12", "values", "uint total", "77"]
    {
        click(&mut harness, words);
    }
}

#[test]
fn the_graph_of_compute_passes_reads_from_left_to_right_and_fits() {
    let pass = |body: &str| format!("@compute @workgroup_size(1) fn main() {{ {body} }}");
    let folder = Folder::new(&[
        (
            "common.wgsl",
            "var<storage, read_write> agents: array<f32, 4>;\nvar<storage, read_write> sums: array<f32, 2>;",
        ),
        ("seed.wgsl", &pass("agents[0] = 1.0;")),
        ("walk.wgsl", &pass("agents[0] += 1.0; sums[0] = agents[0];")),
        ("image.wgsl", "override gain = 1.0;\nfn mainImage(p: vec2f) -> vec4f { return vec4f(gain * sums[0]); }"),
    ]);
    let mut harness = open(&folder);
    click(&mut harness, "Graph");
    let nodes =
        ["seed, compute pass", "agents, buffer of 4", "walk, compute pass", "sums, buffer of 2", "image, 990×546"];
    let rects = nodes.map(|node| harness.get_by_label_contains(node).rect());
    assert!(rects.is_sorted_by(|a, b| a.right() < b.left() && a.top() == b.top()), "{rects:?}");
    assert!(rects[0].left() > 0.0 && rects[4].right() < 990.0, "{rects:?}");
}
