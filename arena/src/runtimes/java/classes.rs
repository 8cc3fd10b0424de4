//! One author's classes: which of them are strategies, and which of the others each needs. It touches nothing.

use std::collections::{BTreeSet, HashMap};

use super::class_file::ClassFile;
use crate::games::custom;

/// Each game, and the interface that its strategies implement.
pub(super) const INTERFACES: [(&str, &str); 6] = [
    ("truel", "Trueller"),
    ("truel", "Trueler"),
    ("duel", "arena/duel/Duellist"),
    ("maze", "arena/maze/MazePlayer"),
    ("peter", "arena/peter/PeterPlayer"),
    (custom::STRATEGY, "arena/custom/GameStrategy"),
];

/// Whether the arena has a class of this name, which counts in place of an author's copy.
pub(super) fn is_the_arenas(name: &str) -> bool {
    ["Trueller", "Trueler", "TruelStatus", "TruelStatusBuilder", "module-info"]
        .contains(&name.split('$').next().unwrap_or(name))
        || ["arena/custom/", "arena/duel/", "arena/maze/", "arena/peter/", "arena/host/"]
            .iter()
            .any(|start| name.starts_with(start))
}

pub(crate) struct Classes {
    pub(super) all: Vec<ClassFile>,
    by_name: HashMap<String, usize>,
    /// For each class, the others that it names.
    uses: Vec<BTreeSet<usize>>,
}

impl Classes {
    /// Of two classes with one name, the others use the earlier.
    pub(super) fn new(all: Vec<ClassFile>) -> Self {
        let own = all.iter().enumerate().rev().filter(|(_, class)| !is_the_arenas(&class.name));
        let by_name: HashMap<String, usize> = own.map(|(index, class)| (class.name.clone(), index)).collect();
        let uses = |class: &ClassFile| {
            class
                .used_names()
                .filter(|name| *name != class.name)
                .filter_map(|name| by_name.get(&*name).copied())
                .collect()
        };
        Self { uses: all.iter().map(uses).collect(), all, by_name }
    }

    pub(super) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The game of a class that could be an entry: one that is neither abstract nor inside another.
    pub(super) fn game_of(&self, index: usize) -> Option<&'static str> {
        let class = &self.all[index];
        if !class.is_concrete() || class.name.contains('$') || is_the_arenas(&class.name) {
            return None;
        }
        let parents = |index: usize| self.all[index].parents.iter();
        let family =
            reached_from(index, |index| parents(index).filter_map(|name| self.index_of(name)).collect());
        let game =
            |name: &String| INTERFACES.iter().find(|(_, interface)| interface == name).map(|(game, _)| *game);
        family.into_iter().flat_map(parents).find_map(game)
    }

    /// The classes that could be entries, each with whether another of them needs it.
    pub(super) fn strategies(&self) -> Vec<(usize, bool)> {
        let strategies: Vec<usize> =
            (0..self.all.len()).filter(|&index| self.game_of(index).is_some()).collect();
        let mut is_needed = vec![false; self.all.len()];
        for &index in &strategies {
            self.needed_by(index)
                .into_iter()
                .filter(|&other| other != index)
                .for_each(|other| is_needed[other] = true);
        }
        strategies.into_iter().map(|index| (index, is_needed[index])).collect()
    }

    /// A class, and all that it uses, directly or not.
    pub(super) fn needed_by(&self, index: usize) -> Vec<usize> {
        let mut needed = reached_from(index, |index| self.uses[index].iter().copied().collect());
        needed.retain(|&other| other == index || self.all[other].name != self.all[index].name);
        needed
    }
}

fn reached_from(start: usize, next: impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let mut seen = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some(index) = waiting.pop() {
        waiting.extend(next(index).into_iter().filter(|&other| seen.insert(other)));
    }
    seen.into_iter().collect()
}
