//! Finds the font that a line of text asks for: a built-in one, a file, or an installed family.

use std::sync::{Arc, LazyLock};

use cosmic_text::fontdb::{self, Database, FaceInfo, Source};
use cosmic_text::{Family, Style, Weight};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::{Files, extension, named_from};
use crate::project::sketch::Sketch;
use crate::project::sketch::settings::{Slant, TextLine, TextSettings};

const SANS: &str = "sans";
const MONO: &str = "mono";

/// Listing the system's fonts takes a while, so it waits until a line needs one.
pub(super) static SYSTEM_FONTS: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// Returns the file and the face number of an installed font that has `character`.
pub fn installed_font_with(character: char) -> Option<(Vec<u8>, u32)> {
    let copy_if_it_has = |bytes: &[u8], index: u32| {
        let font = swash::FontRef::from_index(bytes, index as usize)?;
        (font.charmap().map(character) != 0).then(|| (bytes.to_vec(), index))
    };
    let mut plain_faces =
        SYSTEM_FONTS.faces().filter(|face| face.style == Style::Normal && face.weight == Weight::NORMAL);
    plain_faces.find_map(|face| SYSTEM_FONTS.with_face_data(face.id, copy_if_it_has)?)
}

/// Returns the contents of each line's font file, or `None` for a line that names no file.
pub fn font_files(
    sketch: &Sketch,
    text: &TextSettings,
    files: &mut Files,
) -> Result<Vec<Option<Arc<[u8]>>>, Diagnostic> {
    let mut contents = Vec::new();
    for line in &text.line {
        match &line.get_ref().font {
            Some(name) if matches!(&*extension(name), "ttf" | "otf" | "ttc" | "otc") => {
                let bytes = named_from(&sketch.folder, name).and_then(|path| files.bytes(&path));
                contents.push(Some(bytes.map_err(|fault| fault.at(sketch.span_of(line)))?));
            }
            _ => contents.push(None),
        }
    }
    Ok(contents)
}

/// Returns the face that is nearest to what `line` asks for. A file or a built-in font is first added to `fonts`.
pub(super) fn choose_face(
    line: &TextLine,
    file: Option<&Arc<[u8]>>,
    fonts: &mut Database,
) -> Result<FaceInfo, Diagnostic> {
    let name = line.font.as_deref().unwrap_or(SANS);
    let bytes = match name {
        SANS => Some(epaint_default_fonts::UBUNTU_LIGHT.into()),
        MONO => Some(epaint_default_fonts::HACK_REGULAR.into()),
        _ => file.cloned(),
    };
    let id = match bytes {
        Some(bytes) => fonts.load_font_source(Source::Binary(Arc::new(bytes))).first().copied(),
        None => fonts.query(&fontdb::Query {
            families: &[Family::Name(name)],
            weight: line.weight.map_or(Weight::NORMAL, |weight| Weight(weight.0 as u16)),
            style: if line.slant == Slant::Italic { Style::Italic } else { Style::Normal },
            ..Default::default()
        }),
    };
    if let Some(face) = id.and_then(|id| fonts.face(id)) {
        return Ok(face.clone());
    }
    if file.is_some() {
        return Err(Diagnostic::error(format!("`{name}` is not a font that can be read")));
    }
    let installed = fonts.faces().map(family_of);
    Err(Diagnostic::error(format!("no font named `{name}` is installed")).suggest(name, installed.chain([SANS, MONO])))
}

pub(super) fn family_of(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(family, _language)| family)
}
