//! Carries a leaderboard's scores over a change of its field. It is pure.
//!
//! After each change a new run starts from nothing. One file is in few of another entry's games, so that entry's old
//! score is nearer the truth than the new run's first ones. It is kept until the new run is as sure. Scores that were
//! measured together are replaced together, since a mixture from two fields would rank them wrongly.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::tournament::{EntryRecord, Faults, Results, Settings, Standing};

/// Once this share of an entry's lineups has changed, its old score may be far off, and the new games can overrule it.
const MUCH_CHANGED: f64 = 0.25;
/// They do so by a difference of this many of their margins, which is three standard errors.
const CLEARLY_OFF: f64 = 1.5;

/// A digest of an entry's name and of what plays under it.
type EntryId = u64;

fn id(entry: &EntryRecord) -> EntryId {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((&entry.name, &entry.sha256, &entry.builtin))
}

#[derive(Default)]
pub(crate) struct KnownScores {
    /// The game and the settings that they hold for.
    terms: (String, Settings),
    /// From the oldest on. No entry has a row in two of them.
    measurements: Vec<Measurement>,
}

/// Scores that come from the same games.
struct Measurement {
    /// Those of its entries that have stayed ever since, and how many there were.
    field: BTreeSet<EntryId>,
    field_size: usize,
    games: u64,
    /// From the best down.
    rows: Vec<Row>,
}

struct Row {
    id: EntryId,
    /// From 0, in the standings that it was taken from.
    place: usize,
    standing: Standing,
    faults: Option<Faults>,
}

/// What a leaderboard shows.
pub(crate) struct BestKnown {
    /// The new run's, with the best known standings and faults in place of its own.
    pub results: Results,
    /// The names of the entries whose scores come from earlier games.
    pub kept: Vec<String>,
    /// The names of those that have come since the oldest scores were measured.
    pub settling: Vec<String>,
}

impl KnownScores {
    /// `fresh` are the standings so far of the latest run, for a game with so many `seats`.
    pub fn update(&mut self, mut fresh: Results, seats: usize, is_complete: bool) -> BestKnown {
        let terms = (fresh.game.clone(), fresh.settings.clone());
        if is_complete || terms != self.terms {
            *self = Self { terms, measurements: Vec::new() };
        }
        let mut latest = Measurement::of(&fresh);
        let newer: HashMap<EntryId, &Standing> =
            latest.rows.iter().map(|row| (row.id, &row.standing)).collect();
        for earlier in &mut self.measurements {
            earlier.field.retain(|id| latest.field.contains(id));
            earlier.rows.retain(|row| latest.field.contains(&row.id));
            if earlier.gives_way(&newer, latest.field_size, seats) {
                // A slow entry may have no new score yet.
                earlier.rows.retain(|row| !newer.contains_key(&row.id));
            }
        }
        let kept: HashMap<EntryId, String> =
            rows_of(&self.measurements).map(|row| (row.id, row.standing.name.clone())).collect();
        latest.rows.retain(|row| !kept.contains_key(&row.id));
        self.measurements.push(latest);
        self.measurements.retain(|measurement| !measurement.rows.is_empty());

        let is_new = |row: &&Row| !self.measurements[0].field.contains(&row.id);
        let settling =
            rows_of(&self.measurements).filter(is_new).map(|row| row.standing.name.clone()).collect();
        fresh.games =
            self.measurements.iter().map(|measurement| measurement.games).fold(fresh.games, u64::max);
        fresh.standings = self.ranked();
        // A kept entry's first forfeit may have come only now.
        let earlier_faults = rows_of(&self.measurements).filter_map(|row| row.faults.clone());
        fresh.faults.extend(earlier_faults);
        fresh.faults.sort_by(|a, b| a.name.cmp(&b.name));
        fresh.faults.dedup_by(|a, b| a.name == b.name);
        BestKnown { results: fresh, kept: kept.into_values().collect(), settling }
    }

    /// Entries that were measured together stay tied or apart as they were. A newcomer's wide interval is close to
    /// everyone's, so it joins a tie only if it falls inside one, and never makes one of two ranks.
    fn ranked(&self) -> Vec<Standing> {
        let by_age = self.measurements.iter().enumerate();
        let mut rows: Vec<(usize, &Row)> = by_age
            .flat_map(|(age, measurement)| measurement.rows.iter().map(move |row| (age, row)))
            .collect();
        rows.sort_by(|a, b| b.1.standing.estimate.score.total_cmp(&a.1.standing.estimate.score));
        let oldest = self.measurements.first().map_or(&[][..], |oldest| &oldest.rows);
        let mut oldest_above: usize = 0;
        let mut standings: Vec<Standing> = Vec::new();
        for (place, &(age, row)) in rows.iter().enumerate() {
            let mut standing = Standing { rank: place + 1, close_to_above: false, ..row.standing.clone() };
            if let Some(above) = standings.last() {
                let (age_above, row_above) = rows[place - 1];
                let is_inside_a_tie =
                    (oldest_above.checked_sub(1).and_then(|last| oldest.get(last..=oldest_above)))
                        .is_some_and(|pair| pair[0].standing.rank == pair[1].standing.rank);
                if is_inside_a_tie || (age == age_above && row.standing.rank == row_above.standing.rank) {
                    standing.rank = above.rank;
                }
                standing.close_to_above = if (age, row.place) == (age_above, row_above.place + 1) {
                    row.standing.close_to_above
                } else {
                    let [upper, lower] = [above.estimate, standing.estimate];
                    upper.score - lower.score <= upper.margin().hypot(lower.margin())
                };
            }
            oldest_above += usize::from(age == 0);
            standings.push(standing);
        }
        standings
    }
}

fn rows_of(measurements: &[Measurement]) -> impl Iterator<Item = &Row> {
    measurements.iter().flat_map(|measurement| &measurement.rows)
}

impl Measurement {
    fn of(results: &Results) -> Self {
        let row = |(place, standing): (usize, &Standing)| {
            let id = id(results.record_of(&standing.name)?);
            let faults = results.faults.iter().find(|faults| faults.name == standing.name).cloned();
            Some(Row { id, place, standing: standing.clone(), faults })
        };
        Self {
            field: results.entries.iter().map(id).collect(),
            field_size: results.entries.len(),
            games: results.games,
            rows: results.standings.iter().enumerate().filter_map(row).collect(),
        }
    }

    /// Whether the `newer` scores, from a field of this size, are the better ones for at least half of its rows.
    fn gives_way(&self, newer: &HashMap<EntryId, &Standing>, field_size: usize, seats: usize) -> bool {
        let staying = self.field.len() as f64 / self.field_size.max(field_size) as f64;
        let has_changed_much = 1.0 - staying.powi(seats as i32 - 1) > MUCH_CHANGED;
        let is_outdone = |row: &&Row| {
            newer.get(&row.id).is_some_and(|newer| {
                let [old, new] = [row.standing.estimate, newer.estimate];
                new.margin() <= old.margin()
                    || has_changed_much && (new.score - old.score).abs() > CLEARLY_OFF * new.margin()
            })
        };
        2 * self.rows.iter().filter(is_outdone).count() >= self.rows.len()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::tournament::Estimate;

    /// Entries from the best down, each with its score in percent. Equal whole numbers are ties. A `'` in a name marks
    /// other bytes.
    fn run(scores: &[(&str, f64)], margin: f64) -> Results {
        let mut results = Results::default();
        for &(label, percent) in scores {
            let name = label.replace('\'', "");
            let rank = 1 + scores.iter().filter(|other| other.1.floor() > percent.floor()).count();
            results.standings.push(Standing {
                rank,
                name: name.clone(),
                author: String::new(),
                games: 1,
                estimate: Estimate { score: percent, interval: [percent - margin, percent + margin] },
                faults: 0,
                close_to_above: rank <= results.standings.len(),
                score_by: Default::default(),
                effort: None,
            });
            results.entries.push(EntryRecord { name, sha256: Some(label.into()), ..Default::default() });
        }
        results.entries.sort_by(|a, b| a.name.cmp(&b.name));
        results
    }

    fn table(known: &BestKnown) -> String {
        let row = |own: &Standing| format!("{} {} {}", own.rank, own.name, own.estimate.score);
        known.results.standings.iter().map(row).collect::<Vec<_>>().join(", ")
    }

    /// One change among five is in a fifth of the duels.
    const SEATS: usize = 2;
    const CLASS: [(&str, f64); 5] = [("a", 60.0), ("b", 50.8), ("c", 50.2), ("d", 40.0), ("e", 30.0)];

    fn settled() -> KnownScores {
        let mut known = KnownScores::default();
        known.update(run(&CLASS, 0.5), SEATS, true);
        known
    }

    #[test]
    fn only_what_changed_settles_until_the_new_run_is_as_sure() {
        let mut known = settled();
        let mut step = |scores: [(&str, f64); 5], margin| known.update(run(&scores, margin), SEATS, false);
        let first = step([("d", 90.0), ("c", 80.0), ("e'", 55.0), ("a", 20.0), ("b", 10.0)], 25.0);
        assert_eq!(table(&first), "1 a 60, 2 e 55, 3 b 50.8, 3 c 50.2, 5 d 40");
        assert_eq!(first.settling, ["e"]);
        let second = step([("a", 63.0), ("e'", 50.5), ("c", 49.0), ("b", 47.0), ("d", 38.0)], 2.0);
        assert_eq!(table(&second), "1 a 60, 2 b 50.8, 2 e 50.5, 2 c 50.2, 5 d 40");
        let last = step([("a", 58.0), ("e'", 52.0), ("c", 49.0), ("b", 47.0), ("d", 38.0)], 0.25);
        assert_eq!(table(&last), "1 a 58, 2 e 52, 3 c 49, 4 b 47, 5 d 38");
        assert!(last.settling.is_empty() && last.kept.is_empty());
    }

    #[test]
    fn a_newcomer_keeps_its_score_over_the_next_change() {
        let mut known = settled();
        known.update(run(&[&CLASS[..], &[("f", 20.0)]].concat(), 2.0), SEATS, false);
        let next = known.update(run(&[&[("f", 99.0)], &CLASS[1..]].concat(), 25.0), SEATS, false);
        assert_eq!(table(&next), "1 b 50.8, 1 c 50.2, 3 d 40, 4 e 30, 5 f 20");
        let returned = known.update(run(&[&CLASS[..], &[("f", 20.0)]].concat(), 25.0), SEATS, false);
        assert_eq!(returned.settling, ["f", "a"]);
    }

    #[test]
    fn in_a_much_changed_field_clear_evidence_overrules_old_scores() {
        let scores = [("x", 90.0), ("y", 80.0), ("a", 30.0), ("b", 20.0)];
        let mut known = settled();
        assert_eq!(
            table(&known.update(run(&scores, 25.0), SEATS, false)),
            "1 x 90, 2 y 80, 3 a 60, 4 b 50.8"
        );
        assert_eq!(table(&known.update(run(&scores, 5.0), SEATS, false)), "1 x 90, 2 y 80, 3 a 30, 4 b 20");
    }

    #[test]
    fn other_rules_leave_nothing_known() {
        let mut fresh = run(&[("b", 70.0), ("a", 30.0)], 25.0);
        fresh.settings.options.insert("bullets".into(), "1".into());
        assert_eq!(table(&settled().update(fresh, SEATS, false)), "1 b 70, 2 a 30");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn each_entry_is_ranked_once_and_a_complete_run_stands_as_it_is(
            runs in prop::collection::vec((prop::collection::btree_map("[a-h]", 0.0..9.0f64, 2..8), 0.1..9.0f64, any::<bool>()), 1..9),
        ) {
            let mut known = KnownScores::default();
            for (scores, margin, is_complete) in runs {
                let mut scores: Vec<_> = scores.iter().map(|(name, &score)| (name.as_str(), score)).collect();
                scores.sort_by(|a, b| b.1.total_cmp(&a.1));
                let fresh = run(&scores, margin);
                let shown = known.update(fresh.clone(), 3, is_complete).results;
                let mut names: Vec<_> = shown.standings.iter().map(|own| &own.name).collect();
                names.sort();
                prop_assert!(names.into_iter().eq(fresh.entries.iter().map(|entry| &entry.name)));
                for (place, pair) in (2..).zip(shown.standings.windows(2)) {
                    prop_assert!(pair[0].estimate.score >= pair[1].estimate.score);
                    prop_assert!([pair[0].rank, place].contains(&pair[1].rank));
                }
                prop_assert!(!is_complete || shown == fresh);
            }
        }
    }
}
