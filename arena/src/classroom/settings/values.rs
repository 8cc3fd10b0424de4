//! The types of the settings, and how each is read as people type it. An error gives the cause and the fix.
//! It reads the system's time zone, and touches nothing else.

use std::path::PathBuf;
use std::time::Duration;

use globset::{GlobBuilder, GlobMatcher};
use serde::{Deserialize, Serialize};

use crate::classroom::deadline::{Deadline, machine_zone};
use crate::engine::{GameId, Seed};
use crate::games::{self, Info, Scale};
use crate::runtimes::{self, Language};
use crate::text::{decimal, listed, nearest, printable, quoted, truth, whole_number};
use crate::tournament::Shard;

/// How a value is joined to its flag.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) enum FlagStyle {
    /// As in `--games 5`.
    #[default]
    Separate,
    /// As in `--sparring`, or `--sparring=false`.
    Switch,
    /// As in `--exclude=a --exclude=b`.
    Repeated,
}

pub(crate) trait FromText: Sized {
    const STYLE: FlagStyle = FlagStyle::Separate;

    fn from_text(text: &str) -> Result<Self, String>;

    /// Reads a list in the file, or a flag that was given several times.
    fn from_words(words: &[String]) -> Result<Self, String> {
        Self::from_text(&words.join(","))
    }

    /// Reads a line of the class's file, which must mean the same for every user.
    fn from_class_file(words: &[String]) -> Result<Self, String> {
        Self::from_words(words)
    }
}

/// The word `none` turns a setting off.
impl<T: FromText> FromText for Option<T> {
    fn from_text(text: &str) -> Result<Self, String> {
        (!text.trim().eq_ignore_ascii_case("none")).then(|| T::from_text(text)).transpose()
    }

    fn from_class_file(words: &[String]) -> Result<Self, String> {
        match Self::from_words(words) {
            Ok(None) => Ok(None),
            _ => T::from_class_file(words).map(Some),
        }
    }
}

/// The choice whose word was typed, in any letter case.
pub(crate) fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text.trim()));
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
        match nearest(text, words.iter().copied()) {
            Some(meant) => format!("{} is not known; did you mean {meant}?", quoted(text)),
            None if words.len() > 12 => format!("{} is not known; use one from the list", quoted(text)),
            None => format!("{} is not known; use {}", quoted(text), listed(&words, "or")),
        }
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum OutputFormat {
    #[default]
    Table,
    Json,
    Csv,
}

impl FromText for OutputFormat {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &[("table", Self::Table), ("json", Self::Json), ("csv", Self::Csv)])
    }
}

/// Whether classmates can read an entry that was submitted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Openness {
    Open,
    Closed,
}

impl FromText for Openness {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &[("open", Self::Open), ("closed", Self::Closed)])
    }
}

/// What students see of each other on the class server.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Leaderboard {
    Names,
    #[default]
    Aliases,
    Hidden,
}

impl Leaderboard {
    const WORDS: [(&str, Self); 3] =
        [("names", Self::Names), ("aliases", Self::Aliases), ("hidden", Self::Hidden)];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

impl FromText for Leaderboard {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &Self::WORDS)
    }
}

/// At least one language, each once, in the order in which they were typed.
#[derive(Clone)]
pub(crate) struct Languages(pub Vec<&'static Language>);

impl FromText for Languages {
    fn from_text(text: &str) -> Result<Self, String> {
        let words =
            text.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|word| !word.is_empty());
        let mut languages: Vec<&'static Language> = Vec::new();
        for word in words {
            let language = <&Language>::from_text(word)?;
            languages.extend(languages.iter().all(|own| own.name != language.name).then_some(language));
        }
        if languages.is_empty() {
            return Err("it names no language; write them as in python, java".into());
        }
        Ok(Self(languages))
    }
}

#[derive(Clone)]
pub(crate) enum GameChoice {
    Builtin(&'static Info),
    /// The file of a teacher's own.
    Rules(PathBuf),
}

impl FromText for GameChoice {
    fn from_text(text: &str) -> Result<Self, String> {
        // No game's name has either of these.
        if text.contains(['.', '/']) {
            return Ok(Self::Rules(text.into()));
        }
        let names: Vec<_> = games::all().into_iter().map(|game| (game.name, game)).collect();
        one_of(text, &names).map(Self::Builtin).map_err(|problem| match problem.ends_with('?') {
            true => problem,
            false => problem + ", or a file of rules such as rules.py",
        })
    }
}

/// An option of a game and its value, as in `pile=15`.
#[derive(Clone)]
pub(crate) struct Assignment(pub String, pub String);

impl FromText for Assignment {
    fn from_text(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, value) = parts
            .ok_or_else(|| format!("{} won't do; write it as NAME=VALUE, as in pile=15", quoted(text)))?;
        Ok(Self(printable(name.trim(), 100), value.trim().to_owned()))
    }
}

impl FromText for Seed {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl FromText for GameId {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl FromText for Shard {
    fn from_text(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl FromText for &'static Language {
    fn from_text(text: &str) -> Result<Self, String> {
        one_of(text, &runtimes::languages().map(|language| (language.name, language)).collect::<Vec<_>>())
    }
}

impl FromText for Deadline {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::parse(text, &jiff::tz::TimeZone::system())
    }

    fn from_class_file(words: &[String]) -> Result<Self, String> {
        Self::parse(&words.join(","), &machine_zone())
    }
}

impl FromText for bool {
    const STYLE: FlagStyle = FlagStyle::Switch;

    fn from_text(text: &str) -> Result<Self, String> {
        truth(text).ok_or_else(|| format!("{} is neither true nor false; use one of them", quoted(text)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Count<const LEAST: u64, const MOST: u64>(pub u64);

pub(crate) type Games = Count<1, 1_000_000_000_000>;
pub(crate) type Jobs = Count<1, 256>;
pub(crate) type Entries = Count<1, 2000>;
pub(crate) type Crashes = Count<0, 10_000>;

impl<const LEAST: u64, const MOST: u64> FromText for Count<LEAST, MOST> {
    fn from_text(text: &str) -> Result<Self, String> {
        whole_number(text, LEAST..=MOST).map(Self)
    }
}

/// A precision as it was typed. What it may be depends on the game's scale.
#[derive(Clone)]
pub(crate) struct Points(String);

impl FromText for Points {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(Self(text.to_owned()))
    }
}

impl Points {
    /// Where seats get points, a number with a percent sign is that much of their range.
    pub fn on(&self, scale: Scale) -> Result<f64, String> {
        let text = self.0.trim().trim_start_matches('±');
        let points = match text.strip_suffix('%') {
            Some(percent) => decimal(percent).map(|percent| scale.points_in(percent)),
            None => decimal(text),
        };
        let [least, example, half] = [0.001, 0.1, 50.0].map(|percent| scale.points_in(percent));
        // A precision that suits a percentage mustn't fail for a game whose scores go from 0 to 1.
        let most = half.max(50.0);
        points.filter(|points| (least..=most).contains(points)).ok_or_else(|| {
            format!("{} won't do; give from {least} to {most} points, as in {example}", quoted(&self.0))
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Seconds(pub f64);

impl FromText for Seconds {
    fn from_text(text: &str) -> Result<Self, String> {
        seconds(text).map(Self)
    }
}

impl Seconds {
    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

/// A time that may also be 0.
#[derive(Clone, Copy)]
pub(crate) struct Pause(pub Duration);

impl FromText for Pause {
    fn from_text(text: &str) -> Result<Self, String> {
        if text.parse() == Ok(0.0) {
            return Ok(Self(Duration::ZERO));
        }
        Ok(Self(Seconds::from_text(text)?.duration()))
    }
}

/// Reads a time such as `1.5`, `2 s` or `250ms`.
fn seconds(text: &str) -> Result<f64, String> {
    let lower = text.trim().to_lowercase();
    let units = [("ms", 1e3), ("us", 1e6), ("µs", 1e6), ("s", 1.0), ("", 1.0)];
    let time =
        units.iter().find_map(|(unit, per_second)| Some(decimal(lower.strip_suffix(unit)?)? / per_second));
    let time = time.filter(|time| (1e-6..=86_400.0).contains(time));
    time.ok_or_else(|| {
        format!("{} won't do; give a time from 1us to 86400 seconds, as in 1.5 or 250ms", quoted(text))
    })
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mebibytes(pub u64);

impl FromText for Mebibytes {
    fn from_text(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let number = lower.trim_end_matches(char::is_alphabetic);
        match &lower[number.len()..] {
            "" | "m" | "mb" | "mib" => whole_number(number, 16..=1 << 20).map(Self),
            "g" | "gb" | "gib" => whole_number(number, 1..=1 << 10).map(|gibibytes| Self(gibibytes << 10)),
            _ => Err(format!("{} won't do; give a number of MiB, as in 512", quoted(text))),
        }
    }
}

impl FromText for Vec<GlobMatcher> {
    const STYLE: FlagStyle = FlagStyle::Repeated;

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(vec![pattern(text)?])
    }

    fn from_words(words: &[String]) -> Result<Self, String> {
        words.iter().map(|word| pattern(word)).collect()
    }
}

fn pattern(text: &str) -> Result<GlobMatcher, String> {
    match GlobBuilder::new(text).case_insensitive(true).build() {
        Ok(_) if text.len() > 1024 => Err("the pattern is too long; give at most 1,024 bytes".into()),
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(format!(
            "{} is no glob ({}); put \\ before a bracket that is part of a name",
            quoted(text),
            printable(&error.kind().to_string(), 100)
        )),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::grouped;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for text in ["1000000", " 1,000,000 ", "1_000_000", "1 000 000", "1e6"] {
            assert_eq!(whole_number(text, 1..=u64::MAX), Ok(1_000_000), "{text}");
        }
        for text in ["", "0", "-1", "1,5", "1.000", "1e-1", "many"] {
            assert!(whole_number(text, 1..=u64::MAX).is_err(), "{text}");
        }
        assert_eq!(["0.25", "0,25", "250 MS", "0,250s"].map(seconds), [const { Ok(0.25) }; 4]);
        assert!(["1,000", "nan", "inf", "0"].map(seconds).iter().all(Result::is_err));
        assert_eq!(["2 GiB", "2048", "2048MB"].map(Mebibytes::from_text), [const { Ok(Mebibytes(2048)) }; 3]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_printed_count_reads_back(count: u64) {
            prop_assert_eq!(whole_number(&grouped(count), 0..=u64::MAX), Ok(count));
        }

        #[test]
        fn any_text_gives_a_value_or_one_line(text in "[-0-9e.,_ a-zµ%±\\[{*\n]{0,12}") {
            let errors = [Points::from_text(&text).err(), seconds(&text).err(), Mebibytes::from_text(&text).err(), pattern(&text).err()];
            prop_assert!(errors.iter().flatten().all(|error| !error.contains('\n')));
        }
    }
}
