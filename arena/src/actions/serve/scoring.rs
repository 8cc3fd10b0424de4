//! Gives one version a score and a place, from a short run against a few classmates. It starts workers.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::helper::Unwatched;
use crate::actions::Result;
use crate::actions::practice::{Practice, ranked_name};
use crate::analysis::class_estimate::{places_among, score_in_class};
use crate::analysis::opponents::HeadToHead;
use crate::classroom::login::Login;
use crate::classroom::pool::Pool;
use crate::classroom::server::{Opponent, OpponentName, Score};
use crate::classroom::settings::Settings;
use crate::entries::Entry;
use crate::games::Info;
use crate::report::opponents::extremes;
use crate::report::table::score_and_margin;
use crate::text::counted;
use crate::tournament::{Estimate, Run, Standing};

/// Each opponent in Java or Python takes a while to start, and the student is waiting.
const MOST_OPPONENTS: usize = 8;
const LONGEST_TEST: Duration = Duration::from_millis(2500);

/// A classmate's entry that counts.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Classmate {
    pub login: Login,
    pub file: String,
    /// On the leaderboard, if it is there yet.
    pub estimate: Option<Estimate>,
    pub is_slow: bool,
}

/// Whom a version is measured against.
#[derive(Serialize, Deserialize)]
pub(super) struct Rivals {
    pub classmates: Vec<Classmate>,
    pub shows_places: bool,
}

pub(super) enum Scored {
    Ranked {
        score: Score,
        has_faults: bool,
    },
    /// It broke the limits, for this reason.
    Disqualified(String),
    /// Why it has no score, which may be nothing that its author did.
    Unranked(String),
}

impl Rivals {
    /// All of a small class, or else a few from all over the leaderboard. A slow entry would hold the student up.
    fn opponents(&self) -> Vec<&Classmate> {
        let mut all: Vec<&Classmate> = self.classmates.iter().collect();
        let mut keep_only = |is_fit: fn(&&Classmate) -> bool, enough: usize| {
            if all.iter().filter(|own| is_fit(own)).count() >= enough {
                all.retain(is_fit);
            }
        };
        keep_only(|own| !own.is_slow, 1);
        keep_only(|own| own.estimate.is_some(), MOST_OPPONENTS);
        let score = |own: &Classmate| own.estimate.map_or(0.0, |estimate| estimate.score);
        all.sort_by(|a, b| score(a).total_cmp(&score(b)));
        let count = all.len().min(MOST_OPPONENTS);
        (0..count).map(|part| all[(2 * part + 1) * all.len() / (2 * count)]).collect()
    }

    /// One that can't be read has just been replaced, and is passed over.
    pub fn pool(&self, class: &Path) -> Pool {
        let mut pool = Pool::default();
        for opponent in self.opponents() {
            pool.read_file(&class.join(&opponent.file)).into_iter().for_each(|entry| pool.add_once(entry));
        }
        pool
    }

    pub fn score(
        &self,
        entry: &Entry,
        class: &Path,
        game: &'static Info,
        settings: &Settings,
    ) -> Result<Scored> {
        let mut pool = self.pool(class);
        // What is said of a file goes by its name, so a draft with a classmate's could be told that classmate's fault.
        pool.remove(|other| other.label() == entry.label());
        pool.add_sparring(class);
        // The leaderboard has applied these to the classmates, and they aren't meant for the name of a draft.
        let settings = Settings {
            exclude: None,
            disqualify: None,
            max_per_author: None,
            separate_authors: None,
            ..settings.clone()
        };
        let mut practice = Practice::among(vec![entry.clone()], pool, game, settings, &Unwatched)?;
        practice.test_time = practice.test_time.min(LONGEST_TEST);
        let run = practice.play(&Unwatched)?.0.run;
        if let Some(culprit) = run.culprits.iter().find(|culprit| culprit.entry.is(entry)) {
            return Ok(Scored::Disqualified(culprit.reason.clone()));
        }
        Ok(ranked_name(&run, entry).map_or_else(Scored::Unranked, |name| Scored::Ranked {
            score: self.place(&run, &name),
            has_faults: run.results.faults.iter().any(|faults| faults.name == name),
        }))
    }

    fn place(&self, run: &Run, name: &str) -> Score {
        let (results, scale) = (&run.results, run.results.scale());
        let (own, others): (Vec<_>, Vec<_>) =
            results.standings.iter().partition(|standing| standing.name == name);
        let classmate = |name: &str| {
            let file = run.entries.iter().find(|entry| entry.name == name)?.label();
            self.classmates.iter().find(|classmate| classmate.file == file)
        };
        let met: Vec<_> =
            others.iter().filter_map(|other| Some((other.estimate.score, classmate(&other.name)?))).collect();
        let known: Vec<_> =
            met.iter().filter_map(|&(short, classmate)| Some([short, classmate.estimate?.score])).collect();
        let classmates = |count: usize| counted(count as u64, "classmate", "classmates");
        let is_sample = self.classmates.len() > self.opponents().len();
        let (estimate, field, note): (_, Vec<Estimate>, _) = match score_in_class(
            own[0].estimate,
            &known,
            scale,
        )
        .filter(|_| is_sample)
        {
            Some(estimate) => (
                estimate,
                self.classmates.iter().filter_map(|classmate| classmate.estimate).collect(),
                format!(
                    "This is an estimate for the whole class, from games against {} from all over the leaderboard.",
                    classmates(met.len())
                ),
            ),
            None => (
                own[0].estimate,
                others.iter().map(|other| other.estimate).collect(),
                match met.len() {
                    0 => "No classmate has an entry yet, so this is against practice opponents.".to_owned(),
                    count if count < others.len() => {
                        format!("This is against {} and some practice opponents.", classmates(count))
                    }
                    count if is_sample => {
                        format!("This is against {count} of your {}.", classmates(self.classmates.len()))
                    }
                    count => format!("This is against what {} handed in.", classmates(count)),
                },
            ),
        };
        let [best, place, worst] =
            places_among(estimate, &field).map(|place| self.shows_places.then_some(place));
        let (score, margin) = score_and_margin(&estimate, scale);
        let name_of = |other: &Standing| {
            let builtin = results.record_of(&other.name).and_then(|record| record.builtin.as_ref());
            match (classmate(&other.name), builtin) {
                (Some(classmate), _) => OpponentName::Classmate(classmate.login.clone()),
                (None, Some(builtin)) => OpponentName::Other(format!("the built-in {builtin}")),
                (None, None) => OpponentName::Other("a practice opponent".into()),
            }
        };
        let opponents =
            HeadToHead::new(results, others.iter().copied()).and_then(|all| all.opponents(own[0]));
        let opponents = (opponents.iter().flat_map(|opponents| extremes(opponents, scale)))
            .map(|(heading, other, how)| Opponent { heading: heading.into(), who: name_of(other), how })
            .collect();
        let of = self.shows_places.then_some(field.len() + 1);
        Score { score, margin, place, of, best, worst, note, opponents }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opponents_come_from_the_middle_of_each_eighth_of_the_board() {
        let classmate = |number: usize| Classmate {
            login: number.to_string().into(),
            file: number.to_string(),
            estimate: (number < 90).then_some(Estimate { score: number as f64, interval: [0.0; 2] }),
            is_slow: (80..90).contains(&number),
        };
        let files = |count| {
            let rivals = Rivals { classmates: (0..count).rev().map(classmate).collect(), shows_places: true };
            rivals.opponents().iter().map(|own| &*own.file).collect::<Vec<_>>().join(" ")
        };
        assert_eq!([0, 3, 100].map(files), ["", "0 1 2", "5 15 25 35 45 55 65 75"]);
    }
}
