//! Games that have their seats and their luck, and have yet to be asked anything. It touches nothing.

use plugin_api::Rng;

use super::in_flight::Seat;
use crate::engine::chance::generator_in;
use crate::games::Game;

/// The most games of an opening. A block with more seatings has several.
pub(super) const OPENING_GAMES: usize = 6;

/// Games of one block, in neighbouring seatings.
pub(super) struct Opening<G: Game> {
    /// What the deal comes from.
    pub variant: usize,
    pub public: u64,
    pub members: G::PerSeat<Member>,
    /// The seed of each game's hidden draws.
    pub hidden: [u64; OPENING_GAMES],
    pub job: u32,
    /// The first game's number in its job, and its seating.
    pub game: u16,
    pub seating: u16,
    pub games: u8,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    /// Its generator in the block's first seating.
    pub rng: u64,
    pub entry: u16,
    /// By game.
    pub slots: [u16; OPENING_GAMES],
}

impl<G: Game> Opening<G> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        usize::from(self.games).min(OPENING_GAMES)
    }

    #[inline(always)]
    pub fn deal(&self, game: &G) -> G::Deal {
        game.deal(self.variant, Rng::new(self.public))
    }

    #[inline(always)]
    pub fn state(&self, game: &G, deal: &G::Deal, number: usize) -> G::State {
        game.start(deal, Rng::new(self.hidden[number]))
    }

    /// A member's part in one of the games.
    #[inline(always)]
    pub fn seat_of(&self, member: usize, number: usize) -> Seat {
        let Member { rng, entry, slots } = &self.members.as_ref()[member];
        Seat {
            rng: generator_in(*rng, usize::from(self.seating) + number),
            entry: *entry,
            slot: slots[number],
        }
    }

    #[inline(always)]
    pub fn fill_seats(&self, game: &G, number: usize, seats: &mut G::PerSeat<Seat>) {
        let members = &game.format().seatings[usize::from(self.seating) + number];
        for seat in 0..game.seats() {
            seats.as_mut()[seat] = self.seat_of(members[seat].into(), number);
        }
    }
}
