//! Checks on other people's shaders, which are not part of the project. `./dev score DIR` runs them.

use std::path::PathBuf;

use wetpaint::inspect::{Spot, Tracer};
use wetpaint::load::Request;
use wetpaint::shader::probe::Probe;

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
