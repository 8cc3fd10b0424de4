//! `arena merge`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgMatches, Command};

use super::field::{Field, path_argument};
use super::publish::{self, Publication};
use super::settings::{Group, Settings, flags};
use super::{Console, Failure, Result};
use crate::entries::shown;
use crate::games::{self, Game, Visitor};
use crate::report::command::CommandLine;
use crate::report::folder::{OutFolder, RunRecord};
use crate::report::saved::Saved;
use crate::text::listed;
use crate::tournament::{Ending, Merger, Run, Unmergeable};
use crate::worker::Usage;

const EXAMPLES: &str = "\
Examples:
  arena --tournament plugins/ --seed S --games 1e8 --shard 1/2 --out part1
  arena --tournament plugins/ --seed S --games 1e8 --shard 2/2 --out part2
  arena merge part1 part2 --out lab";

pub(super) fn command() -> Command {
    Command::new("merge")
        .about("Join the shards of a run into its results")
        .arg(
            path_argument("results", "RESULTS", "The folder that each shard's --out wrote")
                .num_args(1..)
                .required(true),
        )
        .arg(publish::out_argument())
        .args(flags(&[Group::Format, Group::Isolation]))
        .args(publish::roster_arguments())
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let places: Vec<&PathBuf> = matches.get_many("results").into_iter().flatten().collect();
    let first = Saved::open(places[0])?;
    games::visit(first.game, Merge { first, places, matches, console })
}

struct Merge<'a> {
    first: Saved,
    places: Vec<&'a PathBuf>,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Merge<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { first, places, matches, console } = self;
        let (game, mut record) = (first.configure::<G>()?, first.run.clone());
        let refusal = |why| refusal(why, &first.run.command);
        let mut merger =
            Merger::new(game.format(), shown(places[0]), first.results.clone()).map_err(refusal)?;
        for place in &places[1..] {
            let saved = Saved::open(place)?;
            merger.add(shown(place), &saved.results).map_err(refusal)?;
            add_up(&mut record, saved.run);
        }
        let results = merger.finish(G::INFO).map_err(refusal)?;
        let field = Field::recorded(&first, Default::default(), &[], Settings::from_flags(matches))?;
        let roster = publish::roster_file(matches)?;
        let class_list = publish::class_list(roster.as_ref(), &field.pool)?;
        record.command.extend(
            roster
                .map(|roster| roster.added_to(CommandLine::default()).tail())
                .filter(|flags| !first.run.command.contains(flags)),
        );
        let (setup, format) = (field.settings.setup::<G>()?, field.settings.format()?);
        let out = matches.get_one::<PathBuf>("out").map(|path| OutFolder::prepare(path)).transpose()?;
        let usage = record.entries.iter().map(|entry| Usage {
            calls: entry.calls,
            seconds: entry.seconds,
            ..Default::default()
        });
        let run = Run {
            results,
            entries: field.pool.entries().to_vec(),
            usage: usage.collect(),
            impure: record.impure.clone(),
            culprits: Vec::new(),
            ending: Ending::Complete,
            time: Duration::try_from_secs_f64(record.seconds).unwrap_or_default(),
        };
        Publication { setup: &setup, run: &run, record, out: out.as_ref(), class_list: class_list.as_ref() }
            .publish(format, console)
    }
}

fn add_up(total: &mut RunRecord, shard: RunRecord) {
    (total.seconds, total.finished) = (total.seconds + shard.seconds, total.finished.max(shard.finished));
    for (total, more) in total.entries.iter_mut().zip(shard.entries) {
        (total.calls, total.seconds) = (total.calls.saturating_add(more.calls), total.seconds + more.seconds);
    }
    total.impure.extend(shard.impure);
    total.impure.sort();
    total.impure.dedup();
}

fn refusal(why: Unmergeable, command: &str) -> Failure {
    Failure::Failed(match why {
        Unmergeable::Refused(message) => message,
        Unmergeable::Disqualified(names) => {
            let without =
                names.iter().fold(CommandLine::default(), |flags, name| flags.flag("disqualify", name));
            format!(
                "the shards' faults disqualify {}, whose games are in every score; play all the shards again, each with its --shard and a new --out, as: {command}{}",
                listed(&names, "and"),
                without.tail()
            )
        }
    })
}
