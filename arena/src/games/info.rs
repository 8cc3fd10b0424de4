//! What a game says about itself under any options. It is plain data.

use std::time::Duration;

use plugin_api::abi::{Calls, PluginTable};

use super::GameOption;
use crate::text::whole_number;

/// The facts that hold for a game under any options. [`Info::new`] has defaults for most of them.
pub struct Info {
    /// The name in `--game`, and in a plugin's record.
    pub name: &'static str,
    /// The name in headings.
    pub title: &'static str,
    /// What a winner does, such as `survives`. It heads the column of scores.
    pub wins: &'static str,
    pub options: &'static [GameOption],
    /// The options that tell variants apart. The standings have a column for each value of the first.
    pub facets: &'static [&'static str],
    /// The names of a strategy's functions. The first is asked of every seat at the start.
    pub calls: &'static [&'static str],
    /// The indices of the calls that write an answer.
    pub answered: &'static [usize],
    /// The ways in which a game can end.
    pub endings: &'static [&'static str],
    /// The shipped strategies, of which there are at least two. The first few fill empty seats.
    pub builtins: &'static [Builtin],
    /// Shipped strategies that would spoil the homework. They play only where they are named.
    pub experts: &'static [Builtin],
    /// Finds this game's calls in a plugin's table.
    pub bind: fn(&PluginTable) -> Option<Calls>,
    /// The CPU time that one call may take, by default.
    pub call_limit: Duration,
    /// The time that a call may take on average, by default.
    pub average_limit: Option<Duration>,
    /// A tournament's default precision, in points.
    pub precision: f64,
    /// What [`Game::effort`](super::Game::effort) counts, as the heading of a column. The first
    /// built-in spends just what is needed.
    pub effort: Option<&'static str>,
    /// What differs between the seats at the start, and the names of its ranges.
    pub handicaps: Option<(&'static str, &'static [&'static str])>,
    /// The options under which `check` also plays.
    pub edges: &'static [Edge],
    pub starter: Starter,
    pub keyboard: Keyboard,
}

impl Info {
    /// A game without options whose strategies have two calls: `enter_game`, and `choose`, which answers.
    pub const fn new(
        name: &'static str,
        builtins: &'static [Builtin],
        bind: fn(&PluginTable) -> Option<Calls>,
    ) -> Self {
        Self {
            name,
            title: name,
            wins: "wins",
            options: &[],
            facets: &[],
            calls: &["enter_game", "choose"],
            answered: &[1],
            endings: &["over"],
            builtins,
            experts: &[],
            bind,
            call_limit: Duration::from_secs(1),
            average_limit: Some(Duration::from_millis(1)),
            precision: 1.0,
            effort: None,
            handicaps: None,
            edges: &[],
            starter: Starter { rust: "", c: "", c_test: "" },
            keyboard: Keyboard { prompt: show_numbers, reply: read_number },
        }
    }

    /// The built-ins, and then the experts.
    pub fn every_builtin(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.builtins.iter().chain(self.experts)
    }

    /// Whether this call writes an answer. After any other call, the answer's bytes mean nothing.
    #[inline]
    pub fn is_answered(&self, call: usize) -> bool {
        self.answered.contains(&call)
    }
}

/// Values of options, by name, that reach an unusual part of the rules.
pub type Edge = &'static [(&'static str, &'static str)];

/// The files of a new project: a commented strategy with a unit test, in each language. In them, `__AUTHOR__` stands
/// for a string literal.
pub struct Starter {
    /// `src/lib.rs`.
    pub rust: &'static str,
    /// `strategy.c`.
    pub c: &'static str,
    /// `tests/test.c`.
    pub c_test: &'static str,
}

impl Starter {
    pub(crate) fn is_missing(&self) -> bool {
        self.rust.is_empty() && self.c.is_empty()
    }
}

/// What one seat is asked.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// An index into [`Info::calls`].
    pub call: usize,
    pub seat: usize,
    /// All that the seat may see.
    pub view: &'a [u8],
}

/// How a person plays. They see only the view that a plugin would.
pub struct Keyboard {
    /// The words of a question, given the seats' names, or none if there is nothing to decide.
    pub prompt: fn(Question<'_>, &[String]) -> Option<String>,
    /// Turns what was typed into an answer, or says what is wrong with it.
    pub reply: fn(Question<'_>, &str, &mut [u8]) -> Result<(), String>,
}

/// The default prompt, which suits a view that consists of 64-bit integers.
fn show_numbers(question: Question<'_>, names: &[String]) -> Option<String> {
    let name = names.get(question.seat)?;
    (question.call > 0).then(|| format!("{name}, you see {}. Type your move", as_numbers(question.view)))
}

/// A view or an answer as a list of 64-bit integers, for a game that has no words of its own for it.
pub(super) fn as_numbers(bytes: &[u8]) -> String {
    let numbers: Vec<i64> = bytemuck::pod_collect_to_vec(bytes);
    numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")
}

/// The default reply, which suits an answer that starts with a 64-bit integer.
fn read_number(_question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    answer[..8].copy_from_slice(&whole_number(typed, 0..=u32::MAX.into())?.to_ne_bytes());
    Ok(())
}

/// An answer that is allowed, but surely not meant.
pub struct Blunder {
    /// What the entry does, as in `shoots itself`.
    pub what: &'static str,
    /// This instance of it, in words.
    pub example: String,
    /// How to fix it.
    pub cure: &'static str,
}

/// A strategy that is linked into the arena.
#[derive(Debug)]
pub struct Builtin {
    pub name: &'static str,
    /// What it does, in a few words.
    pub about: &'static str,
    /// Its calls, as a plugin's table would give them.
    pub calls: fn() -> Calls,
}

/// Makes a [`Builtin`] from the game's table of calls and a strategy's type.
macro_rules! builtin {
    ($calls:ty, $strategy:ty, $name:literal, $about:literal) => {
        crate::games::Builtin { name: $name, about: $about, calls: || <$calls>::of::<$strategy>().erased() }
    };
}

/// Makes the [`Starter`] from the `starter/` folder beside the calling file.
macro_rules! starter {
    () => {
        crate::games::Starter {
            rust: include_str!("starter/lib.rs"),
            c: include_str!("starter/strategy.c"),
            c_test: include_str!("starter/test.c"),
        }
    };
}

pub(super) use {builtin, starter};
