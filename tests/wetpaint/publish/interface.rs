//! What a page and a module do in a browser, besides drawing.

use std::process::Command;

use serde_json::json;

use super::browser;
use crate::support::*;

const HOSTILE: &str = "</script><script>alert(1)</script> */ \"<b>&amp; 물감";

#[test]
fn a_module_runs_twice_rests_off_screen_survives_a_lost_context_and_frees_everything() {
    let image = "uniform float level = 0.0; void mainImage(out vec4 c, vec2 p) { \
        c = vec4(level, float(iFrame % 250) / 255.0, texture(iChannel0, p / iResolution.xy).b, 1); }";
    let folder = Folder::new(&[
        ("a/image.glsl", image),
        ("a/sketch.toml", "pass.image.scale = 1.0001\n[looks.dim]\nlevel = 0.2"),
    ]);
    folder.succeed("publish a -o sketch.js");
    let expected = json!({
        "pair": [[255, 1, 0], [51, 0, 255], [51, 0, 0]],
        "errors": [
            "the sketch has no parameter named lvl",
            "level needs a value such as [0]",
            "the sketch has no texture named photo to feed",
        ],
        "plays": true,
        "size": [50, 30],
        "playsOffScreen": false,
        "playsBackOnScreen": true,
        "playsPaused": false,
        "levelPaused": 153,
        "leftAfterDispose": 0,
        "playsAfterLoss": true,
    });
    assert_eq!(browser::run(&folder, "module.js", ""), expected);
}

#[test]
fn a_page_fills_its_frame_keeps_text_as_text_and_explains_what_it_lacks() {
    let compute = "var sheet: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(8, 8) fn fill(@builtin(global_invocation_id) id: vec3u) { textureStore(sheet, id.xy, vec4f(1)); }";
    let folder = Folder::new(&[
        ("plain/image.glsl", &format!("uniform float level = 0.5; // 0..1 {HOSTILE}\n{}", glsl("level"))),
        ("plain/sketch.toml", &format!("[about]\ntitle = '{HOSTILE}'\nauthor = '{HOSTILE}'\n[looks.'<i>']\nlevel = 1")),
        ("compute/image.wgsl", compute),
    ]);
    folder.succeed("publish plain -o plain.html --controls");
    folder.succeed("publish plain -o tall.html --size 9x18");
    folder.succeed("publish compute -o compute.html --size 32x18");
    let expected = json!({
        "title": HOSTILE,
        "author": HOSTILE,
        "controls": [["Look", ""], ["level", HOSTILE]],
        "scripts": 1,
        "requests": 0,
        "buttonTexts": ["Play", "Pause"],
        "sizes": [[200, 100], [50, 100]],
        "message": "This sketch needs WebGPU, which this browser does not have.",
        "still": [false, 32, true],
    });
    assert_eq!(browser::run(&folder, "pages.js", "--force-prefers-reduced-motion"), expected);
}

#[test]
fn a_page_works_from_disk() {
    let folder = Folder::new(&[("a/image.wgsl", &wgsl("1, 0.2, 0, 1"))]);
    folder.succeed("publish a -o page.html");
    // Chromium cannot be told to wait for the first frame, so a busy machine can need more than one picture.
    let shows_the_sketch = |_| {
        let mut chromium = browser::chromium(&folder);
        // Virtual time never runs out on a page that keeps drawing, so this one is asked to keep still.
        chromium.args(["--virtual-time-budget=2000", "--force-prefers-reduced-motion", "--timeout=60000"]);
        chromium.args(["--screenshot=shot.png", "--window-size=500,300", "page.html"]);
        assert!(chromium.current_dir(folder.root()).output().unwrap().status.success());
        folder.picture("shot.png").get_pixel(250, 50).0 == [255, 51, 0]
    };
    assert!((0..5).any(shows_the_sketch));
}

#[test]
fn the_examples_run_with_three_js_and_react() {
    let image = "uniform float strength = 0.0; void mainImage(out vec4 c, vec2 p) { \
        c = texture(iChannel0, p / iResolution.xy) + vec4(strength, 0.4, 0, 0); }";
    let folder = Folder::new(&[("a/image.glsl", image)]);
    folder.succeed("publish a -o sketch.js");
    let mut bundler = Command::new("web/node_modules/.bin/esbuild");
    bundler.args(["web/tests/examples.js", "--bundle", "--format=esm", "--jsx=automatic", "--external:../sketch.js"]);
    let bundled = bundler.output().expect("`npm ci` in web/ installs the bundler");
    assert!(bundled.status.success(), "{}", String::from_utf8_lossy(&bundled.stderr));
    folder.write("scripts/examples.js", bundled.stdout);
    let expected =
        json!({"cube": [[0, 102, 0], [0, 0, 0]], "knot": [32, 150, 96], "react": [[51, 102, 0], [255, 102, 0]]});
    assert_eq!(browser::run(&folder, "scripts/examples.js", ""), expected);
}
