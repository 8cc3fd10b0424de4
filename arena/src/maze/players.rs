//! Players from their specifications: a strategy, and perhaps a call in which it misbehaves.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use plugin_api::Rng;
use plugin_api::maze::Choice;
use rand::Rng as _;

use super::MazeError;
use super::json::{Field, MAX_PLAYERS, Scenery};
use super::plugin::Strategy;
use super::referee::{Request, Seat};
use crate::engine::Conditions;
use crate::entries::{Entry, Pool};
use crate::games::Game;
use crate::games::maze::Maze;
use crate::text::printable;

/// As specifications spell them.
const METHODS: [&str; 3] = ["setUp", "takeTurn", "win"];

/// A strategy that may be made to misbehave.
pub(super) struct Contestant {
    pub name: String,
    strategy: Strategy,
    /// An index into [`METHODS`], and how many of its calls are left until the bad one.
    mischief: Option<(usize, usize)>,
    hangs: bool,
}

/// Why a contestant gave no answer.
pub(super) enum Failure {
    /// Its specification says that this call never returns.
    Hangs,
    /// Its specification says that this call raises an error.
    Raises,
    /// Its strategy really failed.
    Fault(String),
}

impl Contestant {
    /// From an array of specifications.
    pub fn all(specifications: Field<'_>, conditions: &Conditions) -> Result<Vec<Self>, MazeError> {
        let (mut pool, mut luck) = (Pool::default(), conditions.seed.generator("players"));
        let read = |specification: Field<'_>| {
            let length = specification.items(2..=4)?.count();
            let (name, count) = (specification.at(0), specification.at(3));
            let calls = if length == 4 {
                count.index().ok().filter(|&calls| calls > 0).ok_or_else(|| count.wrong("a count from 1"))?
            } else {
                1
            };
            Ok(Self {
                name: name.value.as_str().ok_or_else(|| name.wrong("a name"))?.to_owned(),
                mischief: (length > 2)
                    .then(|| specification.at(2).word(&METHODS))
                    .transpose()?
                    .map(|method| (method, calls)),
                hangs: length == 4,
                strategy: Strategy::load(
                    &entry(specification.at(1), &mut pool)?,
                    conditions,
                    Rng::new(luck.next_u64()),
                )?,
            })
        };
        specifications.items(0..=MAX_PLAYERS)?.map(read).collect()
    }

    pub fn call(&mut self, request: Request) -> Result<Choice, Failure> {
        let method = match request {
            Request::Setup(..) => 0,
            Request::TakeTurn(_) => 1,
            Request::Win(_) => 2,
        };
        match &mut self.mischief {
            Some((bad, 1)) if *bad == method => {
                return Err(if self.hangs { Failure::Hangs } else { Failure::Raises });
            }
            Some((bad, left)) if *bad == method => *left -= 1,
            _ => {}
        }
        self.strategy.call(request).map_err(Failure::Fault)
    }
}

/// A built-in's name, or else a plugin's path.
pub(super) fn entry(strategy: Field<'_>, pool: &mut Pool) -> Result<Entry, MazeError> {
    let unknown = || strategy.wrong("Riemann, Euclid, Scout, or the path of a plugin");
    let text = strategy.value.as_str().ok_or_else(unknown)?;
    if let Some(builtin) = Maze::INFO.builtins.iter().find(|builtin| builtin.name.eq_ignore_ascii_case(text))
    {
        return Ok(Entry::builtin(builtin));
    }
    let refused = |reason| MazeError(format!("{strategy}: {} can't play: {reason}", printable(text, 200)));
    let entry =
        pool.find_plugin(text.as_ref(), &[]).ok_or_else(unknown)?.map_err(|out| refused(out.reason))?;
    entry.unfit_for(Maze::INFO).map_or(Ok(entry), |reason| Err(refused(reason)))
}

/// A contestant on a thread of its own, so that the referee can give up on it.
pub(super) struct Timed {
    requests: Sender<Request>,
    answers: Receiver<Result<Choice, String>>,
    timeout: Duration,
}

impl Timed {
    pub fn start(mut contestant: Contestant, timeout: Duration) -> std::io::Result<Self> {
        let ((requests, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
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

impl Seat for Timed {
    fn call(&mut self, request: Request, _scenery: &Scenery) -> Result<Choice, String> {
        let answer =
            self.requests.send(request).ok().and_then(|()| self.answers.recv_timeout(self.timeout).ok());
        answer.unwrap_or_else(|| Err("gave no answer in time".into()))
    }
}
