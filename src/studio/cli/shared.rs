//! The options that several commands share, and opening the sketch that they describe.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use clap::Args;
use jiff::civil::DateTime;

use super::{CommandFailure, parsers};
use crate::base::diagnostic::{Diagnostic, report};
use crate::base::files::Files;
use crate::project::hosts::Host;
use crate::project::load::{Choice, Program, Request};
use crate::project::params::Params;
use crate::project::sketch::settings::Settings;
use crate::project::sketch::{Place, Sketch};
use crate::runtime::build::{BuiltSketch, SketchOpener};
use crate::runtime::input::clock::Script;
use crate::runtime::input::recording::{self, Recording};
use crate::runtime::render::Gpu;
use crate::shader::names::{HostTexture, host_texture};

const USUAL_SIZE_PX: [u32; 2] = [1280, 720];

/// How to read a sketch.
#[derive(Args)]
pub struct ReadingOptions {
    /// A folder of Shadertoy's stock media
    #[arg(long, value_name = "DIR")]
    media: Option<PathBuf>,
    /// Another folder to look for included files in
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    includes: Vec<PathBuf>,
    /// Read shaders as this host's, such as isf, glslviewer or wetpaint, and not as they look
    #[arg(long)]
    host: Option<Host>,
}

impl ReadingOptions {
    pub fn request(&self, place: Place) -> Request {
        Request { media: self.media.clone(), includes: self.includes.clone(), host: self.host, ..Request::new(place) }
    }

    /// Asks for every pass and the sound, whether or not the picture needs them, and forgives missing stock media.
    pub fn request_for_everything(&self, path: PathBuf, shader: Option<String>) -> Request {
        Request {
            shader,
            choice: Choice::Everything,
            stand_ins: true,
            with_sound: true,
            ..self.request(Place::Path(path))
        }
    }
}

/// What to take from a sketch, and what to give it.
#[derive(Args)]
pub struct SketchOptions {
    /// The pass to show
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// Which shader of a .json that holds several: its id, title or number
    #[arg(long, value_name = "ID")]
    shader: Option<String>,
    /// Give a parameter a value, such as speed=2 or tint=1,0.5,0
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parsers::assignment)]
    pub assignments: Vec<(String, String)>,
    /// Start in one of the looks of sketch.toml
    #[arg(long, value_name = "NAME")]
    look: Option<String>,
    /// Feed a texture from a picture, a video or a sound, such as u_tex0=photo.jpg
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = parsers::assignment)]
    textures: Vec<(String, String)>,
    /// Put the picture through a preset or another sketch, after the sketch's own effects
    #[arg(long = "effect", value_name = "NAME")]
    effects: Vec<String>,
    #[command(flatten)]
    reading: ReadingOptions,
    /// A sound file to play and to feed iAudio
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
}

impl SketchOptions {
    /// Reads `sketch.toml` ahead of the load, which must be told the size. That load reports any fault in it.
    pub fn settings_at(&self, path: &Path) -> Settings {
        let sketch = Sketch::open(&Place::Path(path.into()), self.shader.as_deref(), &mut Files::default());
        sketch.map(|sketch| sketch.settings).unwrap_or_default()
    }

    /// Returns the parameters of `program`, with the look and the values of the command line.
    pub fn params(&self, program: &Program, warnings: &mut Vec<Diagnostic>) -> Result<Params, CommandFailure> {
        let mut params = Params::default();
        params.reload(&program.params);
        params.choose_look(self.look.as_deref(), &program.sketch.settings).map_err(CommandFailure::CommandLine)?;
        for (name, text) in self.assignments.iter().filter(|(name, _)| !program.compiles_in(name)) {
            params.set_from_text(name, text).map_err(CommandFailure::CommandLine)?;
            warnings.extend(params.find(name).and_then(|param| param.doubt(params.value(param))));
        }
        Ok(params)
    }

    pub fn request(&self, place: Place) -> Request {
        Request {
            shader: self.shader.clone(),
            target: self.target.clone(),
            look: self.look.clone(),
            audio: self.audio.clone(),
            effects: self.effects.clone(),
            parameters: self.assignments.iter().map(|(name, _)| name.clone()).collect(),
            assignments: self.assignments.iter().cloned().collect(),
            textures: self.textures.iter().map(|(name, file)| (name.clone(), file.into())).collect(),
            ..self.reading.request(place)
        }
    }
}

/// Which frames of which sketch to draw, with no window.
#[derive(Args)]
pub struct RunOptions {
    /// A sketch folder, a shader file or another host's .json
    path: PathBuf,
    /// The picture's size in pixels [default: the sketch's canvas, or 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parsers::size)]
    pub size: Option<[u32; 2]>,
    /// How many frames to draw [default: 1; for a clip, the sketch's duration; for a WAV with none, a minute]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// The same, in seconds
    #[arg(long, value_name = "SECONDS", conflicts_with = "frames", value_parser = parsers::length)]
    duration: Option<f64>,
    /// Frames a second
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = parsers::fps)]
    fps: f64,
    /// The first frame's iTime
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = parsers::seconds, allow_negative_numbers = true)]
    time: f64,
    /// iDate at time 0, such as 2024-03-09 or 2024-03-09T18:30:00 [default: 2000-01-01]
    #[arg(long)]
    date: Option<DateTime>,
    /// Pointer, key and parameter events, as JSON Lines
    #[arg(long = "input", value_name = "FILE")]
    pub recording: Option<PathBuf>,
    /// Generate a texture for any stock media that is missing
    #[arg(long)]
    stand_ins: bool,
    #[command(flatten)]
    sketch: SketchOptions,
    #[arg(skip)]
    settings: OnceCell<Settings>,
}

/// A sketch that is ready to draw, with the values that the command line gave it.
pub struct ReadySketch {
    pub gpu: Gpu,
    pub sketch: BuiltSketch,
    pub params: Params,
}

impl RunOptions {
    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| self.sketch.settings_at(&self.path))
    }

    pub fn size_px(&self) -> [u32; 2] {
        self.size.or_else(|| self.settings().canvas_px()).unwrap_or(USUAL_SIZE_PX)
    }

    pub fn script(&self) -> Result<Script, Diagnostic> {
        let mut recording = match &self.recording {
            Some(path) => recording::parse(&Files::default().text(path)?)?,
            None => Recording::default(),
        };
        // `--set` wins over a recording.
        recording.settings.retain(|setting| self.sketch.assignments.iter().all(|(name, _)| *name != setting.name));
        let date = self.date.unwrap_or(Script::default().date);
        Ok(Script { fps: self.fps, start_secs: self.time, date, recording, ..Script::default() })
    }

    pub fn frame_count(&self, script: &Script, usual_secs: f64) -> u32 {
        self.frames.unwrap_or_else(|| script.frames_in(self.duration.unwrap_or(usual_secs)))
    }

    /// Returns the input, such as `iTrail`, that `--target` names in place of a pass.
    pub fn input_name(&self) -> Option<String> {
        let name = self.sketch.target.as_ref()?;
        match host_texture(name)? {
            HostTexture::Previous | HostTexture::Channel => None,
            _ => Some(name.clone()),
        }
    }

    pub fn request(&self) -> Request {
        let mut request = self.sketch.request(Place::Path(self.path.clone()));
        request.stand_ins = self.stand_ins;
        request.picture_px = self.size_px();
        if self.input_name().is_some() {
            request.target = None;
        }
        request
    }

    /// Opens `request` on a device of its own, and prints its warnings.
    pub fn open(&self, request: &Request, script: &Script) -> Result<ReadySketch, CommandFailure> {
        let (builder, sketch) = SketchOpener::default().open_headless(request)?;
        let mut warnings: Vec<Diagnostic> = sketch.warnings().collect();
        let params = self.sketch.params(sketch.program(), &mut warnings)?;
        warnings.extend(script.recording.misfits(&params));
        report(&warnings);
        Ok(ReadySketch { gpu: builder.gpu, sketch, params })
    }
}
