//! Shadertoy's own textures, which wetpaint may not ship: where to look for them, and stand-ins when they are missing.

use std::path::{Path, PathBuf};

use super::Medium;
use crate::base::diagnostic::Diagnostic;
use crate::project::plan::{Pattern, StandIn};
use crate::shader::Dimension;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Picture,
    GreyPicture,
    Noise,
    GreyNoise,
}

/// The first eight digits of each file's name, with its size and content.
const KNOWN: [(&[&str], [u32; 2], Content); 14] = [
    (
        &["52d2a8f5", "8979352a", "cd4c518b", "92d7758c", "79520a3d", "3871e838", "fb918796", "1f7dca9c", "08b42b43"],
        [1024; 2],
        Content::Picture,
    ),
    (&["bd646477", "8de3a392", "e6e5631c", "10eb4fe0", "95b90082", "585f9546"], [512; 2], Content::Picture),
    (&["488bd403", "94284d43"], [256; 2], Content::Picture),
    (&["793a1056", "550a8cce", "0681c014"], [64; 2], Content::Picture),
    (&["cbcbb5a6"], [256, 32], Content::Picture),
    (&["ad56fba9"], [512; 2], Content::GreyPicture),
    (&["85a6d686"], [8; 2], Content::GreyNoise),
    (&["27012b4e"], [32; 2], Content::GreyNoise),
    (&["0a405623"], [64; 2], Content::GreyNoise),
    (&["0c7bf5fe"], [256; 2], Content::GreyNoise),
    (&["aea6b99d"], [32; 2], Content::Noise),
    (&["3083c722"], [64; 2], Content::Noise),
    (&["f735bee5"], [256; 2], Content::Noise),
    (&["cb49c003"], [1024; 2], Content::Noise),
];

fn describe(name: &str) -> Option<([u32; 2], Content)> {
    let known = KNOWN.iter().find(|(prefixes, ..)| prefixes.iter().any(|prefix| name.starts_with(prefix)));
    known.map(|(_, size, content)| (*size, *content))
}

pub fn has_one_channel(name: &str) -> bool {
    matches!(describe(name), Some((_, Content::GreyPicture | Content::GreyNoise)))
}

/// `name` as a file name that cannot leave the folder it is looked for in.
pub fn file_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default().trim_start_matches('.');
    last.replace(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c), "_")
}

pub fn cache_folder() -> Option<PathBuf> {
    crate::base::files::cache_folder("media")
}

/// Says which file is missing, where to get it and where to put it.
pub fn missing(name: &str, cube: bool, beside: Option<&Path>) -> Diagnostic {
    let beside = beside.map(|folder| Path::new(".").join(folder));
    let places: Vec<String> = cache_folder().iter().chain(&beside).map(|folder| folder.display().to_string()).collect();
    let faces = if cube { ", with the five faces whose names add _1 to _5" } else { "" };
    Diagnostic::error(format!("the Shadertoy texture {name} is missing"))
        .note(format!("download https://www.shadertoy.com/media/a/{name}{faces}"))
        .note(format!("put it in {}, or name its folder with --media", places.join(" or ")))
}

/// Describes a texture of the same size and kind: white noise for noise, and a soft pattern for a picture.
pub fn stand_in(name: &str, cube: bool) -> StandIn {
    let is_volume = Medium::of(name) == Some(Medium::Volume);
    let usual = if is_volume { ([32; 2], Content::Noise) } else { ([256; 2], Content::Picture) };
    let ([width, height], content) = describe(name).unwrap_or(usual);
    let (size, dimension) = match (cube, is_volume) {
        (true, _) => ([width, width, 6], Dimension::Cube),
        (_, true) => ([width; 3], Dimension::Volume),
        _ => ([width, height, 1], Dimension::Flat),
    };
    let pattern = match content {
        Content::Noise | Content::GreyNoise => Pattern::Noise,
        Content::Picture | Content::GreyPicture => Pattern::Veins,
    };
    StandIn { pattern, size, dimension, top_row_first: false, is_srgb: false, is_red_only: has_one_channel(name) }
}

/// Describes a stand-in for another host's picture: noise or a chequerboard if its name says so, or else a landscape.
pub fn picture_for(name: &str, top_row_first: bool, is_srgb: bool) -> StandIn {
    let name = name.to_lowercase();
    let (pattern, size) = if name.contains("noise") {
        (Pattern::Noise, [256, 256, 1])
    } else if name.contains("checker") {
        (Pattern::Chequerboard, [256, 256, 1])
    } else {
        (Pattern::Landscape, [640, 360, 1])
    };
    StandIn { pattern, size, dimension: Dimension::Flat, top_row_first, is_srgb, is_red_only: false }
}
