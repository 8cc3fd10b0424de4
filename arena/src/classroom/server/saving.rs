//! Reads and writes the class server's own files, so that each is whole and on the disk before anyone is told.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::linux::staged::{Staged, folder_of};
use crate::runtimes::tools::io_message;
use crate::store::read::parse_as;
use crate::text::decoded;

/// The version of the format of each JSON file in `server/`.
const FORMAT: u32 = 1;

/// Returns once the names in a folder are on the disk.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder)?.sync_all()
}

/// Makes a folder unless it is there, and returns once it is on the disk.
pub(crate) fn make_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    sync_folder(folder_of(folder))
}

/// Replaces a file at one stroke, and returns once that is on the disk. Only the user can read it.
pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::with_mode_from_the_start(path, bytes, 0o600)?.commit()?;
    sync_folder(folder_of(path))
}

pub(crate) fn save_json(path: &Path, contents: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithFormat<T> {
        format: u32,
        #[serde(flatten)]
        contents: T,
    }
    save(path, &serde_json::to_vec_pretty(&WithFormat { format: FORMAT, contents })?)
}

/// `None` if there is no such file. An error has the cause and the fix.
pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, String> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(io_message("read", path, &error)),
        Ok(bytes) => {
            let fix = "put it back from a backup, or move it away and do without it";
            parse_as(path, &decoded(&bytes), FORMAT, fix).map(Some).map_err(|error| error.0)
        }
    }
}
