//! The pool holds every entry and refused file that a command was pointed to, before the settings pick who plays.
//! It reads class folders, through `submission`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::class_record::FileFacts;
use super::layout::{LEDGER_FILE, SPARRING_FOLDER, is_clutter, name_of};
use super::owners::Owners;
use super::roster::Roster;
use super::submission::{Submissions, in_fair_order};
use crate::entries::{Entry, LeftOut, LeftOutKind, Origin, Source};
use crate::games::custom::Claim;
use crate::games::{self, Info};
use crate::runtimes;
use crate::text::{io_reason, shown};

/// Past this many, refused files are counted and not listed.
const MAX_REFUSALS: usize = 2000;

/// A folder or an entry that the user named can't be found.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PoolError(pub(super) String);

#[derive(Default)]
pub struct Pool {
    entries: Vec<Entry>,
    left_out: Vec<LeftOut>,
    pub(super) submissions: Submissions,
    /// By the entry's name. It is empty unless the entries are those of an earlier run.
    pub(super) recorded: HashMap<String, Recorded>,
    /// It helps to say whose each file is.
    pub(crate) roster: Option<Arc<Roster>>,
    /// The label of an entry that a student is trying out, which no deadline applies to.
    pub(crate) on_trial: Option<String>,
}

/// What an earlier run recorded about an entry, and a kept copy of its file doesn't show.
pub struct Recorded {
    /// The name that its file had.
    pub label: Option<String>,
    /// See [`Entrants::groups`](crate::entries::Entrants::groups).
    pub group: usize,
    /// Whether it was a built-in in an empty seat.
    pub is_filler: bool,
    pub is_shipped: bool,
}

impl Pool {
    /// Adds the files of a folder, and those of its `sparring/` if asked.
    pub fn add_folder(&mut self, folder: &Path, sparring: bool) -> Result<(), PoolError> {
        let problems = self.submissions.read_problems(folder).map_err(PoolError)?;
        let has_ledger = problems.is_some();
        problems.into_iter().flatten().for_each(|out| self.refuse(out.file, out.reason));
        self.scan(folder, "", has_ledger).map_err(|error| {
            let fix = match error.kind() {
                io::ErrorKind::PermissionDenied => "ask its owner to let you in",
                _ => "check the path",
            };
            PoolError(format!("can't read the folder {} ({}); {fix}", shown(folder), io_reason(&error)))
        })?;
        if sparring {
            self.add_sparring(folder);
        }
        Ok(())
    }

    pub(crate) fn add_sparring(&mut self, folder: &Path) {
        // Any student can make or break this subfolder, so a problem with it mustn't stop the run.
        let failure = self.scan(&folder.join(SPARRING_FOLDER), &format!("{SPARRING_FOLDER}/"), false).err();
        if let Some(error) = failure.filter(|error| error.kind() != io::ErrorKind::NotFound) {
            let reason = format!("unreadable ({}); make it a folder that all can read", io_reason(&error));
            self.refuse(SPARRING_FOLDER.into(), reason);
        }
    }

    /// Records who owns each of a folder's sparring files that an entry may be a copy of. They don't join the pool.
    pub(crate) fn record_sparring_twins(&mut self, folder: &Path) {
        let files = self.entries.iter().filter_map(Entry::file);
        let sizes: HashSet<u64> =
            files.filter_map(|file| Some(file.snapshot.metadata().ok()?.len())).collect();
        for path in in_fair_order(&folder.join(SPARRING_FOLDER)).unwrap_or_default().iter().take(MAX_REFUSALS)
        {
            if path.metadata().is_ok_and(|found| sizes.contains(&found.len())) {
                let _ = self.submissions.read(path, &format!("{SPARRING_FOLDER}/{}", name_of(path)));
            }
        }
    }

    /// Once all files are here, those that share a name all get their folders' names too.
    pub(crate) fn settle_labels(&mut self) {
        for (old, new) in self.submissions.settle_labels() {
            self.left_out.iter_mut().filter(|out| out.file == old).for_each(|out| out.file.clone_from(&new));
            for entry in self.entries.iter_mut().filter(|entry| entry.label() == old) {
                if let Source::File(file) = &mut entry.source {
                    Arc::get_mut(file).expect("nothing has played yet").label.clone_from(&new);
                }
            }
        }
    }

    fn scan(&mut self, folder: &Path, prefix: &str, has_ledger: bool) -> io::Result<()> {
        let mut unlisted = 0;
        for path in in_fair_order(folder)? {
            let file_name = name_of(&path);
            let has_plugin_name = runtimes::stem(&file_name).is_some();
            let is_ledger = has_ledger && file_name == LEDGER_FILE;
            if is_ledger
                || is_clutter(&file_name)
                || (!has_plugin_name && path.is_dir())
                || self.submissions.is_part(&path)
            {
                continue;
            }
            let label = format!("{prefix}{file_name}");
            match self.submissions.read(&path, &label) {
                // The teacher's rules may lie among the entries.
                Ok(entry)
                    if entry.is_rules()
                        && entry.file().is_some_and(|file| self.submissions.forget_if_trusted(file)) => {}
                Ok(entry) if has_plugin_name => self.add_once(entry),
                Err(refusal) if refusal.is_the_machines_doing() => self.refuse(refusal.file, refusal.reason),
                _ if self.left_out.len() >= MAX_REFUSALS => unlisted += 1,
                Ok(entry) => {
                    let runtime = entry.runtime().expect("it was just read");
                    self.refuse(entry.label().to_owned(), runtimes::misnamed(runtime));
                }
                Err(refusal) => self.refuse(refusal.file, refusal.reason),
            }
        }
        if unlisted > 0 {
            self.refuse(format!("{prefix}({unlisted} more)"), "too many to list; tidy the folder".into());
        }
        Ok(())
    }

    /// Adds an entry, unless the same file is already here under the same name.
    pub fn add_once(&mut self, entry: Entry) {
        if !self.entries.iter().any(|other| entry.name == other.name && entry.is_same_file(other)) {
            self.entries.push(entry);
        }
    }

    /// Adds an entry of an earlier run as it was in that run, wherever its file was read from.
    pub fn enrol(&mut self, mut entry: Entry, recorded: Recorded) {
        if let (Source::File(file), Some(label)) = (&mut entry.source, &recorded.label) {
            let file = Arc::get_mut(file).expect("it was just read");
            file.label = label.clone();
            file.shipped = file.shipped.filter(|_| recorded.is_shipped);
        }
        self.recorded.insert(entry.name.clone(), recorded);
        self.entries.push(entry);
    }

    /// Takes what an earlier run recorded about its files, in place of what their kept copies show.
    pub fn remember(&mut self, left_out: Vec<LeftOut>, origins: Vec<Origin>) {
        self.left_out = left_out;
        self.submissions.replace_origins(origins);
    }

    /// Reads the plugin that a project has built. The entry takes the project's folder and name.
    pub fn read_built(&mut self, built: &Path, folder: &Path, name: &str) -> Result<Entry, LeftOut> {
        self.submissions.read_built(built, folder, name)
    }

    /// Takes entries out, and records no reason.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Entry) -> bool) {
        self.entries.retain(|entry| !is_unwanted(entry));
    }

    /// Takes an entry out, and records the reason.
    pub fn strike(&mut self, entry: &Entry, kind: LeftOutKind, reason: String) {
        self.remove(|other| other.is(entry));
        self.left_out.push(LeftOut { file: entry.label().to_owned(), reason, kind });
    }

    /// Records a file that can't play, once however often it was named.
    pub fn refuse(&mut self, file: String, reason: String) {
        let out = LeftOut::refused(file, reason);
        if !self.left_out.contains(&out) {
            self.left_out.push(out);
        }
    }

    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Who handed in each file that was read, and when, sorted by the file's name.
    pub fn origins(&self) -> Vec<Origin> {
        self.submissions.origins()
    }

    /// What else is known of those files.
    pub(crate) fn facts(&self) -> &BTreeMap<String, FileFacts> {
        &self.submissions.facts
    }

    pub(crate) fn remember_facts(&mut self, facts: BTreeMap<String, FileFacts>) {
        self.submissions.facts = facts;
    }

    /// `origins` are this pool's.
    pub(crate) fn owners<'a>(&self, origins: &'a [Origin]) -> Owners<'a> {
        Owners::decide(origins, self.facts(), self.roster.as_deref())
    }

    /// One of the strategies for a teacher's own game, if no plugin is for any other.
    pub(crate) fn needing_rules(&self) -> Option<&Entry> {
        let has_claim = |entry: &&Entry| entry.file().is_some_and(|file| Claim::parse(&file.game).is_some());
        self.entries.iter().find(has_claim).filter(|_| self.commonest_game().is_none())
    }

    /// The game that the most plugins play, if there are any. A tie goes to the game that is listed first.
    pub fn commonest_game(&self) -> Option<&'static Info> {
        let plugins = |game: &Info| {
            self.entries.iter().filter_map(Entry::file).filter(|file| file.game == game.name).count()
        };
        games::all().into_iter().rev().max_by_key(|game| plugins(game)).filter(|game| plugins(game) > 0)
    }
}
