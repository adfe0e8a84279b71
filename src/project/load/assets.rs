//! Loads the images, stock media and text that passes read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Round;
use super::memo::{Memo, Same};
use super::wiring::{Origin, Wiring};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::files::stem;
use crate::media::analysis::Layout;
use crate::media::pixels::Pixels;
use crate::media::text::{self, Sheet};
use crate::project::plan::{Asset, Content, Extent};
use crate::project::sketch::settings::TextSettings;
use crate::project::sketch::{Medium, stock};
use crate::shader::Dimension;

/// What tells one asset from another: its origin, its shape, and whether it is flipped and made linear.
pub type AssetKey = (Origin, Dimension, bool, bool);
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
        (self.origin.clone(), self.dimension, self.flip, self.srgb)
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
            Origin::StandIn((name, hint)) => return self.stand_in(name, hint, wiring).map(Some),
            Origin::File(path) => (stem(path), Medium::of(path)),
            Origin::Stock(name) => (name.chars().take(8).collect(), Medium::of(name)),
            Origin::Synth(name) => (name.clone(), Some(Medium::Sound)),
            Origin::Audio(Layout::Bytes) => ("iAudio".into(), Some(Medium::Sound)),
            Origin::Audio(Layout::Floats) => ("iSpectrum".into(), Some(Medium::Sound)),
            _ => ("iWebcam".into(), Some(Medium::Video)),
        };
        let content = match (medium, &wiring.origin) {
            (Some(Medium::Sound), _) => Some(self.audio(&name, wiring)?),
            (Some(Medium::Video), _) => self.video(&name, wiring)?.map(Content::Video),
            (_, Origin::Stock(file)) => Some(Content::Pixels(self.stock(file, wiring)?)),
            (_, Origin::File(path)) => {
                Some(Content::Pixels(self.decode(path, wiring).map_err(|fault| fault.at(wiring.span.clone()))?))
            }
            _ => None,
        };
        let hides_size = matches!(wiring.origin, Origin::Stock(_)) && wiring.dimension == Dimension::Cube;
        Ok(content.map(|content| Asset { name, content, hides_size }))
    }

    pub(super) fn generated(
        &mut self,
        wiring: &Wiring,
        make: impl FnOnce() -> Result<Pixels, Diagnostic>,
    ) -> Result<Arc<Pixels>, Diagnostic> {
        self.assets.pixels.get_or_make(wiring.asset_key(), Vec::new(), || make().map(Arc::new))
    }

    pub(super) fn stock_path(&mut self, name: &str, wiring: &Wiring) -> Option<PathBuf> {
        let folders = [self.request.media.clone(), self.sketch.media_folder.clone(), stock::cache_folder()];
        let mut candidates = folders.iter().flatten().map(|folder| folder.join(name));
        candidates.find(|path| face_paths(path, wiring.dimension).iter().all(|face| self.files.exists(face)))
    }

    pub(super) fn missing_stock(&self, name: &str, wiring: &Wiring) -> Diagnostic {
        stock::missing(name, wiring.dimension == Dimension::Cube, self.sketch.media_folder.as_deref())
    }

    fn stock(&mut self, name: &str, wiring: &Wiring) -> Result<Arc<Pixels>, Diagnostic> {
        if let Some(path) = self.stock_path(name, wiring) {
            return self.decode(&path, wiring);
        }
        let missing = self.missing_stock(name, wiring);
        if !self.request.stand_ins {
            return Err(missing.note("or pass --stand-ins to use a generated texture in its place"));
        }
        self.warn(Diagnostic { severity: Severity::Warning, ..missing }.note("a generated texture stands in for it"));
        self.generated(wiring, || Ok(stock::stand_in(name, wiring.dimension == Dimension::Cube)))
    }

    fn stand_in(&mut self, name: &str, hint: &str, wiring: &Wiring) -> Result<Asset, Diagnostic> {
        let wanted = if hint.is_empty() || hint == name { String::new() } else { format!(" in place of {hint}") };
        let advice = format!("put {name}.png beside the shader, or use --texture {name}=FILE");
        self.warn(Diagnostic::warning(format!("`{name}` shows a generated picture{wanted}")).note(advice));
        let picture = || stock::picture_for(&[name, hint].concat(), wiring.flip);
        let pixels = self.generated(wiring, || Ok(if wiring.srgb { picture().linear() } else { picture() }))?;
        Ok(Asset { name: name.into(), content: Content::Pixels(pixels), hides_size: false })
    }

    fn decode(&mut self, path: &Path, wiring: &Wiring) -> Result<Arc<Pixels>, Diagnostic> {
        let paths = face_paths(path, wiring.dimension);
        let contents = paths.iter().map(|path| self.files.bytes(path)).collect::<Result<Vec<_>, _>>()?;
        let decode = || {
            let pixels = match wiring.dimension {
                Dimension::Flat | Dimension::Layers => Pixels::image(path, &contents[0], wiring.flip)?,
                Dimension::Volume => Pixels::volume(path, &contents[0])?,
                // A cube's faces run from the top down, and turning it over exchanges its top and bottom.
                Dimension::Cube => {
                    let order = if wiring.flip { [0, 1, 3, 2, 4, 5] } else { [0, 1, 2, 3, 4, 5] };
                    let faces = order.iter().map(|face| Pixels::image(&paths[*face], &contents[*face], !wiring.flip));
                    Pixels::cube(path, &faces.collect::<Result<Vec<_>, _>>()?)?
                }
            };
            let one_channel = matches!(&wiring.origin, Origin::Stock(name) if stock::has_one_channel(name));
            let pixels = if one_channel { pixels.red_only() } else { pixels };
            Ok(Arc::new(if wiring.srgb { pixels.linear() } else { pixels }))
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
