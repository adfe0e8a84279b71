//! The presets and the playground.

use wetpaint::project::load::Request;
use wetpaint::project::sketch::{Place, presets};
use wetpaint::shader::translate_for_all_backends;

use crate::support::*;

fn play(name: &str) -> Player {
    Player::new(Request::new(Place::Preset(name.into())), [128, 72])
}

#[test]
fn every_preset_compiles_moves_and_stays_finite() {
    for name in ["watercolor", "watercolor-basic", "trail", "neon", "glitch", "rain", "circles", "pulse", "slime"] {
        presets::find(name).unwrap();
    }
    let requests = presets::all().map(|preset| {
        assert!(preset.preview().is_some() && !preset.description().is_empty(), "{}", preset.name());
        Request::new(Place::Preset(preset.name().into()))
    });
    for request in requests.chain([Request::path("playground")]) {
        let mut player = Player::new(request.clone(), [128, 72]).with_input(&stroke());
        let program = player.engine.program().clone();
        assert!(program.warnings.is_empty() && !program.params.is_empty(), "{request:?}");
        program.plan.passes.iter().for_each(|pass| translate_for_all_backends(&pass.shader).unwrap());
        let first = player.step(1).picture();
        for _ in 0..4 {
            for surface in player.step(11).engine.surfaces().into_iter().filter(|surface| surface.buffer.is_none()) {
                assert!(player.read(&surface).values().flatten().all(f32::is_finite), "{request:?}: {}", surface.name);
            }
        }
        assert!(mean_difference(&first, &player.picture()) > 0.3, "{request:?}");
    }
}

#[test]
fn the_playground_opens_on_a_stroke() {
    let picture = Player::new(Request::path("playground"), [128, 72]).step(1).picture();
    let painted = picture.values().filter(|value| value[..3].iter().any(|channel| *channel < 0.6)).count();
    assert!((1000..6000).contains(&painted), "{painted}");
}

#[test]
fn watercolor_is_the_same_at_any_frame_rate_and_fades_to_paper() {
    let paper = play("watercolor").step(1).picture();
    let mut players = [30, 60, 240].map(|fps| {
        let mut player = play("watercolor").with_input(&stroke());
        player.script.fps = fps.into();
        player.step(2 * fps);
        player
    });
    let pictures = players.each_ref().map(Player::picture);
    assert!(mean_difference(&pictures[0], &paper) > 6.0);
    for (a, b) in [(0, 1), (1, 2), (0, 2)] {
        assert!(mean_difference(&pictures[a], &pictures[b]) < 3.0);
    }
    assert!(mean_difference(&players[0].step(58 * 30).picture(), &paper) < 0.1);
}

#[test]
fn glitch_holds_for_a_step_and_then_jumps() {
    let mut player = play("glitch");
    let frames: Vec<_> = (0..18).map(|_| player.step(1).picture()).collect();
    let changes: Vec<usize> = (1..18).filter(|frame| frames[*frame] != frames[frame - 1]).collect();
    assert_eq!(changes, [6, 12]);
}
