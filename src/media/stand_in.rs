//! Generates the textures that take the place of missing files.

use std::f32::consts::TAU;

use super::pixels::Pixels;
use crate::project::plan::{Pattern, StandIn};

pub fn generate(stand_in: &StandIn) -> Pixels {
    let [width, height, _] = stand_in.size;
    let mut pixels = Pixels::from_fn(stand_in.size, stand_in.dimension, |[x, y, z]| match stand_in.pattern {
        Pattern::Noise => noise([x, y, z]),
        Pattern::Veins => veins(x as f32 / width as f32, y as f32 / height as f32),
        Pattern::Chequerboard if (x ^ y) & 32 == 0 => [255; 4],
        Pattern::Chequerboard => [0, 0, 0, 255],
        Pattern::Landscape => {
            let row = if stand_in.top_row_first { height - 1 - y } else { y };
            landscape(x as f32 / height as f32, row as f32 / height as f32)
        }
    });
    if stand_in.is_red_only {
        pixels = pixels.red_only();
    }
    if stand_in.is_srgb {
        pixels = pixels.linear();
    }
    pixels
}

fn noise([x, y, z]: [u32; 3]) -> [u8; 4] {
    let mix = |bits: u32| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1);
    mix(mix(mix(1 + x + (y << 10) + (z << 20)))).to_be_bytes()
}

/// The pattern repeats, so that it can be tiled.
fn veins(u: f32, v: f32) -> [u8; 4] {
    let across = u * TAU;
    let up = v * TAU;
    let veins = (3.0 * across + 2.0 * (2.0 * up).sin()).sin() * (4.0 * up + 1.5 * (5.0 * across).cos()).cos();
    [140.0 + 70.0 * veins, 125.0 + 60.0 * veins, 110.0 + 45.0 * veins, 255.0].map(|channel| channel as u8)
}

/// Both coordinates are measured in the picture's height.
fn landscape(u: f32, v: f32) -> [u8; 4] {
    const EDGE_SHARPNESS: f32 = 300.0;
    let over = |under: [f32; 3], color: [f32; 3], inside: f32| {
        [0, 1, 2].map(|channel| under[channel] + (color[channel] - under[channel]) * inside.clamp(0.0, 1.0))
    };
    let ridge = |height: f32, pace: f32| height + 0.07 * (pace * u).sin() + 0.025 * (2.7 * pace * u + 1.0).sin() - v;
    let sun = 0.13 - (u - 1.2).hypot(v - 0.66);
    let field = [30.0, 120.0 + 40.0 * (60.0 * (v + 0.3 * u)).sin(), 80.0];
    let house = (0.07 - (u - 0.45).abs()).min(v - 0.2).min(0.42 - v - (u - 0.45).abs());

    let mut color = over([255.0, 170.0, 110.0], [40.0, 90.0, 190.0], 2.0 * v - 0.8);
    color = over(color, [255.0, 245.0, 200.0], EDGE_SHARPNESS * sun);
    color = over(color, [120.0, 70.0, 130.0], EDGE_SHARPNESS * ridge(0.47, 5.0));
    color = over(color, field, EDGE_SHARPNESS * ridge(0.28, 3.0));
    color = over(color, [200.0, 30.0, 40.0], EDGE_SHARPNESS * house);
    [color[0] as u8, color[1] as u8, color[2] as u8, 255]
}
