//! Plays a game in flight again from its kept answers, without asking anyone. That gives the questions that a seat has
//! had, which a new worker needs to take the seat over.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::state::Referee;
use crate::engine::chance::{Block, Keys};
use crate::engine::{GameRef, Script};
use crate::games::{Game, SeatSet};
use crate::worker::LEAVE;

/// A sample has the first questions of some games, and stays within this many bytes.
const SAMPLED_QUESTIONS: usize = 12;
const SAMPLE_BYTES: usize = 64 << 10;

/// Sets a game up again. It moves `block` to the game's own.
#[inline]
pub(super) fn first_state<G: Game>(game: &G, keys: &Keys, id: GameRef, block: &mut Block) -> G::State {
    block.seek(keys, &id.lineup[..game.seats()], id.variant, id.repetition);
    let deal = game.deal(id.variant, Rng::new(block.public()));
    game.start(&deal, Rng::new(block.hidden(game.seats(), id.seating)))
}

impl<G: Game> Referee<'_, G> {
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
        let mut state =
            first_state(game, &self.contest.keys, self.game_of(current), &mut Block::new(game.format()));
        game.prepare_retrace(&mut state, &current.state);

        let faults = self.jobs[current.job.get()].faults.iter();
        let faults: Vec<_> = faults.filter(|fault| fault.game == usize::from(current.game)).collect();
        let answers: Vec<_> = (0..game.seats())
            .map(|seat| current.recent_answers.of_seat(game, &self.older_answers, index, seat))
            .collect();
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
        let player = self.in_flight[index].seats.as_ref()[seat];
        self.retrace(index, unanswered, |state, step, call, asked| {
            if asked == seat && script.len() < most {
                let ticket = Ticket { slot: 0, ..player.ticket(seat, step) };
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
            // A teacher's game has room for many legal moves in each question, which is seldom used.
            let most = if G::IS_CUSTOM { 4 * script.size() } else { 0 }.max(SAMPLE_BYTES);
            if has_entered && sample.iter().chain([&script]).map(Script::size).sum::<usize>() <= most {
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
    use super::super::in_flight::GameInFlight;
    use crate::games::truel::Truel;

    #[test]
    fn a_truel_with_its_answers_fills_two_cache_lines() {
        // A third line makes a whole run about 5% slower.
        assert_eq!(size_of::<GameInFlight<Truel>>(), 128);
    }
}
