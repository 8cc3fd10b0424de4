//! The sign-up, and players at the far end of a connection.

use std::net::TcpListener;
use std::time::{Duration, Instant};

use plugin_api::maze::Choice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::json::{self, Field, Scenery, Setting};
use super::referee::{self, Request, Seat, Verdict};
use super::wire::Connection;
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
    // The youngest moves first.
    let players = players
        .into_iter()
        .rev()
        .map(|(name, connection)| (name, Remote { connection, timeout: waits.call }));
    referee::play(setting, players.collect())
}

/// Whether it has 1 to 20 letters and digits.
pub(super) fn is_name(text: &str) -> bool {
    (1..=20).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// One thread watches every connection, so no client holds up another.
fn sign_up(listener: &TcpListener, seats: usize, waits: Waits) -> Vec<(String, Connection)> {
    let (began, mut players, mut nameless) =
        (Instant::now(), Vec::new(), Vec::<(Instant, Connection)>::new());
    let mut end = began + waits.signup;
    while players.len() < seats {
        if Instant::now() >= end && players.len() < 2 {
            end = began + 2 * waits.signup;
        }
        let Some(left) = end.checked_duration_since(Instant::now()) else { break };
        let mut watched: Vec<_> =
            nameless.iter().map(|(_, connection)| PollFd::new(&connection.stream, PollFlags::IN)).collect();
        watched.push(PollFd::new(listener, PollFlags::IN));
        // An error only makes it look again sooner.
        let _ = poll(&mut watched, Timespec::try_from(left.min(waits.name / 20)).ok().as_ref());

        let arrivals = listener
            .incoming()
            .take(64)
            .map_while(Result::ok)
            .filter(|stream| stream.set_nonblocking(true).is_ok());
        nameless.extend(
            arrivals.map(|stream| (Instant::now() + waits.name, Connection::new(stream, MAX_REPLY_BYTES))),
        );
        nameless.drain(..nameless.len().saturating_sub(MAX_NAMELESS));
        for (deadline, mut connection) in std::mem::take(&mut nameless) {
            match connection.poll() {
                _ if Instant::now() > deadline || players.len() == seats => {}
                Ok(None) => nameless.push((deadline, connection)),
                Ok(Some(serde_json::Value::String(name)))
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

struct Remote {
    connection: Connection,
    timeout: Duration,
}

impl Seat for Remote {
    fn call(&mut self, request: Request, scenery: &Scenery) -> Result<Choice, String> {
        let message = match &request {
            Request::Setup(state, goal) => {
                format!(
                    "[\"setup\",[{},{}]]",
                    state.as_ref().map_or("false".into(), |state| scenery.show(state)),
                    json::coordinate(*goal)
                )
            }
            Request::TakeTurn(state) => format!("[\"take-turn\",[{}]]", scenery.show(state)),
            Request::Win(won) => format!("[\"win\",[{won}]]"),
        };
        let deadline = Instant::now() + self.timeout;
        let reply = self
            .connection
            .send(message, deadline)
            .and_then(|()| self.connection.receive(deadline))
            .map_err(|broken| broken.to_string())?;
        let reply = Field::new("its reply", &reply);
        let choice = if let Request::TakeTurn(_) = request {
            reply.choice()
        } else {
            reply.word(&["void"]).map(|_| Choice::Pass)
        };
        choice.map_err(|wrong| wrong.to_string())
    }
}
