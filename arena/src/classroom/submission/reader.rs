//! Reads submitted files from the disk into entries, and remembers who handed in each file and when.
// This is the only code that fills or reads `PluginFile::owner` and `PluginFile::arrived`.
#![allow(deprecated)]

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::accounts::{account_name, trusted_in};
use super::assembled::{self, Assembled, FolderClasses};
use super::closed::{self, Copies};
use super::labels::{Labels, whole_path};
use super::ledger::{Content, Ledger, Line};
use super::record::{Delivery, Submission};
use super::shared_folder;
use crate::classroom::class_record::{FileFacts, Upload};
use crate::classroom::layout::name_of;
use crate::entries::{Entry, LeftOut, Origin, PluginFile, PluginReader, Source, timestamp, unreadable};
use crate::linux::staged::folder_of;
use crate::runtimes::compiler::Compiler;
use crate::runtimes::java::{self, Role};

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
        Self { delivery }
    }
}

/// All that one run has read.
#[derive(Default)]
pub(crate) struct Submissions {
    reader: PluginReader,
    accepted: HashMap<Key, Submission>,
    labels: Labels,
    /// The lines of each folder's ledger, by the names of their files.
    ledgers: HashMap<PathBuf, Result<Lines, String>>,
    /// By folder. Each is read when it is first needed.
    classes: HashMap<PathBuf, FolderClasses>,
    closed: HashMap<PathBuf, Copies>,
    /// Who handed in each file, even a refused one, by its label.
    origins: BTreeMap<String, Vec<Origin>>,
    pub facts: BTreeMap<String, FileFacts>,
}

/// A compiler, and whether it builds for a debugger.
pub(crate) type Build = (&'static Compiler, bool);

type Lines = Arc<BTreeMap<String, Vec<Line>>>;

impl Submissions {
    /// `label` is the name that the file is to go by in messages and results, unless another file has it.
    pub fn read(&mut self, path: &Path, label: &str) -> Result<Entry, LeftOut> {
        self.read_or_build(path, label, None)
    }

    /// The same, where the file may be source.
    pub fn read_or_build(
        &mut self,
        path: &Path,
        label: &str,
        build: Option<Build>,
    ) -> Result<Entry, LeftOut> {
        let whole = whole_path(path);
        let label = self.labels.give(&whole, label);
        let lines =
            self.ledger(folder_of(&whole)).map_err(|problem| LeftOut::refused(label.clone(), problem))?;
        let lines = lines.get(&name_of(path)).map_or(&[][..], Vec::as_slice);
        self.read_trusting(path, &label, &trusted_in(folder_of(path)), lines, build)
    }

    /// Whether a file is only a part of its owner's entries, or a copy of the API, and so is nothing by itself.
    pub fn is_part(&mut self, path: &Path) -> bool {
        self.classes_around(path).and_then(|classes| classes.role(path)) == Some(Role::Part)
    }

    fn classes_around(&mut self, path: &Path) -> Option<&FolderClasses> {
        let folder = Some(folder_of(path)).filter(|_| java::is_class_file(&name_of(path)))?;
        Some(
            self.classes
                .entry(folder.to_owned())
                .or_insert_with(|| FolderClasses::read(folder, &trusted_in(folder))),
        )
    }

    /// Opens a file, or the teacher's copy if it is closed. Then it arrived when both had.
    fn open(&mut self, path: &Path, trusted: &[u32]) -> Result<(File, Metadata, Delivery), String> {
        if !closed::is_closed(path) {
            return shared_folder::open(path, trusted);
        }
        let (folder, original) = (folder_of(path), path.symlink_metadata().map_err(unreadable)?);
        let copies = self.closed.entry(folder.to_owned()).or_insert_with(|| Copies::of_class(folder));
        let (file, metadata, delivery) = shared_folder::open(copies.of(&original)?, trusted)?;
        let arrived = delivery.arrived.max(shared_folder::ctime(&original));
        Ok((file, metadata, Delivery { arrived, ..delivery }))
    }

    /// Reads what the user's project has built, as if the project's folder had just been handed in.
    pub fn read_built(&mut self, built: &Path, folder: &Path, name: &str) -> Result<Entry, LeftOut> {
        let label = self.labels.give(&folder.canonicalize().unwrap_or(folder.to_owned()), name);
        let mut entry = self.read_trusting(built, &label, &[uzers::get_effective_uid()], &[], None)?;
        if let Source::File(file) = &mut entry.source {
            let file = Arc::get_mut(file).expect("it was just read");
            file.path = folder.to_owned();
            file.natural_name = name.to_owned();
            file.arrived = SystemTime::now();
        }
        // The folder that it was built in is no student's.
        self.facts.remove(&label);
        Ok(Entry { name: name.to_owned(), ..entry })
    }

    /// What a folder's ledger knows of and the folder doesn't hold, because it can't play. `None` without a ledger.
    pub fn read_problems(&mut self, folder: &Path) -> Result<Option<Vec<LeftOut>>, String> {
        let folder = folder.canonicalize().unwrap_or(folder.to_owned());
        let lines = self.ledger(&folder)?;
        let mut problems = Vec::new();
        for line in lines.values().flatten().filter(|line| !line.replaced) {
            let path = folder.join(&line.file);
            let problem = match &line.content {
                Content::Problem(problem) => problem.clone(),
                Content::Sha256(_) if path.symlink_metadata().is_ok() => continue,
                Content::Sha256(_) => "collected, but no longer in the class folder; collect it again".into(),
            };
            let label = self.labels.give(&path, &line.file);
            self.record(&path, &label, &line.upload.delivery(), Some(&line.upload), None);
            problems.push(LeftOut::refused(label, problem));
        }
        Ok((!lines.is_empty()).then_some(problems))
    }

    fn ledger(&mut self, folder: &Path) -> Result<Lines, String> {
        let read = || {
            let mut lines: BTreeMap<String, Vec<Line>> = BTreeMap::new();
            for line in Ledger::open(folder)?.unwrap_or_default().files {
                lines.entry(line.file.clone()).or_default().push(line);
            }
            Ok(Arc::new(lines))
        };
        self.ledgers.entry(folder.to_owned()).or_insert_with(read).clone()
    }

    /// `lines` are those of the ledger that have the file's name.
    fn read_trusting(
        &mut self,
        path: &Path,
        label: &str,
        trusted: &[u32],
        lines: &[Line],
        build: Option<Build>,
    ) -> Result<Entry, LeftOut> {
        self.accept(path, label, trusted, lines, build).map_err(|reason| {
            let hash = lines.first().and_then(|_| shared_folder::hash_of(path, trusted));
            match (hash.and_then(|hash| upload_of(lines, &hash)), path.symlink_metadata()) {
                (Some(upload), _) => self.record(path, label, &upload.delivery(), Some(upload), None),
                (None, Ok(found)) => {
                    self.record(path, label, &shared_folder::delivery(&found, trusted), None, None)
                }
                (None, Err(_)) => {}
            }
            LeftOut::refused(label.to_owned(), reason)
        })
    }

    fn accept(
        &mut self,
        path: &Path,
        label: &str,
        trusted: &[u32],
        lines: &[Line],
        build: Option<Build>,
    ) -> Result<Entry, String> {
        let (mut opened, metadata, mut delivery) = self.open(path, trusted)?;
        let assembled = match build {
            Some((compiler, debug)) => Some(assembled::build(path, trusted, compiler, debug)?),
            None => self.classes_around(path).and_then(|classes| classes.packed(path)),
        };
        let plugin = match assembled {
            Some(Assembled { bytes, file_name, arrived }) => {
                delivery.arrived = delivery.arrived.max(arrived);
                self.reader.read(&mut &bytes[..], bytes.len() as u64, &file_name)?
            }
            None => self.reader.read(&mut opened, metadata.len(), &name_of(path))?,
        };
        let upload = upload_of(lines, &plugin.sha256);
        let delivery = upload.map_or(delivery, Upload::delivery);
        let shipped = plugin.claimed_builtin().filter(|_| delivery.is_trusted);
        let submission = Submission { delivery };
        let file = Arc::new(PluginFile {
            path: path.to_owned(),
            label: label.to_owned(),
            natural_name: plugin.name,
            game: plugin.declared.game,
            debug: plugin.declared.debug,
            owner: metadata.uid(),
            arrived: submission.delivery.arrived,
            hash: plugin.sha256,
            shipped,
            snapshot: plugin.snapshot,
        });
        let entry = Entry::new(&file.natural_name, &plugin.declared.author, Source::File(file.clone()));
        self.record(path, label, &submission.delivery, upload, Some(&entry));
        self.accepted.insert(key(&file), submission);
        Ok(entry)
    }

    /// Forgets a file that was read and is nobody's work. It returns whether the folder's owner or the user put it there, and
    /// otherwise does nothing.
    pub fn forget_if_trusted(&mut self, file: &PluginFile) -> bool {
        let is_trusted = self.of(file).delivery.is_trusted
            && self.facts.get(&file.label).is_none_or(|facts| facts.upload.is_none());
        if is_trusted {
            self.origins.remove(&file.label);
            self.facts.remove(&file.label);
        }
        is_trusted
    }

    /// The submission that a plugin came in. For one that wasn't read here, it is made from the plugin's fields.
    pub fn of(&self, file: &PluginFile) -> Submission {
        self.accepted.get(&key(file)).cloned().unwrap_or_else(|| Submission::of(file))
    }

    fn record(
        &mut self,
        path: &Path,
        label: &str,
        delivery: &Delivery,
        upload: Option<&Upload>,
        entry: Option<&Entry>,
    ) {
        if self.origins.len() >= MAX_ORIGINS && entry.is_none() && upload.is_none() {
            return;
        }
        let origin = Origin {
            file: label.to_owned(),
            owner: delivery.login.clone(),
            arrived: timestamp(delivery.arrived),
            author: entry.map(|entry| entry.author.clone()).filter(|author| !author.is_empty()),
            sha256: entry.and_then(Entry::file).map(|file| file.hash.clone()),
            shipped: entry.and_then(Entry::shipped).is_some(),
            collected: delivery.is_trusted,
        };
        self.origins.insert(label.to_owned(), vec![origin]);
        let folder = name_of(folder_of(&whole_path(path)));
        self.facts.insert(label.to_owned(), FileFacts { folder, upload: upload.cloned() });
    }

    /// Gives a longer label to each file whose name another has too. It returns the old and the new.
    pub fn settle_labels(&mut self) -> Vec<(String, String)> {
        let changes = self.labels.settle();
        for (old, new) in &changes {
            if let Some(mut origins) = self.origins.remove(old) {
                origins.iter_mut().for_each(|origin| origin.file.clone_from(new));
                self.origins.insert(new.clone(), origins);
            }
            if let Some(facts) = self.facts.remove(old) {
                self.facts.insert(new.clone(), facts);
            }
        }
        changes
    }

    /// Takes an earlier run's records. In those of release 1.0, several files may have one label.
    pub fn replace_origins(&mut self, origins: Vec<Origin>) {
        self.facts.clear();
        self.origins.clear();
        origins
            .into_iter()
            .for_each(|origin| self.origins.entry(origin.file.clone()).or_default().push(origin));
    }

    /// Sorted by label.
    pub fn origins(&self) -> Vec<Origin> {
        self.origins.values().flatten().cloned().collect()
    }
}

/// A line counts only for the bytes whose hash it has.
fn upload_of<'a>(lines: &'a [Line], hash: &str) -> Option<&'a Upload> {
    let has_hash = |line: &&Line| matches!(&line.content, Content::Sha256(own) if own == hash);
    lines.iter().filter(has_hash).min_by_key(|line| line.replaced).map(|line| &line.upload)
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
