//! The live leaderboard: what it shows, and its routes. It touches only memory.

use std::sync::{Arc, Mutex, PoisonError};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{Method, StatusCode};
use axum::response::Html;
use axum::routing::get;
use minijinja::context;
use tokio::sync::watch;

use super::middleware::{NOT_FOUND, Refusal, live};
use super::server::Site;
use crate::actions::watch::Update;
use crate::entries::LeftOut;
use crate::games::Info;
use crate::report::page::{Chart, render};
use crate::report::slow::Flags;
use crate::tournament::Results;

/// All that the page says. The folder changes before the standings do, so each has fields of its own.
#[derive(Default)]
pub struct Notice {
    pub game: Option<&'static Info>,
    /// The folder's current entries: each one's name, file and hash.
    pub present: Vec<(String, String, Option<String>)>,
    /// The files that can't play, as far as reading them shows.
    pub refused: Vec<LeftOut>,
    /// The files that are still being copied.
    pub arriving: Vec<String>,
    /// Why nothing can be played.
    pub problem: Option<String>,
    pub results: Results,
    /// The entries that failed in play.
    pub struck: Vec<LeftOut>,
    /// Whether the standings are final, until the folder changes.
    pub is_settled: bool,
}

/// A leaderboard. It is drawn once for each change, however many watch.
#[derive(Default)]
pub struct Board {
    state: Mutex<(Notice, Bytes)>,
    flags: Mutex<Flags>,
    version: watch::Sender<u64>,
}

impl Board {
    pub(crate) fn show(&self, update: Update) {
        self.update(|notice| match update {
            Update::Folder { game, present, refused, arriving, starts_again } => {
                *notice = Notice { game: Some(game), present, refused, arriving, ..std::mem::take(notice) };
                if starts_again {
                    notice.problem = None;
                    notice.is_settled = false;
                }
            }
            Update::Problem(problem) => notice.problem = Some(problem),
            Update::Struck(struck) => notice.struck = struck,
            Update::Standings { results, flags, is_final } => {
                *self.flags.lock().unwrap_or_else(PoisonError::into_inner) = flags;
                notice.results = *results;
                notice.is_settled = is_final;
            }
        });
    }

    /// Changes what the page says, and wakes its viewers if it then looks different.
    pub fn update(&self, change: impl FnOnce(&mut Notice)) {
        let (notice, page) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(notice);
        let drawn = Bytes::from(notice.draw(&self.flags.lock().unwrap_or_else(PoisonError::into_inner)));
        if drawn != *page {
            *page = drawn;
            self.version.send_modify(|version| *version += 1);
        }
    }
}

impl Notice {
    fn draw(&self, flags: &Flags) -> String {
        let results = &self.results;
        let in_play: Vec<_> = self
            .present
            .iter()
            .filter(|(_, file, _)| !self.struck.iter().any(|out| out.file == *file))
            .collect();
        let is_current = |name: &str| {
            results.record_of(name).is_some_and(|record| {
                (record.filler && !in_play.is_empty())
                    || in_play.iter().any(|(own, _, hash)| own == name && *hash == record.sha256)
            })
        };
        // A slow entry has a record before it has a score.
        let is_ranked = |name: &str| results.standings.iter().any(|standing| standing.name == name);
        let joining: Vec<&String> = in_play
            .iter()
            .map(|(name, ..)| name)
            .filter(|name| !is_current(name) || !is_ranked(name))
            .collect();
        let failed =
            self.struck.iter().filter(|out| self.present.iter().any(|(_, file, _)| *file == out.file));
        let faults: Vec<_> = results.faults.iter().filter(|faults| is_current(&faults.name)).collect();
        render(
            "board.html",
            context! {
                title => self.game.map(|game| game.title),
                wins => self.game.map(|game| game.wins),
                count => in_play.len(),
                games => results.games,
                chart => Chart::flagged(&results.showing(|standing| is_current(&standing.name)), flags, |_| true),
                is_settled => self.is_settled,
                problem => self.problem,
                arriving => self.arriving,
                left_out => self.refused.iter().chain(failed).collect::<Vec<_>>(),
                joining,
                faults,
            },
        )
    }
}

impl Site for Board {
    fn routes(self: Arc<Self>) -> Router {
        let routes = Router::new().route("/", get(page)).route("/now", get(standings));
        live(
            routes.fallback(refuse).method_not_allowed_fallback(refuse).with_state(self.clone()),
            &self.version,
        )
    }
}

async fn page() -> Html<String> {
    Html(render("watch.html", ()))
}

async fn standings(State(board): State<Arc<Board>>) -> Html<Bytes> {
    Html(board.state.lock().unwrap_or_else(PoisonError::into_inner).1.clone())
}

async fn refuse(method: Method) -> Refusal {
    if method == Method::POST {
        (StatusCode::METHOD_NOT_ALLOWED, "This page is read-only.")
    } else {
        NOT_FOUND
    }
}
