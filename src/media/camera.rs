//! The newest picture from a camera.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::ffmpeg::{self, Process};
use super::{Video, VideoFrame};
use crate::base::diagnostic::Diagnostic;

/// Any camera is scaled and cropped to this, so that a sketch looks the same with each.
const SIZE_PX: [u32; 2] = [1280, 720];
/// Long enough to answer the system's question about permission.
const LONGEST_START: Duration = Duration::from_secs(15);

#[derive(Debug)]
pub struct Camera {
    newest: Arc<Mutex<VideoFrame>>,
    _process: Process,
}

/// `device` is a path on Linux, a number or a name on macOS, and a name on Windows. Empty means the first.
fn input_arguments(device: &str) -> Result<Vec<String>, Diagnostic> {
    let or = |usual| if device.is_empty() { usual } else { device };
    let (driver, input): (&[&str], _) = match std::env::consts::OS {
        "macos" => (&["-f", "avfoundation", "-framerate", "30"], format!("{}:none", or("default"))),
        "windows" if device.is_empty() => {
            return Err(Diagnostic::error("name the camera, as in --camera=\"USB Camera\"")
                .note("`ffmpeg -list_devices true -f dshow -i none` lists them"));
        }
        "windows" => (&["-f", "dshow"], format!("video={device}")),
        _ => (&["-f", "v4l2"], or("/dev/video0").into()),
    };
    Ok(driver.iter().chain(&["-i"]).map(|word| (*word).into()).chain([input]).collect())
}

impl Camera {
    pub fn open(device: &str, top_row_first: bool) -> Result<Self, Diagnostic> {
        let ([width, height], flip) = (SIZE_PX, if top_row_first { "" } else { ",vflip" });
        let filter = format!("scale={width}:{height}:force_original_aspect_ratio=increase,crop={width}:{height}{flip}");
        let mut command = ffmpeg::command("ffmpeg");
        command.args(input_arguments(device)?).args(["-vf", &filter, "-r", "30"]);
        let (mut process, frames) = Process::decode(&mut command, SIZE_PX)?;
        let first = frames.recv_timeout(LONGEST_START);
        let first = first.map_err(|_| Diagnostic::error(format!("cannot open the camera: {}", process.complaint())))?;
        let newest = Arc::new(Mutex::new((0, Arc::new(first))));
        let sink = Arc::clone(&newest);
        std::thread::spawn(move || {
            for numbered in (1..).zip(frames.into_iter().map(Arc::new)) {
                *sink.lock() = numbered;
            }
        });
        Ok(Self { newest, _process: process })
    }
}

impl Video for Camera {
    fn size_px(&self) -> [u32; 2] {
        SIZE_PX
    }

    fn position_secs(&self, _: f64) -> f64 {
        0.0
    }

    fn frame(&self, _: f64) -> Result<VideoFrame, Diagnostic> {
        Ok(self.newest.lock().clone())
    }
}
