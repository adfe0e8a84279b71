//! What kind of media a file's extension says that it holds.
//!
//! The extension only decides which file a name means, and how a sketch uses it. Whether the file can be read is found
//! out by opening it.

use std::path::{Path, PathBuf};

use super::files::extension;

/// A kind of media file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Medium {
    Image,
    /// A 3D texture in Shadertoy's format.
    Volume,
    Sound,
    Video,
}

impl Medium {
    const ALL: [Self; 4] = [Self::Image, Self::Volume, Self::Sound, Self::Video];

    /// Returns the kind that the extension of `path` stands for, in either case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = extension(path);
        Self::ALL.into_iter().find(|medium| {
            medium.usual_extensions().contains(&&*extension) || medium.other_extensions().contains(&&*extension)
        })
    }

    /// Returns a line of advice that lists the formats of this kind that can be read.
    pub fn formats(self) -> &'static str {
        match self {
            Self::Image => {
                "pictures can be PNG, JPEG, WebP, TIFF, BMP, TGA, EXR, HDR, DDS, ICO, QOI or PNM, \
                 and with ffmpeg AVIF, PSD and others"
            }
            Self::Volume => "volumes must be in Shadertoy's .bin format",
            Self::Sound => {
                "sounds can be MP3, WAV, FLAC, Ogg Vorbis, M4A, AAC, AIFF or CAF, and with ffmpeg Opus and others"
            }
            Self::Video => "videos can be GIF or APNG, and with ffmpeg MP4, M4V, MOV, WebM, MKV, AVI, OGV and others",
        }
    }

    /// Returns the extensions that win when several files share a name.
    fn usual_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Image => &["png", "jpg", "jpeg", "hdr", "exr"],
            Self::Volume => &["bin"],
            Self::Sound => &["mp3", "ogg", "wav", "flac", "m4a"],
            Self::Video => &["mp4", "webm", "ogv", "mov", "mkv", "gif"],
        }
    }

    /// Returns the rest. Playlists are left out, and so is `ts`, which beside a shader is mostly TypeScript.
    fn other_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Image => &[
                "avif", "bmp", "dds", "dpx", "ff", "heic", "heif", "ico", "j2k", "jfif", "jp2", "jpe", "jxl", "pam",
                "pbm", "pcx", "pfm", "pgm", "pnm", "ppm", "psd", "qoi", "sgi", "tga", "tif", "tiff", "webp",
            ],
            Self::Volume => &[],
            Self::Sound => &[
                "aac", "ac3", "aif", "aifc", "aiff", "amr", "ape", "au", "caf", "eac3", "m4b", "m4r", "mka", "mp2",
                "oga", "opus", "w64", "weba", "wma", "wv",
            ],
            Self::Video => &[
                "3g2", "3gp", "apng", "avi", "dv", "flv", "m2ts", "m4v", "mpeg", "mpg", "mts", "mxf", "qt", "wmv",
                "y4m",
            ],
        }
    }
}

/// Returns those of `files` that are in the usual formats, or all of them if none is.
///
/// An editor's original often lies beside what was exported from it, as `logo.psd` does beside `logo.png`.
pub fn preferred<'a>(files: impl IntoIterator<Item = &'a PathBuf>) -> Vec<&'a PathBuf> {
    let is_usual = |file: &&PathBuf| {
        let extension = extension(file);
        Medium::ALL.iter().any(|medium| medium.usual_extensions().contains(&&*extension))
    };
    let (usual, others): (Vec<_>, Vec<_>) = files.into_iter().partition(is_usual);
    if usual.is_empty() { others } else { usual }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_gives_the_kind_in_either_case() {
        assert_eq!(Medium::of("사진 1.WEBP"), Some(Medium::Image));
        assert_eq!(Medium::of("voice.opus"), Some(Medium::Sound));
        assert_eq!(Medium::of("clip.M4V"), Some(Medium::Video));
        for name in ["list.m3u8", "list.m3u", "clips.ffconcat", "main.ts", "png"] {
            assert_eq!(Medium::of(name), None, "{name}");
        }
    }

    #[test]
    fn an_export_wins_over_the_original_beside_it() {
        let files = ["logo.psd", "logo.png", "logo.tif"].map(PathBuf::from);
        assert_eq!(preferred(&files), [&files[1]]);
        assert_eq!(preferred(&files[..1]), [&files[0]]);
    }
}
