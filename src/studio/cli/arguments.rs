//! The command line's grammar.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use jiff::civil::DateTime;

use crate::export::{DEFAULT_QUALITY, DEFAULT_SHUTTER, Destination};
use crate::project::sketch::presets;
use crate::project::sketch::settings::Host;
use crate::runtime::input::clock::Script;
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::studio::ui::Scale;

/// A live-coding playground for WGSL and GLSL shaders.
///
/// With no command, opens a window on PATH and reloads it on every save.
#[derive(Parser)]
#[command(name = "wetpaint", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Args)]
pub struct Window {
    /// A sketch folder, a shader file or another host's .json [default: ./playground]
    pub path: Option<PathBuf>,
    /// Play a preset
    #[arg(long, value_name = "NAME", conflicts_with = "path")]
    pub preset: Option<String>,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Show the picture alone; errors still show
    #[arg(long)]
    pub no_ui: bool,
    /// Start on the first frame
    #[arg(long)]
    pub paused: bool,
    /// Draw at this share of the window's size, such as 0.5, or `auto` to keep the frame rate up
    #[arg(long, value_name = "SHARE", value_parser = scale, default_value = "1")]
    pub scale: Scale,
    /// Draw no more than this many frames a second
    #[arg(long, value_name = "F", value_parser = fps)]
    pub max_fps: Option<f64>,
    /// GPU memory for going back in time, in MiB
    #[arg(long, value_name = "MIB", default_value_t = (DEFAULT_BUDGET_BYTES >> 20) as u32)]
    pub history: u32,
    /// Feed iAudio from the microphone
    #[arg(long)]
    pub mic: bool,
    /// Feed iWebcam from the first camera, or from this one
    #[arg(long, value_name = "DEVICE", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    pub camera: Option<String>,
    /// Take OSC on this UDP port, from this computer alone unless an address is given
    #[arg(long, value_name = "[ADDRESS:]PORT", value_parser = socket)]
    pub osc: Option<SocketAddr>,
    /// Start with the sound off
    #[arg(long)]
    pub mute: bool,
    #[command(flatten)]
    pub selection: Selection,
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile and wire sketches, with no GPU
    Check {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also translate every pass for Vulkan, Metal and Direct3D
        #[arg(long)]
        all_backends: bool,
        #[command(flatten)]
        reading: Reading,
    },
    /// Draw a sketch to a picture, a sequence, a clip or a sound file, with no window
    Render {
        #[command(flatten)]
        output: Output,
        #[command(flatten)]
        run: Run,
    },
    /// Print one pixel's stored value in the last frame, as JSON
    Probe {
        /// Counted from the bottom left
        #[arg(long, value_name = "X,Y", value_parser = pixel)]
        pixel: [u32; 2],
        /// Also print each value that the pixel computed, and where its first NaN or infinity came from
        #[arg(long)]
        trace: bool,
        #[command(flatten)]
        run: Run,
    },
    /// Start a sketch in a new folder
    New {
        dir: PathBuf,
        #[arg(long, value_name = "NAME", default_value = presets::DEFAULT)]
        preset: String,
    },
    /// List the presets
    Presets,
    /// Turn a Shadertoy or vertexshaderart .json into a sketch folder
    Import { file: PathBuf, dir: PathBuf },
    /// Name the graphics adapter, and say whether ffmpeg, sound and MIDI can be used
    Doctor,
    /// Print a script that completes wetpaint's commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Output {
    /// a.png, .jpg or .exr takes the last frame; out/%04d.png, .gif, .mp4 or .webm every frame; .wav the sound
    #[arg(short, long, value_name = "OUT", value_parser = Destination::parse)]
    pub output: Destination,
    /// Write from this frame on, with the same pixels as a whole run
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub from: u32,
    /// Bits for each channel of a PNG
    #[arg(long, default_value = "8", value_parser = ["8", "16"])]
    pub bits: String,
    /// Keep the picture's alpha, in a PNG or a WebM
    #[arg(long)]
    pub alpha: bool,
    /// For JPEG and video, from 1 to 100
    #[arg(long, value_name = "Q", default_value_t = DEFAULT_QUALITY, value_parser = clap::value_parser!(u8).range(1..=100))]
    pub quality: u8,
    /// Draw N times as large and scale down
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=16))]
    pub supersample: u32,
    /// Average N moments into each frame
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1024))]
    pub motion_blur: u32,
    /// The share of a frame's time that the blur spans
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT_SHUTTER, value_parser = share, requires = "motion_blur")]
    pub shutter: f64,
}

/// How to read a sketch.
#[derive(Args)]
pub struct Reading {
    /// A folder of Shadertoy's stock media
    #[arg(long, value_name = "DIR")]
    pub media: Option<PathBuf>,
    /// Another folder to look for included files in
    #[arg(short = 'I', long = "include", value_name = "DIR")]
    pub includes: Vec<PathBuf>,
    /// Read shaders as this host's, such as isf, glslviewer or wetpaint, and not as they look
    #[arg(long)]
    pub host: Option<Host>,
}

/// What to take from a sketch.
#[derive(Args)]
pub struct Selection {
    /// The pass to show
    #[arg(long, value_name = "NAME")]
    pub target: Option<String>,
    /// Which shader of a .json that holds several: its id, title or number
    #[arg(long, value_name = "ID")]
    pub shader: Option<String>,
    /// Give a parameter a value, such as speed=2 or tint=1,0.5,0
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    pub assignments: Vec<(String, String)>,
    /// Feed a texture from a picture, a video or a sound, such as u_tex0=photo.jpg
    #[arg(long = "texture", value_name = "NAME=FILE", value_parser = assignment)]
    pub textures: Vec<(String, String)>,
    #[command(flatten)]
    pub reading: Reading,
    /// A sound file to play and to feed iAudio
    #[arg(long, value_name = "FILE")]
    pub audio: Option<PathBuf>,
}

#[derive(Args)]
pub struct Run {
    /// A sketch folder, a shader file or another host's .json
    pub path: PathBuf,
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub size: [u32; 2],
    /// How many frames to draw [default: 1, or a minute's for a WAV]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frames: Option<u32>,
    /// The same, in seconds
    #[arg(long, value_name = "SECONDS", conflicts_with = "frames", value_parser = length)]
    pub duration: Option<f64>,
    #[arg(long, value_name = "F", default_value_t = 60.0, value_parser = fps)]
    pub fps: f64,
    /// The first frame's iTime
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = seconds, allow_negative_numbers = true)]
    pub time: f64,
    /// iDate at time 0, such as 2024-03-09 or 2024-03-09T18:30:00 [default: 2000-01-01]
    #[arg(long)]
    pub date: Option<DateTime>,
    /// Pointer, key and parameter events, as JSON Lines
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Generate a texture for any stock media that is missing
    #[arg(long)]
    pub stand_ins: bool,
    #[command(flatten)]
    pub selection: Selection,
}

fn pair(text: &str, separators: &[char]) -> Option<[u32; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &['x', 'X']).filter(|size| !size.contains(&0)).ok_or("expected a size such as 1280x720")
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &[',']).ok_or("expected two whole numbers such as 10,20")
}

fn fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| Script::FPS_RANGE.contains(fps)).ok_or("expected a number from 0.001 to 100000")
}

fn scale(text: &str) -> Result<Scale, &'static str> {
    let share = text.parse().ok().filter(|share| (0.01..=4.0).contains(share));
    share
        .map(Scale::Fixed)
        .or((text == "auto").then_some(Scale::Automatic))
        .ok_or("expected `auto` or a number from 0.01 to 4")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|secs: &f64| secs.is_finite()).ok_or("expected a number of seconds")
}

fn length(text: &str) -> Result<f64, &'static str> {
    seconds(text).ok().filter(|secs| *secs > 0.0).ok_or("expected a number of seconds above 0")
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("expected a number from 0 to 1")
}

fn socket(text: &str) -> Result<SocketAddr, &'static str> {
    let port_alone = text.parse().map(|port: u16| (Ipv4Addr::LOCALHOST, port).into());
    port_alone.or(text.parse()).map_err(|_| "expected a port such as 9000, or an address such as 0.0.0.0:9000")
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.into())).ok_or("expected NAME=VALUE")
}
