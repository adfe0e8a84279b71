//! The canvas, the duration, looks and keys, through the library and the commands.

use std::time::{Duration, Instant};

use wetpaint::{Live, Player};

use crate::support::*;

const KEYED: &str = "uniform float glow = 9.0;\nuniform float size = 1.0;\nuniform float gain = 1.0;\n";
const SETTINGS: &str = "duration = 4
[params]
size = 2
gain = 2
[looks.night]
size = 3
glow = 7
[animate]
glow = [[0, 1.0], [2, 3.0, 'smooth'], [3, 0.0, 'step']]";

fn keyed() -> Folder {
    Folder::new(&[("image.glsl", &(KEYED.to_owned() + &glsl("glow, size, gain, iTime"))), ("sketch.toml", SETTINGS)])
}

fn probed(folder: &Folder, arguments: &str) -> Vec<f64> {
    serde_json::from_value(folder.probe(&format!(". --size 2x2 --pixel 0,0 {arguments}"))["value"].clone()).unwrap()
}

/// Returns the red of the top left pixel of each file that `render` writes.
fn reds(folder: &Folder, arguments: &str) -> Vec<u8> {
    _ = std::fs::remove_dir_all(folder.path("out"));
    folder.succeed(&format!("render . --size 2x2 -o out/%03d.png {arguments}"));
    let mut paths: Vec<_> = folder.path("out").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| image::open(path).unwrap().into_rgb8()[(0, 0)][0]).collect()
}

#[test]
fn a_value_comes_from_the_first_of_set_a_recording_keys_the_look_and_params() {
    let folder = keyed();
    folder
        .write("take.jsonl", "{\"t\": 0, \"set\": {\"glow\": 5, \"size\": 5}}\n{\"t\": 1, \"set\": {\"glow\": null}}");
    assert_eq!(probed(&folder, "--time 4.5"), [1.3125, 2.0, 2.0, 0.5]);
    assert_eq!(probed(&folder, "--time 3 --look night"), [0.0, 3.0, 2.0, 3.0]);
    assert_eq!(probed(&folder, "--look night --input take.jsonl --set size=6"), [5.0, 6.0, 2.0, 0.0]);
    assert_eq!(probed(&folder, "--input take.jsonl --frames 2 --fps 1"), [2.0, 5.0, 2.0, 1.0]);
    folder.fail("probe . --pixel 0,0 --look nigth", 2, "no look named `nigth`");

    let mut player = folder.play_with([2, 2], options().look("night"));
    player.restart(1.0, 1.0).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0), [2.0, 3.0, 2.0, 1.0]);
    assert_eq!(player.parameters()[0].value, [2.0]);
    player.set_look(None).unwrap();
    player.set("glow", "8").unwrap();
    assert_eq!(player.advance(3).pixel(0, 0), [8.0, 2.0, 2.0, 0.0]);
    assert_eq!((player.looks(), player.duration_secs()), (vec!["night".into()], Some(4.0)));
}

#[test]
fn a_wrong_look_or_key_is_named_with_its_line() {
    let folder = keyed();
    for (settings, words) in [
        ("\n[looks.a]\nglow = 'red'", "needs a value of type float"),
        ("\n[animate]\nglow = [0, 1]", "needs a list of keys"),
        ("\n[animate]\nglow = [[0, 1, 'ease']]", "cannot be reached by"),
        ("\n\nduration = 0", "expected a number from"),
    ] {
        folder.write("sketch.toml", settings);
        let faults = folder.faults();
        assert!(faults.contains(words) && faults.contains("sketch.toml:3:"), "{faults}");
    }
    folder.write("sketch.toml", "[looks.a]\nglwo = 1\n[animate]\nszie = [[0, 1]]");
    let warnings: Vec<String> = folder.play([2, 2]).diagnostics().into_iter().map(|warning| warning.message).collect();
    assert!(warnings[0].starts_with("[animate] names `szie`") && warnings[1].starts_with("[looks.a] names `glwo`"));
}

#[test]
fn the_canvas_and_the_duration_are_what_a_clip_has_unless_told() {
    let folder =
        Folder::new(&[("image.glsl", &glsl("iTime, 0, 0, 1")), ("sketch.toml", "canvas = [6, 10]\nduration = 1")]);
    folder.succeed("render . -o still.png");
    assert_eq!(folder.picture("still.png").dimensions(), (6, 10));
    assert_eq!(folder.picture("still.png")[(0, 0)][0], 0);
    assert_eq!(reds(&folder, "--fps 5"), [0, 51, 102, 153, 204]);
    assert_eq!(folder.picture("out/000.png").dimensions(), (2, 2));
    assert_eq!(reds(&folder, "--fps 5 --time 0.6 --frames 3"), [153, 204, 0]);
}

#[test]
fn a_simulation_meets_the_same_keys_and_presses_at_any_frame_rate() {
    let source = format!(
        "uniform float push;\nuniform bool kick; // trigger\n{}",
        glsl("texelFetch(iPrev, ivec2(p), 0) + vec4(push, kick, iTime, 1)")
    );
    let settings = "rate = 30\nduration = 1\n[animate]\npush = [[0, 0], [1, 5]]\nkick = [[0.25, true]]";
    let folder = Folder::new(&[("image.glsl", &source), ("sketch.toml", settings)]);
    let after_three_secs = |fps: u32| {
        let mut player = folder.play([2, 2]);
        player.restart(0.0, fps.into()).unwrap();
        player.advance(3 * fps + 1).pixel(0, 0)
    };
    assert_eq!(after_three_secs(7), after_three_secs(60));
    assert_near(after_three_secs(7), [217.5, 3.0, 43.5, 91.0]);
}

#[test]
fn motion_blur_smears_keys_as_it_does_time() {
    let image = format!("uniform float level;\n{}", glsl("level, iTime, 0, 1"));
    let folder = Folder::new(&[("image.glsl", &image), ("sketch.toml", "animate.level = [[0, 0], [1, 1]]")]);
    folder.succeed("render . --size 2x2 --time 1 --fps 1 --motion-blur 4 --shutter 1 -o a.png");
    let [level, time, _] = folder.picture("a.png")[(0, 0)].0;
    assert!(level == time && level < 200, "{level} {time}");
}

#[test]
fn a_warm_up_runs_before_the_start_time_and_is_not_written() {
    let folder = Folder::new(&[("image.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0).r + 1.0 / 255.0, iTime, 0, 1"))]);
    assert_eq!(reds(&folder, "--fps 10 --frames 2 --time 0.2 --warm-up 2"), [21, 22]);
    assert_eq!(folder.picture("out/000.png")[(0, 0)][1], 51);
}

#[test]
fn a_loop_blend_hides_the_seam_and_keeps_the_length() {
    let rising =
        [glsl("0.3 + iTime / 4.0, 0, 0, 1"), glsl("max(texelFetch(iPrev, ivec2(p), 0).r, 0.3) + 0.0125, 0, 0, 1")];
    for source in rising {
        let folder = Folder::new(&[("image.glsl", &source), ("sketch.toml", "duration = 1")]);
        let largest_step = |reds: &[u8]| (0..reds.len()).map(|at| reds[at].abs_diff(reds[(at + 1) % reds.len()])).max();
        let plain = reds(&folder, "--fps 20");
        let blended = reds(&folder, "--fps 20 --loop-blend 0.5");
        assert!(largest_step(&plain) > Some(55) && largest_step(&blended) < Some(10), "{blended:?}");
        assert_eq!(blended[10..], plain[10..]);
        assert_eq!(reds(&folder, "--fps 20 --loop-blend 0.5 --from 4"), blended[4..]);
    }
    keyed().fail("render . --loop-blend 5 -o a.gif", 2, "longer than the clip");
    keyed().fail("render . --loop-blend 1 -o a.png", 2, "needs a clip");
}

#[test]
fn sound_wraps_with_the_picture_follows_keys_and_is_blended() {
    let sound = "uniform float level;\nvec2 mainSound(int n, float t) { return vec2(t, level); }";
    let settings = "duration = 0.5\nanimate.level = [[0, 0.0], [0.25, 0.5, 'step']]";
    let folder = Folder::new(&[("image.glsl", &glsl("1")), ("sound.glsl", sound), ("sketch.toml", settings)]);
    let heard = |arguments: &str, secs: f32| {
        folder.succeed(&format!("render . -o a.wav {arguments}"));
        let samples: Vec<i16> = hound::WavReader::open(folder.path("a.wav")).unwrap().samples().flatten().collect();
        [0, 1].map(|side| (f32::from(samples[2 * (secs * 44_100.0) as usize + side]) / 327.68).round() / 100.0)
    };
    assert_eq!(heard("--duration 1", 0.6), [0.1, 0.0]);
    assert_eq!(heard("--duration 1", 0.8), [0.3, 0.5]);
    assert_eq!(heard("--loop-blend 0.2", 0.0), [0.5, 0.5]);
}

/// A live sketch with a clock that the test moves.
struct Show {
    live: Live,
    now: Instant,
}

impl Show {
    fn open(folder: &Folder) -> Self {
        let mut live = Live::open(folder.root(), [2, 2], options().history_bytes(HISTORY_BYTES)).unwrap();
        live.set_paused(true);
        let mut show = Self { live, now: Instant::now() };
        show.settle();
        show
    }

    fn settle(&mut self) -> [f32; 4] {
        while self.live.update_at(self.now) == Some(Duration::ZERO) {}
        self.pixel(0, 0)
    }

    fn go_to(&mut self, secs: f64) -> [f32; 4] {
        self.live.go_to(secs);
        self.settle()
    }

    /// Plays a tenth of a second of the wall clock, and returns `iTime`.
    fn tick(&mut self) -> f64 {
        self.now += Duration::from_millis(100);
        self.live.update_at(self.now);
        self.live.finish_frame();
        (self.player().time_secs() * 1e3).round() / 1e3
    }
}

impl Playing for Show {
    fn player(&self) -> &Player {
        self.live.player()
    }

    fn player_mut(&mut self) -> &mut Player {
        self.live.player_mut()
    }
}

#[test]
fn a_sketch_with_no_state_jumps_to_any_time_changes_speed_and_loops() {
    let folder = keyed();
    let mut show = Show::open(&folder);
    assert_eq!(show.go_to(2.5), [3.0, 2.0, 2.0, 2.5]);
    assert_eq!(show.go_to(5.0), [2.0, 2.0, 2.0, 1.0]);
    show.live.step_back();
    assert_near(show.settle().map(|value| value.min(1.0)), [1.0, 1.0, 1.0, 59.0 / 60.0]);

    show.live.set_loop(Some(3.0..4.0));
    show.live.set_speed(4.0);
    show.live.set_paused(false);
    assert_eq!([(); 5].map(|()| show.tick()), [3.0, 3.4, 3.8, 3.2, 3.6]);
    show.live.set_loop(None);
    assert_eq!([(); 2].map(|()| show.tick()), [0.0, 0.4]);
}

#[test]
fn feedback_is_drawn_up_to_a_time_ahead_and_going_back_erases_nothing() {
    let folder = Folder::new(&[("image.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0).r + 1.0, iTime, 0, 1"))]);
    let mut show = Show::open(&folder);
    assert_near(show.go_to(2.0), folder.play([2, 2]).advance(121).pixel(0, 0));
    assert_near(show.go_to(0.5), [31.0, 0.5, 0.0, 1.0]);
    assert_near(show.go_to(3.0), [181.0, 3.0, 0.0, 1.0]);
    show.go_to(1.0);
    assert_near(show.go_to(-5.0), [182.0, -5.0, 0.0, 1.0]);
}
