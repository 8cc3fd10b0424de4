//! Words the class server's answers and refusals as HTTP, and reads the bodies of its requests.

use std::sync::Arc;

use axum::body::{Body, Bytes, to_bytes};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::json;

use crate::actions::serve::{Answer, ClassServer, Refusal, RefusalKind, TRANSFER_TIME};

pub(super) const JSON: &str = "application/json";
pub(super) const HTML: &str = "text/html; charset=utf-8";

pub(super) type Class = axum::extract::State<Arc<ClassServer>>;

pub(super) fn typed(kind: &'static str, body: impl Into<Body>) -> Response {
    ([(header::CONTENT_TYPE, kind)], body.into()).into_response()
}

/// It ends in a line break, for whoever reads it in a terminal.
pub(super) fn json(value: impl Serialize) -> Response {
    typed(JSON, serde_json::to_string(&value).expect("each key is text") + "\n")
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = match self.kind {
            RefusalKind::BadRequest => StatusCode::BAD_REQUEST,
            RefusalKind::UnknownLink => StatusCode::UNAUTHORIZED,
            RefusalKind::Forbidden => StatusCode::FORBIDDEN,
            RefusalKind::NotFound => StatusCode::NOT_FOUND,
            RefusalKind::TooSlow => StatusCode::REQUEST_TIMEOUT,
            RefusalKind::Conflict => StatusCode::CONFLICT,
            RefusalKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            RefusalKind::TooMany => StatusCode::TOO_MANY_REQUESTS,
            RefusalKind::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
            RefusalKind::Broken => StatusCode::SERVICE_UNAVAILABLE,
        };
        let mut response = (status, json(json!({"error": self.message}))).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// Does work that waits for the disk, away from the one thread that answers everybody.
pub(super) async fn on_disk<T: Send + 'static>(
    work: impl FnOnce() -> Answer<T> + Send + 'static,
) -> Answer<T> {
    let failed = |_| RefusalKind::Broken.because("The server failed at this. Try again.");
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

/// Gives up on a body that takes too long to come.
pub(super) async fn in_time<T>(reading: impl Future<Output = Answer<T>>) -> Answer<T> {
    let message =
        format!("It took over {} s to arrive, so it wasn't taken. Send it again.", TRANSFER_TIME.as_secs());
    tokio::time::timeout(TRANSFER_TIME, reading).await.map_err(|_| RefusalKind::TooSlow.because(message))?
}

pub(super) async fn read_body(body: Body, most_bytes: usize) -> Answer<Bytes> {
    let too_large =
        |_| RefusalKind::TooLarge.because(format!("That is over {} KiB, or was cut off.", most_bytes >> 10));
    in_time(async { to_bytes(body, most_bytes).await.map_err(too_large) }).await
}
