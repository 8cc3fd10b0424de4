//! Reads submitted files from the disk into entries, and remembers who handed in each file and when.
// This is the only code that fills or reads `PluginFile::owner` and `PluginFile::arrived`.
#![allow(deprecated)]

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::accounts::{account_name, trusted_in};
use super::record::{Delivery, Submission};
use super::shared_folder;
use crate::classroom::layout::name_of;
use crate::entries::{Entry, LeftOut, Origin, PluginFile, PluginReader, Source, timestamp};
use crate::linux::staged::folder_of;

/// More than the plugins and the refusals that a run lists.
const MAX_ORIGINS: usize = 10_000;

/// A file's path and hash. Its owner and arrival are part of the key, so that they count if a program changes them.
type Key = (PathBuf, String, u32, SystemTime);

fn key(file: &PluginFile) -> Key {
    (file.path.clone(), file.hash.clone(), file.owner, file.arrived)
}

impl Submission {
    /// What a plugin's own fields say of its submission. For a plugin that a run has read, ask [`Submissions::of`].
    pub fn of(file: &PluginFile) -> Self {
        let delivery = Delivery { login: account_name(file.owner), arrived: file.arrived, is_trusted: false };
        Self { path: file.path.clone(), files: vec![(name_of(&file.path), file.hash.clone())], delivery }
    }
}

/// All that one run has read.
#[derive(Default)]
pub(crate) struct Submissions {
    reader: PluginReader,
    accepted: HashMap<Key, Submission>,
    /// Who handed in each file, even a refused one. Until [`Submissions::origins`] has looked at them all, a file's
    /// `collected` is its [`Delivery::is_trusted`].
    origins: Vec<Origin>,
}

impl Submissions {
    /// `label` is the name that the file goes by in messages and results.
    pub fn read(&mut self, path: &Path, label: &str) -> Result<Entry, LeftOut> {
        self.read_trusting(path, label, &trusted_in(folder_of(path)))
    }

    /// Reads what the user's project has built, as if the project's folder had just been handed in.
    pub fn read_built(&mut self, built: &Path, folder: &Path, name: &str) -> Result<Entry, LeftOut> {
        let mut entry = self.read_trusting(built, name, &[uzers::get_effective_uid()])?;
        if let Source::File(file) = &mut entry.source {
            let file = Arc::get_mut(file).expect("it was just read");
            file.path = folder.to_owned();
            file.natural_name = name.to_owned();
            file.arrived = SystemTime::now();
        }
        Ok(Entry { name: name.to_owned(), ..entry })
    }

    fn read_trusting(&mut self, path: &Path, label: &str, trusted: &[u32]) -> Result<Entry, LeftOut> {
        self.accept(path, label, trusted).map_err(|reason| {
            if let Ok(found) = path.symlink_metadata() {
                self.add_origin(label, &shared_folder::delivery(&found, trusted), None);
            }
            LeftOut::refused(label.to_owned(), reason)
        })
    }

    fn accept(&mut self, path: &Path, label: &str, trusted: &[u32]) -> Result<Entry, String> {
        let (mut opened, metadata, delivery) = shared_folder::open(path, trusted)?;
        let plugin = self.reader.read(&mut opened, metadata.len(), &name_of(path))?;
        let shipped = plugin.claimed_builtin().filter(|_| delivery.is_trusted);
        let submission =
            Submission { path: path.to_owned(), files: vec![(name_of(path), plugin.sha256)], delivery };
        let file = Arc::new(PluginFile {
            path: submission.path.clone(),
            label: label.to_owned(),
            natural_name: plugin.name,
            game: plugin.declared.game,
            debug: plugin.declared.debug,
            owner: metadata.uid(),
            arrived: submission.delivery.arrived,
            hash: submission.hash(),
            shipped,
            snapshot: plugin.snapshot,
        });
        let entry = Entry::new(&file.natural_name, &plugin.declared.author, Source::File(file.clone()));
        self.add_origin(label, &submission.delivery, Some(&entry));
        self.accepted.insert(key(&file), submission);
        Ok(entry)
    }

    /// The submission that a plugin came in. For one that wasn't read here, it is made from the plugin's fields.
    pub fn of(&self, file: &PluginFile) -> Submission {
        self.accepted.get(&key(file)).cloned().unwrap_or_else(|| Submission::of(file))
    }

    fn add_origin(&mut self, label: &str, delivery: &Delivery, entry: Option<&Entry>) {
        if self.origins.len() < MAX_ORIGINS {
            self.origins.push(Origin {
                file: label.to_owned(),
                owner: delivery.login.clone(),
                arrived: timestamp(delivery.arrived),
                author: entry.map(|entry| entry.author.clone()),
                sha256: entry.and_then(Entry::file).map(|file| file.hash.clone()),
                shipped: entry.and_then(Entry::shipped).is_some(),
                collected: delivery.is_trusted,
            });
        }
    }

    pub fn replace_origins(&mut self, origins: Vec<Origin>) {
        self.origins = origins;
    }

    /// The files count as collected only if one trusted person handed in every one of them.
    pub fn origins(&self) -> Vec<Origin> {
        let mut origins = self.origins.clone();
        let is_collected = origins.iter().all(|origin| origin.collected && origin.owner == origins[0].owner);
        origins.iter_mut().for_each(|origin| origin.collected = is_collected);
        origins.sort_by(|a, b| a.file.cmp(&b.file));
        origins
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_plugin_that_was_not_read_here_goes_by_its_fields() {
        let mut file = PluginFile {
            path: "class/a.so".into(),
            label: "a.so".into(),
            natural_name: "a".into(),
            game: "truel".into(),
            debug: false,
            owner: 4_000_001,
            arrived: SystemTime::UNIX_EPOCH + Duration::from_secs(5),
            hash: "ab".into(),
            shipped: None,
            snapshot: Arc::new(tempfile::tempfile().unwrap()),
        };
        let mut submissions = Submissions::default();
        let mut submission = submissions.of(&file);
        assert_eq!((&*submission.delivery.login, submission.delivery.arrived), ("4000001", file.arrived));

        submission.delivery.login = "ann".into();
        submissions.accepted.insert(key(&file), submission);
        assert_eq!(submissions.of(&file).delivery.login, "ann");
        file.owner += 1;
        assert_eq!(submissions.of(&file).delivery.login, "4000002");
    }
}
