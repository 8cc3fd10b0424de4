//! The host's side of a worker.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::child::{ARGUMENT, Briefing, LOADED};
use super::loader::{self, Strategy};
use super::mailbox::{LANES, Layout, Mailbox, Reply};
use super::watchdog::{TICK, Watchdog};
use super::{Cause, Guest, Limits, Prints};
use crate::games::{Builtin, Info};
use crate::linux::confine::Layers;
use crate::linux::drain::Drain;
use crate::linux::{memory, process};

/// Plugins in this process take turns, since one that uses a `static` expects a single thread.
static IN_PROCESS: Mutex<()> = Mutex::new(());

/// What a worker runs.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// A shipped strategy, which is trusted.
    Builtin(&'static Builtin),
    /// A sealed copy of a plugin, and where its output goes.
    Plugin(&'a File, &'a Prints),
    /// Someone outside.
    Guest(&'a Arc<Guest>),
}

/// Where plugins run.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In the host, with no limits.
    InProcess,
    /// In processes of their own.
    Workers {
        /// A program that calls [`serve_if_worker`](super::serve_if_worker).
        program: PathBuf,
        /// How they confine themselves.
        layers: Layers,
    },
}

/// Why a worker gave no reply. It can't be used again.
#[derive(Debug)]
pub enum Stop {
    /// The plugin is at fault, on this question of the batch.
    Fault(Cause, usize),
    /// The run was cancelled.
    Cancelled,
    /// The machine couldn't start a worker.
    System(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

/// What a worker process has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Calls that it answered.
    pub calls: u64,
    /// Seconds that they took, running or blocked.
    pub seconds: f64,
    /// The largest share of its time limit that one call took.
    pub longest_call: f64,
    /// The most bytes of heap, statics and stack that it has had.
    pub memory: u64,
}

impl Usage {
    /// What two workers have used between them. The memory is the larger one's.
    pub fn plus(self, other: Self) -> Self {
        Self {
            calls: self.calls + other.calls,
            seconds: self.seconds + other.seconds,
            longest_call: self.longest_call.max(other.longest_call),
            memory: self.memory.max(other.memory),
        }
    }
}

/// One strategy, ready for questions.
pub struct Worker {
    mailbox: Mailbox,
    slots: usize,
    leaves: bool,
    far: Far,
}

enum Far {
    Here { strategy: Strategy, scratch: Vec<u64>, trusted: bool },
    Process(Box<Process>),
    Guest(Arc<Guest>),
}

struct Process {
    child: Child,
    batch: u32,
    watchdog: Watchdog,
    memory_limit: u64,
    _output: Drain,
}

impl Worker {
    /// Loads a strategy.
    pub fn start(
        code: Code<'_>,
        game: &Info,
        layout: Layout,
        isolation: &Isolation,
        limits: Limits,
        cancel: &AtomicBool,
    ) -> Result<Self, Stop> {
        let calls = match (code, isolation) {
            (Code::Guest(guest), _) => {
                return Ok(Self {
                    mailbox: Mailbox::private(layout)?,
                    slots: layout.capacity,
                    leaves: false,
                    far: Far::Guest(guest.clone()),
                });
            }
            (Code::Builtin(builtin), _) => Ok((builtin.calls)()),
            (Code::Plugin(file, _), Isolation::InProcess) => {
                let _turn = IN_PROCESS.lock().unwrap_or_else(PoisonError::into_inner);
                loader::load(file, game)
            }
            (Code::Plugin(file, prints), Isolation::Workers { program, layers }) => {
                let (host, game, memory_bytes) =
                    (std::process::id(), game.name.into(), limits.memory_bytes());
                let briefing = Briefing { host, game, layout, memory_bytes, layers: *layers };
                return Self::spawn(Command::new(program), &briefing, file, prints.clone(), limits, cancel);
            }
        };
        let strategy = calls.and_then(|calls| Strategy::new(calls, layout.capacity));
        let strategy = strategy
            .map_err(|reason| Stop::Fault(Cause::Refused(crate::text::printable(&reason, 300)), 0))?;
        let (slots, leaves, trusted) =
            (strategy.slots(), strategy.leaves(), matches!(code, Code::Builtin(_)));
        let far = Far::Here { strategy, scratch: Vec::new(), trusted };
        Ok(Self { mailbox: Mailbox::private(layout)?, slots, leaves, far })
    }

    fn spawn(
        mut command: Command,
        briefing: &Briefing,
        plugin: &File,
        prints: Prints,
        limits: Limits,
        cancel: &AtomicBool,
    ) -> Result<Self, Stop> {
        let (mailbox, [questions, replies]) = Mailbox::shared(briefing.layout)?;
        mailbox.question_head().bell.store(LOADED, Ordering::Release);
        let (output, writer) = Drain::open(move |bytes| prints.add(bytes))?;
        command.arg0("arena").arg(ARGUMENT).stdout(writer.try_clone()?).stderr(writer);
        let message = serde_json::to_vec(briefing).map_err(io::Error::other)?;
        let child = process::spawn(command, &message, &[questions.as_fd(), replies.as_fd(), plugin.as_fd()])?;
        drop((questions, replies));

        let watchdog = Watchdog::new(child.id(), limits);
        let memory_limit = limits.memory_limit;
        let mut process = Box::new(Process { child, batch: LOADED, watchdog, memory_limit, _output: output });
        process.await_reply(&mailbox, 1, cancel)?;
        process.watchdog.loading_ends();
        let head = mailbox.reply_head();
        let slots = (head.slots.load(Ordering::Relaxed) as usize).min(briefing.layout.capacity);
        if slots < crate::games::MAX_SEATS.min(briefing.layout.capacity) {
            return Err(Stop::Fault(mailbox.last_words().map_or(Cause::Scribbled, Cause::Refused), 0));
        }
        let leaves = head.leaves.load(Ordering::Relaxed) != 0;
        Ok(Self { mailbox, slots, leaves, far: Far::Process(process) })
    }

    /// How many seats it can fill at a time. Tickets must name slots below this.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Whether a seat must be told to leave when its game is over.
    #[inline]
    pub fn leaves(&self) -> bool {
        self.leaves
    }

    /// The place to write the next batch, lane after lane. A question is a ticket, and then a view.
    pub fn questions_mut(&mut self) -> &mut [u8] {
        self.mailbox.questions_mut()
    }

    /// Has a batch answered, with so many questions in each lane.
    pub fn exchange(
        &mut self,
        counts: [usize; LANES],
        reply: &mut Reply,
        cancel: &AtomicBool,
    ) -> Result<(), Stop> {
        let count = counts.iter().sum();
        self.mailbox.post(counts);
        match &mut self.far {
            Far::Here { strategy, scratch, trusted } => {
                let _turn = (!*trusted).then(|| IN_PROCESS.lock().unwrap_or_else(PoisonError::into_inner));
                self.mailbox.answer(strategy, scratch);
            }
            Far::Guest(guest) => {
                guest.answer(&mut self.mailbox, counts, reply);
                return Ok(());
            }
            Far::Process(process) => {
                if process.batch == LOADED {
                    process::share_cores_with(process.child.id());
                }
                process.batch = process.batch.wrapping_add(1);
                process.watchdog.batch_begins();
                let alarm = &self.mailbox.reply_head().alarm;
                self.mailbox.question_head().bell.store(process.batch, Ordering::Release);
                alarm.fetch_add(1, Ordering::Release);
                memory::wake(alarm);
                process.await_reply(&self.mailbox, count, cancel)?;
                process.watchdog.batch_ends(count).map_err(|cause| Stop::Fault(cause, 0))?;
            }
        }
        self.mailbox
            .collect(count, reply)
            .map_err(|_| Stop::Fault(Cause::Scribbled, blame(&self.mailbox, count)))
    }

    /// What it has used, if it is a process.
    pub fn usage(&mut self) -> Option<Usage> {
        let Far::Process(process) = &mut self.far else { return None };
        let (seconds, calls) = process.watchdog.busy();
        let memory = process::memory_of(process.child.id()).map_or(0, |memory| memory.peak_data);
        Some(Usage { calls, seconds, longest_call: process.watchdog.longest_call(), memory })
    }
}

impl Process {
    fn await_reply(&mut self, mailbox: &Mailbox, count: usize, cancel: &AtomicBool) -> Result<(), Stop> {
        let head = mailbox.reply_head();
        let answered = |batch| head.bell.load(Ordering::Acquire) == batch;
        loop {
            let seen = head.bell.load(Ordering::Acquire);
            if seen == self.batch {
                return Ok(());
            }
            memory::wait(&head.bell, seen, Some(TICK));
            if answered(self.batch) || !self.watchdog.is_due() {
                continue;
            }
            if cancel.load(Ordering::Relaxed) {
                return Err(Stop::Cancelled);
            }
            let verdict = match self.child.try_wait()? {
                Some(status) => {
                    let note = head.crash_note.load(Ordering::Relaxed);
                    Err(Cause::of_death(status, note, mailbox.last_words(), self.memory_limit))
                }
                None => self.watchdog.look(mailbox.position(), count),
            };
            match verdict {
                // The reply may have come during the look.
                Err(cause) if !answered(self.batch) => return Err(Stop::Fault(cause, blame(mailbox, count))),
                _ => {}
            }
        }
    }
}

/// The question that the worker was on. If it lies, it still pays with one of its own games.
fn blame(mailbox: &Mailbox, count: usize) -> usize {
    Some(mailbox.position()).filter(|&position| position < count).unwrap_or(0)
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if it has already been reaped.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
