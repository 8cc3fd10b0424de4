//! Picks who plays from a pool: it applies exclusions, deadlines and the limit for each author, gives empty
//! seats to built-ins, and groups the entries by author. It touches nothing.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use globset::GlobMatcher;

use super::deadline::Deadlines;
use super::layout::is_for_practice;
use super::pool::Pool;
use crate::entries::{Entrants, Entry, LeftOut, LeftOutKind, Origin, make_names_unique};
use crate::games::Info;
use crate::runtimes;
use crate::text::{counted, nearest, quoted};

/// The settings that decide who plays.
#[derive(Clone, Debug, Default)]
pub struct Admission {
    /// Names of entries or files to leave out.
    pub exclude: Vec<GlobMatcher>,
    /// The same, for those that the marks are to show as disqualified.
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

    fn why_late(&self, entry: &Entry, origins: &[Origin]) -> Option<String> {
        let file = entry.file().filter(|file| file.shipped.is_none() && !is_for_practice(&file.label))?;
        let origin = origins.iter().find(|origin| origin.is(&file.label, Some(&file.hash)))?;
        let missed = self.deadlines.missed(origin.login(), origin.arrived)?;
        Some(format!("late: it arrived at {}, and the deadline was {missed}", missed.spell(origin.arrived)))
    }
}

impl Pool {
    /// The result depends on the pool alone, so after [`Pool::strike`] it is what it would have been without that file.
    pub(crate) fn entrants(&self, game: &'static Info, seats: usize, admission: &Admission) -> Entrants {
        let (mut entries, left_out) = self.admit(game, admission);
        let (excluded, allowed): (Vec<_>, Vec<_>) =
            game.builtins.iter().map(Entry::builtin).partition(|entry| admission.excluding(entry).is_some());
        for builtin in allowed.iter().filter(|_| admission.builtins) {
            let is_ours = |entry: &Entry| entry.file().is_none_or(|file| file.shipped.is_some());
            if !entries.iter().any(|entry| entry.name == builtin.name && is_ours(entry)) {
                entries.push(builtin.clone());
            }
        }
        make_names_unique(&mut entries);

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
            self.groups_by_author(&entries)
        } else {
            groups(entries.iter().map(|entry| Some(self.recorded.get(&entry.name)?.group)))
        };
        Entrants { entries, groups, fillers, left_out }
    }

    /// The entries that may play, sorted by path, and the files that may not, sorted by name.
    fn admit(&self, game: &Info, admission: &Admission) -> (Vec<Entry>, Vec<LeftOut>) {
        let mut left_out = self.left_out().to_vec();
        let mut leave_out = |entries: &mut Vec<Entry>, kind, why: &dyn Fn(&Entry) -> Option<String>| {
            entries.retain(|entry| {
                let Some(reason) = why(entry) else { return true };
                left_out.push(LeftOut { file: entry.label().to_owned(), reason, kind });
                false
            });
        };
        let mut entries = self.entries().to_vec();
        entries.sort_by(|a, b| a.file().map(|file| &file.path).cmp(&b.file().map(|file| &file.path)));
        leave_out(&mut entries, LeftOutKind::Refused, &|entry| entry.unfit_for(game));
        leave_out(&mut entries, LeftOutKind::Disqualified, &|entry| {
            first_match(&admission.disqualify, entry)
                .map(|_| "disqualified by --disqualify; whoever ran the tournament knows why".into())
        });
        leave_out(&mut entries, LeftOutKind::Excluded, &|entry| {
            Some(format!("excluded by {}", quoted(admission.excluding(entry)?.glob().glob())))
        });
        let origins = self.origins();
        leave_out(&mut entries, LeftOutKind::Late, &|entry| admission.why_late(entry, &origins));
        if let Some(most) = admission.max_per_author {
            let older = self.all_but_the_newest(&entries, most);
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

    /// A declared author may be untrue, so an entry belongs to whoever handed it in, unless one person handed
    /// in every file. The shipped strategies belong to nobody.
    fn groups_by_author(&self, entries: &[Entry]) -> Vec<usize> {
        let login = |entry: &Entry| Some(self.submissions.of(entry.file()?).delivery.login);
        let logins: Vec<Option<String>> = entries.iter().map(login).collect();
        let is_collected = logins.iter().flatten().min() == logins.iter().flatten().max();
        groups(entries.iter().zip(logins).map(|(entry, login)| {
            let login = login.filter(|_| entry.shipped().is_none())?;
            Some(if is_collected { entry.author.to_lowercase() } else { login })
        }))
    }

    /// The entries whose author has `most` newer ones.
    fn all_but_the_newest(&self, entries: &[Entry], most: usize) -> Vec<Entry> {
        let arrival = |entry: &Entry| Some(self.submissions.of(entry.file()?).delivery.arrived);
        let mut by_age: Vec<_> = entries.iter().zip(self.groups_by_author(entries)).collect();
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
        let mut known: Vec<&str> =
            self.entries().iter().flat_map(|entry| [&entry.name, entry.label()]).collect();
        for LeftOut { file, .. } in self.left_out() {
            known.extend([file, runtimes::stem(file).unwrap_or(file)]);
        }
        known.extend(game.builtins.iter().map(|builtin| builtin.name));
        let patterns = admission.exclude.iter().chain(&admission.disqualify);
        let unmatched = patterns.filter(|pattern| !known.iter().any(|name| pattern.is_match(name)));
        let suggest =
            |pattern: &str| (pattern.to_owned(), nearest(pattern, known.clone()).map(str::to_owned));
        unmatched.map(|pattern| suggest(pattern.glob().glob())).collect()
    }
}

/// A pattern also matches its own text, since a file's name may hold `[` or `{`.
fn first_match<'a>(patterns: &'a [GlobMatcher], entry: &Entry) -> Option<&'a GlobMatcher> {
    let matches = |pattern: &GlobMatcher, name: &str| pattern.is_match(name) || pattern.glob().glob() == name;
    patterns.iter().find(|pattern| matches(pattern, &entry.name) || matches(pattern, entry.label()))
}

/// For each key, the index of the first that equals it. Each `None` is a group of its own.
fn groups<K: Eq + Hash>(keys: impl Iterator<Item = Option<K>>) -> Vec<usize> {
    let mut firsts = HashMap::new();
    keys.enumerate()
        .map(|(index, key)| key.map_or(index, |key| *firsts.entry(key).or_insert(index)))
        .collect()
}
