//! What a worker is shown.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Referee, Table, linked};
use crate::engine::Client;
use crate::games::{Asker, Game, Question};
use crate::linux::memory;
use crate::worker::{LANES, LEAVE, Reply, call_of};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

/// So many questions ahead, a game's table is fetched from memory.
const FETCH_AHEAD: usize = 16;

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn write_questions(&mut self, entry: usize, askers: &[Vec<Asker>; LANES]) {
        let (game, tables) = (self.stage.game, &self.tables[..]);
        let mut rest = linked(&mut self.links, entry).worker.questions_mut();
        for (lane, askers) in askers.iter().enumerate().filter(|(_, askers)| !askers.is_empty()) {
            let questions;
            (questions, rest) = rest.split_at_mut((size_of::<Ticket>() + game.view_size()) * askers.len());
            Table::write_questions(tables, game, call_of(lane), askers, questions);
        }
    }

    pub(super) fn overrule(
        &self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut dyn Client<G>,
    ) {
        let (game, mut view) = (self.stage.game, vec![0; self.stage.game.view_size()]);
        let questions = askers
            .iter()
            .enumerate()
            .flat_map(|(lane, askers)| askers.iter().map(move |asker| (call_of(lane), asker)));
        for ((call, asker), answer) in questions.zip(reply.answers.chunks_exact_mut(game.answer_size())) {
            if G::INFO.is_answered(call) {
                let (table, seat) = (&self.tables[usize::from(asker.table)], asker.seat.into());
                game.view(&table.state, call, seat, &mut view);
                client.overrule(
                    &self.jobs[usize::from(table.job)].job,
                    table.game as usize,
                    Question { call, seat, view: &view },
                    answer,
                );
            }
        }
    }
}

impl<G: Game> Table<G> {
    #[inline(never)]
    fn write_questions(tables: &[Self], game: &G, call: usize, askers: &[Asker], questions: &mut [u8]) {
        let size = size_of::<Ticket>() + game.view_size();
        let fetch = |asker: &Asker| memory::prefetch(tables.as_ptr().wrapping_add(asker.table.into()));
        askers.iter().take(FETCH_AHEAD).for_each(fetch);
        for (index, (asker, question)) in askers.iter().zip(questions.chunks_exact_mut(size)).enumerate() {
            askers.get(index + FETCH_AHEAD).map(fetch);
            memory::prefetch(question.as_ptr().wrapping_add(2 * FETCH_AHEAD * size));
            let (table, seat) = (&tables[usize::from(asker.table)], usize::from(asker.seat));
            let (player, (ticket, view)) =
                (table.seats.as_ref()[seat], question.split_at_mut(size_of::<Ticket>()));
            let rng = player.rng.wrapping_add(STEP_JUMP.wrapping_mul(table.step.into()));
            ticket.copy_from_slice(bytemuck::bytes_of(&Ticket {
                slot: player.slot.into(),
                seat: seat as u32,
                rng,
            }));
            if call != LEAVE {
                game.view(&table.state, call, seat, view);
            }
        }
    }
}
