//! What a contest has seen of one entry, over all its workers. It is plain data, which several threads add to.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::Window;
use crate::linux::denied::Denied;
use crate::worker::{Cause, Meter};

#[derive(Default)]
pub(crate) struct Conduct {
    pub meter: Arc<Meter>,
    /// The first failure that didn't come again in a game of its own, and so wasn't charged.
    pub acquitted_of: OnceLock<Cause>,
    /// What its trial has learnt, which spares each of its workers a slow start.
    pub window: OnceLock<Window>,
    pub(super) crashes: AtomicU64,
    denied: AtomicU32,
}

impl Conduct {
    pub(super) fn note_denied(&self, denied: Denied) {
        self.denied.fetch_or(denied.bit(), Ordering::Relaxed);
    }

    /// It is up to date after a referee has given its usage.
    pub fn denials(&self) -> impl Iterator<Item = Denied> + use<> {
        Denied::among(self.denied.load(Ordering::Relaxed))
    }

    pub fn has_crashed(&self) -> bool {
        self.crashes.load(Ordering::Relaxed) > 0
    }
}
