//! Keeps the start of what a plugin prints, in memory, to show to its author.

use std::sync::{Arc, Mutex, PoisonError};

use crate::text::printable;

const KEPT_BYTES: usize = 4096;

/// The first few KiB that an entry's workers printed. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Prints(Arc<Mutex<Kept>>);

#[derive(Debug, Default)]
struct Kept {
    bytes: Vec<u8>,
    dropped: bool,
}

impl Prints {
    pub(super) fn add(&self, bytes: &[u8]) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let room = bytes.len().min(KEPT_BYTES - kept.bytes.len());
        kept.bytes.extend_from_slice(&bytes[..room]);
        kept.dropped |= room < bytes.len();
    }

    /// What was kept, as lines that are safe to show.
    pub fn lines(&self) -> Vec<String> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&kept.bytes);
        let lines = text.lines().map(|line| printable(line, KEPT_BYTES));
        lines.chain(kept.dropped.then(|| "… (the rest was dropped)".to_owned())).collect()
    }
}
