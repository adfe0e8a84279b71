//! Work that is left out must not show: live numbers, edits that compile nothing, and passes that are not drawn again.

use wetpaint::runtime::render::Haste;

use crate::support::*;

impl Player {
    /// As the window does once editing rests.
    pub fn rest(&mut self) {
        self.reload_with(Haste::PrepareForEdits).unwrap();
        self.engine.redraw(&[]).unwrap();
        while self.engine.warm_up() {}
    }

    /// As the window does on a save. Returns whether live numbers serve it.
    pub fn hurry(&mut self) -> bool {
        self.reload_with(Haste::ShowSoonest).unwrap();
        self.engine.redraw(&[]).unwrap();
        self.engine.is_interim()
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
            player.step(1).rest();
            folder.write(name, source.replace("A 0.25\n", "A 0.3\n").replace(old, new));
            assert_eq!(player.hurry(), is_live, "{name}: {old} to {new}");
            let compiled = folder.play([4, 4]).step(1).picture();
            assert_near(player.pixel(3, 1), compiled.get([3, 1]).unwrap());
            player.rest();
            assert!(!player.engine.is_interim() && player.picture() == compiled);
        }
    }
}

#[test]
fn tweaking_one_number_again_and_then_another_shows_each() {
    let folder = Folder::new(&[("a.glsl", &glsl("p.x + 1.0, p.y * 2.0, 0, 0"))]);
    let mut player = folder.play([1, 1]);
    player.step(1);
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
        player.engine.renderer().version().passes[0].pipeline.id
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
    assert!(player.step(3).engine.is_still());
    assert_eq!((player.pixel(0, 0)[0], player.step(9).pixel(0, 0)[0]), (0.0, 2.0));
    folder.write("image.glsl", reading("costly", "at(costly) + float(iFrame)"));
    player.reload().unwrap();
    assert!(!player.step(3).engine.is_still());
    assert_eq!(player.pixel(0, 0)[0], 16.0);
}

#[test]
fn an_exponent_that_is_assigned_to_a_parameter_stays_in_the_code() {
    let source =
        format!("float square(float x, float n) {{ n = 2.0; return pow(x, n); }}\n{}", glsl("square(p.x, 9.5)"));
    let folder = Folder::new(&[("a.glsl", &source)]);
    let mut player = folder.play([1, 1]);
    player.step(1).rest();
    folder.write("a.glsl", source.replace("2.0", "4.0"));
    assert!(!player.hurry());
}

#[cfg(target_os = "linux")]
#[test]
fn the_drivers_pipelines_are_kept_between_runs_and_a_spoilt_file_is_harmless() {
    let folder = Folder::new(&[("a.glsl", &glsl("0.25"))]);
    let first = folder.probe(". --pixel 0,0 --size 1x1");
    let kept = folder.path(".cache/wetpaint/pipelines").read_dir().unwrap().next().unwrap().unwrap().path();
    assert_eq!(folder.probe(". --pixel 0,0 --size 1x1"), first);
    std::fs::write(&kept, "spoilt").unwrap();
    assert_eq!(folder.probe(". --pixel 0,0 --size 1x1"), first);
    assert_ne!(std::fs::read(&kept).unwrap(), b"spoilt");
}
