//! `iBands`, `iBeat`, and controls that follow them, through the library and the commands.

use wetpaint::Action;

use crate::support::*;

/// A drum at 132 beats a minute, whose first beat is at 0.1 s.
const DRUM: &str = "uniform float tempo = 132.0;
vec2 mainSound(int index, float time) {
    float age = mod(time - 0.1, 60.0 / tempo);
    return vec2(0.7 * step(0.1, time) * sin(500.0 * age) * exp(-20.0 * age));
}";

/// Returns a sketch that shows `color`, beside a file of that drum.
fn with_song(declarations: &str, color: &str, settings: &str) -> Folder {
    let folder = Folder::new(&[("drum/sound.glsl", DRUM), ("drum/image.glsl", &glsl("0"))]);
    folder.succeed("render drum --duration 10 -o song.wav");
    folder.write("image.glsl", format!("{declarations}\n{}", glsl(color)));
    folder.write("sketch.toml", settings);
    folder
}

fn probed(folder: &Folder, arguments: &str) -> [f32; 4] {
    serde_json::from_value(folder.probe(&format!(". --size 2x1 {arguments}"))["value"].clone()).unwrap()
}

#[test]
fn the_music_of_a_frame_is_the_same_however_that_is_reached_and_in_an_effect_too() {
    let folder = with_song("", "p.x < 1.0 ? iBands : iBeat", "");
    let mut player = folder.play_with_history([2, 1]);
    player.restart(0.0, 20.0).unwrap();
    let frames: Vec<_> = (0..64).map(|_| player.advance(1).shown().values).collect();
    let [bands, beat] = frames[58][..] else { panic!() };
    assert!((beat[0] - (1.0 + 2.8 * 2.2)).abs() < 0.05 && (beat[1] - 132.0).abs() < 1.0 && beat[3] > 0.9, "{beat:?}");
    assert!((0.4..0.7).contains(&beat[2]) && bands[0] > 0.4 && bands[2] < 0.2, "{bands:?} {beat:?}");

    player.seek(21).unwrap();
    assert_eq!(player.shown().values, frames[21]);
    assert_eq!(player.advance(1).shown().values, frames[22]);
    assert_eq!(probed(&folder, "--pixel 0,0 --time 2.9"), bands);
    assert_eq!(probed(&folder, "--pixel 1,0 --frames 30 --fps 10"), beat);
    assert!(folder.run("check .").err.contains("song.wav, the only sound file"));

    folder.write("image.glsl", glsl("0"));
    folder.write("thump/image.wgsl", wgsl("iBeat + textureLoad(iChannel0, vec2i(p), 0)"));
    assert_eq!(probed(&folder, "--pixel 0,0 --time 2.9 --effect thump"), beat);
}

#[test]
fn controls_of_every_kind_follow_a_band_from_their_own_values() {
    let declarations = "uniform float glow = 1.0; // 0..5
uniform vec2 place;
uniform bool is_lit;
uniform bool splash; // trigger";
    let color = "p.x < 1.0 ? vec4(glow, place.y, is_lit, iBands.x) : texelFetch(iPrev, ivec2(1, 0), 0) + float(splash)";
    let settings = "[follow]\nglow = 'low'\nplace = { band = 'low', to = [0, -2] }\nis_lit = 'low'\nsplash = 'pulse'";
    let folder = with_song(declarations, color, settings);
    for (time, is_lit) in [(0.12, 1.0), (0.5, 0.0)] {
        let value = probed(&folder, &format!("--pixel 0,0 --time {time} --set glow=2"));
        assert_near(value, [2.0 + 3.0 * value[3], -2.0 * value[3], is_lit, value[3]]);
    }
    for fps in [7, 60] {
        assert_eq!(probed(&folder, &format!("--pixel 1,0 --duration 3.2 --fps {fps}"))[0], 7.0);
    }
}

#[test]
fn a_recorded_tempo_wins_over_a_written_one_which_needs_no_sound() {
    let folder =
        Folder::new(&[("image.glsl", &glsl("iBeat.xyz, iDuration")), ("sketch.toml", "tempo = 90\nduration = 8")]);
    assert!(folder.run("check .").err.is_empty());
    assert_eq!(probed(&folder, "--pixel 0,0 --time 10"), [3.0, 90.0, 1.0, 8.0]);

    let mut player =
        folder.play([1, 1]).with_input("{\"t\": 1, \"tempo\": 120, \"beats\": 10}\n{\"t\": 3, \"tempo\": 0}");
    player.restart(0.0, 1.0).unwrap();
    assert_eq!(player.advance(3).pixel(0, 0), [12.0, 120.0, 1.0, 8.0]);
    assert_eq!(player.advance(2).pixel(0, 0), [6.0, 90.0, 1.0, 8.0]);
    player.input(Action::Tempo { bpm: 60.0, beats: 0.0 });
    assert_eq!(player.advance(3).pixel(0, 0), [2.0, 60.0, 1.0, 8.0]);
}

#[test]
fn a_sound_pass_is_heard_as_it_is_tuned_and_cannot_follow_itself() {
    let folder = Folder::new(&[("image.glsl", &glsl("iBeat")), ("sound.glsl", DRUM)]);
    let mut player = folder.play([1, 1]);
    player.restart(2.0, 60.0).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[1].round(), 132.0);
    player.set("tempo", "95").unwrap();
    player.restart(0.0, 60.0).unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[1].round(), 95.0);

    folder.write("sketch.toml", "[follow]\ntempo = 'low'");
    assert!(folder.run("check .").err.contains("`tempo` is read by the sound pass"));
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    let folder = Folder::new(&[("image.glsl", &format!("uniform float glow;\n{}", glsl("iBands + glow")))]);
    assert!(folder.run("check .").err.contains("there is no sound source"));
    assert_eq!(folder.first_pixel(), [0.0; 4]);
    folder.write("sketch.toml", "[follow]\nglo = 'low'");
    assert!(folder.run("check .").err.contains("`glo`"));
    for (settings, words) in [
        ("[follow]\nglow = 'bass'", r#"expected "low""#),
        ("[follow]\nglow = { band = 'low', too = 1 }", "expected a band"),
        ("[follow]\nglow = { band = 'low', to = [1, 2] }", "needs a value of type float"),
        ("\ntempo = 0", "expected beats a minute"),
    ] {
        folder.write("sketch.toml", settings);
        let faults = folder.faults();
        assert!(faults.contains(words) && faults.contains("sketch.toml:2:"), "{faults}");
    }
}

#[test]
fn an_authors_own_uniform_of_one_of_these_names_stays_a_control() {
    let declarations = "uniform float iBeat;\nuniform float iDuration; // 0..4\nuniform vec4 iBands;\n";
    let folder = Folder::new(&[
        ("image.glsl", &(declarations.to_owned() + &glsl("iBands.xy, iBeat, iDuration"))),
        ("sketch.toml", "duration = 3\n[params]\niBands = [1, 2, 3, 4]"),
    ]);
    let mut player = folder.play([1, 1]);
    assert_eq!(player.parameters().len(), 3);
    assert_eq!(player.advance(1).pixel(0, 0), [1.0, 2.0, 0.0, 0.0]);
    assert!(player.diagnostics().is_empty());
}
