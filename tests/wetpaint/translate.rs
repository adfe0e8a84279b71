//! The `translate` command.

use crate::support::*;

#[test]
fn each_stage_of_each_pass_gets_a_file_in_each_language() {
    let folder = Folder::new(&[
        ("sketch/image.vert", "void main() { gl_Position = vec4(position, 1); }"),
        ("sketch/image.frag", &reading("paper", "at(paper)")),
        ("sketch/paper.wgsl", &wgsl("iTime")),
    ]);
    for language in ["wgsl", "glsl", "hlsl", "msl", "spv"] {
        let printed = folder.succeed(&format!("translate sketch --to {language} -o out/put"));
        assert_eq!(printed.lines().count(), 3, "{printed}");
        for stem in ["image.vert", "image.frag", "paper.frag"] {
            assert!(folder.path(&format!("out/put/{stem}.{language}")).metadata().unwrap().len() > 100);
        }
    }
    folder.fail("translate sketch --to cuda -o out", 2, "hlsl");
}

#[test]
fn an_earlier_translation_is_replaced_and_no_other_file_is() {
    let folder = Folder::new(&[("a.glsl", &glsl("0.25")), ("mine/a.frag.hlsl", "my own work")]);
    folder.succeed("translate a.glsl --to hlsl -o out");
    folder.write("a.glsl", glsl("0.75"));
    folder.succeed("translate a.glsl --to hlsl -o out");
    assert!(folder.read("out/a.frag.hlsl").contains("0.75"));

    folder.fail("translate a.glsl --to hlsl -o mine", 1, "not a translation");
    assert_eq!(folder.read("mine/a.frag.hlsl"), "my own work");
}

#[test]
fn a_broken_sketch_writes_nothing() {
    let folder = Folder::new(&[("a.glsl", &glsl("1")), ("b.glsl", &glsl("nothing"))]);
    folder.fail("translate . --to wgsl -o out", 1, "b.glsl:1:");
    assert!(!folder.path("out").exists());
}
