//! Moving games from one step to the next. Nearly all of the host's time goes here.
//!
//! What a game does next is luck, which no processor can predict. So these loops sort their games into lists
//! without a branch.

use super::Client;
use super::answers::{OlderAnswers, digit_of};
use super::serve::{Foul, GameInFlight, Referee, SlowPathReason};
use crate::engine::GameRef;
use crate::games::{Asker, CHUNK, Game, SeatSet, Step, side_by_side};
use crate::linux::memory;
use crate::worker::{Cause, LANES, LEAVE, Reply, TURNS, call_of};

/// For a set of at most one seat: that seat, and a mask of ones unless the set is empty. It is a lookup table, because
/// the equivalent `if` compiles to a branch that can't be predicted.
const ONLY_SEAT: &[[u16; 2]; 256] = &{
    let mut all = [[0; 2]; 256];
    let mut set = 1;
    while set < all.len() {
        all[set] = [set.trailing_zeros() as u16, u16::MAX];
        set += 1;
    }
    all
};

/// A list that is written without a branch: each item is put in the next place, and counts only if it is wanted.
struct BranchlessList<T> {
    items: [T; CHUNK],
    len: usize,
}

impl<T: Copy + Default> BranchlessList<T> {
    fn new() -> Self {
        Self { items: [T::default(); CHUNK], len: 0 }
    }

    /// This may be called at most [`CHUNK`] times.
    #[inline(always)]
    fn push_if(&mut self, item: T, is_wanted: bool) {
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
        let size = self.game.answer_size();
        let mut panics = reply.panics.drain(..).peekable();
        let mut first = 0;
        for (lane, askers) in askers.iter().enumerate() {
            for askers in askers.chunks(CHUNK) {
                let answers = &reply.answers[first * size..];
                if self.is_watched
                    || lane == LEAVE
                    || (lane != TURNS && self.any_lost_value)
                    || panics.peek().is_some_and(|panic| panic.question < first + askers.len())
                {
                    let panic_at = |index| {
                        panics.next_if(|panic| panic.question == first + index).map(|panic| panic.text)
                    };
                    let ready = self.give_answers_slowly(call_of(lane), askers, answers, panic_at, client);
                    self.advance_slow_and_fast(call_of(lane), ready.items(), client);
                } else if lane == TURNS {
                    self.take_turns(askers, answers, client);
                } else {
                    self.give_answers(lane, askers, answers, client);
                }
                first += askers.len();
            }
        }
    }

    /// Plays out answers that are each a whole step.
    #[inline(never)]
    fn take_turns(&mut self, askers: &[Asker], answers: &[u8], client: &mut dyn Client<G>) {
        let over = self.links.len();
        let queues = &mut self.queues[..];
        let queued = &mut self.queued[..queues.len()];
        let older = &mut self.older_answers;
        GameInFlight::take_turns(&mut self.in_flight, self.game, askers, answers, older, queues, queued);
        queued[over] = 0;
        let mut ended = std::mem::take(&mut self.queues[over][TURNS]);
        self.end_all(&ended, |asker| asker.table, client);
        ended.clear();
        self.queues[over][TURNS] = ended;
    }

    /// Gives each answer to its game, and advances the games whose step has all its answers.
    #[inline(never)]
    fn give_answers(&mut self, call: usize, askers: &[Asker], answers: &[u8], client: &mut dyn Client<G>) {
        let game = self.game;
        let in_flight = &mut self.in_flight[..];
        let mut ready = BranchlessList::new();
        if !G::HAS_SHORT_ANSWERS {
            askers.iter().for_each(|asker| self.older_answers.prefetch(asker.table));
        }
        for (asker, answer) in side_by_side(askers.iter(), answers.chunks_exact(game.answer_size())) {
            let current = &mut in_flight[usize::from(asker.table)];
            current.take_answer(game, &mut self.older_answers, &mut self.fouls, *asker, call, answer);
            ready.push_if(asker.table, current.waiting == 0);
        }
        self.advance_all(call, ready.items(), client);
    }

    /// Gives each answer to its game where the client watches, values are destroyed, or a question has a panic for its
    /// answer. Returns the games whose step has all its answers.
    #[inline(never)]
    fn give_answers_slowly(
        &mut self,
        call: usize,
        askers: &[Asker],
        answers: &[u8],
        mut panic_at: impl FnMut(usize) -> Option<String>,
        client: &mut dyn Client<G>,
    ) -> BranchlessList<u16> {
        let game = self.game;
        let mut ready = BranchlessList::new();
        for (index, (asker, answer)) in
            side_by_side(askers.iter(), answers.chunks_exact(game.answer_size())).enumerate()
        {
            let watched = self.is_watched.then(|| self.game_of(&self.in_flight[usize::from(asker.table)]));
            let current = &mut self.in_flight[usize::from(asker.table)];
            let seat = usize::from(asker.seat);
            if let Some(text) = panic_at(index) {
                current.note_fault(&mut self.jobs, seat, call, Cause::Panic(text));
                current.forfeit(game, seat, call, call != 0);
                current.waiting -= 1;
            } else if call == LEAVE {
                current.waiting -= 1;
            } else {
                if let Some(game) = watched.filter(|_| !current.asked_again.has(seat)) {
                    client.answered(game, &current.state, call, seat, answer);
                }
                current.asked_again = current.asked_again.without(seat);
                current.take_answer(game, &mut self.older_answers, &mut self.fouls, *asker, call, answer);
            }
            ready.push_if(asker.table, current.waiting == 0);
        }
        ready
    }

    #[inline(never)]
    fn advance_all(&mut self, call: usize, ready: &[u16], client: &mut dyn Client<G>) {
        let game = self.game;
        let mut over = BranchlessList::new();
        let (queues, queued) = (&mut self.queues[..], &mut self.queued[..]);
        game.advance_all(
            &mut self.in_flight,
            call,
            ready,
            #[inline(always)]
            |current: &mut GameInFlight<G>, index, step: Step| {
                current.step += 1;
                current.outcome = step.outcome;
                let lane = if game.takes_turns(&current.state) { TURNS } else { step.call.into() };
                current.ask(index, lane, step.seats, queues, queued);
                over.push_if(index, step.seats.is_empty());
            },
        );
        self.end_all(over.items(), |&index| index, client);
    }

    /// Advances the games that need the slow path one by one, and the others together.
    fn advance_slow_and_fast(&mut self, call: usize, ready: &[u16], client: &mut dyn Client<G>) {
        let mut plain = BranchlessList::new();
        for &index in ready {
            if self.is_watched || self.in_flight[usize::from(index)].slow_path != SlowPathReason::None {
                self.advance_slowly(index.into(), client);
            } else {
                plain.push_if(index, true);
            }
        }
        if !plain.items().is_empty() {
            self.advance_all(call, plain.items(), client);
        }
    }

    /// Takes one game on to its next questions, or to its end. Unlike `advance_all`, it handles every case.
    #[inline(never)]
    pub(super) fn advance_slowly(&mut self, index: usize, client: &mut dyn Client<G>) {
        while self.in_flight[index].slow_path != SlowPathReason::Leaving {
            let watched = self.is_watched.then(|| self.game_of(&self.in_flight[index]));
            let current = &mut self.in_flight[index];
            current.step += 1;
            let step = self.game.advance(&mut current.state, &mut |event| {
                watched.map_or((), |game| client.event(game, event))
            });
            current.outcome = step.outcome;
            watched.into_iter().for_each(|game| client.stepped(game, &current.state));
            let waits = if step.seats.is_empty() {
                self.ask_to_drop(index)
            } else {
                self.ask_unless_failed(index, step.call.into(), step.seats)
            };
            if waits {
                return;
            }
        }
        self.add_to_sample(index);
        self.finish(index, client);
    }

    /// Asks those of `seats` that haven't lost their value. Returns whether it asked any.
    pub(super) fn ask_unless_failed(&mut self, index: usize, lane: usize, seats: SeatSet) -> bool {
        let seats = if self.in_flight[index].slow_path == SlowPathReason::LostValue {
            self.forfeit_the_lost(index, lane, seats)
        } else {
            seats
        };
        self.in_flight[index].ask(index as u16, lane, seats, &mut self.queues, &mut self.queued);
        !seats.is_empty()
    }

    pub(super) fn game_of(&self, current: &GameInFlight<G>) -> GameRef {
        self.jobs[usize::from(current.job)].job.game(current.game as usize)
    }
}

impl<G: Game> GameInFlight<G> {
    /// The last queue takes the games that are over.
    #[inline(never)]
    fn take_turns(
        in_flight: &mut [Self],
        game: &G,
        askers: &[Asker],
        answers: &[u8],
        older: &mut OlderAnswers,
        queues: &mut [[Vec<Asker>; LANES]],
        queued: &mut [u32],
    ) {
        // Short answers are kept below, where their games are written anyway.
        let mut digits = [0; CHUNK];
        let (askers, size) = (&askers[..askers.len().min(CHUNK)], game.answer_size());
        let answers = &answers[..askers.len() * size];
        for (turn, &asker) in side_by_side(0..askers.len(), askers.iter()) {
            let (index, answer) = (usize::from(asker.table), &answers[turn * size..][..size]);
            if G::HAS_SHORT_ANSWERS {
                memory::prefetch(in_flight.as_ptr().wrapping_add(index));
                digits[turn] = digit_of(game, asker, answer);
            } else {
                in_flight[index].recent_answers.keep(game, older, asker, call_of(TURNS), answer);
            }
        }
        let over = queues.len() as u16 - 1;
        let mut next = BranchlessList::new();
        game.take_turns(
            in_flight,
            askers,
            answers,
            #[inline(always)]
            |current: &mut Self, index, step: Step| {
                if G::HAS_SHORT_ANSWERS {
                    debug_assert_eq!(askers[next.len].table, index);
                    current.recent_answers.keep_digit(older, index, digits[next.len % CHUNK]);
                }
                current.step += 1;
                current.outcome = step.outcome;
                let [seat, goes_on] = ONLY_SEAT[usize::from(step.seats.0)];
                // This is the next seat's entry if the game goes on, and `over` if it doesn't.
                let queue = over ^ (current.seats.as_ref()[usize::from(seat)].entry ^ over) & goes_on;
                next.push_if((u32::from(queue), Asker { table: index, seat }), true);
            },
        );
        // In a loop of its own, a push needn't wait to learn its queue, and holds up nothing after it.
        let queued = &mut queued[..queues.len()];
        for &(queue, asker) in next.items() {
            queues[queue as usize][TURNS].push(asker);
            queued[queue as usize] += 1;
        }
    }

    /// `index` is this game's place among those in flight.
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
    fn take_answer(
        &mut self,
        game: &G,
        older: &mut OlderAnswers,
        fouls: &mut Vec<Foul>,
        asker: Asker,
        call: usize,
        answer: &[u8],
    ) {
        match game.answer(&mut self.state, call, asker.seat.into(), answer) {
            Ok(()) => {
                self.recent_answers.keep(game, older, asker, call, answer);
                self.waiting -= 1;
            }
            Err(text) => fouls.push(Foul { call, asker, text }),
        }
    }
}
