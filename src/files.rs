//! The seam between sketches and the disk: cached reads, folders held in memory, atomic writes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use crate::diagnostic::{Diagnostic, SourceFile};

const MAX_TEXT_BYTES: usize = 16 << 20;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// A file this young can change again within one tick of the file system's clock.
const STAMP_TRUSTED_AFTER: Duration = Duration::from_secs(2);

/// File names and their contents: a sketch that is not on disk.
pub type MemoryFolder = BTreeMap<String, Arc<[u8]>>;

/// Unsaved texts, by the path of the file that each stands in for.
pub type Drafts = BTreeMap<PathBuf, Arc<[u8]>>;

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

/// Reading a pipe or a device could take for ever.
fn file_metadata(path: &Path) -> io::Result<fs::Metadata> {
    Some(fs::metadata(path)?).filter(fs::Metadata::is_file).ok_or_else(|| io::Error::other("it is not a file"))
}

/// With `\n` line ends and no byte-order mark.
pub fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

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

/// `wanted`, or the same with `-2`, `-3` and so on after its stem if that exists.
pub fn unused_path(wanted: &Path) -> PathBuf {
    let numbered = (2..).map(|n| {
        wanted
            .with_file_name(format!("{}-{n}", stem(wanted)))
            .with_added_extension(wanted.extension().unwrap_or_default())
    });
    std::iter::once(wanted.to_owned()).chain(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}

/// Fails if there is anything at `path`.
pub fn write_new_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    fs::File::create_new(path).map_err(|cause| Diagnostic::cannot("create", path, cause))?;
    write_atomically(path, bytes)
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
