//! Nothing that a sketch has drawn is lost to a resize or an edit, and its past comes back exactly.

use wetpaint::{Action, Player};

use crate::support::*;

/// Each texel counts frames at a pace of its own, so that any texel that is moved or lost shows.
const PAINTING: &str =
    "void mainImage(out vec4 c, in vec2 p) { c = 1.0 * texelFetch(iPrev, ivec2(p), 0) + vec4(p, 1, 0); }";

/// This does the same in a storage texture, and in a buffer with an element for each pixel.
const STORED: &str = "var ink: texture_storage_2d<r32float, read_write>;
    var<storage, read_write> cells: array<f32>;
    @compute @workgroup_size(4, 4) fn paint(@builtin(global_invocation_id) id: vec3u) {
        if any(id.xy >= vec2u(iResolution.xy)) { return; }
        textureStore(ink, id.xy, textureLoad(ink, id.xy) + f32(id.x));
        cells[id.y * u32(iResolution.x) + id.x] += f32(id.y);
    }
    fn mainImage(p: vec2f) -> vec4f {
        return vec4f(textureLoad(ink, vec2u(p)).x, cells[u32(p.y) * u32(iResolution.x) + u32(p.x)], 1, 0);
    }";

#[test]
fn a_paused_sketch_keeps_every_byte_through_any_run_of_sizes() {
    let stretched = "pass.image.resize = 'stretch'";
    for (name, source, settings) in
        [("image.glsl", PAINTING, ""), ("image.glsl", PAINTING, stretched), ("image.wgsl", STORED, "rate = 90")]
    {
        let mut player = Folder::new(&[(name, source), ("sketch.toml", settings)]).play_with_history([8, 6]);
        let before = player.advance(5).all_bits();
        for size_px in [[3, 9], [20, 2], [1, 1], [8, 6]] {
            player.resize(size_px).unwrap();
            player.redraw().unwrap();
        }
        assert_eq!(player.all_bits(), before, "{name} {settings}");
        assert_eq!(player.past(), Some(0..=4));
    }
}

#[test]
fn what_a_smaller_size_crops_comes_back_with_a_larger_one() {
    let expected = [([7.5 * 4.0, 5.5 * 4.0], [0.5 * 6.0, 0.5 * 6.0]), ([7.0 * 4.0, 5.0 * 4.0], [0.0, 0.0])];
    for (file, (far_corner, near_corner)) in
        [("image.glsl", PAINTING), ("image.wgsl", STORED)].into_iter().zip(expected)
    {
        let mut player = Folder::new(&[file]).play([8, 6]);
        player.advance(3);
        for size_px in [[3, 9], [12, 2], [8, 6]] {
            player.resize(size_px).unwrap();
            player.advance(1);
        }
        assert_eq!(player.pixel(7, 5)[..2], far_corner, "{}", file.0);
        assert_eq!(player.pixel(0, 0)[..2], near_corner, "{}", file.0);
    }
}

#[test]
fn the_past_comes_back_exactly_across_resizes() {
    for file in [("image.glsl", PAINTING), ("image.wgsl", STORED)] {
        let mut player = Folder::new(&[file]).play_with_history([8, 6]);
        let mut seen = Vec::new();
        for size_px in [[8, 6], [3, 9], [12, 2], [8, 6]] {
            player.resize(size_px).unwrap();
            for _ in 0..25 {
                seen.push(player.advance(1).all_bits());
            }
        }
        for frame in [10, 99, 62, 30, 75, 0, 80] {
            player.seek(frame).unwrap();
            assert_eq!(player.all_bits(), seen[frame as usize], "{}, frame {frame}", file.0);
        }
        assert_eq!(player.advance(19).all_bits(), seen[99]);
    }
}

#[test]
fn going_to_before_a_half_typed_number_restores_the_painting_under_the_newest_code() {
    let folder = Folder::new(&[("image.glsl", PAINTING)]);
    let mut player = folder.play_with_history([2, 2]);
    player.advance(100);
    for (kept, alpha) in [("0.", "0"), ("0.5", "7")] {
        folder.write(
            "image.glsl",
            PAINTING.replace("1.0 *", &format!("{kept} *")).replace("1, 0)", &format!("1, {alpha})")),
        );
        player.reload().unwrap();
        player.advance(10);
    }
    assert!(player.pixel(0, 0)[2] < 2.0);

    player.seek(99).unwrap();
    assert_eq!(player.pixel(0, 0)[2..], [0.5 * 99.0 + 1.0, 7.0]);
    assert_eq!(player.past(), Some(0..=119), "looking back keeps the future");
    assert_eq!(player.advance(1).pixel(0, 0)[2], 0.5 * 50.5 + 1.0);

    // The way that was really taken is the one that is replayed.
    let taken = player.advance(3).all_bits();
    player.seek(3).unwrap();
    player.seek(103).unwrap();
    assert_eq!(player.all_bits(), taken);
}

#[test]
fn the_past_survives_passes_that_come_and_go() {
    let folder = Folder::new(&[("count.glsl", COUNTER), ("image.glsl", &reading("count", "at(count)"))]);
    let mut player = folder.play_with_history([1, 1]);
    player.advance(10);
    for (name, text) in [("count.glsl", glsl("0")), ("sketch.toml", "rate = 7".into()), ("count.glsl", COUNTER.into())]
    {
        folder.write(name, text);
        player.reload().unwrap();
        player.advance(5);
    }
    folder.write("sketch.toml", "");
    player.reload().unwrap();
    player.seek(9).unwrap();
    assert_eq!(player.pixel(0, 0)[0], 10.0);
    assert_eq!(player.advance(1).pixel(0, 0)[0], 11.0);
}

#[test]
fn a_paused_edit_shows_a_store_as_it_is_and_not_a_step_ahead() {
    for settings in ["", "rate = 120"] {
        let folder = Folder::new(&[("image.wgsl", STORED), ("sketch.toml", settings)]);
        let mut player = folder.play([4, 4]);
        let steps = if settings.is_empty() { 3.0 } else { 5.0 };
        assert_eq!(player.advance(3).pixel(1, 1), [steps, steps, 1.0, 0.0]);
        folder.write("image.wgsl", STORED.replace("1, 0)", "1, 9)").replace("+= f32(id.y)", "+= 11.0"));
        player.reload().unwrap();
        for _ in 0..3 {
            player.redraw().unwrap();
            assert_eq!(player.pixel(1, 1), [steps, steps + 10.0, 1.0, 9.0]);
        }
    }
}

#[test]
fn going_back_gives_each_frames_exact_bytes() {
    let cases = [("watercolor", "saturation", 45.0), ("fluid", "swirl", 100.0), ("trail", "glow", 60.0)];
    for (preset, parameter, fps) in cases {
        let options = options().history_bytes(HISTORY_BYTES);
        let mut player =
            Player::open_with(format!("presets/{preset}"), [48, 27], options).unwrap().with_input(&stroke());
        player.restart(0.0, fps).unwrap();
        let drawn = |player: &Player| {
            player
                .target_names()
                .iter()
                .filter(|name| *name != "iTrail")
                .map(|name| player.bits(name))
                .collect::<Vec<_>>()
        };
        let mut seen = Vec::new();
        for frame in 0..90 {
            player.advance(1);
            if frame == 40 {
                player.set(parameter, "0.123").unwrap();
                player.input(Action::Move([0.9, 0.9]));
                player.redraw().unwrap();
            }
            seen.push(drawn(&player));
        }
        for frame in [88, 0, 61, 60, 40, 39, 41, 89, 17] {
            player.seek(frame).unwrap();
            assert!(drawn(&player) == seen[frame as usize], "{preset}, frame {frame}");
        }
        assert_eq!(player.advance(1).past(), Some(0..=18));
    }
}

#[test]
fn each_press_of_a_trigger_is_seen_once_at_any_rate_and_frame_rate() {
    let source = "uniform bool fire; // trigger\n".to_owned() + &glsl("texelFetch(iPrev, ivec2(0), 0).x + float(fire)");
    let press = |n: i32| {
        let line = |frame: i32, value: bool| {
            format!("{{\"t\": {}, \"set\": {{\"fire\": {value}}}}}\n", f64::from(frame) / 60.0)
        };
        line(2 * n, true) + &line(2 * n + 1, false)
    };
    let input: String = (0..20).map(press).collect();
    for settings in ["", "rate = 10", "rate = 240"] {
        for fps in [24, 60, 144] {
            let mut player =
                Folder::new(&[("image.glsl", &source), ("sketch.toml", settings)]).play([1, 1]).with_input(&input);
            player.restart(0.0, fps.into()).unwrap();
            assert_eq!(player.advance(3 * fps).pixel(0, 0)[0], 20.0, "{settings} at {fps}");

            // A redraw neither sees a press that is waiting, nor uses it up.
            player.set("fire", "true").unwrap();
            player.redraw().unwrap();
            assert_eq!(player.pixel(0, 0)[0], 20.0);
            assert_eq!(player.advance(fps / 4).pixel(0, 0)[0], 21.0, "{settings} at {fps}");
        }
    }
}

#[test]
fn a_sound_pass_plays_on_after_its_samples_outgrow_an_int() {
    let folder =
        Folder::new(&[("sound.glsl", "vec2 mainSound(int n, float t) { return vec2(n % 100 < 50 ? 0.5 : -0.5); }")]);
    for hours in [13.5263, 14.0, 100.0] {
        folder.succeed(&format!("render . -o a.wav --time {} --duration 2", hours * 3600.0));
        let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
        assert!(wav.samples::<i16>().all(|sample| sample.unwrap().abs() == 16384), "{hours} hours");
    }
}
