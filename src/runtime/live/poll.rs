//! Finds changes by looking, for folders whose file system sends no events, such as network shares and WSL's drives.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use crate::project::sketch::could_matter;

/// This is soon enough to feel like a save, and seldom enough to cost nothing that can be measured.
const INTERVAL: Duration = Duration::from_millis(400);

/// A sighting is as much of a path as can be seen without reading a file.
#[derive(Debug, PartialEq)]
enum Sighting {
    Missing,
    File {
        modified: Option<SystemTime>,
        length: u64,
    },
    /// Only the names that could change a sketch are listed, so that an editor's scratch file is no change.
    Folder(Vec<OsString>),
}

impl Sighting {
    fn of(path: &Path) -> Self {
        match path.metadata() {
            Err(_) => Self::Missing,
            Ok(metadata) if metadata.is_dir() => {
                let entries = path.read_dir().into_iter().flatten().flatten();
                let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
                names.retain(|name| could_matter(name.as_ref()));
                names.sort();
                Self::Folder(names)
            }
            Ok(metadata) => Self::File { modified: metadata.modified().ok(), length: metadata.len() },
        }
    }
}

/// A poller remembers how some paths looked, and looks again now and then.
pub struct Poller {
    sightings: BTreeMap<PathBuf, Sighting>,
    next_look: Instant,
}

impl Poller {
    pub fn new() -> Self {
        Self { sightings: BTreeMap::new(), next_look: Instant::now() + INTERVAL }
    }

    /// Follows these paths from now on. One that is followed already is still compared with how it last looked.
    pub fn follow(&mut self, paths: impl Iterator<Item = PathBuf>) {
        let mut known = std::mem::take(&mut self.sightings);
        for path in paths {
            let sighting = known.remove(&path).unwrap_or_else(|| Sighting::of(&path));
            self.sightings.entry(path).or_insert(sighting);
        }
    }

    pub fn next_look(&self) -> Instant {
        self.next_look
    }

    /// Returns the paths that have changed since the last look.
    pub fn look(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, sighting) in &mut self.sightings {
            let now = Sighting::of(path);
            if now != *sighting {
                *sighting = now;
                changed.push(path.clone());
            }
        }
        self.next_look = Instant::now() + INTERVAL;
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::Poller;
    use crate::testing::Folder;

    #[test]
    fn saves_new_shaders_and_missing_includes_are_found_and_scratch_files_are_not() {
        let folder = Folder::new(&[("image.glsl", "one")]);
        let mut poller = Poller::new();
        poller.follow([folder.root().into(), folder.path("image.glsl"), folder.path("lib/noise.glsl")].into_iter());
        let mut after_writing = |name: &str| {
            folder.write(name, "longer");
            poller.look()
        };
        assert_eq!(after_writing("image.glsl"), [folder.path("image.glsl")]);
        assert_eq!(after_writing("blur.wgsl"), [folder.root()]);
        assert_eq!(after_writing("lib/noise.glsl"), [folder.path("lib/noise.glsl")]);
        assert!(after_writing(".image.glsl.swp").is_empty());
    }
}
