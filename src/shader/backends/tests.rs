use naga::ShaderStage;

use super::{Backend, translate};
use crate::shader::Shader;
use crate::shader::ir::testing::{compile_wgsl, link_glsl, parse_wgsl, validate};

/// A pass with much that some backend lacks.
fn awkward_pass() -> Shader {
    let vertex = "uniform mat4 turn; varying vec2 vUv;
        void main() { vUv = uv; gl_Position = inverse(turn) * vec4(position, 1); }";
    let fragment = "uniform int steps = 3; varying vec2 vUv;
        void main() {
            vec4 c;
            for (int i = 0; i < steps; i++) {
                switch (i) { case 0: c.x += 1.0; default: c += texture(iPrev, vUv); break; case 2: continue; }
            }
            gl_FragColor = isnan(c.x) ? vec4(0) : c;
        }";
    link_glsl(vertex, fragment).unwrap()
}

fn texts(shader: &Shader, backend: Backend) -> Vec<String> {
    let translations = translate(shader, backend).unwrap();
    translations.into_iter().map(|translation| String::from_utf8(translation.bytes).unwrap()).collect()
}

#[test]
fn every_stage_is_written_for_every_backend() {
    let compute = compile_wgsl(
        "var<storage, read_write> list: array<u32>;
        @compute @workgroup_size(8) fn fill(@builtin(global_invocation_id) id: vec3u) { list[id.x] = id.y; }",
    );
    for backend in Backend::ALL {
        let stages =
            |shader: &Shader| translate(shader, backend).unwrap().iter().map(|it| it.stage).collect::<Vec<_>>();
        assert_eq!(stages(&awkward_pass()), ["frag", "vert"]);
        assert_eq!(stages(&compute), ["comp"]);
    }
}

#[test]
fn the_wgsl_and_the_spirv_can_be_read_back() {
    for text in texts(&awkward_pass(), Backend::Wgsl) {
        validate(&parse_wgsl(&text));
    }
    let spirv = translate(&awkward_pass(), Backend::Spv).unwrap().remove(1).bytes;
    let module = naga::front::spv::parse_u8_slice(&spirv, &Default::default()).unwrap();
    assert_eq!(module.entry_points[0].stage, ShaderStage::Vertex);
}

#[test]
fn every_resource_has_a_real_slot_in_metal() {
    let metal = texts(&awkward_pass(), Backend::Msl).remove(0);
    for slot in ["[[buffer(0)]]", "[[buffer(1)]]", "[[texture(0)]]", "[[sampler(0)]]"] {
        assert!(metal.contains(slot), "{slot} in {metal}");
    }
    assert!(!metal.contains("fake"), "{metal}");
}

#[test]
fn a_comment_says_what_the_uniform_buffer_holds() {
    let text = texts(&awkward_pass(), Backend::Hlsl).remove(0);
    assert!(text.contains("//   1: int steps = [3.0]\n"), "{text}");
}
