//! Lets a worker show its plugin another time of day. A plugin that seeds itself with `srand(time(0))` plays the same in
//! all workers that start within one second, so its trial could never tell that it differs from run to run.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

static SHIFT: AtomicU32 = AtomicU32::new(0);

/// From now on, C's `time` is this many seconds ahead in this process.
pub(crate) fn shift(seconds: u32) {
    SHIFT.store(seconds, Ordering::Relaxed);
}

/// `build.rs` exports this from the program as `time`, and the loader prefers it to glibc's.
///
/// # Safety
/// `place` must be null or writable, as for `time`.
#[unsafe(no_mangle)]
unsafe extern "C" fn arena_shifted_time(place: *mut libc::time_t) -> libc::time_t {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let shifted = (now + u64::from(SHIFT.load(Ordering::Relaxed))) as libc::time_t;
    // SAFETY: the caller vouches for the pointer.
    if let Some(place) = unsafe { place.as_mut() } {
        *place = shifted;
    }
    shifted
}
