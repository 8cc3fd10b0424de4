//! `arena check`.

use std::ffi::OsStr;

use clap::{ArgMatches, Command};
use serde_json::{Value, json};

use super::field::{self, Finder};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Failure, Result, console};
use crate::analysis::check::{Checked, Example, check};
use crate::entries::Entry;
use crate::games::{self, Game, Purpose, Visitor};
use crate::report::command::Replays;
use crate::report::{csv, json, notes, student};

const EXAMPLES: &str = "\
Examples:
  arena check                               this project, under its class's limits
  arena check a.so b.so --field /srv/class

The exit status is 1 after a fault, and 0 after mere warnings.";

pub(super) fn command() -> Command {
    Command::new("check")
        .about("Would this entry be accepted, and does it behave?")
        .arg(field::entries_argument("ENTRY", "Projects or plugins [default: this project]"))
        .arg(field::class_argument())
        .args(flags(&[Group::Game, Group::Seed, Group::Format, Group::Limits, Group::Isolation]))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let (words, mut settings) =
        (field::or_this_project(field::words(matches))?, Settings::from_flags(matches));
    let format = settings.format()?;
    let mut finder =
        Finder::new(field::enter_class(matches.get_one("field"), &words, &mut settings)?, &settings)?;
    console::aside(settings.origin_note());
    let mut reports = Vec::new();
    for word in &words {
        let report = examine(word, &mut finder, &settings)?;
        if format == OutputFormat::Table {
            console.lines(
                reports.first().map(|_| "").into_iter().chain(report.lines.iter().map(String::as_str)),
            )?;
        }
        reports.push(report);
    }
    match format {
        OutputFormat::Table => {}
        OutputFormat::Json => console.bytes(&json::document(
            &json!({"entries": reports.iter().map(|report| &report.json).collect::<Vec<_>>()}),
        ))?,
        OutputFormat::Csv => {
            console.bytes(&csv::sheet(&["file", "passes", "findings"], reports.iter().map(Report::row)))?
        }
    }
    if reports.iter().all(|report| report.passed.is_some()) { Ok(()) } else { Err(Failure::Silent(1)) }
}

pub(super) struct Report {
    /// The entry, if it passes.
    pub passed: Option<Entry>,
    pub lines: Vec<String>,
    json: Value,
}

impl Report {
    fn new(file: &str, entry: Option<Entry>, checked: &Checked, replays: student::ReplaysFor<'_>) -> Self {
        let (lines, json) =
            (student::findings(file, checked, replays), student::findings_json(file, checked, replays));
        Self { passed: entry.filter(|_| checked.passes()), lines, json }
    }

    fn row(&self) -> Vec<String> {
        let findings = self.json["findings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|finding| finding["what"].as_str());
        vec![
            self.json["file"].as_str().unwrap_or_default().into(),
            self.passed.is_some().to_string(),
            findings.collect::<Vec<_>>().join(" / "),
        ]
    }
}

/// Checks the entry that a word names.
pub(super) fn examine(word: &OsStr, finder: &mut Finder, settings: &Settings) -> Result<Report> {
    let refused = |file: &str, reason: &str| {
        Ok(Report::new(file, None, &Checked::refused(reason), &|_| Replays::default()))
    };
    let entry = match finder.plugin(word)? {
        Some(Ok(entry)) => entry,
        Some(Err(out)) => return refused(&out.file, &out.reason),
        None => finder.entries(&[word.to_owned()], settings)?.1.remove(0),
    };
    let game = settings.game()?.or(entry.game()).unwrap_or(games::ALL[0]);
    match entry.unfit_for(game) {
        Some(reason) => refused(entry.label(), &reason),
        None => games::visit(game, Check { entry, settings }),
    }
}

struct Check<'a> {
    entry: Entry,
    settings: &'a Settings,
}

impl Visitor for Check<'_> {
    type Output = Result<Report>;

    fn visit<G: Game>(self) -> Result<Report> {
        // Without a seed of the user's, a check says the same every time.
        let mut settings = self.settings.clone();
        if !settings.has("seed") {
            settings.set("seed", "1");
        }
        let (game, conditions) =
            (settings.configure::<G>(Purpose::Tournament)?, settings.conditions(G::INFO)?);
        let checked = check(&game, &self.entry, &conditions)?;
        console::aside(notes::on_prints([&self.entry], notes::PRINTED_LINES));
        let replays = |example: &Example| Replays::new::<G>(&example.options, &conditions);
        Ok(Report::new(self.entry.label(), Some(self.entry.clone()), &checked, &replays))
    }
}
