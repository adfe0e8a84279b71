//! Effects as they draw: each keeps its own rate, trail and stores, and leaves the picture under it alone.

use wetpaint::Action;

use crate::support::*;

const UNDER: &str = "texelFetch(iChannel0, ivec2(p), 0)";

fn scaling() -> String {
    "uniform float gain = 2.0;\n".to_owned() + &glsl(&format!("gain * {UNDER}"))
}

/// An effect that counts its own steps in green, adds up what it sees in blue, and passes red on.
fn add_counting_effect(folder: &Folder, name: &str, settings: &str) {
    folder.write(
        &format!("{name}/sum.glsl"),
        glsl(&format!("texelFetch(iPrev, ivec2(p), 0) + vec4(0, 1, {UNDER}.r, 0)")),
    );
    folder.write(&format!("{name}/image.glsl"), reading("sum", &format!("{UNDER}.r, at(sum).gb, 1")));
    folder.write(&format!("{name}/sketch.toml"), settings);
}

#[test]
fn effects_apply_in_order_with_their_own_values_in_every_command() {
    let settings = "effects = ['scale', 'plus', 'scale']\nparams.'scale-2/gain' = 10";
    let folder = Folder::new(&[
        ("image.glsl", &("uniform float gain = 1.0;\n".to_owned() + &glsl("gain"))),
        ("scale/image.glsl", &scaling()),
        ("plus/image.wgsl", &wgsl("textureLoad(iChannel0, vec2i(p), 0) + 1.0")),
        ("sketch.toml", settings),
    ]);
    let mut player = folder.play([2, 2]);
    assert_eq!(player.advance(1).pixel(0, 0)[0], 30.0);
    player.set("scale/gain", "3").unwrap();
    player.redraw().unwrap();
    assert_eq!(player.pixel(0, 0)[0], 40.0);
    assert_eq!(player.target_names(), ["image", "scale/image", "plus/image", "scale-2/image"]);

    let probed = folder.probe(". --size 2x2 --pixel 0,0 --effect scale --set scale-3/gain=0.5");
    assert_eq!((&probed["target"], &probed["value"][0]), (&"scale-3/image".into(), &15.0.into()));
    let traced = folder.probe(". --size 2x2 --pixel 0,0 --target scale/image --trace");
    assert_eq!(traced["value"][0], 2.0);
    folder.succeed("render . --size 8x8 --effect glitch -o out.png");
}

#[test]
fn each_effect_keeps_its_own_rate_and_sees_the_frames_own_picture() {
    for (own_rate, own_steps) in [("", 7.0), ("rate = 600", 61.0)] {
        let settings = format!("{own_rate}\neffects = ['slow', 'fast', 'framed']");
        let folder = Folder::new(&[("image.glsl", COUNTER), ("sketch.toml", &settings)]);
        add_counting_effect(&folder, "slow", "rate = 20");
        add_counting_effect(&folder, "fast", "rate = 120");
        add_counting_effect(&folder, "framed", "");
        let mut player = folder.play([2, 2]);
        assert_eq!(player.advance(1).read("slow/sum").values[0], [0.0, 1.0, 1.0, 0.0]);
        player.advance(6);
        let steps = ["slow/sum", "fast/sum", "framed/sum"].map(|name| player.read(name).values[0][1]);
        assert_eq!((player.pixel(0, 0)[0], steps), (own_steps, [3.0, 13.0, 7.0]));
    }
}

#[test]
fn stores_and_feedback_of_effects_survive_redraws_reloads_and_going_back() {
    let count = "var<storage, read_write> tally: array<atomic<u32>, 1>;
        @compute @workgroup_size(1) fn add() { atomicAdd(&tally[0], 1u); }";
    let showing = |rest: &str| format!("readonly buffer tally {{ uint counts[]; }};\n{}", glsl(rest));
    let folder = Folder::new(&[
        ("count.wgsl", count),
        ("image.glsl", &showing("counts[0]")),
        ("sketch.toml", "pass.count.count = 1\neffects = ['own', 'sum']"),
        ("own/count.wgsl", count),
        ("own/image.glsl", &showing(&format!("{UNDER}.r + 1000.0 * float(counts[0])"))),
        ("own/sketch.toml", "pass.count.count = 1\nrate = 120"),
    ]);
    add_counting_effect(&folder, "sum", "rate = 30");
    let mut player = folder.play_with_history([2, 2]);
    let mut past = Vec::new();
    for _ in 0..70 {
        past.push(player.advance(1).all_bits());
    }
    assert_eq!(player.pixel(0, 0)[0], 139_070.0);
    for frame in (0..70).rev() {
        player.seek(frame).unwrap();
        assert_eq!(player.all_bits(), past[frame as usize], "frame {frame}");
    }
    player.seek(69).unwrap();
    player.redraw().unwrap();
    assert_eq!(player.pixel(0, 0)[0], 139_070.0);

    folder.write("sketch.toml", "pass.count.count = 1\neffects = [{ source = 'own', bypass = true }]");
    player.reload().unwrap();
    assert_eq!(player.advance(1).pixel(0, 0)[0], 71.0);
}

#[test]
fn an_effect_that_is_added_while_time_stands_still_shows_at_once_and_a_plain_one_can_be_gone_back_through() {
    let folder = Folder::new(&[("image.glsl", &glsl("iFrame")), ("scale/image.glsl", &scaling())]);
    let mut player = folder.play_with_history([2, 2]);
    player.advance(4);
    folder.write("sketch.toml", "effects = ['scale']");
    player.reload().unwrap();
    player.redraw().unwrap();
    assert_eq!(player.pixel(0, 0)[0], 6.0);
    player.advance(40);
    for frame in [30, 2, 17] {
        player.seek(frame).unwrap();
        assert_eq!(player.pixel(0, 0)[0], 2.0 * frame as f32);
    }
}

#[test]
fn an_effects_trail_is_as_it_would_be_alone() {
    let trail = "texture(iTrail, p / iResolution.xy).r";
    let folder = Folder::new(&[
        ("image.glsl", &glsl(trail)),
        ("sketch.toml", "effects = ['wide']"),
        ("wide/image.glsl", &glsl(&format!("{trail}, {UNDER}.r, 0, 1"))),
        ("wide/sketch.toml", "trail = { radius = 0.4, max_age = 2, blend = 'add', size = 64 }"),
    ]);
    let stroked = |mut player: wetpaint::Player| {
        for step in 0..20 {
            player.input(Action::Move([0.2 + 0.03 * f64::from(step), 0.5]));
            player.advance(1);
        }
        player
    };
    let reds = |picture: wetpaint::Picture| picture.values.iter().map(|value| value[0]).collect::<Vec<f32>>();
    let together = stroked(folder.play([32, 32]));
    let alone = stroked(play(folder.path("wide"), [32, 32]));
    assert_eq!(reds(together.shown()), reds(alone.shown()));
    assert_ne!(reds(together.shown()), reds(together.read("image")));
    assert!(!together.lit().is_empty());
}

#[test]
fn an_effect_hears_the_sketchs_own_sound() {
    let folder = Folder::new(&[
        ("image.glsl", &glsl("1")),
        ("sound.glsl", "vec2 mainSound(int sample_, float time) { return vec2(0.5); }"),
        ("sketch.toml", "effects = ['meter']"),
        ("meter/image.glsl", &glsl(&format!("texture(iAudio, vec2(0.5, 0.75)).r * {UNDER}.r"))),
    ]);
    assert!((folder.play([2, 2]).advance(30).pixel(0, 0)[0] - 0.75).abs() < 0.02);
}

#[test]
fn an_effect_gets_mipmaps_of_each_frames_picture_whatever_draws_that() {
    let stripes = glsl("float(int(p.x) % 2) * float(iFrame + 1)");
    let stored = "var stripes: texture_storage_2d<rgba16float, write>;
        @compute @workgroup_size(4, 4) fn draw(@builtin(global_invocation_id) id: vec3u) {
            textureStore(stripes, id.xy, vec4f(f32(id.x % 2u) * f32(iFrame + 1)));
        }";
    for (name, source) in [("image.glsl", stripes.as_str()), ("image.wgsl", stored)] {
        let folder = Folder::new(&[
            (name, source),
            ("blur/image.glsl", &glsl("textureLod(iChannel0, p / iResolution.xy, 2.0)")),
            ("blur/sketch.toml", "inputs.iChannel0 = { filter = 'mipmap' }"),
        ]);
        let probed = folder.probe(". --size 8x8 --frames 4 --pixel 4,4 --effect blur");
        assert_eq!(probed["value"][0], 2.0, "{name}");
    }
}

#[test]
fn each_of_the_products_effects_works_on_the_picture_that_it_is_given_and_not_on_its_sample() {
    let squares = "float(int(p.x) / 8 % 2 == int(p.y) / 8 % 2)";
    let folder = Folder::new(&[
        ("image.glsl", &format!("uniform vec3 ink;\n{}", glsl(&format!("ink * (0.35 + 0.6 * {squares}), 1")))),
        ("stroke.jsonl", "{\"t\": 0, \"pointer\": [0.3, 0.4]}\n{\"t\": 0.1, \"pointer\": [0.7, 0.6]}"),
    ]);
    let drawn = |effect: Option<&str>, ink| {
        let options = effect.into_iter().fold(wetpaint::Options::default(), wetpaint::Options::effect);
        let mut player = wetpaint::Player::open_with(folder.root(), [48, 32], options).unwrap();
        player.play_recording(folder.path("stroke.jsonl")).unwrap();
        player.set("ink", ink).unwrap();
        let first = player.advance(10).shown().values;
        player.restart(0.0, 60.0).unwrap();
        player.set("ink", "0,0,0").unwrap();
        [first, player.advance(10).shown().values]
    };
    let [plain, _] = drawn(None, "1,0.9,0.2");
    for effect in ["bleed", "crt", "dither", "glitch", "glow", "grade", "grain", "tubes", "wake"] {
        let [bright, dark] = drawn(Some(effect), "1,0.9,0.2");
        assert!(bright.iter().flatten().all(|value| value.is_finite()), "{effect}");
        assert!(bright != plain && bright != dark, "{effect}");
    }
}
