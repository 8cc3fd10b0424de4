//! Writes a batch's questions into a worker's shared memory, and lets a client overrule the answers.
//! A batch has one *lane*, or list of questions, for each of the game's calls.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::Client;
use super::serve::{GameInFlight, Referee, link_of};
use crate::games::{Asker, Game, Question, side_by_side, write_value};
use crate::linux::memory;
use crate::worker::{LANES, LEAVE, Reply, call_of};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

/// A game is fetched into the cache this many questions before its view is written.
const FETCH_AHEAD: usize = 16;

#[inline(always)]
pub(super) fn generator_at(first: u64, step: u16) -> u64 {
    first.wrapping_add(STEP_JUMP.wrapping_mul(step.into()))
}

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn write_questions(&mut self, entry: usize, askers: &[Vec<Asker>; LANES]) {
        let game = self.game;
        let mut rest = link_of(&mut self.links, entry).worker.questions_mut();
        for (lane, askers) in askers.iter().enumerate().filter(|(_, askers)| !askers.is_empty()) {
            let questions;
            (questions, rest) = rest.split_at_mut((size_of::<Ticket>() + game.view_size()) * askers.len());
            GameInFlight::write_questions(&self.in_flight, game, call_of(lane), askers, questions);
        }
    }

    pub(super) fn overrule(
        &self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut dyn Client<G>,
    ) {
        let game = self.game;
        let mut view = vec![0; game.view_size()];
        let mut answers = reply.answers.chunks_exact_mut(game.answer_size());
        for (lane, askers) in askers.iter().enumerate() {
            let call = call_of(lane);
            for asker in askers {
                let Some(answer) = answers.next() else { return };
                if !G::INFO.is_answered(call) {
                    continue;
                }
                let current = &self.in_flight[usize::from(asker.table)];
                let seat = asker.seat.into();
                game.view(&current.state, call, seat, &mut view);
                client.overrule(
                    &self.jobs[usize::from(current.job)].job,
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
    fn write_questions(in_flight: &[Self], game: &G, call: usize, askers: &[Asker], questions: &mut [u8]) {
        let size = size_of::<Ticket>() + game.view_size();
        let fetch = |asker: &Asker| memory::prefetch(in_flight.as_ptr().wrapping_add(asker.table.into()));
        let (first, later) = askers.split_at(askers.len().min(FETCH_AHEAD));
        let mut later = later.iter();
        first.iter().for_each(fetch);
        for (asker, question) in side_by_side(askers.iter(), questions.chunks_exact_mut(size)) {
            later.next().map(fetch);
            memory::prefetch(question.as_ptr().wrapping_add(2 * FETCH_AHEAD * size));
            let current = &in_flight[usize::from(asker.table)];
            let seat = usize::from(asker.seat);
            let player = current.seats.as_ref()[seat];
            let rng = generator_at(player.rng, current.step);
            let view = write_value(question, &Ticket { slot: player.slot.into(), seat: seat as u32, rng });
            if call != LEAVE {
                game.view(&current.state, call, seat, view);
            }
        }
    }
}
