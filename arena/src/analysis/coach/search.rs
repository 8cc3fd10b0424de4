//! Picks the changes that are worth confirming, from what each trial did to each game. It is pure.
//! A *trial* here is a run in which one [`Change`] overrules the entry's answers.

use std::collections::BTreeMap;

use super::situation::{Change, Circumstance, HAS_UNLIMITED_BULLETS, Traits, VALUES_PER_TRAIT};
use super::trial::Played;

/// A change must gain this many standard errors to be worth a second look.
const MIN_Z_SCORE: f64 = 2.5;
/// Simple advice is preferred, so each condition must add this share of the gain, and this many standard errors.
const CONDITION_GAIN: f64 = 0.03;
const CONDITION_ERRORS: f64 = 0.25;

/// Sums over the games in which an answer was changed.
#[derive(Clone, Copy, Default)]
struct Effect {
    games: u64,
    gain: i64,
    squares: u64,
}

/// What one trial did, by the traits of each game.
pub(super) struct Effects {
    change: Change,
    by_traits: BTreeMap<Traits, Effect>,
}

impl Effects {
    pub fn new(change: Change, baseline: &Played, trial: &Played) -> Self {
        let mut by_traits: BTreeMap<Traits, Effect> = BTreeMap::new();
        for game in &trial.changed {
            let gain = i64::from(trial.has_won(game.place)) - i64::from(baseline.has_won(game.place));
            let effect = by_traits.entry(game.traits).or_default();
            effect.games += 1;
            effect.gain += gain;
            effect.squares += gain.unsigned_abs();
        }
        Self { change, by_traits }
    }

    fn of(&self, change: &Change) -> Effect {
        let covered = self.by_traits.iter().filter(|(traits, _)| change.covers(**traits));
        covered.fold(Effect::default(), |sum, (_, more)| Effect {
            games: sum.games + more.games,
            gain: sum.gain + more.gain,
            squares: sum.squares + more.squares,
        })
    }

    /// This trial's change under every choice of traits.
    fn narrowings(&self) -> Vec<Change> {
        (0..VALUES_PER_TRAIT.len()).fold(vec![self.change], |changes, index| {
            let values = (0..VALUES_PER_TRAIT[index] as u8).map(Some).chain([None]);
            changes
                .iter()
                .flat_map(|change| values.clone().map(move |value| with_trait(*change, index, value)))
                .collect()
        })
    }
}

fn with_trait(mut change: Change, index: usize, value: Option<u8>) -> Change {
    change.traits[index] = value;
    change
}

/// At most `most` changes that never apply to the same shot, the most promising first.
pub(super) fn promising(trials: &[Effects], most: usize) -> Vec<Change> {
    let mut candidates = Vec::new();
    for (trial, change) in
        trials.iter().flat_map(|trial| trial.narrowings().into_iter().map(move |change| (trial, change)))
    {
        let effect = trial.of(&change);
        let gain = effect.gain as f64;
        let error = (effect.squares as f64).sqrt();
        let conditions = (change.traits.iter().flatten().count()
            + usize::from(change.circumstance != Circumstance::Any)) as f64;
        if gain > MIN_Z_SCORE * error {
            candidates.push((
                gain - error - conditions * (CONDITION_GAIN * gain + CONDITION_ERRORS * error),
                trial,
                change,
            ));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut picked: Vec<Change> = Vec::new();
    for (_, trial, change) in candidates {
        if picked.len() < most && !picked.iter().any(|other| other.overlaps(&change)) {
            picked.push(tightened(trials, trial, change));
        }
    }
    picked
}

/// The same change, with each further condition that held whenever the entry did something else.
fn tightened(trials: &[Effects], trial: &Effects, mut change: Change) -> Change {
    let games = trial.of(&change).games;
    for (index, values) in VALUES_PER_TRAIT.into_iter().enumerate() {
        let mut narrower = (0..values as u8).map(|value| with_trait(change, index, Some(value)));
        change = narrower.find(|narrower| trial.of(narrower).games == games).unwrap_or(change);
    }
    // A game that is changed twice counts once, so the gain must be the same too.
    let is_the_same = |other: &&Effects| {
        let (own, theirs) = (trial.of(&change), other.of(&change));
        (other.change.alive, other.change.action) == (change.alive, change.action)
            && (own.games, own.gain) == (theirs.games, theirs.gain)
    };
    let circumstances = trials.iter().filter(is_the_same).map(|other| other.change.circumstance);
    // With unlimited bullets, none is the last.
    let mut informative = circumstances.filter(|&circumstance| {
        circumstance != Circumstance::Any
            && !(circumstance == Circumstance::SpareBullets
                && change.traits[HAS_UNLIMITED_BULLETS] == Some(1))
    });
    Change {
        circumstance: informative
            .next()
            .filter(|_| change.circumstance == Circumstance::Any)
            .unwrap_or(change.circumstance),
        ..change
    }
}
