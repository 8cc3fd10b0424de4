//! Works out from their names whose the files and folders of a download are. It touches nothing.
//!
//! The outermost name that points to a student decides, since students choose the names further in themselves.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::download::Listed;
use crate::classroom::login::{Login, plain_words};
use crate::classroom::roster::{Roster, Student};
use crate::text::{listed_up_to, quoted};

const NO_LOGIN: &str = "its name has no login of the roster";

/// A file or a folder of the download that one person handed in.
pub(super) struct Item {
    pub path: String,
    /// Indices into the download's files.
    pub files: Range<usize>,
    /// Whose it is, or why it is nobody's.
    pub claim: Result<Claim, String>,
}

#[derive(Clone)]
pub(super) struct Claim {
    pub login: Login,
    pub marked_late: bool,
    pub canvas: Option<CanvasUpload>,
    pub is_from_moodle: bool,
}

#[derive(Clone)]
pub(super) struct CanvasUpload {
    /// It is higher for each later upload.
    pub number: u64,
    /// The student's own name for the file, without the `-1` that Canvas adds to a second upload.
    pub name: String,
    is_first: bool,
}

/// The number of a student's latest Canvas upload, by the file's name and by whether it is marked as late.
pub(super) struct LatestUploads<'a>(HashMap<(&'a str, bool), u64>);

impl<'a> LatestUploads<'a> {
    /// Only an upload that is `playable` replaces another.
    pub fn of(all: impl Iterator<Item = &'a Claim>, playable: impl Iterator<Item = &'a Claim>) -> Self {
        let uploads = playable.filter_map(|claim| Some((claim.canvas.as_ref()?, claim.marked_late)));
        // Without a `bot.so`, `bot-1.so` and `bot-2.so` are the student's own names for two entries.
        let firsts = all.filter_map(|claim| claim.canvas.as_ref()).filter(|upload| upload.is_first);
        let firsts: HashSet<&str> = firsts.map(|upload| &*upload.name).collect();
        let mut latest = HashMap::new();
        for (upload, is_late) in uploads.filter(|(upload, _)| firsts.contains(&*upload.name)) {
            let known = latest.entry((&*upload.name, is_late)).or_insert(upload.number);
            *known = upload.number.max(*known);
        }
        Self(latest)
    }

    /// Whether the same file was uploaded again. A late upload leaves one that was on time in place.
    pub fn replaces(&self, claim: &'a Claim) -> bool {
        claim.canvas.as_ref().is_some_and(|upload| {
            let latest = [false, claim.marked_late].map(|is_late| self.0.get(&(&*upload.name, is_late)));
            latest.iter().any(|&number| number > Some(&upload.number))
        })
    }
}

impl Claim {
    fn new(login: Login, name: &str) -> Self {
        let canvas = CanvasName::of(name);
        // The rest of a Canvas name is the student's own, and may hold any word.
        let marked_late = canvas.as_ref().map_or(has_late_mark(name), |name| name.is_late);
        let canvas = canvas.map(|CanvasName { upload, own, .. }| {
            let name = first_upload_name(own);
            CanvasUpload { number: upload, is_first: name == own, name }
        });
        Self { login, marked_late, canvas, is_from_moodle: moodle_name(name).is_some() }
    }
}

pub(super) struct Matcher<'a> {
    roster: &'a Roster,
    assigned: &'a BTreeMap<String, Login>,
    by_platform_id: HashMap<u64, Vec<&'a Student>>,
    by_github: HashMap<&'a str, Vec<&'a Student>>,
}

/// A name at one depth of the download, and the files at or under it.
struct Node<'a> {
    name: &'a str,
    files: Range<usize>,
    is_folder: bool,
}

/// What a name says. `None` if it says nothing, and an error if it points to someone who can't be found.
type Reading<'a> = Option<Result<&'a Student, String>>;

impl<'a> Matcher<'a> {
    pub fn new(roster: &'a Roster, assigned: &'a BTreeMap<String, Login>) -> Self {
        let mut matcher =
            Self { roster, assigned, by_platform_id: HashMap::new(), by_github: HashMap::new() };
        for student in &roster.students {
            student
                .platform_id
                .iter()
                .for_each(|&id| matcher.by_platform_id.entry(id).or_default().push(student));
            student.github.iter().for_each(|name| matcher.by_github.entry(name).or_default().push(student));
        }
        matcher
    }

    /// `files` are sorted by path.
    pub fn items(&self, files: &[Listed]) -> Vec<Item> {
        self.items_at(files, 0..files.len(), 0, false)
    }

    /// `is_doubtful` is whether these lie in one of several folders that point to nobody. Each of those may be a
    /// section's, or a student's whose name wasn't recognised.
    fn items_at(&self, files: &[Listed], range: Range<usize>, depth: usize, is_doubtful: bool) -> Vec<Item> {
        let nodes = nodes(files, range, depth);
        let mut readings = self.read_all(&nodes);
        if is_doubtful && !self.looks_like_a_section(&nodes, &readings) {
            readings.fill(None);
        }
        // Beside students' folders, any other is a stranger's, whatever the files in it are called.
        let has_students = readings.iter().any(Option::is_some);
        let is_alone = nodes.iter().filter(|node| node.is_folder).count() == 1;
        let mut items = Vec::new();
        for (node, reading) in nodes.iter().zip(readings) {
            let path = files[node.files.start].path[..=depth].join("/");
            let assigned = self.assigned.get(&path);
            let is_assigned_inside = self.assigned.keys().any(|name| name.starts_with(&format!("{path}/")));
            let is_wrapper = || !has_students || (nodes.len() == 1 && self.holds_a_class(files, node, depth));
            if node.is_folder && assigned.is_none() && (is_assigned_inside || is_wrapper()) {
                let inner = self.items_at(files, node.files.clone(), depth + 1, is_doubtful || !is_alone);
                // A folder that is all nobody's is named as a whole, unless it is all that there is.
                if (nodes.len() == 1 && !is_doubtful) || inner.iter().any(|item| item.claim.is_ok()) {
                    items.extend(inner);
                    continue;
                }
            }
            let login = match (assigned, reading) {
                (Some(login), _) => Ok(login.clone()),
                (None, reading) => {
                    reading.unwrap_or(Err(NO_LOGIN.into())).map(|student| student.login.clone())
                }
            };
            items.push(Item {
                path,
                files: node.files.clone(),
                claim: login.map(|login| Claim::new(login, node.name)),
            });
        }
        items
    }

    /// A student's own folder may well have a file or two with a classmate's login in its name.
    fn looks_like_a_section(&self, nodes: &[Node<'_>], readings: &[Reading<'_>]) -> bool {
        let matched = nodes
            .iter()
            .zip(readings)
            .filter_map(|(node, reading)| Some((node, *reading.as_ref()?.as_ref().ok()?)));
        let students: HashSet<&Login> = matched.clone().map(|(_, student)| &student.login).collect();
        students.len() >= 5
            || (students.len() >= 2 && matched.clone().count() == nodes.len())
            || matched.into_iter().any(|(node, _)| node.is_folder || self.by_platform(node.name).is_some())
    }

    /// Whether the only folder has several students' work, although its own name points to someone.
    fn holds_a_class(&self, files: &[Listed], folder: &Node<'_>, depth: usize) -> bool {
        let readings = self.read_all(&nodes(files, folder.files.clone(), depth + 1));
        let mut logins = readings.into_iter().flatten().flatten().map(|student| &student.login);
        let first = logins.next();
        self.by_platform(folder.name).is_none() && logins.any(|login| Some(login) != first)
    }

    fn read_all(&self, nodes: &[Node<'_>]) -> Vec<Reading<'a>> {
        let usual: Vec<Reading<'a>> =
            nodes.iter().map(|node| self.by_platform(node.name).or_else(|| self.by_words(node))).collect();
        let github = self.by_github(nodes);
        let matched = |readings: &[Reading<'_>]| readings.iter().flatten().flatten().count();
        // A stranger's user name may end in a student's, so the usual way can find a few more, and wrongly.
        if 2 * matched(&github) > matched(&usual) { github } else { usual }
    }

    fn by_platform(&self, name: &str) -> Reading<'a> {
        let (person, id) = moodle_name(name).or(CanvasName::of(name).map(|name| (name.person, name.id)))?;
        let called = self.roster.called(person);
        if self.by_platform_id.is_empty() {
            let fix = "the roster lacks the platform's numbers; use the list that the platform exports";
            return Some(only(&called).unwrap_or(Err(fix.into())));
        }
        let found = only(self.by_platform_id.get(&id).map_or(&[], Vec::as_slice));
        // `ann_03_01_final.so` only looks like Canvas's, which begins with the letters of the student's name.
        let letters = |text: &str| {
            let mut letters: Vec<char> = plain_words(text).concat().chars().collect();
            letters.sort_unstable();
            letters
        };
        let has_that_name = matches!(found, Some(Ok(student)) if letters(&student.name) == letters(person));
        if moodle_name(name).is_none() && !has_that_name && !called.is_empty() {
            return only(&called);
        }
        let found = found.unwrap_or_else(|| Err(format!("nobody on the roster has the number {id}")));
        // Moodle numbers the students anew for each assignment.
        let is_another =
            |student: &Student| !called.is_empty() && called.iter().all(|other| other.login != student.login);
        Some(found.and_then(|student| match is_another(student) && !has_that_name {
            true => Err(format!(
                "its number is {}'s, but its name is {}'s; use this assignment's own worksheet as the roster",
                student.login, called[0].login
            )),
            false => Ok(student),
        }))
    }

    fn by_words(&self, node: &Node<'_>) -> Reading<'a> {
        let stem = node.name.rsplit_once('.').filter(|_| !node.is_folder).map_or(node.name, |(stem, _)| stem);
        let mut students = self.roster.called(stem);
        if students.is_empty() {
            students = self.roster.named_in(stem).into_iter().map(|(_, student)| student).collect();
            students.extend(self.roster.with_name_in(stem));
        }
        students.sort_by_key(|student| &student.login);
        students.dedup_by_key(|student| &student.login);
        only(&students)
    }

    /// Each folder is `ASSIGNMENT-USERNAME`. Both parts may have hyphens, so the assignment is the beginning that
    /// fits the most folders.
    fn by_github(&self, nodes: &[Node<'_>]) -> Vec<Reading<'a>> {
        let names: Vec<String> = nodes.iter().map(|node| node.name.to_lowercase()).collect();
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for (name, _) in names.iter().zip(nodes).filter(|(_, node)| node.is_folder) {
            for (at, _) in
                name.match_indices('-').filter(|&(at, _)| self.by_github.contains_key(&name[at + 1..]))
            {
                *counts.entry(&name[..=at]).or_default() += 1;
            }
        }
        let assignment = counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(start, _)| start);
        let read = |name: &String| {
            let user = name.strip_prefix(assignment?)?;
            let found = only(self.by_github.get(user).map_or(&[], Vec::as_slice));
            found.or(Some(Err(format!("nobody on the roster has the GitHub name {}", quoted(user)))))
        };
        names.iter().map(read).collect()
    }
}

fn only<'a>(students: &[&'a Student]) -> Reading<'a> {
    match students {
        [] => None,
        [student] => Some(Ok(student)),
        several => {
            let logins: Vec<&str> = several.iter().map(|student| student.login.as_str()).collect();
            Some(Err(format!("its name fits each of {}", listed_up_to(&logins, 5))))
        }
    }
}

fn nodes(files: &[Listed], range: Range<usize>, depth: usize) -> Vec<Node<'_>> {
    let is_folder = |file: &Listed| file.path.len() > depth + 1;
    let mut start = range.start;
    let same = files[range].chunk_by(|a, b| a.path[depth] == b.path[depth] && is_folder(a) && is_folder(b));
    let node = |same: &'_ [Listed]| {
        let files = start..start + same.len();
        start = files.end;
        files
    };
    same.map(node)
        .map(|range| Node {
            name: &files[range.start].path[depth],
            is_folder: is_folder(&files[range.start]),
            files: range,
        })
        .collect()
}

/// Only capitals count, since `late` may be a word of a file's name.
fn has_late_mark(name: &str) -> bool {
    name.split(|c: char| !c.is_alphanumeric()).any(|word| word == "LATE")
}

/// As in `twostudent_LATE_3102_20772_mine-1.so`.
struct CanvasName<'a> {
    person: &'a str,
    is_late: bool,
    id: u64,
    upload: u64,
    own: &'a str,
}

impl<'a> CanvasName<'a> {
    fn of(name: &'a str) -> Option<Self> {
        let (person, rest) = name.split_once('_').filter(|(person, _)| !person.contains(char::is_numeric))?;
        let after_mark = rest.strip_prefix("LATE_").or(rest.strip_prefix("late_"));
        let (id, rest) = after_mark.unwrap_or(rest).split_once('_')?;
        // What was typed into Canvas, and not uploaded, has no number of its own.
        let typed = ["text.html", "link.html"].contains(&rest).then_some(("0", rest));
        let (upload, own) = typed.or(rest.split_once('_'))?;
        Some(Self {
            person,
            is_late: after_mark.is_some(),
            id: id.parse().ok()?,
            upload: upload.parse().ok()?,
            own,
        })
    }
}

/// Canvas calls the second upload of `mine.so` `mine-1.so`.
fn first_upload_name(name: &str) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    match stem.rsplit_once('-').filter(|(start, count)| !start.is_empty() && count.parse::<u8>().is_ok()) {
        Some((start, _)) => format!("{start}.{extension}"),
        None => name.to_owned(),
    }
}

/// The name and the number in `Student One_101_assignsubmission_file_`, which may be the start of a file's name too.
fn moodle_name(name: &str) -> Option<(&str, u64)> {
    let (person, id) = name.split_once("_assignsubmission_")?.0.rsplit_once('_')?;
    Some((person, id.parse().ok()?))
}
