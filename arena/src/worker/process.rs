//! The host's side of a worker that is a process: it starts, watches and kills that.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::child::{CONFINED, LOADED, WorkerConfig};
use super::mailbox::Mailbox;
use super::source::Source;
use super::watchdog::{TICK, Watchdog};
use super::{Cause, Launch, Prints, Stop};
use crate::linux::denied::Denied;
use crate::linux::drain::Drain;
use crate::linux::forker::{Forked, NoCopy};
use crate::linux::{memory, process, ulimit};
use crate::runtimes::{self, Loader};
use crate::text::printable;

/// A JVM's compiled code and its young objects add about this much to what it has after its trial.
const MACHINES_GROWTH_BYTES: u64 = 6 << 20;

/// What a worker process has used so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub calls: u64,
    /// Seconds that the calls took, running or blocked.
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

pub(super) struct Process {
    child: Forked,
    /// The number of the latest batch that was posted.
    batch: u32,
    pub watchdog: Watchdog,
    is_in_company: bool,
    memory_limit: u64,
    /// What a language's runtime had before it loaded the plugin.
    runtimes_memory: u64,
    output: Option<Drain>,
    _source: Arc<Source>,
}

pub(super) fn denials(mailbox: &Mailbox) -> impl Iterator<Item = Denied> + use<> {
    Denied::among(mailbox.reply_head().denied.load(Ordering::Relaxed))
}

/// A worker or the forker has ended before any plugin ran. If it was killed, another try may go well.
fn ended_early(status: ExitStatus, memory_limit: u64, prints: Option<&Prints>) -> Stop {
    let said =
        prints.map(|prints| printable(&prints.lines().join(" / "), 400)).filter(|said| !said.is_empty());
    match Cause::of_death(status, 0, None, memory_limit) {
        cause if cause.is_from_outside() => Stop::Fault(cause, 0),
        cause => io::Error::other(said.unwrap_or(cause.describe("at its start"))).into(),
    }
}

impl Process {
    /// A worker without `prints` is attended: it has the host's own input, and prints to its standard error.
    pub fn start(
        source: Arc<Source>,
        plugin: &File,
        prints: Option<&Prints>,
        launch: Launch<'_>,
    ) -> Result<(Box<Self>, Mailbox), Stop> {
        let Launch { game, layout, limits, cancel, meter, clock_shift, file_name, .. } = launch;
        let loader = &runtimes::of_snapshot(plugin).loader;
        let installation = loader.installation(plugin).map_err(|lack| {
            let leave_out = "Nobody is marked down for that; --exclude leaves the file out";
            ulimit::trouble(format!("{file_name} {lack}. {leave_out}"))
        })?;
        let config = WorkerConfig {
            game: game.kind().into(),
            view: game.custom().map(|facts| facts.view.layout()).unwrap_or_default(),
            layout,
            memory_bytes: limits.memory_bytes(),
            clock_shift,
            file_name: file_name.to_owned(),
            installed: installation.map(|found| found.installed.clone()),
            is_attended: prints.is_none(),
        };
        let (mailbox, [questions, replies]) = Mailbox::shared(layout)?;
        mailbox.question_head().batch.store(CONFINED, Ordering::Release);
        let drain = prints.cloned().map(|prints| Drain::open(move |bytes| prints.add(bytes)));
        let (output, writer) = drain.transpose()?.unzip();
        let printed_to = writer.as_ref().map_or(rustix::stdio::stderr(), AsFd::as_fd);
        let mut files = vec![questions.as_fd(), replies.as_fd(), plugin.as_fd(), printed_to];
        files.extend(installation.map(|found| found.library.as_fd()));
        files.extend(config.is_attended.then(rustix::stdio::stdin));
        let child = source.worker(&config, &files, cancel);
        let child = child.map_err(|failure| match failure {
            NoCopy::Ended(status) => ended_early(status, limits.memory_limit, None),
            NoCopy::Cancelled => Stop::Cancelled,
            NoCopy::System(error) => Stop::System(error),
        })?;
        drop((questions, replies, writer));

        let watchdog = Watchdog::new(child.id(), limits);
        let memory_limit = limits.memory_limit;
        let mut process = Box::new(Self {
            child,
            batch: CONFINED,
            watchdog,
            is_in_company: false,
            memory_limit,
            runtimes_memory: 0,
            output,
            _source: source,
        });
        process.await_confinement(&mailbox, prints, cancel)?;
        if installation.is_some() {
            process.watchdog.runtime_has_started(matches!(loader, Loader::Machine { .. }));
            process.runtimes_memory = process.memory();
        }
        process.post(&mailbox, 0);
        process.await_loading(&mailbox, cancel).map_err(|stop| match (stop, denials(&mailbox).next()) {
            (Stop::Fault(cause, _), denied) => Stop::Fault(cause.after(denied, "while loading"), 0),
            (other, _) => other,
        })?;
        process.watchdog.loading_ends(meter);
        Ok((process, mailbox))
    }

    pub fn usage(&mut self) -> Usage {
        let (seconds, calls) = self.watchdog.busy();
        Usage { calls, seconds, longest_call: self.watchdog.longest_call(), memory: self.memory() }
    }

    /// See [`process::own_bytes`]. For a virtual machine it is what that will have once it is warm.
    pub fn own_bytes(&self) -> Option<u64> {
        let growth = if self.watchdog.has_threads { MACHINES_GROWTH_BYTES } else { 0 };
        Some(process::own_bytes(self.child.id())? + growth)
    }

    /// Readies it to be woken along with others.
    #[inline]
    pub fn join_company(&mut self) {
        if !self.is_in_company {
            self.is_in_company = true;
            process::never_preempt(self.child.id());
        }
    }

    pub fn kill(&mut self) {
        self.child.kill();
    }

    /// The most bytes of heap, statics and stack that its plugin has had.
    fn memory(&self) -> u64 {
        let whole = process::memory_of(self.child.id()).map_or(0, |memory| memory.peak_data);
        whole.saturating_sub(self.runtimes_memory)
    }

    /// No plugin has run yet, so whatever goes wrong is the machine's doing.
    fn await_confinement(
        &mut self,
        mailbox: &Mailbox,
        prints: Option<&Prints>,
        cancel: &AtomicBool,
    ) -> Result<(), Stop> {
        let head = mailbox.reply_head();
        while head.batch.load(Ordering::Acquire) != CONFINED {
            head.await_batch(0, TICK);
            if cancel.load(Ordering::Relaxed) {
                return Err(Stop::Cancelled);
            }
            match self.child.try_wait()? {
                Some(status) => {
                    // Dropping the pipe reads its last words.
                    self.output = None;
                    return Err(ended_early(status, self.memory_limit, prints));
                }
                None if head.batch.load(Ordering::Relaxed) == 0 => {
                    process::continue_if_stopped(self.child.id())
                }
                None => {}
            }
        }
        match mailbox.failure_text() {
            Some(error) => Err(Stop::System(ulimit::trouble(format!(
                "plugins can't be confined on this machine ({error}); if you trust them, use --no-confinement"
            )))),
            None => Ok(()),
        }
    }

    /// Moves it to the cores of the calling thread, with which it takes turns.
    pub fn follow_thread(&self) {
        process::share_cores_with(self.child.id());
    }

    /// Wakes the worker for the next batch, which seats it in `games` more games.
    #[inline]
    pub fn post(&mut self, mailbox: &Mailbox, games: usize) {
        if self.batch == LOADED {
            self.follow_thread();
        }
        self.batch = self.batch.wrapping_add(1);
        self.watchdog.batch_begins(games);
        let wake_ups = &mailbox.reply_head().wake_ups;
        mailbox.question_head().batch.store(self.batch, Ordering::Release);
        wake_ups.fetch_add(1, Ordering::Release);
        memory::wake(wake_ups);
    }

    fn await_loading(&mut self, mailbox: &Mailbox, cancel: &AtomicBool) -> Result<(), Stop> {
        while !self.poll(true, mailbox, 1, cancel)? {}
        Ok(())
    }

    /// See [`Worker::poll`](super::Worker::poll).
    #[inline]
    pub fn poll(
        &mut self,
        may_sleep: bool,
        mailbox: &Mailbox,
        count: usize,
        cancel: &AtomicBool,
    ) -> Result<bool, Stop> {
        let (head, batch) = (mailbox.reply_head(), self.batch);
        let is_answered = || head.batch.load(Ordering::Acquire) == batch;
        let seen = head.batch.load(Ordering::Acquire);
        if seen != batch && may_sleep {
            head.await_batch(seen, self.watchdog.next_wait());
        }
        if seen == batch || is_answered() {
            return Ok(true);
        } else if !self.watchdog.is_due() {
            return Ok(false);
        } else if cancel.load(Ordering::Relaxed) {
            return Err(Stop::Cancelled);
        }
        let verdict = match self.child.try_wait()? {
            Some(status) => {
                let note = head.crash_note.load(Ordering::Relaxed);
                Err(Cause::of_death(status, note, mailbox.failure_text(), self.memory_limit))
            }
            None => self.watchdog.look(mailbox.position(), count),
        };
        // The reply may have come during the look.
        match verdict {
            Err(cause) if !is_answered() => Err(Stop::Fault(cause, blamed_question(mailbox, count))),
            _ => Ok(false),
        }
    }
}

/// The question that the worker was on. If it lies, it still pays with one of its own games.
pub(super) fn blamed_question(mailbox: &Mailbox, count: usize) -> usize {
    Some(mailbox.position()).filter(|&position| position < count).unwrap_or(0)
}
