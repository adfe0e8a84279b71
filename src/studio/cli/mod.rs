//! The commands.

mod arguments;
mod doctor;
mod run;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser};

use crate::base::diagnostic::{Diagnostic, Faults};
use crate::base::files::{Files, MemoryFolder, write_new_folder};
use crate::base::interrupt;
use crate::project::load::{Choice, Request, with_deep_stack};
use crate::project::sketch::{Place, json, presets, stock};
use crate::runtime::build::SketchOpener;
use crate::shader::{isolate_glsl, serve_glsl, translate_for_all_backends};
use arguments::{Arguments, Command, Reading, Selection};

const DEFAULT_SKETCH: &str = "playground";
const HELPER_FLAG: &str = "--glsl-helper";

/// Why a command failed, which decides the exit code.
enum Failure {
    Sketch(Faults),
    CommandLine(Diagnostic),
    Interrupted,
}

impl<T: Into<Faults>> From<T> for Failure {
    fn from(faults: T) -> Self {
        Self::Sketch(faults.into())
    }
}

/// This program again, as the GLSL compiler.
fn helper_command() -> std::io::Result<std::process::Command> {
    // The link still works after an upgrade has replaced the file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = std::process::Command::new(program);
    command.arg(HELPER_FLAG);
    Ok(command)
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|flag| flag == HELPER_FLAG) {
        return serve_glsl().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    isolate_glsl(helper_command);
    let Arguments { command, window } = Arguments::parse();
    let outcome = match command {
        None => open_window(window),
        Some(Command::Check { paths, all_backends, reading }) => check(&paths, all_backends, &reading),
        Some(Command::Render { output, run }) => run::render(&run, &output),
        Some(Command::Probe { pixel, trace, run }) => run::probe(&run, pixel, trace),
        Some(Command::New { dir, preset }) => new(&dir, &preset),
        Some(Command::Presets) => {
            presets::all().try_for_each(|preset| print(format!("{:<20}{}", preset.name(), preset.description())))
        }
        Some(Command::Import { file, dir }) => import(&file, &dir),
        Some(Command::Doctor) => doctor::doctor(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Sketch(faults)) => {
            crate::base::diagnostic::report(&faults.0);
            ExitCode::FAILURE
        }
        Err(Failure::CommandLine(fault)) => {
            crate::base::diagnostic::report(&[fault]);
            ExitCode::from(2)
        }
        Err(Failure::Interrupted) => ExitCode::from(interrupt::EXIT_CODE),
    }
}

/// Prints a line of the command's result. A reader that has stopped listening is no fault.
fn print(line: impl Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot print: {cause}")).into())
        }
        _ => Ok(()),
    }
}

impl Reading {
    fn request(&self, place: Place) -> Request {
        Request { media: self.media.clone(), includes: self.includes.clone(), host: self.host, ..Request::new(place) }
    }
}

impl Selection {
    fn request(&self, place: Place) -> Request {
        Request {
            shader: self.shader.clone(),
            target: self.target.clone(),
            audio: self.audio.clone(),
            parameters: self.assignments.iter().map(|(name, _)| name.clone()).collect(),
            textures: self.textures.iter().map(|(name, file)| (name.clone(), file.into())).collect(),
            ..self.reading.request(place)
        }
    }
}

fn open_window(window: arguments::Window) -> Result<(), Failure> {
    let place = match (window.path, window.preset) {
        (Some(path), _) if !path.exists() => {
            return Err(Diagnostic::cannot("open", &path, "there is no such file or folder").into());
        }
        (Some(path), _) => Some(Place::Path(path)),
        (None, Some(name)) => Some(Place::Preset(presets::find(&name).map_err(Failure::CommandLine)?.name().into())),
        (None, None) => Path::new(DEFAULT_SKETCH).is_dir().then(|| Place::Path(DEFAULT_SKETCH.into())),
    };
    Ok(crate::studio::app::run(crate::studio::app::Launch {
        shows_gallery: place.is_none(),
        request: Request {
            microphone: window.mic,
            camera: window.camera,
            ..window.selection.request(place.unwrap_or_else(|| Place::Preset(presets::DEFAULT.into())))
        },
        osc_address: window.osc,
        is_muted: window.mute,
        assignments: window.selection.assignments,
        size_px: window.size,
        hides_panels: window.no_ui,
        is_paused: window.paused,
        scale: window.scale,
        max_fps: window.max_fps,
        history_bytes: u64::from(window.history) << 20,
    })?)
}

fn check(paths: &[PathBuf], all_backends: bool, reading: &Reading) -> Result<(), Failure> {
    // Returns how many shaders the file holds.
    let check_one = |path: &Path, number: usize| -> Result<usize, Faults> {
        let request = Request {
            shader: Some(number.to_string()),
            choice: Choice::Everything,
            stand_ins: true,
            with_sound: true,
            ..reading.request(Place::Path(path.into()))
        };
        let opened = SketchOpener::default().open(&request)?;
        let program = &opened.program;
        crate::base::diagnostic::report(&opened.warnings().chain(&program.inferences).cloned().collect::<Vec<_>>());
        Faults::gather(program.plan.passes.iter().filter(|_| all_backends).map(|pass| {
            with_deep_stack(|| translate_for_all_backends(&pass.shader)).map_err(|cause| {
                Diagnostic::error(format!("`{}` in {} cannot be translated for {cause}", pass.name, path.display()))
            })
        }))?;
        Ok(program.sketch.collection.len())
    };
    let check_path = |path: &PathBuf| -> Result<(), Faults> {
        let count = check_one(path, 1)?;
        Faults::gather((2..=count).map(|number| check_one(path, number)))?;
        _ = print(format!("{}: ok", path.display()));
        Ok(())
    };
    Faults::gather(paths.iter().map(check_path))?;
    Ok(())
}

fn new(dir: &Path, preset: &str) -> Result<(), Failure> {
    write_new_folder(dir, &presets::find(preset).map_err(Failure::CommandLine)?.files())?;
    print(format!("created {0}; open it with: wetpaint {0}", dir.display()))
}

/// A file of several shaders becomes a folder for each.
fn import(file: &Path, dir: &Path) -> Result<(), Failure> {
    let shaders = json::read(&Files::default().text(file)?)?;
    let mut files = MemoryFolder::new();
    for (number, shader) in (1..).zip(&shaders) {
        let title = stock::file_name(&shader.title.replace(['/', '\\', '.'], "_"));
        let folder = if shaders.len() == 1 { String::new() } else { format!("{number}-{title:.40}/") };
        files.extend(shader.files.clone().into_iter().map(|(name, bytes)| (format!("{folder}{name}"), bytes)));
    }
    write_new_folder(dir, &files)?;
    print(match shaders.len() {
        1 => format!("created {0}; open it with: wetpaint {0}", dir.display()),
        count => format!("created {count} sketches in {}", dir.display()),
    })
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The parser itself takes any name, so that a near miss gets a suggestion.
    let offer_presets = |command: clap::Command| {
        command.mut_arg("preset", |preset| {
            preset.value_parser(PossibleValuesParser::new(presets::all().map(|it| it.name())))
        })
    };
    let (mut command, mut script) =
        (offer_presets(Arguments::command()).mut_subcommand("new", offer_presets), Vec::new());
    clap_complete::generate(shell, &mut command, "wetpaint", &mut script);
    print(String::from_utf8_lossy(&script))
}
