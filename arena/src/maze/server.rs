//! The sign-up, and players at the far end of a connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::time::{Duration, Instant};

use plugin_api::maze::Choice;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{AddressFamily, SocketFlags, SocketType, sockopt};

use super::MazeError;
use super::json::{self, Field, Scenery, Setting};
use super::referee::{self, Request, Seat, Verdict};
use super::wire::Connection;
use crate::games::MAX_SEATS;
use crate::text::plain;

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

/// Listens on one address, or else on every interface.
pub fn listen(address: Option<IpAddr>, port: u16) -> Result<TcpListener, MazeError> {
    let listener = match address {
        Some(address) => TcpListener::bind((address, port)),
        None => on_both_families(port).or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port))),
    };
    listener.and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|error| {
        let cure = match error.kind() {
            std::io::ErrorKind::AddrNotAvailable => "give --bind an address of this machine",
            std::io::ErrorKind::PermissionDenied => "choose a port from 1024",
            _ => "choose another port, or stop the program that has it",
        };
        MazeError(format!("can't listen on port {port} ({}); {cure}", plain(&error)))
    })
}

fn on_both_families(port: u16) -> std::io::Result<TcpListener> {
    let socket =
        rustix::net::socket_with(AddressFamily::INET6, SocketType::STREAM, SocketFlags::CLOEXEC, None)?;
    sockopt::set_ipv6_v6only(&socket, false)?;
    sockopt::set_socket_reuseaddr(&socket, true)?;
    rustix::net::bind(&socket, &std::net::SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)))?;
    rustix::net::listen(&socket, 128)?;
    Ok(socket.into())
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
