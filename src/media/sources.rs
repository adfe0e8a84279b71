//! Opens the sources that a plan describes. What has not changed since the last time comes back as the same `Arc`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::animation::Animation;
use super::camera::Camera;
use super::clip::Clip;
use super::mesh::{MaterialPictures, Mesh, MeshOpener};
use super::microphone::Microphone;
use super::pixels::Pixels;
use super::text::{self, ShapedText};
use super::track::Track;
use super::{RowOrder, Sound, Video, analysis, picture, stand_in};
use crate::base::diagnostic::{Diagnostic, Faults, Severity};
use crate::base::files::{FileVersion, Files, extension};
use crate::project::load::Program;
use crate::project::load::memo::{Memo, Same};
use crate::project::plan::{
    Asset, AssetId, AudioLayout, Extent, ImageFile, MeshSource, SoundSource, StandIn, TextureSource, TiVec,
};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::TextSettings;

/// One asset of a plan, opened.
#[derive(Clone, Debug)]
pub enum OpenTexture {
    Still(Arc<Pixels>),
    Material(MaterialPictures),
    /// Text is rasterised for each size that it is shown at.
    Text(Arc<ShapedText>, Extent),
    /// The texture has a new frame for each moment.
    Video(Arc<dyn Video>),
    /// The texture is the analysis of a sound, which is in [`OpenMedia::sounds`] unless the sound pass draws it.
    Audio(SoundSource, AudioLayout),
    /// The runtime draws it from the user's input, or is given it.
    Supplied,
    /// It could not be opened, and reads black. A warning says why.
    Absent,
}

/// The meshes that a sketch's passes draw.
pub type OpenMeshes = HashMap<MeshSource, Arc<Mesh>>;

/// Everything that one version of a sketch plays or shows.
#[derive(Clone, Debug, Default)]
pub struct OpenMedia {
    pub textures: TiVec<AssetId, OpenTexture>,
    /// The assets of the sound pass's own plan.
    pub synth_textures: TiVec<AssetId, OpenTexture>,
    pub meshes: OpenMeshes,
    /// The sound pass is not among these, since it cannot be heard until there is a device to draw it.
    pub sounds: HashMap<SoundSource, Arc<dyn Sound>>,
    pub warnings: Vec<Diagnostic>,
}

impl OpenMedia {
    /// Returns a warning for each device that has stopped since it was opened.
    pub fn device_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.sounds.values().filter_map(|sound| sound.device_fault()).map(as_warning)
    }

    fn mention(&mut self, diagnostic: Diagnostic) {
        if self.warnings.iter().all(|known| known.message != diagnostic.message) {
            self.warnings.push(diagnostic);
        }
    }

    /// Returns the texture of a video that the sketch can do without.
    fn video_or_warning(&mut self, opened: Result<Arc<dyn Video>, Diagnostic>) -> OpenTexture {
        match opened {
            Ok(video) => {
                if let Some(note) = video.note() {
                    self.mention(note);
                }
                OpenTexture::Video(video)
            }
            Err(fault) => {
                self.mention(as_warning(fault));
                OpenTexture::Absent
            }
        }
    }
}

fn as_warning(fault: Diagnostic) -> Diagnostic {
    Diagnostic { severity: Severity::Warning, ..fault }
}

/// A device that failed is remembered too, so that it is not tried again on every save.
type OpenDevice<T> = Result<Arc<T>, Diagnostic>;

/// The contents of some files, which compare by address.
type FileContents = Vec<Same<[u8]>>;

/// Keeps what it has opened for as long as each new version of a sketch still asks for it.
#[derive(Default)]
pub struct MediaOpener {
    images: Memo<ImageFile, FileContents, Arc<Pixels>>,
    meshes: MeshOpener,
    stand_ins: Memo<StandIn, (), Arc<Pixels>>,
    silences: Memo<AudioLayout, (), Arc<Pixels>>,
    texts: Memo<String, (TextSettings, FileContents), Arc<ShapedText>>,
    tracks: Memo<PathBuf, FileVersion, Arc<Track>>,
    videos: Memo<(PathBuf, RowOrder), FileVersion, Arc<dyn Video>>,
    microphone: Memo<(), (), OpenDevice<Microphone>>,
    cameras: Memo<RowOrder, String, OpenDevice<dyn Video>>,
}

impl MediaOpener {
    /// `files` are those that `program` was loaded through.
    pub fn open(&mut self, program: &Program, files: &mut Files) -> Result<OpenMedia, Faults> {
        let mut media = OpenMedia::default();
        let sound_passes = program.synth.iter().flat_map(|synth| &synth.plan.passes);
        for used in program.plan.passes.iter().chain(sound_passes).filter_map(|pass| pass.mesh.as_ref()) {
            let mesh = self.meshes.mesh(&used.source, files).map_err(|fault| fault.at(used.span.clone()))?;
            for warning in &mesh.warnings {
                media.mention(warning.clone().at(used.span.clone()));
            }
            media.meshes.insert(used.source.clone(), mesh);
        }
        for voice in &program.voices {
            if let SoundSource::File(path) = &voice.source {
                let track = self.track(path, files).map_err(|fault| fault.at(voice.span.clone()))?;
                media.sounds.insert(voice.source.clone(), track);
            }
        }
        if program.plan.listening.as_ref().is_some_and(|listening| listening.sound == Some(SoundSource::Microphone)) {
            self.audio(Some(&SoundSource::Microphone), AudioLayout::Bytes, &mut media)?;
        }
        let assets = program.plan.assets.iter_enumerated();
        let textures =
            Faults::gather(assets.map(|(id, asset)| self.texture(asset, program.sketch_of(id), files, &mut media)))?;
        let synth_textures = match &program.synth {
            Some(synth) => Faults::gather(
                synth.plan.assets.iter().map(|asset| self.texture(asset, &program.sketch, files, &mut media)),
            )?,
            None => Vec::new(),
        };
        media.textures = textures.into();
        media.synth_textures = synth_textures.into();
        self.close_unused();
        Ok(media)
    }

    fn close_unused(&mut self) {
        self.images.sweep();
        self.meshes.sweep();
        self.stand_ins.sweep();
        self.silences.sweep();
        self.texts.sweep();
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
            TextureSource::Material(wanted) => {
                OpenTexture::Material(self.meshes.pictures(wanted, files).map_err(located)?)
            }
            TextureSource::StandIn(wanted) => {
                let generate = || Ok::<_, Diagnostic>(Arc::new(stand_in::generate(wanted)));
                OpenTexture::Still(self.stand_ins.get_or_make(*wanted, (), generate)?)
            }
            TextureSource::Text { settings, extent } => {
                OpenTexture::Text(self.text(&asset.name, settings, sketch, files)?, *extent)
            }
            TextureSource::Video { path, top_row_first, is_optional } => {
                match self.video(path, RowOrder::new(*top_row_first), files).map_err(located) {
                    Err(fault) if !is_optional => return Err(fault),
                    opened => media.video_or_warning(opened),
                }
            }
            TextureSource::Camera { device, top_row_first } => {
                media.video_or_warning(self.camera(device, RowOrder::new(*top_row_first)))
            }
            TextureSource::Audio { sound, layout } => self.audio(sound.as_ref(), *layout, media)?,
            TextureSource::PerFrame(_) | TextureSource::Outside => OpenTexture::Supplied,
        })
    }

    fn image(&mut self, image: &ImageFile, files: &mut Files) -> Result<Arc<Pixels>, Diagnostic> {
        let contents = image.paths.iter().map(|path| files.bytes(path)).collect::<Result<Vec<_>, _>>()?;
        let inputs = contents.iter().cloned().map(Same).collect();
        self.images.get_or_make(image.clone(), inputs, || picture::decode(image, &contents).map(Arc::new))
    }

    fn text(
        &mut self,
        name: &str,
        settings: &TextSettings,
        sketch: &Sketch,
        files: &mut Files,
    ) -> Result<Arc<ShapedText>, Diagnostic> {
        let fonts = text::font_files(sketch, settings, files)?;
        let inputs = (settings.clone(), fonts.iter().flatten().cloned().map(Same).collect());
        self.texts.get_or_make(name.into(), inputs, || ShapedText::new(sketch, settings, &fonts).map(Arc::new))
    }

    fn track(&mut self, path: &Path, files: &mut Files) -> Result<Arc<Track>, Diagnostic> {
        self.tracks.get_or_make(path.into(), files.version(path)?, || Track::open(path).map(Arc::new))
    }

    fn video(&mut self, path: &Path, row_order: RowOrder, files: &mut Files) -> Result<Arc<dyn Video>, Diagnostic> {
        self.videos.get_or_make((path.into(), row_order), files.version(path)?, || {
            if matches!(&*extension(path), "gif" | "apng")
                && let Some(animation) = Animation::decode(path, &files.bytes(path)?, row_order)?
            {
                return Ok(Arc::new(animation) as Arc<dyn Video>);
            }
            Ok(Arc::new(Clip::open(path, row_order)?))
        })
    }

    fn camera(&mut self, device: &str, row_order: RowOrder) -> OpenDevice<dyn Video> {
        let open = || Camera::shared(device, row_order).map(|camera| camera as Arc<dyn Video>);
        self.cameras.get_or_make(row_order, device.into(), || Ok::<_, Diagnostic>(open()))?
    }

    fn microphone(&mut self) -> OpenDevice<Microphone> {
        self.microphone.get_or_make((), (), || Ok::<_, Diagnostic>(Microphone::open().map(Arc::new)))?
    }

    fn audio(
        &mut self,
        sound: Option<&SoundSource>,
        layout: AudioLayout,
        media: &mut OpenMedia,
    ) -> Result<OpenTexture, Diagnostic> {
        match sound {
            Some(SoundSource::Microphone) => match self.microphone() {
                Ok(microphone) => {
                    media.sounds.insert(SoundSource::Microphone, microphone);
                    return Ok(OpenTexture::Audio(SoundSource::Microphone, layout));
                }
                Err(fault) => media.mention(as_warning(fault)),
            },
            Some(sound) => return Ok(OpenTexture::Audio(sound.clone(), layout)),
            None => {}
        }
        self.silences.get_or_make(layout, (), || Ok(Arc::new(analysis::silence(layout)))).map(OpenTexture::Still)
    }
}
