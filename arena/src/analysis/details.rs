//! Gathers `details.json`: a closer look at a finished tournament, for the marks and the report.
//!
//! The tournament itself only counts wins, to be fast. So some of its games are played again, in workers, and watched.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::recording::{Recording, record_if_clean};
use super::reference::{ReferenceOpponents, ReferenceScore};
pub use crate::compat::analysis::details::*;
use crate::engine::{
    AnyClient, AnyGame, AnyState, Conditions, Contest, Fault, GameRef, Halt, Job, Until, lineup_of,
};
use crate::entries::Entry;
use crate::games::{Format, MAX_SEATS, Outcomes};
use crate::tournament::{FIRST_SCORED, Progress, RESULTS_FORMAT, Results, Watcher, worker_budget};

/// How many games are watched, in a game that has handicaps to score by.
const WATCHED_FOR_EACH: u64 = 20_000;
const WATCHED_IN_ALL: u64 = 600_000;
/// How many lost games are named for each entry.
const LOST_GAMES: usize = 3;
/// The finale is the first game that has at least this many frames, or else the longest.
const WORTH_WATCHING: usize = 6;
/// It is looked for in each seating of so many repetitions.
const FINALE_TRIES: u64 = 4;
/// The room that a report has for recordings.
const RECORDED_BYTES: usize = 2_000_000;

/// All that was seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// As in the results.
    pub format: u32,
    /// By name.
    pub entries: BTreeMap<String, EntryDetails>,
    /// Some of the entries' won and lost games, from the best entry down while there is room.
    pub recordings: Vec<Recording>,
    /// A game among the best, without a fault.
    pub finale: Option<Recording>,
}

/// What was seen of one entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryDetails {
    /// Its score against the reference opponents, which only an author's best entry meets.
    pub panel: Option<ReferenceScore>,
    /// How often it gave each kind of answer.
    pub habits: BTreeMap<String, u64>,
    /// Its wins and its games, in each band of the game's handicap.
    pub by_handicap: Vec<[u64; 2]>,
    /// The id of a game that it won.
    pub won: Vec<String>,
    /// The ids of some that it lost.
    pub lost: Vec<String>,
}

/// Looks at `results`, whose entries these are. It keeps what it has if it is stopped, or if an entry
/// fails where it didn't in the run. The `slow` entries of a shared look are passed over, or they would hold it up here.
pub(crate) fn gather_details(
    game: &dyn AnyGame,
    conditions: &Conditions,
    jobs: usize,
    results: &Results,
    entries: &[Entry],
    slow: &[String],
    watcher: Watcher<'_>,
) -> Details {
    let mut details = Details { format: RESULTS_FORMAT, ..Default::default() };
    let all = results.standings.len();
    let mut opponents = ReferenceOpponents::new(game, conditions, jobs, results);
    let mut authors = HashSet::new();
    let slow: Vec<usize> = slow.iter().filter_map(|name| results.index_of(name)).collect();
    let ranked = results.standings.iter().filter_map(|standing| results.index_of(&standing.name));
    let ranked: Vec<usize> = ranked.filter(|entry| !slow.contains(entry)).collect();
    for (done, &entry) in ranked.iter().enumerate() {
        let mut go_on = |_| watcher(Progress::Screening(done, all));
        let is_best = authors.insert(results.entries[entry].group);
        let panel =
            (is_best && go_on(0)).then(|| opponents.score(&entries[entry], &mut go_on).ok()).flatten();
        details.entries.insert(entries[entry].name.clone(), EntryDetails { panel, ..Default::default() });
    }
    if ranked.len() < game.format().seats {
        return details;
    }
    let contest = Contest::new(game, entries, conditions);
    let go_on = &mut || watcher(Progress::Screening(all, all));
    // A halt loses only what was still to be seen.
    if let Ok(seen) = watch(&contest, results, &slow, &mut details, go_on) {
        let _ = record_samples(&contest, &ranked, &seen, &mut details, go_on);
    }
    details
}

/// Plays the first of the run's games again, and notes each entry's habits and some of its won and lost games.
fn watch(
    contest: &Contest<'_>,
    results: &Results,
    slow: &[usize],
    details: &mut Details,
    go_on: &mut dyn FnMut() -> bool,
) -> Result<Vec<Seen>, Halt> {
    let game = contest.game;
    let format = game.format();
    let count = contest.entries.len();
    let wanted = (WATCHED_FOR_EACH * count as u64 / format.seats as u64).min(WATCHED_IN_ALL);
    let games = game.info().handicaps.map_or(0, |_| wanted.min(results.games));
    let matches = (games / format.match_size() as u64).max(1);
    let lineups = results.first_lineups_without(format.seats, matches, slow);
    let passes = (matches / lineups.len().max(1) as u64).clamp(1, results.sampling.passes.max(1));
    let jobs = lineups.iter().flat_map(|&lineup| {
        (FIRST_SCORED..FIRST_SCORED + passes)
            .map(move |repetition| Job::matches(format, lineup, repetition..repetition + 1))
    });
    let mut spectator = Spectator {
        format,
        bands: game.info().handicaps.map_or(0, |(_, bands)| bands.len()),
        jobs: jobs.rev().collect(),
        go_on,
        seen: vec![Seen::default(); count],
        handicaps: HashMap::new(),
    };
    contest.referee(worker_budget(contest.entries)).play(Until::Over, &mut spectator)?;
    for (entry, seen) in contest.entries.iter().zip(&spectator.seen) {
        let own = details.entries.entry(entry.name.clone()).or_default();
        let ids = |games: &[GameRef]| games.iter().map(|game| game.id(format).to_string()).collect();
        own.habits = seen.habits.iter().map(|(habit, count)| (habit.to_string(), *count)).collect();
        own.by_handicap = seen.by_handicap.clone();
        (own.won, own.lost) = (ids(&seen.won), ids(&seen.lost));
    }
    Ok(spectator.seen)
}

/// Records the finale, and then a won and a lost game of each entry, from the best down.
fn record_samples(
    contest: &Contest<'_>,
    ranked: &[usize],
    seen: &[Seen],
    details: &mut Details,
    go_on: &mut dyn FnMut() -> bool,
) -> Result<(), Halt> {
    if !go_on() {
        return Ok(());
    }
    let format = contest.game.format();
    let mut referee = contest.referee(2 * MAX_SEATS);
    let mut best = lineup_of(ranked[..format.seats].iter().copied());
    best[..format.seats].sort_unstable();
    for repetition in FIRST_SCORED..FIRST_SCORED + FINALE_TRIES {
        for seating in 0..format.seatings.len() {
            if details.finale.as_ref().is_none_or(|finale| finale.frames.len() < WORTH_WATCHING) && go_on() {
                let game = GameRef { repetition, lineup: best, variant: 0, seating };
                let finale = record_if_clean(contest, &mut *referee, game)?;
                let known = finale.into_iter().chain(details.finale.take());
                details.finale = known.max_by_key(|finale| finale.frames.len());
            }
        }
    }
    let mut recorded = HashSet::new();
    let mut bytes = 0;
    for &sample in
        ranked.iter().flat_map(|&entry| [seen[entry].won.first(), seen[entry].lost.first()]).flatten()
    {
        if bytes < RECORDED_BYTES && go_on() && recorded.insert(sample) {
            // An entry that varies can fail in a game that it got through before.
            let recording = record_if_clean(contest, &mut *referee, sample)?;
            bytes += recording.as_ref().map_or(0, Recording::bytes);
            details.recordings.extend(recording);
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Seen {
    habits: Vec<(&'static str, u64)>,
    by_handicap: Vec<[u64; 2]>,
    won: Vec<GameRef>,
    lost: Vec<GameRef>,
}

struct Spectator<'a> {
    format: &'a Format,
    /// How many bands the game's handicap has, which is 0 if it has no handicap.
    bands: usize,
    /// The next to play is at the end.
    jobs: Vec<Job>,
    go_on: &'a mut dyn FnMut() -> bool,
    /// By entry.
    seen: Vec<Seen>,
    /// Each seat's handicap, in the games in flight.
    handicaps: HashMap<GameRef, [Option<usize>; MAX_SEATS]>,
}

/// Keeps the first `most` of an order that mixes the variants and the opponents.
fn keep_sample(kept: &mut Vec<GameRef>, game: GameRef, most: usize) {
    let order = |game: &GameRef| (game.repetition, game.digest([]));
    // Most games can be passed over without the cost of a digest.
    let comes_before = |last: &GameRef| game.repetition <= last.repetition && order(&game) < order(last);
    if kept.get(most - 1).is_none_or(comes_before) {
        kept.push(game);
        kept.sort_by_key(order);
        kept.truncate(most);
    }
}

impl AnyClient for Spectator<'_> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.jobs.pop().filter(|_| (self.go_on)())
    }

    fn game_begins(&mut self, game: GameRef, state: &dyn AnyState) {
        let mut bands = [None; MAX_SEATS];
        for (seat, band) in bands[..self.format.seats].iter_mut().enumerate() {
            *band = state.handicap(seat);
        }
        self.handicaps.insert(game, bands);
    }

    fn answered(&mut self, game: GameRef, state: &dyn AnyState, call: usize, seat: usize, answer: &[u8]) {
        if let Some(habit) = state.habit(call, seat, answer) {
            let habits = &mut self.seen[game.entry(self.format, seat)].habits;
            match habits.iter_mut().find(|(known, _)| *known == habit) {
                Some((_, count)) => *count += 1,
                None => habits.push((habit, 1)),
            }
        }
    }

    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        for number in 0..outcomes.len() {
            let game = job.game(number);
            let handicaps = self.handicaps.remove(&game).unwrap_or_default();
            for (seat, handicap) in handicaps.into_iter().enumerate().take(self.format.seats) {
                let seen = &mut self.seen[game.entry(self.format, seat)];
                let has_won = outcomes.has_won(number, seat, self.format.seats);
                if let Some(band) = handicap.filter(|_| self.bands > 0) {
                    seen.by_handicap.resize(self.bands, [0; 2]);
                    let [wins, games] = &mut seen.by_handicap[band];
                    *wins += u64::from(has_won);
                    *games += 1;
                }
                // A sample may be shown to the whole class, so none has a fault in it.
                match (faults.iter().any(|fault| fault.game == number), has_won) {
                    (true, _) => {}
                    (false, true) => keep_sample(&mut seen.won, game, 1),
                    (false, false) if outcomes.has_lost(number, seat) => {
                        keep_sample(&mut seen.lost, game, LOST_GAMES)
                    }
                    (false, false) => {}
                }
            }
        }
    }
}
