//! The outcomes of a job's games, read alike whether seats win or get points. It is pure.

use super::{Counts, Outcome, Scale, SeatSet};

/// How the games of a job ended, in the order of their numbers.
#[derive(Clone, Copy)]
pub(crate) struct Outcomes<'a> {
    /// Where seats get points, the winners are those with the most.
    pub games: &'a [Outcome],
    /// It is empty if the scale is [`Scale::Wins`].
    pub counts: &'a [Counts],
    pub scale: Scale,
}

impl<'a> Outcomes<'a> {
    #[inline]
    pub fn of_wins(games: &'a [Outcome]) -> Self {
        Self { games, counts: &[], scale: Scale::Wins }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.games.len()
    }

    /// What a seat's score counts as.
    #[inline]
    pub fn count(self, game: usize, seat: usize) -> u64 {
        self.counts.get(game).map_or(self.games[game].winners.has(seat).into(), |counts| counts[seat].into())
    }

    pub fn has_lost(self, game: usize, seat: usize) -> bool {
        !self.games[game].winners.has(seat)
    }

    /// Equal points for all of so many `seats` are no win.
    pub fn has_won(self, game: usize, seat: usize, seats: usize) -> bool {
        let is_draw = self.scale != Scale::Wins && self.games[game].winners == SeatSet::first(seats);
        !self.has_lost(game, seat) && !is_draw
    }
}
