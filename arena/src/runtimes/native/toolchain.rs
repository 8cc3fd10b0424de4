//! Checks for `arena doctor` that this machine can build Rust and C. It runs the compilers, and writes trial files.

use std::fs;
use std::process::{Command, Stdio};

use crate::linux::staged::Staged;
use crate::runtimes::runtime::{CheckResult, ToolCheck};
use crate::runtimes::tools::{build_cache, tool};
use crate::text::{io_reason, printable, shown};

/// The oldest Rust that builds a strategy.
pub const OLDEST_RUST: (u32, u32) = (1, 63);
pub const GET_RUST: &str = "install Rust from https://rustup.rs, or write in C with arena new NAME --lang c";
pub const GET_CC: &str =
    "install gcc (on Debian or Ubuntu, the package build-essential), or ask your administrator to";
const FIX_CACHE: &str = "free some space, or set XDG_CACHE_HOME to a folder that has it";
/// The disk space that a first build in Rust and its unit tests take, with some to spare.
const CACHE_MEBIBYTES: u64 = 300;

pub(super) const CHECKS: &[ToolCheck] = &[
    ("rustc", || rust_tool("rustc")),
    ("cargo", || rust_tool("cargo")),
    ("linker", || linker().map_err(|found| (found, GET_CC.to_owned()))),
    ("build cache", || cache().map_err(|found| (found, FIX_CACHE.to_owned()))),
];

/// The first line of a program's output, or of its errors if it fails.
fn first_line(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|_| format!("{} isn't installed", shown(command.get_program())))?;
    let line =
        |bytes: &[u8]| printable(String::from_utf8_lossy(bytes).lines().next().unwrap_or_default(), 200);
    if output.status.success() { Ok(line(&output.stdout)) } else { Err(line(&output.stderr)) }
}

fn rust_tool(name: &str) -> CheckResult {
    let line =
        first_line(Command::new(name).arg("--version")).map_err(|found| (found, GET_RUST.to_owned()))?;
    let mut numbers = line.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
    if numbers.next().zip(numbers.next()).is_none_or(|version| version >= OLDEST_RUST) {
        return Ok(line);
    }
    let (major, minor) = OLDEST_RUST;
    Err((format!("{line} is older than {major}.{minor}"), format!("run rustup update, or {GET_RUST}")))
}

/// Rust needs this too, since it links with the C compiler.
fn linker() -> Result<String, String> {
    let version = first_line(tool("CC", "cc").arg("--version"))?;
    let folder = tempfile::tempdir()
        .map_err(|error| format!("there is no temporary folder to try it in ({})", io_reason(&error)))?;
    fs::write(folder.path().join("try.c"), "#include <string.h>\nint one(void) { return 1; }\n")
        .map_err(|error| io_reason(&error))?;
    first_line(tool("CC", "cc").args(["-shared", "-fPIC", "try.c", "-o", "try.so"]).current_dir(&folder))?;
    Ok(format!("{version} links a library"))
}

fn cache() -> Result<String, String> {
    let folder = build_cache()?;
    let space = fs::create_dir_all(&folder)
        .and_then(|()| Staged::new(&folder.join("try"), b"x"))
        .and_then(|_| Ok(rustix::fs::statvfs(&folder)?))
        .map_err(|error| format!("can't write to {} ({})", shown(&folder), io_reason(&error)))?;
    let free = (space.f_bavail * space.f_frsize) >> 20;
    if free < CACHE_MEBIBYTES && !folder.join("release").exists() {
        return Err(format!(
            "{} has {free} MiB free, and Rust needs about {CACHE_MEBIBYTES}",
            shown(&folder)
        ));
    }
    Ok(shown(&folder))
}
