//! Values as people type them. Each error has the cause and the cure.

use globset::{GlobBuilder, GlobMatcher};

use crate::games::{self, Info};
use crate::text::{listed, nearest, printable, quoted, whole};

/// How results are printed.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::cli) enum OutputFormat {
    #[default]
    Table,
    Json,
    Csv,
}

/// One of some words, in any letter case.
pub(in crate::cli) fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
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

pub(super) fn format(text: &str) -> Result<OutputFormat, String> {
    one_of(text, &[("table", OutputFormat::Table), ("json", OutputFormat::Json), ("csv", OutputFormat::Csv)])
}

pub(super) fn game(text: &str) -> Result<&'static Info, String> {
    one_of(text, &games::ALL.iter().map(|&game| (game.name, game)).collect::<Vec<_>>())
}

pub(super) fn switch(text: &str) -> Result<bool, String> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(format!("{} is neither true nor false; use one of them", quoted(text))),
    }
}

/// With a decimal point or a decimal comma, but not `1,000`, which could mean two things.
fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    let is_ambiguous =
        text.split_once(',').is_some_and(|(whole, places)| places.len() == 3 && !matches!(whole, "" | "0"));
    text.replace(',', ".").parse().ok().filter(|_| !is_ambiguous)
}

pub(super) fn points(text: &str) -> Result<f64, String> {
    let number = decimal(text.trim().trim_start_matches('±').trim_end_matches('%'));
    let number = number.filter(|points| (0.001..=50.0).contains(points));
    number.ok_or_else(|| format!("{} won't do; give from 0.001 to 50 points, as in 0.1", quoted(text)))
}

/// As in `1.5`, `2 s` or `250ms`.
pub(in crate::cli) fn seconds(text: &str) -> Result<f64, String> {
    let lower = text.trim().to_lowercase();
    let units = [("ms", 1e3), ("us", 1e6), ("µs", 1e6), ("s", 1.0), ("", 1.0)];
    let time =
        units.iter().find_map(|(unit, per_second)| Some(decimal(lower.strip_suffix(unit)?)? / per_second));
    let time = time.filter(|time| (1e-6..=86_400.0).contains(time));
    time.ok_or_else(|| {
        format!("{} won't do; give a time from 1us to 86400 seconds, as in 1.5 or 250ms", quoted(text))
    })
}

pub(super) fn mebibytes(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    match &lower[number.len()..] {
        "" | "m" | "mb" | "mib" => whole(number, 16..=1 << 20),
        "g" | "gb" | "gib" => whole(number, 1..=1 << 10).map(|gibibytes| gibibytes << 10),
        _ => Err(format!("{} won't do; give a number of MiB, as in 512", quoted(text))),
    }
}

pub(super) fn pattern(text: &str) -> Result<GlobMatcher, String> {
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
            assert_eq!(whole(text, 1..=u64::MAX), Ok(1_000_000), "{text}");
        }
        for text in ["", "0", "-1", "1,5", "1.000", "1e-1", "many"] {
            assert!(whole(text, 1..=u64::MAX).is_err(), "{text}");
        }
        assert_eq!(["0.25", "0,25", "250 MS", "0,250s"].map(seconds), [const { Ok(0.25) }; 4]);
        assert!(["1,000", "nan", "inf", "0"].map(seconds).iter().all(Result::is_err));
        assert_eq!(["2 GiB", "2048", "2048MB"].map(mebibytes), [const { Ok(2048) }; 3]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_printed_count_reads_back(count: u64) {
            prop_assert_eq!(whole(&grouped(count), 0..=u64::MAX), Ok(count));
        }

        #[test]
        fn any_text_gives_a_value_or_one_line(text in "[-0-9e.,_ a-zµ%±\\[{*\n]{0,12}") {
            let errors = [points(&text).err(), seconds(&text).err(), mebibytes(&text).err(), pattern(&text).err()];
            prop_assert!(errors.iter().flatten().all(|error| !error.contains('\n')));
        }
    }
}
