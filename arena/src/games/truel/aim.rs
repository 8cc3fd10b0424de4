//! A target, by what it is to the shooter.

use plugin_api::abi::truel::{AIR, TruelFields};

use crate::games::SeatSet;

/// Where a shot goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// The living opponent who shoots better, and the lower seat on a tie. Or the only one left.
    Better,
    /// The other one, while three live.
    Worse,
    /// Anything harmless.
    Air,
    /// The shooter.
    Itself,
}

impl Aim {
    /// What `seat` does by answering `target`.
    pub fn of(status: &TruelFields, seat: usize, target: i32) -> Self {
        [Self::Better, Self::Worse, Self::Itself]
            .into_iter()
            .find(|aim| target != AIR && aim.target(status, seat) == target)
            .unwrap_or(Self::Air)
    }

    /// The answer that does this.
    pub fn target(self, status: &TruelFields, seat: usize) -> i32 {
        let mut opponents = SeatSet(status.alive).without(seat);
        let mut ranked = [opponents.next(), opponents.next()];
        if let [Some(low), Some(high)] = ranked {
            ranked.rotate_left(usize::from(status.marksmanship[high] > status.marksmanship[low]));
        }
        let target = match self {
            Self::Better => ranked[0],
            Self::Worse => ranked[1],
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
