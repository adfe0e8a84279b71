//! Turns a panic into an error, for work whose failure must not end the program or a thread that others wait for.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CONTAINED: Cell<bool> = const { Cell::new(false) };
    /// The hook leaves the place of a contained panic here, since the payload has only its message.
    static LAST_PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// What a contained panic said, and where.
pub struct Panic {
    pub message: String,
    /// This is the file and the line. It is `None` if the panic was passed on from another thread.
    pub place: Option<String>,
}

/// Runs `work`. If it panics, the panic's message is returned and is not printed.
///
/// Whatever `work` was changing may be left half changed, so the caller must not trust it afterwards.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    contain_with_place(work).map_err(|panic| panic.message)
}

/// Does as [`contain`] does, and gives the panic's place too.
pub fn contain_with_place<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if IS_CONTAINED.get() {
                LAST_PLACE.set(info.location().map(ToString::to_string));
            } else {
                usual_hook(info);
            }
        }));
    });

    let was_contained = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CONTAINED.set(was_contained);
    outcome.map_err(|payload| {
        let message = match payload.downcast::<String>() {
            Ok(message) => *message,
            Err(payload) => payload.downcast_ref::<&str>().copied().unwrap_or("no reason was given").into(),
        };
        Panic { message, place: LAST_PLACE.take() }
    })
}
