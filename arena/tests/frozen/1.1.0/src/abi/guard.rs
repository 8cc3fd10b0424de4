//! Keeps a panic inside the plugin, and keeps its message. A plugin has its own copy of `std`,
//! so the arena can neither catch the panic nor set the hook.

use std::cell::Cell;
use std::fmt::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use super::Failure;

thread_local! {
    /// Where the running batch wants a panic's message, or null.
    static FAILURE: Cell<*mut Failure> = const { Cell::new(ptr::null_mut()) };
}

/// Runs `calls` until they finish or panic.
///
/// # Safety
/// `failure` must be writable, and not otherwise in use, until this returns.
#[inline]
pub(super) unsafe fn guarded(failure: *mut Failure, calls: impl FnOnce()) {
    FAILURE.with(|current| current.set(failure));
    let outcome = panic::catch_unwind(AssertUnwindSafe(calls));
    FAILURE.with(|current| current.set(ptr::null_mut()));
    drop(outcome);
}

/// The hook writes straight to the arena, so the message survives `panic = "abort"`.
pub(super) fn install_hook() {
    let outside_a_batch = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        // SAFETY: the pointer is null, or `guarded` is running on this thread.
        let failure = match unsafe { FAILURE.with(Cell::get).as_mut() } {
            Some(failure) => failure,
            None => return outside_a_batch(info),
        };
        let payload = info.payload();
        let message = payload
            .downcast_ref::<&str>()
            .copied()
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str))
            .unwrap_or("no message");
        failure.len = 0;
        // An error only means that the text was cut short.
        let _ = match info.location() {
            Some(at) => write!(failure, "panicked at {}:{}: {}", at.file(), at.line(), message),
            None => write!(failure, "panicked: {}", message),
        };
    }));
}

impl Write for Failure {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for character in text.chars() {
            let start = self.len as usize;
            let end = start + character.len_utf8();
            character.encode_utf8(self.text.get_mut(start..end).ok_or(fmt::Error)?);
            self.len = end as u32;
        }
        Ok(())
    }
}
