//! One run of ffmpeg, which gives a video's frames and their times from some point on.

use std::ops::Range;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::probe::VideoStream;
use crate::base::diagnostic::Diagnostic;
use crate::media::ffmpeg::{self, Process};
use crate::media::pixels::Pixels;
use crate::media::{RowOrder, VideoFrame};

/// Up to this far ahead, decoding on is quicker than starting again.
const MAX_SKIP_SECS: f64 = 2.0;
/// A decoder that is silent for this long is taken to have ended.
const MAX_WAIT: Duration = Duration::from_secs(60);
/// Some containers land a little after the time that is asked for.
const SEEK_MARGIN_SECS: f64 = 1.0;

/// Raw frames have no timestamps, so these filters print each frame's in the log, in microseconds. Only frames with
/// some metadata are printed, so each is given the key below.
const PRINT_TIMES: &str =
    r"settb=AVTB,metadata=mode=add:key=wetpaint:value=1,metadata=mode=print:key=wetpaint:direct=1:file='pipe\:2'";
const PRINTED_KEY: &str = "wetpaint=";
/// ffmpeg would repeat and drop frames to keep a steady rate, so these filters pretend that the rate is steady.
const PASS_EVERY_FRAME: &str = "settb=1/25,setpts=N,fps=25";

/// A frame, and the part of its video during which it shows.
#[derive(Clone, Debug)]
pub struct TimedFrame {
    pub frame: VideoFrame,
    pub shown_secs: Range<f64>,
}

/// A running ffmpeg that only moves forward.
#[derive(Debug)]
pub struct FrameDecoder {
    process: Process,
    pictures: mpsc::Receiver<Pixels>,
    /// The position of each picture arrives here before the picture does.
    positions: mpsc::Receiver<f64>,
    current: Option<TimedFrame>,
    /// The position of the picture that comes next. It is infinite after the last one.
    next_secs: f64,
    /// Whether the first frame's position is still to be taken. It is passed over, since that frame shows from 0.
    is_at_start: bool,
}

impl FrameDecoder {
    /// Starts a decoder that can give the frame at `position_secs`. At the start of a video it does not wait.
    pub fn seek(stream: &VideoStream, row_order: RowOrder, position_secs: f64) -> Result<Self, Diagnostic> {
        // The frame that shows may have begun long before, so the search goes further back until it finds one.
        let mut lead_secs = 2.0 * stream.frame_secs;
        while lead_secs < position_secs {
            let mut decoder = Self::start(stream, row_order, Some(position_secs - lead_secs))?;
            decoder.next_secs = decoder.receive_position();
            if decoder.next_secs <= position_secs {
                return Ok(decoder);
            }
            lead_secs *= 8.0;
        }
        Self::start(stream, row_order, None)
    }

    /// Starts ffmpeg on the frames that begin at `from_secs` or later, or else on all of them.
    fn start(stream: &VideoStream, row_order: RowOrder, from_secs: Option<f64>) -> Result<Self, Diagnostic> {
        let mut command = ffmpeg::command("ffmpeg");
        let mut filters = Vec::new();
        if let Some(from_secs) = from_secs {
            if from_secs > SEEK_MARGIN_SECS {
                command.args(["-noaccurate_seek", "-ss", &format!("{:.6}", from_secs - SEEK_MARGIN_SECS)]);
            }
            filters.push(format!("trim=start={:.6}", stream.start_secs + from_secs));
        }
        if let Some(decoder) = stream.alpha_decoder {
            command.args(["-c:v", decoder]);
        }
        filters.push(stream.colors.filters(stream.size_px));
        if row_order == RowOrder::BottomFirst {
            filters.push("vflip".into());
        }
        filters.extend([PRINT_TIMES, PASS_EVERY_FRAME].map(String::from));
        // A browser's recording can change its size, and new filters would count frames from 0 again.
        command.args(["-reinit_filter", "0", "-copyts"]).args(ffmpeg::input_arguments(&stream.path));
        command.args(["-map", "0:V:0", "-vf", &filters.join(",")]);

        let (sender, positions) = mpsc::channel();
        let start_secs = stream.start_secs;
        let mut process = Process::start_with_log(ffmpeg::output_frames(&mut command), move |line| {
            if let Some(secs) = printed_secs(&line) {
                _ = sender.send(secs - start_secs);
                return None;
            }
            (!line.starts_with(PRINTED_KEY)).then_some(line)
        })?;
        let pictures = process.take_frames(stream.size_px)?;
        Ok(Self { process, pictures, positions, current: None, next_secs: 0.0, is_at_start: from_secs.is_none() })
    }

    /// Returns whether this decoder can soon give the frame at `position_secs`.
    pub fn is_near(&self, position_secs: f64) -> bool {
        let earliest_secs = self.current.as_ref().map_or(self.next_secs, |frame| frame.shown_secs.start);
        (earliest_secs..=self.next_secs + MAX_SKIP_SECS).contains(&position_secs)
    }

    /// Returns the frame that shows at `position_secs`. The last one stays, if they end before the file says.
    pub fn frame_at(&mut self, position_secs: f64) -> Result<TimedFrame, Diagnostic> {
        if std::mem::take(&mut self.is_at_start) {
            self.receive_position();
        }
        while self.next_secs <= position_secs {
            let Ok(picture) = self.pictures.recv_timeout(MAX_WAIT) else {
                self.next_secs = f64::INFINITY;
                break;
            };
            let start_secs = self.next_secs;
            self.next_secs = self.receive_position();
            let frame = VideoFrame { id: start_secs.to_bits(), pixels: Arc::new(picture) };
            self.current = Some(TimedFrame { frame, shown_secs: start_secs..self.next_secs });
        }
        self.current.clone().ok_or_else(|| self.process.complaint())
    }

    fn receive_position(&self) -> f64 {
        self.positions.recv_timeout(MAX_WAIT).unwrap_or(f64::INFINITY)
    }
}

/// Reads the time in a line such as `frame:3    pts:120000  pts_time:0.12`.
fn printed_secs(line: &str) -> Option<f64> {
    let (_, after_number) = line.split_once("frame:")?;
    let (_, after_label) = after_number.split_once(" pts:")?;
    let microseconds: i64 = after_label.split_whitespace().next()?.parse().ok()?;
    Some(microseconds as f64 / 1e6)
}
