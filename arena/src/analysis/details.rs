//! `details.json`: a closer look at a finished tournament, for the marks and the report.
//!
//! The tournament itself only counts wins, to be fast. So some of its games are played again, and watched.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::panel::{Panel, PanelScore};
use super::recording::{Recording, record};
use crate::engine::{Client, Conditions, Fault, GameRef, Halt, Job, Lineup, Referee, Stage};
use crate::entries::Entry;
use crate::games::{Game, MAX_SEATS, Outcome};
use crate::tournament::{FIRST_SCORED, Progress, RESULTS_FORMAT, Results, Watcher, worker_budget};

/// The games that are watched for each entry, and in all, in a game that has handicaps to score by.
const WATCHED: (u64, u64) = (20_000, 600_000);
/// Lost games that are named for each entry.
const LOST_GAMES: usize = 3;
/// The finale is the first seating whose game has so many frames.
const WORTH_WATCHING: usize = 6;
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
    /// A game among the best.
    pub finale: Option<Recording>,
}

/// What was seen of one entry.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryDetails {
    /// Only an author's best entry meets the panel.
    pub panel: Option<PanelScore>,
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
/// fails where it didn't in the run.
pub fn gather<G: Game>(
    game: &G,
    conditions: &Conditions,
    jobs: usize,
    results: &Results,
    entries: &[Entry],
    watcher: Watcher<'_>,
) -> Details {
    let (mut details, all) =
        (Details { format: RESULTS_FORMAT, ..Default::default() }, results.standings.len());
    let mut panel =
        Panel::new(game, conditions, jobs, results.games * game.format().seats as u64 / entries.len() as u64);
    let mut authors = HashSet::new();
    let ranked: Vec<usize> =
        results.standings.iter().filter_map(|standing| results.index_of(&standing.name)).collect();
    for (done, &entry) in ranked.iter().enumerate() {
        let mut go_on = |_| watcher(Progress::Screening(done, all));
        let is_best = authors.insert(results.entries[entry].group);
        let panel = (is_best && go_on(0)).then(|| panel.score(&entries[entry], &mut go_on).ok()).flatten();
        details.entries.insert(entries[entry].name.clone(), EntryDetails { panel, ..Default::default() });
    }
    let cancel = AtomicBool::new(false);
    let stage = Stage::new(game, entries, conditions, &cancel);
    // A halt loses only what was still to be seen.
    let _ = watch(&stage, results, &ranked, &mut details, &mut || watcher(Progress::Screening(all, all)));
    details
}

fn watch<G: Game>(
    stage: &Stage<'_, G>,
    results: &Results,
    ranked: &[usize],
    details: &mut Details,
    go_on: &mut dyn FnMut() -> bool,
) -> Result<(), Halt> {
    let (game, format, count) = (stage.game, stage.game.format(), stage.entries.len());
    let games = G::INFO
        .handicaps
        .map_or(0, |_| (WATCHED.0 * count as u64 / format.seats as u64).min(WATCHED.1).min(results.games));
    let matches = (games / format.match_size() as u64).max(1);
    let lineups = results.first_lineups(format.seats, matches);
    let passes = (matches / lineups.len().max(1) as u64).clamp(1, results.sampling.passes.max(1));
    let jobs = lineups.iter().flat_map(|&lineup| {
        (FIRST_SCORED..FIRST_SCORED + passes)
            .map(move |repetition| Job::matches(format, lineup, repetition..repetition + 1))
    });
    let mut spectator = Spectator {
        game,
        jobs: jobs.rev().collect(),
        go_on,
        seen: vec![Seen::default(); count],
        handicaps: HashMap::new(),
    };
    Referee::new(stage, worker_budget(count)).play(&mut spectator)?;
    for (entry, seen) in stage.entries.iter().zip(&spectator.seen) {
        let own = details.entries.entry(entry.name.clone()).or_default();
        let ids = |games: &[GameRef]| games.iter().map(|game| game.id(format).to_string()).collect();
        own.habits = seen.habits.iter().map(|(habit, count)| (habit.to_string(), *count)).collect();
        (own.by_handicap, own.won, own.lost) = (seen.by_handicap.clone(), ids(&seen.won), ids(&seen.lost));
    }

    let names: Vec<&str> = stage.entries.iter().map(|entry| entry.name.as_str()).collect();
    let (mut referee, mut recorded, mut bytes) = (Referee::new(stage, 2 * MAX_SEATS), HashSet::new(), 0);
    let mut best = Lineup::default();
    best.iter_mut().zip(&ranked[..format.seats]).for_each(|(member, &entry)| *member = entry as u16);
    best[..format.seats].sort_unstable();
    if !(spectator.go_on)() {
        return Ok(());
    }
    for seating in 0..format.seatings.len() {
        if details.finale.as_ref().is_none_or(|finale| finale.frames.len() < WORTH_WATCHING) {
            details.finale = Some(record(
                game,
                &mut referee,
                GameRef { repetition: FIRST_SCORED, lineup: best, variant: 0, seating },
                &names,
            )?);
        }
    }
    let samples = ranked
        .iter()
        .flat_map(|&entry| [spectator.seen[entry].won.first(), spectator.seen[entry].lost.first()]);
    for &sample in samples.flatten() {
        if bytes < RECORDED_BYTES && (spectator.go_on)() && recorded.insert(sample) {
            let recording = record(game, &mut referee, sample, &names)?;
            bytes += recording.bytes();
            details.recordings.push(recording);
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct Seen {
    habits: BTreeMap<&'static str, u64>,
    by_handicap: Vec<[u64; 2]>,
    won: Vec<GameRef>,
    lost: Vec<GameRef>,
}

struct Spectator<'a, G> {
    game: &'a G,
    /// With the next last.
    jobs: Vec<Job>,
    go_on: &'a mut dyn FnMut() -> bool,
    /// By entry.
    seen: Vec<Seen>,
    /// Of the games in flight, by seat.
    handicaps: HashMap<GameRef, [Option<usize>; MAX_SEATS]>,
}

/// Keeps the first `most` of an order that mixes the variants and the opponents.
fn keep_sample(kept: &mut Vec<GameRef>, game: GameRef, most: usize) {
    let order = |game: &GameRef| (game.repetition, game.digest([]));
    if kept.len() < most || order(&game) < order(&kept[most - 1]) {
        kept.push(game);
        kept.sort_by_key(order);
        kept.truncate(most);
    }
}

impl<G: Game> Client<G> for Spectator<'_, G> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.jobs.pop().filter(|_| (self.go_on)())
    }

    fn game_begins(&mut self, game: GameRef, state: &G::State) {
        let handicap = |seat| (seat < self.game.seats()).then(|| self.game.handicap(state, seat)).flatten();
        self.handicaps.insert(game, std::array::from_fn(handicap));
    }

    fn answered(&mut self, game: GameRef, state: &G::State, call: usize, seat: usize, answer: &[u8]) {
        if let Some(habit) =
            G::INFO.is_answered(call).then(|| self.game.habit(state, call, seat, answer)).flatten()
        {
            *self.seen[game.entry(self.game.format(), seat)].habits.entry(habit).or_default() += 1;
        }
    }

    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]) {
        for (number, outcome) in outcomes.iter().enumerate() {
            let game = job.game(number);
            let handicaps = self.handicaps.remove(&game).unwrap_or_default();
            for (seat, handicap) in handicaps.into_iter().enumerate().take(self.game.seats()) {
                let (seen, has_won) =
                    (&mut self.seen[game.entry(self.game.format(), seat)], outcome.winners.has(seat));
                if let Some((band, (_, bands))) = handicap.zip(G::INFO.handicaps) {
                    seen.by_handicap.resize(bands.len(), [0; 2]);
                    seen.by_handicap[band] =
                        [seen.by_handicap[band][0] + u64::from(has_won), seen.by_handicap[band][1] + 1];
                }
                // A sample may be shown to the whole class, so none has a fault in it.
                match (faults.iter().any(|fault| fault.game == number), has_won) {
                    (true, _) => {}
                    (false, true) => keep_sample(&mut seen.won, game, 1),
                    (false, false) => keep_sample(&mut seen.lost, game, LOST_GAMES),
                }
            }
        }
    }
}
