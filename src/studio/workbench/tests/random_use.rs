//! Throws random actions at the running program, and finds nothing lost.

use std::collections::{BTreeMap, HashMap};

use egui::{Key, Modifiers};
use fastrand::Rng;

use super::bench::{Bench, CTRL, PLAIN, key, shadertoy, typing};
use crate::project::load::Request;
use crate::testing::{Folder, Playing};

/// The brush only ever adds, so a texel that goes down has been lost.
const BRUSH: &str = "uniform float gain = 0.5; // 0..1
uniform float reach = 4.0; // 2..9
void mainImage(out vec4 c, in vec2 p) {
    c = texelFetch(iPrev, ivec2(p), 0);
    if (iMouse.z > 0.0 && distance(p, iMouse.xy) < reach) c += vec4(1, gain, 0, 1);
}
//";
const TYPO: &str = "\noops";
const CONTROLS: [(&str, f32); 2] = [("gain", 0.5), ("reach", 4.0)];
const WINDOWS_PX: [[u32; 2]; 4] = [[800, 600], [760, 420], [1000, 380], [900, 700]];

/// What the user has made of one sketch.
#[derive(Clone, Debug, PartialEq)]
struct Made {
    text: String,
    values: BTreeMap<&'static str, f32>,
}

struct Expected {
    /// This is a folder, or a `.json` until that is copied to one.
    name: String,
    saved: Made,
}

/// A user who remembers all that they have made.
struct User {
    rng: Rng,
    folder: Folder,
    sketches: Vec<Expected>,
    open: usize,
    made: Made,
    texels: HashMap<[u32; 2], [f32; 4]>,
    /// This counts what has happened, to show that every kind of thing did.
    tally: BTreeMap<&'static str, u32>,
}

impl User {
    fn new(seed: u64) -> Self {
        let files = [("a/image.glsl", BRUSH.into()), ("b/image.glsl", BRUSH.replace('\n', "\r\n"))];
        let folder = Folder::new(&[]);
        for (name, text) in files.into_iter().chain(["c.json", "d.json"].map(|name| (name, shadertoy(BRUSH)))) {
            folder.write(name, text);
        }
        let made = Made { text: BRUSH.into(), values: CONTROLS.into() };
        let sketches = ["a", "b", "c.json", "d.json"].map(|name| Expected { name: name.into(), saved: made.clone() });
        let rng = Rng::with_seed(seed);
        Self { rng, folder, sketches: sketches.into(), open: 0, made, texels: HashMap::new(), tally: BTreeMap::new() }
    }

    fn count(&mut self, what: &'static str) {
        *self.tally.entry(what).or_default() += 1;
    }

    fn start(&mut self, sketch: usize) -> Bench {
        self.texels.clear();
        let mut bench = Bench::start(&self.folder, Request::path(self.folder.path(&self.sketches[sketch].name)), 0.05);
        bench.session().live.set_paused(false);
        bench
    }

    fn has_unsaved_work(&self) -> bool {
        self.made != self.sketches[self.open].saved
    }

    fn is_in_json(&self) -> bool {
        self.sketches[self.open].name.ends_with(".json")
    }

    fn turn_to(&mut self, sketch: usize) {
        self.open = sketch;
        self.made = self.sketches[sketch].saved.clone();
        self.texels.clear();
    }

    /// Types a word, a typo or its cure, sometimes with Ctrl+S in the same frame.
    fn type_text(&mut self, bench: &mut Bench) {
        let mut events;
        if let Some(mended) = self.made.text.strip_suffix(TYPO) {
            self.made.text = mended.into();
            events = vec![key(PLAIN, Key::Backspace); TYPO.len()].concat();
        } else {
            let word = [TYPO, " paints", " 색", "\n// ship it"][self.rng.usize(..4)];
            self.made.text += word;
            events = typing(word);
        }
        if self.rng.u8(..4) == 0 {
            events.extend([key(CTRL, Key::A), key(PLAIN, Key::Tab), key(Modifiers::SHIFT, Key::Tab)].concat());
        }
        let saves = !self.is_in_json() && self.rng.u8(..4) == 0;
        if saves {
            events.extend(key(CTRL, Key::S));
            self.sketches[self.open].saved = self.made.clone();
        }
        bench.edit_at_end(events);
        self.count("typed");
    }

    fn move_control(&mut self, bench: &mut Bench) {
        let (name, _) = CONTROLS[self.rng.usize(..CONTROLS.len())];
        if bench.shows("Reset all") {
            self.made.values.insert(name, bench.slide(name, self.rng.f32()) as f32);
            self.count(if self.made.text.ends_with(TYPO) { "moved while broken" } else { "moved" });
        }
    }

    fn paint(&mut self, bench: &mut Bench) {
        if bench.player().frame().is_some() {
            let [from, to] = [(); 2].map(|()| bench.in_view(self.rng.f32(), 0.5 * self.rng.f32()));
            // A stroke must not land on a link of the error's card, or on a message.
            if bench.workbench.context.layer_id_at(from).is_none_or(|layer| layer.order == egui::Order::Background) {
                bench.drag(from, to);
            }
        }
    }

    /// Finishes a save that has been asked for, which in a `.json` takes a folder's name.
    fn finish_saving(&mut self, bench: &mut Bench) {
        if self.is_in_json() && self.has_unsaved_work() {
            let name = format!("copy of {}", self.open);
            bench.name_copy(&self.folder.path(&name));
            self.sketches[self.open].name = name;
            self.count("copied");
        }
        self.sketches[self.open].saved = self.made.clone();
    }

    fn switch(&mut self, bench: &mut Bench) {
        let next = (self.open + self.rng.usize(1..self.sketches.len())) % self.sketches.len();
        bench.session().take_dropped(self.folder.path(&self.sketches[next].name));
        bench.idle(3);
        assert_eq!(bench.shows("Save your changes"), self.has_unsaved_work());
        if self.has_unsaved_work() {
            self.count("asked");
            match self.rng.u8(..4) {
                0 => return bench.click("Go back"),
                1 => bench.click("Discard"),
                _ => {
                    bench.click(if self.is_in_json() { "Save a copy…" } else { "Save" });
                    self.finish_saving(bench);
                }
            }
        }
        self.turn_to(next);
        bench.settle();
    }

    fn kill_and_start_again(&mut self, bench: Bench) -> Bench {
        bench.kill();
        let next = self.rng.usize(..self.sketches.len());
        let mut bench = self.start(next);
        assert_eq!(bench.shows("Unsaved work was kept"), self.has_unsaved_work());
        if !self.has_unsaved_work() {
            self.turn_to(next);
            return bench;
        }
        if self.rng.bool() {
            bench.click("Later");
            bench.click("Unsaved work");
        }
        bench.click("Restore");
        bench.settle();
        self.count("restored");
        bench
    }

    fn check(&mut self, bench: &Bench, has_painted: bool) {
        if let Some(text) = bench.text() {
            assert_eq!(text, self.made.text);
        }
        for (name, value) in &self.made.values {
            assert!(bench.value(name).is_none_or(|shown| shown as f32 == *value), "{name} is {:?}", bench.value(name));
        }
        assert_eq!(bench.has_unsaved_work(), self.has_unsaved_work());
        for sketch in self.sketches.iter().filter(|sketch| !sketch.name.ends_with(".json")) {
            assert_eq!(self.read_saved(&sketch.name), sketch.saved, "in {}", sketch.name);
        }

        let Ok(picture) = bench.player().picture() else { return assert!(self.texels.is_empty()) };
        let [width, _] = picture.size_px;
        let mut has_new_paint = false;
        for (index, value) in (0..).zip(picture.values) {
            let known = self.texels.insert([index % width, index / width], value).unwrap_or_default();
            assert!(value == known || has_painted && value[0] > known[0], "texel {index} was {known:?}, not {value:?}");
            has_new_paint |= value != known;
        }
        if has_new_paint {
            self.count("painted");
        }
    }

    fn read_saved(&self, sketch: &str) -> Made {
        let settings = std::fs::read_to_string(self.folder.path(sketch).join("sketch.toml")).unwrap_or_default();
        let settings: toml::Table = settings.parse().unwrap();
        let stated = |name: &str| Some(settings.get("params")?.get(name)?.as_float()? as f32);
        Made {
            text: self.folder.read(&format!("{sketch}/image.glsl")).replace("\r\n", "\n"),
            values: CONTROLS.map(|(name, default)| (name, stated(name).unwrap_or(default))).into(),
        }
    }
}

#[test]
fn five_hundred_random_actions_lose_no_text_no_value_and_no_texel() {
    let mut user = User::new(14);
    let mut bench = user.start(0);
    for step in 0..500 {
        let action = user.rng.u8(..100);
        println!("step {step}: action {action} in {}", user.sketches[user.open].name);
        match action {
            0..20 => user.type_text(&mut bench),
            20..38 => user.move_control(&mut bench),
            38..58 => user.paint(&mut bench),
            58..70 => bench.resize(WINDOWS_PX[user.rng.usize(..WINDOWS_PX.len())]),
            70..75 => bench.press(CTRL, Key::B),
            75..79 => bench.press(PLAIN, Key::S),
            79..82 => bench.press(PLAIN, Key::Space),
            82..88 => {
                bench.press(CTRL, Key::S);
                user.finish_saving(&mut bench);
            }
            88..94 => user.switch(&mut bench),
            _ => bench = user.kill_and_start_again(bench),
        }
        // The rest of the time, the next action races the reload that this one started.
        if user.rng.u8(..3) == 0 {
            bench.settle();
        }
        user.check(&bench, (38..58).contains(&action));
    }
    let kinds = ["asked", "copied", "moved", "moved while broken", "painted", "restored", "typed"];
    assert_eq!(user.tally.keys().copied().collect::<Vec<_>>(), kinds, "{:?}", user.tally);
}
