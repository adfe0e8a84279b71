//! MP4 and WebM, through ffmpeg.

use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use super::frame::OutputFrame;
use super::{ExportJob, FileType};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_aside;
use crate::media::encoders;
use crate::media::ffmpeg::{self, Process};

/// Left to itself ffmpeg converts with BT.601 and says nothing, and players then assume BT.709.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
/// A small picture needs more bits for each pixel than a large one.
const MIN_BIT_RATE: f64 = 500_000.0;

/// Writes `frames`, which are of `size_px`, and the WAV at `soundtrack`, to the destination of `job`.
pub fn write(
    job: &ExportJob,
    size_px: [u32; 2],
    soundtrack: Option<&Path>,
    frames: impl Iterator<Item = Result<OutputFrame, Diagnostic>>,
) -> Result<(), Diagnostic> {
    let [width, height] = size_px;
    let input_pixels = if job.has_alpha { "rgba" } else { "rgb24" };
    let output_pixels = if job.has_alpha { "yuva420p" } else { "yuv420p" };
    let input =
        format!("-f rawvideo -pix_fmt {input_pixels} -s {width}x{height} -framerate {} -i pipe:", job.script.fps);
    let codecs = match job.destination.file_type {
        FileType::Mp4 => mp4_options(encoders::find_h264()?, job, size_px),
        _ => webm_options(job),
    };

    let mut command = ffmpeg::command("ffmpeg");
    command.args(input.split(' ')).stdin(Stdio::piped());
    if let Some(soundtrack) = soundtrack {
        command.args(["-f", "wav", "-i"]).arg(ffmpeg::file_argument(soundtrack));
    }
    command.args(["-vf", TO_YUV, "-pix_fmt", output_pixels]).args(codecs.split(' '));

    let path = job.destination.path(0);
    let cannot_write = |cause: Diagnostic| Diagnostic::cannot("write", &path, cause.message);
    write_aside(&path, |aside| {
        let mut process = Process::start(command.arg("-y").arg(ffmpeg::file_argument(aside.path())))?;
        let mut pipe = process.take_input()?;
        for frame in frames {
            pipe.write_all(&frame?.bytes).map_err(|_| cannot_write(process.complaint()))?;
        }
        drop(pipe);
        Ok(process.finish().map_err(cannot_write)?)
    })
}

fn mp4_options(encoder: &str, job: &ExportJob, [width, height]: [u32; 2]) -> String {
    let rate_factor = 12.0 + 0.39 * quality_loss(job);
    let rate = if encoder == encoders::X264 {
        format!("-crf {rate_factor:.0}")
    } else {
        // This is a little more than x264 spends on busy pictures. It halves its bits for each 6 of its rate factor.
        let bits_per_pixel = 0.3 * ((16.0 - rate_factor) / 6.0).exp2();
        let bit_rate = bits_per_pixel * f64::from(width) * f64::from(height) * job.script.fps;
        format!("-b:v {:.0}", bit_rate.clamp(MIN_BIT_RATE, 2e8))
    };
    format!("-c:v {encoder} {rate} -c:a aac -b:a 256k -movflags +faststart -f mp4")
}

fn webm_options(job: &ExportJob) -> String {
    let rate_factor = 16.0 + 0.47 * quality_loss(job);
    let encoder = encoders::VP9;
    format!("-c:v {encoder} -crf {rate_factor:.0} -b:v 0 -row-mt 1 -cpu-used 4 -c:a libopus -b:a 192k -f webm")
}

fn quality_loss(job: &ExportJob) -> f64 {
    f64::from(100 - job.quality.min(100))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::Destination;

    #[test]
    fn an_encoder_with_no_constant_quality_gets_a_bit_rate_that_follows_the_quality() {
        let mut job = ExportJob::new(Destination::parse("a.mp4").unwrap(), [1920, 1080]);
        assert!(mp4_options("libx264", &job, job.size_px).starts_with("-c:v libx264 -crf 16 "));
        let mut megabits = |quality| {
            job.quality = quality;
            let options = mp4_options("libopenh264", &job, job.size_px);
            options
                .strip_prefix("-c:v libopenh264 -b:v ")?
                .split(' ')
                .next()?
                .parse()
                .ok()
                .map(|bits: u32| bits / 1_000_000)
        };
        assert_eq!([megabits(90), megabits(50)], [Some(37), Some(6)]);
    }
}
