//! Decides which files go into a publication. A stranger's sketch must not be able to take one of the user's along.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Outlet, PublishJob, Subject, cannot_carry};
use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::tidy;
use crate::project::plan::{Asset, TextureSource};
use crate::project::sketch::FileKind;

/// Lists the files on disk whose contents are carried. Each that lies outside what the user has named is an error.
pub fn embedded_files(Subject { request, opened, .. }: Subject, job: &PublishJob) -> Result<Vec<PathBuf>, Faults> {
    let program = &opened.program;
    let plans = || std::iter::once(&program.plan).chain(program.synth.iter().map(|synth| &synth.plan));
    // A Shadertoy only names the site's own media, and can hold no other.
    let carries_media = job.outlet != Outlet::Shadertoy;
    if carries_media {
        Faults::gather(plans().flat_map(|plan| &plan.assets).map(check_is_not_stock))?;
    }
    let passes = plans().flat_map(|plan| &plan.passes);
    let compiled: BTreeSet<PathBuf> = passes.flat_map(|pass| pass.code.files()).map(|file| tidy(&file.path)).collect();

    let mut named = vec![program.sketch.folder.clone()];
    named.extend(job.allowed_folders.iter().chain(&request.includes).cloned());
    named.extend(request.textures.values().chain(&request.audio).cloned());
    named.extend(request.effects.iter().map(PathBuf::from));
    let allowed: Vec<PathBuf> = named.iter().filter_map(|path| real_path(path)).collect();

    let mut files = Vec::new();
    for path in opened.dependencies.iter().filter(|path| path.is_file()) {
        let is_carried = match FileKind::of(path) {
            // The settings leave only their values, and the loader looks at shaders that the picture does not need.
            FileKind::Settings => false,
            FileKind::Shader | FileKind::VertexShader | FileKind::Common => compiled.contains(path),
            FileKind::Media | FileKind::Other => carries_media || compiled.contains(path),
        };
        if is_carried {
            files.push(check_is_within(path, &allowed).map(|()| path.clone()));
        }
    }
    Faults::gather(files)
}

fn check_is_not_stock(asset: &Asset) -> Result<(), Diagnostic> {
    match &asset.source {
        TextureSource::Image(image) if image.is_stock => {
            let fault = cannot_carry(format!("Shadertoy's stock texture {}", asset.name)).at(asset.span.clone());
            Err(fault.note("it is not yours to pass on: give that texture a picture of your own, as with `--texture`"))
        }
        _ => Ok(()),
    }
}

/// Links are followed, since one can lead out of a folder.
fn real_path(path: &Path) -> Option<PathBuf> {
    dunce::canonicalize(Path::new(".").join(path)).ok()
}

fn check_is_within(path: &Path, allowed: &[PathBuf]) -> Result<(), Diagnostic> {
    let real = real_path(path).unwrap_or_else(|| path.into());
    if allowed.iter().any(|folder| real.starts_with(folder)) {
        return Ok(());
    }
    let folder = real.parent().unwrap_or(&real).display();
    Err(Diagnostic::error(format!("{} is outside the sketch's folder, so it is not published unasked", real.display()))
        .note(format!("if it may go along, copy it into the sketch or add `--embed-from {folder}`")))
}
