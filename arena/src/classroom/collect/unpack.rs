//! Reads what one student handed in, within limits, and holds their plugins in a temporary file until they are placed.
//! A problem with one student's upload is that student's alone.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::os::unix::fs::FileExt;

use super::download::{Download, Listed, damaged, no_room};
use crate::entries::{MAX_FILE_BYTES, digest};
use crate::runtimes::{self, HEAD_BYTES};
use crate::text::io_reason;

const MAX_STUDENT_BYTES: u64 = 256 << 20;
const MAX_STUDENT_FILES: usize = 10_000;
const MAX_STUDENT_PLUGINS: usize = 20;
/// How many zips may lie inside each other, within the download.
const MAX_NESTING: usize = 3;
const MAX_TOTAL_BYTES: u64 = 16 << 30;

/// The plugins' bytes, one after the other.
pub(super) struct Spool {
    file: File,
    len: u64,
}

#[derive(Clone)]
pub(super) struct Plugin {
    pub sha256: String,
    start: u64,
    len: usize,
}

impl Spool {
    pub fn new() -> Result<Self, String> {
        Ok(Self { file: tempfile::tempfile().map_err(no_room)?, len: 0 })
    }

    fn add(&mut self, bytes: &[u8]) -> Result<Plugin, String> {
        let start = self.len;
        self.len += bytes.len() as u64;
        if self.len > MAX_TOTAL_BYTES {
            return Err(format!(
                "holds over {} GiB of plugins; give one assignment's download",
                MAX_TOTAL_BYTES >> 30
            ));
        }
        self.file.write_all_at(bytes, start).map_err(no_room)?;
        Ok(Plugin { sha256: digest(bytes), start, len: bytes.len() })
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
    pub content: Result<Plugin, Unplayable>,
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
    spool: &'a mut Spool,
    bytes_left: u64,
    files_left: usize,
    plugins_left: usize,
}

impl<'a> Unpacker<'a> {
    pub fn new(spool: &'a mut Spool) -> Self {
        Self {
            spool,
            bytes_left: MAX_STUDENT_BYTES,
            files_left: MAX_STUDENT_FILES,
            plugins_left: MAX_STUDENT_PLUGINS,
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
        if files.iter().any(|file| runtimes::stem(file.name()).is_some() && !file.is_debug_build()) {
            files.retain(|file| !file.is_debug_build());
        }
        files.sort_by_key(|file| (runtimes::stem(file.name()).is_none(), !file.is_zip()));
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
                Ok(bytes) if runtimes::stem(file.name()).is_some() => match check_plugin(&bytes, file.name())
                {
                    Ok(()) => Ok(self.spool.add(&bytes)?),
                    Err(reason) => Err(Unplayable::Unread(reason)),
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

    /// All of a plugin or a zip, and the head of any other file. The inner error says which limit it is past.
    fn read(
        &mut self,
        download: &mut Download,
        file: &Listed,
        nesting: usize,
    ) -> io::Result<Result<Vec<u8>, String>> {
        let is_plugin = runtimes::stem(file.name()).is_some();
        let mut bytes = Vec::new();
        if file.is_link() {
            return Ok(Err("a link, or no plain file; hand in the file itself".into()));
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
        self.plugins_left -= usize::from(is_plugin);
        Ok(Ok(bytes))
    }
}

/// A file that a run would refuse, such as a build for macOS, mustn't take the place of one that plays.
fn check_plugin(bytes: &[u8], name: &str) -> Result<(), String> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let runtime = runtimes::of_head(head);
    (runtime.check_head)(head, name).and_then(|()| (runtime.read_declaration)(bytes)).map(drop)
}

fn why_not(head: &[u8], name: &str) -> Unplayable {
    match (runtimes::of_head(head).check_head)(head, name) {
        Ok(()) => Unplayable::Unread(runtimes::misnamed()),
        Err(reason) if runtimes::is_source(name) => Unplayable::Source(reason),
        Err(reason) => Unplayable::Other(reason),
    }
}
