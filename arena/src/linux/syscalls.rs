//! Builds the seccomp filters: the system calls that a plugin may make, and those that a compiler may not.
//! A denied call fails with `EPERM`.

use std::collections::BTreeMap;

use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::denied::{BEYOND_READING, FROM_ARENA};

/// These touch only the process itself, or descriptors that it already has.
const ALWAYS_ALLOWED: &[i64] = &[
    // Memory
    libc::SYS_brk,
    libc::SYS_madvise,
    libc::SYS_mmap,
    libc::SYS_mprotect,
    libc::SYS_mremap,
    libc::SYS_munmap,
    // Descriptors, for the dynamic loader and for printing
    libc::SYS_close,
    libc::SYS_fstat,
    libc::SYS_lseek,
    libc::SYS_newfstatat,
    libc::SYS_pread64,
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
    // Facts about the machine and the process. `qsort` asks for the size of the memory, and sorts equal keys
    // otherwise if it gets no answer. The calls that take a path tell no more than `stat`, which the loader needs.
    libc::SYS_faccessat,
    libc::SYS_getcpu,
    libc::SYS_getcwd,
    libc::SYS_getegid,
    libc::SYS_geteuid,
    libc::SYS_getgid,
    libc::SYS_getuid,
    libc::SYS_statx,
    libc::SYS_sysinfo,
    libc::SYS_uname,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_access,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_getrlimit,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_stat,
    // Time and waiting
    libc::SYS_clock_getres,
    libc::SYS_clock_gettime,
    libc::SYS_clock_nanosleep,
    libc::SYS_futex,
    libc::SYS_getrusage,
    libc::SYS_gettimeofday,
    libc::SYS_nanosleep,
    libc::SYS_restart_syscall,
    libc::SYS_sched_yield,
    libc::SYS_times,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_time,
    // Its own signals, and ending
    libc::SYS_exit,
    libc::SYS_exit_group,
    libc::SYS_getpid,
    libc::SYS_gettid,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    // `HashMap`, which abi_stable's layout check uses too
    libc::SYS_getrandom,
    // `rand`, where it waits for /dev/random
    libc::SYS_ppoll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
];

/// Java and Python resolve the path of each library of theirs before they load it. That tells little more than `stat`.
const ALLOWED_TO_RUNTIMES: &[i64] = &[
    libc::SYS_readlinkat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lstat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_readlink,
];

/// An interpreter also starts up, lists the folders of its modules, and has no handler whose signal must be kept free.
const ALLOWED_TO_INTERPRETERS: &[i64] = &[
    libc::SYS_dup,
    libc::SYS_getdents64,
    libc::SYS_pselect6,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_set_robust_list,
    libc::SYS_set_tid_address,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_arch_prctl,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];

/// A compiler starts programs and writes files, and runs none of its input. These are the calls by which it could still
/// reach past Landlock: to the network, to other processes, out of its process group, or to a file's attributes.
const DENIED_TO_COMPILERS: &[i64] = &[
    libc::SYS_fchmodat,
    libc::SYS_fchownat,
    libc::SYS_io_uring_setup,
    libc::SYS_kill,
    libc::SYS_lremovexattr,
    libc::SYS_lsetxattr,
    libc::SYS_pidfd_open,
    libc::SYS_process_vm_writev,
    libc::SYS_ptrace,
    libc::SYS_removexattr,
    libc::SYS_setpgid,
    libc::SYS_setsid,
    libc::SYS_setxattr,
    libc::SYS_socket,
    libc::SYS_truncate,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
];

const FAIL: SeccompAction = SeccompAction::Errno(libc::EPERM as u32);

/// A call, and conditions on its arguments that must all hold.
type Line = (i64, Vec<SeccompCondition>);

fn test(argument: u8, test: SeccompCmpOp, value: i64) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
}

fn is_null(argument: u8) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, SeccompCmpArgLen::Qword, Eq, 0)
}

fn fcntl(command: i32) -> Result<Line, BackendError> {
    Ok((libc::SYS_fcntl, vec![test(1, Eq, command.into())?]))
}

/// For a plugin in the worker's own program. A denied call goes to the handler in `denied`.
pub(super) fn filter(has_runtime: bool) -> Result<BpfProgram, BackendError> {
    let lines = vec![
        (
            libc::SYS_openat,
            vec![test(2, MaskedEq(BEYOND_READING as u64), 0)?, test(4, Eq, FROM_ARENA as i64)?],
        ),
        // The handler must stay in place, and its signal unblocked.
        (libc::SYS_rt_sigaction, vec![test(0, Ne, libc::SIGSYS.into())?]),
        (libc::SYS_rt_sigprocmask, vec![is_null(1)?]),
        (libc::SYS_rt_sigprocmask, vec![test(0, Eq, libc::SIG_UNBLOCK.into())?]),
    ];
    allowing(if has_runtime { ALLOWED_TO_RUNTIMES } else { &[] }, lines, SeccompAction::Trap)
}

/// For a worker that becomes another program, which no handler survives.
pub(super) fn interpreter_filter() -> Result<BpfProgram, BackendError> {
    let beyond_listing = BEYOND_READING & !libc::O_DIRECTORY;
    let lines = vec![
        (libc::SYS_openat, vec![test(2, MaskedEq(beyond_listing as u64), 0)?]),
        // A plugin that copies this call only replaces itself, and stays as confined as it was.
        (libc::SYS_execve, vec![test(4, Eq, FROM_ARENA as i64)?]),
        (libc::SYS_prctl, vec![test(0, Eq, libc::PR_SET_DUMPABLE.into())?, test(1, Eq, 0)?]),
        fcntl(libc::F_SETFD)?,
        fcntl(libc::F_DUPFD_CLOEXEC)?,
    ];
    allowing(&[ALLOWED_TO_RUNTIMES, ALLOWED_TO_INTERPRETERS].concat(), lines, FAIL)
}

fn allowing(
    calls: &[i64],
    mut lines: Vec<Line>,
    otherwise: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    lines.extend([
        // `abort` signals its own process. `SIGKILL` is taken for the machine's doing, so a plugin mustn't fake it.
        (libc::SYS_tgkill, vec![test(0, Eq, std::process::id().into())?, test(2, Ne, libc::SIGKILL.into())?]),
        // It may read its own limits and cores, and its descriptors' flags.
        (libc::SYS_prlimit64, vec![test(0, Eq, 0)?, is_null(2)?]),
        (libc::SYS_sched_getaffinity, vec![test(0, Eq, 0)?]),
        fcntl(libc::F_GETFD)?,
        fcntl(libc::F_GETFL)?,
    ]);
    let mut rules: BTreeMap<_, _> =
        ALWAYS_ALLOWED.iter().chain(calls).map(|&call| (call, Vec::new())).collect();
    for (call, conditions) in lines {
        rules.entry(call).or_default().push(SeccompRule::new(conditions)?);
    }
    SeccompFilter::new(rules, otherwise, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()
}

pub(super) fn compiler_filter() -> Result<BpfProgram, BackendError> {
    let rules = DENIED_TO_COMPILERS.iter().map(|&call| (call, Vec::new())).collect();
    SeccompFilter::new(rules, SeccompAction::Allow, FAIL, std::env::consts::ARCH.try_into()?)?.try_into()
}
