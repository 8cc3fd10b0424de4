//! How an action keeps its user informed while it works. It touches nothing.

use crate::tournament::Progress;

/// The terminal, or the web route, for which an action runs.
pub(crate) trait Frontend: Sync {
    /// Shows lines that are no part of the result.
    fn note(&self, lines: &[String]);

    fn warn(&self, message: &str);

    /// A watcher for one stretch of long work. It is dropped when that work is over.
    fn watcher(&self) -> Box<dyn FnMut(Progress) -> bool + '_>;

    /// Whether the user has asked to stop.
    fn was_interrupted(&self) -> bool;
}
