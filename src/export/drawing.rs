//! The drawing half of an export: every sample of every tile of every frame.

use std::sync::{Arc, mpsc};

use super::exposure::{Exposure, ExposureDesc};
use super::jitter::Jitter;
use super::tiles::{self, Tiling};
use super::{ExportJob, FileType, OnProgress, report_progress};
use crate::base::diagnostic::Diagnostic;
use crate::media::Sound;
use crate::project::params::Params;
use crate::project::plan::{Extent, Pass};
use crate::project::sketch::settings::Blend;
use crate::runtime::build::BuiltSketch;
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Gpu, Readback, Subframe, Tile};

/// Plays a sketch as a [`ExportJob`] says, and hands on the pixels.
pub struct FrameDrawer<'a> {
    job: &'a ExportJob,
    player: Player,
    jitter: Jitter,
    exposure: Exposure,
    pub tiling: Tiling,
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
        let mut playback = Playback::new(gpu.clone(), job.size_px, tile);
        playback.params = params;
        playback.timeline.engine.may_redraw = sample_count > 1;
        let mut player = Player::playing(playback, sketch)?;
        player.script = job.script.clone();

        let stored_px = player.stored_texture(job.input.as_deref())?.plane(0, 0).size_px();
        let follows_picture = shown_pass.is_some_and(follows_picture);
        let is_texel_for_texel =
            !job.has_stated_size && (!follows_picture || job.destination.file_type == FileType::Exr);
        let tiling = tiling.unwrap_or(Tiling::single(if is_texel_for_texel { stored_px } else { job.size_px }));
        job.check_sides(tiling.whole_px)?;
        if tiling.tile_px.iter().any(|side| *side > max_side) {
            return Err(tiles::too_large(tiling.tile_px, max_side).note("what is shown has a size of its own"));
        }

        let desc = ExposureDesc {
            encoding: job.encoding(),
            size_px: tiling.tile_px,
            sample_count,
            is_premultiplied: shown_pass.is_some_and(is_premultiplied),
            fills_file: follows_picture,
        };
        let exposure = gpu.checked("the export's textures", || Exposure::new(gpu, desc))?;
        Ok(Self { job, player, jitter, exposure, tiling })
    }

    /// Returns what the sketch plays.
    pub fn sounds(&self) -> Vec<Arc<dyn Sound>> {
        self.player.playback.mix().sounds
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
        let written = self.job.written_frames();
        let origins_px = self.tiling.origins_px();
        let carries_state = self.player.playback.plan().carries_state();
        let draws_per_unseen_frame = if carries_state { 1.0 } else { 0.0 };
        let draws_per_frame = origins_px.len() as f64 * f64::from(self.jitter.sample_count() * self.job.motion_blur);
        let total = f64::from(written.start) * draws_per_unseen_frame + written.len() as f64 * draws_per_frame;
        let mut counter = DrawCounter { done: 0.0, total, on_progress };

        for _ in 0..written.start {
            counter.start(draws_per_unseen_frame)?;
            self.player.step_unseen()?;
        }
        for frame in written {
            for origin_px in &origins_px {
                self.expose_tile(frame, *origin_px, &mut counter)?;
                if tiles.send(self.exposure.start_reading()).is_err() {
                    // The writer has failed, and has its own reason to report.
                    return Ok(());
                }
            }
            // The next frame must start from state that no jittered pass has fed.
            if carries_state && self.jitter.sample_count() > 1 {
                self.player.draw_subframe(Subframe::default())?;
            }
        }
        Ok(())
    }

    /// Adds every sample of one tile to the exposure.
    fn expose_tile(&mut self, frame: u32, origin_px: [u32; 2], counter: &mut DrawCounter) -> Result<(), Diagnostic> {
        let job = self.job;
        let moment = job.script.frame(frame).moment;
        // The last moment is the frame's own time, so feedback goes on as it would with no blur.
        for moments_early in (0..job.motion_blur).rev() {
            let early_secs = job.shutter * moment.delta_secs * f64::from(moments_early) / f64::from(job.motion_blur);
            let early_secs = early_secs.min(moment.time_secs.abs());
            for sample in 0..self.jitter.sample_count() {
                counter.start(1.0)?;
                let subframe = Subframe { origin_px, early_secs, jitter_px: self.jitter.offsets_px(sample) };
                if self.player.frame() == Some(frame) {
                    self.player.draw_subframe(subframe)?;
                } else {
                    self.player.step_subframe(subframe)?;
                }
                self.exposure.add(&self.player.stored_texture(job.input.as_deref())?.plane(0, 0));
            }
        }
        Ok(())
    }
}

fn follows_picture(pass: &Pass) -> bool {
    matches!(pass.extent, Extent::Scaled(_)) && pass.formula.is_none()
}

fn is_premultiplied(pass: &Pass) -> bool {
    pass.draw().is_some_and(|draw| matches!(draw.blend, Blend::Alpha | Blend::Premultiplied))
}
