//! Looking changes nothing, and a hunt stays within the version that it started in.

use super::{Detail, Pick, Spot, Subject, Tracer, hunt};
use crate::testing::*;

#[test]
fn tracing_a_pass_that_writes_a_buffer_leaves_the_buffer_as_it_was() {
    let source = "buffer tally { uint count; };\n".to_owned() + &glsl("atomicAdd(count, 1u)");
    let mut player = Folder::new(&[("image.glsl", &source)]).play([1, 1]);
    let spot = Spot::pixel(player.advance(3).playback.program().shown, [0, 0]);
    let trace = Tracer::new(Detail::Values).trace(&mut player.playback.timeline.engine, spot).unwrap();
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
    let spot = Spot::pixel(player.advance(4).playback.program().shown, [0, 0]);
    let found = hunt(&mut player.playback.timeline.fork().unwrap(), Pick::Spot(spot)).unwrap();
    assert!(found.went_cold);
    assert_eq!((found.clues.last().unwrap().frame, player.frame()), (6, Some(9)));
}

#[test]
fn a_trace_sees_a_buffer_as_its_pass_did_and_leaves_it_as_it_was() {
    let kernels = "var<storage, read_write> cells: array<f32, 4>;
        @compute @workgroup_size(2) fn add(@builtin(global_invocation_id) id: vec3u) { cells[id.x] += 1.0; }
        @compute @workgroup_size(2) fn double(@builtin(global_invocation_id) id: vec3u) { cells[id.x] *= 2.0; }\n";
    let source = kernels.to_owned() + &wgsl("cells[3]");
    let mut player = Folder::new(&[("a.wgsl", &source), ("sketch.toml", "pass.'a/double'.repeat = 2")]).play([1, 1]);
    // The first frame leaves 4, and the second makes that 5, 10 and 20.
    player.advance(2);
    let mut tracer = Tracer::new(Detail::Values);
    for (name, layer, stored) in [("a/double", 1, 20.0), ("a/add", 0, 5.0), ("a/double", 0, 10.0)] {
        let pass = player.playback.plan().pass_named(name).unwrap();
        let spot = Spot::new(pass, layer, Subject::Invocation([3, 0, 0]));
        let trace = tracer.trace(&mut player.playback.timeline.engine, spot).unwrap();
        assert_eq!(trace.hits.last().unwrap().values[0].1, stored, "{name} {layer}");
    }
    player.redraw().unwrap();
    assert_eq!(player.pixel(0, 0)[0], 20.0);
    assert_eq!(player.advance(1).pixel(0, 0)[0], 84.0);
}

#[test]
fn a_vertex_is_traced_on_a_device_with_no_optional_features() {
    let source = "@vertex fn place(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
            let x = f32(index) / 4.0;
            return vec4f(x, 0.0, 0.0, 1.0);
        }
        @fragment fn paint() -> @location(0) vec4f { return vec4f(1.0); }";
    let plain = Device::open(&instance(), wgpu::Features::empty());
    let mut player = Folder::new(&[("image.wgsl", source)]).play_with([4, 4], plain.options);
    let pass = player.advance(1).playback.program().shown;
    let spot = Spot::new(pass, 0, Subject::Vertex { index: 3, instance: 0 });
    let trace = Tracer::new(Detail::Values).trace(&mut player.playback.timeline.engine, spot).unwrap();
    assert_eq!(trace.hits.iter().map(|hit| hit.values[0].1).collect::<Vec<_>>(), [3.0, 0.75, 0.75]);
}
