//! Says what feeds each texture of a pass, and follows that to every pass that must run.
//!
//! A texture is fed by the first of these: the request, `sketch.toml`, its host, whatever has its name, and its host's
//! fallback. A shader may declare a texture and never read it, and only compiling shows which. So whatever is wrong with
//! a texture's source is kept with the texture, to be reported if it is read.

mod assets;
mod lookup;
mod outputs;
mod texture;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use assets::{soundtrack, what_is_heard};
pub use lookup::{readable_names, with_unreadable_files};
pub use outputs::{OutputName, find_output, no_such_output};
pub use texture::texture;

use super::scan::{Catalog, ScannedPass};
use super::sound::Sound;
use crate::base::diagnostic::{Diagnostic, Faults, Span};
use crate::project::plan::{Asset, Sampling};
use crate::project::sketch::{PassName, StoreName};
use crate::shader::Dimension;
use crate::shader::names::{self, HostTexture};

const MAX_PASSES: usize = 4096;

/// A pass whose textures all have a meaning.
pub struct ResolvedPass {
    pub scanned: Arc<ScannedPass>,
    /// These go by the names that the shader uses.
    pub textures: BTreeMap<String, ResolvedTexture>,
}

/// What one texture of one pass reads, and how.
#[derive(Clone, Debug, Default)]
pub struct ResolvedTexture {
    pub supplier: Supplier,
    /// The texture reads this further target of its pass.
    pub output: Option<String>,
    pub dimension: Dimension,
    pub sampling: Sampling,
    /// The read asks for a pass's previous frame.
    pub previous: bool,
    /// This is the line of `sketch.toml` that wires the texture, or else the shader's declaration.
    pub span: Option<Span>,
    pub built_in: Option<HostTexture>,
    /// This plays if the texture is read.
    pub sound: Option<Sound>,
    /// These are reported if the texture is read. An error among them then fails the load.
    pub messages: Vec<Diagnostic>,
    /// These notes say what was inferred from the texture's name alone.
    pub inferences: Vec<Diagnostic>,
}

/// What a texture will be wired to, before passes, stores and assets have ids.
#[derive(Clone, Debug, Default)]
pub enum Supplier {
    Pass(PassName),
    Store(StoreName),
    Asset(Asset),
    /// A host's generated picture stands in, or a pattern for a cube map or a volume. An array of layers is unwired.
    Placeholder(Asset),
    /// The texture reads black, and that is either meant or explained by one of its messages.
    Black,
    /// The texture reads black, and gets a warning that lists the names it could take.
    #[default]
    Unwired,
}

impl Supplier {
    /// Returns the passes that make what this supplies.
    pub fn passes(&self, catalog: &mut Catalog) -> Result<Vec<PassName>, Diagnostic> {
        match self {
            Self::Pass(name) => Ok(vec![name.clone()]),
            Self::Store(store) => catalog.writers_of(store),
            Self::Asset(_) | Self::Placeholder(_) | Self::Black | Self::Unwired => Ok(Vec::new()),
        }
    }
}

/// Resolves the files of `roots`, and every file that those depend on, near or far.
///
/// The passes come in the order that they would prefer to run: as `order` lists their files, and then by name.
pub fn connected(catalog: &mut Catalog, roots: &[PassName]) -> Result<Vec<ResolvedPass>, Faults> {
    let mut by_file: BTreeMap<String, Result<Vec<ResolvedPass>, Diagnostic>> = BTreeMap::new();
    let mut waiting = roots.to_vec();
    let mut pass_count = 0;
    while let Some(name) = waiting.pop() {
        if by_file.contains_key(&name.file) {
            continue;
        }
        let resolved = resolve_file(catalog, &name, &mut waiting);
        pass_count += resolved.as_ref().map_or(1, Vec::len);
        if pass_count > MAX_PASSES {
            return Err(Diagnostic::error(format!("a sketch may have {MAX_PASSES} passes at most")).into());
        }
        by_file.insert(name.file, resolved);
    }
    let mut passes: Vec<ResolvedPass> = Faults::gather(by_file.into_values())?.into_iter().flatten().collect();
    passes.sort_by_cached_key(|pass| catalog.sketch.place_in_order(&pass.scanned.name).unwrap_or(usize::MAX));
    Ok(passes)
}

/// Resolves every pass of the file that makes `name`, and adds the passes that they depend on to `needed`.
fn resolve_file(
    catalog: &mut Catalog,
    name: &PassName,
    needed: &mut Vec<PassName>,
) -> Result<Vec<ResolvedPass>, Diagnostic> {
    catalog.require(name)?;
    let mut passes = Vec::new();
    for scanned in catalog.file(&name.file)?.unwrap_or_default().iter() {
        let mut textures = BTreeMap::new();
        for (name, span) in textures_to_resolve(scanned, catalog) {
            let resolved = texture(catalog, scanned, name, span)?;
            needed.extend(resolved.supplier.passes(catalog)?);
            textures.insert(name.to_owned(), resolved);
        }
        for declared in &scanned.stores {
            needed.extend(catalog.writers_of(&declared.store)?);
        }
        passes.push(ResolvedPass { scanned: scanned.clone(), textures });
    }
    Ok(passes)
}

/// A wired channel counts even if the shader never names it, since `iChannelResolution` may ask its size.
fn textures_to_resolve<'a>(pass: &'a ScannedPass, catalog: &Catalog) -> BTreeMap<&'a str, Option<&'a Span>> {
    let mut textures = BTreeMap::new();
    for (name, span) in pass.textures() {
        textures.entry(name).or_insert(Some(span));
    }
    for channel in names::CHANNELS {
        if catalog.sketch.input(&pass.name, channel).is_some() || catalog.request.textures.contains_key(channel) {
            textures.entry(channel).or_insert(None);
        }
    }
    textures
}
