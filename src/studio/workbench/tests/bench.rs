//! A workbench with a stand-in for its window, and short ways to do what a user does.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Role, Vec2, vec2};
use egui_kittest::kittest::{Queryable, State};
use egui_kittest::{EventQueue, Node};

use crate::project::load::Request;
use crate::runtime::inspect::Picture;
use crate::runtime::live::{Live, Reloader};
use crate::runtime::render::Gpu;
use crate::studio::control::Controllers;
use crate::studio::memory::MemoryFile;
use crate::studio::session::{Session, SessionParts, for_window};
use crate::studio::set::{Set, SetParts};
use crate::studio::ui::{Panels, Scale};
use crate::studio::unsaved::journal::Journal;
use crate::studio::workbench::Workbench;
use crate::testing::{Folder, HISTORY_BYTES, Playing};

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

pub const WINDOW_PX: [u32; 2] = [800, 600];
const FRAME: Duration = Duration::from_micros(16_667);
const PATIENCE: Duration = Duration::from_secs(120);

pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const PLAIN: Modifiers = Modifiers::NONE;

/// Returns the events of one key stroke, as a window sends them.
pub fn key(modifiers: Modifiers, key: Key) -> Vec<Event> {
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    vec![Event::ModifiersChanged(modifiers), event(true), event(false), Event::ModifiersChanged(PLAIN)]
}

/// Returns the events of typing `text`, in which a line end is the Enter key.
pub fn typing(text: &str) -> Vec<Event> {
    let mut events = Vec::new();
    for character in text.chars() {
        if character == '\n' {
            events.extend(key(PLAIN, Key::Enter));
            continue;
        }
        let mut stroke = Key::from_name(&character.to_string()).map(|named| key(PLAIN, named)).unwrap_or_default();
        // The text comes straight after its key goes down.
        stroke.insert(stroke.len() / 2, Event::Text(character.into()));
        events.extend(stroke);
    }
    events
}

fn button(pos: Pos2, button: PointerButton, pressed: bool) -> Event {
    Event::PointerButton { pos, button, pressed, modifiers: PLAIN }
}

pub fn click_at(pos: Pos2, which: PointerButton) -> Vec<Event> {
    vec![Event::PointerMoved(pos), button(pos, which, true), button(pos, which, false)]
}

/// Returns a Shadertoy `.json` that has one pass.
pub fn shadertoy(code: &str) -> String {
    let pass = serde_json::json!({ "type": "image", "name": "Image", "inputs": [], "outputs": [], "code": code });
    serde_json::json!({ "Shader": { "info": { "id": "abc", "name": "Toy" }, "renderpass": [pass] } }).to_string()
}

pub struct Bench {
    pub workbench: Workbench,
    window_px: [u32; 2],
    pub pixels_per_point: f32,
    frames: u32,
    began: Instant,
    tree: Option<State>,
    queue: EventQueue,
    /// This is where the largest picture was last painted.
    pub view: Rect,
}

impl Bench {
    /// Starts the program, paused, with its journal in the `state` folder of `user`.
    pub fn start(user: &Folder, request: Request, scale: f64) -> Self {
        Self::start_with(user, request, scale, MemoryFile(None))
    }

    /// Works as [`Self::open`] does, and keeps the recent sketches in the `config` folder of `user`.
    pub fn remembering(user: &Folder, name: &str) -> Self {
        Self::start_with(user, Request::path(user.path(name)), 0.05, MemoryFile(Some(user.path("config/window.toml"))))
    }

    fn start_with(user: &Folder, request: Request, scale: f64, memory: MemoryFile) -> Self {
        let controllers = Rc::new(RefCell::new(Controllers::new(|| ())));
        let shared = controllers.clone();
        let state = user.path("state");
        let open_session = Box::new(move |request, gpu| {
            let mut live = Live::new(gpu, Reloader::start(for_window(request), || ()), HISTORY_BYTES);
            live.set_paused(true);
            live.set_muted(true);
            let parts = SessionParts {
                controllers: shared.clone(),
                journal: Journal::start(Some(state.clone())),
                memory: memory.clone(),
                assignments: Vec::new(),
                scale: Scale::Fixed(scale),
                window_px: WINDOW_PX,
                takes_drops: true,
            };
            Session::new(live, parts)
        });
        let first = open_session(request, GPU.clone());
        let parts =
            SetParts { open_session, controllers, cue_buttons: Vec::new(), fade_secs: 1.0, window_px: WINDOW_PX };
        let workbench = Workbench::new(Set::new(first, parts), Panels::default());
        workbench.context.enable_accesskit();
        let mut bench = Self {
            workbench,
            window_px: WINDOW_PX,
            pixels_per_point: 1.0,
            frames: 0,
            began: Instant::now(),
            tree: None,
            queue: EventQueue::default(),
            view: Rect::NOTHING,
        };
        bench.settle();
        bench
    }

    /// Starts on the sketch at `name` in `user`, with a small picture.
    pub fn open(user: &Folder, name: impl AsRef<Path>) -> Self {
        Self::start(user, Request::path(user.root().join(name)), 0.05)
    }

    pub fn close(self) {
        self.workbench.set.close();
    }

    /// Ends the program with no orderly exit, a moment after the last change.
    pub fn kill(self) {
        self.workbench.session().journal().catch_up();
    }

    pub fn session(&mut self) -> &mut Session {
        self.workbench.session_mut()
    }

    pub fn resize(&mut self, window_px: [u32; 2]) {
        self.window_px = window_px;
        self.workbench.set.screens.main_px = window_px;
        self.idle(2);
    }

    /// Runs one turn of the window, in which all of `events` arrive.
    pub fn frame(&mut self, mut events: Vec<Event>) {
        events.append(&mut self.queue.lock());
        self.frames += 1;
        let size = vec2(self.window_px[0] as f32, self.window_px[1] as f32) / self.pixels_per_point;
        let mut input =
            RawInput { events, screen_rect: Some(Rect::from_min_size(Pos2::ZERO, size)), ..RawInput::default() };
        // Clicks on different frames are too far apart to make a double click.
        input.time = Some(0.4 * f64::from(self.frames));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(self.pixels_per_point);

        let mut output = self.workbench.run_panels(input);
        output.textures_delta.clear();
        self.tree = output.platform_output.accesskit_update.map(State::new);
        let pictures = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Callback(callback) if callback.callback.is::<Picture>() => Some(callback.rect),
            _ => None,
        });
        self.view = pictures.max_by(|a, b| a.area().total_cmp(&b.area())).unwrap_or(Rect::NOTHING);

        let now = self.began + FRAME * self.frames;
        let workbench = &mut self.workbench;
        workbench.set.take_reloads();
        workbench.advance(now);
        while workbench.session().is_busy() || workbench.session().live.seeking().is_some() {
            workbench.advance(now);
        }
        GPU.wait(None).unwrap();
        workbench.set.note_presented(Duration::ZERO);
    }

    pub fn idle(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frame(Vec::new());
        }
    }

    /// Waits until the newest text has compiled or failed, and the panels show that.
    pub fn settle(&mut self) {
        self.session().wait_for_load();
        self.idle(3);
    }

    pub fn press(&mut self, modifiers: Modifiers, pressed: Key) {
        self.frame(key(modifiers, pressed));
        self.idle(1);
    }

    pub fn root(&self) -> Node<'_> {
        Node::new(self.tree.as_ref().unwrap().root(), &self.queue, self.pixels_per_point)
    }

    pub fn shows(&self, words: &str) -> bool {
        self.root().query_all_by_label_contains(words).next().is_some()
    }

    /// Runs frames until a label has `words` in it.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) {
        self.wait_until(|bench| bench.shows(words));
    }

    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !has_happened(self) {
            assert!(began.elapsed() < PATIENCE, "it never happened, and there is {:#?}", self.labels());
            std::thread::yield_now();
            self.idle(1);
        }
        self.idle(2);
    }

    pub fn labels(&self) -> Vec<String> {
        use egui_kittest::kittest::NodeT;
        let nodes = self.root().children_recursive();
        nodes.filter_map(|node| node.accesskit_node().label().or(node.value())).collect()
    }

    /// Clicks the last widget that has exactly this label, which is the one in a dialog if there is one.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let found = self.root().query_all_by_label(label).last().map(|node| node.rect().center());
        let at = found.unwrap_or_else(|| panic!("there is no {label:?} in {:#?}", self.labels()));
        self.frame(click_at(at, PointerButton::Primary));
        self.idle(2);
    }

    /// Waits for a label that has `words` in it, and clicks that.
    #[track_caller]
    pub fn click_part(&mut self, words: &str) {
        self.wait_for(words);
        let at = self.root().query_all_by_label_contains(words).next().unwrap().rect().center();
        self.frame(click_at(at, PointerButton::Primary));
        self.idle(2);
    }

    pub fn drag(&mut self, from: Pos2, to: Pos2) {
        self.frame(vec![Event::PointerMoved(from)]);
        self.frame(vec![button(from, PointerButton::Primary, true)]);
        self.frame(vec![Event::PointerMoved(to)]);
        self.frame(vec![button(to, PointerButton::Primary, false)]);
        self.idle(2);
    }

    /// Returns a point of the view, given as shares from its top left.
    pub fn in_view(&self, across: f32, down: f32) -> Pos2 {
        self.view.lerp_inside(Vec2::new(across, down))
    }

    /// Returns where a pixel of the picture is on screen.
    pub fn at_pixel(&self, x: u32, y: u32) -> Pos2 {
        let [width, height] = self.workbench.session().live.playback().picture_px();
        self.in_view((x as f32 + 0.5) / width as f32, 1.0 - (y as f32 + 0.5) / height as f32)
    }

    /// Drags a slider to a share of its length, and returns the value that this gives.
    pub fn slide(&mut self, name: &str, share: f32) -> f64 {
        let slider = self.root().get_by_role_and_label(Role::Slider, name).rect();
        self.drag(slider.center(), slider.lerp_inside(vec2(share, 0.5)));
        self.value(name).unwrap()
    }

    /// Returns a parameter's value, if the running version has it.
    pub fn value(&self, name: &str) -> Option<f64> {
        let params = &self.workbench.session().live.playback().params;
        Some(params.value(params.find(name)?)[0])
    }

    /// Returns the text in the editor, if that is open.
    pub fn text(&self) -> Option<String> {
        self.root().query_by_role(Role::MultilineTextInput)?.value()
    }

    pub fn open_source(&mut self) {
        if self.workbench.panels.is_hidden {
            self.press(CTRL, Key::B);
        }
        if self.text().is_none() {
            self.press(PLAIN, Key::S);
        }
    }

    /// Turns the editor to one of the sketch's files.
    pub fn open_file(&mut self, name: &str) {
        self.open_source();
        self.click("Files");
        self.click(name);
    }

    /// Puts the cursor at the end of the editor's text, sends `events` in one frame, and leaves the editor.
    pub fn edit_at_end(&mut self, events: Vec<Event>) {
        self.open_source();
        self.root().get_by_role(Role::MultilineTextInput).focus();
        self.idle(1);
        self.frame([key(CTRL, Key::End), events].concat());
        self.idle(1);
        if self.root().query_by_role(Role::MultilineTextInput).is_some_and(|editor| editor.is_focused()) {
            self.press(PLAIN, Key::Escape);
        }
    }

    pub fn replace_text(&mut self, text: &str) {
        self.edit_at_end([key(CTRL, Key::A), vec![Event::Paste(text.into())]].concat());
    }

    /// Fills in the dialog that asks where a copy goes.
    #[track_caller]
    pub fn name_copy(&mut self, folder: &Path) {
        assert!(self.shows("Edit a copy of"), "{:#?}", self.labels());
        self.frame(
            [key(CTRL, Key::A), vec![Event::Text(folder.display().to_string())], key(PLAIN, Key::Enter)].concat(),
        );
        self.settle();
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.workbench.session().model().work.is_empty()
    }
}

impl Playing for Bench {
    fn player(&self) -> &crate::Player {
        self.workbench.session().live.player()
    }

    fn player_mut(&mut self) -> &mut crate::Player {
        self.workbench.session_mut().live.player_mut()
    }
}
