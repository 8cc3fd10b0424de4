//! The routes of the card table. They change only the table in memory.
//!
//! Each path starts with a secret: the invitation's, or one seat's. A page stays at the invitation's address, and sends
//! its seat's secret in a header. It makes that secret up before it joins, so a join that is repeated finds its seat.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use minijinja::context;

use super::card_table::{CardTable, Visitor};
use super::invitation::invitation;
use super::middleware::{NOT_FOUND, Refusal, live};
use super::room::{Room, is_secret, new_secret};
use super::server::{Reach, Site};
use super::table_view::draw_table;
use crate::report::page::render;
use crate::text::printable;

const MAX_NAME_CHARACTERS: usize = 40;
const SEAT_HEADER: &str = "arena-seat";

type Answer = Result<Html<String>, Refusal>;

impl Site for Room {
    fn routes(self: Arc<Self>) -> Router {
        let not_found = async || NOT_FOUND;
        let routes = Router::new()
            .route("/", get(async || no_table()))
            .route("/{secret}", get(page))
            .route("/{secret}/now", get(table))
            .route("/{secret}/join", post(join))
            .route("/{secret}/deal", post(deal))
            .route("/{secret}/leave", post(|room, secret, head| set_present(room, secret, head, false)))
            .route("/{secret}/return", post(|room, secret, head| set_present(room, secret, head, true)))
            .route("/{secret}/draw/{turn}/{position}", post(draw))
            .fallback(not_found)
            .method_not_allowed_fallback(not_found);
        live(routes.with_state(self.clone()), &self.version)
    }
}

fn text_of<'a>(head: &'a HeaderMap, name: &str) -> Option<&'a str> {
    head.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Room {
    /// Who asks, by the `secret` in the path and the one in the head.
    fn visitor(&self, table: &CardTable, secret: &str, head: &HeaderMap) -> Result<Visitor, Refusal> {
        if secret != self.invitation {
            return table.holder_of(secret).ok_or(NOT_FOUND);
        }
        Ok(text_of(head, SEAT_HEADER).and_then(|own| table.holder_of(own)).unwrap_or(Visitor::Onlooker))
    }

    fn seat(&self, table: &CardTable, secret: &str, head: &HeaderMap) -> Result<usize, Refusal> {
        match self.visitor(table, secret, head)? {
            Visitor::Seated(seat) => Ok(seat),
            Visitor::Unseated => Err((StatusCode::NOT_FOUND, "Your seat is gone.")),
            Visitor::Onlooker => Err((StatusCode::NOT_FOUND, "You have no seat at this table.")),
        }
    }

    /// Tells everyone of a change, and gives the empty answer to the page that made it.
    fn done(&self) -> Answer {
        self.notify();
        Ok(Html(String::new()))
    }
}

/// The page for a link that is wrong, or from before a restart. It can't give the new invitation, which is a secret.
fn no_table() -> Response {
    (StatusCode::NOT_FOUND, Html(render("room.html", ()))).into_response()
}

async fn page(
    room: State<Arc<Room>>,
    reach: Extension<Reach>,
    secret: Path<String>,
    head: HeaderMap,
) -> Response {
    let mut table = room.table();
    let Ok(visitor) = room.visitor(&table, &secret, &head) else { return no_table() };
    if let Some(seat) = visitor.seat() {
        table.set_present(seat, true);
        room.notify();
    }
    drop(table);
    let scheme = if text_of(&head, "x-forwarded-proto") == Some("https") { "https" } else { "http" };
    let host = text_of(&head, header::HOST.as_str()).unwrap_or_default();
    let invitation = invitation(&reach, scheme, host, &room.invitation);
    Html(render("room.html", context! { invitation, is_seated => visitor.seat().is_some() })).into_response()
}

async fn table(room: State<Arc<Room>>, secret: Path<String>, head: HeaderMap) -> Answer {
    let mut table = room.table();
    let visitor = room.visitor(&table, &secret, &head)?;
    if let Some(seat) = visitor.seat() {
        table.hear_from(seat);
    }
    Ok(Html(draw_table(&table, &room.game, visitor)))
}

/// The body is the person's name, and the answer is the path of their seat.
async fn join(room: State<Arc<Room>>, invitation: Path<String>, head: HeaderMap, name: Bytes) -> Answer {
    if *invitation != room.invitation {
        return Err(NOT_FOUND);
    }
    let secret = text_of(&head, SEAT_HEADER).map_or_else(new_secret, str::to_owned);
    if !is_secret(&secret) || secret == room.invitation {
        let reason = "A seat's secret is 32 random digits from 0 to f. Send such a one, or none.";
        return Err((StatusCode::BAD_REQUEST, reason));
    }
    let path = format!("/{secret}/");
    let mut table = room.table();
    if table.holder_of(&secret).and_then(Visitor::seat).is_none() {
        let seat = table.free_seat().filter(|_| table.is_between_games());
        let seat = seat.ok_or((StatusCode::CONFLICT, "Every seat is taken. You can watch."))?;
        table.sit_down(seat, &printable(String::from_utf8_lossy(&name).trim(), MAX_NAME_CHARACTERS), secret);
        room.notify();
    }
    Ok(Html(path))
}

async fn deal(room: State<Arc<Room>>, secret: Path<String>, head: HeaderMap) -> Answer {
    let mut table = room.table();
    let seat = room.seat(&table, &secret, &head)?;
    if !table.is_between_games() {
        return Err((StatusCode::CONFLICT, "A game is under way."));
    }
    table.set_present(seat, true);
    table.start();
    room.done()
}

async fn set_present(
    room: State<Arc<Room>>,
    secret: Path<String>,
    head: HeaderMap,
    is_present: bool,
) -> Answer {
    let mut table = room.table();
    let seat = room.seat(&table, &secret, &head)?;
    table.set_present(seat, is_present);
    room.done()
}

async fn draw(
    room: State<Arc<Room>>,
    Path((secret, turn, position)): Path<(String, String, String)>,
    head: HeaderMap,
) -> Answer {
    let not_yours = (StatusCode::CONFLICT, "It isn't your turn.");
    let mut table = room.table();
    let seat = room.seat(&table, &secret, &head)?;
    let deal = table.deal.as_mut().filter(|deal| turn.parse() == Ok(deal.turn())).ok_or(not_yours)?;
    let cards = deal.circle.hands()[deal.circle.giver()].len();
    let wait =
        deal.wait.as_mut().filter(|wait| wait.seat == seat && wait.chosen.is_none()).ok_or(not_yours)?;
    let position = position.parse().ok().filter(|&position| position < cards);
    wait.chosen = Some(position.ok_or((StatusCode::CONFLICT, "There is no such card."))?);
    table.set_present(seat, true);
    room.done()
}
