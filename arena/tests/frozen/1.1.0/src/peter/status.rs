use std::fmt;

use super::Card;
use crate::abi::peter::{PeterFields, MOST_CARDS, MOST_DRAWS};

/// A past draw, as everyone saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Draw {
    /// Who drew.
    pub drawer: usize,
    /// From whom.
    pub giver: usize,
    /// Which card, from 0.
    pub position: usize,
    /// Out of how many.
    pub hand_size: usize,
    /// Whether the drawer then laid down a pair.
    pub paired: bool,
}

/// A player ran out of cards, and so has not lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DropOut {
    /// Who.
    pub seat: usize,
    /// After how many draws of the game. 0 is straight after the deal.
    pub after_draws: usize,
}

/// All that one player knows. No call fails: a seat that doesn't exist has no cards.
#[repr(C)]
#[derive(Clone)]
pub struct PeterStatus {
    pub(crate) fields: PeterFields,
    /// As [`Draw::packed`] gives them. Those past the count mean nothing.
    pub(crate) draws: [u16; MOST_DRAWS],
}

impl PeterStatus {
    /// Makes a status for your own tests, for seat 0 with these cards.
    ///
    /// ```
    /// use plugin_api::peter::{Card, PeterStatus};
    ///
    /// let game = PeterStatus::builder(&[Card::heart(7), Card::PETER]).others(&[0, 3]).drew(2, 0, 1, 3).build();
    /// assert!(game.is_out(1) && game.hand_size(game.giver()) == 3);
    /// assert_eq!(game.draws().last().unwrap().position, 1);
    /// ```
    #[track_caller]
    pub fn builder(hand: &[Card]) -> PeterStatusBuilder {
        assert!(hand.len() <= MOST_CARDS, "no hand has more than {MOST_CARDS} cards");
        let mut fields = PeterFields::EMPTY;
        fields.hand[..hand.len()].copy_from_slice(hand);
        fields.hand_sizes[0] = hand.len() as u8;
        PeterStatusBuilder { status: Self { fields, draws: [0; MOST_DRAWS] } }.others(&[1])
    }

    /// How many seats there are: 2 to 4.
    #[inline]
    pub fn players(&self) -> usize {
        self.fields.players.into()
    }

    /// Your own seat.
    #[inline]
    pub fn me(&self) -> usize {
        self.fields.me.into()
    }

    /// Your cards, in their order. A drawn card that makes no pair joins the end.
    #[inline]
    pub fn hand(&self) -> &[Card] {
        &self.fields.hand[..self.hand_size(self.me())]
    }

    /// How many cards a seat holds.
    #[inline]
    pub fn hand_size(&self, seat: usize) -> usize {
        self.fields.hand_sizes.get(seat).map_or(0, |&size| size.into())
    }

    /// Whether a seat has no cards left.
    #[inline]
    pub fn is_out(&self, seat: usize) -> bool {
        self.hand_size(seat) == 0
    }

    /// Whose turn it is to draw.
    #[inline]
    pub fn drawer(&self) -> usize {
        self.fields.drawer.into()
    }

    /// From whom.
    #[inline]
    pub fn giver(&self) -> usize {
        self.fields.giver.into()
    }

    /// Whether the pair of this rank lies on the table.
    pub fn is_laid_down(&self, rank: u8) -> bool {
        rank < 16 && (self.fields.laid_down >> rank) & 1 == 1
    }

    /// Every draw so far, from the first.
    #[inline]
    pub fn draws(&self) -> impl DoubleEndedIterator<Item = Draw> + ExactSizeIterator + Clone + '_ {
        self.draws[..self.fields.draw_count.into()].iter().map(|&bits| {
            let part = |shift: u16, mask: u16| usize::from((bits >> shift) & mask);
            Draw {
                drawer: part(0, 3),
                giver: part(2, 3),
                position: part(4, 15),
                hand_size: part(8, 15),
                paired: part(12, 1) == 1,
            }
        })
    }

    /// Everyone who has dropped out, in seat order.
    pub fn drop_outs(&self) -> impl Iterator<Item = DropOut> + '_ {
        let seats = (0..self.players()).filter(|&seat| self.is_out(seat));
        seats.map(|seat| DropOut { seat, after_draws: self.fields.out_after[seat].into() })
    }
}

impl Draw {
    /// A draw as the ABI holds it.
    #[doc(hidden)]
    #[inline]
    pub fn packed(drawer: usize, giver: usize, position: usize, hand_size: usize, paired: bool) -> u16 {
        (drawer & 3
            | (giver & 3) << 2
            | (position & 15) << 4
            | (hand_size & 15) << 8
            | usize::from(paired) << 12) as u16
    }
}

impl fmt::Debug for PeterStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PeterStatus")
            .field("me", &self.me())
            .field("hand", &self.hand())
            .field("hand_sizes", &&self.fields.hand_sizes[..self.players()])
            .field("drawer", &self.drawer())
            .field("giver", &self.giver())
            .field("draws", &self.draws().len())
            .finish()
    }
}

/// Makes a [`PeterStatus`] for a unit test. At first it is your turn to draw.
#[derive(Clone, Debug)]
#[must_use = "call .build() to get the status"]
pub struct PeterStatusBuilder {
    status: PeterStatus,
}

impl PeterStatusBuilder {
    /// Sets the sizes of the hands in seats 1 and up. You draw from the last that has cards.
    #[track_caller]
    pub fn others(mut self, sizes: &[u8]) -> Self {
        assert!((1..=3).contains(&sizes.len()), "there are 1 to 3 others");
        let fields = &mut self.status.fields;
        fields.hand_sizes[1..].fill(0);
        fields.hand_sizes[1..=sizes.len()].copy_from_slice(sizes);
        fields.players = sizes.len() as u8 + 1;
        fields.giver = sizes.iter().rposition(|&size| size > 0).map_or(0, |index| index as u8 + 1);
        self
    }

    /// Makes you the giver, and this seat the drawer.
    pub fn giving_to(mut self, drawer: u8) -> Self {
        (self.status.fields.drawer, self.status.fields.giver) = (drawer, 0);
        self
    }

    /// Adds a past draw.
    pub fn drew(mut self, drawer: usize, giver: usize, position: usize, hand_size: usize) -> Self {
        self.status.draws[usize::from(self.status.fields.draw_count)] =
            Draw::packed(drawer, giver, position, hand_size, false);
        self.status.fields.draw_count += 1;
        self
    }

    /// The finished status.
    pub fn build(self) -> PeterStatus {
        self.status
    }
}
