//! Gives each pass one of Shadertoy's tabs, and each texture one of its channels.

use super::misfit;
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::medium::Medium;
use crate::project::hosts::stock;
use crate::project::load::Program;
use crate::project::params::Params;
use crate::project::plan::{Extent, Pass, PassId, PassKind, Read, TextureSource, Wire};
use crate::project::sketch::PassName;
use crate::project::sketch::settings::{Blend, Filter, Format, InputSettings, Wrap};
use crate::shader::names::{CHANNELS, HostTexture};
use crate::shader::{Dimension, Language};

const MOST_BUFFERS: u8 = 4;
const CUBE_SIDE_PX: u32 = 1024;
const KEYBOARD_ID: u32 = 33;

/// The tabs compare in the order in which the site runs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TabKind {
    Sound,
    Buffer(u8),
    Cube,
    Image,
}

impl TabKind {
    pub fn title(self) -> String {
        match self {
            Self::Sound => "Sound".into(),
            Self::Buffer(index) => format!("Buffer {}", char::from(b'A' + index)),
            Self::Cube => "Cube A".into(),
            Self::Image => "Image".into(),
        }
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Self::Sound => "sound",
            Self::Buffer(_) => "buffer",
            Self::Cube => "cubemap",
            Self::Image => "image",
        }
    }

    /// The site's API has this number for the tab's output.
    pub fn id(self) -> u32 {
        match self {
            Self::Sound => 38,
            Self::Buffer(index) => 257 + u32::from(index),
            Self::Cube => 41,
            Self::Image => 37,
        }
    }
}

pub struct SiteTab<'a> {
    pub kind: TabKind,
    /// The tab that only copies a buffer to the screen has no pass.
    pub pass: Option<(&'a Pass, &'a Program)>,
    pub channels: Vec<Channel>,
}

pub struct Channel {
    /// This is the texture's name in the shader.
    pub name: String,
    pub number: usize,
    pub id: u32,
    pub type_name: &'static str,
    pub address: String,
    pub filter: &'static str,
    pub wrap: &'static str,
    pub is_flipped: bool,
    pub is_srgb: bool,
}

impl Channel {
    fn new(name: &str, type_name: &'static str, id: u32, address: String) -> Self {
        Self {
            name: name.into(),
            number: 0,
            id,
            type_name,
            address,
            filter: "nearest",
            wrap: "clamp",
            is_flipped: true,
            is_srgb: false,
        }
    }

    fn of_tab(name: &str, kind: TabKind) -> Self {
        let preview = match kind {
            TabKind::Buffer(index) => format!("buffer0{index}"),
            _ => "cubemap00".into(),
        };
        Self {
            is_flipped: kind != TabKind::Cube,
            ..Self::new(name, kind.type_name(), kind.id(), format!("/media/previz/{preview}.png"))
        }
    }
}

/// The Image tab comes first. Everything that does not fit is reported at once.
pub fn tabs<'a>(program: &'a Program, params: &Params) -> Result<Vec<SiteTab<'a>>, Faults> {
    let plan = &program.plan;
    let mut faults = sketch_misfits(program, params);
    let mut kinds = Vec::new();
    let mut buffer_count = 0_u8;
    for (id, pass) in plan.passes.iter_enumerated() {
        let is_only_shown = id == program.shown && !pass.has_feedback && !plan.is_read(Wire::Pass(id));
        let kind = match pass.target() {
            Some(target) if target.dimension == Dimension::Cube => TabKind::Cube,
            _ if is_only_shown => TabKind::Image,
            _ => TabKind::Buffer(buffer_count.min(MOST_BUFFERS - 1)),
        };
        if let TabKind::Buffer(_) = kind {
            buffer_count = buffer_count.saturating_add(1);
        } else if kinds.contains(&kind) {
            faults.push(misfit(format!("`{}` is a second cube map", pass.name)));
        }
        faults.extend(pass_misfit(pass, kind).map(|what| misfit(format!("`{}` {what}", pass.name))));
        kinds.push(kind);
    }
    if buffer_count > MOST_BUFFERS {
        faults.push(
            misfit(format!("the sketch needs {buffer_count} buffers")).note(format!("the site has {MOST_BUFFERS}")),
        );
    }
    if !faults.is_empty() {
        return Err(Faults(faults));
    }

    let kind_of = |id: PassId| kinds[usize::from(id)];
    let mut tabs: Vec<_> =
        plan.passes.iter_enumerated().map(|(id, pass)| tab(pass, kind_of(id), program, &kind_of)).collect();
    if kind_of(program.shown) != TabKind::Image {
        let channels = vec![Channel::of_tab(CHANNELS[0], kind_of(program.shown))];
        tabs.push(Ok(SiteTab { kind: TabKind::Image, pass: None, channels }));
    }
    if let Some(synth) = &program.synth {
        let pass = &synth.plan.passes[synth.shown];
        if pass.code.language() == Language::Wgsl || synth.plan.passes.len() > 1 {
            return Err(misfit(format!("`{}` is WGSL or reads another pass", pass.name)).into());
        }
        tabs.push(tab(pass, TabKind::Sound, synth, &|_| TabKind::Sound));
    }
    let mut tabs = Faults::gather(tabs)?;
    tabs.sort_by_key(|tab| tab.kind != TabKind::Image);
    Ok(tabs)
}

fn sketch_misfits(program: &Program, params: &Params) -> Vec<Diagnostic> {
    let plan = &program.plan;
    let mut faults = Vec::new();
    if plan.parts().any(|part| plan.rate_of(part).is_some()) {
        faults.push(misfit("the sketch has a `rate`"));
    }
    if plan.duration_secs.is_some() {
        faults.push(misfit("the sketch has a `duration`"));
    }
    for param in params.list().iter().filter(|param| params.is_in_motion(param)) {
        faults.push(misfit(format!("`{}` moves by itself", param.name)).note("`--set` gives it one value"));
    }
    faults
}

/// Says what the pass has that its tab cannot.
fn pass_misfit(pass: &Pass, kind: TabKind) -> Option<&'static str> {
    let PassKind::Render { target, draw } = &pass.kind else { return Some("is a compute pass") };
    let (extent, format) = match kind {
        TabKind::Cube => (Extent::Fixed([CUBE_SIDE_PX; 2]), Format::Rgba16f),
        TabKind::Image => (Extent::Scaled(1.0), target.format),
        _ => (Extent::Scaled(1.0), Format::Rgba32f),
    };
    // Half floats only save memory, and nothing counts on their rounding.
    let has_format = target.format == format || target.format == Format::Rgba16f;
    let misfits = [
        (pass.code.language() == Language::Wgsl, "is WGSL"),
        (pass.shader.vertex.is_some(), "has a vertex shader"),
        (!pass.stores.is_empty(), "uses a store"),
        (!pass.outputs.is_empty(), "has several outputs"),
        (pass.extent != extent || pass.formula.is_some(), "has a size of its own"),
        (!has_format, "has a format of its own"),
        (target.start != [0.0; 4], "has a `start` colour"),
        (draw.blend != Blend::None, "blends"),
        (pass.name != pass.file, "is one of several passes in its file"),
    ];
    misfits.into_iter().find(|(applies, _)| *applies).map(|(_, what)| what)
}

fn tab<'a>(
    pass: &'a Pass,
    kind: TabKind,
    program: &'a Program,
    kind_of: &dyn Fn(PassId) -> TabKind,
) -> Result<SiteTab<'a>, Faults> {
    // A texture that already has a channel's name keeps that channel.
    let mut free = (0..CHANNELS.len()).filter(|number| !pass.reads.contains_key(CHANNELS[*number]));
    let mut channels = Vec::new();
    for (name, read) in &pass.reads {
        let own_number = CHANNELS.iter().position(|channel| channel == name);
        if read.wire == Wire::Nothing && own_number.is_some() {
            continue;
        }
        let too_many = || misfit(format!("`{}` reads more than four textures", pass.name));
        let number = own_number.or_else(|| free.next()).ok_or_else(too_many)?;
        let described = channel(name, *read, pass, kind, program, kind_of);
        let described = described.map_err(|what| misfit(format!("`{name}` in `{}` {what}", pass.name)));
        channels.push(described.map(|channel| Channel { number, ..channel }));
    }
    Ok(SiteTab { kind, pass: Some((pass, program)), channels: Faults::gather(channels)? })
}

/// The error says what the texture is that no channel can be.
fn channel(
    name: &str,
    read: Read,
    pass: &Pass,
    kind: TabKind,
    program: &Program,
    kind_of: &dyn Fn(PassId) -> TabKind,
) -> Result<Channel, &'static str> {
    let written = program.sketch.input(&PassName::parse(&pass.name), name);
    let stock =
        written.filter(|_| pass.cadence.effect().is_none()).and_then(|written| stock_channel(name, written.get_ref()));
    let channel = match (read.wire, stock) {
        (Wire::Pass(writer), _) if read.previous == (kind_of(writer) >= kind) => Channel::of_tab(name, kind_of(writer)),
        (Wire::Pass(_), _) => return Err("reads another frame than the order of the tabs gives"),
        (_, Some(stock)) => stock,
        (Wire::Asset(asset), None) => match program.plan.assets[asset].source {
            TextureSource::PerFrame(HostTexture::Keyboard) => {
                Channel::new(name, "keyboard", KEYBOARD_ID, "/presets/tex00.jpg".into())
            }
            TextureSource::PerFrame(_) => return Err("is the pointer's trail"),
            TextureSource::Text { .. } => return Err("is a text"),
            TextureSource::Audio { .. } => return Err("is a sound of your own"),
            _ => return Err("is a picture or a video of your own"),
        },
        (Wire::Store(_) | Wire::Nothing, None) => return Err("has nothing to feed it"),
    };
    let filter = match read.sampling.filter {
        Filter::Linear => "linear",
        Filter::Nearest => "nearest",
        Filter::Mipmap => "mipmap",
    };
    match read.sampling.wrap {
        Wrap::Clamp => Ok(Channel { filter, wrap: "clamp", ..channel }),
        Wrap::Repeat => Ok(Channel { filter, wrap: "repeat", ..channel }),
        Wrap::Mirror => Err("is mirrored at its edges"),
    }
}

/// One of the site's own files goes by its name alone.
fn stock_channel(name: &str, settings: &InputSettings) -> Option<Channel> {
    let file = stock::file_name(settings.stock.as_ref()?);
    let type_name = match Medium::of(&file) {
        _ if settings.cube == Some(true) => "cubemap",
        Some(Medium::Volume) => "volume",
        Some(Medium::Video) => "video",
        Some(Medium::Sound) => "music",
        _ => "texture",
    };
    // The site's `vflip` is what makes a flat picture upright, and here upright is the default.
    let is_flipped = (settings.flip == Some(true)) == (type_name == "cubemap");
    let channel = Channel::new(name, type_name, 0, format!("/media/a/{file}"));
    Some(Channel { is_flipped, is_srgb: settings.srgb == Some(true), ..channel })
}
