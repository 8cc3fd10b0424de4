//! `arena report`.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use super::explain::details_of;
use super::field::path_argument;
use super::settings::{Group, flags};
use super::{Console, Failure, Result, replay, write_file};
use crate::entries::shown;
use crate::games::{self, Game, Visitor};
use crate::report::folder::{EVOLUTION_FILE, REPORT_FILE};
use crate::report::page::Report;
use crate::report::saved::Saved;
use crate::text::whole;

const EXAMPLES: &str = "\
Examples:
  arena report lab                                  write lab/report.html again
  arena report lab --top 10 --out for-the-class.html

Open it as report.html#reveal to unveil the first ten on a projector.";

pub(super) fn command() -> Command {
    Command::new("report")
        .about("Write a tournament's report again, as one HTML file")
        .arg(replay::results_argument())
        .arg(
            Arg::new("top")
                .long("top")
                .value_name("N")
                .help("For the whole class: only the first N ranks, and no faults"),
        )
        .arg(
            path_argument("out", "FILE", "Where to write it [default: report.html, beside the results]")
                .long("out"),
        )
        .arg(replay::files_argument())
        .args(flags(&[Group::Isolation]))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let saved = replay::open(matches)?.ranked()?;
    games::visit(saved.game, Write { saved, matches, console })
}

struct Write<'a> {
    saved: Saved,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Write<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { saved, matches, console } = self;
        let top = matches
            .get_one::<String>("top")
            .map(|text| whole(text, 1..=2000))
            .transpose()
            .map_err(|problem| Failure::Usage(format!("--top: {problem}")))?;
        let (details, evolution) =
            (details_of(&saved, &saved.configure::<G>()?, matches)?, saved.beside(EVOLUTION_FILE));
        let report = Report {
            game: saved.game,
            results: &saved.results,
            record: &saved.run,
            details: &details,
            evolution: evolution.as_ref(),
            top: top.map(|top| top as usize),
        };
        let place = matches.get_one::<PathBuf>("out").unwrap_or(&saved.folder);
        let path = if place.is_dir() { place.join(REPORT_FILE) } else { place.clone() };
        if path.exists() && path.extension().is_none_or(|kind| !kind.eq_ignore_ascii_case("html")) {
            return Err(Failure::Failed(format!(
                "{} is no report, and was left as it is; give --out a name that ends in .html",
                shown(&path)
            )));
        }
        write_file(&path, &report.render(), "--out")?;
        console.lines([format!("The report is in {}.", shown(&path))])
    }
}
