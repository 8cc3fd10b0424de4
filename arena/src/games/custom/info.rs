//! Gives a teacher's game an [`Info`], so that all which takes a game takes it too. It keeps the list of such games.

use std::sync::{Arc, PoisonError, RwLock};

use plugin_api::abi::Extension;
use plugin_api::abi::custom::StrategyCalls;
use plugin_api::abi::rules::RulesCalls;
use strategies::custom::{First, Last, Random};

use super::{Facts, RULES, STRATEGY};
use crate::games::{Builtin, GameOption, Info, PLAYERS, builtin, starter};

/// The call that asks a strategy for its move.
pub(crate) const CHOOSE: usize = 1;

/// The source of new rules in Rust.
pub(crate) const RULES_STARTER: &str = include_str!("starter/rules.rs");

/// An index into [`Info::endings`].
pub(crate) enum Ending {
    OneBest,
    Tie,
}

const BUILTINS: &[Builtin] = &[
    builtin!(StrategyCalls, Random, "random", "plays any legal move"),
    builtin!(StrategyCalls, First, "first", "plays the first legal move"),
    builtin!(StrategyCalls, Last, "last", "plays the last legal move"),
];

const fn any_strategy() -> Info {
    Info {
        wins: "scores",
        endings: &["with one best score", "with a tie for the best score"],
        starter: starter!(),
        ..Info::new(STRATEGY, BUILTINS, StrategyCalls::find)
    }
}

/// What all such games have in common, which is all that a strategy's worker knows.
pub(crate) const ANY_STRATEGY: &Info = &any_strategy();
/// What the worker of the rules knows.
pub(crate) const ANY_RULES: &Info =
    &Info { calls: &["describe", "advance"], ..Info::new(RULES, &[], RulesCalls::find) };

/// Each has its facts under its default options. They are in no list of names, since two versions of one game share theirs.
static KNOWN: RwLock<Vec<(&'static Info, &'static Facts)>> = RwLock::new(Vec::new());

/// The few hundred bytes that this takes are never freed.
pub(crate) fn add(facts: Arc<Facts>) -> &'static Info {
    let facts: &'static Facts = Box::leak(Box::new(facts));
    let options = facts.options.iter().map(|option| GameOption {
        name: &option.name,
        value: option.kind,
        help: format!("An option of the rules [default: {}]", option.default).leak(),
        // The number of players follows from who is seated.
        question: (option.name != PLAYERS.name).then_some((&option.name, &option.default)),
    });
    let options = Vec::from_iter(options).leak();
    let info =
        Box::leak(Box::new(Info { name: &facts.name, title: &facts.title, options, ..any_strategy() }));
    KNOWN.write().unwrap_or_else(PoisonError::into_inner).push((info, facts));
    info
}

/// The game that a worker has been told by [`Info::kind`].
pub(crate) fn for_worker(kind: &str) -> Option<&'static Info> {
    [ANY_STRATEGY, ANY_RULES].into_iter().find(|game| game.name == kind)
}

impl Info {
    /// The facts under the default options, if it is a teacher's own game.
    pub(crate) fn custom(&self) -> Option<&'static Facts> {
        let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
        known.iter().find(|(info, _)| std::ptr::eq(*info, self)).map(|&(_, facts)| facts)
    }

    /// The name that a worker and a page know it by, which is the same for all of teachers' own games.
    pub(crate) fn kind(&self) -> &'static str {
        self.custom().map_or(self.name, |_| STRATEGY)
    }
}
