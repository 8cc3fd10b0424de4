//! The class server's page and its scripts. They are the same for everybody, and hold nothing of the class.

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get};

use super::reply::{HTML, typed};
use crate::entries::digest;
use crate::report::page::class;
use crate::web::middleware::POLICY;

const SCRIPT: &str = "text/javascript; charset=utf-8";

pub(super) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    // The report has its scripts inside it, as the other live pages do.
    let viewer =
        ([(header::CONTENT_SECURITY_POLICY, POLICY), (header::CONTENT_TYPE, HTML)], class::report_viewer());
    Router::new()
        .route("/", fixed(HTML, class::page().into()))
        .route("/class.js", fixed(SCRIPT, class::script().into()))
        .route("/editor.js", fixed(SCRIPT, class::EDITOR.into()))
        .route("/report", get(viewer))
}

/// A browser keeps it, and asks each time whether it is still the same.
fn fixed<S: Clone + Send + Sync + 'static>(kind: &'static str, body: Bytes) -> MethodRouter<S> {
    let hash = digest(&body);
    get(async move |request: HeaderMap| {
        let known =
            request.get(header::IF_NONE_MATCH).and_then(|tags| tags.to_str().ok()).unwrap_or_default();
        let answer =
            if known.contains(&hash) { StatusCode::NOT_MODIFIED.into_response() } else { typed(kind, body) };
        ([(header::ETAG, format!("\"{hash}\"")), (header::CACHE_CONTROL, "no-cache".to_owned())], answer)
    })
}
