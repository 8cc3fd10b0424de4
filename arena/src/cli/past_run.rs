//! The commands that look again at a run that was kept: `arena report`, `replay`, `explain` and `verify`.
//! They print what `actions::past_run` and `actions::verify` find.

use std::path::PathBuf;

use clap::Args;

use super::flags::{FormatFlag, IsolationFlags, JobsFlag, RosterFlags, SettingFlags, settings};
use super::{Console, Failure, Result, Terminal, play};
use crate::actions::past_run::{PastRun, WrittenReport};
use crate::actions::rounds::report_progress;
use crate::actions::verify::verify;
use crate::classroom::settings::values::Entries;
use crate::classroom::settings::{Setting, value};
use crate::engine::GameId;
use crate::store::saved::Saved;
use crate::text::{counted, shown};

#[derive(Args)]
struct RunArguments {
    /// The folder that --out wrote, or its results.json
    results: PathBuf,
    /// Where the entries' files are, if the results didn't keep them
    #[arg(long, value_name = "DIR")]
    field: Option<PathBuf>,
}

impl RunArguments {
    fn open(self, flags: &[&dyn SettingFlags]) -> Result<PastRun> {
        let saved = Saved::open(&self.results)?;
        Ok(PastRun { path: self.results, files: self.field, saved, settings: settings(flags) })
    }

    /// Refuses a shard or a snapshot, which has no standings.
    fn open_ranked(self, flags: &[&dyn SettingFlags]) -> Result<PastRun> {
        let run = self.open(flags)?;
        Ok(PastRun { saved: run.saved.ranked()?, ..run })
    }
}

const REPORT_EXAMPLES: &str = "\
Examples:
  arena report lab                                  write lab/report.html again
  arena report lab --top 10 --out for-the-class.html
  arena report practice final                       each student's progress, in final/progress.html

Open it as report.html#reveal to unveil the first ten on a projector.";

/// Write a tournament's report again, or each student's progress over several
#[derive(Args)]
#[command(after_help = REPORT_EXAMPLES)]
#[command(mut_arg("format", |flag| flag.requires("later")), mut_arg("roster", |flag| flag.requires("later")))]
pub(super) struct Report {
    #[command(flatten)]
    run: RunArguments,
    /// The results of later rounds, in their order
    #[arg(value_name = "LATER-RESULTS")]
    later: Vec<PathBuf>,
    /// For the whole class: only the first N ranks, and no faults. Without --out, the full report moves to report-full.html
    #[arg(long, value_name = "N", conflicts_with = "later")]
    top: Option<Setting<Entries>>,
    /// Where to write it [default: report.html, beside the results]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    roster: RosterFlags,
}

impl Report {
    pub fn run(self, console: &mut Console) -> Result {
        if !self.later.is_empty() {
            let format = settings(&[&self.format]).format()?;
            let rounds = [vec![self.run.results], self.later].concat();
            let roster = self.roster.as_typed();
            let (progress, path) = report_progress(&rounds, roster.as_ref(), self.out.as_deref(), &Terminal)?;
            console.result(format, &progress, || progress.table(), || progress.sheet())?;
            return console.notes(format, [format!("The page is in {}.", shown(&path))]);
        }
        let run = self.run.open_ranked(&[&self.isolation])?;
        let top = value(&self.top)?.map(|top| top.0 as usize);
        let WrittenReport { path, full } = run.write_report(top, self.out.as_deref(), &Terminal)?;
        let full = full.map(|(full, was_moved)| {
            format!(
                "The full one {} {}.",
                if was_moved { "was moved to" } else { "is still in" },
                shown(&full)
            )
        });
        console.lines([format!("The report is in {}.", shown(&path))].into_iter().chain(full))
    }
}

const REPLAY_EXAMPLES: &str = "\
Examples:
  arena replay lab fixed-3.4-0-12.17

A game id is the variant, each seat's entry (from 0, in the order of the names), and the pass, from 1.";

/// Tell one game of a tournament again
#[derive(Args)]
#[command(after_help = REPLAY_EXAMPLES)]
pub(super) struct Replay {
    #[command(flatten)]
    run: RunArguments,
    /// As the results or a report give it
    #[arg(value_name = "GAME-ID")]
    game_id: String,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Replay {
    pub fn run(self, console: &mut Console) -> Result {
        let run = self.run.open(&[&self.format, &self.isolation])?;
        let id: GameId = self.game_id.parse().map_err(Failure::usage)?;
        let played = play::show(&run.game(&id, &Terminal)?, run.settings.format()?, console)?;
        run.warn_of_differences(&id, &played, &Terminal);
        Ok(())
    }
}

/// Show the evidence behind one author's mark
#[derive(Args)]
#[command(after_help = "Examples:\n  arena explain lab s07")]
pub(super) struct Explain {
    #[command(flatten)]
    run: RunArguments,
    /// A login, or else a declared author or an entry's name
    author: String,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result {
        console.lines(self.run.open_ranked(&[&self.isolation])?.explain(&self.author, &Terminal)?)
    }
}

/// Play a tournament again from its kept files, and confirm its results
#[derive(Args)]
#[command(after_help = "Examples:\n  arena verify lab\n\nIt takes as long as the run did.")]
pub(super) struct Verify {
    #[command(flatten)]
    run: RunArguments,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    isolation: IsolationFlags,
}

impl Verify {
    pub fn run(self, console: &mut Console) -> Result {
        let PastRun { path, saved, files, settings } = self.run.open(&[&self.jobs, &self.isolation])?;
        let late = verify(&saved, saved.sharing(&path)?, files.as_slice(), settings, &Terminal)?;
        console.lines([format!(
            "Confirmed: {} played {} again, with the same results.",
            counted(saved.results.entries.len() as u64, "entry", "entries"),
            counted(saved.results.games, "game", "games")
        )])?;
        let entries = counted(late as u64, "late entry was", "late entries were");
        console.lines((late > 0).then(|| format!("{entries} measured again, with the same results.")))
    }
}
