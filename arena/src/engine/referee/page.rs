//! A page of young games, and the loops that a sweep runs over it. It touches nothing.

use multiversion::multiversion;
use plugin_api::abi::Ticket;

use super::in_flight::Seat;
use super::opening::Opening;
use crate::games::{Columns, Game, Outcome, ROWS, Turn, write_value};
use crate::linux::memory;

/// A row has room for so many seats, and for so many short answers.
const MOST_SEATS: usize = 3;
const MOST_ANSWERS: usize = u32::BITS as usize / 2;

#[repr(C, align(64))]
pub(super) struct Page {
    /// Where each row's next answer will be, among all entries' short answers.
    pub places: [u32; ROWS],
    turns: [Turn; ROWS],
    /// The answers so far, the latest in the lowest bits.
    histories: [u32; ROWS],
    /// The number of those answers, and from bit 16 the number of the step.
    counts: [u32; ROWS],
    columns: Columns,
    /// By seat: its generator, and its entry and its slot.
    generators: [[u64; ROWS]; MOST_SEATS],
    players: [[[u16; 2]; ROWS]; MOST_SEATS],
    /// Each game's job, and its number there.
    games: [(u32, u16); ROWS],
}

/// All that it takes to make an ordinary game of a young one.
pub(super) struct Leaver<G: Game> {
    pub seats: G::PerSeat<Seat>,
    pub job: u32,
    pub game: u16,
    /// Two bits for each of its `answers`, the latest lowest.
    pub history: u32,
    pub answers: usize,
}

/// A game that is over.
pub(super) struct Ended {
    pub job: u32,
    pub game: u16,
    pub outcome: Outcome,
}

/// What a sweep has borrowed of the links, by entry.
pub(super) struct Outboxes<'a> {
    /// The room for the questions that follow those that enter.
    pub questions: Vec<&'a mut [u8]>,
    /// How many of those are written.
    pub turns: Vec<u32>,
    pub free_slots: Vec<Vec<u16>>,
    /// The room for each entry's short answers.
    pub capacity: u32,
}

/// The games that have been entered, and have no row yet.
pub(super) struct Entered<'a, G: Game> {
    pub openings: &'a [Opening<G>],
    /// The first opening's next game.
    pub next: usize,
}

impl Page {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            places: [0; ROWS],
            turns: [Turn::default(); ROWS],
            histories: [0; ROWS],
            counts: [0; ROWS],
            columns: [0; size_of::<Columns>() / 8],
            generators: [[0; ROWS]; MOST_SEATS],
            players: [[[0; 2]; ROWS]; MOST_SEATS],
            games: [(0, 0); ROWS],
        })
    }

    /// Returns the rows whose games are over, or too old to stay.
    #[inline(never)]
    pub fn take_answers<G: Game>(&mut self, game: &G, answers: &[u8]) -> u64 {
        let mut own = [0; ROWS];
        for row in 0..ROWS {
            own[row] = answers[self.places[row] as usize].into();
        }
        game.play_rows(&mut self.columns, &own, &mut self.turns);
        count_answers(
            &mut self.histories,
            &mut self.counts,
            &own,
            &self.turns,
            game.answers_in_columns().min(MOST_ANSWERS) as u16,
        )
    }

    /// Sorts the games of these rows into those that have `ended`, whose slots it frees, and the others.
    #[inline(never)]
    pub fn let_go<G: Game>(
        &self,
        game: &G,
        rows: u64,
        free_slots: &mut [Vec<u16>],
        ended: &mut Vec<Ended>,
        grown: &mut Vec<Leaver<G>>,
    ) {
        for row in Rows(rows) {
            if !self.turns[row].has(Turn::ENDS_GAME) {
                grown.push(self.leaver(game, row));
                continue;
            }
            for seat in 0..game.seats() {
                let Seat { entry, slot, .. } = self.seat(row, seat);
                free_slots[usize::from(entry)].push(slot);
            }
            let ((job, game), (winners, ending)) = (self.games[row], self.turns[row].winners_and_ending());
            ended.push(Ended { job, game, outcome: Outcome { winners, ending } });
        }
    }

    pub fn leaver<G: Game>(&self, game: &G, row: usize) -> Leaver<G> {
        let mut seats = G::PerSeat::default();
        for seat in 0..game.seats() {
            seats.as_mut()[seat] = self.seat(row, seat);
        }
        let (job, game) = self.games[row];
        let answers = usize::from(self.counts[row] as u16);
        Leaver { seats, job, game, history: self.histories[row], answers }
    }

    #[inline(always)]
    fn seat(&self, row: usize, seat: usize) -> Seat {
        let [entry, slot] = self.players[seat][row];
        Seat { rng: self.generators[seat][row], entry, slot }
    }

    /// Puts games in these empty rows while there are any, and returns the rows that it has filled.
    #[inline(never)]
    pub fn fill<G: Game>(&mut self, game: &G, empty: u64, entered: &mut Entered<'_, G>) -> u64 {
        let mut rows = Rows(empty);
        while let Some(opening) = entered.openings.first() {
            memory::prefetch(std::ptr::from_ref(opening).wrapping_add(4));
            let deal = opening.deal(game);
            for number in entered.next..opening.len() {
                let Some(row) = rows.next() else {
                    entered.next = number;
                    return empty;
                };
                self.turns[row] = game.begin_row(&mut self.columns, row, &opening.state(game, &deal, number));
                let members = &game.format().seatings[usize::from(opening.seating) + number];
                for seat in 0..game.seats() {
                    let Seat { rng, entry, slot } = opening.seat_of(members[seat].into(), number);
                    (self.generators[seat][row], self.players[seat][row]) = (rng, [entry, slot]);
                }
                self.games[row] = (opening.job, opening.game + number as u16);
                self.counts[row] = 1 << 16;
            }
            *entered = Entered { openings: &entered.openings[1..], next: 0 };
        }
        empty ^ rows.0
    }

    /// Writes the next question of each of these rows. Meanwhile it fetches the `next` page into the cache, since a
    /// processor can't follow so many columns by itself.
    #[inline(never)]
    pub fn write_turns<G: Game>(
        &mut self,
        game: &G,
        rows: u64,
        outboxes: &mut Outboxes<'_>,
        next: *const Self,
    ) {
        let mut next = next.cast::<[u8; 128]>();
        let size = size_of::<Ticket>() + game.view_size();
        let (counts, capacity) = (&mut outboxes.turns[..], outboxes.capacity);
        let room = &mut outboxes.questions[..counts.len()];
        for row in Rows(rows) {
            memory::prefetch(next);
            next = next.wrapping_add(1);
            let seat = self.turns[row].seat();
            let player = self.seat(row, seat);
            let entry = usize::from(player.entry);
            let number = counts[entry];
            let start = number as usize * size;
            let question = &mut room[entry][start..start + size];
            counts[entry] = number + 1;
            self.places[row] = entry as u32 * capacity + number;
            memory::prefetch(question.as_ptr().wrapping_add(2 * size));
            let view = write_value(question, &player.ticket(seat, (self.counts[row] >> 16) as u16));
            game.view_row(&self.columns, row, view);
        }
    }
}

/// Adds an answer to each row, and returns the rows that are over or have had the `most`.
#[multiversion(targets("x86_64+avx2"))]
fn count_answers(
    histories: &mut [u32; ROWS],
    counts: &mut [u32; ROWS],
    answers: &[u32; ROWS],
    turns: &[Turn; ROWS],
    most: u16,
) -> u64 {
    let mut leaving = [0u32; 2];
    for half in 0..2 {
        for bit in 0..ROWS / 2 {
            let row = half * ROWS / 2 + bit;
            histories[row] = histories[row] << 2 | answers[row];
            counts[row] = counts[row].wrapping_add(1 | u32::from(turns[row].has(Turn::ENDS_STEP)) << 16);
            leaving[half] |=
                u32::from(turns[row].has(Turn::ENDS_GAME) | (counts[row] & 0xffff == u32::from(most))) << bit;
        }
    }
    u64::from(leaving[0]) | u64::from(leaving[1]) << 32
}

/// A set of a page's rows.
pub(super) struct Rows(pub u64);

impl Iterator for Rows {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize % ROWS)
    }
}
