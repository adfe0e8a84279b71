//! Counts the work and pictures the variables of whole folders of sketches.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::Player;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::runtime::input::take::Take;
use crate::runtime::inspect::{Inspector, Queries, ThumbnailQuery};
use crate::runtime::render::PassRun;
use crate::testing::*;

/// Returns the frame's operations, and how many variables the first pass has in its own file.
fn look_at(player: &mut Player) -> Result<(f64, usize), Diagnostic> {
    let plan = player.playback.plan().clone();
    let (pass, first) = plan.passes.iter_enumerated().next().unwrap();
    let file = first.code.files().next().unwrap();
    let function = Span::new(file, 0..file.text.len());
    let thumbnails = Some(ThumbnailQuery { run: PassRun { pass, layer: 0 }, function, sites: 0..4 });
    let queries = Queries { work: true, thumbnails, ..Queries::default() };
    let mut inspector = Inspector::default();
    while inspector.update(&mut player.playback, &Take::default(), &queries) {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    if let Some(fault) = player.playback.gpu().take_fault() {
        return Err(fault);
    }
    Ok((inspector.findings.work.unwrap()?.operations, inspector.findings.thumbnails.unwrap()?.sites().len()))
}

/// `WETPAINT_SKETCHES` names the folder, which is otherwise that of the presets. `WETPAINT_EVERY=10` takes every tenth.
#[test]
#[ignore = "it compiles each sketch three times"]
fn every_sketch_is_counted_and_pictured_and_left_unchanged() {
    let presets = Path::new(env!("CARGO_MANIFEST_DIR")).join("presets");
    let folder = std::env::var_os("WETPAINT_SKETCHES").map_or(presets, PathBuf::from);
    let every = std::env::var("WETPAINT_EVERY").map_or(1, |every| every.parse().unwrap());
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut outcomes = Vec::new();
    for path in paths.iter().step_by(every) {
        let Ok(mut player) = Player::open_with(path, [64, 36], options()) else { continue };
        if player.step().is_err() {
            continue;
        }
        let bits =
            |player: &mut Player| -> Vec<_> { player.shown().values.iter().map(|it| it.map(f32::to_bits)).collect() };
        let before = bits(&mut player);
        let began = Instant::now();
        let outcome = look_at(&mut player);
        println!("{}: {outcome:?} in {:.1?}", path.display(), began.elapsed());
        outcomes.push(outcome.is_ok() && bits(&mut player) == before);
    }
    assert!(!outcomes.is_empty() && !outcomes.contains(&false), "{outcomes:?}");
}
