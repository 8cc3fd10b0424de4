//! The live leaderboard's page.

use std::sync::{Mutex, PoisonError};

use hyper::body::Bytes;
use minijinja::context;
use tokio::sync::watch;

use super::http::{Answer, NOT_FOUND, Site};
use crate::entries::LeftOut;
use crate::games::Info;
use crate::report::page::{Chart, render};
use crate::tournament::Results;

/// All that the page says. The folder is ahead of the games, so each has its own part.
#[derive(Default)]
pub struct Notice {
    /// The folder's game.
    pub game: Option<&'static Info>,
    /// The folder's entries now, each with its file and its hash.
    pub present: Vec<(String, String, Option<String>)>,
    /// The files that can't play, as far as reading them shows.
    pub refused: Vec<LeftOut>,
    /// The files that are still being copied.
    pub arriving: Vec<String>,
    /// Why nothing can be played.
    pub problem: Option<String>,
    /// The latest standings.
    pub results: Results,
    /// The entries that failed in play.
    pub struck: Vec<LeftOut>,
    /// Whether the standings are final, until the folder changes.
    pub is_settled: bool,
}

/// A leaderboard. It is drawn once for each change, however many watch.
pub struct Board {
    state: Mutex<(Notice, Bytes)>,
    version: watch::Sender<u64>,
}

impl Default for Board {
    fn default() -> Self {
        Self { state: Mutex::default(), version: watch::Sender::new(0) }
    }
}

impl Board {
    /// Changes the page.
    pub fn update(&self, change: impl FnOnce(&mut Notice)) {
        let (notice, page) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        change(notice);
        let drawn = Bytes::from(notice.draw());
        if drawn != *page {
            *page = drawn;
            self.version.send_modify(|version| *version += 1);
        }
    }
}

impl Notice {
    fn draw(&self) -> String {
        let results = &self.results;
        let record = |name: &str| results.index_of(name).map(|index| &results.entries[index]);
        let in_play: Vec<_> = self
            .present
            .iter()
            .filter(|(_, file, _)| !self.struck.iter().any(|out| out.file == *file))
            .collect();
        let is_current = |name: &str| {
            record(name).is_some_and(|record| {
                (record.filler && !in_play.is_empty())
                    || in_play.iter().any(|(own, _, hash)| own == name && *hash == record.sha256)
            })
        };
        let joining: Vec<&String> =
            in_play.iter().map(|(name, ..)| name).filter(|name| !is_current(name)).collect();
        let struck =
            self.struck.iter().filter(|out| self.present.iter().any(|(_, file, _)| *file == out.file));
        let faults: Vec<_> = results.faults.iter().filter(|faults| is_current(&faults.name)).collect();
        render(
            "board.html",
            context! {
                title => self.game.map(|game| game.title),
                wins => self.game.map(|game| game.wins),
                count => in_play.len(),
                games => results.games,
                chart => Chart::new(results, |standing| is_current(&standing.name)),
                is_settled => self.is_settled,
                problem => self.problem,
                arriving => self.arriving,
                left_out => self.refused.iter().chain(struck).collect::<Vec<_>>(),
                joining,
                faults,
            },
        )
    }
}

impl Site for Board {
    fn version(&self) -> &watch::Sender<u64> {
        &self.version
    }

    fn get(&self, path: &[&str]) -> Answer {
        match path {
            [] => Ok(render("live.html", context! { heading => "Leaderboard", kind => "board" }).into()),
            ["now"] => Ok(self.state.lock().unwrap_or_else(PoisonError::into_inner).1.clone()),
            _ => Err(NOT_FOUND),
        }
    }
}
