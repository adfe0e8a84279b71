//! Work that is left out must not show: live numbers, edits that compile nothing, and passes that are not drawn again.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Player;
use crate::project::load::with_deep_stack;
use crate::runtime::render::BuildGoal;
use crate::testing::*;

/// These do, one at a time, what a live sketch's threads do for it.
impl Player {
    fn rebuild(&mut self, goal: BuildGoal) {
        let source = self.source.as_mut().unwrap();
        let opened = source.opener.open(&source.request).unwrap();
        let builder = &source.builder;
        self.playback.load(with_deep_stack(|| builder.build(opened, goal)).unwrap()).unwrap();
        self.redraw().unwrap();
    }

    /// This follows a rest in the editing.
    pub(crate) fn rest(&mut self) {
        self.rebuild(BuildGoal::ReadyForEdits { is_cancelled: &AtomicBool::new(false) });
        while self.playback.timeline.engine.warm_up_a_variant() {}
    }

    /// This follows a save. It returns whether live numbers serve that.
    pub(crate) fn hurry(&mut self) -> bool {
        self.rebuild(BuildGoal::Soonest);
        self.playback.sketch().built.is_interim()
    }
}

#[test]
fn a_number_edit_is_served_live_and_then_compiled_in_full() {
    let color = "sin(p.x * A), B + 0.25, pow(0.5 * p.y, 2.0), 0.25";
    let sources = [
        ("a.glsl", "#define A 0.25\nconst float B = 0.125;\n".to_owned() + &glsl(color)),
        ("a.wgsl", "const A = 0.25;\nconst B = 0.125;\n".to_owned() + &wgsl(color)),
    ];
    for (name, source) in sources {
        for (old, new, is_live) in [
            ("0.25;", "0.7;", true),
            ("0.125", "0.5", true),
            (", 0.25)", ", 0.5)", true),
            ("2.0", "3.0", false),
            ("sin", "cos", false),
        ] {
            let folder = Folder::new(&[(name, &source)]);
            let mut player = folder.play([4, 4]);
            player.advance(1).rest();
            folder.write(name, source.replace("A 0.25\n", "A 0.3\n").replace(old, new));
            assert_eq!(player.hurry(), is_live, "{name}: {old} to {new}");
            let compiled = folder.play([4, 4]).advance(1).shown();
            assert_near(player.pixel(3, 1), compiled.get([3, 1]).unwrap());
            player.rest();
            assert!(!player.playback.sketch().built.is_interim() && player.shown() == compiled);
        }
    }
}

#[test]
fn tweaking_one_number_again_and_then_another_shows_each() {
    let folder = Folder::new(&[("a.glsl", &glsl("p.x + 1.0, p.y * 2.0, 0, 0"))]);
    let mut player = folder.play([1, 1]);
    player.advance(1);
    for (added, factor) in [(2.5, 2.0), (3.5, 2.0), (4.5, 2.0), (4.5, 6.0), (5.5, 8.0)] {
        player.rest();
        folder.write("a.glsl", glsl(&format!("p.x + {added:?}, p.y * {factor:?}, 0, 0")));
        assert!(player.hurry());
        assert_eq!(player.pixel(0, 0), [0.5 + added, 0.5 * factor, 0.0, 0.0]);
    }
}

#[test]
fn a_comment_compiles_nothing_and_neither_does_an_undo() {
    let source = glsl("sin(p.x)");
    let folder = Folder::new(&[("a.glsl", &source)]);
    let mut player = folder.play([1, 1]);
    let mut pipeline_after = |text: &str| {
        folder.write("a.glsl", text);
        player.reload().unwrap();
        player.playback.sketch().built.passes.raw[0].pipeline.id
    };
    let first = pipeline_after(&source);
    assert_eq!(pipeline_after(&format!("// note\n\n{}", source.replace(' ', "\n  "))), first);
    assert_ne!(pipeline_after(&glsl("cos(p.x)")), first);
    assert_eq!(pipeline_after(&source), first);
}

#[test]
fn a_sketch_is_still_until_something_that_it_reads_changes() {
    let folder = Folder::new(&[("costly.glsl", &glsl("iMouse.x")), ("image.glsl", &reading("costly", "at(costly)"))]);
    let mut player = folder.play([4, 4]).with_input(r#"{"t": 0.1, "pointer": [0.5, 0.5], "down": true}"#);
    assert!(player.advance(3).playback.is_still());
    assert_eq!((player.pixel(0, 0)[0], player.advance(9).pixel(0, 0)[0]), (0.0, 2.0));
    folder.write("image.glsl", reading("costly", "at(costly) + float(iFrame)"));
    player.reload().unwrap();
    assert!(!player.advance(3).playback.is_still());
    assert_eq!(player.pixel(0, 0)[0], 16.0);
}

#[test]
fn an_exponent_that_is_assigned_to_a_parameter_stays_in_the_code() {
    let source =
        format!("float square(float x, float n) {{ n = 2.0; return pow(x, n); }}\n{}", glsl("square(p.x, 9.5)"));
    let folder = Folder::new(&[("a.glsl", &source)]);
    let mut player = folder.play([1, 1]);
    player.advance(1).rest();
    folder.write("a.glsl", source.replace("2.0", "4.0"));
    assert!(!player.hurry());
}

#[test]
fn only_what_changed_is_compiled_again() {
    let folder = Folder::new(&[
        ("a.glsl", &("#include \"lib/outer.glsl\"\n".to_owned() + &glsl("LEVEL"))),
        ("lib/outer.glsl", "#include \"inner.glsl\""),
        ("lib/inner.glsl", "#define LEVEL 1"),
        ("image.glsl", &reading("a", "at(a)")),
    ]);
    let mut player = folder.play([1, 1]);
    let before = player.playback.program().plan.clone();
    assert!(!player.reload().unwrap());
    folder.write("lib/inner.glsl", "#define LEVEL 2");
    assert!(player.reload().unwrap());
    let kept = before
        .passes
        .iter()
        .zip(&player.playback.program().plan.passes)
        .map(|(old, new)| Arc::ptr_eq(&old.shader, &new.shader));
    assert_eq!(kept.collect::<Vec<_>>(), [false, true]);
    assert_eq!(player.advance(1).pixel(0, 0), [2.0; 4]);
}

#[test]
fn a_number_in_a_compute_pass_is_served_live_and_readying_that_changes_no_store() {
    let common = "struct Sums { level: f32, runs: atomic<u32> } var<storage, read_write> sums: Sums;";
    let grow = "var<workgroup> step: f32;
        @compute @workgroup_size(1) fn grow() {
            step = 0.25;
            sums.level += workgroupUniformLoad(&step) + 100.0 * f32(atomicAdd(&sums.runs, 1u));
        }";
    let folder = Folder::new(&[
        ("common.wgsl", common),
        ("grow.wgsl", grow),
        ("image.wgsl", &wgsl("sums.level, f32(atomicLoad(&sums.runs)), 0, 0")),
        ("sketch.toml", "[pass.grow]\ncount = 1"),
    ]);
    let mut player = folder.play([1, 1]);
    player.advance(1).rest();
    assert_eq!(player.advance(1).pixel(0, 0), [100.5, 2.0, 0.0, 0.0]);
    folder.write("grow.wgsl", grow.replace("0.25", "0.5"));
    assert!(player.hurry());
    assert_eq!(player.advance(1).pixel(0, 0), [301.25, 3.0, 0.0, 0.0]);
}

#[test]
fn a_pass_that_runs_once_runs_once_for_a_number_edit() {
    let seed = "@compute @workgroup_size(1) fn seed() { level[0] += 0.25; }";
    let folder = Folder::new(&[
        ("common.wgsl", "var<storage, read_write> level: array<f32, 1>;"),
        ("seed.wgsl", seed),
        ("image.wgsl", &wgsl("level[0]")),
        ("sketch.toml", "[pass.seed]\nonce = true"),
    ]);
    let mut player = folder.play([1, 1]);
    player.advance(3).rest();
    folder.write("seed.wgsl", seed.replace("0.25", "0.5"));
    assert!(player.hurry());
    assert_eq!(player.advance(3).pixel(0, 0), [0.75; 4]);
    player.rest();
    assert_eq!(player.advance(3).pixel(0, 0), [0.75; 4]);
}

#[test]
fn a_large_table_reads_the_same_from_its_buffer() {
    let rows: Vec<String> =
        (0..40).map(|n| format!("Row({n}, vec3({n}, 0.5, -{n}), mat3(mat2(1, 2, 3, {n})))")).collect();
    let odd: Vec<String> = (0..70).map(|n| format!("{}u", 2 * n + 1)).collect();
    let tables = format!(
        "struct Row {{ int id; vec3 place; mat3 turn; }};\nRow rows[] = Row[]({});\nconst uint odd[] = uint[]({});\n",
        rows.join(", "),
        odd.join(", ")
    );
    let color = "rows[int(p.x)].id, rows[int(p.x)].place.z, rows[int(p.x)].turn[1].y, odd[int(p.x)]";
    let folder = Folder::new(&[("a.glsl", &(tables + &glsl(color)))]);
    let mut player = folder.play([80, 1]);
    assert!(player.playback.sketch().built.passes.raw[0].pipeline.layouts[0].tables.is_some());
    assert_eq!(player.advance(1).pixel(7, 0), [7.0, -7.0, 7.0, 15.0]);
    assert_eq!(player.pixel(79, 0), [39.0, -39.0, 39.0, 139.0]);
}
