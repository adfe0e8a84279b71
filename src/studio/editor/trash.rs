//! Renaming and deleting a sketch's files. Neither ever loses a file.
//!
//! A deleted file moves to a hidden folder in the sketch, where it stays until the user restores or removes it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::files::{unused_path, write_new_file};

const DELETED_FOLDER: &str = ".deleted";

/// Renames a file, and fails if anything has the new name.
pub fn rename_file(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    let cannot = |cause| Diagnostic::cannot("rename", from, cause);
    if is_respelling(from, to) {
        return fs::rename(from, to).map_err(cannot);
    }
    // An empty file claims the name, because a rename would replace whatever had appeared meanwhile.
    fs::File::create_new(to).map_err(|cause| Diagnostic::cannot("create", to, cause))?;
    fs::rename(from, to).map_err(cannot).inspect_err(|_| _ = fs::remove_file(to))
}

/// Says whether `to` is `from` in another case, on a disk that takes the two for one name.
pub fn is_respelling(from: &Path, to: &Path) -> bool {
    let Ok(entries) = fs::read_dir(Path::new(".").join(to.with_file_name(""))) else { return false };
    let is_listed = entries.flatten().any(|entry| Some(entry.file_name().as_os_str()) == to.file_name());
    !is_listed && same_file::is_same_file(from, to).unwrap_or(false)
}

/// The deleted files of the sketch in this folder. Each is in a folder of its own, named after when it was deleted.
pub struct Trash<'a>(pub &'a Path);

impl Trash<'_> {
    /// Moves the file at `path` in. Its `unsaved` text is kept as a second, newer file.
    pub fn put(&self, path: &Path, unsaved: Option<&str>) -> Result<(), Diagnostic> {
        let time = jiff::Zoned::now().strftime("%Y-%m-%d %H-%M-%S").to_string();
        if let Some(text) = unsaved {
            write_new_file(&self.new_place(&format!("{time} unsaved"), path)?, text.as_bytes())?;
        }
        if path.symlink_metadata().is_ok() {
            rename_file(path, &self.new_place(&time, path)?)?;
        }
        Ok(())
    }

    fn new_place(&self, name: &str, path: &Path) -> Result<PathBuf, Diagnostic> {
        let folder = unused_path(&self.0.join(DELETED_FOLDER).join(name));
        fs::create_dir_all(&folder).map_err(|cause| Diagnostic::cannot("create", &folder, cause))?;
        Ok(folder.join(path.file_name().unwrap_or_default()))
    }

    /// Lists the deleted files, newest first.
    pub fn list(&self) -> Vec<PathBuf> {
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files: Vec<PathBuf> = entries(self.0.join(DELETED_FOLDER)).flat_map(entries).collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    /// Returns the path that a deleted file goes back to, which has a number in it if its own name is taken.
    pub fn way_back(&self, deleted: &Path) -> PathBuf {
        unused_path(&self.0.join(deleted.file_name().unwrap_or_default()))
    }

    /// Moves a deleted file back, and returns where it went.
    pub fn restore(&self, deleted: &Path) -> Result<PathBuf, Diagnostic> {
        let path = self.way_back(deleted);
        rename_file(deleted, &path)?;
        // Only a folder that is empty can be removed in this way.
        for folder in deleted.ancestors().skip(1).take(2) {
            _ = fs::remove_dir(folder);
        }
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    #[test]
    fn a_rename_never_overwrites_and_a_failed_one_leaves_nothing() {
        let folder = Folder::new(&[("a.glsl", "a"), ("b.glsl", "b")]);
        assert!(rename_file(&folder.path("a.glsl"), &folder.path("b.glsl")).is_err());
        assert_eq!([folder.read("a.glsl"), folder.read("b.glsl")], ["a", "b"]);
        assert!(rename_file(&folder.path("gone.glsl"), &folder.path("c.glsl")).is_err());
        assert!(!folder.path("c.glsl").exists());
        rename_file(&folder.path("a.glsl"), &folder.path("A.glsl")).unwrap();
        assert_eq!(folder.read("A.glsl"), "a");
    }

    #[test]
    fn a_deleted_file_and_its_unsaved_text_both_come_back() {
        let folder = Folder::new(&[("색 a.glsl", "saved\r\n")]);
        let trash = Trash(folder.root());
        trash.put(&folder.path("색 a.glsl"), Some("typed")).unwrap();
        assert!(!folder.path("색 a.glsl").exists());
        for deleted in trash.list() {
            trash.restore(&deleted).unwrap();
        }
        assert_eq!([folder.read("색 a.glsl"), folder.read("색 a-2.glsl")], ["typed", "saved\r\n"]);
        assert!(!folder.path(DELETED_FOLDER).exists());
    }
}
