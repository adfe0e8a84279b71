//! In these texts, `name@3` uses what line 3 declares, and `name?` is free.

use super::Placement;
use crate::shader::testing::{assert_scopes, read};

#[test]
fn an_inner_name_hides_an_outer_one_until_its_scope_ends() {
    assert_scopes(
        "a.glsl",
        "float k = iTime?;
        float f(float k) { return k@2; }
        void g() { k@1++;
            float k = k@1, j = k@4;
            { float k; k@5++; }
            k@4 = f@2(j@4); }
        float h(float j); float last = j? + k@1;",
    );
}

#[test]
fn a_statement_with_no_braces_has_a_scope_too() {
    assert_scopes(
        "a.glsl",
        "int i; void f() {
            for (int i = 0; i@2 < 3; i@2++) if (true) i@2++; else for (;;) { i@2--; }
            i@1++;
            for (int i;;) if (true) do i@4++; while (i@4 < 2); else i@4--;
            if (i@1 > 0) int i = 1; else i@1++;
            switch (i@1) { case 0: int i = 2; default: i@6++; }
            i@1++; }",
    );
}

#[test]
fn members_layout_keys_and_qualifiers_are_not_names() {
    assert_scopes(
        "a.glsl",
        "const int size = 2; struct Ray { vec3 position; float size[size@1]; };
        layout(local_size_x = size@1) in;
        layout(std430) readonly buffer Cells { Ray@1 rays[]; };
        uniform Light { float glow; } light;
        float f() { return rays@3[0].position.x + light@4.glow + glow? + position?.x; }",
    );
}

#[test]
fn a_word_that_some_versions_reserve_can_be_a_name() {
    assert_scopes(
        "a.glsl",
        "struct buffer { float flat; }; float layout(float smooth) { return smooth@1; }
        void f() { buffer@1 shared; precise float sample; layout@1(sample@2); shared@2.flat++; }",
    );
}

#[test]
fn a_call_sees_only_the_functions_before_it_and_no_variable() {
    assert_scopes(
        "a.glsl",
        "uniform sampler2D texture; float early() { return tanh?(texture?(texture@1, vec2(0)).x); }
        float tanh(float x) { return x@2; }
        float late(float tanh) { return tanh@2(tanh@3); }",
    );
}

#[test]
fn declarations_know_whether_they_are_in_a_loop() {
    let tokens = read(
        "a.glsl",
        "int a; void f() { int b; for (int c;;) { int d; for (int e;;); } int g; do { int h; } while (true); }",
    )
    .unit
    .tokens;
    let syntax = super::parse(&tokens);
    let names = |placement| -> String {
        syntax.placed(placement).map(|found| tokens[found.declarators[0].name].text.as_str()).collect()
    };
    assert_eq!([Placement::Global, Placement::Local, Placement::InLoop].map(names), ["a", "bcg", "deh"]);
}

#[test]
fn a_long_chain_of_branches_needs_no_deep_stack() {
    let text = format!("int a; void f() {{ {} a++; }}", "if (true) a++; else ".repeat(30_000));
    assert!(read("a.glsl", &text).syntax.scopes().free_use("a").is_none());
}
