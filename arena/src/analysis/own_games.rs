//! Records games for an entry's author to watch, each with what the entry printed in it. It starts workers, and reads
//! the clock.

use std::time::{Duration, Instant};

use rand::seq::{IndexedRandom, SliceRandom};

use super::check::Example;
use super::recording::{GameResult, Recording, record_seated};
use crate::engine::{AnyGame, Conditions};
use crate::entries::Entry;
use crate::games::Options;
use crate::worker::Prints;

const LOST_GAMES: usize = 3;
/// Each game starts workers of its own, so the search for lost ones ends after this many, or this long.
const MOST_GAMES: usize = 60;
const MOST_TIME: Duration = Duration::from_secs(8);

pub(crate) struct OwnGame {
    pub recording: Recording,
    pub seat: usize,
    pub prints: Vec<String>,
}

pub(crate) struct OwnGames<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    pub entry: &'a Entry,
}

impl OwnGames<'_> {
    /// The game that a check gives as an example. `None` if it can't be played again, which costs only a picture.
    pub fn example(&self, example: &Example) -> Option<OwnGame> {
        let options = example.id.options(self.game.info(), &example.options);
        Some(self.record(&options, example.players.clone(), example.id.repetition)?.0)
    }

    /// Hands a few lost games to `found`. `opponents` have different names, and are enough to fill the seats.
    pub fn lost(&self, opponents: &[Entry], mut found: impl FnMut(OwnGame)) {
        let (format, began) = (self.game.format(), Instant::now());
        let play = |repetition: usize| {
            let variant = &format.variants[repetition % format.variants.len()];
            let facets = self.game.info().facets.iter().map(|facet| facet.to_string()).zip(variant.0.clone());
            let options = format.options.clone().into_iter().chain(facets).collect();
            let others = opponents.sample(&mut rand::rng(), format.seats - 1);
            let mut players: Vec<Entry> = others.chain([self.entry]).cloned().collect();
            players.shuffle(&mut rand::rng());
            let (game, result) = self.record(&options, players, repetition as u64)?;
            // A classmate's fault is told in that classmate's own words, which are theirs alone.
            let is_clean = result.forfeits.iter().all(|&seat| seat == game.seat);
            (is_clean && !result.winners.has(game.seat)).then_some(game)
        };
        let repetitions = (0..MOST_GAMES).take_while(|_| began.elapsed() < MOST_TIME);
        repetitions.filter_map(play).take(LOST_GAMES).for_each(&mut found);
    }

    fn record(
        &self,
        options: &Options,
        mut players: Vec<Entry>,
        repetition: u64,
    ) -> Option<(OwnGame, GameResult)> {
        let seat = players.iter().position(|player| player.is(self.entry))?;
        players[seat].prints = Prints::default();
        let (recording, result) = record_seated(self.game, options, self.conditions, &players, repetition)?;
        Some((OwnGame { recording, seat, prints: players[seat].prints.lines() }, result))
    }
}
