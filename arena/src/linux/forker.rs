//! A small process that makes copies of itself on request, which is several times as quick as starting a program.
//!
//! The *forker* runs no plugin and hears no secret, so each copy is as clean as a new program. A copy is the host's own
//! child, and not the forker's. So the host waits for it and kills it like any other, and may lose the forker at any time.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::net::{AddressFamily, SocketFlags, SocketType};
use rustix::process::{Pid, Signal, WaitOptions};

use super::process;

/// A copy takes far less than this, so a forker that takes longer is looked into.
const PATIENCE: Duration = Duration::from_millis(20);
const LAST_CHANCE: Duration = Duration::from_secs(2);

/// The host's side.
pub(crate) struct Forker {
    process: Child,
    socket: UnixStream,
}

pub(crate) enum NoCopy {
    /// The forker has ended in this way.
    Ended(ExitStatus),
    Cancelled,
    System(io::Error),
}

impl Forker {
    /// Runs a program that gets `message` and a socket from [`process::receive`], and then calls [`serve`].
    pub fn start(mut command: Command, message: &[u8]) -> io::Result<Self> {
        let (ours, theirs) =
            rustix::net::socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let socket = UnixStream::from(ours);
        socket.set_read_timeout(Some(PATIENCE))?;
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { process: process::spawn(command, message, &[theirs.as_fd()])?, socket })
    }

    /// Makes a copy, which gets `message` and `files`.
    pub fn fork(
        &mut self,
        message: &[u8],
        files: &[BorrowedFd<'_>],
        cancel: &AtomicBool,
    ) -> Result<Forked, NoCopy> {
        let is_gone = |error: &io::Error| {
            matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset)
        };
        match process::send(self.socket.as_fd(), message, files) {
            Err(error) if !is_gone(&error) => return Err(NoCopy::System(error)),
            _ => {}
        }
        let mut reply = [0; size_of::<i32>()];
        let began = Instant::now();
        while !self.socket.read(&mut reply).is_ok_and(|bytes| bytes == reply.len()) {
            if let Some(status) = self.process.try_wait().map_err(NoCopy::System)? {
                return Err(NoCopy::Ended(status));
            }
            // To give up could leave a copy that nobody knows of, so a forker that is only slow gets its time.
            if cancel.load(Ordering::Relaxed) && began.elapsed() > LAST_CHANCE {
                return Err(NoCopy::Cancelled);
            }
            process::continue_if_stopped(self.process.id());
        }
        match i32::from_ne_bytes(reply) {
            error @ ..0 => Err(NoCopy::System(io::Error::from_raw_os_error(-error))),
            pid => Ok(Forked { pid: Pid::from_raw(pid).expect("a child's id is positive"), status: None }),
        }
    }
}

impl Drop for Forker {
    fn drop(&mut self) {
        // Both fail only if it has already been reaped.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A copy. It is killed when this is dropped.
pub(crate) struct Forked {
    pid: Pid,
    /// How it ended, once it is reaped. Its id may then be another process's.
    status: Option<ExitStatus>,
}

impl Forked {
    #[inline]
    pub fn id(&self) -> u32 {
        self.pid.as_raw_nonzero().get() as u32
    }

    /// How it has ended, if it has.
    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.reap(WaitOptions::NOHANG)
    }

    pub fn kill(&mut self) {
        if self.status.is_none() {
            let _ = rustix::process::kill_process(self.pid, Signal::KILL);
            let _ = self.reap(WaitOptions::empty());
        }
    }

    fn reap(&mut self, options: WaitOptions) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none() {
            let ended = rustix::io::retry_on_intr(|| rustix::process::waitpid(Some(self.pid), options))?;
            self.status = ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw()));
        }
        Ok(self.status)
    }
}

impl Drop for Forked {
    fn drop(&mut self) {
        self.kill();
    }
}

/// The forker's side. For each request, a copy of this process calls `in_copy` with the message and the files, and then
/// ends. It returns when the host has gone.
///
/// # Safety
/// No other thread of this process may hold a lock that `in_copy` needs, such as the allocator's.
pub(crate) unsafe fn serve(socket: File, mut in_copy: impl FnMut(Vec<u8>, Vec<File>)) -> io::Result<()> {
    use_up_freed_memory();
    let mut socket = Some(UnixStream::from(OwnedFd::from(socket)));
    while let Some(open) = &socket {
        let (message, files) = process::receive_from(open.as_fd())?;
        if message.is_empty() {
            break;
        }
        let mut request = Some((message, files));
        // SAFETY: the caller vouches for the locks.
        let pid = unsafe {
            fork_sibling(&mut || {
                socket = None;
                request.take().into_iter().for_each(|(message, files)| in_copy(message, files));
            })
        };
        drop(request);
        socket.iter().try_for_each(|mut socket| socket.write_all(&pid.to_ne_bytes()))?;
    }
    Ok(())
}

/// glibc keeps up to seven freed blocks of each small size, and every copy would get those at the same addresses.
fn use_up_freed_memory() {
    for size in (24..=1032).step_by(16).flat_map(|size| [size; 8]) {
        std::hint::black_box(Vec::<u8>::with_capacity(size).leak());
    }
}

/// Runs `work` in a copy of this process that has the same parent. Returns its id, or else minus the error's number.
///
/// A new program has its stack, its heap and its plugin at random addresses, and a plugin may draw its luck from one. So each
/// copy moves all three, or that plugin would pass for one that always plays the same.
///
/// # Safety
/// As for [`serve`].
unsafe fn fork_sibling(work: &mut dyn FnMut()) -> i32 {
    extern "C" fn start(work: *mut c_void) -> c_int {
        // SAFETY: this is the pointer that is passed below, into this process's own copy of that frame.
        let work = unsafe { &mut *work.cast::<&mut dyn FnMut()>() };
        let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        process::exit_with(101)
    }

    let mut luck = [0u16; 3];
    // SAFETY: the length is the array's own.
    unsafe { libc::syscall(libc::SYS_getrandom, luck.as_mut_ptr(), size_of_val(&luck), 0) };
    let [stack_gap, heap_gap, map_gap] = luck.map(|bits| 1 + usize::from(bits) % 1024);
    let mut moved_work: &mut dyn FnMut() = &mut || {
        // SAFETY: both only reserve memory, which nothing uses.
        unsafe {
            std::hint::black_box(libc::malloc(16 * heap_gap));
            libc::mmap(
                std::ptr::null_mut(),
                4096 * map_gap,
                libc::PROT_NONE,
                libc::MAP_PRIVATE | libc::MAP_ANONYMOUS,
                -1,
                0,
            );
        }
        work();
    };
    // glibc keeps the thread's id in memory, where its own `fork` has the kernel write the new one.
    let mut thread_id = std::ptr::null_mut::<libc::pid_t>();
    // SAFETY: it writes one pointer.
    unsafe { libc::prctl(libc::PR_GET_TID_ADDRESS, &raw mut thread_id) };
    // Older versions of glibc leave it to the caller to align the stack.
    let stack = (&raw mut thread_id).cast::<u8>().map_addr(|at| at / 16 * 16 - 8192 - 16 * stack_gap);
    let flags = libc::CLONE_PARENT | libc::CLONE_CHILD_SETTID | libc::SIGCHLD;
    let nothing = std::ptr::null_mut::<c_void>();
    // SAFETY: the copy shares no memory with this process. Its stack is this thread's, from well below this frame, and `start`
    // never returns. The kernel passes over a `thread_id` that is null.
    let pid = unsafe {
        libc::clone(start, stack.cast(), flags, (&raw mut moved_work).cast(), nothing, nothing, thread_id)
    };
    if pid < 0 { -io::Error::last_os_error().raw_os_error().unwrap_or(libc::EAGAIN) } else { pid }
}
