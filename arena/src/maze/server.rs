//! `xserver`: signs up Maze players on a TCP listener, within time limits, and referees one game among them.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use plugin_api::maze::Choice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde_json::{Value, to_string};

use super::connection::Connection;
use super::json::{Field, Setting};
use super::output::{Appearance, coordinate};
use super::referee::{self, Request, Seat, Verdict};
use crate::games::MAX_SEATS;

const MAX_REPLY_BYTES: usize = 64 << 10;
/// Past this many connections that haven't said their names, the oldest is dropped.
const MAX_NAMELESS: usize = 512;

/// How long the server waits.
#[derive(Clone, Copy)]
pub struct Waits {
    /// For players, in each of two periods.
    pub signup: Duration,
    /// For a new client's name.
    pub name: Duration,
    /// For the reply to a call.
    pub call: Duration,
}

/// Signs players up, and plays one game.
pub fn serve(listener: &TcpListener, setting: Setting, waits: Waits) -> Verdict {
    let players = sign_up(listener, setting.seats().clamp(2, MAX_SEATS), waits);
    if players.len().min(setting.seats()) < 2 {
        return Verdict::default();
    }
    let seat = |(name, connection)| (name, RemoteSeat { connection, timeout: waits.call });
    // The player who signed up last moves first.
    referee::play(setting, players.into_iter().rev().map(seat).collect())
}

pub(super) fn is_name(text: &str) -> bool {
    (1..=20).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// One thread watches every connection, so no client holds up another.
fn sign_up(listener: &TcpListener, seats: usize, waits: Waits) -> Vec<(String, Connection)> {
    let began = Instant::now();
    let mut players = Vec::new();
    let mut nameless: Vec<(Instant, Connection)> = Vec::new();
    let mut end = began + waits.signup;
    while players.len() < seats {
        if Instant::now() >= end && players.len() < 2 {
            end = began + 2 * waits.signup;
        }
        let Some(left) = end.checked_duration_since(Instant::now()) else { break };
        let mut watched: Vec<_> =
            nameless.iter().map(|(_, connection)| PollFd::new(&connection.stream, PollFlags::IN)).collect();
        watched.push(PollFd::new(listener, PollFlags::IN));
        // After an error, the loop only looks again sooner.
        let _ = poll(&mut watched, Timespec::try_from(left.min(waits.name / 20)).ok().as_ref());

        for stream in listener.incoming().take(64).map_while(Result::ok) {
            if stream.set_nonblocking(true).is_ok() {
                nameless.push((Instant::now() + waits.name, Connection::new(stream, MAX_REPLY_BYTES)));
            }
        }
        nameless.drain(..nameless.len().saturating_sub(MAX_NAMELESS));
        for (deadline, mut connection) in std::mem::take(&mut nameless) {
            match connection.poll() {
                _ if Instant::now() > deadline || players.len() == seats => {}
                Ok(None) => nameless.push((deadline, connection)),
                Ok(Some(Value::String(name)))
                    if is_name(&name) && connection.stream.set_nonblocking(false).is_ok() =>
                {
                    players.push((name, connection))
                }
                _ => {}
            }
        }
    }
    players
}

struct RemoteSeat {
    connection: Connection,
    timeout: Duration,
}

impl Seat for RemoteSeat {
    fn call(&mut self, request: Request, appearance: &Appearance) -> Result<Choice, String> {
        let shown = |state| appearance.public_state(state);
        let message = match &request {
            Request::Setup(Some(state), goal) => to_string(&("setup", (shown(state), coordinate(*goal)))),
            Request::Setup(None, goal) => to_string(&("setup", (false, coordinate(*goal)))),
            Request::TakeTurn(state) => to_string(&("take-turn", [shown(state)])),
            Request::Win(won) => to_string(&("win", [won])),
        };
        let deadline = Instant::now() + self.timeout;
        let sent = self.connection.send(message.expect("every key is a string"), deadline);
        let reply =
            sent.and_then(|()| self.connection.receive(deadline)).map_err(|error| error.to_string())?;
        let reply = Field::new("its reply", &reply);
        let choice = if let Request::TakeTurn(_) = request {
            reply.choice()
        } else {
            reply.word(&["void"]).map(|_| Choice::Pass)
        };
        choice.map_err(|error| error.to_string())
    }
}
