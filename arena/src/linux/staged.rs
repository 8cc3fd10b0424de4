//! Writes a file to the disk so that it appears whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, linkat};
use tempfile::{Builder, TempPath};

const HIDDEN_PREFIX: &str = ".arena-";

/// Bytes that are safely on the disk, and wait to take a path's place. Where the file system
/// allows, they have no name until then, so that even `kill -9` leaves nothing behind.
pub struct Staged {
    file: File,
    name: Option<TempPath>,
    target: PathBuf,
}

impl Staged {
    /// Writes `bytes` beside `target`.
    pub fn new(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        let staged = Self::write(target, bytes, 0o666)?;
        staged.file.sync_all().map(|()| staged)
    }

    /// The same with these permissions, which it has before it has any bytes. Where it needs a name meanwhile, others
    /// could else read it.
    pub(crate) fn with_mode_from_the_start(target: &Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        let staged = Self::write(target, bytes, mode)?.with_mode(mode)?;
        staged.file.sync_all().map(|()| staged)
    }

    /// For one of many files that only the user can read, without waiting for the disk. [`sync_all_in`] then waits once for them all.
    pub(crate) fn unsynced(target: &Path, bytes: &[u8]) -> io::Result<Self> {
        Self::write(target, bytes, 0o600)
    }

    fn write(target: &Path, bytes: &[u8], mode: u32) -> io::Result<Self> {
        let folder = folder_of(target);
        let (mut file, name) =
            match File::options().write(true).mode(mode).custom_flags(libc::O_TMPFILE).open(folder) {
                Ok(file) => (file, None),
                Err(_) => {
                    let (file, name) = hidden_name()
                        .permissions(Permissions::from_mode(mode))
                        .tempfile_in(folder)?
                        .into_parts();
                    (file, Some(name))
                }
            };
        file.write_all(bytes)?;
        Ok(Self { file, name, target: target.to_owned() })
    }

    /// Sets its permissions, whatever the umask.
    pub fn with_mode(self, mode: u32) -> io::Result<Self> {
        self.file.set_permissions(Permissions::from_mode(mode))?;
        Ok(self)
    }

    pub(crate) fn metadata(&self) -> io::Result<fs::Metadata> {
        self.file.metadata()
    }

    /// Puts it in place of whatever the target was.
    pub fn commit(self) -> io::Result<()> {
        let link = |path: &Path| link(&self.file, path);
        let name = match self.name {
            Some(name) => name,
            None => hidden_name().make_in(folder_of(&self.target), link)?.into_temp_path(),
        };
        fs::rename(&name, &self.target)
    }

    /// Puts it in place, unless something is there.
    pub fn commit_new(self) -> io::Result<()> {
        match self.name {
            Some(name) => Ok(name.persist_noclobber(&self.target)?),
            None => link(&self.file, &self.target),
        }
    }
}

/// Waits until all that was written to this folder's file system is on the disk.
pub(crate) fn sync_all_in(folder: &Path) -> io::Result<()> {
    Ok(rustix::fs::syncfs(File::open(folder)?)?)
}

fn link(nameless: &File, path: &Path) -> io::Result<()> {
    Ok(linkat(CWD, format!("/proc/self/fd/{}", nameless.as_raw_fd()), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

fn hidden_name() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(HIDDEN_PREFIX);
    builder
}

/// Whether a file of this name was on its way into place when its program was killed.
pub(crate) fn is_leftover(file_name: &str) -> bool {
    file_name.starts_with(HIDDEN_PREFIX)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
