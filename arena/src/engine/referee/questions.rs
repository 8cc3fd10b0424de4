//! Writes a batch's questions into a worker's shared memory, and lets a client overrule the answers.
//! A batch has one *lane*, or list of questions, for each of the game's calls.

use plugin_api::abi::Ticket;

use super::Client;
use super::batch::Batch;
use super::in_flight::GameInFlight;
use super::state::{Referee, link_of};
use crate::games::{Game, Question, SeatRef, side_by_side, write_value};
use crate::linux::memory;
use crate::worker::{LEAVE, Reply, call_of};

/// A game is fetched into the cache this many questions before its view is written.
const FETCH_AHEAD: usize = 16;

impl<G: Game> Referee<'_, G> {
    /// They follow so many questions of `young` games.
    #[inline(never)]
    pub(super) fn write_questions(&mut self, entry: usize, young: usize, batch: &Batch) {
        let size = size_of::<Ticket>() + self.game.view_size();
        let mut rest = &mut link_of(&mut self.links, entry).worker.questions_mut()[young * size..];
        for (lane, askers) in batch.lanes.iter().enumerate().filter(|(_, askers)| !askers.is_empty()) {
            let questions;
            (questions, rest) = rest.split_at_mut(size * askers.len());
            GameInFlight::write_questions(&self.in_flight, self.game, call_of(lane), askers, questions);
        }
    }

    pub(super) fn overrule(&self, batch: &Batch, reply: &mut Reply, client: &mut dyn Client<G>) {
        let game = self.game;
        let mut view = vec![0; game.view_size()];
        let mut answers = reply.answers.chunks_exact_mut(game.answer_size());
        for (lane, askers) in batch.lanes.iter().enumerate() {
            let call = call_of(lane);
            for asker in askers {
                let Some(answer) = answers.next() else { return };
                if !G::INFO.is_answered(call) {
                    continue;
                }
                let current = &self.in_flight[asker.place()];
                let seat = asker.seat();
                game.view(&current.state, call, seat, &mut view);
                client.overrule(
                    &self.jobs[current.job.get()].job,
                    current.game as usize,
                    Question { call, seat, view: &view },
                    answer,
                );
            }
        }
    }
}

impl<G: Game> GameInFlight<G> {
    #[inline(never)]
    fn write_questions(in_flight: &[Self], game: &G, call: usize, askers: &[SeatRef], questions: &mut [u8]) {
        let size = size_of::<Ticket>() + game.view_size();
        let fetch = |asker: &SeatRef| memory::prefetch(in_flight.as_ptr().wrapping_add(asker.place()));
        let (first, later) = askers.split_at(askers.len().min(FETCH_AHEAD));
        let mut later = later.iter();
        first.iter().for_each(fetch);
        for (asker, question) in side_by_side(askers.iter(), questions.chunks_exact_mut(size)) {
            later.next().map(fetch);
            memory::prefetch(question.as_ptr().wrapping_add(2 * FETCH_AHEAD * size));
            let current = &in_flight[asker.place()];
            let seat = asker.seat();
            let view = write_value(question, &current.seats.as_ref()[seat].ticket(seat, current.step));
            if call != LEAVE {
                game.view(&current.state, call, seat, view);
            }
        }
    }
}
