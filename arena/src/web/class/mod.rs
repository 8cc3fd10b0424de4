//! The class server's routes. Each only reads its request, calls `actions::serve`, and words the answer as HTTP.

mod guard;
mod pages;
mod reply;
mod student;
mod teacher;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::middleware::from_fn_with_state;

use super::server::{self, ConnectionLimits};
use crate::actions::serve::{ClassServer, RefusalKind, TRANSFER_TIME};

const LIMITS: ConnectionLimits =
    ConnectionLimits { count: 4096, time: TRANSFER_TIME.saturating_add(Duration::from_secs(10)) };

/// Starts a thread that serves a class until the program ends. `listener` must be non-blocking.
pub(crate) fn serve(listener: TcpListener, class: Arc<ClassServer>) -> io::Result<()> {
    let not_found = async || RefusalKind::NotFound.because("There is no such page. Check the link.");
    let api = student::routes().merge(teacher::routes()).fallback(not_found);
    let api = api.layer(from_fn_with_state(class.clone(), guard::identify));
    let routes = pages::routes().nest("/api", api).fallback(not_found).with_state(class.clone());
    // A layer runs after its router has chosen a route, so only an outer router's can change the path.
    let routes = Router::new().fallback_service(routes).layer(from_fn_with_state(class, guard::surround));
    server::start(listener, routes, LIMITS)
}
