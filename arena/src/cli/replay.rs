//! `arena replay`.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use super::field::{self, path_argument};
use super::play::{self, Length};
use super::settings::{Group, Settings, flags};
use super::{Console, Failure, Result, console};
use crate::engine::{Conditions, GameId};
use crate::entries::{Entry, Pool};
use crate::games::{self, Game, Purpose, Visitor};
use crate::report::saved::Saved;
use crate::tournament::FIRST_SCORED;

const EXAMPLES: &str = "\
Examples:
  arena replay lab fixed-3.4-0-12.17

A game id is the variant, each seat's entry (from 0, in the order of the names), and the pass, from 1.";

pub(super) fn results_argument() -> Arg {
    path_argument("results", "RESULTS", "The folder that --out wrote, or its results.json").required(true)
}

pub(super) fn files_argument() -> Arg {
    path_argument("field", "DIR", "Where the entries' files are, if the results didn't keep them")
        .long("field")
}

pub(super) fn open(matches: &ArgMatches) -> Result<Saved> {
    Ok(Saved::open(matches.get_one::<PathBuf>("results").expect("clap requires it"))?)
}

/// Where to look for a file that the results didn't keep.
pub(super) fn folders(matches: &ArgMatches) -> Result<Vec<PathBuf>> {
    Ok(field::class_folder(matches.get_one("field"), &[])?
        .into_iter()
        .chain([field::DEFAULT_FOLDER.into()])
        .collect())
}

/// The run's seed and limits, under this command's isolation.
pub(super) fn conditions(saved: &Saved, settings: &Settings) -> Result<Conditions> {
    let mut settings = settings.clone();
    settings.adopt(&saved.results, Default::default());
    settings.conditions(saved.game).map_err(|_| saved.lacks("a valid seed and limits").into())
}

pub(super) fn command() -> Command {
    Command::new("replay")
        .about("Tell one game of a tournament again")
        .arg(results_argument())
        .arg(
            Arg::new("game-id")
                .value_name("GAME-ID")
                .required(true)
                .help("As the results or a report give it"),
        )
        .arg(files_argument())
        .args(flags(&[Group::Format, Group::Isolation]))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let saved = open(matches)?;
    let id: GameId =
        matches.get_one::<String>("game-id").expect("clap requires it").parse().map_err(Failure::Usage)?;
    games::visit(saved.game, Replay { saved, id, matches, console })
}

struct Replay<'a> {
    saved: Saved,
    id: GameId,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Replay<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { saved, id, matches, console } = self;
        let (results, whole) = (&saved.results, saved.configure::<G>()?);
        if results.entries.is_empty() {
            return Err(saved.lacks("their entries").into());
        }
        let scored = FIRST_SCORED..FIRST_SCORED + results.sampling.passes.max(1);
        if !id.fits(whole.format(), results.entries.len()) || !scored.contains(&id.repetition) {
            let example = GameId {
                variant: whole.format().variants[0].id(),
                entries: (0..whole.format().seats).collect(),
                repetition: FIRST_SCORED,
            };
            return Err(Failure::Usage(format!(
                "{id} is no game of these results; their ids look like {example}"
            )));
        }
        let game = G::configure(&id.options(G::INFO, &results.settings.options), Purpose::Play)
            .map_err(|_| saved.lacks("valid options"))?;
        let (settings, folders, mut pool) =
            (Settings::from_flags(matches), folders(matches)?, Pool::default());
        let players =
            id.entries.iter().map(|&entry| saved.entry(&results.entries[entry], &mut pool, &folders));
        let players: Vec<Entry> = players.collect::<Result<_, _>>()?;
        let length = Length::One { repetition: id.repetition };
        let played = play::show(
            &game,
            &conditions(&saved, &settings)?,
            &players,
            length,
            settings.format()?,
            console,
        )?;

        for seat in &played.seats {
            let recorded = results.faults.iter().find(|faults| faults.name == seat.name);
            let was_here = recorded.is_some_and(|faults| faults.game_id == id.to_string());
            if (was_here && seat.faults == 0) || (recorded.is_none() && seat.faults > 0) {
                let then = if was_here { "forfeited it" } else { "forfeited no game" };
                console::warn(&format!(
                    "this game no longer goes as it was recorded: in the run, {} {then}",
                    seat.name
                ));
            } else if saved.run.impure.contains(&seat.name) {
                console::warn(&format!(
                    "{} answers differently in the same game, so this one may have gone another way",
                    seat.name
                ));
            }
        }
        Ok(())
    }
}
