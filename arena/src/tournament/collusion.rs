//! Finds entries that their author's other entries seem to help.
//!
//! A strong entry does well beside anyone, so what counts is its *gain* beside the mate, over its
//! other games. Everyone gains beside a weak entry, so that gain must clearly beat its rivals'. And
//! where one rival does as well in both score and gain, the mate favours a style and not an author.

use super::intervals::critical;
use super::tally::Tally;
use crate::games::Format;

/// A lead below one point is not worth a warning.
const LEAST_LEAD: f64 = 0.01;
/// Honest styles suit each other by a few points, so the gain must be larger than that.
const LEAST_GAIN: f64 = 0.04;
/// The chance of a false warning in a whole run.
const ERROR_RATE: f64 = 0.01;

/// An entry that does clearly better beside `mate` than its rivals do.
pub(super) struct Suspicion {
    pub entry: usize,
    pub mate: usize,
    pub gain: f64,
    pub rivals_gain: f64,
}

/// How an entry does in its games with another.
struct Beside {
    score: f64,
    /// Over its other games.
    gain: f64,
    variance: f64,
}

pub(super) fn suspicions(
    tally: &Tally,
    format: &Format,
    groups: &[usize],
    is_sampled: bool,
) -> Vec<Suspicion> {
    let beside = |entry: usize, other: usize| {
        let (pair, own, size) = (tally.pair(entry, other), &tally.entries[entry], format.match_size() as f64);
        let elsewhere = own.matches - pair.matches;
        let score = pair.wins[0] as f64 / (pair.matches as f64 * size);
        let gain = score - (own.total() - pair.wins[0]) as f64 / (elsewhere as f64 * size);
        // The most that it can be, given what is surely independent.
        let units = pair.matches as f64 * if is_sampled { 1.0 } else { format.variants.len() as f64 };
        (pair.matches > 0 && elsewhere > 0).then(|| Beside { score, gain, variance: 0.25 / units })
    };
    let entries = 0..groups.len();
    let mates_of =
        |mate: usize| entries.clone().filter(move |&entry| entry != mate && groups[entry] == groups[mate]);
    let tests: usize = entries.clone().map(|mate| mates_of(mate).count()).sum();
    let sure = critical(ERROR_RATE / tests.max(1) as f64, f64::INFINITY);

    let mut found = Vec::new();
    for mate in entries.clone().filter(|&mate| mates_of(mate).next().is_some()) {
        let rivals = entries.clone().filter(|&rival| groups[rival] != groups[mate]);
        let rivals: Vec<Beside> = rivals.filter_map(|rival| beside(rival, mate)).collect();
        let count = rivals.len() as f64;
        let mean = |of: fn(&Beside) -> f64| rivals.iter().map(of).sum::<f64>() / count;
        let (rivals_gain, rivals_variance) = (mean(|rival| rival.gain), mean(|rival| rival.variance) / count);
        for (entry, own) in mates_of(mate).filter_map(|entry| Some((entry, beside(entry, mate)?))) {
            let clear = |variance: f64| sure * (own.variance + variance).sqrt();
            let stands_out = own.gain - rivals_gain.max(0.0) > LEAST_GAIN.max(clear(rivals_variance));
            let outdoes = |rival: &Beside| {
                (own.score - rival.score).max(own.gain - rival.gain) > LEAST_LEAD.max(clear(rival.variance))
            };
            if !rivals.is_empty() && stands_out && rivals.iter().all(outdoes) {
                found.push(Suspicion { entry, mate, gain: own.gain, rivals_gain });
            }
        }
    }
    found.sort_by_key(|suspicion| (suspicion.entry, suspicion.mate));
    found
}
