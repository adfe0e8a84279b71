use crate::shader::Shader;
use crate::shader::instrument::Instrument;
use crate::shader::ir::testing::as_wgsl;
use crate::shader::testing::{code, read};

fn instrumented(name: &str, text: &str, instrument: Instrument) -> Shader {
    let mut code = code(read(name, text));
    code.options.instrument = Some(instrument);
    code.compile().unwrap()
}

fn list_sites(shader: &Shader) -> String {
    let mut list = String::new();
    for site in &shader.instrumentation.sites {
        list += &format!("line {}: {:?} {} {:?}\n", site.span.line(), site.kind, site.name, site.numbers);
    }
    list
}

#[test]
fn sites_have_the_authors_names_in_glsl() {
    let text = "struct Ray { vec2 from; int hits; };
        float shade(float level) { return level * 2.0; }
        void mainImage(out vec4 color, in vec2 pixel) {
            Ray ray;
            ray.from = pixel;
            color.xy = vec2(shade(pixel.x));
            color += texture(iPrev, ray.from);
        }";
    insta::assert_snapshot!(list_sites(&instrumented("a.frag", text, Instrument::FullTrace)));
}

#[test]
fn sites_have_the_authors_names_in_wgsl() {
    let text = "fn mainImage(pixel: vec2f) -> vec4f {
            let is_left = pixel.x < 4.0;
            var levels: array<u32, 2>;
            levels[u32(is_left)] = 1u;
            return vec4f(f32(levels[0]));
        }";
    insta::assert_snapshot!(list_sites(&instrumented("a.wgsl", text, Instrument::Trace)));
}

#[test]
fn a_traced_pass_keeps_one_record_in_each_quad() {
    let text = "@fragment fn main(@builtin(position) p: vec4f) -> @location(0) f32 { return p.x; }";
    insta::assert_snapshot!(as_wgsl(&instrumented("a.wgsl", text, Instrument::Trace).main));
}
