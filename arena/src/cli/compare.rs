//! `arena compare`: prints the comparison that `actions::practice` makes.

use std::ffi::OsString;

use clap::{ArgAction, Args, ValueHint};

use super::flags::{ClassFlag, FieldFlags, PrecisionFlag, SettingFlags};
use super::{Console, Result, Terminal};
use crate::actions::practice::Practice;
use crate::report::student;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  arena compare . old.so --field /srv/class    is this project better than an earlier build?
  arena compare hero gardner --rule fixed      against the built-ins, under one rule

It stops as soon as the answer is clear.";

const GAMES_HELP: &str = "Stop after this many games for each, even if the answer isn't clear";
const PRECISION_HELP: &str = "The least difference that matters [default: the game's; 0.1 in the truel]";

/// Is A better than B, against the same opponents on the same dice?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("games", |flag| flag.help(GAMES_HELP)), mut_arg("precision", |flag| flag.help(PRECISION_HELP)))]
pub(super) struct Compare {
    /// Projects, plugins or built-ins
    #[arg(required = true, num_args = 2, action = ArgAction::Set, value_names = ["A", "B"], value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    #[command(flatten)]
    class: ClassFlag,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    flags: FieldFlags,
}

impl Compare {
    pub fn run(self, console: &mut Console) -> Result {
        let settings = self.precision.add_to(self.flags.settings());
        let mut practice = Practice::gather(&self.entries, self.class.folder, settings, &Terminal)?;
        let comparison = practice.compare(&Terminal)?;
        let mut names = [0, 1].map(|side| practice.entries[side].name.clone());
        if names[0] == names[1] {
            names = [0, 1].map(|side| shown(&self.entries[side]));
        }
        let table = || {
            student::on_comparison([&names[0], &names[1]], &comparison, practice.setup.game.format().scale())
        };
        console.result(practice.format, &comparison, table, || student::comparison_sheet(&comparison))
    }
}
