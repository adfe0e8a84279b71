//! One variable's values as a small picture, with its range fitted to them.

use crate::runtime::inspect::texel_at;
use crate::shader::instrument::STAND_IN_FOR_ZERO;

const NAN_COLOR: [u8; 4] = [255, 0, 0, 255];
const INFINITY_COLOR: [u8; 4] = [0, 255, 0, 255];
/// A number that takes both signs is in these colours, below zero and above it.
const SIGN_COLORS: [[f32; 3]; 2] = [[0.25, 0.6, 1.0], [1.0, 0.6, 0.2]];

/// This is a variable at evenly spread pixels of its pass.
#[derive(Debug)]
pub struct Thumbnail {
    pub size: [usize; 2],
    /// The top row is first. A texel is `None` where the line did not run.
    pub values: Vec<Option<[f32; 4]>>,
    /// These are the values as bytes of red, green, blue and alpha.
    pub colors: Vec<u8>,
    /// These are the least and the greatest finite number, if there is one.
    pub range: Option<[f32; 2]>,
    /// The variable has this value wherever the line ran.
    pub constant: Option<[f32; 4]>,
    pub has_nan: bool,
    pub has_infinity: bool,
}

impl Thumbnail {
    /// `rows` are from the top, and the variable has `width` components.
    pub fn new<'a>(rows: impl Iterator<Item = &'a [[f32; 4]]>, size: [usize; 2], width: usize) -> Self {
        let values: Vec<Option<[f32; 4]>> = rows.flatten().map(|texel| unmark(*texel)).collect();
        let first = values.iter().flatten().next().copied();
        let is_constant = values.iter().flatten().all(|value| Some(*value) == first);
        let mut thumbnail = Self {
            size,
            values: Vec::new(),
            colors: Vec::new(),
            range: None,
            constant: first.filter(|_| is_constant),
            has_nan: false,
            has_infinity: false,
        };
        // A fourth component is not drawn, so it would only take contrast from the others.
        let mut drawn_range = None;
        for (component, number) in values.iter().flatten().flat_map(|value| value[..width].iter().enumerate()) {
            thumbnail.has_nan |= number.is_nan();
            thumbnail.has_infinity |= number.is_infinite();
            if number.is_finite() && component < 3 {
                let [low, high] = drawn_range.unwrap_or([*number; 2]);
                drawn_range = Some([number.min(low), number.max(high)]);
            }
        }
        thumbnail.range = drawn_range;
        let color_of = |value: &Option<[f32; 4]>| value.map_or([0; 4], |value| thumbnail.color(&value[..width]));
        Self { colors: values.iter().flat_map(color_of).collect(), values, ..thumbnail }
    }

    /// Returns the value at some shares of the way across and down.
    pub fn value_at(&self, shares: [f32; 2]) -> Option<[f32; 4]> {
        let [x, y] = texel_at(shares, self.size.map(|side| side as u32));
        self.values[y as usize * self.size[0] + x as usize]
    }

    fn color(&self, numbers: &[f32]) -> [u8; 4] {
        if numbers.iter().any(|number| number.is_nan()) {
            return NAN_COLOR;
        }
        let Some([low, high]) = self.range.filter(|_| numbers.iter().all(|number| number.is_finite())) else {
            return INFINITY_COLOR;
        };
        // A vector that could be a colour is shown as that colour.
        let is_plain = low == high || numbers.len() > 1 && low >= 0.0 && high <= 1.0;
        let level = |number: f32| if is_plain { number } else { (number / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0) };
        let channels = match *numbers {
            [number] if low < 0.0 && high > 0.0 => {
                let (side, extreme) = if number < 0.0 { (0, low) } else { (1, high) };
                SIGN_COLORS[side].map(|channel| channel * (number / extreme).sqrt())
            }
            [number] => [level(number); 3],
            _ => [0, 1, 2].map(|index| numbers.get(index).map_or(0.0, |number| level(*number))),
        };
        let [red, green, blue] = channels.map(|channel| (255.0 * channel + 0.5) as u8);
        [red, green, blue, 255]
    }
}

fn unmark([x, y, z, w]: [f32; 4]) -> Option<[f32; 4]> {
    (w != 0.0).then_some([x, y, z, if w == STAND_IN_FOR_ZERO { 0.0 } else { w }])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_numbers(numbers: &[f32]) -> Thumbnail {
        let texels: Vec<_> = numbers.iter().map(|number| [*number, 0.0, 0.0, 1.0]).chain([[0.0; 4]]).collect();
        Thumbnail::new([&texels[..]].into_iter(), [texels.len(), 1], 1)
    }

    #[test]
    fn the_range_is_of_finite_values_where_the_line_ran() {
        let thumbnail = of_numbers(&[3.0, 5.0, f32::NAN, f32::INFINITY]);
        assert_eq!([0.3, 1.0].map(|across| thumbnail.value_at([across, 0.5])), [Some([5.0, 0.0, 0.0, 1.0]), None]);
        assert_eq!(thumbnail.range, Some([3.0, 5.0]));
        let expected = [[0, 0, 0, 255], [255; 4], NAN_COLOR, INFINITY_COLOR, [0; 4]];
        assert_eq!(thumbnail.colors, expected.concat());
        assert_eq!(of_numbers(&[2.0, 2.0]).constant, Some([2.0, 0.0, 0.0, 1.0]));
    }

    #[test]
    fn a_number_of_both_signs_is_black_at_zero() {
        let expected = [[64, 153, 255, 255], [0, 0, 0, 255], [255, 153, 51, 255], [0; 4]];
        assert_eq!(of_numbers(&[-1.0, 0.0, 9.0]).colors, expected.concat());
    }
}
