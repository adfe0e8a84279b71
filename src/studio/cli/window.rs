//! The command with no name, which opens the window.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::shared::SketchOptions;
use super::{CommandFailure, parsers};
use crate::base::diagnostic::Diagnostic;
use crate::project::load::Request;
use crate::project::sketch::{Place, presets};
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::studio::app::{self, Launch};
use crate::studio::set::{CueButton, MOST_SKETCHES};
use crate::studio::ui::{OutputPlace, Scale};

/// With no path, this folder is opened if it is there.
const DEFAULT_SKETCH: &str = "playground";
const MIB: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct WindowCommand {
    /// A sketch folder, a shader file or another host's .json; several make a set [default: ./playground]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Play a preset; several make a set
    #[arg(id = "preset", long, value_name = "NAME", conflicts_with = "paths")]
    presets: Vec<String>,
    /// Show the picture alone in a second window, on a monitor given by number or name, or at a size such as 1280x720
    #[arg(long, value_name = "MONITOR", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    output_window: Option<String>,
    /// How long a set takes to fade from one sketch to the next
    #[arg(long, value_name = "SECONDS", value_parser = parsers::span, default_value_t = 1.0)]
    fade: f64,
    /// Have a controller's button switch the set, such as "next=note 10 36", "cut/2=cc 1 20" or "blackout=/panic"
    #[arg(long = "cue", value_name = "ACTION=CONTROL")]
    cue_buttons: Vec<CueButton>,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = parsers::size)]
    size: Option<[u32; 2]>,
    /// Show the picture alone; errors still show
    #[arg(long)]
    no_ui: bool,
    /// Start on the first frame
    #[arg(long)]
    paused: bool,
    /// Draw at this share of the window's size, such as 0.5, or `auto` to keep the frame rate up
    #[arg(long, value_name = "SHARE", value_parser = parsers::scale, default_value = "1")]
    scale: Scale,
    /// Draw no more than this many frames a second
    #[arg(long, value_name = "F", value_parser = parsers::fps)]
    max_fps: Option<f64>,
    /// GPU memory for going back in time, in MiB
    #[arg(long, value_name = "MIB", default_value_t = (DEFAULT_BUDGET_BYTES / MIB) as u32)]
    history: u32,
    /// Feed iAudio from the microphone
    #[arg(long)]
    mic: bool,
    /// Feed iWebcam from the first camera, or from this one
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    camera: Option<String>,
    /// Take OSC on this UDP port, from this computer alone unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = parsers::socket)]
    osc: Option<SocketAddr>,
    /// Start with the sound off
    #[arg(long)]
    mute: bool,
    #[command(flatten)]
    sketch: SketchOptions,
}

impl WindowCommand {
    pub fn run(self) -> Result<(), CommandFailure> {
        let mut places = self.places()?.into_iter();
        let first = places.next();
        let shows_gallery = first.is_none();
        let mut request = self.sketch.request(first.unwrap_or_else(|| Place::Preset(presets::DEFAULT.into())));
        request.microphone = self.mic;
        request.camera = self.camera;
        app::run(Launch {
            others: places.map(|place| further_request(&request, place)).collect(),
            request,
            output: self.output_window.map(output_place),
            fade_secs: self.fade,
            cue_buttons: self.cue_buttons,
            assignments: self.sketch.assignments,
            size_px: self.size,
            hides_panels: self.no_ui,
            shows_gallery,
            is_paused: self.paused,
            is_muted: self.mute,
            history_bytes: u64::from(self.history) * MIB,
            scale: self.scale,
            max_fps: self.max_fps,
            osc_address: self.osc,
        })?;
        Ok(())
    }

    /// Returns the sketches to open, or none if the user should choose one.
    fn places(&self) -> Result<Vec<Place>, CommandFailure> {
        let mut places = Vec::new();
        for path in &self.paths {
            if !path.exists() {
                return Err(Diagnostic::cannot("open", path, "there is no such file or folder").into());
            }
            places.push(Place::Path(path.clone()));
        }
        for name in &self.presets {
            let preset = presets::find(name).map_err(CommandFailure::CommandLine)?;
            places.push(Place::Preset(preset.name().into()));
        }
        if places.len() > MOST_SKETCHES {
            let fault = Diagnostic::error(format!("a set may have {MOST_SKETCHES} sketches at most"));
            return Err(CommandFailure::CommandLine(fault));
        }
        if places.is_empty() && Path::new(DEFAULT_SKETCH).is_dir() {
            places.push(Place::Path(DEFAULT_SKETCH.into()));
        }
        Ok(places)
    }
}

/// An option that names a pass, a parameter, a look or a texture is for the first sketch alone.
fn further_request(first: &Request, place: Place) -> Request {
    let Request { effects, media, host, includes, audio, microphone, camera, .. } = first.clone();
    Request { effects, media, host, includes, audio, microphone, camera, ..Request::new(place) }
}

fn output_place(text: String) -> OutputPlace {
    match parsers::size(&text) {
        Ok(size_px) => OutputPlace::Window(size_px),
        Err(_) if text.is_empty() => OutputPlace::Automatic,
        Err(_) => OutputPlace::Monitor(text),
    }
}
