//! What surrounds the routes: the checks on each request, the headers of each response, and waiting for a change.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;

const MAX_BODY_BYTES: usize = 1 << 10;
const WAIT_FOR_CHANGE: Duration = Duration::from_secs(5);
const VERSION_HEADER: &str = "arena-version";
pub(super) const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

/// A status, and the reason that the page shows.
pub(super) type Refusal = (StatusCode, &'static str);
pub(super) const NOT_FOUND: Refusal = (StatusCode::NOT_FOUND, "There is no such page. Check the link.");

/// Puts the checks and the headers around `routes`. The server answers to `names`, `localhost` and plain addresses.
pub(super) fn guarded(routes: Router, names: Vec<String>) -> Router {
    // A layer runs after its router has chosen a route, so only an outer router's can change the path.
    Router::new().fallback_service(routes).layer(from_fn_with_state(Arc::from(names), guard))
}

async fn guard(State(names): State<Arc<[String]>>, request: Request, next: Next) -> Response {
    let mut response = match checked(request, &names).await {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let headers = response.headers_mut();
    headers.entry(VERSION_HEADER).or_insert(0.into());
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("same-origin"));
    response
}

/// Refuses a request that is foreign or too long, and drops the empty parts of its path.
async fn checked(request: Request, names: &[String]) -> Result<Request, Refusal> {
    let (mut head, body) = request.into_parts();
    let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    // Another site's name may resolve to this address, and its scripts could then read these pages.
    let host = text(header::HOST).filter(|host| is_ours(host, names)).ok_or((
        StatusCode::FORBIDDEN,
        "This server doesn't go by that name. Use its address, or start it with --host NAME.",
    ))?;
    let is_foreign = |origin: &str| origin.split_once("://").is_none_or(|(_, from)| from != host);
    if text(header::ORIGIN).is_some_and(is_foreign) {
        return Err((StatusCode::FORBIDDEN, "Only this server's own pages may ask it."));
    }
    let too_long = (StatusCode::PAYLOAD_TOO_LARGE, "That is too long.");
    let body = match head.method {
        Method::GET | Method::HEAD => Default::default(),
        Method::POST => to_bytes(body, MAX_BODY_BYTES).await.map_err(|_| too_long)?,
        _ => return Err((StatusCode::METHOD_NOT_ALLOWED, "Use GET.")),
    };
    let parts: Vec<&str> = head.uri.path().split('/').filter(|part| !part.is_empty()).collect();
    let uri = format!("/{}?{}", parts.join("/"), head.uri.query().unwrap_or_default());
    head.uri = uri.parse().map_err(|_| NOT_FOUND)?;
    Ok(Request::from_parts(head, body.into()))
}

/// The name or the address in a `Host` header, without its port and its brackets.
pub(super) fn name_in_host(host: &str) -> &str {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name)
}

fn is_ours(host: &str, names: &[String]) -> bool {
    let name = name_in_host(host);
    name.parse::<IpAddr>().is_ok()
        || name.eq_ignore_ascii_case("localhost")
        || names.iter().any(|ours| ours.eq_ignore_ascii_case(name))
}

/// Makes `routes` live: a page asks for what comes `?after` the version that it has, and the answer waits until
/// `version` changes. So nothing is queued for anyone, and a viewer who stalls costs one connection.
pub(super) fn live(routes: Router, version: &watch::Sender<u64>) -> Router {
    routes.layer(from_fn_with_state(version.subscribe(), wait_for_change))
}

async fn wait_for_change(
    State(mut versions): State<watch::Receiver<u64>>,
    request: Request,
    next: Next,
) -> Response {
    if request.method() == Method::POST {
        return next.run(request).await;
    }
    if let Some(known) =
        request.uri().query().and_then(|query| query.strip_prefix("after=")?.parse::<u64>().ok())
    {
        // With no change in that time, the answer is the same page again.
        let _ = tokio::time::timeout(WAIT_FOR_CHANGE, versions.wait_for(|&version| version != known)).await;
    }
    // The version is read before the page is drawn, so that a change in between is never missed.
    let version = *versions.borrow();
    let mut response = next.run(request).await;
    response.headers_mut().insert(VERSION_HEADER, version.into());
    response
}
