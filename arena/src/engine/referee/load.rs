//! How many games a referee keeps in flight. It is pure.
//!
//! More games give fuller batches, and fewer stay in the cache. `docs/speed.md` says what other numbers gave.

use super::opening::OPENING_GAMES;
use crate::games::Format;

#[derive(Clone, Copy)]
pub(super) struct Load {
    pub ordinary: usize,
    pub young: usize,
}

/// A field with more entries has too few games in each lineup to keep any worker in the cache.
pub(super) const LARGE_FIELD: usize = 128;

impl Load {
    /// For each of so many `referees`.
    pub fn new(format: &Format, entries: usize, referees: usize) -> Self {
        // In a large field more young games are always quicker, so the referees share a budget of about 170 KiB an entry.
        let shared = if entries > LARGE_FIELD { format.in_flight * entries / (6 * referees) } else { 0 };
        Self {
            ordinary: format.in_flight * entries.div_ceil(8).clamp(1, 15),
            young: shared.max(format.in_flight * (entries.min(LARGE_FIELD) + 18) / 14).max(4 * OPENING_GAMES),
        }
    }

    /// The most young games to start between two sweeps. All at once would make every worker's first batch several times as large
    /// as its later ones, and its memory too.
    #[inline]
    pub fn young_at_once(self) -> usize {
        self.young / 4
    }
}
