//! The routes of the card table. Each path starts with a secret: the invitation's, or one seat's.
//! They change only the table in memory.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Html;
use axum::routing::{get, post};

use super::card_table::{CardTable, Occupant, Seat};
use super::middleware::{NOT_FOUND, Refusal, live};
use super::room::{Room, new_secret};
use super::server::Site;
use crate::report::page::render;
use crate::text::printable;

const MAX_NAME_CHARACTERS: usize = 40;

type Answer = Result<Html<String>, Refusal>;

impl Site for Room {
    fn routes(self: Arc<Self>) -> Router {
        let not_found = async || NOT_FOUND;
        let routes = Router::new()
            .route("/{secret}", get(page))
            .route("/{secret}/now", get(table))
            .route("/{secret}/join", post(join))
            .route("/{secret}/deal", post(deal))
            .route("/{secret}/leave", post(|room, secret| set_present(room, secret, false)))
            .route("/{secret}/return", post(|room, secret| set_present(room, secret, true)))
            .route("/{secret}/draw/{turn}/{position}", post(draw))
            .fallback(not_found)
            .method_not_allowed_fallback(not_found);
        live(routes.with_state(self.clone()), &self.version)
    }
}

impl Room {
    /// The seat that has this secret, or `None` for an onlooker, who has the invitation's.
    fn viewer(&self, table: &CardTable, secret: &str) -> Result<Option<usize>, Refusal> {
        if secret == self.invitation { Ok(None) } else { table.seat_of(secret).map(Some).ok_or(NOT_FOUND) }
    }

    /// Tells everyone of a change, and gives the empty answer to the page that made it.
    fn done(&self) -> Answer {
        self.notify();
        Ok(Html(String::new()))
    }
}

async fn page(room: State<Arc<Room>>, secret: Path<String>) -> Answer {
    let mut table = room.table();
    if let Some(seat) = room.viewer(&table, &secret)? {
        table.set_present(seat, true);
    }
    Ok(Html(render("room.html", ())))
}

async fn table(room: State<Arc<Room>>, secret: Path<String>) -> Answer {
    let mut table = room.table();
    let viewer = room.viewer(&table, &secret)?;
    // The page of someone who has left goes on asking, and that mustn't bring them back.
    if let Some(Occupant::Person { last_seen: Some(seen), .. }) =
        viewer.map(|seat| &mut table.seats[seat].occupant)
    {
        *seen = Instant::now();
    }
    Ok(Html(table.render(&room.game, viewer)))
}

/// The body is the person's name, and the answer is the path of their seat.
async fn join(room: State<Arc<Room>>, invitation: Path<String>, name: Bytes) -> Answer {
    if *invitation != room.invitation {
        return Err(NOT_FOUND);
    }
    let mut table = room.table();
    let seat = table.free_seat().ok_or((StatusCode::CONFLICT, "Every seat is taken. You can watch."))?;
    let mut name = printable(String::from_utf8_lossy(&name).trim(), MAX_NAME_CHARACTERS);
    if name.is_empty() {
        name = format!("Player {}", seat + 1);
    }
    if table.seats.iter().any(|other| other.name == name) {
        name = format!("{name} {}", seat + 1);
    }
    let secret = new_secret();
    let path = format!("/{secret}/");
    table.seats[seat] = Seat { name, occupant: Occupant::Person { secret, last_seen: Some(Instant::now()) } };
    // The last game's hand and story were someone else's.
    if let Some(deal) = &mut table.deal {
        deal.newcomers.0 |= 1 << seat;
    }
    table.is_starting =
        table.deal.is_none() && table.seats.iter().all(|seat| !matches!(seat.occupant, Occupant::Nobody));
    room.notify();
    Ok(Html(path))
}

async fn deal(room: State<Arc<Room>>, secret: Path<String>) -> Answer {
    let mut table = room.table();
    let own = table.seat_of(&secret).ok_or(NOT_FOUND)?;
    if !table.is_between_games() {
        return Err((StatusCode::CONFLICT, "A game is under way."));
    }
    table.set_present(own, true);
    for (number, seat) in (1..).zip(&mut table.seats) {
        if matches!(seat.occupant, Occupant::Nobody) {
            *seat = Seat { name: format!("Bot {number}"), occupant: Occupant::Bot };
        }
    }
    table.deal = None;
    table.is_starting = true;
    room.done()
}

async fn set_present(room: State<Arc<Room>>, secret: Path<String>, is_present: bool) -> Answer {
    let mut table = room.table();
    let seat = table.seat_of(&secret).ok_or(NOT_FOUND)?;
    table.set_present(seat, is_present);
    room.done()
}

async fn draw(
    room: State<Arc<Room>>,
    Path((secret, turn, position)): Path<(String, String, String)>,
) -> Answer {
    let mut table = room.table();
    let seat = table.seat_of(&secret).ok_or(NOT_FOUND)?;
    let deal = table.deal.as_mut().filter(|deal| {
        deal.awaited == Some(seat) && deal.chosen.is_none() && turn.parse() == Ok(deal.turn())
    });
    let deal = deal.ok_or((StatusCode::CONFLICT, "It isn't your turn."))?;
    let cards = deal.circle.hands()[deal.circle.giver()].len();
    let position = position.parse().ok().filter(|&position| position < cards);
    deal.chosen = Some(position.ok_or((StatusCode::CONFLICT, "There is no such card."))?);
    room.done()
}
