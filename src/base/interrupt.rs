//! Ctrl+C, and the system's request to end.

use std::sync::atomic::{AtomicBool, Ordering};

pub const EXIT_CODE: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on the first such signal only calls `wake`, so that files can be left whole. A second ends the program.
pub fn catch(wake: impl Fn() + Send + 'static) {
    _ = ctrlc::set_handler(move || {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
        wake();
    });
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}
