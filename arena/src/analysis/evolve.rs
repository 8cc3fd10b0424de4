//! Which strategies would take over a population, by replicator dynamics. It starts workers.
//!
//! In each generation, lineups are drawn from the population at random, so an entry also meets itself. Each
//! entry's share then grows by its score, over the population's mean score. Scores are counted from the least that the game has.

use serde::{Deserialize, Serialize};

pub use crate::compat::analysis::evolve::*;
use crate::engine::{Contest, Fault, Job, Lineup};
use crate::entries::{Entry, LeftOut};
use crate::games::{Format, MAX_SEATS, Options, Outcomes};
use crate::tournament::{
    self, Candidates, Goal, Progress, RESULTS_FORMAT, Referees, RunError, RunPlan, Stopped, Watcher, Work,
};

/// How many of the best entries take part.
const POPULATION: usize = 12;
const GENERATIONS: u32 = 1000;
/// In percent of the range: a 95% interval is 1.96 standard deviations wide on each side, and a game's is at most 50.
const WIDEST_MARGIN_OF_ONE_GAME: f64 = 98.0;

/// `evolution.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evolution {
    /// As in the results.
    pub format: u32,
    pub game: String,
    /// As `--seed` takes it.
    pub seed: String,
    pub options: Options,
    /// The games among the population.
    pub games: u64,
    /// The generations whose shares are given, ever further apart.
    pub generations: Vec<u32>,
    /// From the largest share at the end down.
    pub entries: Vec<Lineage>,
    /// The files that didn't play.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
}

/// How one entry's share changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lineage {
    pub name: String,
    pub sha256: Option<String>,
    /// Its share of the population, in each of the generations.
    pub shares: Vec<f64>,
}

/// Finds the best entries with a short tournament, and then plays every lineup that they can form.
pub(crate) fn evolve_population(
    plan: &RunPlan<'_>,
    candidates: &mut dyn Candidates,
    watcher: Watcher<'_>,
) -> Result<Evolution, RunError> {
    let game = plan.game.info();
    let format = plan.game.format();
    let precision = plan.goal.precision.unwrap_or(2.0 * format.scale().points_in(game.precision));
    loop {
        let is_crowded = candidates.entrants(game, format.seats).entries.len() > POPULATION;
        let goal = Goal {
            games: plan.goal.games.filter(|_| is_crowded).or(Some(1)),
            precision: (is_crowded && plan.goal.games.is_none()).then_some(1.5 * precision),
            patience: None,
        };
        let run = tournament::play(&RunPlan { goal, ..*plan }, candidates, watcher, &mut ())?.run;
        let is_best = |entry: &&Entry| {
            run.results.standings.iter().take(POPULATION).any(|standing| standing.name == entry.name)
        };
        let entries: Vec<Entry> = run.entries.iter().filter(is_best).cloned().collect();
        let games_per_entry = (WIDEST_MARGIN_OF_ONE_GAME / format.scale().percent_in(precision)).powi(2);
        let wanted = plan.goal.games.unwrap_or((games_per_entry * entries.len() as f64) as u64);
        let lineups = AllLineups::new(format, entries.len(), wanted);
        let games = lineups.lineups.len() as u64 * lineups.repetitions * format.match_size() as u64;
        let contest = Contest::new(plan.game, &entries, plan.conditions);
        let played = Referees::new(&contest, plan.jobs)
            .play(&lineups, &mut |done| watcher(Progress::Playing(done, games)));
        match played.map_err(|halt| Stopped::new(halt, &contest)) {
            Ok(sums) => {
                let (generations, shares): (_, Vec<_>) =
                    lineups.history(&sums, entries.len()).into_iter().unzip();
                return Ok(Evolution {
                    format: RESULTS_FORMAT,
                    game: game.name.to_owned(),
                    seed: run.results.seed,
                    options: format.options.clone(),
                    games,
                    generations,
                    entries: lineages(&entries, &shares),
                    left_out: run.results.left_out,
                });
            }
            Err(Stopped::By(culprit)) => candidates.strike(&culprit.entry, culprit.kind, culprit.reason),
            Err(Stopped::Error(error)) => return Err(error),
        }
    }
}

/// `shares` is by generation, and then by entry.
fn lineages(entries: &[Entry], shares: &[Vec<f64>]) -> Vec<Lineage> {
    let lineage = |(index, entry): (usize, &Entry)| Lineage {
        name: entry.name.clone(),
        sha256: entry.file().map(|file| file.hash.clone()),
        shares: shares.iter().map(|all| (all[index] * 1e6).round() / 1e6).collect(),
    };
    let mut lineages: Vec<Lineage> = entries.iter().enumerate().map(lineage).collect();
    lineages.sort_by(|a, b| {
        b.shares.iter().rev().partial_cmp(a.shares.iter().rev()).expect("a share is a number")
    });
    lineages
}

/// Each generation is recorded up to 10, then every second up to 100, and then every twentieth.
fn is_recorded(generation: u32) -> bool {
    generation % 10u32.pow(generation.max(1).ilog10()).div_ceil(5) == 0
}

/// Every lineup, with an entry in any number of its seats.
struct AllLineups<'a> {
    format: &'a Format,
    /// They are sorted.
    lineups: Vec<Lineup>,
    repetitions: u64,
    repetitions_per_job: u64,
}

/// By lineup, and then by member.
type Wins = Vec<[u64; MAX_SEATS]>;

impl<'a> AllLineups<'a> {
    fn new(format: &'a Format, entries: usize, games: u64) -> Self {
        let mut lineups = vec![Lineup::default()];
        for seat in 0..format.seats {
            let longer = |lineup: Lineup| {
                (lineup[seat.saturating_sub(1)]..entries as u16).map(move |entry| {
                    std::array::from_fn(|place| if place == seat { entry } else { lineup[place] })
                })
            };
            lineups = lineups.into_iter().flat_map(longer).collect();
        }
        let repetitions = games.div_ceil((lineups.len() * format.match_size()) as u64);
        Self {
            format,
            lineups,
            repetitions,
            repetitions_per_job: (format.in_flight / 4 / format.match_size()).max(1) as u64,
        }
    }

    /// The shares at some of the generations.
    fn history(&self, sums: &[Wins], entries: usize) -> Vec<(u32, Vec<f64>)> {
        let seats = self.format.seats;
        // A lineup's chance is the product of its members' shares, times the orders that they can be drawn in.
        let rows = self.lineups.iter().enumerate().map(|(index, lineup)| {
            let equal_orders: usize = (0..seats)
                .map(|seat| lineup[..=seat].iter().filter(|&&other| other == lineup[seat]).count())
                .product();
            let wins_of = |member: usize| sums.iter().map(|wins| wins[index][member]).sum::<u64>() as f64;
            (
                &lineup[..seats],
                (0..seats).map(|member| wins_of(member) / equal_orders as f64).collect::<Vec<_>>(),
            )
        });
        let rows: Vec<_> = rows.collect();
        let mut shares = vec![1.0 / entries as f64; entries];
        let mut history = Vec::new();
        for generation in 0..=GENERATIONS {
            if is_recorded(generation) {
                history.push((generation, shares.clone()));
            }
            let mut winners = vec![0.0; entries];
            for (lineup, wins) in &rows {
                let chance: f64 = lineup.iter().map(|&entry| shares[usize::from(entry)]).product();
                for (&entry, wins) in lineup.iter().zip(wins) {
                    winners[usize::from(entry)] += chance * wins;
                }
            }
            let all: f64 = winners.iter().sum();
            if all > 0.0 {
                shares = winners.iter().map(|wins| wins / all).collect();
            }
        }
        history
    }
}

impl Work for AllLineups<'_> {
    type Sum = Wins;

    fn jobs(&self) -> u64 {
        self.lineups.len() as u64 * self.repetitions.div_ceil(self.repetitions_per_job)
    }

    fn job(&self, index: u64) -> Job {
        let each = self.repetitions.div_ceil(self.repetitions_per_job);
        let start = index % each * self.repetitions_per_job;
        Job::matches(
            self.format,
            self.lineups[(index / each) as usize],
            start..self.repetitions.min(start + self.repetitions_per_job),
        )
    }

    fn empty_sum(&self) -> Wins {
        vec![Default::default(); self.lineups.len()]
    }

    fn add(&self, sum: &mut Wins, job: &Job, outcomes: Outcomes<'_>, _faults: &[Fault]) -> u64 {
        let wins = &mut sum[self.lineups.partition_point(|lineup| *lineup < job.lineup)];
        for (game, seating) in (0..outcomes.len()).zip(self.format.seatings.iter().cycle()) {
            for seat in 0..self.format.seats {
                wins[usize::from(seating[seat])] += outcomes.count(game, seat);
            }
        }
        outcomes.len() as u64
    }
}
