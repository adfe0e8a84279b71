//! Chooses a GIF frame's 256 colours, by cutting the colours that it has into groups that are alike.

/// A GIF's palette has at most this many colours.
pub const MOST_COLORS: usize = 256;
/// Colours that share this many of each channel's highest bits are one shade. Dithering makes up for the rest.
const SHADE_BITS: u32 = 6;
const SHADE_COUNT: usize = 1 << (3 * SHADE_BITS);
/// Dithering uses a fixed pattern, since error diffusion would crawl from frame to frame.
const BAYER: [[i16; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

/// A picture whose pixels are indices into its palette.
pub struct Indexed {
    pub palette: Vec<[u8; 3]>,
    pub indices: Vec<u8>,
}

/// A shade that the picture has.
struct Shade {
    number: usize,
    color: [f64; 3],
    pixel_count: f64,
}

/// Some shades that share one colour of the palette.
struct Group {
    shades: Vec<Shade>,
    mean: [f64; 3],
    /// The pixels differ most from the mean in this channel, and this is the sum of the squares of those differences.
    worst_channel: usize,
    error: f64,
}

impl Group {
    fn new(shades: Vec<Shade>) -> Self {
        let mut pixel_count = 0.0;
        let mut sums = [0.0; 3];
        let mut sums_of_squares = [0.0; 3];
        for shade in &shades {
            pixel_count += shade.pixel_count;
            for (channel, level) in shade.color.iter().enumerate() {
                sums[channel] += shade.pixel_count * level;
                sums_of_squares[channel] += shade.pixel_count * level * level;
            }
        }
        let mean = sums.map(|sum| sum / pixel_count);
        let errors = [0, 1, 2].map(|channel| sums_of_squares[channel] - sums[channel] * mean[channel]);
        let worst_channel = (0..3).max_by(|a, b| errors[*a].total_cmp(&errors[*b])).unwrap_or(0);
        Self { shades, mean, worst_channel, error: errors[worst_channel] }
    }

    fn split(self) -> [Self; 2] {
        let channel = self.worst_channel;
        let (below, above) = self.shades.into_iter().partition(|shade| shade.color[channel] < self.mean[channel]);
        [below, above].map(Self::new)
    }
}

/// Reduces `pixels`, whose rows are `width` long, to at most [`MOST_COLORS`].
pub fn reduce(pixels: &[[u8; 3]], width: usize) -> Indexed {
    let shade_numbers = dither(pixels, width);
    let mut groups = vec![Group::new(count_shades(&shade_numbers))];
    while groups.len() < MOST_COLORS {
        let divisible = groups.iter().enumerate().filter(|(_, group)| group.shades.len() > 1);
        let Some((worst, _)) = divisible.max_by(|(_, a), (_, b)| a.error.total_cmp(&b.error)) else { break };
        let halves = groups.swap_remove(worst).split();
        groups.extend(halves);
    }

    let mut index_of_shade = vec![0; SHADE_COUNT];
    for (index, group) in (0..=u8::MAX).zip(&groups) {
        for shade in &group.shades {
            index_of_shade[shade.number] = index;
        }
    }
    Indexed {
        palette: groups.iter().map(|group| group.mean.map(|level| level.round() as u8)).collect(),
        indices: shade_numbers.iter().map(|number| index_of_shade[*number as usize]).collect(),
    }
}

/// Returns the number of each pixel's shade.
fn dither(pixels: &[[u8; 3]], width: usize) -> Vec<u32> {
    let mut numbers = Vec::with_capacity(pixels.len());
    for (y, row) in pixels.chunks(width).enumerate() {
        for (x, &[red, green, blue]) in row.iter().enumerate() {
            let nudge = BAYER[y % 4][x % 4] / 2 - 3;
            let highest_bits = |byte: u8| {
                // Pure black and white stay flat.
                let nudged = if matches!(byte, 0 | u8::MAX) { byte.into() } else { i16::from(byte) + nudge };
                nudged.clamp(0, 255) as u32 >> (8 - SHADE_BITS)
            };
            numbers.push((highest_bits(red) << SHADE_BITS | highest_bits(green)) << SHADE_BITS | highest_bits(blue));
        }
    }
    numbers
}

fn count_shades(shade_numbers: &[u32]) -> Vec<Shade> {
    let mut counts = vec![0u32; SHADE_COUNT];
    for number in shade_numbers {
        counts[*number as usize] += 1;
    }
    let brightest = (1 << SHADE_BITS) - 1;
    let mut shades = Vec::new();
    for (number, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0) {
        let steps = [2, 1, 0].map(|place| number >> (place * SHADE_BITS) & brightest);
        let color = steps.map(|step| 255.0 * step as f64 / brightest as f64);
        shades.push(Shade { number, color, pixel_count: count.into() });
    }
    shades
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the mean difference of a channel from what it was.
    fn mean_error(pixels: &[[u8; 3]], reduced: &Indexed) -> f64 {
        let shown = reduced.indices.iter().flat_map(|index| reduced.palette[usize::from(*index)]);
        let sum: f64 = pixels.iter().flatten().zip(shown).map(|(was, is)| f64::from(was.abs_diff(is))).sum();
        sum / (3 * pixels.len()) as f64
    }

    #[test]
    fn a_gradient_in_two_channels_uses_the_whole_palette_evenly() {
        let pixels: Vec<[u8; 3]> = (0..=255).flat_map(|y| (0..=255).map(move |x| [x, y, 0])).collect();
        let reduced = reduce(&pixels, 256);
        assert_eq!(reduced.palette.len(), MOST_COLORS);
        // Sixteen even steps in each of two channels would be 2.7 out.
        assert!(mean_error(&pixels, &reduced) < 3.2, "{}", mean_error(&pixels, &reduced));
    }

    #[test]
    fn a_black_ground_and_a_small_bright_mark_keep_their_colours() {
        let mut pixels: Vec<[u8; 3]> = (0..4096).map(|n| [(n % 64) as u8, (n / 64) as u8, 90]).collect();
        pixels.extend([[0; 3]; 4096]);
        pixels[0] = [255, 0, 255];
        let reduced = reduce(&pixels, 64);
        let shown = |at: usize| reduced.palette[usize::from(reduced.indices[at])];
        assert_eq!([shown(0), shown(5000)], [[255, 0, 255], [0; 3]]);
    }
}
