//! What a teacher's rules say about themselves, checked. It is pure.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use heck::{ToKebabCase, ToTitleCase};

use super::View;
use super::options::{RULES_HASH, RulesOption};
use crate::games::{ALL, Format, MAX_SEATS, Options, SCORE_RANGE, Scale, seats::fair_seatings};
use crate::text::{grouped, listed, printable, quoted};

const MOST_MOVES: RangeInclusive<usize> = 1..=16_384;
const MOST_OPTIONS: usize = 32;
const MOST_ABOUT_LINES: usize = 60;
const MOST_ABOUT_WIDTH: usize = 200;
/// A message lists no more legal moves than this.
const MOVES_LISTED: usize = 20;
/// Fewer games are kept in flight where their views would take more than this.
const VIEW_BYTES_IN_FLIGHT: usize = 4 << 20;

/// The facts that hold under one set of options.
#[derive(Debug)]
pub(crate) struct Facts {
    /// As in `connect-four`, from the name of the rules' class or type.
    pub name: String,
    pub title: String,
    /// The teacher's lines for students, and a note on each of some fields by its name.
    pub about: Vec<String>,
    pub notes: BTreeMap<String, String>,
    pub view: View,
    pub seats: usize,
    pub scale: Scale,
    /// The most moves that can be legal at once.
    pub most_moves: usize,
    pub has_secrets: bool,
    pub options: Vec<RulesOption>,
    pub move_names: BTreeMap<i32, String>,
}

/// The name that a game goes by, however it was typed. It is never that of a built-in game.
pub(super) fn game_name(typed: &str) -> String {
    let name = typed.to_kebab_case();
    if ALL.iter().any(|game| game.name == name) { format!("own-{name}") } else { name }
}

impl Facts {
    /// Reads the reply to `describe`, which `plugin-api/src/abi/rules.rs` explains. An error begins with the name of what is
    /// wrong.
    pub fn parse(text: &str) -> Result<Self, String> {
        let all = |key: &'static str| {
            text.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix(' '))
        };
        let one = |key| all(key).next().unwrap_or_default();
        let whole = |key, range: RangeInclusive<usize>| {
            let [least, most] = [*range.start(), *range.end()].map(|end| grouped(end as u64));
            let number = one(key).parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("{key} is {}; make it a whole number from {least} to {most}", printable(one(key), 40))
            })
        };
        let ends = one("score_range").split_once(' ');
        let scale = ends.and_then(|(least, most)| Scale::points(least.parse().ok()?, most.parse().ok()?));
        let scale = scale.ok_or_else(|| {
            let fix =
                "make it (least, greatest), with the two at least 0.001 apart and within ±1,000,000,000";
            format!("score_range is ({}); {fix}", printable(&one("score_range").replace(' ', ", "), 60))
        })?;
        let name = game_name(one("name"));
        if name.is_empty() || name.len() > 60 || !name.is_ascii() {
            return Err(format!(
                "{} won't do as a game's name; use up to 40 of a-z and 0-9",
                printable(one("name"), 80)
            ));
        }
        let view = View::parse(one("view"))?;
        if let Some(field) = view.fields.iter().find(|field| field.most == Some(0)) {
            return Err(format!("{} is a list that can hold nothing; give its greatest length", field.name));
        }
        if all("option").count() > MOST_OPTIONS {
            return Err(format!("__init__ has over {MOST_OPTIONS} options; take some out"));
        }
        let move_name = |line: &str| {
            let (number, name) = line.split_once(' ').unwrap_or((line, ""));
            let problem =
                || format!("move_names has the move {}; a move is a whole number of 32 bits", quoted(number));
            Ok((number.parse().map_err(|_| problem())?, printable(name.trim(), 60)))
        };
        let note = |(field, text): (&str, &str)| (field.into(), printable(text.trim(), MOST_ABOUT_WIDTH));
        Ok(Self {
            name,
            title: match one("title").trim() {
                "" => one("name").to_title_case(),
                title => printable(title, 60),
            },
            about: all("about")
                .take(MOST_ABOUT_LINES)
                .map(|line| printable(line.trim_end(), MOST_ABOUT_WIDTH))
                .collect(),
            notes: all("note").filter_map(|line| line.split_once(' ')).map(note).collect(),
            view,
            seats: whole("seats", 2..=MAX_SEATS)?,
            scale,
            most_moves: whole("most_moves", MOST_MOVES)?,
            has_secrets: one("has_secrets") != "false",
            options: all("option").map(RulesOption::parse).collect::<Result<_, _>>()?,
            move_names: all("move").map(move_name).collect::<Result<_, String>>()?,
        })
    }

    /// `options` are the rules' own. A run records the rules' `hash` and their range beside those, so runs that differ in
    /// either are never mixed.
    pub fn format(&self, mut options: Options, hash: &str) -> Format {
        options.extend([(RULES_HASH.into(), hash.into()), (SCORE_RANGE.into(), self.scale.range_text())]);
        let in_flight = (VIEW_BYTES_IN_FLIGHT / self.view.question_size(self.most_moves)).min(512);
        Format { options, ..Format::of_one_variant(self.seats, fair_seatings(self.seats), &[], in_flight) }
    }

    /// A move's name, or else its number.
    pub fn move_name(&self, chosen: i32) -> String {
        self.move_names.get(&chosen).filter(|name| !name.is_empty()).cloned().unwrap_or(chosen.to_string())
    }

    /// As in `0 (cooperate) and 1 (defect)`, or `1 to 7`.
    pub fn list_moves(&self, moves: impl Iterator<Item = i32>) -> String {
        let moves: Vec<i32> = moves.collect();
        let is_named =
            moves.len() <= MOVES_LISTED && moves.iter().all(|own| self.move_names.contains_key(own));
        let runs = moves.chunk_by(|a, b| moves.len() > MOVES_LISTED && a.checked_add(1) == Some(*b));
        let mut words: Vec<String> = Vec::from_iter(runs.map(|run| match run {
            [only] if is_named => format!("{only} ({})", self.move_name(*only)),
            [first, .., last] => format!("{first} to {last}"),
            _ => run[0].to_string(),
        }));
        if words.len() > MOVES_LISTED {
            words.splice(MOVES_LISTED.., [format!("others, {} in all", grouped(moves.len() as u64))]);
        }
        listed(&words, "and")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const NIM: &str =
        "name Nim\nview int pile;\nseats 2\nscore_range 0 1\nmost_moves 1024\nmove 1 one\nmove 2 two\n";

    #[test]
    fn legal_moves_are_listed_in_few_words() {
        let nim = Facts::parse(NIM).unwrap();
        assert_eq!(nim.list_moves(1..=2), "1 (one) and 2 (two)");
        assert_eq!(nim.list_moves(1..=3), "1, 2 and 3");
        assert_eq!(nim.list_moves((0..=100).chain([500])), "0 to 100 and 500");
        assert!(nim.list_moves((0..100).step_by(2)).ends_with("36, 38 and others, 50 in all"));
    }

    #[test]
    fn a_game_never_has_a_built_in_games_name() {
        assert_eq!(
            ["ConnectFour", "connect four", "Maze"].map(game_name),
            ["connect-four", "connect-four", "own-maze"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_facts_give_only_safe_text(
            lines in "((name|title|about|note a|view|seats|score_range|most_moves|move|option (int|str)) [-0-9a .;é\u{1b}]{0,8}\n){0,3}"
        ) {
            let texts = Facts::parse(&(lines + NIM)).map_or_else(
                |problem| vec![problem],
                |facts| [Vec::from_iter(facts.move_names.into_values().chain(facts.notes.into_values())), facts.about, vec![facts.name, facts.title]].concat(),
            );
            prop_assert!(!texts.concat().contains(char::is_control));
        }
    }
}
