//! Every way that editors and version control change files, against a live sketch.

use std::fs;
use std::io::Write;
use std::time::{Duration, Instant};

use wetpaint::Live;

use crate::support::*;

const PASS: &str = "sketch/image.glsl";
const INCLUDE: &str = "lib/level.glsl";
const PATIENCE: Duration = Duration::from_secs(60);

/// Red counts saves of the pass, and green saves of an include that is outside the folder.
fn text_of(file: &str, level: u8) -> String {
    match file {
        PASS => format!("#include \"../lib/level.glsl\"\n{}", glsl(&format!("{level}.0, LEVEL, 1, 1"))),
        _ => format!("#define LEVEL {level}.0\n"),
    }
}

#[derive(Clone, Copy)]
enum Manner {
    InPlace,
    RenamedOver,
    InTwoParts,
    WithBackup,
    AsLink,
    FolderRemade,
    FolderRenamedOver,
}

const MANNERS: [Manner; 7] = [
    Manner::InPlace,
    Manner::RenamedOver,
    Manner::InTwoParts,
    Manner::WithBackup,
    Manner::AsLink,
    Manner::FolderRemade,
    Manner::FolderRenamedOver,
];

/// `midway` is called while a save in several steps is half done.
fn save(folder: &Folder, name: &str, text: &str, manner: Manner, mut midway: impl FnMut()) {
    let path = folder.path(name);
    let aside = folder.path(&format!("{name}~"));
    let (parent, base) = name.split_once('/').unwrap();
    match manner {
        Manner::InPlace => folder.write(name, text),
        Manner::RenamedOver => {
            fs::write(&aside, text).unwrap();
            fs::rename(aside, path).unwrap();
        }
        Manner::InTwoParts => {
            let mut file = fs::File::create(path).unwrap();
            for part in <[&str; 2]>::from(text.split_at(5)) {
                midway();
                file.write_all(part.as_bytes()).unwrap();
            }
        }
        Manner::WithBackup => {
            folder.write(&format!("{parent}/.{base}.swp"), "swap");
            fs::rename(&path, &aside).unwrap();
            fs::write(path, text).unwrap();
            fs::remove_file(aside).unwrap();
        }
        Manner::AsLink => {
            folder.write(&format!("store/{base}"), text);
            fs::remove_file(&path).unwrap();
            std::os::unix::fs::symlink(folder.path(&format!("store/{base}")), path).unwrap();
        }
        Manner::FolderRemade => {
            fs::remove_dir_all(folder.path(parent)).unwrap();
            midway();
            folder.write(name, text);
        }
        Manner::FolderRenamedOver => {
            folder.write(&format!("next/{base}"), text);
            fs::remove_dir_all(folder.path(parent)).unwrap();
            fs::rename(folder.path("next"), folder.path(parent)).unwrap();
        }
    }
}

/// A live sketch, and the newest levels that it has shown.
struct Watched {
    live: Live,
    seen: [f32; 2],
}

impl Watched {
    /// Runs one frame, which must show nothing older than has been seen.
    fn look(&mut self) {
        self.live.update();
        let [red, green, ..] = self.live.player().picture().unwrap().values[0];
        assert!(red >= self.seen[0] && green >= self.seen[1], "{red}, {green} showed after {:?}", self.seen);
        self.seen = [red, green];
    }

    #[track_caller]
    fn wait_for(&mut self, levels: [u8; 2]) {
        let began = Instant::now();
        while self.seen != levels.map(f32::from) {
            assert!(
                began.elapsed() < PATIENCE,
                "never saw {levels:?}, but {:?}: {:?}",
                self.seen,
                self.live.diagnostics()
            );
            self.look();
        }
    }
}

#[test]
fn after_any_saves_the_final_text_shows_and_none_shows_out_of_order() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..4 {
        let folder = Folder::new(&[(PASS, &text_of(PASS, 0)), (INCLUDE, &text_of(INCLUDE, 0))]);
        let live = Live::open(folder.path("sketch"), [1, 1], options()).unwrap();
        let mut watched = Watched { live, seen: [0.0; 2] };
        let mut saved = [0; 2];
        for level in 1..=250 {
            let which = rng.usize(..2);
            let name = [PASS, INCLUDE][which];
            saved[which] = level;
            save(&folder, name, &text_of(name, level), MANNERS[rng.usize(..MANNERS.len())], || watched.look());
            for _ in 0..rng.u8(..16) {
                watched.look();
            }
            if rng.u8(..12) == 0 {
                watched.wait_for(saved);
            }
        }
        watched.wait_for(saved);
    }
}

#[test]
fn a_save_takes_over_from_a_frame_that_would_take_minutes() {
    let slow = "uniform float x0;
        void mainImage(out vec4 c, in vec2 p) {
            float x = x0;
            for (int i = 0; i < 15000; i++) x = sin(x + iTime) + exp(cos(x)) + atan(x, p.y);
            c = vec4(x);
        }";
    let folder = Folder::new(&[("image.glsl", slow)]);
    let mut live = Live::open(folder.root(), [1200, 1200], options()).unwrap();
    assert_eq!(live.update(), Some(Duration::ZERO));
    folder.write("image.glsl", glsl("0.5"));
    let began = Instant::now();
    // The quick version has no parameter, and nothing in it moves.
    while live.update().is_some() || !live.player().parameters().is_empty() {
        assert!(began.elapsed() < PATIENCE);
    }
    assert_eq!(live.player().picture().unwrap().get([1199, 1199]), Some([0.5; 4]));
}
