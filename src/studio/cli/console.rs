//! Keeps Windows from showing a console beside the window.
//!
//! The program is a console one, so that a terminal waits for its commands and shows what they print. A double-click
//! gives such a program a console window of its own, and closing that would kill it.

use std::io::IsTerminal;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Command, Stdio};

/// This gives a new process a console with no window. Its own children, such as ffmpeg, then open none either.
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// If no terminal or other program is listening, starts the program again with a hidden console, and returns true.
pub fn restart_without_console_window() -> bool {
    let stderr = std::io::stderr();
    // The release's manifest asks for no console at all, which Windows 11 grants.
    let has_no_console = stderr.as_raw_handle().is_null();
    let has_own_console = stderr.is_terminal() && processes_on_console() == 1;
    if !has_no_console && !has_own_console {
        return false;
    }
    let Ok(program) = std::env::current_exe() else { return false };
    let mut command = Command::new(program);
    command.args(std::env::args_os().skip(1)).creation_flags(CREATE_NO_WINDOW);
    // The null device is neither of the cases above, so the new process stays.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().is_ok()
}

#[allow(unsafe_code, reason = "the standard library cannot ask this of Windows")]
fn processes_on_console() -> u32 {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(ids: *mut u32, capacity: u32) -> u32;
    }
    let mut id = 0;
    // SAFETY: the list has room for the one id that it is said to. If there are more, Windows only counts them.
    unsafe { GetConsoleProcessList(&raw mut id, 1) }
}
