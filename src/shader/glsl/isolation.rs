//! Runs glslang in helper processes. Valid-looking code can make it take all memory or time, and C++ cannot be unwound.
//!
//! A request is a byte for the stage and then the text; a reply is a byte for success and then SPIR-V or the log.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use naga::ShaderStage;
use parking_lot::Mutex;

use super::glslang;
use crate::base::diagnostic::Diagnostic;

const LONGEST_COMPILE: Duration = Duration::from_secs(10);
#[cfg(unix)]
const MOST_MEMORY_BYTES: u64 = 2 << 30;
const STAGES: [ShaderStage; 3] = [ShaderStage::Fragment, ShaderStage::Vertex, ShaderStage::Compute];
const STACK_BYTES: usize = 256 << 20;

static HELPER_COMMAND: OnceLock<fn() -> io::Result<Command>> = OnceLock::new();
static IDLE: Mutex<Vec<Helper>> = Mutex::new(Vec::new());

/// From now on GLSL is parsed by processes that `command` starts, which must call [`serve_glsl`].
/// Until then it is parsed in this process.
pub fn isolate_glsl(command: fn() -> io::Result<Command>) {
    _ = HELPER_COMMAND.set(command);
}

/// For when compiling rests. One helper stays, ready for the next save.
pub fn release_compiler_memory() {
    IDLE.lock().truncate(1);
    glslang::release_free_memory();
}

fn send(to: &mut impl Write, flag: u8, bytes: &[u8]) -> io::Result<()> {
    to.write_all(&[&[flag][..], &(bytes.len() as u32).to_le_bytes(), bytes].concat())?;
    to.flush()
}

fn receive(from: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut header = [0; 5];
    from.read_exact(&mut header)?;
    let ([flag, length @ ..], mut bytes) = (header, Vec::new());
    from.take(u32::from_le_bytes(length).into()).read_to_end(&mut bytes)?;
    let is_whole = usize::from(flag) < STAGES.len() && bytes.len() == u32::from_le_bytes(length) as usize;
    is_whole.then_some((flag, bytes)).ok_or(io::ErrorKind::InvalidData.into())
}

/// Answers requests on standard input until it closes.
pub fn serve_glsl() -> io::Result<()> {
    #[cfg(unix)]
    for (resource, limit) in [(rlimit::Resource::DATA, MOST_MEMORY_BYTES), (rlimit::Resource::CORE, 0)] {
        _ = resource.set(limit, limit);
    }
    let serve = || -> io::Result<()> {
        while let Ok((stage, text)) = receive(&mut io::stdin().lock()) {
            match glslang::compile(&String::from_utf8_lossy(&text), STAGES[usize::from(stage)]) {
                Ok(words) => send(&mut io::stdout().lock(), 1, bytemuck::cast_slice(&words))?,
                Err(log) => send(&mut io::stdout().lock(), 0, log.as_bytes())?,
            }
            glslang::release_free_memory();
        }
        Ok(())
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve)?.join().unwrap_or(Err(io::ErrorKind::Other.into()))
}

struct Helper {
    process: Child,
    requests: ChildStdin,
    replies: mpsc::Receiver<(u8, Vec<u8>)>,
}

impl Helper {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (requests, mut output) =
            process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || while receive(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {});
        Ok(Self { process, requests, replies })
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// SPIR-V or glslang's log, unless glslang gave neither.
pub fn compile(text: &str, stage: ShaderStage) -> Result<Result<Vec<u32>, String>, Diagnostic> {
    let Some(command) = HELPER_COMMAND.get() else { return Ok(glslang::compile(text, stage)) };

    let waiting =
        IDLE.lock().pop().and_then(|mut helper| matches!(helper.process.try_wait(), Ok(None)).then_some(helper));
    let started = waiting.map_or_else(|| Helper::start(command()?), Ok);
    let mut helper = started.map_err(|cause| Diagnostic::error(format!("cannot start the GLSL compiler: {cause}")))?;
    let reply =
        send(&mut helper.requests, STAGES.iter().position(|known| *known == stage).unwrap_or(0) as u8, text.as_bytes())
            .ok()
            .and_then(|()| helper.replies.recv_timeout(LONGEST_COMPILE).ok());
    let (succeeded, bytes) = reply.ok_or_else(|| {
        Diagnostic::error("the GLSL compiler ran out of time or memory on this code")
            .note("look for an enormous array, struct or constant")
    })?;
    IDLE.lock().push(helper);
    Ok(if succeeded == 1 {
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect())
    } else {
        Err(String::from_utf8_lossy(&bytes).into_owned())
    })
}
