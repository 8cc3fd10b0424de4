//! Which strategies would take over a population, by replicator dynamics.
//!
//! In each generation, tables are drawn from the population at random, so an entry also meets itself. Each
//! entry's share then grows by its score, over the population's mean score.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use crate::engine::{Fault, Halt, Job, Lineup, Stage};
use crate::entries::{Entry, LeftOut, Pool};
use crate::games::{Format, Game, MAX_SEATS, Options, Outcome};
use crate::tournament::{self, Crew, Culprit, Goal, Plan, Progress, RESULTS_FORMAT, RunError, Watcher, Work};

/// How many of the best entries take part.
const POPULATION: usize = 12;
const GENERATIONS: u32 = 1000;

/// `evolution.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evolution {
    /// As in the results.
    pub format: u32,
    /// The game's name.
    pub game: String,
    /// As `--seed` takes it.
    pub seed: String,
    /// The game's own options.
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

/// One entry's fortunes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Lineage {
    /// Its name.
    pub name: String,
    /// Its file's hash.
    pub sha256: Option<String>,
    /// Its share of the population, in each of the generations.
    pub shares: Vec<f64>,
}

/// Finds the best entries with a short tournament, and then plays every table that they can form.
pub fn evolve<G: Game>(
    plan: &Plan<'_, G>,
    pool: &mut Pool,
    watcher: Watcher<'_>,
) -> Result<Evolution, RunError> {
    let (format, precision) = (plan.game.format(), plan.goal.precision.unwrap_or(2.0 * G::INFO.precision));
    loop {
        let is_crowded = pool.roster(G::INFO, format.seats, plan.admission).entries.len() > POPULATION;
        let goal = Goal {
            games: plan.goal.games.filter(|_| is_crowded).or(Some(1)),
            precision: (is_crowded && plan.goal.games.is_none()).then_some(1.5 * precision),
            patience: None,
        };
        let run = tournament::run(&Plan { goal, ..*plan }, pool, watcher, &mut ())?;
        let is_best = |entry: &&Entry| {
            run.results.standings.iter().take(POPULATION).any(|standing| standing.name == entry.name)
        };
        let entries: Vec<Entry> = run.entries.iter().filter(is_best).cloned().collect();
        let games = plan.goal.games.unwrap_or(((98.0 / precision).powi(2) * entries.len() as f64) as u64);
        let (tables, cancel) = (Tables::new(format, entries.len(), games), AtomicBool::new(false));
        let (stage, games) = (
            Stage::new(plan.game, &entries, plan.conditions, &cancel),
            tables.lineups.len() as u64 * tables.repetitions * format.match_size() as u64,
        );
        match Crew::new(&stage, plan.jobs, &cancel)
            .play(&tables, &mut |done| watcher(Progress::Playing(done, games)))
        {
            Ok(sums) => {
                let (generations, shares): (Vec<u32>, Vec<Vec<f64>>) =
                    tables.history(&sums, entries.len()).into_iter().unzip();
                let lineage = |(index, entry): (usize, &Entry)| Lineage {
                    name: entry.name.clone(),
                    sha256: entry.file().map(|file| file.hash.clone()),
                    shares: shares.iter().map(|all| (all[index] * 1e6).round() / 1e6).collect(),
                };
                let mut entries: Vec<Lineage> = entries.iter().enumerate().map(lineage).collect();
                entries.sort_by(|a, b| {
                    b.shares.iter().rev().partial_cmp(a.shares.iter().rev()).expect("a share is a number")
                });
                let (game, seed) = (G::INFO.name.to_owned(), run.results.seed);
                return Ok(Evolution {
                    format: RESULTS_FORMAT,
                    game,
                    seed,
                    options: format.options.clone(),
                    games,
                    generations,
                    entries,
                    left_out: run.results.left_out,
                });
            }
            Err(Halt::Verdict(verdict)) => {
                let Culprit { entry, kind, reason, .. } = Culprit::new(verdict, &entries, format);
                pool.strike(&entry, kind, reason);
            }
            Err(halt) => return Err(halt.into()),
        }
    }
}

/// Every lineup, with an entry in any number of its seats.
struct Tables<'a> {
    format: &'a Format,
    /// Sorted.
    lineups: Vec<Lineup>,
    repetitions: u64,
    /// Repetitions in a job.
    depth: u64,
}

/// By lineup, and then by member.
type Wins = Vec<[u64; MAX_SEATS]>;

impl<'a> Tables<'a> {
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
            depth: (format.in_flight / 4 / format.match_size()).max(1) as u64,
        }
    }

    /// The shares at some of the generations.
    fn history(&self, sums: &[Wins], entries: usize) -> Vec<(u32, Vec<f64>)> {
        let seats = self.format.seats;
        // A lineup's chance is the product of its members' shares, times the orders that they can be drawn in.
        let rows = self.lineups.iter().enumerate().map(|(index, lineup)| {
            let repeats: usize = (0..seats)
                .map(|seat| lineup[..=seat].iter().filter(|&&other| other == lineup[seat]).count())
                .product();
            (
                &lineup[..seats],
                (0..seats)
                    .map(|member| {
                        sums.iter().map(|wins| wins[index][member]).sum::<u64>() as f64 / repeats as f64
                    })
                    .collect::<Vec<_>>(),
            )
        });
        let (rows, mut shares, mut history) =
            (rows.collect::<Vec<_>>(), vec![1.0 / entries as f64; entries], Vec::new());
        for generation in 0..=GENERATIONS {
            if generation % 10u32.pow(generation.max(1).ilog10()).div_ceil(5) == 0 {
                history.push((generation, shares.clone()));
            }
            let mut winners = vec![0.0; entries];
            for (lineup, wins) in &rows {
                let chance: f64 = lineup.iter().map(|&entry| shares[usize::from(entry)]).product();
                lineup
                    .iter()
                    .zip(wins)
                    .for_each(|(&entry, wins)| winners[usize::from(entry)] += chance * wins);
            }
            let all: f64 = winners.iter().sum();
            if all > 0.0 {
                shares = winners.iter().map(|wins| wins / all).collect();
            }
        }
        history
    }
}

impl Work for Tables<'_> {
    type Sum = Wins;

    fn jobs(&self) -> u64 {
        self.lineups.len() as u64 * self.repetitions.div_ceil(self.depth)
    }

    fn job(&self, index: u64) -> Job {
        let each = self.repetitions.div_ceil(self.depth);
        let start = index % each * self.depth;
        Job::matches(
            self.format,
            self.lineups[(index / each) as usize],
            start..self.repetitions.min(start + self.depth),
        )
    }

    fn empty_sum(&self) -> Wins {
        vec![Default::default(); self.lineups.len()]
    }

    fn add(&self, sum: &mut Wins, job: &Job, outcomes: &[Outcome], _faults: &[Fault]) -> u64 {
        let wins = &mut sum[self.lineups.partition_point(|lineup| *lineup < job.lineup)];
        for (outcome, seating) in outcomes.iter().zip(self.format.seatings.iter().cycle()) {
            outcome.winners.for_each(|seat| wins[usize::from(seating[seat])] += 1);
        }
        outcomes.len() as u64
    }
}
