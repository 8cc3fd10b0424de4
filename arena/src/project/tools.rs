//! The programs and folders that building needs.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use super::ProjectError;

/// The oldest Rust that builds a strategy.
pub const OLDEST_RUST: (u32, u32) = (1, 63);
/// What to do without cargo.
pub const GET_RUST: &str = "install Rust from https://rustup.rs, or write in C with arena new NAME --lang c";
/// What to do without a C compiler.
pub const GET_CC: &str =
    "install gcc (on Debian or Ubuntu, the package build-essential), or ask your administrator to";

/// The program that an environment variable names, with its arguments, or else the usual one.
pub fn tool(variable: &str, usual: &str) -> Command {
    let named = std::env::var(variable).ok().and_then(|text| shlex::split(&text)).unwrap_or_default();
    let mut command = Command::new(named.first().map_or(usual, String::as_str));
    command.args(named.iter().skip(1));
    command
}

/// The arena's part of a base folder of the XDG specification, such as `XDG_CACHE_HOME` or `.cache`.
pub fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
    let absolute = |path: OsString| Some(PathBuf::from(path)).filter(|path| path.is_absolute());
    let home = || Some(std::env::var_os("HOME").and_then(absolute)?.join(in_home));
    Some(std::env::var_os(variable).and_then(absolute).or_else(home)?.join("arena"))
}

/// Where all of this user's projects are built.
pub fn build_cache() -> Result<PathBuf, ProjectError> {
    let chosen = std::env::var_os("CARGO_TARGET_DIR").and_then(|path| std::path::absolute(path).ok());
    let cache = chosen.or_else(|| Some(user_folder("XDG_CACHE_HOME", ".cache")?.join("target")));
    cache.ok_or_else(|| ProjectError("there is no folder to build in; set HOME or XDG_CACHE_HOME".into()))
}
