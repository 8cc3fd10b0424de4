//! Checks for `arena doctor` that this machine can build Rust and C. It runs the compilers, and writes trial files.

use std::fs;
use std::process::Command;

use crate::linux::staged::Staged;
use crate::runtimes::runtime::{CheckResult, ToolCheck};
use crate::runtimes::tools::{build_cache, first_line, tool};
use crate::text::{io_reason, shown};

/// The oldest Rust that builds a strategy.
pub const OLDEST_RUST: (u32, u32) = (1, 63);
pub const GET_RUST: &str = "install Rust from https://rustup.rs, or write in C with arena new NAME --lang c";
pub const GET_CC: &str =
    "install gcc (on Debian or Ubuntu, the package build-essential), or ask your administrator to";
const FIX_CACHE: &str = "free some space, or set XDG_CACHE_HOME to a folder that has it";
/// The disk space that a first build in Rust and its unit tests take, with some to spare.
const CACHE_MEBIBYTES: u64 = 300;

pub(super) const CHECKS: &[ToolCheck] = &[
    ToolCheck { topic: "rustc", needed_for: &["rust"], check: || rust_tool("rustc") },
    ToolCheck { topic: "cargo", needed_for: &["rust"], check: || rust_tool("cargo") },
    ToolCheck {
        topic: "linker",
        needed_for: &["rust", "c"],
        check: || linker().map_err(|found| (found, GET_CC.to_owned())),
    },
    ToolCheck {
        topic: "build cache",
        needed_for: &["rust", "c", "java", "python"],
        check: || cache().map_err(|found| (found, FIX_CACHE.to_owned())),
    },
    ToolCheck { topic: "Rust API", needed_for: &[], check: rust_api },
];

/// The first `.rs` that is handed in would otherwise wait for this.
fn rust_api() -> CheckResult {
    let fix = "a .rs that is handed in needs cargo, and crates.io for one build";
    let api = super::rust_api::find().map_err(|found| (found, fix.to_owned()))?;
    Ok(format!("built for {}", api.version))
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
