//! Loads the images, stock media and text that passes read.

use std::path::{Path, PathBuf};

use super::Round;
use super::wiring::{Origin, Wiring};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::files::stem;
use crate::project::plan::{Asset, AudioLayout, Extent, ImageFile, TextureSource};
use crate::project::sketch::{Medium, stock};
use crate::shader::Dimension;

/// What tells one asset from another: its origin, its shape, and whether it is flipped and made linear.
pub type AssetKey = (Origin, Dimension, bool, bool);

impl Wiring {
    pub fn asset_key(&self) -> AssetKey {
        let is_colour = !matches!(self.origin, Origin::Trail | Origin::Keyboard);
        (self.origin.clone(), self.dimension, self.flip && is_colour, self.srgb && is_colour)
    }
}

/// A cube's faces after the first add `_1` to `_5` to its name.
fn face_paths(first: &Path, dimension: Dimension) -> Vec<PathBuf> {
    let extension = first.extension().unwrap_or_default().to_string_lossy();
    let others = (1..6)
        .filter(|_| dimension == Dimension::Cube)
        .map(|n| first.with_file_name(format!("{}_{n}.{extension}", stem(first))));
    std::iter::once(first.to_owned()).chain(others).collect()
}

impl Round<'_> {
    /// Nothing for a source that reads black, which is then warned about.
    pub(super) fn asset(&mut self, wiring: &Wiring) -> Result<Option<Asset>, Diagnostic> {
        let name = match &wiring.origin {
            Origin::Text(name) | Origin::StandIn((name, _)) | Origin::Synth(name) | Origin::Outside(name) => {
                name.clone()
            }
            Origin::File(path) => stem(path),
            Origin::Stock(name) => name.chars().take(8).collect(),
            Origin::Audio(AudioLayout::Bytes) => "iAudio".into(),
            Origin::Audio(AudioLayout::Floats) => "iSpectrum".into(),
            Origin::Webcam => "iWebcam".into(),
            Origin::Trail => "iTrail".into(),
            Origin::Keyboard => "iKeyboard".into(),
            Origin::Pass(_) | Origin::Store(_) | Origin::Unwired => return Ok(None),
        };
        let medium = match &wiring.origin {
            Origin::File(path) => Medium::of(path),
            Origin::Stock(name) => Medium::of(name),
            Origin::Synth(_) | Origin::Audio(_) => Some(Medium::Sound),
            Origin::Webcam => Some(Medium::Video),
            _ => None,
        };
        let source = match (medium, &wiring.origin) {
            (Some(Medium::Sound), _) => Some(self.audio(&name, wiring)?),
            (Some(Medium::Video), _) => self.video(&name, wiring),
            (_, Origin::Stock(file)) => Some(self.stock(file, wiring)?),
            (_, Origin::File(path)) => Some(image(path, wiring)),
            (_, Origin::Text(name)) => Some(self.text(name)),
            (_, Origin::StandIn((name, hint))) => Some(self.stand_in(name, hint, wiring)),
            (_, Origin::Trail) => Some(TextureSource::Trail),
            (_, Origin::Keyboard) => Some(TextureSource::Keyboard),
            (_, Origin::Outside(_)) => Some(TextureSource::Outside),
            _ => None,
        };
        let hides_size = matches!(wiring.origin, Origin::Stock(_)) && wiring.dimension == Dimension::Cube;
        Ok(source.map(|source| Asset { name, source, hides_size, span: wiring.span.clone() }))
    }

    pub(super) fn stock_path(&mut self, name: &str, wiring: &Wiring) -> Option<PathBuf> {
        let folders = [self.request.media.clone(), self.sketch.media_folder.clone(), stock::cache_folder()];
        let mut candidates = folders.iter().flatten().map(|folder| folder.join(name));
        candidates.find(|path| face_paths(path, wiring.dimension).iter().all(|face| self.files.exists(face)))
    }

    pub(super) fn missing_stock(&self, name: &str, wiring: &Wiring) -> Diagnostic {
        stock::missing(name, wiring.dimension == Dimension::Cube, self.sketch.media_folder.as_deref())
    }

    fn stock(&mut self, name: &str, wiring: &Wiring) -> Result<TextureSource, Diagnostic> {
        if let Some(path) = self.stock_path(name, wiring) {
            return Ok(image(&path, wiring));
        }
        let missing = self.missing_stock(name, wiring);
        if !self.request.stand_ins {
            return Err(missing.note("or pass --stand-ins to use a generated texture in its place"));
        }
        self.warn(Diagnostic { severity: Severity::Warning, ..missing }.note("a generated texture stands in for it"));
        Ok(TextureSource::StandIn(stock::stand_in(name, wiring.dimension == Dimension::Cube)))
    }

    fn stand_in(&mut self, name: &str, hint: &str, wiring: &Wiring) -> TextureSource {
        let wanted = if hint.is_empty() || hint == name { String::new() } else { format!(" in place of {hint}") };
        let advice = format!("put {name}.png beside the shader, or use --texture {name}=FILE");
        self.warn(Diagnostic::warning(format!("`{name}` shows a generated picture{wanted}")).note(advice));
        TextureSource::StandIn(stock::picture_for(&[name, hint].concat(), wiring.flip, wiring.srgb))
    }

    fn text(&self, name: &str) -> TextureSource {
        let settings = self.sketch.settings.text[name].clone();
        let extent = Extent::from_settings(settings.scale, settings.size).unwrap_or(Extent::Scaled(1.0));
        TextureSource::Text { settings, extent }
    }
}

fn image(path: &Path, wiring: &Wiring) -> TextureSource {
    TextureSource::Image(ImageFile {
        paths: face_paths(path, wiring.dimension),
        dimension: wiring.dimension,
        top_row_first: wiring.flip,
        is_srgb: wiring.srgb,
        is_red_only: matches!(&wiring.origin, Origin::Stock(name) if stock::has_one_channel(name)),
    })
}
