//! Finds out which passes a shader file makes, without compiling it.
//!
//! The [`Scanner`] does that for one file, and lasts from load to load. The [`Catalog`] lasts for one load, and answers
//! the later stages' questions by scanning as few files as it can. The [`SymbolReader`] frames files in the same way for
//! an editor.

mod catalog;
mod guess;
mod includes;
mod reader;
mod scanner;
mod sources;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use catalog::Catalog;
pub use reader::{FramedStage, SymbolReader, TextureOrigin};
pub use scanner::Scanner;

use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::files::{Files, named_from};
use crate::project::hosts::{Guess, Host, HostInputs, HostStore};
use crate::project::plan::{MeshSource, MeshUse};
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::settings::{MeshName, PassSettings};
use crate::project::sketch::{PassName, Sketch, StoreName};
use crate::shader::{DeclaredUniform, Entry, Language, Source, names};

/// The passes of one file, in the order that they run.
pub type ScannedFile = Arc<[Arc<ScannedPass>]>;

/// A pass that has been preprocessed, so that its entry point and its declarations are known.
pub struct ScannedPass {
    pub name: PassName,
    pub source: Arc<Source>,
    pub vertex: Option<Arc<Source>>,
    pub entry: Entry,
    /// This names the pass's function, if it is one of a WGSL file's compute functions.
    pub kernel: Option<String>,
    /// These are the settings in `sketch.toml`, laid over the host's.
    pub settings: PassSettings,
    pub size_formula: Option<Arc<SizeFormula>>,
    pub stores: Vec<ScannedStore>,
    pub host: Host,
    /// This is set if nothing stated the host.
    pub guess: Option<Guess>,
    /// These say what else was guessed about the pass.
    pub notes: Vec<Diagnostic>,
    pub host_inputs: HostInputs,
    pub host_stores: BTreeMap<StoreName, HostStore>,
    /// The picture's size is written into the code.
    pub has_size_in_code: bool,
}

/// One pass's declaration of a buffer or a storage texture.
pub struct ScannedStore {
    /// The shader calls the store this, which `sketch.toml` or the host may wire to another `store`.
    pub declared_name: String,
    pub store: StoreName,
    pub is_writable: bool,
    pub is_texture: bool,
    pub span: Span,
}

impl ScannedPass {
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        std::iter::once(&self.source).chain(&self.vertex)
    }

    /// Returns the textures that the pass declares and the built-in ones that it mentions, each with its place.
    pub fn textures(&self) -> impl Iterator<Item = (&str, &Span)> {
        self.sources().flat_map(|source| &source.outline.textures).map(|(name, span)| (name.as_str(), span))
    }

    pub fn uniforms(&self) -> impl Iterator<Item = &DeclaredUniform> {
        self.sources().flat_map(|source| &source.outline.uniforms)
    }

    /// Only a pass that draws a flat picture can draw a mesh.
    pub fn has_mesh(&self) -> bool {
        self.settings.mesh.is_some() && matches!(self.entry, Entry::Main | Entry::MainImage)
    }

    /// Returns the mesh that the pass draws.
    pub fn mesh(&self, sketch: &Sketch) -> Result<Option<MeshUse>, Diagnostic> {
        let Some(name) = &self.settings.mesh else { return Ok(None) };
        let span = sketch.span_of_pass_key(&self.name, &["mesh"]);
        if !self.has_mesh() {
            return Err(
                Diagnostic::error(format!("`{}` draws no flat picture, so it cannot have a mesh", self.name)).at(span)
            );
        }
        let source = match name {
            MeshName::Shape(solid) => MeshSource::Shape(*solid),
            MeshName::File(name) => {
                MeshSource::File(named_from(&sketch.folder, name).map_err(|fault| fault.at(span.clone()))?)
            }
        };
        Ok(Some(MeshUse { source, span }))
    }

    /// Returns whether nearer shapes hide farther ones, if the pass turns out to draw any.
    pub fn wants_depth(&self) -> bool {
        self.settings.depth.unwrap_or(self.has_mesh())
    }

    /// Returns whether the pass may have a further target called `name`.
    pub fn may_output(&self, name: &str) -> bool {
        name == names::DEPTH_OUTPUT && self.wants_depth()
            || self.source.outline.outputs.iter().any(|output| output == name)
    }

    /// Adds the guessed host to an error in this pass, since a wrong guess may be its cause.
    pub fn with_guess_noted(&self, fault: Diagnostic) -> Diagnostic {
        match &self.guess {
            Some(guess) => fault.note(guess.reminder()),
            None => fault,
        }
    }

    /// Returns the declaration through which the pass may write `store`.
    pub fn writing(&self, store: &StoreName) -> Option<&ScannedStore> {
        self.stores.iter().find(|declared| declared.is_writable && declared.store == *store)
    }
}

/// Makes the error for a file that should be a pass and is not one.
pub fn no_entry_point(path: &Path, files: &mut Files) -> Diagnostic {
    let forms = match Language::of(path) {
        Language::Glsl => "`void mainImage(out vec4 color, in vec2 pixel)` or `void main()`",
        Language::Wgsl => "`fn mainImage(pixel: vec2f) -> vec4f`, or an `@fragment` or `@compute` function",
    };
    let start = files.text(path).ok().map(|file| Span::new(&file, 0..0));
    Diagnostic::error("this shader has no entry point").at(start).note(format!("a pass needs {forms}"))
}
