//! Decides what a new download changes in one student's lines of the ledger. It touches nothing.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use serde::Serialize;

use crate::classroom::class_record::Upload;
use crate::classroom::login::{Login, for_file_name};
use crate::classroom::roster::Student;
use crate::classroom::submission::ledger::{Content, Ledger, Line};
use crate::runtimes;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    New,
    Updated,
    Unchanged,
    /// The folder has a later upload than the download has, so that stays.
    NewerKept,
    /// This download has nothing of the student's, so what they had stays.
    NotInDownload,
}

/// What the ledger has of each student's times and files, to tell a worksheet that is older than its download.
pub(super) struct Stamps(HashMap<Login, Vec<(Option<Timestamp>, Content)>>);

impl Stamps {
    pub fn of(ledger: &Ledger) -> Self {
        let mut stamps: HashMap<Login, Vec<_>> = HashMap::new();
        for line in &ledger.files {
            stamps
                .entry(line.upload.login.clone())
                .or_default()
                .push((line.upload.time, line.content.clone()));
        }
        Self(stamps)
    }

    /// Whether a student has work although the roster says none, or has new bytes under a time that is known already.
    pub fn is_outdated(&self, student: &Student, offered: &[Line]) -> bool {
        let known = self.0.get(&student.login).map_or(&[][..], Vec::as_slice);
        let is_new =
            |line: &Line| is_plugin(line) && known.iter().all(|(_, content)| *content != line.content);
        let is_old_time =
            student.modified.is_some() && known.iter().any(|(time, _)| *time >= student.modified);
        student.has_no_submission || (is_old_time && offered.iter().any(is_new))
    }
}

/// Adds `offered` to a student's `lines`. A line that is added still has the student's own name for its file.
pub(super) fn update(lines: &mut Vec<Line>, offered: Vec<Line>, is_late: impl Fn(&Upload) -> bool) -> Change {
    if is_older(&offered, lines) {
        return Change::NewerKept;
    }
    let was_empty = lines.iter().all(|line| line.replaced);
    let mut has_changed = false;
    let mut current: Vec<usize> = Vec::new();
    for new in offered {
        let same =
            lines.iter().position(|line| line.content == new.content && (new.replaced || !line.replaced));
        has_changed |= same.is_none();
        current.extend((!new.replaced).then_some(same.unwrap_or(lines.len())));
        match same.map(|index| &mut lines[index]) {
            None => lines.push(new),
            Some(_) if new.replaced => {}
            // Bytes that were once on time stay so, and a platform drops its mark when it grants an extension.
            Some(line) => {
                has_changed |= line.upload.marked_late && !new.upload.marked_late;
                line.upload.marked_late &= new.upload.marked_late;
                line.upload.time = line.upload.time.into_iter().chain(new.upload.time).min();
                line.number = line.number.max(new.number);
            }
        }
    }
    let plugins: Vec<&Line> =
        current.iter().map(|&index| &lines[index]).filter(|line| is_plugin(line)).collect();
    let has_plugin = !plugins.is_empty();
    let has_punctual_plugin = plugins.iter().any(|line| !is_late(&line.upload));
    for (_, line) in
        lines.iter_mut().enumerate().filter(|(index, line)| !line.replaced && !current.contains(index))
    {
        // Neither a late upload nor one that can't play costs a student the entry that was on time.
        line.replaced = !is_plugin(line) || has_punctual_plugin || (has_plugin && is_late(&line.upload));
        has_changed |= line.replaced;
    }
    match (was_empty, has_changed) {
        (true, _) => Change::New,
        (false, true) => Change::Updated,
        (false, false) => Change::Unchanged,
    }
}

fn is_plugin(line: &Line) -> bool {
    matches!(line.content, Content::Sha256(_))
}

/// Canvas's numbers tell. Moodle's time comes from the worksheet, so it tells only of files that were replaced before.
fn is_older(offered: &[Line], known: &[Line]) -> bool {
    let number = |lines: &[Line]| lines.iter().filter_map(|line| line.number).max();
    let time = |lines: &[Line]| lines.iter().filter_map(|line| line.upload.time).max();
    let was_replaced = |new: &Line| {
        let same = || known.iter().filter(|line| line.content == new.content);
        same().count() > 0 && same().all(|line| line.replaced)
    };
    match (number(offered).zip(number(known)), time(offered).zip(time(known))) {
        (Some((offered, known)), _) => offered < known,
        (None, Some((new, old))) => new <= old && offered.iter().all(was_replaced),
        (None, None) => false,
    }
}

/// A name that starts with the student's login and isn't `taken`. It is added there, in lower case.
pub(super) fn name_in_class(login: &Login, own_name: &str, taken: &mut HashSet<String>) -> String {
    let stem =
        runtimes::stem(own_name).or(own_name.rsplit_once('.').map(|(stem, _)| stem)).unwrap_or(own_name);
    let extension = own_name[stem.len()..].split('.').nth(1).map(for_file_name);
    let extension = extension.map_or(String::new(), |extension| format!(".{:.10}", extension.to_lowercase()));
    let (login, stem) = (login.for_file_name(), for_file_name(stem));
    let has_login =
        stem.to_lowercase().strip_prefix(&login).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
    let stem = if has_login { stem } else { format!("{login}-{stem}") };
    let numbered = (2..).map(|number| format!("{stem}-{number}{extension}"));
    let mut names = [format!("{stem}{extension}")].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).expect("there is no end to the numbers")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `a` is a plugin with those bytes, `A` the same marked late, and `!` an upload that can't play.
    fn offer(text: &str) -> Vec<Line> {
        let line = |letter: char| Line {
            file: letter.to_string(),
            content: match letter {
                '!' => Content::Problem("source code".into()),
                _ => Content::Sha256(letter.to_lowercase().collect()),
            },
            upload: Upload {
                login: Login::new("s01"),
                time: None,
                marked_late: letter.is_uppercase(),
                extension: None,
            },
            from: String::new(),
            number: None,
            replaced: false,
        };
        text.chars().map(line).collect()
    }

    #[test]
    fn a_later_download_never_costs_work_that_was_on_time() {
        for (downloads, stays) in [
            ("a b", "b"),
            ("a B", "aB"),
            ("a A", "a"),
            ("A a", "a"),
            ("A B", "B"),
            ("a !", "a!"),
            ("! a", "a"),
            ("a b a", "a"),
            ("ab b", "b"),
        ] {
            let mut lines = Vec::new();
            for download in downloads.split(' ') {
                update(&mut lines, offer(download), |upload| upload.marked_late);
            }
            let shown = |line: &Line| {
                if line.upload.marked_late { line.file.to_uppercase() } else { line.file.to_lowercase() }
            };
            assert_eq!(
                lines.iter().filter(|line| !line.replaced).map(shown).collect::<String>(),
                stays,
                "{downloads}"
            );
        }
    }

    #[test]
    fn a_name_has_the_login_once_and_keeps_its_extension() {
        let mut taken = HashSet::new();
        let names = ["my bot.SO", "My Bot.so", "s01-x.so.1", "s01.so", "../../.so", "notes"];
        assert_eq!(
            names.map(|name| name_in_class(&Login::new("S01"), name, &mut taken)),
            ["s01-my-bot.so", "s01-My-Bot-2.so", "s01-x.so", "s01.so", "s01-x-2.so", "s01-notes"]
        );
    }
}
