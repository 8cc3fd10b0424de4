//! Makes ordinary games of young ones: of each that lasts, and of all at once when a worker has trouble. A game is played
//! again from its start by the plain rules, with the answers that it has had.

use std::mem;

use super::Client;
use super::history::first_state;
use super::in_flight::GameInFlight;
use super::opening::Opening;
use super::page::Leaver;
use super::state::{Referee, store};
use crate::games::{Game, SeatRef, SeatSet};
use crate::worker::{ENTER, TURNS};

impl<G: Game> Referee<'_, G> {
    /// Goes on with a game in the ordinary way.
    pub(super) fn take_over(&mut self, leaver: &Leaver<G>, client: &mut dyn Client<G>) {
        let game = self.game;
        let id = self.jobs[leaver.job as usize].job.game(leaver.game.into());
        let state = first_state(game, &self.contest.keys, id, &mut self.block);
        let current = GameInFlight::new(game, state, leaver.seats, leaver.job, leaver.game);
        let place = store(&mut self.in_flight, self.free_places.pop(), current);
        let current = &mut self.in_flight[place];
        let answer = &mut self.one_answer[..];
        answer.fill(0);
        for seat in 0..game.seats() {
            let _ = game.answer(&mut current.state, ENTER, seat, answer);
        }
        let mut unanswered = SeatSet::default();
        for left in (0..leaver.answers + 1).rev() {
            if unanswered.is_empty() {
                let step = game.advance(&mut current.state, &mut drop);
                (current.step, current.outcome, unanswered) = (current.step + 1, step.outcome, step.seats);
            }
            let Some(age) = left.checked_sub(1) else { break };
            let seat = unanswered.next().expect("it had an answer");
            game.lengthen((leaver.history >> (2 * age) & 3) as u8, answer);
            let _ = game.answer(&mut current.state, 1, seat, answer);
            current.recent_answers.keep(game, &mut self.older_answers, SeatRef::new(place, seat), 1, answer);
        }
        if unanswered.is_empty() {
            return self.end_all(&[SeatRef::new(place, 0)], client);
        }
        let lane = if game.takes_turns(&current.state) { TURNS } else { 1 };
        current.ask(place, lane, unanswered, &mut self.queues);
    }

    /// The questions that the last sweep wrote, and that have had no answer, are queued like any others.
    #[cold]
    pub(super) fn take_over_all(&mut self, client: &mut dyn Client<G>) {
        for leaver in self.young.take_rows(self.game) {
            self.take_over(&leaver, client);
        }
        for opening in mem::take(&mut self.young.entering) {
            (0..opening.len()).for_each(|number| self.take_over_entering(&opening, number, client));
        }
        for opening in mem::take(&mut self.young.waiting) {
            self.start_one_by_one(&opening, client);
        }
        self.young.written.fill(Default::default());
        self.young.games = 0;
    }

    fn take_over_entering(&mut self, opening: &Opening<G>, number: usize, client: &mut dyn Client<G>) {
        let place = self.put_in_flight(opening, &opening.deal(self.game), number);
        let current = &mut self.in_flight[place];
        self.one_answer.fill(0);
        for seat in 0..self.game.seats() {
            if self.young.written[usize::from(current.seats.as_ref()[seat].entry)].enters > 0 {
                current.ask(place, ENTER, SeatSet::only(seat), &mut self.queues);
            } else {
                let _ = self.game.answer(&mut current.state, ENTER, seat, &self.one_answer);
            }
        }
        if current.waiting == 0 {
            self.advance_slowly(place, client);
        }
    }
}
