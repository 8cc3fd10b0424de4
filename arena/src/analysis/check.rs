//! Finds out whether an entry would be accepted, and whether it behaves. It starts workers and reads the clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::long_life::age;
use super::observer::Observer;
pub use crate::compat::analysis::check::*;
use crate::engine::{AnyGame, Conditions, Conduct, Contest, GameId, GameRef, Halt, Job, Until, lineup_of};
use crate::entries::{Entry, LeftOutKind, insert_by_name};
use crate::games::{Options, Purpose};
use crate::text::grouped;
use crate::tournament::{RunError, Stopped, try_alone};
use crate::worker::{Cause, Limits, Usage};

/// A slow entry gets no more than the first repetition of each edge after this long.
const TIME_BUDGET: Duration = Duration::from_secs(4);
/// The most kinds of fault that are reported.
const MOST_FAULTS: usize = 5;
/// A trial's first match may take this many seconds more than its second, for no reason of the entry's.
const COLD_START_SECONDS: f64 = 0.1;

const OWN_LUCK: (&str, &str) = (
    "answers differently under the same seed: it has randomness of its own",
    "take all luck from the rng that you are handed, and none from rand, the clock or a HashMap's order",
);
const KEEPS_STATE: (&str, &str) = (
    "answers differently under the same seed: it keeps state between games",
    "keep all state in your strategy's value, and none in a static or a global; in C, rand() is such state, so use arena_random",
);
const CRASH_FIX: &str = "replay that game and fix it: each such fault loses a game, and a few disqualify";
const TOO_SLOW_FIX: &str = "do less work in each call, or it will be disqualified";

/// Something wrong with an entry.
pub struct Finding {
    /// A fault fails the check. Anything else is a warning.
    pub is_fault: bool,
    /// What it does.
    pub what: String,
    /// In how many of the games, where that was counted.
    pub games: Option<usize>,
    /// One instance, in words.
    pub example: String,
    /// A game that shows it.
    pub replay: Option<Example>,
    /// How to fix it.
    pub cure: &'static str,
}

/// All that `play` needs to show one game.
pub struct Example {
    pub options: Options,
    pub id: GameId,
    /// In seat order.
    pub players: Vec<Entry>,
}

/// What a check found.
#[derive(Default)]
pub struct Checked {
    pub games: usize,
    /// Faults first.
    pub findings: Vec<Finding>,
}

impl Finding {
    pub(super) fn new(is_fault: bool, what: impl Into<String>, fix: &'static str) -> Self {
        Self { is_fault, what: what.into(), games: None, example: String::new(), replay: None, cure: fix }
    }

    fn warning((what, fix): (&str, &'static str), example: impl Into<String>) -> Self {
        Self { example: example.into(), ..Self::new(false, what, fix) }
    }
}

impl Checked {
    /// For a file that is no plugin. The reason says how to fix it.
    pub fn refused(reason: &str) -> Self {
        Self { games: 0, findings: vec![Finding::new(true, format!("would be left out: {reason}"), "")] }
    }

    /// Whether nothing worse than a warning was found.
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|finding| !finding.is_fault)
    }

    /// Keeps the shortest example of each kind, and adds up the games.
    fn add(&mut self, finding: Finding) {
        let kind = |what: &str| what.replace(|character: char| character.is_ascii_digit(), "");
        let faults = self.findings.iter().filter(|finding| finding.is_fault).count();
        match self.findings.iter_mut().find(|known| kind(&known.what) == kind(&finding.what)) {
            Some(known) => {
                let games = known.games.zip(finding.games).map(|(known, more)| known + more);
                let is_clearer = !finding.example.is_empty()
                    && (known.example.is_empty() || finding.example.len() < known.example.len());
                if is_clearer {
                    *known = finding;
                }
                known.games = games;
            }
            None if finding.is_fault && faults >= MOST_FAULTS => {}
            None => self.findings.push(finding),
        }
    }
}

/// Plays `entry` against built-ins, under `game`'s own options and then on each of its edges.
pub(crate) fn check_entry(
    game: &dyn AnyGame,
    entry: &Entry,
    conditions: &Conditions,
) -> Result<Checked, RunError> {
    // One crash is enough to know, and a hang takes a second each time.
    let strict = Conditions { limits: Limits { max_crashes: 0, ..conditions.limits }, ..conditions.clone() };
    let edges = game.info().edges.iter().map(|edge| {
        let options = edge.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        game.with_options(&options, Purpose::Tournament).expect("a game's own edges are valid")
    });
    let edges: Vec<_> = edges.collect();
    let mut checked = Checked::default();
    let mut usage = Usage::default();
    let conduct = Arc::new(Conduct::default());
    let deadline = Instant::now() + TIME_BUDGET;
    for (index, game) in [game].into_iter().chain(edges.iter().map(Box::as_ref)).enumerate() {
        let games = SparringGames::new(game, entry, &strict, &conduct);
        match games.check(&mut checked, deadline, index == 0) {
            Ok(more) => usage = usage.plus(more),
            Err(Halt::Verdict(verdict)) if verdict.kind == LeftOutKind::Refused => {
                return Ok(Checked::refused(&verdict.reason));
            }
            Err(Halt::Verdict(verdict)) => {
                let fix = match verdict.game {
                    Some(_) => CRASH_FIX,
                    None => TOO_SLOW_FIX,
                };
                let replay = verdict.game.map(|game| games.example(game));
                checked.add(Finding { replay, ..Finding::new(true, verdict.reason, fix) });
                break;
            }
            Err(halt) => return Err(halt.into()),
        }
    }
    let mut per_call = usage.seconds / usage.calls.max(1) as f64;
    if checked.passes() {
        SparringGames::new(game, entry, &strict, &conduct).check_over_time(&mut checked, &mut per_call)?;
    }
    checked.findings.extend(near_limits(usage, per_call, &conditions.limits));
    let denials = conduct.denials().map(|denied| {
        Finding::warning((&format!("{}, which is denied", denied.attempt()), denied.cure()), "")
    });
    checked.findings.extend(denials);
    checked.findings.extend(conduct.acquitted_of.get().and_then(on_acquittal));
    if entry.file().is_some_and(|file| file.debug) {
        let example = "such a build is often ten times as slow".to_owned();
        let fix = "build with cargo build --release, or with -O2 in C; arena submit does that for a project";
        checked.findings.push(Finding { example, ..Finding::new(false, "is a debug build", fix) });
    }
    checked.findings.sort_by_key(|finding| !finding.is_fault);
    Ok(checked)
}

/// A failure that didn't come again in a game of its own costs no game, but it is a bug all the same.
fn on_acquittal(cause: &Cause) -> Option<Finding> {
    let fix = match cause {
        _ if cause.is_from_outside() => return None,
        Cause::OutOfMemory(_) => {
            "free what you allocate; the arena gives it a new process, which costs only time"
        }
        _ => KEEPS_STATE.1,
    };
    let what = "fails when its process has played other games, though not in a game of its own";
    Some(Finding::warning((what, fix), cause.describe("in one of them")))
}

fn near_limits(usage: Usage, per_call: f64, limits: &Limits) -> impl Iterator<Item = Finding> {
    let average = limits.average_limit.map_or(0.0, |limit| per_call / limit);
    let shares = [
        (
            usage.longest_call,
            "the time for one call",
            "its slowest call",
            "do less in that call: the real run may be on a slower machine",
        ),
        (
            average,
            "the time for an average call",
            "its average call",
            "do less in each call: the real run may be on a slower machine",
        ),
        (
            usage.memory as f64 / limits.memory_bytes() as f64,
            "memory",
            "at its peak it",
            "free what you allocate, and keep tables small",
        ),
    ];
    shares.into_iter().filter(|(share, ..)| *share >= 0.5).map(|(share, limit, subject, fix)| Finding {
        example: format!("{subject} used {:.0}% of the limit", 100.0 * share),
        ..Finding::new(false, format!("comes within half of the limit on {limit}"), fix)
    })
}

/// The entry among the built-ins, under one set of options.
struct SparringGames<'a> {
    game: &'a dyn AnyGame,
    conditions: &'a Conditions,
    players: Vec<Entry>,
    subject: usize,
    /// What the subject has done in all of the check's games.
    conduct: &'a Arc<Conduct>,
}

impl<'a> SparringGames<'a> {
    fn new(
        game: &'a dyn AnyGame,
        entry: &Entry,
        conditions: &'a Conditions,
        conduct: &'a Arc<Conduct>,
    ) -> Self {
        let mut players = Entry::sparring_partners(game.info(), &entry.name, game.format().seats - 1);
        let subject = insert_by_name(&mut players, entry.clone());
        Self { game, conditions, players, subject, conduct }
    }

    fn contest(&self) -> Contest<'_> {
        Contest::new(self.game, &self.players, self.conditions)
            .with_conduct(self.subject, self.conduct.clone())
    }

    /// Gives it the trial that a tournament would, and then a long life in one worker. `per_call` is the time of its
    /// average call, which loses its warming up here.
    fn check_over_time(&self, checked: &mut Checked, per_call: &mut f64) -> Result<(), RunError> {
        let tried = match try_alone(self.game, self.conditions, &self.players[self.subject]) {
            Ok(tried) => tried,
            Err(Stopped::Error(error)) => return Err(error),
            Err(Stopped::By(culprit)) => {
                let replay = culprit.game.map(|(id, players)| Example {
                    options: self.game.format().options.clone(),
                    id,
                    players,
                });
                let fix = if replay.is_some() { CRASH_FIX } else { TOO_SLOW_FIX };
                checked.add(Finding { replay, ..Finding::new(true, culprit.reason, fix) });
                return Ok(());
            }
        };
        if tried.speed.warm_up > COLD_START_SECONDS {
            *per_call = tried.speed.cost.per_call();
        }
        // The games above are the ones that a check reports faults from, so one here only ends this look.
        let aging = age(&self.contest(), self.jobs(1)[0].lineup, self.subject, tried.sample.as_ref())
            .unwrap_or_default();
        if checked.findings.iter().all(|finding| ![OWN_LUCK.0, KEEPS_STATE.0].contains(&&*finding.what)) {
            checked.findings.extend(match aging.changed_after {
                _ if tried.is_impure => Some(Finding::warning(
                    OWN_LUCK,
                    "it plays otherwise at another time, or in another process",
                )),
                Some(games) => Some(Finding::warning(
                    KEEPS_STATE,
                    format!("it played otherwise after {} games", grouped(games as u64)),
                )),
                None => None,
            });
        }
        checked.findings.extend(aging.leak.map(|bytes| {
            let fix = "free what you allocate, or keep it in your strategy's value; a leak costs time, and a new process whenever memory is full";
            Finding::warning(("leaks memory", fix), format!("it grows by about {} bytes in each game", grouped(bytes)))
        }));
        Ok(())
    }

    /// Each run of neighbouring built-ins with the subject, one repetition after another.
    fn jobs(&self, games: usize) -> Vec<Job> {
        let format = self.game.format();
        let others: Vec<usize> = (0..self.players.len()).filter(|&entry| entry != self.subject).collect();
        let lineups = others.windows(format.seats - 1).map(|opponents| {
            let mut lineup = lineup_of(opponents.iter().copied().chain([self.subject]));
            lineup[..format.seats].sort_unstable();
            lineup
        });
        let repetitions = 0..games.div_ceil(lineups.len() * format.match_size()) as u64;
        repetitions
            .flat_map(|first| {
                lineups.clone().map(move |lineup| Job::matches(format, lineup, first..first + 1))
            })
            .collect()
    }

    /// Plays in a new worker.
    fn observe(&self, jobs: Vec<Job>, deadline: Option<Instant>) -> Result<(Observer<'a>, Usage), Halt> {
        let contest = self.contest();
        let mut referee = contest.referee(self.players.len());
        let mut observer = Observer::new(self.game.format(), self.subject, jobs, deadline);
        referee.play(Until::Over, &mut observer)?;
        Ok((observer, referee.usage()[self.subject]))
    }

    fn check(&self, checked: &mut Checked, deadline: Instant, is_main: bool) -> Result<Usage, Halt> {
        let games = self.game.format().in_flight * if is_main { 8 } else { 1 };
        // The main games are played up to three times, so they get a share of the time.
        let deadline = if is_main { deadline - TIME_BUDGET * 3 / 4 } else { deadline };
        let (mut seen, usage) = self.observe(self.jobs(games), Some(deadline))?;
        checked.games += seen.played.iter().map(Job::games).sum::<usize>();
        seen.faults.sort();
        for (game, cause) in &seen.faults {
            let fix = "replay that game and fix it: each such fault loses a game";
            checked.add(Finding {
                games: Some(1),
                replay: Some(self.example(*game)),
                ..Finding::new(true, cause, fix)
            });
        }
        for (&(what, game), blunder) in &seen.blunders {
            checked.add(Finding {
                games: Some(1),
                example: blunder.example.clone(),
                replay: Some(self.example(game)),
                ..Finding::new(false, what, blunder.cure)
            });
        }
        if is_main {
            checked.findings.extend(self.impurity(&seen)?);
        }
        Ok(usage)
    }

    /// Playing the same games in another order shows whether its answers can differ. If they also differ in the same
    /// order, the cause is randomness of its own, and otherwise it is state that it keeps between games.
    fn impurity(&self, seen: &Observer<'a>) -> Result<Option<Finding>, Halt> {
        let again = |jobs| self.observe(jobs, None).map(|(again, _)| seen.first_difference(&again));
        let Some(game) = again(seen.played.iter().rev().cloned().collect())? else { return Ok(None) };
        let cause = if again(seen.played.clone())?.is_some() { OWN_LUCK } else { KEEPS_STATE };
        let example = "the same game went another way when it was played again";
        Ok(Some(Finding { replay: Some(self.example(game)), ..Finding::warning(cause, example) }))
    }

    fn example(&self, game: GameRef) -> Example {
        let id = game.id(self.game.format());
        let players = id.entries.iter().map(|&entry| self.players[entry].clone()).collect();
        Example { options: self.game.format().options.clone(), id, players }
    }
}
