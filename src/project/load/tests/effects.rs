//! Effects: where they get the picture, what they are called, and what goes wrong with them.

use std::sync::Arc;

use crate::project::load::{Loader, Program, Request};
use crate::project::plan::Wire;
use crate::project::testing::*;

fn filter() -> String {
    pass("uniform float gain = 2.0;", "gain * texture(iChannel0, p)")
}

fn sketch_with(settings: &str, more: &[(&str, &str)]) -> Folder {
    let folder =
        Folder::new(&[("image.glsl", &pass("", "1")), ("tint/image.glsl", &filter()), ("sketch.toml", settings)]);
    for (name, text) in more {
        folder.write(name, text);
    }
    folder
}

fn pass_names(program: &Program) -> Vec<&str> {
    program.plan.passes.iter().map(|pass| pass.name.as_str()).collect()
}

/// Returns the name of the pass that `iChannel0` reads in `reader`.
fn channel_of<'a>(program: &'a Program, reader: &str) -> &'a str {
    let plan = &program.plan;
    match plan.passes[plan.pass_named(reader).unwrap()].reads["iChannel0"].wire {
        Wire::Pass(pass) => &plan.passes[pass].name,
        _ => "no pass",
    }
}

#[test]
fn the_picture_replaces_a_sample_and_a_file_but_not_wiring_between_passes() {
    let settings = "inputs.iChannel0 = 'poster'\npass.image.inputs.iChannel0 = 'edges'\n\
        pass.edges.inputs = { iChannel0 = { source = 'missing.png', flip = true }, iChannel1 = 'blur' }";
    let both = pass("", "texture(iChannel0, p) + texture(iChannel1, p)");
    let files = [
        ("tint/sketch.toml", settings),
        ("tint/poster.glsl", &pass("", "0")),
        ("tint/edges.glsl", &both),
        ("tint/blur.glsl", &filter()),
    ];
    let folder = sketch_with("effects = ['tint']", &files);
    let program = load(&folder);
    assert_eq!(pass_names(&program), ["image", "tint/blur", "tint/edges", "tint/image"]);
    assert_eq!(
        ["tint/blur", "tint/edges", "tint/image"].map(|pass| channel_of(&program, pass)),
        ["image", "image", "tint/edges"]
    );
    assert_eq!(program.plan.passes[program.shown].name, "tint/image");
    assert!(program.plan.assets.is_empty());
    assert_eq!(shown(&folder, &program.warnings), "");
}

#[test]
fn repeated_and_nested_effects_each_have_names_and_values_of_their_own() {
    let settings = "effects = ['tint', 'both', { source = 'tint', name = 'off', bypass = true }, './tint/']\n\
        params = { 'tint-2/gain' = 5, 'off/gain' = 1 }\ncontrols.'both/tint/gain' = 'cc 1 2'";
    let files =
        [("both/image.glsl", &*filter()), ("both/sketch.toml", "effects = ['../tint']\nparams.'tint/gain' = 3")];
    let folder = sketch_with(settings, &files);
    let program = load(&folder);
    assert_eq!(pass_names(&program), ["image", "tint/image", "both/image", "both/tint/image", "tint-2/image"]);
    assert_eq!(channel_of(&program, "tint-2/image"), "both/tint/image");
    let values: Vec<_> = program
        .params
        .iter()
        .map(|param| (param.name.as_str(), param.default[0], param.resting_value(None)[0]))
        .collect();
    assert_eq!(
        values,
        [("tint/gain", 2.0, 2.0), ("both/gain", 2.0, 2.0), ("both/tint/gain", 3.0, 3.0), ("tint-2/gain", 2.0, 5.0)]
    );
    assert_eq!(shown(&folder, &program.warnings), "");
}

#[test]
fn a_shader_beside_the_picture_can_be_its_effect() {
    let folder = sketch_with("effects = ['dim.glsl']\nparams.'dim/gain' = 0.5", &[("dim.glsl", &filter())]);
    let program = load(&folder);
    assert_eq!(channel_of(&program, "dim/dim"), "image");
    assert_eq!(shown(&folder, &program.warnings), "");
}

#[test]
fn a_target_ends_the_chain() {
    let folder = sketch_with("effects = ['tint', 'tint']", &[]);
    let passes_for = |target: &str| {
        let program = load_with(&Request { target: Some(target.into()), ..request(&folder) });
        assert_eq!(program.plan.passes[program.shown].name, target);
        program.plan.passes.len()
    };
    assert_eq!(["image", "tint/image", "tint-2/image"].map(passes_for), [1, 2, 3]);
}

#[test]
fn an_edit_compiles_only_its_own_pass_and_an_effects_files_are_watched() {
    let folder = sketch_with("effects = ['tint']", &[]);
    let mut loader = Loader::default();
    let before = loader.load(&request(&folder)).unwrap();
    folder.write("image.glsl", pass("", "0.5"));
    let after = loader.load(&request(&folder)).unwrap();
    assert!(Arc::ptr_eq(&before.plan.passes[before.shown].shader, &after.plan.passes[after.shown].shader));
    assert!(loader.dependencies().contains(&folder.path("tint/image.glsl")));
}

#[test]
fn faults_name_the_effect_and_its_line() {
    let errors_of = |settings, more: &[(&str, &str)]| errors(&sketch_with(settings, more)).replace('\\', "/");
    let broken = errors_of("effects = ['tint']", &[("tint/image.glsl", &pass("", "nothing"))]);
    assert!(broken.contains("tint/image.glsl:2") && broken.contains("in the effect `tint`"), "{broken}");
    let unknown = errors_of("effects = ['glich']", &[]);
    assert!(unknown.contains("sketch.toml:1:12") && unknown.contains("did you mean `glitch`?"), "{unknown}");
    assert!(errors_of("effects = ['../gone']", &[]).contains("there is no such file or folder"));
    assert!(
        errors_of("effects = ['tint']", &[("tint/sketch.toml", "effects = ['..']")]).contains("among its own effects")
    );
    assert!(errors_of("effects = [{ source = 'tint', name = 'a/b' }]", &[]).contains("cannot be empty or have a `/`"));
    let many = format!("effects = [{}]", "'tint', ".repeat(65));
    assert!(errors(&sketch_with(&many, &[])).contains("64 effects at most"));

    let blind = sketch_with("effects = ['tint']", &[("tint/image.glsl", &pass("", "1"))]);
    assert!(warnings(&blind).contains("`tint` does not read `iChannel0`"));
    let typo = sketch_with("effects = ['tint']\nparams.'tint/gian' = 1", &[]);
    assert!(warnings(&typo).contains("did you mean `tint/gain`?"));
}
