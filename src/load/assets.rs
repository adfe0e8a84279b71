//! Loads the images, stock media and text that passes read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Round;
use super::memo::{Memo, Same};
use super::wiring::{Origin, Wiring};
use crate::diagnostic::{Diagnostic, Severity};
use crate::files::stem;
use crate::graph::{Asset, Content, Extent};
use crate::shader::Dimension;
use crate::sketch::pixels::Pixels;
use crate::sketch::settings::TextSettings;
use crate::sketch::text::{self, Sheet};
use crate::sketch::{Medium, stock};

/// What tells one asset from another: its origin, its shape and whether it is flipped.
pub type AssetKey = (Origin, Dimension, bool);
type Contents = Vec<Same<[u8]>>;

#[derive(Default)]
pub struct AssetCache {
    pixels: Memo<AssetKey, Contents, Arc<Pixels>>,
    sheets: Memo<String, (TextSettings, Contents), Arc<Sheet>>,
}

impl AssetCache {
    pub fn sweep(&mut self) {
        self.pixels.sweep();
        self.sheets.sweep();
    }
}

impl Wiring {
    pub fn asset_key(&self) -> AssetKey {
        (self.origin.clone(), self.dimension, self.flip)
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
        let (name, medium) = match &wiring.origin {
            Origin::Text(name) => return self.text(name).map(Some),
            Origin::File(path) => (stem(path), Medium::of(path)),
            Origin::Stock(name) => (name.chars().take(8).collect(), Medium::of(name)),
            Origin::Audio => ("iAudio".into(), Some(Medium::Sound)),
            _ => ("iWebcam".into(), Some(Medium::Video)),
        };
        let pixels = match (medium, &wiring.origin) {
            (Some(Medium::Sound), _) => {
                self.warn(
                    Diagnostic::warning(format!("`{name}` has no sound source, so it reads as silence"))
                        .at(wiring.span.clone()),
                );
                self.generated(wiring, Pixels::silence)?
            }
            (Some(Medium::Video), _) => {
                self.warn(
                    Diagnostic::warning(format!("`{name}` has no video source, so it reads black"))
                        .at(wiring.span.clone()),
                );
                return Ok(None);
            }
            (_, Origin::Stock(file)) => self.stock(file, wiring)?,
            (_, Origin::File(path)) => self.decode(path, wiring).map_err(|fault| fault.at(wiring.span.clone()))?,
            _ => return Ok(None),
        };
        let hides_size = matches!(wiring.origin, Origin::Stock(_)) && wiring.dimension == Dimension::Cube;
        Ok(Some(Asset { name, content: Content::Pixels(pixels), hides_size }))
    }

    fn generated(&mut self, wiring: &Wiring, make: impl FnOnce() -> Pixels) -> Result<Arc<Pixels>, Diagnostic> {
        self.assets.pixels.get_or_make(wiring.asset_key(), Vec::new(), || Ok(Arc::new(make())))
    }

    fn stock(&mut self, name: &str, wiring: &Wiring) -> Result<Arc<Pixels>, Diagnostic> {
        let folders = [self.request.media.clone(), self.sketch.media_folder.clone(), stock::cache_folder()];
        let mut candidates = folders.iter().flatten().map(|folder| folder.join(name));
        if let Some(path) =
            candidates.find(|path| face_paths(path, wiring.dimension).iter().all(|face| self.files.exists(face)))
        {
            return self.decode(&path, wiring);
        }
        let is_cube = wiring.dimension == Dimension::Cube;
        let missing = stock::missing(name, is_cube, self.sketch.media_folder.as_deref());
        if !self.request.stand_ins {
            return Err(missing.note("or pass --stand-ins to use a generated texture in its place"));
        }
        self.warn(Diagnostic { severity: Severity::Warning, ..missing }.note("a generated texture stands in for it"));
        self.generated(wiring, || stock::stand_in(name, is_cube))
    }

    fn decode(&mut self, path: &Path, wiring: &Wiring) -> Result<Arc<Pixels>, Diagnostic> {
        let paths = face_paths(path, wiring.dimension);
        let contents = paths.iter().map(|path| self.files.bytes(path)).collect::<Result<Vec<_>, _>>()?;
        let decode = || {
            let pixels = match wiring.dimension {
                Dimension::Flat => Pixels::image(path, &contents[0], wiring.flip)?,
                Dimension::Volume => Pixels::volume(path, &contents[0])?,
                // A cube's faces run from the top down, and turning it over exchanges its top and bottom.
                Dimension::Cube => {
                    let order = if wiring.flip { [0, 1, 3, 2, 4, 5] } else { [0, 1, 2, 3, 4, 5] };
                    let faces = order.iter().map(|face| Pixels::image(&paths[*face], &contents[*face], !wiring.flip));
                    Pixels::cube(path, &faces.collect::<Result<Vec<_>, _>>()?)?
                }
            };
            let one_channel = matches!(&wiring.origin, Origin::Stock(name) if stock::has_one_channel(name));
            Ok(Arc::new(if one_channel { pixels.red_only() } else { pixels }))
        };
        self.assets.pixels.get_or_make(wiring.asset_key(), contents.iter().cloned().map(Same).collect(), decode)
    }

    fn text(&mut self, name: &str) -> Result<Asset, Diagnostic> {
        let (sketch, settings) = (self.sketch, &self.sketch.settings.text[name]);
        let fonts = text::font_files(sketch, settings, self.files)?;
        let inputs = (settings.clone(), fonts.iter().flatten().cloned().map(Same).collect());
        let sheet = self
            .assets
            .sheets
            .get_or_make(name.into(), inputs, || Sheet::new(sketch, settings, &fonts).map(Arc::new))?;
        let extent = Extent::from_settings(settings.scale, settings.size).unwrap_or(Extent::Scaled(1.0));
        Ok(Asset { name: name.into(), content: Content::Text(sheet, extent), hides_size: false })
    }
}
