//! Moving a game from one step to the next. Nearly all of the host's time goes here.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Referee, Table, linked};
use crate::engine::link::Asker;
use crate::engine::{Client, GameRef};
use crate::games::{Game, Outcome, SeatSet, Step};
use crate::worker::{Cause, LANES, LEAVE, Reply};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

impl<G: Game> Referee<'_, G> {
    pub(super) fn take_answers<C: Client<G>>(
        &mut self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut C,
    ) {
        let game = self.stage.game;
        let mut answers = reply.answers.chunks_exact(game.answer_size()).enumerate();
        let mut panics = reply.panics.drain(..).peekable();
        let mut next_panic = panics.peek().map_or(usize::MAX, |panic| panic.question);
        for (lane, askers) in askers.iter().enumerate() {
            for (asker, (question, answer)) in askers.iter().zip(answers.by_ref()) {
                let (index, seat) = (usize::from(asker.table), usize::from(asker.seat));
                if question == next_panic {
                    let text = panics.next().map(|panic| panic.text).unwrap_or_default();
                    next_panic = panics.peek().map_or(usize::MAX, |panic| panic.question);
                    self.note_fault(index, seat, lane, Cause::Panic(text));
                    self.tables[index].forfeit(game, seat, lane, lane != 0);
                } else if lane != LEAVE {
                    if C::WATCHES {
                        client.answered(self.game_at(index), &self.tables[index].state, lane, seat, answer);
                    }
                    if let Err(foul) = game.answer(&mut self.tables[index].state, lane, seat, answer) {
                        self.note_fault(index, seat, lane, Cause::Foul(foul));
                        self.tables[index].forfeit(game, seat, lane, true);
                    }
                }
                let table = &mut self.tables[index];
                table.waiting -= 1;
                if table.waiting == 0 {
                    self.proceed(index, client);
                }
            }
        }
    }

    /// Takes a game whose step is complete on to its next questions, or to its end.
    #[inline(always)]
    pub(super) fn proceed<C: Client<G>>(&mut self, index: usize, client: &mut C) {
        loop {
            let watched = C::WATCHES.then(|| self.game_at(index));
            let table = &mut self.tables[index];
            if let Some(outcome) = table.outcome {
                return self.finish(index, outcome, client);
            }
            table.step += 1;
            let mut log = |event| watched.map_or((), |game| client.event(game, event));
            let (lane, seats) = match self.stage.game.advance(&mut table.state, &mut log) {
                Step::Ask { call, seats } => (usize::from(call), seats),
                Step::Over(outcome) if !self.any_leaves => return self.finish(index, outcome, client),
                Step::Over(outcome) => {
                    table.outcome = Some(outcome);
                    let leaves = |&seat: &usize| {
                        linked(&mut self.links, table.seats.as_ref()[seat].entry.into()).worker.leaves()
                    };
                    (LEAVE, table.holding.filter(leaves).collect())
                }
            };
            if self.ask(index, lane, seats) {
                return;
            }
        }
    }

    /// Queues a step's questions. False if there is no answer to wait for.
    #[inline(always)]
    pub(super) fn ask(&mut self, index: usize, lane: usize, mut seats: SeatSet) -> bool {
        if self.tables[index].suspect {
            seats = self.force_forfeits(index, lane, seats);
        }
        let (game, table) = (self.stage.game, &mut self.tables[index]);
        for seat in seats {
            let player = table.seats.as_ref()[seat];
            let rng = player.rng.wrapping_add(STEP_JUMP.wrapping_mul(table.step.into()));
            let ticket = Ticket { slot: player.slot.into(), seat: seat as u32, rng };
            let asker = Asker { table: index as u16, seat: seat as u16 };
            let view = linked(&mut self.links, player.entry.into()).ask(lane, asker, ticket);
            if lane != LEAVE {
                game.view(&table.state, lane, seat, view);
            }
            table.waiting += 1;
        }
        !seats.is_empty()
    }

    #[inline]
    fn finish(&mut self, index: usize, outcome: Outcome, client: &mut impl Client<G>) {
        let table = &self.tables[index];
        for player in table.seats.as_ref().iter().take(self.stage.game.format().seats) {
            linked(&mut self.links, player.entry.into()).release(player.slot);
        }
        if G::INFO.effort.is_some() {
            for (seat, player) in table.seats.as_ref().iter().enumerate().take(self.stage.game.format().seats)
            {
                client.spent(player.entry.into(), self.stage.game.effort(&table.state, seat));
            }
        }
        self.free_tables.push(index as u16);
        let open = &mut self.jobs[table.job as usize];
        open.outcomes[table.game as usize] = outcome;
        open.unfinished -= 1;
        if open.unfinished == 0 {
            self.close(table.job, client);
        }
    }

    #[cold]
    fn close(&mut self, job: u32, client: &mut impl Client<G>) {
        let open = &mut self.jobs[job as usize];
        open.faults.sort_by_key(|fault| (fault.game, fault.seat, fault.step));
        open.faults.dedup_by_key(|fault| (fault.game, fault.seat));
        for fault in &open.faults {
            let winners = &mut open.outcomes[fault.game].winners;
            *winners = winners.without(fault.seat);
        }
        client.job_done(&open.job, &std::mem::take(&mut open.outcomes), &std::mem::take(&mut open.faults));
        self.free_jobs.push(job);
    }

    pub(super) fn game_at(&self, index: usize) -> GameRef {
        let table = &self.tables[index];
        self.jobs[table.job as usize].job.game(table.game as usize)
    }
}

impl<G: Game> Table<G> {
    /// `has_value` says whether the seat's slot holds a value that is still to be destroyed.
    pub(super) fn forfeit(&mut self, game: &G, seat: usize, lane: usize, has_value: bool) {
        if lane != LEAVE {
            game.forfeit(&mut self.state, seat);
        }
        if !has_value {
            self.holding = self.holding.without(seat);
        }
    }
}
