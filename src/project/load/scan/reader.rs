//! Reads a sketch for an editor: as a load would, but past every fault, and with nothing compiled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::includes::IncludeSearch;
use super::scanner::common_file;
use super::{Catalog, Scanner};
use crate::base::diagnostic::{SourceFile, Span};
use crate::base::files::Files;
use crate::project::hosts::{Context, Host, StageText};
use crate::project::load::Request;
use crate::project::load::resolve::{self, Supplier};
use crate::project::sketch::{PassName, Sketch};
use crate::shader::{Dimension, Symbols};

/// After this many faulty lines, the whole of `sketch.toml` is passed over.
const MOST_FAULTY_LINES: usize = 8;

/// Reads one sketch again and again, keeping the files that have not changed.
#[derive(Default)]
pub struct SymbolReader {
    pub files: Files,
    scanner: Scanner,
}

/// One stage of one pass, as its host frames it.
pub struct FramedStage {
    pub pass: PassName,
    pub host: Host,
    pub text: StageText,
    common: Option<Arc<SourceFile>>,
    is_vertex: bool,
    has_mesh: bool,
}

/// What a texture reads.
pub struct TextureOrigin {
    /// This pass draws the texture, or writes it.
    pub pass: Option<PassName>,
    /// This names a picture, a text or a built-in texture.
    pub asset: Option<String>,
    pub dimension: Dimension,
    /// This is the line of `sketch.toml` that wires the texture.
    pub wiring: Option<Span>,
}

impl SymbolReader {
    /// Opens the sketch without whichever lines of its `sketch.toml` are at fault.
    pub fn open(&mut self, request: &Request) -> Sketch {
        self.scanner.sweep();
        self.files.drafts.clone_from(&request.drafts);
        let mut written = None;
        for faulty_lines in 0..=MOST_FAULTY_LINES + 1 {
            self.files.begin();
            let fault = match Sketch::open(&request.place, request.shader.as_deref(), &mut self.files) {
                Ok(sketch) => return Sketch { settings_file: written.or(sketch.settings_file.clone()), ..sketch },
                Err(fault) => fault,
            };
            let Some(place) = fault.place() else { break };
            let mut text = place.file.text.clone();
            let line = place.file.line_bytes(place.line());
            let bytes = if faulty_lines < MOST_FAULTY_LINES { line } else { 0..text.len() };
            text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
            self.files.drafts.insert(place.file.path.clone(), text.as_bytes().into());
            written.get_or_insert(place.file.clone());
        }
        Sketch { settings_file: written, ..Sketch::default() }
    }

    /// Returns the stages that are made of the shader files called `stem`. The file's own pass is first.
    pub fn stages(&mut self, stem: &str, sketch: &Sketch, request: &Request) -> Vec<FramedStage> {
        let mut stages = Vec::new();
        for path in sketch.shaders.get(stem).into_iter().flatten() {
            let Ok(file) = self.files.text(path) else { continue };
            let mut context =
                Context { sketch, stem, file: &file, files: &mut self.files, picture_px: request.picture_px };
            let (host, _) = self.scanner.host_of(&mut context, request);
            let Ok(adapted) = host.adapt(&mut context).or_else(|_| Host::Wetpaint.adapt(&mut context)) else {
                continue;
            };
            let common = if host.has_common_file() { common_file(&file, &mut context).ok().flatten() } else { None };
            for adapted in adapted.passes {
                let pass = adapted.name.unwrap_or(PassName::of_file(stem));
                let written = sketch.pass_settings(&pass);
                let has_mesh =
                    adapted.settings.mesh.is_some() || written.is_some_and(|settings| settings.mesh.is_some());
                let vertex = adapted.vertex.map(|text| (text, true));
                for (text, is_vertex) in [(adapted.main, false)].into_iter().chain(vertex) {
                    if !text.file.is_generated() {
                        stages.push(FramedStage {
                            pass: pass.clone(),
                            host,
                            text,
                            common: common.clone(),
                            is_vertex,
                            has_mesh,
                        });
                    }
                }
            }
        }
        stages.sort_by_key(|stage| stage.pass.part.is_some());
        stages
    }

    pub fn symbols(&mut self, stage: &FramedStage, request: &Request) -> Option<Symbols> {
        let mut search = IncludeSearch::new(&request.includes);
        let mut read_include = |includer: &Path, name: &str| search.read(includer, name, &mut self.files);
        Symbols::read(
            &stage.text.file,
            stage.common.as_ref(),
            &stage.text.framing,
            &mut read_include,
            stage.is_vertex,
            stage.has_mesh,
        )
    }

    /// Returns the file that `includer` calls `name`.
    pub fn included(&mut self, includer: &Path, name: &str, folders: &[PathBuf]) -> Option<Arc<SourceFile>> {
        IncludeSearch::new(folders).read(includer, name, &mut self.files).ok()
    }

    /// Returns what the texture `name` reads in `pass`.
    pub fn origin(&mut self, name: &str, pass: &PassName, sketch: &Sketch, request: &Request) -> Option<TextureOrigin> {
        let mut catalog = Catalog::new(sketch, request, &mut self.files, &mut self.scanner);
        let passes = catalog.file(&pass.file).ok()??;
        let scanned = passes.iter().find(|scanned| scanned.name == *pass).or(passes.first())?;
        let texture = resolve::texture(&mut catalog, scanned, name, None).ok()?;
        let pass = texture.supplier.passes(&mut catalog).ok()?.into_iter().next();
        let asset = match texture.supplier {
            Supplier::Asset(asset) => Some(asset.name),
            _ => None,
        };
        Some(TextureOrigin { pass, asset, dimension: texture.dimension, wiring: texture.span })
    }
}

impl FramedStage {
    /// Frames a file that no pass uses.
    pub fn alone(file: Arc<SourceFile>, is_vertex: bool) -> Self {
        let pass = PassName::of_file(&crate::base::files::stem(&file.path));
        Self { pass, host: Host::Wetpaint, text: StageText::plain(file), common: None, is_vertex, has_mesh: false }
    }
}
