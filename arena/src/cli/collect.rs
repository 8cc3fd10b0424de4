//! `arena collect`: has `actions::collect` make a class folder, and prints who is in it.

use std::path::PathBuf;

use clap::Args;

use super::flags::{FormatFlag, RosterFlags, settings};
use super::{Console, Result, Terminal};
use crate::actions::collect::{collect, suggested_flags};
use crate::report::collected;
use crate::report::command::CommandLine;
use crate::text::shown;

const EXAMPLES: &str = "\
Examples:
  arena collect submissions.zip class --roster grades.csv
  arena collect submissions.zip class --roster grades.csv --assign 'mine (2).so=s07'

Run it again on a newer download to update the folder. It removes nothing.";

/// Make a class folder from a course platform's download
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("roster", |flag| flag.required(true)))]
pub(super) struct Collect {
    /// A zip or a folder: from Canvas, Moodle or GitHub Classroom, or with a login in each name
    source: PathBuf,
    /// The class folder to make or update
    #[arg(value_name = "DIR")]
    class: PathBuf,
    /// Say whose a file or a folder of the download is; it is remembered, and repeatable
    #[arg(long, value_name = "NAME=LOGIN", allow_hyphen_values = true)]
    assign: Vec<String>,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    roster: RosterFlags,
}

impl Collect {
    pub fn run(self, console: &mut Console) -> Result {
        let format = settings(&[&self.format]).format()?;
        let roster = self.roster.as_typed().expect("the flag is required");
        let found = collect(&self.source, &self.class, &roster, &self.assign, &Terminal)?;
        let again =
            roster.added_to(CommandLine::default().with(["collect"]).with([&self.source, &self.class]));
        let table = || collected::table(&found, &shown(&self.class), &again);
        console.result(format, &found, table, || collected::sheet(&found))?;
        let next = roster.added_to(CommandLine::default().with(["--tournament"]).with([&self.class]));
        let mut lines =
            vec![String::new(), format!("Next: {next} {} --out lab", suggested_flags(&self.class))];
        let field = CommandLine::default().flag("field", shown(&self.class)).tail();
        lines.extend(found.is_update.then(|| {
            format!("If the marks are out already, leave the run as it is, and give arena marks{field}")
        }));
        console.notes(format, lines)
    }
}
