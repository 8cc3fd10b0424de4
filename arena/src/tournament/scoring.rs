//! Works out the standings, and all else that follows from a run's tallies. It is pure.

use std::collections::BTreeMap;

use super::blend::{Blend, SplitTally};
use super::intervals::{Estimate, Scores, critical};
use super::ranks::{Place, places};
use super::{EntryRecord, EntryTally, Faults, Results, Sampling, Standing, collusion};
use crate::entries::{LeftOut, LeftOutKind, NOT_MEASURED};
use crate::games::{Format, Info};

impl Results {
    /// One entry's score less another's, with its 95% interval. The tallies must fit the format.
    pub fn lead(&self, format: &Format, first: usize, second: usize) -> (f64, [f64; 2]) {
        let scores = Scores::new(&self.tallies, format, self.sampling.lineups_per_pass);
        let lead = scores.estimates[first].score - scores.estimates[second].score;
        let spread = scores.spread_between(first, second);
        let margin = critical(0.05, spread.freedom) * spread.variance.sqrt();
        let scale = format.scale();
        (scale.difference(lead), [lead - margin, lead + margin].map(|end| scale.difference(end)))
    }

    /// These results, with all that follows from their tallies.
    pub fn scored(mut self, game: &Info, format: &Format) -> Self {
        let tally = &self.tallies;
        self.games = tally.matches * format.match_size() as u64;
        if self.shard.is_some() || self.games == 0 {
            return self;
        }
        let scores = Scores::new(tally, format, self.sampling.lineups_per_pass);
        let all = (0..self.entries.len()).collect();
        let places = places(all, &scores.estimates, |first, second| scores.spread_between(first, second));
        let standing = |place: Place| {
            let score_by = score_by(game, format, &tally.entries[place.entry]);
            self.standing(format, place, &scores.estimates, score_by)
        };
        self.standings = places.into_iter().map(standing).collect();
        self.with_findings(game, format)
    }

    /// The same for a shared look, whose results have no counts yet. Entries without a game are left out.
    pub(super) fn blended(mut self, game: &Info, format: &Format, split: &SplitTally) -> Self {
        self.tallies.add(&split.quick);
        self.tallies.add(&split.slow);
        self.games = self.tallies.matches * format.match_size() as u64;
        let lineups_per_pass = self.schedule(format.seats).map_or(0, |whole| whole.lineups_per_pass());
        let lineups = split.quick.matches.min(split.quick_lineups_per_pass)
            + split.slow.matches.min(lineups_per_pass - split.quick_lineups_per_pass);
        self.sampling = Sampling { passes: 0, lineups, lineups_per_pass, games: self.games };

        let blend = Blend::new(split, format);
        let estimates: Vec<_> = (0..self.entries.len()).map(|entry| blend.estimate(entry)).collect();
        let (measured, others): (Vec<_>, _) =
            (0..self.entries.len()).partition(|&entry| blend.is_measured(entry));
        let places = places(measured, &estimates, |first, second| blend.spread_between(first, second));
        let standing = |place: Place| {
            let [mut scores, slow] =
                [&split.quick, &split.slow].map(|part| score_by(game, format, &part.entries[place.entry]));
            let slow = slow.values().flat_map(BTreeMap::values);
            for (score, slow) in scores.values_mut().flat_map(BTreeMap::values_mut).zip(slow) {
                *score += blend.weight_of_games(place.entry) * (slow - *score);
            }
            self.standing(format, place, &estimates, scores)
        };
        self.standings = places.into_iter().map(standing).collect();
        self.left_out.extend(others.into_iter().map(|entry| {
            let EntryRecord { name, file, .. } = self.entries[entry].clone();
            LeftOut { file: file.unwrap_or(name), reason: NOT_MEASURED.into(), kind: LeftOutKind::Excluded }
        }));
        self.left_out.sort();
        // Results that are played again know of those already.
        self.left_out.dedup_by(|a, b| a == b && a.is_unmeasured());
        self.with_findings(game, format)
    }

    fn standing(
        &self,
        format: &Format,
        place: Place,
        estimates: &[Estimate],
        mut score_by: ScoresBy,
    ) -> Standing {
        let scale = format.scale();
        score_by.values_mut().flat_map(BTreeMap::values_mut).for_each(|share| *share = scale.score(*share));
        let Place { entry, rank, close_to_above } = place;
        let counts = &self.tallies.entries[entry];
        let [spent, needed] = counts.effort;
        Standing {
            rank,
            name: self.entries[entry].name.clone(),
            author: self.entries[entry].author.clone(),
            games: counts.matches * format.match_size() as u64,
            estimate: estimates[entry].on(scale),
            faults: counts.faults,
            close_to_above,
            score_by,
            effort: (needed > 0).then(|| spent as f64 / needed as f64),
        }
    }

    /// Adds the faults, the collusion and the endings.
    fn with_findings(mut self, game: &Info, format: &Format) -> Self {
        let tally = &self.tallies;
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

/// By facet, and then by its value.
type ScoresBy = BTreeMap<String, BTreeMap<String, f64>>;

/// It gives shares. The wins are by variant and then by seat, and each such cell has an equal share of the games.
fn score_by(game: &Info, format: &Format, counts: &EntryTally) -> ScoresBy {
    let (wins, games) = (&counts.wins, counts.matches * format.match_size() as u64);
    let full = format.scale().full();
    let by = |value_of: &dyn Fn(usize) -> String| {
        let mut sums: BTreeMap<String, (u64, u64)> = BTreeMap::new();
        for (cell, wins) in wins.iter().enumerate() {
            let (won, played) = sums.entry(value_of(cell)).or_default();
            *won += wins;
            *played += games / (format.variants.len() * format.seats) as u64;
        }
        sums.into_iter()
            .map(|(value, (won, played))| (value, won as f64 / full / played.max(1) as f64))
            .collect()
    };
    let facets = game.facets.iter().enumerate();
    let facets = facets.map(|(facet, name)| {
        (name.to_string(), by(&|cell| format.variants[cell / format.seats].0[facet].clone()))
    });
    facets.chain([("seat".to_owned(), by(&|cell| (cell % format.seats).to_string()))]).collect()
}
