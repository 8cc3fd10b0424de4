use std::fmt;

/// One of the 17 cards: spades and hearts from 6 to the ace, without the jack of hearts.
/// It displays as in `10♥`.
// Twice the rank, and 1 more for a heart.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Card(pub(crate) u8);

impl Card {
    /// The jack of spades, which has no partner.
    pub const PETER: Self = Self::spade(11);

    /// The ranks are 6 to 10, and then 11 to 14 for the jack, queen, king and ace.
    pub const fn spade(rank: u8) -> Self {
        Self(rank << 1)
    }

    /// See [`Card::spade`].
    pub const fn heart(rank: u8) -> Self {
        Self(rank << 1 | 1)
    }

    /// All 17.
    pub fn deck() -> impl Iterator<Item = Self> + Clone {
        (Self::spade(6).0..=Self::heart(14).0).map(Self).filter(|&card| card != Self::heart(11))
    }

    /// From 6 to 14. The two cards of a rank are a pair.
    #[inline]
    pub fn rank(self) -> u8 {
        self.0 >> 1
    }

    /// Otherwise it is a spade.
    pub fn is_heart(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether whoever is left with it loses.
    #[inline]
    pub fn is_peter(self) -> bool {
        self == Self::PETER
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suit = if self.is_heart() { '♥' } else { '♠' };
        match self.rank() {
            rank @ 11..=14 => write!(f, "{}{suit}", ['J', 'Q', 'K', 'A'][usize::from(rank - 11)]),
            rank => write!(f, "{rank}{suit}"),
        }
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
