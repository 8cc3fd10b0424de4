//! Finds the opponents that an entry does worst and best against, and leaves out those that luck could explain. It is pure.

use crate::games::Scale;
use crate::tournament::{Results, Standing, critical};

/// How many opponents are named at each end.
const MOST_NAMED: usize = 3;

/// Two entries in the games that they shared.
pub(crate) struct Meeting<'a> {
    pub opponent: &'a Standing,
    /// The entry's own score, and the opponent's.
    pub scores: [f64; 2],
    /// That of the 95% interval of its [`Meeting::merit`].
    pub margin: f64,
    /// Where seats get points, both can gain at once, and a lead says little of how well the entry did.
    pub has_points: bool,
}

impl<'a> Meeting<'a> {
    /// Each entry comes with its index in the tallies. `None` if they never met.
    fn of(results: &Results, own: (&Standing, usize), other: (&'a Standing, usize)) -> Option<Self> {
        let (tally, scale) = (&results.tallies, results.scale());
        let pair = (own.1 != other.1).then(|| tally.pair(own.1, other.1)).filter(|pair| pair.matches > 0)?;
        let games = pair.matches as f64 * results.games as f64 / tally.matches as f64;
        // The tallies have no spread for a pair, so each entry's margin is widened to these fewer games. One's win is
        // often the other's loss, so the two margins are added whole, which is the most that they can come to.
        let margin = |entry: &Standing| entry.estimate.margin() * (entry.games as f64 / games).sqrt();
        let has_points = scale != Scale::Wins;
        Some(Self {
            opponent: other.0,
            scores: pair.wins.map(|wins| scale.score(wins as f64 / scale.full() / games)),
            margin: margin(own.0) + if has_points { 0.0 } else { margin(other.0) },
            has_points,
        })
    }

    pub fn lead(&self) -> f64 {
        self.scores[0] - self.scores[1]
    }

    /// How well the entry did: its lead, or its own score where seats get points.
    fn merit(&self) -> f64 {
        if self.has_points { self.scores[0] } else { self.lead() }
    }
}

/// Some of a run's entries, each of which can be set against the others.
pub(crate) struct HeadToHead<'a> {
    results: &'a Results,
    entries: Vec<(&'a Standing, usize)>,
}

/// The opponents at one end, from the furthest out.
pub(crate) struct Named<'a> {
    pub meetings: Vec<Meeting<'a>>,
    /// How many others are too close to call against the first of them.
    pub alike: usize,
}

pub(crate) struct Opponents<'a> {
    pub worst: Named<'a>,
    pub best: Named<'a>,
}

impl<'a> HeadToHead<'a> {
    /// `None` if the results lack their tallies.
    pub fn new(results: &'a Results, entries: impl IntoIterator<Item = &'a Standing>) -> Option<Self> {
        let tally = &results.tallies;
        let is_whole = tally.matches > 0 && tally.pairs.iter().map(Vec::len).eq(0..results.entries.len());
        let indexed = entries.into_iter().map(|entry| Some((entry, results.index_of(&entry.name)?)));
        Some(Self { results, entries: indexed.collect::<Option<_>>().filter(|_| is_whole)? })
    }

    /// The entry's meeting with each of these in their order, or `None` where there was none.
    pub fn meetings(&self, entry: &Standing) -> impl Iterator<Item = Option<Meeting<'a>>> {
        let index = self.results.index_of(&entry.name);
        self.entries.iter().map(move |&other| Meeting::of(self.results, (entry, index?), other))
    }

    /// `None` if it met none of these.
    pub fn opponents(&self, entry: &Standing) -> Option<Opponents<'a>> {
        let meetings: Vec<_> = self.meetings(entry).flatten().collect();
        (!meetings.is_empty()).then(|| Opponents::among(meetings))
    }
}

impl<'a> Opponents<'a> {
    /// An opponent is named if the merit against it is clearly beyond the entry's usual one, or is a clear lead or lag.
    fn among(mut meetings: Vec<Meeting<'a>>) -> Self {
        meetings.sort_by(|a, b| a.merit().total_cmp(&b.merit()));
        let count = meetings.len();
        // It is the median, since one opponent that forfeits would make all the others look hard.
        let usual = (meetings[(count - 1) / 2].merit() + meetings[count / 2].merit()) / 2.0;
        // Among many equal opponents, luck alone would put a few outside their 95% intervals.
        let caution = critical(0.05 / count as f64, f64::INFINITY) / critical(0.05, f64::INFINITY);
        let named = |side: &mut Vec<Meeting<'a>>, sign: f64| -> Vec<_> {
            let stands_out = |meeting: &Meeting<'_>| {
                let lead = if meeting.has_points { 0.0 } else { meeting.lead() };
                (sign * lead).max(sign * (meeting.merit() - usual)) > caution * meeting.margin
            };
            // One that is further out is named too, even if its own margin is wider.
            let named = side.iter().rposition(stands_out).map_or(0, |last| MOST_NAMED.min(last + 1));
            side.drain(..named).collect()
        };
        let is_worse = |merit: f64| merit < usual || (merit == usual && merit < 0.0);
        let mut better = meetings.split_off(meetings.partition_point(|meeting| is_worse(meeting.merit())));
        better.reverse();
        let [worst, best] = [named(&mut meetings, -1.0), named(&mut better, 1.0)].map(|end| {
            let alike = end.first().map_or(0, |first| {
                let gap = |other: &Meeting<'_>| (other.merit() - first.merit()).abs();
                meetings
                    .iter()
                    .chain(&better)
                    .filter(|other| gap(other) < other.margin.hypot(first.margin))
                    .count()
            });
            Named { meetings: end, alike }
        });
        Self { worst, best }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entry's scores that are named at each end, and how many are alike, where every margin is 2.
    fn named_of(scores: &[[i32; 2]], has_points: bool) -> [(Vec<i32>, usize); 2] {
        let standing = r#"{"rank":1,"name":"","author":"","games":1,"score":0,"interval":[0,0],"faults":0}"#;
        let opponent = &serde_json::from_str(standing).unwrap();
        let meeting =
            |own: &[i32; 2]| Meeting { opponent, scores: own.map(f64::from), margin: 2.0, has_points };
        let Opponents { worst, best } = Opponents::among(scores.iter().map(meeting).collect());
        [worst, best].map(|end| (end.meetings.iter().map(|own| own.scores[0] as i32).collect(), end.alike))
    }

    fn named(leads: &[i32]) -> [(Vec<i32>, usize); 2] {
        named_of(&Vec::from_iter(leads.iter().map(|&lead| [lead, 0])), false)
    }

    #[test]
    fn where_both_can_gain_the_entrys_own_points_decide() {
        // Tit for tat gets 600 with those who cooperate, 199 to 204 with a defector, and all from one that forfeits.
        let scores = [[600, 600], [600, 600], [600, 600], [199, 204], [1000, 0]];
        assert_eq!(named_of(&scores, true), [(vec![199], 0), (vec![1000], 0)]);
    }

    #[test]
    fn only_an_opponent_that_luck_cannot_explain_is_named() {
        assert_eq!(named(&[-3]), [(vec![-3], 0), (vec![], 0)]);
        // For 20 opponents, tables give z(1 − 0.025/20) = 3.02, so a lead needs 2 × 3.02/1.96 = 3.08.
        assert_eq!(named(&[&[-3, 3][..], &[0; 18]].concat()), [(vec![], 0), (vec![], 0)]);
        assert_eq!(named(&[&[-4, 4][..], &[0; 18]].concat()), [(vec![-4], 0), (vec![4], 0)]);
        // The winner's worst opponent is one that it still beats.
        assert_eq!(named(&[5, 30, 30, 31, 31, 32]), [(vec![5], 0), (vec![32, 31, 31], 2)]);
    }
}
