//! What the referee and a game pass between them, to play many games at a time. It is plain data. The types are `pub`
//! only because [`Game`](super::Game) mentions them: no other crate can name them.

use super::SeatSet;

/// A seat of a game in flight.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SeatRef(u32);

impl SeatRef {
    #[inline(always)]
    pub(crate) fn new(place: usize, seat: usize) -> Self {
        Self((place << 3 | seat) as u32)
    }

    /// The game's index among those in flight.
    #[inline(always)]
    pub(crate) fn place(self) -> usize {
        self.0 as usize >> 3
    }

    #[inline(always)]
    pub(crate) fn seat(self) -> usize {
        self.0 as usize & 7
    }
}

/// Memory that a game may use as it likes during one call. Clearing some of its own each time would cost it more.
pub type Scratch = [u64; 1424];

/// How many young games share a page of columns. A set of rows is then one word.
pub(crate) const ROWS: usize = 64;

/// A page of young games, in a layout that is the game's own.
pub type Columns = [u64; 52 * ROWS / 8];

/// What a young game needs after an answer. From the lowest byte: the seat to ask, the flags below, the winners and the
/// ending.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Turn(pub(crate) u32);

impl Turn {
    /// The answer was the last of its step.
    pub(crate) const ENDS_STEP: u32 = 1 << 8;
    pub(crate) const ENDS_GAME: u32 = 1 << 9;

    #[inline(always)]
    pub(crate) fn seat(self) -> usize {
        self.0 as usize & 3
    }

    #[inline(always)]
    pub(crate) fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    pub(crate) fn winners_and_ending(self) -> (SeatSet, u8) {
        (SeatSet((self.0 >> 16) as u8), (self.0 >> 24) as u8)
    }
}
