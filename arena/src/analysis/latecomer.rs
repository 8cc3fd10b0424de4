//! Measures an entry that wasn't in a run against that run's field, and finds the rank that it would have had.
//! Nobody else's score changes. It starts workers.
//!
//! A ranked entry met everyone but itself. So the latecomer is compared with each by its own matches without that
//! entry, and a copy of any entry is expected to come out level with it, however small the field.

use std::collections::BTreeMap;

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::recording::KeptGame;
use super::reference::{ReferenceOpponents, ReferenceScore};
use super::sampling::{CandidateField, Difference, Gaps, Matches};
use crate::engine::{AnyGame, Conditions, Contest, Fault, GameId, GameRef, Job, Seed};
use crate::entries::{Entry, LeftOutKind};
use crate::games::{Format, Outcomes};
use crate::tournament::{Progress, Referees, Results, RunError, Standing, Stopped, Watcher, Work};

/// It plays this many times the games of a ranked entry, so that its own luck adds little to the doubt.
const GAMES_FACTOR: u64 = 4;
/// The fewest and the most matches that it plays.
const MATCHES: [u64; 2] = [100, 1 << 18];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Measured {
    Placed(Box<Placement>),
    /// It didn't load, or broke the limits.
    LeftOut {
        kind: LeftOutKind,
        reason: String,
        game: Option<KeptGame>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Placement {
    /// Its `rank` is that of a ranked entry, or else one after the last.
    pub standing: Standing,
    pub reference: Option<ReferenceScore>,
    /// The cause of its first forfeit, and that game.
    pub first_fault: Option<(String, KeptGame)>,
    pub lost: Option<KeptGame>,
}

impl Measured {
    /// Which of its crashes takes an entry out depends on which thread comes first.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::LeftOut { kind, .. }, Self::LeftOut { kind: other, .. }) => kind == other,
            _ => self == other,
        }
    }
}

/// The players are known by their hashes alone, since the latecomer's label depends on where it was read from.
fn kept_game(id: &GameId, players: &[Entry]) -> KeptGame {
    let mut game = KeptGame::new(id, players);
    game.players.iter_mut().for_each(|player| player.file = None);
    game
}

/// The run's, with the dice for the file that has this hash. The run's seed may be public by now, and these dice
/// can't be known before the file is finished.
pub(crate) fn own_conditions(run: &Conditions, hash: &str) -> Conditions {
    let mut generator = run.seed.generator(&format!("latecomer {hash}"));
    let seed = Seed(u128::from(generator.next_u64()) << 64 | u128::from(generator.next_u64()));
    Conditions { seed, limits: run.limits, isolation: run.isolation.clone() }
}

/// A finished run, ready to play on.
pub(crate) struct RankedField<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    pub jobs: usize,
    pub results: &'a Results,
    /// In the order of their names.
    pub entries: &'a [Entry],
}

impl RankedField<'_> {
    /// The outcome follows from the run and the entry's bytes alone.
    pub fn measure(&self, entry: &Entry, watcher: Watcher<'_>) -> Result<Measured, RunError> {
        let conditions = own_conditions(self.conditions, entry.file().map_or("", |file| &file.hash));
        let mut opponents = self.entries.to_vec();
        loop {
            match self.attempt(entry, &opponents, &conditions, watcher) {
                Ok(placement) => return Ok(Measured::Placed(placement.into())),
                Err(Stopped::Error(error)) => return Err(error),
                Err(Stopped::By(culprit)) if culprit.entry.is(entry) => {
                    let game = culprit.game.map(|(id, players)| kept_game(&id, &players));
                    return Ok(Measured::LeftOut { kind: culprit.kind, reason: culprit.reason, game });
                }
                // An opponent that scraped through the run may not get through these games.
                Err(Stopped::By(culprit)) => opponents.retain(|opponent| !opponent.is(&culprit.entry)),
            }
            if opponents.len() + 1 < self.game.format().seats {
                return Err(RunError::NoEntries(Vec::new()));
            }
        }
    }

    fn attempt(
        &self,
        entry: &Entry,
        opponents: &[Entry],
        conditions: &Conditions,
        watcher: Watcher<'_>,
    ) -> Result<Placement, Stopped> {
        let format = self.game.format();
        let (size, scale) = (format.match_size(), format.scale());
        let field = CandidateField::new(opponents, entry);
        let contest = Contest::new(self.game, &field.entries, conditions);
        let count = self.results.games_per_entry(format).saturating_mul(GAMES_FACTOR) / size as u64;
        let count = count.clamp(MATCHES[0], MATCHES[1]);
        let games = count * size as u64;
        let matches = Matches::new(format, &field, conditions.seed, 0..count);
        let work = Measuring { format, matches, field: &field };
        let mut go_on = |played| watcher(Progress::Playing(played, games));
        let parts = Referees::new(&contest, self.jobs).play(&work, &mut go_on);
        let counts = parts
            .map_err(|halt| Stopped::new(halt, &contest))?
            .into_iter()
            .fold(work.empty_sum(), Counts::plus);

        let leads = self.results.standings.iter().map(|standing| {
            let index = field.entries.binary_search_by(|other| other.name.cmp(&standing.name));
            let others = index.ok().and_then(|index| counts.all.without(counts.beside[index]));
            (
                standing.rank,
                Difference::between(others.unwrap_or(counts.all).score(size, scale), standing.estimate),
            )
        });
        let rank = rank_from(leads).unwrap_or(self.results.standings.len() + 1);
        let kept = |game: GameRef| {
            let (id, players) = contest.identify(game);
            kept_game(&id, &players)
        };
        let reference = ReferenceOpponents::new(self.game, self.conditions, self.jobs, self.results)
            .score(entry, &mut go_on);
        if !go_on(games) {
            return Err(RunError::Interrupted.into());
        } else if let Some(trouble) = self.game.trouble() {
            return Err(RunError::with_message(&trouble).into());
        }
        Ok(Placement {
            standing: Standing {
                rank,
                name: entry.name.clone(),
                author: entry.author.clone(),
                games,
                estimate: counts.all.score(size, scale),
                faults: counts.faults,
                close_to_above: false,
                score_by: self.score_by(&counts.by_variant, games),
                effort: (counts.effort[1] > 0).then(|| counts.effort[0] as f64 / counts.effort[1] as f64),
            },
            reference: reference.ok(),
            first_fault: counts.first_fault.map(|(game, cause)| (cause, kept(game))),
            lost: counts.first_lost.map(kept),
        })
    }

    fn score_by(&self, wins: &[u64], games: u64) -> BTreeMap<String, BTreeMap<String, f64>> {
        let variants = &self.game.format().variants;
        let by_facet = self.game.info().facets.iter().enumerate().map(|(facet, name)| {
            let score = |value: &String| {
                let own = variants.iter().zip(wins).filter(|(variant, _)| variant.0[facet] == *value);
                let share = own.clone().count() as f64 / variants.len() as f64;
                (value.clone(), own.map(|(_, &wins)| wins as f64).sum::<f64>() / (share * games as f64))
            };
            (name.to_string(), variants.iter().map(|variant| score(&variant.0[facet])).collect())
        });
        by_facet.collect()
    }
}

/// `leads` are over each ranked entry from the best down, with its rank. Down to the first that it is level with or ahead
/// of, it takes the rank of the nearest that isn't clearly better. `None` if all are.
fn rank_from(leads: impl Iterator<Item = (usize, Difference)>) -> Option<usize> {
    let mut within_reach = Vec::new();
    for (rank, lead) in leads.filter(|(_, lead)| lead.interval[1] >= 0.0) {
        within_reach.push((lead.difference.abs(), rank));
        if lead.difference >= 0.0 {
            break;
        }
    }
    within_reach.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rank)| rank)
}

struct Measuring<'a> {
    format: &'a Format,
    matches: Matches<'a>,
    field: &'a CandidateField,
}

#[derive(Default)]
struct Counts {
    all: Gaps,
    /// The matches that each entry of the field was in.
    beside: Vec<Gaps>,
    by_variant: Vec<u64>,
    faults: u64,
    first_fault: Option<(GameRef, String)>,
    first_lost: Option<GameRef>,
    /// What it spent, and what was needed.
    effort: [u64; 2],
}

fn earliest<T: Ord>(known: Option<T>, new: Option<T>) -> Option<T> {
    known.into_iter().chain(new).min()
}

impl Counts {
    fn plus(self, other: Self) -> Self {
        Self {
            all: self.all.plus(other.all),
            beside: self.beside.iter().zip(other.beside).map(|(own, more)| own.plus(more)).collect(),
            by_variant: self.by_variant.iter().zip(other.by_variant).map(|(own, more)| own + more).collect(),
            faults: self.faults + other.faults,
            first_fault: earliest(self.first_fault, other.first_fault),
            first_lost: earliest(self.first_lost, other.first_lost),
            effort: [0, 1].map(|part| self.effort[part].saturating_add(other.effort[part])),
        }
    }
}

impl Work for Measuring<'_> {
    type Sum = Counts;

    fn jobs(&self) -> u64 {
        self.matches.jobs()
    }

    fn job(&self, index: u64) -> Job {
        self.matches.job(index)
    }

    fn empty_sum(&self) -> Counts {
        let beside = vec![Gaps::default(); self.field.entries.len()];
        Counts { beside, by_variant: vec![0; self.format.variants.len()], ..Counts::default() }
    }

    fn add(&self, sum: &mut Counts, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        let seats: Vec<usize> = job.seatings.clone().map(|seating| self.matches.seat(job, seating)).collect();
        let mut wins = 0;
        for number in 0..outcomes.len() {
            let seat = seats[number % seats.len()];
            let count = outcomes.count(number, seat);
            wins += count as i64;
            sum.by_variant[number / seats.len()] += count;
            if outcomes.has_lost(number, seat) && faults.is_empty() {
                sum.first_lost = earliest(sum.first_lost, Some(job.game(number)));
            }
        }
        sum.all.add(wins);
        job.lineup[..self.format.seats].iter().for_each(|&entry| sum.beside[usize::from(entry)].add(wins));
        for fault in faults.iter().filter(|fault| fault.seat == seats[fault.game % seats.len()]) {
            sum.faults += 1;
            sum.first_fault =
                earliest(sum.first_fault.take(), Some((job.game(fault.game), fault.describe())));
        }
        outcomes.len() as u64
    }

    fn add_effort(&self, sum: &mut Counts, entry: usize, effort: [u64; 2]) {
        if entry == self.field.candidate {
            sum.effort = [0, 1].map(|part| sum.effort[part].saturating_add(effort[part]));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_the_nearest_rank_that_is_not_clearly_better() {
        let rank = |leads: &[f64]| {
            let lead =
                |&difference: &f64| Difference { difference, interval: [difference - 2.0, difference + 2.0] };
            rank_from((1..).zip(leads.iter().map(lead)))
        };
        assert_eq!(rank(&[-1.5, 0.1, 5.0]), Some(2));
        assert_eq!(rank(&[-0.1, 1.5, 5.0]), Some(1));
        assert_eq!(rank(&[-3.0, 9.0]), Some(2));
        assert_eq!(rank(&[5.0, 0.1]), Some(1));
        assert_eq!(rank(&[-9.0, -3.0]), None);
    }
}
