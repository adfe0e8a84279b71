//! What to load, and from where.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::base::files::Drafts;
use crate::project::hosts::Host;
use crate::project::plan::SoundSource;
use crate::project::sketch::Place;

/// Which pass to show when none is named and none is called `image`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The most recently saved pass that no other reads is shown.
    Newest,
    /// The pass that no other reads is shown. It is an error if there are several.
    Only,
    /// Any pass is shown, and every pass is loaded whether or not it is connected.
    Everything,
}

/// What a sketch is loaded as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Sketch,
    /// Another sketch's picture takes the place of its sample, as an outside texture called `iChannel0`.
    Effect {
        /// `iAudio` hears this sound, which is the other sketch's.
        hears: Option<SoundSource>,
    },
}

/// Everything that a load depends on, besides the files on disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub place: Place,
    pub role: Role,
    /// The picture goes through these presets or paths, after the effects that `sketch.toml` lists.
    pub effects: Vec<String>,
    /// This picks from a `.json` that holds several shaders.
    pub shader: Option<String>,
    /// This names the pass to show.
    pub target: Option<String>,
    pub choice: Choice,
    /// Stock media is looked for here first.
    pub media: Option<PathBuf>,
    /// Missing stock media, or a video that cannot be played, is a warning and not an error.
    pub stand_ins: bool,
    /// These files feed the textures of these names, in place of whatever did.
    pub textures: BTreeMap<String, PathBuf>,
    /// The program that embeds the sketch supplies the textures of these names.
    pub outside_textures: BTreeSet<String>,
    /// The caller will set the uniforms of these names, so they are parameters even if one is an alias.
    pub parameters: BTreeSet<String>,
    /// These are the values that the command line gives, for the parameters that are compiled in.
    pub assignments: BTreeMap<String, String>,
    /// The caller starts the sketch in this look. Loading reads every look, and chooses none.
    pub look: Option<String>,
    /// Every file is taken as this host's, and none is guessed.
    pub host: Option<Host>,
    /// Included files are also looked for in these folders.
    pub includes: Vec<PathBuf>,
    /// Some hosts write this into their shaders, and the limit on a compute pass's invocations depends on it.
    pub picture_px: [u32; 2],
    /// This sound file plays in place of the sketch's own.
    pub audio: Option<PathBuf>,
    /// The soundtrack is loaded even if no pass reads it.
    pub with_sound: bool,
    pub microphone: bool,
    /// This names the camera to turn on. An empty name means the first.
    pub camera: Option<String>,
    pub drafts: Drafts,
}

impl Request {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            role: Role::Sketch,
            effects: Vec::new(),
            shader: None,
            target: None,
            choice: Choice::Only,
            media: None,
            stand_ins: false,
            textures: BTreeMap::new(),
            outside_textures: BTreeSet::new(),
            parameters: BTreeSet::new(),
            assignments: BTreeMap::new(),
            look: None,
            host: None,
            includes: Vec::new(),
            picture_px: [1280, 720],
            audio: None,
            with_sound: false,
            microphone: false,
            camera: None,
            drafts: Drafts::new(),
        }
    }

    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::new(Place::Path(path.into()))
    }

    pub fn is_same_sketch(&self, other: &Self) -> bool {
        self.place == other.place && self.shader == other.shader
    }
}
