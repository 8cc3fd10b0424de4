//! `arena check`: prints what `actions::check` finds in each entry.

use std::ffi::OsString;

use clap::{Args, ValueHint};
use serde_json::json;

use super::flags::{
    ClassFlag, FormatFlag, GameFlag, GameOptionFlags, IsolationFlags, LimitFlags, SeedFlag, settings,
};
use super::{Console, Failure, Result, Terminal};
use crate::actions::check::{Findings, check_all};
use crate::actions::lookup::{rules_in, this_project};
use crate::classroom::settings::OutputFormat;
use crate::report::csv;

const EXAMPLES: &str = "\
Examples:
  arena check                               this project, under its class's limits
  arena check a.so b.so --field /srv/class
  arena check rules.py --set pile=15        a game of your own, played at random

The exit status is 1 after a fault, and 0 after mere warnings.";

/// Would this entry be accepted, and does it behave?
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Projects, plugins or files of rules [default: this project]
    #[arg(value_name = "ENTRY", value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    #[command(flatten)]
    class: ClassFlag,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    options: GameOptionFlags,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { entries, class, game, seed, format, limits, isolation, options } = self;
        let words = match entries.is_empty() {
            true => vec![rules_in("".as_ref()).map_or_else(this_project, Ok)?],
            false => entries.into_iter().map(|word| rules_in(&word).unwrap_or(word)).collect(),
        };
        let settings = settings(&[&game, &seed, &format, &limits, &isolation, &options]);
        let format = settings.format()?;
        let mut all: Vec<Findings> = Vec::new();
        for findings in check_all(&words, class.folder, settings, &Terminal)? {
            let findings = findings?;
            // A table is printed as each check ends, since a class's worth takes a while.
            if format == OutputFormat::Table {
                console.lines(all.first().map(|_| ""))?;
                console.lines(&findings.lines)?;
            }
            all.push(findings);
        }
        let document = json!({"entries": Vec::from_iter(all.iter().map(|findings| &findings.json))});
        let sheet = || csv::sheet(&["file", "passes", "findings"], all.iter().map(Findings::row));
        console.result(format, &document, Vec::new, sheet)?;
        if all.iter().all(|findings| findings.passed.is_some()) { Ok(()) } else { Err(Failure::Status(1)) }
    }
}
