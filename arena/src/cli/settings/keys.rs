//! Every setting, once: this table makes both the flags and the keys of `arena.toml`.

use clap::{Arg, ArgAction};

use crate::games;

/// Settings come in groups, and each command takes some of the groups.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::cli) enum Group {
    /// Which game.
    Game,
    /// The options of the game with this title.
    Rules(&'static str),
    /// Who plays.
    Field,
    /// How many games, and on how many threads.
    Length,
    Seed,
    Format,
    Limits,
    Isolation,
}

impl Group {
    /// For the commands that play against a whole field.
    pub const ALL: [Self; 7] =
        [Self::Game, Self::Field, Self::Length, Self::Seed, Self::Format, Self::Limits, Self::Isolation];
}

#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: &'static str,
    /// A placeholder for each value. A switch has none.
    value: &'static str,
    help: &'static str,
    pub group: Group,
}

const fn key(group: Group, name: &'static str, value: &'static str, help: &'static str) -> Key {
    Key { name, value, help, group }
}

#[rustfmt::skip]
const KEYS: &[Key] = &[
    key(Group::Game, "game", "GAME", "Which game [default: what most entries play]"),
    key(Group::Length, "games", "N", "How many games; a tournament plays at least this many"),
    key(Group::Length, "precision", "POINTS", "Play until every 95% interval is within ± this many points"),
    key(Group::Seed, "seed", "SEED", "A number, or a seed that a run printed [default: random]"),
    key(Group::Length, "jobs", "N", "Referee threads [default: all cores, at most 8]"),
    key(Group::Format, "format", "FORMAT", "table, json or csv [default: table]"),
    key(Group::Field, "exclude", "NAME", "Leave out a name, or a glob such as 'old-*'; repeatable"),
    key(Group::Field, "disqualify", "NAME", "As --exclude, and its mark says disqualified; repeatable"),
    key(Group::Field, "sparring", "", "Add the folder's sparring/ entries and the built-ins"),
    key(Group::Field, "separate-authors", "", "Never seat two entries by one author together"),
    key(Group::Field, "max-per-author", "N", "Only each author's newest N entries play"),
    key(Group::Field, "deadline", "WHEN", "Leave out files that arrived later, as in '2027-03-01 17:00'"),
    key(Group::Limits, "time-limit", "SECONDS", "CPU time for one call [default: the game's; 1 in the truel]"),
    key(Group::Limits, "blocked-limit", "SECONDS", "Sleep in one call [default: twice the game's time limit]"),
    key(Group::Limits, "average-limit", "SECONDS", "Time for an average call, or none [default: the game's; 1ms in the truel]"),
    key(Group::Limits, "memory-limit", "MIB", "Memory for each plugin [default: 512]"),
    key(Group::Limits, "max-crashes", "N", "Crashes and hangs that an entry may have and still be ranked [default: 5]"),
    key(Group::Isolation, "in-process", "", "Run plugins inside the arena, for a debugger: no confinement and no limits"),
    key(Group::Isolation, "debug", "", "The same, with projects built for a debugger"),
    key(Group::Isolation, "no-confinement", "", "Let plugins do all that your account can"),
];

/// The arena's own keys, and then each game's. Games may share a name.
pub(super) fn all() -> impl Iterator<Item = Key> {
    let of_game = |game: &&'static games::Info| {
        let group = Group::Rules(game.title);
        game.options.iter().map(move |option| key(group, option.name, option.value, option.help))
    };
    KEYS.iter().copied().chain(games::ALL.iter().flat_map(of_game))
}

/// The flags of these groups. [`Group::Game`] brings every game's rules with it.
pub(in crate::cli) fn flags(groups: &[Group]) -> Vec<Arg> {
    let is_wanted = |key: &Key| {
        groups.contains(&key.group) || (matches!(key.group, Group::Rules(_)) && groups.contains(&Group::Game))
    };
    let mut flags: Vec<Arg> = Vec::new();
    for key in all().filter(is_wanted) {
        if flags.iter().all(|flag| flag.get_id() != key.name) {
            flags.push(key.flag());
        }
    }
    flags
}

impl Key {
    pub fn is_switch(&self) -> bool {
        self.value.is_empty()
    }

    /// What separates its values where it has several.
    pub fn separator(&self) -> &'static str {
        if self.value.contains(' ') { " " } else { "," }
    }

    fn flag(&self) -> Arg {
        let flag = Arg::new(self.name).long(self.name).help(self.help).help_heading(match self.group {
            Group::Rules(title) => Some(title),
            Group::Field => Some("Who plays"),
            Group::Limits | Group::Isolation => Some("Limits and isolation"),
            _ => None,
        });
        let placeholders: Vec<&str> = self.value.split(' ').collect();
        match self.name {
            // `--sparring=false` overrides the file.
            _ if self.is_switch() => {
                flag.num_args(0..=1).require_equals(true).default_missing_value("true").value_name("BOOL")
            }
            "exclude" | "disqualify" => flag.value_name(self.value).action(ArgAction::Append),
            _ => flag.num_args(placeholders.len()).value_names(placeholders).allow_hyphen_values(true),
        }
    }
}
