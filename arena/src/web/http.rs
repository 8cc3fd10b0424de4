//! An HTTP server for pages that follow something as it changes. It serves no file.
//!
//! A page asks for what changed `?after` the version that it has, and the answer waits for a change. So
//! nothing is queued for anyone, and a viewer who stalls costs one connection.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

/// Past this many, the oldest is closed.
const MAX_CONNECTIONS: usize = 512;
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_BODY_BYTES: usize = 1 << 10;
/// How long an answer waits for a change, and how long a client has for its request.
const HOLD: Duration = Duration::from_secs(5);
const LIFETIME: Duration = Duration::from_secs(30);
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

/// HTML or a path, or else a status and its reason.
pub(super) type Answer = Result<Bytes, (StatusCode, &'static str)>;
pub(super) const NOT_FOUND: (StatusCode, &str) =
    (StatusCode::NOT_FOUND, "There is no such page. Check the link.");

/// What a server serves.
pub trait Site: Send + Sync + 'static {
    /// Counts its changes.
    fn version(&self) -> &watch::Sender<u64>;

    /// `path` is split at its slashes.
    fn get(&self, path: &[&str]) -> Answer;

    /// Does what a page asks.
    fn post(&self, _path: &[&str], _body: &str) -> Answer {
        Err((StatusCode::METHOD_NOT_ALLOWED, "This page is read-only."))
    }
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
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _context = runtime.enter();
        tokio::net::TcpListener::from_std(address.listener)?
    };
    let names: Arc<[String]> = address.names.into();
    let accept = async move {
        let mut open: VecDeque<JoinHandle<_>> = VecDeque::new();
        loop {
            let accepted = listener.accept().await;
            open.retain(|connection| !connection.is_finished());
            if open.len() >= MAX_CONNECTIONS || accepted.is_err() {
                open.pop_front().into_iter().for_each(|oldest| oldest.abort());
            }
            let Ok((stream, _)) = accepted else {
                sleep(Duration::from_millis(20)).await;
                continue;
            };
            let (site, names) = (site.clone(), names.clone());
            let service =
                hyper::service::service_fn(move |request| respond(request, site.clone(), names.clone()));
            let mut builder = http1::Builder::new();
            builder
                .timer(TokioTimer::new())
                .header_read_timeout(HOLD)
                .max_buf_size(MAX_HEAD_BYTES)
                .keep_alive(false);
            open.push_back(tokio::spawn(timeout(
                LIFETIME,
                builder.serve_connection(TokioIo::new(stream), service),
            )));
        }
    };
    std::thread::Builder::new().spawn(move || runtime.block_on(accept)).map(drop)
}

async fn respond(
    request: Request<Incoming>,
    site: Arc<impl Site>,
    names: Arc<[String]>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let mut version = 0;
    let (status, kind, body) = match answer(request, &*site, &names, &mut version).await {
        Ok(body) => (StatusCode::OK, "text/html; charset=utf-8", body),
        Err((status, reason)) => (status, "text/plain; charset=utf-8", reason.into()),
    };
    let response = Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, kind)
        .header("arena-version", version)
        .header(header::CONTENT_SECURITY_POLICY, POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-store")
        .header(header::REFERRER_POLICY, "same-origin");
    Ok(response.body(Full::new(body)).expect("the headers are valid"))
}

async fn answer(request: Request<Incoming>, site: &impl Site, names: &[String], version: &mut u64) -> Answer {
    let (head, body) = request.into_parts();
    let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // Another site's name may resolve to this address, and its scripts could then read these pages.
    let host = text(header::HOST).filter(|host| is_ours(host, names));
    let host = host.ok_or((
        StatusCode::FORBIDDEN,
        "This server doesn't go by that name. Use its address, or start it with --host NAME.",
    ))?;
    if text(header::ORIGIN)
        .is_some_and(|origin| origin.split_once("://").is_none_or(|(_, from)| from != host))
    {
        return Err((StatusCode::FORBIDDEN, "Only this server's own pages may ask it."));
    }
    let path: Vec<&str> = head.uri.path().split('/').filter(|part| !part.is_empty()).collect();
    if head.method == Method::POST {
        let body = Limited::new(body, MAX_BODY_BYTES)
            .collect()
            .await
            .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, "That is too long."))?;
        return site.post(&path, &String::from_utf8_lossy(&body.to_bytes()));
    }
    if ![Method::GET, Method::HEAD].contains(&head.method) {
        return Err((StatusCode::METHOD_NOT_ALLOWED, "Use GET."));
    }
    let mut changes = site.version().subscribe();
    if let Some(known) = head.uri.query().and_then(|query| query.strip_prefix("after=")?.parse::<u64>().ok())
    {
        // With no change in that time, the answer is the same page again.
        let _ = timeout(HOLD, changes.wait_for(|&version| version != known)).await;
    }
    *version = *changes.borrow();
    site.get(&path)
}

fn is_ours(host: &str, names: &[String]) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || name.eq_ignore_ascii_case("localhost")
        || names.iter().any(|ours| ours.eq_ignore_ascii_case(name))
}
