//! What the panels are shown, and what they ask for.

use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::export::Job;
use crate::project::load::{Program, Request};
use crate::project::params::Params;
use crate::project::plan::{PassId, Wire};
use crate::project::sketch::Place;
use crate::project::sketch::settings::Format;
use crate::runtime::input::{Action, Moment};
use crate::runtime::inspect::{Findings, PlaneRef, Queries, Spot};
use crate::runtime::render::{Contents, NamedResource, TextureDesc};
use crate::shader::storage::BufferLayout;
use crate::studio::control::Bindings;
use crate::studio::editor::Documents;

pub struct Model<'a> {
    pub title: String,
    pub request: &'a Request,
    pub program: &'a Program,
    pub params: &'a Params,
    pub surfaces: Vec<SurfaceInfo>,
    pub findings: &'a Findings,
    pub documents: &'a Documents,
    pub bindings: &'a Bindings,
    pub playback: Playback,
    pub activity: Activity<'a>,
    pub faults: Vec<&'a Diagnostic>,
    pub warnings: &'a [Diagnostic],
    /// The outcome of something that the user just did.
    pub message: Option<&'a str>,
}

/// What is going on besides the picture.
#[derive(Default)]
pub struct Activity<'a> {
    pub is_muted: bool,
    pub is_recording: bool,
    /// The last recording, and its length in seconds.
    pub performance: Option<(&'a Path, f64)>,
    pub export: Option<ExportProgress>,
    pub osc: Option<SocketAddr>,
    /// An [`Answer`] is wanted about unsaved text.
    pub is_leaving: bool,
    /// Sketches that were open before, newest first.
    pub recent: &'a [PathBuf],
}

#[derive(Clone, Copy)]
pub struct ExportProgress {
    /// From 0 to 1.
    pub done: f64,
    pub spent: Duration,
}

#[derive(Default)]
pub struct Playback {
    pub paused: bool,
    pub moment: Option<Moment>,
    pub frames_per_sec: f64,
    /// The frames that can be gone back to.
    pub past: Option<RangeInclusive<u32>>,
    pub seeking: Option<u32>,
    pub reload_took: Option<Duration>,
    /// Nothing is being drawn, because nothing would change.
    pub is_still: bool,
    pub size_px: [u32; 2],
    pub scale: Scale,
    pub max_fps: Option<f64>,
}

/// The sketch's size as a share of the room that the window has for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Fixed(f64),
    /// As large as keeps the frame rate up.
    Automatic,
}

impl Default for Scale {
    fn default() -> Self {
        Self::Fixed(1.0)
    }
}

#[derive(Clone, Debug)]
pub struct SurfaceInfo {
    pub name: String,
    pub wire: Wire,
    pub desc: TextureDesc,
    pub has_previous: bool,
    /// A storage buffer's type and its size in bytes.
    pub table: Option<(Arc<BufferLayout>, u64)>,
}

impl From<&NamedResource> for SurfaceInfo {
    fn from(resource: &NamedResource) -> Self {
        let (desc, table) = match &resource.contents {
            Contents::Texture { current, .. } => (current.desc, None),
            Contents::Buffer { buffer, layout } => {
                (TextureDesc::flat([1, 1], Format::Rgba8), Some((layout.clone(), buffer.size())))
            }
        };
        Self {
            name: resource.name.clone(),
            wire: resource.wire,
            desc,
            has_previous: resource.previous().is_some(),
            table,
        }
    }
}

impl SurfaceInfo {
    pub fn pass(&self) -> Option<PassId> {
        self.wire.pass()
    }

    pub fn size_px(&self, level: u32) -> [u32; 2] {
        let [width, height, _] = self.desc.size_at(level);
        [width, height]
    }

    /// Without the name of the file that it is a further pass of.
    pub fn short_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    pub fn bytes(&self) -> u64 {
        self.table.as_ref().map_or(self.desc.bytes() << u8::from(self.has_previous), |(_, bytes)| *bytes)
    }

    /// Such as `640×360 rgba32f`.
    pub fn summary(&self) -> String {
        if let Some((layout, bytes)) = &self.table {
            return format!("buffer of {}", layout.rows(*bytes));
        }
        let [width, height, depth] = self.desc.size;
        let depth = if depth > 1 { format!("×{depth}") } else { String::new() };
        format!("{width}×{height}{depth} {}", self.desc.format)
    }
}

impl Model<'_> {
    pub fn surface(&self, name: &str) -> Option<&SurfaceInfo> {
        self.surfaces.iter().find(|surface| surface.name == name)
    }

    pub fn shown(&self) -> Option<&SurfaceInfo> {
        self.surfaces.iter().find(|surface| surface.pass() == Some(self.program.shown))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePause,
    StepForward,
    StepBack,
    Seek(u32),
    Restart,
    Open(Place),
    /// Nothing goes back to the usual rule.
    ShowPass(Option<String>),
    PickShader(String),
    /// Of a preset, or else of the running sketch.
    Copy {
        preset: Option<String>,
        folder: PathBuf,
    },
    SetParam(String, Vec<f64>),
    SetScale(Scale),
    SetMaxFps(Option<f64>),
    SaveParams(PathBuf),
    SaveExr(PlaneRef),
    Hunt(Spot),
    /// Binds the next control that moves to this slot; nothing stops waiting.
    Learn(Option<String>),
    Forget(String),
    ToggleMute,
    ToggleMicrophone,
    ToggleCamera,
    Screenshot,
    ToggleRecording,
    Export {
        job: Box<Job>,
        performance: Option<PathBuf>,
    },
    CancelExport,
    Edit(Edit),
    Leave(Answer),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Change {
        shown: Arc<SourceFile>,
        text: String,
        is_typed: bool,
    },
    Open(PathBuf),
    Create(PathBuf),
    SaveAll,
    /// Saves over a change on disk.
    Overwrite(PathBuf),
    Revert(PathBuf),
    /// Opens a line in the user's own editor.
    Elsewhere(PathBuf, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Save,
    Discard,
    Stay,
}

#[derive(Debug, Default)]
pub struct Output {
    pub commands: Vec<Command>,
    /// For the sketch.
    pub actions: Vec<Action>,
    pub queries: Queries,
    pub picture_px: [u32; 2],
    pub fullscreen: Option<bool>,
}
