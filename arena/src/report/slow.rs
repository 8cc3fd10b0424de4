//! The words for slow entries, and the flags that stand beside a score. It touches nothing.

use crate::entries::LeftOut;
use crate::text::{counted, duration, grouped, listed_up_to};
use crate::tournament::{Notice, Results, Sharing, SlowEntry};

/// The most entries that one sentence names.
const MOST_NAMED: usize = 5;
/// Where this share of each entry's games is against slow ones, all intervals are much wider.
const LARGE_WEIGHT: f64 = 0.1;

/// The names of the entries whose intervals need a word.
#[derive(Clone, Default)]
pub(crate) struct Flags {
    pub changing: Vec<String>,
    pub slow: Vec<String>,
    /// On a leaderboard, those that are new beside others whose scores are known.
    pub settling: Vec<String>,
}

impl Flags {
    pub fn new(impure: &[String], sharing: Option<&Sharing>) -> Self {
        let slow = sharing.map_or(Vec::new(), |sharing| sharing.slow.clone());
        Self { changing: impure.to_vec(), slow, settling: Vec::new() }
    }

    /// Each of an entry's flags: its word, and its meaning.
    pub fn of(&self, name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let all = [
            (
                &self.changing,
                "varies",
                "it changes with time or from run to run, so its interval is too narrow",
            ),
            (&self.slow, "slow", "it had time for fewer games, so its interval is wider"),
            (
                &self.settling,
                "settling",
                "it is new or has changed; the others keep their scores until the new games are as sure",
            ),
        ];
        let own = all.into_iter().filter(move |(names, ..)| names.iter().any(|other| other == name));
        own.map(|(_, word, meaning)| (word, meaning))
    }

    /// The flags that any of these entries has.
    pub fn legend<'a>(&'a self, names: impl Iterator<Item = &'a str>) -> Vec<(&'static str, &'static str)> {
        let used: std::collections::BTreeSet<_> = names.flat_map(|name| self.of(name)).collect();
        used.into_iter().collect()
    }
}

pub(crate) fn on_notice(notice: Notice<'_>) -> String {
    match notice {
        Notice::HoldingUp(slow, seconds) => format!(
            "{}, and the run waits: about {} are left, or more. Ctrl-C stops it, and --exclude leaves an entry out.",
            are_slow(slow),
            time_left(seconds)
        ),
        Notice::SharingWith(slow) => format!(
            "{}, so fewer of those games are played, and this may end undecided; --precision waits for them.",
            are_slow(slow)
        ),
    }
}

fn are_slow(slow: &[SlowEntry]) -> String {
    let names: Vec<String> = slow
        .iter()
        .map(|slow| format!("{} ({} for a call)", slow.name, duration(slow.cost.per_call())))
        .collect();
    format!("{} {} slow", listed_up_to(&names, MOST_NAMED), if slow.len() == 1 { "is" } else { "are" })
}

fn time_left(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    let (unit, size) = units.into_iter().find(|&(_, size)| seconds >= 2.0 * size).unwrap_or(("seconds", 1.0));
    format!("{} {unit}", grouped(((seconds / size).round() as u64).max(2)))
}

/// How a look shared its games, and what that does to the intervals.
pub(crate) fn on_sharing(results: &Results, sharing: &Sharing, seats: usize) -> Vec<String> {
    let names = listed_up_to(&sharing.slow, MOST_NAMED);
    let (are, them) = if sharing.slow.len() == 1 { ("is", "it") } else { ("are", "them") };
    if sharing.slow_games == 0 {
        return vec![format!("{names} {are} slow, so the others are ranked among themselves.")];
    }
    if sharing.slow_games == results.sampling.games {
        return vec![format!("{names} {are} slow, and the class is too small to play without {them}.")];
    }
    let games = counted(sharing.slow_games, "game", "games");
    let mut lines = vec![format!(
        "{names} {are} slow, so only {games} had {them}. Each score gives those their due weight."
    )];
    let rivals = results.entries.len().saturating_sub(1);
    let quick_rivals = rivals.saturating_sub(sharing.slow.len());
    let is_quick =
        |seat: usize| quick_rivals.saturating_sub(seat) as f64 / rivals.saturating_sub(seat).max(1) as f64;
    let weight = 1.0 - (0..seats - 1).map(is_quick).product::<f64>();
    if weight > LARGE_WEIGHT {
        lines.push(format!(
            "In a class of {}, {:.0}% of everyone's games are against {them}, so all the intervals are wider; \
             --exclude leaves an entry out.",
            results.entries.len(),
            100.0 * weight
        ));
    }
    lines
}

/// For a command that lists no other files as left out.
pub(crate) fn on_unmeasured(left_out: &[LeftOut]) -> Vec<String> {
    let unmeasured = left_out.iter().filter(|out| out.is_unmeasured());
    unmeasured.map(|out| format!("{} is {}.", out.file, out.reason)).collect()
}
