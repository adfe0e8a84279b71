//! `render`, which draws a sketch to files.

use indicatif::{ProgressBar, ProgressStyle};

use super::shared::{ReadySketch, RunOptions};
use super::{CommandFailure, parsers};
use crate::base::diagnostic::{Diagnostic, report};
use crate::export::{self, DEFAULT_QUALITY, DEFAULT_SHUTTER, Destination, ExportJob, FileType};
use crate::project::load::Request;
use crate::studio::interrupt;

/// This is the length of Shadertoy's own export.
const USUAL_WAV_SECS: f64 = 60.0;
const PROGRESS_STEPS: u64 = 10_000;

#[derive(clap::Args)]
pub struct RenderCommand {
    /// a.png, .jpg or .exr takes the last frame; out/%04d.png, .gif, .mp4 or .webm every frame; .wav the sound
    #[arg(short, long, value_name = "OUT", value_parser = Destination::parse)]
    output: Destination,
    /// Write from this frame on, with the same pixels as a whole run
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u32,
    /// Run the sketch unseen for this long before the first frame, so that feedback has built up
    #[arg(long, value_name = "SECONDS", value_parser = parsers::span)]
    warm_up: Option<f64>,
    /// Fade into the clip's start from what would follow its end, for this long, so that it loops with no seam
    #[arg(long, value_name = "SECONDS", value_parser = parsers::span)]
    loop_blend: Option<f64>,
    /// Bits for each channel of a PNG
    #[arg(long, default_value = "8", value_parser = ["8", "16"])]
    bits: String,
    /// Keep the picture's alpha, in a PNG or a WebM
    #[arg(long)]
    alpha: bool,
    /// For JPEG and video, from 1 to 100
    #[arg(long, value_name = "Q", default_value_t = DEFAULT_QUALITY, value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: u8,
    /// Average N by N samples inside each pixel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    supersample: u32,
    /// Average N moments into each frame
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1024))]
    motion_blur: u32,
    /// The share of a frame's time that the blur spans
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT_SHUTTER, value_parser = parsers::share, requires = "motion_blur")]
    shutter: f64,
    #[command(flatten)]
    run: RunOptions,
}

impl RenderCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        let job = self.job()?;
        job.check().map_err(CommandFailure::CommandLine)?;
        let request = Request { with_sound: self.output.file_type.holds_sound(), ..self.run.request() };
        let ReadySketch { gpu, sketch, params } = self.run.open(&request, &job.script)?;
        let told: Vec<Diagnostic> = sketch.warnings().collect();

        interrupt::catch(|| ());
        let bar = progress_bar();
        let outcome = export::run(&gpu, sketch, params, &job, &mut |share| {
            bar.set_position((share * PROGRESS_STEPS as f64) as u64);
            !interrupt::has_come()
        });
        bar.finish_and_clear();
        if outcome.is_err() && interrupt::has_come() {
            report(&[export::cancelled()]);
            return Err(CommandFailure::Interrupted);
        }
        let mut warnings = outcome?;
        warnings.retain(|warning| !told.contains(warning));
        report(&warnings);
        Ok(())
    }

    fn job(&self) -> Result<ExportJob, Diagnostic> {
        let mut script = self.run.script()?;
        script.lead_frames = script.frames_in_span(self.warm_up.unwrap_or(0.0));
        let usual_secs = match self.run.settings().duration {
            Some(duration) if self.output.takes_every_frame() => duration.0,
            _ if self.output.file_type == FileType::Wav => USUAL_WAV_SECS,
            _ => 0.0,
        };
        Ok(ExportJob {
            destination: self.output.clone(),
            size_px: self.run.size_px(),
            has_stated_size: self.run.size.is_some(),
            frames: self.from..self.run.frame_count(&script, usual_secs),
            blend_frames: script.frames_in_span(self.loop_blend.unwrap_or(0.0)),
            script,
            recording_path: self.run.recording.clone(),
            supersample: self.supersample,
            motion_blur: self.motion_blur,
            shutter: self.shutter,
            is_16_bit: self.bits == "16",
            has_alpha: self.alpha,
            quality: self.quality,
            input: self.run.input_name(),
        })
    }
}

/// The bar is drawn only on a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    ProgressBar::new(PROGRESS_STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
