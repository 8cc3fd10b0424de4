//! What building needs in any language: the user's choice of compiler, and a folder to build in.
//! It reads the environment, and runs programs to learn their versions.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::games::Info;
use crate::text::{io_reason, printable, shown};

/// The program that an environment variable names, with its arguments, or else the usual one.
pub fn tool(variable: &str, usual: &str) -> Command {
    let named = std::env::var(variable).ok().and_then(|text| shlex::split(&text)).unwrap_or_default();
    let mut command = Command::new(named.first().map_or(usual, String::as_str));
    command.args(named.iter().skip(1));
    command
}

/// A temporary folder to build in. Only the user can enter it, since the source may be that of a closed entry.
pub(super) fn private_folder_in(parent: &Path) -> Result<TempDir, String> {
    let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir_in(parent);
    folder.map_err(|error| io_message("build in", parent, &error))
}

/// Where all of this user's projects are built. The path is absolute, since compilers run in other folders.
pub(crate) fn build_cache() -> Result<PathBuf, String> {
    let chosen = std::env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    let usual = || Some(xdg::BaseDirectories::with_prefix("arena").get_cache_home()?.join("target"));
    let cache = chosen.or_else(usual).filter(|cache| cache.is_absolute());
    cache.ok_or_else(|| "there is no folder to build in; set HOME or XDG_CACHE_HOME".into())
}

/// The message for a failure to read or write, with how to fix it. `action` follows the word "can't".
pub(crate) fn io_message(action: &str, path: &Path, error: &io::Error) -> String {
    let fix = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
        io::ErrorKind::PermissionDenied => "check its permissions",
        _ => "check the path",
    };
    format!("can't {action} {} ({}); {fix}", shown(path), io_reason(error))
}

pub(crate) fn not_utf8(path: &Path) -> String {
    format!("the path {} isn't UTF-8; rename it", shown(path))
}

/// The first line of a program's output, or of its errors if it fails.
pub(super) fn first_line(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|_| format!("{} isn't installed", shown(command.get_program())))?;
    let line =
        |bytes: &[u8]| printable(String::from_utf8_lossy(bytes).lines().next().unwrap_or_default(), 200);
    if output.status.success() { Ok(line(&output.stdout)) } else { Err(line(&output.stderr)) }
}

/// A file's name without its extension, if that is this one in any letter case.
pub(super) fn without_extension<'a>(file_name: &'a str, extension: &str) -> Option<&'a str> {
    file_name.rsplit_once('.').filter(|(_, own)| own.eq_ignore_ascii_case(extension)).map(|(stem, _)| stem)
}

pub(crate) fn has_extension(file_name: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| without_extension(file_name, extension).is_some())
}

/// The name of an entry that is named by its file.
pub(super) fn named_by_file(file_name: &str, extension: &str) -> String {
    without_extension(file_name, extension)
        .filter(|stem| !stem.trim().is_empty())
        .unwrap_or(file_name)
        .to_owned()
}

/// A string literal that is right in each of the languages.
pub(super) fn string_literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A game's own files among the `starters`, which has a folder for each game. Without any, the main file is empty.
pub(super) fn starter_of(
    starters: &[(&str, &str)],
    main_file: &str,
    author: &str,
    game: &Info,
) -> Vec<(String, String)> {
    let own = starters.iter().filter_map(|(path, text)| {
        let name = path.strip_prefix(game.kind())?.strip_prefix('/')?;
        Some((name.to_owned(), text.replace("\"Your Name\"", &string_literal(author))))
    });
    Some(Vec::from_iter(own))
        .filter(|own| !own.is_empty())
        .unwrap_or(vec![(main_file.to_owned(), String::new())])
}

/// The words of a program's source: its names, keywords and numbers.
pub(super) fn words(source: &str) -> impl Iterator<Item = &str> + Clone {
    source
        .split(|character: char| !character.is_alphanumeric() && !"_$".contains(character))
        .filter(|word| !word.is_empty())
}

/// Each of these files of the calling file's folder `$folder`, by its path there, with its text.
macro_rules! texts {
    ($folder:literal: $($path:literal)*) => {
        &[$(($path, include_str!(concat!($folder, "/", $path)))),*]
    };
}

pub(super) use texts;
