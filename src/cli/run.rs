//! `render` and `probe`: the window's engine, driven by a script.

use serde_json::{Value, json};

use super::arguments::Run;
use super::{Failure, print};
use crate::diagnostic::{Diagnostic, report};
use crate::engine::Engine;
use crate::export::{Destination, write_frames};
use crate::files::Files;
use crate::input::clock::Script;
use crate::input::recording;
use crate::load::Request;
use crate::render::{Readback, Surface};
use crate::shader::names::{HostTexture, host_texture};
use crate::sketch::Place;

/// Frames that may be queued before waiting for the GPU, so that a long run needs no more memory than a short one.
const FRAMES_AHEAD: u32 = 8;

struct Playback {
    engine: Engine,
    script: Script,
    /// An input that `--target` names in place of a pass.
    input: Option<String>,
}

impl Playback {
    fn start(run: &Run) -> Result<Self, Failure> {
        let events = run.input.as_ref().map(|path| recording::parse(&Files::default().text(path)?)).transpose()?;
        let script = Script {
            fps: run.fps,
            start_secs: run.time,
            date: run.date.unwrap_or(Script::default().date),
            events: events.unwrap_or_default(),
        };
        let mut request = Request { stand_ins: run.stand_ins, ..run.selection.request(Place::Path(run.path.clone())) };
        let input = request
            .target
            .take_if(|name| matches!(host_texture(name), Some(HostTexture::Trail | HostTexture::Keyboard)));
        let mut engine = Engine::open(&request, run.size)?;
        report(&engine.program().warnings);
        for (name, value) in &run.selection.assignments {
            engine.params.set_from_text(name, value).map_err(Failure::CommandLine)?;
        }
        Ok(Self { engine, script, input })
    }

    fn draw(&mut self, frame: u32) -> Result<(), Diagnostic> {
        self.engine.step(&self.script.frame(frame));
        if frame % FRAMES_AHEAD == FRAMES_AHEAD - 1 { self.engine.gpu().wait(None) } else { Ok(()) }
    }

    fn surface(&self) -> Result<Surface, Diagnostic> {
        let found = match &self.input {
            Some(name) => self.engine.surfaces().into_iter().find(|surface| surface.name == *name),
            None => self.engine.shown(),
        };
        found.ok_or_else(|| {
            Diagnostic::error(format!(
                "no pass reads `{}`, so it is not drawn",
                self.input.as_deref().unwrap_or_default()
            ))
        })
    }
}

pub fn render(run: &Run, destination: &Destination) -> Result<(), Failure> {
    let mut playback = Playback::start(run)?;
    destination.prepare()?;
    let first_written = if matches!(destination, Destination::Still(_)) { run.frames - 1 } else { 0 };
    (0..first_written).try_for_each(|frame| playback.draw(frame))?;
    let gpu = playback.engine.gpu().clone();
    let frames = (first_written..run.frames).map(|frame| {
        playback.draw(frame)?;
        Ok((frame, playback.surface()?.texture.plane(0, 0)))
    });
    Ok(write_frames(&gpu, destination, frames)?)
}

pub fn probe(run: &Run, pixel: [u32; 2]) -> Result<(), Failure> {
    let mut playback = Playback::start(run)?;
    let Surface { name, texture, .. } = playback.surface()?;
    let ([x, y], [width, height, _]) = (pixel, texture.desc.size);
    if x >= width || y >= height {
        return Err(Failure::CommandLine(Diagnostic::error(format!(
            "pixel {x},{y} is outside `{name}`, which is {width}x{height}"
        ))));
    }
    (0..run.frames).try_for_each(|frame| playback.draw(frame))?;
    let gpu = playback.engine.gpu();
    let texels = Readback::start(gpu, &playback.surface()?.texture.plane(0, 0), pixel, [1, 1]).wait(gpu)?;
    let value: Vec<Value> = texels.values().flatten().map(number).collect();
    print(json!({ "target": name, "frame": run.frames - 1, "pixel": pixel, "value": value }))
}

/// The shortest decimal that is this `f32`. JSON has no NaN or infinity, so those are strings.
fn number(value: f32) -> Value {
    let text = value.to_string();
    text.parse().ok().and_then(serde_json::Number::from_f64).map_or(Value::String(text), Value::Number)
}
