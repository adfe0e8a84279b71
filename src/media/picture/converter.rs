//! Pictures that only ffmpeg reads, such as AVIF, PSD and uncompressed DDS. It converts them to PNG.

use std::error::Error;
use std::io::Write;

use image::ImageFormat;
use serde::Deserialize;

use super::{DecodedPicture, decode_as, too_large};
use crate::media::ffmpeg;
use crate::media::pixels::MAX_SIDE;

/// An AVIF names its alpha picture with this.
const AVIF_ALPHA_MARK: &[u8] = b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha";

#[derive(Deserialize)]
struct ProbedPicture {
    streams: Vec<ProbedPart>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedPart {
    width: u32,
    height: u32,
    pix_fmt: String,
}

/// Decodes a picture, unless ffmpeg would give only some of it.
pub fn decode(bytes: &[u8]) -> Result<DecodedPicture, Box<dyn Error>> {
    // The copy has no extension, so its contents decide its format.
    let mut copy = tempfile::NamedTempFile::new()?;
    copy.write_all(bytes)?;
    let probed: ProbedPicture = ffmpeg::probe(copy.path(), &["-select_streams", "v", "-show_streams"])?;
    let Some(first) = probed.streams.first().filter(|part| part.width > 0) else {
        return Err("it holds no picture".into());
    };
    if first.width.max(first.height) > MAX_SIDE {
        return Err(too_large());
    }
    if first.pix_fmt.contains("f32") || first.pix_fmt.contains("f16") {
        return Err("its floats would be clipped; save it as EXR".into());
    }

    let mut command = ffmpeg::command("ffmpeg");
    command.args(ffmpeg::input_arguments(copy.path()));
    let has_alpha_part = bytes.windows(AVIF_ALPHA_MARK.len()).any(|window| window == AVIF_ALPHA_MARK);
    match (probed.streams.len(), has_alpha_part) {
        (1, false) => {}
        (1, true) => return Err("this version of ffmpeg would drop its alpha".into()),
        (2, true) => _ = command.args(["-filter_complex", "[0:v:0]format=rgba[color];[color][0:v:1]alphamerge"]),
        _ => return Err("it is stored in tiles or in several parts".into()),
    }
    command.args(["-frames:v", "1", "-c:v", "png", "-compression_level", "0", "-f", "image2pipe", "pipe:"]);
    Ok(decode_as(ImageFormat::Png, &ffmpeg::output_of(&mut command)?)?)
}
