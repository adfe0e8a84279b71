//! The sketches that were open before, and the small picture of each that the gallery shows.

use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use image::{ImageFormat, Rgb, RgbImage};

use crate::base::files::write_aside;
use crate::project::sketch::Place;
use crate::runtime::live::Live;
use crate::runtime::render::{Readback, Texels};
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
        // The processor shrinks it, since a software driver would stop the picture to compile a pipeline for that.
        let readback = Readback::whole(gpu, &shown.plane(0, 0));
        let gpu = gpu.clone();
        let path = path.clone();
        let earlier = self.writer.take();
        self.writer = Some(std::thread::spawn(move || {
            // An earlier picture must not land on top of this one.
            _ = earlier.map(JoinHandle::join);
            let Ok(texels) = readback.wait(&gpu) else { return };
            _ = std::fs::create_dir_all(path.with_file_name(""));
            _ = write_aside(&path, |aside| Ok(shrink(&texels).write_to(&mut aside.as_file(), ImageFormat::Png)?));
        }));
        true
    }

    /// Waits for the last picture, for when the program ends.
    pub fn finish(&mut self, live: &Live) {
        self.note_left(live);
        _ = self.writer.take().map(JoinHandle::join);
    }
}

/// Returns a small picture with its top row first. Each of its pixels is the mean of four samples.
fn shrink(texels: &Texels) -> RgbImage {
    let [width, height] = texels.size;
    let [columns, rows] = texels.size.map(|side| 2 * (side * LONGER_SIDE_PX / width.max(height)).max(1));
    let samples = RgbImage::from_fn(columns, rows, |column, row| {
        let position = [column * width / columns, (rows - 1 - row) * height / rows];
        let [red, green, blue, _] = texels.get(position).unwrap_or_default();
        Rgb([red, green, blue].map(|level| (255.0 * level).round() as u8))
    });
    image::imageops::thumbnail(&samples, columns / 2, rows / 2)
}

fn listed(memory: &MemoryFile, paths: Vec<PathBuf>) -> Vec<RecentSketch> {
    paths.into_iter().map(|path| RecentSketch { picture: memory.picture_of(&path), path }).collect()
}
