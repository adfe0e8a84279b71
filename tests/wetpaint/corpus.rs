//! Checks on other people's shaders, which are not part of the project. `./dev score DIR` runs them.

use std::path::PathBuf;

use fastrand::Rng;
use wetpaint::project::load::Request;
use wetpaint::runtime::inspect::{Spot, Tracer};
use wetpaint::shader::probe::Probe;

use crate::mutations::check_mutations;
use crate::support::*;

/// The shaders that have a browser's picture, in a fixed order.
fn requests() -> Vec<Request> {
    let corpus = PathBuf::from(std::env::var_os("WETPAINT_CORPUS").expect("WETPAINT_CORPUS names no folder"));
    let paths = corpus.join("shadertoy").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut pictures: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|extension| extension == "png")).collect();
    pictures.sort();
    pictures
        .iter()
        .map(|picture| Request { media: Some(corpus.join("media")), ..Request::path(picture.with_extension("json")) })
        .collect()
}

#[test]
#[ignore = "needs a corpus"]
fn tracing_never_fails_and_leaves_the_pictures_unchanged() {
    for request in &requests()[..100] {
        let mut player = Player::new(request.clone(), [32, 18]);
        let untraced = [player.step(2).picture(), player.step(1).picture()];
        player.engine.restart();
        player.step(2);
        for pass in 0..player.pass_names().len() {
            let trace = Tracer::new(Probe::Trace).trace(&mut player.engine, Spot { pass, face: 0, pixel: [20, 7] });
            let trace = trace.unwrap_or_else(|fault| panic!("{:?}: {fault}", request.place));
            assert!(!trace.hits.is_empty(), "{:?}", request.place);
        }
        assert!([player.picture(), player.step(1).picture()] == untraced, "{:?}", request.place);
    }
}

/// The code of each shader that is one pass with no inputs.
fn lone_passes() -> Vec<String> {
    let lone = |request: Request| {
        let program = wetpaint::project::load::Loader::default().load(&request).ok()?;
        let files = program.sketch.in_memory.as_ref()?;
        let is_lone = files.len() <= 2 && program.plan.passes.iter().all(|pass| pass.reads.is_empty());
        String::from_utf8(files.get("image.glsl").filter(|_| is_lone)?.to_vec()).ok()
    };
    requests().into_iter().filter_map(lone).collect()
}

#[test]
#[ignore = "needs a corpus"]
fn a_live_number_looks_like_a_full_compile() {
    let (mut rng, mut served_live) = (Rng::with_seed(3), 0);
    let sources = &lone_passes()[..100];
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
            player.script.start_secs = 2.5;
            player.step(1);
            player
        };
        let mut player = open();
        player.rest();
        folder.write("image.glsl", format!("{}{}{}", &source[..at], rng.u8(1..10), &source[at..]));
        served_live += usize::from(player.hurry());
        let compiled = open().picture();
        let is_near =
            |(a, b): &([f32; 4], [f32; 4])| (0..3).all(|c| ((a[c] * 255.0) as u8).abs_diff((b[c] * 255.0) as u8) <= 8);
        let near = player.picture().values().zip(compiled.values()).filter(is_near).count();
        assert!(near * 100 >= 97 * 128 * 72, "{near} pixels agree after an edit at byte {at} of\n{source}");
        player.rest();
        assert!(player.picture() == compiled, "byte {at} of\n{source}");
    }
    println!("{served_live} of {} edits were served live", sources.len());
    assert!(served_live >= sources.len() / 2);
}

#[test]
#[ignore = "needs a corpus"]
fn damaged_shaders_never_crash_the_compiler() {
    let seeds: Vec<_> = lone_passes().into_iter().map(|source| ("image.glsl".to_owned(), source)).collect();
    let count = std::env::var("WETPAINT_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    check_mutations(&seeds, count);
}
