//! Cached reads, from the disk or from folders held in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::{Drafts, MemoryFolder, extension, file_metadata, text_of, tidy};
use crate::base::diagnostic::{Diagnostic, SourceFile};

const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// A file this young can change again within one tick of the file system's clock.
const STAMP_TRUSTED_AFTER: Duration = Duration::from_secs(2);

struct Cached {
    /// Modification time and length, when they can be trusted to change with the contents.
    stamp: Option<(SystemTime, u64)>,
    bytes: Arc<[u8]>,
    text: Option<Arc<SourceFile>>,
}

/// Reads files and remembers which were asked for.
///
/// Unchanged contents come back as the same `Arc`, so later stages compare pointers to know what to redo.
#[derive(Default)]
pub struct Files {
    mounted: BTreeMap<PathBuf, Arc<[u8]>>,
    pub drafts: Drafts,
    cache: HashMap<PathBuf, Cached>,
    requested: BTreeSet<PathBuf>,
    /// Those of `requested` whose contents were looked at.
    refreshed: BTreeSet<PathBuf>,
}

impl Files {
    /// Starts a new round of reads, forgetting files that the last round did not ask for.
    pub fn begin(&mut self) {
        self.cache.retain(|path, _| self.requested.contains(path));
        self.requested.clear();
        self.refreshed.clear();
        self.mounted.clear();
    }

    /// Makes `folder` readable under `root` for this round.
    pub fn mount(&mut self, root: &Path, folder: &MemoryFolder) {
        self.mounted.extend(folder.iter().map(|(name, bytes)| (tidy(&root.join(name)), bytes.clone())));
    }

    /// The files and folders on disk, present or not, that this round depended on.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.requested.iter().filter(|path| !self.mounted.contains_key(*path))
    }

    /// The names of the files in `folder`, sorted, without hidden ones.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<String>, Diagnostic> {
        let folder = tidy(folder);
        let mut paths: Vec<PathBuf> =
            self.mounted.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect();
        if paths.is_empty() {
            self.requested.insert(folder.clone());
            let entries = fs::read_dir(Path::new(".").join(&folder))
                .map_err(|cause| Diagnostic::cannot("open", &folder, cause))?;
            paths = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        }
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        let mut names: Vec<String> = names.filter(|name| !name.starts_with('.')).map(String::from).collect();
        names.sort();
        Ok(names)
    }

    pub fn exists(&mut self, path: &Path) -> bool {
        let path = tidy(path);
        let found = self.mounted.contains_key(&path) || path.is_file();
        self.requested.insert(path);
        found
    }

    /// The modification time and the length of a file that is too large to read whole.
    pub fn stamp(&mut self, path: &Path) -> Result<(SystemTime, u64), Diagnostic> {
        self.requested.insert(tidy(path));
        let stamp = file_metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len())));
        stamp.map_err(|cause| Diagnostic::cannot("read", path, cause))
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Arc<[u8]>, Diagnostic> {
        Ok(self.refresh(path)?.bytes.clone())
    }

    pub fn text(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let cached = self.refresh(path)?;
        if let Some(text) = &cached.text {
            return Ok(text.clone());
        }
        // An hour of a fast mouse is a few hundred megabytes.
        if cached.bytes.len() > MAX_TEXT_BYTES && extension(path) != "jsonl" {
            return Err(Diagnostic::cannot("read", path, "it is larger than the limit of 16 MiB"));
        }
        if cached.bytes.starts_with(b"\xff\xfe") || cached.bytes.starts_with(b"\xfe\xff") {
            return Err(Diagnostic::cannot("read", path, "it is saved as UTF-16; save it as UTF-8"));
        }
        Ok(cached.text.insert(SourceFile::new(tidy(path), text_of(&cached.bytes))).clone())
    }

    fn refresh(&mut self, path: &Path) -> Result<&mut Cached, Diagnostic> {
        let path = tidy(path);
        // Each file is read once a round, so that every pass sees the same version of an include.
        self.requested.insert(path.clone());
        let first_in_round = self.refreshed.insert(path.clone());
        let known = self.cache.remove(&path);
        let cached = match known {
            Some(cached) if !first_in_round => cached,
            known => self.read(&path, known).map_err(|cause| Diagnostic::cannot("read", &path, cause))?,
        };
        Ok(self.cache.entry(path).insert_entry(cached).into_mut())
    }

    fn read(&self, path: &Path, known: Option<Cached>) -> io::Result<Cached> {
        let (stamp, bytes) = match self.drafts.get(path).or(self.mounted.get(path)) {
            Some(bytes) => (None, bytes.clone()),
            None => {
                let metadata = file_metadata(path)?;
                if metadata.len() > MAX_FILE_BYTES {
                    return Err(io::Error::other("it is larger than the limit of 1 GiB"));
                }
                let modified = metadata.modified()?;
                let trusted = modified.elapsed().is_ok_and(|age| age > STAMP_TRUSTED_AFTER);
                let stamp = trusted.then_some((modified, metadata.len()));
                match &known {
                    Some(known) if trusted && known.stamp == stamp => (stamp, known.bytes.clone()),
                    _ => (stamp, fs::read(path)?.into()),
                }
            }
        };
        Ok(match known {
            Some(known) if Arc::ptr_eq(&known.bytes, &bytes) || known.bytes == bytes => Cached { stamp, ..known },
            _ => Cached { stamp, bytes, text: None },
        })
    }
}
