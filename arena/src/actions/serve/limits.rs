//! What one student may ask of the class server. `docs/server-reference.md` states each of these. It is pure.

use std::time::{Duration, Instant};

pub(crate) const MAX_UPLOAD_BYTES: usize = 8 << 20;
pub(crate) const MAX_DRAFT_BYTES: usize = 1 << 20;
/// How long an upload may take to arrive.
pub(crate) const TRANSFER_TIME: Duration = Duration::from_secs(110);
pub(super) const MAX_TRANSFERS: usize = 4;
/// Submissions that are yet to be checked.
pub(super) const MAX_WAITING: usize = 10;
pub(super) const MAX_SUBMISSIONS: usize = 500;
pub(super) const MAX_STORED_BYTES: u64 = 1 << 30;
/// So many tries are kept, and the findings and games of so many submissions.
pub(super) const KEPT_VERSIONS: usize = 20;
/// The last of the disk is kept for submissions.
pub(super) const ROOM_FOR_TRIES: u64 = 128 << 20;

pub(super) const SUBMISSIONS: Rate = Rate { at_once: 10.0, per_minute: 10.0 };
pub(super) const TRIES: Rate = Rate { at_once: 12.0, per_minute: 12.0 };
pub(super) const REQUESTS: Rate = Rate { at_once: 100.0, per_minute: 1200.0 };
/// An answer stays in memory until it has been read, so this much of one counts as a further request.
pub(super) const BYTES_PER_REQUEST: f64 = (128 << 10) as f64;

#[derive(Clone, Copy)]
pub(super) struct Rate {
    at_once: f64,
    pub per_minute: f64,
}

/// How much of a [`Rate`] has been used, and when that was last worked out.
#[derive(Default)]
pub(super) struct Usage(Option<(f64, Instant)>);

impl Usage {
    /// Uses `amount`, unless not even one is left. Then it gives the seconds to wait.
    pub fn take(&mut self, rate: Rate, amount: f64, now: Instant) -> Result<(), u64> {
        let per_second = rate.per_minute / 60.0;
        let used =
            self.0.map_or(0.0, |(used, then)| (used - (now - then).as_secs_f64() * per_second).max(0.0));
        let excess = used + 1.0 - rate.at_once;
        if excess > 1e-9 {
            return Err((excess / per_second).ceil() as u64);
        }
        self.0 = Some((used + amount, now));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_the_steady_rate_and_a_pause_saves_up_no_more_than_a_burst() {
        let (start, mut usage) = (Instant::now(), Usage::default());
        let mut granted = |second| {
            (0..50)
                .filter(|_| usage.take(SUBMISSIONS, 1.0, start + Duration::from_secs(second)).is_ok())
                .count()
        };
        assert_eq!([0, 5, 6, 18, 3600].map(&mut granted), [10, 0, 1, 2, 10]);
        assert_eq!(usage.take(SUBMISSIONS, 1.0, start + Duration::from_millis(3_601_500)), Err(5));
    }
}
