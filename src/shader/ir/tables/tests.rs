use super::move_to_buffer;
use crate::shader::ir::MAIN_GROUP;
use crate::shader::ir::testing::{compile_glsl, compile_wgsl};
use crate::shader::{Shader, translate_for_all_backends};

/// Returns the numbers that are moved to the buffer.
fn moved(shader: &Shader) -> Option<Vec<i32>> {
    translate_for_all_backends(shader).unwrap();
    move_to_buffer(&shader.main, MAIN_GROUP).map(|tables| bytemuck::pod_collect_to_vec(&tables.bytes))
}

fn numbers(count: i32) -> String {
    (0..count).map(|number| number.to_string()).collect::<Vec<_>>().join(", ")
}

fn glsl(declarations: &str, statements: &str) -> Shader {
    let text = format!(
        "#version 300 es\n{declarations} out vec4 color;
        void main() {{ int i = int(gl_FragCoord.x); {statements} color = vec4(i); }}"
    );
    compile_glsl(&text.replace("TABLE", &format!("int[]({})", numbers(64))))
}

fn wgsl(declarations: &str, statements: &str) -> Shader {
    let text = format!(
        "{declarations} @fragment fn main(@builtin(position) p: vec4f) -> @location(0) vec4f {{
            var i = i32(p.x); {statements} return vec4f(f32(i));
        }}"
    );
    compile_wgsl(&text.replace("TABLE", &format!("array<i32, 64>({})", numbers(64))))
}

#[test]
fn a_table_is_moved_once_however_it_is_declared() {
    for shader in [
        glsl("const int t[] = TABLE;", "i = t[i] + t[i + 1];"),
        glsl("int t[] = TABLE; int at(int i) { return t[i]; }", "i = at(i) + t[3];"),
        glsl("int at(int i) { int t[] = TABLE; return t[i]; }", "i = at(i) + TABLE[i];"),
        glsl("", "for (int n = 0; n < 2; n++) { int t[] = TABLE; i = t[i]; }"),
        wgsl("const t = TABLE;", "i = t[i] + t[u32(i)];"),
        wgsl("var<private> t = TABLE;", "i = t[i];"),
        wgsl("", "var t = TABLE; i = t[i];"),
        wgsl("", "let t = TABLE; i = t[i];"),
    ] {
        assert_eq!(moved(&shader), Some((0..64).collect()));
    }
}

#[test]
fn a_table_stays_if_it_is_small_or_can_hold_anything_else() {
    for shader in [
        glsl(&format!("const int t[] = int[]({});", numbers(63)), "i = t[i];"),
        glsl("int t[] = TABLE;", "t[i] = 7; i = t[i + 1];"),
        glsl("int t[] = TABLE; void spoil(out int u[64]) { u[0] = 1; }", "spoil(t); i = t[i];"),
        glsl("int t[64];", "if (i > 0) t = TABLE; i = t[i];"),
        glsl("int t[64]; int at(int i) { return t[i]; }", "i = at(i); t = TABLE; i = at(i);"),
        wgsl("var<private> t = TABLE; fn spoil(u: ptr<private, i32>) { *u = 1; }", "spoil(&t[2]); i = t[i];"),
        wgsl("", "var t: array<i32, 64>; for (var n = 0; n < 2; n++) { i = t[i]; t = TABLE; }"),
    ] {
        assert_eq!(moved(&shader), None);
    }
}

#[test]
fn bools_are_stored_as_words() {
    let flags: Vec<String> = (0..64).map(|number| (number % 3 == 0).to_string()).collect();
    let shader = glsl(&format!("bool t[] = bool[]({});", flags.join(", ")), "if (t[i]) i = 0;");
    assert_eq!(moved(&shader), Some((0..64).map(|number| i32::from(number % 3 == 0)).collect()));
}
