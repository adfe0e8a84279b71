//! Says when the files that a sketch depends on have changed and come to rest.
//!
//! Folders are watched, never files: an editor that saves by renaming replaces the file that was being watched. Events
//! are only the quick way. Everything is polled too, so a folder that cannot be watched is still followed.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{EventKind, RecursiveMode, Watcher as _};

use super::poll::Poller;
use crate::project::sketch::could_matter;

/// More changes are waited for this long after a file is closed or renamed into place, written to, or taken away.
const AFTER_FINISHED: Duration = Duration::from_millis(1);
const AFTER_WRITE: Duration = Duration::from_millis(20);
const AFTER_REMOVAL: Duration = Duration::from_millis(120);
/// Saves that never pause still show this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// On macOS each watched folder takes a dozen of the 256 files that a program may have open.
const MOST_WATCHED_FOLDERS: usize = if cfg!(target_os = "macos") { 8 } else { 1024 };

/// A notice is one report from the system, to be handed back to [`Watcher::note`].
pub struct Notice(notify::Result<notify::Event>);

/// A watcher follows the files of one sketch.
pub struct Watcher {
    /// This is absent if the system has no watchers left to give.
    system: Option<notify::RecommendedWatcher>,
    poller: Poller,
    watched: BTreeSet<PathBuf>,
    dependencies: BTreeSet<PathBuf>,
    /// Each changed path counts as being at rest from its time on.
    resting: HashMap<PathBuf, Instant>,
    first_change: Option<Instant>,
}

/// Returns `path` with its folder's links followed, as the system reports it, whether or not it exists.
fn real_place(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => dunce::canonicalize(parent).unwrap_or_else(|_| real_place(parent)).join(name),
        _ => path.into(),
    }
}

impl Watcher {
    pub fn new(deliver: impl Fn(Notice) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<notify::Event>| {
            // Our own reads would set off reloads.
            let is_read = matches!(&event, Ok(notify::Event { kind: EventKind::Access(kind), .. }) if *kind != AccessKind::Close(AccessMode::Write));
            if !is_read {
                deliver(Notice(event));
            }
        };
        Self {
            system: notify::recommended_watcher(handler).ok(),
            poller: Poller::new(),
            watched: BTreeSet::new(),
            dependencies: BTreeSet::new(),
            resting: HashMap::new(),
            first_change: None,
        }
    }

    /// Follows `dependencies` from now on. If that takes a new folder, a change is assumed, since one may have been missed.
    pub fn follow(&mut self, dependencies: &[PathBuf]) {
        self.dependencies.clear();
        for path in dependencies {
            let Ok(path) = std::path::absolute(Path::new(".").join(path)) else { continue };
            self.dependencies.insert(real_place(&path));
            self.dependencies.extend(dunce::canonicalize(&path));
        }
        self.poller.follow(self.dependencies.iter().cloned());

        let wanted = self.folders_to_watch();
        self.unwatch(|folder| !wanted.contains(folder));
        for folder in &wanted - &self.watched {
            if let Some(system) = &mut self.system {
                // A folder that cannot be watched is left to the poller.
                _ = system.watch(&folder, RecursiveMode::NonRecursive);
            }
            self.watched.insert(folder.clone());
            self.touch(folder, AFTER_FINISHED);
        }
    }

    /// Where not every folder can be watched, those that are dependencies themselves come first. They hold the sketch.
    fn folders_to_watch(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for path in &self.dependencies {
            // A folder's parent is watched too, to see the folder being replaced.
            let levels = if path.is_dir() { 2 } else { 1 };
            folders.extend(path.ancestors().filter(|folder| folder.is_dir()).take(levels));
        }
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_key(|folder| (!self.dependencies.contains(*folder), folder.components().count()));
        folders.into_iter().take(MOST_WATCHED_FOLDERS).map(PathBuf::from).collect()
    }

    fn unwatch(&mut self, is_unwanted: impl Fn(&PathBuf) -> bool) {
        for folder in self.watched.extract_if(.., is_unwanted) {
            if let Some(system) = &mut self.system {
                _ = system.unwatch(&folder);
            }
        }
    }

    fn matters(&self, path: &Path) -> bool {
        let holds_dependency =
            self.dependencies.range(path.to_owned()..).next().is_some_and(|next| next.starts_with(path));
        holds_dependency || could_matter(path) && path.parent().is_some_and(|folder| self.dependencies.contains(folder))
    }

    fn touch(&mut self, path: PathBuf, wait: Duration) {
        let now = Instant::now();
        self.first_change.get_or_insert(now);
        self.resting.insert(path, now + wait);
    }

    pub fn note(&mut self, Notice(event): Notice) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            return self.touch(PathBuf::new(), AFTER_WRITE);
        };
        for (index, path) in event.paths.into_iter().enumerate() {
            let wait = match event.kind {
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(RenameMode::From)) => AFTER_REMOVAL,
                EventKind::Modify(ModifyKind::Name(RenameMode::Both)) if index == 0 => AFTER_REMOVAL,
                EventKind::Modify(ModifyKind::Name(RenameMode::To | RenameMode::Both)) | EventKind::Access(_) => {
                    AFTER_FINISHED
                }
                _ => AFTER_WRITE,
            };
            // A watch stays with the folder that was moved or deleted, not with its name.
            let is_replaced = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            if is_replaced {
                self.unwatch(|folder| folder.starts_with(&path));
            }
            if self.matters(&path) {
                self.touch(path, wait);
            }
        }
    }

    /// Returns when to reload, if anything has changed.
    pub fn change_rests_at(&self) -> Option<Instant> {
        Some((*self.resting.values().max()?).min(self.first_change? + LONGEST_WAIT))
    }

    pub fn next_poll_at(&self) -> Instant {
        self.poller.next_look()
    }

    /// Looks for changes that no event told of. Nothing says whether such a save is finished, so it gets a long wait.
    pub fn poll(&mut self) {
        for path in self.poller.look() {
            self.touch(path, AFTER_REMOVAL);
        }
    }

    /// Forgets the changes so far, and returns when the first was seen.
    pub fn take_changes(&mut self) -> Option<Instant> {
        self.poller.look();
        self.resting.clear();
        self.first_change.take()
    }
}
