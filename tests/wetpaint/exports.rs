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
        ("stripes.glsl", &glsl("9.0 * mod(floor(p.x), 2.0), iResolution.x / 255.0, 0, 1")),
        ("flash.glsl", &glsl("iTime > 0.8, iTime, 0, 1")),
        ("count.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0).r + iTime, 0, 0, 1")),
        ("counted.glsl", &reading("count", "at(count).r - iTime")),
    ]);
    folder.succeed("render stripes.glsl --size 4x4 --supersample 2 -o a.png");
    assert_eq!((folder.picture("a.png").dimensions(), folder.picture("a.png")[(3, 3)].0), ((4, 4), [188, 8, 0]));
    let blurred = |name: &str, frames: u32| {
        folder.succeed(&format!("render {name}.glsl --size 2x2 --fps 1 --frames {frames} --motion-blur 4 -o %d.exr"));
        image::open(folder.path(&format!("{}.exr", frames - 1))).unwrap().into_rgba32f()[(0, 0)].0
    };
    // The samples are at 0.625, 0.75, 0.875 and 1.
    assert_near(blurred("flash", 2), [0.5, 0.8125, 0.0, 1.0]);
    assert_near(blurred("counted", 4), [1.0 + 2.0; 4]);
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
