//! `probe`, which prints a stored value, and how a pixel, a vertex or an invocation computed it.

mod describe;

use serde_json::{Value, json};

use super::shared::{ReadySketch, RunOptions};
use super::{CommandFailure, parsers, print};
use crate::base::diagnostic::{Diagnostic, report};
use crate::runtime::inspect::{Address, Detail, Pick, Spot, StoreCell, Subject, Trace, Tracer, hunt};
use crate::runtime::player::{Playback, Player};
use crate::runtime::render::{Contents, Download, Readback};
use crate::runtime::timeline::DEFAULT_BUDGET_BYTES;
use crate::shader::storage::Table;

#[derive(clap::Args)]
pub struct ProbeCommand {
    #[command(flatten)]
    place: ProbedPlace,
    /// Also print each value that was computed, and where the first NaN or infinity came from
    #[arg(long)]
    trace: bool,
    /// Trace this one of the pixel's fragments, counted from 0 [default: the last to be written]
    #[arg(long, value_name = "N", requires = "pixel", conflicts_with_all = ["row", "invocation", "vertex"])]
    fragment: Option<usize>,
    /// The instance that the vertex is of [default: 0]
    #[arg(long, value_name = "N", requires = "vertex", conflicts_with_all = ["row", "invocation", "pixel"])]
    instance: Option<u32>,
    #[command(flatten)]
    run: RunOptions,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct ProbedPlace {
    /// Counted from the bottom left
    #[arg(long, value_name = "X,Y", value_parser = parsers::pixel)]
    pixel: Option<[u32; 2]>,
    /// A row of the buffer that a compute pass writes
    #[arg(long, value_name = "N")]
    row: Option<u64>,
    /// Trace the invocation of a compute pass that has this global id
    #[arg(long, value_name = "X,Y,Z", value_parser = parsers::invocation)]
    invocation: Option<[u32; 3]>,
    /// Trace this vertex, counted from 0
    #[arg(long, value_name = "N")]
    vertex: Option<u32>,
}

fn refusal(message: String) -> CommandFailure {
    CommandFailure::CommandLine(Diagnostic::error(message))
}

impl ProbeCommand {
    pub fn run(&self) -> Result<(), CommandFailure> {
        let mut player = self.open()?;
        let input = self.run.input_name();
        let program = player.playback.program().clone();
        let shown_name = player.playback.shown().map(|shown| shown.name);
        let name = input.clone().or(shown_name).unwrap_or_else(|| program.plan.passes[program.shown].name.clone());
        if input.is_some() && (self.is_tracing() || self.place.pixel.is_none()) {
            return Err(refusal(format!("`{name}` is an input, and has no shader to trace")));
        }
        // A mistake in the command is told before any frame is drawn.
        let pick = self.pick(&player, input.as_deref(), &name)?;

        let last_frame = self.run.frame_count(&player.script, 0.0) - 1;
        play_to(&mut player, last_frame)?;
        let mut answer = json!({ "target": name, "frame": last_frame });
        if let Some(pixel) = self.place.pixel {
            let gpu = player.playback.gpu();
            let plane = player.stored_texture(input.as_deref())?.plane(0, 0);
            let texels = Readback::start(gpu, &plane, pixel, [1, 1]).wait(gpu)?;
            answer["pixel"] = json!(pixel);
            answer["value"] = texels.values().flatten().map(describe::float).collect();
        } else if let Some(row) = self.place.row {
            answer["row"] = json!(row);
            answer["value"] = read_row(&player.playback, row)?;
        } else if let Pick::Spot(spot) = pick {
            describe::add_spot(&mut answer, &program.plan, spot);
        }
        if self.is_tracing() {
            self.add_trace(&mut answer, &mut player.playback, pick)?;
        }
        print(answer)
    }

    /// A vertex, an invocation or a fragment leaves nothing stored, so its trace is all that there is to print.
    fn is_tracing(&self) -> bool {
        self.trace || self.fragment.is_some() || self.place.vertex.is_some() || self.place.invocation.is_some()
    }

    fn pick(&self, player: &Player, input: Option<&str>, name: &str) -> Result<Pick, CommandFailure> {
        let playback = &player.playback;
        let pass = playback.program().shown;
        let dispatch = playback.plan().passes[pass].dispatch();
        let writer_of = |address| {
            let store = dispatch?.shown?;
            Some(Pick::WriterOf { cell: StoreCell { store, address }, last_pass: Some(pass) })
        };
        let subject = match self.place {
            ProbedPlace { pixel: Some(texel @ [x, y]), .. } => {
                let [width, height, _] = player.stored_texture(input)?.desc.size;
                if x >= width || y >= height {
                    return Err(refusal(format!("pixel {x},{y} is outside `{name}`, which is {width}x{height}")));
                }
                let pixel =
                    Spot { pass, layer: 0, subject: Subject::Pixel(texel), output: playback.program().shown_output };
                return Ok(writer_of(Address::Texel { texel, layer: 0 }).unwrap_or(Pick::Spot(pixel)));
            }
            ProbedPlace { row: Some(row), .. } => {
                let (_, table) = shown_table(playback, row)?;
                let [start, end] = [row, row + 1].map(|row| table.start_of(row) as u32);
                return writer_of(Address::Bytes { start, end })
                    .ok_or_else(|| refusal(format!("`{name}` has no rows")));
            }
            ProbedPlace { invocation: Some(id), .. } => Subject::Invocation(id),
            ProbedPlace { vertex, .. } => {
                Subject::Vertex { index: vertex.unwrap_or(0), instance: self.instance.unwrap_or(0) }
            }
        };
        let spot = Spot::new(pass, dispatch.map_or(0, |dispatch| dispatch.repeat - 1), subject);
        spot.check(&playback.engine().renderer).map_err(CommandFailure::CommandLine)?;
        Ok(Pick::Spot(spot))
    }

    fn add_trace(&self, answer: &mut Value, playback: &mut Playback, mut pick: Pick) -> Result<(), CommandFailure> {
        let plan = playback.plan().clone();
        let engine = &mut playback.timeline.engine;
        let mut tracer = Tracer::new(Detail::Values);
        let mut trace = tracer.resolve(engine, pick)?.map(|spot| tracer.trace(engine, spot)).transpose()?;
        let history = trace.as_mut().and_then(|trace| trace.history.take());
        if let Some(index) = self.fragment {
            let fragments = history.as_ref().map_or(&[][..], |history| &history.fragments);
            let count = fragments.len();
            let Some((fragment, top)) = fragments.get(index).zip(trace.as_ref()) else {
                return Err(refusal(format!("there is no fragment {index}, as the pixel has {count}")));
            };
            if let Subject::Fragment(pixel, _) = top.spot.subject {
                let spot = Spot { subject: Subject::Fragment(pixel, fragment.primitive), ..top.spot };
                trace = Some(tracer.trace(engine, spot)?);
                pick = Pick::Spot(spot);
            }
        }

        answer["traced"] = trace.as_ref().map(|trace| describe::spot(&plan, trace.spot)).into();
        answer["trace"] = trace.iter().flat_map(describe::trace).collect();
        if trace.as_ref().is_some_and(|trace| !trace.is_whole) {
            answer["trace_is_cut_short"] = true.into();
        }
        let is_plain = history.as_ref().is_none_or(|history| history.is_plain());
        if let Some(history) = history.filter(|_| !is_plain) {
            describe::add_history(answer, &history);
        }

        // A stored value or a blend can be bad although the one run that was traced is not.
        let is_finite = |trace: &Trace| trace.is_whole && trace.first_non_finite().is_none();
        let is_clean = is_plain && matches!(pick, Pick::Spot(_)) && trace.as_ref().is_some_and(is_finite);
        let clues = if is_clean { Vec::new() } else { hunt(&mut playback.timeline, pick)?.clues };
        answer["first_non_finite"] = clues.last().map(|clue| describe::clue(&plan, clue)).into();
        answer["non_finite_path"] = clues.iter().map(|clue| describe::clue(&plan, clue)).collect();
        Ok(())
    }

    fn open(&self) -> Result<Player, CommandFailure> {
        let script = self.run.script()?;
        let ReadySketch { gpu, sketch, params } = self.run.open(&self.run.request(), &script)?;
        let mut playback = Playback::new(gpu, self.run.size_px(), None);
        playback.params = params;
        // A NaN is followed back through earlier frames.
        playback.timeline.keep_history(if self.is_tracing() { DEFAULT_BUDGET_BYTES } else { 0 });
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

/// Returns the buffer that the shown pass stands for, and its longest table, which must have this row.
fn shown_table(playback: &Playback, row: u64) -> Result<(wgpu::Buffer, Table), CommandFailure> {
    let name = &playback.plan().passes[playback.program().shown].name;
    let no_rows = || refusal(format!("`{name}` does not stand for a buffer, so it has no rows"));
    let Some(Contents::Buffer { buffer, layout }) = playback.shown().map(|shown| shown.contents) else {
        return Err(no_rows());
    };
    let table = layout.tables.iter().rev().max_by_key(|table| table.rows(buffer.size())).ok_or_else(no_rows)?;
    let rows = table.rows(buffer.size());
    if row >= rows {
        return Err(refusal(format!("`{name}` has {rows} rows, counted from 0")));
    }
    Ok((buffer, table.clone()))
}

fn read_row(playback: &Playback, row: u64) -> Result<Value, CommandFailure> {
    let (buffer, table) = shown_table(playback, row)?;
    // A row of 16-bit floats has no fields, and need not lie on a boundary that can be copied.
    if table.columns.is_empty() {
        return Ok(json!({}));
    }
    let gpu = playback.gpu();
    let download = Download::start(gpu, table.stride as usize, |encoder, copy| {
        encoder.copy_buffer_to_buffer(&buffer, table.start_of(row), copy, 0, u64::from(table.stride));
    });
    Ok(download.wait(gpu, |bytes| describe::row(&table, bytes))?)
}
