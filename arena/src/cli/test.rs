//! `arena test`: prints where an entry stands in the short tournament that `actions::practice` plays.

use std::ffi::OsString;

use clap::{Args, ValueHint};

use super::flags::{ClassFlag, FieldFlags, PrecisionFlag, SettingFlags};
use super::{Console, Result, Terminal};
use crate::actions::lookup::this_project;
use crate::actions::practice::{Practice, Tested};
use crate::analysis::placing::Placing;
use crate::report::{csv, notes, slow, standings, student};

const EXAMPLES: &str = "\
Examples:
  arena test                    in a project: a quick look
  arena test --precision 0.1    as close a look as a real tournament of the truel takes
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
        let Tested { run, sharing, name, field } = practice.test(&Terminal)?;
        let game = practice.setup.game.info();
        let placing = Placing::new(game, &run.results, &name).expect("the test found it in the standings");
        let flags = slow::Flags::new(&run.impure, sharing.as_ref());
        let whole = || standings::flagged_table(game, &run.results, run.time, &flags);
        let table = || standings::cut_around(whole(), &run.results, placing.place - 1);
        console.result(practice.format, &placing, table, || csv::standings(game, &run.results))?;

        let mut lines = student::placing(&placing);
        lines.insert(1, field);
        let seats = practice.setup.game.format().seats;
        match &sharing {
            Some(sharing) => lines.extend(slow::on_sharing(&run.results, sharing, seats)),
            None => lines.extend(notes::on_slowness(&run, practice.setup.jobs)),
        }
        lines.extend(slow::on_unmeasured(&run.results.left_out));
        for faults in run.results.faults.iter().filter(|faults| faults.name == name) {
            let forfeits = notes::on_forfeits(faults, &run.entries, &practice.setup.replays());
            lines.push(format!("You forfeited {forfeits}"));
        }
        if run.impure.contains(&name) {
            lines.push("It answers differently in the same game; arena check says why.".to_owned());
        } else if !run.impure.is_empty() {
            lines.push(
                "An entry that varies changes with time or from run to run, so its score is less sure."
                    .into(),
            );
        }
        console.notes(practice.format, lines)
    }
}
