//! Descriptions of the textures that no pass draws, and of the sounds that a sketch plays.

use std::path::PathBuf;

use super::{Extent, MaterialTexture};
use crate::base::diagnostic::Span;
use crate::project::sketch::settings::TextSettings;
use crate::shader::Dimension;
use crate::shader::names::HostTexture;

/// An asset is a texture that no pass draws.
#[derive(Clone, Debug)]
pub struct Asset {
    pub name: String,
    pub source: TextureSource,
    /// Its `iChannelResolution` reads zero.
    pub hides_size: bool,
    /// A fault in opening it points here.
    pub span: Option<Span>,
}

/// The span is left out, since it moves with every edit above it.
impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.source == other.source && self.hides_size == other.hides_size
    }
}

/// This says where an asset's texels come from. `media::sources` opens each kind.
#[derive(Clone, Debug, PartialEq)]
pub enum TextureSource {
    Image(ImageFile),
    StandIn(StandIn),
    /// Each part of a model is drawn with its own material's picture.
    Material(MaterialTexture),
    Text {
        settings: TextSettings,
        extent: Extent,
    },
    Video {
        path: PathBuf,
        top_row_first: bool,
        /// A video that cannot be played is a warning and reads black.
        is_optional: bool,
    },
    /// An empty name means the first camera.
    Camera {
        device: String,
        top_row_first: bool,
    },
    /// The texture is the spectrum and the waveform of a sound, or of silence.
    Audio {
        sound: Option<SoundSource>,
        layout: AudioLayout,
    },
    /// The runtime draws this built-in texture on each frame, from the user's input.
    PerFrame(HostTexture),
    /// The program that embeds the sketch supplies the texture, by the asset's name.
    Outside,
}

impl TextureSource {
    /// Returns whether the texture is a picture, which can be turned upside down.
    pub fn is_picture(&self) -> bool {
        matches!(self, Self::Image(_) | Self::StandIn(_) | Self::Video { .. } | Self::Camera { .. })
    }

    /// Returns whether the texture can change with no input from the user.
    pub fn changes_with_time(&self) -> bool {
        matches!(self, Self::Video { .. } | Self::Camera { .. } | Self::Audio { sound: Some(_), .. } | Self::Outside)
    }
}

/// This describes a picture, a cube map or a volume in files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImageFile {
    /// A cube map has six, in the order +X, -X, +Y, -Y, +Z, -Z. Anything else has one.
    pub paths: Vec<PathBuf>,
    pub dimension: Dimension,
    pub top_row_first: bool,
    /// Its colours are turned into linear light.
    pub is_srgb: bool,
    /// It holds numbers and not colours, so its colour profile is ignored.
    pub is_data: bool,
    /// It reads as a one-channel texture does.
    pub is_red_only: bool,
    /// It is one of Shadertoy's own, which must not be passed on.
    pub is_stock: bool,
}

/// A stand-in is a generated texture that takes the place of a missing file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StandIn {
    pub pattern: Pattern,
    /// These are the width, the height, and the faces or slices.
    pub size: [u32; 3],
    pub dimension: Dimension,
    pub top_row_first: bool,
    pub is_srgb: bool,
    pub is_red_only: bool,
}

/// A pattern is what a stand-in shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Noise,
    Veins,
    Chequerboard,
    /// A landscape has flat colours, edges and a right way up, for a filter to work on.
    Landscape,
}

/// This says where a sound comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SoundSource {
    File(PathBuf),
    /// The sketch's sound pass draws it.
    Pass,
    Microphone,
}

/// This says how a sound is laid out in a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AudioLayout {
    /// One row has the lower half of the spectrum as bytes, and the row above it has the waveform.
    Bytes,
    /// Each bin has its level, its decibels, its raw magnitude, and a sample of the waveform.
    Floats,
}
