use std::fmt;

use abi_stable::StableAbi;

use super::TruelStatusBuilder;
use crate::abi::truel::{TruelFields, FIXED, RANDOM, SIMULTANEOUS, UNLIMITED};

/// All that a player knows about a truel. Seats are 0, 1 and 2.
///
/// No call fails. A seat that doesn't exist is not alive, has marksmanship 0 and no bullets, and
/// has shot at nobody.
#[repr(C)]
#[derive(Clone, PartialEq, StableAbi)]
pub struct TruelStatus {
    pub(crate) fields: TruelFields,
}

impl TruelStatus {
    /// Makes a status for your own tests.
    pub fn builder() -> TruelStatusBuilder {
        TruelStatusBuilder::new()
    }

    /// Whether the player in `seat` is still in the game.
    #[inline]
    pub fn is_alive(&self, seat: usize) -> bool {
        seat < 3 && (self.fields.alive >> seat) & 1 == 1
    }

    /// The chance, from 0 to 1, that the player in `seat` hits an opponent that it aims at.
    #[inline]
    pub fn marksmanship(&self, seat: usize) -> f64 {
        self.fields.marksmanship.get(seat).copied().unwrap_or(0.0)
    }

    /// Whether the living fire in seat order, from seat 0.
    #[inline]
    pub fn is_fixed_sequential(&self) -> bool {
        self.fields.rule == FIXED
    }

    /// Whether each shooter is drawn by lot, so that one may fire twice in a row.
    #[inline]
    pub fn is_random_sequential(&self) -> bool {
        self.fields.rule == RANDOM
    }

    /// Whether all the living choose first, and then all their shots land.
    #[inline]
    pub fn is_simultaneous(&self) -> bool {
        self.fields.rule == SIMULTANEOUS
    }

    /// Whether `shooter` has aimed at the living `target` in this game, hit or miss.
    #[inline]
    pub fn has_shot_at(&self, shooter: usize, target: usize) -> bool {
        shooter < 3 && target < 3 && (self.fields.shot_at >> (4 * shooter + target)) & 1 == 1
    }

    /// The bullets that the player in `seat` has, counting the one about to be fired.
    /// `None` is unlimited.
    #[inline]
    pub fn bullets_left(&self, seat: usize) -> Option<u32> {
        match self.fields.bullets.get(seat) {
            Some(&UNLIMITED) => None,
            Some(&bullets) => Some(bullets),
            None => Some(0),
        }
    }

    /// The living players other than `seat`, in seat order.
    #[inline]
    pub fn opponents(&self, seat: usize) -> Opponents {
        let own = if seat < 3 { 1 << seat } else { 0 };
        Opponents { seats: self.fields.alive & 0b111 & !own }
    }
}

impl fmt::Debug for TruelStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rule = match self.fields.rule {
            FIXED => "fixed",
            RANDOM => "random",
            _ => "simultaneous",
        };
        let shots = (0..9).map(|pair| (pair / 3, pair % 3));
        let shot_at: Vec<_> = shots.filter(|&(from, to)| self.has_shot_at(from, to)).collect();
        f.debug_struct("TruelStatus")
            .field("rule", &rule)
            .field("marksmanship", &self.fields.marksmanship)
            .field("alive", &[0, 1, 2].map(|seat| self.is_alive(seat)))
            .field("bullets_left", &[0, 1, 2].map(|seat| self.bullets_left(seat)))
            .field("has_shot_at", &shot_at)
            .finish()
    }
}

/// The seats that [`TruelStatus::opponents`] gives.
#[derive(Clone, Debug)]
pub struct Opponents {
    seats: u8,
}

impl Iterator for Opponents {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.seats == 0 {
            return None;
        }
        let lowest = self.seats.trailing_zeros();
        self.seats &= self.seats - 1;
        Some(lowest as usize)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len(), Some(self.len()))
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    // A random choice lands here, so it avoids a branch that the processor can't predict.
    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<usize> {
        for index in 0..3 {
            self.seats &= self.seats.wrapping_sub(u8::from(index < skipped));
        }
        self.next()
    }
}

impl DoubleEndedIterator for Opponents {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        if self.seats == 0 {
            return None;
        }
        let highest = 7 - self.seats.leading_zeros();
        self.seats ^= 1 << highest;
        Some(highest as usize)
    }
}

impl ExactSizeIterator for Opponents {
    #[inline]
    fn len(&self) -> usize {
        usize::from((self.seats & 1) + ((self.seats >> 1) & 1) + (self.seats >> 2))
    }
}

impl std::iter::FusedIterator for Opponents {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_that_does_not_exist_is_harmless() {
        let game = TruelStatus::builder().shot_at(1, 0).build();
        for seat in [3, 4, 8, 64, usize::MAX] {
            assert!(!game.is_alive(seat));
            assert_eq!(game.marksmanship(seat), 0.0);
            assert_eq!(game.bullets_left(seat), Some(0));
            assert!(!game.has_shot_at(seat, 0) && !game.has_shot_at(0, seat));
            assert_eq!(game.opponents(seat).collect::<Vec<_>>(), [0, 1, 2]);
        }
    }

    #[test]
    fn opponents_behaves_like_a_list_of_seats() {
        for seats in 0..8 {
            let list: Vec<usize> = (0..3).filter(|seat| (seats >> seat) & 1 == 1).collect();
            let opponents = Opponents { seats };
            assert_eq!(opponents.clone().collect::<Vec<_>>(), list);
            assert_eq!(opponents.len(), list.len());
            assert!(opponents.clone().rev().eq(list.iter().rev().copied()));
            for skipped in 0..5 {
                assert!(opponents.clone().skip(skipped).eq(list.iter().skip(skipped).copied()));
            }
        }
    }
}
