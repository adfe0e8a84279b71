//! The sketches that were open before, and the small picture of each that the gallery shows.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::export;
use crate::project::sketch::Place;
use crate::project::sketch::settings::Format;
use crate::runtime::live::Live;
use crate::runtime::render::{Blit, Texture, TextureDesc};
use crate::studio::memory::MemoryFile;
use crate::studio::ui::RecentSketch;

const LONGER_SIDE_PX: u32 = 272;
/// A sketch gets its first picture once it has had this long to draw something. It gets others when saved or left.
const FIRST_PICTURE_AFTER: Duration = Duration::from_secs(2);

/// The list of recent sketches.
pub struct Recents {
    pub list: Vec<RecentSketch>,
    memory: MemoryFile,
    /// The picture of the running sketch goes in this file.
    picture_path: Option<PathBuf>,
    picture_due: Option<Instant>,
    writer: Option<JoinHandle<()>>,
}

impl Recents {
    pub fn new(memory: MemoryFile) -> Self {
        let list = listed(&memory, memory.recall().recent);
        Self { list, memory, picture_path: None, picture_due: None, writer: None }
    }

    pub fn note_opened(&mut self, place: &Place) {
        self.picture_path = None;
        let Place::Path(path) = place else { return };
        let recent = self.memory.update(|remembered| remembered.note_opened(path)).recent;
        self.memory.keep_pictures_of(&recent);
        self.list = listed(&self.memory, recent);
        self.picture_path = dunce::canonicalize(path).ok().and_then(|path| self.memory.picture_of(&path));
        self.picture_due = Some(Instant::now() + FIRST_PICTURE_AFTER);
    }

    pub fn ask_for_picture(&mut self) {
        self.picture_due = Some(Instant::now());
    }

    pub fn take_picture_if_due(&mut self, live: &Live, now: Instant) {
        if self.picture_path.is_some() && self.picture_due.is_some_and(|due| due <= now) && self.take_picture(live) {
            self.picture_due = None;
        }
    }

    /// Takes the running sketch's picture for the last time, since another is about to run.
    pub fn note_left(&mut self, live: &Live) {
        self.take_picture(live);
        self.picture_path = None;
    }

    /// Returns whether there was a whole picture to take. Another thread waits for it, and a failure loses no work.
    fn take_picture(&mut self, live: &Live) -> bool {
        let playback = live.playback();
        let gpu = playback.gpu();
        let shown = playback.shown().and_then(|shown| shown.texture().cloned());
        let (Some(path), Some(shown)) = (&self.picture_path, shown) else { return false };
        if playback.moment().is_none() || playback.engine().is_busy() || gpu.loss().is_some() {
            return false;
        }
        let plane = shown.plane(0, 0).flattened(gpu);
        let size_px = plane.size_px();
        let longer_px = size_px[0].max(size_px[1]);
        let small_px = size_px.map(|side| (side * LONGER_SIDE_PX / longer_px).max(1));
        let small = Texture::new(gpu, "recent picture", TextureDesc::flat(small_px, Format::Rgba8)).plane(0, 0);
        gpu.submit("recent picture", |encoder| Blit::Resample.draw(gpu, encoder, &plane.view(), &small));

        let write = export::snapshot(gpu, &small, path);
        let folder = path.with_file_name("");
        let earlier = self.writer.take();
        self.writer = Some(std::thread::spawn(move || {
            // An earlier picture must not land on top of this one.
            _ = earlier.map(JoinHandle::join);
            _ = std::fs::create_dir_all(folder);
            _ = write();
        }));
        true
    }

    /// Waits for the last picture, for when the program ends.
    pub fn finish(&mut self, live: &Live) {
        self.note_left(live);
        _ = self.writer.take().map(JoinHandle::join);
    }
}

fn listed(memory: &MemoryFile, paths: Vec<PathBuf>) -> Vec<RecentSketch> {
    paths.into_iter().map(|path| RecentSketch { picture: memory.picture_of(&path), path }).collect()
}
