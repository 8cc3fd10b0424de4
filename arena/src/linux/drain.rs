//! One thread empties every worker's output pipe, so that printing never blocks a plugin.

use std::collections::HashMap;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rustix::event::epoll;
use rustix::fs::OFlags;
use rustix::pipe::{PipeFlags, pipe_with};

type Sink = Box<dyn FnMut(&[u8]) + Send>;

struct Pipe {
    reader: OwnedFd,
    sink: Sink,
}

static PIPES: LazyLock<Mutex<HashMap<u64, Pipe>>> = LazyLock::new(Mutex::default);

static POLL: LazyLock<io::Result<OwnedFd>> = LazyLock::new(|| {
    let poll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
    let theirs = poll.try_clone()?;
    std::thread::Builder::new().name("drain".into()).spawn(move || run(&theirs))?;
    Ok(poll)
});

/// A pipe that the thread keeps empty. Dropping it reads what is left.
pub struct Drain(u64);

impl Drain {
    /// Makes a pipe, and also returns its writing end. All that is written there goes to `sink`.
    pub fn open(sink: impl FnMut(&[u8]) + Send + 'static) -> io::Result<(Self, OwnedFd)> {
        let poll = POLL.as_ref().map_err(super::process::copy_of)?;
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        rustix::fs::fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let key = reader.as_raw_fd() as u64;
        let mut pipes = pipes();
        epoll::add(poll, &reader, epoll::EventData::new_u64(key), epoll::EventFlags::IN)?;
        pipes.insert(key, Pipe { reader, sink: Box::new(sink) });
        Ok((Self(key), writer))
    }
}

impl Drop for Drain {
    fn drop(&mut self) {
        let Ok(poll) = &*POLL else { return };
        if let Some(mut pipe) = pipes().remove(&self.0) {
            pipe.empty();
            let _ = epoll::delete(poll, &pipe.reader);
        }
    }
}

impl Pipe {
    /// Reads as much as a pipe can hold. Returns false once the writer has gone.
    fn empty(&mut self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 1 << 16];
        let Ok((bytes, _)) = rustix::io::read(&self.reader, &mut buffer) else { return true };
        (self.sink)(bytes);
        !bytes.is_empty()
    }
}

fn pipes() -> MutexGuard<'static, HashMap<u64, Pipe>> {
    PIPES.lock().unwrap_or_else(PoisonError::into_inner)
}

fn run(poll: &OwnedFd) {
    let mut events = [MaybeUninit::uninit(); 16];
    loop {
        let Ok((ready, _)) = epoll::wait(poll, &mut events, None) else { continue };
        for key in ready.iter().map(|event| event.data.u64()) {
            if let Some(pipe) = pipes().get_mut(&key) {
                if !pipe.empty() {
                    let _ = epoll::delete(poll, &pipe.reader);
                }
            }
        }
    }
}
