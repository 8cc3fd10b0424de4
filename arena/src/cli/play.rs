//! `arena play`: prints the games that `actions::play` plays, and asks a person for their moves.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use clap::{Args, ValueHint};

use super::flags::{
    FormatFlag, GameFlag, GameOptionFlags, GamesFlag, IsolationFlags, JobsFlag, LimitFlags, SeedFlag,
    settings,
};
use super::{Console, Result, Terminal, menu, prompt};
use crate::actions::Error;
use crate::actions::play::{Length, SeatedGame};
use crate::classroom::settings::{OutputFormat, Setting, value};
use crate::engine::{AnyGame, GameId};
use crate::entries::{Entry, HUMAN};
use crate::games::custom;
use crate::report::exhibition;
use crate::tournament::Exhibition;

const EXAMPLES: &str = "\
Examples:
  arena play                                           asks who plays, and under which rules
  arena play hero bully crazy                          one game, shot by shot
  arena play human hero bully                          take a seat yourself
  arena play . hero hero --games 100000                how often each seat survives; . is this project
  arena play gardner hero hero --marksmanship 1/3,2/3,1 --seed 7";

/// Play with the seats as given: one game told in words, or many
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Play {
    /// In seat order: a project, a plugin's path or name, a built-in, or human
    #[arg(value_name = "ENTRY", value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    /// One game of a tournament, as a fault's report prints it
    #[arg(long, value_name = "ID", requires = "seed", conflicts_with = "games")]
    game_id: Option<Setting<GameId>>,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    games: GamesFlag,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    options: GameOptionFlags,
}

impl Play {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { mut entries, game_id, game, games, seed, jobs, format, limits, isolation, options } = self;
        let mut settings = settings(&[&game, &games, &seed, &jobs, &format, &limits, &isolation, &options]);
        if entries.is_empty() && prompt::has_terminal() {
            entries = menu::ask(&mut settings)?;
        }
        let id = value(&game_id)?;
        let format = settings.format()?;
        let can_ask = settings.games.is_none() && format == OutputFormat::Table && prompt::has_terminal();
        let seat_person = |game: &dyn AnyGame, names| {
            let fix = "leave out --games and --format, and don't redirect the input";
            let refusal = || Error::Usage(format!("{HUMAN} plays one game, at a terminal; {fix}"));
            can_ask.then(|| person(game, names)).ok_or_else(refusal)
        };
        let seated = SeatedGame::new(&entries, id.as_ref(), &mut settings, &seat_person, &Terminal)?;
        let played = show(&seated, format, console)?;
        if id.is_some() {
            return Ok(());
        }
        console.notes(format, [format!("\nSame again: {}", seated.same_again(&entries, &settings, &played))])
    }
}

/// Plays, and prints the story or the scores, with any faults.
pub(super) fn show(seated: &SeatedGame, format: OutputFormat, console: &mut Console) -> Result<Exhibition> {
    let mut told = Ok(());
    let mut tell = |line: &str| {
        if format == OutputFormat::Table && told.is_ok() {
            told = console.lines([line]);
        }
    };
    let played = seated.play(&mut tell, &Terminal);
    told?;
    let played = played?;
    let table = || match seated.length {
        Length::One { .. } => Vec::new(),
        Length::Many { .. } => {
            exhibition::seat_table(seated.game.info(), seated.game.format().scale(), &played)
        }
    };
    console.result(format, &played, table, || exhibition::sheet(&played))?;
    let faults = exhibition::faults(&played, &seated.players, &seated.replays());
    console.notes(format, faults.first().map(|_| String::new()).into_iter().chain(faults))?;
    Ok(played)
}

/// A seat at the keyboard. `names` are set once all the seats are known.
fn person(game: &dyn AnyGame, names: Arc<OnceLock<Vec<String>>>) -> Entry {
    let (keyboard, rules) = (&game.info().keyboard, game.custom());
    Entry::guest(
        HUMAN,
        Box::new(move |question, answer| {
            let names = names.get().map_or(&[][..], Vec::as_slice);
            let text = match &rules {
                Some(rules) => custom::prompt(rules, question, names),
                None => (keyboard.prompt)(question, names),
            };
            let Some(text) = text else { return Ok(()) };
            let take = |typed: &str| match &rules {
                Some(rules) => custom::reply(rules, question, typed, answer),
                None => (keyboard.reply)(question, typed, answer),
            };
            prompt::ask(&text, None, take).map_err(|prompt::InputEnded| "left the table".to_owned())
        }),
    )
}
