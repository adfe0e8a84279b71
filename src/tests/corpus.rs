//! Checks on other people's shaders, which are not part of the project. `./dev score DIR` runs them.

use crate::runtime::inspect::{Detail, Spot, Tracer};
use crate::{Picture, Player};
use fastrand::Rng;

use crate::testing::*;

/// Real shaders store NaN, which equals nothing as a float, so pictures are compared by their bits.
fn bits(picture: Picture) -> Vec<[u32; 4]> {
    picture.values.iter().map(|texel| texel.map(f32::to_bits)).collect()
}

#[test]
#[ignore = "needs a corpus"]
fn tracing_never_fails_and_leaves_the_pictures_unchanged() {
    for path in &corpus_with_pictures()[..100] {
        let mut player =
            Player::open_with(path, [32, 18], options().media_folder(corpus_folder().join("media"))).unwrap();
        let untraced = [player.advance(2).shown(), player.advance(1).shown()].map(bits);
        player.restart(0.0, 60.0).unwrap();
        player.advance(2);
        for pass in player.playback.plan().clone().passes.keys() {
            let trace =
                Tracer::new(Detail::Values).trace(&mut player.playback.timeline.engine, Spot::pixel(pass, [20, 7]));
            let trace = trace.unwrap_or_else(|fault| panic!("{path:?}: {fault}"));
            assert!(!trace.hits.is_empty(), "{path:?}");
        }
        assert!([player.shown(), player.advance(1).shown()].map(bits) == untraced, "{path:?}");
    }
}

#[test]
#[ignore = "needs a corpus"]
fn a_live_number_looks_like_a_full_compile() {
    let (mut rng, mut served_live) = (Rng::with_seed(3), 0);
    let sources = &corpus_lone_passes()[..100];
    for source in sources {
        let after_points = source.match_indices('.').map(|(at, _)| at + 1);
        let is_in_number = |at: &usize| {
            let word = source[..at - 1].rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap();
            word.parse::<u32>().is_ok()
        };
        let Some(at) = rng.choice(after_points.filter(is_in_number).collect::<Vec<_>>()) else { continue };
        let folder = Folder::new(&[("image.glsl", source)]);
        let open = || {
            let mut player = folder.play([128, 72]);
            player.restart(2.5, 60.0).unwrap();
            player.advance(1);
            player
        };
        let mut player = open();
        player.rest();
        folder.write("image.glsl", format!("{}{}{}", &source[..at], rng.u8(1..10), &source[at..]));
        served_live += usize::from(player.hurry());
        let compiled = open().shown();
        let is_near =
            |(a, b): &([f32; 4], [f32; 4])| (0..3).all(|c| ((a[c] * 255.0) as u8).abs_diff((b[c] * 255.0) as u8) <= 8);
        let near = player.shown().values.into_iter().zip(compiled.values.iter().copied()).filter(is_near).count();
        assert!(near * 100 >= 97 * 128 * 72, "{near} pixels agree after an edit at byte {at} of\n{source}");
        player.rest();
        assert!(bits(player.shown()) == bits(compiled), "byte {at} of\n{source}");
    }
    println!("{served_live} of {} edits were served live", sources.len());
    assert!(served_live >= sources.len() / 2);
}
