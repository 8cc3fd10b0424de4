//! What building needs in any language: the user's choice of compiler, and a folder to build in.
//! It reads the environment.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::text::{io_reason, shown};

/// The program that an environment variable names, with its arguments, or else the usual one.
pub fn tool(variable: &str, usual: &str) -> Command {
    let named = std::env::var(variable).ok().and_then(|text| shlex::split(&text)).unwrap_or_default();
    let mut command = Command::new(named.first().map_or(usual, String::as_str));
    command.args(named.iter().skip(1));
    command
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
