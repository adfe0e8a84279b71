//! Where frames go: one file, or a numbered file for each.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Png,
    Jpeg,
    Exr,
    Gif,
    Mp4,
    Webm,
    Wav,
}

impl FileType {
    /// Each with its usual extension and its name.
    pub const ALL: [(Self, &str, &str); 7] = [
        (Self::Mp4, "mp4", "MP4"),
        (Self::Webm, "webm", "WebM"),
        (Self::Gif, "gif", "GIF"),
        (Self::Png, "png", "PNG"),
        (Self::Jpeg, "jpg", "JPEG"),
        (Self::Exr, "exr", "EXR"),
        (Self::Wav, "wav", "WAV"),
    ];

    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = extension(path).replace("jpeg", "jpg");
        Self::ALL.iter().find(|(_, usual, _)| *usual == extension).map(|(file_type, ..)| *file_type)
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Exr)
    }

    pub fn holds_alpha(self) -> bool {
        matches!(self, Self::Png | Self::Exr | Self::Webm)
    }

    pub fn holds_sound(self) -> bool {
        matches!(self, Self::Mp4 | Self::Webm | Self::Wav)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub file_type: FileType,
    /// The whole path, or what comes before a sequence's number.
    start: String,
    /// A sequence's digits, and what follows them.
    numbering: Option<(usize, String)>,
}

impl Destination {
    /// The extension picks the type. A picture's name with `%d` or `%04d` in it is a sequence.
    pub fn parse(text: &str) -> Result<Self, String> {
        let file_type =
            FileType::of(text).ok_or("the extension must be .png, .jpg, .exr, .gif, .mp4, .webm or .wav")?;
        let sequence = text.match_indices('%').rev().filter(|_| file_type.is_picture()).find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok().filter(|digits| *digits < 20)? };
            (!after.contains(std::path::is_separator)).then(|| (&text[..at], (digits.into(), after.into())))
        });
        let (start, numbering) = sequence.unzip();
        Ok(Self { file_type, start: start.unwrap_or(text).into(), numbering })
    }

    pub fn takes_every_frame(&self) -> bool {
        self.numbering.is_some() || !self.file_type.is_picture()
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        match &self.numbering {
            None => self.start.clone().into(),
            Some((digits, after)) => format!("{}{frame:0digits$}{after}", self.start).into(),
        }
    }

    /// Fails now, and not after a long render, if the folder is missing. A sequence's own folder is made.
    pub fn prepare(&self) -> Result<(), Diagnostic> {
        let path = self.path(0);
        let folder = Path::new(".").join(path.with_file_name(""));
        if self.numbering.is_some() {
            _ = std::fs::create_dir(&folder);
        }
        if folder.is_dir() { Ok(()) } else { Err(Diagnostic::cannot("write", &path, "its folder does not exist")) }
    }
}
