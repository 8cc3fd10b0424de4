//! `arena coach`: prints the advice that `actions::practice` finds.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::flags::{ClassFlag, FieldFlags};
use super::{Console, Result, Terminal};
use crate::actions::lookup::this_project;
use crate::actions::practice::Practice;
use crate::report::solution;

const EXAMPLES: &str = "\
Examples:
  arena coach                              this project, against its class
  arena coach mine.so --field /srv/class
  arena coach bully --rule fixed";

const GAMES_HELP: &str = "Games for each change that is tried, up to 5,000,000 [default: 216,000]";

/// Find where a truel strategy loses against the class, and what it should do there
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("games", |flag| flag.help(GAMES_HELP)))]
pub(super) struct Coach {
    /// A project, a plugin or a built-in [default: this project]
    #[arg(value_hint = ValueHint::AnyPath)]
    entry: Option<OsString>,
    #[command(flatten)]
    class: ClassFlag,
    #[command(flatten)]
    flags: FieldFlags,
}

impl Coach {
    pub fn run(self, console: &mut Console) -> Result {
        let words = [self.entry.map_or_else(this_project, Ok)?];
        let mut practice = Practice::gather(&words, self.class.folder, self.flags.settings(), &Terminal)?;
        let coaching = practice.coach(&Terminal)?;
        let table = || solution::advice_in(practice.language(), &practice.entries[0].name, &coaching);
        console.result(practice.format, &coaching, table, || solution::advice_sheet(&coaching))
    }
}
