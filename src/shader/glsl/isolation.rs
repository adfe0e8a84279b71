//! Runs glslang in helper processes. Valid-looking code can make it take all memory or time, and C++ cannot be unwound.

use std::io::{self, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use naga::ShaderStage;
use parking_lot::Mutex;

use super::glslang::{self, GlslangLog, Rules};
use crate::base::diagnostic::Diagnostic;

const LONGEST_COMPILE: Duration = Duration::from_secs(10);
#[cfg(unix)]
const MOST_MEMORY_BYTES: u64 = 2 << 30;
const STACK_BYTES: usize = 256 << 20;

/// A request's tag is the index of its task here.
const TASKS: [(ShaderStage, Rules); 5] = [
    (ShaderStage::Fragment, Rules::Vulkan),
    (ShaderStage::Vertex, Rules::Vulkan),
    (ShaderStage::Compute, Rules::Vulkan),
    (ShaderStage::Fragment, Rules::OpenGl),
    (ShaderStage::Vertex, Rules::OpenGl),
];
/// A reply has one of these two tags.
const LOG_TAG: u8 = 0;
const SPIRV_TAG: u8 = 1;

static HELPER_COMMAND: OnceLock<fn() -> io::Result<Command>> = OnceLock::new();
static IDLE_HELPERS: Mutex<Vec<Helper>> = Mutex::new(Vec::new());

/// From now on, GLSL is parsed by processes that `command` starts, which must call [`serve_glsl`].
///
/// Until this is called, GLSL is parsed in this process.
pub fn isolate_glsl(command: fn() -> io::Result<Command>) {
    HELPER_COMMAND.get_or_init(|| command);
}

/// Frees what compiling has left, for when editing rests. One helper stays, ready for the next save.
pub fn release_compiler_memory() {
    IDLE_HELPERS.lock().truncate(1);
    glslang::release_free_memory();
}

/// Returns SPIR-V or glslang's log. It is an error only if glslang gave neither.
pub fn compile(text: &str, stage: ShaderStage) -> Result<Result<Vec<u32>, GlslangLog>, Diagnostic> {
    run(text, stage, Rules::Vulkan)
}

/// This is the first thing that WebGL would object to in a text.
pub struct WebGlRefusal {
    pub line: Option<usize>,
    pub cause: String,
}

/// Checks a whole GLSL ES text, with none of the liberties that wetpaint allows.
pub fn check_for_webgl(text: &str, stage: ShaderStage) -> Result<Option<WebGlRefusal>, Diagnostic> {
    let Err(log) = run(text, stage, Rules::OpenGl)? else { return Ok(None) };
    let entry = log.lines().find_map(|line| line.strip_prefix("ERROR: ")).unwrap_or(&log);
    let located = entry.strip_prefix("0:").and_then(|rest| rest.split_once(": "));
    let (line, cause) = located.map_or((None, entry), |(line, cause)| (line.parse().ok(), cause));
    Ok(Some(WebGlRefusal { line, cause: cause.trim().into() }))
}

fn run(text: &str, stage: ShaderStage, rules: Rules) -> Result<Result<Vec<u32>, GlslangLog>, Diagnostic> {
    let Some(command) = HELPER_COMMAND.get() else { return Ok(glslang::compile(text, stage, rules)) };
    let mut helper = match Helper::take_idle() {
        Some(helper) => helper,
        None => command()
            .and_then(Helper::start)
            .map_err(|cause| Diagnostic::error(format!("cannot start the GLSL compiler: {cause}")))?,
    };
    let Some(reply) = helper.ask(text, (stage, rules)) else {
        return Err(Diagnostic::error("the GLSL compiler ran out of time or memory on this code")
            .note("look for an enormous array, struct or constant"));
    };
    IDLE_HELPERS.lock().push(helper);
    if reply.tag == SPIRV_TAG {
        let (words, _) = reply.bytes.as_chunks();
        Ok(Ok(words.iter().copied().map(u32::from_ne_bytes).collect()))
    } else {
        Ok(Err(String::from_utf8_lossy(&reply.bytes).into_owned()))
    }
}

/// Answers requests on standard input until it closes.
pub fn serve_glsl() -> io::Result<()> {
    #[cfg(unix)]
    for (resource, limit) in [(rlimit::Resource::DATA, MOST_MEMORY_BYTES), (rlimit::Resource::CORE, 0)] {
        // This fails only if the limit is lower already.
        _ = resource.set(limit, limit);
    }
    let server = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(answer_requests)?;
    server.join().unwrap_or(Err(io::ErrorKind::Other.into()))
}

fn answer_requests() -> io::Result<()> {
    while let Ok(request) = receive(&mut io::stdin().lock()) {
        let (stage, rules) = TASKS[usize::from(request.tag)];
        match glslang::compile(&String::from_utf8_lossy(&request.bytes), stage, rules) {
            Ok(words) => send(&mut io::stdout().lock(), SPIRV_TAG, bytemuck::cast_slice(&words))?,
            Err(log) => send(&mut io::stdout().lock(), LOG_TAG, log.as_bytes())?,
        }
        glslang::release_free_memory();
    }
    Ok(())
}

/// A request or a reply. It is sent as its tag, four bytes of length, and its bytes.
struct PipeMessage {
    tag: u8,
    bytes: Vec<u8>,
}

fn send(pipe: &mut impl Write, tag: u8, bytes: &[u8]) -> io::Result<()> {
    let length = (bytes.len() as u32).to_le_bytes();
    pipe.write_all(&[&[tag][..], &length, bytes].concat())?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read) -> io::Result<PipeMessage> {
    let mut header = [0; 5];
    pipe.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let length = u32::from_le_bytes(length);
    let mut bytes = Vec::new();
    pipe.take(length.into()).read_to_end(&mut bytes)?;
    if usize::from(tag) >= TASKS.len() || bytes.len() != length as usize {
        return Err(io::ErrorKind::InvalidData.into());
    }
    Ok(PipeMessage { tag, bytes })
}

/// A process that runs [`serve_glsl`]. It is killed when this is dropped.
struct Helper {
    process: Child,
    requests: ChildStdin,
    replies: mpsc::Receiver<PipeMessage>,
}

impl Helper {
    fn start(mut command: Command) -> io::Result<Self> {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let requests = process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        // A pipe cannot be read with a time limit, but a channel can.
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || forward_replies(output, &sender));
        Ok(Self { process, requests, replies })
    }

    fn take_idle() -> Option<Self> {
        let mut helper = IDLE_HELPERS.lock().pop()?;
        let is_running = matches!(helper.process.try_wait(), Ok(None));
        is_running.then_some(helper)
    }

    /// Returns `None` if the helper dies or takes too long.
    fn ask(&mut self, text: &str, task: (ShaderStage, Rules)) -> Option<PipeMessage> {
        let tag = TASKS.iter().position(|known| *known == task)?;
        send(&mut self.requests, tag as u8, text.as_bytes()).ok()?;
        self.replies.recv_timeout(LONGEST_COMPILE).ok()
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn forward_replies(mut output: ChildStdout, sender: &mpsc::Sender<PipeMessage>) {
    while let Ok(reply) = receive(&mut output) {
        if sender.send(reply).is_err() {
            return;
        }
    }
}
