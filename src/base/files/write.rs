//! Writes that are whole or do not happen.

use std::error::Error;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::lines::spelled_like;
use super::{MemoryFolder, file_metadata, is_taken, text_of};
use crate::base::diagnostic::Diagnostic;

/// Replaces `path` by `bytes` in one step: a failure leaves the old file as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_aside(path, |draft| Ok(draft.as_file().write_all(bytes)?))
}

/// As [`write_atomically`], with whatever `fill` writes to a hidden file beside it.
pub fn write_aside(
    path: &Path,
    fill: impl FnOnce(&NamedTempFile) -> Result<(), Box<dyn Error>>,
) -> Result<(), Diagnostic> {
    let write = || -> Result<(), Box<dyn Error>> {
        let destination = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = destination.parent().unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new().prefix(".wetpaint").make_in(folder, |path| fs::File::create_new(path))?;
        if destination.exists() {
            draft.as_file().set_permissions(file_metadata(&destination)?.permissions())?;
        }
        fill(&draft)?;
        Ok(draft.persist(&destination).map(drop).map_err(|failure| failure.error)?)
    };
    write().map_err(|cause| Diagnostic::from_cause("write", path, cause))
}

/// Fails if there is anything at `path`.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    fs::File::create_new(path).map_err(|cause| Diagnostic::cannot("create", path, cause))?;
    write_atomically(path, bytes)
}

/// Writes `files` into `folder`, which must be new or empty.
pub fn write_new_folder(folder: &Path, files: &MemoryFolder) -> Result<(), Diagnostic> {
    if is_taken(folder) {
        return Err(Diagnostic::cannot("create", folder, "it is not empty").note("choose a new or an empty folder"));
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(|cause| Diagnostic::cannot("create", parent, cause))?;
        write_atomically(&path, bytes)?;
    }
    Ok(())
}

/// Gives `change` the file's text, or nothing if there is no file, and saves the text that it returns.
///
/// Line ends, a byte-order mark and every line that is not changed keep their bytes.
pub fn rewrite(
    path: &Path,
    change: impl FnOnce(Option<String>) -> Result<String, Diagnostic>,
) -> Result<(), Diagnostic> {
    let old = match fs::read(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(Diagnostic::cannot("read", path, cause)),
        read => read.ok(),
    };
    let text = change(old.as_deref().map(text_of))?;
    let bytes = spelled_like(&old.unwrap_or_default(), &text);
    write_atomically(path, &bytes.map_err(|cause| Diagnostic::cannot("save", path, cause))?)
}
