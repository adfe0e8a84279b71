//! Writes what a target holds to image files.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use image::codecs::openexr::OpenExrEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::diagnostic::Diagnostic;
use crate::files::{extension, write_atomically};
use crate::render::{Blit, Gpu, Plane, Readback, Texels, Texture, TextureDesc};
use crate::sketch::settings::Format;

/// Frames that may be drawn ahead of the one being written.
const FRAMES_IN_FLIGHT: usize = 2;

/// Where frames go: one file, or a numbered file for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    Still(PathBuf),
    Sequence { before: String, digits: usize, after: String },
}

impl Destination {
    /// A name with `%d` or `%04d` in it is a sequence.
    pub fn parse(text: &str) -> Result<Self, String> {
        if !matches!(&*extension(text), "png" | "exr") {
            return Err("the extension must be .png or .exr".into());
        }
        let sequence = text.match_indices('%').rev().find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let digits = if digits.is_empty() {
                0
            } else {
                digits.strip_prefix('0').unwrap_or(digits).parse::<u8>().ok().filter(|digits| *digits < 20)?
            };
            (!after.contains(std::path::is_separator)).then(|| Self::Sequence {
                before: text[..at].into(),
                digits: digits.into(),
                after: after.into(),
            })
        });
        Ok(sequence.unwrap_or_else(|| Self::Still(text.into())))
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        match self {
            Self::Still(path) => path.clone(),
            Self::Sequence { before, digits, after } => format!("{before}{frame:0digits$}{after}").into(),
        }
    }

    /// Fails now, and not after a long render, if the folder is missing. A sequence's own folder is made.
    pub fn prepare(&self) -> Result<(), Diagnostic> {
        let path = self.path(0);
        let folder = Path::new(".").join(path.with_file_name(""));
        if matches!(self, Self::Sequence { .. }) {
            _ = std::fs::create_dir(&folder);
        }
        if folder.is_dir() { Ok(()) } else { Err(Diagnostic::cannot("write", &path, "its folder does not exist")) }
    }
}

/// Starts reading `plane` for a file at `path`: as it is stored for EXR, and otherwise as the window shows it.
pub fn start_reading(gpu: &Gpu, plane: &Plane, path: &Path) -> Readback {
    if extension(path) == "exr" {
        return Readback::whole(gpu, plane);
    }
    let shown = Texture::new(gpu, "export", TextureDesc::flat(plane.size_px(), Format::Rgba8)).plane(0, 0);
    let source = plane.flattened(gpu);
    gpu.submit("export", |encoder| gpu.blit(encoder, Blit::Show, &source, &shown));
    Readback::whole(gpu, &shown)
}

/// Writes what [`start_reading`] read for the same path.
pub fn write_image(path: &Path, texels: &Texels) -> Result<(), Diagnostic> {
    let ([width, height], mut file) = (texels.size, Cursor::new(Vec::new()));
    let encoded = if extension(path) == "exr" {
        let values: Vec<[f32; 4]> = texels.values().collect();
        let top_first = values.rchunks(width as usize).collect::<Vec<_>>().concat();
        OpenExrEncoder::new(&mut file).write_image(
            bytemuck::cast_slice(&top_first),
            width,
            height,
            ExtendedColorType::Rgba32F,
        )
    } else {
        let rgb: Vec<[u8; 3]> =
            texels.bytes.as_chunks::<4>().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Adaptive).write_image(
            rgb.as_flattened(),
            width,
            height,
            ExtendedColorType::Rgb8,
        )
    };
    encoded.map_err(|cause| Diagnostic::cannot("encode", path, cause))?;
    write_atomically(path, file.get_ref())
}

/// Writes each of `frames`, whose next ones are drawn while the last is encoded.
pub fn write_frames(
    gpu: &Gpu,
    destination: &Destination,
    frames: impl Iterator<Item = Result<(u32, Plane), Diagnostic>>,
) -> Result<(), Diagnostic> {
    let (sender, receiver) = mpsc::sync_channel::<(u32, Readback)>(FRAMES_IN_FLIGHT);
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            receiver
                .into_iter()
                .try_for_each(|(frame, readback)| write_image(&destination.path(frame), &readback.wait(gpu)?))
        });
        let sender = sender;
        for drawn in frames {
            let (frame, plane) = drawn?;
            if sender.send((frame, start_reading(gpu, &plane, &destination.path(frame)))).is_err() {
                break;
            }
        }
        drop(sender);
        writer.join().unwrap_or_else(|_| Err(Diagnostic::error("the image encoder failed")))
    })
}
