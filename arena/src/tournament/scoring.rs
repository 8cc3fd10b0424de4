//! Works out the standings, and all else that follows from a run's tallies. It is pure.

use std::collections::BTreeMap;

use super::intervals::{Scores, critical};
use super::ranks::{Place, places};
use super::{Faults, Results, Standing, collusion};
use crate::games::{Format, Info};

impl Results {
    /// One entry's score less another's, with its 95% interval. The tallies must fit the format.
    pub fn lead(&self, format: &Format, first: usize, second: usize) -> (f64, [f64; 2]) {
        let scores = Scores::new(&self.tallies, format, self.sampling.lineups_per_pass);
        let lead = scores.estimates[first].score - scores.estimates[second].score;
        let spread = scores.spread_between(first, second);
        let margin = critical(0.05, spread.freedom) * spread.variance.sqrt();
        (lead, [lead - margin, lead + margin])
    }

    /// These results, with all that follows from their tallies.
    pub fn scored(mut self, game: &Info, format: &Format) -> Self {
        let tally = &self.tallies;
        self.games = tally.matches * format.match_size() as u64;
        if self.shard.is_some() || self.games == 0 {
            return self;
        }
        let scores = Scores::new(tally, format, self.sampling.lineups_per_pass);
        let standing = |Place { entry, rank, close_to_above }| {
            let [spent, needed] = tally.entries[entry].effort;
            Standing {
                rank,
                name: self.entries[entry].name.clone(),
                author: self.entries[entry].author.clone(),
                games: scores.games(entry),
                estimate: scores.estimates[entry],
                faults: tally.entries[entry].faults,
                close_to_above,
                score_by: score_by(game, format, &tally.entries[entry].wins, scores.games(entry)),
                effort: (needed > 0).then(|| spent as f64 / needed as f64),
            }
        };
        self.standings = places(&scores).into_iter().map(standing).collect();
        let faults = tally.entries.iter().zip(&self.entries).filter_map(|(counts, entry)| {
            let (game, cause) = counts.first_fault.clone()?;
            let game_id = game.id(format).to_string();
            Some(Faults { name: entry.name.clone(), games: counts.faults, cause, game_id })
        });
        self.faults = faults.collect();
        self.collusion = collusion::find(&self, format);
        self.endings =
            game.endings.iter().map(|ending| ending.to_string()).zip(tally.endings.clone()).collect();
        self
    }
}

/// `wins` is by variant and then by seat, and each such cell has an equal share of the games.
fn score_by(
    game: &Info,
    format: &Format,
    wins: &[u64],
    games: u64,
) -> BTreeMap<String, BTreeMap<String, f64>> {
    let by = |value_of: &dyn Fn(usize) -> String| {
        let mut sums: BTreeMap<String, (u64, u64)> = BTreeMap::new();
        for (cell, wins) in wins.iter().enumerate() {
            let (won, played) = sums.entry(value_of(cell)).or_default();
            *won += wins;
            *played += games / (format.variants.len() * format.seats) as u64;
        }
        sums.into_iter().map(|(value, (won, played))| (value, won as f64 / played.max(1) as f64)).collect()
    };
    let facets = game.facets.iter().enumerate();
    let facets = facets.map(|(facet, name)| {
        (name.to_string(), by(&|cell| format.variants[cell / format.seats].0[facet].clone()))
    });
    facets.chain([("seat".to_owned(), by(&|cell| (cell % format.seats).to_string()))]).collect()
}
