//! The options under which `check` tries a truel strategy, and the answers that it warns of. It touches nothing.

use plugin_api::abi::truel::TruelFields;

use crate::games::{Blunder, Edge, SeatSet};

const BULLETS: (&str, &str) = ("bullets", "1,2,3,unlimited");

/// Each is played under every firing rule.
pub(super) const EDGES: &[Edge] = &[
    &[BULLETS],
    &[BULLETS, ("marksmanship", "0,0,0")],
    &[BULLETS, ("marksmanship", "1,1,1")],
    &[BULLETS, ("marksmanship", "1/2,1/2,1/2")],
    &[BULLETS, ("marksmanship", "0,1/2,1")],
    &[BULLETS, ("marksmanship", "1,0,0")],
    &[BULLETS, ("marksmanship", "3/5,9/10,3/5")],
    &[("bullets", "100")],
];

pub(super) fn review(status: &TruelFields, seat: usize, target: i32) -> Option<Blunder> {
    let (what, fix) = match usize::try_from(target) {
        Ok(own) if own == seat => {
            ("shoots itself", "never aim at your own seat, which enter_game gives you: that always kills")
        }
        Ok(other @ 0..3) if !SeatSet(status.alive).has(other) => {
            ("shoots at the dead", "ask whether a seat is alive before you aim at it")
        }
        Ok(3..) => (
            "shoots at a seat that doesn't exist",
            "the seats are 0, 1 and 2; to miss on purpose, answer with the air",
        ),
        _ => return None,
    };
    Some(Blunder { what, cure: fix, example: format!("in seat {seat}, it aimed at seat {target}") })
}
