//! The settings of one command: its flags, over the class's `arena.toml`.

mod file;
mod keys;
pub(super) mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use clap::ArgMatches;
pub(super) use keys::{Group, flags};
pub(super) use values::OutputFormat;

use super::{Failure, Result, console};
use crate::engine::{Conditions, Seed};
use crate::entries::{Admission, Deadline, Deadlines, SETTINGS_FILE, shown};
use crate::games::{Game, Info, Options, Purpose};
use crate::linux::confine::{self, Layers};
use crate::linux::process::THIS_PROGRAM;
use crate::report::command::CommandLine;
use crate::text::{shell_word, whole};
use crate::tournament::{Goal, Plan, Results};
use crate::worker::{Isolation, Limits};

const MAX_GAMES: u64 = 1_000_000_000_000;
const QUICK_LOOK: Duration = Duration::from_secs(10);

#[derive(Clone)]
struct Given {
    values: Vec<String>,
    /// The line of the file, or none for a flag.
    line: Option<usize>,
}

#[derive(Clone, Default)]
pub(super) struct Settings {
    given: BTreeMap<&'static str, Given>,
    /// The file that was read, safe to show.
    file: Option<String>,
}

/// All that a [`Plan`] borrows.
pub(super) struct Setup<G> {
    pub game: G,
    pub conditions: Conditions,
    pub goal: Goal,
    pub admission: Admission,
    separate_authors: bool,
    pub jobs: usize,
}

impl<G> Setup<G> {
    pub fn plan(&self) -> Plan<'_, G> {
        let Self { ref game, ref conditions, ref admission, separate_authors, goal, jobs } = *self;
        Plan { game, conditions, admission, separate_authors, goal, jobs, shard: None }
    }
}

impl Settings {
    pub fn from_flags(matches: &ArgMatches) -> Self {
        let given = keys::all().filter_map(|key| {
            let values = matches.try_get_many::<String>(key.name).ok()??.cloned().collect();
            Some((key.name, Given { values, line: None }))
        });
        Self { given: given.collect(), file: None }
    }

    /// Takes what the flags leave open from a folder's `arena.toml`, unless an earlier folder had one.
    pub fn add_defaults_of(&mut self, folder: &Path) -> Result {
        let path = folder.join(SETTINGS_FILE);
        let name = shown(&path);
        match file::read(&path).map_err(|problem| Failure::Failed(format!("{name} {problem}")))? {
            file::Found::Nothing => {}
            file::Found::Untrusted => {
                console::warn(&format!(
                    "{name} is ignored, since it belongs neither to you nor to the folder's owner"
                ));
            }
            file::Found::Lines(_) if self.file.is_some() => {
                console::warn(&format!("{name} is ignored, since only the first counts"))
            }
            file::Found::Lines(lines) => {
                // Either flag says how long to play, so it replaces both keys.
                let has_length = self.has("games") || self.has("precision");
                for line in lines
                    .into_iter()
                    .filter(|line| !(has_length && ["games", "precision"].contains(&line.name)))
                {
                    self.given
                        .entry(line.name)
                        .or_insert(Given { values: line.values, line: Some(line.number) });
                }
                self.file = Some(name);
            }
        }
        Ok(())
    }

    /// Says which settings came from the file, if any did.
    pub fn origin_note(&self) -> Option<String> {
        let from_file = self.given.iter().filter(|(_, given)| given.line.is_some());
        let pairs: Vec<_> = from_file
            .map(|(name, given)| format!("{name} = {}", shell_word(given.values.join(","))))
            .collect();
        Some(format!("From {}: {}.", self.file.as_ref().filter(|_| !pairs.is_empty())?, pairs.join("; ")))
    }

    /// `command` with the flags that were given, other than `except`.
    pub fn repeat_flags(&self, command: CommandLine, except: &[&str]) -> CommandLine {
        let flags = self.given.iter().filter(|(name, given)| given.line.is_none() && !except.contains(name));
        flags.fold(command, |command, (&name, given)| {
            match (keys::all().any(|key| key.name == name && key.is_switch()), given.values.as_slice()) {
                (true, [value]) if value == "true" => command.with([format!("--{name}")]),
                (false, values) if !["exclude", "disqualify"].contains(&name) => {
                    command.with([format!("--{name}")]).with(values)
                }
                (_, values) => command.with(values.iter().map(|value| format!("--{name}={value}"))),
            }
        })
    }

    /// The flags that bear on the results, other than the seed.
    pub fn decisive_flags(&self) -> BTreeMap<String, Vec<String>> {
        let decides = |name: &str| {
            name != "jobs"
                && keys::all().any(|key| {
                    key.name == name && !matches!(key.group, Group::Seed | Group::Format | Group::Isolation)
                })
        };
        let flags = self.given.iter().filter(|(name, given)| given.line.is_none() && decides(name));
        flags.map(|(name, given)| (name.to_string(), given.values.clone())).collect()
    }

    /// Takes the flags that are still open from an earlier run's. None can weaken the isolation.
    pub fn inherit(&mut self, flags: &BTreeMap<String, Vec<String>>) {
        let has_length = self.has("games") || self.has("precision");
        for key in keys::all()
            .filter(|key| key.group != Group::Isolation && !(has_length && key.group == Group::Length))
        {
            if let Some(values) = flags.get(key.name) {
                self.given.entry(key.name).or_insert(Given { values: values.clone(), line: None });
            }
        }
    }

    /// The same for the rules, the limits and the seed of earlier results. They go through the flags' own
    /// checks, since the file may have been edited.
    pub fn adopt(&mut self, results: &Results, goal: Goal) {
        let own = [
            ("game", Some(results.game.clone())),
            ("seed", Some(results.seed.clone())),
            ("separate-authors", Some(results.settings.separate_authors.to_string())),
            ("games", goal.games.map(|games| games.to_string())),
            ("precision", goal.precision.map(|points| points.to_string())),
        ];
        let own = own
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .chain(results.settings.limits.iter().flat_map(Limits::flags));
        let all = own.map(|(name, value)| (name.to_owned(), value)).chain(results.settings.options.clone());
        self.inherit(&all.map(|(name, value)| (name, vec![value])).collect());
    }

    /// Drops these settings where they came from the file.
    pub fn forget_defaults(&mut self, names: &[&str]) {
        self.given.retain(|name, given| given.line.is_none() || !names.contains(name));
    }

    pub fn unset(&mut self, name: &str) {
        self.given.remove(name);
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    /// Sets a value as if it were a flag.
    pub fn set(&mut self, name: &'static str, value: &str) {
        self.given.insert(name, Given { values: vec![value.to_owned()], line: None });
    }

    fn text(&self, name: &str) -> Option<String> {
        let separator = keys::all().find(|key| key.name == name)?.separator();
        Some(self.given.get(name)?.values.join(separator))
    }

    fn get<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        self.text(name).map(|text| parse(&text).map_err(|problem| self.blame(name, &problem))).transpose()
    }

    pub fn blame(&self, name: &str, problem: &str) -> Failure {
        match (self.given.get(name).and_then(|given| given.line), &self.file) {
            (Some(line), Some(file)) => Failure::Failed(format!("{file} line {line}: {name}: {problem}")),
            _ => Failure::Usage(format!("--{name}: {problem}")),
        }
    }

    pub fn switch(&self, name: &str) -> Result<bool> {
        Ok(self.get(name, values::switch)?.unwrap_or(false))
    }

    pub fn game(&self) -> Result<Option<&'static Info>> {
        self.get("game", values::game)
    }

    /// A flag's game, or else `declared`, or else the file's.
    pub fn game_or(&self, declared: Option<&'static Info>) -> Result<Option<&'static Info>> {
        let is_flag = self.given.get("game").is_some_and(|given| given.line.is_none());
        Ok(declared.filter(|_| !is_flag).or(self.game()?))
    }

    /// A game's options. A file may hold other games' options too, but a flag may not.
    pub fn options(&self, game: &Info) -> Result<Options> {
        let is_own = |name: &str| game.options.iter().any(|option| option.name == name);
        for key in keys::all().filter(|key| matches!(key.group, Group::Rules(_)) && !is_own(key.name)) {
            if self.given.get(key.name).is_some_and(|given| given.line.is_none()) {
                return Err(self.blame(
                    key.name,
                    &format!("{} has no such option; leave it out, or give --game", game.name),
                ));
            }
        }
        Ok(game
            .options
            .iter()
            .filter_map(|option| Some((option.name.to_owned(), self.text(option.name)?)))
            .collect())
    }

    pub fn configure<G: Game>(&self, purpose: Purpose) -> Result<G> {
        G::configure(&self.options(G::INFO)?, purpose).map_err(|bad| self.blame(bad.name, &bad.problem))
    }

    pub fn setup<G: Game>(&self) -> Result<Setup<G>> {
        Ok(Setup {
            game: self.configure(Purpose::Tournament)?,
            admission: self.admission()?,
            separate_authors: self.switch("separate-authors")?,
            goal: self.goal(G::INFO)?,
            jobs: self.jobs()?,
            conditions: self.conditions(G::INFO)?,
        })
    }

    pub fn format(&self) -> Result<OutputFormat> {
        Ok(self.get("format", values::format)?.unwrap_or_default())
    }

    pub fn jobs(&self) -> Result<usize> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(self.get("jobs", |text| whole(text, 1..=256))?.map_or(cores.min(8), |jobs| jobs as usize))
    }

    pub fn games(&self) -> Result<Option<u64>> {
        self.get("games", |text| whole(text, 1..=MAX_GAMES))
    }

    pub fn goal(&self, game: &Info) -> Result<Goal> {
        let (games, precision) = (self.games()?, self.get("precision", values::points)?);
        Ok(match (games, precision) {
            (None, None) => Goal {
                games,
                precision: Some(game.precision),
                patience: (!self.has("seed")).then_some(QUICK_LOOK),
            },
            _ => Goal { games, precision, patience: None },
        })
    }

    pub fn deadline(&self) -> Result<Option<Deadline>> {
        let parse = |text: &str| {
            (!text.trim().eq_ignore_ascii_case("none"))
                .then(|| Deadline::parse(text, &jiff::tz::TimeZone::system()))
                .transpose()
        };
        Ok(self.get("deadline", parse)?.flatten())
    }

    pub fn admission(&self) -> Result<Admission> {
        let patterns = |name: &str| {
            let patterns: Result<_, _> = self
                .given
                .get(name)
                .into_iter()
                .flat_map(|given| &given.values)
                .map(|text| values::pattern(text))
                .collect();
            patterns.map_err(|problem| self.blame(name, &problem))
        };
        Ok(Admission {
            exclude: patterns("exclude")?,
            disqualify: patterns("disqualify")?,
            max_per_author: self
                .get("max-per-author", |text| whole(text, 1..=2000))?
                .map(|most| most as usize),
            builtins: self.switch("sparring")?,
            deadlines: Deadlines { class: self.deadline()?, ..Default::default() },
        })
    }

    pub fn limits(&self, game: &Info) -> Result<Limits> {
        let usual = Limits::of(game);
        let optional = |text: &str| {
            (!text.trim().eq_ignore_ascii_case("none")).then(|| values::seconds(text)).transpose()
        };
        Ok(Limits {
            time_limit: self.get("time-limit", values::seconds)?.unwrap_or(usual.time_limit),
            blocked_limit: self.get("blocked-limit", values::seconds)?.unwrap_or(usual.blocked_limit),
            average_limit: self.get("average-limit", optional)?.unwrap_or(usual.average_limit),
            memory_limit: self.get("memory-limit", values::mebibytes)?.unwrap_or(usual.memory_limit),
            max_crashes: self
                .get("max-crashes", |text| whole(text, 0..=10_000))?
                .unwrap_or(usual.max_crashes),
        })
    }

    /// Also warns of what this kernel leaves open, and hides the seed from the workers.
    pub fn conditions(&self, game: &Info) -> Result<Conditions> {
        let (seed, limits) = (self.get("seed", str::parse)?.unwrap_or_else(Seed::random), self.limits(game)?);
        if self.switch("in-process")? || self.switch("debug")? {
            return Ok(Conditions { seed, limits, isolation: Isolation::InProcess });
        }
        let mut layers = Layers::default();
        if !self.switch("no-confinement")? {
            layers = Layers::available();
            static WARNED: std::sync::Once = std::sync::Once::new();
            WARNED.call_once(|| layers.gap().into_iter().for_each(console::warn));
            confine::hide_memory();
        }
        Ok(Conditions {
            seed,
            limits,
            isolation: Isolation::Workers { program: THIS_PROGRAM.into(), layers },
        })
    }
}
