//! Moving games from one step to the next. Nearly all of the host's time goes here.
//!
//! A batch goes through one short loop after another, each of which sorts its games into lists
//! without a branch. What a game does next is luck, which no processor can predict.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Care, OpenJob, Referee, Table, linked};
use crate::engine::link::Asker;
use crate::engine::{Client, GameRef};
use crate::games::{Game, Outcome, Question, SeatSet};
use crate::worker::{Cause, LANES, LEAVE, Reply};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

/// A batch is played out so many answers at a time, whose games all stay in the nearest cache.
const CHUNK: usize = 128;

/// A list that is written without a branch: each item is put in the next place, and counts only if it is wanted.
struct Sieve<T> {
    items: [T; CHUNK],
    len: usize,
}

impl<T: Copy + Default> Sieve<T> {
    fn new() -> Self {
        Self { items: [T::default(); CHUNK], len: 0 }
    }

    /// It takes at most [`CHUNK`] offers.
    #[inline(always)]
    fn offer(&mut self, item: T, is_wanted: bool) {
        self.items[self.len % CHUNK] = item;
        self.len += usize::from(is_wanted);
    }

    fn items(&self) -> &[T] {
        &self.items[..self.len]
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

    pub(super) fn take_answers(
        &mut self,
        askers: &[Vec<Asker>; LANES],
        reply: &mut Reply,
        client: &mut dyn Client<G>,
    ) {
        let (size, mut panics, mut first) =
            (self.stage.game.answer_size(), reply.panics.drain(..).peekable(), 0);
        for (lane, askers) in askers.iter().enumerate() {
            for askers in askers.chunks(CHUNK) {
                let answers = &reply.answers[first * size..];
                let ready = if self.is_watched
                    || lane == LEAVE
                    || panics.peek().is_some_and(|panic| panic.question < first + askers.len())
                {
                    let panic_at = |index| {
                        panics.next_if(|panic| panic.question == first + index).map(|panic| panic.text)
                    };
                    self.hand_out_with_care(lane, askers, answers, panic_at, client)
                } else {
                    self.hand_out(lane, askers, answers)
                };
                self.advance_all(ready.items(), client);
                first += askers.len();
            }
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

    /// Gives each answer to its game, and returns the games whose step has all its answers.
    #[inline(always)]
    fn hand_out(&mut self, lane: usize, askers: &[Asker], answers: &[u8]) -> Sieve<u16> {
        let (game, tables, mut ready) = (self.stage.game, &mut self.tables[..], Sieve::new());
        for (asker, answer) in askers.iter().zip(answers.chunks_exact(game.answer_size())) {
            let table = &mut tables[usize::from(asker.table)];
            table.take_answer(game, &mut self.jobs, lane, asker.seat.into(), answer);
            table.waiting -= 1;
            ready.offer(asker.table, table.waiting == 0);
        }
        ready
    }

    /// The same, where the client watches, values leave, or a question has a panic for its answer.
    #[inline(never)]
    fn hand_out_with_care(
        &mut self,
        lane: usize,
        askers: &[Asker],
        answers: &[u8],
        mut panic_at: impl FnMut(usize) -> Option<String>,
        client: &mut dyn Client<G>,
    ) -> Sieve<u16> {
        let (game, mut ready) = (self.stage.game, Sieve::new());
        for (index, (asker, answer)) in
            askers.iter().zip(answers.chunks_exact(game.answer_size())).enumerate()
        {
            let watched = self.is_watched.then(|| self.game_of(&self.tables[usize::from(asker.table)]));
            let (table, seat) = (&mut self.tables[usize::from(asker.table)], usize::from(asker.seat));
            if let Some(text) = panic_at(index) {
                table.note_fault(&mut self.jobs, seat, lane, Cause::Panic(text));
                table.forfeit(game, seat, lane, lane != 0);
            } else if lane != LEAVE {
                watched.into_iter().for_each(|game| client.answered(game, &table.state, lane, seat, answer));
                table.take_answer(game, &mut self.jobs, lane, seat, answer);
            }
            table.waiting -= 1;
            ready.offer(asker.table, table.waiting == 0);
        }
        ready
    }

    #[inline(never)]
    fn advance_all(&mut self, ready: &[u16], client: &mut dyn Client<G>) {
        let (game, tables) = (self.stage.game, &mut self.tables[..]);
        let (mut steps, mut special) = (Sieve::new(), Sieve::new());
        for &index in ready {
            let table = &mut tables[usize::from(index)];
            if self.is_watched || table.care != Care::None {
                special.offer(index, true);
                continue;
            }
            table.step += 1;
            let step = game.advance_quietly(&mut table.state);
            table.outcome = step.outcome;
            steps.offer((index, step.call, step.seats), true);
        }
        let over = self.ask_all(steps.items());
        self.conclude_all(over.items(), client);
        special.items().iter().for_each(|&index| self.proceed(index.into(), client));
    }

    /// Returns the games that ask nobody, since they are over.
    #[inline(never)]
    fn ask_all(&mut self, steps: &[(u16, u8, SeatSet)]) -> Sieve<u16> {
        let (mut going, mut over) = (Sieve::new(), Sieve::new());
        for &step @ (index, _, seats) in steps {
            going.offer(step, !seats.is_empty());
            over.offer(index, seats.is_empty());
        }
        let (tables, queues, queued) = (&mut self.tables[..], &mut self.queues[..], &mut self.queued[..]);
        for &(index, lane, seats) in going.items() {
            tables[usize::from(index)].ask(index, lane.into(), seats, queues, queued);
        }
        over
    }

    #[inline(never)]
    fn conclude_all(&mut self, over: &[u16], client: &mut dyn Client<G>) {
        for index in over.iter().map(|&index| usize::from(index)) {
            if !(self.any_leaves && self.ask_to_leave(index)) {
                self.finish(index, client);
            }
        }
    }

    /// Takes one game on to its next questions, or to its end, with every care.
    #[inline(never)]
    pub(super) fn proceed(&mut self, index: usize, client: &mut dyn Client<G>) {
        while self.tables[index].care != Care::Leaving {
            let watched = self.is_watched.then(|| self.game_of(&self.tables[index]));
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
        let table = &self.tables[index];
        let leaves =
            |&seat: &usize| linked(&mut self.links, table.seats.as_ref()[seat].entry.into()).worker.leaves();
        let seats = table.holding.filter(leaves).collect();
        let waits = self.ask_with_care(index, LEAVE, seats);
        self.tables[index].care = Care::Leaving;
        waits
    }

    /// Asks the seats that haven't failed here on an earlier run. False if that is none.
    pub(super) fn ask_with_care(&mut self, index: usize, lane: usize, seats: SeatSet) -> bool {
        let seats = if self.tables[index].care == Care::Suspect {
            self.force_forfeits(index, lane, seats)
        } else {
            seats
        };
        self.tables[index].ask(index as u16, lane, seats, &mut self.queues, &mut self.queued);
        !seats.is_empty()
    }

    #[inline(always)]
    fn finish(&mut self, index: usize, client: &mut dyn Client<G>) {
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
    fn close(&mut self, job: u16, client: &mut dyn Client<G>) {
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

impl<G: Game> Table<G> {
    /// `index` is this table's.
    #[inline(always)]
    fn ask(
        &mut self,
        index: u16,
        lane: usize,
        seats: SeatSet,
        queues: &mut [[Vec<Asker>; LANES]],
        queued: &mut [u32],
    ) {
        for seat in seats {
            let entry = usize::from(self.seats.as_ref()[seat].entry);
            self.waiting += 1;
            queues[entry][lane].push(Asker { table: index, seat: seat as u16 });
            queued[entry] += 1;
        }
    }

    #[inline(always)]
    fn take_answer(&mut self, game: &G, jobs: &mut [OpenJob], lane: usize, seat: usize, answer: &[u8]) {
        if let Err(foul) = game.answer(&mut self.state, lane, seat, answer) {
            self.note_fault(jobs, seat, lane, Cause::Foul(foul));
            self.forfeit(game, seat, lane, true);
        }
    }
}
