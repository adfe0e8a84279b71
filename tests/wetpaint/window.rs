//! The real window, on a private Xvfb whose pixels are read from its framebuffer file.
//!
//! Only what needs a display or a process is here. The window's logic is tested beside it, with neither.

mod key_latency;

use std::io::{BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rosc::{OscMessage, OscPacket};

use crate::support::*;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const YELLOW: [u8; 3] = [255, 255, 0];
const MAGENTA: [u8; 3] = [255, 0, 255];
const WHITE: [u8; 3] = [255; 3];

const PATIENCE: Duration = Duration::from_secs(60);
/// Nothing signals that the framebuffer has changed, so it is looked at this often.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// A process that is asked to end when this is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            _ = Command::new("kill").arg(self.0.id().to_string()).status();
            _ = self.0.wait();
        }
    }
}

/// The program, on a display of its own.
pub struct Window {
    app: Running,
    _server: Running,
    display: String,
    scratch: Folder,
}

impl Window {
    pub fn open(folder: &Folder, arguments: &str, scale: f64) -> Self {
        Self::of(folder.command(arguments), scale)
    }

    pub fn of(mut app: Command, scale: f64) -> Self {
        let scratch = Folder::new(&[]);
        let mut server = Command::new("Xvfb");
        server.args(["-screen", "0", "800x600x24", "-nolisten", "tcp", "-nocursor", "-displayfd", "1"]);
        server.arg("-fbdir").arg(scratch.root()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Running(server.spawn().expect("the window tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        app.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let app = Running(app.stderr(std::fs::File::create(scratch.path("log")).unwrap()).spawn().unwrap());
        Self { app, _server: server, display, scratch }
    }

    /// Returns a pixel, counted from the screen's top left.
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
                is_alive && began.elapsed() < PATIENCE,
                "never saw {what}, but {:?}\n{}",
                self.pixel(8, 8),
                self.log()
            );
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    #[track_caller]
    fn wait_for_color(&mut self, color: [u8; 3]) {
        self.wait(&format!("{color:?}"), |window| window.pixel(8, 8) == color);
    }

    fn press(&self, keys: &str) {
        self.xdotool(&format!("search --name wetpaint windowfocus --sync key --window 0 {keys}"));
    }

    fn send_osc(&self, control: &str, value: i32) {
        let log = self.log();
        let address = log.lines().find_map(|line| line.strip_prefix("note: listening for OSC on ")).unwrap();
        assert!(address.starts_with("127.0.0.1:"));
        let message = OscPacket::Message(OscMessage { addr: control.into(), args: vec![value.into()] });
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.send_to(&rosc::encoder::encode(&message).unwrap(), address).unwrap();
    }

    fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(arguments.split(' ')).env("DISPLAY", &self.display).stdout(Stdio::null());
        assert!(xdotool.status().expect("the window tests need xdotool").success(), "{arguments}");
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
        assert_eq!(window.pixel(400, 302), MAGENTA);
        window.xdotool("mousemove 400 1 click 1");
        window.wait_for_color(YELLOW);
    }
}

#[test]
fn an_emptied_file_and_an_endless_loop_keep_the_picture() {
    let endless = "void mainImage(out vec4 c, in vec2 p) {\n  c = vec4(p.x);\n  while (true) c += 1.0;\n}\n";
    let folder = Folder::new(&[("image.glsl", endless)]);
    let mut window = Window::open(&folder, ". --size 300x300 --no-ui", 1.0);
    window.wait("the loop at launch", |window| window.log().contains("image.glsl:3"));
    for (color, code, broken, words) in
        [(RED, "1, 0, 0, 1", "", "mainImage"), (GREEN, "0, 1, 0, 1", &format!("\n{endless}"), "image.glsl:4")]
    {
        folder.write("image.glsl", glsl(code));
        window.wait("the fix", |window| window.pixel(8, 8) == color && window.pixel(30, 275) == color);
        let logged = window.log().len();
        folder.write("image.glsl", broken);
        window.wait(words, |window| window.log()[logged..].contains(words) && window.pixel(30, 275) != color);
        assert_eq!(window.pixel(8, 8), color);
    }
}

#[test]
fn keys_step_go_back_and_restart_and_a_resize_keeps_feedback() {
    let color = "texelFetch(count, ivec2(0), 0).x / 255.0, float(iFrame) / 255.0, iResolution.x > 500.0, 1";
    let folder = Folder::new(&[("count.glsl", COUNTER), ("image.glsl", &reading("count", color))]);
    let mut window = Window::open(&folder, ". --size 480x400 --paused", 1.0);
    window.wait("frame 0", |window| window.pixel(200, 180) == [1, 0, 0]);
    for (action, color) in [
        ("windowfocus --sync key --window 0 ctrl+Right ctrl+Right ctrl+Right", [4, 3, 0]),
        ("key --window 0 ctrl+Left", [3, 2, 0]),
        ("windowsize --sync 600 400 key --window 0 ctrl+Right ctrl+Right", [5, 4, 255]),
        ("key --window 0 Home", [1, 0, 255]),
    ] {
        window.xdotool(&format!("search --name wetpaint {action}"));
        window.wait(action, |window| window.pixel(200, 180) == color);
    }
}

#[test]
fn collapsing_or_hiding_the_window_keeps_feedback() {
    let source = glsl("iFrame == 0 ? 1.0 : texelFetch(iPrev, ivec2(p), 0).r, iResolution.x > 100.0, 0, 1");
    let folder = Folder::new(&[("image.glsl", &source)]);
    let mut window = Window::open(&folder, ". --size 100x100 --no-ui", 1.0);
    window.wait_for_color(RED);
    window.xdotool(
        "search --class wetpaint windowsize --sync 1 1 windowunmap --sync windowmap --sync windowsize 200 100",
    );
    window.wait_for_color(YELLOW);
}

#[test]
fn a_performance_with_osc_and_the_pointer_is_recorded_and_renders_again_at_another_size() {
    let color = "max(texture(iPrev, vec2(0.5)).r, float(iMouse.z > 0.5 * iResolution.x)), green, 1, 1";
    let folder = Folder::new(&[("take/image.glsl", &format!("uniform float green;\n{}", glsl(color)))]);
    let mut window = Window::open(&folder, "take --size 320x200 --no-ui --osc 0", 1.0);
    window.wait_for_color(BLUE);
    window.press("F9");
    window.wait("the first frame", |_| folder.path("take.jsonl").metadata().is_ok_and(|file| file.len() > 0));
    window.send_osc("/green", 1);
    window.xdotool("mousemove 300 190 mousedown 1");
    window.wait_for_color(WHITE);
    window.press("F12 F9");

    let screenshot = || {
        let mut paths = folder.root().read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.find(|path| path.extension() == Some("png".as_ref()))
    };
    window.wait("the screenshot", |_| screenshot().is_some());
    let picture = image::open(screenshot().unwrap()).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (320, 200));
    assert!(picture.pixels().all(|pixel| pixel.0 == WHITE));
    drop(window);
    for (length, color) in [("--frames 1", "[0.0,0.0,1.0,1.0]"), ("--duration 60", "[1.0,1.0,1.0,1.0]")] {
        let probed = folder.probe(&format!("take --pixel 0,0 --size 8x8 --input take.jsonl {length}"));
        assert_eq!(probed["value"].to_string(), color);
    }
}

#[test]
fn the_output_window_has_the_picture_alone_and_plays_on_with_the_main_one_hidden() {
    let sized = glsl("iResolution.xy == vec2(200, 100), 0, 0, 1");
    let folder = Folder::new(&[("one/image.glsl", &sized), ("two/image.glsl", &glsl("0, 0, iFrame > 8, 1"))]);
    let mut window = Window::open(&folder, "one two --size 640x360 --output-window=200x100 --osc 0 --max-fps 20", 1.0);
    window.xdotool("search --sync --onlyvisible --name wetpaint.output windowmove --sync 0 400");
    let shows = |color: [u8; 3]| {
        move |window: &Window| [(0, 400), (30, 475), (199, 499)].map(|(x, y)| window.pixel(x, y)) == [color; 3]
    };
    window.wait("the first sketch", shows(RED));
    folder.write("one/image.glsl", "oops");
    window.wait("the error", |window| window.log().contains("image.glsl:1"));
    window.xdotool("search --name one.-.wetpaint windowunmap --sync");
    assert!(shows(RED)(&window));
    window.send_osc("/set/cut", 2);
    window.wait("the second sketch, playing", shows(BLUE));
    window.send_osc("/set/blackout", 1);
    window.wait("the blackout", shows([0; 3]));
}

#[test]
fn text_that_was_typed_before_a_sigkill_is_offered_at_the_next_start() {
    let source = glsl("0, 0, 1, 1");
    let folder = Folder::new(&[("mine/image.glsl", &source)]);
    let mut window = Window::open(&folder, "mine --size 640x400 --max-fps 10", 1.0);
    window.wait("the picture", |window| window.pixel(400, 150) == BLUE);
    window.press("s");
    window.xdotool("mousemove 150 250 click 1");
    window.press("--delay 0 slash slash a Return ctrl+s slash slash k e p t");
    let journal = || {
        let entries = folder.path(".cache/state/wetpaint/unsaved").read_dir().into_iter().flatten();
        let works = entries.flat_map(|entry| std::fs::read_to_string(entry?.path().join("work.json")));
        works.collect::<String>()
    };
    window.wait("the journal", |_| journal().contains("//kept"));
    window.app.0.kill().unwrap();
    drop(window);
    assert_eq!(folder.read("mine/image.glsl"), format!("{source}//a\n"));

    // The dialog dims what is behind it.
    let mut window = Window::open(&folder, "./mine --size 640x400", 1.0);
    window.wait("the offer", |window| matches!(window.pixel(20, 150), [0, 0, 1..=254]));
    window.press("Return ctrl+s");
    window.wait("the save", |_| folder.read("mine/image.glsl") == format!("{source}//a\n//kept"));
    window.wait("an empty journal", |_| journal().is_empty());
    assert_eq!(folder.path("mine").read_dir().unwrap().count(), 1);
}

/// ALSA's file plugin stands in for the microphone and the speakers, and a test pattern for the camera.
#[cfg(feature = "devices")]
#[test]
fn the_microphone_and_the_camera_are_read_and_sound_is_played() {
    use std::os::unix::fs::PermissionsExt;

    let source = glsl(
        "texelFetch(iAudio, ivec2(46, 0), 0).r > 0.9, texture(iWebcam, vec2(0.5)).g > 0.9, texelFetch(iAudio, ivec2(200, 0), 0).r > 0.9, 1",
    );
    let alsa = "pcm.!default { type asym
        playback.pcm { type file slave.pcm { type null } file \"|head -c 40000000 > played.raw; cat > /dev/null\" }
        capture.pcm { type file slave.pcm { type null } file /dev/null infile heard } }";
    let ffmpeg = r#"#!/bin/sh
        while [ "$1" != -i ]; do shift; done
        shift 2
        PATH=${PATH#*:} exec ffmpeg -v error -re -f lavfi -i color=lime "$@""#;
    let folder = Folder::new(&[
        ("image.glsl", &source),
        ("sound.glsl", "vec2 mainSound(float t) { return vec2(0.25, -0.5); }"),
        ("alsa", alsa),
        ("bin/ffmpeg", ffmpeg),
    ]);
    std::fs::set_permissions(folder.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.tool("mkfifo", "heard");
    let heard = folder.path("heard");
    std::thread::spawn(move || {
        let second = (0..48_000).map(|sample| 0.5 * (std::f32::consts::TAU * (sample % 48) as f32 / 48.0).sin());
        let second: Vec<u8> = second.flat_map(|sample| [sample.to_ne_bytes(); 2]).flatten().collect();
        // The pipe is open for reading too, so that it outlasts the device's being opened and closed to ask its format.
        let mut pipe = std::fs::File::options().read(true).write(true).open(heard).unwrap();
        while std::io::Write::write_all(&mut pipe, &second).is_ok() {}
    });
    let mut app = folder.command(". --size 64x64 --no-ui --mic --camera");
    app.env("ALSA_CONFIG_PATH", folder.path("alsa"))
        .env("PATH", format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap()));
    let mut window = Window::of(app, 1.0);
    window.wait_for_color(YELLOW);
    let sample = [0.25f32, -0.5].map(f32::to_ne_bytes).concat();
    window.wait("the sound", |_| {
        std::fs::read(folder.path("played.raw")).is_ok_and(|played| played.chunks(8).any(|it| it == sample))
    });
}

#[test]
fn the_size_the_layout_and_the_sketch_are_remembered_outside_its_folder() {
    let folder = Folder::new(&[("mine/image.glsl", &glsl("iResolution.x == 700.0, 0, 1, 1"))]);
    folder.write(".cache/config/wetpaint/window.toml", "damaged");
    let mut window = Window::open(&folder, "mine", 1.0);
    window.wait("the picture", |window| window.pixel(100, 250) == BLUE);
    window.xdotool("search --name wetpaint windowsize 700 500");
    window.wait("the new size", |window| window.pixel(100, 200) == MAGENTA);
    window.press("s");
    window.wait("the pane", |window| window.pixel(100, 200) != MAGENTA);
    drop(window);
    let mut window = Window::open(&folder, "mine", 1.0);
    window.wait("the same window", |window| window.pixel(600, 150) == MAGENTA);
    assert_ne!(window.pixel(100, 200), MAGENTA);
    assert!(folder.read(".cache/config/wetpaint/window.toml").contains("/mine\"]"));
    assert_eq!(folder.path("mine").read_dir().unwrap().count(), 1);
}
