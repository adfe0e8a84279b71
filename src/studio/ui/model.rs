//! What the panels are shown, and what they ask for.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::shortcuts::Shortcut;
use super::{
    EffectCommand, EffectPreview, ExportSource, MotionCommand, ProjectCommand, RecentSketch, SetCommand, SetState,
    TimeCommand, TimeState,
};
use crate::base::diagnostic::{Diagnostic, Severity, SourceFile};
use crate::export::ExportJob;
use crate::project::load::{Program, Request};
use crate::project::params::Params;
use crate::project::plan::{PassId, Wire};
use crate::project::sketch::settings::Format;
use crate::project::sketch::{PICTURE_PASS, Place};
use crate::publish::PublishJob;
use crate::runtime::input::{Action, Moment};
use crate::runtime::inspect::{Findings, Look, Pick, PlaneRef, Queries};
use crate::runtime::live::RepaintState;
use crate::runtime::render::{Contents, Gpu, NamedResource, TextureDesc};
use crate::shader::storage::BufferLayout;
use crate::studio::unsaved::UnsavedWork;
use crate::studio::unsaved::journal::{Leftover, Record};

/// All that the panels can see on one frame.
pub struct Model<'a> {
    pub title: String,
    pub request: &'a Request,
    /// This is the last version that compiled.
    pub program: &'a Program,
    pub params: &'a Params,
    pub resources: Vec<ResourceInfo>,
    pub findings: &'a Findings,
    pub work: &'a UnsavedWork,
    pub playback: PlayState,
    pub activity: SessionState<'a>,
    pub desktop: &'a Desktop,
    /// These say why the newest text is not running.
    pub faults: &'a [Diagnostic],
    /// These are the warnings and the notes.
    pub remarks: &'a [Diagnostic],
    pub toasts: &'a [Toast],
    /// The workbench fills these two in, since a session knows of no other sketch.
    pub set: SetState,
    pub effect_previews: Vec<EffectPreview>,
}

impl Model<'_> {
    pub fn resource(&self, name: &str) -> Option<&ResourceInfo> {
        self.resources.iter().find(|resource| resource.name == name)
    }

    /// Returns the resource that is the sketch's picture.
    pub fn shown(&self) -> Option<&ResourceInfo> {
        let Program { shown, shown_output, .. } = *self.program;
        self.resources.iter().find(|resource| resource.pass() == Some(shown) && resource.output == shown_output)
    }

    /// The notes include the program's inferences, which are too ordinary for the terminal.
    pub fn remarks_of(&self, severity: Severity) -> impl Iterator<Item = &Diagnostic> {
        self.remarks.iter().chain(&self.program.inferences).filter(move |remark| remark.severity == severity)
    }
}

/// Facts about the machine that the window is on.
#[derive(Clone, Debug)]
pub struct Desktop {
    /// This names the graphics adapter and its back end.
    pub adapter: String,
    pub is_software: bool,
    pub takes_drops: bool,
}

impl Desktop {
    pub fn new(gpu: &Gpu, takes_drops: bool) -> Self {
        let adapter = gpu.adapter.get_info();
        Self {
            adapter: format!("{} ({:?})", adapter.name, adapter.backend),
            is_software: gpu.is_software(),
            takes_drops,
        }
    }
}

/// A message that shows for a few seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toast {
    pub text: String,
    pub is_fault: bool,
    pub until: Instant,
}

/// What is going on besides the picture.
pub struct SessionState<'a> {
    pub is_muted: bool,
    pub is_recording: bool,
    pub performance: Option<&'a Performance>,
    pub export: Option<ExportProgress>,
    pub osc_address: Option<SocketAddr>,
    /// The user wants to leave the sketch, and must give an [`Answer`] about this work.
    pub unsaved_on_leaving: Option<Record>,
    pub leftovers: &'a [Leftover],
    pub is_offering_leftovers: bool,
    /// These sketches were open before, and the newest is first.
    pub recent: &'a [RecentSketch],
}

/// A recording that was made of the open sketch.
#[derive(Clone, Debug)]
pub struct Performance {
    pub path: PathBuf,
    pub length_secs: f64,
}

/// How far an export has come.
#[derive(Clone, Copy)]
pub struct ExportProgress {
    pub done_share: f64,
    pub spent: Duration,
}

/// The state of the transport.
pub struct PlayState {
    pub is_paused: bool,
    /// Nothing is being drawn, because nothing would change.
    pub is_still: bool,
    pub has_sound: bool,
    pub moment: Option<Moment>,
    pub frames_per_sec: f64,
    pub time: TimeState,
    /// A compile has been running for this long, which is long enough to mention.
    pub long_compile: Option<Duration>,
    pub reload_took: Option<Duration>,
    pub size_px: [u32; 2],
    pub scale: Scale,
    pub max_fps: Option<f64>,
    pub repaint: RepaintState,
}

/// The picture's size as a share of the window's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Fixed(f64),
    /// The picture is as large as keeps the frame rate up.
    Automatic,
}

/// What the panels know of a target, an input or a store.
#[derive(Clone, Debug)]
pub struct ResourceInfo {
    pub name: String,
    pub wire: Wire,
    /// This is one of its pass's further targets, and not the pass's own.
    pub output: Option<usize>,
    /// A buffer has no texels, and is described here as having one.
    pub desc: TextureDesc,
    pub has_previous: bool,
    /// A storage buffer has this in place of a picture.
    pub buffer: Option<BufferInfo>,
}

/// The type and the size of a storage buffer.
#[derive(Clone, Debug)]
pub struct BufferInfo {
    pub layout: Arc<BufferLayout>,
    pub bytes: u64,
}

impl From<&NamedResource> for ResourceInfo {
    fn from(resource: &NamedResource) -> Self {
        let (desc, buffer) = match &resource.contents {
            Contents::Texture { current, .. } => (current.desc, None),
            Contents::Buffer { buffer, layout } => {
                let info = BufferInfo { layout: layout.clone(), bytes: buffer.size() };
                (TextureDesc::flat([1, 1], Format::Rgba8), Some(info))
            }
        };
        Self {
            name: resource.name.clone(),
            wire: resource.wire,
            output: resource.output,
            desc,
            has_previous: resource.previous().is_some(),
            buffer,
        }
    }
}

impl ResourceInfo {
    pub fn pass(&self) -> Option<PassId> {
        self.wire.pass()
    }

    /// Returns whether a render pass draws it.
    pub fn is_drawn(&self, model: &Model) -> bool {
        self.pass().and_then(|pass| model.program.plan.passes.get(pass)).is_some_and(|pass| pass.dispatch().is_none())
    }

    /// Returns how the resource is shown until the user chooses. All that is a unit away or more has a depth over 0.9.
    pub fn usual_look(&self) -> Look {
        if self.output.is_some() && self.desc.format == Format::R32f {
            return Look { channels: [true, false, false, false], range: [0.9, 1.0], ..Look::default() };
        }
        Look::default()
    }

    pub fn size_px(&self, level: u32) -> [u32; 2] {
        let [width, height, _] = self.desc.size_at(level);
        [width, height]
    }

    /// Returns the name without that of the file that it is a further pass of.
    ///
    /// An effect's picture keeps its whole name, as does an output that needs its pass's to tell it from another.
    pub fn short_name(&self) -> &str {
        if self.output.is_some() {
            return &self.name;
        }
        self.name.rsplit('/').next().filter(|last| *last != PICTURE_PASS).unwrap_or(&self.name)
    }

    pub fn bytes(&self) -> u64 {
        match &self.buffer {
            Some(buffer) => buffer.bytes,
            None if self.has_previous => 2 * self.desc.bytes(),
            None => self.desc.bytes(),
        }
    }

    /// Returns a text such as `640×360 rgba32f`.
    pub fn summary(&self) -> String {
        if let Some(buffer) = &self.buffer {
            return format!("buffer of {}", buffer.layout.rows(buffer.bytes));
        }
        let [width, height, depth] = self.desc.size;
        let depth = if depth > 1 { format!("×{depth}") } else { String::new() };
        format!("{width}×{height}{depth} {}", self.desc.format)
    }
}

/// Something that the panels ask the session to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    TogglePause,
    StepForward,
    StepBack,
    Seek(u32),
    Restart,
    Time(TimeCommand),
    SetScale(Scale),
    SetMaxFps(Option<f64>),
    ToggleMute,
    ToggleMicrophone,
    ToggleCamera,

    Open(Place),
    Project(ProjectCommand),
    /// This shows another pass of the folder, or with `None` the usual one.
    ShowPass(Option<String>),
    PickShader(String),
    CopyPreset {
        preset: String,
        folder: PathBuf,
    },
    /// This writes the running preset or `.json` to a folder, with the unsaved work, and carries on there.
    CopyRunning {
        folder: PathBuf,
    },
    Quit,
    Answer(Answer),
    Recover(Recover),

    Edit(Edit),
    SetParam {
        name: String,
        value: Vec<f64>,
    },
    Motion(MotionCommand),
    Effect(EffectCommand),
    /// This binds the next control that moves to a slot.
    Learn(String),
    StopLearning,
    Unbind(String),
    /// This saves the text and the controls.
    Save,
    KeepDropped,
    /// This stops offering to keep the dropped files, which stay in use.
    ForgetDropped,

    ToggleRepainting,
    Hunt(Pick),
    SaveExr(PlaneRef),
    Screenshot,
    ToggleRecording,
    Export {
        job: Box<ExportJob>,
        source: ExportSource,
    },
    Publish(Box<PublishJob>),
    CancelExport,
}

/// Something to do to a file's text.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// The user saw `shown`, and made it `text`.
    Change {
        shown: Arc<SourceFile>,
        text: String,
        gesture: Gesture,
    },
    Open(PathBuf),
    Create(PathBuf),
    /// This fails if anything has the new name.
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
    /// This moves a file to where [`Edit::Restore`] can bring it back from.
    Delete(PathBuf),
    /// This takes the path that a deleted file has been moved to.
    Restore(PathBuf),
    /// This saves over a change on disk.
    Overwrite(PathBuf),
    Revert(PathBuf),
    /// This opens a line in the user's own editor.
    OpenElsewhere {
        path: PathBuf,
        line: usize,
    },
}

/// How a text was changed. A dragged number runs at once, and typing when the keys rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Typing,
    Dragging,
}

/// What to do with unsaved work when the sketch is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Save,
    Discard,
    Stay,
}

/// What to do about the work that earlier windows left. An index is into [`SessionState::leftovers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recover {
    Offer,
    Restore(usize),
    Discard(usize),
    Later,
}

/// All that the panels ask for on one frame.
#[derive(Debug, Default)]
pub struct PanelOutput {
    pub commands: Vec<Command>,
    pub set_commands: Vec<SetCommand>,
    pub wants_effect_previews: bool,
    /// These are the pointer and the keys, for the sketch.
    pub actions: Vec<Action>,
    pub queries: Queries,
    /// Buttons have asked for these actions, which the panels themselves run before the pass ends.
    pub(super) shortcuts: Vec<Shortcut>,
}

impl PanelOutput {
    pub fn ask(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub fn ask_set(&mut self, command: SetCommand) {
        self.set_commands.push(command);
    }

    pub(super) fn run(&mut self, shortcut: Shortcut) {
        self.shortcuts.push(shortcut);
    }
}
