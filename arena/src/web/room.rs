//! A table in the browser. The engine plays the game, and each person's seat is a guest that waits for a click.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hyper::StatusCode;
use minijinja::context;
use plugin_api::Rng;
use plugin_api::abi::peter::{PeterAnswer, PeterFields};
use rand::Rng as _;
use tokio::sync::watch;

use super::http::{Answer, NOT_FOUND, Site};
use super::table::{Deal, Seat, Sitter, Table};
use crate::engine::{Client, Conditions, Fault, GameRef, Halt, Job, Referee, Stage};
use crate::entries::Entry;
use crate::games::peter::{self, DRAW, Event, Peter};
use crate::games::{Game, Outcome, Question};
use crate::report::page::render;
use crate::text::printable;
use crate::tournament::{Culprit, RunError};

const NAME_CHARACTERS: usize = 40;

/// One table, for any number of games.
pub struct Room {
    /// The secret of the link that everyone joins by.
    pub invitation: String,
    game: Peter,
    table: Mutex<Table>,
    clicked: Condvar,
    version: watch::Sender<u64>,
}

fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

impl Room {
    /// `bots` take the last seats. A bot takes over from a page that is silent for `patience`.
    pub fn new(game: Peter, bots: &[Entry], patience: Duration) -> Self {
        let free =
            (bots.len()..game.format().seats).map(|_| Seat { name: String::new(), sitter: Sitter::Nobody });
        let seats =
            free.chain(bots.iter().map(|bot| Seat { name: bot.name.clone(), sitter: Sitter::Bot })).collect();
        let table = Mutex::new(Table { seats, deal: None, wants_a_deal: false, patience });
        Self { invitation: secret(), game, table, clicked: Condvar::new(), version: watch::Sender::new(0) }
    }

    fn table(&self) -> MutexGuard<'_, Table> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self) {
        self.version.send_modify(|version| *version += 1);
        self.clicked.notify_all();
    }

    /// Waits until the table wants a game, and plays it with `pace` between the draws. It returns the seats' faults.
    pub fn play(
        self: &Arc<Self>,
        bots: &[Entry],
        conditions: &Conditions,
        number: u64,
        pace: Duration,
    ) -> Result<Result<Vec<String>, Culprit>, RunError> {
        drop(self.clicked.wait_while(self.table(), |table| !table.wants_a_deal));
        let (format, cancel) = (self.game.format(), AtomicBool::new(false));
        let people = (0..format.seats - bots.len()).map(|seat| {
            let (room, mut rng) = (
                self.clone(),
                Rng::new(conditions.seed.generator(&format!("hand {seat} of game {number}")).next_u64()),
            );
            Entry::guest(
                &format!("seat {seat}"),
                Box::new(move |question, answer| {
                    answer.copy_from_slice(bytemuck::bytes_of(&room.answer(question, &mut rng)));
                    Ok(())
                }),
            )
        });
        let cast: Vec<Entry> = people.chain(bots.iter().cloned()).collect();
        let lineup = std::array::from_fn(|seat| if seat < cast.len() { seat as u16 } else { 0 });
        let job = Job { lineup, variants: 0..1, repetitions: number..number + 1, seatings: 0..1 };
        let mut dealer =
            Dealer { room: self, job: Some(job), events: Vec::new(), shown: 0, pace, faults: Vec::new() };
        match Referee::new(&Stage::new(&self.game, &cast, conditions, &cancel), cast.len()).play(&mut dealer)
        {
            Ok(()) => Ok(Ok(dealer
                .faults
                .iter()
                .map(|fault| format!("{} forfeited: {}", cast[fault.seat].name, fault.describe()))
                .collect())),
            Err(Halt::Verdict(verdict)) => Ok(Err(Culprit::new(verdict, &cast, format))),
            Err(halt) => Err(halt.into()),
        }
    }

    /// A person's hand is shuffled for them. Their draw is their click, or a random one if they are away.
    fn answer(&self, question: Question<'_>, rng: &mut Rng) -> PeterAnswer {
        let fields: PeterFields = bytemuck::pod_read_unaligned(&question.view[..size_of::<PeterFields>()]);
        let mut answer = PeterAnswer { hand: fields.hand, position: 0, drew: 0, reserved: 0 };
        rng.shuffle(&mut answer.hand[..fields.hand_sizes[question.seat].into()]);
        if question.call == DRAW {
            let by_lot = rng.below(fields.hand_sizes[usize::from(fields.giver)].into());
            answer.position = self.click(question.seat).unwrap_or(by_lot) as i32;
        }
        answer
    }

    fn click(&self, seat: usize) -> Option<usize> {
        let mut table = self.table();
        table.deal.as_mut()?.awaited = Some(seat);
        self.announce();
        while table.is_attended(seat) && table.deal.as_ref()?.chosen.is_none() {
            table = self
                .clicked
                .wait_timeout(table, Duration::from_millis(250))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        let deal = table.deal.as_mut()?;
        deal.awaited = None;
        deal.chosen.take()
    }

    fn join(&self, table: &mut Table, name: &str) -> Answer {
        let (seat, secret) =
            (table.vacancy().ok_or((StatusCode::CONFLICT, "Every seat is taken. You can watch."))?, secret());
        let mut name = Some(printable(name.trim(), NAME_CHARACTERS))
            .filter(|name| !name.is_empty())
            .unwrap_or(format!("Player {}", seat + 1));
        if table.seats.iter().any(|other| other.name == name) {
            name = format!("{name} {}", seat + 1);
        }
        table.seats[seat] = Seat { name, sitter: Sitter::Person(secret.clone(), Some(Instant::now())) };
        // The last game's hand and story were someone else's.
        if let Some(deal) = &mut table.deal {
            deal.newcomers.0 |= 1 << seat;
        }
        table.wants_a_deal =
            table.deal.is_none() && table.seats.iter().all(|seat| !matches!(seat.sitter, Sitter::Nobody));
        Ok(format!("/{secret}/").into())
    }
}

impl Site for Room {
    fn version(&self) -> &watch::Sender<u64> {
        &self.version
    }

    fn get(&self, path: &[&str]) -> Answer {
        let (&secret, rest) = path.split_first().ok_or(NOT_FOUND)?;
        let mut table = self.table();
        let seat = table.seat_of(secret);
        match (rest, seat) {
            (_, None) if secret != self.invitation => return Err(NOT_FOUND),
            // Someone who has left comes back by opening their page, and not by its last question.
            ([], Some(seat)) => {
                table.seats[seat].sitter = Sitter::Person(secret.to_owned(), Some(Instant::now()))
            }
            (_, Some(seat)) => {
                if let Sitter::Person(_, Some(seen)) = &mut table.seats[seat].sitter {
                    *seen = Instant::now();
                }
            }
            _ => {}
        }
        match rest {
            [] => Ok(render("live.html", context! { heading => Peter::INFO.title, kind => "room" }).into()),
            ["now"] => Ok(table.draw(&self.game, seat).into()),
            _ => Err(NOT_FOUND),
        }
    }

    fn post(&self, path: &[&str], body: &str) -> Answer {
        let (&secret, rest) = path.split_first().ok_or(NOT_FOUND)?;
        let table = &mut *self.table();
        let answer = match (rest, table.seat_of(secret)) {
            (["join"], None) if secret == self.invitation => self.join(table, body)?,
            (["deal"], Some(own)) if table.is_between_games() => {
                table.seats[own].sitter = Sitter::Person(secret.to_owned(), Some(Instant::now()));
                for (seat, free) in table
                    .seats
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, seat)| matches!(seat.sitter, Sitter::Nobody))
                {
                    *free = Seat { name: format!("Bot {}", seat + 1), sitter: Sitter::Filler };
                }
                (table.deal, table.wants_a_deal) = (None, true);
                Default::default()
            }
            (["deal"], Some(_)) => return Err((StatusCode::CONFLICT, "A game is under way.")),
            ([change @ ("leave" | "return")], Some(seat)) => {
                table.seats[seat].sitter =
                    Sitter::Person(secret.to_owned(), (*change == "return").then(Instant::now));
                Default::default()
            }
            (["draw", turn, position], Some(seat)) => {
                let deal = table.deal.as_mut().filter(|deal| {
                    deal.awaited == Some(seat) && deal.chosen.is_none() && turn.parse() == Ok(deal.turn())
                });
                let deal = deal.ok_or((StatusCode::CONFLICT, "It isn't your turn."))?;
                let position = position
                    .parse()
                    .ok()
                    .filter(|&position| position < deal.circle.hands()[deal.circle.giver()].len());
                deal.chosen = Some(position.ok_or((StatusCode::CONFLICT, "There is no such card."))?);
                Default::default()
            }
            _ => return Err(NOT_FOUND),
        };
        self.announce();
        Ok(answer)
    }
}

/// Shows the table each step of the engine's game.
struct Dealer<'a> {
    room: &'a Room,
    job: Option<Job>,
    events: Vec<Event>,
    /// After a plugin's crash the game runs again, and these events mustn't be shown twice.
    shown: usize,
    pace: Duration,
    faults: Vec<Fault>,
}

impl Client<Peter> for Dealer<'_> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: &[Outcome], faults: &[Fault]) {
        self.faults = faults.to_vec();
    }

    fn game_begins(&mut self, _game: GameRef, _state: &peter::Table) {
        self.events.clear();
    }

    fn event(&mut self, _game: GameRef, event: Event) {
        self.events.push(event);
    }

    fn stepped(&mut self, _game: GameRef, state: &peter::Table) {
        if self.events.len() < self.shown {
            return;
        }
        let (mut table, fresh) = (self.room.table(), std::mem::replace(&mut self.shown, self.events.len()));
        table.deal = Some(Deal {
            circle: state.circle.clone(),
            events: self.events.clone(),
            fresh,
            newcomers: Default::default(),
            awaited: None,
            chosen: None,
        });
        table.wants_a_deal = false;
        drop(table);
        self.room.announce();
        if fresh < self.shown {
            std::thread::sleep(self.pace);
        }
    }
}
