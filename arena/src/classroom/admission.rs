//! Picks who plays from a pool: it applies exclusions, deadlines and the limit for each author, gives empty
//! seats to built-ins, and groups the entries by author. It touches nothing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use globset::GlobMatcher;

use super::class_record::Whose;
use super::deadline::Deadlines;
use super::lateness::lateness;
use super::layout::{entry_name_in, short_label};
use super::login::Login;
use super::owners::{Owners, is_work};
use super::pool::Pool;
use super::targets::{Targets, names_file};
use crate::entries::{Entrants, Entry, LeftOut, LeftOutKind, make_names_unique};
use crate::games::Info;
use crate::text::{counted, nearest, quoted};

/// The reason that the results give for `--disqualify`. They may be shown to the class, so the teacher's own is kept apart.
pub(crate) const BY_THE_TEACHER: &str = "disqualified by --disqualify; whoever ran the tournament knows why";

/// The settings that decide who plays.
#[derive(Clone, Debug, Default)]
pub struct Admission {
    /// Names of entries or files to leave out.
    pub exclude: Vec<GlobMatcher>,
    /// The same, or students' logins, for those that the marks are to show as disqualified.
    pub disqualify: Vec<GlobMatcher>,
    /// How many entries an author may have. The newest play.
    pub max_per_author: Option<usize>,
    /// Whether the built-ins play too.
    pub builtins: bool,
    pub deadlines: Deadlines,
}

impl Admission {
    fn excluding(&self, entry: &Entry) -> Option<&GlobMatcher> {
        first_match(&self.exclude, entry).or(first_match(&self.disqualify, entry))
    }
}

impl Pool {
    /// The result depends on the pool alone, so after [`Pool::strike`] it is what it would have been without that file.
    pub(crate) fn entrants(&self, game: &'static Info, seats: usize, admission: &Admission) -> Entrants {
        let origins = self.origins();
        let owners = self.owners(&origins);
        let (mut entries, left_out) = self.admit(game, admission, &owners);
        let (excluded, allowed): (Vec<_>, Vec<_>) =
            game.builtins.iter().map(Entry::builtin).partition(|entry| admission.excluding(entry).is_some());
        for builtin in allowed.iter().filter(|_| admission.builtins) {
            let is_ours = |entry: &Entry| entry.file().is_none_or(|file| file.shipped.is_some());
            if !entries.iter().any(|entry| entry.name == builtin.name && is_ours(entry)) {
                entries.push(builtin.clone());
            }
        }
        // Dice depend on names, so a name doesn't take the folders that tell two files apart.
        make_names_unique(&mut entries, short_label);

        // An empty seat gets a built-in that the settings exclude only if there is no other.
        let copies = (0..seats).flat_map(|earlier| allowed.iter().map(move |entry| entry.numbered(earlier)));
        let mut fillers = Vec::new();
        for builtin in copies.chain(excluded).chain(Entry::sparring_partners(game, "", seats)) {
            let has_empty_seat = (1..seats).contains(&entries.len());
            if has_empty_seat && !entries.iter().any(|entry| entry.name == builtin.name) {
                fillers.push(builtin.name.clone());
                entries.push(builtin);
            }
        }
        fillers.extend(self.recorded.iter().filter(|(_, was)| was.is_filler).map(|(name, _)| name.clone()));

        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let groups = if self.recorded.is_empty() {
            self.groups_by_author(&entries, &owners)
        } else {
            groups(entries.iter().map(|entry| Some(self.recorded.get(&entry.name)?.group)))
        };
        Entrants { entries, groups, fillers, left_out }
    }

    /// The entries that may play, sorted by path, and the files that may not, sorted by name.
    fn admit(&self, game: &Info, admission: &Admission, owners: &Owners<'_>) -> (Vec<Entry>, Vec<LeftOut>) {
        let disqualified = Targets::new(&admission.disqualify, self.roster.as_deref(), owners);
        let mut left_out = self.left_out().to_vec();
        for out in left_out.iter_mut().filter(|out| out.kind != LeftOutKind::Disqualified) {
            if disqualified.has_student_of(&out.file) {
                *out = LeftOut {
                    file: out.file.clone(),
                    reason: BY_THE_TEACHER.into(),
                    kind: LeftOutKind::Disqualified,
                };
            }
        }
        let mut leave_out = |entries: &mut Vec<Entry>, kind, why: &dyn Fn(&Entry) -> Option<String>| {
            entries.retain(|entry| {
                let Some(reason) = why(entry) else { return true };
                left_out.push(LeftOut { file: entry.label().to_owned(), reason, kind });
                false
            });
        };
        let mut entries = self.entries().to_vec();
        entries.sort_by(|a, b| a.file().map(|file| &file.path).cmp(&b.file().map(|file| &file.path)));
        leave_out(&mut entries, LeftOutKind::Refused, &|entry| {
            entry.unfit_for(game).filter(|_| !disqualified.has_student_of(entry.label()))
        });
        leave_out(&mut entries, LeftOutKind::Disqualified, &|entry| {
            disqualified.has(entry.label(), &entry.name).then(|| BY_THE_TEACHER.into())
        });
        leave_out(&mut entries, LeftOutKind::Excluded, &|entry| {
            Some(format!("excluded by {}", quoted(first_match(&admission.exclude, entry)?.glob().glob())))
        });
        leave_out(&mut entries, LeftOutKind::Late, &|entry| self.why_late(entry, admission, owners));
        if let Some(most) = admission.max_per_author {
            let older = self.all_but_the_newest(&entries, most, owners);
            let most = counted(most as u64, "entry plays", "entries play");
            leave_out(&mut entries, LeftOutKind::Excluded, &|entry| {
                older
                    .iter()
                    .any(|old| old.is(entry))
                    .then(|| format!("only an author's newest {most}; remove one"))
            });
        }
        left_out.sort();
        (entries, left_out)
    }

    fn why_late(&self, entry: &Entry, admission: &Admission, owners: &Owners<'_>) -> Option<String> {
        let file = entry.file().filter(|file| self.on_trial.as_ref() != Some(&file.label))?;
        let (origin, _) = owners.find(&file.label, Some(&file.hash)).filter(|(origin, _)| is_work(origin))?;
        let upload = self.facts().get(&file.label).and_then(|facts| facts.upload.as_ref());
        let login = owners.student(&file.label);
        let student = self.roster.as_deref().zip(login).and_then(|(roster, login)| roster.student(login));
        Some(lateness(origin, upload, login, student, &admission.deadlines)?.why)
    }

    /// The entries of one student are a group. The shipped strategies belong to nobody.
    fn groups_by_author(&self, entries: &[Entry], owners: &Owners<'_>) -> Vec<usize> {
        let delivery = |entry: &Entry| Some(self.submissions.of(entry.file()?).delivery);
        let deliveries: Vec<_> = entries.iter().map(delivery).collect();
        let accounts = || deliveries.iter().flatten().map(|delivery| &delivery.login);
        // Without a roster, an account that has handed in every file is taken for an assistant's.
        let is_one_account = accounts().min() == accounts().max();
        groups(entries.iter().zip(&deliveries).map(|(entry, delivery)| {
            let delivery = delivery.as_ref().filter(|_| entry.shipped().is_none())?;
            // Java and Python needn't declare one.
            let author = if entry.author.is_empty() { entry.label() } else { &entry.author }.to_lowercase();
            if self.roster.is_none() && !delivery.is_trusted {
                return Some(if is_one_account { author } else { Login::new(&delivery.login).to_string() });
            }
            match owners.find(entry.label(), None) {
                Some((_, Whose::Student(login))) => Some(login.to_string()),
                _ => Some(author),
            }
        }))
    }

    /// The entries whose author has `most` newer ones.
    fn all_but_the_newest(&self, entries: &[Entry], most: usize, owners: &Owners<'_>) -> Vec<Entry> {
        let arrival = |entry: &Entry| Some(self.submissions.of(entry.file()?).delivery.arrived);
        let mut by_age: Vec<_> = entries.iter().zip(self.groups_by_author(entries, owners)).collect();
        by_age.sort_by_cached_key(|(entry, _)| Reverse(arrival(entry)));
        let mut counts = vec![0; entries.len()];
        by_age.retain(|&(_, group)| {
            counts[group] += 1;
            counts[group] > most
        });
        by_age.into_iter().map(|(entry, _)| entry.clone()).collect()
    }

    /// The patterns that match nothing, each with the name that was probably meant.
    pub fn idle_patterns(&self, game: &Info, admission: &Admission) -> Vec<(String, Option<String>)> {
        let mut idle = self.idle_among(&admission.exclude, game, false);
        idle.extend(self.idle_among(&admission.disqualify, game, true));
        idle
    }

    /// The same for one list of patterns, which may also be the logins of students who have a file.
    pub(crate) fn idle_among(
        &self,
        patterns: &[GlobMatcher],
        game: &Info,
        takes_logins: bool,
    ) -> Vec<(String, Option<String>)> {
        let origins = self.origins();
        let owners = self.owners(&origins);
        let builtins = game.builtins.iter().map(|builtin| (builtin.name, builtin.name));
        let files: Vec<(&str, &str)> = self.files().chain(builtins).collect();
        let logins = files.iter().filter_map(|(label, _)| owners.student(label)).map(Login::as_str);
        let names = files.iter().flat_map(|&(label, name)| [label, name]);
        let known: Vec<&str> = names.chain(logins.filter(|_| takes_logins)).collect();
        let is_idle = |pattern: &&GlobMatcher| {
            let targets = Targets::new(std::slice::from_ref(pattern), self.roster.as_deref(), &owners);
            let is_hit = |&(label, name): &(&str, &str)| match takes_logins {
                true => targets.has(label, name),
                false => names_file(pattern, label, name),
            };
            !files.iter().any(is_hit)
        };
        let suggest =
            |pattern: &str| (pattern.to_owned(), nearest(pattern, known.clone()).map(str::to_owned));
        patterns.iter().filter(is_idle).map(|pattern| suggest(pattern.glob().glob())).collect()
    }

    /// Each file's label, and its entry's name.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        let entries = self.entries().iter().map(|entry| (entry.label(), &*entry.name));
        entries.chain(self.left_out().iter().map(|out| (&*out.file, entry_name_in(&out.file))))
    }
}

fn first_match<'a>(patterns: &'a [GlobMatcher], entry: &Entry) -> Option<&'a GlobMatcher> {
    patterns.iter().find(|pattern| names_file(pattern, entry.label(), &entry.name))
}

/// For each key, the index of the first that equals it. Each `None` is a group of its own.
fn groups<K: Eq + Hash>(keys: impl Iterator<Item = Option<K>>) -> Vec<usize> {
    let mut firsts = HashMap::new();
    keys.enumerate()
        .map(|(index, key)| key.map_or(index, |key| *firsts.entry(key).or_insert(index)))
        .collect()
}
