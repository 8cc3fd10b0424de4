//! Turns a course platform's download, or a folder for each student, into a class folder with its ledger.
//! It reads all of the download before it writes anything.

mod assemble;
mod class_folder;
mod collected;
mod download;
mod matching;
mod offer;
pub(crate) mod single;
mod unpack;
mod update;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub(crate) use collected::{Collected, CollectedFile, Matched};
use collected::{Person, Stray};
use download::Download;
use matching::{Claim, Item, Matcher};
use offer::offered_by;
use unpack::Spool;
pub(crate) use update::Change;
use update::Stamps;

use super::class_record::Upload;
use super::deadline::{Deadline, Deadlines};
use super::lateness::lateness;
use super::login::Login;
use super::roster::Roster;
use super::submission::ledger::{Content, LEDGER_FORMAT, Ledger, Line};
use crate::entries::Origin;
use crate::text::{io_reason, listed_up_to, quoted, shown, suggestion};

/// The source of so many students is in memory at once.
const STUDENTS_AT_A_TIME: usize = 32;

pub(crate) struct Collector<'a> {
    pub source: &'a Path,
    pub class: &'a Path,
    pub roster: &'a Roster,
    /// The class's, if it has one.
    pub deadline: Option<Deadline>,
}

impl Collector<'_> {
    /// Each of `assignments` is `NAME=LOGIN`. An error has the cause and the fix.
    pub fn collect(&self, assignments: &[String]) -> Result<Collected, String> {
        let about_source = |problem: String| format!("{} {problem}", shown(self.source));
        if self
            .source
            .canonicalize()
            .is_ok_and(|source| self.class.canonicalize().is_ok_and(|class| class == source))
        {
            return Err(about_source("can't be the class folder too; name a new folder for that".into()));
        }
        let mut ledger = Ledger::open(self.class)?.unwrap_or_default();
        ledger.format = LEDGER_FORMAT;
        let mut download = Download::open(self.source, self.class).map_err(about_source)?;
        ledger.assigned.retain(|_, login| self.roster.has(login));
        for assignment in assignments {
            ledger.assigned.extend([self.read_assignment(assignment, &download)?]);
        }

        let mut collected = Collected::default();
        let mut items: HashMap<Login, Vec<(Item, Claim)>> = HashMap::new();
        for item in Matcher::new(self.roster, &ledger.assigned).items(&download.files) {
            match item.claim.clone() {
                Ok(claim) => items.entry(claim.login.clone()).or_default().push((item, claim)),
                Err(reason) => collected.nobodys.push(Stray { name: item.path, reason }),
            }
        }
        if items.is_empty() {
            return Err(about_source(nothing_matched(&collected.nobodys)));
        }
        let spool = Spool::new().map_err(about_source)?;
        let mut plugins = HashMap::new();
        let mut offers = BTreeMap::new();
        let stamps = Stamps::of(&ledger);
        let mut outdated = Vec::new();
        // A download is read by one thread, and its builds then run side by side.
        let items: Vec<_> = items.into_iter().collect();
        for some in items.chunks(STUDENTS_AT_A_TIME) {
            let students =
                some.iter().map(|(login, _)| self.roster.student(login).expect("only students are matched"));
            let unpacked = some.iter().map(|(_, items)| offer::unpack(items, &mut download, &spool));
            let unpacked = unpacked.collect::<Result<Vec<_>, _>>().map_err(about_source)?;
            let offered = on_all_cores(students.clone().zip(unpacked).collect(), |(student, unpacked)| {
                offered_by(student, unpacked, &spool)
            });
            for ((student, (login, items)), offered) in students.zip(some).zip(offered) {
                let (offered, own) = offered.map_err(about_source)?;
                if items.iter().any(|(_, claim)| claim.is_from_moodle)
                    && stamps.is_outdated(student, &offered)
                {
                    outdated.push(login.to_string());
                }
                plugins.extend(own.into_iter().map(|plugin| (plugin.sha256.clone(), plugin)));
                offers.insert(login.clone(), offered);
            }
        }
        if !outdated.is_empty() {
            outdated.sort();
            return Err(about_source(format!(
                "has newer work than the roster knows of, from {}, so its times are out of date; download the \
                 worksheet again",
                listed_up_to(&outdated, 5)
            )));
        }
        collected.is_update = !ledger.files.is_empty();

        let changes = self.update_ledger(&mut ledger, offers);
        let changed = class_folder::write(self.class, &ledger, spool, &plugins).map_err(|error| {
            format!(
                "can't write to {} ({}); fix that, and collect again",
                shown(self.class),
                io_reason(&error)
            )
        })?;
        collected.warnings.extend(changed.into_iter().map(|file| {
            format!("{file} was changed after it was collected, so its line of the ledger doesn't count; remove it, and collect again")
        }));
        self.summarise(&ledger, &changes, &mut collected);
        let gone = collected.matched.iter().filter(|student| student.change == Change::NotInDownload);
        let gone: Vec<&str> = gone.map(|student| student.person.login.as_str()).collect();
        collected.warnings.extend((!gone.is_empty()).then(|| {
            format!(
                "this download has nothing from {}, whose earlier files still count; if it is another assignment's, \
                 collect it into a new folder",
                listed_up_to(&gone, 5)
            )
        }));
        collected.warnings.extend(ledger.reassigned().into_iter().filter(|_| !assignments.is_empty()).map(
            |(old, new)| {
                format!(
                    "{} is now {}'s, and was {}'s; run any tournament of this folder again",
                    old.from, new, old.upload.login
                )
            },
        ));
        Ok(collected)
    }

    fn read_assignment(&self, text: &str, download: &Download) -> Result<(String, Login), String> {
        let (name, login) = text.rsplit_once('=').ok_or_else(|| {
            format!(
                "--assign: {} won't do; give a name in the download and a login, as in 'mine.so=s07'",
                quoted(text)
            )
        })?;
        let (name, login) = (name.trim_end_matches('/'), Login::new(login));
        if !self.roster.has(&login) {
            let logins = self.roster.students.iter().map(|student| student.login.as_str());
            let fix = suggestion(login.as_str(), logins, "add the student to it");
            return Err(format!("--assign: {} isn't on the roster; {fix}", quoted(login.as_str())));
        }
        let parts: Vec<&str> = name.split('/').collect();
        let ends_at = |path: &[String]| match parts[..] {
            [only] => path.iter().position(|part| part == only),
            _ => path.get(..parts.len()).filter(|start| *start == parts).map(|start| start.len() - 1),
        };
        let paths =
            download.files.iter().filter_map(|file| Some(file.path[..=ends_at(&file.path)?].join("/")));
        let mut paths: Vec<String> = paths.collect();
        paths.dedup();
        match &paths[..] {
            [] => Err(format!(
                "--assign: the download has no {}; copy its name from the list that collect prints",
                quoted(name)
            )),
            [path] => Ok((path.clone(), login)),
            _ if paths.iter().any(|path| path == name) => Ok((name.to_owned(), login)),
            _ => Err(format!(
                "--assign: {} could be {}; give one of those",
                quoted(name),
                listed_up_to(&paths, 3)
            )),
        }
    }

    fn is_late(&self, upload: &Upload) -> bool {
        let student = self.roster.student(&upload.login);
        let own = student.and_then(|student| Some((student.login.to_string(), student.deadline.clone()?)));
        let deadlines = Deadlines { class: self.deadline.clone(), later: own.into_iter().collect() };
        let origin = Origin { arrived: upload.time.unwrap_or_default(), ..Origin::default() };
        lateness(&origin, Some(upload), Some(&upload.login), student, &deadlines).is_some()
    }

    fn update_ledger(
        &self,
        ledger: &mut Ledger,
        offers: BTreeMap<Login, Vec<Line>>,
    ) -> HashMap<Login, Change> {
        let owner_of: HashMap<&str, &Login> =
            offers.values().flatten().map(|line| (&*line.from, &line.upload.login)).collect();
        let mut lines: BTreeMap<Login, Vec<Line>> = BTreeMap::new();
        for mut line in ledger.files.drain(..) {
            // A file that has been assigned to someone else no longer counts for its first student.
            line.replaced |= owner_of.get(&*line.from).is_some_and(|&owner| *owner != line.upload.login);
            lines.entry(line.upload.login.clone()).or_default().push(line);
        }
        let mut changes = HashMap::new();
        let mut added = Vec::new();
        for (login, offered) in offers {
            let own = lines.entry(login.clone()).or_default();
            let known = own.len();
            changes.insert(login, update::update(own, offered, |upload| self.is_late(upload)));
            added.extend(own.split_off(known));
        }
        ledger.files = lines.into_values().flatten().collect();
        let mut taken = class_folder::taken_names(self.class, ledger.files.iter());
        for mut line in added {
            let mut unused = HashSet::new();
            let taken = if line.replaced { &mut unused } else { &mut taken };
            line.file = update::name_in_class(&line.upload.login, &line.file, taken);
            ledger.files.push(line);
        }
        ledger.files.sort_by(|a, b| a.upload.login.cmp(&b.upload.login));
        changes
    }

    fn summarise(&self, ledger: &Ledger, changes: &HashMap<Login, Change>, collected: &mut Collected) {
        let by_login = ledger.files.chunk_by(|a, b| a.upload.login == b.upload.login);
        let by_login: HashMap<&Login, &[Line]> =
            by_login.map(|lines| (&lines[0].upload.login, lines)).collect();
        for student in &self.roster.students {
            let person = Person { login: student.login.clone(), name: student.name.clone() };
            let lines = by_login.get(&student.login).copied().unwrap_or_default();
            let files = lines.iter().filter(|line| !line.replaced).map(|line| CollectedFile {
                file: line.file.clone(),
                from: line.from.clone(),
                late: self.is_late(&line.upload),
                problem: match &line.content {
                    Content::Problem(problem) => Some(problem.clone()),
                    Content::Sha256(_) => None,
                },
            });
            let files: Vec<CollectedFile> = files.collect();
            if files.is_empty() {
                collected.missing.push(person);
                continue;
            }
            let change = changes.get(&student.login).copied().unwrap_or(Change::NotInDownload);
            let replaced =
                lines.iter().filter(|line| line.replaced && matches!(line.content, Content::Sha256(_)));
            collected.matched.push(Matched { person, change, files, replaced: replaced.count() });
        }
    }
}

/// The results are in the order of the tasks.
fn on_all_cores<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (tasks, results) = (Mutex::new(tasks.into_iter().enumerate()), Mutex::new(BTreeMap::new()));
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
    let take_tasks = || {
        for (index, task) in std::iter::from_fn(next) {
            let result = work(task);
            results.lock().unwrap_or_else(PoisonError::into_inner).insert(index, result);
        }
    };
    std::thread::scope(|scope| {
        // Each compiler may take over a GiB. A thread that can't start leaves its share to this one.
        for _ in 1..std::thread::available_parallelism().map_or(1, usize::from).min(4) {
            let _ = std::thread::Builder::new().spawn_scoped(scope, take_tasks);
        }
        take_tasks();
    });
    results.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect()
}

fn nothing_matched(strays: &[Stray]) -> String {
    match strays.first() {
        None => "holds no files; download it again".to_owned(),
        Some(Stray { name, reason }) => format!(
            "holds nothing from anyone on the roster (of {}, {reason}); give this course's roster, or say whose a \
             file is with --assign NAME=LOGIN",
            quoted(name)
        ),
    }
}
