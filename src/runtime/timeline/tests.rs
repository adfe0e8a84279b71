//! The history keeps to its budget, whatever fills it.

use crate::Player;
use crate::testing::*;

fn history_bytes(player: &Player) -> u64 {
    player.playback.timeline.history().unwrap().bytes()
}

#[test]
fn checkpoints_keep_to_the_budget() {
    let budget = 900_000;
    let mut player = Folder::new(&[("image.glsl", COUNTER)]).play_with([48, 48], options().history_bytes(budget));
    for _ in 0..60 {
        assert!(history_bytes(player.advance(100)) <= budget);
    }
    let oldest = *player.past().unwrap().start();
    assert!((1..5500).contains(&oldest), "{oldest}");
    player.seek(oldest + 5).unwrap();
    assert_eq!(player.pixel(0, 0)[0], oldest as f32 + 6.0);
}

#[test]
fn moving_knobs_count_against_the_budget_and_cost_nothing_while_paused() {
    const KNOBS: u64 = 24;
    let budget = 1 << 20;
    let declarations: String = (0..KNOBS).map(|knob| format!("uniform float knob{knob} = 0.0;\n")).collect();
    let sum: String = (0..KNOBS).map(|knob| format!(" + knob{knob}")).collect();
    let folder = Folder::new(&[("image.glsl", &(declarations + &glsl(&sum)))]);
    let mut player = folder.play_with([1, 1], options().history_bytes(budget));
    for frame in 0..600 {
        player.set("knob3", &frame.to_string()).unwrap();
        assert!(history_bytes(player.advance(1)) <= budget);
    }
    // Each frame holds at least a name and a number for each knob, and what each of those needs to be found.
    let kept = player.past().unwrap();
    let least_frame_bytes = KNOBS * (size_of::<(String, Vec<f64>)>() + "knob0".len() + size_of::<f64>()) as u64;
    assert!((100..budget / least_frame_bytes).contains(&(kept.clone().count() as u64)), "{kept:?}");

    for value in 0..600 {
        player.set("knob3", &value.to_string()).unwrap();
        player.redraw().unwrap();
    }
    assert_eq!(player.past(), Some(kept));
}

#[test]
fn old_versions_count_against_the_budget_and_are_freed() {
    let folder = Folder::new(&[("image.glsl", COUNTER)]);
    let mut player = folder.play_with([1, 1], options().history_bytes(2 << 20));
    let first = std::sync::Arc::downgrade(&player.playback.sketch().built);
    for version in 0..20 {
        player.advance(30);
        folder.write("image.glsl", COUNTER.replace("1.0", &format!("{version}.5")));
        player.reload().unwrap();
    }
    assert!(first.upgrade().is_none());
    assert!(player.past().unwrap().count() >= 90);
}

#[test]
fn a_state_that_is_too_large_to_keep_is_named() {
    let mut player = Folder::new(&[("image.glsl", COUNTER)]).play_with([512, 512], options().history_bytes(2 << 20));
    assert_eq!(player.advance(2).past(), None);
    assert!(player.diagnostics()[0].to_string().contains("--history"));
}
