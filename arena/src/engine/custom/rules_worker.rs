//! One worker that holds a teacher's rules, and takes a batch of games a step further in each exchange. It starts that
//! worker, and puts each failure of the rules into words. `plugin-api/src/abi/rules.rs` has the messages.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bytemuck::Zeroable;
use plugin_api::abi::rules::{MOST_TEXT_BYTES, Message, Request, StepHead};

use super::Position;
use crate::engine::Halt;
use crate::entries::RulesFile;
use crate::games::custom::{ANY_RULES, Facts};
use crate::games::{MAX_SEATS, Options, write_value};
use crate::linux::ulimit;
use crate::runtimes;
use crate::text::shown;
use crate::worker::{self, Cause, Isolation, Launch, Layout, Limits, Meter, Prints, Reply, Stop, Worker};

const DESCRIBE: usize = 0;
const ADVANCE: usize = 1;
/// Only the pages that a reply reaches take any memory.
const LAYOUT: Layout = Layout { capacity: 1, question_size: 32 << 10, answer_size: 4 << 20 };
const MOST_REQUESTS: usize = 512;
/// Rules hold the games of all entries, so they get at least this many seconds for a step, and this many MiB.
const LEAST_SECONDS: f64 = 2.0;
const LEAST_MEMORY: u64 = 2048;
/// A game that is over is played again here. No game in flight has this slot.
const SPARE_SLOT: u32 = 0;
const REPEAT_FIX: &str = "arena check on the rules says why";

pub(super) struct Code {
    pub file: RulesFile,
    pub prints: Prints,
    pub meter: Arc<Meter>,
}

pub(super) struct Start<'a> {
    pub options: &'a Options,
    pub isolation: &'a Isolation,
    pub limits: Limits,
    pub cancel: &'a AtomicBool,
    pub clock_shift: u32,
}

/// Why rules can't go on.
#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    /// `what` begins with the file and the line, and ends with the cure. `moves` is a sentence, or empty.
    Mistake {
        what: String,
        moves: String,
    },
    /// The machine's doing, with the cure.
    System(String),
    Cancelled,
}

impl Trouble {
    pub fn message(self) -> String {
        match self {
            Self::Mistake { what, moves } => {
                format!("the rules have a mistake, which is no entry's fault: {what}. {moves}")
                    .trim_end()
                    .into()
            }
            Self::System(message) => message,
            Self::Cancelled => "interrupted".into(),
        }
    }
}

impl From<Trouble> for Halt {
    fn from(trouble: Trouble) -> Self {
        match trouble {
            Trouble::Cancelled => Self::Cancelled,
            other => Self::System(ulimit::trouble(other.message())),
        }
    }
}

impl From<io::Error> for Trouble {
    fn from(error: io::Error) -> Self {
        Self::System(ulimit::explain(&error))
    }
}

impl Code {
    /// If the problem begins with the name of something in the file, that gives the line.
    fn mistake(&self, problem: &str, moves: &str) -> Trouble {
        let name = problem.split([' ', ',']).next().unwrap_or_default();
        let bytes = self.file.bytes().unwrap_or_default();
        let line = (runtimes::of_bytes(&bytes).line_of)(&bytes, name)
            .map_or(String::new(), |line| format!(":{line}"));
        Trouble::Mistake { what: format!("{}{line}: {problem}", shown(&self.file.path)), moves: moves.into() }
    }

    /// `place` is as for [`Cause::describe`].
    fn failure(&self, stop: Stop, place: &str, moves: &str, memory_limit: u64) -> Trouble {
        match stop {
            Stop::Fault(cause, _) => match cause.machines_doing(memory_limit) {
                Some(error) => error.into(),
                None => self.mistake(&cause.describe(place), moves),
            },
            Stop::Cancelled => Trouble::Cancelled,
            Stop::System(error) => error.into(),
        }
    }
}

/// The worker, and its latest reply.
struct Line {
    code: Arc<Code>,
    worker: Worker,
    memory_limit: u64,
    reply: Vec<u8>,
}

impl Line {
    /// `len` counts the items of `body`. `moves` gives the moves of the game at an index, for a failure.
    fn exchange(
        &mut self,
        call: usize,
        len: usize,
        body: &[u8],
        moves: impl FnOnce(usize) -> String,
    ) -> Result<(), Trouble> {
        let message = Message { len: len as u64, ..Message::zeroed() };
        write_value(self.worker.questions_mut(), &message)[..body.len()].copy_from_slice(body);
        let mut reply = Reply::default();
        // A batch of the rules is short, and the referee looks for a cancellation between two.
        let answered = self.worker.exchange_in_place(call, &mut reply, &AtomicBool::new(false));
        let stop = match (answered, reply.panics.pop()) {
            (Err(stop), _) => stop,
            (Ok(()), Some(panic)) => Stop::Fault(Cause::Refused(panic.text), 0),
            (Ok(()), None) if self.worker.read_in_place(&mut self.reply) => return Ok(()),
            (Ok(()), None) => Stop::Fault(Cause::Scribbled, 0),
        };
        let (index, whereabouts) = self.worker.whereabouts();
        let place = whereabouts.filter(|text| text.starts_with("at ")).unwrap_or("in one step".into());
        Err(self.code.failure(stop, &place, &moves(index.min(len.saturating_sub(1))), self.memory_limit))
    }
}

pub(crate) struct RulesWorker {
    line: Line,
    pub(super) facts: Arc<Facts>,
    /// Whether each step is told, with the rules' sentence and picture.
    pub tells: bool,
    slots: u32,
    free_slots: Vec<u32>,
    requests: Vec<Request>,
}

impl RulesWorker {
    pub(super) fn start(code: &Arc<Code>, start: Start<'_>) -> Result<Self, Trouble> {
        let Start { options, isolation, limits, cancel, clock_shift } = start;
        let memory_limit = limits.memory_limit.max(LEAST_MEMORY);
        let time_limit = limits.time_limit.max(LEAST_SECONDS);
        let blocked_limit = limits.blocked_limit.max(LEAST_SECONDS);
        // A kept copy is named by its hash, which would fill a message.
        let stem =
            code.file.path.file_stem().filter(|&stem| *stem != *code.file.hash).map_or("rules".into(), shown);
        let launch = Launch {
            game: ANY_RULES,
            layout: LAYOUT,
            isolation,
            limits: Limits { time_limit, blocked_limit, average_limit: None, memory_limit, max_crashes: 0 },
            cancel,
            meter: Some(code.meter.clone()),
            clock_shift,
            file_name: &code.file.copy_name(&stem),
        };
        let worker = Worker::launch(worker::Code::Plugin(&code.file.snapshot, &code.prints), launch);
        let worker = worker.map_err(|stop| code.failure(stop, "while loading", "", memory_limit))?;
        let mut line = Line { code: code.clone(), worker, memory_limit, reply: Vec::new() };
        let given: String = options.iter().map(|(name, value)| format!("{name} {value}\n")).collect();
        line.exchange(DESCRIBE, given.len(), given.as_bytes(), |_| "No move had been made.".into())?;
        let facts = Facts::parse(&String::from_utf8_lossy(&line.reply))
            .map_err(|problem| code.mistake(&problem, ""))?;
        Ok(Self {
            line,
            facts: facts.into(),
            tells: false,
            slots: SPARE_SLOT,
            free_slots: Vec::new(),
            requests: Vec::new(),
        })
    }

    pub(super) fn mistake(&self, problem: &str, moves: &str) -> Trouble {
        self.line.code.mistake(problem, moves)
    }

    /// Moves the worker to the cores of the calling thread.
    pub fn follow_thread(&mut self) {
        self.line.worker.follow_thread();
    }

    /// How many requests surely have room for their replies.
    fn most_requests(&self) -> usize {
        let facts = &self.facts;
        let texts = if self.tells { 2 * MOST_TEXT_BYTES } else { 0 };
        let body = 8 * MAX_SEATS + facts.seats * facts.view.question_size(facts.most_moves);
        ((LAYOUT.answer_size - 8) / (size_of::<StepHead>() + body + texts)).min(MOST_REQUESTS)
    }

    /// Ends the step of each game at these `places`, and plays on until it is over or has a seat to ask.
    pub fn advance<T: AsMut<Position>>(
        &mut self,
        games: &mut [T],
        mut places: Vec<usize>,
    ) -> Result<(), Trouble> {
        let most = self.most_requests();
        places.retain(|&place| !self.advance_as_before(games[place].as_mut()));
        while !places.is_empty() {
            for batch in places.chunks(most) {
                self.advance_once(games, batch)?;
            }
            places.retain(|&place| games[place].as_mut().waits_for_rules());
        }
        Ok(())
    }

    /// Returns whether the game is being played again, and so needed no exchange.
    #[inline]
    fn advance_as_before(&self, game: &mut Position) -> bool {
        while let Some(reply) = game.known_replies.pop_front() {
            game.request(&self.facts, self.tells);
            game.take_reply(&self.facts, &mut &reply[..]).expect("it was checked");
            if !game.waits_for_rules() {
                return true;
            }
        }
        false
    }

    fn advance_once<T: AsMut<Position>>(&mut self, games: &mut [T], places: &[usize]) -> Result<(), Trouble> {
        self.requests.clear();
        for &place in places {
            let game = games[place].as_mut();
            if game.slot.is_none() {
                self.slots += u32::from(self.free_slots.is_empty());
                game.slot = Some(self.free_slots.pop().unwrap_or(self.slots));
            }
            self.requests.push(game.request(&self.facts, self.tells));
        }
        let moves = |index: usize| games[places[index]].as_mut().moves_in_words(usize::MAX);
        self.line.exchange(ADVANCE, places.len(), bytemuck::cast_slice(&self.requests), moves)?;
        let mut reply = &self.line.reply[..];
        for &place in places {
            let game = games[place].as_mut();
            if let Err(problem) = game.take_reply(&self.facts, &mut reply) {
                return Err(self.mistake(&problem, &game.moves_in_words(usize::MAX)));
            }
            self.free_slots.extend(game.slot.take_if(|_| game.outcome.is_some()));
        }
        Ok(())
    }

    /// Frees the slot of a game that won't be played out.
    pub(super) fn forget(&mut self, game: &mut Position) {
        self.free_slots.extend(game.slot.take());
    }

    /// Gives `first`, which is the start of the game `current`, all the replies that that has had. The rules play the game again in
    /// its own slot, which leaves it where it was. One exchange then does for a hundred steps.
    pub fn prepare_retrace(&mut self, first: &mut Position, current: &Position) -> Result<(), Trouble> {
        first.slot = current.slot;
        let mut again = current.restarted();
        let mut step = 0;
        let differs = |worker: &Self, step: usize| {
            let problem =
                format!("a game went another way when it was played again on the same dice; {REPEAT_FIX}");
            worker.mistake(&problem, &current.moves_in_words(step))
        };
        for requests in current.past_requests().chunks(self.most_requests()) {
            let moves = |index| current.moves_in_words(step + index);
            self.line.exchange(ADVANCE, requests.len(), bytemuck::cast_slice(requests), moves)?;
            let mut rest = &self.line.reply[..];
            for request in requests {
                let reply = rest;
                if !again.allows(&self.facts, request) || again.take_reply(&self.facts, &mut rest).is_err() {
                    return Err(differs(self, step));
                }
                first.known_replies.push_back(reply[..reply.len() - rest.len()].to_vec());
                step += 1;
            }
        }
        let [then, now] = [current, &again].map(|game| (game.shown().0, game.shown().1));
        if then == now { Ok(()) } else { Err(differs(self, step)) }
    }
}
