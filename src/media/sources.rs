//! Opens the sources that a plan describes. What has not changed since the last time comes back as the same `Arc`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::analysis::Layout;
use super::animation::Animation;
use super::camera::Camera;
use super::clip::Clip;
use super::microphone::Microphone;
use super::pixels::Pixels;
use super::text::{self, Sheet};
use super::track::Track;
use super::{Sound, Video, stand_in};
use crate::base::diagnostic::{Diagnostic, Faults, Severity};
use crate::base::files::{Files, extension};
use crate::project::load::Program;
use crate::project::load::memo::{Memo, Same};
use crate::project::plan::{
    Asset, AssetId, AudioLayout, Extent, ImageFile, SoundSource, StandIn, TextureSource, TiVec,
};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::TextSettings;
use crate::shader::Dimension;

/// This is one asset of a plan, opened.
#[derive(Clone, Debug)]
pub enum OpenTexture {
    Still(Arc<Pixels>),
    /// Text is rasterised for each size that it is shown at.
    Text(Arc<Sheet>, Extent),
    /// The texture has a new frame for each moment.
    Video(Arc<dyn Video>),
    /// The texture is the analysis of a sound, which is in [`OpenMedia::sounds`] unless the sound pass draws it.
    Audio(SoundSource, Layout),
    /// The runtime draws it from the user's input, or is given it.
    Supplied,
    /// It could not be opened, and reads black. A warning says why.
    Absent,
}

/// This is everything that one version of a sketch plays or shows.
#[derive(Clone, Debug, Default)]
pub struct OpenMedia {
    pub textures: TiVec<AssetId, OpenTexture>,
    /// These are the assets of the sound pass's own plan.
    pub synth_textures: TiVec<AssetId, OpenTexture>,
    /// The sound pass is not among these, since it cannot be heard until there is a device to draw it.
    pub sounds: HashMap<SoundSource, Arc<dyn Sound>>,
    pub warnings: Vec<Diagnostic>,
}

/// These are the contents of some files, which compare by address.
type FileVersions = Vec<Same<[u8]>>;

/// A device that failed is remembered too, so that it is not tried again on every save.
type OpenDevice<T> = Result<Arc<T>, Diagnostic>;

/// The opener keeps what it has opened for as long as each new version still asks for it.
#[derive(Default)]
pub struct MediaOpener {
    images: Memo<ImageFile, FileVersions, Arc<Pixels>>,
    stand_ins: Memo<StandIn, (), Arc<Pixels>>,
    silences: Memo<Layout, (), Arc<Pixels>>,
    sheets: Memo<String, (TextSettings, FileVersions), Arc<Sheet>>,
    tracks: Memo<PathBuf, Same<[u8]>, Arc<dyn Sound>>,
    videos: Memo<(PathBuf, bool), (SystemTime, u64), Arc<dyn Video>>,
    microphone: Memo<(), (), OpenDevice<Microphone>>,
    cameras: Memo<bool, String, OpenDevice<Camera>>,
}

impl MediaOpener {
    /// `files` are those that `program` was loaded through.
    pub fn open(&mut self, program: &Program, files: &mut Files) -> Result<OpenMedia, Faults> {
        let mut media = OpenMedia::default();
        for voice in &program.voices {
            if let SoundSource::File(path) = &voice.source {
                let track = self.track(path, files).map_err(|fault| fault.at(voice.span.clone()))?;
                media.sounds.insert(voice.source.clone(), track);
            }
        }
        let mut open_all = |assets: &TiVec<AssetId, Asset>| {
            Faults::gather(assets.iter().map(|asset| self.texture(asset, &program.sketch, files, &mut media)))
        };
        let textures = open_all(&program.plan.assets)?;
        let synth_textures = match &program.synth {
            Some(synth) => open_all(&synth.plan.assets)?,
            None => Vec::new(),
        };
        media.textures = textures.into();
        media.synth_textures = synth_textures.into();
        self.close_unused();
        Ok(media)
    }

    fn close_unused(&mut self) {
        self.images.sweep();
        self.stand_ins.sweep();
        self.silences.sweep();
        self.sheets.sweep();
        self.tracks.sweep();
        self.videos.sweep();
        self.microphone.sweep();
        self.cameras.sweep();
    }

    fn texture(
        &mut self,
        asset: &Asset,
        sketch: &Sketch,
        files: &mut Files,
        media: &mut OpenMedia,
    ) -> Result<OpenTexture, Diagnostic> {
        let located = |fault: Diagnostic| fault.at(asset.span.clone());
        Ok(match &asset.source {
            TextureSource::Image(image) => OpenTexture::Still(self.image(image, files).map_err(located)?),
            TextureSource::StandIn(wanted) => {
                let generate = || Ok::<_, Diagnostic>(Arc::new(stand_in::generate(wanted)));
                OpenTexture::Still(self.stand_ins.get_or_make(*wanted, (), generate)?)
            }
            TextureSource::Text { settings, extent } => {
                OpenTexture::Text(self.sheet(&asset.name, settings, sketch, files)?, *extent)
            }
            TextureSource::Video { path, top_row_first, is_optional } => {
                match self.video(path, *top_row_first, files) {
                    Ok(video) => OpenTexture::Video(video),
                    Err(fault) if *is_optional => media.warn_of(located(fault)),
                    Err(fault) => return Err(located(fault)),
                }
            }
            TextureSource::Camera { device, top_row_first } => {
                let open = || Ok::<_, Diagnostic>(Camera::open(device, *top_row_first).map(Arc::new));
                match self.cameras.get_or_make(*top_row_first, device.clone(), open)? {
                    Ok(camera) => OpenTexture::Video(camera),
                    Err(fault) => media.warn_of(fault),
                }
            }
            TextureSource::Audio { sound, layout } => self.audio(sound.as_ref(), *layout, media)?,
            TextureSource::PerFrame(_) | TextureSource::Outside => OpenTexture::Supplied,
        })
    }

    fn image(&mut self, image: &ImageFile, files: &mut Files) -> Result<Arc<Pixels>, Diagnostic> {
        let contents = image.paths.iter().map(|path| files.bytes(path)).collect::<Result<Vec<_>, _>>()?;
        let versions = contents.iter().cloned().map(Same).collect();
        self.images.get_or_make(image.clone(), versions, || decode_image(image, &contents).map(Arc::new))
    }

    fn sheet(
        &mut self,
        name: &str,
        settings: &TextSettings,
        sketch: &Sketch,
        files: &mut Files,
    ) -> Result<Arc<Sheet>, Diagnostic> {
        let fonts = text::font_files(sketch, settings, files)?;
        let versions = fonts.iter().flatten().cloned().map(Same).collect();
        let shape = || Sheet::new(sketch, settings, &fonts).map(Arc::new);
        self.sheets.get_or_make(name.into(), (settings.clone(), versions), shape)
    }

    fn track(&mut self, path: &Path, files: &mut Files) -> Result<Arc<dyn Sound>, Diagnostic> {
        let bytes = files.bytes(path)?;
        let decode = || Ok(Arc::new(Track::decode(path, bytes.clone())?) as Arc<dyn Sound>);
        self.tracks.get_or_make(path.into(), Same(bytes.clone()), decode)
    }

    fn video(&mut self, path: &Path, top_row_first: bool, files: &mut Files) -> Result<Arc<dyn Video>, Diagnostic> {
        let version = files.stamp(path)?;
        self.videos.get_or_make((path.into(), top_row_first), version, || match &*extension(path) {
            "gif" => Ok(Arc::new(Animation::decode(path, &files.bytes(path)?, top_row_first)?) as Arc<dyn Video>),
            _ => Ok(Arc::new(Clip::open(path, top_row_first)?)),
        })
    }

    fn audio(
        &mut self,
        sound: Option<&SoundSource>,
        layout: AudioLayout,
        media: &mut OpenMedia,
    ) -> Result<OpenTexture, Diagnostic> {
        let layout = match layout {
            AudioLayout::Bytes => Layout::Bytes,
            AudioLayout::Floats => Layout::Floats,
        };
        match sound {
            Some(SoundSource::Microphone) => {
                let open = || Ok::<_, Diagnostic>(Microphone::open().map(Arc::new));
                match self.microphone.get_or_make((), (), open)? {
                    Ok(microphone) => {
                        media.sounds.insert(SoundSource::Microphone, microphone);
                        return Ok(OpenTexture::Audio(SoundSource::Microphone, layout));
                    }
                    Err(fault) => drop(media.warn_of(fault)),
                }
            }
            Some(sound) => return Ok(OpenTexture::Audio(sound.clone(), layout)),
            None => {}
        }
        let silence = || layout.pixels(None, 0.0).map(Arc::new);
        self.silences.get_or_make(layout, (), silence).map(OpenTexture::Still)
    }
}

impl OpenMedia {
    /// Turns a fault into a warning, and returns the texture that is left.
    fn warn_of(&mut self, fault: Diagnostic) -> OpenTexture {
        if self.warnings.iter().all(|known| known.message != fault.message) {
            self.warnings.push(Diagnostic { severity: Severity::Warning, ..fault });
        }
        OpenTexture::Absent
    }
}

fn decode_image(image: &ImageFile, contents: &[Arc<[u8]>]) -> Result<Pixels, Diagnostic> {
    let path = &image.paths[0];
    let mut pixels = match image.dimension {
        Dimension::Flat | Dimension::Layers => Pixels::image(path, &contents[0], image.top_row_first)?,
        Dimension::Volume => Pixels::volume(path, &contents[0])?,
        Dimension::Cube => {
            // A cube's faces run from the top down, and turning it over exchanges its top and bottom.
            let order = if image.top_row_first { [0, 1, 3, 2, 4, 5] } else { [0, 1, 2, 3, 4, 5] };
            let mut faces = Vec::new();
            for face in order {
                faces.push(Pixels::image(&image.paths[face], &contents[face], !image.top_row_first)?);
            }
            Pixels::cube(path, &faces)?
        }
    };
    if image.is_red_only {
        pixels = pixels.red_only();
    }
    if image.is_srgb {
        pixels = pixels.linear();
    }
    Ok(pixels)
}
