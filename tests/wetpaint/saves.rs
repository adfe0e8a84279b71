//! Every way that editors and version control change files, against the real window.

use std::fs;
use std::io::Write;
use std::thread::sleep;
use std::time::Duration;

use crate::hazards::looping;
use crate::support::*;
use crate::window::{BLUE, GREEN, RED, Window};

const IMAGE: &str = "sketch/image.glsl";

/// Red counts saves of the pass, and green saves of an include that is outside the folder.
fn pass(level: u8) -> String {
    "#include \"../lib/level.glsl\"\n".to_owned() + &glsl(&format!("{level}.0 / 255.0, LEVEL / 255.0, 1, 1"))
}

fn include(level: u8) -> String {
    format!("#define LEVEL {level}.0\n")
}

fn save(folder: &Folder, name: &str, text: &str, manner: u8) {
    let (path, aside) = (folder.path(name), folder.path(&format!("{name}~")));
    let (parent, base) = name.split_once('/').unwrap();
    match manner {
        0 => {
            fs::write(&aside, text).unwrap();
            fs::rename(aside, path).unwrap();
        }
        1 => {
            let mut file = fs::File::create(path).unwrap();
            for part in <[&str; 2]>::from(text.split_at(5)) {
                sleep(Duration::from_millis(3));
                file.write_all(part.as_bytes()).unwrap();
            }
        }
        2 => {
            folder.write(&format!("{parent}/.{base}.swp"), "swap");
            fs::rename(&path, &aside).unwrap();
            fs::write(path, text).unwrap();
            fs::remove_file(aside).unwrap();
        }
        3 => {
            folder.write(&format!("store/{base}"), text);
            fs::remove_file(&path).unwrap();
            std::os::unix::fs::symlink(folder.path(&format!("store/{base}")), path).unwrap();
        }
        4 => {
            fs::remove_dir_all(folder.path(parent)).unwrap();
            sleep(Duration::from_millis(3));
            folder.write(name, text);
        }
        5 => {
            folder.write(&format!("next/{base}"), text);
            fs::remove_dir_all(folder.path(parent)).unwrap();
            fs::rename(folder.path("next"), folder.path(parent)).unwrap();
        }
        _ => folder.write(name, text),
    }
}

#[test]
fn after_any_saves_the_final_text_shows_and_none_shows_out_of_order() {
    let mut rng = fastrand::Rng::with_seed(7);
    let folder = Folder::new(&[(IMAGE, &pass(0)), ("lib/level.glsl", &include(0))]);
    let mut window = Window::open(&folder, "sketch --size 32x32 --no-ui", 1.0);
    for _ in 0..4 {
        save(&folder, IMAGE, &pass(0), 0);
        save(&folder, "lib/level.glsl", &include(0), 0);
        window.wait_for_color(BLUE);
        let (mut saved, mut seen) = ([0; 2], [0; 2]);
        for count in 1..=250 {
            let which = rng.usize(..2);
            saved[which] = count;
            let (name, text) = [(IMAGE, pass(count)), ("lib/level.glsl", include(count))][which].clone();
            save(&folder, name, &text, rng.u8(..9));
            sleep(Duration::from_millis(rng.u64(..8)));
            if rng.u8(..12) == 0 || count == 250 {
                window.wait_for_color([saved[0], saved[1], 255]);
            }
            // An error's card may lie over the pixel.
            if let [red, green, 255] = window.pixel(8, 8) {
                assert!(red >= seen[0] && green >= seen[1], "{red}, {green} showed after {seen:?}");
                seen = [red, green];
            }
        }
    }
}

#[test]
fn an_emptied_file_and_an_endless_loop_keep_the_picture() {
    let endless = looping("while (true) x += 1.0;");
    let folder = Folder::new(&[("image.glsl", &endless)]);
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
fn a_save_takes_over_from_a_frame_that_would_take_minutes() {
    let slow = "for (int i = 0; i < 15000; i++) x = sin(x + iTime) + exp(cos(x)) + atan(x, p.y);";
    let folder = Folder::new(&[("image.glsl", &glsl("1, 0, 0, 1"))]);
    let mut window = Window::open(&folder, ". --size 600x600 --no-ui --scale 2", 1.0);
    window.wait_for_color(RED);
    folder.write("image.glsl", looping(slow));
    sleep(Duration::from_millis(700));
    folder.write("image.glsl", glsl("0, iResolution.x == 1200.0, 0, 1"));
    window.wait_for_color(GREEN);
}
