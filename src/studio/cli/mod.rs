//! The commands.
//!
//! - Each command is a type that holds its arguments and has a `run`. Its doc comments are its `--help`.
//! - Results go to standard output, and diagnostics to standard error.
//! - The exit code is 1 for a fault in the sketch or a file, and 2 for a bad command line.

mod check;
#[cfg(windows)]
mod console;
mod doctor;
mod folders;
mod lsp;
mod parsers;
mod probe;
mod publish;
mod render;
mod shared;
mod translate;
mod window;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser, Subcommand};

use crate::base::diagnostic::{Diagnostic, Faults, report};
use crate::project::sketch::presets;
use crate::shader::{isolate_glsl, serve_glsl};
use crate::studio::interrupt;

/// With this as its first argument, the program is its own GLSL compiler.
const HELPER_FLAG: &str = "--glsl-helper";

/// A live-coding playground for WGSL and GLSL shaders.
///
/// With no command, opens a window on PATH and reloads it on every save.
#[derive(Parser)]
#[command(name = "wetpaint", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    window: window::WindowCommand,
}

#[derive(Subcommand)]
enum Task {
    /// Compile and wire sketches, with no GPU
    Check(check::CheckCommand),
    /// Draw a sketch to a picture, a sequence, a clip or a sound file, with no window
    Render(render::RenderCommand),
    /// Print one pixel's stored value in the last frame, as JSON
    Probe(probe::ProbeCommand),
    /// Write a sketch as a web page, an ES module or a Shadertoy
    Publish(publish::PublishCommand),
    /// Write each stage of each pass in another shading language, with no GPU
    Translate(translate::TranslateCommand),
    /// Start a sketch in a new folder
    New(folders::NewCommand),
    /// List the presets
    Presets,
    /// Turn a Shadertoy or vertexshaderart .json into a sketch folder
    Import(folders::ImportCommand),
    /// Serve errors, completion and more to an editor, as a language server on standard input and output
    Lsp(lsp::LspCommand),
    /// Name the graphics adapter, and say whether ffmpeg, sound and MIDI can be used
    Doctor,
    /// Print a script that completes wetpaint's commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// Why a command failed, which decides the exit code.
enum CommandFailure {
    Sketch(Faults),
    CommandLine(Diagnostic),
    Interrupted,
    /// The command has printed its faults in a form of its own.
    Reported,
}

impl<T: Into<Faults>> From<T> for CommandFailure {
    fn from(faults: T) -> Self {
        Self::Sketch(faults.into())
    }
}

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|flag| flag == HELPER_FLAG) {
        return if serve_glsl().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    isolate_glsl(helper_command);
    match run(CommandLine::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(CommandFailure::Sketch(faults)) => {
            report(&faults.0);
            ExitCode::FAILURE
        }
        Err(CommandFailure::CommandLine(fault)) => {
            report(&[fault]);
            ExitCode::from(2)
        }
        Err(CommandFailure::Reported) => ExitCode::FAILURE,
        Err(CommandFailure::Interrupted) => ExitCode::from(interrupt::EXIT_CODE),
    }
}

fn run(command_line: CommandLine) -> Result<(), CommandFailure> {
    match command_line.task {
        #[cfg(windows)]
        None if console::restart_without_console_window() => Ok(()),
        None => command_line.window.run(),
        Some(Task::Check(command)) => command.run(),
        Some(Task::Render(command)) => command.run(),
        Some(Task::Probe(command)) => command.run(),
        Some(Task::Publish(command)) => command.run(),
        Some(Task::Translate(command)) => command.run(),
        Some(Task::New(command)) => command.run(),
        Some(Task::Presets) => list_presets(),
        Some(Task::Import(command)) => command.run(),
        Some(Task::Lsp(command)) => command.run(),
        Some(Task::Doctor) => doctor::run(),
        Some(Task::Completions { shell }) => print_completions(shell),
    }
}

fn helper_command() -> std::io::Result<std::process::Command> {
    // The link still works after an upgrade has replaced the file.
    let program = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut command = std::process::Command::new(program);
    command.arg(HELPER_FLAG);
    Ok(command)
}

/// Prints a line of the command's result. A reader that has stopped listening is no fault.
fn print(line: impl Display) -> Result<(), CommandFailure> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot print: {cause}")).into())
        }
        _ => Ok(()),
    }
}

fn list_presets() -> Result<(), CommandFailure> {
    for preset in presets::all() {
        print(format!("{:<20}{}", preset.name(), preset.description()))?;
    }
    Ok(())
}

fn print_completions(shell: clap_complete::Shell) -> Result<(), CommandFailure> {
    // The real parser takes any name for a preset, so that a near miss gets a suggestion.
    let offer_presets = |command: clap::Command| {
        let names = PossibleValuesParser::new(presets::all().map(|preset| preset.name()));
        command.mut_arg("preset", |argument| argument.value_parser(names))
    };
    let mut command = offer_presets(CommandLine::command()).mut_subcommand("new", offer_presets);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "wetpaint", &mut script);
    print(String::from_utf8_lossy(&script))
}
