//! Loading again: what is kept, unsaved text, and the passes that nothing reads.

use std::sync::Arc;

use crate::project::load::{Loader, Program, Request};
use crate::project::testing::*;

fn shares_shader(before: &Program, after: &Program, name: &str) -> bool {
    let shader_of = |program: &Program| program.plan.passes[program.plan.pass_named(name).unwrap()].shader.clone();
    Arc::ptr_eq(&shader_of(before), &shader_of(after))
}

fn unread_errors(loader: &mut Loader, request: &Request, folder: &Folder) -> String {
    let program = loader.load(request).unwrap();
    assert_eq!(shown(folder, &program.warnings), "");
    shown(folder, &loader.check_unread(request, &program, &|| false))
}

#[test]
fn unsaved_text_is_planned_and_only_its_pass_is_compiled_again() {
    let folder = Folder::new(&[("image.glsl", &reader("blur")), ("blur.glsl", &pass("", "1"))]);
    let mut loader = Loader::default();
    let mut request = request(&folder);
    let before = loader.load(&request).unwrap();
    request.drafts.insert(folder.path("blur.glsl"), pass("uniform float gain;", "gain").as_bytes().into());
    let after = loader.load(&request).unwrap();
    assert_eq!(after.params[0].name, "gain");
    assert!(shares_shader(&before, &after, "image"));
    assert!(!shares_shader(&before, &after, "blur"));
}

#[test]
fn saving_a_value_compiles_nothing() {
    let folder = Folder::new(&[("image.glsl", &pass("uniform float gain;", "gain"))]);
    let mut loader = Loader::default();
    let before = loader.load(&request(&folder)).unwrap();
    folder.write("sketch.toml", "params.gain = 2");
    let after = loader.load(&request(&folder)).unwrap();
    assert_eq!(after.params[0].saved, Some(vec![2.0]));
    assert!(shares_shader(&before, &after, "image"));
}

#[test]
fn a_pass_that_nothing_reads_shows_its_errors_without_failing_the_load() {
    let folder = Folder::new(&[("image.glsl", &pass("", "1")), ("library.glsl", "float half_typed(")]);
    let mut loader = Loader::default();
    let request = request(&folder);
    assert_eq!(unread_errors(&mut loader, &request, &folder), "");

    folder.write("glow.glsl", pass("", "oops"));
    let errors = unread_errors(&mut loader, &request, &folder);
    assert!(
        errors.starts_with("warning: in `glow`, which nothing reads yet") && errors.contains("glow.glsl:2:"),
        "{errors}"
    );
    let program = loader.load(&request).unwrap();
    assert_eq!(loader.check_unread(&request, &program, &|| true), []);

    folder.write("glow.glsl", pass("", "1"));
    assert_eq!(unread_errors(&mut loader, &request, &folder), "");
}

#[test]
fn in_a_gallery_only_the_files_that_are_edited_are_checked() {
    let folder = Folder::new(&[("mine.glsl", &pass("", "1")), ("theirs.glsl", &pass("", "oops"))]);
    let mut loader = Loader::default();
    let request = Request::path(folder.path("mine.glsl"));
    assert_eq!(unread_errors(&mut loader, &request, &folder), "");

    folder.write("new.glsl", pass("", "slip"));
    let errors = unread_errors(&mut loader, &request, &folder);
    assert!(errors.contains("new.glsl:2:") && !errors.contains("theirs"), "{errors}");
    folder.write("theirs.glsl", pass("", "oops again"));
    assert!(unread_errors(&mut loader, &request, &folder).contains("theirs.glsl:2:"));
}
