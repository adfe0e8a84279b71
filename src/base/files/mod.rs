//! The seam between sketches and the disk.

mod lines;
mod paths;
mod read;
mod write;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

pub use lines::text_of;
pub use paths::{cache_folder, extension, is_taken, name_for, named_from, stem, tidy, unused_path};
pub use read::Files;
pub use write::{rewrite, write_aside, write_atomically, write_new_file, write_new_folder};

/// File names and their contents: a sketch that is not on disk.
pub type MemoryFolder = BTreeMap<String, Arc<[u8]>>;

/// Unsaved texts, by the path of the file that each stands in for.
pub type Drafts = BTreeMap<PathBuf, Arc<[u8]>>;

/// Reading a pipe or a device could take for ever.
fn file_metadata(path: &Path) -> io::Result<fs::Metadata> {
    Some(fs::metadata(path)?).filter(fs::Metadata::is_file).ok_or_else(|| io::Error::other("it is not a file"))
}
