//! Reads an open file once, checks that it is a plugin, and copies it into memory that nobody can change.
//! It enforces a run's limits on the number and size of plugins, and raises the process's limit on open files.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::left_out::NO_ROOM;
use crate::games::{self, Builtin};
use crate::linux::{memory, process};
use crate::runtimes::{self, Declaration};
use crate::text::{grouped, io_reason};

/// The size limit for one plugin. A debug build in Rust has about 12 MiB.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_TOTAL_BYTES: u64 = 4 << 30;
const MAX_PLUGINS: u64 = 2000;
/// Each snapshot holds a file descriptor, and this many are left free for workers and results.
const SPARE_DESCRIPTORS: usize = 128;

/// All that follows from a plugin's name and bytes.
pub(crate) struct Plugin {
    pub name: String,
    pub declared: Declaration,
    pub sha256: String,
    pub snapshot: Arc<File>,
}

impl Plugin {
    /// The shipped strategy that it says it is. Anybody can make a file that says so.
    pub fn claimed_builtin(&self) -> Option<&'static Builtin> {
        let Declaration { game, author, package, .. } = &self.declared;
        let name = package.trim_start_matches(&format!("{game}_"));
        games::by_name(game)?
            .builtins
            .iter()
            .find(|builtin| author == strategies::AUTHOR && builtin.name == name)
    }
}

pub(crate) struct PluginReader {
    /// By hash, so that files with the same bytes share one snapshot.
    snapshots: HashMap<String, Arc<File>>,
    plugins: u64,
    bytes_read: u64,
    max_snapshots: usize,
}

impl Default for PluginReader {
    fn default() -> Self {
        let descriptors = process::raise_file_limit();
        let max_snapshots = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(descriptors / 2);
        Self { snapshots: HashMap::new(), plugins: 0, bytes_read: 0, max_snapshots }
    }
}

impl PluginReader {
    /// `len` is the size that the file had when it was opened. The error is the reason why it can't play.
    pub fn read(&mut self, file: &mut dyn Read, len: u64, file_name: &str) -> Result<Plugin, String> {
        let mut bytes = Vec::new();
        file.take(runtimes::HEAD_BYTES as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        let runtime = runtimes::of_file(&bytes, file_name);
        let head_check = (runtime.check_head)(&bytes, file_name);
        if head_check.is_ok() || runtimes::stem(file_name).is_some() {
            check_size(len)?;
        }
        head_check?;
        self.check_room(len)?;
        bytes.reserve(len as usize);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        self.bytes_read += bytes.len() as u64;
        check_size(bytes.len() as u64)?;

        let declared = (runtime.read_declaration)(&bytes)?;
        let sha256 = digest(&bytes);
        let snapshot = self.snapshot(&sha256, &bytes)?;
        self.plugins += 1;
        Ok(Plugin { name: (runtime.entry_name)(file_name, &declared.package), declared, sha256, snapshot })
    }

    fn check_room(&self, bytes: u64) -> Result<(), String> {
        let limit = if self.plugins >= MAX_PLUGINS {
            format!("the limit of {} plugins in a run; remove some", grouped(MAX_PLUGINS))
        } else if self.snapshots.len() >= self.max_snapshots {
            let limit = process::raise_file_limit();
            return Err(format!(
                "{NO_ROOM}there are too many plugins for ulimit -n, which is {limit}; raise it"
            ));
        } else if self.bytes_read + bytes > MAX_TOTAL_BYTES {
            format!("the limit of {} GiB of plugins in a run; submit release builds", MAX_TOTAL_BYTES >> 30)
        } else {
            return Ok(());
        };
        Err(format!("past {limit}"))
    }

    fn snapshot(&mut self, hash: &str, bytes: &[u8]) -> Result<Arc<File>, String> {
        if !self.snapshots.contains_key(hash) {
            let copy = memory::sealed_copy(bytes).map_err(no_room)?;
            self.snapshots.insert(hash.to_owned(), Arc::new(copy));
        }
        Ok(self.snapshots[hash].clone())
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

fn check_size(len: u64) -> Result<(), String> {
    if len <= MAX_FILE_BYTES {
        return Ok(());
    }
    Err(format!(
        "larger than the limit of {} MiB; submit a release build, and strip it",
        MAX_FILE_BYTES >> 20
    ))
}

fn no_room(error: io::Error) -> String {
    format!("{NO_ROOM}{}; give the arena more", io_reason(&error))
}

/// The reason for refusing a file that couldn't be opened or read.
pub(crate) fn unreadable(error: io::Error) -> String {
    if error.kind() == io::ErrorKind::PermissionDenied {
        return "unreadable (permission denied); its owner can fix that with chmod a+r".into();
    }
    if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM))
        || error.kind() == io::ErrorKind::OutOfMemory
    {
        return no_room(error);
    }
    format!("unreadable ({}); copy it again", io_reason(&error))
}
