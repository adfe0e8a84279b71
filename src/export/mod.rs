//! Runs a sketch from a script and writes it to pictures, a clip or a sound file.

mod destination;
mod exposure;
mod gif;
mod sound;
mod still;
mod tiles;
mod video;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use rayon::iter::{ParallelBridge, ParallelIterator};

pub use destination::{Destination, FileType};
pub use exposure::{Channels, Frame};

use crate::base::diagnostic::Diagnostic;
use crate::project::params::Params;
use crate::project::plan::Extent;
use crate::project::sketch::settings::Blend;
use crate::runtime::build::BuiltSketch;
use crate::runtime::input::clock::Script;
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Gpu, Plane, Readback, Subframe, Tile};
use exposure::Exposure;

/// Tiles or frames that may be drawn ahead of the one being written.
const IN_FLIGHT: usize = 2;
const LARGEST_FRAME_BYTES: u64 = 4 << 30;
pub const DEFAULT_QUALITY: u8 = 90;
/// A film camera's.
pub const DEFAULT_SHUTTER: f64 = 0.5;

/// What to write, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    pub destination: Destination,
    pub size_px: [u32; 2],
    pub script: Script,
    /// The frames to write. A still takes the last.
    pub frames: Range<u32>,
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// Samples in time for each frame.
    pub motion_blur: u32,
    /// The share of a frame's time that they span.
    pub shutter: f64,
    pub is_16_bit: bool,
    pub has_alpha: bool,
    /// From 1 to 100, for JPEG and video.
    pub quality: u8,
    /// An input to write in place of the sketch's picture.
    pub input: Option<String>,
}

impl Job {
    /// One frame at time 0.
    pub fn new(destination: Destination, size_px: [u32; 2]) -> Self {
        Self {
            destination,
            size_px,
            script: Script::default(),
            frames: 0..1,
            supersample: 1,
            motion_blur: 1,
            shutter: DEFAULT_SHUTTER,
            is_16_bit: false,
            has_alpha: false,
            quality: DEFAULT_QUALITY,
            input: None,
        }
    }

    /// The picture's size before it is scaled down.
    pub fn drawn_px(&self) -> [u32; 2] {
        self.size_px.map(|side| side.saturating_mul(self.supersample))
    }

    fn channels(&self) -> Channels {
        match (self.destination.file_type, self.is_16_bit) {
            (FileType::Exr, _) => Channels::Stored,
            (_, true) => Channels::Words { has_alpha: self.has_alpha },
            (_, false) => Channels::Bytes { has_alpha: self.has_alpha },
        }
    }

    /// Says which settings do not go together.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let (file_type, [width, height]) = (self.destination.file_type, self.size_px);
        let conflict = if self.has_alpha && !file_type.holds_alpha() {
            "alpha needs PNG, EXR or WebM".into()
        } else if self.is_16_bit && file_type != FileType::Png {
            "16 bits need PNG".into()
        } else if file_type == FileType::Mp4 && (width % 2, height % 2) != (0, 0) {
            format!("an MP4 needs even sides, such as {}x{}", width + width % 2, height + height % 2)
        } else if self.frames.is_empty() {
            format!("there are {} frames, so none is left to write from frame {}", self.frames.end, self.frames.start)
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(conflict))
    }
}

/// Is told the share that is done, and returns false to cancel.
pub type Watcher<'a> = &'a mut dyn FnMut(f64) -> bool;

fn keep_going(watcher: Watcher, share: f64) -> Result<(), Diagnostic> {
    watcher(share).then_some(()).ok_or_else(cancelled)
}

pub fn cancelled() -> Diagnostic {
    Diagnostic::error("the export was cancelled")
}

/// Does `job`, and returns any warnings. A file is only ever seen whole, even after a failure.
pub fn run(
    gpu: &Gpu,
    build: BuiltSketch,
    params: Params,
    job: &Job,
    watcher: Watcher,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    job.check()?;
    let [width, height] = job.size_px.map(u64::from);
    if width.max(height) > u16::MAX.into() || width * height * job.channels().pixel_bytes() as u64 > LARGEST_FRAME_BYTES
    {
        return Err(Diagnostic::error(format!(
            "the picture would be {width}x{height}, but the limit is 65535 a side and 4 GiB"
        )));
    }
    job.destination.prepare()?;
    let mut shoot = Shoot::new(gpu, build, params, job)?;
    let (sounds, path) = (shoot.player.playback.mix().sounds, job.destination.path(0));
    if job.destination.file_type == FileType::Wav {
        return sound::write(&path, &sounds, job, watcher).map(|()| Vec::new());
    }
    let soundtrack = job.destination.file_type.holds_sound() && !sounds.is_empty();
    let soundtrack = soundtrack.then(|| sound::write_aside(&sounds, job, &mut |_| watcher(0.0))).transpose()?;

    let written =
        if job.destination.takes_every_frame() { job.frames.clone() } else { job.frames.end - 1..job.frames.end };
    let (size_px, origins, (sender, tiles)) = (shoot.size_px, shoot.origins.clone(), mpsc::sync_channel(IN_FLIGHT));
    let frames = written.clone().map(move |number| {
        let mut frame = Frame::blank(size_px, job.channels());
        for origin in &origins {
            let tile: Readback = tiles.recv().map_err(|_| cancelled())?;
            frame.paste(&tile.wait(gpu)?, *origin);
        }
        Ok((number, frame))
    });
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| match job.destination.file_type {
            FileType::Gif => gif::write(&path, size_px, job.script.fps, frames),
            FileType::Mp4 | FileType::Webm => video::write(&path, size_px, job, soundtrack.as_deref(), frames),
            _ => frames.par_bridge().try_for_each(|numbered| {
                let (number, frame) = numbered?;
                still::write(&job.destination.path(number), &frame, job.quality)
            }),
        });
        let drawn = shoot.draw(written, sender, watcher);
        drawn.and(writer.join().unwrap_or_else(|_| Err(Diagnostic::error("the encoder failed"))))
    })?;
    Ok(shoot.player.playback.warnings())
}

/// The drawing half of an export.
struct Shoot<'a> {
    job: &'a Job,
    player: Player,
    exposure: Exposure,
    /// Of what is written, as are the tiles' origins, which count from the bottom left.
    size_px: [u32; 2],
    origins: Vec<[u32; 2]>,
}

impl<'a> Shoot<'a> {
    fn new(gpu: &Gpu, build: BuiltSketch, params: Params, job: &'a Job) -> Result<Self, Diagnostic> {
        let (plan, shown) = (build.program().plan.clone(), build.program().shown);
        let pass = plan.passes.get(shown).filter(|_| job.input.is_none());
        let follows_picture = pass.is_some_and(|pass| !matches!(pass.extent, Extent::Fixed(_)));
        let across = if follows_picture { job.supersample } else { 1 };
        let picture_px = job.size_px.map(|side| side * across);
        let tile_px = pass.map(|_| tiles::tile_px(gpu, &plan, shown, picture_px, across)).transpose()?.flatten();
        let mut playback = Playback::new(gpu.clone(), picture_px, tile_px.map(|size_px| Tile { pass: shown, size_px }));
        playback.params = params;
        playback.timeline.engine.may_redraw = job.motion_blur > 1;
        let mut player = Player::playing(playback, build)?;
        player.script = job.script.clone();

        let drawn_px = player.stored_texture(job.input.as_deref())?.plane(0, 0).size_px();
        let [whole_px, tile_px] =
            [tile_px.map_or(drawn_px, |_| picture_px), drawn_px].map(|size| size.map(|side| (side / across).max(1)));
        let starts = |axis: usize| (0..whole_px[axis]).step_by(tile_px[axis] as usize);
        let is_premultiplied = pass
            .and_then(|pass| pass.draw())
            .is_some_and(|draw| matches!(draw.blend, Blend::Alpha | Blend::Premultiplied));
        Ok(Self {
            exposure: Exposure::new(gpu, job.channels(), tile_px, [across, job.motion_blur], is_premultiplied),
            origins: starts(1).flat_map(|y| starts(0).map(move |x| [x, y])).collect(),
            size_px: whole_px,
            player,
            job,
        })
    }

    fn draw(
        &mut self,
        written: Range<u32>,
        tiles: mpsc::SyncSender<Readback>,
        watcher: Watcher,
    ) -> Result<(), Diagnostic> {
        let Self { job, player, exposure, origins, .. } = self;
        let leading = if player.playback.plan().carries_state() { f64::from(written.start) } else { 0.0 };
        let all_draws = leading + written.len() as f64 * f64::from(job.motion_blur) * origins.len() as f64;
        for frame in 0..written.start {
            keep_going(watcher, f64::from(frame).min(leading) / all_draws)?;
            player.step_unseen()?;
        }
        let mut draws = leading;
        for input in written.map(|frame| job.script.frame(frame)) {
            let mut has_stepped = false;
            for origin in &*origins {
                let origin_px = origin.map(|axis| axis * exposure.across);
                // The last sample is at the frame's own time, so feedback goes on as it would with no blur.
                for sample in (0..job.motion_blur).rev() {
                    keep_going(watcher, draws / all_draws)?;
                    let early_secs =
                        job.shutter * input.moment.delta_secs * f64::from(sample) / f64::from(job.motion_blur);
                    let early_secs = early_secs.min(input.moment.time_secs.abs());
                    let subframe = Subframe { origin_px, early_secs, ..Subframe::default() };
                    if std::mem::replace(&mut has_stepped, true) {
                        player.draw_subframe(subframe)?;
                    } else {
                        player.step_subframe(subframe)?;
                    }
                    exposure.add(&player.stored_texture(job.input.as_deref())?.plane(0, 0));
                    draws += 1.0;
                }
                // The writer has its own reason to report.
                if tiles.send(exposure.start_reading()).is_err() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// Starts reading what `plane` holds now. The function returned writes it to a PNG or an EXR, and may be called on any thread.
pub fn snapshot(gpu: &Gpu, plane: &Plane, path: &Path) -> impl FnOnce() -> Result<PathBuf, Diagnostic> + use<> {
    let is_exact = FileType::of(path) == Some(FileType::Exr);
    let channels = if is_exact { Channels::Stored } else { Channels::Bytes { has_alpha: false } };
    let mut exposure = Exposure::new(gpu, channels, plane.size_px(), [1, 1], false);
    exposure.add(plane);
    let (gpu, path, readback) = (gpu.clone(), path.to_owned(), exposure.start_reading());
    move || {
        let texels = readback.wait(&gpu)?;
        let mut frame = Frame::blank(texels.size, channels);
        frame.paste(&texels, [0, 0]);
        still::write(&path, &frame, DEFAULT_QUALITY).map(|()| path)
    }
}
