//! Converts a picture from its own ICC colour profile to sRGB, as a browser does before it shows one.

use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformExecutor};
use rayon::prelude::*;

use crate::media::pixels::{ChannelLayout, Pixels, Samples};

const PIXELS_IN_CHUNK: usize = 1 << 14;

/// Converts `pixels` in place. Colours that sRGB lacks are clipped, and floats are left as they are.
pub fn convert_to_srgb(pixels: &mut Pixels, icc_profile: &[u8]) {
    // Browsers too take a picture to be sRGB when its profile is broken.
    _ = try_convert(pixels, icc_profile);
}

fn try_convert(pixels: &mut Pixels, icc_profile: &[u8]) -> Result<(), CmsError> {
    let profile = ColorProfile::new_from_slice(icc_profile)?;
    let is_grey = matches!(pixels.layout, ChannelLayout::Grey | ChannelLayout::GreyAlpha);
    let input = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgb,
        DataColorSpace::Gray if is_grey => Layout::Gray,
        // The decoder has already turned inks into RGB, to which their profile does not apply.
        _ => return Ok(()),
    };
    let srgb = ColorProfile::new_srgb();
    let for_bytes = profile.create_transform_8bit(input, &srgb, Layout::Rgb, Default::default())?;
    if changes_nothing(&*for_bytes, input)? {
        return Ok(());
    }
    match &mut pixels.samples {
        Samples::Bytes(samples) => convert(samples, pixels.layout, &*for_bytes, input),
        Samples::Words(samples) => {
            let for_words = profile.create_transform_16bit(input, &srgb, Layout::Rgb, Default::default())?;
            convert(samples, pixels.layout, &*for_words, input)
        }
        Samples::Floats(_) => Ok(()),
    }
}

/// Returns whether the profile is one of the many spellings of sRGB. Converting from one would only add rounding.
fn changes_nothing(transform: &(dyn TransformExecutor<u8> + Sync), input: Layout) -> Result<bool, CmsError> {
    let mut colors: Vec<u8> = (0..=u8::MAX).flat_map(|grey| [grey; 3]).collect();
    if input == Layout::Rgb {
        colors.extend([200, 60, 60, 60, 200, 60, 60, 60, 200]);
    }
    let mut converted = colors.clone();
    convert(&mut converted, ChannelLayout::Rgb, transform, input)?;
    Ok(colors.iter().zip(converted).all(|(before, after)| before.abs_diff(after) <= 1))
}

/// Passes the colour of each pixel through `transform`, which takes `input` and gives RGB. Alpha is not touched.
fn convert<T: Copy + Default + Send>(
    samples: &mut [T],
    layout: ChannelLayout,
    transform: &(dyn TransformExecutor<T> + Sync),
    input: Layout,
) -> Result<(), CmsError> {
    let channels = layout.count();
    let color_channels = if channels >= 3 { 3 } else { 1 };
    samples.par_chunks_mut(PIXELS_IN_CHUNK * channels).try_for_each(|chunk| {
        let mut colors = Vec::new();
        for pixel in chunk.chunks_exact(channels) {
            colors.extend((0..input.channels()).map(|channel| pixel[channel % color_channels]));
        }
        let mut converted = vec![T::default(); chunk.len() / channels * 3];
        transform.transform(&colors, &mut converted)?;
        for (pixel, color) in chunk.chunks_exact_mut(channels).zip(converted.chunks_exact(3)) {
            pixel[..color_channels].copy_from_slice(&color[..color_channels]);
        }
        Ok(())
    })
}
