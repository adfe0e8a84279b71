//! The seam between sketches and the disk: cached reads, atomic writes and the names of files.

mod lines;
mod paths;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub use lines::text_of;
pub use paths::{cache_folder, extension, is_taken, name_for, named_from, stem, tidy, unused_path, usual_folder};
pub use read::{FileVersion, Files};
pub use write::{
    Durability, check_replaceable, rewrite, write_aside, write_aside_as, write_atomically, write_new_file,
    write_new_folder,
};

/// The files of a sketch that is not on disk, by name.
pub type MemoryFolder = BTreeMap<String, Arc<[u8]>>;

/// Unsaved texts, by the path of the file that each stands in for.
pub type Drafts = BTreeMap<PathBuf, Arc<[u8]>>;

/// Returns the metadata of a plain file. Anything else is refused, since reading a pipe could take for ever.
fn file_metadata(path: &Path) -> io::Result<fs::Metadata> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok(metadata)
}
