//! Makes a class folder hold what its ledger says. It writes to that folder, and never removes or overwrites a file.

use std::collections::{HashMap, HashSet};
use std::fs::Permissions;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::unpack::{Plugin, Spool};
use crate::classroom::layout::{LEDGER_FILE, REPLACED_FOLDER, name_of, paths_in};
use crate::classroom::login::for_file_name;
use crate::classroom::submission::hash_of;
use crate::classroom::submission::ledger::{Ledger, Line};
use crate::linux::staged::{Staged, sync_all_in};
use crate::text::shown;

fn is_in_place(folder: &Path, line: &Line) -> bool {
    hash_of(&folder.join(&line.file), &[]).is_some_and(|found| Some(&found) == line.sha256())
}

/// The names, in lower case, that a new file can't have. That of a file which is about to be moved away is free.
pub(super) fn taken_names<'a>(
    folder: &Path,
    lines: impl Iterator<Item = &'a Line> + Clone,
) -> HashSet<String> {
    let leaving = lines.clone().filter(|line| line.replaced && is_in_place(folder, line));
    let leaving: HashSet<&str> = leaving.map(|line| &*line.file).collect();
    let present =
        paths_in(folder).into_iter().map(|path| name_of(&path)).filter(|name| !leaving.contains(&**name));
    let current = lines.filter(|line| !line.replaced).map(|line| line.file.clone());
    present.chain(current).map(|name| name.to_lowercase()).collect()
}

/// Returns the files that someone has changed since they were collected, which stay as they are.
///
/// The ledger is written first. So a file is never there without its line, where its ctime would count as its arrival,
/// and a run that was cut off is finished by the next.
pub(super) fn write(
    folder: &Path,
    ledger: &Ledger,
    spool: Spool,
    plugins: &HashMap<String, Plugin>,
) -> io::Result<Vec<String>> {
    fs::create_dir_all(folder)?;
    // A folder that is in use may be a class's shared one. There, only the collected files are the teacher's alone.
    if paths_in(folder).is_empty() && fs::metadata(folder)?.mode() & 0o1000 == 0 {
        // Some file systems have no modes.
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    }
    Staged::new(&folder.join(LEDGER_FILE), &serde_json::to_vec_pretty(ledger)?)?.commit()?;
    let put = |line: &Line, path: &Path| match line.sha256().and_then(|hash| plugins.get(hash)) {
        Some(plugin) => Staged::unsynced(path, &spool.bytes(plugin)?)?.commit_new(),
        None => Ok(()),
    };
    let (replaced, current): (Vec<&Line>, _) =
        ledger.files.iter().filter(|line| line.sha256().is_some()).partition(|line| line.replaced);
    let wanted: HashSet<_> = current.iter().map(|line| (&line.file, line.sha256())).collect();
    for line in replaced.into_iter().filter(|line| !wanted.contains(&(&line.file, line.sha256()))) {
        let aside = aside(folder, line)?;
        if is_in_place(folder, line) {
            fs::rename(folder.join(&line.file), aside)?;
        } else if !aside.exists() {
            put(line, &aside)?;
        }
    }
    let mut changed = Vec::new();
    for line in current {
        let path = folder.join(&line.file);
        if path.symlink_metadata().is_err() {
            put(line, &path)?;
        } else if !is_in_place(folder, line) {
            changed.push(shown(path));
        }
    }
    // The spool may be on the same disk, and needn't be waited for.
    drop(spool);
    sync_all_in(folder).map(|()| changed)
}

/// Where a replaced file goes. The name has its hash, so only the same bytes can be there already.
fn aside(folder: &Path, line: &Line) -> io::Result<PathBuf> {
    let replaced = folder.join(REPLACED_FOLDER);
    fs::create_dir_all(&replaced)?;
    // In a shared folder, a student could have put a link there.
    if replaced.is_symlink() {
        return Err(io::Error::other(format!("{REPLACED_FOLDER} is a link")));
    }
    let hash = for_file_name(line.sha256().map_or("", |hash| hash));
    Ok(replaced.join(format!("{hash:.16}-{}", line.file)))
}
