//! One folder of the journal, and the lock that says whose it is.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{DraftState, Record, RecordedDraft};
use crate::base::diagnostic::Diagnostic;
use crate::base::files::write_atomically;

const WORK_FILE: &str = "work.json";
/// The lock is a file of its own, because each write replaces the work's file.
const LOCK_FILE: &str = "lock";
/// This file is there once the user has answered "Later".
const PUT_OFF_FILE: &str = "put-off";

/// A lock on an entry, which is held until this is dropped.
struct Lock(File);

impl Lock {
    /// Returns `None` if another window holds the entry.
    fn take(entry: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> io::Result<Option<Self>> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(entry.join(LOCK_FILE))?;
        match try_lock(&file) {
            Err(TryLockError::WouldBlock) => Ok(None),
            // Some network folders have no locks. It is better to offer work twice than to keep none.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(Self(file))),
        }
    }
}

impl Drop for Lock {
    /// Closing the file is not enough while a child process that is just starting still shares it.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// An entry that this window holds. Dropping it leaves the work behind for the next start.
pub struct JournalEntry {
    folder: PathBuf,
    lock: Lock,
}

impl JournalEntry {
    pub(super) fn create(journal: &Path) -> Result<Self, Diagnostic> {
        let create = || {
            fs::create_dir_all(journal)?;
            let folder = tempfile::Builder::new().prefix("").rand_bytes(12).tempdir_in(journal)?.keep();
            let lock = Lock::take(&folder, File::try_lock)?.ok_or(io::ErrorKind::WouldBlock)?;
            io::Result::Ok(Self { folder, lock })
        };
        create().map_err(|cause| Diagnostic::cannot("write to", journal, cause))
    }

    pub(super) fn write(&mut self, record: &Record) -> Result<(), Diagnostic> {
        // The user may have cleared the journal's folder while the window was open.
        if !self.folder.is_dir() {
            *self = Self::create(&self.folder.with_file_name(""))?;
        }
        let path = self.folder.join(WORK_FILE);
        let bytes = serde_json::to_vec_pretty(record).map_err(|cause| Diagnostic::cannot("write", &path, cause))?;
        write_atomically(&path, &bytes)
    }

    pub fn delete(self) {
        // The work goes while the lock is held, so that no other window can be offered it in between.
        _ = fs::remove_file(self.folder.join(WORK_FILE));
        drop(self.lock);
        _ = fs::remove_dir_all(&self.folder);
    }
}

/// Work that a window left behind when it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Leftover {
    folder: PathBuf,
    pub record: Record,
    /// This says what has become of the file of each of the record's drafts.
    pub draft_states: Vec<DraftState>,
    pub written: SystemTime,
    pub was_put_off: bool,
}

impl Leftover {
    /// An entry that cannot be read, such as a later version's, is left where it is.
    pub(super) fn all_in(journal: &Path) -> Vec<Self> {
        let folders = fs::read_dir(journal).into_iter().flatten().flatten();
        let mut leftovers: Vec<Self> = folders.filter_map(|folder| Self::read(folder.path())).collect();
        leftovers.sort_by_key(|leftover| std::cmp::Reverse(leftover.written));
        leftovers
    }

    fn read(folder: PathBuf) -> Option<Self> {
        let path = folder.join(WORK_FILE);
        // This comes before the lock, so that an entry that is being made is left alone.
        let written = path.metadata().ok()?.modified().ok()?;
        // The lock is shared, so that two windows that start together both see the entry.
        let _lock = Lock::take(&folder, File::try_lock_shared).ok()??;
        let record: Record = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
        let draft_states = record.drafts.iter().map(RecordedDraft::state).collect();
        let was_put_off = folder.join(PUT_OFF_FILE).exists();
        Some(Self { folder, record, draft_states, written, was_put_off })
    }

    /// Takes the entry for this window, unless another has been quicker.
    pub fn claim(&self) -> Result<JournalEntry, Diagnostic> {
        match Lock::take(&self.folder, File::try_lock) {
            Ok(Some(lock)) if self.folder.join(WORK_FILE).exists() => {
                Ok(JournalEntry { folder: self.folder.clone(), lock })
            }
            _ => Err(Diagnostic::error("another window has already restored or discarded that work")),
        }
    }

    /// From now on the work is offered unasked only when its own sketch is opened.
    pub fn put_off(&mut self) {
        self.was_put_off = true;
        _ = File::create(self.folder.join(PUT_OFF_FILE));
    }
}
