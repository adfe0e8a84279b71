//! What a host makes of one of its files. This is plain data that names no host.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, SourceFile};
use crate::project::sketch::formula::SizeFormula;
use crate::project::sketch::settings::{InputSettings, PassSettings, StorageSettings};
use crate::project::sketch::{PassName, StoreName};
use crate::shader::Framing;

/// The passes and the stores that one file stands for.
#[derive(Debug, Default)]
pub struct AdaptedFile {
    /// The passes are in the order that they run. One is named after the file.
    pub passes: Vec<AdaptedPass>,
    pub stores: BTreeMap<StoreName, HostStore>,
    /// The picture's size is written into the code, so a resize must compile it again.
    pub has_size_in_code: bool,
}

impl AdaptedFile {
    pub fn of(passes: Vec<AdaptedPass>) -> Self {
        Self { passes, ..Self::default() }
    }
}

/// One pass before it is preprocessed. A WGSL file later gives a further pass for each compute function.
#[derive(Clone, Debug)]
pub struct AdaptedPass {
    /// A pass with no name of its own has only compute functions, each of which is named `file/function`.
    pub name: Option<PassName>,
    pub main: StageText,
    pub vertex: Option<StageText>,
    pub settings: PassSettings,
    pub size_formula: Option<Arc<SizeFormula>>,
    pub inputs: HostInputs,
    /// These say what was guessed about the pass, besides its host.
    pub notes: Vec<Diagnostic>,
    /// The mesh that `sketch.toml` gives this pass is drawn by another of the file's passes.
    pub lends_shapes: bool,
}

impl AdaptedPass {
    pub(super) fn texts_mut(&mut self) -> impl Iterator<Item = &mut StageText> {
        std::iter::once(&mut self.main).chain(&mut self.vertex)
    }
}

/// One stage's file, with the text that the host puts around it.
#[derive(Clone, Debug)]
pub struct StageText {
    pub file: Arc<SourceFile>,
    pub framing: Framing,
}

impl StageText {
    pub fn plain(file: Arc<SourceFile>) -> Self {
        Self { file, framing: Framing::default() }
    }
}

/// How a host feeds and samples a pass's textures.
#[derive(Clone, Debug, Default)]
pub struct HostInputs {
    pub named: BTreeMap<String, HostInput>,
    /// This holds for any other texture that the shader declares.
    pub other: HostInput,
}

impl HostInputs {
    pub fn set(&mut self, name: &str, input: HostInput) {
        self.named.insert(name.into(), input);
    }
}

/// How a host feeds and samples one texture.
#[derive(Clone, Debug, Default)]
pub struct HostInput {
    /// With no source, the texture reads whatever has its name.
    pub source: Option<HostSource>,
    pub settings: InputSettings,
    pub fallback: Fallback,
}

impl HostInput {
    pub fn pass(name: &PassName) -> Self {
        Self { source: Some(HostSource::Pass(name.clone())), ..Self::default() }
    }

    pub fn store(name: &StoreName) -> Self {
        Self { source: Some(HostSource::Store(name.clone())), ..Self::default() }
    }

    /// Makes an input that shows a generated picture if `file` is `None` and nothing has the texture's name.
    pub fn picture(file: Option<PathBuf>) -> Self {
        Self { source: file.map(HostSource::File), fallback: Fallback::StandIn { missing: None }, ..Self::default() }
    }

    pub fn with(self, settings: InputSettings) -> Self {
        Self { settings, ..self }
    }
}

/// What a host wires a texture or a store's declaration to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostSource {
    Pass(PassName),
    /// This is one of a pass's further targets.
    Output {
        pass: PassName,
        output: String,
    },
    Store(StoreName),
    File(PathBuf),
}

/// What a texture reads when nothing feeds it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Fallback {
    #[default]
    BlackWithWarning,
    Black,
    /// A generated picture stands in. `missing` is the file that the shader's host would have read, if that is known.
    StandIn {
        missing: Option<String>,
    },
}

/// The size that a host gives one of its stores.
#[derive(Clone, Copy, Debug, Default)]
pub struct HostStore {
    pub settings: StorageSettings,
    /// A buffer whose array has no length is this large, unless `sketch.toml` sizes it.
    pub bytes: Option<u32>,
}
