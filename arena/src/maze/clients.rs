//! `xclients`: connects a client for each specification to a Maze server over TCP, and plays each on a thread of
//! its own.

use std::net::{SocketAddr, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::MazeError;
use super::connection::Connection;
use super::json::Field;
use super::output;
use super::players::{Contestant, Failure};
use super::referee::Request;
use super::server::is_name;
use crate::engine::Conditions;
use crate::text::{io_reason, quoted};

/// The largest board, pretty-printed, has under a tenth of this.
const MAX_CALL_BYTES: usize = 16 << 20;
const RETRY_GAP: Duration = Duration::from_millis(50);

/// How long the clients wait.
#[derive(Clone, Copy)]
pub struct Waits {
    /// Between one client's sign-up and the next's.
    pub gap: Duration,
    /// For the server to come up.
    pub connect: Duration,
    /// For the server's next call.
    pub idle: Duration,
}

enum End {
    /// It was told whether it had won.
    Finished(bool),
    /// It misbehaved, as specified, or its strategy failed.
    Failed(String),
    /// The server is at fault, or has dropped it.
    Disconnected(String),
}

/// Plays until every client is done, and tells `report` how each one fared.
pub fn run(
    specifications: Field<'_>,
    (host, port): (&str, u16),
    waits: Waits,
    conditions: &Conditions,
    report: &mut dyn FnMut(String),
) -> Result<(), MazeError> {
    let contestants = Contestant::all(specifications, conditions)?;
    let server = format!("{} port {port}", quoted(host));
    let addresses = (host, port)
        .to_socket_addrs()
        .map_err(|_| MazeError(format!("{} is no address; give one such as 127.0.0.1", quoted(host))))?;
    let addresses: Vec<_> = addresses.collect();
    let mut clients = Vec::new();
    for contestant in contestants {
        // Once the server has been up, a refusal means that its sign-up is over.
        let patience = if clients.is_empty() { waits.connect } else { Duration::ZERO };
        thread::sleep(if clients.is_empty() { Duration::ZERO } else { waits.gap });
        let name = contestant.name.clone();
        let mut connection = match connect(&addresses, patience) {
            Ok(stream) => Connection::new(stream, MAX_CALL_BYTES),
            Err(error) if clients.is_empty() => {
                let cause = io_reason(&error);
                let seconds = waits.connect.as_secs_f64();
                return Err(MazeError(format!(
                    "no server came up at {server} in {seconds} s ({cause}); start xserver there, or check the address"
                )));
            }
            Err(_) => {
                report(format!("{} came too late: the server has stopped listening", quoted(&name)));
                continue;
            }
        };
        // The name is sent from this thread, so that the clients sign up in the order given.
        let sent = connection.send(Value::from(&*name).to_string(), Instant::now() + waits.idle);
        let client = thread::Builder::new().spawn(move || match sent {
            Ok(()) => play(contestant, connection, waits.idle),
            Err(error) => End::Disconnected(error.to_string()),
        });
        let client = client.map_err(|error| {
            MazeError(format!("can't start a client ({}); give fewer", io_reason(&error)))
        })?;
        clients.push((name, client));
    }

    let mut saw_the_end = false;
    let mut server_fault = None;
    for (name, client) in clients {
        let outcome = match client.join().expect("a panic ends the program") {
            End::Finished(won) => {
                saw_the_end = true;
                if won { "won" } else { "lost" }.to_owned()
            }
            End::Failed(cause) => cause,
            End::Disconnected(_) if !is_name(&name) => {
                "was dropped: a name has 1 to 20 letters and digits".to_owned()
            }
            End::Disconnected(cause) => format!("got no result: the server {}", server_fault.insert(cause)),
        };
        report(format!("{} {outcome}", quoted(&name)));
    }
    match server_fault.filter(|_| !saw_the_end) {
        Some(cause) => Err(MazeError(format!(
            "the server at {server} {cause}: it went away, had too few players, or ejected these; see its output"
        ))),
        None => Ok(()),
    }
}

fn connect(addresses: &[SocketAddr], patience: Duration) -> std::io::Result<TcpStream> {
    let deadline = Instant::now() + patience;
    loop {
        let mut outcome = Err(std::io::ErrorKind::AddrNotAvailable.into());
        for address in addresses {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(address, Duration::from_secs(5)));
        }
        // On loopback, trying a free port over and over can connect a socket to itself.
        match outcome {
            Ok(stream) if stream.local_addr().ok() != stream.peer_addr().ok() => return Ok(stream),
            Err(error) if Instant::now() >= deadline => return Err(error),
            _ => thread::sleep(RETRY_GAP),
        }
    }
}

fn play(mut contestant: Contestant, mut connection: Connection, idle: Duration) -> End {
    loop {
        let call = match connection.receive(Instant::now() + idle) {
            Ok(call) => call,
            Err(error) => return End::Disconnected(error.to_string()),
        };
        let request = match read_request(Field::new("call", &call)) {
            Ok(request) => request,
            Err(error) => return End::Disconnected(format!("sent a call that means nothing ({error})")),
        };
        let is_turn = matches!(request, Request::TakeTurn(_));
        let result = if let Request::Win(won) = request { Some(won) } else { None };
        let reply = match contestant.call(request) {
            Ok(choice) if is_turn => output::choice(choice),
            Ok(_) => "void".into(),
            Err(Failure::Raises) => return End::Failed("raised an error, as specified".into()),
            Err(Failure::Fault(cause)) => return End::Failed(format!("failed: {cause}")),
            Err(Failure::Hangs) => {
                // It says nothing more until the server gives up on it.
                let _ = connection.receive(Instant::now() + idle);
                return End::Failed("never returned, as specified".into());
            }
        };
        match (connection.send(reply.to_string(), Instant::now() + idle), result) {
            (_, Some(won)) => return End::Finished(won),
            (Err(error), None) => return End::Disconnected(error.to_string()),
            (Ok(()), None) => {}
        }
    }
}

fn read_request(call: Field<'_>) -> Result<Request, MazeError> {
    let methods = ["setup", "take-turn", "win"];
    let method = methods[call.items(2..=2).and_then(|_| call.at(0).word(&methods))?];
    let arguments = call.at(1);
    let count = if method == "setup" { 2 } else { 1 };
    let first = arguments.items(count..=count).map(|_| arguments.at(0))?;
    Ok(match method {
        "setup" if first.value == false => Request::Setup(None, arguments.at(1).coordinate()?),
        "setup" => Request::Setup(Some(first.state()?.0), arguments.at(1).coordinate()?),
        "take-turn" => Request::TakeTurn(first.state_with_a_player()?),
        _ => Request::Win(first.value.as_bool().ok_or_else(|| first.must_be("true or false"))?),
    })
}
