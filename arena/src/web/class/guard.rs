//! What surrounds the class server's routes: the path that a proxy may leave in front, the token, and the headers.
//!
//! A token is only ever sent in a header. No browser adds one by itself, and none lets another site's script add one
//! without a permission that this server never gives. So no other site can act for a student.

use std::sync::Arc;

use axum::body::HttpBody;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, Method, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

use crate::actions::serve::{Answer, ClassServer, Refusal, RefusalKind};
use crate::classroom::login::Login;
use crate::classroom::server::Holder;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'; form-action 'none'; base-uri 'none'";

pub(super) async fn surround(
    State(class): State<Arc<ClassServer>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (_, prefix) = origin_and_path(&class.url);
    let rest = request.uri().path_and_query().and_then(|whole| whole.as_str().strip_prefix(prefix));
    let mut response = match rest.filter(|_| !prefix.is_empty()) {
        // The page finds its routes from its own address, which must so end in a slash.
        Some("") => Redirect::temporary(&format!("{prefix}/")).into_response(),
        rest => {
            if let Some(uri) =
                rest.filter(|rest| rest.starts_with('/')).and_then(|rest| rest.parse::<Uri>().ok())
            {
                *request.uri_mut() = uri;
            }
            next.run(request).await
        }
    };
    let headers = response.headers_mut();
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    response
}

fn origin_and_path(url: &str) -> (&str, &str) {
    url.split_at(url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at))
}

/// Lets a request in only with a token, and before any of its body is read.
pub(super) async fn identify(
    State(class): State<Arc<ClassServer>>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let headers = request.headers();
    if is_from_another_site(headers, &class.url) {
        return Err(RefusalKind::Forbidden.because("Only this server's own pages may ask it."));
    }
    let credentials = text(headers, "authorization").and_then(|value| value.trim().split_once(' '));
    let token = credentials
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map_or("", |(_, token)| token.trim());
    let holder = class.identify(token)?;
    let is_reading = [Method::GET, Method::HEAD].contains(request.method());
    request.extensions_mut().insert(holder.clone());
    let response = next.run(request).await;
    if let (Holder::Student(login), true) = (&holder, is_reading) {
        // The answer to HEAD has only the length of what was read for it.
        let stated = text(response.headers(), "content-length").and_then(|length| length.parse().ok());
        class.count_answer(login, stated.unwrap_or(response.body().size_hint().lower()))?;
    }
    Ok(response)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

/// A proxy may have changed the host, so any one sign that the page is ours will do.
fn is_from_another_site(headers: &HeaderMap, url: &str) -> bool {
    text(headers, "origin").is_some_and(|origin| {
        text(headers, "sec-fetch-site") != Some("same-origin")
            && !origin.eq_ignore_ascii_case(origin_and_path(url).0)
            && origin.split_once("://").is_none_or(|(_, host)| Some(host) != text(headers, "host"))
    })
}

/// A route that takes this is for students only.
pub(super) struct Student(pub Login);

impl<S: Sync> FromRequestParts<S> for Student {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Answer<Self> {
        match request.extensions.get() {
            Some(Holder::Student(login)) => Ok(Self(login.clone())),
            _ => Err(RefusalKind::Forbidden
                .because("This needs a student's link. To try it, put yourself on the roster.")),
        }
    }
}

pub(super) async fn only_the_teacher(request: Request, next: Next) -> Answer<Response> {
    match request.extensions().get() {
        Some(Holder::Teacher) => Ok(next.run(request).await),
        _ => Err(RefusalKind::Forbidden.because("This needs the teacher's link.")),
    }
}
