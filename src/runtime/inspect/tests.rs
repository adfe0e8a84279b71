//! Looking changes nothing, and a hunt stays within the version that it started in.

use super::{Spot, Tracer, hunt};
use crate::shader::instrument::Instrument;
use crate::testing::*;

#[test]
fn tracing_a_pass_that_writes_a_buffer_leaves_the_buffer_as_it_was() {
    let source = "buffer tally { uint count; };\n".to_owned() + &glsl("atomicAdd(count, 1u)");
    let mut player = Folder::new(&[("image.glsl", &source)]).play([1, 1]);
    let spot = Spot { pass: player.advance(3).playback.program().shown, face: 0, pixel: [0, 0] };
    let trace = Tracer::new(Instrument::Trace).trace(&mut player.playback.timeline.engine, spot).unwrap();
    assert!(!trace.hits.is_empty());
    assert_eq!(player.advance(1).pixel(0, 0), [3.0; 4]);
}

#[test]
fn a_hunt_goes_cold_at_an_edit_and_leaves_the_sketch_where_it_was() {
    let folder = Folder::new(&[("image.glsl", &glsl("texelFetch(iPrev, ivec2(p), 0) + 1.0 / float(iFrame - 3)"))]);
    let mut player = folder.play_with_history([1, 1]);
    player.advance(6);
    folder.write("image.glsl", COUNTER);
    player.reload().unwrap();
    let spot = Spot { pass: player.advance(4).playback.program().shown, face: 0, pixel: [0, 0] };
    let found = hunt(&mut player.playback.timeline.fork().unwrap(), spot).unwrap();
    assert!(found.went_cold);
    assert_eq!((found.clues.last().unwrap().frame, player.frame()), (6, Some(9)));
}
