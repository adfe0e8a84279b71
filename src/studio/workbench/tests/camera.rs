//! Moving the camera with the pointer, and saving it.

use egui::Key;

use super::bench::{Bench, CTRL};
use crate::testing::{Folder, glsl};

const SETTINGS: &str = "[pass.image]\nmesh = \"cube\"\n\n[camera]\nposition = [0, 0, 4] # from the front\n";

fn drag_right(color: &str) -> (Folder, Bench) {
    let folder = Folder::new(&[("image.glsl", &glsl(color)), ("sketch.toml", SETTINGS)]);
    let mut bench = Bench::open(&folder, "");
    bench.drag(bench.in_view(0.5, 0.5), bench.in_view(0.6, 0.5));
    bench.settle();
    (folder, bench)
}

#[test]
fn a_drag_orbits_and_ctrl_s_writes_the_camera_table() {
    let (folder, mut bench) = drag_right("vPosition, 1");
    assert!(bench.has_unsaved_work());
    bench.press(CTRL, Key::S);
    assert!(!bench.has_unsaved_work());

    let saved = folder.read("sketch.toml");
    assert!(saved.contains("# from the front") && !saved.contains("params"), "{saved}");
    let position = saved.parse::<toml::Table>().unwrap()["camera"]["position"].clone();
    let position = glam::Vec3::from_array(position.try_into().unwrap());
    assert!(position.x < -0.5 && position.y.abs() < 1e-5 && (position.length() - 4.0).abs() < 1e-4, "{position}");
}

#[test]
fn a_sketch_that_reads_the_mouse_keeps_the_first_button() {
    let (_folder, bench) = drag_right("iMouse");
    assert!(!bench.has_unsaved_work());
}
