//! The journal: a copy of the unsaved work, kept outside the sketch, that outlives any end of the program.
//!
//! A window with unsaved work has one *entry*, which is a folder of the journal, and holds that entry's lock. The
//! system lets go of a lock however its process ends, so an entry that can be locked is one that was left behind.

mod entry;
mod record;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use entry::{JournalEntry, Leftover};
pub use record::{DraftState, Record, RecordedDraft, RecordedSketch, stored_path};

use crate::base::diagnostic::Diagnostic;

/// A change is written at once, and those that follow it no more often than this.
const PAUSE: Duration = Duration::from_millis(200);

/// Returns where this user's journal is. It is not a cache, since it holds the only copy of what is in it.
pub fn usual_folder() -> Option<PathBuf> {
    let state = dirs::state_dir().or_else(dirs::data_local_dir)?;
    Some(state.join("wetpaint").join("unsaved"))
}

enum WriterOrder {
    /// This is all of the unsaved work now, or `None` if there is none.
    Work(Option<Box<Record>>),
    /// The work in this entry has been restored, and the entry can go once the last record is safe.
    Supersede(JournalEntry),
    #[cfg(test)]
    Answer(mpsc::Sender<()>),
    Stop,
}

/// Writes one window's entry, on a thread of its own so that a frozen window does not stop it.
pub struct Journal {
    folder: Option<PathBuf>,
    messages: mpsc::Sender<WriterOrder>,
    thread: Option<JoinHandle<()>>,
    fault: Arc<Mutex<Option<Diagnostic>>>,
}

impl Journal {
    /// Nothing is written until there is unsaved work.
    pub fn start(folder: Option<PathBuf>) -> Self {
        let (messages, inbox) = mpsc::channel();
        let fault = Arc::default();
        let writer = Writer {
            folder: folder.clone(),
            entry: None,
            wanted: None,
            is_written: true,
            superseded: Vec::new(),
            fault: Arc::clone(&fault),
        };
        let thread = std::thread::spawn(move || writer.run(&inbox));
        Self { folder, messages, thread: Some(thread), fault }
    }

    /// Hands over all of the unsaved work, or `None` if there is none. This never waits for the disk.
    pub fn record(&self, record: Option<Record>) {
        _ = self.messages.send(WriterOrder::Work(record.map(Box::new)));
    }

    /// Deletes `entry` as soon as what was last recorded is on the disk.
    pub fn supersede(&self, entry: JournalEntry) {
        _ = self.messages.send(WriterOrder::Supersede(entry));
    }

    /// Lists the work that windows left behind when they ended, newest first.
    pub fn leftovers(&self) -> Vec<Leftover> {
        self.folder.as_deref().map(Leftover::all_in).unwrap_or_default()
    }

    /// Says why the last record is not on the disk.
    pub fn fault(&self) -> Option<Diagnostic> {
        self.fault.lock().clone()
    }

    /// Waits until what has been recorded is written, as the passing of a moment would.
    #[cfg(test)]
    pub fn catch_up(&self) {
        let (answer, answered) = mpsc::channel();
        self.messages.send(WriterOrder::Answer(answer)).unwrap();
        answered.recv().unwrap();
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        _ = self.messages.send(WriterOrder::Stop);
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

struct Writer {
    folder: Option<PathBuf>,
    entry: Option<JournalEntry>,
    wanted: Option<Box<Record>>,
    is_written: bool,
    superseded: Vec<JournalEntry>,
    fault: Arc<Mutex<Option<Diagnostic>>>,
}

impl Writer {
    fn run(mut self, inbox: &mpsc::Receiver<WriterOrder>) {
        let mut next_write = Instant::now();
        loop {
            if !self.is_written && Instant::now() >= next_write {
                self.write();
                next_write = Instant::now() + PAUSE;
            }
            let wait =
                if self.is_written { Duration::MAX } else { next_write.saturating_duration_since(Instant::now()) };
            match inbox.recv_timeout(wait) {
                Ok(WriterOrder::Work(record)) => {
                    self.is_written &= record == self.wanted;
                    self.wanted = record;
                }
                Ok(WriterOrder::Supersede(entry)) => {
                    self.superseded.push(entry);
                    self.is_written = false;
                }
                #[cfg(test)]
                Ok(WriterOrder::Answer(answer)) => {
                    self.write();
                    _ = answer.send(());
                }
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Ok(WriterOrder::Stop) | Err(mpsc::RecvTimeoutError::Disconnected) => return self.write(),
            }
        }
    }

    /// Brings the disk up to date. After a failure it stays out of date, and is tried again.
    fn write(&mut self) {
        if self.is_written {
            return;
        }
        let outcome = self.try_to_write();
        self.is_written = outcome.is_ok();
        *self.fault.lock() = outcome.err().map(|cause| {
            Diagnostic::warning("unsaved work would be lost if wetpaint ended now, so save it").note(cause.message)
        });
    }

    fn try_to_write(&mut self) -> Result<(), Diagnostic> {
        match (&self.wanted, &mut self.entry) {
            (Some(record), Some(entry)) => entry.write(record)?,
            (Some(record), no_entry @ None) => no_entry.insert(new_entry(self.folder.as_deref())?).write(record)?,
            (None, _) => self.superseded.extend(self.entry.take()),
        }
        for entry in self.superseded.drain(..) {
            entry.delete();
        }
        Ok(())
    }
}

fn new_entry(folder: Option<&Path>) -> Result<JournalEntry, Diagnostic> {
    JournalEntry::create(folder.ok_or_else(|| Diagnostic::error("this user has no home folder to keep it in"))?)
}
