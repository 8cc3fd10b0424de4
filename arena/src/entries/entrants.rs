//! The entries that take part in one tournament, each under a name of its own. It touches nothing.

use std::collections::{BTreeMap, HashMap};

use super::entry::Entry;
use super::left_out::LeftOut;

pub struct Entrants {
    /// Sorted by name, and the names differ.
    pub entries: Vec<Entry>,
    /// For each entry, a number that it shares with its author's other entries only.
    pub groups: Vec<usize>,
    /// The names of the built-ins that were added to take empty seats.
    pub fillers: Vec<String>,
    /// Sorted by file name.
    pub left_out: Vec<LeftOut>,
}

impl Entrants {
    /// The entries, without the built-ins that only take empty seats.
    pub(crate) fn without_fillers(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !self.fillers.contains(&entry.name))
    }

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

/// Adds `entry` to entries that are sorted by name, and returns its index.
pub(crate) fn insert_by_name(entries: &mut Vec<Entry>, entry: Entry) -> usize {
    let index = entries.partition_point(|other| other.name < entry.name);
    entries.insert(index, entry);
    index
}

/// Gives entries that share a name their files' names, and then numbers, until all differ.
pub(crate) fn make_names_unique(entries: &mut [Entry], file_name: fn(label: &str) -> String) {
    rename_shared(entries, |entry, _| file_name(entry.label()));
    while rename_shared(entries, |entry, earlier| entry.numbered(earlier).name) {}
}

/// Renames each entry whose name is shared, given how many had that name before it. False if none is shared.
fn rename_shared(entries: &mut [Entry], rename: impl Fn(&Entry, usize) -> String) -> bool {
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        holders.entry(entry.name.clone()).or_default().push(index);
    }
    holders.retain(|_, holders| holders.len() > 1);
    for (earlier, &index) in holders.values().flat_map(|holders| holders.iter().enumerate()) {
        entries[index].name = rename(&entries[index], earlier);
    }
    !holders.is_empty()
}
