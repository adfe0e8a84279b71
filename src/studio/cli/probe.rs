//! `probe`, which prints one pixel's stored value, and how it was computed.

use serde_json::{Value, json};

use super::shared::{ReadySketch, RunOptions};
use super::{CommandFailure, parsers, print};
use crate::base::diagnostic::{Diagnostic, report};
use crate::runtime::inspect::{Clue, Hunt, Spot, Tracer, hunt};
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::Readback;
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::shader::Number;
use crate::shader::instrument::{Instrument, Site};

#[derive(clap::Args)]
pub struct ProbeCommand {
    /// Counted from the bottom left
    #[arg(long, value_name = "X,Y", value_parser = parsers::pixel)]
    pixel: [u32; 2],
    /// Also print each value that the pixel computed, and where its first NaN or infinity came from
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    run: RunOptions,
}

impl ProbeCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        let mut player = self.open()?;
        let input = self.run.input_name();
        let program = player.playback.program().clone();
        let name = input.as_ref().unwrap_or(&program.plan.passes[program.shown].name);
        let refuse = |message: String| Err(CommandFailure::CommandLine(Diagnostic::error(message)));
        let [x, y] = self.pixel;
        let [width, height, _] = player.stored_texture(input.as_deref())?.desc.size;
        if x >= width || y >= height {
            return refuse(format!("pixel {x},{y} is outside `{name}`, which is {width}x{height}"));
        }
        if self.trace && input.is_some() {
            return refuse(format!("`{name}` is an input, and has no shader to trace"));
        }

        let last_frame = self.run.frame_count(&player.script, 0.0) - 1;
        play_to(&mut player, last_frame)?;
        let gpu = player.playback.gpu();
        let plane = player.stored_texture(input.as_deref())?.plane(0, 0);
        let texels = Readback::start(gpu, &plane, self.pixel, [1, 1]).wait(gpu)?;
        let value: Vec<Value> = texels.values().flatten().map(float).collect();
        let mut answer = json!({ "target": name, "frame": last_frame, "pixel": self.pixel, "value": value });
        if self.trace {
            add_trace(&mut answer, &mut player.playback, Spot { pass: program.shown, face: 0, pixel: self.pixel })?;
        }
        print(answer)
    }

    fn open(&self) -> Result<Player, CommandFailure> {
        let script = self.run.script()?;
        let ReadySketch { gpu, sketch, params } = self.run.open(&self.run.request(), &script)?;
        let mut playback = Playback::new(gpu, self.run.size_px(), None);
        playback.params = params;
        // A NaN is followed back through earlier frames.
        playback.timeline.keep_history(if self.trace { DEFAULT_BUDGET_BYTES } else { 0 });
        let mut player = Player::playing(playback, sketch)?;
        player.script = script;
        Ok(player)
    }
}

/// Draws every frame up to `last_frame`, and prints the warnings that only drawing brings out.
fn play_to(player: &mut Player, last_frame: u32) -> Result<(), CommandFailure> {
    let told = player.playback.warnings();
    for _ in 0..last_frame {
        player.step_unseen()?;
    }
    player.step()?;
    let mut warnings = player.playback.warnings();
    warnings.retain(|warning| !told.contains(warning));
    report(&warnings);
    Ok(())
}

fn add_trace(answer: &mut Value, playback: &mut Playback, spot: Spot) -> Result<(), Diagnostic> {
    let trace = Tracer::new(Instrument::Trace).trace(&mut playback.timeline.engine, spot)?;
    answer["trace"] = trace.hits.iter().map(|hit| describe_value(trace.site(hit), &hit.values)).collect();
    if !trace.is_whole {
        answer["trace_is_cut_short"] = true.into();
    }
    let is_finite = trace.is_whole && trace.first_non_finite().is_none();
    let hunt = if is_finite { Hunt::default() } else { hunt(&mut playback.timeline, spot)? };
    answer["first_non_finite"] = hunt.clues.last().map(describe_clue).into();
    answer["non_finite_path"] = hunt.clues.iter().map(describe_clue).collect();
    Ok(())
}

fn describe_clue(clue: &Clue) -> Value {
    let mut described = describe_value(&clue.site, &clue.values);
    described["target"] = json!(clue.pass);
    described["frame"] = json!(clue.frame);
    described["pixel"] = json!(clue.spot.pixel);
    described
}

fn describe_value(site: &Site, values: &[(Number, f64)]) -> Value {
    let number = |(number, value): &(Number, f64)| match number {
        Number::Float => float(*value as f32),
        _ => json!(*value as i64),
    };
    let values: Vec<Value> = values.iter().map(number).collect();
    json!({ "file": site.span.file.path.to_string_lossy(), "line": site.span.line(), "name": site.name, "value": values })
}

/// Returns the shortest decimal that is this `f32`. JSON has no NaN or infinity, so those are strings.
fn float(value: f32) -> Value {
    let text = value.to_string();
    match text.parse().ok().and_then(serde_json::Number::from_f64) {
        Some(number) => Value::Number(number),
        None => Value::String(text),
    }
}
