//! The real window, on a private Xvfb whose pixels are read from its framebuffer file.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::*;

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = Command::new("kill").arg(self.0.id().to_string()).status();
        _ = self.0.wait();
    }
}

pub struct Window {
    app: Running,
    _server: Running,
    display: String,
    scratch: Folder,
}

impl Window {
    pub fn open(folder: &Folder, arguments: &str, scale: f64) -> Self {
        let scratch = Folder::new(&[]);
        let mut server = Command::new("Xvfb");
        server
            .args(["-screen", "0", "800x600x24", "-nolisten", "tcp", "-nocursor", "-displayfd", "1", "-fbdir"])
            .arg(scratch.root());
        let mut server =
            Running(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("the window tests need Xvfb"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut app = folder.command(arguments);
        app.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let app = Running(app.stderr(std::fs::File::create(scratch.path("log")).unwrap()).spawn().unwrap());
        Self { app, _server: server, display, scratch }
    }

    /// From the screen's top left.
    pub fn pixel(&self, x: u64, y: u64) -> [u8; 3] {
        let file = std::fs::File::open(self.scratch.path("Xvfb_screen0")).unwrap();
        let word = |offset: u64| {
            let mut bytes = [0; 4];
            file.read_exact_at(&mut bytes, offset).unwrap();
            bytes
        };
        let [header, stride, colors] = [0, 12, 19].map(|field| u64::from(u32::from_be_bytes(word(4 * field))));
        let [blue, green, red, _] = word(header + 12 * colors + y * stride + 4 * x);
        [red, green, blue]
    }

    pub fn log(&self) -> String {
        self.scratch.read("log")
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !has_happened(self) {
            let is_alive = self.app.0.try_wait().unwrap().is_none();
            assert!(
                is_alive && began.elapsed() < Duration::from_secs(60),
                "never saw {what}, but {:?}\n{}",
                self.pixel(8, 8),
                self.log()
            );
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    #[track_caller]
    pub fn wait_for_color(&mut self, color: [u8; 3]) {
        self.wait(&format!("{color:?}"), |window| window.pixel(8, 8) == color);
    }

    pub fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool")
            .args(arguments.split(' '))
            .env("DISPLAY", &self.display)
            .stdout(Stdio::null())
            .status();
        assert!(status.expect("the window tests need xdotool").success());
    }
}

#[test]
fn a_save_shows_and_a_typo_keeps_the_picture() {
    let folder = Folder::new(&[("image.glsl", &glsl("1, 0, 0, 1"))]);
    let mut window = Window::open(&folder, ". --size 640x360 --no-ui", 1.0);
    window.wait_for_color(RED);
    folder.write("image.glsl", glsl("0, 1, 0, 1"));
    window.wait_for_color(GREEN);
    folder.write("image.glsl", glsl("0, 0, oops, 1"));
    window.wait("the error", |window| window.log().contains("image.glsl:1:56") && window.pixel(30, 335) != GREEN);
    assert_eq!(window.pixel(8, 8), GREEN);
    folder.write(".draft", glsl("0, 0, 1, 1"));
    std::fs::rename(folder.path(".draft"), folder.path("image.glsl")).unwrap();
    window.wait("the fix", |window| window.pixel(8, 8) == BLUE && window.pixel(30, 335) == BLUE);
}

#[test]
fn a_sketch_that_is_broken_at_launch_recovers_on_save() {
    let folder = Folder::new(&[("image.wgsl", &("#include \"lib/color.wgsl\"\n".to_owned() + &wgsl("COLOR")))]);
    let mut window = Window::open(&folder, ". --size 320x200 --no-ui", 1.0);
    window.wait("the error", |window| window.log().contains("color.wgsl"));
    folder.write("lib/color.wgsl", "const COLOR = vec4f(0.5);");
    window.wait("grey", |window| matches!(window.pixel(8, 8), [127 | 128, 127 | 128, 127 | 128]));
}

#[test]
fn the_pointer_and_the_size_are_in_pixels_at_any_scale() {
    for scale in [2.0, 1.25] {
        let source = glsl("iResolution.xy == vec2(401, 303), distance(iMouse.xy, iResolution.xy) < 4.0, p.y < 9.0, 1");
        let folder = Folder::new(&[("image.glsl", &source)]);
        let mut window = Window::open(&folder, ". --size 401x303 --no-ui", scale);
        window.wait_for_color(RED);
        assert_eq!(window.pixel(400, 302), [255, 0, 255]);
        window.xdotool("mousemove 400 1 click 1");
        window.wait_for_color([255, 255, 0]);
    }
}

#[test]
fn keys_step_go_back_and_restart_and_a_resize_keeps_feedback() {
    let folder = Folder::new(&[
        ("count.glsl", COUNTER),
        (
            "image.glsl",
            &reading(
                "count",
                "texelFetch(count, ivec2(0), 0).x / 255.0, float(iFrame) / 255.0, iResolution.x > 500.0, 1",
            ),
        ),
    ]);
    let mut window = Window::open(&folder, ". --size 480x400 --paused", 1.0);
    let press = |window: &mut Window, keys: &str, color: [u8; 3]| {
        window.xdotool(&format!("search --name wetpaint {keys}"));
        window.wait(keys, |window| window.pixel(100, 100) == color);
    };
    window.wait("frame 0", |window| window.pixel(100, 100) == [1, 0, 0]);
    press(&mut window, "windowfocus --sync key --window 0 ctrl+Right ctrl+Right ctrl+Right", [4, 3, 0]);
    press(&mut window, "key --window 0 ctrl+Left", [3, 2, 0]);
    press(&mut window, "windowsize 600 400", [3, 2, 255]);
    press(&mut window, "key --window 0 Home", [1, 0, 255]);
}

#[test]
fn collapsing_or_hiding_the_window_keeps_feedback() {
    let source = glsl("iFrame == 0 ? 1.0 : texelFetch(iPrev, ivec2(p), 0).r, iResolution.x > 100.0, 0, 1");
    let folder = Folder::new(&[("image.glsl", &source)]);
    let mut window = Window::open(&folder, ". --size 100x100 --no-ui", 1.0);
    window.wait_for_color(RED);
    window
        .xdotool("search --name wetpaint windowsize 1 1 sleep 0.3 windowunmap sleep 0.3 windowmap windowsize 200 100");
    window.wait_for_color([255, 255, 0]);
}
