//! Cached reads, from the disk or from folders held in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::{Drafts, MemoryFolder, extension, file_metadata, text_of, tidy};
use crate::base::diagnostic::{Diagnostic, FileOrigin, SourceFile};

const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// A file younger than this can change again within one tick of the file system's clock.
const VERSION_TRUSTED_AFTER: Duration = Duration::from_secs(2);

/// What tells one version of a file on disk from another, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileVersion {
    modified: SystemTime,
    length: u64,
}

impl FileVersion {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = file_metadata(path)?;
        Ok(Self { modified: metadata.modified()?, length: metadata.len() })
    }
}

/// What was last read from one path.
struct CachedFile {
    /// There is none unless it can be trusted to change with the contents.
    version: Option<FileVersion>,
    bytes: Arc<[u8]>,
    text: Option<Arc<SourceFile>>,
}

/// A file inside a `.json` or a preset.
struct MountedFile {
    container: PathBuf,
    bytes: Arc<[u8]>,
}

/// Reads files, and remembers which were asked for in each load of a sketch.
///
/// Unchanged contents come back as the same `Arc`, so later stages compare pointers to know what to redo.
#[derive(Default)]
pub struct Files {
    mounted: BTreeMap<PathBuf, MountedFile>,
    /// These texts are read in place of their files.
    pub drafts: Drafts,
    cache: HashMap<PathBuf, CachedFile>,
    /// The files and folders that this load asked for, or asked about.
    requested: BTreeSet<PathBuf>,
    /// The files whose contents this load has looked at.
    refreshed: BTreeSet<PathBuf>,
}

impl Files {
    /// Starts a new load, and forgets the files that the last one did not ask for.
    pub fn begin(&mut self) {
        self.cache.retain(|path, _| self.requested.contains(path));
        self.requested.clear();
        self.refreshed.clear();
        self.mounted.clear();
    }

    /// Makes `folder` readable under `root` for this load. `root` is the path of a `.json`, or a preset's name.
    pub fn mount(&mut self, root: &Path, folder: &MemoryFolder) {
        for (name, bytes) in folder {
            let file = MountedFile { container: root.to_owned(), bytes: bytes.clone() };
            self.mounted.insert(tidy(&root.join(name)), file);
        }
    }

    /// Returns the files and folders on disk, present or not, that this load depended on.
    pub fn dependencies(&self) -> impl Iterator<Item = &PathBuf> {
        self.requested.iter().filter(|path| !self.mounted.contains_key(*path))
    }

    /// Returns where the file at `path` is kept.
    pub fn origin(&self, path: &Path) -> FileOrigin {
        match self.mounted.get(&tidy(path)) {
            Some(file) => FileOrigin::Embedded { container: file.container.clone() },
            None => FileOrigin::OnDisk,
        }
    }

    /// Returns the names of the files in `folder`, sorted, without hidden ones.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<String>, Diagnostic> {
        let folder = tidy(folder);
        let mut paths: Vec<PathBuf> =
            self.mounted.keys().filter(|path| path.parent() == Some(&folder)).cloned().collect();
        if paths.is_empty() {
            self.requested.insert(folder.clone());
            // The current folder's tidy name is empty, which the system does not take.
            let entries = fs::read_dir(Path::new(".").join(&folder))
                .map_err(|cause| Diagnostic::cannot("open", &folder, cause))?;
            paths = entries.flatten().map(|entry| entry.path()).filter(|path| path.is_file()).collect();
        }
        // A draft may be of a file that has yet to be saved for the first time.
        paths.extend(self.drafts.keys().filter(|path| path.parent() == Some(&folder)).cloned());
        let mut names = Vec::new();
        for path in &paths {
            if let Some(name) = path.file_name().and_then(|name| name.to_str())
                && !name.starts_with('.')
            {
                names.push(name.to_owned());
            }
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// Returns whether there is a file at `path`. The load depends on the answer either way.
    pub fn exists(&mut self, path: &Path) -> bool {
        let path = tidy(path);
        let exists = self.mounted.contains_key(&path) || self.drafts.contains_key(&path) || path.is_file();
        self.requested.insert(path);
        exists
    }

    /// Returns the version of a file that the caller reads for itself, because it may be too large to hold whole.
    pub fn version(&mut self, path: &Path) -> Result<FileVersion, Diagnostic> {
        self.requested.insert(tidy(path));
        FileVersion::of(path).map_err(|cause| Diagnostic::cannot("read", path, cause))
    }

    /// Returns the contents of a file.
    pub fn bytes(&mut self, path: &Path) -> Result<Arc<[u8]>, Diagnostic> {
        Ok(self.refresh(path)?.bytes.clone())
    }

    /// Returns the text of a file.
    pub fn text(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let origin = self.origin(path);
        let cached = self.refresh(path)?;
        // A preset's copy on disk can have the preset's path and its bytes.
        if let Some(text) = &cached.text
            && text.origin == origin
        {
            return Ok(text.clone());
        }
        // Recordings are exempt, because an hour of a fast mouse is a few hundred megabytes.
        if cached.bytes.len() > MAX_TEXT_BYTES && extension(path) != "jsonl" {
            return Err(Diagnostic::cannot("read", path, "it is larger than the limit of 16 MiB"));
        }
        if cached.bytes.starts_with(b"\xff\xfe") || cached.bytes.starts_with(b"\xfe\xff") {
            return Err(Diagnostic::cannot("read", path, "it is saved as UTF-16; save it as UTF-8"));
        }
        let text = SourceFile::with_origin(tidy(path), text_of(&cached.bytes), origin);
        cached.text = Some(text.clone());
        Ok(text)
    }

    fn refresh(&mut self, path: &Path) -> Result<&mut CachedFile, Diagnostic> {
        let path = tidy(path);
        self.requested.insert(path.clone());
        // Each file is read once in a load, so that every pass sees the same version of an include.
        let is_first_read = self.refreshed.insert(path.clone());
        let cached = match self.cache.remove(&path) {
            Some(cached) if !is_first_read => cached,
            old => self.read(&path, old).map_err(|cause| Diagnostic::cannot("read", &path, cause))?,
        };
        Ok(self.cache.entry(path).insert_entry(cached).into_mut())
    }

    fn read(&self, path: &Path, old: Option<CachedFile>) -> io::Result<CachedFile> {
        let mounted = self.mounted.get(path).map(|file| &file.bytes);
        let new = match self.drafts.get(path).or(mounted) {
            Some(bytes) => CachedFile { version: None, bytes: bytes.clone(), text: None },
            None => read_from_disk(path, old.as_ref())?,
        };
        match old {
            Some(old) if Arc::ptr_eq(&old.bytes, &new.bytes) || old.bytes == new.bytes => {
                Ok(CachedFile { version: new.version, ..old })
            }
            _ => Ok(new),
        }
    }
}

/// Reads the file at `path`, unless its version shows that it still holds the bytes of `old`.
fn read_from_disk(path: &Path, old: Option<&CachedFile>) -> io::Result<CachedFile> {
    let version = FileVersion::of(path)?;
    if version.length > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than the limit of 1 GiB"));
    }
    let bytes = match old {
        Some(old) if old.version == Some(version) => old.bytes.clone(),
        _ => fs::read(path)?.into(),
    };
    let is_trusted = version.modified.elapsed().is_ok_and(|age| age > VERSION_TRUSTED_AFTER);
    Ok(CachedFile { version: is_trusted.then_some(version), bytes, text: None })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_knows_where_it_is_kept_even_as_a_draft_or_after_a_copy() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("image.glsl");
        let embedded = FileOrigin::Embedded { container: folder.path().into() };
        let mut files = Files::default();
        files.mount(folder.path(), &[("image.glsl".into(), b"preset"[..].into())].into());
        files.drafts.insert(path.clone(), b"draft"[..].into());
        assert_eq!(files.text(&path), Ok(SourceFile::with_origin(&path, "draft".into(), embedded)));
        assert_eq!(files.dependencies().count(), 0);

        fs::write(&path, "draft").unwrap();
        files.drafts.clear();
        files.begin();
        assert_eq!(files.text(&path), Ok(SourceFile::new(&path, "draft".into())));
    }

    #[test]
    fn a_load_sees_one_version_of_a_file_and_unchanged_text_is_shared() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("common.glsl");
        let mut files = Files::default();
        fs::write(&path, "old").unwrap();
        let old = files.text(&path).unwrap();
        files.begin();
        assert!(Arc::ptr_eq(&old, &files.text(&path).unwrap()));

        fs::write(&path, "new").unwrap();
        assert_eq!(files.text(&path).unwrap().text, "old");
        files.begin();
        assert_eq!(files.text(&path).unwrap().text, "new");
    }
}
