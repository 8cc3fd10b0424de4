//! Moving games from one step to the next. Nearly all of the host's time goes here.
//!
//! What a game does next is luck, which no processor can predict. So these loops sort their games into lists
//! without a branch.

use super::{Care, OpenJob, Referee, Table};

use crate::engine::{Client, GameRef};
use crate::games::{Asker, CHUNK, Game, SeatSet, Step};
use crate::worker::{Cause, LANES, LEAVE, Reply, TURNS, call_of};

/// By a set of at most one seat: that seat, and a mask of ones if there is one. A compiler makes a branch of the
/// same in words.
const ONLY: &[[u16; 2]; 256] = &{
    let (mut all, mut set) = ([[0; 2]; 256], 1);
    while set < all.len() {
        all[set] = [set.trailing_zeros() as u16, u16::MAX];
        set += 1;
    }
    all
};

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
                if self.is_watched
                    || lane == LEAVE
                    || (lane != TURNS && self.has_crashed)
                    || panics.peek().is_some_and(|panic| panic.question < first + askers.len())
                {
                    let panic_at = |index| {
                        panics.next_if(|panic| panic.question == first + index).map(|panic| panic.text)
                    };
                    let ready = self.hand_out_with_care(call_of(lane), askers, answers, panic_at, client);
                    self.advance_with_care(call_of(lane), ready.items(), client);
                } else if lane == TURNS {
                    self.take_turns(askers, answers, client);
                } else {
                    self.hand_out(lane, askers, answers, client);
                }
                first += askers.len();
            }
        }
    }

    /// Plays out answers that are each a whole step.
    #[inline(never)]
    fn take_turns(&mut self, askers: &[Asker], answers: &[u8], client: &mut dyn Client<G>) {
        let (over, queues) = (self.links.len(), &mut self.queues[..]);
        let queued = &mut self.queued[..queues.len()];
        Table::take_turns(&mut self.tables, self.stage.game, askers, answers, queues, queued);
        queued[over] = 0;
        let mut ended = std::mem::take(&mut self.queues[over][TURNS]);
        self.conclude_all(ended.drain(..).map(|asker| asker.table), client);
        self.queues[over][TURNS] = ended;
    }

    /// Gives each answer to its game, and advances the games whose step has all its answers.
    #[inline(never)]
    fn hand_out(&mut self, call: usize, askers: &[Asker], answers: &[u8], client: &mut dyn Client<G>) {
        let (game, tables, mut ready) = (self.stage.game, &mut self.tables[..], Sieve::new());
        for (asker, answer) in askers.iter().zip(answers.chunks_exact(game.answer_size())) {
            let table = &mut tables[usize::from(asker.table)];
            table.take_answer(game, &mut self.jobs, call, asker.seat.into(), answer);
            table.waiting -= 1;
            ready.offer(asker.table, table.waiting == 0);
        }
        self.advance_all(call, ready.items(), client);
    }

    /// Gives each answer to its game where the client watches, values leave, or a question has a panic for its
    /// answer. Returns the games whose step has all its answers.
    #[inline(never)]
    fn hand_out_with_care(
        &mut self,
        call: usize,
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
                table.note_fault(&mut self.jobs, seat, call, Cause::Panic(text));
                table.forfeit(game, seat, call, call != 0);
            } else if call != LEAVE {
                watched.into_iter().for_each(|game| client.answered(game, &table.state, call, seat, answer));
                table.take_answer(game, &mut self.jobs, call, seat, answer);
            }
            table.waiting -= 1;
            ready.offer(asker.table, table.waiting == 0);
        }
        ready
    }

    #[inline(never)]
    fn advance_all(&mut self, call: usize, ready: &[u16], client: &mut dyn Client<G>) {
        let (game, mut over) = (self.stage.game, Sieve::new());
        let (queues, queued) = (&mut self.queues[..], &mut self.queued[..]);
        game.advance_all(
            &mut self.tables,
            call,
            ready,
            #[inline(always)]
            |table: &mut Table<G>, index, step: Step| {
                (table.step, table.outcome) = (table.step + 1, step.outcome);
                let lane = if game.takes_turns(&table.state) { TURNS } else { step.call.into() };
                table.ask(index, lane, step.seats, queues, queued);
                over.offer(index, step.seats.is_empty());
            },
        );
        self.conclude_all(over.items().iter().copied(), client);
    }

    /// The same, where some games may need every care.
    fn advance_with_care(&mut self, call: usize, ready: &[u16], client: &mut dyn Client<G>) {
        let mut plain = Sieve::new();
        for &index in ready {
            if self.is_watched || self.tables[usize::from(index)].care != Care::None {
                self.proceed(index.into(), client);
            } else {
                plain.offer(index, true);
            }
        }
        if !plain.items().is_empty() {
            self.advance_all(call, plain.items(), client);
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

    pub(super) fn game_of(&self, table: &Table<G>) -> GameRef {
        self.jobs[usize::from(table.job)].job.game(table.game as usize)
    }
}

impl<G: Game> Table<G> {
    /// The last queue takes the games that are over.
    #[inline(never)]
    fn take_turns(
        tables: &mut [Self],
        game: &G,
        askers: &[Asker],
        answers: &[u8],
        queues: &mut [[Vec<Asker>; LANES]],
        queued: &mut [u32],
    ) {
        let (over, queued) = (queues.len() as u16 - 1, &mut queued[..queues.len()]);
        game.take_turns(
            tables,
            askers,
            answers,
            #[inline(always)]
            |table: &mut Self, index, step: Step| {
                (table.step, table.outcome) = (table.step + 1, step.outcome);
                let [seat, goes_on] = ONLY[usize::from(step.seats.0)];
                let queue =
                    usize::from(over ^ (table.seats.as_ref()[usize::from(seat)].entry ^ over) & goes_on);
                queues[queue][TURNS].push(Asker { table: index, seat });
                queued[queue] += 1;
            },
        );
    }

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
