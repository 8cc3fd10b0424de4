//! The limits that the user's shell has put on this process and its workers. They are the machine's business, so
//! whatever they stop is named as theirs, and never put on a student.

use std::io;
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

/// Makes sure that no limit ends this process without being named. `stop` gets a message, and must not return.
/// Call it before starting threads.
pub(crate) fn name_when_reached(stop: fn(&str)) {
    lift_soft_limits();
    if let Some(limit) = named_if_below(Resource::Stack, 's', LEAST_STACK_BYTES) {
        stop(&format!("the arena can't run under {limit}; raise it to 8192"));
    }
    let stack = getrlimit(Resource::Stack);
    if stack.current.is_some_and(|bytes| bytes < LEAST_STACK_BYTES) {
        let _ = setrlimit(Resource::Stack, Rlimit { current: Some(LEAST_STACK_BYTES), ..stack });
    }
    // SAFETY: ignoring a signal runs no code. A write past `ulimit -f` then fails with an error.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    if let Some(limit) = on_memory() {
        name_in_abort(&limit);
    }
    if let Some((seconds, limit)) = hard(Resource::Cpu).zip(on_cpu()) {
        let last_moment = Duration::from_secs(seconds).saturating_sub(CPU_MARGIN);
        let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
            while process::cpu_time(std::process::id()).is_some_and(|used| used < last_moment) {
                std::thread::sleep(Duration::from_millis(10));
            }
            stop(&format!(
                "the arena has used up {limit}; raise it. A run with --out can go on with --resume"
            ));
        });
    }
}

/// Rust aborts when an allocation fails, and nothing can be allocated then, so the message is made beforehand.
fn name_in_abort(limit: &str) {
    static MESSAGE: OnceLock<String> = OnceLock::new();
    extern "C" fn on_abort(_: libc::c_int) {
        if let Some(message) = MESSAGE.get() {
            let _ = rustix::io::write(rustix::stdio::stderr(), message.as_bytes());
        }
        process::exit_with(1);
    }
    MESSAGE.get_or_init(|| {
        format!("error: the arena ran out of memory under {limit}; raise it, or try --jobs 1\n")
    });
    // SAFETY: the handler only writes and exits. With one heap, glibc doesn't reserve 64 MiB for each thread.
    unsafe {
        libc::signal(libc::SIGABRT, on_abort as *const () as libc::sighandler_t);
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
