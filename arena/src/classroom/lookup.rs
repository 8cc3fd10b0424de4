//! Finds the plugin or the built-in that a word on the command line names, or suggests what was meant.
//! It lists folders, reads plugins and builds source files.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::layout::{name_of, paths_in, plugins_in};
use super::pool::{Pool, PoolError};
use crate::entries::{BUILTIN_PREFIX, Entry, LeftOut, split_rename};
use crate::games::Info;
use crate::linux::staged::folder_of;
use crate::runtimes;
use crate::text::{listed, nearest, quoted, shown};

pub(crate) enum LookupError {
    /// No file has that path or name, so the word may name a built-in.
    NoSuchFile,
    Refused(LeftOut),
}

impl Pool {
    /// Reads a plugin, without adding it. It is found by its path, or else by its name in one of `folders`.
    pub(crate) fn look_up(&mut self, argument: &OsStr, folders: &[PathBuf]) -> Result<Entry, LookupError> {
        let (place, name) = split_rename(argument);
        let wanted = shown(place);
        if place.as_encoded_bytes().starts_with(BUILTIN_PREFIX.as_bytes()) {
            return Err(LookupError::NoSuchFile);
        }
        let mut read = |path: &Path| self.read_file(path).map_err(LookupError::Refused);
        let entry = if Path::new(place).symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            read(Path::new(place))?
        } else {
            let paths = plugins_in(folders).filter(|path| runtimes::may_be_called(&name_of(path), &wanted));
            let is_wanted = |entry: &Entry| entry.name == wanted || entry.label() == wanted;
            let found = paths.map(|path| read(&path)).find(|found| found.as_ref().map_or(true, is_wanted));
            found.unwrap_or(Err(LookupError::NoSuchFile))?
        };
        Ok(Entry { name: name.unwrap_or(entry.name), ..entry })
    }

    /// Reads the plugin at this path, without adding it.
    pub(crate) fn read_file(&mut self, path: &Path) -> Result<Entry, LeftOut> {
        self.submissions.read(path, &shown(path.file_name().unwrap_or(path.as_os_str())))
    }

    /// Builds the source file at this path, confined, without adding its entry. `None` if there is no such source file.
    pub(crate) fn build_source(&mut self, path: &Path, debug: bool) -> Option<Result<Entry, LeftOut>> {
        let name = name_of(path);
        let compiler = runtimes::compilers().find(|compiler| (compiler.takes)(&name) && path.is_file())?;
        Some(self.submissions.read_or_build(path, &name, Some((compiler, debug))))
    }

    /// Finds a built-in of `game`. The error suggests a name, which may be that of a plugin in `folders`.
    pub fn find_builtin(
        argument: &OsStr,
        game: &'static Info,
        folders: &[PathBuf],
    ) -> Result<Entry, PoolError> {
        let (place, name) = split_rename(argument);
        let typed = shown(place);
        let wanted = typed.strip_prefix(BUILTIN_PREFIX).unwrap_or(&typed);
        if let Some(builtin) = game.every_builtin().find(|builtin| builtin.name.eq_ignore_ascii_case(wanted))
        {
            return Ok(Entry { name: name.unwrap_or(builtin.name.into()), ..Entry::builtin(builtin) });
        }
        if typed.contains('/') || Path::new(place).is_dir() {
            return Err(PoolError(no_such_path(Path::new(place))));
        }
        let builtins: Vec<&str> = game.every_builtin().map(|builtin| builtin.name).collect();
        let mut known: Vec<String> = plugins_in(folders)
            .filter_map(|path| runtimes::stem(&name_of(&path)).map(str::to_owned))
            .collect();
        known.extend(paths_in(Path::new(".")).iter().filter(|path| path.is_dir()).map(|path| name_of(path)));
        let fix = match nearest(wanted, known.iter().map(String::as_str).chain(builtins.iter().copied())) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("give a path, or one of {}", listed(&builtins, "and")),
        };
        Err(PoolError(format!("there is no folder, plugin or built-in called {}; {fix}", quoted(wanted))))
    }
}

fn no_such_path(path: &Path) -> String {
    if path.is_dir() {
        return format!("{} is a folder; name a plugin in it", shown(path));
    }
    let beside: Vec<String> = paths_in(folder_of(path)).iter().map(|path| name_of(path)).collect();
    let fix = match nearest(&name_of(path), beside.iter().map(String::as_str)) {
        Some(meant) => format!("did you mean {}?", shown(path.parent().unwrap_or(path).join(meant))),
        None => "check the path".to_owned(),
    };
    format!("there is no folder or file {}; {fix}", shown(path))
}
