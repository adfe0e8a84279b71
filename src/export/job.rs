//! What an export writes, and how.

use std::ops::Range;
use std::path::PathBuf;

use super::frame::{Alpha, PixelEncoding};
use super::{Destination, FileType};
use crate::base::diagnostic::Diagnostic;
use crate::runtime::input::clock::Script;

pub const DEFAULT_QUALITY: u8 = 90;
/// A film camera's shutter is open for this share of each frame.
pub const DEFAULT_SHUTTER: f64 = 0.5;
const MAX_FRAME_BYTES: u64 = 4 << 30;

/// The settings of one export.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportJob {
    pub destination: Destination,
    /// The size of the sketch's picture, and of the file.
    pub size_px: [u32; 2],
    /// Whether the user chose the size. If not, an EXR and what has a fixed size are written texel for texel.
    pub has_stated_size: bool,
    pub script: Script,
    /// The file that the script's recording came from, which the export must not replace.
    pub recording_path: Option<PathBuf>,
    /// The frames to write. A single picture takes the last. They count from the end of the script's lead.
    pub frames: Range<u32>,
    /// This many frames at the start of a clip fade in from what would follow its end.
    pub blend_frames: u32,
    /// The number of samples along each side of a pixel.
    pub supersample: u32,
    /// The number of moments that are averaged into each frame.
    pub motion_blur: u32,
    /// The share of a frame's time that those moments span.
    pub shutter: f64,
    pub is_16_bit: bool,
    pub has_alpha: bool,
    /// The quality of JPEG and video, from 1 to 100.
    pub quality: u8,
    /// The name of an input, such as `iTrail`, to write in place of the sketch's picture.
    pub input: Option<String>,
}

impl ExportJob {
    /// Makes a job of one frame, at time 0.
    pub fn new(destination: Destination, size_px: [u32; 2]) -> Self {
        Self {
            destination,
            size_px,
            has_stated_size: true,
            script: Script::default(),
            recording_path: None,
            frames: 0..1,
            blend_frames: 0,
            supersample: 1,
            motion_blur: 1,
            shutter: DEFAULT_SHUTTER,
            is_16_bit: false,
            has_alpha: false,
            quality: DEFAULT_QUALITY,
            input: None,
        }
    }

    /// Says which settings do not go together.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let file_type = self.destination.file_type;
        if self.has_alpha && !file_type.holds_alpha() {
            return Err(Diagnostic::error("alpha needs PNG, EXR or WebM"));
        }
        if self.is_16_bit && file_type != FileType::Png {
            return Err(Diagnostic::error("16 bits need PNG"));
        }
        if self.frames.is_empty() {
            let Range { start, end } = self.frames;
            return Err(Diagnostic::error(format!(
                "there are {end} frames, so none is left to write from frame {start}"
            )));
        }
        if self.blend_frames > 0 && !self.destination.takes_every_frame() {
            return Err(Diagnostic::error("a loop blend needs a clip, and not one picture"));
        }
        if self.blend_frames > self.frames.end {
            let length_secs = f64::from(self.frames.end) / self.script.fps;
            return Err(Diagnostic::error(format!("the loop blend is longer than the clip's {length_secs:.2} s")));
        }
        if u64::from(self.script.lead_frames) + u64::from(self.frames.end) + u64::from(self.blend_frames)
            > u32::MAX.into()
        {
            return Err(Diagnostic::error("that is more frames than can be counted"));
        }
        self.check_sides(self.size_px)
    }

    /// Refuses a file of `size_px` if its format cannot have such sides.
    pub(super) fn check_sides(&self, size_px: [u32; 2]) -> Result<(), Diagnostic> {
        if self.destination.file_type == FileType::Mp4 && size_px.iter().any(|side| side % 2 == 1) {
            let [width, height] = size_px.map(|side| side.saturating_add(side % 2));
            return Err(Diagnostic::error(format!("an MP4 needs even sides, such as {width}x{height}")));
        }
        Ok(())
    }

    pub(super) fn check_limits(&self) -> Result<(), Diagnostic> {
        let [width, height] = self.size_px.map(u64::from);
        let pixel_bytes = self.encoding().pixel_bytes() as u64;
        if width.max(height) > u16::MAX.into() || width * height * pixel_bytes > MAX_FRAME_BYTES {
            return Err(Diagnostic::error(format!(
                "the picture would be {width}x{height}, but the limit is 65535 a side and 4 GiB"
            )));
        }
        Ok(())
    }

    pub(super) fn encoding(&self) -> PixelEncoding {
        let alpha = if self.has_alpha { Alpha::Kept } else { Alpha::Dropped };
        match self.destination.file_type {
            FileType::Exr => PixelEncoding::Floats,
            _ if self.is_16_bit => PixelEncoding::Words(alpha),
            _ => PixelEncoding::Bytes(alpha),
        }
    }

    /// Returns the frames that end up in a file.
    pub(super) fn written_frames(&self) -> Range<u32> {
        if self.destination.takes_every_frame() { self.frames.clone() } else { self.frames.end - 1..self.frames.end }
    }
}
