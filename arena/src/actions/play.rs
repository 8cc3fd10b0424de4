//! Plays games in which the user says who sits where. It builds projects and starts workers.

use std::ffi::OsString;
use std::sync::{Arc, OnceLock};

use super::lookup::{Finder, class_folder, take_surrounding_rules};
use super::setup::{conditions, configure};
use super::{Error, Frontend, Result};
use crate::classroom::admission::Admission;
use crate::classroom::pool::Pool;
use crate::classroom::settings::{Settings, value};
use crate::engine::{AnyGame, Conditions, GameId};
use crate::entries::Entry;
use crate::games::{self, PLAYERS, Purpose};
use crate::report::command::{CommandLine, Replays};
use crate::report::notes;
use crate::text::{counted, listed};
use crate::tournament::{Exhibition, FixedSeats, Trial, Trials};

#[derive(Clone, Copy)]
pub(crate) enum Length {
    One { repetition: u64 },
    Many { games: u64, jobs: usize },
}

/// Makes the entry for a person's seat. The names of all seats are set before it is first asked.
pub(crate) type Person<'a> = &'a dyn Fn(&dyn AnyGame, Arc<OnceLock<Vec<String>>>) -> Result<Entry>;

/// A game with a player in every seat.
pub(crate) struct SeatedGame {
    pub game: Box<dyn AnyGame>,
    pub conditions: Conditions,
    pub players: Vec<Entry>,
    pub length: Length,
}

impl SeatedGame {
    /// Seats the entries that `words` name, and then built-ins. `id` picks one game of a tournament.
    /// The options that follow from those are added to `settings`.
    pub fn new(
        words: &[OsString],
        id: Option<&GameId>,
        settings: &mut Settings,
        person: Person<'_>,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        take_surrounding_rules(words, settings);
        let (info, seats) = Finder::new(class_folder(None, words)?, settings)?.seats(words, settings)?;
        if let Some(id) = id {
            if id.entries.len() != seats.len() {
                let problem = "it doesn't fit these entries; copy the whole command from the run's report";
                return Err(Error::Usage(format!("--game-id: {problem}")));
            }
            info.facets
                .iter()
                .zip(id.variant.split('-'))
                .for_each(|(facet, value)| settings.set_option(facet, value));
        }
        let seats_vary = info.options.iter().any(|option| option.name == PLAYERS.name);
        if seats_vary && seats.len() > 1 && !settings.has_option(PLAYERS.name) {
            settings.set_option(PLAYERS.name, &seats.len().to_string());
        }
        let game = configure(info, settings, Purpose::Play)?;
        let names = Arc::new(OnceLock::new());
        let players = seats.into_iter().map(|seat| seat.map_or_else(|| person(&*game, names.clone()), Ok));
        let mut players = players.collect::<Result<_>>()?;
        let conditions = conditions(info, settings, frontend)?;
        fill_empty_seats(&mut players, &*game, frontend)?;
        names.get_or_init(|| FixedSeats::new(&*game, &conditions, &players).seat_names());
        let length = match value(&settings.games)? {
            Some(games) => Length::Many { games: games.0, jobs: settings.jobs()? },
            None => Length::One { repetition: id.map_or(0, |id| id.repetition) },
        };
        Ok(Self { game, conditions, players, length })
    }

    pub fn replays(&self) -> Replays {
        Replays::for_game(&*self.game, &self.conditions)
    }

    /// If it is one game, `tell` gets each line of its story.
    pub fn play(&self, tell: &mut dyn FnMut(&str), frontend: &dyn Frontend) -> Result<Exhibition> {
        let seats = FixedSeats::new(&*self.game, &self.conditions, &self.players);
        let played = match self.length {
            Length::Many { games, jobs } => seats.play(games, jobs, &mut frontend.watcher()),
            Length::One { repetition } => seats.narrate(repetition, tell),
        };
        frontend.note(&notes::on_prints(&seats.entries, usize::MAX));
        played.map_err(|stopped| Error::stopped(stopped, &self.replays()))
    }

    /// The command that plays the same again, given what [`SeatedGame::new`] was given.
    pub fn same_again(&self, words: &[OsString], settings: &Settings, played: &Exhibition) -> CommandLine {
        let builtins = self.players[words.len()..].iter().map(Entry::argument);
        let mut command = CommandLine::default().with(["play"]).with(words).with(builtins);
        if settings.game.is_none() && self.game.info().name != games::default_game().name {
            command = command.flag("game", self.game.info().name);
        }
        command = command.with(settings.flags_to_repeat()).flag("seed", self.conditions.seed);
        if settings.games.is_some() { command.flag("games", played.games) } else { command }
    }
}

fn fill_empty_seats(players: &mut Vec<Entry>, game: &dyn AnyGame, frontend: &dyn Frontend) -> Result {
    let seats = game.format().seats;
    if players.len() > seats {
        let given = counted(players.len() as u64, "entry", "entries");
        let problem = format!("this game has {seats} seats, and you gave {given}");
        return Err(Error::Usage(format!("{problem}; to rank them all, use arena tournament")));
    }
    let builtins = game.info().builtins.iter().map(Entry::builtin);
    let unseated =
        builtins.clone().filter(|builtin| players.iter().all(|player| player.name != builtin.name));
    let added: Vec<Entry> = unseated.chain(builtins.cycle()).take(seats - players.len()).collect();
    if !added.is_empty() {
        let names: Vec<&str> = added.iter().map(|builtin| builtin.name.as_str()).collect();
        frontend.note(&[format!("Built-ins take the empty seats: {}.", listed(&names, "and"))]);
    }
    players.extend(added);
    Ok(())
}

/// The entries that `words` name, none of which may be a person.
pub(crate) fn find_entries(words: &[OsString], settings: &Settings) -> Result<Vec<Entry>> {
    Ok(Finder::new(class_folder(None, words)?, settings)?.entries(words, settings)?.1)
}

/// Gives each entry a trial, so that one that can't play is refused before people sit down with it.
pub(crate) fn try_out(entries: &[Entry], game: &dyn AnyGame, conditions: &Conditions) -> Result {
    let mut pool = Pool::default();
    entries.iter().for_each(|entry| pool.add_once(entry.clone()));
    let mut trials = Trials::new(game, conditions, Trial::Play);
    trials.entrants(&mut pool.under(&Admission::default()), &mut |_| true)?;
    let replays = Replays::for_game(game, conditions);
    trials.culprits.first().map_or(Ok(()), |culprit| Err(Error::caused_by(culprit, &replays)))
}
