//! The loop blend, which hides the seam of a clip that is played over and over.
//!
//! The clip starts as what would have followed its last frame, and fades from that into its own start. So its length
//! stays the same, and its last frame leads into its first as smoothly as any other two.

use super::ExportJob;
use crate::project::params::Interpolation;
use crate::runtime::input::clock::Script;

/// Returns the script of the run that goes on past the clip's end. Its `iTime` does not wrap there.
pub fn overrun_script(job: &ExportJob) -> Script {
    let last_frame = job.script.lead_frames + job.frames.end - 1;
    Script { wraps_until_secs: job.script.time_secs(last_frame), ..job.script.clone() }
}

/// Returns how much of the overrun there is, this many frames into the clip.
pub fn overrun_share(job: &ExportJob, frames_in: f64) -> f64 {
    if frames_in >= f64::from(job.blend_frames) {
        return 0.0;
    }
    1.0 - Interpolation::Smooth.ease(frames_in.max(0.0) / f64::from(job.blend_frames))
}
