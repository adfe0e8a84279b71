//! Pictures and sounds that were dropped on the window, and keeping them in the sketch.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::journal::stored_path;
use super::settings;
use crate::base::diagnostic::Diagnostic;
use crate::base::files::{unused_path, write_aside};
use crate::base::medium::Medium;
use crate::project::hosts::PICTURE_INPUTS;
use crate::project::load::Request;
use crate::project::plan::Plan;
use crate::shader::names::SAME_TEXTURE_PREFIX;

/// Kept files go in this folder of the sketch, where their names cannot be mistaken for a pass's or a texture's.
pub const MEDIA_FOLDER: &str = "media";

/// Copies a file into the sketch in `folder`, unless it is in there already. Returns its path, and its name from there.
pub fn copy_media(path: &Path, folder: &Path) -> Result<(PathBuf, String), Diagnostic> {
    let resolve = |path: &Path| dunce::canonicalize(path).map_err(|cause| Diagnostic::cannot("open", path, cause));
    let folder = resolve(&Path::new(".").join(folder))?;
    let original = resolve(path)?;
    let mut kept = original.clone();
    if !original.starts_with(&folder) {
        let media = folder.join(MEDIA_FOLDER);
        fs::create_dir_all(&media).map_err(|cause| Diagnostic::cannot("create", &media, cause))?;
        kept = unused_path(&media.join(path.file_name().unwrap_or_default()));
        write_aside(&kept, |aside| {
            io::copy(&mut File::open(&original)?, &mut aside.as_file())?;
            Ok(())
        })?;
    }
    let parts: Vec<_> = kept.iter().skip(folder.iter().count()).map(|part| part.to_string_lossy()).collect();
    let source = parts.join("/");
    Ok((kept, source))
}

/// What a dropped file feeds.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum DropUse {
    Textures(Vec<String>),
    Audio,
}

/// Returns the names by which `plan` reads its input picture, in whichever host's words. With none, it is the usual one.
fn picture_inputs(plan: &Plan) -> Vec<String> {
    let is_read = |input: &&str| {
        let mut textures = plan.passes.iter().flat_map(|pass| pass.reads.keys());
        textures.any(|texture| texture.strip_prefix(SAME_TEXTURE_PREFIX).unwrap_or(texture) == *input)
    };
    let read: Vec<String> = PICTURE_INPUTS.into_iter().filter(is_read).map(String::from).collect();
    if read.is_empty() { vec![PICTURE_INPUTS[0].into()] } else { read }
}

/// A file that the sketch uses only until it is closed.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct DroppedFile {
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    pub feeds: DropUse,
}

impl DroppedFile {
    /// Returns `None` for a file that is not a picture, a video or a sound.
    pub fn new(path: &Path, plan: &Plan) -> Option<Self> {
        let feeds = match Medium::of(path)? {
            Medium::Image | Medium::Video => DropUse::Textures(picture_inputs(plan)),
            Medium::Sound => DropUse::Audio,
            Medium::Volume => return None,
        };
        Some(Self { path: path.to_owned(), feeds })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns a sentence such as "photo.jpg feeds iChannel0".
    pub fn describe(&self) -> String {
        match &self.feeds {
            DropUse::Textures(textures) => format!("{} feeds {}", self.name(), textures.join(" and ")),
            DropUse::Audio => format!("{} plays and feeds iAudio", self.name()),
        }
    }

    pub fn feeds_texture(&self, name: &str) -> bool {
        matches!(&self.feeds, DropUse::Textures(textures) if textures.iter().any(|texture| texture == name))
    }

    pub fn takes_the_place_of(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.feeds) == std::mem::discriminant(&other.feeds)
    }

    /// Makes `request` use the file, over whatever the sketch says.
    pub fn add_to(&self, request: &mut Request) {
        match &self.feeds {
            DropUse::Textures(textures) => {
                for texture in textures {
                    request.textures.insert(texture.clone(), self.path.clone());
                }
            }
            DropUse::Audio => {
                request.audio = Some(self.path.clone());
                request.microphone = false;
            }
        }
    }

    /// Leaves it to the sketch to say what feeds these names.
    pub fn remove_from(&self, request: &mut Request) {
        match &self.feeds {
            DropUse::Textures(textures) => request.textures.retain(|texture, _| !textures.contains(texture)),
            DropUse::Audio => request.audio = None,
        }
    }

    /// Copies the file into `folder`, unless it is in there already, and returns what `sketch.toml` should call it.
    pub fn copy_into(&mut self, folder: &Path) -> Result<String, Diagnostic> {
        let (kept, source) = copy_media(&self.path, folder)?;
        // If `sketch.toml` then cannot be written, the next try must not make a second copy.
        self.path = kept;
        Ok(source)
    }

    /// Makes `sketch.toml` feed the same names from `source`.
    pub fn write(&self, document: &mut toml_edit::DocumentMut, source: &str) -> Result<(), &'static str> {
        match &self.feeds {
            DropUse::Textures(textures) => {
                for texture in textures {
                    settings::write_input(document, texture, source)?;
                }
            }
            DropUse::Audio => settings::write_audio(document, source),
        }
        Ok(())
    }
}
