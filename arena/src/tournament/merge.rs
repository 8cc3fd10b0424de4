//! Joins the shards of a run into its results, and checks that they belong together. It is pure.

use super::Results;
use super::shard::{MAX_SHARDS, Shard};
use crate::games::{Format, Info};
use crate::text::listed;

/// Why shards don't make a run.
#[derive(Debug)]
pub enum Unmergeable {
    /// What is wrong, and how to fix it.
    Refused(String),
    /// These entries must not be ranked, so all must be played again without them.
    Disqualified(Vec<String>),
}

/// Adds up shards one at a time, so that only two are ever in memory.
pub struct Merger<'a> {
    format: &'a Format,
    sum: Results,
    /// Where each shard came from, in the order of their numbers.
    places: Vec<Option<String>>,
    first: String,
    disqualified: Vec<String>,
}

impl<'a> Merger<'a> {
    /// `place` names the results in messages.
    pub fn new(format: &'a Format, place: String, results: Results) -> Result<Self, Unmergeable> {
        let shard = checked(format, &place, &results)?;
        let mut places = vec![None; shard.of as usize];
        places[shard.number as usize - 1] = Some(place.clone());
        Ok(Self { format, sum: results, places, first: place, disqualified: Vec::new() })
    }

    pub fn add(&mut self, place: String, results: &Results) -> Result<(), Unmergeable> {
        let shard = checked(self.format, &place, results)?;
        let first = &self.first;
        let struck = [disqualified_in(results, &self.sum), disqualified_in(&self.sum, results)].concat();
        let change = match (shard.of == self.places.len() as u64, results.sampling == self.sum.sampling) {
            (false, _) => Some(format!("it is shard {shard}, and not one of {}", self.places.len())),
            _ if !struck.is_empty() && results.seed == self.sum.seed => None,
            (true, is_as_long) => {
                results.change_from(&self.sum).or((!is_as_long).then(|| "it has another --games".into()))
            }
        };
        if let Some(change) = change {
            return Err(Unmergeable::Refused(format!(
                "{place} doesn't belong with {first}: {change}; play that shard again as the others were played"
            )));
        }
        if let Some(earlier) = self.places[shard.number as usize - 1].replace(place.clone()) {
            return Err(Unmergeable::Refused(format!(
                "{earlier} and {place} are both shard {shard}; give each shard once"
            )));
        }
        if struck.is_empty() {
            self.sum.tallies.add(&results.tallies);
        }
        self.disqualified.extend(struck);
        Ok(())
    }

    /// The results that one run would have had.
    pub fn finish(mut self, game: &Info) -> Result<Results, Unmergeable> {
        let missing = (1..).zip(&self.places).filter(|(_, place)| place.is_none());
        let mut missing: Vec<String> = missing.map(|(number, _): (u64, _)| number.to_string()).collect();
        if !missing.is_empty() {
            if missing.len() > 50 {
                let more = missing.drain(49..).count();
                missing.push(format!("{more} more"));
            }
            let (shards, are) = if missing.len() == 1 { ("shard", "is") } else { ("shards", "are") };
            return Err(Unmergeable::Refused(format!(
                "{shards} {} of {} {are} missing; give the results of every shard",
                listed(&missing, "and"),
                self.places.len()
            )));
        }
        let most = self.sum.settings.limits.map_or(u64::MAX, |limits| limits.max_crashes);
        let crashed = self
            .sum
            .entries
            .iter()
            .zip(&self.sum.tallies.entries)
            .filter(|(_, counts)| counts.crashes > most);
        self.disqualified.extend(crashed.map(|(entry, _)| entry.name.clone()));
        self.disqualified.sort();
        self.disqualified.dedup();
        if !self.disqualified.is_empty() {
            return Err(Unmergeable::Disqualified(self.disqualified));
        }
        let results = Results { shard: None, ..self.sum }.scored(game, self.format);
        if results.games != results.sampling.games {
            return Err(Unmergeable::Refused(
                "the shards' games don't add up to the run's, so one was changed; play them again".into(),
            ));
        }
        Ok(results)
    }
}

fn checked(format: &Format, place: &str, results: &Results) -> Result<Shard, Unmergeable> {
    let shard =
        results.shard.filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= MAX_SHARDS);
    let shard = shard.ok_or_else(|| {
        Unmergeable::Refused(format!("{place} is no shard; give only the results of runs with --shard"))
    })?;
    match results.tallies.fits(format, results.entries.len()) {
        true => Ok(shard),
        false => Err(Unmergeable::Refused(format!(
            "{place} has other rules than the first shard, or its counts are damaged; play that shard again"
        ))),
    }
}

/// The entries of `other` that `results` has disqualified.
fn disqualified_in(results: &Results, other: &Results) -> Vec<String> {
    let struck = results.left_out.iter().filter(|out| out.kind == crate::entries::LeftOutKind::Disqualified);
    struck
        .filter_map(|out| other.entries.iter().find(|entry| entry.file.as_ref() == Some(&out.file)))
        .map(|entry| entry.name.clone())
        .collect()
}
