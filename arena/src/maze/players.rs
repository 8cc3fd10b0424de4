//! Makes Maze's players from their JSON specifications: a name, a strategy, and perhaps a call in which to
//! misbehave. It reads plugins from the disk, and starts threads.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use plugin_api::Rng;
use plugin_api::maze::Choice;
use rand::Rng as _;

use super::MazeError;
use super::json::{Field, MAX_PLAYERS};
use super::output::Appearance;
use super::referee::{Request, Seat};
use super::strategy::Strategy;
use crate::classroom::lookup::LookupError;
use crate::classroom::pool::Pool;
use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::Game;
use crate::games::maze::Maze;
use crate::text::printable;

/// A player's methods, as specifications spell them.
const METHODS: [&str; 3] = ["setUp", "takeTurn", "win"];

/// A strategy that may be made to misbehave.
pub(super) struct Contestant {
    pub name: String,
    strategy: Strategy,
    /// An index into [`METHODS`], and how many of its calls are left until the bad one.
    bad_call: Option<(usize, usize)>,
    /// Whether the bad call never returns, instead of raising an error.
    hangs: bool,
}

pub(super) enum Failure {
    /// Its specification says that this call never returns.
    Hangs,
    /// Its specification says that this call raises an error.
    Raises,
    /// Its strategy really failed.
    Fault(String),
}

impl Contestant {
    /// Reads an array of specifications, and loads each one's strategy.
    pub fn all(specifications: Field<'_>, conditions: &Conditions) -> Result<Vec<Self>, MazeError> {
        let mut pool = Pool::default();
        let mut seeds = conditions.seed.generator("players");
        let read = |specification: Field<'_>| {
            let length = specification.items(2..=4)?.count();
            let [name, strategy, method, count] = [0, 1, 2, 3].map(|index| specification.at(index));
            let hangs = length == 4;
            let calls = if hangs { count.index().ok().filter(|&calls| calls > 0) } else { Some(1) };
            let calls = calls.ok_or_else(|| count.must_be("a count from 1"))?;
            let name = name.value.as_str().ok_or_else(|| name.must_be("a name"))?.to_owned();
            let bad_call = if length > 2 { Some((method.word(&METHODS)?, calls)) } else { None };
            let strategy =
                Strategy::load(&entry(strategy, &mut pool)?, conditions, Rng::new(seeds.next_u64()))?;
            Ok(Self { name, strategy, bad_call, hangs })
        };
        specifications.items(0..=MAX_PLAYERS)?.map(read).collect()
    }

    pub fn call(&mut self, request: Request) -> Result<Choice, Failure> {
        let method = match request {
            Request::Setup(..) => 0,
            Request::TakeTurn(_) => 1,
            Request::Win(_) => 2,
        };
        match &mut self.bad_call {
            Some((bad, 1)) if *bad == method => {
                return Err(if self.hangs { Failure::Hangs } else { Failure::Raises });
            }
            Some((bad, left)) if *bad == method => *left -= 1,
            _ => {}
        }
        self.strategy.call(request).map_err(Failure::Fault)
    }
}

/// Finds the entry that `strategy` names: a built-in, or else the plugin at that path.
pub(super) fn entry(strategy: Field<'_>, pool: &mut Pool) -> Result<Entry, MazeError> {
    let unknown = || strategy.must_be("Riemann, Euclid, Scout, or the path of a plugin");
    let text = strategy.value.as_str().ok_or_else(unknown)?;
    if let Some(builtin) = Maze::INFO.builtins.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(text))
    {
        return Ok(Entry::builtin(builtin));
    }
    let refused = |reason| MazeError(format!("{strategy}: {} can't play: {reason}", printable(text, 200)));
    let entry = pool.look_up(text.as_ref(), &[]).map_err(|error| match error {
        LookupError::NoSuchFile => unknown(),
        LookupError::Refused(left_out) => refused(left_out.reason),
    })?;
    entry.unfit_for(Maze::INFO).map_or(Ok(entry), |reason| Err(refused(reason)))
}

/// A contestant on a thread of its own, so that the referee can give up on it.
pub(super) struct LocalSeat {
    requests: Sender<Request>,
    answers: Receiver<Result<Choice, String>>,
    timeout: Duration,
}

impl LocalSeat {
    pub fn start(mut contestant: Contestant, timeout: Duration) -> std::io::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        std::thread::Builder::new().spawn(move || {
            for request in inbox {
                let answer = match contestant.call(request) {
                    Ok(choice) => Ok(choice),
                    Err(Failure::Hangs) => continue,
                    Err(Failure::Raises) => Err("raised an error".to_owned()),
                    Err(Failure::Fault(cause)) => Err(cause),
                };
                // It fails only if the referee has given up.
                let _ = outbox.send(answer);
            }
        })?;
        Ok(Self { requests, answers, timeout })
    }
}

impl Seat for LocalSeat {
    fn call(&mut self, request: Request, _: &Appearance) -> Result<Choice, String> {
        let answer =
            self.requests.send(request).ok().and_then(|()| self.answers.recv_timeout(self.timeout).ok());
        answer.unwrap_or_else(|| Err("gave no answer in time".into()))
    }
}
