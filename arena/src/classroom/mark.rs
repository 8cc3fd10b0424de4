//! Applies a rubric to how one entry did. It is pure.

use serde::ser::{SerializeMap, Serializer};

use super::login::Login;
use super::rubric::{Penalty, Rubric, rounded};
use crate::analysis::sampling::Difference;
use crate::entries::LeftOutKind;
use crate::games::Scale;
use crate::text::{counted, ordinal};

/// All that a rubric asks about an entry.
pub(crate) struct Performance {
    pub faults: u64,
    /// Its lead over each of the rubric's rivals. It has none if it failed when it was measured.
    pub leads: Vec<Option<Difference>>,
    pub scale: Scale,
    /// Its student's rank among the students, and that of the last one.
    pub rank: usize,
    pub last_rank: usize,
    /// Whether another student has that rank too.
    pub is_tied: bool,
    /// What it spent as a multiple of what was needed, if it also chooses as well as the game's first built-in.
    pub effort: Option<f64>,
    pub days_late: u32,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Part {
    pub name: String,
    pub points: f64,
    /// The most that it can be worth, which is 0 for a penalty.
    pub of: f64,
    /// For the student.
    pub why: String,
    /// Whether it is all or nothing, and wasn't earned.
    #[serde(skip)]
    is_missed: bool,
}

/// One enrolled student's mark.
#[derive(serde::Serialize)]
pub(crate) struct Mark {
    pub login: Login,
    pub status: &'static str,
    pub mark: Option<f64>,
    #[serde(serialize_with = "earned_points")]
    pub parts: Vec<Part>,
    /// The entry that the mark rests on.
    pub entry: Option<String>,
    /// For the teacher: why there is no mark, and what else they should know. It may name classmates.
    pub reason: String,
}

impl Mark {
    pub fn disqualified(login: &Login, why: &str) -> Self {
        let status = LeftOutKind::Disqualified.word();
        Self {
            login: login.clone(),
            status,
            mark: None,
            parts: Vec::new(),
            entry: None,
            reason: why.to_owned(),
        }
    }
}

fn earned_points<S: Serializer>(parts: &[Part], serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    for part in parts.iter().filter(|part| !part.is_missed) {
        match part.points.fract() == 0.0 {
            true => map.serialize_entry(&part.name, &(part.points as i64))?,
            false => map.serialize_entry(&part.name, &part.points)?,
        }
    }
    map.end()
}

/// Each part is rounded, so the parts that a student sees add up to the mark.
pub(crate) fn sum(parts: &[Part]) -> f64 {
    rounded(parts.iter().map(|part| part.points).sum())
}

impl Rubric {
    pub fn parts(&self, entry: &Performance) -> Vec<Part> {
        let all_or_nothing = |name: &str, of: f64, is_earned: bool, why: String| Part {
            name: name.to_owned(),
            points: if is_earned { of } else { 0.0 },
            of,
            why,
            is_missed: !is_earned,
        };
        let share_of = |name: &str, of: f64, share: f64, why: String| Part {
            points: rounded(of * share.clamp(0.0, 1.0)),
            ..all_or_nothing(name, of, true, why)
        };
        let mut parts = Vec::new();
        parts.extend(
            self.plays
                .map(|of| all_or_nothing("plays", of, true, "Your entry played, and was ranked.".into())),
        );
        parts.extend(self.no_faults.map(|of| {
            let games =
                if entry.faults == 0 { "no game".to_owned() } else { counted(entry.faults, "game", "games") };
            all_or_nothing("no-faults", of, entry.faults == 0, format!("It forfeited {games}."))
        }));
        for ((rival, of), lead) in self.beats.iter().zip(&entry.leads) {
            let is_earned = lead.is_some_and(|lead| lead.interval[0] > 0.0);
            parts.push(all_or_nothing(
                &format!("beats {rival}"),
                *of,
                is_earned,
                on_lead(rival, *lead, entry.scale),
            ));
        }
        parts.extend(self.effort.map(|(name, of)| match entry.effort {
            Some(effort) => share_of(
                name,
                of,
                1.0 / effort,
                format!("It used {effort:.2} times the {name} that it needed."),
            ),
            None => {
                share_of(name, of, 0.0, format!("Few {name} count only if the entry also chooses rightly."))
            }
        }));
        parts.extend(self.rank.map(|of| {
            // If all tie, all are first.
            let share = 1.0 - (entry.rank - 1) as f64 / (entry.last_rank - 1).max(1) as f64;
            let why = format!(
                "It is {}{} among the students. The points fall evenly from the first rank to the last, which is {}. \
                 Entries that are too close to call share a rank, marked =.",
                if entry.is_tied { "=" } else { "" },
                ordinal(entry.rank),
                ordinal(entry.last_rank)
            );
            share_of("rank", of, share, why)
        }));
        if let Some(penalty) = self.late.filter(|_| entry.days_late > 0) {
            let earned = sum(&parts);
            let (daily, words) = match penalty {
                Penalty::Percent(percent) => (earned * percent / 100.0, format!("{percent}% of the mark")),
                Penalty::Points(points) => (points, format!("{points} of the points")),
            };
            let days = counted(entry.days_late.into(), "day", "days");
            let why = format!("It came {days} late. Each day that has begun costs {words}.");
            let points = rounded(-(daily * f64::from(entry.days_late)).min(earned));
            parts.push(Part { points, ..all_or_nothing("late", 0.0, true, why) });
        }
        parts
    }
}

fn on_lead(rival: &str, lead: Option<Difference>, scale: Scale) -> String {
    let Some(lead) = lead else {
        return format!("It failed in the games in which it was compared with {rival}.");
    };
    let verdict = match lead.interval {
        [low, _] if low > 0.0 => "clearly better",
        [_, high] if high < 0.0 => "clearly worse",
        _ => "too close to call",
    };
    let unit = if scale == Scale::Wins { "percentage points" } else { "points" };
    format!(
        "Against the reference opponents, its score less {rival}'s is {} ±{} {unit}, which is {verdict}.",
        scale.signed(lead.difference, 2),
        scale.number(lead.margin(), 2)
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rubric() -> Rubric {
        Rubric {
            plays: Some(4.0),
            no_faults: Some(1.0),
            beats: vec![("hero".into(), 2.0)],
            rank: Some(2.0),
            effort: Some(("leaves", 3.0)),
            late: Some(Penalty::Percent(10.0)),
        }
    }

    fn entry(rank: usize, last_rank: usize, days_late: u32) -> Performance {
        let lead = Difference { difference: 0.01, interval: [0.0, 0.02] };
        Performance {
            is_tied: false,
            faults: 0,
            leads: vec![Some(lead)],
            scale: Scale::Wins,
            rank,
            last_rank,
            effort: Some(2.7),
            days_late,
        }
    }

    #[test]
    fn each_part_follows_its_formula() {
        let points = |entry| rubric().parts(&entry).iter().map(|part| part.points).collect::<Vec<_>>();
        // 3 / 2.7 for the leaves, 2 × 3/4 for the second of five, and 20% of their sum for two days.
        assert_eq!(points(entry(2, 5, 2)), [4.0, 1.0, 0.0, 1.11, 1.5, -1.52]);
        assert_eq!(
            [(1, 5), (5, 5), (6, 5), (1, 1)].map(|(rank, last)| points(entry(rank, last, 0))[4]),
            [2.0, 0.0, 0.0, 2.0]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_mark_is_within_the_total_and_never_rises_with_rank_or_days(rank in 1..400_usize, last in 1..400_usize, days in 0..15_u32) {
            let mark = |rank, days| sum(&rubric().parts(&entry(rank, last, days)));
            prop_assert!((0.0..=rubric().total()).contains(&mark(rank, days)));
            prop_assert!(mark(rank + 1, days) <= mark(rank, days) && mark(rank, days + 1) <= mark(rank, days));
        }
    }
}
