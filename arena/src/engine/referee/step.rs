//! Moving games from one step to the next. Nearly all of the host's time goes here.
//!
//! What a game does next is luck, which no processor can predict. So these loops sort their games into lists
//! without a branch.

use super::Client;
use super::answers::{OlderAnswers, digit_of};
use super::batch::Batch;
use super::in_flight::{GameInFlight, SlowPathReason};
use super::queues::Queues;
use super::state::{Foul, Referee};
use crate::engine::GameRef;
use crate::games::{CHUNK, Game, Scratch, SeatRef, SeatSet, Step, side_by_side};
use crate::linux::memory;
use crate::worker::{Cause, LEAVE, Reply, TURNS, call_of};

/// For a set of seats: the first, and a mask of ones unless the set is empty. It is a lookup table, because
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
    /// The reply begins with the answers to so many questions of `young` games. Then it has no panics.
    pub(super) fn take_answers(
        &mut self,
        young: usize,
        batch: &Batch,
        reply: &mut Reply,
        client: &mut dyn Client<G>,
    ) {
        if G::IS_CUSTOM {
            return self.take_answers_at_once(batch, reply, client);
        }
        let size = self.game.answer_size();
        let mut panics = reply.panics.drain(..).peekable();
        let mut first = young;
        for (lane, askers) in batch.lanes.iter().enumerate() {
            for askers in askers.chunks(CHUNK) {
                for asker in askers {
                    memory::prefetch(self.in_flight.as_ptr().wrapping_add(asker.place()));
                }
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

    /// Gives all of a batch's answers before it advances any game.
    fn take_answers_at_once(&mut self, batch: &Batch, reply: &mut Reply, client: &mut dyn Client<G>) {
        let size = self.game.answer_size();
        let mut panics = reply.panics.drain(..).peekable();
        let mut first = 0;
        let mut ready = Vec::with_capacity(reply.answers.len() / size);
        for (lane, askers) in batch.lanes.iter().enumerate() {
            for askers in askers.chunks(CHUNK) {
                askers.iter().for_each(|asker| self.older_answers.prefetch(asker.place()));
                let panic_at =
                    |index| panics.next_if(|panic| panic.question == first + index).map(|panic| panic.text);
                let answers = &reply.answers[first * size..];
                ready.extend_from_slice(
                    self.give_answers_slowly(lane, askers, answers, panic_at, client).items(),
                );
                first += askers.len();
            }
        }
        self.game.advance_ahead(&mut self.in_flight, &ready);
        // Such a game goes on in the same way after either of its calls.
        ready.chunks(CHUNK).for_each(|ready| self.advance_slow_and_fast(0, ready, client));
    }

    /// Plays out answers that are each a whole step.
    #[inline(never)]
    fn take_turns(&mut self, askers: &[SeatRef], answers: &[u8], client: &mut dyn Client<G>) {
        let over = self.links.len();
        GameInFlight::take_turns(
            &mut self.in_flight,
            self.game,
            askers,
            answers,
            &mut self.older_answers,
            &mut self.queues,
            &mut self.scratch,
        );
        self.queues.sizes[over] = 0;
        let mut ended = std::mem::take(&mut self.queues.waiting[over].lanes[TURNS]);
        self.end_all(&ended, client);
        ended.clear();
        self.queues.waiting[over].lanes[TURNS] = ended;
    }

    /// Gives each answer to its game, and advances the games whose step has all its answers.
    #[inline(never)]
    fn give_answers(&mut self, call: usize, askers: &[SeatRef], answers: &[u8], client: &mut dyn Client<G>) {
        let game = self.game;
        let in_flight = &mut self.in_flight[..];
        let mut ready = BranchlessList::new();
        if !G::HAS_SHORT_ANSWERS {
            askers.iter().for_each(|asker| self.older_answers.prefetch(asker.place()));
        }
        for (asker, answer) in side_by_side(askers.iter(), answers.chunks_exact(game.answer_size())) {
            let current = &mut in_flight[asker.place()];
            current.take_answer(game, &mut self.older_answers, &mut self.fouls, *asker, call, answer);
            ready.push_if(*asker, current.waiting == 0);
        }
        self.advance_all(call, ready.items(), client);
    }

    /// Gives each answer to its game where the client watches, values are destroyed, or a question has a panic for its
    /// answer. Returns the games whose step has all its answers.
    #[inline(never)]
    fn give_answers_slowly(
        &mut self,
        call: usize,
        askers: &[SeatRef],
        answers: &[u8],
        mut panic_at: impl FnMut(usize) -> Option<String>,
        client: &mut dyn Client<G>,
    ) -> BranchlessList<SeatRef> {
        let game = self.game;
        let mut ready = BranchlessList::new();
        for (index, (asker, answer)) in
            side_by_side(askers.iter(), answers.chunks_exact(game.answer_size())).enumerate()
        {
            let watched = self.is_watched.then(|| self.game_of(&self.in_flight[asker.place()]));
            let current = &mut self.in_flight[asker.place()];
            let seat = asker.seat();
            if let Some(text) = panic_at(index) {
                current.note_fault(&mut self.jobs, self.contest.entries, seat, call, Cause::Panic(text));
                current.forfeit(game, seat, call, call != 0);
                current.waiting -= 1;
            } else if call == LEAVE {
                current.waiting -= 1;
            } else {
                let again = self.asked_again.iter().position(|again| again == asker);
                if let Some(place) = again {
                    self.asked_again.swap_remove(place);
                } else if let Some(game) = watched {
                    client.answered(game, &current.state, call, seat, answer);
                }
                current.take_answer(game, &mut self.older_answers, &mut self.fouls, *asker, call, answer);
            }
            ready.push_if(*asker, current.waiting == 0);
        }
        ready
    }

    /// Advances the games of these seats, whose step asked `call`.
    #[inline(never)]
    fn advance_all(&mut self, call: usize, ready: &[SeatRef], client: &mut dyn Client<G>) {
        let game = self.game;
        let (mut over, mut turns, mut others) =
            (BranchlessList::new(), BranchlessList::new(), BranchlessList::new());
        game.advance_many(
            &mut self.in_flight,
            call,
            ready,
            &mut self.scratch,
            #[inline(always)]
            |current: &mut GameInFlight<G>, number, step: Step| {
                current.step += 1;
                current.outcome = step.outcome;
                let [seat, goes_on] = ONLY_SEAT[usize::from(step.seats.0)];
                let (goes_on, takes_turns) = (goes_on != 0, game.takes_turns(&current.state));
                let asker = SeatRef::new(ready[number].place(), seat.into());
                current.waiting = takes_turns.into();
                turns.push_if(
                    (current.seats.as_ref()[usize::from(seat)].entry.into(), asker),
                    goes_on & takes_turns,
                );
                others.push_if((asker, step.call, step.seats), goes_on & !takes_turns);
                over.push_if(asker, !goes_on);
            },
        );
        self.queues.push_turns(turns.items());
        for &(asker, call, seats) in others.items() {
            self.in_flight[asker.place()].ask(asker.place(), call.into(), seats, &mut self.queues);
        }
        self.end_all(over.items(), client);
    }

    /// Advances the games that need the slow path one by one, and the others together.
    fn advance_slow_and_fast(&mut self, call: usize, ready: &[SeatRef], client: &mut dyn Client<G>) {
        let mut plain = BranchlessList::new();
        for &asker in ready {
            if self.is_watched || self.in_flight[asker.place()].slow_path != SlowPathReason::None {
                self.advance_slowly(asker.place(), client);
            } else {
                plain.push_if(asker, true);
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
        self.asked_again.retain(|again| again.place() != index);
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
        self.in_flight[index].ask(index, lane, seats, &mut self.queues);
        !seats.is_empty()
    }

    pub(super) fn game_of(&self, current: &GameInFlight<G>) -> GameRef {
        self.jobs[current.job.get()].job.game(current.game as usize)
    }
}

impl<G: Game> GameInFlight<G> {
    /// The last queue takes the games that are over.
    #[inline(never)]
    fn take_turns(
        in_flight: &mut [Self],
        game: &G,
        askers: &[SeatRef],
        answers: &[u8],
        older: &mut OlderAnswers,
        queues: &mut Queues,
        scratch: &mut Scratch,
    ) {
        let (askers, size) = (&askers[..askers.len().min(CHUNK)], game.answer_size());
        let answers = &answers[..askers.len() * size];
        // Short answers are kept below, where their games are written anyway.
        let mut digits = [0; CHUNK];
        for (turn, &asker) in side_by_side(0..askers.len(), askers.iter()) {
            let answer = &answers[turn * size..][..size];
            if G::HAS_SHORT_ANSWERS {
                digits[turn] = digit_of(game, asker, answer);
            } else {
                in_flight[asker.place()].recent_answers.keep(game, older, asker, call_of(TURNS), answer);
            }
        }
        let over = queues.waiting.len() as u16 - 1;
        let mut next = [(0, SeatRef::default()); CHUNK];
        game.take_many_turns(
            in_flight,
            askers,
            answers,
            scratch,
            #[inline(always)]
            |current: &mut Self, turn, step: Step| {
                let place = askers[turn].place();
                current.step += 1;
                current.outcome = step.outcome;
                let [seat, goes_on] = ONLY_SEAT[usize::from(step.seats.0)];
                // This is the next seat's entry if the game goes on, and `over` if it doesn't.
                let queue = over ^ (current.seats.as_ref()[usize::from(seat)].entry ^ over) & goes_on;
                next[turn] = (u32::from(queue), SeatRef::new(place, seat.into()));
                if G::HAS_SHORT_ANSWERS {
                    current.recent_answers.keep_digit(older, place, digits[turn]);
                }
            },
        );
        queues.push_turns(&next[..askers.len()]);
    }

    #[inline(always)]
    pub(super) fn ask(&mut self, place: usize, lane: usize, seats: SeatSet, queues: &mut Queues) {
        for seat in seats {
            self.waiting += 1;
            queues.push(self.seats.as_ref()[seat].entry.into(), lane, SeatRef::new(place, seat));
        }
    }

    #[inline(always)]
    fn take_answer(
        &mut self,
        game: &G,
        older: &mut OlderAnswers,
        fouls: &mut Vec<Foul>,
        asker: SeatRef,
        call: usize,
        answer: &[u8],
    ) {
        match game.answer(&mut self.state, call, asker.seat(), answer) {
            Ok(()) => {
                self.recent_answers.keep(game, older, asker, call, answer);
                self.waiting -= 1;
            }
            Err(text) => fouls.push(Foul { call, asker, text }),
        }
    }
}
