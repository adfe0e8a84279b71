//! Effects in the window: adding them from the gallery, and arranging them.

use egui::Key;

use super::bench::{Bench, CTRL, PLAIN};
use crate::project::load::Request;
use crate::project::sketch::Place;
use crate::runtime::render::Readback;
use crate::studio::ui::EffectPreview;
use crate::testing::{Folder, Playing, glsl};

fn add_from_gallery(bench: &mut Bench, effect: &str) {
    bench.press(PLAIN, Key::X);
    bench.click(effect);
    bench.settle();
}

fn click(bench: &mut Bench, label: &str) {
    bench.click(label);
    bench.settle();
}

#[test]
fn the_gallery_previews_the_users_picture_and_a_click_adds_a_line() {
    let user = Folder::new(&[("mine/image.glsl", &glsl("0, 0.4, 0, 1")), ("mine/sketch.toml", "# Mine\nrate = 30\n")]);
    let mut bench = Bench::open(&user, "mine");
    let before = bench.all_bits();
    bench.press(PLAIN, Key::X);
    let preview = |bench: &Bench| bench.workbench.plane_finder()(&EffectPreview::plane("bleed"));
    bench.wait_until(|bench| bench.workbench.plane_finder()(&EffectPreview::plane("grain")).is_some());
    assert!(preview(&bench).is_some());
    let grain = bench.workbench.plane_finder()(&EffectPreview::plane("grain")).unwrap();
    let gpu = bench.workbench.set.gpu();
    let texels = Readback::whole(gpu, &grain).wait(gpu).unwrap();
    assert!(texels.values().map(|[red, green, ..]| green - red).sum::<f32>() > 0.2 * texels.values().count() as f32);
    assert_eq!(bench.all_bits(), before);

    click(&mut bench, "glow");
    assert!(preview(&bench).is_none());
    assert!(bench.player().target_names().contains(&"glow/image".into()));
    bench.press(CTRL, Key::S);
    assert_eq!(user.read("mine/sketch.toml"), "# Mine\nrate = 30\neffects = [\"glow\"]\n");
}

#[test]
fn effects_are_reordered_bypassed_and_removed_with_their_values() {
    let under = "texelFetch(iChannel0, ivec2(p), 0)";
    let user = Folder::new(&[
        ("mine/image.glsl", &glsl("1")),
        ("mine/times/image.glsl", &format!("uniform float by = 2.0; // 0..8\n{}", glsl(&format!("by * {under}")))),
        ("mine/plus/image.glsl", &glsl(&format!("{under} + 1.0"))),
        ("mine/sketch.toml", "effects = ['times', 'plus'] # mine\n"),
    ]);
    let mut bench = Bench::open(&user, "mine");
    bench.resize([1280, 900]);
    let by = bench.slide("times/by", 0.8) as f32;
    assert_eq!(bench.pixel(0, 0)[0], by + 1.0);
    click(&mut bench, "Move plus earlier");
    assert_eq!(bench.pixel(0, 0)[0], 2.0 * by);
    click(&mut bench, "times");
    assert_eq!(bench.pixel(0, 0)[0], 2.0);
    bench.press(CTRL, Key::S);

    let mut bench = Bench::open(&user, "mine");
    assert!(bench.session().model().remarks.is_empty());
    click(&mut bench, "times");
    assert_eq!(bench.pixel(0, 0)[0], 2.0 * by);
    click(&mut bench, "Remove times");
    bench.press(CTRL, Key::S);
    assert_eq!(user.read("mine/sketch.toml").trim_end(), "effects = ['plus'] # mine\n\n[params]");
}

#[test]
fn a_preset_takes_an_effect_which_is_copied_out_and_edited() {
    let user = Folder::new(&[]);
    let mut bench = Bench::start(&user, Request::new(Place::Preset("starter-glsl".into())), 0.05);
    bench.resize([1280, 900]);
    add_from_gallery(&mut bench, "glow");
    let glowing = bench.all_bits();
    assert!(bench.player().target_names().contains(&"glow/image".into()));
    bench.click("Edit glow");
    bench.name_copy(&user.path("mine"));
    click(&mut bench, "Edit glow");
    assert_eq!(bench.all_bits(), glowing);
    assert_eq!(bench.text(), Some(user.read("mine/effects/glow/image.glsl")));

    bench.replace_text(&glsl("7"));
    bench.settle();
    assert_eq!(bench.pixel(0, 0)[0], 7.0);
    bench.press(CTRL, Key::S);
    assert!(user.read("mine/sketch.toml").contains("effects = [\"effects/glow\"]"));
    assert!(!bench.has_unsaved_work());
}
