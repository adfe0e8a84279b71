//! Writes that are whole or do not happen.
//!
//! New contents go to a hidden file beside the old one, which is then renamed into place.

use std::error::Error;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::lines::spelled_like;
use super::{MemoryFolder, file_metadata, is_taken, text_of};
use crate::base::diagnostic::Diagnostic;

/// Virus scanners, indexers and sync clients on Windows hold a file for a moment after it changes.
const RENAME_RETRIES: u32 = 20;
const RENAME_PAUSE: Duration = Duration::from_millis(50);

/// Whether a write waits for the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// The file is on the disk when the write returns, and a power cut leaves either the old or the new one.
    Synced,
    /// The system writes the file when it likes. This suits many files that can all be made again.
    Buffered,
}

/// Replaces `path` by `bytes` in one step, so that a failure leaves the old file as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    write_aside(path, |aside| Ok(aside.as_file().write_all(bytes)?))
}

/// Works as [`write_atomically`] does, with whatever `fill` writes to the hidden file.
pub fn write_aside(
    path: &Path,
    fill: impl FnOnce(&NamedTempFile) -> Result<(), Box<dyn Error>>,
) -> Result<(), Diagnostic> {
    write_aside_as(Durability::Synced, path, fill)
}

/// Works as [`write_aside`] does, but waits for the disk only if `durability` says so.
pub fn write_aside_as(
    durability: Durability,
    path: &Path,
    fill: impl FnOnce(&NamedTempFile) -> Result<(), Box<dyn Error>>,
) -> Result<(), Diagnostic> {
    check_replaceable(path)?;
    replace(durability, path, fill).map_err(|cause| Diagnostic::from_cause("write", path, cause))
}

/// Fails if what is at `path` is not a file, or is one that may not be changed.
///
/// A rename needs only the folder's permission, so the system would not refuse it.
pub fn check_replaceable(path: &Path) -> Result<(), Diagnostic> {
    let metadata = match file_metadata(path) {
        Ok(metadata) => metadata,
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        Err(cause) => return Err(Diagnostic::cannot("write", path, cause)),
    };
    // The permission bits do not say whose file it is, and opening succeeds for an administrator whatever they say.
    let is_denied = |cause: io::Error| cause.kind() == ErrorKind::PermissionDenied;
    if metadata.permissions().readonly() || fs::OpenOptions::new().write(true).open(path).is_err_and(is_denied) {
        return Err(Diagnostic::cannot("write", path, "it is read-only"));
    }
    Ok(())
}

fn replace(
    durability: Durability,
    path: &Path,
    fill: impl FnOnce(&NamedTempFile) -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    // A link stays a link, and the file that it leads to is replaced.
    let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = destination.parent().ok_or("it is not a file")?;
    let aside = tempfile::Builder::new().prefix(".wetpaint").make_in(folder, |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&destination) {
        aside.as_file().set_permissions(old.permissions())?;
    }
    fill(&aside)?;
    if durability == Durability::Synced {
        sync(aside.as_file())?;
    }
    rename(aside, &destination)?;
    // The new name is part of the folder. Windows cannot open one, and the file is in place whatever comes of this.
    if durability == Durability::Synced
        && let Ok(folder) = fs::File::open(folder)
    {
        _ = sync(&folder);
    }
    Ok(())
}

/// Waits for the disk. Some network file systems cannot, which is no reason to refuse a save.
fn sync(file: &fs::File) -> io::Result<()> {
    match file.sync_all() {
        Err(cause) if matches!(cause.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => Ok(()),
        outcome => outcome,
    }
}

fn rename(mut aside: NamedTempFile, destination: &Path) -> io::Result<()> {
    let mut retries = 0;
    while let Err(failure) = aside.persist(destination) {
        if retries == RENAME_RETRIES || !is_held_by_another_program(&failure.error) {
            return Err(failure.error);
        }
        aside = failure.file;
        retries += 1;
        std::thread::sleep(RENAME_PAUSE);
    }
    Ok(())
}

fn is_held_by_another_program(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(cause.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Writes a file where there is nothing yet, and fails otherwise.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    // An empty file claims the name, because a rename would replace whatever had appeared meanwhile.
    fs::File::create_new(path).map_err(|cause| Diagnostic::cannot("create", path, cause))?;
    let outcome = write_atomically(path, bytes);
    if outcome.is_err() {
        _ = fs::remove_file(path);
    }
    outcome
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

/// Gives `change` the file's text, or `None` if there is no file, and saves the text that it returns.
///
/// Line ends, a byte-order mark and every line that is not changed keep their bytes.
pub fn rewrite(
    path: &Path,
    change: impl FnOnce(Option<String>) -> Result<String, Diagnostic>,
) -> Result<(), Diagnostic> {
    let old = match fs::read(path) {
        Ok(bytes) => Some(bytes),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(Diagnostic::cannot("read", path, cause)),
    };
    let text = change(old.as_deref().map(text_of))?;
    let bytes =
        spelled_like(&old.unwrap_or_default(), &text).map_err(|cause| Diagnostic::cannot("save", path, cause))?;
    write_atomically(path, &bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("image.glsl");
        write_new_file(&path, b"old").unwrap();
        let outcome = write_aside(&path, |aside| {
            aside.as_file().write_all(b"half")?;
            Err("the disk is full".into())
        });
        assert!(outcome.is_err_and(|fault| fault.message.ends_with("image.glsl: the disk is full")));
        assert!(write_new_file(&path, b"new").is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_never_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("image.glsl");
        fs::write(&path, "old").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        let refusal = Err(Diagnostic::cannot("write", &path, "it is read-only"));
        assert_eq!(write_atomically(&path, b"new"), refusal);
        assert_eq!(rewrite(&path, |_| Ok("new".into())), refusal);
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }

    #[cfg(windows)]
    #[test]
    fn a_file_that_another_program_holds_is_recognised() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("image.glsl");
        let held = fs::OpenOptions::new().write(true).create_new(true).share_mode(0).open(&path).unwrap();
        let failure = NamedTempFile::new_in(&folder).unwrap().persist(&path).unwrap_err();
        assert!(is_held_by_another_program(&failure.error));
        drop(held);
        rename(failure.file, &path).unwrap();
    }
}
