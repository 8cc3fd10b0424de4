//! `arena coach`.

use clap::{ArgMatches, Command};

use super::field::{self, Practice};
use super::settings::{Group, OutputFormat, flags};
use super::{Console, Failure, Result, console, play};
use crate::analysis::coach::coach;
use crate::games::Game;
use crate::games::truel::Truel;
use crate::report::command::Replays;
use crate::report::{csv, json, solution};

const EXAMPLES: &str = "\
Examples:
  arena coach                              this project, against its class
  arena coach mine.so --field /srv/class
  arena coach bully --rule fixed";

pub(super) fn command() -> Command {
    Command::new("coach")
        .about("Find where a truel strategy loses against the class, and what it should do there")
        .arg(
            field::entries_argument("ENTRY", "A project, a plugin or a built-in [default: this project]")
                .num_args(1),
        )
        .arg(field::class_argument())
        .args(flags(&Group::ALL).into_iter().filter(|flag| flag.get_id() != "precision"))
        .mut_arg("games", |flag| {
            flag.help("Games for each change that is tried, up to 5,000,000 [default: 216,000]")
        })
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let Practice { entries, game, mut pool, settings, .. } =
        Practice::gather(&field::or_this_project(field::words(matches))?, matches)?;
    if game.name != Truel::INFO.name {
        return Err(Failure::Failed(format!(
            "the coach knows only the truel, and this is {}; try arena check and arena compare",
            game.name
        )));
    }
    let (format, setup) = (settings.format()?, settings.setup::<Truel>()?);
    let replays = Replays::new::<Truel>(&setup.game.format().options, &setup.conditions);
    let coached = coach(&setup.plan(), &entries[0], &mut pool, &mut console::progress())?;
    let mut coaching = coached.map_err(|culprit| play::stopped_by(&culprit, &replays))?;
    for finding in &mut coaching.findings {
        finding.replay = finding.example.as_ref().map(|(id, players)| replays.of(id, players).to_string());
    }
    match format {
        OutputFormat::Table => console.lines(solution::advice(&entries[0].name, &coaching)),
        OutputFormat::Json => console.bytes(&json::document(&coaching)),
        OutputFormat::Csv => {
            let rows = coaching.findings.into_iter().map(|finding| {
                [finding.situation, finding.advice]
                    .into_iter()
                    .chain([finding.gain, finding.interval[0], finding.interval[1]].map(csv::share))
                    .collect()
            });
            console.bytes(&csv::sheet(&["situation", "advice", "gain", "low", "high"], rows))
        }
    }
}
