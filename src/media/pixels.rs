//! Decoded pictures, cube maps and volumes, and their conversion to the texels that a GPU is given.
//!
//! A GPU wants four channels, and often floats, which can be eight times what a file decodes to. So the samples are
//! kept as they were decoded, and are widened one band of rows at a time on their way to the GPU.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use bytemuck::Pod;

use crate::project::sketch::settings::Format;
use crate::shader::Dimension;

/// No picture or video may be wider or taller than this.
pub const MAX_SIDE: u32 = 16_384;
/// A band holds as many whole rows as come to this many texels.
const BAND_TEXELS: u32 = 1 << 18;

/// The linear light of each 16-bit sRGB level. Every 257th is that of an 8-bit level.
static LIGHT_OF_LEVEL: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let light = |level: f32| if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) };
    (0..=u16::MAX).map(|level| light(f32::from(level) / 65_535.0)).collect()
});

/// The numbers of a picture, with the channels of each pixel together.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Samples {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
    Floats(Vec<f32>),
}

/// What the samples of one pixel stand for. A missing colour reads 0, and a missing alpha reads 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ChannelLayout {
    Red,
    RedGreen,
    Grey,
    GreyAlpha,
    Rgb,
    Rgba,
}

impl ChannelLayout {
    pub fn count(self) -> usize {
        match self {
            Self::Red | Self::Grey => 1,
            Self::RedGreen | Self::GreyAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba => 4,
        }
    }

    /// Returns `samples` with four channels to a pixel. `opaque` is the sample that stands for 1.
    fn widen<T: Pod>(self, samples: &[T], opaque: T) -> Cow<'_, [[T; 4]]> {
        let zero = T::zeroed();
        match self {
            Self::Red => samples.iter().map(|&red| [red, zero, zero, opaque]).collect(),
            Self::RedGreen => samples.as_chunks().0.iter().map(|&[red, green]| [red, green, zero, opaque]).collect(),
            Self::Grey => samples.iter().map(|&grey| [grey, grey, grey, opaque]).collect(),
            Self::GreyAlpha => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
            Self::Rgb => samples.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, opaque]).collect(),
            Self::Rgba => Cow::Borrowed(samples.as_chunks().0),
        }
    }
}

/// A picture, a cube map or a volume in memory. Its rows are in the order of rising v.
#[derive(Clone, Debug, PartialEq)]
pub struct Pixels {
    /// The width, the height, and the number of faces or slices.
    pub size: [u32; 3],
    pub dimension: Dimension,
    pub(super) layout: ChannelLayout,
    pub(super) samples: Samples,
    /// Whether the colours are turned from sRGB into linear light on their way to the GPU.
    decodes_srgb: bool,
}

/// Some whole rows of one face or slice, as a texture holds them.
pub struct Band<'a> {
    pub layer: u32,
    pub rows: Range<u32>,
    pub bytes: Cow<'a, [u8]>,
}

impl Pixels {
    pub(super) fn new(size: [u32; 3], dimension: Dimension, layout: ChannelLayout, samples: Samples) -> Self {
        Self { size, dimension, layout, samples, decodes_srgb: false }
    }

    pub(super) fn flat([width, height]: [u32; 2], layout: ChannelLayout, samples: Samples) -> Self {
        Self::new([width, height, 1], Dimension::Flat, layout, samples)
    }

    /// Makes a flat picture from four bytes for each pixel.
    pub fn rgba8(size_px: [u32; 2], bytes: Vec<u8>) -> Self {
        Self::flat(size_px, ChannelLayout::Rgba, Samples::Bytes(bytes))
    }

    /// Makes 8-bit pixels from the colour that `texel` gives for each position.
    pub fn from_fn(size: [u32; 3], dimension: Dimension, texel: impl Fn([u32; 3]) -> [u8; 4]) -> Self {
        let [width, height, depth] = size;
        let mut bytes = Vec::new();
        for z in 0..depth {
            for y in 0..height {
                for x in 0..width {
                    bytes.extend(texel([x, y, z]));
                }
            }
        }
        Self::new(size, dimension, ChannelLayout::Rgba, Samples::Bytes(bytes))
    }

    /// Joins the faces +X, -X, +Y, -Y, +Z and -Z. Returns `None` unless they are squares of one size and bit depth.
    pub(super) fn cube(faces: Vec<Self>) -> Option<Self> {
        let [side, ..] = faces.first()?.size;
        let mut joined = match faces[0].samples {
            Samples::Bytes(_) => Samples::Bytes(Vec::new()),
            Samples::Words(_) => Samples::Words(Vec::new()),
            Samples::Floats(_) => Samples::Floats(Vec::new()),
        };
        for Self { size, layout, samples, .. } in faces {
            if size != [side, side, 1] {
                return None;
            }
            match (&mut joined, samples) {
                (Samples::Bytes(all), Samples::Bytes(face)) => all.extend(layout.widen(&face, u8::MAX).as_flattened()),
                (Samples::Words(all), Samples::Words(face)) => all.extend(layout.widen(&face, u16::MAX).as_flattened()),
                (Samples::Floats(all), Samples::Floats(face)) => all.extend(layout.widen(&face, 1.0).as_flattened()),
                _ => return None,
            }
        }
        Some(Self::new([side, side, 6], Dimension::Cube, ChannelLayout::Rgba, joined))
    }

    /// Takes the colours to be sRGB, and has them read as linear light. Floats are linear already.
    pub(super) fn linear(self) -> Self {
        Self { decodes_srgb: true, ..self }
    }

    /// Keeps only the first channel, so that the pixels read as a one-channel texture does: (red, 0, 0, 1).
    pub(super) fn red_only(self) -> Self {
        let step = self.layout.count();
        let samples = match self.samples {
            Samples::Bytes(all) => Samples::Bytes(all.into_iter().step_by(step).collect()),
            Samples::Words(all) => Samples::Words(all.into_iter().step_by(step).collect()),
            Samples::Floats(all) => Samples::Floats(all.into_iter().step_by(step).collect()),
        };
        Self { layout: ChannelLayout::Red, samples, ..self }
    }

    /// Reverses the order of a flat picture's rows.
    pub(super) fn flip_vertically(&mut self) {
        let bytes: &mut [u8] = match &mut self.samples {
            Samples::Bytes(samples) => samples,
            Samples::Words(samples) => bytemuck::cast_slice_mut(samples),
            Samples::Floats(samples) => bytemuck::cast_slice_mut(samples),
        };
        let row_length = bytes.len() / self.size[1] as usize;
        let mut rows = bytes.chunks_exact_mut(row_length);
        while let Some(first) = rows.next()
            && let Some(last) = rows.next_back()
        {
            first.swap_with_slice(last);
        }
    }

    /// Returns whether the samples have 8 bits. Bands in [`Format::Rgba8`] then give them as they are, even if sRGB.
    pub fn holds_bytes(&self) -> bool {
        matches!(self.samples, Samples::Bytes(_))
    }

    /// Returns the smallest texture format that loses nothing of these pixels.
    pub fn format(&self) -> Format {
        match self.samples {
            Samples::Bytes(_) if !self.decodes_srgb => Format::Rgba8,
            Samples::Words(_) if !self.decodes_srgb => Format::Rgba16,
            _ => Format::Rgba32f,
        }
    }

    /// Converts the pixels for a texture of `format`, which is [`Self::format`] or holds four floats.
    pub fn bands(&self, format: Format) -> impl Iterator<Item = Band<'_>> {
        let [width, height, layers] = self.size;
        let band_rows = (BAND_TEXELS / width).max(1);
        let bands_in_layer = height.div_ceil(band_rows);
        (0..layers * bands_in_layer).map(move |index| {
            let layer = index / bands_in_layer;
            let first_row = index % bands_in_layer * band_rows;
            let rows = first_row..height.min(first_row + band_rows);
            let start_of = |row: u32| (layer * height + row) as usize * width as usize * self.layout.count();
            Band { layer, bytes: self.texel_bytes(start_of(rows.start)..start_of(rows.end), format), rows }
        })
    }

    fn texel_bytes(&self, range: Range<usize>, format: Format) -> Cow<'_, [u8]> {
        match (&self.samples, format) {
            (Samples::Bytes(samples), Format::Rgba8) => bytes_of(self.layout.widen(&samples[range], u8::MAX)),
            (Samples::Words(samples), Format::Rgba16) => bytes_of(self.layout.widen(&samples[range], u16::MAX)),
            (_, Format::Rgba16f) => {
                bytes_of(self.float_texels(range).iter().map(|texel| texel.map(half::f16::from_f32)).collect())
            }
            _ => bytes_of(self.float_texels(range)),
        }
    }

    fn float_texels(&self, range: Range<usize>) -> Cow<'_, [[f32; 4]]> {
        let light = self.decodes_srgb.then(|| &LIGHT_OF_LEVEL[..]);
        let float_texel = |words: [u16; 4]| {
            let [red, green, blue, alpha] = words.map(|word| f32::from(word) / 65_535.0);
            match light {
                Some(light) => {
                    let [red, green, blue, _] = words.map(|word| light[usize::from(word)]);
                    [red, green, blue, alpha]
                }
                None => [red, green, blue, alpha],
            }
        };
        match &self.samples {
            Samples::Bytes(samples) => {
                let texels = self.layout.widen(&samples[range], u8::MAX);
                texels.iter().map(|texel| float_texel(texel.map(|byte| 257 * u16::from(byte)))).collect()
            }
            Samples::Words(samples) => {
                self.layout.widen(&samples[range], u16::MAX).iter().copied().map(float_texel).collect()
            }
            Samples::Floats(samples) => self.layout.widen(&samples[range], 1.0),
        }
    }

    /// Returns every texel as a shader would read it.
    #[cfg(test)]
    pub(super) fn values(&self) -> Vec<[f32; 4]> {
        self.bands(Format::Rgba32f).flat_map(|band| bytemuck::pod_collect_to_vec(&band.bytes)).collect()
    }

    /// Returns every texel in 8 bits.
    #[cfg(test)]
    pub(super) fn rounded(&self) -> Vec<[u8; 4]> {
        self.values().iter().map(|texel| texel.map(|channel| (255.0 * channel).round() as u8)).collect()
    }
}

fn bytes_of<T: Pod>(texels: Cow<'_, [[T; 4]]>) -> Cow<'_, [u8]> {
    match texels {
        Cow::Borrowed(texels) => Cow::Borrowed(bytemuck::cast_slice(texels)),
        Cow::Owned(texels) => Cow::Owned(bytemuck::cast_slice(&texels).to_vec()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srgb_is_decoded_at_every_bit_depth_and_leaves_alpha_alone() {
        let bytes = Samples::Bytes(vec![200, 60, 10, 51]);
        let words = Samples::Words(vec![200 * 257, 60 * 257, 10 * 257, 51 * 257]);
        for samples in [bytes, words] {
            let pixels = Pixels::flat([1, 1], ChannelLayout::Rgba, samples).linear();
            assert_eq!(pixels.format(), Format::Rgba32f);
            assert_eq!(pixels.values()[0].map(|value| (value * 1e4).round()), [5776.0, 452.0, 30.0, 2000.0]);
        }
    }

    #[test]
    fn deep_grey_stays_small_and_its_bands_cover_each_row_once() {
        let [width, height] = [1000, 600];
        let levels: Vec<u16> = (0..width * height).map(|index| index as u16).collect();
        let pixels = Pixels::flat([width, height], ChannelLayout::Grey, Samples::Words(levels.clone()));
        assert_eq!(pixels.format(), Format::Rgba16);

        let bands: Vec<Band> = pixels.bands(Format::Rgba16).collect();
        assert_eq!(bands.iter().map(|band| band.rows.clone()).collect::<Vec<_>>(), [0..262, 262..524, 524..600]);
        let texels = bands.iter().flat_map(|band| bytemuck::pod_collect_to_vec::<u8, [u16; 4]>(&band.bytes));
        assert!(texels.eq(levels.into_iter().map(|level| [level, level, level, u16::MAX])));
    }

    #[test]
    fn a_cube_takes_grey_and_coloured_faces_but_not_two_bit_depths() {
        let grey = Pixels::flat([1, 1], ChannelLayout::Grey, Samples::Bytes(vec![255]));
        let mut faces = vec![grey; 6];
        faces[5] = Pixels::flat([1, 1], ChannelLayout::Rgb, Samples::Bytes(vec![0, 255, 0]));
        let cube = Pixels::cube(faces.clone()).unwrap();
        assert_eq!(cube.values()[4..], [[1.0; 4], [0.0, 1.0, 0.0, 1.0]]);
        assert!(cube.bands(Format::Rgba8).map(|band| band.layer).eq(0..6));

        faces[5] = Pixels::flat([1, 1], ChannelLayout::Grey, Samples::Words(vec![0]));
        assert_eq!(Pixels::cube(faces), None);
    }

    #[test]
    fn a_device_without_wide_floats_gets_halves() {
        let pixels = Pixels::flat([1, 1], ChannelLayout::Rgb, Samples::Floats(vec![-2.0, 0.5, 9.0])).red_only();
        let band = pixels.bands(Format::Rgba16f).next().unwrap();
        assert_eq!(bytemuck::pod_read_unaligned::<[half::f16; 4]>(&band.bytes).map(f32::from), [-2.0, 0.0, 0.0, 1.0]);
    }
}
