//! Entries that are made from several of one account's files: a class with its helpers, or source with all that it
//! includes. It reads those files, and has a compiler run.

use std::collections::HashMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use super::shared_folder::{self, in_fair_order};
use crate::classroom::layout::name_of;
use crate::entries::{CANNOT_BUILD, digest};
use crate::linux::staged::folder_of;
use crate::runtimes::compiler::{Compiler, MAX_SOURCE_BYTES, NotBuilt, SourceFile, too_large};
use crate::runtimes::java::{self, LooseClasses, MAX_CLASS_BYTES, MAX_CLASSES, Role};

/// How much of a source file's folder is searched for what it may include.
const MAX_LOOKED_AT: usize = 5000;
const MAX_NEIGHBOURS: usize = 200;

pub(super) struct Assembled {
    pub bytes: Vec<u8>,
    /// A name that a file with these bytes would have.
    pub file_name: String,
    /// When the last of its files came.
    pub arrived: SystemTime,
}

struct OwnFile {
    path: PathBuf,
    bytes: Vec<u8>,
    owner: u32,
    arrived: SystemTime,
}

fn read(path: &Path, trusted: &[u32], most: u64) -> Option<OwnFile> {
    let (file, metadata, delivery) =
        shared_folder::open(path, trusted).ok().filter(|(_, found, _)| found.len() <= most)?;
    let mut bytes = Vec::new();
    file.take(most).read_to_end(&mut bytes).ok()?;
    Some(OwnFile { path: path.to_owned(), bytes, owner: metadata.uid(), arrived: delivery.arrived })
}

/// A folder's class files, each among those of its own account.
pub(super) struct FolderClasses {
    accounts: Vec<(LooseClasses, Vec<SystemTime>)>,
    /// By a file's name: its account, and its number there.
    places: HashMap<String, (usize, usize)>,
}

impl FolderClasses {
    pub fn read(folder: &Path, trusted: &[u32]) -> Self {
        let mut by_owner: HashMap<u32, (u64, Vec<OwnFile>)> = HashMap::new();
        for path in in_fair_order(folder)
            .unwrap_or_default()
            .iter()
            .filter(|path| java::is_class_file(&name_of(path)))
        {
            let Ok(found) = path.metadata() else { continue };
            let (bytes, files) = by_owner.entry(found.uid()).or_default();
            let room = if files.len() < MAX_CLASSES { MAX_CLASS_BYTES - *bytes } else { 0 };
            // A results folder keeps each entry under its hash, and those have nothing to do with each other.
            let is_kept = |file: &OwnFile| name_of(path).starts_with(&digest(&file.bytes));
            if let Some(file) =
                read(path, trusted, room).filter(|file| file.owner == found.uid() && !is_kept(file))
            {
                *bytes += file.bytes.len() as u64;
                files.push(file);
            }
        }
        let mut all = Self { accounts: Vec::new(), places: HashMap::new() };
        for (_, mut files) in by_owner.into_values() {
            // Of two files with one class, the newer counts.
            files.reverse();
            let account = all.accounts.len();
            all.places.extend(
                files.iter().enumerate().map(|(number, file)| (name_of(&file.path), (account, number))),
            );
            let classes = LooseClasses::new(files.iter().map(|file| &file.bytes[..]));
            all.accounts.push((classes, files.iter().map(|file| file.arrived).collect()));
        }
        all
    }

    pub fn role(&self, path: &Path) -> Option<Role> {
        self.places.get(&name_of(path)).map(|&(account, number)| self.accounts[account].0.roles[number])
    }

    /// A jar of an entry's classes, unless it has only one.
    pub fn packed(&self, path: &Path) -> Option<Assembled> {
        let &(account, number) =
            self.places.get(&name_of(path)).filter(|_| self.role(path) == Some(Role::Entry))?;
        let (classes, arrivals) = &self.accounts[account];
        let packed = Some(classes.pack(number)).filter(|packed| packed.files.len() > 1)?;
        let arrived = packed.files.iter().map(|&file| arrivals[file]).max()?;
        Some(Assembled { bytes: packed.jar, file_name: packed.file_name, arrived })
    }
}

/// Builds a source file with its owner's files around it. The error is the reason why it can't play.
pub(super) fn build(
    path: &Path,
    trusted: &[u32],
    compiler: &Compiler,
    debug: bool,
) -> Result<Assembled, String> {
    let main = read(path, trusted, MAX_SOURCE_BYTES).ok_or_else(too_large)?;
    let whole = std::path::absolute(path).unwrap_or(path.to_owned());
    let folder = folder_of(&whole);
    let top = folder.parent().filter(|_| folder.ends_with("src")).unwrap_or(folder);
    // A folder's files come before those of its subfolders.
    let walk = WalkDir::new(top)
        .max_depth(4)
        .sort_by_key(|found| (found.file_type().is_dir(), found.file_name().to_owned()));
    let around =
        walk.into_iter().filter_entry(|found| found.depth() == 0 || !name_of(found.path()).starts_with('.'));
    let around =
        around.take(MAX_LOOKED_AT).flatten().filter(|found| (compiler.reads)(&name_of(found.path())));
    let around = around
        .filter_map(|found| read(found.path(), trusted, MAX_SOURCE_BYTES))
        .filter(|file| file.owner == main.owner);
    let source = |path: &Path, bytes: &[u8]| SourceFile::new(path.strip_prefix(top).unwrap_or(path), bytes);
    let all: Vec<SourceFile> =
        around.take(MAX_NEIGHBOURS).map(|file| source(&file.path, &file.bytes)).collect();
    let main_source = source(&whole, &main.bytes);
    match compiler.build(&main_source, &all, debug) {
        Ok(bytes) => {
            Ok(Assembled { bytes, file_name: compiler.file_name_for(&main_source), arrived: main.arrived })
        }
        Err(NotBuilt::Refused(reason)) => Err(reason),
        Err(NotBuilt::Machine(reason)) => Err(format!("{CANNOT_BUILD}{reason}")),
    }
}
