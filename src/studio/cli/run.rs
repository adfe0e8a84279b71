//! `render` and `probe`: the window's engine, driven by a script.

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::arguments::{Output, Run};
use super::{Failure, print};
use crate::base::diagnostic::{Diagnostic, report};
use crate::base::files::Files;
use crate::base::interrupt;
use crate::export::{self, FileType, Job};
use crate::project::load::Request;
use crate::project::params::Params;
use crate::project::sketch::Place;
use crate::runtime::build::{BuiltSketch, SketchOpener};
use crate::runtime::input::clock::Script;
use crate::runtime::input::recording;
use crate::runtime::inspect::{Clue, Hunt, Spot, Tracer, hunt};
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Gpu, Readback};
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::shader::Number;
use crate::shader::names::{HostTexture, host_texture};
use crate::shader::probe::{Probe, Site};

/// As Shadertoy's own export.
const USUAL_WAV_SECS: f64 = 60.0;
const PROGRESS_STEPS: u64 = 10_000;

impl Run {
    fn script(&self) -> Result<Script, Diagnostic> {
        let recording = self.input.as_ref().map(|path| recording::parse(&Files::default().text(path)?));
        let mut recording = recording.transpose()?.unwrap_or_default();
        recording.settings.retain(|setting| self.selection.assignments.iter().all(|(set, _)| *set != setting.name));
        Ok(Script {
            fps: self.fps,
            start_secs: self.time,
            date: self.date.unwrap_or(Script::default().date),
            recording,
        })
    }

    fn frame_count(&self, script: &Script, usual_secs: f64) -> u32 {
        self.frames.unwrap_or_else(|| script.frames_in(self.duration.unwrap_or(usual_secs)))
    }

    /// An input that `--target` names in place of a pass.
    fn input_name(&self) -> Option<String> {
        let is_input =
            |name: &String| !matches!(host_texture(name), None | Some(HostTexture::Previous | HostTexture::Channel));
        self.selection.target.clone().filter(is_input)
    }

    fn open(
        &self,
        script: &Script,
        picture_px: [u32; 2],
        with_sound: bool,
    ) -> Result<(Gpu, BuiltSketch, Params), Failure> {
        let mut request = Request {
            stand_ins: self.stand_ins,
            with_sound,
            picture_px,
            parameters: self.selection.assignments.iter().map(|(name, _)| name.clone()).collect(),
            ..self.selection.request(Place::Path(self.path.clone()))
        };
        request.target.take_if(|_| self.input_name().is_some());
        let (builder, build) = SketchOpener::default().open_headless(&request)?;
        let mut params = Params::default();
        params.reload(&build.program().params);
        for (name, value) in &self.selection.assignments {
            params.set_from_text(name, value).map_err(Failure::CommandLine)?;
            report(params.find(name).and_then(|param| param.doubt(params.value(param))).as_slice());
        }
        report(&build.warnings().chain(script.recording.misfits(&params)).collect::<Vec<_>>());
        Ok((builder.gpu, build, params))
    }
}

pub fn render(run: &Run, output: &Output) -> Result<(), Failure> {
    let (script, file_type) = (run.script()?, output.output.file_type);
    let job = Job {
        destination: output.output.clone(),
        size_px: run.size,
        has_stated_size: true,
        recording_path: run.input.clone(),
        frames: output.from..run.frame_count(&script, if file_type == FileType::Wav { USUAL_WAV_SECS } else { 0.0 }),
        script,
        supersample: output.supersample,
        motion_blur: output.motion_blur,
        shutter: output.shutter,
        is_16_bit: output.bits == "16",
        has_alpha: output.alpha,
        quality: output.quality,
        input: run.input_name(),
    };
    job.check().map_err(Failure::CommandLine)?;
    let (gpu, build, params) = run.open(&job.script, job.size_px, file_type.holds_sound())?;
    let known = build.warnings().count();

    interrupt::catch(|| ());
    // It is only drawn on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(PROGRESS_STEPS).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let outcome = export::run(&gpu, build, params, &job, &mut |share| {
        bar.set_position((share * PROGRESS_STEPS as f64) as u64);
        !interrupt::has_come()
    });
    bar.finish_and_clear();
    if outcome.is_err() && interrupt::has_come() {
        report(&[export::cancelled()]);
        return Err(Failure::Interrupted);
    }
    report(outcome?.get(known..).unwrap_or_default());
    Ok(())
}

pub fn probe(run: &Run, pixel: [u32; 2], trace: bool) -> Result<(), Failure> {
    let (script, input) = (run.script()?, run.input_name());
    let ((gpu, build, params), last_frame) = (run.open(&script, run.size, false)?, run.frame_count(&script, 0.0) - 1);
    let mut playback = Playback::new(gpu.clone(), run.size, None);
    playback.params = params;
    playback.timeline.keep_history(if trace { DEFAULT_BUDGET_BYTES } else { 0 });
    let mut player = Player::playing(playback, build)?;
    player.script = script;
    let program = player.playback.program().clone();
    let name = input.clone().unwrap_or_else(|| program.plan.passes[program.shown].name.clone());
    let known = player.playback.warnings().len();
    let [x, y] = pixel;
    let [width, height, _] = player.stored_texture(input.as_deref())?.desc.size;
    if x >= width || y >= height {
        return Err(Failure::CommandLine(Diagnostic::error(format!(
            "pixel {x},{y} is outside `{name}`, which is {width}x{height}"
        ))));
    }
    for _ in 0..last_frame {
        player.step_unseen()?;
    }
    player.step()?;
    report(&player.playback.warnings()[known..]);

    let plane = player.stored_texture(input.as_deref())?.plane(0, 0);
    let texels = Readback::start(&gpu, &plane, pixel, [1, 1]).wait(&gpu)?;
    let value: Vec<Value> = texels.values().flatten().map(float).collect();
    let mut answer = json!({ "target": name, "frame": last_frame, "pixel": pixel, "value": value });
    if trace {
        if input.is_some() {
            return Err(Failure::CommandLine(Diagnostic::error(format!(
                "`{name}` is an input, and has no shader to trace"
            ))));
        }
        let spot = Spot { pass: program.shown, face: 0, pixel };
        let trace = Tracer::new(Probe::Trace).trace(&mut player.playback.timeline.engine, spot)?;
        answer["trace"] = trace.hits.iter().map(|hit| entry(trace.site(hit), &hit.values)).collect();
        if !trace.is_whole {
            answer["trace_is_cut_short"] = true.into();
        }
        let is_finite = trace.is_whole && trace.first_non_finite().is_none();
        let hunt = if is_finite { Hunt::default() } else { hunt(&mut player.playback.timeline, spot)? };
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
