//! Starts a worker process, hands it its files, and measures it through `/proc`. It also sets this process's own
//! cores, limits and allocator.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{LazyLock, OnceLock, mpsc};
use std::time::Duration;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags,
};
use rustix::process::{Resource, Rlimit, Signal};
use rustix::thread::{CpuSet, UnshareFlags, sched_getaffinity, sched_setaffinity, unshare_unsafe};

pub use crate::compat::linux::process::*;

/// The running program, even if its file has since been replaced.
pub const THIS_PROGRAM: &str = "/proc/self/exe";

const MAX_FILES: usize = 6;
const MAX_MESSAGE_BYTES: usize = 16 << 10;
/// A start takes about a millisecond, so one that takes this long is looked into.
const SPAWN_PATIENCE: Duration = Duration::from_millis(200);

static SPAWNER_ID: OnceLock<i32> = OnceLock::new();

type SpawnRequest = (Command, mpsc::Sender<io::Result<Child>>);

/// A worker dies with the *thread* that started it, so one thread that never ends starts them all.
static SPAWNER: LazyLock<io::Result<mpsc::Sender<SpawnRequest>>> = LazyLock::new(|| {
    let (requests, queue) = mpsc::channel::<SpawnRequest>();
    std::thread::Builder::new().name("spawner".into()).spawn(move || {
        SPAWNER_ID.get_or_init(|| rustix::thread::gettid().as_raw_nonzero().get());
        for (mut command, reply) in queue {
            let child = command.spawn();
            drop(command);
            let _ = reply.send(child);
        }
    })?;
    Ok(requests)
});

/// Runs `command` with no environment, out of Ctrl-C's reach. It gets `message` and `files` from
/// [`receive`], and its standard input is empty after that.
pub fn spawn(mut command: Command, message: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<Child> {
    let (ours, theirs) = UnixStream::pair()?;
    send(ours.as_fd(), message, files)?;
    drop(ours);

    command.env_clear().current_dir("/").process_group(0).stdin(OwnedFd::from(theirs));
    // An old system may need this to run the arena at all. The worker clears it once it runs.
    command.envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    let spawner = SPAWNER.as_ref().map_err(copy_of)?;
    let (reply, child) = mpsc::channel();
    spawner.send((command, reply)).map_err(|_| io::ErrorKind::BrokenPipe)?;
    loop {
        match child.recv_timeout(SPAWN_PATIENCE) {
            Err(mpsc::RecvTimeoutError::Timeout) => continue_stopped_workers(),
            answer => return answer.map_err(|_| io::ErrorKind::BrokenPipe)?,
        }
    }
}

/// Sends a message and some files, for [`receive_from`].
pub(super) fn send(socket: BorrowedFd<'_>, message: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
    if files.len() > MAX_FILES || message.len() > MAX_MESSAGE_BYTES {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut attachments = SendAncillaryBuffer::new(&mut space);
    attachments.push(SendAncillaryMessage::ScmRights(files));
    rustix::net::sendmsg(socket, &[IoSlice::new(message)], &mut attachments, SendFlags::NOSIGNAL)?;
    Ok(())
}

/// A child that a signal stops before its `exec` holds the spawner up, and only `/proc` has its id yet.
fn continue_stopped_workers() {
    let Some(spawner) = SPAWNER_ID.get() else { return };
    let children = fs::read_to_string(format!("/proc/self/task/{spawner}/children")).unwrap_or_default();
    children.split_whitespace().filter_map(|pid| pid.parse().ok()).for_each(continue_if_stopped);
}

/// For an error that is kept. Its kind alone would lose the number that names a limit.
pub(super) fn copy_of(error: &io::Error) -> io::Error {
    error.raw_os_error().map_or(error.kind().into(), io::Error::from_raw_os_error)
}

/// Closes every descriptor above 2 and empties the environment, so that a plugin inherits neither.
///
/// # Safety
/// From here on, this thread must never use or drop anything that already owns a descriptor.
pub(crate) unsafe fn drop_inheritance() -> io::Result<()> {
    let has_one_thread = fs::read_dir("/proc/self/task")?.count() == 1;
    let names = fs::read_dir("/proc/self/fd")?.flatten().map(|entry| entry.file_name());
    let open: Vec<i32> = names.filter_map(|name| name.to_str()?.parse().ok()).collect();
    if has_one_thread {
        // SAFETY: there is no other thread that could be reading the environment.
        unsafe { libc::clearenv() };
    } else {
        // SAFETY: this thread gets a copy of the descriptors, so closing them can't affect the other threads.
        unsafe { unshare_unsafe(UnshareFlags::FILES) }?;
    }
    for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
        // SAFETY: the caller won't use it again, and no other thread shares it.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// Reads the message and the files that [`spawn`] sent to this process. It closes nothing.
pub fn receive() -> io::Result<(Vec<u8>, Vec<File>)> {
    receive_from(io::stdin().as_fd())
}

pub(super) fn receive_from(socket: BorrowedFd<'_>) -> io::Result<(Vec<u8>, Vec<File>)> {
    let mut message = vec![0; MAX_MESSAGE_BYTES];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
    let mut attachments = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut message)];
    let received = rustix::net::recvmsg(socket, buffers, &mut attachments, RecvFlags::empty())?;
    message.truncate(received.bytes);
    let files = attachments.drain().flat_map(|attachment| match attachment {
        RecvAncillaryMessage::ScmRights(descriptors) => descriptors.map(File::from).collect(),
        _ => Vec::new(),
    });
    Ok((message, files.collect()))
}

/// The cores that this thread may use.
pub fn cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect()
}

/// Keeps this thread on one core. If that fails, only speed is lost.
pub fn stay_on(core: usize) {
    let mut only = CpuSet::new();
    only.set(core);
    let _ = sched_setaffinity(None, &only);
}

/// Keeps a child on this thread's cores. If that fails, only speed is lost.
pub fn share_cores_with(child: u32) {
    let _ = sched_getaffinity(None)
        .and_then(|cores| sched_setaffinity(rustix::process::Pid::from_raw(child as i32), &cores));
}

/// From now on this process gets `SIGVTALRM` for each quarter of a second that it runs, and ignores it until it sets a handler. Both
/// hold for a program that it becomes, which may be denied timers of its own.
pub(crate) fn tick_while_running() {
    let interval = libc::timeval { tv_sec: 0, tv_usec: 250_000 };
    let timer = libc::itimerval { it_interval: interval, it_value: interval };
    // SAFETY: to ignore a signal runs no code, and the second call only reads the timer.
    unsafe {
        libc::signal(libc::SIGVTALRM, libc::SIG_IGN);
        libc::syscall(
            libc::SYS_setitimer,
            libc::ITIMER_VIRTUAL,
            &timer,
            std::ptr::null_mut::<libc::itimerval>(),
        );
    }
}

/// From now on, when this child is woken, it waits until the waker sleeps. So the host can wake several workers,
/// which then follow each other with one switch each and not two. If that fails, only speed is lost.
pub(crate) fn never_preempt(child: u32) {
    // SAFETY: all zeros is a valid `sched_param`, and the call only reads it.
    unsafe { libc::sched_setscheduler(child as i32, libc::SCHED_BATCH, &std::mem::zeroed()) };
}

/// Gives the system back the heap and the stack that loading a plugin has used for a moment.
///
/// # Safety
/// Nothing on this thread's stack may be in use below the caller's frame, and the stack must reach 256 KiB further down.
#[inline(never)]
pub(crate) unsafe fn return_loading_memory() {
    // Rounded to the largest pages, which have 64 KiB, this still lies within the 256.
    const BYTES: usize = 112 << 10;
    return_free_memory();
    // SAFETY: it has no preconditions. Unlike rustix, glibc knows the answer without a call that confinement denies.
    let page = unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize;
    let here = (&raw const page) as usize;
    let end = (here - 2048) / page * page;
    // SAFETY: the range is below this frame and the call's own. The kernel passes over what isn't mapped.
    unsafe {
        libc::madvise(
            (end - BYTES.next_multiple_of(page)) as *mut _,
            BYTES.next_multiple_of(page),
            libc::MADV_DONTNEED,
        )
    };
}

/// Has the kernel kill this process when `host`, its parent, ends.
pub fn die_with(host: u32) -> io::Result<()> {
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if std::os::unix::process::parent_id() == host {
        Ok(())
    } else {
        Err(io::Error::other("the host has gone"))
    }
}

/// Gives this process a group of its own, and sends all that it prints to `output`.
pub(crate) fn detach(output: File) -> io::Result<()> {
    rustix::process::setpgid(None, None)?;
    rustix::stdio::dup2_stdout(&output)?;
    Ok(rustix::stdio::dup2_stderr(&output)?)
}

/// Lets this process use the terminal that its host runs in: it reads `input`, and joins the host's process group.
pub(crate) fn attach(input: File, host: u32) -> io::Result<()> {
    let group = rustix::process::getpgid(rustix::process::Pid::from_raw(host as i32))?;
    rustix::process::setpgid(None, Some(group))?;
    Ok(rustix::stdio::dup2_stdin(&input)?)
}

/// Has the next program put everything at the same addresses each time, since a hash may be made of one. A container
/// may forbid that, and then such a plugin is found to vary.
pub(crate) fn fix_addresses() {
    // SAFETY: it only sets a flag of this process.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) };
}

/// Replaces this process with the command's program, whose path must be whole. It gets only the command's own
/// environment. Unlike `Command::exec`, this passes the interpreters' filter.
pub(crate) fn become_program(command: &Command) -> io::Result<std::convert::Infallible> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let words = words.map(|word| CString::new(word.as_bytes())).collect::<Result<Vec<_>, _>>()?;
    let variables = command.get_envs().map(|(name, value)| {
        CString::new([name.as_bytes(), b"=", value.unwrap_or(OsStr::new("")).as_bytes()].concat())
    });
    let variables = variables.collect::<Result<Vec<_>, _>>()?;
    let [word_list, variable_list] = [&words, &variables]
        .map(|texts| Vec::from_iter(texts.iter().map(|text| text.as_ptr()).chain([std::ptr::null()])));
    let mark = super::denied::FROM_ARENA;
    // SAFETY: both lists end with a null pointer, and their texts live until the call is over.
    unsafe {
        libc::syscall(libc::SYS_execve, word_list[0], word_list.as_ptr(), variable_list.as_ptr(), 0, mark)
    };
    Err(io::Error::last_os_error())
}

/// Ends this process at once, without running a plugin's exit handlers.
pub(crate) fn exit_with(status: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(status) }
}

/// Only this account can read the files that this process and its children make from now on.
pub(crate) fn keep_new_files_private() {
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o077));
}

/// Raises the limit on open files as far as is allowed, and returns it.
pub fn raise_file_limit() -> usize {
    let Rlimit { maximum, .. } = rustix::process::getrlimit(Resource::Nofile);
    let current = Some(maximum.unwrap_or(u64::MAX).min(1 << 16));
    let _ = rustix::process::setrlimit(Resource::Nofile, Rlimit { current, maximum });
    rustix::process::getrlimit(Resource::Nofile).current.map_or(usize::MAX, |limit| limit as usize)
}

/// How many processes and threads this account may have.
pub fn process_limit() -> usize {
    rustix::process::getrlimit(Resource::Nproc).current.map_or(usize::MAX, |limit| limit as usize)
}

/// The CPU time that a child has used, or `None` if it is gone.
pub fn cpu_time(pid: u32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call writes only through the reference that it is given.
    let read = unsafe {
        libc::clock_getcpuclockid(pid as i32, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Whether a process is asleep by its own choice, and not running or waiting for a core or the
/// disk. `None` if `/proc` hides it.
pub fn is_blocked(pid: u32) -> Option<bool> {
    Some(matches!(state_of(pid)?, b'S' | b'T'))
}

/// Lets a child go on if a signal has stopped it.
pub(crate) fn continue_if_stopped(child: u32) {
    if let Some(child) =
        rustix::process::Pid::from_raw(child as i32).filter(|_| state_of(child) == Some(b'T'))
    {
        let _ = rustix::process::kill_process(child, Signal::CONT);
    }
}

fn state_of(pid: u32) -> Option<u8> {
    stat_after_name(format!("/proc/{pid}/stat"))?.bytes().next()
}

/// The fields of a `stat` file from the state on. The name before them may hold any bytes.
fn stat_after_name(path: impl AsRef<std::path::Path>) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).rsplit_once(") ")?.1.to_owned())
}

/// Whether any of a process's threads is running, or waits for a core or the disk.
pub(crate) fn has_busy_thread(pid: u32) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads
        .filter_map(|thread| stat_after_name(thread.path().join("stat")))
        .any(|stat| stat.starts_with(['R', 'D']))
}

/// The seconds of CPU time that a process's first thread has used, to the nearest tick of the kernel's clock.
pub(crate) fn first_threads_seconds(pid: u32) -> Option<f64> {
    let stat = stat_after_name(format!("/proc/{pid}/task/{pid}/stat"))?;
    let ticks: Option<u64> = stat.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().ok()).sum();
    Some(ticks? as f64 / rustix::param::clock_ticks_per_second() as f64)
}

/// A process's memory, in bytes.
pub struct Memory {
    /// Its whole address space.
    pub mapped: u64,
    /// The most that its heap, statics and stack have been.
    pub peak_data: u64,
}

pub fn memory_of(pid: u32) -> io::Result<Memory> {
    let status = fs::read(format!("/proc/{pid}/status"))?;
    let status = String::from_utf8_lossy(&status);
    let bytes = |name: &str| {
        let value = status
            .lines()
            .find_map(|line| line.strip_prefix(name)?.strip_suffix("kB")?.trim().parse::<u64>().ok());
        value.map(|kibibytes| kibibytes << 10).ok_or(io::ErrorKind::InvalidData)
    };
    let mapped = bytes("VmSize:")?;
    Ok(Memory {
        mapped,
        peak_data: (bytes("VmPeak:")? + bytes("VmData:")? + bytes("VmStk:")?).saturating_sub(mapped),
    })
}

/// The memory that a process has in use, without the files that it shares with others.
pub(crate) fn own_bytes(pid: u32) -> Option<u64> {
    // The file `status` has this only since Linux 4.5.
    let sizes = fs::read_to_string(format!("/proc/{pid}/statm")).ok()?;
    let pages = |field| sizes.split(' ').nth(field)?.parse::<u64>().ok();
    let (resident, shared) = (pages(1)?, pages(2)?);
    Some(resident.saturating_sub(shared) * rustix::param::page_size() as u64)
}

/// Stops glibc from raising, up to 64 MiB, how much freed memory it keeps at the end of each thread's heap.
/// Call it before starting threads.
pub fn keep_heaps_short() {
    // SAFETY: it sets one word, which glibc itself changes while other threads allocate. The value is the default.
    unsafe { libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 10) };
}

/// Gives the system back the freed pages that lie between allocations.
pub fn return_free_memory() {
    // SAFETY: `malloc_trim` has no preconditions, and takes the allocator's locks.
    unsafe { libc::malloc_trim(0) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_keeps_the_files_that_other_code_owns() {
        if std::env::current_dir().unwrap() == std::path::Path::new("/") {
            let own = File::open(THIS_PROGRAM).unwrap();
            assert_eq!(receive().unwrap().0, b"once");
            assert_eq!(receive().unwrap().0, b"");
            // SAFETY: the new thread does nothing else.
            std::thread::spawn(|| unsafe { drop_inheritance() }.ok()).join().unwrap();
            assert!(own.metadata().is_ok());
            return;
        }
        // The test runs itself as the child, which it recognises by the working directory that `spawn` gives.
        let mut command = Command::new(THIS_PROGRAM);
        command.arg("a_child_keeps_the_files").stdout(std::process::Stdio::null());
        assert!(spawn(command, b"once", &[]).unwrap().wait().unwrap().success());
    }

    #[test]
    fn a_child_that_is_stopped_before_it_runs_is_continued() {
        let mut command = Command::new("/bin/true");
        // SAFETY: `raise` may be called between `fork` and `exec`.
        unsafe {
            command.pre_exec(|| {
                libc::raise(libc::SIGSTOP);
                Ok(())
            })
        };
        assert!(spawn(command, b"hello", &[]).unwrap().wait().unwrap().success());
    }
}
