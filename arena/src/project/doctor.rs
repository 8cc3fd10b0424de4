//! Whether this machine can build, confine and submit.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use super::tools::{GET_CC, GET_RUST, OLDEST_RUST, build_cache, tool};
use crate::entries::shown;
use crate::linux::confine::Layers;
use crate::linux::staged::Staged;
use crate::text::{plain, printable};

/// What a first build in Rust and its unit tests take, with some to spare.
const CACHE_MEBIBYTES: u64 = 300;

/// How one thing stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    /// As it should be.
    Fine,
    /// The arena works, with less.
    Lacking,
    /// A student can't go on.
    Broken,
}

/// One thing that was tried.
pub struct Probe {
    /// What.
    pub topic: &'static str,
    /// How it stands.
    pub health: Health,
    /// What was found.
    pub found: String,
    /// Empty if it is fine.
    pub cure: String,
}

/// What was found, or else that and the cure.
type Tried = Result<String, (String, String)>;

/// Tries each thing in turn.
pub fn examine(class: Option<&Path>) -> Vec<Probe> {
    let layers = Layers::available();
    let layer = |is_there: bool, without: Layers, cure: &str| match without.gap().filter(|_| !is_there) {
        Some(gap) => Err((gap.to_owned(), cure.to_owned())),
        None => Ok("available".to_owned()),
    };
    let landlock_cure =
        "ask your administrator for Linux 5.13 or later, with landlock among its lsm= modules";
    let seccomp_cure =
        "ask your administrator for a kernel with CONFIG_SECCOMP_FILTER, and a container that allows it";
    let no_class =
        || Err(("none is known".to_owned(), "run this in a project, or as arena doctor DIR".to_owned()));
    let tried = [
        ("rustc", Health::Broken, rust_tool("rustc")),
        ("cargo", Health::Broken, rust_tool("cargo")),
        ("linker", Health::Broken, linker()),
        ("build cache", Health::Broken, cache()),
        (
            "Landlock",
            Health::Lacking,
            layer(layers.landlock, Layers { landlock: false, seccomp: true }, landlock_cure),
        ),
        (
            "seccomp",
            Health::Lacking,
            layer(layers.seccomp, Layers { landlock: true, seccomp: false }, seccomp_cure),
        ),
        (
            "class folder",
            if class.is_some() { Health::Broken } else { Health::Lacking },
            class.map_or_else(no_class, class_folder),
        ),
    ];
    let probe = |(topic, health, tried): (_, _, Tried)| match tried {
        Ok(found) => Probe { topic, health: Health::Fine, found, cure: String::new() },
        Err((found, cure)) => Probe { topic, health, found, cure },
    };
    tried.into_iter().map(probe).collect()
}

/// The first line that a program prints, on either stream.
fn first_line(command: &mut Command) -> Result<String, String> {
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|_| format!("{} isn't installed", shown(command.get_program())))?;
    let line =
        |bytes: &[u8]| printable(String::from_utf8_lossy(bytes).lines().next().unwrap_or_default(), 200);
    if output.status.success() { Ok(line(&output.stdout)) } else { Err(line(&output.stderr)) }
}

fn rust_tool(name: &str) -> Tried {
    let line =
        first_line(Command::new(name).arg("--version")).map_err(|found| (found, GET_RUST.to_owned()))?;
    let mut numbers = line.split([' ', '.']).filter_map(|word| word.parse::<u32>().ok());
    let (major, minor) = OLDEST_RUST;
    match numbers.next().zip(numbers.next()) {
        Some(version) if version < OLDEST_RUST => Err((
            format!("{line} is older than {major}.{minor}"),
            format!("run rustup update, or {GET_RUST}"),
        )),
        _ => Ok(line),
    }
}

/// Rust links with the C compiler too.
fn linker() -> Tried {
    let link = || {
        let version = first_line(tool("CC", "cc").arg("--version"))?;
        let folder = tempfile::tempdir()
            .map_err(|error| format!("there is no temporary folder to try it in ({})", plain(&error)))?;
        fs::write(folder.path().join("try.c"), "#include <string.h>\nint one(void) { return 1; }\n")
            .map_err(|error| plain(&error))?;
        first_line(
            tool("CC", "cc").args(["-shared", "-fPIC", "try.c", "-o", "try.so"]).current_dir(&folder),
        )?;
        Ok(format!("{version} links a library"))
    };
    link().map_err(|found| (found, GET_CC.to_owned()))
}

fn cache() -> Tried {
    let cure = || "free some space, or set XDG_CACHE_HOME to a folder that has it".to_owned();
    let folder = build_cache().map_err(|error| (error.to_string(), cure()))?;
    let space = fs::create_dir_all(&folder)
        .and_then(|()| Staged::new(&folder.join("try"), b"x"))
        .and_then(|_| Ok(rustix::fs::statvfs(&folder)?));
    match space.map(|space| (space.f_bavail * space.f_frsize) >> 20) {
        Ok(free) if free < CACHE_MEBIBYTES && !folder.join("release").exists() => Err((
            format!("{} has {free} MiB free, and Rust needs about {CACHE_MEBIBYTES}", shown(&folder)),
            cure(),
        )),
        Ok(_) => Ok(shown(&folder)),
        Err(error) => Err((format!("can't write to {} ({})", shown(&folder), plain(&error)), cure())),
    }
}

fn class_folder(folder: &Path) -> Tried {
    let failed = |doing: &str, error: std::io::Error| {
        let cure = match error.kind() {
            std::io::ErrorKind::PermissionDenied => {
                "ask your teacher to let you in; after joining a group, log in again"
            }
            _ => "check the path with your teacher",
        };
        (format!("can't {doing} {} ({})", shown(folder), plain(&error)), cure.to_owned())
    };
    fs::read_dir(folder).map_err(|error| failed("read", error))?;
    Staged::new(&folder.join("try"), b"x").map_err(|error| failed("write to", error))?;
    Ok(format!("you can read {} and submit to it", shown(folder)))
}
