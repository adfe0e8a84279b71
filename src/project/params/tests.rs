use super::hint::Hint;
use super::{MenuItem, Style};
use crate::project::load::{Program, Request};
use crate::project::testing::*;
use crate::shader::{Number, Shape};

fn shape(number: Number, width: usize) -> Shape {
    Shape { number, width, columns: 1, length: None }
}

fn names(program: &Program) -> Vec<&str> {
    program.params.iter().map(|param| param.name.as_str()).collect()
}

#[test]
fn a_hint_counts_only_where_it_suits_the_type() {
    let item = |value, label: &str| MenuItem { value, label: label.into() };
    let menu = Style::Choice(vec![item(0.0, "Add"), item(-2.0, "Two words")]);
    for (comment, shape, range, style, help) in [
        ("0..10 turns a second", shape(Number::Float, 1), Some([0.0, 10.0]), Style::Plain, "turns a second"),
        ("-1 ..= .5; help", shape(Number::Float, 2), Some([-1.0, 0.5]), Style::Plain, "help"),
        ("wait... what", shape(Number::Float, 1), None, Style::Plain, "wait... what"),
        ("0..inf", shape(Number::Float, 1), None, Style::Plain, "0..inf"),
        ("Colour: of the ink", shape(Number::Float, 3), None, Style::Color, "of the ink"),
        ("color of the ink", shape(Number::Float, 1), None, Style::Plain, "color of the ink"),
        ("trigger; one frame", shape(Number::Bool, 1), None, Style::Trigger, "one frame"),
        ("trigger happy", shape(Number::Bool, 1), None, Style::Plain, "trigger happy"),
        ("0=Add, -2=Two words; help", shape(Number::Int, 1), None, menu, "help"),
        ("0=Add, 1=Multiply", shape(Number::Float, 1), None, Style::Plain, "0=Add, 1=Multiply"),
    ] {
        let hint = Hint::parse(comment, shape);
        assert_eq!((hint.range, hint.style, hint.help), (range, style, help), "{comment}");
    }
}

#[test]
fn a_shared_control_takes_its_default_and_its_hint_from_whichever_pass_has_them() {
    let folder = Folder::new(&[
        ("a.glsl", &pass("uniform float speed; // turns", "speed")),
        ("b.wgsl", "override speed = 2.0;\nfn mainImage(p: vec2f) -> vec4f { return vec4f(speed); }"),
        ("image.glsl", &pass("uniform sampler2D a, b;\nuniform float speed; // 0..9 turns", "speed")),
    ]);
    let program = load(&folder);
    assert_eq!(shown(&folder, &program.warnings), "");
    assert_eq!(names(&program), ["speed"]);
    assert_eq!(program.params[0].range, Some([0.0, 9.0]));
    assert_eq!(program.params[0].default, [2.0]);
}

#[test]
fn declarations_that_disagree_get_a_warning_with_both_places() {
    let folder = Folder::new(&[
        ("a.glsl", &pass("uniform float speed = 2.0;\nuniform float size = 1.0;\nuniform float same = 1.0;", "1")),
        (
            "image.glsl",
            &pass(
                "uniform float speed = 0.0;\nuniform vec2 size;\nuniform float same = 1.0; uniform sampler2D a;",
                "1",
            ),
        ),
    ]);
    insta::assert_snapshot!(warnings(&folder));
}

#[test]
fn a_saved_value_that_its_control_cannot_hold_gets_a_warning() {
    let declarations = "uniform int steps = 8; // 1..32
        uniform int shape = 0; // 0=Round, 1=Square
        uniform float huge;
        uniform bool splash; // trigger
        uniform float edge; // 0.3..0.1";
    let settings = "[params]\nsteps = 33\nshape = 7\nhuge = 1e99\nsplash = true\nedge = 0.3";
    let folder = Folder::new(&[("image.glsl", &pass(declarations, "1")), ("sketch.toml", settings)]);
    assert_eq!(load(&folder).params[0].saved, Some(vec![33.0]));
    insta::assert_snapshot!(warnings(&folder));

    for wrong in ["huge = nan", "huge = inf", "huge = [1, 2]", "steps = 0.5", "splash = 2", "huge = 'two'"] {
        folder.write("sketch.toml", format!("[params]\n{wrong}"));
        let error = errors(&folder);
        assert!(error.contains("needs a value of type") && error.contains("sketch.toml:2:"), "{error}");
    }
}

#[test]
fn an_alias_is_a_control_once_anything_shows_that_it_is_meant_as_one() {
    let bare = pass("uniform float delta;", "delta");
    for (source, settings) in [
        (pass("uniform float delta = 0.0;", "delta"), ""),
        (pass("uniform float delta; // 0..1 edge width", "delta"), ""),
        (pass("uniform int delta; // 0=Thin, 1=Wide", "delta"), ""),
        (pass("uniform vec2 delta;", "delta, 0, 1"), ""),
        (bare.clone(), "params.delta = 0.5"),
        (bare.clone(), "controls.delta = 'cc 1 74'"),
    ] {
        let folder = Folder::new(&[("image.glsl", &source), ("sketch.toml", settings)]);
        let program = load(&folder);
        assert_eq!(names(&program), ["delta"], "{source} {settings}");
        assert_eq!(shown(&folder, &program.warnings), "");
    }
    let wgsl = "var<uniform> frame: f32; // 0..0.2\nfn mainImage(p: vec2f) -> vec4f { return vec4f(frame); }";
    assert_eq!(names(&load(&Folder::new(&[("image.wgsl", wgsl)]))), ["frame"]);

    let folder = Folder::new(&[("image.glsl", &bare)]);
    assert_eq!(names(&load_with(&Request { parameters: ["delta".into()].into(), ..request(&folder) })), ["delta"]);
    assert!(warnings(&folder).starts_with("note: `delta` gets the value of the built-in `iTimeDelta`"));
}

#[test]
fn a_hint_that_is_not_about_an_alias_leaves_it_fed() {
    let declarations =
        "uniform float time, speed; // 0..10\nuniform vec2 mouse; // 0..1\nuniform float u_time; // seconds";
    let folder = Folder::new(&[("image.glsl", &pass(declarations, "time, speed, mouse.x, u_time"))]);
    assert_eq!(names(&load(&folder)), ["speed"]);
}
