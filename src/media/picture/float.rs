//! Pictures of floats that the `image` crate does not read, such as height maps, depth maps and render layers.

use std::error::Error;
use std::io::Cursor;

use exr::prelude::{AnyChannel, FlatSamples, MetaData, ReadChannels, ReadLayers};
use tiff::decoder::DecodingResult;
use tiff::tags::{SampleFormat, Tag};

use super::too_large;
use crate::base::diagnostic::quoted_list;
use crate::media::pixels::{ChannelLayout, MAX_SIDE, Pixels, Samples};

type ExrChannel = AnyChannel<FlatSamples>;

/// The sets of channels that make a picture, best first.
const CHANNEL_SETS: [(&[&str], ChannelLayout); 5] = [
    (&["R", "G", "B", "A"], ChannelLayout::Rgba),
    (&["R", "G", "B"], ChannelLayout::Rgb),
    (&["X", "Y", "Z"], ChannelLayout::Rgb),
    (&["R", "G"], ChannelLayout::RedGreen),
    (&["Y", "A"], ChannelLayout::GreyAlpha),
];

/// Decodes an EXR. A lone channel reads as grey, whatever its name.
pub fn decode_exr(bytes: &[u8]) -> Result<Pixels, Box<dyn Error>> {
    for header in &MetaData::read_from_buffered(bytes, false)?.headers {
        let sizes = [header.layer_size, header.shared_attributes.display_window.size];
        if sizes.iter().any(|size| size.width().max(size.height()) > MAX_SIDE as usize) {
            return Err(too_large());
        }
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let image = reader.first_valid_layer().all_attributes().from_buffered(Cursor::new(bytes))?;
    let layer = &image.layer_data;
    let Some((channels, layout)) = choose_channels(&layer.channel_data.list) else {
        let names = quoted_list(layer.channel_data.list.iter().map(|channel| &channel.name));
        return Err(format!("its channels, {names}, do not make a picture").into());
    };

    // The file may store only a part of its picture, or more than all of it.
    let window = image.attributes.display_window;
    let offset = layer.attributes.layer_position - window.position;
    let place = |stored: usize, offset: i32, side: usize| {
        stored.checked_add_signed(offset as isize).filter(|shown| *shown < side)
    };
    let mut samples = vec![0.0; window.size.area() * layout.count()];
    for (number, channel) in channels.iter().enumerate() {
        for (index, value) in channel.sample_data.values_as_f32().enumerate() {
            if let Some(x) = place(index % layer.size.width(), offset.x(), window.size.width())
                && let Some(y) = place(index / layer.size.width(), offset.y(), window.size.height())
            {
                samples[(y * window.size.width() + x) * layout.count() + number] = value;
            }
        }
    }
    Ok(Pixels::flat([window.size.width() as u32, window.size.height() as u32], layout, Samples::Floats(samples)))
}

/// Chooses among channels whose names may start with a render layer's, as `ViewLayer.Combined.R` does.
fn choose_channels(all: &[ExrChannel]) -> Option<(Vec<&ExrChannel>, ChannelLayout)> {
    let names: Vec<String> = all.iter().map(|channel| channel.name.to_string()).collect();
    let mut prefixes: Vec<&str> = names.iter().map(|name| name.trim_end_matches(|c| c != '.')).collect();
    // Blender calls the finished picture `Combined`.
    prefixes.sort_by_key(|prefix| (!prefix.is_empty(), !prefix.ends_with("Combined.")));
    for prefix in prefixes {
        let find = |channel: &&str| names.iter().position(|name| name.strip_prefix(prefix) == Some(channel));
        for (set, layout) in CHANNEL_SETS {
            if let Some(indices) = set.iter().map(find).collect::<Option<Vec<usize>>>() {
                return Some((indices.into_iter().map(|index| &all[index]).collect(), layout));
            }
        }
    }
    match all {
        [lone] => Some((vec![lone], ChannelLayout::Grey)),
        _ => None,
    }
}

/// Decodes a TIFF of floats. Returns `None` for one of unsigned integers, the only kind that ffmpeg reads rightly.
pub fn decode_tiff(bytes: &[u8]) -> Result<Option<Pixels>, Box<dyn Error>> {
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes))?.with_limits(tiff::decoder::Limits::unlimited());
    let sample_formats = decoder.find_tag_unsigned_vec::<u16>(Tag::SampleFormat)?.unwrap_or_default();
    if sample_formats.iter().all(|format| *format == SampleFormat::Uint.to_u16()) {
        return Ok(None);
    }
    let (width, height) = decoder.dimensions()?;
    if width.max(height) > MAX_SIDE {
        return Err(too_large());
    }
    let layout = match decoder.colortype()? {
        tiff::ColorType::Gray(_) => ChannelLayout::Grey,
        tiff::ColorType::RGB(_) => ChannelLayout::Rgb,
        tiff::ColorType::RGBA(_) => ChannelLayout::Rgba,
        _ => return Err("its channels are not grey, RGB or RGBA".into()),
    };
    let samples: Vec<f32> = match decoder.read_image()? {
        DecodingResult::F16(samples) => samples.into_iter().map(f32::from).collect(),
        DecodingResult::F32(samples) => samples,
        DecodingResult::F64(samples) => samples.into_iter().map(|sample| sample as f32).collect(),
        _ => return Err("it holds signed integers; save it with floats".into()),
    };
    if samples.len() != width as usize * height as usize * layout.count() {
        return Err("its channels are stored apart; save it interleaved".into());
    }
    Ok(Some(Pixels::flat([width, height], layout, Samples::Floats(samples))))
}
