//! Accepts HTTP connections on a thread of its own, and limits their number, size and time. It serves no file.
//! `axum::serve` has no such limits, so hyper runs each connection here and hands its request to the router.

use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::middleware::guarded;

const USUAL_LIMITS: ConnectionLimits = ConnectionLimits { count: 512, time: Duration::from_secs(30) };
const MAX_HEAD_BYTES: usize = 32 << 10;
const HEAD_TIMEOUT: Duration = Duration::from_secs(5);
/// How long input is still taken after the answer.
const LINGER: Duration = Duration::from_secs(5);
/// For the routes that wait for the disk.
const DISK_THREADS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct ConnectionLimits {
    /// Past this many, the oldest is closed.
    pub count: usize,
    pub time: Duration,
}

/// What a server serves.
pub trait Site {
    /// Its routes. They see a path without a slash at its end.
    fn routes(self: Arc<Self>) -> Router;
}

/// Where a server listens, and the names that it answers to.
pub struct Address {
    listener: TcpListener,
    /// With the port that it got.
    pub socket: SocketAddr,
    /// Besides `localhost` and plain addresses.
    names: Vec<String>,
    /// Those of the names by which the user says that other machines know this one.
    pub(crate) given_names: Vec<String>,
}

impl Address {
    /// `listener` must be non-blocking.
    pub fn new(listener: TcpListener, names: Vec<String>) -> io::Result<Self> {
        Ok(Self { socket: listener.local_addr()?, listener, names, given_names: Vec::new() })
    }
}

/// How a site can be reached. Each of its requests has this among its extensions.
#[derive(Clone)]
pub(super) struct Reach {
    pub socket: SocketAddr,
    pub given_names: Vec<String>,
}

/// Starts a thread that serves `site` until the program ends.
pub fn serve(address: Address, site: Arc<impl Site>) -> io::Result<()> {
    let reach = Reach { socket: address.socket, given_names: address.given_names };
    start(address.listener, guarded(site.routes().layer(Extension(reach)), address.names), USUAL_LIMITS)
}

/// Each request has this among its extensions. A connection that is marked isn't closed to make room for others.
#[derive(Clone, Default)]
pub(super) struct Protection(Arc<AtomicBool>);

impl Protection {
    /// Whoever calls this limits how many connections each person has.
    pub fn mark(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// `listener` must be non-blocking.
pub(super) fn start(listener: TcpListener, router: Router, limits: ConnectionLimits) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(DISK_THREADS)
        .enable_all()
        .build()?;
    let _context = runtime.enter();
    // A whole class may connect in the same moment, and one who finds the queue full waits a second to try again.
    rustix::net::listen(&listener, limits.count as i32)?;
    let listener = tokio::net::TcpListener::from_std(listener)?;
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, router, limits))).map(drop)
}

async fn accept(listener: tokio::net::TcpListener, router: Router, limits: ConnectionLimits) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
    http.max_buf_size(MAX_HEAD_BYTES).keep_alive(false);
    let mut open: VecDeque<(JoinHandle<_>, Protection)> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        open.retain(|(connection, _)| !connection.is_finished());
        // An error is most likely a lack of file descriptors, so one is freed.
        if open.len() >= limits.count || accepted.is_err() {
            let oldest = open.iter().position(|(_, protection)| !protection.0.load(Ordering::Relaxed));
            open.remove(oldest.unwrap_or(0)).into_iter().for_each(|(connection, _)| connection.abort());
        }
        let Ok((mut stream, _)) = accepted else {
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        let (http, routes, protection) =
            (http.clone(), TowerToHyperService::new(router.clone()), Protection::default());
        let own = protection.clone();
        let connection = async move {
            let service = service_fn(|mut request| {
                request.extensions_mut().insert(own.clone());
                routes.call(request)
            });
            if http.serve_connection(TokioIo::new(&mut stream), service).await.is_ok() {
                own.0.store(false, Ordering::Relaxed);
                let _ = timeout(LINGER, discard_input(&stream)).await;
            }
        };
        open.push_back((tokio::spawn(timeout(limits.time, connection)), protection));
    }
}

/// Closing a connection that has unread input resets it, and its client would then lose the reason for a refusal.
async fn discard_input(stream: &TcpStream) -> io::Result<()> {
    loop {
        stream.readable().await?;
        match stream.try_read(&mut [0; 16 << 10]) {
            Ok(0) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => tokio::task::yield_now().await,
        }
    }
}
