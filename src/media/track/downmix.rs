//! Mixes any number of channels down to two, with the gains that browsers use for surround sound.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

use crate::media::Stereo;

/// Appends `interleaved` to `stereo`. Its samples are for `channels`.
pub fn append(stereo: &mut Vec<Stereo>, interleaved: &[f32], channels: &Channels) {
    match channels.count() {
        0 => {}
        1 => stereo.extend(interleaved.iter().map(|sample| [*sample; 2])),
        2 => stereo.extend(interleaved.as_chunks::<2>().0),
        count => {
            let gains = gains(channels);
            for frame in interleaved.chunks_exact(count) {
                let mut sum = [0.0; 2];
                for (sample, [left, right]) in frame.iter().zip(&gains) {
                    sum[0] += sample * left;
                    sum[1] += sample * right;
                }
                stereo.push(sum);
            }
        }
    }
}

/// Returns how much of each channel goes to the left and to the right.
fn gains(channels: &Channels) -> Vec<Stereo> {
    match channels {
        Channels::Positioned(positions) => positions.iter().map(gain).collect(),
        // A field recorder's channels have no places, and are taken as pairs.
        _ => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(channels.count()).collect(),
    }
}

fn gain(position: Position) -> Stereo {
    let others_on_left = Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::FRONT_LEFT_CENTER
        | Position::FRONT_LEFT_WIDE
        | Position::TOP_FRONT_LEFT
        | Position::TOP_SIDE_LEFT
        | Position::TOP_REAR_LEFT;
    let others_on_right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::FRONT_RIGHT_WIDE
        | Position::TOP_FRONT_RIGHT
        | Position::TOP_SIDE_RIGHT
        | Position::TOP_REAR_RIGHT;
    match position {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        Position::LFE1 | Position::LFE2 => [0.0; 2],
        _ if others_on_left.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if others_on_right.contains(position) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
