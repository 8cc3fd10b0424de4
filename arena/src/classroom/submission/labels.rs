//! Gives each file of a run a label of its own, by which messages and results know it. It resolves folders' paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::linux::staged::folder_of;
use crate::text::shown;

#[derive(Default)]
pub(super) struct Labels {
    /// Each label's file, by its whole path.
    paths: HashMap<String, PathBuf>,
    of_path: HashMap<PathBuf, String>,
    /// The labels that a later file wanted too.
    contested: Vec<String>,
}

/// The same for every way to reach a file's folder. A link to a file is a file of its own.
pub(super) fn whole_path(path: &Path) -> PathBuf {
    let folder = folder_of(path);
    folder.canonicalize().unwrap_or(folder.to_owned()).join(path.file_name().unwrap_or_default())
}

impl Labels {
    /// `wanted`, unless another file has it. `path` is a [`whole_path`], and a file keeps the label that it got first.
    pub fn give(&mut self, path: &Path, wanted: &str) -> String {
        if let Some(label) = self.of_path.get(path) {
            return label.clone();
        }
        if !self.paths.contains_key(wanted) {
            return self.set(path, wanted.to_owned());
        }
        self.contested.push(wanted.to_owned());
        self.set(path, self.longer(path, wanted))
    }

    /// Lengthens each label that was contested, so that no file stands for all of its name. Gives the old and the new.
    pub fn settle(&mut self) -> Vec<(String, String)> {
        let mut contested = std::mem::take(&mut self.contested);
        contested.sort();
        contested.dedup();
        let lengthen = |old: String| {
            let path = self.paths[&old].clone();
            let new = self.set(&path, self.longer(&path, &old));
            (old, new)
        };
        contested.into_iter().map(lengthen).collect()
    }

    fn set(&mut self, path: &Path, label: String) -> String {
        self.paths.insert(label.clone(), path.to_owned());
        self.of_path.insert(path.to_owned(), label.clone());
        label
    }

    /// `label`, after as few of the file's folders as make it new.
    fn longer(&self, path: &Path, label: &str) -> String {
        let folders = path.iter().rev().skip(label.split('/').count()).map(shown);
        // Two names that aren't UTF-8 can look the same even with their whole paths.
        let mut prefixes = folders.chain(std::iter::repeat(".".to_owned()));
        let mut label = label.to_owned();
        while self.paths.contains_key(&label) {
            label = format!("{}/{label}", prefixes.next().unwrap_or_default().trim_end_matches('/'));
        }
        label
    }
}
