//! `arena.toml`, as people really type and save it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::keys::{self, Group, Key};
use crate::entries::trusted_in;
use crate::linux::staged::folder_of;
use crate::text::{decoded, nearest, plain, printable, quoted};

const MAX_BYTES: u64 = 64 << 10;

/// One `key = value` of the file.
#[derive(Debug, PartialEq)]
pub(super) struct Line {
    pub number: usize,
    pub name: &'static str,
    pub values: Vec<String>,
}

pub(super) enum Found {
    Nothing,
    /// Anyone can write to a class folder, so another account's file doesn't count.
    Untrusted,
    Lines(Vec<Line>),
}

/// An error is a clause that follows the file's name.
pub(super) fn read(path: &Path) -> Result<Found, String> {
    let unreadable = |error: io::Error| format!("can't be read ({}); mend that, or remove it", plain(&error));
    let trusted = trusted_in(folder_of(path));
    match fs::symlink_metadata(path) {
        Err(_) => return Ok(Found::Nothing),
        Ok(found) if !trusted.contains(&found.uid()) => return Ok(Found::Untrusted),
        Ok(_) => {}
    }
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY)
        .open(path)
        .map_err(unreadable)?;
    let opened = file.metadata().map_err(unreadable)?;
    if !trusted.contains(&opened.uid()) {
        return Ok(Found::Untrusted);
    }
    if !opened.is_file() || opened.len() > MAX_BYTES {
        return Err(format!("is no text file of at most {} KiB; replace it, or remove it", MAX_BYTES >> 10));
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    parse(&decoded(&bytes)).map(Found::Lines).map_err(|(line, problem)| format!("line {line}: {problem}"))
}

fn parse(text: &str) -> Result<Vec<Line>, (usize, String)> {
    let text = text.lines().map(mended).collect::<Vec<_>>().join("\n");
    let line_at = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let table = DeTable::parse(&text).map_err(|error| {
        let problem = match error.message() {
            "duplicate key" => "this key is set twice; keep one".to_owned(),
            message => format!("{}; write each line as key = \"value\"", printable(message, 100)),
        };
        (line_at(error.span().map_or(0, |span| span.start)), problem)
    })?;
    let mut pairs: Vec<_> = table.get_ref().iter().collect();
    pairs.sort_by_key(|(key, _)| key.span().start);

    let mut lines: Vec<Line> = Vec::new();
    for (typed, value) in pairs {
        let number = line_at(typed.span().start);
        let values = match value.get_ref() {
            DeValue::Table(_) => Err("the file has no [sections]; remove this line".to_owned()),
            DeValue::Array(items) => items.iter().map(|item| scalar(item.get_ref())).collect(),
            single => scalar(single).map(|value| vec![value]),
        };
        let (values, key) = values
            .and_then(|values| Ok((values, known(typed.get_ref())?)))
            .map_err(|problem| (number, problem))?;
        if let Some(earlier) = lines.iter().find(|line| line.name == key.name) {
            return Err((
                number,
                format!("{} is already set in line {}; keep one", key.name, earlier.number),
            ));
        }
        lines.push(Line { number, name: key.name, values });
    }
    Ok(lines)
}

/// Makes TOML of a line that has typographic quotes or spaces, or a value without quotes.
fn mended(line: &str) -> String {
    if DeTable::parse(line).is_ok() {
        return line.to_owned();
    }
    let line = line.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'").replace(char::is_whitespace, " ");
    let Some((key, value)) = line.split_once('=').filter(|(key, _)| !key.contains(['#', '"', '\''])) else {
        return line;
    };
    let bare = value.split('#').next().unwrap_or_default().trim();
    let key = key.trim().replace(' ', "-");
    if bare.is_empty() || bare.contains(['"', '\'', '[']) {
        format!("{key} ={value}")
    } else {
        format!("{key} = '{bare}'")
    }
}

fn scalar(value: &DeValue<'_>) -> Result<String, String> {
    match value {
        DeValue::String(text) => Ok(text.trim().to_owned()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Datetime(time) => Ok(time.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => {
            Err("a list can hold only words and numbers; flatten it".into())
        }
    }
}

fn known(typed: &str) -> Result<Key, String> {
    let name = typed.trim().trim_start_matches('-').to_lowercase().replace(['_', ' '], "-");
    let is_allowed = |key: &Key| !matches!(key.group, Group::Seed | Group::Isolation);
    match keys::all().find(|key| key.name == name) {
        Some(key) if is_allowed(&key) => Ok(key),
        found
            if found.is_some()
                || ["out", "resume", "shard", "roster", "like", "snapshot"].contains(&&*name) =>
        {
            Err(format!("a shared file can't set {name}; remove the line, and give --{name} as a flag"))
        }
        _ => Err(match nearest(&name, keys::all().filter(is_allowed).map(|key| key.name)) {
            Some(meant) => format!("unknown key {}; did you mean {meant}?", quoted(typed)),
            None => format!("unknown key {}; the keys are the flags of arena help tournament", quoted(typed)),
        }),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn typing_habits_give_the_same_settings() {
        let expected = [("max-per-author", "3"), ("rule", "fixed,random")];
        for text in [
            "max-per-author = 3\nrule = \"fixed,random\"",
            "  MAX_PER_AUTHOR=\"3\"  # why\r\n\r\nRule = ['fixed', 'random']\r\n",
            "max per author = 3\n--rule\u{a0}= fixed,random # all = none",
            "max-per-author = “3”\nrule = [\n  \"fixed\",\n  \"random\",\n]",
        ] {
            let lines = parse(text).unwrap();
            let found: Vec<_> = lines.iter().map(|line| (line.name, line.values.join(","))).collect();
            assert_eq!(found, expected.map(|(name, value)| (name, value.to_owned())), "{text}");
        }
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, expected) in [
            ("bulets = 3", "did you mean bullets?"),
            ("seed = 3", "give --seed as a flag"),
            ("no_confinement = true", "can't set no-confinement"),
            ("Games = 2", "already set in line 1"),
            ("games = 2", "set twice"),
            ("[truel]", "no [sections]"),
            ("rule: fixed", "key = \"value\""),
        ] {
            let (line, problem) = parse(&format!("games = 1\n\n{text}\n")).unwrap_err();
            assert!(line == 3 && problem.contains(expected), "{text}: line {line}: {problem}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_gives_settings_or_one_line(text in "(games|rule|[ =\"'#,.\\[\\]{}\n1é“\u{1b}]){0,20}") {
            if let Err((_, problem)) = parse(&text) {
                prop_assert!(!problem.contains(char::is_control));
            }
        }
    }
}
