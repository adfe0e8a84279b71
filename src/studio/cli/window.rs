//! The command with no name, which opens the window.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::shared::SketchOptions;
use super::{CommandFailure, parsers};
use crate::base::diagnostic::Diagnostic;
use crate::project::sketch::{Place, presets};
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::studio::app::{self, Launch};
use crate::studio::ui::Scale;

/// With no path, this folder is opened if it is there.
const DEFAULT_SKETCH: &str = "playground";
const MIB: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct WindowCommand {
    /// A sketch folder, a shader file or another host's .json [default: ./playground]
    path: Option<PathBuf>,
    /// Play a preset
    #[arg(long, value_name = "NAME", conflicts_with = "path")]
    preset: Option<String>,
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
        let place = self.place()?;
        let shows_gallery = place.is_none();
        let mut request = self.sketch.request(place.unwrap_or_else(|| Place::Preset(presets::DEFAULT.into())));
        request.microphone = self.mic;
        request.camera = self.camera;
        app::run(Launch {
            request,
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

    /// Returns the sketch to open, or `None` if the user should choose one.
    fn place(&self) -> Result<Option<Place>, CommandFailure> {
        if let Some(path) = &self.path {
            if !path.exists() {
                return Err(Diagnostic::cannot("open", path, "there is no such file or folder").into());
            }
            return Ok(Some(Place::Path(path.clone())));
        }
        if let Some(name) = &self.preset {
            let preset = presets::find(name).map_err(CommandFailure::CommandLine)?;
            return Ok(Some(Place::Preset(preset.name().into())));
        }
        Ok(Path::new(DEFAULT_SKETCH).is_dir().then(|| Place::Path(DEFAULT_SKETCH.into())))
    }
}
