//! Makes a sketch into a web page, an ES module or a Shadertoy.
//!
//! - Logic is written once. [`describe`] turns the plan into a [`manifest`], which is plain data with shaders that naga
//!   wrote, and the runtime in `web/` only carries that out. What must follow live input is ported there, and is
//!   tested against the Rust by its pictures.
//! - Whatever cannot be carried is an error that names it. It never becomes a different picture.
//! - Nothing of the author's machine leaves: no path, no metadata, and no file from outside the sketch unless asked.
//! - Titles, names and comments stay text. All but the credits travel packed, where they cannot be taken for markup.

mod bundle;
mod describe;
mod manifest;
mod page;
mod shadertoy;
mod sources;
mod still;

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::{check_replaceable, extension, write_atomically};
use crate::project::load::{Request, with_deep_stack};
use crate::project::params::Params;
use crate::runtime::build::OpenSketch;

/// What a sketch is published as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlet {
    Page,
    Module,
    Shadertoy,
}

impl Outlet {
    pub const ALL: [Self; 3] = [Self::Page, Self::Module, Self::Shadertoy];

    pub fn of(path: &Path) -> Option<Self> {
        let wanted = extension(path);
        Self::ALL.into_iter().find(|outlet| outlet.extension() == wanted)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Page => "html",
            Self::Module => "js",
            Self::Shadertoy => "json",
        }
    }
}

/// A job says where a sketch is published to, and with what.
#[derive(Clone, Debug, PartialEq)]
pub struct PublishJob {
    pub path: PathBuf,
    pub outlet: Outlet,
    /// The picture has this size in place of the sketch's canvas. With neither it follows its frame.
    pub size_px: Option<[u32; 2]>,
    pub has_controls: bool,
    /// Files in these folders may be embedded, although they are outside the sketch's own.
    pub allowed_folders: Vec<PathBuf>,
}

/// This is what publishing did.
pub struct Publication {
    pub written: Vec<PathBuf>,
    pub embedded: Vec<PathBuf>,
}

/// This is a sketch as it is to be published.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub request: &'a Request,
    pub opened: &'a OpenSketch,
    pub params: &'a Params,
}

/// Writes nothing unless the whole sketch can be carried.
pub fn run(subject: Subject, job: &PublishJob) -> Result<Publication, Faults> {
    let embedded = sources::embedded_files(subject, job)?;
    check_destination(&job.path, subject.opened)?;
    let text = with_deep_stack(|| text_of(subject, job))?;

    let mut written = vec![job.path.clone()];
    if job.outlet == Outlet::Module {
        let types = job.path.with_extension("d.ts");
        check_is_ours(&types)?;
        write_atomically(&types, bundle::TYPES.as_bytes())?;
        written.push(types);
    }
    write_atomically(&job.path, text.as_bytes())?;
    Ok(Publication { written, embedded })
}

fn text_of(subject: Subject, job: &PublishJob) -> Result<String, Faults> {
    let sketch = &subject.opened.program.sketch;
    match job.outlet {
        Outlet::Shadertoy => shadertoy::write(subject),
        Outlet::Module => Ok(bundle::module(&describe::package(subject, job)?, sketch)),
        Outlet::Page => {
            let package = describe::package(subject, job)?;
            // Few browsers lack WebGL 2, but many still lack WebGPU.
            let still = package.needs_webgpu().then(|| still::jpeg(subject, package.manifest.size)).transpose()?;
            Ok(page::write(&package, sketch, still.as_deref()))
        }
    }
}

fn check_destination(path: &Path, opened: &OpenSketch) -> Result<(), Diagnostic> {
    let is_input = |input: &&PathBuf| same_file::is_same_file(input, path).unwrap_or(false);
    if let Some(input) = opened.dependencies.iter().find(is_input) {
        let cause = format!("the sketch reads it, as {}", input.display());
        return Err(Diagnostic::cannot("write", path, cause).note("choose another name"));
    }
    check_replaceable(path)
}

/// The user did not name the file of types, so only an earlier one of ours is replaced.
fn check_is_ours(path: &Path) -> Result<(), Diagnostic> {
    let heading = bundle::TYPES.lines().next().unwrap_or_default();
    if !path.exists() || fs::read_to_string(path).is_ok_and(|text| text.starts_with(heading)) {
        return Ok(());
    }
    Err(Diagnostic::cannot("write", path, "it is there already, and wetpaint did not write it")
        .note("choose another name"))
}

/// Makes the error for something that a browser cannot be given.
fn cannot_carry(what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("{what} cannot be published"))
}
