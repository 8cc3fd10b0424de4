//! Files that exist only in memory, waiting for a word that two processes share, and hints that make memory faster.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::AtomicU32;
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::thread::futex;

pub use crate::compat::linux::memory::*;

fn create(name: &str) -> io::Result<File> {
    Ok(memfd_create(name, MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into())
}

/// A copy of `bytes` that nobody can change.
pub fn sealed_copy(bytes: &[u8]) -> io::Result<File> {
    let mut file = create("arena-plugin")?;
    file.write_all(bytes)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE | SealFlags::SEAL)?;
    Ok(file)
}

/// All of a file's bytes. It leaves the file's position alone, which other processes may share.
pub(crate) fn contents(file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len() as usize];
    file.read_exact_at(&mut bytes, 0).map(|()| bytes)
}

/// Zeroed memory to share. It can't shrink, which would kill whoever has it mapped.
pub fn shared(len: usize) -> io::Result<File> {
    let file = create("arena-mailbox")?;
    file.set_len(len as u64)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
    Ok(file)
}

/// Turns a [`shared`] file into one through which another process can only read. Existing mappings stay writable.
pub(crate) fn for_readers(file: File) -> io::Result<File> {
    match fcntl_add_seals(&file, SealFlags::FUTURE_WRITE) {
        Ok(()) => Ok(file),
        // Linux has that seal only since 5.1.
        Err(_) => File::open(path_of(&file)),
    }
}

/// A path that opens `file` while it stays open. It avoids `/proc/self`, on which gdb hangs.
pub fn path_of(file: &File) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}

/// Sleeps while `word` holds `seen`, but it may return early.
pub fn wait(word: &AtomicU32, seen: u32, timeout: Option<Duration>) {
    let timeout = timeout.and_then(|timeout| futex::Timespec::try_from(timeout).ok());
    // An error means that the word changed, the time ran out or a signal came. The caller looks again anyway.
    let _ = futex::wait(word, futex::Flags::empty(), seen, timeout.as_ref());
}

/// Wakes the process that waits for `word`.
pub fn wake(word: &AtomicU32) {
    let _ = futex::wake(word, futex::Flags::empty(), 1);
}

/// Room for `count` values that are visited in no order. After each switch of process, every page
/// costs a walk of the page tables, so large pages are asked for.
pub fn on_large_pages<T>(count: usize) -> Vec<T> {
    const LARGE_PAGE: usize = 2 << 20;
    let mut values: Vec<T> = Vec::with_capacity(count);
    let start = values.as_mut_ptr().cast::<u8>();
    let bytes = count * size_of::<T>();
    let skipped = start.align_offset(LARGE_PAGE);
    if bytes > skipped {
        let whole_pages = (bytes - skipped) / LARGE_PAGE * LARGE_PAGE;
        // SAFETY: the range lies in the vector's own allocation, and this advice changes none of its bytes.
        unsafe { libc::madvise(start.add(skipped).cast(), whole_pages, libc::MADV_HUGEPAGE) };
    }
    values
}

/// Asks for a value to be brought into the cache. Any address will do, and nothing waits for it.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..size_of::<T>().div_ceil(64).min(4) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 has the instruction, and it never faults.
        unsafe { _mm_prefetch(value.cast::<i8>().wrapping_add(64 * line), _MM_HINT_T0) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
