//! `arena test`: prints where an entry stands in the short tournament that `actions::practice` plays.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::flags::{ClassFlag, FieldFlags, PrecisionFlag, SettingFlags};
use super::{Console, Result, Terminal};
use crate::actions::lookup::this_project;
use crate::actions::practice::{Practice, Tested};
use crate::analysis::placing::Placing;
use crate::report::{csv, notes, standings, student};

const EXAMPLES: &str = "\
Examples:
  arena test                    in a project: a quick look
  arena test --precision 0.1    as close a look as the real tournament takes
  arena test mine.so --field /srv/class";

/// Build this project, and say where it would stand in the class
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Test {
    /// A project or a plugin [default: this project]
    #[arg(value_hint = ValueHint::AnyPath)]
    entry: Option<OsString>,
    #[command(flatten)]
    class: ClassFlag,
    #[command(flatten)]
    precision: PrecisionFlag,
    #[command(flatten)]
    flags: FieldFlags,
}

impl Test {
    pub fn run(self, console: &mut Console) -> Result {
        let words = [self.entry.map_or_else(this_project, Ok)?];
        let settings = self.precision.add_to(self.flags.settings());
        let mut practice = Practice::gather(&words, self.class.folder, settings, &Terminal)?;
        let Tested { run, name, field } = practice.test(&Terminal)?;
        let game = practice.setup.game.info();
        let placing = Placing::new(game, &run.results, &name).expect("the test found it in the standings");
        let table = || standings::around(game, &run.results, run.time, placing.place - 1);
        console.result(practice.format, &placing, table, || csv::standings(game, &run.results))?;

        let mut lines = student::placing(&placing);
        lines.insert(1, field);
        for faults in run.results.faults.iter().filter(|faults| faults.name == name) {
            let forfeits = notes::on_forfeits(faults, &run.entries, &practice.setup.replays());
            lines.push(format!("You forfeited {forfeits}"));
        }
        if run.impure.contains(&name) {
            lines.push("It answers differently in the same game; arena check says why.".to_owned());
        }
        console.notes(practice.format, lines)
    }
}
