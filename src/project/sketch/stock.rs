//! Shadertoy's own textures, which wetpaint may not ship: where to look for them, and stand-ins when they are missing.

use std::path::{Path, PathBuf};

use super::Medium;
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::Pixels;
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

/// A texture of the same size and kind: white noise for noise, and a soft pattern for a picture.
pub fn stand_in(name: &str, cube: bool) -> Pixels {
    let is_volume = Medium::of(name) == Some(Medium::Volume);
    let ([width, height], content) =
        describe(name).unwrap_or(if is_volume { ([32; 2], Content::Noise) } else { ([256; 2], Content::Picture) });
    let (size, dimension) = match (cube, is_volume) {
        (true, _) => ([width, width, 6], Dimension::Cube),
        (_, true) => ([width; 3], Dimension::Volume),
        _ => ([width, height, 1], Dimension::Flat),
    };
    let pixels = Pixels::from_fn(size, dimension, |[x, y, z]| match content {
        Content::Noise | Content::GreyNoise => noise([x, y, z]),
        Content::Picture | Content::GreyPicture => {
            let [u, v] = [x as f32 / width as f32, y as f32 / height as f32].map(|share| share * std::f32::consts::TAU);
            let veins = (3.0 * u + 2.0 * (2.0 * v).sin()).sin() * (4.0 * v + 1.5 * (5.0 * u).cos()).cos();
            [140.0 + 70.0 * veins, 125.0 + 60.0 * veins, 110.0 + 45.0 * veins, 255.0].map(|channel| channel as u8)
        }
    });
    if has_one_channel(name) { pixels.red_only() } else { pixels }
}

fn noise([x, y, z]: [u32; 3]) -> [u8; 4] {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
    mix(mix(mix(1 + x + (y << 10) + (z << 20)))).to_be_bytes()
}

/// For another host's picture that is not there: noise or a chequerboard if its name says so, and otherwise a
/// landscape, which has flat colours, edges and a right way up for a filter to work on.
pub fn picture_for(name: &str, top_row_first: bool) -> Pixels {
    const SIZE: [u32; 3] = [640, 360, 1];
    let name = name.to_lowercase();
    if name.contains("noise") {
        return Pixels::from_fn([256, 256, 1], Dimension::Flat, noise);
    }
    if name.contains("checker") {
        return Pixels::from_fn([256, 256, 1], Dimension::Flat, |[x, y, _]| {
            if (x ^ y) & 32 == 0 { [255; 4] } else { [0, 0, 0, 255] }
        });
    }
    Pixels::from_fn(SIZE, Dimension::Flat, |[x, y, _]| {
        let [u, v] = [x, if top_row_first { SIZE[1] - 1 - y } else { y }].map(|at| at as f32 / SIZE[1] as f32);
        let over = |under: [f32; 3], color: [f32; 3], inside: f32| {
            [0, 1, 2].map(|channel| under[channel] + (color[channel] - under[channel]) * inside.clamp(0.0, 1.0))
        };
        let ridge = |height: f32, pace: f32| {
            300.0 * (height + 0.07 * (pace * u).sin() + 0.025 * (2.7 * pace * u + 1.0).sin() - v)
        };
        let mut color = over([255.0, 170.0, 110.0], [40.0, 90.0, 190.0], 2.0 * v - 0.8);
        color = over(color, [255.0, 245.0, 200.0], 300.0 * (0.13 - (u - 1.2).hypot(v - 0.66)));
        color = over(color, [120.0, 70.0, 130.0], ridge(0.47, 5.0));
        color = over(color, [30.0, 120.0 + 40.0 * (60.0 * (v + 0.3 * u)).sin(), 80.0], ridge(0.28, 3.0));
        color = over(
            color,
            [200.0, 30.0, 40.0],
            300.0 * (0.07 - (u - 0.45).abs()).min(v - 0.2).min(0.42 - v - (u - 0.45).abs()),
        );
        [color[0] as u8, color[1] as u8, color[2] as u8, 255]
    })
}
