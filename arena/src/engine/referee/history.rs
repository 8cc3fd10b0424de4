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

/// A seat's latest [short answers](Game::shorten) share a word: a 1, and then two bits for each. This one has none.
pub(super) const NO_ANSWERS: u32 = 1;
/// A word that has reached this has no room for another.
const FULL: u32 = 1 << 30;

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
        let (index, seat) = (asker.table, usize::from(asker.seat));
        if !G::HAS_SHORT_ANSWERS {
            self.keep_older(older, index, seat, answer);
        } else if G::INFO.is_answered(call) {
            let recent = &mut self.seats.as_mut()[seat].recent_answers;
            *recent = *recent << 2 | u32::from(game.shorten(answer));
            if *recent >= FULL {
                self.keep_full_word(older, index, seat);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn keep_full_word(&mut self, older: &mut OlderAnswers, index: u16, seat: usize) {
        let word = std::mem::replace(&mut self.seats.as_mut()[seat].recent_answers, NO_ANSWERS);
        self.keep_older(older, index, seat, &word.to_ne_bytes());
    }

    #[inline]
    fn keep_older(&mut self, OlderAnswers(older): &mut OlderAnswers, index: u16, seat: usize, bytes: &[u8]) {
        if older.len() <= index.into() {
            older.resize_with(usize::from(index) + 1, Default::default);
        }
        let kept = &mut older[usize::from(index)][seat];
        // Clearing only now spares the many games that end sooner.
        if !self.has_older_answers.has(seat) {
            self.has_older_answers = self.has_older_answers.with(seat);
            kept.clear();
        }
        kept.extend_from_slice(bytes);
    }
}

impl<G: Game> Referee<'_, G> {
    /// All the answers that were kept of one seat, whole and in order.
    fn answers_of(&self, index: usize, seat: usize) -> Vec<u8> {
        let current = &self.in_flight[index];
        let older =
            if current.has_older_answers.has(seat) { &self.older_answers.0[index][seat][..] } else { &[] };
        if !G::HAS_SHORT_ANSWERS {
            return older.to_vec();
        }
        let size = self.game.answer_size();
        let mut answers = Vec::new();
        let words = older.chunks_exact(4).map(bytemuck::pod_read_unaligned::<u32>);
        for word in words.chain([current.seats.as_ref()[seat].recent_answers]) {
            for place in (0..word.ilog2() / 2).rev() {
                let start = answers.len();
                answers.resize(start + size, 0);
                self.game.lengthen((word >> (2 * place) & 3) as u8, &mut answers[start..]);
            }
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
            if has_entered && sample.size() + script.size() <= SAMPLE_BYTES {
                sample.append(script);
            }
        }
        self.sample = Some((entry, sample));
    }

    pub(super) fn seats_of(&self, index: usize, entry: usize) -> SeatSet {
        let seats = self.in_flight[index].seats.as_ref();
        (0..self.game.seats()).filter(|&seat| usize::from(seats[seat].entry) == entry).collect()
    }
}
