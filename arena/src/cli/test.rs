//! `arena test`.

use std::time::Duration;

use clap::{ArgMatches, Command};

use super::field::{self, Practice};
use super::settings::{Group, OutputFormat, flags};
use super::{Console, Failure, Result, console, play};
use crate::analysis::placing::Placing;
use crate::entries::Entry;
use crate::games::{self, Game, Visitor};
use crate::project::Shelf;
use crate::report::command::Replays;
use crate::report::{csv, json, notes, standings, student};
use crate::tournament;

/// Short, so that a student can try one idea after another.
const PATIENCE: Duration = Duration::from_millis(1500);

const EXAMPLES: &str = "\
Examples:
  arena test                    in a project: a quick look
  arena test --precision 0.1    as close a look as the real tournament takes
  arena test mine.so --field /srv/class";

pub(super) fn command() -> Command {
    Command::new("test")
        .about("Build this project, and say where it would stand in the class")
        .arg(field::entries_argument("ENTRY", "A project or a plugin [default: this project]").num_args(1))
        .arg(field::class_argument())
        .args(flags(&Group::ALL))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let practice = Practice::gather(&field::or_this_project(field::words(matches))?, matches)?;
    games::visit(practice.game, Test { practice, console })
}

struct Test<'a> {
    practice: Practice,
    console: &'a mut Console,
}

impl Visitor for Test<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Practice { entries, class, mut pool, settings, .. } = self.practice;
        let (mine, format, mut setup) = (&entries[0], settings.format()?, settings.setup::<G>()?);
        setup.goal.patience = setup.goal.patience.map(|_| PATIENCE);
        // Submitting would replace its earlier version.
        let shelves = class.iter().flat_map(|class| [false, true].map(|sparring| Shelf { class, sparring }));
        let earlier: Vec<Entry> =
            shelves.flat_map(|shelf| shelf.find(Some(&mine.author), &mine.name)).collect();
        pool.remove(|entry| earlier.iter().chain([mine]).any(|own| own.is_same_file(entry)));
        pool.add_once(mine.clone());

        let run = tournament::run(&setup.plan(), &mut pool, &mut console::progress(), &mut ())?;
        let replays = Replays::new::<G>(&setup.game.format().options, &setup.conditions);
        console::aside(notes::on_prints([mine], notes::PRINTED_LINES));
        if let Some(culprit) = run.culprits.iter().find(|culprit| culprit.entry.is(mine)) {
            return Err(play::stopped_by(culprit, &replays));
        }
        let name = run.entries.iter().find(|entry| entry.is(mine)).map(|entry| entry.name.as_str());
        let Some(placing) = name.and_then(|name| Placing::new(G::INFO, &run.results, name)) else {
            let out = run.results.left_out.iter().find(|out| out.file == mine.label());
            return Err(Failure::Failed(format!(
                "{} would be left out: {}",
                mine.label(),
                out.map_or("", |out| &out.reason)
            )));
        };

        let name = &placing.standing.name;
        match format {
            OutputFormat::Table => {
                self.console.lines(standings::around(G::INFO, &run.results, run.time, placing.place - 1))?
            }
            OutputFormat::Json => self.console.bytes(&json::document(&placing))?,
            OutputFormat::Csv => self.console.bytes(&csv::standings(G::INFO, &run.results))?,
        }
        let mut lines = student::placing(&placing);
        let faults = run.results.faults.iter().filter(|faults| faults.name == *name);
        lines.extend(
            faults.map(|faults| {
                format!("You forfeited {}", notes::on_forfeits(faults, &run.entries, &replays))
            }),
        );
        lines.extend(
            run.impure
                .contains(name)
                .then(|| "It answers differently in the same game; arena check says why.".to_owned()),
        );
        self.console.notes(format, lines)
    }
}
