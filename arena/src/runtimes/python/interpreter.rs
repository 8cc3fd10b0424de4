//! Finds the machine's Python, and says how a worker becomes it. It runs `python3` once, on the arena's own probe.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::process::Command;
use std::sync::LazyLock;

use super::sources::{API, HOST, MAIN_FILE};
use crate::linux::memory;
use crate::runtimes::CheckResult;
use crate::runtimes::loader::{Installation, Start};
use crate::runtimes::tools::{first_line, has_extension, tool};
use crate::text::{decoded, io_reason, printable, shown};

const GET_PYTHON: &str =
    "install Python 3.9 or later (on Debian or Ubuntu, the package python3), or set PYTHON to one";

pub(super) fn installation() -> Result<&'static Installation, String> {
    static FOUND: LazyLock<Result<Installation, String>> = LazyLock::new(probe);
    FOUND.as_ref().map_err(String::clone)
}

fn probe() -> Result<Installation, String> {
    let api = API.iter().map(|&(path, text)| (path.to_owned(), text));
    let files = api.chain(HOST.iter().map(|&(path, text)| (format!("arena_host/{path}"), text)));
    let module_name =
        |path: &str| Some(path.strip_suffix(".py")?.trim_end_matches("/__init__").replace('/', "."));
    let modules: BTreeMap<String, &str> =
        files.filter_map(|(path, text)| Some((module_name(&path)?, text))).collect();
    let no_room = |error| io_reason(&error);
    let mut input =
        memory::sealed_copy(&serde_json::to_vec(&modules).expect("texts are JSON")).map_err(no_room)?;
    input.rewind().map_err(no_room)?;

    let mut python = tool("PYTHON", "python3");
    let name = shown(python.get_program());
    // A version manager goes by a file in the current folder, which may be a stranger's.
    python.args(["-E", "-B", "-c", include_str!("probe.py")]).current_dir("/").stdin(input);
    let output = python.output().map_err(|_| format!("{name} isn't installed"))?;
    let mut parts = output.stdout.splitn(2, |&byte| byte == b'\n');
    let installed =
        parts.next().and_then(|line| serde_json::from_slice(line).ok()).filter(|_| output.status.success());
    let (Some(installed), Some(library)) = (installed, parts.next()) else {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "{name} won't do: {}",
            printable(said.lines().last().unwrap_or("it says nothing"), 200)
        ));
    };
    Ok(Installation { installed, library: memory::sealed_copy(library).map_err(no_room)? })
}

pub(super) fn find_for(_snapshot: &File) -> Result<&'static Installation, String> {
    installation().map_err(|found| format!("needs Python, but {found}; {GET_PYTHON}"))
}

/// For `arena doctor`.
pub(super) fn check() -> CheckResult {
    let installed = &installation().map_err(|found| (found, GET_PYTHON.to_owned()))?.installed;
    let version = first_line(Command::new(&installed.program).arg("--version")).unwrap_or_default();
    let has_numpy = installed.search_path.iter().any(|folder| folder.join("numpy").is_dir());
    Ok(format!(
        "{version} at {}, {} numpy",
        shown(&installed.program),
        if has_numpy { "with" } else { "without" }
    ))
}

/// The worker got its files through a socket, so the interpreter inherits them.
pub(super) fn command(
    start: &Start<'_>,
    [questions, replies]: [&File; 2],
    sizes: [usize; 3],
) -> io::Result<Command> {
    let source = memory::sealed_copy(decoded(&memory::contents(start.plugin)?).as_bytes())?;
    rustix::io::fcntl_setfd(&source, rustix::io::FdFlags::empty())?;
    // A project's entry has its folder's name.
    let file_name =
        start.file_name.rsplit('/').next().filter(|name| has_extension(name, &["py"])).unwrap_or(MAIN_FILE);
    let settings: [(&str, &dyn ToString); 14] = [
        ("questions", &questions.as_raw_fd()),
        ("replies", &replies.as_raw_fd()),
        ("source", &source.into_raw_fd()),
        ("capacity", &sizes[0]),
        ("question_size", &sizes[1]),
        ("answer_size", &sizes[2]),
        ("futex", &libc::SYS_futex),
        ("game", &start.game),
        ("view", &start.view),
        ("file_name", &file_name),
        ("clock_shift", &start.clock_shift),
        ("is_attended", &start.is_attended),
        ("has_seccomp", &start.layers.seccomp),
        ("has_landlock", &start.layers.landlock),
    ];
    let search_path: Vec<_> =
        start.installed.search_path.iter().map(|folder| folder.to_string_lossy()).collect();
    let mut python = Command::new(&start.installed.program);
    python.args(["-S", "-B", "-u", "-Xutf8", "-c", include_str!("boot.py")]);
    python.arg(start.library.as_raw_fd().to_string()).arg(search_path.join("\n"));
    python.args(settings.map(|(name, value)| format!("{name}={}", value.to_string())));
    // A set of strings then has the same order in every worker, and numpy starts no threads.
    python.env("PYTHONHASHSEED", "0");
    python.envs(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"].map(|name| (name, "1")));
    // A `breakpoint()` that was left in does no harm.
    python.envs((!start.is_attended).then_some(("PYTHONBREAKPOINT", "0")));
    // The interpreter of an environment module finds its own libraries only through this.
    let libraries =
        start.installed.readable.iter().filter(|path| path.to_string_lossy().contains("/libpython"));
    python.envs(libraries.filter_map(|library| Some(("LD_LIBRARY_PATH", library.parent()?))));
    Ok(python)
}
