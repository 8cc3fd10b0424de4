//! Would an entry be accepted, and does it behave?

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::observer::Observer;
use crate::engine::{Conditions, GameId, GameRef, Halt, Job, Lineup, Referee, Stage};
use crate::entries::{Entry, LeftOutKind};
use crate::games::{Game, Options, Purpose};
use crate::tournament::RunError;
use crate::worker::{Limits, Usage};

/// A slow entry gets no more than the first repetition of each edge after this long.
const PATIENCE: Duration = Duration::from_secs(4);
/// The most kinds of fault that are reported.
const MOST_FAULTS: usize = 5;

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
    /// What to do.
    pub cure: &'static str,
}

/// All that `play` needs to show one game.
pub struct Example {
    /// The game's options.
    pub options: Options,
    /// Which game.
    pub id: GameId,
    /// In seat order.
    pub players: Vec<Entry>,
}

/// What a check found.
#[derive(Default)]
pub struct Checked {
    /// The games that it played.
    pub games: usize,
    /// Faults first.
    pub findings: Vec<Finding>,
}

impl Finding {
    fn new(is_fault: bool, what: impl Into<String>, cure: &'static str) -> Self {
        Self { is_fault, what: what.into(), games: None, example: String::new(), replay: None, cure }
    }
}

impl Checked {
    /// For a file that is no plugin. The reason has the cure.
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
pub fn check<G: Game>(game: &G, entry: &Entry, conditions: &Conditions) -> Result<Checked, RunError> {
    // One crash is enough to know, and a hang takes a second each time.
    let strict = Conditions { limits: Limits { max_crashes: 0, ..conditions.limits }, ..conditions.clone() };
    let edges = G::INFO.edges.iter().map(|edge| {
        let options = edge.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        G::configure(&options, Purpose::Tournament).expect("a game's own edges are valid")
    });
    let edges: Vec<G> = edges.collect();
    let (mut checked, mut usage, deadline) =
        (Checked::default(), Usage::default(), Instant::now() + PATIENCE);
    for (index, game) in [game].into_iter().chain(&edges).enumerate() {
        let scene = Scene::new(game, entry, &strict);
        match scene.check(&mut checked, deadline, index == 0) {
            Ok(more) => usage = usage.plus(more),
            Err(Halt::Verdict(verdict)) if verdict.kind == LeftOutKind::Refused => {
                return Ok(Checked::refused(&verdict.reason));
            }
            Err(Halt::Verdict(verdict)) => {
                let cure = match verdict.game {
                    Some(_) => {
                        "replay that game and mend it: each such fault loses a game, and a few disqualify"
                    }
                    None => "do less work in each call, or it will be disqualified",
                };
                let replay = verdict.game.map(|game| scene.example(game));
                checked.add(Finding { replay, ..Finding::new(true, verdict.reason, cure) });
                break;
            }
            Err(halt) => return Err(halt.into()),
        }
    }
    checked.findings.extend(near_limits(usage, &conditions.limits));
    if entry.file().is_some_and(|file| file.debug) {
        let example = "such a build is often ten times as slow".to_owned();
        let cure = "build with cargo build --release, or with -O2 in C; arena submit does that for a project";
        checked.findings.push(Finding { example, ..Finding::new(false, "is a debug build", cure) });
    }
    checked.findings.sort_by_key(|finding| !finding.is_fault);
    Ok(checked)
}

fn near_limits(usage: Usage, limits: &Limits) -> impl Iterator<Item = Finding> {
    let average = limits.average_limit.map_or(0.0, |limit| usage.seconds / usage.calls.max(1) as f64 / limit);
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
    shares.into_iter().filter(|(share, ..)| *share >= 0.5).map(|(share, limit, subject, cure)| Finding {
        example: format!("{subject} used {:.0}% of the limit", 100.0 * share),
        ..Finding::new(false, format!("comes within half of the limit on {limit}"), cure)
    })
}

/// The entry among the built-ins, under one set of options.
struct Scene<'a, G> {
    game: &'a G,
    conditions: &'a Conditions,
    cast: Vec<Entry>,
    subject: usize,
}

impl<'a, G: Game> Scene<'a, G> {
    fn new(game: &'a G, entry: &Entry, conditions: &'a Conditions) -> Self {
        let mut cast = Entry::sparring_partners(G::INFO, &entry.name, game.format().seats - 1);
        let subject = cast.partition_point(|other| other.name < entry.name);
        cast.insert(subject, entry.clone());
        Self { game, conditions, cast, subject }
    }

    /// Each run of neighbouring built-ins with the subject, one repetition after another.
    fn jobs(&self, games: usize) -> Vec<Job> {
        let format = self.game.format();
        let others: Vec<usize> = (0..self.cast.len()).filter(|&entry| entry != self.subject).collect();
        let lineups = others.windows(format.seats - 1).map(|opponents| {
            let mut lineup = Lineup::default();
            lineup
                .iter_mut()
                .zip(opponents.iter().chain([&self.subject]))
                .for_each(|(place, &entry)| *place = entry as u16);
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
    fn observe(&self, jobs: Vec<Job>, deadline: Option<Instant>) -> Result<(Observer<'a, G>, Usage), Halt> {
        let cancel = AtomicBool::new(false);
        let stage = Stage::new(self.game, &self.cast, self.conditions, &cancel);
        let (mut referee, mut observer) =
            (Referee::new(&stage, self.cast.len()), Observer::new(self.game, self.subject, jobs, deadline));
        referee.play(&mut observer)?;
        Ok((observer, referee.usage()[self.subject]))
    }

    fn check(&self, checked: &mut Checked, deadline: Instant, is_main: bool) -> Result<Usage, Halt> {
        let games = self.game.format().in_flight * if is_main { 8 } else { 1 };
        // The main games are played up to three times, so they get a share of the time.
        let deadline = if is_main { deadline - PATIENCE * 3 / 4 } else { deadline };
        let (mut seen, usage) = self.observe(self.jobs(games), Some(deadline))?;
        checked.games += seen.played.iter().map(Job::games).sum::<usize>();
        seen.faults.sort();
        for (game, cause) in &seen.faults {
            let cure = "replay that game and mend it: each such fault loses a game";
            checked.add(Finding {
                games: Some(1),
                replay: Some(self.example(*game)),
                ..Finding::new(true, cause, cure)
            });
        }
        for (&(what, game), blunder) in &seen.blunders {
            let (example, replay) = (blunder.example.clone(), Some(self.example(game)));
            checked.add(Finding {
                games: Some(1),
                example,
                replay,
                ..Finding::new(false, what, blunder.cure)
            });
        }
        if is_main {
            checked.findings.extend(self.impurity(&seen)?);
        }
        Ok(usage)
    }

    /// Other batches show that its answers can differ, and the same batches show why.
    fn impurity(&self, seen: &Observer<'a, G>) -> Result<Option<Finding>, Halt> {
        let again = |jobs| self.observe(jobs, None).map(|(again, _)| seen.first_difference(&again));
        let Some(game) = again(seen.played.iter().rev().cloned().collect())? else { return Ok(None) };
        let finding = match again(seen.played.clone())? {
            Some(_) => Finding::new(
                false,
                "answers differently under the same seed: it has randomness of its own",
                "take all luck from the rng that you are handed, and none from rand, the clock or a HashMap's order",
            ),
            None => Finding::new(
                false,
                "answers differently under the same seed: it keeps state between games",
                "keep all state in your strategy's value, and none in a static or a global; in C, rand() is such state, so use arena_random",
            ),
        };
        let example = "the same game went another way when it was played again".to_owned();
        Ok(Some(Finding { example, replay: Some(self.example(game)), ..finding }))
    }

    fn example(&self, game: GameRef) -> Example {
        let id = game.id(self.game.format());
        let players = id.entries.iter().map(|&entry| self.cast[entry].clone()).collect();
        Example { options: self.game.format().options.clone(), id, players }
    }
}
