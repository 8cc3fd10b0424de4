//! Plays Schwarzer Peter at a table in the browser. The engine runs each game, with workers for the entries,
//! and a person's seat is a guest that waits for a click.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use plugin_api::Rng;
use plugin_api::abi::peter::{PeterAnswer, PeterFields};
use rand::Rng as _;
use tokio::sync::watch;

use super::card_table::{CardTable, Wait};
use crate::engine::{Client, Conditions, Contest, Fault, GameRef, Job, Referee, Until, lineup_of};
use crate::entries::Entry;
use crate::games::peter::game::GameState;
use crate::games::peter::{DRAW, Event, Peter};
use crate::games::{Game, Outcome, Question};
use crate::tournament::Stopped;

const USUAL_TURN_TIME: Duration = Duration::from_secs(30);
/// How often a wait for a click looks whether the person's page has gone silent.
const PRESENCE_CHECK: Duration = Duration::from_millis(250);

/// One table, for any number of games.
pub struct Room {
    /// The secret of the link that everyone joins by.
    pub invitation: String,
    pub(super) game: Peter,
    table: Mutex<CardTable>,
    changed: Condvar,
    pub(super) version: watch::Sender<u64>,
}

pub(super) fn new_secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// Whether `text` has the form that [`new_secret`] gives.
pub(super) fn is_secret(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

impl Room {
    /// `bots` take the last seats. A bot takes over from a page that is silent for `patience`.
    pub fn new(game: Peter, bots: &[Entry], patience: Duration) -> Self {
        let names: Vec<&str> = bots.iter().map(|bot| bot.name.as_str()).collect();
        let table = Mutex::new(CardTable::new(game.format().seats, &names, patience, USUAL_TURN_TIME));
        Self {
            invitation: new_secret(),
            game,
            table,
            changed: Condvar::new(),
            version: watch::Sender::new(0),
        }
    }

    /// Sets how long a person has for a draw.
    pub(crate) fn set_turn_time(&self, time: Duration) {
        self.table().turn_time = time;
    }

    pub(super) fn table(&self) -> MutexGuard<'_, CardTable> {
        self.table.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Wakes the pages and the game after a change to the table.
    pub(super) fn notify(&self) {
        self.version.send_modify(|version| *version += 1);
        self.changed.notify_all();
    }

    /// Waits until the table wants a game, and plays it with `pace` between the draws.
    /// It returns a line for each seat that forfeited.
    pub(crate) fn play_game(
        self: &Arc<Self>,
        bots: &[Entry],
        conditions: &Conditions,
        number: u64,
        pace: Duration,
    ) -> Result<Vec<String>, Stopped> {
        drop(self.changed.wait_while(self.table(), |table| !table.is_starting));
        let format = self.game.format();
        let people = (0..format.seats - bots.len()).map(|seat| {
            let room = self.clone();
            let mut rng =
                Rng::new(conditions.seed.generator(&format!("hand {seat} of game {number}")).next_u64());
            Entry::guest(
                &format!("seat {seat}"),
                Box::new(move |question, answer| {
                    answer.copy_from_slice(bytemuck::bytes_of(&room.answer(question, &mut rng)));
                    Ok(())
                }),
            )
        });
        let players: Vec<Entry> = people.chain(bots.iter().cloned()).collect();
        let lineup = lineup_of(0..players.len());
        let job = Job { lineup, variants: 0..1, repetitions: number..number + 1, seatings: 0..1 };
        let mut updater = TableUpdater {
            room: self,
            job: Some(job),
            events: Vec::new(),
            shown: 0,
            pace,
            faults: Vec::new(),
        };
        let contest = Contest::new(&self.game, &players, conditions);
        let mut referee = Referee::in_contest(&self.game, &contest, players.len());
        referee.play_until(Until::Over, &mut updater).map_err(|halt| Stopped::new(halt, &contest))?;
        let table = self.table();
        let forfeit =
            |fault: &Fault| format!("{} forfeited: {}", table.seats[fault.seat].name, fault.describe());
        Ok(updater.faults.iter().map(forfeit).collect())
    }

    /// A person's hand is shuffled for them. Their draw is their click, or a random one if none comes.
    fn answer(&self, question: Question<'_>, rng: &mut Rng) -> PeterAnswer {
        let fields: PeterFields = bytemuck::pod_read_unaligned(&question.view[..size_of::<PeterFields>()]);
        let mut answer = PeterAnswer { hand: fields.hand, position: 0, drew: 0, reserved: 0 };
        rng.shuffle(&mut answer.hand[..fields.hand_sizes[question.seat].into()]);
        if question.call == DRAW {
            let at_random = rng.below(fields.hand_sizes[usize::from(fields.giver)].into());
            answer.position = self.wait_for_click(question.seat).unwrap_or(at_random) as i32;
        }
        answer
    }

    fn wait_for_click(&self, seat: usize) -> Option<usize> {
        let mut table = self.table();
        let since = Instant::now();
        table.deal.as_mut()?.wait = Some(Wait { seat, since, chosen: None });
        self.notify();
        while table.is_present(seat) && table.deal.as_ref()?.open_wait().is_some() {
            let Some(left) = table.turn_time.checked_sub(since.elapsed()) else {
                table.miss_turn(seat);
                break;
            };
            let woken = self.changed.wait_timeout(table, left.min(PRESENCE_CHECK));
            table = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        table.deal.as_mut()?.wait.take()?.chosen
    }
}

/// Shows the table each step of the engine's game.
struct TableUpdater<'a> {
    room: &'a Room,
    job: Option<Job>,
    events: Vec<Event>,
    /// How many events the table has shown. After a plugin's crash the game runs again, and they mustn't be repeated.
    shown: usize,
    pace: Duration,
    faults: Vec<Fault>,
}

impl Client<Peter> for TableUpdater<'_> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: &[Outcome], faults: &[Fault]) {
        self.faults = faults.to_vec();
    }

    fn game_begins(&mut self, _game: GameRef, _state: &GameState) {
        self.events.clear();
    }

    fn event(&mut self, _game: GameRef, event: Event) {
        self.events.push(event);
    }

    fn stepped(&mut self, _game: GameRef, state: &GameState) {
        if self.events.len() < self.shown {
            return;
        }
        let first_new_event = std::mem::replace(&mut self.shown, self.events.len());
        self.room.table().show_step(&state.circle, &self.events, first_new_event);
        self.room.notify();
        if first_new_event < self.shown {
            std::thread::sleep(self.pace);
        }
    }
}
