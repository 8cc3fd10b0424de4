//! `arena evolve`.

use std::path::PathBuf;

use clap::{ArgMatches, Command};

use super::field::{self, Field};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Result, console};
use crate::analysis::evolve::evolve;
use crate::entries::shown;
use crate::games::{self, Game, Visitor};
use crate::report::command::CommandLine;
use crate::report::folder::{EVOLUTION_FILE, OutFolder};
use crate::report::{evolution, json};

pub(super) fn command() -> Command {
    Command::new("evolve")
        .about("Show which of the best 12 entries would take over a population")
        .arg(
            field::entries_argument("DIR|ENTRY", "Folders of plugins, plugins, projects or built-ins")
                .required(true),
        )
        .arg(
            field::path_argument("out", "DIR", "Keep the data in this folder, for its report's chart")
                .long("out"),
        )
        .args(flags(&Group::ALL))
        .mut_arg("precision", |flag| {
            flag.help("How closely to measure the scores [default: twice the game's; 0.2 in the truel]")
        })
        .after_help(
            "Examples:\n  arena evolve plugins/\n  \
             arena evolve plugins/ --out lab && arena --tournament plugins/ --out lab",
        )
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let mut field = Field::gather(field::words(matches), Settings::from_flags(matches))?;
    field.settings.forget_defaults(&["games", "precision"]);
    games::visit(field.game, Evolve { field, matches, console })
}

struct Evolve<'a> {
    field: Field,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Evolve<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { mut field, matches, console } = self;
        let (mut setup, format) = (field.settings.setup::<G>()?, field.settings.format()?);
        setup.goal.precision = setup.goal.precision.filter(|_| field.settings.has("precision"));
        let out = matches.get_one::<PathBuf>("out").map(|path| OutFolder::prepare(path)).transpose()?;
        console::aside(field.settings.origin_note());
        let evolved = evolve(&setup.plan(), &mut field.pool, &mut console::progress());
        let evolved = evolved.map_err(|error| field.explain(error))?;
        let written =
            out.as_ref().map(|out| out.replace(&[(EVOLUTION_FILE, json::document(&evolved))])).transpose();
        let shown_first = match format {
            OutputFormat::Table => console.lines(evolution::table(G::INFO, &evolved)),
            OutputFormat::Json => console.bytes(&json::document(&evolved)),
            OutputFormat::Csv => console.bytes(&evolution::sheet(&evolved)),
        };
        written?;
        shown_first?;
        console.notes(
            format,
            out.map(|out| {
                let report = CommandLine::default().with(["report"]).with([out.path()]);
                format!(
                    "The data is in {}. Once a tournament of these entries and rules has that --out too, \
                     its report has the chart: {report}",
                    shown(out.path().join(EVOLUTION_FILE))
                )
            }),
        )
    }
}
