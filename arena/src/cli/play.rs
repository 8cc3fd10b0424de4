//! `arena play`.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use clap::{Arg, ArgMatches, Command};

use super::field::{self, Finder};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Failure, Result, console, menu, prompt};
use crate::engine::{Conditions, GameId};
use crate::entries::{Entry, HUMAN, LeftOutKind};
use crate::games::{self, Game, Info, PLAYERS, Purpose, Visitor};
use crate::report::command::{CommandLine, Replays};
use crate::report::{exhibition, json, notes};
use crate::text::{counted, listed};
use crate::tournament::{Culprit, Exhibition, Seated};

const EXAMPLES: &str = "\
Examples:
  arena play                                           asks who plays, and under which rules
  arena play hero bully crazy                          one game, shot by shot
  arena play human hero bully                          take a seat yourself
  arena play . hero hero --games 100000                how often each seat survives; . is this project
  arena play gardner hero hero --marksmanship 1/3,2/3,1 --seed 7";

pub(super) fn command() -> Command {
    let flags =
        flags(&[Group::Game, Group::Length, Group::Seed, Group::Format, Group::Limits, Group::Isolation]);
    let game_id =
        Arg::new("game-id").long("game-id").value_name("ID").requires("seed").conflicts_with("games");
    Command::new("play")
        .about("Play with the seats as given: one game told in words, or many")
        .arg(field::entries_argument(
            "ENTRY",
            "In seat order: a project, a plugin's path or name, a built-in, or human",
        ))
        .arg(game_id.help("One game of a tournament, as a fault's report prints it"))
        .args(flags.into_iter().filter(|flag| flag.get_id() != "precision"))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let (mut settings, mut words) = (Settings::from_flags(matches), field::words(matches));
    if words.is_empty() && prompt::has_terminal() {
        words = menu::ask(&mut settings)?;
    }
    let (game, seats) =
        Finder::new(field::class_folder(None, &words)?, &settings)?.seats(&words, &settings)?;
    let id = matches.get_one::<String>("game-id").map(|text| text.parse::<GameId>()).transpose();
    let id = id.map_err(|problem| Failure::Usage(format!("--game-id: {problem}")))?;
    if let Some(id) = &id {
        if id.entries.len() != seats.len() {
            return Err(Failure::Usage(
                "--game-id: it doesn't fit these entries; copy the whole command from the run's report"
                    .into(),
            ));
        }
        game.facets.iter().zip(id.variant.split('-')).for_each(|(facet, value)| settings.set(facet, value));
    }
    if seats.len() > 1
        && !settings.has(PLAYERS.name)
        && game.options.iter().any(|option| option.name == PLAYERS.name)
    {
        settings.set(PLAYERS.name, &seats.len().to_string());
    }
    if seats.iter().any(Option::is_none)
        && (settings.has("games") || settings.format()? != OutputFormat::Table || !prompt::has_terminal())
    {
        return Err(Failure::Usage(format!(
            "{HUMAN} plays one game, at a terminal; leave out --games and --format, and don't redirect the input"
        )));
    }
    games::visit(game, Play { settings, words, seats, id, console })
}

struct Play<'a> {
    settings: Settings,
    words: Vec<OsString>,
    seats: Vec<Option<Entry>>,
    id: Option<GameId>,
    console: &'a mut Console,
}

impl Visitor for Play<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { settings, words, seats, id, console } = self;
        let (game, format) = (settings.configure::<G>(Purpose::Play)?, settings.format()?);
        let (games, conditions) = (settings.games()?, settings.conditions(G::INFO)?);
        let names = Arc::new(OnceLock::new());
        let mut players: Vec<Entry> =
            seats.into_iter().map(|seat| seat.unwrap_or_else(|| person(G::INFO, names.clone()))).collect();
        fill_seats(&mut players, G::INFO, game.format().seats)?;
        names.get_or_init(|| Seated::new(&game, &conditions, &players).seat_names());

        let length = match games {
            Some(games) => Length::Many { games, jobs: settings.jobs()? },
            None => Length::One { repetition: id.as_ref().map_or(0, |id| id.repetition) },
        };
        let played = show(&game, &conditions, &players, length, format, console)?;
        if id.is_some() {
            return Ok(());
        }
        let again = CommandLine::default()
            .with(["play"])
            .with(&words)
            .with(players[words.len()..].iter().map(Entry::argument));
        let again = if settings.has("game") || G::INFO.name == games::ALL[0].name {
            again
        } else {
            again.flag("game", G::INFO.name)
        };
        let again = settings.repeat_flags(again, &["seed", "games", "jobs"]).flag("seed", conditions.seed);
        let again = if games.is_some() { again.flag("games", played.games) } else { again };
        console.notes(format, [String::new(), format!("Same again: {again}")])
    }
}

#[derive(Clone, Copy)]
pub(super) enum Length {
    One { repetition: u64 },
    Many { games: u64, jobs: usize },
}

/// Plays, and prints the story or the scores, with any faults.
pub(super) fn show<G: Game>(
    game: &G,
    conditions: &Conditions,
    players: &[Entry],
    length: Length,
    format: OutputFormat,
    console: &mut Console,
) -> Result<Exhibition> {
    let (seated, replays) =
        (Seated::new(game, conditions, players), Replays::new::<G>(&game.format().options, conditions));
    let mut told = Ok(());
    let mut tell = |line: &str| {
        if format == OutputFormat::Table && told.is_ok() {
            told = console.lines([line]);
        }
    };
    let played = match length {
        Length::Many { games, jobs } => seated.play(games, jobs, &mut console::progress()),
        Length::One { repetition } => seated.narrate(repetition, &mut tell),
    };
    told?;
    console::aside(notes::on_prints(seated.cast(), usize::MAX));
    let played = played?.map_err(|culprit| stopped_by(&culprit, &replays))?;
    match (format, length) {
        (OutputFormat::Table, Length::One { .. }) => {}
        (OutputFormat::Table, _) => console.lines(exhibition::table(G::INFO, &played))?,
        (OutputFormat::Json, _) => console.bytes(&json::document(&played))?,
        (OutputFormat::Csv, _) => console.bytes(&exhibition::sheet(&played))?,
    }
    let faults = exhibition::faults(&played, players, &replays);
    console.notes(format, faults.first().map(|_| String::new()).into_iter().chain(faults))?;
    Ok(played)
}

/// A seat at the keyboard. `names` are set once all the seats are known.
fn person(game: &'static Info, names: Arc<OnceLock<Vec<String>>>) -> Entry {
    Entry::guest(
        HUMAN,
        Box::new(move |question, answer| {
            let Some(text) = (game.keyboard.prompt)(question, names.get().map_or(&[], Vec::as_slice)) else {
                return Ok(());
            };
            prompt::ask(&text, None, |typed| (game.keyboard.reply)(question, typed, answer))
                .map_err(|prompt::Left| "left the table".to_owned())
        }),
    )
}

fn fill_seats(players: &mut Vec<Entry>, game: &Info, seats: usize) -> Result {
    if players.len() > seats {
        let given = counted(players.len() as u64, "entry", "entries");
        return Err(Failure::Usage(format!(
            "this game has {seats} seats, and you gave {given}; to rank them all, use arena tournament"
        )));
    }
    let builtins = game.builtins.iter().map(Entry::builtin);
    let unseated =
        builtins.clone().filter(|builtin| players.iter().all(|player| player.name != builtin.name));
    let fillers: Vec<Entry> = unseated.chain(builtins.cycle()).take(seats - players.len()).collect();
    if !fillers.is_empty() {
        let names: Vec<&str> = fillers.iter().map(|filler| filler.name.as_str()).collect();
        console::aside([format!("Built-ins fill the table: {}.", listed(&names, "and"))]);
    }
    players.extend(fillers);
    Ok(())
}

/// The failure of a command that can't go on without this entry.
pub(super) fn stopped_by(culprit: &Culprit, replays: &Replays) -> Failure {
    match culprit.kind {
        LeftOutKind::Disqualified => Failure::Failed(format!(
            "{} is disqualified: {}",
            culprit.entry.label(),
            notes::on_culprit(culprit, replays)
        )),
        _ => field::cannot_play(culprit.entry.label(), &culprit.reason),
    }
}
