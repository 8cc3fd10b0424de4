//! Checks whether an entry would be accepted, and whether it or a teacher's rules behave. It builds projects and starts workers.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use super::lookup::{Finder, Found, open_class};
use super::setup::{conditions, configure};
use super::{Error, Frontend, Result};
use crate::analysis::check::{Checked, Example, check_entry};
use crate::analysis::check_rules::{CheckedRules, check_rules};
use crate::classroom::settings::{Setting, Settings};
use crate::engine::custom::Rules;
use crate::engine::{AnyGame, Conditions};
use crate::entries::{Entry, RulesFile};
use crate::games::{Info, Purpose};
use crate::report::command::Replays;
use crate::report::{self, notes, student};

/// What a check found, in words and as JSON.
pub(crate) struct Findings {
    /// The entry, if it passes.
    pub passed: Option<Entry>,
    pub lines: Vec<String>,
    pub json: serde_json::Value,
}

impl Findings {
    fn new(file: &str, entry: Option<&Entry>, checked: &Checked, replays: student::ReplaysFor<'_>) -> Self {
        Self {
            passed: entry.filter(|_| checked.passes()).cloned(),
            lines: student::findings(file, checked, replays),
            json: student::findings_json(file, checked, replays),
        }
    }

    /// Its cells under the columns `file`, `passes` and `findings`.
    pub fn row(&self) -> Vec<String> {
        let findings = self.json["findings"].as_array().into_iter().flatten();
        let findings: Vec<&str> = findings.filter_map(|finding| finding["what"].as_str()).collect();
        let file = self.json["file"].as_str().unwrap_or_default();
        vec![file.to_owned(), self.passed.is_some().to_string(), findings.join(" / ")]
    }

    fn refused(file: &str, reason: &str) -> Self {
        Self::new(file, None, &Checked::refused(reason), &|_| Replays::default())
    }
}

/// Checks each word's entry under its class's settings. Each is checked only when the iterator reaches it.
pub(crate) fn check_all(
    words: &[OsString],
    class: Option<PathBuf>,
    mut settings: Settings,
    frontend: &dyn Frontend,
) -> Result<impl Iterator<Item = Result<Findings>>> {
    let mut finder = Finder::new(open_class(class, words, &mut settings, frontend)?, &settings)?;
    frontend.note(settings.file_note().as_slice());
    Ok(words.iter().map(move |word| match finder.plugin(word)? {
        Found::Plugin(entry) if entry.is_rules() || has_rules_too(&entry, &settings) => {
            check_rules_in(&entry, settings.clone(), frontend)
        }
        found => check_found(found, word, &mut finder, settings.clone(), frontend),
    }))
}

/// Rules in Python may have a strategy beside them. They are what is meant, unless some other game is set.
fn has_rules_too(entry: &Entry, settings: &Settings) -> bool {
    let Some(file) = entry.file().and_then(|file| RulesFile::of(file).ok()) else { return false };
    let is_set = settings
        .rules_path()
        .is_some_and(|path| RulesFile::read(&path).is_ok_and(|set| set.hash == file.hash));
    is_set || settings.game.is_none() && Rules::load(file, settings.confines().unwrap_or(true)).is_ok()
}

/// Unless the user gives a seed, a check says the same every time.
fn fix_seed(settings: &mut Settings) {
    settings.seed.get_or_insert(Setting::from_flag("seed", vec!["1".to_owned()]));
}

/// `entry` was read like any other, and has turned out to be a teacher's rules.
fn check_rules_in(entry: &Entry, mut settings: Settings, frontend: &dyn Frontend) -> Result<Findings> {
    let findings =
        |checked: &Checked| Findings::new(entry.label(), Some(entry), checked, &|_| Replays::default());
    let file = RulesFile::of(entry.file().expect("rules are a file")).map_err(Error::Failed)?;
    let rules = match Rules::load(file, settings.confines()?) {
        Ok(rules) => rules,
        Err(trouble) => return Ok(findings(&CheckedRules::failed(trouble)?.checked)),
    };
    fix_seed(&mut settings);
    let configured = settings.configure(rules.info, |options| rules.configure(options))?;
    let checked = check_rules(&configured, &conditions(rules.info, &settings, frontend)?)?;
    let printer = Entry { prints: rules.prints().clone(), ..entry.clone() };
    frontend.note(&notes::on_prints([&printer], notes::PRINTED_LINES));
    let mut findings = findings(&checked.checked);
    if checked.checked.passes() {
        findings.lines.extend(report::rules::summary(&configured, &checked));
        findings.json["seats"] = serde_json::to_value(&checked.seats)?;
    }
    Ok(findings)
}

pub(super) fn check(
    word: &OsStr,
    finder: &mut Finder,
    settings: Settings,
    frontend: &dyn Frontend,
) -> Result<Findings> {
    check_found(finder.plugin(word)?, word, finder, settings, frontend)
}

fn check_found(
    found: Found,
    word: &OsStr,
    finder: &mut Finder,
    settings: Settings,
    frontend: &dyn Frontend,
) -> Result<Findings> {
    let entry = match found {
        Found::Plugin(entry) => entry,
        Found::Refused(out) if out.is_the_machines_doing() => return Err(Error::Failed(out.as_trouble())),
        Found::Refused(out) => return Ok(Findings::refused(&out.file, &out.reason)),
        Found::Nothing => finder.entries(&[word.to_owned()], &settings)?.1.remove(0),
    };
    let info = settings.game_or(entry.game())?;
    if let Some(reason) = entry.unfit_for(info) {
        return Ok(Findings::refused(entry.label(), &reason));
    }
    let Examined { checked, game, conditions } = examine(&entry, info, settings, frontend)?;
    frontend.note(&notes::on_prints([&entry], notes::PRINTED_LINES));
    let replays = |example: &Example| Replays::for_options(&*game, &example.options, &conditions);
    Ok(Findings::new(entry.label(), Some(&entry), &checked, &replays))
}

/// What a check found, and what its games were played under.
pub(super) struct Examined {
    pub checked: Checked,
    pub game: Box<dyn AnyGame>,
    pub conditions: Conditions,
}

/// `entry` is fit for this game.
pub(super) fn examine(
    entry: &Entry,
    info: &'static Info,
    mut settings: Settings,
    frontend: &dyn Frontend,
) -> Result<Examined> {
    fix_seed(&mut settings);
    let game = configure(info, &settings, Purpose::Tournament)?;
    let conditions = conditions(info, &settings, frontend)?;
    Ok(Examined { checked: check_entry(&*game, entry, &conditions)?, game, conditions })
}
