//! A live sketch on a clock that the test moves.

use std::time::{Duration, Instant};

use super::Live;
use crate::Action;
use crate::runtime::render::Gpu;
use crate::testing::*;

/// This is a live sketch with its folder and its clock.
struct Stage {
    live: Live,
    folder: Folder,
    now: Instant,
}

impl Stage {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Folder::new(files);
        let live = Live::open(folder.root(), [4, 4], options().history_bytes(HISTORY_BYTES)).unwrap();
        Self { live, folder, now: Instant::now() }
    }

    /// Lets a sixtieth of a second pass, and finishes whatever that starts.
    fn turn(&mut self) {
        self.now += Duration::from_secs(1) / 60;
        self.live.update_at(self.now);
        while self.live.playback().engine().is_busy() || self.live.seeking().is_some() {
            self.live.tick(self.now);
        }
        self.live.playback().gpu().wait(None).unwrap();
    }

    /// Returns the red of the bottom left pixel after some turns.
    fn after(&mut self, turns: u32) -> f32 {
        for _ in 0..turns {
            self.turn();
        }
        self.live.player().pixel(0, 0)[0]
    }

    fn save(&mut self, name: &str, text: &str) {
        self.folder.write(name, text);
        self.live.reload();
    }

    /// Takes reports as the reloader's threads send them, until `is_done`.
    fn wait_until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        while !is_done(self) {
            let report = self.live.reloader.wait().unwrap();
            self.live.take_report(report, &mut Default::default());
        }
    }

    fn errors(&self) -> String {
        self.live.errors().map(ToString::to_string).collect()
    }
}

/// This counts frames, after a loop that does not end unless `stride` is above 0.
const LOOPING: &str = "uniform float stride = 1.0;
void mainImage(out vec4 c, in vec2 p) {
    float x = 0.0;
    while (x < 4.0) x += stride;
    c = texelFetch(iPrev, ivec2(p), 0) + x / 4.0;
}";

#[test]
fn a_broken_sketch_opens_says_why_and_plays_once_it_is_mended() {
    let mut stage = Stage::new(&[("image.glsl", &glsl("oops"))]);
    stage.turn();
    assert!(stage.errors().contains("image.glsl:1:") && stage.live.player().picture().is_err());
    stage.save("image.glsl", COUNTER);
    assert_eq!(stage.after(3), 3.0);
    stage.save("image.glsl", "nonsense");
    assert_eq!(stage.after(2), 5.0, "the last good version plays on");
    assert!(!stage.errors().is_empty());
}

#[test]
fn a_save_is_seen_with_nobody_asking() {
    let mut stage = Stage::new(&[("image.glsl", &glsl("1"))]);
    stage.after(1);
    stage.folder.write("image.glsl", glsl("2"));
    stage.wait_until(|stage| stage.after(1) == 2.0);
}

#[test]
fn a_new_pass_that_nothing_reads_shows_its_error_and_stops_nothing() {
    let mut stage = Stage::new(&[("image.glsl", COUNTER)]);
    stage.after(2);
    stage.folder.write("blur.glsl", glsl("oops"));
    stage.wait_until(|stage| stage.live.warnings().iter().any(|warning| warning.to_string().contains("blur.glsl:1:")));
    assert_eq!((stage.after(1), stage.errors()), (3.0, String::new()));
    stage.folder.write("blur.glsl", glsl("1"));
    stage.wait_until(|stage| stage.live.warnings().is_empty());
}

#[test]
fn after_an_endless_loop_a_fix_in_the_settings_or_a_control_takes_effect() {
    let mut stage = Stage::new(&[("image.glsl", LOOPING), ("sketch.toml", "params.stride = 0.0")]);
    assert_eq!(stage.after(3), 0.0);
    assert!(stage.errors().contains("does not end"));
    stage.save("sketch.toml", "params.stride = 1.0");
    assert_eq!(stage.after(3), 3.0);
    assert_eq!(stage.errors(), "");

    stage.save("sketch.toml", "params.stride = 0.0");
    assert_eq!(stage.after(2), 5.0, "the last good settings play on");
    assert!(stage.errors().contains("does not end"));
    stage.save("sketch.toml", "params.stride = 2.0");
    assert_eq!((stage.after(1), stage.errors()), (6.0, String::new()));

    stage.live.player_mut().set("stride", "0").unwrap();
    assert_eq!(stage.after(3), 6.0, "it halts on its last good frame");
    stage.live.player_mut().set("stride", "4").unwrap();
    assert_eq!((stage.after(2), stage.errors()), (8.0, String::new()));
}

#[test]
fn a_loop_that_stops_ending_in_mid_play_is_found_late_and_undone() {
    let mut stage = Stage::new(&[("image.glsl", &LOOPING.replace("+= stride", "+= float(iFrame < 10)"))]);
    assert_eq!(stage.after(20), 10.0);
    assert!(stage.errors().contains("does not end"));
    assert_eq!(stage.live.player().frame(), Some(9));
}

#[test]
fn the_transport_pauses_steps_goes_back_and_restarts() {
    let mut stage = Stage::new(&[("image.glsl", COUNTER)]);
    stage.after(10);
    stage.live.set_paused(true);
    assert_eq!(stage.after(5), 10.0);
    stage.live.step_forward();
    assert_eq!(stage.after(5), 11.0);
    stage.live.step_back();
    stage.live.step_back();
    assert_eq!(stage.after(1), 9.0);
    stage.live.step_forward();
    assert_eq!((stage.after(1), stage.live.player().past()), (10.0, Some(0..=10)));
    stage.live.restart();
    assert_eq!(stage.after(2), 1.0);
}

#[test]
fn a_paused_painting_keeps_its_size_and_a_plain_picture_follows_the_window() {
    for (source, paused_px) in [(COUNTER.to_owned(), [4, 4]), (glsl("p, 0, 0"), [2, 7])] {
        let mut stage = Stage::new(&[("image.glsl", &source)]);
        stage.after(3);
        stage.live.set_paused(true);
        stage.live.player_mut().resize([2, 7]).unwrap();
        stage.after(2);
        assert_eq!(stage.live.player().shown().size_px, paused_px);
        stage.live.set_paused(false);
        stage.after(1);
        assert_eq!(stage.live.player().shown().size_px, [2, 7]);
    }
}

#[test]
fn a_paused_sketch_with_its_size_in_its_code_keeps_its_state_through_a_resize_and_an_edit() {
    let source = "#storage count f32
        @compute @workgroup_size(1) fn main_image(@builtin(global_invocation_id) id: vec3u) {
            if all(id.xy == vec2u(0)) { count += 1.0; }
            textureStore(screen, id.xy, vec4f(0, 0, 0, f32(SCREEN_WIDTH)));
        }";
    let mut stage = Stage::new(&[("image.wgsl", source), ("sketch.toml", "host = 'compute.toys'")]);
    stage.after(3);
    stage.live.set_paused(true);
    stage.live.resize([6, 2]);
    stage.save("image.wgsl", &source.replace("0, 0, 0, f32", "1, 0, 0, f32"));
    assert!(stage.after(2) > 0.99);
    assert_eq!((stage.live.player().frame(), stage.live.player().shown().size_px), (Some(2), [4, 4]));
}

#[test]
fn a_still_sketch_asks_for_no_turn_until_it_has_input() {
    let mut stage = Stage::new(&[("image.glsl", &glsl("iPointerUv.x"))]);
    stage.after(3);
    let frame = stage.live.player().frame();
    assert_eq!((stage.after(5), stage.live.player().frame()), (0.0, frame));
    stage.live.player_mut().input(Action::Move([0.5, 0.5]));
    assert_eq!(stage.after(1), 0.5);
}

#[test]
fn a_new_device_carries_on_in_time_after_one_is_lost() {
    let folder = Folder::new(&[("image.glsl", &glsl("iFrame"))]);
    let live = Live::open(folder.root(), [2, 2], Default::default()).unwrap();
    let mut stage = Stage { live, folder, now: Instant::now() };
    stage.after(3);
    let lost = stage.live.playback().gpu().clone();
    lost.device.destroy();
    stage.live.update();
    assert!(lost.wait(None).is_err() && lost.loss().is_some());

    stage.live.replace_device(Gpu::headless().unwrap());
    stage.live.reload();
    assert!(stage.after(1) >= 3.0);
}

#[test]
fn a_sketch_that_moves_to_another_place_keeps_its_painting() {
    let mut stage = Stage::new(&[("image.glsl", COUNTER), ("copy/image.glsl", COUNTER), ("other/image.glsl", COUNTER)]);
    stage.after(5);
    let request = |stage: &Stage, name| crate::project::load::Request::path(stage.folder.path(name));
    stage.live.load_as_same_sketch(request(&stage, "copy"));
    assert!(!stage.live.wait_for_load().has_opened);
    assert_eq!(stage.after(1), 6.0);
    stage.live.load(request(&stage, "other"));
    assert!(stage.live.wait_for_load().has_opened);
    assert_eq!(stage.after(1), 1.0);
}

#[test]
fn steps_that_are_asked_for_at_once_all_count() {
    let mut stage = Stage::new(&[("image.glsl", COUNTER)]);
    assert_eq!(stage.after(4), 4.0);
    stage.live.step_back();
    assert_eq!(stage.after(2), 3.0);
    // The first is a journey through the history, and the others go on from its end.
    for _ in 0..4 {
        stage.live.step_forward();
    }
    stage.live.step_back();
    assert_eq!(stage.after(6), 6.0);
}
