//! A tournament from start to end: it tries each entry, plays in steps, and starts again without whoever is
//! disqualified. It starts workers and reads the clock, and leaves the disk to its [`Keeper`].

use std::time::{Duration, Instant};

use super::attempt::Attempt;
use super::pace::Pace;
use super::schedule::Extent;
use super::{
    Candidates, Checkpoint, Culprit, Ending, EntryRecord, Keeper, RESULTS_FORMAT, Results, RunError, RunPlan,
    Settings, Stopped, Struck, Tally, Trial, Trials, Watcher, likeness,
};
use crate::engine::CHANCE_VERSION;
use crate::entries::{Entrants, Entry};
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
) -> Result<Run, RunError> {
    let began = Instant::now();
    let format = plan.game.format();
    let mut resumed = keeper.resumed();
    let struck_earlier = resumed.as_ref().map_or(Vec::new(), |checkpoint| checkpoint.struck.clone());
    for struck in &struck_earlier {
        struck.strike_from(candidates);
    }
    let mut trials = Trials::new(plan.game, plan.conditions, Trial::Probe);
    loop {
        let entrants = trials.nonempty_entrants(candidates, watcher)?;
        let results = unplayed_results(plan, &entrants, &trials);
        let mut schedule = results.schedule(format.seats).expect("there is an entrant for each seat");
        if schedule.lineups_per_pass() == 0 {
            return Err(RunError::TooFewAuthors(format.seats));
        }
        let pace = Pace::new(plan.goal, &mut schedule, format);
        let mut checkpoint = Checkpoint {
            results,
            goal: plan.goal,
            struck: struck_earlier.iter().cloned().chain(trials.culprits.iter().map(Struck::of)).collect(),
            reached: Extent::Rounds(0),
            target: pace.target,
            step: None,
            is_complete: false,
        };
        if let Some(earlier) = resumed.take() {
            if let Some(change) = earlier.obstacle(&checkpoint, format, schedule.rounds_per_pass()) {
                return Err(RunError::Changed(change));
            }
            checkpoint = earlier;
        }
        let mut attempt = Attempt { plan, entries: &entrants.entries, schedule, pace, checkpoint, keeper };
        match attempt.play(watcher) {
            Ok((usage, ending)) => {
                let impure = entrants.entries.iter().filter(|entry| trials.is_impure(entry));
                return Ok(Run {
                    results: attempt.checkpoint.results.scored(plan.game.info(), format),
                    impure: impure.map(|entry| entry.name.clone()).collect(),
                    entries: entrants.entries,
                    usage,
                    culprits: trials.culprits,
                    ending,
                    time: began.elapsed(),
                });
            }
            Err(Stopped::By(culprit)) => trials.strike(candidates, *culprit),
            Err(Stopped::Error(error)) => return Err(error),
        }
    }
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
        behaviour: trials.behaviour(entry),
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
