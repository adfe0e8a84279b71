//! What to load, and from where.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::base::files::Drafts;
use crate::project::sketch::Place;
use crate::project::sketch::settings::Host;

/// Which pass to show when none is named and none is called `image`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The most recently saved one that no other reads.
    Newest,
    /// The one that no other reads; it is a fault if there are several.
    Only,
    /// Any, with every pass loaded whether or not it is connected.
    Everything,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub place: Place,
    /// Picks from a `.json` that holds several shaders.
    pub shader: Option<String>,
    pub target: Option<String>,
    pub choice: Choice,
    /// The first place to look for stock media.
    pub media: Option<PathBuf>,
    /// Whether missing stock media, or a video that cannot be played, is a warning and not a fault.
    pub stand_ins: bool,
    /// Files that feed the textures of these names, in place of whatever did.
    pub textures: BTreeMap<String, PathBuf>,
    /// The program that embeds the sketch supplies the textures of these names.
    pub outside_textures: BTreeSet<String>,
    /// Takes the place of recognising each file's host.
    pub host: Option<Host>,
    /// Where else to look for included files.
    pub includes: Vec<PathBuf>,
    /// For a host that writes the picture's size into its shaders.
    pub picture_px: [u32; 2],
    /// A sound file to play in place of the sketch's own.
    pub audio: Option<PathBuf>,
    /// Whether to load the soundtrack even if no pass reads it.
    pub with_sound: bool,
    pub microphone: bool,
    /// The camera to turn on; empty for the first.
    pub camera: Option<String>,
    pub drafts: Drafts,
}

impl Request {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            shader: None,
            target: None,
            choice: Choice::Only,
            media: None,
            stand_ins: false,
            textures: BTreeMap::new(),
            outside_textures: BTreeSet::new(),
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
        (&self.place, &self.shader) == (&other.place, &other.shader)
    }
}
