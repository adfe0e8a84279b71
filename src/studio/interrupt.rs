//! Ctrl+C, and the system's request to end.

use std::sync::atomic::{AtomicBool, Ordering};

/// The exit code of a program that was interrupted, as shells report it.
pub const EXIT_CODE: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// Makes the first such signal only call `wake`, so that files can be left whole. A second signal ends the program.
pub fn catch(wake: impl Fn() + Send + 'static) {
    _ = ctrlc::set_handler(move || {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
        wake();
    });
}

/// Returns whether a signal has been caught.
pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
