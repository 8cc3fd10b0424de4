//! Finds entries that their author's other entries seem to help. It is pure.
//!
//! A strong entry does well beside anyone, so what counts is its *gain*: its score beside its author's other entry, the
//! *mate*, less its score in its other games.
//!
//! Everyone gains beside a weak entry, so that gain must clearly beat its rivals'. And
//! where one rival does as well in both score and gain, the mate favours a style and not an author.

use super::intervals::critical;
use super::{Collusion, Results};
use crate::games::Format;

/// A lead below one point is not worth a warning.
const LEAST_LEAD: f64 = 0.01;
/// Honest styles suit each other by a few points, so the gain must be larger than that.
const LEAST_GAIN: f64 = 0.04;
/// The chance of a false warning in a whole run.
const ERROR_RATE: f64 = 0.01;

/// How an entry does in its games with another.
struct Beside {
    score: f64,
    /// That score, less its score in its other games.
    gain: f64,
    variance: f64,
}

pub(super) fn find(results: &Results, format: &Format) -> Vec<Collusion> {
    let tally = &results.tallies;
    let groups: &Vec<usize> = &results.entries.iter().map(|entry| entry.group).collect();
    let is_sampled = results.sampling.passes == 0;
    let scale = format.scale();
    let size = format.match_size() as f64 * scale.full();
    let beside = |entry: usize, other: usize| {
        let pair = tally.pair(entry, other);
        let own = &tally.entries[entry];
        let elsewhere = own.matches - pair.matches;
        let score = pair.wins[0] as f64 / (pair.matches as f64 * size);
        let gain = score - (own.total() - pair.wins[0]) as f64 / (elsewhere as f64 * size);
        // The variance is an upper bound, which counts only the games that are surely independent.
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
        let rivals_gain = mean(|rival| rival.gain);
        let rivals_variance = mean(|rival| rival.variance) / count;
        for (entry, own) in mates_of(mate).filter_map(|entry| Some((entry, beside(entry, mate)?))) {
            let clear = |variance: f64| sure * (own.variance + variance).sqrt();
            let stands_out = own.gain - rivals_gain.max(0.0) > LEAST_GAIN.max(clear(rivals_variance));
            let outdoes = |rival: &Beside| {
                (own.score - rival.score).max(own.gain - rival.gain) > LEAST_LEAD.max(clear(rival.variance))
            };
            if !rivals.is_empty() && stands_out && rivals.iter().all(outdoes) {
                let [name, beside] = [entry, mate].map(|entry| results.entries[entry].name.clone());
                let [gain, rivals_gain] = [own.gain, rivals_gain].map(|share| scale.difference(share));
                found.push(Collusion { name, beside, gain, rivals_gain });
            }
        }
    }
    found.sort_by(|a, b| (&a.name, &a.beside).cmp(&(&b.name, &b.beside)));
    found
}
