//! All the settings of a run, their defaults, and how they are laid over each other. It touches nothing.

use std::collections::BTreeMap;
use std::time::Duration;

use globset::GlobMatcher;
use serde::{Deserialize, Serialize};

use super::setting::{BadSetting, Setting, Written, value};
use super::values::{
    Crashes, Entries, FlagStyle, FromText, Games, Jobs, Mebibytes, Openness, OutputFormat, Points, Seconds,
};
use crate::classroom::admission::Admission;
use crate::classroom::deadline::{Deadline, Deadlines};
use crate::engine::Seed;
use crate::games::{self, BadOption, Info, Options};
use crate::text::shell_word;
use crate::tournament::{Goal, Results};
use crate::worker::Limits;

/// How long a run may take if nothing says how long to play.
const QUICK_LOOK: Duration = Duration::from_secs(10);

/// The fields' names are the keys of `arena.toml`, and of the flags in a checkpoint.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Settings {
    pub game: Option<Setting<&'static Info>>,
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
}

fn option_names() -> impl Iterator<Item = &'static str> {
    games::all().into_iter().flat_map(|game| game.options).map(|option| option.name)
}

impl Settings {
    /// Every setting's name, the games' options included.
    pub(super) fn names() -> Vec<String> {
        Self::default().fields().into_keys().chain(option_names().map(String::from)).collect()
    }

    /// Unknown names are passed over.
    pub(super) fn from_written(mut written: BTreeMap<String, Written>) -> Self {
        let options = option_names().filter_map(|name| written.remove_entry(name)).collect();
        let fields = serde_json::to_value(written).and_then(serde_json::from_value);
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
            options: defaults.options.into_iter().chain(own.options).collect(),
            // There is no `..own`, so that a new field doesn't compile until it is listed here.
            seed: own.seed,
            in_process: own.in_process,
            debug: own.debug,
            no_confinement: own.no_confinement,
            file: own.file,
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
        let mut flags = vec![
            ("game", results.game.clone()),
            ("separate-authors", results.settings.separate_authors.to_string()),
        ];
        flags.extend(goal.games.map(|games| ("games", games.to_string())));
        flags.extend(goal.precision.map(|points| ("precision", points.to_string())));
        flags.extend(results.settings.limits.iter().flat_map(Limits::flags));
        let flags = flags.into_iter().map(|(name, text)| (name.to_owned(), text));
        let flags = flags.chain(results.settings.options.clone()).map(|(name, text)| (name, vec![text]));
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
        let spell = |(name, Written { words, style, .. })| match style {
            FlagStyle::Switch if words == ["true"] => vec![format!("--{name}")],
            FlagStyle::Separate => [vec![format!("--{name}")], words].concat(),
            _ => words.iter().map(|word| format!("--{name}={word}")).collect(),
        };
        repeated.written(false).into_iter().flat_map(spell).collect()
    }

    /// Says which settings came from the file, if any did.
    pub fn file_note(&self) -> Option<String> {
        let spell = |(name, Written { words, .. })| format!("{name} = {}", shell_word(words.join(",")));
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

    /// The game that is set, or else `otherwise`, or else the default one.
    pub fn game_or(&self, otherwise: Option<&'static Info>) -> Result<&'static Info, BadSetting> {
        Ok(value(&self.game)?.or(otherwise).unwrap_or_else(games::default_game))
    }

    /// Sets the game as if a flag had.
    pub fn set_game(&mut self, game: &'static Info) {
        self.game = Some(Setting::from_flag("game", vec![game.name.to_owned()]));
    }

    /// Sets one of a game's options as if a flag had.
    pub fn set_option(&mut self, name: &str, text: &str) {
        self.options.insert(name.to_owned(), Written::flag(name, vec![text.to_owned()]));
    }

    /// Gives `game`'s options to `configure`, and adds to its complaint where the option was written.
    pub fn configure<T>(
        &self,
        game: &Info,
        configure: impl FnOnce(&Options) -> Result<T, BadOption>,
    ) -> Result<T, BadSetting> {
        configure(&self.options_of(game)?).map_err(|bad| {
            self.options.get(bad.name).unwrap_or(&Written::flag(bad.name, Vec::new())).error(&bad.problem)
        })
    }

    /// The file may hold other games' options too, but a flag may not.
    fn options_of(&self, game: &Info) -> Result<Options, BadSetting> {
        let mut options = Options::new();
        for (name, written) in &self.options {
            if let Some(option) = game.options.iter().find(|option| option.name == name) {
                let separator = if option.value.contains(' ') { " " } else { "," };
                options.insert(name.clone(), written.words.join(separator));
            } else if !written.is_from_file {
                let problem = format!("{} has no such option; leave it out, or give --game", game.name);
                return Err(written.error(&problem));
            }
        }
        Ok(options)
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

    pub fn goal(&self, game: &Info) -> Result<Goal, BadSetting> {
        let games = value(&self.games)?.map(|games| games.0);
        let precision = value(&self.precision)?.map(|points| points.0);
        if games.is_some() || precision.is_some() {
            return Ok(Goal { games, precision, patience: None });
        }
        // A run with a seed must give the same result every time, so the clock can't end it.
        Ok(Goal {
            games,
            precision: Some(game.precision),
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
