//! Names of files and folders.

use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;

/// Returns `path` without `.` and `folder/..` parts, so that one file has one name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            // The parent of a link is not the folder that holds the link.
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            _ => tidy.push(part),
        }
    }
    tidy
}

/// Returns the file that a sketch in `folder` means by `name`.
///
/// Addresses are refused here, since merely opening a Windows share would reach the network.
pub fn named_from(folder: &Path, name: &str) -> Result<PathBuf, Diagnostic> {
    let plain = name.replace('\\', "/");
    if plain.starts_with("//") || plain.starts_with("/??/") || plain.contains("://") {
        return Err(Diagnostic::error(format!("`{name}` is a network address, and a sketch can only name files")));
    }
    Ok(folder.join(name))
}

/// Returns a folder for what can be made or fetched again.
pub fn cache_folder(name: &str) -> Option<PathBuf> {
    dirs::cache_dir().map(|cache| cache.join("wetpaint").join(name))
}

/// Returns where a new file goes unless the user says otherwise, which is mostly the current folder's empty name.
///
/// A desktop starts a program in the root or beside the program itself, where no one would look for their work.
pub fn usual_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let is_astray = |current: PathBuf| current.parent().is_none() || program.parent() == Some(&current);
    if std::env::current_dir().is_ok_and(is_astray) {
        return dirs::document_dir().or_else(dirs::home_dir).unwrap_or_default();
    }
    PathBuf::new()
}

/// Returns the extension of `path` in lower case. It is empty if there is none.
pub fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the name of the file at `path` without its extension.
pub fn stem(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns `wanted` if nothing is there, and otherwise the same with `-2`, `-3` and so on after its stem.
pub fn unused_path(wanted: &Path) -> PathBuf {
    let extension = wanted.extension().unwrap_or_default();
    let mut path = wanted.to_owned();
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = wanted.with_file_name(format!("{}-{number}", stem(wanted))).with_added_extension(extension);
    }
    path
}

/// Makes a file name from anyone's title, in any script.
pub fn name_for(title: &str) -> String {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let words: Vec<&str> = title.split(is_separator).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "sketch".into() } else { format!("{:.40}", words.join("-")) }
}

/// Returns whether `path` is a file, or a folder with something in it.
pub fn is_taken(path: &Path) -> bool {
    path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tidy_path_keeps_only_the_steps_up_that_leave_it() {
        assert_eq!(tidy(Path::new("./a/../../b/./c.glsl")), Path::new("../b/c.glsl"));
    }

    #[test]
    fn addresses_and_shares_are_not_files() {
        for name in ["http://127.0.0.1/a.png", r"\\127.0.0.1\share\a.png", r"\??\UNC\127.0.0.1\a.png"] {
            assert!(named_from(Path::new("sketch"), name).is_err(), "{name}");
        }
        assert_eq!(named_from(Path::new("sketch"), "a.png"), Ok(Path::new("sketch").join("a.png")));
    }

    #[test]
    fn a_name_that_is_taken_gets_the_next_number() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = folder.path().join("shot.v1.png");
        for expected in ["shot.v1.png", "shot.v1-2.png", "shot.v1-3.png"] {
            let path = unused_path(&wanted);
            assert_eq!(path, folder.path().join(expected));
            std::fs::write(path, "").unwrap();
        }
    }

    #[test]
    fn any_title_gives_a_plain_name() {
        assert_eq!(name_for("../물결: a test?"), "물결-a-test");
        assert_eq!(name_for("???"), "sketch");
    }
}
