//! The helper that keeps the class folder's standings up to date, as `arena watch` does.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::helper::{Order, Unwatched};
use crate::actions::Result;
use crate::actions::watch::{FolderWatcher, Update};
use crate::classroom::settings::Settings;
use crate::entries::LeftOut;
use crate::tournament::{Results, Standing};

/// The server draws the board anew for each.
const SEND_EVERY: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub(super) struct BoardOrder {
    pub class: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Standings {
    /// It has only the standings, the entries, the settings and the number of games.
    pub results: Results,
    /// The names of the entries that get fewer games.
    pub slow: Vec<String>,
    /// Those of the entries that are new beside others whose scores are known.
    pub settling: Vec<String>,
    pub is_settled: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum BoardEvent {
    Standings(Box<Standings>),
    /// The files that don't play by the settings, or by reading them.
    Refused(Vec<LeftOut>),
    /// Those that have failed in play.
    Struck(Vec<LeftOut>),
    Problem(String),
}

impl Order for BoardOrder {
    const NAME: &str = "board";
    type Event = BoardEvent;

    fn niceness(&self) -> i32 {
        11
    }

    fn carry_out(self, tell: &(dyn Fn(BoardEvent) + Sync)) -> Result {
        let last_sent: Mutex<Option<Instant>> = Mutex::default();
        let is_due = || {
            let mut last = last_sent.lock().unwrap_or_else(PoisonError::into_inner);
            let is_due = last.is_none_or(|then| then.elapsed() > SEND_EVERY);
            *last = if is_due { Some(Instant::now()) } else { *last };
            is_due
        };
        let pass_on = |update| match update {
            Update::Folder { refused, .. } => tell(BoardEvent::Refused(refused)),
            Update::Struck(struck) => {
                // The games begin with this, and their first standings may be their only ones.
                *last_sent.lock().unwrap_or_else(PoisonError::into_inner) = None;
                tell(BoardEvent::Struck(struck));
            }
            Update::Problem(problem) => tell(BoardEvent::Problem(problem)),
            Update::Standings { results, flags, is_final } if is_final || is_due() => {
                let Results { standings, entries, settings, games, .. } = *results;
                let standings = standings
                    .into_iter()
                    .map(|own| Standing { score_by: Default::default(), ..own })
                    .collect();
                let results = Results { standings, entries, settings, games, ..Results::default() };
                tell(BoardEvent::Standings(
                    Standings { results, slow: flags.slow, settling: flags.settling, is_settled: is_final }
                        .into(),
                ));
            }
            Update::Standings { .. } => {}
        };
        FolderWatcher::open(self.class, Settings::default(), &pass_on, &Unwatched)?.run()
    }
}
