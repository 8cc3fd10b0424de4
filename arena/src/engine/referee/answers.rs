//! Keeps the answers of each game in flight, in as little time as it can. It touches nothing.

use crate::games::{Game, SeatRef};
use crate::linux::memory;

/// A game's latest [short answers](Game::shorten) share a word. Its first digit in base 16 is one more than the number of
/// words before it, up to [`MANY_WORDS`]. Each further digit has a seat and its answer.
const NO_ANSWERS: u64 = 1;
/// A word that has reached this has no room for another.
const FULL: u64 = 1 << 60;
/// A game's first full words have a fixed place, so that keeping them needn't wait for the memory.
const EARLY_WORDS: usize = 4;
const MANY_WORDS: usize = EARLY_WORDS + 1;

/// The answers that don't fit in the games themselves, by a game's place.
#[derive(Default)]
pub(super) struct OlderAnswers {
    early_words: Vec<[u64; EARLY_WORDS]>,
    /// Later words of short answers, or else whole answers, each after its seat's number.
    bytes: Vec<Vec<u8>>,
}

impl OlderAnswers {
    /// What an earlier game left in this place is cleared only now, which spares the many games that end sooner.
    #[inline]
    fn bytes_of(&mut self, index: usize, is_first: bool) -> &mut Vec<u8> {
        let kept = place_in(&mut self.bytes, index);
        if is_first {
            kept.clear();
        }
        kept
    }

    /// Fetches the place of a game's next whole answer into the cache.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        if let Some(kept) = self.bytes.get(index) {
            memory::prefetch(kept.as_ptr_range().end);
        }
    }
}

#[inline]
fn place_in<T: Default>(places: &mut Vec<T>, index: usize) -> &mut T {
    if places.len() <= index {
        places.resize_with(index + 1, T::default);
    }
    &mut places[index]
}

#[inline(always)]
pub(super) fn digit_of<G: Game>(game: &G, asker: SeatRef, answer: &[u8]) -> u8 {
    (asker.seat() as u8) << 2 | game.shorten(answer)
}

/// The part of a game's answers that is in the game itself.
#[derive(Clone, Copy)]
pub(super) struct RecentAnswers(u64);

impl RecentAnswers {
    pub const NONE: Self = Self(NO_ANSWERS);

    #[inline(always)]
    pub fn keep<G: Game>(
        &mut self,
        game: &G,
        older: &mut OlderAnswers,
        asker: SeatRef,
        call: usize,
        answer: &[u8],
    ) {
        if !G::HAS_SHORT_ANSWERS {
            let kept = older.bytes_of(asker.place(), self.0 == NO_ANSWERS);
            kept.push(asker.seat() as u8);
            kept.extend_from_slice(answer);
            self.0 += 1;
        } else if G::INFO.is_answered(call) {
            self.keep_digit(older, asker.place(), digit_of(game, asker, answer));
        }
    }

    #[inline(always)]
    pub fn keep_digit(&mut self, older: &mut OlderAnswers, index: usize, digit: u8) {
        self.0 = self.0 << 4 | u64::from(digit);
        if self.0 >= FULL {
            self.keep_full_word(older, index);
        }
    }

    #[cold]
    #[inline(never)]
    fn keep_full_word(&mut self, older: &mut OlderAnswers, index: usize) {
        let word = self.0;
        let before = (word / FULL - NO_ANSWERS) as usize;
        if before < EARLY_WORDS {
            place_in(&mut older.early_words, index)[before] = word;
        } else {
            older.bytes_of(index, before == EARLY_WORDS).extend_from_slice(&word.to_ne_bytes());
        }
        self.0 = NO_ANSWERS + MANY_WORDS.min(before + 1) as u64;
    }

    /// All the answers that were kept of one seat, whole and in order.
    pub fn of_seat<G: Game>(self, game: &G, older: &OlderAnswers, index: usize, seat: usize) -> Vec<u8> {
        let recent = self.0;
        let OlderAnswers { early_words, bytes } = older;
        let size = game.answer_size();
        if !G::HAS_SHORT_ANSWERS {
            let all = if recent == NO_ANSWERS { &[] } else { &bytes[index][..] };
            let own = all.chunks_exact(1 + size).filter(|kept| usize::from(kept[0]) == seat);
            return own.flat_map(|kept| &kept[1..]).copied().collect();
        }
        let length = |word: u64| word.ilog2() / 4;
        let before = ((recent >> (4 * length(recent))) - NO_ANSWERS) as usize;
        let early = (0..before.min(EARLY_WORDS)).map(|number| early_words[index][number]);
        let later = if before == MANY_WORDS { &bytes[index][..] } else { &[] };
        let words = early.chain(later.chunks_exact(8).map(bytemuck::pod_read_unaligned)).chain([recent]);
        let digits =
            words.flat_map(|word| (0..length(word)).rev().map(move |place| word >> (4 * place) & 15));
        let mut answers = Vec::new();
        for digit in digits.filter(|digit| (digit >> 2) as usize == seat) {
            let start = answers.len();
            answers.resize(start + size, 0);
            game.lengthen((digit & 3) as u8, &mut answers[start..]);
        }
        answers
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::truel::Truel;
    use crate::games::{Options, Purpose};

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn each_seat_gets_its_own_answers_back(
            games in prop::collection::vec(prop::collection::vec((0..3u16, 0..4u64), 0..130), 3)
        ) {
            let truel = Truel::configure(&Options::default(), Purpose::Tournament).unwrap();
            let mut older = OlderAnswers::default();
            // One game after another has the same place.
            for answers in games {
                let mut recent = RecentAnswers::NONE;
                for &(seat, target) in &answers {
                    recent.keep(&truel, &mut older, SeatRef::new(5, seat.into()), 1, &target.to_le_bytes());
                }
                for seat in 0..3 {
                    let own = answers.iter().filter(|answer| answer.0 == seat);
                    let own: Vec<u8> = own.flat_map(|answer| answer.1.to_le_bytes()).collect();
                    prop_assert_eq!(recent.of_seat(&truel, &older, 5, seat.into()), own);
                }
            }
        }
    }
}
