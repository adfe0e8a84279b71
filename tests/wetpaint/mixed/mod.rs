//! What must hold for any sketch, checked on seeded mixtures of features. Most faults are two features meeting.
//!
//! Set `WETPAINT_MIXED` to a range of seeds, such as `0..5000`, for a longer run.

mod sketch;

use std::time::{Duration, Instant};

use fastrand::Rng;
use wetpaint::{Live, Player};

use crate::support::*;
use sketch::MixedSketch;

/// These are the bits of every target after one frame.
type Frame = Vec<(String, Vec<[u32; 4]>)>;

/// A trial is one mixed sketch, with what the library drew of it.
struct Trial {
    rng: Rng,
    sketch: MixedSketch,
    folder: Folder,
    player: Player,
    frames: Vec<Frame>,
}

/// An input's texture is filled for whichever step read it last, so only what the passes drew is compared.
fn drawn(player: &Player) -> Frame {
    let is_pass =
        |name: &str| ["one", "two", "three", "image", "finish/image"].iter().any(|pass| name.starts_with(pass));
    let names = player.target_names().into_iter().filter(|name| is_pass(name));
    names.map(|name| (name.clone(), player.bits(&name))).collect()
}

fn target<'a>(frame: &'a Frame, name: &str) -> &'a [[u32; 4]] {
    &frame.iter().find(|(target, _)| target == name).unwrap().1
}

fn compare(what: &str, actual: &Frame, expected: &Frame) -> Result<(), String> {
    match actual.iter().zip(expected).find(|(actual, expected)| actual != expected) {
        Some(((name, actual), (_, expected))) => {
            let first = actual.iter().zip(expected).find(|(actual, expected)| actual != expected);
            let values = first.map(|(actual, expected)| [actual, expected].map(|bits| bits.map(f32::from_bits)));
            Err(format!("{what}: `{name}` differs: {values:?}"))
        }
        None if actual.len() != expected.len() => Err(format!("{what}: there are other targets")),
        None => Ok(()),
    }
}

impl Trial {
    fn new(seed: u64) -> Result<Self, String> {
        let mut rng = Rng::with_seed(seed);
        let sketch = MixedSketch::new(&mut rng);
        let folder = Folder::new(&[]);
        sketch.write(&folder);
        let opened = Player::open_with(folder.path("sketch"), sketch.size_px, options().history_bytes(HISTORY_BYTES));
        let mut player = opened.map_err(|error| error.to_string())?;
        player.set_look(sketch.look).unwrap();
        player.play_recording(folder.path("input.jsonl")).unwrap();
        player.restart(0.0, sketch.fps.into()).unwrap();
        let frames = sketch.performance.iter().map(|_| drawn(player.advance(1))).collect();
        Ok(Self { rng, sketch, folder, player, frames })
    }

    fn last_frame(&self) -> u32 {
        self.frames.len() as u32 - 1
    }

    fn going_back_and_playing_again_repeats_the_first_play(&mut self) -> Result<(), String> {
        let mut frame = 0;
        for _ in 0..3 {
            frame = self.rng.u32(..=self.last_frame());
            self.player.seek(frame).unwrap();
            compare(&format!("going to frame {frame}"), &drawn(&self.player), &self.frames[frame as usize])?;
        }
        self.player.advance(self.last_frame() - frame);
        compare(&format!("playing on from frame {frame}"), &drawn(&self.player), self.frames.last().unwrap())
    }

    fn resizing_while_paused_loses_nothing(&mut self) -> Result<(), String> {
        // A redraw has the parameters as they are now, which the last step of a simulation may not have had.
        self.player.redraw().unwrap();
        let before = drawn(&self.player);
        if self.sketch.rate.is_none() {
            compare("drawing the last frame again", &before, self.frames.last().unwrap())?;
        }
        for size_px in [[self.rng.u32(1..16), self.rng.u32(1..16)], self.sketch.size_px] {
            self.player.resize(size_px).unwrap();
            self.player.redraw().unwrap();
        }
        compare("resizing while paused", &drawn(&self.player), &before)
    }

    fn the_frame_rate_does_not_change_a_simulation(&mut self) -> Result<(), String> {
        if self.sketch.rate.is_none() {
            return Ok(());
        }
        let frames = self.rng.u32(1..2 * self.last_frame());
        let fps = f64::from(self.sketch.fps) * f64::from(frames) / f64::from(self.last_frame());
        self.player.restart(0.0, fps).unwrap();
        let simulated = |frame: &Frame| -> Frame {
            frame.iter().filter(|(name, _)| self.sketch.stateful.contains(name)).cloned().collect()
        };
        let actual = simulated(&drawn(self.player.advance(frames + 1)));
        compare(&format!("playing at {fps} frames a second"), &actual, &simulated(self.frames.last().unwrap()))
    }

    /// The window draws through a `Live`, on the wall clock, with input as it comes.
    fn live_drawing_agrees(&mut self) -> Result<(), String> {
        let mut live = Live::open(self.folder.path("sketch"), self.sketch.size_px, options()).unwrap();
        live.player_mut().set_look(self.sketch.look).unwrap();
        live.set_muted(true);
        live.set_max_fps(Some(self.sketch.fps.into()));
        let start = Instant::now();
        for (frame, gesture) in (0..).zip(&self.sketch.performance) {
            for action in &gesture.actions {
                live.player_mut().input(*action);
            }
            for (name, value) in &gesture.settings {
                live.player_mut().set(name, value).unwrap();
            }
            let now = start + Duration::from_secs(frame) / self.sketch.fps;
            live.update_at(now);
            live.finish_frame();
        }
        compare("drawing live", &drawn(live.player()), self.frames.last().unwrap())
    }

    fn the_render_command_agrees_from_any_frame(&mut self) -> Result<(), String> {
        let from = self.rng.u32(..=self.last_frame());
        let [width, height] = self.sketch.size_px;
        let blur = if !self.sketch.reads_time && self.rng.bool() { "--motion-blur 2" } else { "" };
        let look = self.sketch.look.map(|look| format!("--look {look}")).unwrap_or_default();
        let arguments = format!(
            "render sketch --input input.jsonl --size {width}x{height} --fps {} --frames {} --from {from} {blur} {look} -o %d.exr",
            self.sketch.fps,
            self.frames.len()
        );
        // The driver's own cache is left where it is, so that it compiles each shader only once.
        let mut command = self.folder.command(&arguments);
        let output = command.env("MESA_SHADER_CACHE_DIR", dirs::cache_dir().unwrap()).output().unwrap();
        if !output.status.success() {
            return Err(format!("{arguments}: {}", String::from_utf8_lossy(&output.stderr)));
        }
        for frame in from..=self.last_frame() {
            let file = image::open(self.folder.path(&format!("{frame}.exr"))).unwrap().flipv().into_rgba32f();
            let actual = file.pixels().map(|pixel| pixel.0.map(f32::to_bits)).collect();
            let expected = target(&self.frames[frame as usize], self.sketch.shown).to_vec();
            let name = || format!("frame {frame}");
            compare(&arguments, &vec![(name(), actual)], &vec![(name(), expected)])?;
        }
        Ok(())
    }

    fn names_comments_and_unused_functions_change_no_byte(&mut self) -> Result<(), String> {
        self.sketch.reword(&mut self.rng, &self.folder);
        self.player.reload().map_err(|error| format!("rewording: {error}"))?;
        self.player.restart(0.0, self.sketch.fps.into()).unwrap();
        self.player.advance(self.last_frame() + 1);
        compare("rewording", &drawn(&self.player), self.frames.last().unwrap())
    }
}

fn check(seed: u64) -> Result<(), String> {
    let mut trial = Trial::new(seed)?;
    trial.going_back_and_playing_again_repeats_the_first_play()?;
    trial.resizing_while_paused_loses_nothing()?;
    trial.the_frame_rate_does_not_change_a_simulation()?;
    trial.live_drawing_agrees()?;
    trial.the_render_command_agrees_from_any_frame()?;
    trial.names_comments_and_unused_functions_change_no_byte()
}

#[test]
fn the_window_the_commands_and_the_library_agree_on_mixed_sketches() {
    let seeds = std::env::var("WETPAINT_MIXED").unwrap_or_else(|_| "0..40".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let report = |seed| {
        let fault = check(seed).err()?;
        println!("seed {seed}: {fault}");
        Some(seed)
    };
    let failed: Vec<u64> = seeds.filter_map(report).collect();
    assert!(failed.is_empty(), "{failed:?}");
}
