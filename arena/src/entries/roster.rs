//! Who plays: the pool, after the settings have had their say.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use globset::GlobMatcher;

use super::{Deadlines, Entry, LeftOut, LeftOutKind, Origin, Pool, SPARRING_FOLDER, Source, names};
use crate::games::{self, Info};
use crate::text::{counted, quoted};

/// The settings that pick among a pool.
#[derive(Clone, Debug, Default)]
pub struct Admission {
    /// Names of entries or files to leave out.
    pub exclude: Vec<GlobMatcher>,
    /// The same, for those whose marks are to say so.
    pub disqualify: Vec<GlobMatcher>,
    /// How many entries an author may have. The newest play.
    pub max_per_author: Option<usize>,
    /// Whether the built-ins play too.
    pub builtins: bool,
    /// When files must have arrived.
    pub deadlines: Deadlines,
}

/// The entries of a tournament.
pub struct Roster {
    /// Sorted by name, and the names differ.
    pub entries: Vec<Entry>,
    /// For each entry, a number that it shares with its author's other entries only.
    pub groups: Vec<usize>,
    /// The built-ins that were added to fill the table.
    pub fillers: Vec<String>,
    /// Sorted by file name.
    pub left_out: Vec<LeftOut>,
}

/// How an entry stood in an earlier run.
pub struct Recorded {
    /// Its file's name.
    pub label: Option<String>,
    /// See [`Roster::groups`].
    pub group: usize,
    /// Whether it only filled the table.
    pub is_filler: bool,
    /// Whether it counted as a shipped strategy.
    pub is_shipped: bool,
}

/// Whom an entry really belongs to.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Author {
    Account(u32),
    Claim(String),
}

impl Pool {
    /// Draws up the roster. It depends on the pool alone, so after a [`Pool::strike`] it is what
    /// it would have been without that file.
    pub fn roster(&self, game: &'static Info, seats: usize, admission: &Admission) -> Roster {
        let mut left_out = self.left_out.clone();
        let mut entries = self.entries.clone();
        entries.sort_by(|a, b| a.file().map(|file| &file.path).cmp(&b.file().map(|file| &file.path)));
        let mut leave_out =
            |entries: &mut Vec<Entry>, kind, reason: &mut dyn FnMut(&Entry) -> Option<String>| {
                entries.retain(|entry| {
                    let file = entry.label().to_owned();
                    reason(entry).map(|reason| left_out.push(LeftOut { file, reason, kind })).is_none()
                });
            };
        leave_out(&mut entries, LeftOutKind::Refused, &mut |entry| entry.unfit_for(game));
        leave_out(&mut entries, LeftOutKind::Disqualified, &mut |entry| {
            first_naming(&admission.disqualify, entry)
                .map(|_| "disqualified by --disqualify; whoever ran the tournament knows why".into())
        });
        leave_out(&mut entries, LeftOutKind::Excluded, &mut |entry| {
            Some(format!("excluded by {}", quoted(admission.excluding(entry)?.glob().glob())))
        });
        let origins = self.origins();
        leave_out(&mut entries, LeftOutKind::Late, &mut |entry| {
            let file = entry.file().filter(|file| {
                file.shipped.is_none() && !file.label.starts_with(&format!("{SPARRING_FOLDER}/"))
            })?;
            let origin = origins.iter().find(|origin| origin.is(&file.label, Some(&file.hash)))?;
            let missed = admission.deadlines.missed(origin.login(), origin.arrived)?;
            Some(format!(
                "late: it arrived at {}, and the deadline was {missed}",
                missed.spell(origin.arrived)
            ))
        });
        if let Some(most) = admission.max_per_author {
            let surplus = beyond_the_newest(&entries, most);
            leave_out(&mut entries, LeftOutKind::Excluded, &mut |entry| {
                let most = counted(most as u64, "entry plays", "entries play");
                surplus
                    .iter()
                    .any(|old| old.is(entry))
                    .then(|| format!("only an author's newest {most}; remove one"))
            });
        }

        let builtins = game.builtins.iter().map(Entry::builtin);
        let (excluded, welcome): (Vec<_>, Vec<_>) =
            builtins.partition(|entry| admission.excluding(entry).is_some());
        if admission.builtins {
            let is_ours = |entry: &Entry| entry.file().is_none_or(|file| file.shipped.is_some());
            let missing =
                |builtin: &&Entry| !entries.iter().any(|entry| entry.name == builtin.name && is_ours(entry));
            entries.extend(welcome.iter().filter(missing).cloned().collect::<Vec<_>>());
        }
        names::tell_apart(&mut entries);
        let mut fillers = Vec::new();
        let copies = (2..=seats).flat_map(|copy| {
            welcome
                .iter()
                .map(move |builtin| Entry { name: format!("{}#{copy}", builtin.name), ..builtin.clone() })
        });
        for builtin in welcome
            .iter()
            .cloned()
            .chain(copies)
            .chain(excluded)
            .chain(Entry::sparring_partners(game, "", seats))
        {
            if (1..seats).contains(&entries.len()) && !entries.iter().any(|entry| entry.name == builtin.name)
            {
                fillers.push(builtin.name.clone());
                entries.push(builtin);
            }
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        left_out.sort();
        let mut groups = groups(&entries);
        if !self.recorded.is_empty() {
            let recorded = |index: usize| self.recorded.get(&entries[index].name);
            let first_mate = |index: usize| {
                (0..index).find(|&other| {
                    recorded(other).zip(recorded(index)).is_some_and(|(a, b)| a.group == b.group)
                })
            };
            groups = (0..entries.len()).map(|index| first_mate(index).unwrap_or(index)).collect();
            fillers.extend(
                self.recorded.iter().filter(|(_, place)| place.is_filler).map(|(name, _)| name.clone()),
            );
        }
        Roster { groups, entries, fillers, left_out }
    }

    /// Adds an entry of an earlier run, as it stood there, wherever its file is now.
    pub fn enrol(&mut self, mut entry: Entry, recorded: Recorded) {
        if let (Source::File(file), Some(label)) = (&mut entry.source, &recorded.label) {
            let file = std::sync::Arc::get_mut(file).expect("it was just read");
            (file.label, file.shipped) = (label.clone(), file.shipped.filter(|_| recorded.is_shipped));
        }
        self.recorded.insert(entry.name.clone(), recorded);
        self.entries.push(entry);
    }

    /// Takes what an earlier run knew of its files, in place of what their copies show.
    pub fn remember(&mut self, left_out: Vec<LeftOut>, origins: Vec<Origin>) {
        (self.left_out, self.intake.origins) = (left_out, origins);
    }

    /// Where each file that was read came from.
    pub fn origins(&self) -> Vec<Origin> {
        super::origin::settled(self.intake.origins.clone())
    }

    /// The patterns that exclude nothing, each with the name that was probably meant.
    pub fn idle_patterns(&self, game: &Info, admission: &Admission) -> Vec<(String, Option<String>)> {
        let names = self.entries.iter().flat_map(|entry| [entry.name.as_str(), entry.label()]);
        let files = self
            .left_out
            .iter()
            .flat_map(|out| [&*out.file, names::library_stem(&out.file).unwrap_or(&out.file)]);
        let known: Vec<&str> =
            names.chain(files).chain(game.builtins.iter().map(|builtin| builtin.name)).collect();
        let idle = admission
            .exclude
            .iter()
            .chain(&admission.disqualify)
            .filter(|pattern| !known.iter().any(|name| pattern.is_match(name)));
        let suggest = |pattern: &str| {
            (pattern.to_owned(), crate::text::nearest(pattern, known.clone()).map(str::to_owned))
        };
        idle.map(|pattern| suggest(pattern.glob().glob())).collect()
    }
}

impl Admission {
    fn excluding(&self, entry: &Entry) -> Option<&GlobMatcher> {
        first_naming(&self.exclude, entry).or(first_naming(&self.disqualify, entry))
    }
}

fn first_naming<'a>(patterns: &'a [GlobMatcher], entry: &Entry) -> Option<&'a GlobMatcher> {
    let is_named =
        |pattern: &GlobMatcher, name: &str| pattern.is_match(name) || pattern.glob().glob() == name;
    patterns.iter().find(|pattern| is_named(pattern, &entry.name) || is_named(pattern, entry.label()))
}

impl Roster {
    /// The sets of entries whose files have the same bytes.
    pub fn copies(&self) -> Vec<Vec<String>> {
        let mut by_hash: BTreeMap<&str, Vec<String>> = BTreeMap::new();
        for entry in &self.entries {
            if let Some(file) = entry.file() {
                by_hash.entry(&file.hash).or_default().push(entry.name.clone());
            }
        }
        let mut copies: Vec<_> = by_hash.into_values().filter(|names| names.len() > 1).collect();
        copies.sort();
        copies
    }
}

impl Entry {
    /// Why it can't play `game`, if it can't.
    pub fn unfit_for(&self, game: &Info) -> Option<String> {
        let theirs = &self.file().filter(|file| file.game != game.name)?.game;
        Some(match games::by_name(theirs) {
            Some(_) => format!("a strategy for another game, {theirs}; play it with --game {theirs}"),
            None => format!(
                "a strategy for another game, {}, which this arena lacks; update the arena",
                quoted(theirs)
            ),
        })
    }
}

/// A name is only a claim, so the file's owner decides, unless one account owns every file.
/// The shipped strategies belong to nobody.
fn authors(entries: &[Entry]) -> Vec<Option<Author>> {
    let mut owners = entries.iter().filter_map(Entry::file).map(|file| file.owner);
    let has_one_owner = owners.next().is_none_or(|first| owners.all(|owner| owner == first));
    let author = |entry: &Entry| {
        let file = entry.file().filter(|file| file.shipped.is_none())?;
        Some(if has_one_owner {
            Author::Claim(entry.author.to_lowercase())
        } else {
            Author::Account(file.owner)
        })
    };
    entries.iter().map(author).collect()
}

fn groups(entries: &[Entry]) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let group = |(index, author): (usize, Option<Author>)| {
        author.map_or(index, |author| *firsts.entry(author).or_insert(index))
    };
    authors(entries).into_iter().enumerate().map(group).collect()
}

fn beyond_the_newest(entries: &[Entry], most: usize) -> Vec<Entry> {
    let mut by_age: Vec<_> = entries.iter().zip(groups(entries)).collect();
    by_age.sort_by_key(|(entry, _)| Reverse(entry.file().map(|file| file.arrived)));
    let mut counts = vec![0; entries.len()];
    let is_surplus = |&(_, group): &(&Entry, usize)| {
        counts[group] += 1;
        counts[group] > most
    };
    by_age.into_iter().filter(is_surplus).map(|(entry, _)| entry.clone()).collect()
}
