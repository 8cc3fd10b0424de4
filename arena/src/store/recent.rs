//! Keeps the last few runs' results in the user's state folder, because the run that mattered is often the one
//! without `--out`. It reads the clock, and writes and removes folders there.

use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::{fs, io};

use crate::linux::staged::{Staged, folder_of};

const RUNS_KEPT: usize = 5;

/// Keeps these files in a new folder, which it returns, and removes the oldest folders.
pub fn keep(files: &[(&str, Vec<u8>)]) -> io::Result<PathBuf> {
    let state = xdg::BaseDirectories::with_prefix("arena")
        .get_state_home()
        .filter(|path| path.is_absolute())
        .ok_or_else(|| io::Error::other("HOME is not set"))?;
    let runs = state.join("runs");
    let folder = runs.join(jiff::Timestamp::now().strftime("%Y-%m-%d_%H.%M.%S%.6f").to_string());
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
    let write = |(name, bytes): &(&str, Vec<u8>)| {
        let path = folder.join(name);
        fs::create_dir_all(folder_of(&path))?;
        Staged::new(&path, bytes)?.commit()
    };
    if let Err(error) = files.iter().try_for_each(write) {
        return fs::remove_dir_all(&folder).and(Err(error));
    }
    let is_run = |path: &PathBuf| {
        path.file_name().is_some_and(|name| {
            jiff::civil::DateTime::strptime("%Y-%m-%d_%H.%M.%S%.f", name.as_encoded_bytes()).is_ok()
        })
    };
    let mut older: Vec<PathBuf> = fs::read_dir(&runs)?
        .flatten()
        .map(|found| found.path())
        .filter(|path| *path != folder && is_run(path))
        .collect();
    older.sort();
    // Another run may be removing the same one.
    older.iter().rev().skip(RUNS_KEPT - 1).for_each(|old| drop(fs::remove_dir_all(old)));
    Ok(folder)
}
