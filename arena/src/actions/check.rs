//! Checks whether an entry would be accepted, and whether it behaves. It builds projects and starts workers.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use super::lookup::{Finder, Found, open_class};
use super::setup::{conditions, configure};
use super::{Error, Frontend, Result};
use crate::analysis::check::{Checked, Example, check_entry};
use crate::classroom::settings::{Setting, Settings};
use crate::entries::Entry;
use crate::games::Purpose;
use crate::report::command::Replays;
use crate::report::{notes, student};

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
    Ok(words.iter().map(move |word| check(word, &mut finder, settings.clone(), frontend)))
}

pub(super) fn check(
    word: &OsStr,
    finder: &mut Finder,
    mut settings: Settings,
    frontend: &dyn Frontend,
) -> Result<Findings> {
    let entry = match finder.plugin(word)? {
        Found::Plugin(entry) => entry,
        Found::Refused(out) if out.is_the_machines_doing() => return Err(Error::Failed(out.as_trouble())),
        Found::Refused(out) => return Ok(Findings::refused(&out.file, &out.reason)),
        Found::Nothing => finder.entries(&[word.to_owned()], &settings)?.1.remove(0),
    };
    let info = settings.game_or(entry.game())?;
    if let Some(reason) = entry.unfit_for(info) {
        return Ok(Findings::refused(entry.label(), &reason));
    }
    // Unless the user gives a seed, a check says the same every time.
    settings.seed.get_or_insert(Setting::from_flag("seed", vec!["1".to_owned()]));
    let game = configure(info, &settings, Purpose::Tournament)?;
    let conditions = conditions(info, &settings, frontend)?;
    let checked = check_entry(&*game, &entry, &conditions)?;
    frontend.note(&notes::on_prints([&entry], notes::PRINTED_LINES));
    let replays = |example: &Example| Replays::for_options(&*game, &example.options, &conditions);
    Ok(Findings::new(entry.label(), Some(&entry), &checked, &replays))
}
