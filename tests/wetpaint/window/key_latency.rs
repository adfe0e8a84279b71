//! Times a key from outside: from sending it until the screen shows it.

use std::time::{Duration, Instant};

use super::{MAGENTA, Window};
use crate::support::Folder;

const KEYS: usize = 41;
/// The text is compiled between some of the keys, and not between others.
const GAPS_MS: [u64; 4] = [90, 130, 170, 450];

/// Returns a moving sketch whose first line has a swatch for as long as its last bracket is there.
fn sketch(lines: usize, turns: u32) -> String {
    let mut text = "#define COLOR vec3(1.0, 0.0, 1.0)\n".to_owned();
    for index in 0..lines / 4 {
        text += &format!("// Wave {index}.\nfloat wave{index}(vec2 p) {{\n    return sin(p.x + {index}.0);\n}}\n");
    }
    text + &format!(
        "void mainImage(out vec4 c, in vec2 p) {{
            float x = iTime;
            for (int i = 0; i < {turns}; i++) x = wave0(p + x);
            c = vec4(0.0, x, 0.0, 1.0);
        }}"
    )
}

fn find_swatch(window: &Window) -> Option<[u64; 2]> {
    let mut places = (40..160).step_by(4).flat_map(|y| (100..300).step_by(4).map(move |x| [x, y]));
    places.find(|[x, y]| window.pixel(*x, *y) == MAGENTA)
}

#[test]
#[ignore = "a measurement: run it with --release and --nocapture"]
fn time_a_key_to_the_screen() {
    for (lines, turns) in [(600, 1), (6000, 1), (6000, 1000), (6000, 30_000)] {
        let folder = Folder::new(&[("image.glsl", &sketch(lines, turns))]);
        let mut window = Window::open(&folder, ". --size 800x600", 1.0);
        window.xdotool("search --sync --name wetpaint");
        window.press("ctrl+2");
        window.wait("the swatch", |window| find_swatch(window).is_some());
        let [x, y] = find_swatch(&window).unwrap();
        window.xdotool(&format!("mousemove 60 {y} click 1 mousemove 700 590 key End"));
        std::thread::sleep(Duration::from_secs(3));

        let mut times = Vec::new();
        for index in 0..KEYS {
            let has_bracket = index % 2 == 1;
            let began = Instant::now();
            window.xdotool(if has_bracket { "key --delay 0 parenright" } else { "key --delay 0 BackSpace" });
            while (window.pixel(x, y) == MAGENTA) != has_bracket {
                assert!(began.elapsed() < super::PATIENCE, "key {index} never showed\n{}", window.log());
                std::thread::sleep(Duration::from_micros(500));
            }
            times.push(began.elapsed());
            std::thread::sleep(Duration::from_millis(GAPS_MS[index % GAPS_MS.len()]));
        }
        times.sort();
        println!(
            "{lines} lines, {turns} turns a pixel: median {:.0?}, longest {:.0?}",
            times[KEYS / 2],
            times[KEYS - 1]
        );
    }
}
