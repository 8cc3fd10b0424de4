//! The limits that the user's shell has put on this process and its workers. They are the machine's business, so
//! whatever they stop is named as theirs, and never put on a student.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::confine::STACK_BYTES;
use super::process;
use crate::text::{grouped, io_reason};

/// About what a worker has mapped before it loads a plugin.
const WORKERS_OWN_BYTES: u64 = 64 << 20;
/// With less stack than this, the arena itself may overflow.
const LEAST_STACK_BYTES: u64 = 1 << 20;
/// The kernel kills without a word, so the host stops this long before its CPU time is up.
const CPU_MARGIN: Duration = Duration::from_millis(250);

/// A trouble of the machine's, with its cause and its cure. It travels inside an [`io::Error`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Trouble(String);

pub(crate) fn trouble(message: String) -> io::Error {
    io::Error::other(Trouble(message))
}

/// Says why workers can't go on, and what to do.
pub(crate) fn explain(error: &io::Error) -> String {
    if let Some(Trouble(message)) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
        return message.clone();
    }
    let cure = match (error.raw_os_error(), on_memory()) {
        (Some(libc::EFBIG | libc::EMFILE), _) => "raise that limit".to_owned(),
        (_, Some(limit)) => format!("raise {limit}, or ulimit -u"),
        _ => "try --jobs 1, or raise ulimit -u and ulimit -n".to_owned(),
    };
    format!("couldn't start a worker ({}); {cure}", io_reason(error))
}

fn hard(resource: Resource) -> Option<u64> {
    getrlimit(resource).maximum
}

/// As in `ulimit -v, which is 500,000 KiB`, if the hard limit is below `bytes`.
fn named_if_below(resource: Resource, letter: char, bytes: u64) -> Option<String> {
    let limit = hard(resource).filter(|&limit| limit < bytes)?;
    Some(format!("ulimit -{letter}, which is {} KiB", grouped(limit >> 10)))
}

/// The limit on this process's memory, if it has one.
pub(crate) fn on_memory() -> Option<String> {
    named_if_below(Resource::As, 'v', u64::MAX).or_else(|| named_if_below(Resource::Data, 'd', u64::MAX))
}

/// The limit that keeps a plugin from having this many bytes, if one does.
pub(crate) fn below_memory(bytes: u64) -> Option<String> {
    let needed = bytes.saturating_add(WORKERS_OWN_BYTES);
    named_if_below(Resource::As, 'v', needed).or_else(|| named_if_below(Resource::Data, 'd', needed))
}

/// The limit that keeps a plugin from having its whole stack, if one does.
pub(crate) fn below_stack() -> Option<String> {
    named_if_below(Resource::Stack, 's', STACK_BYTES)
}

pub(crate) fn on_cpu() -> Option<String> {
    hard(Resource::Cpu).map(|seconds| format!("ulimit -t, which is {seconds} s"))
}

/// Raises the soft limits on time and memory as far as is allowed.
pub(crate) fn lift_soft_limits() {
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize] {
        let maximum = hard(resource);
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Makes sure that no limit ends this process without being named. An error names one that is too low to start under.
/// Call it before starting threads.
pub(crate) fn name_when_reached() -> Result<(), String> {
    lift_soft_limits();
    if let Some(limit) = named_if_below(Resource::Stack, 's', LEAST_STACK_BYTES) {
        return Err(format!("the arena can't run under {limit}; raise it to 8192"));
    }
    let stack = getrlimit(Resource::Stack);
    if stack.current.is_some_and(|bytes| bytes < LEAST_STACK_BYTES) {
        let _ = setrlimit(Resource::Stack, Rlimit { current: Some(LEAST_STACK_BYTES), ..stack });
    }
    // SAFETY: ignoring a signal runs no code. A write past `ulimit -f` then fails with an error.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    if let Some(limit) = on_memory() {
        // Rust aborts when an allocation fails.
        end_on(
            libc::SIGABRT,
            &format!("the arena ran out of memory under {limit}; raise it, or try --jobs 1"),
        );
        // SAFETY: it only sets a number. With one heap, glibc doesn't reserve 64 MiB for each thread.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
    if let Some((seconds, limit)) = hard(Resource::Cpu).zip(on_cpu()) {
        end_on(
            libc::SIGPROF,
            &format!("the arena has used up {limit}; raise it. A run with --out can go on with --resume"),
        );
        let used = process::cpu_time(std::process::id()).unwrap_or_default();
        let left = Duration::from_secs(seconds.min(u32::MAX.into())).saturating_sub(used + CPU_MARGIN);
        // A time of zero would switch the timer off.
        let it_value =
            libc::timeval { tv_sec: left.as_secs() as _, tv_usec: left.subsec_micros().max(1).into() };
        let timer = libc::itimerval { it_value, it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 } };
        // SAFETY: the pointer is to a local. This timer counts the same ticks as the limit, and no child inherits it.
        unsafe {
            libc::syscall(
                libc::SYS_setitimer,
                libc::ITIMER_PROF,
                &timer,
                std::ptr::null_mut::<libc::itimerval>(),
            )
        };
    }
    Ok(())
}

/// Makes `SIGABRT` or `SIGPROF` end the process with an error. A handler can't allocate, so the text is made beforehand.
fn end_on(signal: libc::c_int, message: &str) {
    fn text_of(signal: libc::c_int) -> &'static OnceLock<String> {
        static TEXTS: [OnceLock<String>; 2] = [OnceLock::new(), OnceLock::new()];
        &TEXTS[usize::from(signal == libc::SIGPROF)]
    }
    extern "C" fn on_signal(signal: libc::c_int) {
        if let Some(text) = text_of(signal).get() {
            let _ = rustix::io::write(rustix::stdio::stderr(), text.as_bytes());
        }
        process::exit_with(1);
    }
    // A terminal may be in the middle of a progress line.
    let start = if io::stderr().is_terminal() { "\n" } else { "" };
    text_of(signal).get_or_init(|| format!("{start}error: {message}\n"));
    // SAFETY: the handler only writes and exits.
    unsafe { libc::signal(signal, on_signal as *const () as libc::sighandler_t) };
}
