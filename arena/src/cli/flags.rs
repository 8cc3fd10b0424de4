//! The flags that several commands share, and how they become [`Settings`]. It touches nothing.
//!
//! clap takes the `///` comments here as the help. A heading lasts until the next one, so a command lists the groups
//! that have a heading last.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::marker::PhantomData;
use std::path::PathBuf;

use clap::builder::{StringValueParser, TypedValueParser, ValueParserFactory};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::classroom::deadline::Deadline;
use crate::classroom::settings::values::{
    Assignment, Crashes, Entries, FromText, GameChoice, Games, Jobs, Mebibytes, Points, Seconds,
};
use crate::classroom::settings::{OutputFormat, Setting, Settings, Written};
use crate::engine::Seed;
use crate::games::{self, GameOption, Info};
use crate::store::checkpoint::RosterFile;

/// Leaves a bad value in its [`Setting`], so that its message is the same for a flag as for a line of `arena.toml`.
#[derive(Clone)]
pub(crate) struct SettingParser<T>(PhantomData<fn() -> T>);

impl<T: FromText + Clone + Send + Sync + 'static> TypedValueParser for SettingParser<T> {
    type Value = Setting<T>;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        text: &OsStr,
    ) -> clap::error::Result<Setting<T>> {
        let text = StringValueParser::new().parse_ref(command, flag, text)?;
        Ok(Setting::from_flag(flag.and_then(Arg::get_long).unwrap_or_default(), vec![text]))
    }
}

impl<T> ValueParserFactory for Setting<T> {
    type Parser = SettingParser<T>;

    fn value_parser() -> SettingParser<T> {
        SettingParser(PhantomData)
    }
}

/// Two kinds of flag, for use in `#[arg(…)]`.
pub(super) trait FlagKind {
    /// Its value may start with a dash, so that `-1` gets the setting's own message.
    fn takes(self, placeholder: &'static str) -> Self;

    /// It may be given as `--flag=false`, to override the class's file.
    fn switch(self) -> Self;
}

impl FlagKind for Arg {
    fn takes(self, placeholder: &'static str) -> Self {
        self.value_name(placeholder).allow_hyphen_values(true)
    }

    fn switch(self) -> Self {
        self.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
    }
}

/// A group of flags that are settings.
pub(super) trait SettingFlags {
    fn add_to(&self, settings: Settings) -> Settings;
}

pub(super) fn settings(groups: &[&dyn SettingFlags]) -> Settings {
    groups.iter().fold(Settings::default(), |settings, group| group.add_to(settings))
}

/// Implements [`SettingFlags`] for groups whose fields are all fields of [`Settings`].
macro_rules! copied_to_settings {
    ($($group:ident { $($field:ident),+ })+) => {$(
        impl SettingFlags for $group {
            fn add_to(&self, settings: Settings) -> Settings {
                let Self { $($field),+ } = self;
                Settings { $($field: $field.clone()),+, ..settings }
            }
        }
    )+};
}

copied_to_settings! {
    GameFlag { game }
    GamesFlag { games }
    PrecisionFlag { precision }
    SeedFlag { seed }
    JobsFlag { jobs }
    FormatFlag { format }
    DeadlineFlag { deadline }
    LimitFlags { time_limit, blocked_limit, average_limit, memory_limit, max_crashes }
    IsolationFlags { in_process, debug, no_confinement }
}

#[derive(Args)]
pub(super) struct GameFlag {
    /// Which game, or a file of rules [default: what most entries play]
    #[arg(long, takes = "GAME")]
    game: Option<Setting<GameChoice>>,
}

#[derive(Args)]
pub(super) struct GamesFlag {
    /// How many games; a tournament plays at least this many
    #[arg(long, takes = "N")]
    games: Option<Setting<Games>>,
}

#[derive(Args)]
pub(super) struct PrecisionFlag {
    /// Play until every 95% interval is within ± this many points
    #[arg(long, takes = "POINTS")]
    precision: Option<Setting<Points>>,
}

#[derive(Args)]
pub(super) struct SeedFlag {
    /// A number, or a seed that a run printed [default: random]
    #[arg(long, takes = "SEED")]
    seed: Option<Setting<Seed>>,
}

#[derive(Args)]
pub(super) struct JobsFlag {
    /// Referee threads [default: all cores, at most 8]
    #[arg(long, takes = "N")]
    jobs: Option<Setting<Jobs>>,
}

#[derive(Args)]
pub(super) struct FormatFlag {
    /// table, json or csv [default: table]
    #[arg(long, takes = "FORMAT")]
    format: Option<Setting<OutputFormat>>,
}

#[derive(Args)]
pub(super) struct DeadlineFlag {
    /// Leave out files that arrived later, as in '2027-03-01 17:00'
    #[arg(long, takes = "WHEN")]
    deadline: Option<Setting<Option<Deadline>>>,
}

#[derive(Args)]
#[command(next_help_heading = "Who plays")]
pub(super) struct AdmissionFlags {
    /// Leave out a name, or a glob such as 'old-*'; repeatable
    #[arg(long, value_name = "NAME")]
    exclude: Vec<String>,
    /// Take out an entry, or all of a login's, as disqualified; repeatable
    #[arg(long, value_name = "NAME")]
    disqualify: Vec<String>,
    /// Add the folder's sparring/ entries and the built-ins
    #[arg(long, switch())]
    sparring: Option<Setting<bool>>,
    /// Never seat two entries by one author together
    #[arg(long, switch())]
    separate_authors: Option<Setting<bool>>,
    /// Only each author's newest N entries play
    #[arg(long, takes = "N")]
    max_per_author: Option<Setting<Entries>>,
    #[command(flatten)]
    deadline: DeadlineFlag,
}

impl SettingFlags for AdmissionFlags {
    fn add_to(&self, settings: Settings) -> Settings {
        let patterns =
            |name, words: &[String]| (!words.is_empty()).then(|| Setting::from_flag(name, words.into()));
        Settings {
            exclude: patterns("exclude", &self.exclude),
            disqualify: patterns("disqualify", &self.disqualify),
            sparring: self.sparring.clone(),
            separate_authors: self.separate_authors.clone(),
            max_per_author: self.max_per_author.clone(),
            ..self.deadline.add_to(settings)
        }
    }
}

const LIMITS_HEADING: &str = "Limits and isolation";

#[derive(Args)]
#[command(next_help_heading = LIMITS_HEADING)]
pub(super) struct LimitFlags {
    /// CPU time for one call [default: the game's; 1 in the truel]
    #[arg(long, takes = "SECONDS")]
    time_limit: Option<Setting<Seconds>>,
    /// Sleep in one call [default: twice the game's time limit]
    #[arg(long, takes = "SECONDS")]
    blocked_limit: Option<Setting<Seconds>>,
    /// Time for an average call, or none [default: the game's; 1ms in the truel]
    #[arg(long, takes = "SECONDS")]
    average_limit: Option<Setting<Option<Seconds>>>,
    /// Memory for each plugin [default: 512]
    #[arg(long, takes = "MIB")]
    memory_limit: Option<Setting<Mebibytes>>,
    /// Crashes and hangs that an entry may have and still be ranked [default: 5]
    #[arg(long, takes = "N")]
    max_crashes: Option<Setting<Crashes>>,
}

#[derive(Args)]
#[command(next_help_heading = LIMITS_HEADING)]
pub(super) struct IsolationFlags {
    /// Run plugins inside the arena, for a debugger: no confinement and no limits
    #[arg(long, switch())]
    in_process: Option<Setting<bool>>,
    /// The same, with projects built for a debugger
    #[arg(long, switch())]
    debug: Option<Setting<bool>>,
    /// Let plugins do all that your account can
    #[arg(long, switch())]
    no_confinement: Option<Setting<bool>>,
}

/// Chooses the games' options that a command takes.
pub(super) trait OptionFilter {
    /// Whether it can play a teacher's own game, whose options are given by `--set`.
    const TAKES_RULES: bool = false;

    fn wants(game: &Info, option: &GameOption) -> bool;
}

pub(super) struct EveryOption;

impl OptionFilter for EveryOption {
    const TAKES_RULES: bool = true;

    fn wants(_: &Info, _: &GameOption) -> bool {
        true
    }
}

/// The games' own options. They are known only when the program runs, so their flags can't be derived.
pub(super) struct GameOptionFlags<F = EveryOption>(BTreeMap<String, Written>, PhantomData<F>);

impl<F: OptionFilter> Args for GameOptionFlags<F> {
    fn augment_args(mut command: Command) -> Command {
        for game in games::all() {
            for option in game.options.iter().filter(|option| F::wants(game, option)) {
                // Several games may have an option of the same name.
                if command.get_arguments().all(|flag| flag.get_id() != option.name) {
                    let flag =
                        Arg::new(option.name).long(option.name).help(option.help).help_heading(game.title);
                    let placeholders: Vec<&str> = option.value.split(' ').collect();
                    command = command.arg(flag.value_names(placeholders).allow_hyphen_values(true));
                }
            }
        }
        let set = Arg::new("set")
            .long("set")
            .value_name("NAME=VALUE")
            .action(ArgAction::Append)
            .value_parser(Assignment::from_text)
            .help("An option of the rules, as in pile=15; repeatable")
            .help_heading("A teacher's own game");
        command.args(F::TAKES_RULES.then_some(set))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<F> FromArgMatches for GameOptionFlags<F> {
    fn from_arg_matches(matches: &ArgMatches) -> clap::error::Result<Self> {
        let given = games::all().into_iter().flat_map(|game| game.options).filter_map(|option| {
            let words = matches.try_get_many(option.name).ok()??.cloned().collect();
            Some((option.name.to_owned(), Written::flag(option.name, words)))
        });
        let mut settings = Settings { options: given.collect(), ..Settings::default() };
        for Assignment(name, value) in matches.try_get_many("set").ok().flatten().into_iter().flatten() {
            settings.assign(name, value);
        }
        Ok(Self(settings.options, PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> clap::error::Result<()> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl<F> SettingFlags for GameOptionFlags<F> {
    fn add_to(&self, settings: Settings) -> Settings {
        Settings { options: self.0.clone(), ..settings }
    }
}

/// What every command that plays against a whole field takes, besides `--precision`.
#[derive(Args)]
pub(super) struct FieldFlags {
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    games: GamesFlag,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    format: FormatFlag,
    #[command(flatten)]
    admission: AdmissionFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    isolation: IsolationFlags,
    #[command(flatten)]
    options: GameOptionFlags,
}

impl FieldFlags {
    pub fn settings(&self) -> Settings {
        let Self { game, games, seed, jobs, format, admission, limits, isolation, options } = self;
        settings(&[game, games, seed, jobs, format, admission, limits, isolation, options])
    }
}

#[derive(Args)]
pub(super) struct ClassFlag {
    /// The class folder [default: the one that the project remembers]
    #[arg(long = "field", visible_alias = "class", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Marks")]
pub(super) struct RosterFlags {
    /// The list of students, as CSV; a course platform's export will do as it is
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column of logins [default: found by its name]
    #[arg(long, value_name = "NAME")]
    login_column: Option<String>,
    /// The roster's column of later deadlines, or none [default: found by its name]
    #[arg(long, value_name = "NAME")]
    deadline_column: Option<String>,
}

impl RosterFlags {
    pub fn as_typed(&self) -> Option<RosterFile> {
        let Self { roster, login_column, deadline_column } = self;
        Some(RosterFile {
            path: roster.clone()?,
            login: login_column.clone(),
            deadline: deadline_column.clone(),
        })
    }

    /// With a whole path, for a run that may be resumed from another folder.
    pub fn file(&self) -> std::io::Result<Option<RosterFile>> {
        self.as_typed()
            .map(|file| Ok(RosterFile { path: std::path::absolute(&file.path)?, ..file }))
            .transpose()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Marks")]
pub(super) struct ReasonFlag {
    /// Why a student or an entry is disqualified, for the sheet and the feedback; repeatable
    #[arg(long, value_name = "NAME=TEXT")]
    pub reason: Vec<String>,
}
