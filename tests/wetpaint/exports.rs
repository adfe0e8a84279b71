//! What `render` writes, read back by other programs.

use image::AnimationDecoder;

use crate::support::*;

/// Drawn so that any mistake in placing a tile or a sample shows.
const DETAILED: &str =
    "fract(p / 251.0), dFdx(mod(floor(p.x), 2.0)) * dFdy(mod(floor(p.y), 2.0)) * p.x / iResolution.x, 1";

impl Folder {
    #[cfg(unix)]
    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.root().read_dir().unwrap().map(|it| it.unwrap().file_name().display().to_string()).collect();
        names.retain(|name| name != ".cache");
        names.sort();
        names
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Renders an EXR with these options, and returns its floats with the top row first.
    fn floats(&self, options: &str) -> image::Rgba32FImage {
        self.succeed(&format!("render {options} -o floats.exr"));
        image::open(self.path("floats.exr")).unwrap().into_rgba32f()
    }

    fn ffprobe(&self, name: &str) -> serde_json::Value {
        serde_json::from_slice(&self.tool("ffprobe", &format!("-v error -count_frames -show_streams -of json {name}")))
            .unwrap()
    }
}

#[test]
fn pictures_have_the_depth_and_the_alpha_that_are_asked_for() {
    let folder = Folder::new(&[("a.glsl", &glsl("0.2, p.y < 8.0 ? 0.001 : 2.0, sqrt(-p.x), 0.4"))]);
    for options in ["plain.png", "alpha.png --alpha", "deep.png --bits 16 --alpha", "a.JPEG --quality 100", "a.exr"] {
        folder.succeed(&format!("render . --size 16x16 -o {options}"));
    }
    let open = |name| image::open(folder.path(name)).unwrap();
    assert_eq!(open("plain.png").as_rgb8().unwrap()[(0, 0)].0, [51, 255, 0]);
    assert_eq!(open("alpha.png").as_rgba8().unwrap()[(0, 15)].0, [51, 0, 0, 102]);
    assert_eq!(open("deep.png").as_rgba16().unwrap()[(0, 15)].0, [13107, 66, 0, 26214]);
    assert!(matches!(open("a.JPEG").into_rgb8()[(0, 0)].0, [49..=53, 253..=255, 0..=2]));
    assert!(matches!(open("a.exr").into_rgba32f()[(0, 0)].0, [0.2, 2.0, blue, 0.4] if blue.is_nan()));
    folder.fail("render . -o a.jpg --alpha", 2, "alpha needs");
    folder.fail("render . -o a.gif --bits 16", 2, "need PNG");
    folder.fail("render . -o a.mp4 --size 33x20", 2, "34x20");
    folder.fail("render . -o a.wav", 1, "plays nothing");
}

#[test]
fn a_clip_has_the_length_the_rate_the_colours_and_the_sound() {
    let sound = "vec2 mainSound(int n, float t) { return vec2(t > 0.25 ? 0.5 * sin(6283.2 * t) : 0.0); }";
    let folder = Folder::new(&[
        ("image.glsl", &glsl("p.y > 16.0 ? vec3(0.8, 0.2, 0.4) : vec3(iFrame) / 16.0, 1")),
        ("sound.glsl", sound),
    ]);
    for name in ["-a:b.mp4", "a.webm"] {
        folder.succeed(&format!("render . --size 32x32 --fps 30 --duration 0.5 --output={name}"));
        let streams = &folder.ffprobe(&format!("file:{name}"))["streams"];
        let facts = ["nb_read_frames", "r_frame_rate", "color_space"].map(|key| streams[0][key].as_str().unwrap());
        assert_eq!((facts, &streams[1]["channels"]), (["15", "30/1", "bt709"], &2.into()), "{name}");
        let frames = folder.tool(
            "ffmpeg",
            &format!("-v error -i file:{name} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -"),
        );
        for (number, frame) in (0u8..).zip(frames.chunks(32 * 32 * 3)) {
            let expected = [204, 51, 102, 16 * number];
            let is_near = frame[..3].iter().chain(frame.last()).zip(expected).all(|(a, b)| a.abs_diff(b) <= 3);
            assert!(is_near, "{name}, frame {number}: {:?} {:?}", &frame[..3], frame.last());
        }
        let heard = folder.tool("ffmpeg", &format!("-v error -i file:{name} -f s8 -ac 1 -ar 8000 -"));
        let onset = heard.iter().position(|sample| sample.cast_signed().abs() > 30).unwrap();
        assert!(onset.abs_diff(2000) < 80, "{name}: {onset}");
    }
}

#[test]
fn a_gif_keeps_time_and_its_colours() {
    let folder = Folder::new(&[
        ("flat.glsl", &glsl("float(iFrame) / 255.0, 0.2, 0.4, 1")),
        ("smooth.glsl", &glsl("p / 64.0, 0.5, 1")),
    ]);
    let frames = |options: &str| {
        folder.succeed(&format!("render {options} --size 64x64 -o a.gif"));
        let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(folder.bytes("a.gif")));
        decoder.unwrap().into_frames().collect_frames().unwrap()
    };
    for (fps, count) in [(30, 30), (60, 50)] {
        let frames = frames(&format!("flat.glsl --fps {fps} --duration 1"));
        let delays: Vec<u32> = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect();
        assert_eq!(
            (delays.len(), delays.iter().sum::<u32>(), frames[1].buffer()[(0, 0)].0),
            (count, 1000, [1, 51, 102, 255])
        );
        assert!(delays.iter().all(|delay| *delay >= 20));
    }
    let smooth = frames("smooth.glsl").remove(0).into_buffer();
    let error: u32 = smooth
        .enumerate_pixels()
        .map(|(x, y, pixel)| u32::from(pixel[0]).abs_diff(4 * x + 2) + u32::from(pixel[1]).abs_diff(254 - 4 * y))
        .sum();
    assert!(error / (2 * 64 * 64) < 8, "{error}");
}

#[test]
fn supersampling_and_motion_blur_average_light() {
    let folder = Folder::new(&[
        ("stripes.glsl", &glsl("fract(p.x) > 0.5 ? 9.0 : 0.0, iResolution.x / 255.0, 0, 1")),
        ("flash.glsl", &glsl("iTime > 0.8, iTime, 0, 1")),
        ("count.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0).r + iTime, 0, 0, 1")),
        ("counted.glsl", &reading("count", "at(count).r - iTime")),
    ]);
    folder.succeed("render stripes.glsl --size 4x4 --supersample 2 -o a.png");
    assert_eq!(folder.picture("a.png").dimensions(), (4, 4));
    assert_eq!(folder.picture("a.png")[(3, 3)].0, [188, 4, 0]);
    let blurred = |name: &str, frames: u32| {
        folder.succeed(&format!("render {name}.glsl --size 2x2 --fps 1 --frames {frames} --motion-blur 4 -o %d.exr"));
        image::open(folder.path(&format!("{}.exr", frames - 1))).unwrap().into_rgba32f()[(0, 0)].0
    };
    // The samples are at 0.625, 0.75, 0.875 and 1.
    assert_near(blurred("flash", 2), [0.5, 0.8125, 0.0, 1.0]);
    assert_near(blurred("counted", 4), [1.0 + 2.0; 4]);
}

#[test]
fn supersampling_smooths_points_lines_and_shapes_and_keeps_their_size() {
    let points = "void main() { gl_Position = vec4(0.013, 0.029, 0, 1); gl_PointSize = 3.0; }";
    let line = "void main() { gl_Position = vec4(2.0 * float(gl_VertexID) - 1.0, 0.21 * float(gl_VertexID), 0, 1); }";
    let white = "void main() { gl_FragColor = vec4(1); }";
    let settings = "[pass.points]\nmode = 'points'\ncount = 1\n[pass.line]\nmode = 'lines'\ncount = 2";
    let folder = Folder::new(&[
        ("points.vert", points),
        ("points.frag", white),
        ("line.vert", line),
        ("line.frag", white),
        ("disc.glsl", &glsl("length(p - 16.0) < 5.0")),
        ("sketch.toml", settings),
    ]);
    for (pass, area) in [("points", 9.0), ("line", 32.0), ("disc", 78.5)] {
        let picture = folder.floats(&format!(". --target {pass} --size 32x32 --supersample 4"));
        let light: f32 = picture.pixels().map(|pixel| pixel[0]).sum();
        assert!((light - area).abs() < 1.0, "{pass} covers {light} pixels");
        assert!(picture.pixels().any(|pixel| (0.2..0.8).contains(&pixel[0])), "{pass} has hard edges");
    }
}

#[test]
fn supersampling_smooths_a_scene_behind_a_filter_without_blurring_it() {
    let folder = Folder::new(&[
        ("scene.glsl", &glsl("p.x > 4.25")),
        ("fetched.glsl", &reading("scene", "at(scene)")),
        ("sampled.glsl", &reading("scene", "texture(scene, p / iResolution.xy)")),
    ]);
    let row = |pass: &str| -> Vec<f32> {
        folder.floats(&format!("{pass}.glsl --size 8x1 --supersample 4")).pixels().map(|pixel| pixel[0]).collect()
    };
    assert_eq!(row("fetched"), [0.0, 0.0, 0.0, 0.0, 0.75, 1.0, 1.0, 1.0]);
    // The filtered read makes the pixel's box a tent, which reaches one pixel each way.
    let tent = row("sampled");
    assert_near([tent[2], tent[3], tent[4], tent[5]], [0.0, 0.03125, 0.71875, 1.0]);
}

#[test]
fn supersampling_leaves_feedback_as_it_is_and_says_so_if_that_is_all() {
    let folder = Folder::new(&[
        ("brush.glsl", &glsl("p.x")),
        ("paint.glsl", &reading("brush", "at(brush) + texture(iPrev, p / iResolution.xy)")),
        ("image.glsl", &reading("paint, brush", "at(paint).r, at(brush).r, 0, 1")),
    ]);
    for frame in ["--frames 4", "--frames 4 --motion-blur 2"] {
        folder.succeed(&format!("render . --size 4x1 --supersample 2 {frame} -o frames/%d.exr"));
        let last = image::open(folder.path("frames/3.exr")).unwrap().into_rgba32f();
        assert_near(last[(2, 0)].0, [10.0, 2.5, 0.0, 1.0]);
    }
    folder.fail("render paint.glsl --size 4x1 --supersample 2 -o a.png", 0, "supersampling left the picture as it is");
}

#[test]
fn the_file_has_the_stated_size_whatever_the_size_of_the_shown_pass() {
    let source = glsl("p / iResolution.xy, 1, 1");
    let settings = "[pass.half]\nscale = 0.5\n[pass.double]\nscale = 2\n[pass.square]\nsize = [9, 9]";
    let folder = Folder::new(&[
        ("half.glsl", &source),
        ("double.glsl", &source),
        ("square.glsl", &source),
        ("sketch.toml", settings),
    ]);
    for pass in ["half", "double"] {
        let picture = folder.floats(&format!("{pass}.glsl --size 33x16"));
        assert_eq!(picture.dimensions(), (33, 16));
        assert_near(picture[(8, 3)].0, [8.5 / 33.0, 12.5 / 16.0, 1.0, 1.0]);
        assert!(picture.pixels().all(|pixel| pixel[2] == 1.0));
    }
    folder.succeed("render square.glsl --size 32x16 -o a.png");
    let lit_columns = (0..32).filter(|x| folder.picture("a.png")[(*x, 0)][2] == 255);
    assert!(lit_columns.eq(8..24));

    folder.succeed("render square.glsl -o a.png");
    assert_eq!(folder.picture("a.png").dimensions(), (9, 9));
    assert_eq!(folder.floats("half.glsl").dimensions(), (640, 360));
}

#[test]
fn an_export_never_replaces_what_the_sketch_reads() {
    let folder = Folder::new(&[("image.glsl", &reading("photo, clip", "at(photo) + at(clip)")), ("take.jsonl", "")]);
    image::RgbImage::new(2, 2).save(folder.path("photo.png")).unwrap();
    folder.tool("ffmpeg", "-v error -f lavfi -i color=s=16x16:d=0.1 clip.mp4 -f lavfi -i sine=d=0.1 -map 1 song.wav");
    folder.write("frames/.keep", "");
    for (input, link) in [("photo.png", "frames/2.png"), ("image.glsl", "shader.png"), ("take.jsonl", "take.png")] {
        std::fs::hard_link(folder.path(input), folder.path(link)).unwrap();
    }
    let inputs = ["photo.png", "clip.mp4", "song.wav", "image.glsl", "take.jsonl"];
    let before = inputs.map(|name| folder.bytes(name));
    let outputs = [
        "photo.png",
        "frames/../photo.png",
        "clip.mp4",
        "song.wav --audio song.wav",
        "shader.png",
        "take.png --input take.jsonl",
        "frames/%d.png",
    ];
    for output in outputs {
        folder.fail(&format!("render . --size 16x16 --frames 3 -o {output}"), 1, "the sketch reads it");
    }
    // This run does not open the photo, but the sketch's picture is made from it.
    folder.write("other.glsl", glsl("1"));
    folder.fail("render . --target other --size 16x16 -o photo.png", 1, "the sketch reads it");
    assert_eq!(inputs.map(|name| folder.bytes(name)), before);
    assert!(!folder.path("frames/0.png").exists());

    // An earlier export is not read, though it lies in the folder.
    for _ in 0..2 {
        folder.succeed("render . --size 16x16 --frames 3 -o 100%done.png");
    }
    assert_eq!(folder.picture("100%done.png").dimensions(), (16, 16));
}

#[cfg(unix)]
#[test]
fn an_ffmpeg_without_x264_is_given_another_encoder() {
    use std::os::unix::fs::PermissionsExt;

    // This ffmpeg has only OpenH264, which it plays with the real one's x264.
    let script = r#"#!/bin/sh
case "$*" in *libopenh264*) ;; *) echo "Unknown encoder" >&2; exit 1 ;; esac
for word; do shift; [ "$word" = libopenh264 ] && word=libx264; set -- "$@" "$word"; done
PATH=${PATH#*:} exec ffmpeg "$@"
"#;
    let folder = Folder::new(&[("image.glsl", &glsl("1")), ("bin/source", script)]);
    // A file that this process has just written could still be open in another test's child, and so be busy.
    folder.tool("cp", "bin/source bin/ffmpeg");
    std::fs::set_permissions(folder.path("bin/ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let output = folder.command("render . --size 32x32 --frames 3 -o a.mp4").env("PATH", path).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(folder.ffprobe("a.mp4")["streams"][0]["nb_read_frames"], "3");
}

#[test]
fn a_picture_beyond_the_devices_limit_is_drawn_in_tiles() {
    let long = DEVICE.device.limits().max_texture_dimension_2d + 101;
    let folder = Folder::new(&[("a.glsl", &glsl(DETAILED)), ("fed.glsl", COUNTER)]);
    for (width, height) in [(long, 3), (3, long)] {
        folder.succeed(&format!("render a.glsl --size {width}x{height} -o a.png"));
        let picture = folder.picture("a.png");
        assert_eq!(picture.dimensions(), (width, height));
        for (x, y, pixel) in picture.enumerate_pixels() {
            let expected = [(x % 251) as f32 + 0.5, ((height - 1 - y) % 251) as f32 + 0.5].map(|at| at / 251.0);
            let expected = [expected[0], expected[1], (x as f32 + 0.5) / width as f32].map(|value| 255.0 * value);
            assert!(pixel.0.iter().zip(expected).all(|(a, b)| (f32::from(*a) - b).abs() < 0.6), "{x}, {y}: {pixel:?}");
        }
    }
    folder.fail(&format!("render fed.glsl --size {long}x3 -o a.png"), 1, "because the picture is fed back");
}

#[test]
fn a_run_from_a_later_frame_has_the_same_bytes_and_skips_what_it_can() {
    let input = stroke() + r#"{"t": 0.02, "set": {"gain": 0.25}}"#;
    let source = |extra| {
        "uniform float gain = 1.0;\n".to_owned()
            + &glsl(&format!("gain * iTime, iMouse.x / 32.0, texture(iTrail, p / 32.0).r {extra}, 1"))
    };
    let folder = Folder::new(&[
        ("plain.glsl", &source("")),
        ("fed.glsl", &source("+ 0.9 * texture(iPrev, p / 32.0).b")),
        ("in.jsonl", &input),
    ]);
    for name in ["plain", "fed"] {
        let run = format!("render {name}.glsl --size 32x32 --frames 20 --input in.jsonl");
        folder.succeed(&format!("{run} -o whole/%d.png"));
        folder.succeed(&format!("{run} -o {name}/%d.png --from 18"));
        assert_eq!(folder.path(name).read_dir().unwrap().count(), 2);
        assert_eq!(folder.bytes(&format!("{name}/19.png")), folder.bytes("whole/19.png"));
    }
    assert_eq!(folder.picture("whole/19.png")[(0, 0)][0], 20);
    folder.write("early.glsl", "void mainImage(out vec4 c, vec2 p) { while (iFrame < 3 && c.x >= 0.0) c.x += p.x; }");
    folder.fail("render early.glsl --size 2x2 --frames 5 -o e/%d.png", 1, "does not end");
    folder.succeed("render early.glsl --size 2x2 --frames 5 --from 3 -o e/%d.png");
    folder.fail("render early.glsl --frames 5 --from 5 -o e/%d.png", 2, "none is left");
}

#[cfg(unix)]
#[test]
fn cancelling_or_failing_leaves_the_old_file_and_no_other() {
    let folder = Folder::new(&[("a.glsl", &glsl(DETAILED)), ("a.gif", "old"), ("a.mp4", "old")]);
    for name in ["a.mp4", "a.gif"] {
        let mut command = folder.command(&format!("render a.glsl --size 64x64 --frames 100000000 -o {name}"));
        let mut render = command.stderr(std::process::Stdio::null()).spawn().unwrap();
        while folder.names().len() == 3 {
            assert!(render.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        folder.tool("kill", &format!("-INT {}", render.id()));
        assert_eq!((render.wait().unwrap().code(), &*folder.read(name)), (Some(130), "old"));
        assert_eq!(folder.names(), ["a.gif", "a.glsl", "a.mp4"]);
    }
    let without_ffmpeg = folder.command("render a.glsl -o a.mp4").env("PATH", "").output().unwrap();
    assert!(String::from_utf8_lossy(&without_ffmpeg.stderr).contains("apt install ffmpeg"));
    assert_eq!((folder.names().len(), &*folder.read("a.mp4")), (3, "old"));
}
