//! Typing in the source pane.

mod assisting;
mod margins;

use egui::{Event, ImeEvent, Key, Modifiers, PointerButton, Role};
use egui_kittest::kittest::Queryable;

use super::bench::{Bench, CTRL, PLAIN, click_at, key, typing};
use crate::testing::{Folder, Playing};

const SOURCE: &str = "void mainImage(out vec4 c, in vec2 p) {
    float gain = 0.25;
    c = vec4(gain);
}";

#[test]
fn keys_that_arrive_in_one_frame_take_effect_in_order() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    let find = [key(CTRL, Key::F), typing("GAIN\n"), key(PLAIN, Key::Escape)].concat();
    bench.frame([find, typing("0.5 +\ngain"), key(CTRL, Key::S), typing(" spare")].concat());
    let saved = SOURCE.replace("(gain)", "(0.5 +\n    gain)");
    assert_eq!(folder.read("image.glsl"), saved);
    bench.idle(1);
    assert_eq!(bench.text(), Some(saved.replace("gain)", "gain spare)")));
    assert!(bench.session().live.is_paused(), "a typed space was taken for a shortcut");
}

#[test]
fn unsaved_text_runs_and_can_be_undone() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    bench.replace_text(&SOURCE.replace("0.25", "0.5"));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.5; 4]);
    assert_eq!(folder.read("image.glsl"), SOURCE);
    bench.root().get_by_role(Role::MultilineTextInput).focus();
    bench.idle(2);
    for _ in 0..4 {
        bench.press(CTRL, Key::Z);
    }
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.25; 4]);
    assert!(!bench.has_unsaved_work());
}

#[test]
fn no_tab_deletes_a_selection() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    bench.edit_at_end(
        [key(CTRL, Key::A), key(PLAIN, Key::Tab), key(Modifiers::ALT, Key::Tab), key(CTRL, Key::Tab)].concat(),
    );
    assert_eq!(bench.text(), Some(format!("    {}", SOURCE.replace('\n', "\n    "))));
    bench.edit_at_end([key(CTRL, Key::A), key(Modifiers::SHIFT, Key::Tab)].concat());
    assert_eq!(bench.text().as_deref(), Some(SOURCE));
}

#[test]
fn dragging_a_number_changes_the_picture_and_not_the_file() {
    let source = "const float RED =\n0.0000000000;\nvoid mainImage(out vec4 c, in vec2 p) { c = vec4(RED); }";
    let folder = Folder::new(&[("image.glsl", source)]);
    let mut bench = Bench::open(&folder, "");
    bench.open_source();
    let number = bench.root().get_by_role(Role::MultilineTextInput).rect().min + egui::vec2(70.0, 27.0);
    bench.drag(number, number + egui::vec2(50.0, 0.0));
    bench.settle();
    assert_eq!(bench.pixel(0, 0), [0.5; 4]);
    assert_eq!(folder.read("image.glsl"), source);
}

#[test]
fn a_change_on_disk_under_unsaved_text_is_the_users_choice() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    let theirs = SOURCE.replace("0.25", "1.0");
    bench.edit_at_end(typing(" // mine"));
    folder.write("image.glsl", &theirs);
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("image.glsl"), theirs);
    bench.click("Save mine over it");
    assert_eq!(folder.read("image.glsl"), format!("{SOURCE} // mine"));
}

#[test]
fn the_commands_answer_their_keys_and_a_save_keeps_the_line_ends() {
    let folder = Folder::new(&[("image.glsl", &SOURCE.replace('\n', "\r\n"))]);
    let mut bench = Bench::open(&folder, "");
    let to_line_2 = [key(CTRL, Key::G), typing("2\n")].concat();
    let keys = [key(CTRL, Key::D), key(CTRL, Key::Slash), key(Modifiers::ALT, Key::ArrowUp), key(PLAIN, Key::Home)];
    let pasted = vec![Event::Paste("// a\r\n    ".into())];
    bench.edit_at_end([to_line_2, keys.concat(), pasted, key(CTRL, Key::S)].concat());
    let expected = SOURCE.replace("    float", "    // a\n    // float gain = 0.25;\n    float");
    assert_eq!(folder.read("image.glsl"), expected.replace('\n', "\r\n"));
}

#[test]
fn every_match_is_replaced_in_one_step_that_can_be_undone() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    bench.open_source();
    bench.root().get_by_role(Role::MultilineTextInput).focus();
    bench.idle(2);
    bench.frame([key(CTRL, Key::H), typing("gain"), key(PLAIN, Key::Tab), typing("level")].concat());
    bench.click("Replace all");
    assert_eq!(bench.text(), Some(SOURCE.replace("gain", "level")));
    bench.edit_at_end(key(CTRL, Key::Z));
    assert_eq!(bench.text().as_deref(), Some(SOURCE));
}

#[test]
fn an_input_method_types_korean() {
    let folder = Folder::new(&[("image.glsl", SOURCE)]);
    let mut bench = Bench::open(&folder, "");
    let unfinished = |text: &str| Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars: None });
    let composed = vec![unfinished("ㅅ"), unfinished("새"), unfinished("색"), unfinished("")];
    bench.edit_at_end([typing("// "), composed, vec![Event::Ime(ImeEvent::Commit("색".into()))]].concat());
    assert_eq!(bench.text(), Some(format!("{SOURCE}// 색")));
}

#[test]
fn up_and_down_go_by_rows_while_lines_wrap() {
    let long_line = format!("//{}", " word".repeat(100));
    let folder = Folder::new(&[("image.glsl", &format!("{SOURCE}\n{long_line}"))]);
    let mut bench = Bench::open(&folder, "");
    let mark_above = [key(PLAIN, Key::ArrowUp), typing("#")].concat();
    bench.edit_at_end(mark_above.clone());
    assert!(bench.text().unwrap().lines().last().unwrap().contains('#'));
    bench.edit_at_end([key(CTRL, Key::Z), key(Modifiers::ALT, Key::Z), key(CTRL, Key::End), mark_above].concat());
    assert_eq!(bench.text(), Some(format!("{SOURCE}#\n{long_line}")));
}

#[test]
fn a_tab_stays_with_its_undo_until_it_is_closed() {
    let folder = Folder::new(&[("image.glsl", SOURCE), ("notes.glsl", "// a")]);
    let mut bench = Bench::open(&folder, "");
    bench.open_file("notes.glsl");
    bench.edit_at_end([typing("b"), key(CTRL, Key::S), key(CTRL, Key::PageUp)].concat());
    bench.settle();
    assert_eq!(bench.text().as_deref(), Some(SOURCE));
    bench.click("notes.glsl");
    bench.edit_at_end([key(CTRL, Key::Z), key(CTRL, Key::W)].concat());
    assert_eq!(bench.text().as_deref(), Some("// a"), "a tab with unsaved text was closed");
    bench.edit_at_end([key(CTRL, Key::S), key(CTRL, Key::W)].concat());
    assert_eq!(bench.text().as_deref(), Some(SOURCE));
    assert!(!bench.shows("notes.glsl"));
}

#[test]
fn a_file_is_renamed_with_its_unsaved_text_and_never_over_another() {
    let folder = Folder::new(&[("a.glsl", SOURCE), ("b.glsl", "// other")]);
    let mut bench = Bench::open(&folder, "a.glsl");
    bench.edit_at_end(typing("// mine"));
    bench.click("Files");
    bench.click("Rename this file…");
    bench.frame([key(CTRL, Key::A), typing("b.glsl\n")].concat());
    bench.idle(2);
    assert!(bench.shows("That file is there already"));
    bench.frame([key(CTRL, Key::A), typing("c.glsl\n")].concat());
    bench.settle();
    assert_eq!([folder.read("b.glsl"), folder.read("c.glsl")], ["// other", SOURCE]);
    bench.press(CTRL, Key::S);
    assert_eq!(folder.read("c.glsl"), format!("{SOURCE}// mine"));
    assert!(!folder.path("a.glsl").exists());
    assert_eq!(bench.session().model().faults, []);
}

#[test]
fn a_deleted_file_is_restored_by_a_later_window() {
    let folder = Folder::new(&[("image.glsl", SOURCE), ("notes.glsl", "// kept")]);
    let mut bench = Bench::open(&folder, "");
    bench.open_file("notes.glsl");
    bench.click("Files");
    bench.click("Delete this file");
    assert!(!folder.path("notes.glsl").exists());
    assert_eq!(bench.text().as_deref(), Some(SOURCE));

    let mut bench = Bench::open(&folder, "");
    bench.open_source();
    bench.click("Files");
    bench.click_part("Restore notes.glsl");
    assert_eq!(folder.read("notes.glsl"), "// kept");
    assert_eq!(bench.text().as_deref(), Some("// kept"));
}

#[test]
fn a_pin_turns_to_the_file_that_has_its_values_and_another_file_leads_back() {
    let folder = Folder::new(&[("image.glsl", SOURCE), ("notes.glsl", "// a")]);
    let mut bench = Bench::open(&folder, "");
    bench.open_file("notes.glsl");
    bench.frame(click_at(bench.in_view(0.5, 0.5), PointerButton::Secondary));
    bench.wait_for("gain = 0.25");
    bench.click("notes.glsl");
    bench.click_part("image.glsl (2 variables)");
    assert!(bench.shows("gain = 0.25"));
}

/// Returns a sketch of about this many lines, with the editor open and the cursor in the middle.
fn long_file(lines: usize) -> (Folder, Bench) {
    let function = |index| {
        format!(
            "// Wave {index}.\nfloat wave{index}(vec2 p) {{\n    return sin(p.x * 1.5 + p.y) * 0.5 + {index}.0;\n}}\n"
        )
    };
    let text: String = (0..lines / 4).map(function).chain([SOURCE.into()]).collect();
    let folder = Folder::new(&[("image.glsl", &text)]);
    let mut bench = Bench::open(&folder, "");
    bench.edit_at_end([key(CTRL, Key::G), typing(&format!("{}:4\n", lines / 2 + 1))].concat());
    bench.root().get_by_role(Role::MultilineTextInput).focus();
    bench.idle(2);
    (folder, bench)
}

/// Runs the panels once, as a window with no screen reader does, and returns the texts that they paint.
fn paint(bench: &mut Bench, events: Vec<Event>) -> Vec<String> {
    let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
    bench.workbench.context.disable_accesskit();
    let mut output = bench.workbench.run_panels(egui::RawInput { events, screen_rect, ..Default::default() });
    output.textures_delta.clear();
    let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some(text.galley.text().to_owned()),
        _ => None,
    });
    let texts = texts.collect();
    bench.workbench.context.tessellate(output.shapes, output.pixels_per_point);
    texts
}

#[test]
fn a_key_is_painted_in_its_own_frame_and_only_the_lines_in_view_are() {
    let (_folder, mut bench) = long_file(1000);
    let texts = paint(&mut bench, typing("Z"));
    assert!(texts.contains(&"// ZWave 125.".into()), "{texts:?}");
    assert!(texts.iter().map(|text| text.matches("Wave").count()).sum::<usize>() < 20);
}

#[test]
#[ignore = "a measurement: run it with --release and --nocapture"]
fn time_a_key() {
    for lines in [600, 6000, 60_000] {
        let (_folder, mut bench) = long_file(lines);
        let mut times: Vec<_> = ["a", "b", " ", "\n"]
            .repeat(50)
            .into_iter()
            .map(|key| {
                let began = std::time::Instant::now();
                paint(&mut bench, typing(key));
                began.elapsed()
            })
            .collect();
        times.sort();
        println!("{lines} lines: median {:.2?}, 95th percentile {:.2?}", times[100], times[190]);
    }
}
