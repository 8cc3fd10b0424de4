//! `results.json`. It depends only on the seed, the settings and the entries.
//! `docs/results.md` describes each field. A reader accepts it with any later section missing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::intervals::{Estimate, Scores, critical};
use super::schedule::{Schedule, Tiles};
use super::tally::Tally;
use super::{Alike, Plan, Shard, collusion, ranks};
use crate::engine::{CHANCE_VERSION, Lineup};
use crate::entries::{LeftOut, Roster};
use crate::games::{Format, Game, Info, Options, Variant};
use crate::worker::Limits;

/// The version of the format. Fields may be added without changing it.
pub const RESULTS_FORMAT: u32 = 1;

/// All that a tournament found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    /// [`RESULTS_FORMAT`].
    pub format: u32,
    /// The game's name.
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
    /// What was asked for.
    #[serde(default)]
    pub settings: Settings,
    /// How much of the round robin was played.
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
    /// The entry's name.
    pub name: String,
    /// The author that it declares.
    pub author: String,
    /// The games that it played.
    pub games: u64,
    /// The share that it won.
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

/// An entry's forfeits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Faults {
    /// The entry's name.
    pub name: String,
    /// How many games it forfeited.
    pub games: u64,
    /// The cause of the first.
    pub cause: String,
    /// The first one's id.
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
    /// The game's own options.
    pub options: Options,
    /// Whether an author's entries were kept apart.
    pub separate_authors: bool,
    /// What plugins could use.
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
    /// The entry's name.
    pub name: String,
    /// The author that it declares.
    pub author: String,
    /// Its file's name, unless it is a built-in.
    pub file: Option<String>,
    /// Its file's hash.
    pub sha256: Option<String>,
    /// The built-in that it is.
    pub builtin: Option<String>,
    /// Whether it is a shipped strategy, and so nobody's work.
    pub shipped: bool,
    /// A digest of how it plays a fixed set of games.
    pub behaviour: Option<String>,
    /// Whether it was added only to fill the table.
    pub filler: bool,
    /// The same for all of an author's entries, and for no others.
    pub group: usize,
}

impl Results {
    /// The game's first facet with each of its values, in the order of the variants.
    pub fn facet_columns(&self, game: &Info) -> Vec<(&'static str, &str)> {
        let values = self.settings.variants.iter().filter_map(|variant| variant.0.first());
        let mut columns: Vec<_> =
            values.filter_map(|value| Some((*game.facets.first()?, value.as_str()))).collect();
        columns.dedup();
        columns
    }

    /// All that is known before the first game. `behaviours` are by entry.
    pub(super) fn unplayed<G: Game>(
        plan: &Plan<'_, G>,
        roster: &Roster,
        behaviours: Vec<Option<String>>,
    ) -> Self {
        let format = plan.game.format();
        let entries =
            roster.entries.iter().zip(&roster.groups).zip(behaviours).map(|((entry, &group), behaviour)| {
                EntryRecord {
                    name: entry.name.clone(),
                    author: entry.author.clone(),
                    file: entry.file().map(|file| file.label.clone()),
                    sha256: entry.file().map(|file| file.hash.clone()),
                    builtin: entry
                        .shipped()
                        .filter(|_| entry.file().is_none())
                        .map(|builtin| builtin.name.into()),
                    shipped: entry.shipped().is_some(),
                    behaviour,
                    filler: roster.fillers.contains(&entry.name),
                    group,
                }
            });
        Self {
            format: RESULTS_FORMAT,
            game: G::INFO.name.to_owned(),
            seed: plan.conditions.seed.to_string(),
            left_out: roster.left_out.clone(),
            copies: roster.copies(),
            settings: Settings {
                options: format.options.clone(),
                separate_authors: plan.separate_authors,
                limits: Some(plan.conditions.limits),
                chance: CHANCE_VERSION,
                variants: format.variants.clone(),
            },
            entries: entries.collect(),
            shard: plan.shard,
            tallies: Tally::new(format, roster.entries.len(), G::INFO.endings.len()),
            ..Default::default()
        }
    }

    /// Who meets whom. `None` if the seed was damaged.
    pub(super) fn schedule(&self, seats: usize) -> Option<Schedule> {
        let group = |(index, entry): (usize, &EntryRecord)| {
            if self.settings.separate_authors { entry.group.min(index) } else { index }
        };
        let seed = self.seed.parse().ok().filter(|_| self.entries.len() >= seats)?;
        Some(Schedule::new(seed, seats, self.entries.iter().enumerate().map(group).collect()))
    }

    /// The lineups of its first rounds: at least `count` if so many were played, in an order that plays quickly.
    pub fn first_lineups(&self, seats: usize, count: u64) -> Vec<Lineup> {
        let Some(mut schedule) = self.schedule(seats) else { return Vec::new() };
        let mut lineups = Vec::new();
        for round in 0..schedule.rounds_per_pass() {
            if lineups.len() as u64 >= count.min(self.sampling.lineups) {
                break;
            }
            lineups.extend(schedule.lineups(round).map(|(_, lineup)| lineup));
        }
        let tiles = Tiles::new(self.entries.len(), seats);
        lineups.sort_by_key(|lineup| tiles.key(lineup));
        lineups
    }

    /// The index in `entries` of the one with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok()
    }

    /// One entry's score less another's, with its 95% interval. The tallies must fit.
    pub fn lead(&self, format: &Format, first: usize, second: usize) -> (f64, [f64; 2]) {
        let scores = Scores::new(&self.tallies, format, self.sampling.lineups_per_pass);
        let (lead, spread) = (
            scores.estimates[first].score - scores.estimates[second].score,
            scores.spread_between(first, second),
        );
        let margin = critical(0.05, spread.freedom) * spread.variance.sqrt();
        (lead, [lead - margin, lead + margin])
    }

    /// With all that follows from its tallies.
    pub fn scored(self, game: &Info, format: &Format) -> Self {
        let (tally, name) = (&self.tallies, |entry: usize| self.entries[entry].name.clone());
        let games = tally.matches * format.match_size() as u64;
        if self.shard.is_some() || games == 0 {
            return Self { games, ..self };
        }
        let scores = Scores::new(tally, format, self.sampling.lineups_per_pass);
        let groups: Vec<usize> = self.entries.iter().map(|entry| entry.group).collect();
        let standings =
            ranks::places(&scores).into_iter().map(|ranks::Place { entry, rank, close_to_above }| Standing {
                rank,
                name: name(entry),
                author: self.entries[entry].author.clone(),
                games: scores.games(entry),
                estimate: scores.estimates[entry],
                faults: tally.entries[entry].faults,
                close_to_above,
                score_by: score_by(game, format, &tally.entries[entry].wins, scores.games(entry)),
                effort: Some(tally.entries[entry].effort)
                    .filter(|&[_, needed]| needed > 0)
                    .map(|[spent, needed]| spent as f64 / needed as f64),
            });
        let faults = tally.entries.iter().enumerate().filter_map(|(entry, counts)| {
            let (game, cause) = counts.first_fault.clone()?;
            Some(Faults {
                name: name(entry),
                games: counts.faults,
                cause,
                game_id: game.id(format).to_string(),
            })
        });
        let collusion = collusion::suspicions(tally, format, &groups, self.sampling.passes == 0)
            .into_iter()
            .map(|found| Collusion {
                name: name(found.entry),
                beside: name(found.mate),
                gain: found.gain,
                rivals_gain: found.rivals_gain,
            });
        let endings = game.endings.iter().map(|ending| ending.to_string()).zip(tally.endings.iter().copied());
        let (standings, faults, collusion, endings) =
            (standings.collect(), faults.collect(), collusion.collect(), endings.collect());
        Self { games, standings, faults, collusion, endings, ..self }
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

/// `wins` is by variant and then by seat, and each such cell has an equal share of the games.
fn score_by(
    game: &Info,
    format: &Format,
    wins: &[u64],
    games: u64,
) -> BTreeMap<String, BTreeMap<String, f64>> {
    let by = |value_of: &dyn Fn(usize) -> String| {
        let mut sums: BTreeMap<String, (u64, u64)> = BTreeMap::new();
        for (cell, wins) in wins.iter().enumerate() {
            let (won, played) = sums.entry(value_of(cell)).or_default();
            (*won, *played) = (*won + wins, *played + games / (format.variants.len() * format.seats) as u64);
        }
        sums.into_iter().map(|(value, (won, played))| (value, won as f64 / played.max(1) as f64)).collect()
    };
    let facets = game.facets.iter().enumerate();
    let facets = facets.map(|(facet, name)| {
        (name.to_string(), by(&|cell| format.variants[cell / format.seats].0[facet].clone()))
    });
    facets.chain([("seat".to_owned(), by(&|cell| (cell % format.seats).to_string()))]).collect()
}
