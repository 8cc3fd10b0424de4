//! Builds the seccomp filter: the system calls that a plugin may make. Any other goes to the handler in
//! `denied`, and fails with `EPERM`.

use std::collections::BTreeMap;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::denied::{BEYOND_READING, FROM_HANDLER};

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

pub(super) fn filter() -> Result<BpfProgram, BackendError> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};

    let test = |argument, test, value: i64| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value as u64)
    };
    let is_null = |argument| SeccompCondition::new(argument, SeccompCmpArgLen::Qword, Eq, 0);
    let fcntl = |command: i32| Ok((libc::SYS_fcntl, vec![test(1, Eq, command.into())?]));
    // A call is allowed if all the conditions of one of its lines hold.
    let allowed_if = [
        (
            libc::SYS_openat,
            vec![test(2, MaskedEq(BEYOND_READING as u64), 0)?, test(4, Eq, FROM_HANDLER as i64)?],
        ),
        // `abort` signals its own process. `SIGKILL` is taken for the machine's doing, so a plugin mustn't fake it.
        (libc::SYS_tgkill, vec![test(0, Eq, std::process::id().into())?, test(2, Ne, libc::SIGKILL.into())?]),
        // The handler must stay in place, and its signal unblocked.
        (libc::SYS_rt_sigaction, vec![test(0, Ne, libc::SIGSYS.into())?]),
        (libc::SYS_rt_sigprocmask, vec![is_null(1)?]),
        (libc::SYS_rt_sigprocmask, vec![test(0, Eq, libc::SIG_UNBLOCK.into())?]),
        // It may read its own limits and cores, and its descriptors' flags.
        (libc::SYS_prlimit64, vec![test(0, Eq, 0)?, is_null(2)?]),
        (libc::SYS_sched_getaffinity, vec![test(0, Eq, 0)?]),
        fcntl(libc::F_GETFD)?,
        fcntl(libc::F_GETFL)?,
    ];
    let mut rules: BTreeMap<_, _> = ALWAYS_ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    for (call, conditions) in allowed_if {
        rules.entry(call).or_default().push(SeccompRule::new(conditions)?);
    }
    SeccompFilter::new(rules, SeccompAction::Trap, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?
        .try_into()
}
