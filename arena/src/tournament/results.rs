//! The contents of `results.json`, which depend only on the seed, the settings and the entries. It is plain data.
//! `docs/results.md` describes each field. A reader accepts the file with any later section missing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use super::{Estimate, Shard, Tally};
use crate::engine::Lineup;
use crate::entries::LeftOut;
use crate::games::custom::RULES_HASH;
use crate::games::{Format, Info, Options, Scale, Variant};
use crate::worker::Limits;

/// The version of the format. Fields may be added without changing it.
pub const RESULTS_FORMAT: u32 = 1;

/// All that a tournament found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`RESULTS_FORMAT`].
    pub format: u32,
    pub game: String,
    /// As `--seed` takes it.
    pub seed: String,
    /// The games that were scored.
    pub games: u64,
    /// From the best down.
    pub standings: Vec<Standing>,
    /// Every file that was refused, excluded or disqualified.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
    /// The ranked entries that forfeited games.
    #[serde(default)]
    pub faults: Vec<Faults>,
    /// Sets of entries with the same bytes.
    #[serde(default)]
    pub copies: Vec<Vec<String>>,
    /// Sets of entries that behave alike.
    #[serde(default)]
    pub alike: Vec<Alike>,
    /// Entries that their author's others seem to help.
    #[serde(default)]
    pub collusion: Vec<Collusion>,
    /// Games, by the way in which they ended.
    #[serde(default)]
    pub endings: BTreeMap<String, u64>,
    #[serde(default)]
    pub settings: Settings,
    #[serde(default)]
    pub sampling: Sampling,
    /// Which part of a run this is. A part has counts, and no standings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// In the order of their names, as in game ids and tallies.
    #[serde(default)]
    pub entries: Vec<EntryRecord>,
    /// The counts that all else follows from.
    #[serde(default)]
    pub tallies: Tally,
}

/// One line of the standings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// From 1. Entries that are too close to call share one.
    pub rank: usize,
    pub name: String,
    pub author: String,
    pub games: u64,
    /// The share that it won, or its mean score if the game has points.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The games that it forfeited.
    pub faults: u64,
    /// Whether the interval of its difference from the entry above includes zero.
    #[serde(default)]
    pub close_to_above: bool,
    /// Its score for each value of each facet, such as `rule`, and for each `seat`.
    #[serde(default)]
    pub score_by: BTreeMap<String, BTreeMap<String, f64>>,
    /// In a game that counts it: what it spent, as a multiple of what was needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<f64>,
}

impl Standing {
    /// Its score in the games with this value of a facet.
    pub fn score_in(&self, facet: &str, value: &str) -> f64 {
        self.score_by.get(facet).and_then(|scores| scores.get(value)).copied().unwrap_or_default()
    }
}

/// Entries that played a fixed set of games in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alike {
    /// There is at least one. Shipped strategies are left out.
    pub names: Vec<String>,
    /// The shipped strategy that plays in that way too.
    pub plays: Option<String>,
}

/// An entry's forfeits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Faults {
    pub name: String,
    /// How many games it forfeited.
    pub games: u64,
    /// The cause of the first forfeit.
    pub cause: String,
    /// The id of the first such game.
    pub game_id: String,
}

/// An entry that does clearly better beside one of its author's others than its rivals do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collusion {
    /// The entry that gains.
    pub name: String,
    /// The author's other entry.
    pub beside: String,
    /// Its score in their games, less its score in its others.
    pub gain: f64,
    /// The mean of the same for other authors' entries.
    pub rivals_gain: f64,
}

/// The settings that decide the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub options: Options,
    /// Whether an author's entries were kept apart.
    pub separate_authors: bool,
    pub limits: Option<Limits>,
    /// The version of the mapping from the seed to each game's luck.
    pub chance: u32,
    /// The variants, in the tallies' order.
    pub variants: Vec<Variant>,
}

/// How much of the round robin was played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sampling {
    /// Whole passes. With none, the field was sampled.
    pub passes: u64,
    /// The different lineups that were played.
    pub lineups: u64,
    /// The lineups of a whole pass.
    pub lineups_per_pass: u64,
    /// The games of the whole run, over all its shards.
    pub games: u64,
}

/// What played under a name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryRecord {
    pub name: String,
    pub author: String,
    /// Its file's name, unless it is a built-in.
    pub file: Option<String>,
    pub sha256: Option<String>,
    /// The built-in that it is.
    pub builtin: Option<String>,
    /// Whether it is a shipped strategy, and so nobody's work.
    pub shipped: bool,
    /// A digest of how it plays a fixed set of games.
    pub behaviour: Option<String>,
    /// Whether it is a built-in that only took an empty seat.
    pub filler: bool,
    /// The same for all of an author's entries, and for no others.
    pub group: usize,
}

impl Results {
    pub(crate) fn scale(&self) -> Scale {
        Scale::of(&self.settings.options)
    }

    /// Only what a chart needs, for those whom `is_shown` picks. The ranks close up over the others.
    pub(crate) fn showing(&self, is_shown: impl Fn(&Standing) -> bool) -> Self {
        let mut standings: Vec<Standing> = Vec::new();
        let mut above: Option<(usize, &Standing)> = None;
        for (place, standing) in self.standings.iter().enumerate().filter(|(_, own)| is_shown(own)) {
            let tied =
                standings.last().filter(|_| above.is_some_and(|(_, above)| above.rank == standing.rank));
            standings.push(Standing {
                rank: tied.map_or(standings.len() + 1, |tied| tied.rank),
                close_to_above: standing.close_to_above && above.is_some_and(|(above, _)| above + 1 == place),
                ..standing.clone()
            });
            above = Some((place, standing));
        }
        Self { standings, settings: self.settings.clone(), games: self.games, ..Self::default() }
    }

    /// The game's first facet with each of its values, in the order of the variants.
    pub fn facet_columns(&self, game: &Info) -> Vec<(&'static str, &str)> {
        let values = self.settings.variants.iter().filter_map(|variant| variant.0.first());
        let mut columns: Vec<_> =
            values.filter_map(|value| Some((*game.facets.first()?, value.as_str()))).collect();
        columns.dedup();
        columns
    }

    /// Who meets whom. `None` if the seed was damaged.
    pub(super) fn schedule(&self, seats: usize) -> Option<Schedule> {
        self.schedule_without(seats, &[])
    }

    /// The same among some of the entries. It is also `None` if they are too few.
    pub(super) fn schedule_without(&self, seats: usize, absent: &[usize]) -> Option<Schedule> {
        let seed = self.seed.parse().ok().filter(|_| self.entries.len() >= seats + absent.len())?;
        Some(Schedule::new(seed, seats, self.groups(), absent))
    }

    /// For each entry, a number that is the same for those that must not meet.
    pub(super) fn groups(&self) -> Vec<usize> {
        let group = |(index, entry): (usize, &EntryRecord)| {
            if self.settings.separate_authors { entry.group.min(index) } else { index }
        };
        self.entries.iter().enumerate().map(group).collect()
    }

    /// The lineups of its first rounds: at least `count` if so many were played, in an order that plays quickly.
    pub fn first_lineups(&self, seats: usize, count: u64) -> Vec<Lineup> {
        self.first_lineups_without(seats, count, &[])
    }

    /// The same for the quick games of a shared look.
    pub(crate) fn first_lineups_without(&self, seats: usize, count: u64, slow: &[usize]) -> Vec<Lineup> {
        let Some(mut schedule) = self.schedule_without(seats, slow) else { return Vec::new() };
        let mut lineups = Vec::new();
        for round in 0..schedule.rounds_per_pass() {
            if lineups.len() as u64 >= count.min(self.sampling.lineups) {
                break;
            }
            lineups.extend(schedule.lineups(round).map(|(_, lineup)| lineup));
        }
        let order = schedule.z_order();
        lineups.sort_by_key(|lineup| order.key(lineup));
        lineups
    }

    pub(crate) fn games_per_entry(&self, format: &Format) -> u64 {
        self.games.saturating_mul(format.seats as u64) / self.entries.len().max(1) as u64
    }

    /// The index in `entries` of the one with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()
    }

    /// What played under this name.
    pub(crate) fn record_of(&self, name: &str) -> Option<&EntryRecord> {
        self.index_of(name).map(|index| &self.entries[index])
    }

    /// The first thing in which this run's set-up differs from an earlier one's.
    pub fn change_from(&self, earlier: &Self) -> Option<String> {
        let flags = |results: &Self| -> BTreeMap<String, String> {
            let Settings { options, separate_authors, limits, chance, .. } = &results.settings;
            let own = [
                ("game", results.game.clone()),
                ("separate-authors", separate_authors.to_string()),
                ("the dice's version", chance.to_string()),
            ];
            own.into_iter()
                .chain(limits.iter().flat_map(Limits::flags))
                .map(|(name, value)| (name.to_owned(), value))
                .chain(options.clone())
                .collect()
        };
        let before = flags(earlier);
        if self.game == earlier.game && before.get(RULES_HASH) != self.settings.options.get(RULES_HASH) {
            return Some("the rules have other bytes".into());
        }
        if let Some((name, value)) =
            flags(self).into_iter().find(|(name, value)| before.get(name) != Some(value))
        {
            return Some(format!(
                "{name} is {value}, and was {}",
                before.get(&name).map_or("not set", String::as_str)
            ));
        }
        let changed = self.entries.iter().find_map(|entry| {
            let what = match earlier.index_of(&entry.name).map(|index| &earlier.entries[index]) {
                None => "is new",
                Some(old) if (&old.sha256, &old.builtin) != (&entry.sha256, &entry.builtin) => {
                    "has other bytes"
                }
                Some(old) if old.group != entry.group && self.entries.len() == earlier.entries.len() => {
                    "has another owner"
                }
                Some(_) => return None,
            };
            Some(format!("{} {what}", entry.name))
        });
        let gone = earlier.entries.iter().find(|entry| self.index_of(&entry.name).is_none());
        let seed = (self.seed != earlier.seed).then(|| "the seed is another".to_owned());
        seed.or(gone.map(|entry| format!("{} doesn't play", entry.name))).or(changed)
    }
}
