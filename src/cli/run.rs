//! `render` and `probe`: the window's engine, driven by a script.

use serde_json::{Value, json};

use super::arguments::Run;
use super::{Failure, print};
use crate::diagnostic::{Diagnostic, report};
use crate::engine::{DEFAULT_BUDGET_BYTES, Engine, History};
use crate::export::{Destination, write_frames};
use crate::files::Files;
use crate::graph::Wire;
use crate::input::clock::Script;
use crate::input::recording;
use crate::inspect::{Clue, Hunt, Spot, Tracer, hunt};
use crate::load::Request;
use crate::render::{Readback, Surface};
use crate::shader::Number;
use crate::shader::names::{HostTexture, host_texture};
use crate::shader::probe::{Probe, Site};
use crate::sketch::Place;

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
        report(&engine.warnings());
        for (name, value) in &run.selection.assignments {
            engine.params_mut().set_from_text(name, value).map_err(Failure::CommandLine)?;
        }
        Ok(Self { engine, script, input })
    }

    fn draw(&mut self, frame: u32) -> Result<(), Diagnostic> {
        let known = self.engine.warnings().len();
        self.engine.step(&self.script.frame(frame))?;
        report(&self.engine.warnings()[known..]);
        Ok(())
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

pub fn probe(run: &Run, pixel: [u32; 2], trace: bool) -> Result<(), Failure> {
    let mut playback = Playback::start(run)?;
    playback.engine.history = trace.then(|| History::new(DEFAULT_BUDGET_BYTES));
    let Surface { name, texture, wire, .. } = playback.surface()?;
    let ([x, y], [width, height, _]) = (pixel, texture.desc.size);
    if x >= width || y >= height {
        return Err(Failure::CommandLine(Diagnostic::error(format!(
            "pixel {x},{y} is outside `{name}`, which is {width}x{height}"
        ))));
    }
    (0..run.frames).try_for_each(|frame| playback.draw(frame))?;
    let gpu = playback.engine.gpu();
    let texels = Readback::start(gpu, &playback.surface()?.texture.plane(0, 0), pixel, [1, 1]).wait(gpu)?;
    let value: Vec<Value> = texels.values().flatten().map(float).collect();
    let mut answer = json!({ "target": name, "frame": run.frames - 1, "pixel": pixel, "value": value });
    if trace {
        let Wire::Pass(pass) = wire else {
            return Err(Failure::CommandLine(Diagnostic::error(format!(
                "`{name}` is an input, and has no shader to trace"
            ))));
        };
        let spot = Spot { pass, face: 0, pixel };
        let trace = Tracer::new(Probe::Trace).trace(&mut playback.engine, spot)?;
        answer["trace"] = trace.hits.iter().map(|hit| entry(trace.site(hit), &hit.values)).collect();
        if !trace.is_whole {
            answer["trace_is_cut_short"] = true.into();
        }
        let is_finite = trace.is_whole && trace.first_non_finite().is_none();
        let hunt = if is_finite { Hunt::default() } else { hunt(&mut playback.engine, spot)? };
        let clue = |clue: &Clue| {
            let mut entry = entry(&clue.site, &clue.values);
            (entry["target"], entry["frame"], entry["pixel"]) =
                (clue.pass.clone().into(), clue.frame.into(), json!(clue.spot.pixel));
            entry
        };
        answer["first_non_finite"] = hunt.clues.last().map(clue).into();
        answer["non_finite_path"] = hunt.clues.iter().map(clue).collect();
    }
    print(answer)
}

fn entry(site: &Site, values: &[(Number, f64)]) -> Value {
    let number = |(number, value): &(Number, f64)| {
        if *number == Number::Float { float(*value as f32) } else { (*value as i64).into() }
    };
    json!({ "file": site.span.file.path.to_string_lossy(), "line": site.span.line(), "name": site.name, "value": values.iter().map(number).collect::<Value>() })
}

/// The shortest decimal that is this `f32`. JSON has no NaN or infinity, so those are strings.
fn float(value: f32) -> Value {
    let text = value.to_string();
    text.parse().ok().and_then(serde_json::Number::from_f64).map_or(Value::String(text), Value::Number)
}
