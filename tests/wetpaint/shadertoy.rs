//! Shadertoy's JSON, channels and stock media.

use serde_json::{Value, json};

use crate::support::*;

fn input(channel: u32, kind: &str, id: impl Into<Value>, file: &str, filter: &str, vflip: bool) -> Value {
    let sampler =
        json!({ "filter": filter, "wrap": "repeat", "vflip": vflip.to_string(), "srgb": "false", "internal": "byte" });
    json!({ "channel": channel, "ctype": kind, "id": id.into(), "src": format!("/media/a/{file}"), "sampler": sampler })
}

fn pass(kind: &str, output: u32, code: &str, inputs: &[Value]) -> Value {
    json!({ "type": kind, "name": "../../evil", "code": code, "inputs": inputs, "outputs": [{ "id": output, "channel": 0 }] })
}

fn shader(passes: &[Value]) -> Value {
    json!({ "ver": "0.1", "info": { "id": "abc123", "name": "../Two \"words\"", "username": "someone" }, "renderpass": passes })
}

fn api(passes: &[Value]) -> Folder {
    Folder::new(&[("toy.json", &json!({ "Shader": shader(passes) }).to_string())])
}

fn pixel(folder: &Folder, frames: u32) -> [f32; 4] {
    play(folder.path("toy.json"), [4, 4]).advance(frames).pixel(0, 0)
}

/// Buffer B comes first in the file, so it sees A's last frame although A does not read it.
fn buffers() -> Value {
    let buffer = |channel, id: u32| input(channel, "buffer", id, "", "linear", true);
    shader(&[
        pass(
            "image",
            37,
            &glsl("LOAD(iChannel0).x, LOAD(iChannel1).x, LOAD(iChannel2).ra"),
            &[buffer(0, 257), buffer(1, 258), buffer(2, 260)],
        ),
        pass("buffer", 258, &glsl("LOAD(iChannel3)"), &[buffer(3, 257)]),
        pass("buffer", 257, &glsl("float(iFrame) / 255.0"), &[]),
        pass("sound", 38, "vec2 mainSound(int n, float t) { return vec2(sin(t)); }", &[]),
        pass("common", 0, "#define LOAD(t) texture(t, vec2(0.5))", &[]),
    ])
}

#[test]
fn every_spelling_plays_and_imports_to_the_same_bytes() {
    let site = buffers()
        .to_string()
        .replace("ctype", "type")
        .replace("\"src\"", "\"filepath\"")
        .replace(":257", ":\"4dXGR8\"")
        .replace(":258", ":\"XsXGR8\"");
    let other = shader(&[pass("image", 37, &glsl("1"), &[])]);
    let spellings = [
        json!({ "Shader": buffers() }).to_string(),
        site.clone(),
        format!("[{site}]"),
        format!("{{\"userName\": \"x\", \"shaders\": [{site}, {other}]}}"),
    ];
    for (number, text) in spellings.iter().enumerate() {
        let folder = Folder::new(&[("toy.JSON", text)]);
        folder.succeed("check --all-backends toy.JSON");
        folder.succeed("render toy.JSON -o json.png --size 4x4 --frames 6");
        assert_eq!(folder.picture("json.png")[(0, 0)].0, [5, 4, 0]);
        folder.succeed("import toy.JSON a/b/out");
        let sketch = if number == 3 { "a/b/out/1-___Two__words_" } else { "a/b/out" };
        folder.succeed(&format!("render {sketch} -o folder.png --size 4x4 --frames 6"));
        assert_eq!(folder.picture("folder.png"), folder.picture("json.png"));
        assert!(
            ["someone", "CC BY-NC-SA", "view/abc123"]
                .iter()
                .all(|words| folder.read(&format!("{sketch}/sketch.toml")).contains(words))
        );
        assert_eq!(["a", "a/b"].map(|outside| folder.path(outside).read_dir().unwrap().count()), [1, 1]);
        folder.fail("import toy.JSON a/b/out", 1, "not empty");
    }
    let profile = Folder::new(&[("all.json", &spellings[3])]);
    assert_eq!(profile.probe("all.json --shader 2 --pixel 0,0")["value"][0], 1.0);
}

#[test]
fn check_compiles_the_sound_pass_and_every_shader_of_a_profile() {
    let broken = shader(&[
        pass("image", 37, &glsl("1"), &[]),
        pass("sound", 38, "vec2 mainSound(float t) { return hum; }", &[]),
    ]);
    Folder::new(&[("all.json", &json!([buffers(), broken]).to_string())]).fail("check all.json", 1, "sound.glsl:1:34");
}

#[test]
fn the_cube_pass_gets_each_faces_rays() {
    let cube = pass(
        "cubemap",
        41,
        "void mainCubemap(out vec4 c, in vec2 p, in vec3 o, in vec3 d) { c = vec4(d + o, iResolution.x); }",
        &[],
    );
    let check = "void mainImage(out vec4 c, in vec2 p) {
        c = vec4(0, 0, 0, texture(iChannel0, vec3(1)).a);
        for (int face = 0; face < 6; face++) {
            vec3 ray = vec3(0.2, -0.5, 0.7);
            ray[face / 2] = face % 2 == 0 ? 1.0 : -1.0;
            c.x += float(distance(texture(iChannel0, ray).xyz, normalize(ray)) < 0.01);
        }
    }";
    let folder = api(&[pass("image", 37, check, &[input(0, "cubemap", 41, "cubemap00.png", "linear", true)]), cube]);
    assert_eq!(pixel(&folder, 1), [6.0, 0.0, 0.0, 1024.0]);
}

#[test]
fn stock_images_cubes_and_volumes_follow_the_sites_rules() {
    let code = glsl(
        "texture(iChannel0, vec2(1.25)).rg + iChannelResolution[1].xy, texture(iChannel1, vec3(0, 1, 0)).r, textureLod(iChannel2, vec3(0.75, 0.25, 0.75), LOD).r",
    );
    for (vflip, lod, expected) in [(true, "0.0", [255u8, 0, 3, 50]), (false, "1.0", [0, 0, 2, 35])] {
        let inputs = [
            input(0, "texture", 17, "0c7bf5fe.png", "nearest", vflip),
            input(1, "cubemap", 22, "sky.png", "linear", vflip),
            input(2, "volume", 39, "fog.bin", "mipmap", vflip),
        ];
        let folder = api(&[pass("image", 37, &code.replace("LOD", lod), &inputs)]);
        image::GrayImage::from_fn(2, 2, |_, y| image::Luma([255 * y as u8])).save(folder.path("0c7bf5fe.png")).unwrap();
        for (face, suffix) in (0..).zip(["", "_1", "_2", "_3", "_4", "_5"]) {
            image::GrayImage::from_pixel(2, 2, image::Luma([face]))
                .save(folder.path(&format!("sky{suffix}.png")))
                .unwrap();
        }
        folder.write(
            "fog.bin",
            [&b"BIN\0\x02\0\0\0\x02\0\0\0\x02\0\0\0\x01\0\0\0"[..], &[0, 10, 20, 30, 40, 50, 60, 70]].concat(),
        );
        assert_eq!(pixel(&folder, 1).map(|value| (255.0 * value).round() as u8), expected);
    }
}

#[test]
fn missing_media_warns_in_check_fails_render_and_has_a_stand_in() {
    let folder = api(&[pass(
        "image",
        37,
        &glsl("iChannelResolution[0].xy, texture(iChannel0, p).g, 0"),
        &[input(0, "texture", 15, "../0a405623ff.png", "linear", true)],
    )]);
    let address = "https://www.shadertoy.com/media/a/0a405623ff.png";
    folder.fail("check toy.json", 0, address);
    folder.fail("render toy.json -o a.png", 1, address);
    assert_eq!(folder.probe("toy.json --pixel 0,0 --stand-ins")["value"].to_string(), "[64.0,64.0,0.0,0.0]");
    folder.write("media/.keep", "");
    image::GrayImage::new(3, 3).save(folder.path("media/0a405623ff.png")).unwrap();
    assert_eq!(folder.probe("toy.json --pixel 0,0 --media media")["value"][0], 3.0);
}

#[test]
fn audio_and_video_with_no_source_read_as_silence_and_black() {
    let code = glsl(
        "texelFetch(iChannel0, ivec2(9, 0), 0).r, texelFetch(iChannel0, ivec2(9, 1), 0).r, texture(iChannel1, p).ra",
    );
    let folder = api(&[pass(
        "image",
        37,
        &code,
        &[input(0, "music", 13, "song.mp3", "linear", true), input(1, "webcam", 31, "webcam.png", "linear", false)],
    )]);
    assert_near(pixel(&folder, 1), [0.0, 128.0 / 255.0, 0.0, 1.0]);
    folder.fail("check toy.json", 0, "silence");
    folder.fail("check toy.json", 0, "reads black");
}

#[test]
fn the_early_name_of_the_time_needs_no_declaration() {
    let folder = Folder::new(&[("image.glsl", &glsl("60.0 * iGlobalTime"))]);
    assert_near(folder.play([1, 1]).advance(3).pixel(0, 0), [2.0; 4]);
}
