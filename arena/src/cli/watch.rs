//! `arena watch`: serves a `web::Board`, and passes it the news from `actions::watch` until Ctrl-C.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::flags::{
    AdmissionFlags, GameFlag, GameOptionFlags, GamesFlag, JobsFlag, LimitFlags, PrecisionFlag, SeedFlag,
    settings,
};
use super::serving::ServerFlags;
use super::{Console, Result, Terminal};
use crate::actions::watch::FolderWatcher;
use crate::web::{self, Board};

/// Serve a live leaderboard of a folder
#[derive(Args)]
#[command(
    after_help = "Examples:\n  arena watch /srv/class\n  arena watch /srv/class --bind 0.0.0.0 --sparring"
)]
pub(super) struct Watch {
    /// The class folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    games: GamesFlag,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    admission: AdmissionFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    options: GameOptionFlags,
}

impl Watch {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { folder, game, games, precision, seed, jobs, server, admission, limits, options } = self;
        let settings = settings(&[&game, &games, &precision, &seed, &jobs, &admission, &limits, &options]);
        let board = Arc::new(Board::default());
        let show = |update| board.show(update);
        let watcher = FolderWatcher::open(folder, settings, &show, &Terminal)?;
        let (address, lines) = server.listen("The leaderboard", "")?;
        web::serve(address, board.clone())?;
        console.lines(lines)?;
        Ok(watcher.run()?)
    }
}
