//! Accepts HTTP connections on a thread of its own, and limits their number, size and time. It serves no file.
//! `axum::serve` has no such limits, so hyper runs each connection here and hands its request to the router.

use std::collections::VecDeque;
use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::middleware::guarded;

/// Past this many, the oldest is closed.
const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 32 << 10;
const HEAD_TIMEOUT: Duration = Duration::from_secs(5);
const CONNECTION_TIMEOUT: Duration = Duration::from_secs(30);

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
}

impl Address {
    /// `listener` must be non-blocking.
    pub fn new(listener: TcpListener, names: Vec<String>) -> io::Result<Self> {
        Ok(Self { socket: listener.local_addr()?, listener, names })
    }
}

/// Starts a thread that serves `site` until the program ends.
pub fn serve(address: Address, site: Arc<impl Site>) -> io::Result<()> {
    start(address.listener, guarded(site.routes(), address.names))
}

fn start(listener: TcpListener, router: Router) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let _context = runtime.enter();
    let listener = tokio::net::TcpListener::from_std(listener)?;
    std::thread::Builder::new().spawn(move || runtime.block_on(accept(listener, router))).map(drop)
}

async fn accept(listener: tokio::net::TcpListener, router: Router) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
    http.max_buf_size(MAX_HEAD_BYTES).keep_alive(false);
    let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
    loop {
        let accepted = listener.accept().await;
        open.retain(|connection| !connection.is_finished());
        // An error is most likely a lack of file descriptors, so one is freed.
        if open.len() >= MAX_CONNECTIONS || accepted.is_err() {
            open.pop_front().into_iter().for_each(|oldest| oldest.abort());
        }
        let Ok((stream, _)) = accepted else {
            sleep(Duration::from_millis(20)).await;
            continue;
        };
        let connection =
            http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        open.push_back(tokio::spawn(timeout(CONNECTION_TIMEOUT, connection)));
    }
}
