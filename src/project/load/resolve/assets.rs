//! Describes the files, texts, sounds and devices that textures read. Only a request can turn on a device.

use std::path::{Path, PathBuf};

use super::lookup::{self, Meaning};
use super::{ResolvedTexture, Supplier};
use crate::base::diagnostic::{Diagnostic, Severity, Span};
use crate::base::files::stem;
use crate::base::medium::{Medium, preferred};
use crate::project::hosts::FACE_NAMES;
use crate::project::hosts::stock::StockFile;
use crate::project::load::Role;
use crate::project::load::scan::Catalog;
use crate::project::load::sound::{Sound, SoundOrigin};
use crate::project::plan::{Asset, AudioLayout, Extent, ImageFile, Pattern, SoundSource, StandIn, TextureSource};
use crate::project::sketch::settings::InputSettings;
use crate::project::sketch::{PassName, SOUND_PASS, Sketch};
use crate::shader::names::HostTexture;
use crate::shader::{Dimension, Entry};

/// Describes the asset of one texture, with that texture's settings.
pub struct AssetMaker<'a, 'load> {
    pub catalog: &'a mut Catalog<'load>,
    pub settings: &'a InputSettings,
    pub span: Option<Span>,
}

impl<'a, 'load> AssetMaker<'a, 'load> {
    pub fn new(catalog: &'a mut Catalog<'load>, settings: &'a InputSettings, span: Option<Span>) -> Self {
        Self { catalog, settings, span }
    }

    /// Makes a 2D texture that reads `source`.
    pub fn plain(&self, name: &str, source: TextureSource) -> ResolvedTexture {
        ResolvedTexture { supplier: Supplier::Asset(self.asset(name, source)), ..ResolvedTexture::default() }
    }

    pub fn file(&self, path: &Path) -> ResolvedTexture {
        self.named_file(&stem(path), self.image_file(path))
    }

    pub fn text(&self, name: &str) -> ResolvedTexture {
        let settings = self.catalog.sketch.settings.text[name].clone();
        let extent = Extent::from_settings(settings.scale, settings.size).unwrap_or(Extent::Scaled(1.0));
        self.plain(name, TextureSource::Text { settings, extent })
    }

    /// Makes the texture of a sound's spectrum and waveform.
    pub fn sound(&self, name: &str, sound: Sound) -> ResolvedTexture {
        self.analysis(name, sound, AudioLayout::Bytes)
    }

    pub fn built_in(&mut self, built_in: HostTexture) -> ResolvedTexture {
        let name = lookup::own_name(built_in);
        let texture = match built_in {
            HostTexture::Audio => self.heard(name, AudioLayout::Bytes),
            HostTexture::Spectrum => self.heard(name, AudioLayout::Floats),
            HostTexture::Webcam => self.camera(name),
            // The runtime draws the rest on each frame, so there is nothing to describe but which it is.
            per_frame => self.plain(name, TextureSource::PerFrame(per_frame)),
        };
        ResolvedTexture { built_in: Some(built_in), ..texture }
    }

    /// Makes a texture of one of a host's own files, which may not be on this machine.
    pub fn stock(&mut self, name: &str) -> ResolvedTexture {
        let stock = StockFile::new(name);
        let dimension = self.dimension_of(Path::new(&stock.name));
        let mut texture = match self.find_stock(&stock) {
            Some(path) => {
                let image = ImageFile {
                    is_red_only: stock.has_one_channel(),
                    is_data: true,
                    is_stock: true,
                    ..self.image_file(&path)
                };
                self.named_file(&stock.short_name(), image)
            }
            None => self.missing_stock(&stock, dimension),
        };
        if let Supplier::Asset(asset) = &mut texture.supplier {
            asset.hides_size = StockFile::hides_size(dimension);
        }
        texture
    }

    /// Makes a generated picture for a host's texture that nothing feeds. `missing` is the file that the host would read.
    pub fn placeholder(&self, name: &str, missing: Option<&str>) -> ResolvedTexture {
        let hint = [name, missing.unwrap_or_default()].concat().to_lowercase();
        let (pattern, size) = if hint.contains("noise") {
            (Pattern::Noise, [256, 256, 1])
        } else if hint.contains("checker") {
            (Pattern::Chequerboard, [256, 256, 1])
        } else {
            (Pattern::Landscape, [640, 360, 1])
        };
        let stand_in = StandIn {
            pattern,
            size,
            dimension: Dimension::Flat,
            top_row_first: self.is_flipped(),
            is_srgb: self.settings.srgb == Some(true),
            is_red_only: false,
        };
        let in_place_of = missing.map(|file| format!(" in place of {file}")).unwrap_or_default();
        let warning = Diagnostic::warning(format!("`{name}` shows a generated picture{in_place_of}"))
            .note(format!("put {name}.png beside the shader, or use --texture {name}=FILE"));
        ResolvedTexture {
            supplier: Supplier::Placeholder(self.asset(name, TextureSource::StandIn(stand_in))),
            messages: vec![lookup::with_unreadable_files(warning, self.catalog.sketch, name)],
            ..ResolvedTexture::default()
        }
    }

    fn asset(&self, name: &str, source: TextureSource) -> Asset {
        Asset { name: name.into(), source, hides_size: false, span: self.span.clone() }
    }

    fn is_flipped(&self) -> bool {
        self.settings.flip == Some(true)
    }

    fn dimension_of(&self, path: &Path) -> Dimension {
        if self.settings.cube == Some(true) {
            Dimension::Cube
        } else if Medium::of(path) == Some(Medium::Volume) {
            Dimension::Volume
        } else {
            Dimension::Flat
        }
    }

    fn image_file(&self, path: &Path) -> ImageFile {
        let dimension = self.dimension_of(path);
        ImageFile {
            paths: if dimension == Dimension::Cube { cube_faces(path) } else { vec![path.into()] },
            dimension,
            top_row_first: self.is_flipped(),
            is_srgb: self.settings.srgb == Some(true),
            is_data: self.settings.data == Some(true),
            is_red_only: false,
            is_stock: false,
        }
    }

    /// Makes the texture of a file, which is read as `image` unless its extension says that it is a sound or a video.
    fn named_file(&self, name: &str, image: ImageFile) -> ResolvedTexture {
        let path = image.paths[0].clone();
        match Medium::of(&path) {
            Some(Medium::Sound) => self.sound(name, Sound { origin: SoundOrigin::File(path), span: self.span.clone() }),
            Some(Medium::Video) => {
                let is_optional = self.catalog.request.stand_ins;
                self.plain(name, TextureSource::Video { path, top_row_first: self.is_flipped(), is_optional })
            }
            _ => ResolvedTexture { dimension: image.dimension, ..self.plain(name, TextureSource::Image(image)) },
        }
    }

    fn find_stock(&mut self, stock: &StockFile) -> Option<PathBuf> {
        let folders =
            [self.catalog.request.media.clone(), self.catalog.sketch.media_folder.clone(), StockFile::cache_folder()];
        for folder in folders.into_iter().flatten() {
            let path = folder.join(&stock.name);
            if self.image_file(&path).paths.iter().all(|part| self.catalog.files.exists(part)) {
                return Some(path);
            }
        }
        None
    }

    fn missing_stock(&self, stock: &StockFile, dimension: Dimension) -> ResolvedTexture {
        let name = stock.short_name();
        let missing = stock.missing(dimension, self.catalog.sketch.media_folder.as_deref());
        match Medium::of(&stock.name) {
            Some(Medium::Sound) => return self.silence(&name, AudioLayout::Bytes, missing.notes),
            Some(Medium::Video) => return self.no_video(&name, missing.notes),
            _ => {}
        }
        let message = if self.catalog.request.stand_ins {
            Diagnostic { severity: Severity::Warning, ..missing }.note("a generated texture stands in for it")
        } else {
            missing.note("or pass --stand-ins to use a generated texture in its place")
        };
        let texture = self.plain(&name, TextureSource::StandIn(stock.stand_in(dimension)));
        ResolvedTexture { dimension, messages: vec![message], ..texture }
    }

    /// Makes the texture of whatever the sketch hears: the microphone, its soundtrack, or its only sound file.
    fn heard(&mut self, name: &str, layout: AudioLayout) -> ResolvedTexture {
        if let Role::Effect { hears: sound @ Some(_) } = &self.catalog.request.role {
            return self.plain(name, TextureSource::Audio { sound: sound.clone(), layout });
        }
        if self.catalog.request.microphone {
            return self.plain(name, TextureSource::Audio { sound: Some(SoundSource::Microphone), layout });
        }
        let soundtrack = match soundtrack(self.catalog) {
            Ok(soundtrack) => soundtrack,
            Err(fault) => return ResolvedTexture { messages: vec![fault], ..self.silence(name, layout, Vec::new()) },
        };
        if let Some(sound) = soundtrack {
            return self.analysis(name, sound, layout);
        }
        let Some(path) = only_sound_file(self.catalog.sketch) else {
            let advice = "put one sound file in the folder, or use --audio FILE or --mic";
            return self.silence(name, layout, vec![advice.into()]);
        };
        let inference = Diagnostic::note_only(format!("`{name}` hears {}, the only sound file", path.display()));
        let sound = Sound { origin: SoundOrigin::File(path.clone()), span: None };
        ResolvedTexture { inferences: vec![inference.at(self.span.clone())], ..self.analysis(name, sound, layout) }
    }

    fn analysis(&self, name: &str, sound: Sound, layout: AudioLayout) -> ResolvedTexture {
        let source = TextureSource::Audio { sound: Some(sound.source()), layout };
        ResolvedTexture { sound: Some(sound), ..self.plain(name, source) }
    }

    fn silence(&self, name: &str, layout: AudioLayout, advice: Vec<String>) -> ResolvedTexture {
        let warning = self.warning(format!("`{name}` has no sound source, so it reads as silence"), advice);
        ResolvedTexture { messages: vec![warning], ..self.plain(name, TextureSource::Audio { sound: None, layout }) }
    }

    fn camera(&self, name: &str) -> ResolvedTexture {
        match self.catalog.request.camera.clone() {
            Some(device) => self.plain(name, TextureSource::Camera { device, top_row_first: self.is_flipped() }),
            None => self.no_video(name, vec!["turn the camera on in the window, or with --camera".into()]),
        }
    }

    fn no_video(&self, name: &str, advice: Vec<String>) -> ResolvedTexture {
        let warning = self.warning(format!("`{name}` has no video source, so it reads black"), advice);
        ResolvedTexture { supplier: Supplier::Black, messages: vec![warning], ..ResolvedTexture::default() }
    }

    fn warning(&self, message: String, notes: Vec<String>) -> Diagnostic {
        Diagnostic { notes, ..Diagnostic::warning(message).at(self.span.clone()) }
    }
}

/// Returns what `iAudio` would hear, and the sound that must then play.
pub fn what_is_heard(catalog: &mut Catalog) -> (Option<SoundSource>, Option<Sound>) {
    let texture = AssetMaker::new(catalog, &InputSettings::default(), None).built_in(HostTexture::Audio);
    match texture.supplier {
        Supplier::Asset(Asset { source: TextureSource::Audio { sound, .. }, .. }) => (sound, texture.sound),
        _ => (None, None),
    }
}

/// Returns the sound that plays whether or not a pass reads it.
pub fn soundtrack(catalog: &mut Catalog) -> Result<Option<Sound>, Diagnostic> {
    if let Some(path) = &catalog.request.audio {
        return Ok(Some(Sound { origin: SoundOrigin::File(path.clone()), span: None }));
    }
    let sketch = catalog.sketch;
    if let Some(name) = &sketch.settings.audio {
        let span = sketch.span_of(name);
        let origin = match lookup::by_source(catalog, name.get_ref(), span.as_ref())?.meaning {
            Some(Meaning::File(path)) => SoundOrigin::File(path),
            Some(Meaning::SoundPass(pass)) => SoundOrigin::Pass(pass),
            _ => return Err(Diagnostic::error(format!("`{name}` is not a sound file or a sound pass")).at(span)),
        };
        return Ok(Some(Sound { origin, span }));
    }
    match catalog.pass(&PassName::of_file(SOUND_PASS))? {
        Some(pass) if pass.entry == Entry::MainSound => {
            Ok(Some(Sound { origin: SoundOrigin::Pass(pass.name.clone()), span: None }))
        }
        _ => Ok(None),
    }
}

fn only_sound_file(sketch: &Sketch) -> Option<&PathBuf> {
    let sounds = sketch.media.values().flatten().filter(|path| Medium::of(path) == Some(Medium::Sound));
    match preferred(sounds)[..] {
        [only] => Some(only),
        _ => None,
    }
}

/// A cube map's faces are named after their sides, such as `sky_px`, or else add `_1` to `_5` to the first's name.
fn cube_faces(first: &Path) -> Vec<PathBuf> {
    let extension = first.extension().unwrap_or_default().to_string_lossy();
    let name = stem(first);
    let side = name.rsplit(['_', '-', '.', ' ']).next().unwrap_or_default();
    if let Some(sides) = FACE_NAMES.iter().find(|sides| sides[0] == side) {
        let shared = &name[..name.len() - side.len()];
        return sides.map(|side| first.with_file_name(format!("{shared}{side}.{extension}"))).into();
    }
    let mut faces = vec![first.to_owned()];
    for number in 1..6 {
        faces.push(first.with_file_name(format!("{}_{number}.{extension}", stem(first))));
    }
    faces
}
