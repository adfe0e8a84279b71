//! Where frames go: one file, or a numbered file for each.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::{check_replaceable, extension};

/// A frame's number is never padded to this many digits.
const MAX_DIGITS: usize = 20;

/// A format that an export can write.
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
    /// Every type, in the order in which they are offered.
    pub const ALL: [Self; 7] = [Self::Mp4, Self::Webm, Self::Gif, Self::Png, Self::Jpeg, Self::Exr, Self::Wav];

    /// Returns the type that the extension of `path` stands for, in either case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        match extension(path).as_str() {
            "jpeg" => Some(Self::Jpeg),
            other => Self::ALL.into_iter().find(|file_type| file_type.extension() == other),
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Exr => "exr",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
            Self::Wav => "wav",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "PNG",
            Self::Jpeg => "JPEG",
            Self::Exr => "EXR",
            Self::Gif => "GIF",
            Self::Mp4 => "MP4",
            Self::Webm => "WebM",
            Self::Wav => "WAV",
        }
    }

    /// Returns whether a file holds only one frame.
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

/// The file, or the sequence of pictures, that an export writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub file_type: FileType,
    naming: FileNaming,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum FileNaming {
    Single(PathBuf),
    Numbered(NumberPattern),
}

/// A path with a place for a frame's number in the name of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
struct NumberPattern {
    before: String,
    /// The number is padded with zeros to this many digits.
    digits: usize,
    after: String,
}

impl NumberPattern {
    /// Reads a pattern whose `%` is at byte `start` of `text`.
    fn parse(text: &str, start: usize) -> Option<Self> {
        let (width, after) = text[start + 1..].split_once('d')?;
        let digits = if width.is_empty() { 0 } else { width.parse().ok()? };
        // In `100%done` the `d` starts a word. Nobody writes `%04d` by chance.
        let is_in_word = after.starts_with(|c: char| c.is_ascii_alphabetic()) && !width.starts_with('0');
        if is_in_word || digits >= MAX_DIGITS || after.contains(std::path::is_separator) {
            return None;
        }
        Some(Self { before: text[..start].into(), digits, after: after.into() })
    }

    fn path(&self, frame: u32) -> PathBuf {
        let Self { before, digits, after } = self;
        format!("{before}{frame:0digits$}{after}").into()
    }

    /// Returns the frame whose file could be called `name`.
    ///
    /// Only the digits are compared, because a file system may take other letters to be the same.
    fn frame_named(&self, name: &str) -> Option<u32> {
        let digits_of = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
        let name_start = self.before.rsplit(std::path::is_separator).next()?;
        digits_of(name).strip_prefix(&digits_of(name_start))?.strip_suffix(&digits_of(&self.after))?.parse().ok()
    }
}

impl Destination {
    /// The extension picks the type. A picture's name with `%d` or `%04d` in it is a sequence.
    pub fn parse(text: &str) -> Result<Self, String> {
        let file_type =
            FileType::of(text).ok_or("the extension must be .png, .jpg, .exr, .gif, .mp4, .webm or .wav")?;
        let pattern = text.rmatch_indices('%').find_map(|(start, _)| NumberPattern::parse(text, start));
        let naming = match pattern {
            Some(pattern) if file_type.is_picture() => FileNaming::Numbered(pattern),
            _ => FileNaming::Single(text.into()),
        };
        Ok(Self { file_type, naming })
    }

    pub fn is_sequence(&self) -> bool {
        matches!(self.naming, FileNaming::Numbered(_))
    }

    /// Returns false for a single picture, which takes only the last frame.
    pub fn takes_every_frame(&self) -> bool {
        self.is_sequence() || !self.file_type.is_picture()
    }

    /// Returns the file that `frame` goes to.
    pub fn path(&self, frame: u32) -> PathBuf {
        match &self.naming {
            FileNaming::Single(path) => path.clone(),
            FileNaming::Numbered(pattern) => pattern.path(frame),
        }
    }

    /// Fails now, and not after a long render, if `frames` cannot be written or would replace one of `inputs`.
    ///
    /// A sequence's own folder is made.
    pub(super) fn prepare(&self, frames: &Range<u32>, inputs: &[PathBuf]) -> Result<(), Diagnostic> {
        let first_path = self.path(frames.start);
        let folder = Path::new(".").join(first_path.with_file_name(""));
        if self.is_sequence() {
            _ = fs::create_dir(&folder);
        }
        if !folder.is_dir() {
            return Err(Diagnostic::cannot("write", &first_path, "its folder does not exist"));
        }
        let inputs: Vec<InputFile> = inputs.iter().filter_map(|path| InputFile::at(path)).collect();
        for path in self.paths_in_use(&folder, frames) {
            if let Some(input) = inputs.iter().find(|input| input.is_at(&path)) {
                let cause = format!("the sketch reads it, as {}", input.path.display());
                return Err(Diagnostic::cannot("write", &path, cause).note("choose another name for the export"));
            }
            check_replaceable(&path)?;
        }
        Ok(())
    }

    /// Returns those paths of `frames` at which there may be a file already. A sequence can be too long to try each.
    fn paths_in_use(&self, folder: &Path, frames: &Range<u32>) -> BTreeSet<PathBuf> {
        let FileNaming::Numbered(pattern) = &self.naming else {
            return [self.path(frames.start)].into();
        };
        let mut paths = BTreeSet::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if let Some(frame) = pattern.frame_named(&entry.file_name().to_string_lossy())
                && frames.contains(&frame)
            {
                paths.insert(pattern.path(frame));
            }
        }
        paths
    }
}

/// A file that a sketch reads.
struct InputFile<'a> {
    path: &'a Path,
    length: u64,
}

impl<'a> InputFile<'a> {
    fn at(path: &'a Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        metadata.is_file().then_some(Self { path, length: metadata.len() })
    }

    /// Returns whether `path` leads to this file, by any spelling or link. Comparing lengths first spares opening most.
    fn is_at(&self, path: &Path) -> bool {
        InputFile::at(path).is_some_and(|other| other.length == self.length)
            && same_file::is_same_file(self.path, path).unwrap_or(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_pattern_in_a_pictures_name_makes_a_sequence() {
        let cases = [
            ("frames/%04d.png", "frames/0007.png"),
            ("%d.JPEG", "7.JPEG"),
            ("eye%03dL.exr", "eye007L.exr"),
            ("%d번.png", "7번.png"),
            ("100%done-%d.png", "100%done-7.png"),
            ("%d-100%done.png", "7-100%done.png"),
        ];
        for (pattern, seventh) in cases {
            assert_eq!(Destination::parse(pattern).unwrap().path(7), Path::new(seventh));
        }
        for name in ["100%done.png", "50%.png", "a%3dview.png", "two%20dogs.png", "%d/a.png", "%d.mp4"] {
            let destination = Destination::parse(name).unwrap();
            assert!(!destination.is_sequence());
            assert_eq!(destination.path(7), Path::new(name));
        }
    }

    #[test]
    fn an_input_is_protected_under_any_name_and_as_any_frame_that_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let photo = folder.path().join("photo.png");
        fs::write(&photo, "the only copy").unwrap();
        fs::copy(&photo, folder.path().join("copy.png")).unwrap();
        fs::create_dir(folder.path().join("v3")).unwrap();
        fs::hard_link(&photo, folder.path().join("v3/take2-0041-4k.png")).unwrap();
        let is_refused = |name: &str, frames: Range<u32>| {
            let destination = Destination::parse(folder.path().join(name).to_str().unwrap()).unwrap();
            let outcome = destination.prepare(&frames, &[folder.path().into(), photo.clone()]);
            outcome.is_err_and(|fault| fault.message.contains("the sketch reads it"))
        };
        assert!(is_refused("photo.png", 0..1));
        assert!(is_refused("v3/../photo.png", 0..1));
        assert!(is_refused("v3/take2-%04d-4k.png", 0..u32::MAX));
        assert!(!is_refused("v3/take2-%04d-4k.png", 0..41));
        assert!(!is_refused("v3/take2-%d-4k.png", 0..100));
        assert!(!is_refused("copy.png", 0..1));
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink("photo.png", folder.path().join("link.jpg")).unwrap();
            assert!(is_refused("link.jpg", 0..1));
        }
    }
}
