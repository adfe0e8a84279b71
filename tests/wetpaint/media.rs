//! Sound and video as inputs, on files made by sox and ffmpeg.

use wetpaint::Player;

use crate::support::*;

const AUDIO: &str = "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iAudio, ivec2(p), 0); }";

fn loudest(values: impl Iterator<Item = f32>) -> (usize, f32) {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}

fn at_time(folder: &Folder, size_px: [u32; 2], secs: f64) -> Player {
    let mut player = folder.play(size_px);
    player.restart(secs, 60.0).unwrap();
    player.advance(1);
    player
}

#[test]
fn a_tone_lands_in_its_bin_at_the_browsers_level_from_any_kind_of_file() {
    for name in ["노래 1.WAV", "a.flac", "a.ogg", "a.mp3", "a.m4a", "a.opus", "a.aiff"] {
        let folder = Folder::new(&[("image.glsl", AUDIO)]);
        folder.tool("sox", "-n -r 48000 -b 16 -c 2 tone.wav synth 2 sine 1000 vol 0.01");
        folder.tool("ffmpeg", &format!("-v error -i tone.wav made.{}", name.rsplit('.').next().unwrap()));
        std::fs::remove_file(folder.path("tone.wav")).unwrap();
        std::fs::rename(folder.path(&format!("made.{}", name.rsplit('.').next().unwrap())), folder.path(name)).unwrap();
        let picture = at_time(&folder, [512, 2], 1.5).shown();
        let (bin, level) = loudest(picture.values.into_iter().take(512).map(|texel| 255.0 * texel[0]));
        // 1 kHz is bin 46.44. The window gives a sine 0.21 of its amplitude, and 0.9 of that so far off centre.
        let expected = 255.0 * (20.0 * (0.01f32 * 0.21 * 0.905).log10() + 100.0) / 70.0;
        assert!(bin == 46 && (level - expected).abs() < 3.0, "{name}: bin {bin}, {level} and not {expected}");
    }
}

#[test]
fn a_sound_is_heard_at_its_own_time_whatever_the_frame_rate_and_loops() {
    let source = glsl(
        "texelFetch(iChannel1, ivec2(93, 0), 0).r, texelFetch(iSpectrum, ivec2(93, 0), 0).b, iChannelTime[1], texelFetch(iChannel1, ivec2(0, 1), 0).r",
    );
    let folder =
        Folder::new(&[("image.glsl", &source), ("sketch.toml", "audio = 'beep'\ninputs.iChannel1 = 'beep.wav'")]);
    folder.tool("sox", "-n -D -r 44100 -b 16 beep.wav synth 0.5 sine 2002.6 vol 0.5 pad 1 0.5");
    assert_near(at_time(&folder, [1, 1], 1.0).pixel(0, 0), [0.0, 0.0, 1.0, 128.0 / 255.0]);
    let [level, magnitude, position, _] = at_time(&folder, [1, 1], 3.25).pixel(0, 0);
    assert!(level == 1.0 && (magnitude - 1.0).abs() < 0.01 && position == 1.25, "{level} {magnitude} {position}");
    let fading = [10, 240].map(|fps| {
        folder.probe(&format!(". --pixel 0,0 --size 1x1 --fps {fps} --frames {}", 1 + fps * 19 / 10))["value"].clone()
    });
    assert!(fading[0] == fading[1] && (0.1..0.9).contains(&fading[0][0].as_f64().unwrap()), "{fading:?}");
}

#[test]
fn a_sound_pass_is_heard_by_the_picture_follows_its_parameters_and_exports_every_sample() {
    let passes = [
        (
            "sound.glsl",
            "uniform float hz = 1000.0;\nvec2 mainSound(int n, float t) { return vec2(0.01 * sin(6.2831853 * fract(hz * t)), float(n % 1000) / 32768.0); }",
        ),
        (
            "sound.wgsl",
            "override hz = 1000.0;\nfn mainSound(n: i32, t: f32) -> vec2f { return vec2f(0.01 * sin(6.2831853 * fract(hz * t)), f32(n % 1000) / 32768.0); }",
        ),
    ];
    for pass in passes {
        let folder = Folder::new(&[("image.glsl", AUDIO), pass]);
        let mut player = at_time(&folder, [512, 2], 1.0);
        let bin = |player: &Player| {
            20 + loudest(player.shown().values.into_iter().take(512).skip(20).map(|texel| texel[0])).0
        };
        assert_eq!(bin(&player), 46);
        player.set("hz", "2000.0").unwrap();
        assert_eq!(bin(player.advance(1)), 93);
        folder.succeed("render . -o a.wav --time 5 --duration 2");
        let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
        let right: Vec<i16> = wav.samples().skip(1).step_by(2).map(Result::unwrap).collect();
        assert!(
            wav.spec().sample_rate == 44_100
                && right.into_iter().eq((5 * 44_100..7 * 44_100).map(|n| (n % 1000) as i16))
        );
    }
}

#[test]
fn a_broken_sound_stops_only_what_needs_it() {
    let folder = Folder::new(&[
        ("image.glsl", &glsl("1")),
        ("sound.glsl", "vec2 mainSound(float t) { return oops; }"),
        ("bad.mp3", "words"),
    ]);
    folder.succeed("render . -o a.png --size 2x2");
    folder.fail("render . -o a.mp4 --size 2x2", 1, "sound.glsl:1:");
    folder.fail("render . -o a.wav --audio bad.mp3", 1, "cannot decode bad.mp3");
}

/// Frame n is grey 4 n below a red top half.
fn make_video(folder: &Folder, options: &str) {
    for frame in 0..60u8 {
        let picture =
            image::RgbImage::from_fn(32, 32, |_, y| image::Rgb(if y < 16 { [255, 0, 0] } else { [4 * frame; 3] }));
        std::fs::create_dir_all(folder.path("frames")).unwrap();
        picture.save(folder.path(&format!("frames/{frame}.png"))).unwrap();
    }
    folder.tool("ffmpeg", &format!("-v error -framerate {options}").replacen(" -o", " -i frames/%d.png", 1));
}

#[test]
fn video_frame_n_appears_at_frame_n_going_forward_back_and_round() {
    let videos = [
        (10.0, "10 -o -pix_fmt yuv420p -crf 5 -g 25 clip.mp4"),
        (12.0, "12 -o -pix_fmt yuv420p -crf 5 clip.M4V"),
        (25.0, "25 -o -filter_complex split[a][b];[a]palettegen[p];[b][p]paletteuse clip.gif"),
    ];
    for (fps, options) in videos {
        let folder = Folder::new(&[("image.glsl", &reading("clip", "texture(clip, p / vec2(1, 2))"))]);
        make_video(&folder, options);
        let mut player = folder.play([1, 2]);
        for frame in (0..65).chain([59, 40, 3, 55, 179, 31]) {
            player.restart(f64::from(frame) / fps, fps).unwrap();
            player.advance(1);
            let shown = (player.pixel(0, 0)[1] * 255.0 / 4.0).round() as u32;
            let top = player.pixel(0, 1);
            assert!(
                shown == frame % 60 && top[0] > 0.95 && top[1] < 0.05,
                "{options}: {shown} at {frame}, under {top:?}"
            );
        }
    }
}

#[test]
fn going_back_in_time_brings_back_a_videos_frames() {
    let folder = Folder::new(&[("image.glsl", &reading("clip", "at(clip) + texelFetch(iPrev, ivec2(p), 0)"))]);
    make_video(&folder, "60 -o clip.mp4");
    let mut player = folder.play_with_history([1, 1]);
    let earlier = player.advance(10).shown();
    player.advance(20).seek(9).unwrap();
    assert!(player.shown() == earlier);
}

#[test]
fn a_file_that_is_no_video_is_named_and_cannot_point_at_others() {
    let folder = Folder::new(&[
        ("image.glsl", &reading("list", "at(list)")),
        ("list.mp4", "ffconcat version 1.0\nfile clip.mp4\nduration 1\n"),
    ]);
    make_video(&folder, "60 -o clip.mp4");
    folder.fail("render . -o a.png --size 2x2", 1, "cannot decode list.mp4");
}

#[test]
fn no_device_is_opened_unless_it_is_asked_for() {
    let folder = Folder::new(&[("image.glsl", &glsl("texture(iWebcam, p).r + texture(iAudio, vec2(0)).r"))]);
    let diagnostics = folder.play([1, 1]).diagnostics();
    let warnings: Vec<&str> = diagnostics.iter().map(|warning| warning.notes[0].as_str()).collect();
    assert!(
        warnings.iter().any(|note| note.contains("--camera")) && warnings.iter().any(|note| note.contains("--mic"))
    );
}
