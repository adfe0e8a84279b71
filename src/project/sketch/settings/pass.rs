//! The `[pass.NAME]` and `[storage.NAME]` tables.

use serde::Deserialize;

use super::{Color, Count, Format, Host, Inputs, Positive};
use crate::base::files::extension;
use crate::project::plan::Solid;
use crate::shader::Entry;

/// A `[pass.NAME]` table, or what a host sets for one of its passes.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PassSettings {
    pub host: Option<Host>,
    pub entry: Option<EntryName>,
    pub format: Option<Format>,
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub start: Option<Color>,
    pub resize: Option<Resize>,
    pub inputs: Inputs,
    pub mesh: Option<MeshName>,
    pub cull: Option<Cull>,
    pub mode: Option<Mode>,
    pub count: Option<Count<16_777_216>>,
    pub instances: Option<Count<16_777_216>>,
    pub blend: Option<Blend>,
    pub depth: Option<bool>,
    pub antialias: Option<bool>,
    pub clear: Option<Clear>,
    pub groups: Option<[u32; 3]>,
    pub repeat: Option<Count<1_000_000>>,
    pub once: Option<bool>,
}

impl PassSettings {
    pub fn states_size(&self) -> bool {
        self.scale.is_some() || self.size.is_some()
    }

    /// Returns the keys that say which shapes are drawn and how, and no others.
    pub fn shapes(&self) -> Self {
        let Self { cull, mode, count, instances, depth, antialias, .. } = *self;
        Self { mesh: self.mesh.clone(), cull, mode, count, instances, depth, antialias, ..Self::default() }
    }

    /// Returns the keys that [`Self::shapes`] leaves out.
    pub fn without_shapes(&self) -> Self {
        let Self { mesh, cull, mode, count, instances, depth, antialias, .. } = Self::default();
        Self { mesh, cull, mode, count, instances, depth, antialias, ..self.clone() }
    }

    /// Returns these settings, with whatever they leave unsaid taken from `under`.
    pub fn over(&self, under: &Self) -> Self {
        // Keys that say one thing in different ways go together, or a host's `size` would beat the author's `scale`.
        let sizer = if self.states_size() { self } else { under };
        let states_invocations = self.states_size() || self.count.is_some() || self.groups.is_some();
        let dispatcher = if states_invocations { self } else { under };
        Self {
            host: self.host.or(under.host),
            entry: self.entry.or(under.entry),
            format: self.format.or(under.format),
            scale: sizer.scale,
            size: sizer.size,
            start: self.start.or(under.start),
            resize: self.resize.or(under.resize),
            inputs: self.inputs.clone(),
            mesh: self.mesh.clone().or_else(|| under.mesh.clone()),
            cull: self.cull.or(under.cull),
            mode: self.mode.or(under.mode),
            count: self.count.or(under.count),
            instances: self.instances.or(under.instances),
            blend: self.blend.or(under.blend),
            depth: self.depth.or(under.depth),
            antialias: self.antialias.or(under.antialias),
            clear: self.clear.or(under.clear),
            groups: dispatcher.groups,
            repeat: self.repeat.or(under.repeat),
            once: self.once.or(under.once),
        }
    }
}

/// A `[storage.NAME]` table, or what a host sets for one of its stores.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StorageSettings {
    /// An array that has no length gets this many elements.
    pub count: Option<Count<2_000_000_000>>,
    pub scale: Option<Positive<16>>,
    pub size: Option<[Count<65_536>; 2]>,
    pub layers: Option<Count<2048>>,
}

impl StorageSettings {
    pub fn states_size(&self) -> bool {
        self.count.is_some() || self.scale.is_some() || self.size.is_some()
    }

    /// Returns these settings, with whatever they leave unsaid taken from `under`.
    pub fn over(&self, under: &Self) -> Self {
        let sizer = if self.states_size() { self } else { under };
        Self { layers: self.layers.or(under.layers), ..*sizer }
    }
}

/// The function that a pass starts in, for a file that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryName {
    Main,
    MainImage,
    MainCubemap,
    MainSound,
}

impl From<EntryName> for Entry {
    fn from(name: EntryName) -> Self {
        match name {
            EntryName::Main => Self::Main,
            EntryName::MainImage => Self::MainImage,
            EntryName::MainCubemap => Self::MainCubemap,
            EntryName::MainSound => Self::MainSound,
        }
    }
}

/// What happens to a target's contents when its size changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Resize {
    /// Each texel keeps its exact value and its place from the bottom left.
    #[default]
    Keep,
    Stretch,
}

/// The mesh that a pass draws, as `sketch.toml` names it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum MeshName {
    Shape(Solid),
    /// The path starts at the sketch's folder.
    File(String),
}

impl TryFrom<String> for MeshName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if let Some((_, solid)) = Solid::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(Self::Shape(*solid));
        }
        match extension(&name).as_str() {
            "glb" | "gltf" | "obj" | "ply" => Ok(Self::File(name)),
            _ => Err(r#"expected "sphere", "plane", "cube", "torus", or a .glb, .gltf, .obj or .ply file"#),
        }
    }
}

/// Which triangles are left out, by the side of them that is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

/// The shapes that a vertex pass's vertices make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

/// How a colour is combined with the one under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    None,
    Alpha,
    Premultiplied,
    Add,
    Screen,
    Max,
}

/// What a pass draws over on each frame.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a colour such as [0, 0, 0, 1] or \"#000000\", or false to keep the last frame")]
pub enum Clear {
    /// `true` clears to the pass's `start`, and `false` keeps its last frame.
    Enabled(bool),
    To(Color),
}
