//! Keeps young games in pages of columns, and takes them all one answer further in one pass, called a *sweep*.
//!
//! Most truels are over within a few shots. A sweep reads memory in order, keeps no queues, and writes each question
//! straight into its worker's shared memory, so it is quicker than the ordinary way. But it needs every answer
//! before it can go on, and it knows nothing of faults. So `handover` turns a game that lasts, or that has trouble, into an
//! ordinary one.

use std::mem;

use plugin_api::abi::Ticket;

use super::opening::{OPENING_GAMES, Opening};
use super::page::{Ended, Entered, Leaver, Outboxes, Page, Rows};
use crate::engine::link::Link;
use crate::games::{Game, write_value};
use crate::linux::memory;
use crate::worker::ENTER;

/// The questions that a sweep has written for one entry, and that it has yet to answer.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Written {
    pub enters: usize,
    pub turns: usize,
}

pub(super) struct YoungGames<G: Game> {
    /// Each has a box of its own, or the list would need twice the memory for a moment to grow.
    pages: Vec<Box<Page>>,
    /// For each page, the rows that have a game.
    filled: Vec<u64>,
    /// The openings that the next sweep asks to enter, and those that the last one asked.
    pub waiting: Vec<Opening<G>>,
    pub entering: Vec<Opening<G>>,
    /// By entry.
    pub written: Vec<Written>,
    /// The short answers, with room for `capacity` of each entry's.
    answers: Vec<u8>,
    capacity: usize,
    /// What the last sweep has left for the referee to do.
    pub ended: Vec<Ended>,
    pub grown: Vec<Leaver<G>>,
    /// How many games there are in the rows and the openings.
    pub games: usize,
}

impl<G: Game> YoungGames<G> {
    /// A worker takes at most `capacity` questions at a time.
    pub fn new(entries: usize, capacity: usize) -> Self {
        let (pages, filled, waiting, entering, answers, ended, grown) = Default::default();
        let written = vec![Written::default(); entries];
        Self { pages, filled, waiting, entering, written, answers, capacity, ended, grown, games: 0 }
    }

    /// Takes the last sweep's answers, and writes the next questions at the start of each worker's batch.
    pub fn sweep(&mut self, game: &G, links: &mut [Option<Link>]) {
        if self.answers.is_empty() {
            self.answers = vec![0; links.len() * self.capacity];
        }
        let (questions, free_slots) =
            links.iter_mut().map(|link| link.as_mut().map(Link::lend).unwrap_or_default()).unzip();
        let turns = vec![0; self.written.len()];
        let mut outboxes = Outboxes { questions, turns, free_slots, capacity: self.capacity as u32 };
        write_enters(game, &self.waiting, &mut outboxes.questions, &mut self.written);

        let mut entered = Entered { openings: &self.entering, next: 0 };
        let mut number = 0;
        while number < self.pages.len() || !entered.openings.is_empty() {
            if number == self.pages.len() {
                self.pages.push(Page::new());
                self.filled.push(0);
            }
            let next = self.pages.get(number + 1).map_or(std::ptr::null(), |next| &raw const **next);
            let (page, filled) = (&mut *self.pages[number], &mut self.filled[number]);
            if *filled != 0 {
                let leaving = page.take_answers(game, &self.answers) & *filled;
                *filled ^= leaving;
                self.games -= leaving.count_ones() as usize;
                page.let_go(game, leaving, &mut outboxes.free_slots, &mut self.ended, &mut self.grown);
            }
            *filled |= page.fill(game, !*filled, &mut entered);
            page.write_turns(game, *filled, &mut outboxes, next);
            number += 1;
        }
        mem::swap(&mut self.waiting, &mut self.entering);
        self.waiting.clear();

        let Outboxes { turns, free_slots, .. } = outboxes;
        for (entry, (link, free_slots)) in links.iter_mut().zip(free_slots).enumerate() {
            self.written[entry].turns = turns[entry] as usize;
            if let Some(link) = link {
                link.take_back(free_slots);
            }
        }
    }

    /// Keeps an entry's answers to the questions that were written for it, with which these `answers` begin.
    #[inline(never)]
    pub fn take_answers(&mut self, game: &G, entry: usize, answers: &[u8]) {
        let (Written { enters, turns }, size) = (mem::take(&mut self.written[entry]), game.answer_size());
        let (answers, kept) =
            (&answers[enters * size..][..turns * size], &mut self.answers[entry * self.capacity..][..turns]);
        for turn in 0..turns {
            kept[turn] = game.shorten(&answers[turn * size..][..size]);
        }
    }

    /// Empties the rows. An answer that has come since the last sweep is part of its game's history.
    #[cold]
    pub fn take_rows(&mut self, game: &G) -> Vec<Leaver<G>> {
        let mut leavers = Vec::new();
        for (page, filled) in self.pages.iter().zip(&mut self.filled) {
            for row in Rows(mem::take(filled)) {
                let (mut leaver, place) = (page.leaver(game, row), page.places[row] as usize);
                if self.written[place / self.capacity].turns == 0 {
                    leaver.history = leaver.history << 2 | u32::from(self.answers[place]);
                    leaver.answers += 1;
                }
                leavers.push(leaver);
            }
        }
        leavers
    }
}

#[inline(never)]
fn write_enters<G: Game>(game: &G, openings: &[Opening<G>], room: &mut [&mut [u8]], written: &mut [Written]) {
    let size = size_of::<Ticket>() + game.view_size();
    for opening in openings {
        memory::prefetch(std::ptr::from_ref(opening).wrapping_add(4));
        let seatings = &game.format().seatings[opening.seating.into()..][..opening.len()];
        let deal = opening.deal(game);
        for member in 0..game.seats() {
            let entry = usize::from(opening.members.as_ref()[member].entry);
            let questions;
            (questions, room[entry]) = mem::take(&mut room[entry]).split_at_mut(size * seatings.len());
            written[entry].enters += seatings.len();
            for number in 0..seatings.len() {
                memory::prefetch(questions.as_ptr().wrapping_add((number + OPENING_GAMES) * size));
                let mut seat = 0;
                for other in 1..game.seats() {
                    seat += other * usize::from(usize::from(seatings[number][other]) == member);
                }
                let view = write_value(
                    &mut questions[number * size..][..size],
                    &opening.seat_of(member, number).ticket(seat, 0),
                );
                game.view(&opening.state(game, &deal, number), ENTER, seat, view);
            }
        }
    }
}
