//! `arena tournament`, or `arena --tournament`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::publish::{self, Publication};
use super::settings::{Group, OutputFormat, flags};
use super::start::{Start, set_aside_unfinished};
use super::{Console, Failure, Result, console, field};
use crate::entries::shown;
use crate::games::{self, Game, Visitor};
use crate::report::checkpoint::Saver;
use crate::report::command::CommandLine;
use crate::report::folder::{OutFolder, RESULTS_FILE, RUN_FILE, RunRecord};
use crate::report::{json, notes};
use crate::text::counted;
use crate::tournament::{self, Ending, Plan, Run, Shard};

const EXAMPLES: &str = "\
Examples:
  arena --tournament plugins/                            a quick look, of at most 10 seconds
  arena --tournament plugins/ --precision 0.1 --out lab  the real one, with its marks and its report
  arena tournament --out lab --resume                    finish it, after it was cut off
  arena tournament mine.so hero gardner --rule random    single entries, under one firing rule

A folder's arena.toml sets defaults for these flags.";

pub(super) fn command() -> Command {
    let entries = field::entries_argument("DIR|ENTRY", "Folders of plugins, plugins, projects or built-ins");
    let switch = |name: &'static str, help: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).requires("out").help(help)
    };
    let long_runs = [
        switch("resume", "Finish the run that --out holds"),
        Arg::new("shard")
            .long("shard")
            .value_name("I/N")
            .requires("out")
            .help("Play only this part of the run, for arena merge; it needs --seed and --games"),
        switch("snapshot", "Keep the entries, the settings and a seed in --out, and play nothing")
            .conflicts_with_all(["resume", "shard"]),
        field::path_argument(
            "like",
            "RESULTS",
            "Take the entries, the settings and the seed from a snapshot or from results",
        )
        .long("like")
        .conflicts_with("entries"),
    ];
    Command::new("tournament")
        .about("Rank all the entries in a folder (the same as --tournament)")
        .arg(entries.required_unless_present_any(["resume", "like"]))
        .arg(publish::out_argument())
        .args(flags(&Group::ALL))
        .args(publish::roster_arguments())
        .args(long_runs.map(|flag| flag.help_heading("Long runs")))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let start = Start::find(matches)?;
    games::visit(start.field.game, Tournament { start, matches, console })
}

struct Tournament<'a> {
    start: Start,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Tournament<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { start: Start { mut field, launch, resumed }, matches, console } = self;
        let settings = &field.settings;
        let (mut setup, format) = (settings.setup::<G>()?, settings.format()?);
        let class_list = publish::class_list(launch.roster.as_ref(), &field.pool)?;
        setup.admission.deadlines.later = class_list.iter().flat_map(|list| list.later.clone()).collect();
        let shard = matches
            .get_one::<String>("shard")
            .map(|text| text.parse::<Shard>())
            .transpose()
            .map_err(|problem| Failure::Usage(format!("--shard: {problem}")))?;
        let shard = shard.or(resumed.as_ref().and_then(|checkpoint| checkpoint.results.shard));
        if shard.is_some()
            && !(settings.has("seed") && setup.goal.games.is_some() && setup.goal.precision.is_none())
        {
            return Err(Failure::Usage(
                "--shard: all shards must play the same run; give --seed and --games, and no --precision"
                    .into(),
            ));
        }
        let plan = Plan { shard, ..setup.plan() };
        let out = matches.get_one::<PathBuf>("out").map(|path| OutFolder::prepare(path)).transpose()?;
        if let Some(out) = out.as_ref().filter(|out| {
            (shard.is_some() || matches.get_flag("snapshot")) && publish::holds_finished_results(out)
        }) {
            return Err(Failure::Failed(format!(
                "{} holds results, which a shard or a snapshot would replace; give --out another folder",
                shown(out.path())
            )));
        }
        console::aside(settings.origin_note());
        let played = match &out {
            Some(_) if matches.get_flag("snapshot") => {
                tournament::snapshot(&plan, &mut field.pool, &mut console::progress())
            }
            Some(out) => {
                if resumed.is_none() {
                    set_aside_unfinished(out.path());
                }
                tournament::run(
                    &plan,
                    &mut field.pool,
                    &mut console::progress(),
                    &mut Saver::new(out, &launch, resumed, console::warn),
                )
            }
            None => tournament::run(&plan, &mut field.pool, &mut console::progress(), &mut ()),
        };
        let run = played.map_err(|error| field.explain(error))?;

        let mut again = CommandLine::default();
        if !matches.contains_id("like") || matches.contains_id("seed") {
            again = again.flag("seed", &run.results.seed);
        }
        let again = launch.command.clone() + &again.flag("games", run.results.sampling.games.max(1)).tail();
        let record = RunRecord::new(&run, again, launch.files, plan.jobs, &plan.conditions.isolation);
        let is_part = run.results.standings.is_empty();
        if let Some(out) = out.as_ref().filter(|_| run.ending == Ending::Interrupted) {
            let resume = CommandLine::default().with(["tournament", "--resume", "--out"]).with([out.path()]);
            if is_part {
                return Err(Failure::Failed(format!("the shard was interrupted; finish it with: {resume}")));
            }
            console::aside([format!("Finish it later with: {resume}")]);
        }
        match out.as_ref().filter(|_| is_part) {
            Some(out) => keep_part(&run, &record, out, format, console),
            None => Publication {
                setup: &setup,
                run: &run,
                record,
                out: out.as_ref(),
                class_list: class_list.as_ref(),
            }
            .publish(format, console),
        }
    }
}

/// A shard or a snapshot has no standings.
fn keep_part(
    run: &Run,
    record: &RunRecord,
    out: &OutFolder,
    format: OutputFormat,
    console: &mut Console,
) -> Result {
    let (results, folder) = (json::document(&run.results), shown(out.path()));
    out.keep(&run.entries)?;
    // Whoever could read the seed now could know the dice of the games to come.
    out.replace_secret(RUN_FILE, &json::document(record))?;
    out.replace_secret(RESULTS_FILE, &results)?;
    if format == OutputFormat::Json {
        console.bytes(&results)?;
    }
    let done = match run.results.shard {
        Some(shard) => format!(
            "Shard {shard} is in {folder}, with {}. Join all the shards with arena merge.",
            counted(run.results.games, "game", "games")
        ),
        None => format!(
            "A snapshot of {} is in {folder}. Play it with --like.",
            counted(run.entries.len() as u64, "entry", "entries")
        ),
    };
    console.notes(format, notes::on_left_out(&run.results.left_out, usize::MAX).into_iter().chain([done]))
}
