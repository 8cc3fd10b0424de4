//! All the settings of a run, their defaults, and how they are laid over each other. It touches nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use globset::GlobMatcher;
use serde::{Deserialize, Serialize};

use super::setting::{BadSetting, Setting, Written, value};
use super::values::{
    Crashes, Entries, FlagStyle, FromText, GameChoice, Games, Jobs, Languages, Leaderboard, Mebibytes,
    Openness, OutputFormat, Points, Seconds,
};
use crate::classroom::admission::Admission;
use crate::classroom::deadline::{Deadline, Deadlines};
use crate::classroom::typed_toml::normal_key;
use crate::engine::Seed;
use crate::games::custom::RULES_HASH;
use crate::games::{self, Info, SCORE_RANGE, Scale};
use crate::text::shell_word;
use crate::tournament::{Goal, Results};
use crate::worker::Limits;

/// Begins the key of an option that has no flag of its own, and is given by `--set`.
pub(super) const SET: &str = "set ";
/// How long a run may take if nothing says how long to play.
const QUICK_LOOK: Duration = Duration::from_secs(10);

/// The fields' names are the keys of `arena.toml`, and of the flags in a checkpoint.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Settings {
    pub game: Option<Setting<GameChoice>>,
    pub games: Option<Setting<Games>>,
    pub precision: Option<Setting<Points>>,
    pub jobs: Option<Setting<Jobs>>,
    pub format: Option<Setting<OutputFormat>>,
    pub exclude: Option<Setting<Vec<GlobMatcher>>>,
    pub disqualify: Option<Setting<Vec<GlobMatcher>>>,
    pub sparring: Option<Setting<bool>>,
    pub separate_authors: Option<Setting<bool>>,
    pub max_per_author: Option<Setting<Entries>>,
    pub deadline: Option<Setting<Option<Deadline>>>,
    pub time_limit: Option<Setting<Seconds>>,
    pub blocked_limit: Option<Setting<Seconds>>,
    pub average_limit: Option<Setting<Option<Seconds>>>,
    pub memory_limit: Option<Setting<Mebibytes>>,
    pub max_crashes: Option<Setting<Crashes>>,
    /// Only the class's file has this. It is no flag.
    pub spoilers: Option<Setting<bool>>,
    /// Without it, an entry is closed if its file gives its source away. Only `init` has it as a flag.
    pub entries: Option<Setting<Openness>>,
    /// The next three are for the class server, and only `serve` has them as flags.
    pub leaderboard: Option<Setting<Leaderboard>>,
    pub languages: Option<Setting<Languages>>,
    pub late_work: Option<Setting<bool>>,
    // Others may have written a file, so it can neither choose the dice nor weaken the isolation.
    #[serde(skip_deserializing)]
    pub seed: Option<Setting<Seed>>,
    #[serde(skip_deserializing)]
    pub in_process: Option<Setting<bool>>,
    #[serde(skip_deserializing)]
    pub debug: Option<Setting<bool>>,
    #[serde(skip_deserializing)]
    pub no_confinement: Option<Setting<bool>>,
    /// The games' own options, by name. Only the game can check them.
    #[serde(skip)]
    pub options: BTreeMap<String, Written>,
    /// The path of the `arena.toml` that was read, safe to show.
    #[serde(skip)]
    pub file: Option<String>,
    /// What that file said.
    #[serde(skip)]
    pub file_text: String,
}

pub(super) fn option_names() -> impl Iterator<Item = &'static str> {
    games::all().into_iter().flat_map(|game| game.options).map(|option| option.name)
}

impl Settings {
    /// Every setting's name, the games' options included.
    pub(super) fn names() -> Vec<String> {
        Self::default().fields().into_keys().chain(option_names().map(String::from)).collect()
    }

    /// Unknown names are passed over.
    pub(super) fn from_written(written: BTreeMap<String, Written>) -> Self {
        let is_option = |key: &str| key.starts_with(SET) || option_names().any(|name| name == key);
        let (options, fields): (_, BTreeMap<_, _>) = written.into_iter().partition(|(key, _)| is_option(key));
        let fields = serde_json::to_value(fields).and_then(serde_json::from_value);
        Self { options, ..fields.expect("each field takes any words") }
    }

    fn fields(&self) -> BTreeMap<String, Option<Written>> {
        serde_json::to_value(self).and_then(serde_json::from_value).expect("each field gives its words")
    }

    /// The settings that came from the file, or else those that came from flags, by name.
    fn written(&self, from_file: bool) -> BTreeMap<String, Written> {
        let fields = self.fields().into_iter().filter_map(|(name, written)| Some((name, written?)));
        fields.chain(self.options.clone()).filter(|(_, written)| written.is_from_file == from_file).collect()
    }

    /// Takes from `defaults` whatever isn't set.
    pub(super) fn fall_back_on(&mut self, mut defaults: Self) {
        let own = std::mem::take(self);
        // Either one says how long to play, so it replaces both.
        if own.games.is_some() || own.precision.is_some() {
            defaults.games = None;
            defaults.precision = None;
        }
        *self = Self {
            game: own.game.or(defaults.game),
            games: own.games.or(defaults.games),
            precision: own.precision.or(defaults.precision),
            jobs: own.jobs.or(defaults.jobs),
            format: own.format.or(defaults.format),
            exclude: own.exclude.or(defaults.exclude),
            disqualify: own.disqualify.or(defaults.disqualify),
            sparring: own.sparring.or(defaults.sparring),
            separate_authors: own.separate_authors.or(defaults.separate_authors),
            max_per_author: own.max_per_author.or(defaults.max_per_author),
            deadline: own.deadline.or(defaults.deadline),
            time_limit: own.time_limit.or(defaults.time_limit),
            blocked_limit: own.blocked_limit.or(defaults.blocked_limit),
            average_limit: own.average_limit.or(defaults.average_limit),
            memory_limit: own.memory_limit.or(defaults.memory_limit),
            max_crashes: own.max_crashes.or(defaults.max_crashes),
            spoilers: own.spoilers.or(defaults.spoilers),
            entries: own.entries.or(defaults.entries),
            leaderboard: own.leaderboard.or(defaults.leaderboard),
            languages: own.languages.or(defaults.languages),
            late_work: own.late_work.or(defaults.late_work),
            options: defaults.options.into_iter().chain(own.options).collect(),
            // There is no `..own`, so that a new field doesn't compile until it is listed here.
            seed: own.seed,
            in_process: own.in_process,
            debug: own.debug,
            no_confinement: own.no_confinement,
            file: own.file,
            file_text: own.file_text,
        };
    }

    /// Takes whatever isn't set from an earlier run's [`Settings::flags_to_store`] and seed.
    pub fn inherit_flags(&mut self, flags: BTreeMap<String, Vec<String>>, seed: &str) {
        let written = flags.into_iter().map(|(name, words)| (name.clone(), Written::flag(&name, words)));
        self.fall_back_on(Self::from_written(written.collect()));
        self.seed.get_or_insert_with(|| Setting::from_flag("seed", vec![seed.to_owned()]));
    }

    /// Takes whatever isn't set from the rules, the limits and the seed of earlier results. They are checked as
    /// flags are, since the file may have been edited.
    pub fn inherit_from_results(&mut self, results: &Results, goal: Goal) {
        // The results bring a teacher's rules with them, which no name could stand for.
        let has_rules = results.settings.options.contains_key(RULES_HASH);
        let mut flags = vec![("separate-authors", results.settings.separate_authors.to_string())];
        flags.extend((!has_rules).then(|| ("game", results.game.clone())));
        flags.extend(goal.games.map(|games| ("games", games.to_string())));
        flags.extend(goal.precision.map(|points| ("precision", points.to_string())));
        flags.extend(results.settings.limits.iter().flat_map(Limits::flags));
        let flags = flags.into_iter().map(|(name, text)| (name.to_owned(), text));
        let options = results
            .settings
            .options
            .iter()
            .filter(|(name, _)| ![RULES_HASH, SCORE_RANGE].contains(&&***name));
        let key = |name: &str| if has_rules { format!("{SET}{}", normal_key(name)) } else { name.to_owned() };
        let flags = flags
            .chain(options.map(|(name, text)| (key(name), text.clone())))
            .map(|(name, text)| (name, vec![text]));
        self.inherit_flags(flags.collect(), &results.seed);
    }

    /// The flags that bear on the results, other than the seed, as a checkpoint stores them.
    pub fn flags_to_store(&self) -> BTreeMap<String, Vec<String>> {
        let mut stored = Self { seed: None, jobs: None, format: None, ..self.clone() };
        [stored.in_process, stored.debug, stored.no_confinement] = [None, None, None];
        stored.written(false).into_iter().map(|(name, written)| (name, written.words)).collect()
    }

    /// The flags for a command that repeats a run. That command adds the seed and the length that the run had.
    pub fn flags_to_repeat(&self) -> Vec<String> {
        let repeated = Self { seed: None, games: None, precision: None, jobs: None, ..self.clone() };
        let spell = |(name, Written { words, style, .. }): (String, _)| match style {
            _ if name.starts_with(SET) => {
                vec!["--set".into(), format!("{}={}", &name[SET.len()..], words.join(","))]
            }
            FlagStyle::Switch if words == ["true"] => vec![format!("--{name}")],
            FlagStyle::Separate => [vec![format!("--{name}")], words].concat(),
            _ => words.iter().map(|word| format!("--{name}={word}")).collect(),
        };
        repeated.written(false).into_iter().flat_map(spell).collect()
    }

    /// Says which settings came from the file, if any did.
    pub fn file_note(&self) -> Option<String> {
        let spell = |(name, Written { words, .. }): (String, _)| {
            format!("{} = {}", name.trim_start_matches(SET), shell_word(words.join(",")))
        };
        let pairs: Vec<_> = self.written(true).into_iter().map(spell).collect();
        Some(format!("From {}: {}.", self.file.as_ref().filter(|_| !pairs.is_empty())?, pairs.join("; ")))
    }

    /// Warns a user whose `TZ` would make them read the class's deadline as another time than it is.
    pub fn zone_warning(&self) -> Option<String> {
        let deadline = value(&self.deadline).ok().flatten().flatten()?;
        let as_the_user_reads_it =
            Deadline::from_words(&self.written(true).remove("deadline")?.words).ok()?;
        (as_the_user_reads_it != deadline).then(|| {
            format!("the class's deadline has no zone, so it is {deadline}, whatever your TZ says; add a zone if that is wrong")
        })
    }

    /// Refuses `what`, which would do a student's homework, if the class has switched such things off.
    pub fn allow_spoiler(&self, what: &str) -> Result<(), BadSetting> {
        if value(&self.spoilers)? != Some(false) {
            return Ok(());
        }
        let file = self.file.as_deref().unwrap_or_default();
        let message = format!(
            "{what} is switched off for this class, by spoilers = false in {file}; try arena test and arena compare"
        );
        Err(BadSetting { message, is_from_file: true })
    }

    pub fn format(&self) -> Result<OutputFormat, BadSetting> {
        Ok(value(&self.format)?.unwrap_or_default())
    }

    pub fn jobs(&self) -> Result<usize, BadSetting> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(value(&self.jobs)?.map_or(cores.min(8), |jobs| jobs.0 as usize))
    }

    pub fn goal(&self, game: &Info, scale: Scale) -> Result<Goal, BadSetting> {
        let games = value(&self.games)?.map(|games| games.0);
        let points =
            |typed: &Setting<Points>| typed.get()?.on(scale).map_err(|problem| typed.error(&problem));
        let precision = self.precision.as_ref().map(points).transpose()?;
        if games.is_some() || precision.is_some() {
            return Ok(Goal { games, precision, patience: None });
        }
        // A run with a seed must give the same result every time, so the clock can't end it.
        Ok(Goal {
            games,
            precision: Some(scale.points_in(game.precision)),
            patience: self.seed.is_none().then_some(QUICK_LOOK),
        })
    }

    pub fn admission(&self) -> Result<Admission, BadSetting> {
        Ok(Admission {
            exclude: value(&self.exclude)?.unwrap_or_default(),
            disqualify: value(&self.disqualify)?.unwrap_or_default(),
            max_per_author: value(&self.max_per_author)?.map(|most| most.0 as usize),
            builtins: value(&self.sparring)?.unwrap_or(false),
            deadlines: Deadlines { class: value(&self.deadline)?.flatten(), ..Default::default() },
        })
    }

    pub fn limits(&self, game: &Info) -> Result<Limits, BadSetting> {
        let usual = Limits::of(game);
        Ok(Limits {
            time_limit: value(&self.time_limit)?.map_or(usual.time_limit, |time| time.0),
            blocked_limit: value(&self.blocked_limit)?.map_or(usual.blocked_limit, |time| time.0),
            average_limit: value(&self.average_limit)?.map_or(usual.average_limit, |time| Some(time?.0)),
            memory_limit: value(&self.memory_limit)?.map_or(usual.memory_limit, |size| size.0),
            max_crashes: value(&self.max_crashes)?.map_or(usual.max_crashes, |most| most.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_setting_is_inherited_except_the_isolation() {
        let flags = Settings::names().into_iter().map(|name| (name, vec!["1".to_owned()]));
        let mut settings = Settings::default();
        settings.inherit_flags(flags.collect(), "1");
        let mut missing = Settings::names();
        missing.retain(|name| !settings.written(false).contains_key(name));
        assert_eq!(missing, ["debug", "in-process", "no-confinement"]);
    }
}
