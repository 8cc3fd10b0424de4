//! Reads what one student handed in, within limits, and holds their plugins in a temporary file until they are placed.
//! A problem with one student's upload is that student's alone.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::download::{Download, Listed, damaged, no_room};
use crate::entries::{MAX_FILE_BYTES, digest};
use crate::runtimes::compiler::{MAX_SOURCE_BYTES, too_large};
use crate::runtimes::java::{self, MAX_CLASS_BYTES, MAX_CLASSES};
use crate::runtimes::{self, HEAD_BYTES, NO_STRATEGY, Runtime};
use crate::text::{grouped, io_reason};

const MAX_STUDENT_BYTES: u64 = 256 << 20;
const MAX_STUDENT_FILES: usize = 10_000;
const MAX_STUDENT_PLUGINS: usize = 20;
/// How many zips may lie inside each other, within the download.
const MAX_NESTING: usize = 3;
const MAX_TOTAL_BYTES: u64 = 16 << 30;

/// The plugins' bytes, one after the other.
pub(super) struct Spool {
    file: File,
    len: AtomicU64,
}

#[derive(Clone)]
pub(super) struct Plugin {
    pub sha256: String,
    pub runtime: &'static Runtime,
    start: u64,
    len: usize,
}

impl Spool {
    pub fn new() -> Result<Self, String> {
        Ok(Self { file: tempfile::tempfile().map_err(no_room)?, len: 0.into() })
    }

    pub fn add(&self, bytes: &[u8]) -> Result<Plugin, String> {
        let start = self.len.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        if start + bytes.len() as u64 > MAX_TOTAL_BYTES {
            return Err(format!(
                "holds over {} GiB of plugins; give one assignment's download",
                MAX_TOTAL_BYTES >> 30
            ));
        }
        self.file.write_all_at(bytes, start).map_err(no_room)?;
        Ok(Plugin { sha256: digest(bytes), runtime: runtimes::of_bytes(bytes), start, len: bytes.len() })
    }

    pub fn bytes(&self, plugin: &Plugin) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; plugin.len];
        self.file.read_exact_at(&mut bytes, plugin.start).map(|()| bytes)
    }
}

pub(super) struct Found {
    /// Its path in the download, through any zips.
    pub path: String,
    pub name: String,
    pub content: Result<Held, Unplayable>,
}

pub(super) enum Held {
    Plugin(Plugin),
    /// A class or a source file, which may make an entry together with the student's others.
    Part(Vec<u8>),
}

/// Why a file can't play. The order is that in which one is picked to stand for all of a student's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unplayable {
    /// It may have been the student's entry, or have held it.
    Unread(String),
    Source(String),
    Other(String),
}

impl Unplayable {
    pub fn reason(&self) -> &str {
        let (Self::Unread(reason) | Self::Source(reason) | Self::Other(reason)) = self;
        reason
    }
}

/// Unpacks for one student.
pub(super) struct Unpacker<'a> {
    spool: &'a Spool,
    bytes_left: u64,
    files_left: usize,
    pub plugins_left: usize,
    parts_left: usize,
    part_bytes_left: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(spool: &'a Spool) -> Self {
        Self {
            spool,
            bytes_left: MAX_STUDENT_BYTES,
            files_left: MAX_STUDENT_FILES,
            plugins_left: MAX_STUDENT_PLUGINS,
            parts_left: MAX_CLASSES,
            part_bytes_left: MAX_CLASS_BYTES,
        }
    }

    /// An error is about the download as a whole, and is a clause that follows its name.
    pub fn unpack(&mut self, download: &mut Download, files: &[Listed]) -> Result<Vec<Found>, String> {
        self.unpack_at(download, files, "", 0)
    }

    fn unpack_at(
        &mut self,
        download: &mut Download,
        files: &[Listed],
        above: &str,
        nesting: usize,
    ) -> Result<Vec<Found>, String> {
        let mut found = Vec::new();
        // Plugins come first, so that no heap of other files crowds them out.
        let mut files: Vec<&Listed> = files.iter().collect();
        if files.iter().any(|file| is_plugin(file) && !file.is_debug_build()) {
            files.retain(|file| !file.is_debug_build());
        }
        files.sort_by_key(|file| (!is_plugin(file), !file.is_zip(), !is_part(file)));
        for file in files.into_iter().take(self.files_left) {
            self.files_left = self.files_left.saturating_sub(1);
            let path = format!("{above}{}", file.path.join("/"));
            let content = match self.read(download, file, nesting) {
                Err(error) if nesting == 0 && download.is_zip() => return Err(damaged(error)),
                Err(error) => Err(format!("unreadable ({}); hand it in again", io_reason(&error))),
                Ok(content) => content,
            };
            let content = match content {
                Err(reason) => Err(Unplayable::Unread(reason)),
                Ok(bytes) if is_part(file) => Ok(Held::Part(bytes)),
                Ok(bytes) if is_plugin(file) => match check_plugin(&bytes, file.name()) {
                    Ok(()) => {
                        self.plugins_left -= 1;
                        Ok(Held::Plugin(self.spool.add(&bytes)?))
                    }
                    Err(why) => Err(why),
                },
                Ok(bytes) if file.is_zip() => match Download::of_zip(Box::new(Cursor::new(bytes))) {
                    Ok(mut inner) if !inner.files.is_empty() => {
                        let files = std::mem::take(&mut inner.files);
                        found.extend(self.unpack_at(&mut inner, &files, &format!("{path}/"), nesting + 1)?);
                        continue;
                    }
                    _ => Err(Unplayable::Unread("a zip that is damaged or empty; hand it in again".into())),
                },
                Ok(head) => Err(why_not(&head, file.name())),
            };
            found.push(Found { path, name: file.name().to_owned(), content });
        }
        Ok(found)
    }

    /// All of a plugin, a part or a zip, and the head of any other file. The inner error says which limit it is past.
    fn read(
        &mut self,
        download: &mut Download,
        file: &Listed,
        nesting: usize,
    ) -> io::Result<Result<Vec<u8>, String>> {
        let is_plugin = is_plugin(file);
        let mut bytes = Vec::new();
        if file.is_link() {
            return Ok(Err("a link, or no plain file; hand in the file itself".into()));
        }
        if is_part(file) {
            return self.read_part(download, file);
        }
        if !is_plugin && !file.is_zip() {
            download.read(file)?.take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
            return Ok(Ok(bytes));
        }
        if is_plugin && self.plugins_left == 0 {
            return Ok(Err(format!(
                "past the limit of {MAX_STUDENT_PLUGINS} plugins for a student; hand in fewer"
            )));
        }
        if file.is_zip() && nesting == MAX_NESTING {
            return Ok(Err(format!(
                "a zip inside {MAX_NESTING} others; hand in one zip, or the file itself"
            )));
        }
        let most = if is_plugin { self.bytes_left.min(MAX_FILE_BYTES) } else { self.bytes_left };
        if file.size <= most {
            let read = download.read(file)?.take(most + 1).read_to_end(&mut bytes);
            self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
            read?;
        }
        if file.size.max(bytes.len() as u64) > most {
            return Ok(Err(format!(
                "past the limit of {} MiB for a plugin, or {} MiB for a student; hand in only a release build",
                MAX_FILE_BYTES >> 20,
                MAX_STUDENT_BYTES >> 20
            )));
        }
        Ok(Ok(bytes))
    }

    fn read_part(&mut self, download: &mut Download, file: &Listed) -> io::Result<Result<Vec<u8>, String>> {
        if self.parts_left == 0 || file.size.min(MAX_SOURCE_BYTES) > self.part_bytes_left {
            let limits = format!("{} files or {} MiB", grouped(MAX_CLASSES as u64), MAX_CLASS_BYTES >> 20);
            return Ok(Err(format!(
                "past the limit of {limits} of source and classes; hand in only your strategy's"
            )));
        }
        let mut bytes = Vec::new();
        download.read(file)?.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
        self.parts_left -= 1;
        self.part_bytes_left = self.part_bytes_left.saturating_sub(bytes.len() as u64);
        Ok(if bytes.len() as u64 > MAX_SOURCE_BYTES { Err(too_large()) } else { Ok(bytes) })
    }
}

fn is_part(file: &Listed) -> bool {
    java::is_class_file(file.name()) || runtimes::compilers().any(|compiler| (compiler.reads)(file.name()))
}

fn is_plugin(file: &Listed) -> bool {
    runtimes::stem(file.name()).is_some() && !is_part(file)
}

/// A file that a run would refuse, such as a build for macOS, mustn't take the place of one that plays.
pub(super) fn check_plugin(bytes: &[u8], name: &str) -> Result<(), Unplayable> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let runtime = runtimes::of_file(head, name);
    match (runtime.check_head)(head, name).and_then(|()| (runtime.read_declaration)(bytes)) {
        Ok(_) => Ok(()),
        // A script, a test or a library needs no mention beside an entry.
        Err(reason) if reason.starts_with(NO_STRATEGY) => Err(Unplayable::Source(reason)),
        Err(reason) => Err(Unplayable::Unread(reason)),
    }
}

fn why_not(head: &[u8], name: &str) -> Unplayable {
    let runtime = runtimes::of_file(head, name);
    match (runtime.check_head)(head, name) {
        Ok(()) => Unplayable::Unread(runtimes::misnamed(runtime)),
        Err(reason) => Unplayable::Other(reason),
    }
}
