//! Shadertoy's own textures, which wetpaint may not ship: where to get them, and what stands in while they are missing.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::files;
use crate::project::plan::{Pattern, StandIn};
use crate::shader::Dimension;

/// The site's file names are 64 hexadecimal digits, of which this many tell them apart.
const SHORT_NAME_LENGTH: usize = 8;

/// What the site's files of one kind look like.
struct Look {
    short_names: &'static [&'static str],
    size_px: [u32; 2],
    pattern: Pattern,
    channels: u32,
}

const fn picture(size_px: [u32; 2], channels: u32, short_names: &'static [&'static str]) -> Look {
    Look { short_names, size_px, pattern: Pattern::Veins, channels }
}

const fn noise(side_px: u32, channels: u32, short_names: &'static [&'static str]) -> Look {
    Look { short_names, size_px: [side_px; 2], pattern: Pattern::Noise, channels }
}

const LOOKS: [Look; 15] = [
    picture([1024; 2], 4, &["52d2a8f5", "8979352a", "cd4c518b", "92d7758c", "79520a3d"]),
    picture([1024; 2], 4, &["3871e838", "fb918796", "1f7dca9c", "08b42b43"]),
    picture([512; 2], 4, &["bd646477", "8de3a392", "e6e5631c", "10eb4fe0", "95b90082", "585f9546"]),
    picture([256; 2], 4, &["488bd403", "94284d43"]),
    picture([64; 2], 4, &["793a1056", "550a8cce", "0681c014"]),
    picture([256, 32], 4, &["cbcbb5a6"]),
    picture([512; 2], 1, &["ad56fba9"]),
    noise(8, 1, &["85a6d686"]),
    noise(32, 1, &["27012b4e"]),
    noise(64, 1, &["0a405623"]),
    noise(256, 1, &["0c7bf5fe"]),
    noise(32, 4, &["aea6b99d"]),
    noise(64, 4, &["3083c722"]),
    noise(256, 4, &["f735bee5"]),
    noise(1024, 4, &["cb49c003"]),
];
const UNKNOWN_PICTURE: Look = picture([256; 2], 4, &[]);
const UNKNOWN_VOLUME: Look = noise(32, 4, &[]);

/// Returns the last part of `name`, as a file name that cannot leave the folder it is looked for in.
pub fn file_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches('.');
    last.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_")
}

/// One of the site's media files.
pub struct StockFile {
    pub name: String,
}

impl StockFile {
    pub fn new(name: &str) -> Self {
        Self { name: file_name(name) }
    }

    /// Returns the folder where a user can keep the files for every sketch.
    pub fn cache_folder() -> Option<PathBuf> {
        files::cache_folder("media")
    }

    /// Returns whether the site gives its files of this kind an `iChannelResolution` of zero.
    pub fn hides_size(dimension: Dimension) -> bool {
        dimension == Dimension::Cube
    }

    pub fn short_name(&self) -> String {
        self.name.chars().take(SHORT_NAME_LENGTH).collect()
    }

    pub fn has_one_channel(&self) -> bool {
        self.look().is_some_and(|look| look.channels == 1)
    }

    /// Says that the file is missing, where to get it and where to put it.
    pub fn missing(&self, dimension: Dimension, beside: Option<&Path>) -> Diagnostic {
        let name = &self.name;
        let folders = [Self::cache_folder(), beside.map(|folder| Path::new(".").join(folder))];
        let places: Vec<String> = folders.iter().flatten().map(|folder| folder.display().to_string()).collect();
        let faces = if dimension == Dimension::Cube { ", with the five faces whose names add _1 to _5" } else { "" };
        Diagnostic::error(format!("the Shadertoy texture {name} is missing"))
            .note(format!("download https://www.shadertoy.com/media/a/{name}{faces}"))
            .note(format!("put it in {}, or name its folder with --media", places.join(" or ")))
    }

    /// Describes a texture of the same size and kind: white noise for noise, and a soft pattern for a picture.
    pub fn stand_in(&self, dimension: Dimension) -> StandIn {
        let unknown = if dimension == Dimension::Volume { &UNKNOWN_VOLUME } else { &UNKNOWN_PICTURE };
        let look = self.look().unwrap_or(unknown);
        let [width, height] = look.size_px;
        let size = match dimension {
            Dimension::Cube => [width, width, 6],
            Dimension::Volume => [width; 3],
            Dimension::Flat | Dimension::Layers => [width, height, 1],
        };
        let is_red_only = look.channels == 1;
        StandIn { pattern: look.pattern, size, dimension, top_row_first: false, is_srgb: false, is_red_only }
    }

    fn look(&self) -> Option<&'static Look> {
        let short_name = self.short_name();
        LOOKS.iter().find(|look| look.short_names.contains(&short_name.as_str()))
    }
}
