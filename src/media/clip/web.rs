//! Encodes a video again, so that every browser plays it with our colours, and nothing of its metadata is left.

use std::path::Path;

use super::probe::VideoStream;
use crate::base::diagnostic::Diagnostic;
use crate::base::medium::Medium;
use crate::media::{encoders, ffmpeg, undecodable};

/// The tags say that the colours are sRGB already, so a browser leaves them alone.
const TO_YUV: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv,setsar=1";
/// Frequent key frames make seeking quick.
const SHARED_OPTIONS: &str = "-map 0:V:0 -map_metadata -1 -map_chapters -1 -g 30";

/// A video as a published sketch carries it.
pub struct WebVideo {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    pub size_px: [u32; 2],
    pub length_secs: f64,
}

/// The result's first row is the one at v = 0. `shows_alpha` says that a frame is known to have clear pixels.
pub fn encode_for_web(path: &Path, top_row_first: bool, shows_alpha: bool) -> Result<WebVideo, Diagnostic> {
    let stream = VideoStream::probe(path).map_err(|cause| undecodable(path, Medium::Video, cause))?;
    let mut command = ffmpeg::command("ffmpeg");
    if let Some(decoder) = stream.alpha_decoder {
        command.args(["-c:v", decoder]);
    }
    let flip = if top_row_first { "null" } else { "vflip" };
    let filters = format!("setpts=PTS-STARTPTS,{},{flip},{TO_YUV}", stream.colors.filters(stream.size_px));
    command.args(ffmpeg::input_arguments(path)).args(SHARED_OPTIONS.split(' ')).args(["-vf", &filters]);

    // H.264 plays in the most browsers, but has no alpha and no odd sides.
    let has_alpha = shows_alpha || stream.alpha_decoder.is_some();
    let suits_h264 = !has_alpha && stream.size_px.iter().all(|side| side % 2 == 0);
    let (media_type, options) = if suits_h264 && encoders::can_encode(encoders::X264)? {
        ("video/mp4", format!("-c:v {} -crf 15 -pix_fmt yuv420p -movflags +faststart -f mp4", encoders::X264))
    } else {
        let pixels = if has_alpha { "yuva420p" } else { "yuv420p" };
        ("video/webm", format!("-c:v {} -crf 15 -b:v 0 -row-mt 1 -cpu-used 4 -pix_fmt {pixels} -f webm", encoders::VP9))
    };
    let bytes = ffmpeg::encode(command.args(options.split(' ')), |_| Ok(()))
        .map_err(|cause| Diagnostic::cannot("encode", path, cause.message))?;
    Ok(WebVideo { bytes, media_type, size_px: stream.size_px, length_secs: stream.length_secs })
}
