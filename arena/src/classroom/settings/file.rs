//! Reads a class's `arena.toml` from the disk, as people really type and save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use toml::de::DeValue;

use super::merged::{SET, Settings};
use super::setting::{BadSetting, Written};
use super::values::{Assignment, FromText, GameChoice};
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::submission::{TrustedFile, is_folder_owners, open_if_trusted};
use crate::classroom::typed_toml::{normal_key, pairs, repaired, scalar};
use crate::linux::staged::folder_of;
use crate::text::{decoded, io_reason, nearest, printable, quoted, shown};

const MAX_BYTES: u64 = 64 << 10;
/// A file that the class shares mustn't choose the dice, weaken the isolation, or name a path or a shard.
const FLAGS_ONLY: &str = "seed in-process debug no-confinement out resume shard roster like snapshot";

/// One `key = value` of the file.
#[derive(Debug, PartialEq)]
struct Line {
    number: usize,
    name: String,
    values: Vec<String>,
}

impl Settings {
    /// Takes whatever isn't set from a folder's `arena.toml`. If that file doesn't count, it returns a warning.
    pub fn add_defaults_of(&mut self, folder: &Path) -> Result<Option<String>, BadSetting> {
        let path = folder.join(SETTINGS_FILE);
        let file = shown(&path);
        let bad = |problem: String| BadSetting { message: format!("{file} {problem}"), is_from_file: true };
        let text = match open_if_trusted(&path).map_err(|error| bad(unreadable(error)))? {
            TrustedFile::Missing => return Ok(None),
            TrustedFile::Untrusted => {
                return ignored(&file, "it belongs neither to you nor to the folder's owner");
            }
            TrustedFile::Open(opened) => read(opened).map_err(bad)?,
        };
        self.add_defaults_in(folder, text)
    }

    /// The same for a text that the folder's `arena.toml` has had.
    pub fn add_defaults_in(&mut self, folder: &Path, text: String) -> Result<Option<String>, BadSetting> {
        let path = folder.join(SETTINGS_FILE);
        let file = shown(&path);
        let lines = parse(&text).map_err(|(number, problem)| BadSetting {
            message: format!("{file} line {number}: {problem}"),
            is_from_file: true,
        })?;
        if self.file.is_some() {
            return ignored(&file, "only the first counts");
        }
        let written = lines.into_iter().map(|Line { number, name, mut values }| {
            if let Some(rules) = rules_in(&name, &values) {
                values = vec![folder.join(rules).to_string_lossy().into()];
            }
            let place = format!("{file} line {number}: {name}");
            (name, Written { words: values, place, is_from_file: true, ..Written::default() })
        });
        let mut defaults = Self::from_written(written.collect());
        let obstacle = defaults.rules_path().and_then(|rules| check_rules(&path, &rules).err());
        defaults.game.iter_mut().zip(obstacle).for_each(|(game, problem)| game.refuse(problem));
        self.fall_back_on(defaults);
        (self.file, self.file_text) = (Some(file), text);
        Ok(None)
    }
}

fn ignored(file: &str, reason: &str) -> Result<Option<String>, BadSetting> {
    Ok(Some(format!("{file} is ignored, since {reason}")))
}

/// The file of rules that a line names, from the class folder.
fn rules_in(name: &str, values: &[String]) -> Option<PathBuf> {
    match GameChoice::from_words(values) {
        Ok(GameChoice::Rules(path)) if name == "game" => Some(path),
        _ => None,
    }
}

/// Rules decide every mark, and any student can put a file of their name in the folder.
fn check_rules(settings_file: &Path, rules: &Path) -> Result<(), String> {
    let name = shown(rules);
    if !is_folder_owners(settings_file, folder_of(settings_file)) {
        Err(format!("only the folder's owner can name rules here; to play yours, give --game {name}"))
    } else if let Err(error) = rules.metadata() {
        Err(format!(
            "can't read the rules {name} ({}); put them there, where all can read them",
            io_reason(&error)
        ))
    } else if !is_folder_owners(rules, folder_of(settings_file)) {
        Err(format!("{name} doesn't belong to the folder's owner, who must put a copy of their own there"))
    } else {
        Ok(())
    }
}

fn unreadable(error: io::Error) -> String {
    format!("can't be read ({}); fix that, or remove it", io_reason(&error))
}

/// An error is a clause that follows the file's name.
fn read(file: File) -> Result<String, String> {
    let metadata = file.metadata().map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(format!("is no text file of at most {} KiB; replace it, or remove it", MAX_BYTES >> 10));
    }
    let mut bytes = Vec::new();
    file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(decoded(&bytes))
}

/// An error has the number of its line.
fn parse(text: &str) -> Result<Vec<Line>, (usize, String)> {
    let text = repaired(text);
    let mut lines: Vec<Line> = Vec::new();
    let pairs = pairs(&text)?;
    let names_rules =
        |key: &str, value| rules_in(&normal_key(key), &words(value).unwrap_or_default()).is_some();
    let has_rules = pairs.iter().any(|(_, key, value)| names_rules(key, value));
    for (number, key, value) in &pairs {
        for (name, values) in settings_in(key, value, has_rules).map_err(|problem| (*number, problem))? {
            if let Some(earlier) = lines.iter().find(|line| line.name == name) {
                return Err((*number, format!("{name} is already set in line {}; keep one", earlier.number)));
            }
            lines.push(Line { number: *number, name, values });
        }
    }
    Ok(lines)
}

fn words(value: &DeValue<'_>) -> Result<Vec<String>, String> {
    match value {
        DeValue::Table(_) => Err("the file has no [sections]; remove this line".to_owned()),
        DeValue::Array(items) => items.iter().map(|item| scalar(item.get_ref())).collect(),
        single => scalar(single).map(|value| vec![value]),
    }
}

/// The name and the words of each setting that a key gives. The options of a teacher's rules are under `set`, or else are
/// keys that no setting has.
fn settings_in(
    key: &str,
    value: &DeValue<'_>,
    has_rules: bool,
) -> Result<Vec<(String, Vec<String>)>, String> {
    let option = |name: &str, words| (format!("{SET}{}", printable(&normal_key(name), 100)), words);
    let name = normal_key(key);
    match value {
        DeValue::Table(table) if name == "set" => {
            table.iter().map(|(name, value)| Ok(option(name.get_ref(), words(value.get_ref())?))).collect()
        }
        _ if name == "set" => {
            let assigned = |text: &String| {
                Assignment::from_text(text).map(|Assignment(name, value)| option(&name, vec![value]))
            };
            words(value)?.iter().map(assigned).collect()
        }
        _ => {
            let words = words(value)?;
            let is_flag = FLAGS_ONLY.split(' ').any(|flag| flag == name);
            match setting_name(key) {
                Err(_) if has_rules && !is_flag => Ok(vec![option(name.trim_start_matches("set-"), words)]),
                found => Ok(vec![(found?, words)]),
            }
        }
    }
}

fn setting_name(key: &str) -> Result<String, String> {
    let name = normal_key(key);
    if FLAGS_ONLY.split(' ').any(|flag| flag == name) {
        return Err(format!("a shared file can't set {name}; remove the line, and give --{name} as a flag"));
    }
    let mut allowed = Settings::names();
    allowed.retain(|name| FLAGS_ONLY.split(' ').all(|flag| flag != name));
    if allowed.contains(&name) {
        return Ok(name);
    }
    Err(match nearest(&name, allowed.iter().map(String::as_str)) {
        Some(meant) => format!("unknown key {}; did you mean {meant}?", quoted(key)),
        None => format!("unknown key {}; the keys are the flags of arena help tournament", quoted(key)),
    })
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
            let found: Vec<_> =
                lines.iter().map(|line| (line.name.as_str(), line.values.join(","))).collect();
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
