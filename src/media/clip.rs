//! A video file, decoded as it plays. It loops.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;

use super::ffmpeg::{self, Process};
use super::{Video, VideoFrame};
use crate::base::diagnostic::Diagnostic;
use crate::media::pixels::MAX_SIDE;

/// Up to this far ahead, decoding on is quicker than starting again.
const LONGEST_SKIP_SECS: f64 = 2.0;
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const FASTEST_FPS: f64 = 480.0;
/// Players take video of this height or more that does not state its colours to be BT.709.
const HIGH_DEFINITION: u32 = 720;

#[derive(Debug)]
pub struct Clip {
    path: PathBuf,
    size_px: [u32; 2],
    fps: f64,
    frames: u64,
    /// Turn the file into frames at a steady rate, numbered from 0, and then into texels.
    filters: [String; 2],
    reel: Mutex<Reel>,
}

#[derive(Debug, Default)]
struct Reel {
    playing: Option<Decoder>,
    /// Started before the end, so that looping makes no pause.
    rewound: Option<Decoder>,
    recent: VecDeque<VideoFrame>,
}

#[derive(Debug)]
struct Decoder {
    process: Process,
    frames: mpsc::Receiver<Vec<u8>>,
    next: u64,
    last: Option<Arc<Vec<u8>>>,
}

/// ffprobe writes numbers as `2.5`, `30000/1001` or `00:00:02.5`, in strings.
fn number(value: &Value) -> Option<f64> {
    let text = value.as_str()?;
    let number = match text.split_once('/') {
        Some((above, below)) => above.parse::<f64>().ok()? / below.parse::<f64>().ok()?,
        None => text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?,
    };
    number.is_finite().then_some(number)
}

impl Clip {
    pub fn open(path: &Path, top_row_first: bool) -> Result<Self, Diagnostic> {
        let mut command = ffmpeg::command("ffprobe");
        command.args(["-select_streams", "V:0", "-show_streams", "-show_format", "-of", "json"]);
        let mut process = Process::start(command.args(ffmpeg::input_arguments(path)).stdout(Stdio::piped()))?;
        let facts: Option<Value> = process.child.stdout.take().and_then(|output| serde_json::from_reader(output).ok());
        process.finish().map_err(|cause| Diagnostic::cannot("decode", path, cause))?;
        let described = facts.and_then(|facts| Self::described(path, &facts, top_row_first));
        described
            .ok_or_else(|| Diagnostic::cannot("decode", path, "it holds no video of a known length and usable size"))
    }

    fn described(path: &Path, facts: &Value, top_row_first: bool) -> Option<Self> {
        let stream = &facts["streams"][0];
        let side = |name: &str| u32::try_from(stream[name].as_u64()?).ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let mut notes = stream["side_data_list"].as_array().into_iter().flatten();
        let is_on_its_side = notes.any(|note| note["rotation"].as_i64().is_some_and(|degrees| degrees % 180 != 0));
        let [width, height] =
            if is_on_its_side { [side("height")?, side("width")?] } else { [side("width")?, side("height")?] };
        let mut rates = ["r_frame_rate", "avg_frame_rate"].into_iter().filter_map(|name| number(&stream[name]));
        let fps = rates.find(|fps| (0.01..=FASTEST_FPS).contains(fps)).unwrap_or(60.0);
        let start_secs = number(&stream["start_time"]).unwrap_or(0.0);
        let stated_end = number(&stream["tags"]["DURATION"]).map(|end| end - start_secs);
        let secs = number(&stream["duration"]).or(stated_end).or(number(&facts["format"]["duration"]))?;
        let matrix =
            if stream["color_space"].is_null() && width.min(height) >= HIGH_DEFINITION { "bt709" } else { "auto" };
        let flip = if top_row_first { "" } else { ",vflip" };
        Some(Self {
            path: path.into(),
            size_px: [width, height],
            fps,
            frames: ((secs * fps).round() as u64).max(1),
            filters: [
                format!("setpts=PTS-({start_secs})/TB,fps={fps}"),
                format!("setpts=PTS-STARTPTS,scale={width}:{height}:in_color_matrix={matrix}{flip}"),
            ],
            reel: Mutex::default(),
        })
    }

    fn decode_from(&self, first: u64) -> Result<Decoder, Diagnostic> {
        let (mut command, [timing, texels]) = (ffmpeg::command("ffmpeg"), &self.filters);
        // A seek lands on some earlier key frame, and the frames' own times then find the one that is wanted.
        let seek_secs = first as f64 / self.fps - 1.0;
        if seek_secs > 0.0 {
            command.args(["-noaccurate_seek", "-ss", &seek_secs.to_string()]);
        }
        command.arg("-copyts").args(ffmpeg::input_arguments(&self.path));
        command.args(["-map", "0:V:0", "-vf", &format!("{timing},trim=start_pts={first},{texels}")]);
        let (process, frames) = Process::decode(&mut command, self.size_px)?;
        Ok(Decoder { process, frames, next: first, last: None })
    }

    fn decode(&self, reel: &mut Reel, wanted: u64) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let reach = (LONGEST_SKIP_SECS * self.fps).ceil() as u64;
        let is_near = |decoder: &mut Decoder| (decoder.next..=decoder.next + reach).contains(&wanted);
        let ready = reel.playing.take_if(is_near).or_else(|| reel.rewound.take_if(is_near));
        let mut decoder = ready.map_or_else(|| self.decode_from(wanted), Ok)?;
        if decoder.run_to(wanted).is_none() && wanted > 0 {
            // The pictures end before the file says that they do.
            decoder = self.decode_from(0)?;
        }
        let frame =
            decoder.run_to(wanted).ok_or_else(|| Diagnostic::cannot("decode", &self.path, decoder.process.complaint()));
        reel.playing = Some(decoder);
        if wanted + reach / 4 >= self.frames && reel.rewound.is_none() {
            reel.rewound = self.decode_from(0).ok();
        }
        frame
    }
}

impl Decoder {
    /// Frame `wanted`, or the last if they end before it.
    fn run_to(&mut self, wanted: u64) -> Option<Arc<Vec<u8>>> {
        while self.next <= wanted {
            let Ok(frame) = self.frames.recv_timeout(LONGEST_WAIT) else {
                self.next = wanted + 1;
                break;
            };
            (self.last, self.next) = (Some(Arc::new(frame)), self.next + 1);
        }
        self.last.clone()
    }
}

impl Video for Clip {
    fn size_px(&self) -> [u32; 2] {
        self.size_px
    }

    fn position_secs(&self, time_secs: f64) -> f64 {
        time_secs.max(0.0) % (self.frames as f64 / self.fps)
    }

    fn frame(&self, time_secs: f64) -> Result<VideoFrame, Diagnostic> {
        // The nudge keeps n / fps seconds from falling just short of frame n.
        let wanted = (time_secs * self.fps + 1e-3) as u64 % self.frames;
        let mut reel = self.reel.lock();
        if let Some(frame) = reel.recent.iter().find(|(number, _)| *number == wanted) {
            return Ok(frame.clone());
        }
        let frame = (wanted, self.decode(&mut reel, wanted)?);
        reel.recent.truncate(1);
        reel.recent.push_front(frame.clone());
        Ok(frame)
    }
}
