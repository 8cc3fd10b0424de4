//! Runs a compiler on a stranger's source: it can write only in one folder, read only its own files, and use only so
//! much time, memory and disk. It starts a process, and ends all that this has started.

use std::io::{self, Read, Seek};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use landlock::{ABI, Access, AccessFs, RulesetCreatedAttr, path_beneath_rules};
use rustix::process::{Pid, Resource, Signal, WaitId, WaitIdOptions};

use super::confine::{self, Layers};

/// Only the start of what it prints is kept.
const KEPT_BYTES: u64 = 64 << 10;

/// Each limit holds for each of its processes.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub cpu_seconds: u64,
    /// From its start to its end. It is far longer, since the machine may be busy.
    pub waiting: Duration,
    pub memory_bytes: u64,
    /// For each file that it writes, and for what it prints.
    pub file_bytes: u64,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Ending {
    Succeeded,
    /// It printed this.
    Failed(String),
    OutOfTime,
    /// Something else ended it within its limits, as the kernel does when memory runs out.
    Killed,
}

/// Runs `command` in `folder`, with only the environment that the command itself sets.
pub(crate) fn run(
    mut command: Command,
    folder: &Path,
    readable: &[PathBuf],
    allowance: Allowance,
) -> io::Result<Ending> {
    let layers = Layers::available();
    let writable = [folder, Path::new("/dev/null")];
    let file_rules = || {
        confine::file_rules(readable)?.add_rules(path_beneath_rules(writable, AccessFs::from_all(ABI::V5)))
    };
    let mut files = layers.landlock.then(file_rules).transpose().map_err(io::Error::other)?;
    let calls =
        layers.seccomp.then(super::syscalls::compiler_filter).transpose().map_err(io::Error::other)?;
    let host = std::process::id();
    let confine_itself = move || {
        super::process::die_with(host)?;
        confine::lower(Resource::Core, 1)?;
        confine::lower(Resource::Cpu, allowance.cpu_seconds)?;
        // A limit on the address space would stop a JVM, which reserves far more than it uses.
        confine::lower(Resource::Data, allowance.memory_bytes)?;
        confine::lower(Resource::Fsize, allowance.file_bytes)?;
        // SAFETY: it only restores the default, which the arena has changed for itself.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_DFL) };
        confine::drop_capabilities()?;
        let refused = io::ErrorKind::PermissionDenied;
        files.take().map(|files| files.restrict_self()).transpose().map_err(|_| refused)?;
        calls.as_deref().map(seccompiler::apply_filter).transpose().map_err(|_| refused)?;
        Ok(())
    };
    // SAFETY: it makes system calls with what was prepared above, and takes no lock but the allocator's, which glibc's
    // `fork` leaves free.
    unsafe { command.pre_exec(confine_itself) };

    let own: Vec<_> =
        command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))).collect();
    command.env_clear().envs(own).env("TMPDIR", folder).current_dir(folder).process_group(0);
    let mut output = tempfile::tempfile()?;
    let mut child =
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    let (pid, began) = (Pid::from_child(&child), Instant::now());
    // Until it is reaped, its id can't become another group's.
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while began.elapsed() < allowance.waiting
        && matches!(rustix::process::waitid(WaitId::Pid(pid), peek), Ok(None))
    {
        std::thread::sleep(Duration::from_millis(5));
    }
    let had_time_left = began.elapsed() < allowance.waiting
        && super::process::cpu_time(child.id())
            .is_some_and(|used| 2 * used < Duration::from_secs(allowance.cpu_seconds));
    let _ = rustix::process::kill_process_group(pid, Signal::KILL);
    let status = child.wait()?;

    let mut printed = Vec::new();
    output.rewind()?;
    output.take(KEPT_BYTES).read_to_end(&mut printed)?;
    Ok(match status.signal() {
        _ if status.success() => Ending::Succeeded,
        Some(libc::SIGKILL) if had_time_left => Ending::Killed,
        Some(libc::SIGKILL) => Ending::OutOfTime,
        _ => Ending::Failed(String::from_utf8_lossy(&printed).into_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ending_of(script: &str, waiting_seconds: u64) -> Ending {
        let waiting = Duration::from_secs(waiting_seconds);
        let allowance = Allowance { cpu_seconds: 1, waiting, memory_bytes: 64 << 20, file_bytes: 1 << 20 };
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]);
        let readable = ["/bin".into(), "/usr/bin".into()];
        run(shell, tempfile::tempdir().unwrap().path(), &readable, allowance).unwrap()
    }

    #[test]
    fn each_limit_ends_a_compiler() {
        assert_eq!(ending_of("echo built > file", 600), Ending::Succeeded);
        assert_eq!(ending_of("while :; do :; done", 600), Ending::OutOfTime);
        assert_eq!(ending_of("sleep 600", 1), Ending::OutOfTime);
        assert_eq!(ending_of("yes", 600), Ending::Failed("y\n".repeat(32 << 10)));
        assert_eq!(ending_of("ulimit -t 0; while :; do :; done", 600), Ending::Killed);
        let hog = ending_of("head -c 100000000 /dev/urandom | tail -n 100000000 > /dev/null", 600);
        assert!(matches!(&hog, Ending::Failed(said) if said.contains("memory")), "{hog:?}");
    }
}
