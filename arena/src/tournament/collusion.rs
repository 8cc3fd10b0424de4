//! Finds entries that their author's other entries seem to help.
//!
//! A strong entry does well beside anyone, and everyone does well beside a weak one. So an entry
//! is flagged only if, beside its mate, it clearly scores more than every rival does there, and
//! also clearly gains more over its own other games than every rival gains.

use super::intervals::critical;
use super::tally::Tally;
use crate::games::Format;

/// A lead below one point is not worth a warning.
const LEAST_LEAD: f64 = 0.01;
/// The chance of a false warning in a whole run.
const ERROR_RATE: f64 = 0.01;

/// An entry that does clearly better beside `mate` than its rivals do.
pub(super) struct Suspicion {
    pub entry: usize,
    pub mate: usize,
    pub score: f64,
    pub best_rival_score: f64,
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
        let Some(best_rival_score) = rivals.iter().map(|rival| rival.score).reduce(f64::max) else {
            continue;
        };
        for (entry, own) in mates_of(mate).filter_map(|entry| Some((entry, beside(entry, mate)?))) {
            let outdoes = |rival: &Beside| {
                let lead = (own.score - rival.score).min(own.gain - rival.gain);
                lead > LEAST_LEAD.max(sure * (own.variance + rival.variance).sqrt())
            };
            if rivals.iter().all(outdoes) {
                found.push(Suspicion { entry, mate, score: own.score, best_rival_score });
            }
        }
    }
    found.sort_by_key(|suspicion| (suspicion.entry, suspicion.mate));
    found
}
