//! Snapshots of what each rewrite makes of a small shader, shown as WGSL.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

use super::editor::Editor;
use super::{browser_rules, close, late_reads, open, prepare, samplers};
use crate::shader::glsl::glslang;

/// glslang's SPIR-V for a fragment shader whose `main` has this `body`. It has inputs `x` and `i`, and an output `o`.
pub fn spirv(declarations: &str, body: &str) -> Vec<u32> {
    let text = format!(
        "#version 450
        layout(location = 0) in vec4 x; layout(location = 1) flat in ivec4 i; layout(location = 0) out vec4 o;
        {declarations}
        void main() {{ {body} }}"
    );
    glslang::compile(&text, ShaderStage::Fragment, glslang::Rules::Vulkan).unwrap()
}

/// What naga reads from `words` after `rewrite` alone.
pub fn read(words: &[u32], rewrite: impl FnOnce(&mut Editor)) -> Result<Module, String> {
    let mut editor = open(words)?;
    rewrite(&mut editor);
    let frontend = naga::front::spv::Frontend::new(close(editor).words.into_iter(), &Default::default());
    frontend.parse().map_err(|cause| cause.to_string())
}

pub fn validate(module: &Module) -> Result<ModuleInfo, String> {
    let mut validator = Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::default());
    validator.validate(module).map_err(|cause| format!("{cause:?}"))
}

fn as_wgsl(words: &[u32], rewrite: impl FnOnce(&mut Editor)) -> String {
    let module = read(words, rewrite).unwrap();
    let flags = naga::back::wgsl::WriterFlags::empty();
    let text = naga::back::wgsl::write_string(&module, &validate(&module).unwrap(), flags).unwrap();
    // The entry point that naga adds around `main` is the same every time.
    text.split("@fragment").next().unwrap().trim().into()
}

const TEXTURE: &str = "layout(set = 0, binding = 0) uniform sampler2D wp_paper;";

#[test]
fn a_combined_sampler_is_split_in_variables_and_parameters() {
    let declarations = format!("{TEXTURE} vec4 wp_read(sampler2D s) {{ return texture(s, x.xy); }}");
    let words = spirv(&declarations, "o = wp_read(wp_paper);");
    insta::assert_snapshot!(as_wgsl(&words, |editor| samplers::split(editor).unwrap()));
}

#[test]
fn an_array_of_samplers_is_refused_by_name() {
    let words = spirv("layout(set = 0, binding = 0) uniform sampler2D s[2];", "o = texture(s[1], x.xy);");
    assert_eq!(prepare(&words).err().unwrap(), "a sampler inside a struct or an array");
}

#[test]
fn a_variable_is_read_again_after_a_side_effect() {
    let words = spirv("", "vec4 a = x; o.xy = a.zw + (a = x * x).xy; o.z = a.x++;");
    insta::assert_snapshot!(as_wgsl(&words, late_reads::read_late));
}

#[test]
fn indices_fetches_and_tanh_are_bounded() {
    let body = "float a[2] = float[](x.x, x.y); o = texelFetch(wp_paper, i.xy, 0) * tanh(a[i.z]);";
    let rewrite = |editor: &mut Editor| {
        samplers::split(editor).unwrap();
        browser_rules::apply(editor);
    };
    insta::assert_snapshot!(as_wgsl(&spirv(TEXTURE, body), rewrite));
}

#[test]
fn lines_and_loops_are_listed_by_their_offsets() {
    let prepared = prepare(&spirv("", "\no = x;\nwhile (o.x < 1.0)\no += x;")).unwrap();
    let [offset] = prepared.loops[..] else { panic!("there is one loop") };
    let (_, line) = prepared.lines.iter().rfind(|(start, _)| *start <= offset).unwrap();
    assert_eq!(*line, 6);
}
