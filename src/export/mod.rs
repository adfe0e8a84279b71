//! Runs a sketch from a script, and writes it to pictures, a clip or a sound file.
//!
//! - A [`ExportJob`] says what to write. [`run`] does it, on a [`Player`](crate::Player) of its own.
//! - The caller's thread draws. Another waits for the GPU and encodes, a few frames behind, so memory does not grow.
//! - Whatever can be refused is refused before anything is written, and a file that the sketch reads is never replaced.
//! - A file is only ever seen whole, even after a failure.
//! - Tiles, supersampling and motion blur never change what feedback and storage hold.

mod destination;
mod drawing;
mod exposure;
mod frame;
mod gif;
mod jitter;
mod job;
mod palette;
mod seam;
mod sound;
mod still;
mod tiles;
mod video;

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::iter::{ParallelBridge, ParallelIterator};

pub use destination::{Destination, FileType};
pub use job::{DEFAULT_QUALITY, DEFAULT_SHUTTER, ExportJob};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::Durability;
use crate::project::params::Params;
use crate::runtime::build::BuiltSketch;
use crate::runtime::player::Playback;
use crate::runtime::render::{Gpu, Plane, Readback};
use drawing::FrameDrawer;
use exposure::{Exposure, ExposureDesc};
use frame::{Alpha, OutputFrame, PixelEncoding};
use tiles::Tiling;

/// This many tiles or frames may be drawn ahead of the one that is being written.
const TILES_IN_FLIGHT: usize = 2;

/// A function that is told the share of an export that is done, and returns false to cancel it.
pub type OnProgress<'a> = &'a mut dyn FnMut(f64) -> bool;

/// Returns the error that a cancelled export ends with.
pub fn cancelled() -> Diagnostic {
    Diagnostic::error("the export was cancelled")
}

fn report_progress(on_progress: OnProgress, share: f64) -> Result<(), Diagnostic> {
    if on_progress(share) { Ok(()) } else { Err(cancelled()) }
}

/// Does `job`. Returns the sketch's warnings, followed by any that came up on the way.
pub fn run(
    gpu: &Gpu,
    sketch: BuiltSketch,
    params: Params,
    job: &ExportJob,
    on_progress: OnProgress,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    job.check()?;
    job.check_limits()?;
    let read_files = [&sketch.opened.dependencies[..], job.recording_path.as_slice()].concat();
    job.destination.prepare(&job.frames, &read_files)?;

    let mut drawer = FrameDrawer::new(gpu, sketch, params, job)?;
    if job.destination.file_type == FileType::Wav {
        sound::write(drawer.playback(), job, on_progress)?;
        return Ok(Vec::new());
    }
    let mut soundtrack = None;
    if job.destination.file_type.holds_sound() && sound::plays_any(drawer.playback()) {
        soundtrack = Some(sound::write_soundtrack(drawer.playback(), job, &mut |_| on_progress(0.0))?);
    }

    let tiling = drawer.tiling;
    let (sender, tiles) = mpsc::sync_channel(TILES_IN_FLIGHT);
    let frames = job.written_frames().map(move |number| assemble(gpu, job, number, tiling, &tiles));
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| write_frames(job, tiling.whole_px, soundtrack.as_deref(), frames));
        let drawn = drawer.draw_all(sender, on_progress);
        let written = writer.join().unwrap_or_else(|_| Err(Diagnostic::error("the encoder failed")));
        drawn.and(written)
    })?;
    Ok(drawer.warnings())
}

/// Waits for the tiles of one frame, and joins them.
fn assemble(
    gpu: &Gpu,
    job: &ExportJob,
    number: u32,
    tiling: Tiling,
    tiles: &mpsc::Receiver<Readback>,
) -> Result<OutputFrame, Diagnostic> {
    let mut frame = OutputFrame::blank(number, tiling.whole_px, job.encoding());
    for origin_px in tiling.origins_px() {
        let tile = tiles.recv().map_err(|_| cancelled())?;
        frame.paste(&tile.wait(gpu)?, origin_px);
    }
    Ok(frame)
}

fn write_frames(
    job: &ExportJob,
    size_px: [u32; 2],
    soundtrack: Option<&Path>,
    frames: impl Iterator<Item = Result<OutputFrame, Diagnostic>> + Send,
) -> Result<(), Diagnostic> {
    match job.destination.file_type {
        FileType::Gif => gif::write(&job.destination.path(0), size_px, job.script.fps, frames),
        FileType::Mp4 | FileType::Webm => video::write(job, size_px, soundtrack, frames),
        _ => {
            let durability = if job.destination.is_sequence() { Durability::Buffered } else { Durability::Synced };
            frames.par_bridge().try_for_each(|frame| {
                let frame = frame?;
                still::write(&job.destination.path(frame.number), &frame, job.quality, durability)
            })
        }
    }
}

/// Starts reading what `plane` holds now. The function that is returned writes it to a PNG or an EXR, on any thread.
pub fn snapshot(gpu: &Gpu, plane: &Plane, path: &Path) -> impl FnOnce() -> Result<PathBuf, Diagnostic> + use<> {
    let encoding = match FileType::of(path) {
        Some(FileType::Exr) => PixelEncoding::Floats,
        _ => PixelEncoding::Bytes(Alpha::Dropped),
    };
    let size_px = plane.size_px();
    let desc = ExposureDesc { encoding, size_px, sample_count: 1, is_premultiplied: false, fills_file: true };
    start_still(gpu, plane, desc, path, DEFAULT_QUALITY)
}

/// Does `job` with the picture as `playback` has it now, as [`snapshot`] does. Nothing is drawn again.
pub fn snapshot_as(
    playback: &Playback,
    job: &ExportJob,
) -> Result<impl FnOnce() -> Result<PathBuf, Diagnostic> + use<>, Diagnostic> {
    job.check()?;
    job.destination.prepare(&job.frames, &playback.sketch().opened.dependencies)?;
    let picture = playback.shown().and_then(|shown| shown.texture().cloned());
    let picture = picture.ok_or_else(|| Diagnostic::error("the sketch has no picture yet"))?;
    let desc = drawing::exposure_desc(job, playback.plan().passes.get(playback.program().shown), job.size_px, 1);
    Ok(start_still(playback.gpu(), &picture.plane(0, 0), desc, &job.destination.path(0), job.quality))
}

fn start_still(
    gpu: &Gpu,
    plane: &Plane,
    desc: ExposureDesc,
    path: &Path,
    quality: u8,
) -> impl FnOnce() -> Result<PathBuf, Diagnostic> + use<> {
    let mut exposure = Exposure::new(gpu, desc);
    exposure.add(plane, 1.0);
    let readback = exposure.start_reading();
    let gpu = gpu.clone();
    let path = path.to_owned();
    move || {
        let mut frame = OutputFrame::blank(0, desc.size_px, desc.encoding);
        frame.paste(&readback.wait(&gpu)?, [0, 0]);
        still::write(&path, &frame, quality, Durability::Synced)?;
        Ok(path)
    }
}
