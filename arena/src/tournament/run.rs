//! A tournament from start to end: it tries each entry, plays in steps, and starts again without whoever is
//! disqualified. It starts workers and reads the clock, and leaves the disk to its [`Keeper`].

use std::time::{Duration, Instant};

use super::attempt::Attempt;
use super::pace::Pace;
use super::rechecks::Rechecks;
use super::schedule::Extent;
use super::shared_look::{SHORTEST_SHARED_LOOK, SharedLook};
use super::{
    Candidates, Checkpoint, Culprit, Ending, EntryRecord, Goal, Keeper, RESULTS_FORMAT, Results, RunError,
    RunPlan, Settings, Shares, Sharing, SlowEntry, Stopped, Struck, Tally, Trial, Trials, Watcher, likeness,
};
use crate::engine::CHANCE_VERSION;
use crate::entries::{Entrants, Entry, LeftOutKind, NOT_MEASURED};
use crate::linux::process;
use crate::worker::Usage;

/// A finished run: its results, and what may differ the next time.
pub struct Run {
    /// What follows from the seed, the settings and the entries.
    pub results: Results,
    /// In the order of their names.
    pub entries: Vec<Entry>,
    /// What each entry's workers used.
    pub usage: Vec<Usage>,
    /// The names of the entries that answer differently in the same game.
    pub impure: Vec<String>,
    /// Who was struck out on the way.
    pub culprits: Vec<Culprit>,
    pub ending: Ending,
    pub time: Duration,
}

/// A run, and how it shared its games if it wasn't evenly.
pub(crate) struct Played {
    pub run: Run,
    pub sharing: Option<Sharing>,
}

/// Records who would play, and under which settings. It loads the entries, and plays no game.
pub(crate) fn take_snapshot(
    plan: &RunPlan<'_>,
    candidates: &mut dyn Candidates,
    watcher: Watcher<'_>,
) -> Result<Run, RunError> {
    let mut trials = Trials::new(plan.game, plan.conditions, Trial::Load);
    let entrants = trials.nonempty_entrants(candidates, watcher)?;
    Ok(Run {
        results: unplayed_results(plan, &entrants, &trials),
        usage: vec![Usage::default(); entrants.entries.len()],
        entries: entrants.entries,
        impure: Vec::new(),
        culprits: trials.culprits,
        ending: Ending::Complete,
        time: Duration::ZERO,
    })
}

/// Plays a tournament.
pub(crate) fn play(
    plan: &RunPlan<'_>,
    candidates: &mut dyn Candidates,
    watcher: Watcher<'_>,
    keeper: &mut dyn Keeper,
) -> Result<Played, RunError> {
    let began = Instant::now();
    let format = plan.game.format();
    let mut resumed = keeper.resumed();
    let struck_earlier = resumed.as_ref().map_or(Vec::new(), |checkpoint| checkpoint.struck.clone());
    for struck in &struck_earlier {
        struck.strike_from(candidates);
    }
    let mut trials = Trials::for_run(plan, Trial::Probe);
    if let Shares::As { unmeasured, .. } = plan.shares {
        let named = candidates.entries().iter().filter(|entry| is_named(entry, unmeasured));
        named
            .cloned()
            .collect::<Vec<_>>()
            .iter()
            .for_each(|entry| trials.leave_unmeasured(candidates, entry));
    }
    loop {
        let entrants = trials.nonempty_entrants(candidates, watcher)?;
        // Each of the trials' many threads has had a heap of its own.
        process::return_free_memory();
        let entries = &entrants.entries[..];
        let results = unplayed_results(plan, &entrants, &trials);
        let mut schedule = results.schedule(format.seats).expect("there is an entrant for each seat");
        if schedule.lineups_per_pass() == 0 {
            return Err(RunError::TooFewAuthors(format.seats));
        }
        let patience = plan.goal.patience.map(|patience| trials.time_left(patience));
        let pace = Pace::new(Goal { patience, ..plan.goal }, &mut schedule, format);
        let culprits =
            trials.culprits.iter().map(|culprit| Struck::of(&culprit.entry, culprit.kind, &culprit.reason));
        let unmeasured =
            trials.unmeasured.iter().map(|entry| Struck::of(entry, LeftOutKind::Excluded, NOT_MEASURED));
        let mut checkpoint = Checkpoint {
            results,
            goal: plan.goal,
            struck: struck_earlier.iter().cloned().chain(culprits).chain(unmeasured).collect(),
            reached: Extent::Rounds(0),
            target: pace.target,
            step: None,
            is_complete: false,
            impure: Default::default(),
            split: None,
        };
        if let Some(earlier) = resumed.take() {
            if let Some(change) = earlier.obstacle(&checkpoint, format, schedule.rounds_per_pass()) {
                return Err(RunError::Changed(change));
            }
            checkpoint = earlier;
        }
        let impure = entries.iter().filter(|entry| trials.is_impure(entry));
        checkpoint.impure.extend(impure.map(|entry| entry.name.clone()));
        let speeds = &trials.speeds(entries);
        let windows = &trials.windows(entries);
        let attempt =
            Attempt { plan, entries, schedule, pace, checkpoint, keeper, speeds, windows, slow: Vec::new() };
        match evenly_or_shared(attempt, patience, &mut Rechecks::new(&trials), watcher) {
            Ok(Finished { checkpoint, usage, ending, sharing }) => {
                let results = checkpoint.scored(plan.game);
                if sharing.is_some() && results.standings.is_empty() {
                    return Err(RunError::NoEntries(results.left_out));
                }
                let impure = checkpoint.impure.into_iter().collect();
                let (entries, culprits, time) = (entrants.entries, trials.culprits, began.elapsed());
                return Ok(Played {
                    run: Run { results, entries, usage, impure, culprits, ending, time },
                    sharing,
                });
            }
            Err(Stopped::By(culprit)) => trials.strike(candidates, *culprit),
            Err(Stopped::Error(error)) => return Err(error),
        }
    }
}

fn is_named(entry: &Entry, names: &[String]) -> bool {
    names.iter().any(|name| *name == entry.name || name == entry.label())
}

struct Finished {
    checkpoint: Checkpoint,
    usage: Vec<Usage>,
    ending: Ending,
    sharing: Option<Sharing>,
}

/// Plays the attempt, or a shared look in its place if it has slow entries.
fn evenly_or_shared(
    mut attempt: Attempt<'_>,
    patience: Option<Duration>,
    rechecks: &mut Rechecks<'_>,
    watcher: Watcher<'_>,
) -> Result<Finished, Stopped> {
    let began = Instant::now();
    let unplayed = matches!(attempt.plan.shares, Shares::ByTime { .. } | Shares::As { .. })
        .then(|| attempt.checkpoint.clone());
    if let Shares::As { sharing, .. } = attempt.plan.shares {
        let named = attempt.entries.iter().filter(|entry| is_named(entry, &sharing.slow));
        attempt.slow =
            named.map(|entry| SlowEntry { name: entry.name.clone(), cost: Default::default() }).collect();
    }
    if attempt.slow.is_empty() {
        let played = attempt.play(rechecks, watcher);
        if attempt.slow.is_empty() {
            let (usage, ending) = played?;
            return Ok(Finished { checkpoint: attempt.checkpoint, usage, ending, sharing: None });
        }
    }
    let Attempt { plan, entries, slow, keeper, .. } = attempt;
    let patience = patience
        .map(|patience| patience.saturating_sub(began.elapsed()).max(patience / 2).max(SHORTEST_SHARED_LOOK));
    let unplayed = unplayed.expect("a run that plays evenly has no slow entries");
    let mut look = SharedLook::new(plan, entries, unplayed, &slow, patience);
    let (usage, ending) = look.play(rechecks, watcher, keeper)?;
    let sharing = Some(Sharing { slow: look.checkpoint.slow(), slow_games: look.slow_games() });
    Ok(Finished { checkpoint: look.checkpoint, usage, ending, sharing })
}

/// All that is known before the first game.
fn unplayed_results(plan: &RunPlan<'_>, entrants: &Entrants, trials: &Trials<'_>) -> Results {
    let format = plan.game.format();
    let entries = entrants.entries.iter().zip(&entrants.groups).map(|(entry, &group)| EntryRecord {
        name: entry.name.clone(),
        author: entry.author.clone(),
        file: entry.file().map(|file| file.label.clone()),
        sha256: entry.file().map(|file| file.hash.clone()),
        builtin: entry.shipped().filter(|_| entry.file().is_none()).map(|builtin| builtin.name.into()),
        shipped: entry.shipped().is_some(),
        behaviour: trials.findings(entry).and_then(|findings| findings.behaviour.clone()),
        filler: entrants.fillers.contains(&entry.name),
        group,
    });
    let entries: Vec<_> = entries.collect();
    Results {
        format: RESULTS_FORMAT,
        game: plan.game.info().name.to_owned(),
        seed: plan.conditions.seed.to_string(),
        left_out: entrants.left_out.clone(),
        copies: entrants.copies(),
        alike: likeness::alike(plan.game, plan.conditions, &entries),
        settings: Settings {
            options: format.options.clone(),
            separate_authors: plan.separate_authors,
            limits: Some(plan.conditions.limits),
            chance: CHANCE_VERSION,
            variants: format.variants.clone(),
        },
        shard: plan.shard,
        tallies: Tally::new(format, entries.len(), plan.game.info().endings.len()),
        entries,
        ..Default::default()
    }
}
