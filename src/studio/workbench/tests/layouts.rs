//! The layouts at every size, the palette, and what a screen reader is told.

use egui::accesskit::Live;
use egui::{Key, Pos2, Rect, Role, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::bench::*;
use crate::testing::{Folder, glsl, reading};

fn sketch() -> Folder {
    let controls = "uniform float glow = 1.0; // 0..10\nuniform vec3 tint = vec3(1); // color\nuniform bool on;\n";
    let image = format!("{controls}{}", reading("paint", "at(paint).rgb * glow * tint, on"));
    Folder::new(&[("art/image.glsl", &image), ("art/paint.glsl", &glsl("p / iResolution.xy, 0, 1"))])
}

fn with_every_tool(user: &Folder) -> Bench {
    let mut bench = Bench::open(user, "art");
    for tool in [Key::I, Key::U] {
        bench.press(PLAIN, tool);
    }
    bench
}

fn rect_of(bench: &Bench, label: &str) -> Rect {
    let found = bench.root().query_all_by_label(label).next().map(|node| node.rect());
    found.unwrap_or_else(|| panic!("there is no {label:?} in {:#?}", bench.labels()))
}

#[test]
fn no_button_of_the_bars_vanishes_or_overlaps_from_a_narrow_window_to_4k() {
    const BUTTONS: [&str; 17] = [
        "Menu of art",
        "Picture",
        "Source",
        "Overlay",
        "Controls",
        "Pass",
        "Inspect",
        "Graph",
        "Search",
        "Presets",
        "Export",
        "Restart",
        "Play",
        "Record",
        "Time",
        "Landscape 16:9",
        "Portrait 9:16",
    ];
    let user = sketch();
    let mut bench = with_every_tool(&user);
    for (window_px, scale) in [([700, 500], 1.0), ([1400, 1000], 2.0), ([1280, 720], 1.0), ([3840, 2160], 2.0)] {
        bench.pixels_per_point = scale;
        bench.resize(window_px);
        let window = Rect::from_min_size(Pos2::ZERO, vec2(window_px[0] as f32, window_px[1] as f32) / scale);
        for layout in [Key::Num1, Key::Num2, Key::Num3] {
            bench.press(CTRL, layout);
            let rects = BUTTONS.map(|label| rect_of(&bench, label));
            for (index, rect) in rects.iter().enumerate() {
                let context = format!("{} in {window_px:?}", BUTTONS[index]);
                assert!(window.contains_rect(*rect), "{context}");
                assert!(rects[..index].iter().all(|other| !other.shrink(0.5).intersects(*rect)), "{context}");
            }
            for panel in ["Controls panel", "Pass panel", "Inspector panel", "Targets panel"] {
                assert!(window.contains_rect(rect_of(&bench, panel)), "{panel} in {window_px:?}");
            }
        }
    }
}

#[test]
fn the_chosen_thumbnail_stays_in_view_when_passes_are_added_before_it() {
    let user = sketch();
    let mut bench = Bench::open(&user, "art");
    let names: Vec<String> = (0..12).map(|number| format!("layer{number}")).collect();
    for name in &names {
        user.write(&format!("art/{name}.glsl"), glsl("0"));
    }
    let sum: Vec<String> = names.iter().map(|name| format!("at({name})")).collect();
    user.write("art/paint.glsl", reading(&names.join(", "), &sum.join(" + ")));
    bench.settle();
    let thumbnail = bench.root().get_by_role_and_label(Role::Button, "image").rect();
    assert!(rect_of(&bench, "Targets panel").contains_rect(thumbnail));
}

#[test]
fn the_palette_runs_an_action_by_part_of_its_name_and_tells_a_screen_reader_which() {
    let user = sketch();
    let mut bench = Bench::open(&user, "art");
    bench.press(CTRL, Key::P);
    bench.frame(typing("new sk"));
    bench.idle(1);
    let field = bench.root().get_by_label("Search for an action").accesskit_node();
    assert_eq!(field.active_descendant().and_then(|row| row.label()).as_deref(), Some("New sketch"));
    bench.press(PLAIN, Key::Enter);
    bench.idle(2);
    assert!(bench.shows("Create"));
}

#[test]
fn everything_that_can_be_worked_has_a_name_for_a_screen_reader() {
    let user = sketch();
    let mut bench = with_every_tool(&user);
    bench.resize([1600, 1200]);
    bench.press(CTRL, Key::Num2);
    let worked = [Role::Button, Role::Slider, Role::SpinButton, Role::CheckBox, Role::ComboBox, Role::ColorWell];
    for (modifiers, dialog) in [(PLAIN, Key::Escape), (CTRL, Key::N), (CTRL, Key::E), (PLAIN, Key::P)] {
        bench.press(modifiers, dialog);
        let mut count = 0;
        for node in bench.root().children_recursive().map(|node| node.accesskit_node()) {
            if worked.contains(&node.role()) || node.is_text_input() {
                let is_named = node.label().is_some_and(|label| label.chars().any(char::is_alphanumeric));
                assert!(is_named, "{dialog:?}: a {:?} at {:?}", node.role(), node.bounding_box());
                count += 1;
            }
        }
        assert!(count > 30);
        bench.press(PLAIN, Key::Escape);
    }
}

#[test]
fn a_screen_reader_hears_of_errors_and_messages_without_looking_for_them() {
    let user = sketch();
    let mut bench = Bench::open(&user, "art");
    bench.frame(vec![egui::Event::Paste("no shader".into())]);
    user.write("art/paint.glsl", glsl("missing"));
    bench.settle();
    for words in ["is not a shader", "missing"] {
        let node = bench.root().query_all_by_label_contains(words).next().unwrap().accesskit_node();
        assert_eq!(node.live(), Live::Polite, "{words}");
    }
}
