//! `arena solve`: prints the chances that `actions::solve` calculates.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::flags::{FormatFlag, GameOptionFlags, IsolationFlags, LimitFlags, OptionFilter, settings};
use super::{Console, Result, Terminal};
use crate::actions::solve::solve;
use crate::games::truel::Truel;
use crate::games::{Game, GameOption, Info};
use crate::report::solution;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  arena solve --marksmanship 1/3,2/3,1                   optimal play, and each seat's chance
  arena solve . hero bully --marksmanship 1/3,2/3,1      exact chances for three entries
  arena solve --rule random --map favourite.svg          who is the favourite, over two marksmanships";

/// Calculate a truel's chances: under optimal play, or for three entries
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Solve {
    /// None, or three in seat order
    #[arg(value_name = "ENTRY", value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    /// Forbid air shots
    #[arg(long)]
    no_air: bool,
    /// Draw the favourite, over the marksmanships of seats 0 and 1
    #[arg(long, value_name = "FILE.svg", conflicts_with = "entries")]
    map: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    options: GameOptionFlags<SolverOptions>,
}

/// The truel's options, other than the length of a stand-off: the solver needs no limit to it.
struct SolverOptions;

impl OptionFilter for SolverOptions {
    fn wants(game: &Info, option: &GameOption) -> bool {
        game.name == Truel::INFO.name && option.name != "stand-off"
    }
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result {
        let settings = settings(&[&self.format, &self.limits, &self.isolation, &self.options]);
        let format = settings.format()?;
        let (puzzle, solved) = solve(&self.entries, !self.no_air, self.map.as_deref(), settings, &Terminal)?;
        console.result(format, &solved, || solution::table(&puzzle, &solved), || solution::sheet(&solved))?;
        console.notes(format, self.map.map(|path| format!("The map is in {}.", shown(path))))
    }
}
