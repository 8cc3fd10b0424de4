//! The entries of an earlier run, found again from the files that it kept. It reads those files.

use std::fs;
use std::path::PathBuf;

use super::layout::short_label;
use super::pool::{Pool, Recorded};
use crate::entries::{Entry, LeftOutKind};
use crate::store::folder::kept_file;
use crate::store::read::ReadError;
use crate::store::saved::Saved;
use crate::text::shown;
use crate::tournament::EntryRecord;

impl Saved {
    /// Every entry of the run, with the name and group that it had there. See [`Saved::entry`].
    pub fn pool(&self, folders: &[PathBuf]) -> Result<Pool, ReadError> {
        if self.results.entries.is_empty() || !self.results.entries.is_sorted_by(|a, b| a.name < b.name) {
            return Err(self.lacks("their entries"));
        }
        let mut pool = Pool::default();
        for record in &self.results.entries {
            let entry = self.entry(record, &mut pool, folders)?;
            let EntryRecord { group, filler, shipped, .. } = *record;
            let label = record.file.clone();
            pool.enrol(entry, Recorded { label, group, is_filler: filler, is_shipped: shipped });
        }
        pool.remember(self.results.left_out.clone(), self.run.files.clone());
        Ok(pool)
    }

    /// The kept files of those that were left out as late.
    pub(crate) fn late_entries(&self) -> Vec<Entry> {
        let late = self.results.left_out.iter().filter(|out| out.kind == LeftOutKind::Late);
        let hashes = late.filter_map(|out| self.run.origin(Some(&out.file), None)?.sha256.clone());
        let records = hashes.map(|hash| EntryRecord { sha256: Some(hash), ..EntryRecord::default() });
        records.filter_map(|record| self.entry(&record, &mut Pool::default(), &[]).ok()).collect()
    }

    /// What played under a name: its kept file, or one with the same bytes in one of `folders`.
    pub fn entry(
        &self,
        record: &EntryRecord,
        pool: &mut Pool,
        folders: &[PathBuf],
    ) -> Result<Entry, ReadError> {
        let name = record.name.clone();
        let Some(hash) =
            record.sha256.as_ref().filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
        else {
            let builtin =
                self.game.every_builtin().find(|builtin| Some(builtin.name) == record.builtin.as_deref());
            return builtin
                .map(|builtin| Entry { name, ..Entry::builtin(builtin) })
                .ok_or_else(|| self.lacks(&format!("the code of {}", record.name)));
        };
        let kept = kept_file(&self.folder, hash);
        let file = record.file.as_deref().unwrap_or_default();
        let in_folders =
            folders.iter().flat_map(|folder| [folder.join(file), folder.join(short_label(file))]);
        let mut places = [kept.clone()].into_iter().chain(in_folders);
        let found = places.find_map(|path| {
            pool.look_up(path.as_os_str(), &[])
                .ok()
                .filter(|entry| entry.file().is_some_and(|file| file.hash == *hash))
        });
        found.map(|entry| Entry { name, ..entry }).ok_or_else(|| {
            let state = if fs::symlink_metadata(&kept).is_ok() { "was changed" } else { "is missing" };
            ReadError(format!(
                "{}'s kept file, {}, {state}; give --field a folder that has the {file} that played",
                record.name,
                shown(&kept)
            ))
        })
    }
}
