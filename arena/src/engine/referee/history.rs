//! Keeps the answers of each game in flight, and plays the game again from them, without asking anyone. That gives
//! the questions that a seat has had, which a new worker needs to take the seat over.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::questions::generator_at;
use super::serve::{GameInFlight, OlderAnswers, Referee};
use crate::engine::Script;
use crate::engine::chance::Block;
use crate::games::{Asker, Game, SeatSet};
use crate::worker::LEAVE;

/// A game's latest [short answers](Game::shorten) share a word. Its first digit in base 16 says whether the game has
/// older answers, and each further one has a seat and its answer.
pub(super) const NO_ANSWERS: u64 = 1;
const HAS_OLDER: u64 = 2;
/// A word that has reached this has no room for another.
const FULL: u64 = 1 << 60;

/// A sample has the first questions of some games, and stays within this many bytes.
const SAMPLED_QUESTIONS: usize = 12;
const SAMPLE_BYTES: usize = 64 << 10;

impl<G: Game> GameInFlight<G> {
    #[inline(always)]
    pub(super) fn keep_answer(
        &mut self,
        game: &G,
        older: &mut OlderAnswers,
        asker: Asker,
        call: usize,
        answer: &[u8],
    ) {
        if !G::HAS_SHORT_ANSWERS {
            let kept = older.of(asker.table, self.recent_answers == NO_ANSWERS);
            kept.push(asker.seat as u8);
            kept.extend_from_slice(answer);
            self.recent_answers = HAS_OLDER;
        } else if G::INFO.is_answered(call) {
            let digit = u64::from(asker.seat) << 2 | u64::from(game.shorten(answer));
            self.recent_answers = self.recent_answers << 4 | digit;
            if self.recent_answers >= FULL {
                self.keep_full_word(older, asker.table);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn keep_full_word(&mut self, older: &mut OlderAnswers, index: u16) {
        let word = std::mem::replace(&mut self.recent_answers, HAS_OLDER);
        older.of(index, word / FULL == NO_ANSWERS).extend_from_slice(&word.to_ne_bytes());
    }
}

impl OlderAnswers {
    /// What an earlier game left in this place is cleared only now, which spares the many games that end sooner.
    #[inline]
    fn of(&mut self, index: u16, is_first: bool) -> &mut Vec<u8> {
        if self.0.len() <= index.into() {
            self.0.resize_with(usize::from(index) + 1, Default::default);
        }
        let kept = &mut self.0[usize::from(index)];
        if is_first {
            kept.clear();
        }
        kept
    }
}

impl<G: Game> Referee<'_, G> {
    /// All the answers that were kept of one seat, whole and in order.
    fn answers_of(&self, index: usize, seat: usize) -> Vec<u8> {
        let recent = self.in_flight[index].recent_answers;
        let length = |word: u64| word.ilog2() / 4;
        let has_older = recent >> (4 * length(recent)) == HAS_OLDER;
        let older = if has_older { &self.older_answers.0[index][..] } else { &[] };
        let size = self.game.answer_size();
        if !G::HAS_SHORT_ANSWERS {
            let own = older.chunks_exact(1 + size).filter(|kept| usize::from(kept[0]) == seat);
            return own.flat_map(|kept| &kept[1..]).copied().collect();
        }
        let words = older.chunks_exact(8).map(bytemuck::pod_read_unaligned::<u64>).chain([recent]);
        let digits =
            words.flat_map(|word| (0..length(word)).rev().map(move |place| word >> (4 * place) & 15));
        let mut answers = Vec::new();
        for digit in digits.filter(|digit| (digit >> 2) as usize == seat) {
            let start = answers.len();
            answers.resize(start + size, 0);
            self.game.lengthen((digit & 3) as u8, &mut answers[start..]);
        }
        answers
    }

    /// Plays a game again up to where it is, with `unanswered` still to answer its step. `on_question` hears of each
    /// question whose answer stands: the state, the step, the call and the seat.
    pub(super) fn retrace(
        &self,
        index: usize,
        unanswered: SeatSet,
        mut on_question: impl FnMut(&G::State, u16, usize, usize),
    ) -> G::State {
        let game = self.game;
        let current = &self.in_flight[index];
        let id = self.game_of(current);
        let mut block = Block::new(game.format());
        block.seek(&self.contest.keys, &id.lineup[..game.seats()], id.variant, id.repetition);
        let deal = game.deal(id.variant, Rng::new(block.public()));
        let mut state = game.start(&deal, Rng::new(block.hidden(game.seats(), id.seating)));

        let faults = self.jobs[usize::from(current.job)].faults.iter();
        let faults: Vec<_> = faults.filter(|fault| fault.game == usize::from(current.game)).collect();
        let answers: Vec<_> = (0..game.seats()).map(|seat| self.answers_of(index, seat)).collect();
        let mut answers: Vec<_> = answers.iter().map(|all| all.chunks_exact(game.answer_size())).collect();
        let no_answer = vec![0; game.answer_size()];
        let (mut call, mut asked) = (0, SeatSet::first(game.seats()));
        for step in 0..=current.step {
            for seat in asked.filter(|&seat| step < current.step || !unanswered.has(seat)) {
                if faults.iter().any(|fault| fault.seat == seat && fault.step <= step) {
                    game.forfeit(&mut state, seat);
                    continue;
                }
                on_question(&state, step, call, seat);
                let is_kept = !G::HAS_SHORT_ANSWERS || G::INFO.is_answered(call);
                let answer =
                    if is_kept { answers[seat].next().expect("each answer was kept") } else { &no_answer };
                game.answer(&mut state, call, seat, answer).expect("only legal answers are kept");
            }
            if step < current.step {
                let next = game.advance(&mut state, &mut drop);
                (call, asked) = (next.call.into(), next.seats);
            }
        }
        state
    }

    /// The first questions that a seat has answered, and `most` at the most.
    pub(super) fn script_of(&self, index: usize, seat: usize, unanswered: SeatSet, most: usize) -> Script {
        let mut script = Script::default();
        let generator = self.in_flight[index].seats.as_ref()[seat].rng;
        self.retrace(index, unanswered, |state, step, call, asked| {
            if asked == seat && script.len() < most {
                let ticket = Ticket { slot: 0, seat: seat as u32, rng: generator_at(generator, step) };
                let view = script.push(call, G::INFO.is_answered(call), ticket, self.game.view_size());
                self.game.view(state, call, seat, view);
            }
        });
        script
    }

    /// Adds the start of a game that is over to the sample, if one is wanted and has room.
    pub(super) fn add_to_sample(&mut self, index: usize) {
        let Some((entry, mut sample)) = self.sample.take() else { return };
        for seat in self.seats_of(index, entry) {
            let mut script = self.script_of(index, seat, SeatSet::default(), SAMPLED_QUESTIONS);
            let has_entered = script.len() > 0;
            script.push(LEAVE, false, Ticket { slot: 0, seat: seat as u32, rng: 0 }, self.game.view_size());
            if has_entered && sample.iter().chain([&script]).map(Script::size).sum::<usize>() <= SAMPLE_BYTES
            {
                sample.push(script);
            }
        }
        self.sample = Some((entry, sample));
    }

    pub(super) fn seats_of(&self, index: usize, entry: usize) -> SeatSet {
        let seats = self.in_flight[index].seats.as_ref();
        (0..self.game.seats()).filter(|&seat| usize::from(seats[seat].entry) == entry).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::GameInFlight;
    use crate::games::truel::Truel;

    #[test]
    fn a_truel_with_its_answers_fills_two_cache_lines() {
        // A third line makes a whole run about 5% slower.
        assert_eq!(size_of::<GameInFlight<Truel>>(), 128);
    }
}
