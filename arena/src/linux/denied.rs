//! The signal handler that answers a system call which the filter has stopped. The call fails with `EPERM`, and the
//! attempt is noted, so that its author learns the true cause of what follows. The handler guards nothing: a plugin
//! that gets round it only loses the explanation.

use std::ffi::{CStr, c_void};
use std::sync::OnceLock;

/// The filters know the arena's own `openat` and `execve` by this value in their unused fifth argument.
pub(super) const FROM_ARENA: u64 = 0x6172_656e;
/// An `open` with any of these flags is denied.
pub(super) const BEYOND_READING: i32 = WRITING | libc::O_PATH | libc::O_DIRECTORY;
const WRITING: i32 = libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC;

/// What a plugin tried to do. The calls that libraries make in passing are denied without a note.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Denied {
    Thread,
    Program,
    Network,
    Write,
    Read,
    Timer,
}

impl Denied {
    const ALL: [Self; 6] = [Self::Thread, Self::Program, Self::Network, Self::Write, Self::Read, Self::Timer];

    pub fn bit(self) -> u32 {
        1 << self as u32
    }

    /// The kinds whose [`Denied::bit`] is set.
    pub fn among(bits: u32) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |kind| bits & kind.bit() != 0)
    }

    pub fn attempt(self) -> &'static str {
        match self {
            Self::Thread => "tried to start a thread",
            Self::Program => "tried to start a process",
            Self::Network => "tried to use the network",
            Self::Write => "tried to write a file",
            Self::Read => "tried to read a file",
            Self::Timer => "tried to set a timer",
        }
    }

    pub fn cure(self) -> &'static str {
        match self {
            Self::Thread | Self::Program | Self::Network => "do the work in the call itself",
            Self::Write => "print instead, and the arena shows it",
            Self::Read => "put the data in your source code",
            Self::Timer => "read the clock instead",
        }
    }

    /// Puts the attempt before the fault that followed it.
    pub fn before(self, fault: &str) -> String {
        format!("{}, which is denied ({}); then: {fault}", self.attempt(), self.cure())
    }
}

pub(crate) type PathTest = Box<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// Both run in a signal handler, so they may neither lock nor allocate.
pub(crate) struct Listener {
    pub on_denied: Box<dyn Fn(Denied) + Send + Sync>,
    /// Whether a runtime looks for a file at this path of its own accord.
    pub is_sought_by_runtime: PathTest,
}

static LISTENER: OnceLock<Listener> = OnceLock::new();

pub(crate) fn listen(listener: Listener) {
    let _ = LISTENER.set(listener);
}

/// The filter needs this, or its first denial would end the process.
pub(super) fn install_handler() {
    // SAFETY: all zeros is a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = on_signal as *const () as usize;
    action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER;
    // SAFETY: the handler neither locks nor allocates, and it leaves `errno` as it was.
    unsafe { libc::sigaction(libc::SIGSYS, &action, std::ptr::null_mut()) };
}

/// The start of the kernel's `siginfo_t` for `SIGSYS`, on 64-bit Linux.
#[repr(C)]
struct StoppedCall {
    signal_error_and_code: [i32; 4],
    address: usize,
    number: i32,
}

extern "C" fn on_signal(_: libc::c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with `SA_SIGINFO` the kernel passes a valid `siginfo_t` and `ucontext_t`, and `errno` is the thread's own.
    let (call, context, errno) = unsafe {
        (
            (*info.cast::<StoppedCall>()).number,
            &mut *context.cast::<libc::ucontext_t>(),
            *libc::__errno_location(),
        )
    };
    let [first, second, third] = arguments(context);
    // SAFETY: these are the arguments of that call. A bad pointer among them crashes the plugin that passed it.
    let result = unsafe {
        match call.into() {
            libc::SYS_rt_sigprocmask => block_signals(context, first as i32, second as _, third as _),
            libc::SYS_openat => open(first as i32, second as _, third as i32),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => open(libc::AT_FDCWD, first as _, second as i32),
            // Its arguments begin with the flags.
            libc::SYS_clone3 if first != 0 => deny(kind_of(libc::SYS_clone, *(first as *const u64))),
            call => deny(kind_of(call, first)),
        }
    };
    set_result(context, result);
    // SAFETY: this is the thread's own `errno`.
    unsafe { *libc::__errno_location() = errno };
}

fn kind_of(call: i64, first_argument: u64) -> Option<Denied> {
    Some(match call {
        libc::SYS_clone if first_argument & libc::CLONE_THREAD as u64 != 0 => Denied::Thread,
        libc::SYS_clone | libc::SYS_execve | libc::SYS_pipe2 => Denied::Program,
        libc::SYS_socket => Denied::Network,
        libc::SYS_mkdirat | libc::SYS_unlinkat | libc::SYS_renameat2 | libc::SYS_truncate => Denied::Write,
        libc::SYS_setitimer | libc::SYS_timer_create => Denied::Timer,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_fork | libc::SYS_vfork => Denied::Program,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_creat | libc::SYS_mkdir | libc::SYS_unlink | libc::SYS_rename => Denied::Write,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_alarm => Denied::Timer,
        _ => return None,
    })
}

fn deny(kind: Option<Denied>) -> i64 {
    if let Some((kind, listener)) = kind.zip(LISTENER.get()) {
        (listener.on_denied)(kind);
    }
    -i64::from(libc::EPERM)
}

/// The loader and the standard libraries look for files whose paths start so, and can do without them.
const SOUGHT_BY_LIBRARIES: [&str; 9] = [
    "/etc/ld.so",
    "/etc/localtime",
    "/lib",
    "/proc/",
    "/sys/",
    "/usr/lib",
    "/usr/local/lib",
    "/usr/share/locale",
    "/usr/share/zoneinfo",
];

/// Landlock refuses a file in silence, so every `open` comes here, to see how it ends.
///
/// # Safety
/// `path` must be a C string, unless the kernel refuses it as a bad address.
unsafe fn open(folder: i32, path: *const libc::c_char, flags: i32) -> i64 {
    if flags & BEYOND_READING != 0 {
        return deny(Some(if flags & WRITING != 0 { Denied::Write } else { Denied::Read }));
    }
    // SAFETY: the kernel checks the pointer.
    let descriptor = unsafe { libc::syscall(libc::SYS_openat, folder, path, flags, 0, FROM_ARENA) };
    if descriptor >= 0 {
        return descriptor;
    }
    let error = std::io::Error::last_os_error().raw_os_error().unwrap_or(libc::EPERM);
    if matches!(error, libc::ENOENT | libc::EACCES) {
        // SAFETY: the kernel has read a whole path there.
        let path = unsafe { CStr::from_ptr(path) }.to_bytes();
        if !SOUGHT_BY_LIBRARIES.iter().any(|start| path.starts_with(start.as_bytes()))
            && LISTENER.get().is_some_and(|known| !(known.is_sought_by_runtime)(path))
        {
            deny(Some(Denied::Read));
        }
    }
    -i64::from(error)
}

/// Does what `rt_sigprocmask` does, but never blocks this handler's own signal. glibc blocks all signals while it
/// starts a thread, and the kernel would end a process whose denied call it can't report.
///
/// # Safety
/// `new` must point to a set of signals, and `old` must too, or be null.
unsafe fn block_signals(context: &mut libc::ucontext_t, how: i32, new: *const u64, old: *mut u64) -> i64 {
    // The kernel's set is the first word of glibc's. It takes effect when the handler returns.
    let blocked = (&raw mut context.uc_sigmask).cast::<u64>();
    // SAFETY: the caller vouches for its two pointers, and the third comes from a reference.
    unsafe {
        let before = *blocked;
        let after = match how {
            libc::SIG_BLOCK => before | new.read_unaligned(),
            libc::SIG_SETMASK => new.read_unaligned(),
            _ => return -i64::from(libc::EINVAL),
        };
        *blocked = after & !(1 << (libc::SIGSYS - 1));
        if !old.is_null() {
            old.write_unaligned(before);
        }
    }
    0
}

fn arguments(context: &libc::ucontext_t) -> [u64; 3] {
    #[cfg(target_arch = "x86_64")]
    return [libc::REG_RDI, libc::REG_RSI, libc::REG_RDX]
        .map(|register| context.uc_mcontext.gregs[register as usize] as u64);
    #[cfg(target_arch = "aarch64")]
    return [0, 1, 2].map(|register| context.uc_mcontext.regs[register]);
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    return [0; 3];
}

fn set_result(context: &mut libc::ucontext_t, result: i64) {
    #[cfg(target_arch = "x86_64")]
    (context.uc_mcontext.gregs[libc::REG_RAX as usize] = result);
    #[cfg(target_arch = "aarch64")]
    (context.uc_mcontext.regs[0] = result as u64);
}
