//! Moving games from one step to the next. Nearly all of the host's time goes here.
//!
//! A batch goes through one short loop after another, each of which sorts its games into lists
//! without a branch. What a game does next is luck, which no processor can predict.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Referee, Table, linked};
use crate::engine::link::Asker;
use crate::engine::{Client, GameRef};
use crate::games::{Game, Outcome, Question, SeatSet};
use crate::worker::{Cause, LANES, LEAVE, Reply};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

/// A question on its way to a queue.
#[derive(Clone, Copy, Default)]
pub(super) struct Asked {
    entry: u16,
    lane: u16,
    asker: Asker,
}

/// Lists that each batch fills anew. Each has room for every table, and one more.
#[derive(Default)]
pub(super) struct Lists {
    /// Games whose step has all its answers.
    ready: Vec<u16>,
    asked: Vec<Asked>,
    over: Vec<u16>,
    /// Games that ask several seats at once, with the lane and the seats after the first.
    crowded: Vec<(u16, u8, SeatSet)>,
}

impl Lists {
    pub fn new(tables: usize) -> Self {
        let room = tables + 1;
        Self {
            ready: vec![0; room],
            asked: vec![Asked::default(); room],
            over: vec![0; room],
            crowded: vec![Default::default(); room],
        }
    }
}

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn write_questions(&mut self, entry: usize, askers: &[Vec<Asker>; LANES]) {
        let (game, tables) = (self.stage.game, &self.tables[..]);
        let mut rest = linked(&mut self.links, entry).worker.questions_mut();
        let size = size_of::<Ticket>() + game.view_size();
        for (lane, askers) in askers.iter().enumerate() {
            let questions;
            (questions, rest) = rest.split_at_mut(size * askers.len());
            for (asker, question) in askers.iter().zip(questions.chunks_exact_mut(size)) {
                let (table, seat) = (&tables[usize::from(asker.table)], usize::from(asker.seat));
                let (player, (ticket, view)) =
                    (table.seats.as_ref()[seat], question.split_at_mut(size_of::<Ticket>()));
                let rng = player.rng.wrapping_add(STEP_JUMP.wrapping_mul(table.step.into()));
                ticket.copy_from_slice(bytemuck::bytes_of(&Ticket {
                    slot: player.slot.into(),
                    seat: seat as u32,
                    rng,
                }));
                if lane != LEAVE {
                    game.view(&table.state, lane, seat, view);
                }
            }
        }
    }

    pub(super) fn take_answers<C: Client<G>>(
        &mut self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut C,
    ) {
        let mut lists = std::mem::take(&mut self.lists);
        let ready = self.hand_out(askers, reply, &mut lists.ready, client);
        let Lists { ready: all, asked, over, crowded } = &mut lists;
        let [asked_count, over_count, crowded_count] =
            self.advance_all(&all[..ready], asked, over, crowded, client);
        for &Asked { entry, lane, asker } in &asked[..asked_count] {
            self.enqueue(entry, lane.into(), asker);
        }
        for &(index, lane, seats) in &crowded[..crowded_count] {
            self.ask(index.into(), lane.into(), seats);
        }
        self.conclude_all(&over[..over_count], client);
        self.lists = lists;
    }

    pub(super) fn overrule(
        &self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut impl Client<G>,
    ) {
        let (game, mut view) = (self.stage.game, vec![0; self.stage.game.view_size()]);
        let questions = askers
            .iter()
            .enumerate()
            .flat_map(|(call, askers)| askers.iter().map(move |asker| (call, asker)));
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

    /// Gives each answer to its game, and returns how many games that made ready.
    #[inline(never)]
    fn hand_out<C: Client<G>>(
        &mut self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        ready: &mut [u16],
        client: &mut C,
    ) -> usize {
        let game = self.stage.game;
        let (mut tables, mut count) = (std::mem::take(&mut self.tables), 0);
        let mut panics = reply.panics.drain(..).peekable();
        let (mut next_panic, mut question) = (panics.peek().map_or(usize::MAX, |panic| panic.question), 0);
        for (lane, askers) in askers.iter().enumerate() {
            let answers = reply.answers[question * game.answer_size()..].chunks_exact(game.answer_size());
            for (asker, answer) in askers.iter().zip(answers) {
                let (table, seat) = (&mut tables[usize::from(asker.table)], usize::from(asker.seat));
                if question == next_panic {
                    let text = panics.next().map(|panic| panic.text).unwrap_or_default();
                    next_panic = panics.peek().map_or(usize::MAX, |panic| panic.question);
                    table.note_fault(&mut self.jobs, seat, lane, Cause::Panic(text));
                    table.forfeit(game, seat, lane, lane != 0);
                } else if lane != LEAVE {
                    if C::WATCHES {
                        client.answered(self.game_of(table), &table.state, lane, seat, answer);
                    }
                    if let Err(foul) = game.answer(&mut table.state, lane, seat, answer) {
                        table.note_fault(&mut self.jobs, seat, lane, Cause::Foul(foul));
                        table.forfeit(game, seat, lane, true);
                    }
                }
                table.waiting -= 1;
                ready[count] = asker.table;
                count += usize::from(table.waiting == 0);
                question += 1;
            }
        }
        self.tables = tables;
        count
    }

    /// Returns how many it put in each list.
    #[inline(never)]
    fn advance_all<C: Client<G>>(
        &mut self,
        ready: &[u16],
        asked: &mut [Asked],
        over: &mut [u16],
        crowded: &mut [(u16, u8, SeatSet)],
        client: &mut C,
    ) -> [usize; 3] {
        let (game, mut counts, mut special) = (self.stage.game, [0; 3], Vec::new());
        let tables = &mut self.tables[..];
        for &index in ready {
            let table = &mut tables[usize::from(index)];
            if C::WATCHES || table.is_special {
                special.push(index);
                continue;
            }
            table.step += 1;
            let step = game.advance_quietly(&mut table.state);
            let (is_over, later) = (step.seats.is_empty(), step.seats.without_first());
            // Of a game that is over, this writes a question that nobody counts.
            let seat =
                (u32::from(step.seats.0) | 1 << (table.seats.as_ref().len() - 1)).trailing_zeros() as usize;
            let entry = table.seats.as_ref()[seat].entry;
            (table.waiting, table.outcome) = (u8::from(!is_over), step.outcome);
            asked[counts[0]] =
                Asked { entry, lane: step.call.into(), asker: Asker { table: index, seat: seat as u16 } };
            (over[counts[1]], crowded[counts[2]]) = (index, (index, step.call, later));
            counts = [
                counts[0] + usize::from(!is_over),
                counts[1] + usize::from(is_over),
                counts[2] + usize::from(!later.is_empty()),
            ];
        }
        special.into_iter().for_each(|index| self.proceed(index.into(), client));
        counts
    }

    #[inline(never)]
    fn conclude_all(&mut self, over: &[u16], client: &mut impl Client<G>) {
        for index in over.iter().map(|&index| usize::from(index)) {
            if !(self.any_leaves && self.ask_to_leave(index)) {
                self.finish(index, client);
            }
        }
    }

    /// Takes one game on to its next questions, or to its end, with every care.
    #[inline(never)]
    pub(super) fn proceed<C: Client<G>>(&mut self, index: usize, client: &mut C) {
        while !self.tables[index].is_leaving {
            let watched = C::WATCHES.then(|| self.game_of(&self.tables[index]));
            let table = &mut self.tables[index];
            table.step += 1;
            let step = self
                .stage
                .game
                .advance(&mut table.state, &mut |event| watched.map_or((), |game| client.event(game, event)));
            table.outcome = step.outcome;
            watched.into_iter().for_each(|game| client.stepped(game, &table.state));
            let waits = if step.seats.is_empty() {
                self.ask_to_leave(index)
            } else {
                self.ask_with_care(index, step.call.into(), step.seats)
            };
            if waits {
                return;
            }
        }
        self.finish(index, client);
    }

    /// False if no value needs destroying.
    fn ask_to_leave(&mut self, index: usize) -> bool {
        let table = &mut self.tables[index];
        (table.is_leaving, table.is_special) = (true, true);
        let leaves =
            |&seat: &usize| linked(&mut self.links, table.seats.as_ref()[seat].entry.into()).worker.leaves();
        let seats = table.holding.filter(leaves).collect();
        self.ask_with_care(index, LEAVE, seats)
    }

    /// Asks the seats that haven't failed here on an earlier run. False if that is none.
    pub(super) fn ask_with_care(&mut self, index: usize, lane: usize, seats: SeatSet) -> bool {
        let seats =
            if self.tables[index].is_suspect { self.force_forfeits(index, lane, seats) } else { seats };
        self.ask(index, lane, seats);
        !seats.is_empty()
    }

    #[inline(always)]
    fn ask(&mut self, index: usize, lane: usize, seats: SeatSet) {
        for seat in seats {
            let table = &mut self.tables[index];
            table.waiting += 1;
            let entry = table.seats.as_ref()[seat].entry;
            self.enqueue(entry, lane, Asker { table: index as u16, seat: seat as u16 });
        }
    }

    #[inline(always)]
    fn enqueue(&mut self, entry: u16, lane: usize, asker: Asker) {
        self.queues[usize::from(entry)][lane].push(asker);
        self.queued[usize::from(entry)] += 1;
    }

    #[inline(always)]
    fn finish(&mut self, index: usize, client: &mut impl Client<G>) {
        let table = &self.tables[index];
        for (seat, player) in table.seats.as_ref().iter().enumerate().take(self.stage.game.seats()) {
            linked(&mut self.links, player.entry.into()).release(player.slot);
            if G::INFO.effort.is_some() {
                client.spent(player.entry.into(), self.stage.game.effort(&table.state, seat));
            }
        }
        self.free_tables.push(index as u16);
        let open = &mut self.jobs[usize::from(table.job)];
        open.outcomes[table.game as usize] = table.outcome;
        open.unfinished -= 1;
        if open.unfinished == 0 {
            self.close(table.job, client);
        }
    }

    #[inline(never)]
    fn close(&mut self, job: u16, client: &mut impl Client<G>) {
        let open = &mut self.jobs[usize::from(job)];
        open.faults.sort_by_key(|fault| (fault.game, fault.seat, fault.step));
        open.faults.dedup_by_key(|fault| (fault.game, fault.seat));
        for fault in &open.faults {
            let Outcome { winners, .. } = &mut open.outcomes[fault.game];
            *winners = winners.without(fault.seat);
        }
        client.job_done(&open.job, &open.outcomes, &std::mem::take(&mut open.faults));
        self.free_jobs.push(job);
    }

    pub(super) fn game_of(&self, table: &Table<G>) -> GameRef {
        self.jobs[usize::from(table.job)].job.game(table.game as usize)
    }
}
