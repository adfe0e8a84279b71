//! The presets and the playground.

use std::path::Path;

use wetpaint::{Picture, Player};

use crate::support::*;

fn preset(name: &str) -> Player {
    play(format!("presets/{name}"), [128, 72])
}

/// Few frames cover the stroke at this rate, which keeps the costly presets quick on a software driver.
fn stroked(path: &str) -> Player {
    let mut player = play(path, [128, 72]).with_input(&stroke());
    player.restart(0.0, 12.0).unwrap();
    player
}

/// These effects change only when their input does.
const TIMELESS: [&str; 3] = ["dither", "glow", "grade"];

#[test]
fn every_preset_compiles_moves_and_stays_finite() {
    let listing = Folder::new(&[]).succeed("presets");
    let mut paths = vec!["playground".to_owned()];
    for line in listing.lines() {
        let (name, description) = line.split_once(' ').unwrap();
        assert!(!description.trim().is_empty() && Path::new(&format!("docs/presets/{name}.jpg")).exists(), "{name}");
        paths.push(format!("presets/{name}"));
    }
    for name in ["watercolor", "watercolor-basic", "trail", "neon", "glitch", "rain", "circles", "pulse", "slime"] {
        assert!(paths.contains(&format!("presets/{name}")), "{name}");
    }
    for path in paths {
        let mut player = stroked(&path);
        assert!(player.diagnostics().is_empty() && !player.parameters().is_empty(), "{path}");
        let checked =
            Folder::new(&[]).command("check --all-backends").arg(std::path::absolute(&path).unwrap()).output().unwrap();
        assert!(checked.status.success(), "{path}: {checked:?}");
        let first = player.advance(1).shown();
        let mut change: f32 = 0.0;
        for _ in 0..4 {
            for name in player.advance(2).target_names() {
                assert!(
                    player.read(&name).values.as_flattened().iter().all(|value| value.is_finite()),
                    "{path}: {name}"
                );
            }
            change = change.max(mean_difference(&first, &player.shown()));
        }
        if TIMELESS.iter().any(|name| path == format!("presets/{name}")) {
            assert_eq!(change, 0.0, "{path}");
        } else {
            assert!(change > 0.3, "{path}");
        }
    }
}

#[test]
fn the_watercolours_paint_by_themselves_until_they_are_touched() {
    let painted = |picture: Picture| {
        picture.values.into_iter().filter(|value| value[..3].iter().any(|channel| *channel < 0.8)).count()
    };
    for name in ["watercolor", "watercolor-basic"] {
        assert!(painted(preset(name).advance(1).shown()) > 150, "{name}");
    }

    // Only the pointer's own small dot is added, and the paint that was there fades.
    let mut touched = preset("watercolor").with_input(r#"{"t": 0, "pointer": [0.01, 0.99]}"#);
    let untouched = painted(preset("watercolor").advance(480).shown());
    assert!(untouched > painted(touched.advance(480).shown()) + 100);
}

#[test]
fn the_playground_opens_on_a_stroke() {
    let picture = play("playground", [128, 72]).advance(1).shown();
    let painted = picture.values.into_iter().filter(|value| value[..3].iter().any(|channel| *channel < 0.6)).count();
    assert!((1000..6000).contains(&painted), "{painted}");
}

#[test]
fn watercolor_is_the_same_at_any_frame_rate_and_fades_to_paper() {
    let blank_sheet = || {
        let mut player = preset("watercolor");
        player.set("garden", "false").unwrap();
        player
    };
    let paper = blank_sheet().advance(1).shown();
    let mut players = [30, 60, 240].map(|fps| {
        let mut player = blank_sheet().with_input(&stroke());
        player.restart(0.0, fps.into()).unwrap();
        player.advance(2 * fps);
        player
    });
    let pictures = players.each_ref().map(Player::shown);
    assert!(mean_difference(&pictures[0], &paper) > 6.0);
    for (a, b) in [(0, 1), (1, 2), (0, 2)] {
        assert!(mean_difference(&pictures[a], &pictures[b]) < 3.0);
    }
    assert!(mean_difference(&players[0].advance(58 * 30).shown(), &paper) < 0.1);
}

#[test]
fn glitch_holds_for_a_step_and_then_jumps() {
    let mut player = preset("glitch");
    let frames: Vec<_> = (0..18).map(|_| player.advance(1).shown()).collect();
    let changes: Vec<usize> = (1..18).filter(|frame| frames[*frame] != frames[frame - 1]).collect();
    assert_eq!(changes, [6, 12]);
}

/// A reference picture is the mean of each 4x4 block of a small frame, so that it holds on any driver.
fn thumbnail(picture: &Picture) -> image::RgbImage {
    let [width, height] = picture.size_px;
    let pixel = |x: u32, y: u32| {
        let [red, green, blue, _] = picture.get([x, height - 1 - y]).unwrap();
        image::Rgb([red, green, blue].map(|value| (255.0 * value).round() as u8))
    };
    image::imageops::thumbnail(&image::RgbImage::from_fn(width, height, pixel), width / 4, height / 4)
}

#[test]
fn each_preset_looks_like_its_reference_picture() {
    for entry in Path::new("presets").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let actual = thumbnail(&stroked(&format!("presets/{name}")).advance(9).shown());
        let path = format!("tests/wetpaint/pictures/{name}.png");
        if std::env::var_os("WETPAINT_UPDATE_PICTURES").is_some() {
            actual.save(&path).unwrap();
        }
        let expected = image::open(&path).unwrap().into_rgb8();
        let difference: u32 = actual.iter().zip(expected.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        let mean_difference = f64::from(difference) / expected.len() as f64;
        if mean_difference > 3.0 {
            let seen = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
            actual.save(&seen).unwrap();
            panic!("{} differs from {path} by {mean_difference:.1} in 255", seen.display());
        }
    }
}
