//! The newest picture from a camera, which ffmpeg reads.

use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use parking_lot::Mutex;

use super::ffmpeg::{self, Process};
use super::{RowOrder, Video, VideoFrame};
use crate::base::diagnostic::Diagnostic;

/// Any camera is scaled and cropped to this, so that a sketch looks the same with each.
const SIZE_PX: [u32; 2] = [1280, 720];
/// This is long enough to answer the system's question about permission.
const MAX_START_WAIT: Duration = Duration::from_secs(15);

/// A system gives a camera to one reader, so the sketches of a set share those that are on.
static CAMERAS_ON: Mutex<Vec<(String, RowOrder, Weak<Camera>)>> = Mutex::new(Vec::new());

/// A camera that is on. Dropping it turns it off.
#[derive(Debug)]
pub struct Camera {
    newest: Arc<Mutex<VideoFrame>>,
    _process: Process,
}

impl Camera {
    /// `device` is a path on Linux, a number or a name on macOS, and a name on Windows. An empty one means the first.
    pub fn shared(device: &str, row_order: RowOrder) -> Result<Arc<Self>, Diagnostic> {
        let mut cameras = CAMERAS_ON.lock();
        cameras.retain(|(.., camera)| camera.strong_count() > 0);
        let known = cameras.iter().find(|(name, order, _)| name == device && *order == row_order);
        if let Some(camera) = known.and_then(|(.., camera)| camera.upgrade()) {
            return Ok(camera);
        }
        let camera = Arc::new(Self::open(device, row_order)?);
        cameras.push((device.into(), row_order, Arc::downgrade(&camera)));
        Ok(camera)
    }

    fn open(device: &str, row_order: RowOrder) -> Result<Self, Diagnostic> {
        let open = || {
            let system = std::env::consts::OS;
            let device = if device.is_empty() { first_device(system)? } else { device.to_owned() };
            let mut outcome = Err(Diagnostic::error("none was found"));
            for input in inputs_to_try(system, &device) {
                outcome = Self::start(&input, row_order);
                if outcome.is_ok() {
                    break;
                }
            }
            outcome
        };
        open().map_err(|cause| Diagnostic { message: format!("cannot open the camera: {}", cause.message), ..cause })
    }

    fn start(input: &[String], row_order: RowOrder) -> Result<Self, Diagnostic> {
        let [width, height] = SIZE_PX;
        let mut filters = format!("scale={width}:{height}:force_original_aspect_ratio=increase,crop={width}:{height}");
        if row_order == RowOrder::BottomFirst {
            filters.push_str(",vflip");
        }
        let mut command = ffmpeg::command("ffmpeg");
        command.args(input).args(["-vf", &filters, "-r", "30"]);
        let mut process = Process::start(ffmpeg::output_frames(&mut command))?;
        let pictures = process.take_frames(SIZE_PX)?;
        let first = pictures.recv_timeout(MAX_START_WAIT).map_err(|_| process.complaint())?;

        let newest = Arc::new(Mutex::new(VideoFrame { id: 0, pixels: Arc::new(first) }));
        let shared = Arc::clone(&newest);
        std::thread::spawn(move || {
            for (id, picture) in (1..).zip(pictures) {
                *shared.lock() = VideoFrame { id, pixels: Arc::new(picture) };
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

/// Returns ffmpeg's arguments for each way to open `device` on `system`, best first.
fn inputs_to_try(system: &str, device: &str) -> Vec<Vec<String>> {
    let input = |options: &str, name: String| {
        let mut arguments: Vec<String> = options.split(' ').map(String::from).collect();
        arguments.extend(["-i".into(), name]);
        arguments
    };
    match system {
        // With no size, AVFoundation takes the last mode in the camera's list, which is often square or on its side.
        "macos" => ["-video_size 1280x720 ", "-video_size 1920x1080 ", "-video_size 640x480 ", ""]
            .map(|size| input(&format!("-f avfoundation {size}-framerate 30"), format!("{device}:none")))
            .into(),
        "windows" => vec![input("-f dshow", format!("video={device}"))],
        _ => vec![input("-f v4l2", device.into())],
    }
}

fn first_device(system: &str) -> Result<String, Diagnostic> {
    match system {
        "macos" => Ok("default".into()),
        "windows" => {
            let (sender, lines) = mpsc::channel();
            let mut command = ffmpeg::command("ffmpeg");
            command.args(["-v", "info", "-list_devices", "true", "-f", "dshow", "-i", "none"]);
            let _listing = Process::start_with_log(&mut command, move |line| {
                _ = sender.send(line);
                None
            })?;
            first_directshow_camera(lines).ok_or_else(|| Diagnostic::error("none was found"))
        }
        _ => Ok("/dev/video0".into()),
    }
}

/// Finds a camera's name in ffmpeg's list. Version 4 puts cameras under a heading, and later ones mark each line.
fn first_directshow_camera(lines: impl IntoIterator<Item = String>) -> Option<String> {
    let mut is_under_heading = false;
    for line in lines {
        let Some((before, quoted)) = line.split_once('"') else {
            is_under_heading = line.contains("video devices");
            continue;
        };
        let Some((name, kinds)) = quoted.rsplit_once('"') else { continue };
        if !before.contains("Alternative name") && (is_under_heading || kinds.contains("video")) {
            return Some(name.into());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_in(list: &str) -> Option<String> {
        first_directshow_camera(list.lines().map(String::from))
    }

    #[test]
    fn the_first_camera_is_found_in_old_and_new_lists() {
        let new = r#"[dshow @ 01] "Line in (video card)" (audio)
[dshow @ 01]   Alternative name "@device_cm_video"
[dshow @ 01] "Virtual Camera" (none)
[dshow @ 01] "USB 카메라" (video)"#;
        assert_eq!(first_in(new).as_deref(), Some("USB 카메라"));

        let cameras = "[dshow @ 01] DirectShow video devices (some may be both video and audio devices)\n";
        let microphones = "[dshow @ 01] DirectShow audio devices\n[dshow @ 01]  \"Microphone\"";
        assert_eq!(first_in(&format!("{cameras}[dshow @ 01]  \"Webcam\"\n{microphones}")).as_deref(), Some("Webcam"));
        assert_eq!(first_in(&format!("{cameras}{microphones}")), None);
    }

    #[test]
    fn macos_is_asked_for_a_wide_mode_first_and_a_name_stays_one_argument() {
        let inputs = inputs_to_try("macos", "FaceTime -i HD");
        assert_eq!(inputs[0][..4], ["-f", "avfoundation", "-video_size", "1280x720"]);
        assert_eq!(inputs[3], ["-f", "avfoundation", "-framerate", "30", "-i", "FaceTime -i HD:none"]);
    }
}
