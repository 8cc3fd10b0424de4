//! `arena tournament`, or `arena --tournament`.

use std::path::PathBuf;

use clap::{ArgMatches, Command};

use super::field::{self, Field};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Result, console};
use crate::games::{self, Game, Visitor};
use crate::report::command::{CommandLine, Replays};
use crate::report::folder::{OutFolder, RunRecord};
use crate::report::{csv, json, notes, standings};
use crate::tournament::{self};

const EXAMPLES: &str = "\
Examples:
  arena --tournament plugins/                            a quick look, of at most 10 seconds
  arena --tournament plugins/ --precision 0.1 --out lab  the real one, with its files kept
  arena tournament mine.so hero gardner --rule random    single entries, under one firing rule

A folder's arena.toml sets defaults for these flags.";

pub(super) fn command() -> Command {
    let out = field::path_argument(
        "out",
        "DIR",
        "Keep the results, the standings and the entries' files in this folder",
    );
    Command::new("tournament")
        .about("Rank all the entries in a folder (the same as --tournament)")
        .arg(
            field::entries_argument("DIR|ENTRY", "Folders of plugins, plugins, projects or built-ins")
                .required(true),
        )
        .arg(out.long("out"))
        .args(flags(&Group::ALL))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let field = Field::gather(field::words(matches), Settings::from_flags(matches))?;
    games::visit(field.game, Tournament { field, matches, console })
}

struct Tournament<'a> {
    field: Field,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Tournament<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { mut field, matches, console } = self;
        let settings = &field.settings;
        let (setup, format) = (settings.setup::<G>()?, settings.format()?);
        let plan = setup.plan();
        let out = matches.get_one::<PathBuf>("out").map(|path| OutFolder::prepare(path)).transpose()?;
        console::aside(settings.origin_note());

        let played = tournament::run(&plan, &mut field.pool, &mut console::progress());
        let run = played.map_err(|error| field.explain(error))?;
        let again = CommandLine::default().with(["--tournament"]).with(field::words(matches));
        let again = settings.repeat_flags(again, &["seed", "games", "precision", "jobs"]);
        let again = again.flag("seed", &run.results.seed).flag("games", run.results.games);

        // The files come first, since a closed pipe ends the program. If they fail, the screen still has the result.
        let record = RunRecord::new(&run, again.to_string(), plan.jobs, &plan.conditions.isolation);
        let written = out.map_or(Ok(()), |out| out.write(G::INFO, &run, &record));
        let culprits = run.culprits.iter().map(|culprit| &culprit.entry);
        console::aside(notes::on_prints(run.entries.iter().chain(culprits), notes::PRINTED_LINES));
        let shown = match format {
            OutputFormat::Table => console.lines(standings::table(G::INFO, &run.results, run.time)),
            OutputFormat::Json => console.bytes(&json::document(&run.results)),
            OutputFormat::Csv => console.bytes(&csv::standings(G::INFO, &run.results)),
        };
        let mut notes = notes::on_run(&run, &Replays::new::<G>(&plan.game.format().options, plan.conditions));
        notes.extend([String::new(), format!("Same again: {again}")]);
        let shown = shown.and_then(|()| console.notes(format, notes));
        written?;
        shown
    }
}
