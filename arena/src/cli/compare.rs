//! `arena compare`.

use clap::{ArgMatches, Command};

use super::field::{self, Practice};
use super::settings::{Group, OutputFormat, flags};
use super::{Console, Result, console, play};
use crate::analysis::compare::compare;
use crate::entries::shown;
use crate::games::{self, Game, Visitor};
use crate::report::command::Replays;
use crate::report::{csv, json, student};

const EXAMPLES: &str = "\
Examples:
  arena compare . old.so --field /srv/class    is this project better than an earlier build?
  arena compare hero gardner --rule fixed      against the built-ins, under one rule

It stops as soon as the answer is clear.";

pub(super) fn command() -> Command {
    Command::new("compare")
        .about("Is A better than B, against the same opponents on the same dice?")
        .arg(
            field::entries_argument("ENTRY", "Projects, plugins or built-ins")
                .num_args(2)
                .value_names(["A", "B"])
                .required(true),
        )
        .arg(field::class_argument())
        .args(flags(&Group::ALL))
        .mut_arg("games", |flag| {
            flag.help("Stop after this many games for each, even if the answer isn't clear")
        })
        .mut_arg("precision", |flag| {
            flag.help("The least difference that matters [default: the game's; 0.1 in the truel]")
        })
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let words = field::words(matches);
    let practice = Practice::gather(&words, matches)?;
    let mut names = [0, 1].map(|side| practice.entries[side].name.clone());
    if names[0] == names[1] {
        names = [0, 1].map(|side| shown(&words[side]));
    }
    games::visit(practice.game, Compare { practice, names, console })
}

struct Compare<'a> {
    practice: Practice,
    names: [String; 2],
    console: &'a mut Console,
}

impl Visitor for Compare<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Practice { entries, mut pool, settings, .. } = self.practice;
        let (format, setup, pair) =
            (settings.format()?, settings.setup::<G>()?, [0, 1].map(|side| entries[side].clone()));
        let replays = Replays::new::<G>(&setup.game.format().options, &setup.conditions);
        let compared = compare(&setup.plan(), &pair, &mut pool, &mut console::progress())?;
        let compared = compared.map_err(|culprit| play::stopped_by(&culprit, &replays))?;
        match format {
            OutputFormat::Table => {
                self.console.lines(student::comparison([&self.names[0], &self.names[1]], &compared))
            }
            OutputFormat::Json => self.console.bytes(&json::document(&compared)),
            OutputFormat::Csv => {
                let parts = [("all", &compared.overall)]
                    .into_iter()
                    .chain(compared.by_variant.iter().map(|(value, part)| (&**value, part)));
                let rows = parts.map(|(value, part)| {
                    [value.to_owned()]
                        .into_iter()
                        .chain([part.difference, part.interval[0], part.interval[1]].map(csv::share))
                        .collect()
                });
                self.console.bytes(&csv::sheet(&["games", "difference", "low", "high"], rows))
            }
        }
    }
}
