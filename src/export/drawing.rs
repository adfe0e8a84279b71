//! The drawing half of an export: every sample of every tile of every frame.

use std::sync::mpsc;

use super::exposure::{Exposure, ExposureDesc};
use super::jitter::Jitter;
use super::tiles::{self, Tiling};
use super::{ExportJob, FileType, OnProgress, report_progress, seam};
use crate::base::diagnostic::Diagnostic;
use crate::project::params::Params;
use crate::project::plan::{Extent, Pass};
use crate::project::sketch::settings::Blend;
use crate::runtime::build::BuiltSketch;
use crate::runtime::engine::InputState;
use crate::runtime::input::clock::Script;
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Gpu, Readback, Subframe, Tile};

/// Plays a sketch as a [`ExportJob`] says, and hands on the pixels.
pub struct FrameDrawer<'a> {
    job: &'a ExportJob,
    player: Player,
    jitter: Jitter,
    exposure: Exposure,
    overrun: Option<Overrun>,
    pub tiling: Tiling,
}

/// A second run of the sketch, which is a clip's length ahead of the first, for the frames of a loop blend.
struct Overrun {
    player: Player,
    /// This takes the samples of both runs.
    exposure: Exposure,
}

/// Draws the samples of a job's frames, and counts them.
struct Sampler<'a> {
    job: &'a ExportJob,
    jitter: &'a Jitter,
    counter: DrawCounter<'a>,
}

/// Counts the draws of an export, to tell its progress.
struct DrawCounter<'a> {
    done: f64,
    total: f64,
    on_progress: OnProgress<'a>,
}

impl DrawCounter<'_> {
    /// Reports the progress so far, and counts `draws` more. Fails if the export is cancelled.
    fn start(&mut self, draws: f64) -> Result<(), Diagnostic> {
        report_progress(self.on_progress, self.done / self.total)?;
        self.done += draws;
        Ok(())
    }
}

impl<'a> FrameDrawer<'a> {
    pub fn new(gpu: &Gpu, sketch: BuiltSketch, params: Params, job: &'a ExportJob) -> Result<Self, Diagnostic> {
        let plan = sketch.program().plan.clone();
        let max_side = gpu.device.limits().max_texture_dimension_2d;
        let shown = if job.input.is_some() { None } else { Some(sketch.program().shown) };
        let shown_pass = shown.map(|id| &plan.passes[id]);
        let jitter = Jitter::new(&plan, shown, job.supersample);
        let sample_count = jitter.sample_count() * job.motion_blur;

        let mut tiling = None;
        let mut tile = None;
        if let Some(pass) = shown {
            tiling = Tiling::of_pass(&plan, pass, job.size_px, max_side)?;
            tile = tiling.map(|tiling| Tile { pass, size_px: tiling.tile_px });
        }
        let start_playing = |script: Script| {
            let mut playback = Playback::new(gpu.clone(), job.size_px, tile);
            playback.params = params.clone();
            playback.timeline.engine.may_redraw = sample_count > 1;
            if let Some(replay) = &script.replay {
                playback.timeline.engine.input = InputState::with_devices(replay.devices.clone());
            }
            let mut player = Player::playing(playback, sketch.clone())?;
            player.script = script;
            Ok::<Player, Diagnostic>(player)
        };
        let player = start_playing(job.script.clone())?;

        let stored_px = player.stored_texture(job.input.as_deref())?.plane(0, 0).size_px();
        let follows_picture = shown_pass.is_some_and(follows_picture);
        let is_texel_for_texel =
            !job.has_stated_size && (!follows_picture || job.destination.file_type == FileType::Exr);
        let tiling = tiling.unwrap_or(Tiling::single(if is_texel_for_texel { stored_px } else { job.size_px }));
        job.check_sides(tiling.whole_px)?;
        if tiling.tile_px.iter().any(|side| *side > max_side) {
            return Err(tiles::too_large(tiling.tile_px, max_side).note("what is shown has a size of its own"));
        }

        let expose = |sample_count| {
            let desc = exposure_desc(job, shown_pass, tiling.tile_px, sample_count);
            gpu.checked("the export's textures", || Exposure::new(gpu, desc))
        };
        let mut overrun = None;
        if job.frames.start < job.blend_frames {
            let player = start_playing(seam::overrun_script(job))?;
            overrun = Some(Overrun { player, exposure: expose(2 * sample_count)? });
        }
        Ok(Self { job, player, jitter, exposure: expose(sample_count)?, overrun, tiling })
    }

    pub fn playback(&self) -> &Playback {
        &self.player.playback
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.player.playback.warnings();
        if self.job.supersample > 1 && self.jitter.sample_count() == 1 {
            warnings.push(
                Diagnostic::warning("supersampling left the picture as it is").note(
                    "it smooths passes that are drawn afresh in each frame, and not feedback, `discard` or compute",
                ),
            );
        }
        warnings
    }

    /// Draws the job's frames, and sends each tile to `tiles` in order. It stops early if nothing takes them.
    pub fn draw_all(&mut self, tiles: mpsc::SyncSender<Readback>, on_progress: OnProgress) -> Result<(), Diagnostic> {
        let job = self.job;
        let written = job.written_frames();
        let origins_px = self.tiling.origins_px();
        let mut on_progress = |share| on_progress(share);
        let counter = DrawCounter { done: 0.0, total: self.count_draws(), on_progress: &mut on_progress };
        let mut sampler = Sampler { job, jitter: &self.jitter, counter };

        for frame in written {
            let own_frame = job.script.lead_frames + frame;
            let overrun_share = seam::overrun_share(job, frame.into());
            if overrun_share == 0.0 {
                self.overrun = None;
            }
            for origin_px in origins_px.iter().copied() {
                let readback = if let Some(Overrun { player, exposure }) = &mut self.overrun {
                    sampler.expose(&mut self.player, own_frame, origin_px, exposure, 2.0 * (1.0 - overrun_share))?;
                    sampler.expose(player, own_frame + job.frames.end, origin_px, exposure, 2.0 * overrun_share)?;
                    exposure.start_reading()
                } else {
                    sampler.expose(&mut self.player, own_frame, origin_px, &mut self.exposure, 1.0)?;
                    self.exposure.start_reading()
                };
                if tiles.send(readback).is_err() {
                    // The writer has failed, and has its own reason to report.
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// An unseen frame is only drawn if the sketch carries state.
    fn count_draws(&self) -> f64 {
        let job = self.job;
        let written = job.written_frames();
        let mut unseen = f64::from(job.script.lead_frames + written.start);
        let mut seen = written.len() as f64;
        if self.overrun.is_some() {
            unseen = 2.0 * unseen + f64::from(job.frames.end);
            seen += f64::from(job.blend_frames - written.start);
        }
        let samples = self.tiling.origins_px().len() as f64 * f64::from(self.jitter.sample_count() * job.motion_blur);
        seen * samples + if self.playback().plan().carries_state() { unseen } else { 0.0 }
    }
}

impl Sampler<'_> {
    /// Brings `player` to `frame`, and adds every sample of one tile of it to `exposure`.
    fn expose(
        &mut self,
        player: &mut Player,
        frame: u32,
        origin_px: [u32; 2],
        exposure: &mut Exposure,
        weight: f64,
    ) -> Result<(), Diagnostic> {
        let job = self.job;
        let carries_state = player.playback.plan().carries_state();
        for _ in player.frame().map_or(0, |last| last + 1)..frame {
            self.counter.start(if carries_state { 1.0 } else { 0.0 })?;
            player.step_unseen()?;
        }

        let moment = player.script.frame(frame).moment;
        // Time begins at 0, unless it goes round.
        let goes_round = player.playback.plan().duration_secs.is_some();
        let most_early_secs = if goes_round { f64::INFINITY } else { moment.sketch_secs(None).abs() };
        // The last moment is the frame's own time, so feedback goes on as it would with no blur.
        for moments_early in (0..job.motion_blur).rev() {
            let early_secs = job.shutter * moment.delta_secs * f64::from(moments_early) / f64::from(job.motion_blur);
            let early_secs = early_secs.min(most_early_secs);
            for sample in 0..self.jitter.sample_count() {
                self.counter.start(1.0)?;
                let subframe = Subframe { origin_px, early_secs, jitter_px: self.jitter.offsets_px(sample) };
                if player.frame() == Some(frame) {
                    player.draw_subframe(subframe)?;
                } else {
                    player.step_subframe(subframe)?;
                }
                exposure.add(&player.stored_texture(job.input.as_deref())?.plane(0, 0), weight);
            }
        }
        // The next frame must start from state that no jittered pass has fed.
        if carries_state && self.jitter.sample_count() > 1 {
            player.draw_subframe(Subframe::default())?;
        }
        Ok(())
    }
}

/// `shown` is the pass that is written, or `None` for an input.
pub fn exposure_desc(job: &ExportJob, shown: Option<&Pass>, size_px: [u32; 2], sample_count: u32) -> ExposureDesc {
    ExposureDesc {
        encoding: job.encoding(),
        size_px,
        sample_count,
        is_premultiplied: shown.is_some_and(is_premultiplied),
        fills_file: shown.is_some_and(follows_picture),
    }
}

fn follows_picture(pass: &Pass) -> bool {
    matches!(pass.extent, Extent::Scaled(_)) && pass.formula.is_none()
}

fn is_premultiplied(pass: &Pass) -> bool {
    pass.draw().is_some_and(|draw| matches!(draw.blend, Blend::Alpha | Blend::Premultiplied))
}
