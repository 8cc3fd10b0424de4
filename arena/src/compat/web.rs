//! What 1.0 had in `arena::web`.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::Conditions;
use crate::entries::Entry;
use crate::tournament::{Culprit, RunError};
use crate::web::Room;

impl Room {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn play(
        self: &Arc<Self>,
        bots: &[Entry],
        conditions: &Conditions,
        number: u64,
        pace: Duration,
    ) -> Result<Result<Vec<String>, Culprit>, RunError> {
        super::tournament::nested(self.play_game(bots, conditions, number, pace))
    }
}
