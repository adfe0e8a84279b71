use super::{Editing, IMAGE, editing, glsl, shown, wgsl};
use crate::base::diagnostic::Severity;
use crate::language::Analyzer;

fn errors(editing: Editing) -> Vec<String> {
    let diagnostics = editing.diagnostics();
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    errors.map(|error| shown(error.place().unwrap())).collect()
}

fn lines(editing: Editing) -> Vec<usize> {
    editing.diagnostics().iter().map(|error| error.place().unwrap().line()).collect()
}

#[test]
fn several_errors_come_at_once_and_none_follows_from_another() {
    let image = "#include \"lib.glsl\"
        void mainImage(out vec4 c, vec2 p) {
            vec2 uv = p / iResolutoin.xy;
            const int n = nope;
            float list[n];
            if (uv.x > iResolutoin.x) { c.x = 1.; } else c = vec2(1);
            for (int i = 0; i < 2; i++) { c.y += smothstep(0., 1., uv.y); c.z = f(); }
        }";
    let found = errors(editing(&[("image.glsl", image), ("lib.glsl", "float f() { return gone; }")]));
    assert_eq!(found, ["lib.glsl:1:gone", "image.glsl:3:iResolutoin", "image.glsl:4:nope", "image.glsl:7:smothstep"]);

    let image = "fn f() -> f32 { return gone; }
        fn mainImage(p: vec2f) -> vec4f {
            let uv = p / iResolutoin.xy;
            let v = smothstep(0.0, 1.0, uv.x) + iTime;
            var n: u32 = 1.5;
            return vec4f(v, f(), 0, 1);
        }";
    let mut found = lines(wgsl(image));
    found.sort_unstable();
    assert_eq!(found, [1, 3, 4, 5]);
}

#[test]
fn a_variable_with_a_wrong_value_is_still_checked_where_it_is_used() {
    assert_eq!(lines(glsl("void mainImage(out vec4 c, vec2 p) {\n vec3 a = p;\n c.x = a.w;\n c.rgb = a;\n}")), [2, 3]);
}

#[test]
fn the_settings_give_several_errors_too() {
    let lines = |text| lines(editing(&[("sketch.toml", text), ("image.glsl", IMAGE)]));
    assert_eq!(
        lines("rat = 3\n[pass.image]\nscael = 2\nblend = 'x'\n[trial]\nsize = 4\n[camera]\nfov = 'a'"),
        [1, 3, 4, 5, 8]
    );
    assert_eq!(lines("rate = = 3\n[pass.image]\nscale = -1"), [1, 3]);
    assert_eq!(lines("[[text.a.line]]\ntext = 3"), [2]);
    assert_eq!(lines("order = [\n  3,\n  'image',\n]"), [2]);
    assert_eq!(lines("[pass.image\nscale = 1"), [1]);
}

#[test]
fn a_syntax_error_hides_only_the_rest_of_its_function() {
    let text = "float f() {\n float a = 1.\n float b = a;\n return b;\n}\nvoid mainImage(out vec4 c, vec2 p) { c.x = f() + gone; }";
    assert_eq!(lines(glsl(text)), [3, 6]);
    let text = "fn f() -> f32 {\n let a = 1.\n let b = a;\n return b;\n}\nfn mainImage(p: vec2f) -> vec4f { return vec4f(f(), gone); }";
    assert_eq!(lines(wgsl(text)), [3, 6]);
    assert_eq!(lines(glsl("void mainImage(out vec4 c, vec2 p) { c = vec4(1; }\nfloat f() { return 1.; }")), [1]);
}

/// Applies the first fix for the first diagnostic, checks that it mends the sketch, and returns the changed text.
#[track_caller]
fn fixed(mut editing: Editing) -> String {
    let fault = editing.diagnostics().remove(0);
    let fixes = Analyzer::default().fixes(&editing.request, &fault);
    let text = editing.apply(&fixes.first().unwrap_or_else(|| panic!("nothing mends {fault}")).edits);
    let left = editing.diagnostics();
    assert!(left.iter().all(|diagnostic| diagnostic.severity == Severity::Note), "{text}\n{left:?}");
    text
}

#[test]
fn a_misspelt_name_is_mended() {
    let in_main = |body: &str| {
        glsl(&format!("struct S {{ float size; }};\nvoid mainImage(out vec4 c, vec2 p) {{ S s; {body} }}"))
    };
    assert!(fixed(in_main("c.x = itime; c.y = itime;")).contains("c.x = iTime; c.y = iTime;"));
    assert!(fixed(in_main("c.x = smothstep(0., 1., p.x);")).contains("smoothstep"));
    assert!(fixed(in_main("c.x = s.szie;")).contains("s.size"));
    assert!(fixed(in_main("c = lerp(c, c, .5);")).contains("mix"));
    assert!(fixed(in_main("flaot a = 1.;")).contains("float a"));
    assert!(fixed(wgsl("fn mainImage(pixel: vec2f) -> vec4f { return pixle.xyxy; }")).contains("pixel.xyxy"));

    let settings = |text| {
        editing(&[("sketch.toml", text), ("image.glsl", "uniform float glow;\nvoid main() { gl_FragColor.x = glow; }")])
    };
    assert_eq!(fixed(settings("[pass.image]\nscael = 1")), "[pass.image]\nscale = 1");
    assert_eq!(fixed(settings("[pass.image]\nblend = 'ad'")), "[pass.image]\nblend = 'add'");
    assert_eq!(fixed(settings("[pass.imgae]")), "[pass.image]");
    assert_eq!(fixed(settings("[params]\nglwo = 1")), "[params]\nglow = 1");
}

#[test]
fn a_passs_texture_is_declared() {
    let with = |name, text| fixed(editing(&[(name, text), ("blur.glsl", IMAGE)]));
    let main = "// Shows it.\nvoid mainImage(out vec4 c, vec2 p) { c = texture(blur, p); }";
    assert_eq!(with("image.glsl", main), format!("uniform sampler2D blur;\n\n{main}"));
    let main = "fn mainImage(p: vec2f) -> vec4f { return textureSample(blur, blurSampler, p); }";
    let text = format!("override a: f32 = 1; // 0..2\n\n{main}");
    assert_eq!(
        with("image.wgsl", &text),
        format!("override a: f32 = 1; // 0..2\nvar blur: texture_2d<f32>;\n\n{main}")
    );
    let text = "uniform sampler2D bulr;\nvoid mainImage(out vec4 c, vec2 p) { c = texture(bulr, p); }";
    assert_eq!(with("image.glsl", text), text.replace("bulr", "blur"));
    assert!(with("image.glsl", "void main() { gl_FragColor.x = u_time; }").starts_with("uniform float u_time;"));
}

#[test]
fn a_file_that_was_never_saved_is_checked_too() {
    let sketch = editing(&[("blur.glsl", "void mainImage(out vec4 c, vec2 p) { c = gone‸; }"), ("image.glsl", IMAGE)]);
    std::fs::remove_file(sketch.folder.path("blur.glsl")).unwrap();
    assert_eq!(errors(sketch), ["blur.glsl:1:gone"]);
}
