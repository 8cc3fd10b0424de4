//! A signal handler through which a crashing worker tells the host why it crashed. From outside, a stack
//! overflow and a failed allocation look like any other signal.

use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::confine::STACK_BYTES;

pub const STACK_OVERFLOW: u32 = 1;
/// An allocation failed shortly before.
pub const OUT_OF_MEMORY: u32 = 2;
/// The plugin wrote to its questions, which are read-only.
pub const WROTE_TO_QUESTIONS: u32 = 3;

/// What the handler needs to know about the process.
struct Watched {
    note: &'static AtomicU32,
    questions: Range<usize>,
    stack_top: usize,
    /// It is smaller than usual under a low `ulimit -s`.
    stack_bytes: u64,
}

static WATCHED: OnceLock<Watched> = OnceLock::new();

/// Makes a fatal signal first store one of the constants above in `note`, if one applies. `questions` is a
/// range of addresses, which are compared and never read.
pub fn watch(note: &'static AtomicU32, questions: Range<usize>) {
    let stack_top = &raw const note as usize;
    let most = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    let stack_bytes = most.map_or(STACK_BYTES, |most| most.min(STACK_BYTES));
    WATCHED.get_or_init(|| Watched { note, questions, stack_top, stack_bytes });
    // SAFETY: all zeros is a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = on_signal as *const () as usize;
    // `std` has given the main thread an alternate stack.
    action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESETHAND;
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT] {
        // SAFETY: the handler neither locks nor allocates, and never resumes the code that failed.
        unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
    }
    // SAFETY: the handler only stores a number.
    unsafe { libc::atexit(on_exit) };
}

/// Careful C calls `exit` when an allocation fails.
extern "C" fn on_exit() {
    if let Some(watched) = WATCHED.get().filter(|_| has_lacked_memory()) {
        watched.note.store(OUT_OF_MEMORY, Ordering::Relaxed);
    }
}

/// Clears `errno`, so that a later crash isn't blamed on a failed allocation that the plugin survived.
pub fn forget_errors() {
    // SAFETY: this is the thread's own `errno`.
    unsafe { *libc::__errno_location() = 0 };
}

/// Makes [`has_lacked_memory`] true, for a runtime whose own heap is full.
pub(crate) fn note_lack_of_memory() {
    // SAFETY: this is the thread's own `errno`.
    unsafe { *libc::__errno_location() = libc::ENOMEM };
}

/// Whether the latest error since [`forget_errors`] is that of an allocation.
pub(crate) fn has_lacked_memory() -> bool {
    std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
}

/// Makes C's `printf` write at once, so that a crash loses nothing.
pub fn unbuffer_c_output() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: `stdout` is a valid stream, which glibc locks and flushes, and the mode needs no buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
}

extern "C" fn on_signal(signal: libc::c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let out_of_memory = has_lacked_memory();
    // SAFETY: with `SA_SIGINFO` the kernel passes a valid `siginfo_t`.
    let address = unsafe { (*info).si_addr() } as usize;
    // SAFETY: with `SA_SIGINFO` the kernel passes a valid `ucontext_t`.
    let context = unsafe { &*context.cast::<libc::ucontext_t>() };
    if let Some(watched) = WATCHED.get() {
        let depth = stack_pointer(context).map_or(0, |pointer| watched.stack_top.saturating_sub(pointer));
        let note = match signal {
            libc::SIGSEGV if depth as u64 > watched.stack_bytes.saturating_sub(256 << 10) => STACK_OVERFLOW,
            libc::SIGSEGV if watched.questions.contains(&address) => WROTE_TO_QUESTIONS,
            _ if out_of_memory => OUT_OF_MEMORY,
            _ => 0,
        };
        watched.note.store(note, Ordering::Relaxed);
    }
    // SAFETY: the default action is back, and ends the process. An older `raise` would block signals first, and
    // the handler that answers that call has no room on this small stack.
    unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), libc::syscall(libc::SYS_gettid), signal) };
}

fn stack_pointer(context: &libc::ucontext_t) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    return Some(context.uc_mcontext.gregs[libc::REG_RSP as usize] as usize);
    #[cfg(target_arch = "aarch64")]
    return Some(context.uc_mcontext.sp as usize);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    return None;
}
