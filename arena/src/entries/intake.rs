//! Reads a file once, into a sealed snapshot, from a folder where anything may lie.

use std::collections::HashMap;
use std::fs::{self, File, FileType, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use super::{Entry, Origin, PluginFile, Source, inspect, names};
use crate::games;
use crate::linux::{memory, process};
use crate::text::{grouped, plain};

/// The largest plugin. A debug build in Rust has about 12 MiB.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// All plugins of a run together.
const MAX_TOTAL_BYTES: u64 = 4 << 30;
/// The most plugins in a run.
const MAX_PLUGINS: usize = 2000;
/// More than the plugins and the refusals that a run lists.
const MAX_ORIGINS: usize = 10_000;
/// Descriptors that snapshots leave free for workers and results.
const SPARE_DESCRIPTORS: usize = 128;

/// Keeps the snapshots of a run, and holds them to its limits.
pub(super) struct Intake {
    snapshots: HashMap<String, Arc<File>>,
    pub origins: Vec<Origin>,
    plugins: usize,
    bytes_read: u64,
    max_snapshots: usize,
}

impl Default for Intake {
    fn default() -> Self {
        let descriptors = process::raise_file_limit();
        let max_snapshots = descriptors.saturating_sub(SPARE_DESCRIPTORS).max(descriptors / 2);
        Self { snapshots: HashMap::new(), origins: Vec::new(), plugins: 0, bytes_read: 0, max_snapshots }
    }
}

impl Intake {
    /// `trusted` are the accounts whose links are followed wherever they lead.
    pub fn read(&mut self, path: &Path, label: &str, trusted: &[u32]) -> Result<Entry, String> {
        let read = self.read_plugin(path, label, trusted);
        if self.origins.len() < MAX_ORIGINS {
            self.origins.extend(Origin::new(path, label, read.as_ref().ok(), trusted));
        }
        read
    }

    fn read_plugin(&mut self, path: &Path, label: &str, trusted: &[u32]) -> Result<Entry, String> {
        let (mut file, metadata, arrived) = open(path, trusted)?;
        let file_name = names::shown(path.file_name().unwrap_or_default());
        let mut bytes = Vec::new();
        file.by_ref().take(1024).read_to_end(&mut bytes).map_err(unreadable)?;
        let kind = inspect::check_kind(&bytes, &file_name);
        if metadata.len() > MAX_FILE_BYTES && (kind.is_ok() || names::library_stem(&file_name).is_some()) {
            return Err(too_large());
        }
        kind?;
        self.check_room(metadata.len())?;
        bytes.reserve(metadata.len() as usize);
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        self.bytes_read += bytes.len() as u64;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }

        let declared = inspect::declaration(&bytes)?;
        let hash = digest(&bytes);
        let builtins = games::by_name(&declared.game).map_or(&[][..], |game| game.builtins);
        let crate_name = declared.crate_name.trim_start_matches(&format!("{}_", declared.game));
        let ours = builtins
            .iter()
            .find(|builtin| declared.author == strategies::AUTHOR && builtin.name == crate_name);
        let plugin = PluginFile {
            path: path.to_owned(),
            label: label.to_owned(),
            natural_name: names::natural_name(&file_name, &declared.crate_name),
            game: declared.game,
            debug: declared.debug,
            owner: metadata.uid(),
            arrived,
            shipped: ours.filter(|_| trusted.contains(&metadata.uid())),
            snapshot: self.snapshot(&hash, &bytes)?,
            hash,
        };
        self.plugins += 1;
        let name = plugin.natural_name.clone();
        Ok(Entry {
            name,
            author: declared.author,
            source: Source::File(Arc::new(plugin)),
            prints: Default::default(),
        })
    }

    fn check_room(&self, bytes: u64) -> Result<(), String> {
        if self.plugins >= MAX_PLUGINS {
            Err(format!("past the limit of {} plugins in a run; remove some", grouped(MAX_PLUGINS as u64)))
        } else if self.snapshots.len() >= self.max_snapshots {
            Err("past this account's limit on open files; raise it with ulimit -n, or remove some plugins"
                .into())
        } else if self.bytes_read + bytes > MAX_TOTAL_BYTES {
            Err(format!(
                "past the limit of {} GiB of plugins in a run; submit release builds",
                MAX_TOTAL_BYTES >> 30
            ))
        } else {
            Ok(())
        }
    }

    fn snapshot(&mut self, hash: &str, bytes: &[u8]) -> Result<Arc<File>, String> {
        if !self.snapshots.contains_key(hash) {
            let copy = memory::sealed_copy(bytes);
            let copy =
                copy.map_err(|error| format!("couldn't be copied to memory ({}); free some", plain(&error)))?;
            self.snapshots.insert(hash.to_owned(), Arc::new(copy));
        }
        Ok(self.snapshots[hash].clone())
    }
}

/// A file's SHA-256, in hexadecimal.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// Opens a regular file without ever blocking, and gives its ctime or its link's, whichever is later.
fn open(path: &Path, trusted: &[u32]) -> Result<(File, Metadata, SystemTime), String> {
    let found = fs::symlink_metadata(path).map_err(unreadable)?;
    let may_read = |target: &Metadata| {
        if found.is_symlink() && found.uid() != target.uid() && !trusted.contains(&found.uid()) {
            return Err("a link to a file that isn't its owner's; copy your own file here".to_owned());
        }
        check_regular(target.file_type())
    };
    may_read(&fs::metadata(path).map_err(|error| match error.raw_os_error() {
        Some(libc::ENOENT | libc::ELOOP) if found.is_symlink() => {
            "a link that leads nowhere; copy the file itself".into()
        }
        _ => unreadable(error),
    })?)?;
    let follow = if found.is_symlink() { 0 } else { libc::O_NOFOLLOW };
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY | follow).open(path);
    let file = file.map_err(unreadable)?;
    // It may have been swapped since the first look.
    let opened = file.metadata().map_err(unreadable)?;
    may_read(&opened)?;
    let arrived = ctime(&found).max(ctime(&opened));
    Ok((file, opened, arrived))
}

/// When a file arrived or last changed. Unlike its other times, this can't be set.
pub fn ctime(metadata: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

fn check_regular(kind: FileType) -> Result<(), String> {
    let what = match kind {
        _ if kind.is_file() => return Ok(()),
        _ if kind.is_dir() => "a folder",
        _ if kind.is_fifo() => "a FIFO",
        _ if kind.is_socket() => "a socket",
        _ => "a device",
    };
    Err(format!("{what}, not a file; put the .so file itself here"))
}

fn too_large() -> String {
    format!("larger than the limit of {} MiB; submit a release build, and strip it", MAX_FILE_BYTES >> 20)
}

fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::PermissionDenied => {
            "unreadable (permission denied); its owner can mend that with chmod a+r".into()
        }
        _ => format!("unreadable ({}); copy it again", plain(&error)),
    }
}
