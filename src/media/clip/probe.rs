//! Asks ffprobe what a video file holds.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::color::VideoColors;
use crate::media::ffmpeg;
use crate::media::pixels::MAX_SIDE;

const MAX_FPS: f64 = 480.0;
/// A stream and its file may state lengths that differ by this much, since sound ends with a whole packet.
const LENGTH_TOLERANCE_SECS: f64 = 0.1;
/// Matroska states times in milliseconds.
const ROUNDING_SECS: f64 = 0.002;
/// Pixels this close to square are left alone. Scaling a video to even sides leaves them so.
const SQUARE_TOLERANCE: f64 = 0.02;

/// What is known of a video before it is decoded.
#[derive(Debug)]
pub struct VideoStream {
    pub path: PathBuf,
    /// The size at which players show it: upright, and with square pixels.
    pub size_px: [u32; 2],
    /// The timestamp of its first frame.
    pub start_secs: f64,
    pub length_secs: f64,
    /// How long a usual frame lasts.
    pub frame_secs: f64,
    pub colors: VideoColors,
    /// ffmpeg's own VP8 and VP9 decoders drop alpha, so a WebM that has it needs this one.
    pub alpha_decoder: Option<&'static str>,
}

/// This and the next types are ffprobe's answer. It writes most numbers as text, and leaves out what it does not know.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedFile {
    streams: Vec<ProbedStream>,
    format: ProbedFormat,
    packets: Vec<ProbedPacket>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedFormat {
    format_name: String,
    duration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedStream {
    codec_name: String,
    width: u32,
    height: u32,
    sample_aspect_ratio: String,
    r_frame_rate: String,
    avg_frame_rate: String,
    has_b_frames: u32,
    start_time: String,
    duration: String,
    color_space: String,
    color_transfer: String,
    color_primaries: String,
    tags: BTreeMap<String, String>,
    side_data_list: Vec<ProbedSideData>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedSideData {
    rotation: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedPacket {
    pts_time: String,
    dts_time: String,
    duration_time: String,
    flags: String,
}

impl VideoStream {
    pub fn probe(path: &Path) -> Result<Self, Box<dyn Error>> {
        let file: ProbedFile = ffmpeg::probe(path, &["-select_streams", "V:0", "-show_streams", "-show_format"])?;
        let stream = file.streams.first().ok_or("it holds no video")?;
        let size_px = stream.shown_size_px();
        if size_px.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            let [width, height] = size_px;
            return Err(format!("it is {width}x{height}, and a side must be from 1 to {MAX_SIDE}").into());
        }

        let rates = [&stream.r_frame_rate, &stream.avg_frame_rate].map(|rate| ratio(rate, '/'));
        let fps = rates.into_iter().flatten().find(|fps| (0.01..=MAX_FPS).contains(fps)).unwrap_or(60.0);
        let mut start_secs = seconds(&stream.start_time).unwrap_or(0.0);
        let mut length_secs = length_secs(path, &file, start_secs, 1.0 / fps)?;
        // A loop of a rounded length would drift away from the frames.
        let whole_frames_secs = (length_secs * fps).round().max(1.0) / fps;
        if (length_secs - whole_frames_secs).abs() < ROUNDING_SECS {
            length_secs = whole_frames_secs;
        }
        // An AVI has no timestamps, so its frames are timed by when they leave the decoder, which holds some back.
        if file.format.format_name == "avi" {
            start_secs += f64::from(stream.has_b_frames) / fps;
        }

        Ok(Self {
            path: path.into(),
            size_px,
            start_secs,
            length_secs,
            frame_secs: 1.0 / fps,
            colors: VideoColors::new(&stream.color_space, &stream.color_transfer, &stream.color_primaries),
            alpha_decoder: stream.alpha_decoder(),
        })
    }
}

impl ProbedStream {
    fn shown_size_px(&self) -> [u32; 2] {
        let mut width = self.width;
        if let Some(pixel_aspect) = ratio(&self.sample_aspect_ratio, ':')
            && pixel_aspect > 0.0
            && (pixel_aspect - 1.0).abs() > SQUARE_TOLERANCE
        {
            width = (f64::from(width) * pixel_aspect).round() as u32;
        }
        let is_on_its_side = self.side_data_list.iter().any(|data| data.rotation.abs() % 180.0 == 90.0);
        if is_on_its_side { [self.height, width] } else { [width, self.height] }
    }

    /// Browsers and ffmpeg write a tag's name in different cases.
    fn tag(&self, wanted: &str) -> Option<&str> {
        self.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.as_str())
    }

    fn alpha_decoder(&self) -> Option<&'static str> {
        match (self.tag("alpha_mode")?, self.codec_name.as_str()) {
            ("1", "vp8") => Some("libvpx"),
            ("1", "vp9") => Some("libvpx-vp9"),
            _ => None,
        }
    }
}

/// Returns the stated length of the video if the file bears it out, and otherwise measures it.
///
/// A browser's recording states none, and an MP4 with an unsteady frame rate can state a wrong one.
fn length_secs(path: &Path, file: &ProbedFile, start_secs: f64, frame_secs: f64) -> Result<f64, Box<dyn Error>> {
    let stream = &file.streams[0];
    let tagged_end_secs = stream.tag("duration").and_then(seconds);
    let stream_secs = seconds(&stream.duration).or(tagged_end_secs.map(|end_secs| end_secs - start_secs));
    let file_secs = seconds(&file.format.duration);
    let is_estimated = file.format.format_name == "mpeg";
    if !is_estimated
        && let Some(stream_secs) = stream_secs
        && let Some(file_secs) = file_secs
        && (stream_secs - file_secs).abs() <= LENGTH_TOLERANCE_SECS
        && stream_secs > 0.0
    {
        return Ok(stream_secs);
    }

    // Only the packets from a little before the stated end need to be read.
    let stated_secs = stream_secs.or(file_secs);
    let from_secs = stated_secs.filter(|secs| *secs > 1.0).map(|secs| start_secs + secs - 1.0);
    let measured_secs = last_frame_end_secs(path, from_secs, frame_secs)?.map(|end_secs| end_secs - start_secs);
    measured_secs.or(stated_secs).filter(|secs| *secs > 0.0).ok_or_else(|| "it has no frames".into())
}

/// Lists the video's packets, without decoding them, and returns the timestamp at which the last frame ends.
fn last_frame_end_secs(path: &Path, from_secs: Option<f64>, frame_secs: f64) -> Result<Option<f64>, Box<dyn Error>> {
    let interval = from_secs.map(|secs| format!("{secs:.6}%"));
    let mut questions = vec!["-select_streams", "V:0", "-show_entries", "packet=pts_time,dts_time,duration_time,flags"];
    if let Some(interval) = &interval {
        questions.extend(["-read_intervals", interval]);
    }
    let file: ProbedFile = ffmpeg::probe(path, &questions)?;
    let mut ends_secs: Vec<f64> = Vec::new();
    for packet in &file.packets {
        // An MPEG file stamps only some of its packets, and an AVI only the order of decoding.
        let start_secs = seconds(&packet.pts_time).or(ends_secs.last().copied()).or(seconds(&packet.dts_time));
        let is_edited_out = packet.flags.contains('D');
        if !is_edited_out && let Some(start_secs) = start_secs {
            let stated_secs = seconds(&packet.duration_time).filter(|secs| *secs >= 1.0 / MAX_FPS);
            ends_secs.push(start_secs + stated_secs.unwrap_or(frame_secs));
        }
    }
    Ok(ends_secs.into_iter().reduce(f64::max))
}

/// Reads a time such as `2.5` or `00:00:02.5`.
fn seconds(text: &str) -> Option<f64> {
    let mut secs = 0.0;
    for part in text.split(':') {
        secs = 60.0 * secs + part.parse::<f64>().ok()?;
    }
    secs.is_finite().then_some(secs)
}

/// Reads a ratio such as `30000/1001` or `4:3`.
fn ratio(text: &str, separator: char) -> Option<f64> {
    let (above, below) = text.split_once(separator)?;
    let ratio = above.parse::<f64>().ok()? / below.parse::<f64>().ok()?;
    ratio.is_finite().then_some(ratio)
}
