//! How a sketch is opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::project::load::Request;
use crate::runtime::render::Gpu;

/// These are the choices that are made when a sketch is opened. The default has the sketch open a device of its own.
#[derive(Clone, Default)]
pub struct Options {
    pub(crate) gpu: Option<Gpu>,
    pub(crate) outside_textures: BTreeMap<String, wgpu::Texture>,
    pub(crate) history_bytes: u64,
    target: Option<String>,
    look: Option<String>,
    texture_files: BTreeMap<String, PathBuf>,
    include_folders: Vec<PathBuf>,
    media_folder: Option<PathBuf>,
    audio: Option<PathBuf>,
    effects: Vec<String>,
}

impl Options {
    /// A sketch uses each of these features if its device has it, and runs without any of them.
    pub const FEATURES: wgpu::Features = Gpu::OPTIONAL_FEATURES;

    /// Draws on your device, so that [`Player::texture`](super::Player::texture) can be used in your own passes.
    pub fn device(mut self, adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        self.gpu = Some(Gpu::adopt(adapter.clone(), device.clone(), queue.clone()));
        self
    }

    /// Feeds the sketch's texture called `name` from one of yours, which is read again for every frame.
    ///
    /// It must be a 2D float texture of the same device with `TEXTURE_BINDING`, and its first row is the top.
    pub fn texture(mut self, name: &str, texture: &wgpu::Texture) -> Self {
        self.outside_textures.insert(name.into(), texture.clone());
        self
    }

    /// Feeds the sketch's texture called `name` from a picture, a video or a sound, as `--texture` does.
    pub fn texture_file(mut self, name: &str, path: impl Into<PathBuf>) -> Self {
        self.texture_files.insert(name.into(), path.into());
        self
    }

    /// Shows this pass, as `--target` does.
    pub fn target(mut self, pass: &str) -> Self {
        self.target = Some(pass.into());
        self
    }

    /// Starts in one of the sketch's looks, as `--look` does.
    pub fn look(mut self, name: &str) -> Self {
        self.look = Some(name.into());
        self
    }

    /// Looks for included files in this folder too, as `-I` does.
    pub fn include_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.include_folders.push(folder.into());
        self
    }

    /// Looks for Shadertoy's stock media in this folder first, as `--media` does.
    pub fn media_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.media_folder = Some(folder.into());
        self
    }

    /// Feeds `iAudio` from this sound file, as `--audio` does.
    pub fn audio(mut self, path: impl Into<PathBuf>) -> Self {
        self.audio = Some(path.into());
        self
    }

    /// Puts the picture through a preset or another sketch, as `--effect` does.
    pub fn effect(mut self, source: &str) -> Self {
        self.effects.push(source.into());
        self
    }

    /// Keeps the past in this much memory, so that it can be gone back to. By default none is kept.
    pub fn history_bytes(mut self, bytes: u64) -> Self {
        self.history_bytes = bytes;
        self
    }

    pub(crate) fn request(&self, path: &Path, picture_px: [u32; 2]) -> Request {
        Request {
            picture_px,
            target: self.target.clone(),
            look: self.look.clone(),
            textures: self.texture_files.clone(),
            outside_textures: self.outside_textures.keys().cloned().collect(),
            includes: self.include_folders.clone(),
            media: self.media_folder.clone(),
            audio: self.audio.clone(),
            effects: self.effects.clone(),
            ..Request::path(path)
        }
    }
}
