//! Asks a Maze strategy one call at a time, through a worker. For a plugin, that starts a process.

use std::sync::atomic::AtomicBool;

use plugin_api::Rng;
use plugin_api::abi::Ticket;
use plugin_api::abi::maze::MazeAnswer;
use plugin_api::maze::{Choice, Coordinate, MAX_SIDE, MazeState};

use super::MazeError;
use super::referee::Request;
use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::maze::{self, Maze};
use crate::games::{Game, MAX_SEATS, write_value};
use crate::linux::ulimit;
use crate::worker::{LANES, Layout, Reply, Stop, Worker};

static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

pub(super) struct Strategy {
    worker: Worker,
    memory_limit: u64,
    /// Each call, as the strategy's author knows it.
    calls: Vec<String>,
    rng: Rng,
    /// The latest state and goal. There are none before the first `setup`.
    known: Option<(MazeState, Coordinate)>,
}

impl Strategy {
    pub fn load(entry: &Entry, conditions: &Conditions, rng: Rng) -> Result<Self, MazeError> {
        let question_size = size_of::<Ticket>() + maze::view_size(MAX_SIDE * MAX_SIDE);
        let layout = Layout { capacity: MAX_SEATS, question_size, answer_size: size_of::<MazeAnswer>() };
        let Conditions { isolation, limits, .. } = conditions;
        let worker = Worker::start(entry.code(), Maze::INFO, layout, isolation, *limits, &NEVER_CANCELLED);
        let worker = worker.map_err(|stop| {
            MazeError(format!(
                "{} can't play: {}",
                entry.label(),
                describe(stop, "while loading", limits.memory_limit)
            ))
        })?;
        let calls = Maze::INFO.calls.iter().map(|call| entry.method_name(call)).collect();
        Ok(Self { worker, calls, memory_limit: limits.memory_limit, rng, known: None })
    }

    /// After an error it must not be called again.
    pub fn call(&mut self, request: Request) -> Result<Choice, String> {
        let won = matches!(request, Request::Win(true));
        let (lane, state, goal) = match (request, self.known.take()) {
            (Request::Setup(Some(state), goal), _) => (maze::START, state, goal),
            (_, None) => return Err("was called before its first setup".into()),
            (Request::Setup(None, goal), Some((state, _))) => (maze::NEXT_GOAL, state, goal),
            (Request::TakeTurn(state), Some((_, goal))) => (maze::TAKE_TURN, state, goal),
            (Request::Win(_), Some((state, goal))) => (maze::WIN, state, goal),
        };
        let ticket = Ticket { slot: 0, seat: 0, rng: self.rng.next_u64() };
        let view = write_value(self.worker.questions_mut(), &ticket);
        maze::write_view(&state, goal, won, view);
        self.known = Some((state, goal));

        let mut reply = Reply::default();
        let place = format!("in {}", self.calls[lane]);
        let counts: [usize; LANES] = std::array::from_fn(|other| (other == lane).into());
        self.worker
            .exchange(counts, &mut reply, &NEVER_CANCELLED)
            .map_err(|stop| describe(stop, &place, self.memory_limit))?;
        match reply.panics.pop() {
            Some(panic) => Err(format!("{} ({place})", panic.text)),
            None if lane == maze::TAKE_TURN => {
                bytemuck::pod_read_unaligned::<MazeAnswer>(&reply.answers).choice()
            }
            None => Ok(Choice::Pass),
        }
    }
}

fn describe(stop: Stop, place: &str, memory_limit: u64) -> String {
    match stop {
        // A game over the network can't be taken up again, so one kill from outside already ends it.
        Stop::Fault(cause, _) if cause.is_from_outside() => "its worker was killed from outside".into(),
        Stop::Fault(cause, _) => cause
            .machines_doing(memory_limit)
            .map_or_else(|| cause.describe(place), |error| ulimit::explain(&error)),
        Stop::System(error) => ulimit::explain(&error),
        Stop::Cancelled => "was interrupted".into(),
    }
}
