//! Plays a teacher's rules at random, to find their mistakes and the advantage of each seat. It starts workers and reads the
//! clock.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::check::{Checked, Finding};
use super::sampling::{Difference, Gaps};
use crate::engine::Conditions;
use crate::engine::custom::{Configured, Rehearsal, Rehearsed, Style, Trouble};
use crate::runtimes;
use crate::tournament::{Estimate, RunError};

/// The games at random end once one of these is reached. Only slow rules reach the time.
const MOST_GAMES: usize = 10_000;
const MOST_STEPS: usize = 200_000;
const MOST_TIME: Duration = Duration::from_secs(10);
/// Games are played in groups that grow to this size, so that a game without an end is found before there are many.
const LARGEST_GROUP: usize = 128;
/// So many games are played again.
const REPEATED_GAMES: usize = 32;
/// So many are played again with a new worker for each.
const GAMES_ALONE: u64 = 3;
/// The chance of naming a seat in a game that is fair.
const ERROR_RATE: f64 = 0.01;

#[derive(Default)]
pub(crate) struct CheckedRules {
    pub checked: Checked,
    /// They are there if the rules pass.
    pub seats: Vec<SeatRecord>,
    /// The fewest steps that a game at random had, and the most.
    pub steps: [usize; 2],
}

/// How one seat does where all play at random.
#[derive(Serialize)]
pub(crate) struct SeatRecord {
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Its score, less the mean of all seats.
    pub advantage: Difference,
}

impl CheckedRules {
    /// For rules that have failed. A trouble that isn't theirs is an error.
    pub fn failed(trouble: Trouble) -> Result<Self, RunError> {
        let Trouble::Mistake { what, moves } = trouble else {
            return Err(RunError::with_message(&trouble.message()));
        };
        let finding = Finding { example: moves, ..Finding::new(true, what, "") };
        Ok(Self { checked: Checked { games: 0, findings: vec![finding] }, ..Self::default() })
    }
}

pub(crate) fn check_rules(rules: &Configured, conditions: &Conditions) -> Result<CheckedRules, RunError> {
    let games = match rehearse(Rehearsal::new(rules, conditions, &AtomicBool::new(false))) {
        Ok(games) => games,
        Err(trouble) => return CheckedRules::failed(trouble),
    };
    let steps = || games.iter().map(Rehearsed::steps);
    let steps = [steps().min(), steps().max()].map(Option::unwrap_or_default);
    let mut findings = Vec::new();
    if steps[1] == 0 {
        let fix = "have to_move give the first seats to move, as soon as a game is set up";
        findings.push(Finding::new(true, "every game is over before anybody has moved", fix));
    }
    let bytes = rules.rules.file().bytes()?;
    if (runtimes::of_bytes(&bytes).uses_own_generator)(&bytes) {
        let what = "uses the module random, whose functions give chance from outside rng";
        let fix = "draw from the rng that is handed in, or from a random.Random that it seeds; the arena gives those functions \
                   its own dice, so random.seed does nothing";
        findings.push(Finding::new(false, what, fix));
    }
    let seats = (0..rules.facts.seats).map(|seat| seat_record(rules, &games, seat)).collect();
    Ok(CheckedRules { checked: Checked { games: games.len(), findings }, seats, steps })
}

/// Gives the games that were played at random.
fn rehearse(rehearsal: Rehearsal<'_>) -> Result<Vec<Rehearsed>, Trouble> {
    let deadline = Instant::now() + MOST_TIME;
    let worker = &mut rehearsal.new_worker()?;
    rehearsal.look_quickly(worker)?;
    let mut games: Vec<Rehearsed> = Vec::new();
    let mut steps = 0;
    while games.len() < 2 || (games.len() < MOST_GAMES && steps < MOST_STEPS && Instant::now() < deadline) {
        let end = MOST_GAMES.min(games.len() + games.len().clamp(1, LARGEST_GROUP));
        let group = rehearsal.play_and_explain(worker, &Vec::from_iter(games.len() as u64..end as u64))?;
        steps += group.iter().map(Rehearsed::steps).sum::<usize>();
        games.extend(group);
    }
    let stubborn = Rehearsal { style: Style::Stubbornly, ..rehearsal };
    (0..1 << rehearsal.rules.facts.seats)
        .try_for_each(|number| stubborn.play(worker, &[number]).map(drop))?;
    stubborn.compare_with_a_new_worker(worker, (1 << rehearsal.rules.facts.seats) - 1)?;
    (0..GAMES_ALONE).try_for_each(|number| rehearsal.compare_with_a_new_worker(worker, number))?;
    rehearsal.repeat_elsewhere(&games[games.len().saturating_sub(REPEATED_GAMES)..])?;
    Ok(games)
}

fn seat_record(rules: &Configured, games: &[Rehearsed], seat: usize) -> SeatRecord {
    let (seats, scale) = (rules.facts.seats, rules.facts.scale);
    let (mut total, mut squares, mut lead) = (0, 0, Gaps::default());
    for counts in games.iter().map(|game| game.counts().map(i64::from)) {
        total += counts[seat] as u64;
        squares += scale.product(counts[seat], counts[seat]) as u64;
        lead.add(seats as i64 * counts[seat] - counts.iter().sum::<i64>());
    }
    SeatRecord {
        estimate: Estimate::of_games(games.len() as u64, total, squares, scale),
        advantage: lead.estimate(seats, scale, ERROR_RATE / seats as f64),
    }
}
