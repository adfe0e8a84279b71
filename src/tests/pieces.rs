//! Traces other people's compute and vertex shaders, which are not part of the project. docs/debugging.md has the command.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::base::diagnostic::Diagnostic;
use crate::runtime::inspect::{Detail, Pick, Spot, Subject, Tracer};
use crate::runtime::render::{Contents, Download, Readback};
use crate::testing::*;
use crate::{Options, Player};

const SIZE_PX: [u32; 2] = [64, 36];

/// This is what came of one collection.
#[derive(Debug, Default)]
struct Tally {
    traced: usize,
    /// This many had a stored value that the trace could be checked against, and these did not agree with it.
    checked: usize,
    disagreeing: Vec<PathBuf>,
    failures: Vec<String>,
}

fn folder_in(variable: &str) -> PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} names no folder")).into()
}

/// Returns the bytes of all that a sketch holds.
fn state_of(player: &Player) -> Vec<Vec<u8>> {
    let gpu = player.playback.gpu();
    let mut state = Vec::new();
    let mut buffers = Vec::new();
    for resource in player.playback.resources() {
        for plane in resource.texture().into_iter().chain(resource.previous()).flat_map(|texture| texture.planes(0)) {
            state.push(Readback::whole(gpu, &plane).wait(gpu).unwrap().bytes);
        }
        if let Contents::Buffer { buffer, .. } = resource.contents
            && !buffers.contains(&buffer)
        {
            let download = Download::start(gpu, buffer.size() as usize, |encoder, copy| {
                encoder.copy_buffer_to_buffer(&buffer, 0, copy, 0, None);
            });
            state.push(download.wait(gpu, <[u8]>::to_vec).unwrap());
            buffers.push(buffer);
        }
    }
    state
}

/// Runs `trace` on the first pieces that draw. It says whether its trace agrees with the picture, if it can tell.
///
/// `WETPAINT_PIECES` is a range such as `0..10`, and is the first hundred if it is not set.
fn sweep(mut paths: Vec<PathBuf>, options: &Options, trace: fn(&mut Player) -> Result<Option<bool>, Diagnostic>) {
    let range = std::env::var("WETPAINT_PIECES").unwrap_or("0..100".into());
    let [first, end] =
        range.split_once("..").map(|(first, end)| [first, end].map(|at| at.parse::<usize>().unwrap())).unwrap();
    paths.sort();
    let open = |path: &Path| {
        let mut player = Player::open_with(path, SIZE_PX, options.clone()).ok()?;
        (player.step().is_ok() && player.step().is_ok()).then_some(player)
    };
    let mut tally = Tally::default();
    for (path, mut player) in paths[first..].iter().filter_map(|path| Some((path, open(path)?))).take(end - first) {
        let before = state_of(&player);
        let began = Instant::now();
        let outcome = trace(&mut player);
        println!("{}: {outcome:?} in {:.1?}", path.display(), began.elapsed());
        match outcome {
            _ if state_of(&player) != before => tally.failures.push(format!("{}: it changed", path.display())),
            Err(fault) => tally.failures.push(format!("{}: {fault}", path.display())),
            Ok(agrees) => {
                tally.traced += 1;
                tally.checked += usize::from(agrees.is_some());
                tally.disagreeing.extend((agrees == Some(false)).then(|| path.clone()));
            }
        }
    }
    println!("{tally:#?}");
    assert_eq!(tally.traced, end - first);
    // Invocations that race, and samples at an edge that the driver rounds its own way, may differ from run to run.
    assert!(10 * tally.disagreeing.len() <= tally.checked);
}

fn is_near(one: f32, other: f32) -> bool {
    one.to_bits() == other.to_bits()
        || one.is_nan() && other.is_nan()
        || (one - other).abs() <= 0.02 * one.abs().max(1.0)
}

/// Traces an invocation of each pass that ran, and then whichever wrote the middle of the picture.
fn trace_invocations(player: &mut Player) -> Result<Option<bool>, Diagnostic> {
    let plan = player.playback.plan().clone();
    let middle = Spot::pixel(player.playback.program().shown, SIZE_PX.map(|side| side / 2));
    let engine = &mut player.playback.timeline.engine;
    let mut tracer = Tracer::new(Detail::Values);
    for pass in plan.passes.keys() {
        let spot = Spot::new(pass, 0, Subject::Invocation([0; 3]));
        if spot.check(&engine.renderer).is_ok() {
            tracer.trace(engine, spot)?;
        }
    }
    let Some(writer) = tracer.resolve(engine, Pick::Spot(middle))? else { return Ok(None) };
    let trace = tracer.trace(engine, writer)?;
    let screen = player.playback.resources().into_iter().find(|resource| resource.name.ends_with("screen"));
    let Some(screen) = screen.filter(|_| trace.is_whole) else { return Ok(None) };
    let stored = player.read(&screen.name).get([SIZE_PX[0] / 2, SIZE_PX[1] / 2 - 1]).unwrap_or_default();
    let mut written = trace.hits.iter().filter(|hit| trace.site(hit).name == "screen[]");
    let as_stored = |value: f64| f32::from(half::f16::from_f64(value));
    Ok(Some(
        written.any(|hit| hit.values.iter().zip(stored).all(|((_, value), stored)| is_near(as_stored(*value), stored))),
    ))
}

/// Traces a pixel that something covers, and a vertex of what is on top there.
fn trace_vertices(player: &mut Player) -> Result<Option<bool>, Diagnostic> {
    let pass = player.playback.program().shown;
    let picture = player.shown();
    let covered: Vec<usize> =
        (0..picture.values.len()).filter(|index| picture.values[*index] != picture.values[0]).collect();
    let index = covered.get(covered.len() / 2).copied().unwrap_or(0);
    let pixel = [index as u32 % SIZE_PX[0], index as u32 / SIZE_PX[0]];
    let engine = &mut player.playback.timeline.engine;
    let mut tracer = Tracer::new(Detail::Values);
    let trace = tracer.trace(engine, Spot::pixel(pass, pixel))?;
    let vertex =
        trace.fragment.as_ref().and_then(|fragment| fragment.corners.first()).map_or(0, |corner| corner.vertex);
    let subject = Subject::Vertex { index: vertex, instance: 0 };
    if tracer.trace(engine, Spot::new(pass, 0, subject))?.hits.is_empty() {
        return Err(Diagnostic::error("the vertex computed nothing"));
    }
    let worked_out =
        trace.history.and_then(|history| history.fragments.last().map_or(history.background, |last| last.pixel_after));
    Ok(worked_out.map(|color| color.into_iter().zip(picture.values[index]).all(|(ours, stored)| is_near(ours, stored))))
}

#[test]
#[ignore = "needs checkouts of compute-toys/public-shaders and compute-toys/include"]
fn compute_toys_are_traced_and_left_unchanged() {
    let paths = folder_in("WETPAINT_TOYS").join("shaders").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "wgsl")).collect();
    sweep(paths, &options().include_folder(folder_in("WETPAINT_TOYS_INCLUDE")), trace_invocations);
}

#[test]
#[ignore = "needs a folder of vertexshaderart's pieces"]
fn vertex_art_is_traced_and_left_unchanged() {
    let paths = folder_in("WETPAINT_VERTEX_ART").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    sweep(paths, &options(), trace_vertices);
}
