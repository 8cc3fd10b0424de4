//! `arena marks`: prints the marks that `actions::marks` gives.

use std::path::PathBuf;

use clap::Args;

use super::flags::{FormatFlag, IsolationFlags, JobsFlag, ReasonFlag, RosterFlags, settings};
use super::{Console, Result, Terminal};
use crate::actions::marks::{self, Request, give_marks};
use crate::actions::past_run::PastRun;
use crate::classroom::mark::Mark;
use crate::report::marks_table;
use crate::store::saved::Saved;

const EXAMPLES: &str = "\
Examples:
  arena marks lab --roster grades.csv --rubric rubric.toml --column Truel --out import.csv
  arena marks lab --roster grades.csv --rubric rubric.toml --field class --feedback pages

A rubric, in which every key is optional:
  plays = 4                         # for an entry that is ranked
  no-faults = 1
  beats = { crazy = 1, hero = 2 }   # each only where it is clearly better
  rank = 2                          # for the first student, falling evenly to 0 for the last
  late = \"10% a day\"                # without this, late work gets no mark
  # leaves = 2                      # in the duel: for a right search that reads few leaves";

/// Turn a finished run into marks, a sheet to import, and feedback
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("roster", |flag| flag.required(true)))]
pub(super) struct Marks {
    /// The folder that a tournament's --out wrote
    results: PathBuf,
    /// What each part of the mark is worth, as in the example below
    #[arg(long, value_name = "FILE")]
    rubric: PathBuf,
    /// The beginning of the name of the column to fill; it is added if there is none
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// The class folder, for work that came after the run
    #[arg(long, value_name = "DIR")]
    field: Option<PathBuf>,
    /// Give this student no mark, and move nobody else's; repeatable
    #[arg(long, value_name = "LOGIN")]
    disqualify: Vec<String>,
    /// Write the roster with that column filled, ready to import
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write a page for each student into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    roster: RosterFlags,
    #[command(flatten)]
    reasons: ReasonFlag,
    #[command(flatten)]
    isolation: IsolationFlags,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    marks: &'a [Mark],
    total: f64,
}

impl Marks {
    pub fn run(self, console: &mut Console) -> Result {
        let settings = settings(&[&self.format, &self.jobs, &self.isolation]);
        let format = settings.format()?;
        // Only a student's page needs the tallies, which are most of a large file.
        let open = if self.feedback.is_some() { Saved::open } else { Saved::open_without_tallies };
        let saved = open(&self.results)?.ranked()?.with_owners()?;
        let request = Request {
            run: PastRun { path: self.results, files: self.field, saved, settings },
            roster: self.roster.as_typed().expect("the flag is required"),
            rubric: self.rubric,
            column: self.column,
            disqualify: self.disqualify,
            reasons: self.reasons.reason,
            out: self.out,
            feedback: self.feedback,
        };
        let marks::Marks { marks, rubric, written } = give_marks(&request, &Terminal)?;
        let total = rubric.total();
        let table = || marks_table::table(&marks, total);
        console.result(format, &Document { marks: &marks, total }, table, || marks_table::sheet(&marks))?;
        console.notes(format, (!written.is_empty()).then(String::new).into_iter().chain(written))
    }
}
