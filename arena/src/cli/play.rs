//! `arena play`.

use std::ffi::OsString;

use clap::{Arg, ArgMatches, Command};

use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Failure, Result, console, field};
use crate::engine::GameId;
use crate::entries::{Entry, LeftOutKind};
use crate::games::{self, Game, Info, Purpose, Visitor};
use crate::report::command::{CommandLine, Replays};
use crate::report::{exhibition, json, notes};
use crate::text::{counted, listed};
use crate::tournament::{Culprit, Seated};

const EXAMPLES: &str = "\
Examples:
  arena play hero bully crazy                                    one game, shot by shot
  arena play mine.so hero hero --games 100000                    how often each seat survives
  arena play gardner hero hero --marksmanship 1/3,2/3,1 --seed 7";

pub(super) fn command() -> Command {
    let flags =
        flags(&[Group::Game, Group::Length, Group::Seed, Group::Format, Group::Limits, Group::Isolation]);
    let game_id =
        Arg::new("game-id").long("game-id").value_name("ID").requires("seed").conflicts_with("games");
    Command::new("play")
        .about("Play with the seats as given: one game told in words, or many")
        .arg(field::entries_argument("ENTRY", "In seat order: a plugin's path or name, or a built-in"))
        .arg(game_id.help("One game of a tournament, as a fault's report prints it"))
        .args(flags.into_iter().filter(|flag| flag.get_id() != "precision"))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let mut settings = Settings::from_flags(matches);
    let words = field::words(matches);
    let (game, players) = field::named_entries(&words, &settings, &[])?;
    let id = matches.get_one::<String>("game-id").map(|text| text.parse::<GameId>()).transpose();
    let id = id.map_err(|problem| Failure::Usage(format!("--game-id: {problem}")))?;
    if let Some(id) = &id {
        adopt_variant(id, game, players.len(), &mut settings)?;
    }
    games::visit(game, Play { settings, words, players, id, console })
}

/// A game's id holds the options that tell variants apart.
fn adopt_variant(id: &GameId, game: &Info, players: usize, settings: &mut Settings) -> Result {
    let values: Vec<&str> = id.variant.split('-').collect();
    if id.entries.len() != players || values.len() < game.facets.len() {
        return Err(Failure::Usage(
            "--game-id: it doesn't fit these entries; copy the whole command from the run's report".into(),
        ));
    }
    game.facets.iter().zip(values).for_each(|(facet, value)| settings.set(facet, value));
    Ok(())
}

struct Play<'a> {
    settings: Settings,
    words: Vec<OsString>,
    players: Vec<Entry>,
    id: Option<GameId>,
    console: &'a mut Console,
}

impl Visitor for Play<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { settings, words, mut players, id, console } = self;
        let (game, format) = (settings.configure::<G>(Purpose::Play)?, settings.format()?);
        let (games, jobs, conditions) = (settings.games()?, settings.jobs()?, settings.conditions(G::INFO)?);
        fill_seats(&mut players, G::INFO, game.format().seats)?;
        let (seated, replays) = (Seated::new(&game, &conditions, &players), Replays::new(&game, &conditions));

        let mut told = Ok(());
        let mut tell = |line: &str| {
            if format == OutputFormat::Table && told.is_ok() {
                told = console.lines([line]);
            }
        };
        let played = match games {
            Some(games) => seated.play(games, jobs, &mut console::progress()),
            None => seated.narrate(id.as_ref().map_or(0, |id| id.repetition), &mut tell),
        };
        told?;
        console::aside(notes::on_prints(seated.cast(), usize::MAX));
        let played = played?.map_err(|culprit| stopped_by(&culprit, &replays))?;
        match format {
            OutputFormat::Table if games.is_none() => {}
            OutputFormat::Table => console.lines(exhibition::table(G::INFO, &played))?,
            OutputFormat::Json => console.bytes(&json::document(&played))?,
            OutputFormat::Csv => console.bytes(&exhibition::sheet(&played))?,
        }

        let mut notes = exhibition::faults(&played, &players, &replays);
        if id.is_none() {
            let again = CommandLine::default()
                .with(["play"])
                .with(&words)
                .with(players[words.len()..].iter().map(Entry::argument));
            let again =
                settings.repeat_flags(again, &["seed", "games", "jobs"]).flag("seed", conditions.seed);
            notes.push(format!(
                "Same again: {}",
                if games.is_some() { again.flag("games", played.games) } else { again }
            ));
        }
        console.notes(format, notes.first().map(|_| String::new()).into_iter().chain(notes))
    }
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
    let (file, reason) = (culprit.entry.label(), &culprit.reason);
    match (culprit.kind, &culprit.game) {
        (LeftOutKind::Disqualified, Some((id, players))) => Failure::Failed(format!(
            "{file} is disqualified: {reason}; see it with: {}",
            replays.of(id, players)
        )),
        (LeftOutKind::Disqualified, None) => Failure::Failed(format!("{file} is disqualified: {reason}")),
        _ => field::cannot_play(file, reason),
    }
}
