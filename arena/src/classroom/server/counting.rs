//! Decides which of a student's submissions count, and makes the class folder and its ledger say so.
//!
//! Both follow from the versions and the deadlines alone. So an extension, a new deadline or a start after a crash needs
//! only the same step again.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::saving::{save, sync_folder};
use super::version::{Kind, Status, Version, VersionFiles};
use crate::classroom::class_record::Upload;
use crate::classroom::deadline::Deadline;
use crate::classroom::layout::{LEDGER_FILE, SERVER_FOLDER};
use crate::classroom::login::{Login, for_file_name};
use crate::classroom::submission::hash_of;
use crate::classroom::submission::ledger::{Content, LEDGER_FORMAT, Ledger, Line};
use crate::entries::digest;
use crate::linux::staged::Staged;
use crate::runtimes::tools::io_message;
use crate::text::shown;

/// The submissions that stand for a student.
#[derive(Default)]
pub(crate) struct Counted<'a> {
    pub on_time: Option<&'a Version>,
    /// It never takes the place of one that was on time. The marks take the better of the two.
    pub late: Option<&'a Version>,
    /// If they have neither: the last that was refused, which says why they get no mark.
    refused: Option<&'a Version>,
}

impl Counted<'_> {
    pub fn has(&self, version: &Version) -> bool {
        [self.on_time, self.late].into_iter().flatten().any(|own| own.number == version.number)
    }
}

/// `versions` go from the oldest to the newest, and `deadline` is their student's own.
pub(crate) fn counted<'a>(versions: &'a [Version], deadline: Option<&Deadline>) -> Counted<'a> {
    let hash = |version: &'a Version| version.plugin.as_ref().map(|plugin| &plugin.sha256);
    let mut counted = Counted::default();
    for version in versions.iter().filter(|version| version.is(Kind::Submission, Status::Accepted)) {
        if deadline.is_none_or(|deadline| !deadline.is_before(version.arrived)) {
            counted.on_time = Some(version);
        } else if counted.on_time.is_some_and(|own| hash(own) == hash(version)) {
            counted.late = None;
        } else if counted.late.is_none_or(|own| hash(own) != hash(version)) {
            // The same entry again would only cost more days.
            counted.late = Some(version);
        }
    }
    let refused = versions.iter().rfind(|version| version.is(Kind::Submission, Status::Refused));
    counted.refused = refused.filter(|_| counted.on_time.or(counted.late).is_none());
    counted
}

/// All that one student has handed in.
pub(crate) struct Handins<'a> {
    pub login: &'a Login,
    pub name_on_disk: &'a str,
    pub folder: &'a Path,
    pub counted: Counted<'a>,
    /// Their deadline, if it is later than the class's.
    pub extension: Option<Timestamp>,
}

impl Handins<'_> {
    /// Their lines of the ledger, each with where its plugin is kept.
    pub fn lines(&self) -> impl Iterator<Item = (Line, PathBuf)> {
        let Counted { on_time, late, refused } = self.counted;
        [(on_time, ""), (late, "+late"), (refused, "")].into_iter().filter_map(|(version, suffix)| {
            let version = version?;
            let (own_name, content) = match &version.plugin {
                Some(plugin) => (&plugin.file, Content::Sha256(plugin.sha256.clone())),
                None => (&version.file, Content::Problem(version.message.clone())),
            };
            let extension = for_file_name(own_name.rsplit('.').next().unwrap_or_default());
            let line = Line {
                file: format!("{}{suffix}.{extension:.10}", self.name_on_disk),
                content,
                upload: Upload {
                    login: self.login.clone(),
                    time: Some(version.arrived),
                    marked_late: false,
                    extension: self.extension,
                },
                from: format!("{SERVER_FOLDER}/{}", version.id),
                number: None,
                replaced: false,
            };
            Some((line, VersionFiles { folder: self.folder.to_owned(), id: version.id.clone() }.plugin()))
        })
    }
}

/// The entries in a class folder, and its ledger.
pub(crate) struct ClassFiles {
    folder: PathBuf,
    /// Whether the files are known to be as the ledger says. They aren't at the start, or after a failure.
    is_sound: bool,
}

impl ClassFiles {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, is_sound: false }
    }

    /// Makes `wanted` the server's lines, and returns all the current ones, which include those of `collect`. An error has
    /// the cause and the fix.
    pub fn update(&mut self, wanted: Vec<(Line, PathBuf)>) -> Result<Vec<Line>, String> {
        let was_sound = std::mem::take(&mut self.is_sound);
        let mut ledger = Ledger::open(&self.folder)?.unwrap_or_default();
        let is_ours = |line: &Line| line.from.starts_with(&format!("{SERVER_FOLDER}/"));
        let (mut old, others): (Vec<Line>, _) = ledger.files.into_iter().partition(is_ours);
        old.retain(|line| !line.replaced || !was_sound);
        ledger.files = others;
        ledger.files.extend(wanted.iter().map(|(line, _)| line.clone()));
        let current = ledger.files.iter().filter(|line| !line.replaced).cloned().collect();
        if !was_sound || !old.iter().eq(wanted.iter().map(|(line, _)| line)) {
            let staged = self.stage(&wanted, if was_sound { &old } else { &[] })?;
            let kept: HashMap<&str, &Content> = wanted
                .iter()
                .filter(|(line, _)| line.sha256().is_some())
                .map(|(line, _)| (&*line.file, &line.content))
                .collect();
            old.retain(|line| line.sha256().is_some() && kept.get(&*line.file) != Some(&&line.content));
            // The old lines stay for now, so that after a crash no file is without its line.
            ledger.files.extend(old.iter().map(|line| Line { replaced: true, ..line.clone() }));
            ledger.format = LEDGER_FORMAT;
            let failed = |error| io_message("write to", &self.folder, &error);
            let text = serde_json::to_vec_pretty(&ledger).map_err(|error| failed(error.into()))?;
            save(&self.folder.join(LEDGER_FILE), &text).map_err(failed)?;
            staged.into_iter().try_for_each(Staged::commit).map_err(failed)?;
            let gone: HashSet<&str> =
                old.iter().map(|line| &*line.file).filter(|file| !kept.contains_key(file)).collect();
            let mut gone = gone.into_iter().map(|file| self.folder.join(file)).filter(|path| path.exists());
            gone.try_for_each(fs::remove_file).map_err(failed)?;
            sync_folder(&self.folder).map_err(failed)?;
        }
        self.is_sound = true;
        Ok(current)
    }

    /// Copies the plugins that aren't in place, so that a full disk shows before anything is changed.
    fn stage(&self, wanted: &[(Line, PathBuf)], in_place: &[Line]) -> Result<Vec<Staged>, String> {
        let in_place: HashMap<&str, Option<&String>> =
            in_place.iter().map(|line| (&*line.file, line.sha256())).collect();
        let mut staged = Vec::new();
        for (line, kept) in wanted.iter().filter(|(line, _)| line.sha256().is_some()) {
            let path = self.folder.join(&line.file);
            if in_place.get(&*line.file) == Some(&line.sha256())
                || hash_of(&path, &[]).as_ref() == line.sha256()
            {
                continue;
            }
            let bytes = fs::read(kept).map_err(|error| io_message("read", kept, &error))?;
            if Some(&digest(&bytes)) != line.sha256() {
                return Err(format!("{} has been changed; put it back from a backup", shown(kept)));
            }
            let copy = Staged::with_mode_from_the_start(&path, &bytes, 0o600);
            staged.push(copy.map_err(|error| io_message("write", &path, &error))?);
        }
        Ok(staged)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::classroom::server::Plugin;

    /// A letter is an accepted entry with those bytes, `!` a refused one, `?` a try, and `|` the deadline.
    fn counting(story: &str) -> [Option<usize>; 3] {
        let at = |second: usize| Timestamp::from_second(second as i64).unwrap();
        let version = |(number, letter): (usize, char)| Version {
            id: String::new(),
            number: number as u64,
            kind: if letter == '?' { Kind::Try } else { Kind::Submission },
            file: String::new(),
            arrived: at(number),
            sha256: String::new(),
            bytes: 0,
            status: if letter == '!' { Status::Refused } else { Status::Accepted },
            message: String::new(),
            plugin: Some(Plugin { file: String::new(), sha256: letter.into(), bytes: 0 }),
            score: None,
            has_follow_up: false,
        };
        let versions: Vec<Version> =
            story.chars().enumerate().filter(|&(_, letter)| letter != '|').map(version).collect();
        let deadline = story.find('|').map(|second| Deadline::at(at(second)));
        let Counted { on_time, late, refused } = counted(&versions, deadline.as_ref());
        [on_time, late, refused].map(|version| Some(version?.number as usize))
    }

    #[test]
    fn the_last_entry_that_plays_counts_on_each_side_of_the_deadline() {
        for (story, expected) in [
            ("ab", [Some(1), None, None]),
            ("a!?", [Some(0), None, None]),
            ("!!?", [None, None, Some(1)]),
            ("a|bc!", [Some(0), Some(3), None]),
            ("a|bb", [Some(0), Some(2), None]),
            ("a|ba", [Some(0), None, None]),
            ("!|a", [None, Some(2), None]),
        ] {
            assert_eq!(counting(story), expected, "{story}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn nothing_that_comes_late_or_is_refused_changes_what_counts_on_time(
            before in "[abc!?]{0,6}", refused in "[!?]{0,3}", after in "[abc!?]{0,6}",
        ) {
            let last_accepted = before.rfind(char::is_alphabetic);
            prop_assert_eq!(counting(&format!("{before}{refused}|{after}"))[0], last_accepted);
        }
    }
}
