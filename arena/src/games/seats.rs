//! Sets of seats, and the orders in which a lineup can be seated. It is plain data.

/// The most seats that any game has.
pub const MAX_SEATS: usize = 6;

/// For each seat, which member of the lineup sits there.
pub type Seating = [u8; MAX_SEATS];

/// Some of a game's seats. It iterates in seat order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatSet(pub u8);

impl SeatSet {
    /// Seats 0 to `count - 1`.
    pub const fn first(count: usize) -> Self {
        Self((1 << count) - 1)
    }

    pub const fn only(seat: usize) -> Self {
        Self(1 << seat)
    }

    /// Whether `seat`, which must be below 8, is one of these.
    pub const fn has(self, seat: usize) -> bool {
        (self.0 >> seat) & 1 == 1
    }

    pub(crate) const fn with(self, seat: usize) -> Self {
        Self(self.0 | 1 << seat)
    }

    pub const fn without(self, seat: usize) -> Self {
        Self(self.0 & !(1 << seat))
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for SeatSet {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

impl FromIterator<usize> for SeatSet {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat))
    }
}

/// Every way to seat `seats` members, in lexicographic order.
pub(super) fn every_seating(seats: usize) -> Vec<Seating> {
    let mut seatings = vec![[0; MAX_SEATS]];
    for seat in 0..seats {
        let extend = |seating: Seating| {
            let unseated = (0..seats as u8).filter(move |member| !seating[..seat].contains(member));
            unseated.map(move |member| {
                let mut longer = seating;
                longer[seat] = member;
                longer
            })
        };
        seatings = seatings.into_iter().flat_map(extend).collect();
    }
    seatings
}

/// The lineup in its own order, rotated so that each member in turn has the first seat.
pub(super) fn rotations(seats: usize) -> Vec<Seating> {
    (0..seats)
        .map(|turn| std::array::from_fn(|seat| if seat < seats { ((seat + turn) % seats) as u8 } else { 0 }))
        .collect()
}

/// Orders in which any two members have any two seats equally often, so that nobody gains by a neighbour. Up to four seats
/// those are all orders. Five have 20 of their 120, and six have 60 of their 720.
pub(super) fn fair_seatings(seats: usize) -> Vec<Seating> {
    // Modulo 5, these are x + 1 and 2x; and with infinity as the sixth seat, x + 1 and -1/x.
    let shuffles: [Seating; 2] = match seats {
        5 => [[1, 2, 3, 4, 0, 0], [0, 2, 4, 1, 3, 0]],
        6 => [[1, 2, 3, 4, 0, 5], [5, 4, 2, 3, 1, 0]],
        _ => return every_seating(seats),
    };
    let mut seatings = vec![rotations(seats)[0]];
    let mut next = 0;
    while let Some(&seating) = seatings.get(next) {
        for shuffle in shuffles {
            let shuffled =
                std::array::from_fn(
                    |seat| if seat < seats { shuffle[usize::from(seating[seat])] } else { 0 },
                );
            if !seatings.contains(&shuffled) {
                seatings.push(shuffled);
            }
        }
        next += 1;
    }
    seatings.sort_unstable();
    seatings
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn any_two_members_have_any_two_seats_equally_often() {
        for (seats, orders) in [(2, 2), (3, 6), (4, 24), (5, 20), (6, 60)] {
            let mut counts = BTreeMap::new();
            for seating in fair_seatings(seats) {
                for (a, b) in (0..seats).flat_map(|a| (0..a).map(move |b| (a, b))) {
                    *counts.entry((a, b, seating[a], seating[b])).or_insert(0) += 1;
                }
            }
            let pairs = seats * (seats - 1);
            assert_eq!(Vec::from_iter(counts.into_values()), vec![orders / pairs; pairs * pairs / 2]);
        }
    }
}
