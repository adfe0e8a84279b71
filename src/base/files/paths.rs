//! Names of files and folders.

use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;

/// `path` without `.` and `folder/..` parts, so that one file has one name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            // The parent of a link is not the folder that holds the link.
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

/// The file that a sketch in `folder` means by `name`. Merely opening a Windows share would reach the network.
pub fn named_from(folder: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let plain = name.replace('\\', "/");
    if plain.starts_with("//") || plain.starts_with("/??/") || plain.contains("://") {
        return Err(Diagnostic::error(format!("`{name}` is a network address, and a sketch can only name files")));
    }
    Ok(folder.join(name))
}

/// A folder for what can be made or fetched again.
pub fn cache_folder(name: &str) -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("wetpaint").join(name))
}

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `wanted`, or the same with `-2`, `-3` and so on after its stem if that exists.
pub fn unused_path(wanted: &Path) -> PathBuf {
    let numbered = (2..).map(|n| {
        wanted
            .with_file_name(format!("{}-{n}", stem(wanted)))
            .with_added_extension(wanted.extension().unwrap_or_default())
    });
    std::iter::once(wanted.to_owned()).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// A file name made from anyone's title, in any script.
pub fn name_for(title: &str) -> String {
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "sketch".into() } else { format!("{:.40}", words.join("-")) }
}

/// Whether `path` is a file, or a folder with something in it.
pub fn is_taken(path: &Path) -> bool {
    path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}
