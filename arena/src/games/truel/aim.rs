//! Names a truel's target from the shooter's point of view, such as "the better shot". It touches nothing.

use plugin_api::abi::truel::{AIR, TruelFields};

use crate::games::SeatSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// The living opponent who shoots better, and the lower seat on a tie. Or the only one left.
    Better,
    /// The other one, while three live.
    Worse,
    /// The air, a dead player, or a seat that doesn't exist.
    Air,
    Itself,
}

impl Aim {
    /// What `seat` does by answering `target`.
    #[inline]
    pub fn of(status: &TruelFields, seat: usize, target: i32) -> Self {
        [Self::Better, Self::Worse, Self::Itself]
            .into_iter()
            .find(|aim| target != AIR && aim.target(status, seat) == target)
            .unwrap_or(Self::Air)
    }

    /// The answer that does this.
    #[inline]
    pub fn target(self, status: &TruelFields, seat: usize) -> i32 {
        let mut opponents = SeatSet(status.alive).without(seat);
        let (better, worse) = match (opponents.next(), opponents.next()) {
            (Some(low), Some(high)) if status.marksmanship[high] > status.marksmanship[low] => {
                (Some(high), Some(low))
            }
            in_seat_order => in_seat_order,
        };
        let target = match self {
            Self::Better => better,
            Self::Worse => worse,
            Self::Air => None,
            Self::Itself => Some(seat),
        };
        target.map_or(AIR, |seat| seat as i32)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Better => "the better shot",
            Self::Worse => "the worse shot",
            Self::Air => "the air",
            Self::Itself => "itself",
        }
    }
}
