//! Builds the seccomp filter: the system calls that a plugin may make. Any other fails with `EPERM`.

use std::collections::BTreeMap;

use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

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
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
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
    let only_if = |argument, test, value| {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
        Ok::<_, BackendError>(vec![SeccompRule::new(vec![condition])?])
    };
    let beyond_reading = libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC | libc::O_PATH | libc::O_DIRECTORY;
    let read_only = SeccompCmpOp::MaskedEq(beyond_reading as u64);

    let mut rules: BTreeMap<_, _> = ALWAYS_ALLOWED.iter().map(|&call| (call, Vec::new())).collect();
    rules.insert(libc::SYS_openat, only_if(2, read_only.clone(), 0)?);
    #[cfg(target_arch = "x86_64")]
    rules.insert(libc::SYS_open, only_if(1, read_only, 0)?);
    // `abort` signals its own process.
    rules.insert(libc::SYS_tgkill, only_if(0, SeccompCmpOp::Eq, std::process::id().into())?);

    let denied = SeccompAction::Errno(libc::EPERM as u32);
    SeccompFilter::new(rules, denied, SeccompAction::Allow, std::env::consts::ARCH.try_into()?)?.try_into()
}
