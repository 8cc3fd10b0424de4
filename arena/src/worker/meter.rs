//! Adds up the time of all of an entry's workers, for another thread to read while they work.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

/// What an entry's calls have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cost {
    /// Running or blocked.
    pub seconds: f64,
    pub calls: u64,
    /// The seats that it has taken.
    pub games: u64,
}

impl Cost {
    pub fn since(self, earlier: Self) -> Self {
        Self {
            seconds: self.seconds - earlier.seconds,
            calls: self.calls - earlier.calls,
            games: self.games - earlier.games,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            calls: self.calls + other.calls,
            games: self.games + other.games,
        }
    }

    pub fn per_call(self) -> f64 {
        self.seconds / self.calls.max(1) as f64
    }

    pub fn per_game(self) -> f64 {
        self.seconds / self.games.max(1) as f64
    }
}

/// It may lag behind a quick worker by some dozens of batches.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    nanoseconds: AtomicU64,
    calls: AtomicU64,
    games: AtomicU64,
    /// Whether any of the workers has kept to the limit on the average call for a while.
    pub(super) was_quick: AtomicBool,
}

impl Meter {
    pub(super) fn add(&self, cost: Cost) {
        self.nanoseconds.fetch_add((cost.seconds * 1e9) as u64, Ordering::Relaxed);
        self.calls.fetch_add(cost.calls, Ordering::Relaxed);
        self.games.fetch_add(cost.games, Ordering::Relaxed);
    }

    pub fn read(&self) -> Cost {
        Cost {
            seconds: self.nanoseconds.load(Ordering::Relaxed) as f64 / 1e9,
            calls: self.calls.load(Ordering::Relaxed),
            games: self.games.load(Ordering::Relaxed),
        }
    }
}
