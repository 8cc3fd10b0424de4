//! A Schwarzer Peter table: who sits where, and how far the game is. It reads the clock to tell who is away.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

use crate::games::SeatSet;
use crate::games::peter::{Circle, Event};

/// Someone who lets this many turns in a row run out counts as having left, so that the others wait no more.
const MOST_MISSED_TURNS: u8 = 2;
/// How many of those who have lost their seats can be told so.
const MOST_FORMER_SECRETS: usize = 1024;

pub(super) struct Person {
    /// Whoever knows it has this seat.
    secret: String,
    /// When their page last asked, or `None` once they have left.
    last_seen: Option<Instant>,
    /// How many of their turns in a row have run out.
    missed_turns: u8,
}

pub(super) enum Occupant {
    Nobody,
    /// An entry from the command line, which keeps its seat.
    Entry,
    /// A bot in a seat that nobody took. A person can take the seat between games.
    Bot,
    Person(Person),
}

pub(super) struct Seat {
    pub name: String,
    pub occupant: Occupant,
}

/// Whom a page is drawn for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visitor {
    Seated(usize),
    /// They were away, and someone else took their seat.
    Unseated,
    Onlooker,
}

impl Visitor {
    pub fn seat(self) -> Option<usize> {
        if let Self::Seated(seat) = self { Some(seat) } else { None }
    }
}

/// Someone who was dealt a hand. Their seat may be another's by now.
pub(super) struct Player {
    pub name: String,
    pub is_person: bool,
}

/// The game waits for a person's click.
pub(super) struct Wait {
    pub seat: usize,
    pub since: Instant,
    /// The position of the card that they clicked.
    pub chosen: Option<usize>,
}

/// A game so far.
pub(super) struct Deal {
    pub players: Vec<Player>,
    pub circle: Circle,
    pub events: Vec<Event>,
    /// Where the latest step's events start.
    pub first_new_event: usize,
    /// The turns whose time ran out.
    pub missed_turns: Vec<usize>,
    /// Seats that were taken over after it ended.
    pub newcomers: SeatSet,
    pub wait: Option<Wait>,
}

impl Deal {
    /// Tells one turn from the next, so that a second click isn't taken for another turn's. It is also the index that
    /// the turn's draw will have among the events.
    pub fn turn(&self) -> usize {
        self.events.len()
    }

    pub fn losers(&self) -> Option<SeatSet> {
        if let Some(Event::Over(_, losers)) = self.events.last() { Some(*losers) } else { None }
    }

    /// The wait for a click, if none has come yet.
    pub fn open_wait(&self) -> Option<&Wait> {
        self.wait.as_ref().filter(|wait| wait.chosen.is_none())
    }
}

pub(super) struct CardTable {
    pub seats: Vec<Seat>,
    pub deal: Option<Deal>,
    /// Whether a game was asked for and has not been dealt yet.
    pub is_starting: bool,
    /// How long a page may be silent before a bot takes over.
    patience: Duration,
    /// How long a person has for a draw.
    pub turn_time: Duration,
    /// The secrets of those whose seats were taken, with the newest last.
    former_secrets: VecDeque<String>,
}

impl CardTable {
    /// `entries` are the names of those who take the last seats.
    pub fn new(seats: usize, entries: &[&str], patience: Duration, turn_time: Duration) -> Self {
        let free = (entries.len()..seats).map(|_| Seat { name: String::new(), occupant: Occupant::Nobody });
        let mut table = Self {
            seats: free.collect(),
            deal: None,
            is_starting: false,
            patience,
            turn_time,
            former_secrets: VecDeque::new(),
        };
        for name in entries {
            table.seats.push(Seat { name: table.unused_name(name), occupant: Occupant::Entry });
        }
        table
    }

    /// `wanted`, with a number after it if someone at the table is called that.
    fn unused_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while self.has_name(&name) {
            number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }

    /// Whether someone at the table has this name, or one that reads the same.
    pub fn has_name(&self, name: &str) -> bool {
        let plain = |name: &str| {
            let name = name.nfkc().collect::<String>().to_lowercase();
            name.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        self.seats.iter().any(|seat| plain(&seat.name) == plain(name))
    }

    fn person(&self, seat: usize) -> Option<&Person> {
        if let Occupant::Person(person) = &self.seats[seat].occupant { Some(person) } else { None }
    }

    fn person_mut(&mut self, seat: usize) -> Option<&mut Person> {
        if let Occupant::Person(person) = &mut self.seats[seat].occupant { Some(person) } else { None }
    }

    /// Who has this secret, if it is or was a seat's.
    pub fn holder_of(&self, secret: &str) -> Option<Visitor> {
        let seat =
            (0..self.seats.len()).find(|&seat| self.person(seat).is_some_and(|own| own.secret == secret));
        let was_seated = || self.former_secrets.iter().any(|former| former == secret);
        seat.map(Visitor::Seated).or_else(|| was_seated().then_some(Visitor::Unseated))
    }

    /// Whether a person is at this seat.
    pub fn is_present(&self, seat: usize) -> bool {
        self.person(seat)
            .and_then(|person| person.last_seen)
            .is_some_and(|seen| seen.elapsed() < self.patience)
    }

    /// Whether the person at this seat counts as having left because their turns ran out.
    pub fn has_idled(&self, seat: usize) -> bool {
        self.person(seat).is_some_and(|person| person.missed_turns >= MOST_MISSED_TURNS)
    }

    /// Records that the person at this seat is here, or has left.
    pub fn set_present(&mut self, seat: usize, is_present: bool) {
        if let Some(person) = self.person_mut(seat) {
            person.last_seen = is_present.then(Instant::now);
            person.missed_turns = 0;
        }
    }

    /// Records that this seat's page has asked for news. The page of someone who has left goes on asking, and that
    /// doesn't bring them back.
    pub fn hear_from(&mut self, seat: usize) {
        if let Some(Person { last_seen: Some(seen), .. }) = self.person_mut(seat) {
            *seen = Instant::now();
        }
    }

    /// Records that the time for this seat's draw has run out.
    pub fn miss_turn(&mut self, seat: usize) {
        if let Some(deal) = &mut self.deal {
            deal.missed_turns.push(deal.turn());
        }
        if let Some(person) = self.person_mut(seat) {
            person.missed_turns += 1;
            person.last_seen.take_if(|_| person.missed_turns >= MOST_MISSED_TURNS);
        }
    }

    pub fn is_between_games(&self) -> bool {
        !self.is_starting && self.deal.as_ref().is_none_or(|deal| deal.losers().is_some())
    }

    /// The seat that a newcomer would get between games: one that no person has, then one that was left, then one whose
    /// turns ran out, and then the one that has been silent for longest.
    pub fn free_seat(&self) -> Option<usize> {
        (0..self.seats.len())
            .filter(|&seat| !self.is_present(seat) && !matches!(self.seats[seat].occupant, Occupant::Entry))
            .min_by_key(|&seat| self.person(seat).map(|person| (person.last_seen, person.missed_turns)))
    }

    /// Gives a person a free seat. The first game starts when the last one is taken, if nobody is away.
    pub fn sit_down(&mut self, seat: usize, name: &str, secret: String) {
        let free = Seat { name: String::new(), occupant: Occupant::Nobody };
        self.former_secrets.retain(|former| *former != secret);
        if let Occupant::Person(former) = std::mem::replace(&mut self.seats[seat], free).occupant {
            if self.former_secrets.len() == MOST_FORMER_SECRETS {
                self.former_secrets.pop_front();
            }
            self.former_secrets.push_back(former.secret);
        }
        let name = if name.is_empty() { &format!("Player {}", seat + 1) } else { name };
        let person = Person { secret, last_seen: Some(Instant::now()), missed_turns: 0 };
        self.seats[seat] = Seat { name: self.unused_name(name), occupant: Occupant::Person(person) };
        match &mut self.deal {
            Some(deal) => deal.newcomers.0 |= 1 << seat,
            None => self.is_starting = self.free_seat().is_none(),
        }
    }

    /// Fills the free seats with bots, and asks for a game.
    pub fn start(&mut self) {
        for seat in 0..self.seats.len() {
            if matches!(self.seats[seat].occupant, Occupant::Nobody) {
                let name = self.unused_name(&format!("Bot {}", seat + 1));
                self.seats[seat] = Seat { name, occupant: Occupant::Bot };
            }
        }
        self.deal = None;
        self.is_starting = true;
    }

    /// Takes in a step of the game. `events` are all since the deal.
    pub fn show_step(&mut self, circle: &Circle, events: &[Event], first_new_event: usize) {
        let players = self.seats.iter().map(|seat| Player {
            name: seat.name.clone(),
            is_person: matches!(seat.occupant, Occupant::Person(_)),
        });
        self.deal = Some(Deal {
            players: players.collect(),
            circle: circle.clone(),
            events: events.to_vec(),
            first_new_event,
            missed_turns: self.deal.take().map(|deal| deal.missed_turns).unwrap_or_default(),
            newcomers: SeatSet::default(),
            wait: None,
        });
        self.is_starting = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seat_that_was_left_goes_before_one_whose_page_is_only_silent() {
        let mut table = CardTable::new(3, &[], Duration::ZERO, Duration::ZERO);
        (0..3).for_each(|seat| table.sit_down(seat, "", seat.to_string()));
        (0..MOST_MISSED_TURNS).for_each(|_| table.miss_turn(1));
        assert_eq!(table.free_seat(), Some(1));
        table.set_present(2, false);
        assert_eq!(table.free_seat(), Some(2));
    }
}
