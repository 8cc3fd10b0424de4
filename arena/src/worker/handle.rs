//! The host's side of a worker: it starts a strategy, sends it batches, and says why it failed. For a confined
//! plugin it starts, watches and kills a process.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::batch::{ENTER, LANES, Layout, Reply};
use super::child::{CONFINED, LOADED, WorkerConfig};
use super::mailbox::Mailbox;
use super::source::Source;
use super::strategy::Strategy;
use super::watchdog::{TICK, Watchdog};
use super::{Cause, Guest, Limits, Meter, Pace, Prints};
use crate::games::{Builtin, Info, MAX_SEATS};
use crate::linux::confine::Layers;
use crate::linux::denied::Denied;
use crate::linux::drain::Drain;
use crate::linux::forker::{Forked, NoCopy};
use crate::linux::{memory, process, ulimit};
use crate::runtimes::{self, Loader};
use crate::text::printable;

/// Plugins in this process take turns, since one that uses a `static` expects a single thread.
static IN_PROCESS: Mutex<()> = Mutex::new(());

/// A JVM's compiled code and its young objects add about this much to what it has after its trial.
const MACHINES_GROWTH_BYTES: u64 = 6 << 20;

/// What a worker runs.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// A strategy that is linked into this program. It is trusted: its calls must be just as the plugin API made
    /// them, and its value must be `Send` if the worker moves to another thread.
    Builtin(&'static Builtin),
    /// A sealed copy of a plugin, and where its output goes.
    Plugin(&'a File, &'a Prints),
    Guest(&'a Arc<Guest>),
}

/// Where plugins run.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In the host, with no limits. A plugin can then do anything that the host can, to its memory too. One in Java or
    /// Python gets a worker all the same, which has no limits either, and shares the host's terminal.
    InProcess,
    /// In processes of their own.
    Workers {
        /// A program that calls [`serve_if_worker`](super::serve_if_worker).
        program: PathBuf,
        layers: Layers,
    },
}

/// Why a worker gave no reply. It can't be used again.
#[derive(Debug)]
pub enum Stop {
    /// The plugin is at fault, on this question of the batch.
    Fault(Cause, usize),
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

/// All that a worker is started with, apart from its code.
pub(crate) struct Launch<'a> {
    pub game: &'a Info,
    pub layout: Layout,
    pub isolation: &'a Isolation,
    pub limits: Limits,
    pub cancel: &'a AtomicBool,
    /// It hears what the calls cost, if they are a process's.
    pub meter: Option<Arc<Meter>>,
    /// See [`crate::linux::clock`].
    pub clock_shift: u32,
    /// What a plugin's file is called in messages.
    pub file_name: &'a str,
}

/// One strategy, ready for questions.
pub struct Worker {
    mailbox: Mailbox,
    slots: usize,
    needs_drop: bool,
    backend: Backend,
}

enum Backend {
    InProcess { strategy: Strategy, scratch: Vec<u64>, is_builtin: bool },
    Child(Box<Process>),
    Remote(Arc<Guest>),
}

struct Process {
    child: Forked,
    /// The number of the latest batch that was posted.
    batch: u32,
    watchdog: Watchdog,
    is_in_company: bool,
    memory_limit: u64,
    /// What a language's runtime had before it loaded the plugin.
    runtimes_memory: u64,
    output: Option<Drain>,
    _source: Arc<Source>,
}

impl Worker {
    /// Loads a strategy. A layout that breaks its own rules is a [`Stop::System`].
    pub fn start(
        code: Code<'_>,
        game: &Info,
        layout: Layout,
        isolation: &Isolation,
        limits: Limits,
        cancel: &AtomicBool,
    ) -> Result<Self, Stop> {
        let file_name = "a plugin";
        Self::launch(
            code,
            Launch { game, layout, isolation, limits, cancel, meter: None, clock_shift: 0, file_name },
        )
    }

    pub(crate) fn launch(code: Code<'_>, launch: Launch<'_>) -> Result<Self, Stop> {
        let Launch { game, layout, isolation, .. } = launch;
        layout.check()?;
        let calls = match (code, isolation) {
            (Code::Guest(guest), _) => {
                let mailbox = Mailbox::private(layout)?;
                let backend = Backend::Remote(guest.clone());
                return Ok(Self { mailbox, slots: layout.capacity, needs_drop: false, backend });
            }
            (Code::Builtin(builtin), _) => Ok((builtin.calls)()),
            (Code::Plugin(file, _), Isolation::InProcess) => {
                if !matches!(runtimes::of_snapshot(file).loader, Loader::Library(_)) {
                    let source = Source::of(process::THIS_PROGRAM.as_ref(), Layers::default());
                    let limits = launch.limits.without_time_limits();
                    return Self::spawn(source, file, None, Launch { limits, ..launch });
                }
                let _turn = IN_PROCESS.lock().unwrap_or_else(PoisonError::into_inner);
                runtimes::load(file, game)
            }
            (Code::Plugin(file, prints), Isolation::Workers { program, layers }) => {
                return Self::spawn(Source::of(program, *layers), file, Some(prints), launch);
            }
        };
        let strategy = calls.and_then(|calls| Strategy::new(calls, layout.capacity));
        let strategy = strategy.map_err(|reason| Stop::Fault(Cause::Refused(printable(&reason, 300)), 0))?;
        let is_builtin = matches!(code, Code::Builtin(_));
        Ok(Self {
            mailbox: Mailbox::private(layout)?,
            slots: strategy.slots(),
            needs_drop: strategy.needs_drop(),
            backend: Backend::InProcess { strategy, scratch: Vec::new(), is_builtin },
        })
    }

    /// A worker without `prints` is attended: it has the host's own input, and prints to its standard error.
    fn spawn(
        source: Arc<Source>,
        plugin: &File,
        prints: Option<&Prints>,
        launch: Launch<'_>,
    ) -> Result<Self, Stop> {
        let Launch { game, layout, limits, cancel, meter, clock_shift, file_name, .. } = launch;
        let loader = &runtimes::of_snapshot(plugin).loader;
        let installation = loader.installation(plugin).map_err(|lack| {
            let leave_out = "Nobody is marked down for that; --exclude leaves the file out";
            ulimit::trouble(format!("{file_name} {lack}. {leave_out}"))
        })?;
        let config = WorkerConfig {
            game: game.name.into(),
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
        let mut process = Box::new(Process {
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
        let head = mailbox.reply_head();
        let slots = (head.slots.load(Ordering::Relaxed) as usize).min(layout.capacity);
        if slots < MAX_SEATS.min(layout.capacity) {
            let explained =
                |text: String| denials(&mailbox).next().map_or(text.clone(), |denied| denied.before(&text));
            return Err(Stop::Fault(
                mailbox.failure_text().map(explained).map_or(Cause::Scribbled, Cause::Refused),
                0,
            ));
        }
        let needs_drop = head.needs_drop.load(Ordering::Relaxed) != 0;
        Ok(Self { mailbox, slots, needs_drop, backend: Backend::Child(process) })
    }

    /// How many seats it can fill at a time. Tickets must name slots below this.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Whether the strategy's values must be destroyed, so that a seat must be told when its game is over.
    #[inline]
    pub(crate) fn needs_drop(&self) -> bool {
        self.needs_drop
    }

    /// The place to write the next batch, lane after lane. A question is a ticket, and then a view.
    pub fn questions_mut(&mut self) -> &mut [u8] {
        self.mailbox.questions_mut()
    }

    /// Has a batch answered, with so many questions in each lane. It panics if they exceed the layout's capacity.
    ///
    /// In this process, a question fails like a panic if its slot doesn't exist or holds no value, or if it doesn't
    /// fit the strategy's game. In a child, such a question may crash the child instead.
    pub fn exchange(
        &mut self,
        counts: [usize; LANES],
        reply: &mut Reply,
        cancel: &AtomicBool,
    ) -> Result<(), Stop> {
        self.post(counts, 0);
        while !self.poll(true, reply, cancel)? {}
        Ok(())
    }

    /// The first half of an exchange. A process starts on the batch, and any other worker does it in [`Worker::poll`].
    /// The reply lacks the first `unread` answers.
    pub(crate) fn post(&mut self, counts: [usize; LANES], unread: usize) {
        self.mailbox.post(counts, unread);
        if let Backend::Child(process) = &mut self.backend {
            if process.batch == LOADED {
                process::share_cores_with(process.child.id());
            }
            process.post(&self.mailbox, counts[ENTER]);
        }
    }

    /// Returns whether the posted batch is answered, and then it is in `reply`. If it `may_sleep`, it waits for up to a tick.
    /// Until then it must be called at least once a tick, since it also holds the worker to its limits.
    pub(crate) fn poll(
        &mut self,
        may_sleep: bool,
        reply: &mut Reply,
        cancel: &AtomicBool,
    ) -> Result<bool, Stop> {
        let counts = self.mailbox.counts();
        let count = counts.iter().sum();
        match &mut self.backend {
            Backend::InProcess { strategy, scratch, is_builtin } => {
                let _turn = (!*is_builtin).then(|| IN_PROCESS.lock().unwrap_or_else(PoisonError::into_inner));
                self.mailbox.answer(strategy, scratch);
            }
            Backend::Remote(guest) => {
                guest.answer(&mut self.mailbox, counts, reply);
                return Ok(true);
            }
            Backend::Child(process) => {
                if !process.poll(may_sleep, &self.mailbox, count, cancel)? {
                    return Ok(false);
                }
                process.watchdog.batch_ends(count).map_err(|cause| Stop::Fault(cause, 0))?;
            }
        }
        let garbled = |_| Stop::Fault(Cause::Scribbled, blamed_question(&self.mailbox, count));
        self.mailbox.collect(count, reply).map(|()| true).map_err(garbled)
    }

    /// What it has used, if it is a process.
    pub fn usage(&mut self) -> Option<Usage> {
        let process = self.process()?;
        let (seconds, calls) = process.watchdog.busy();
        let memory = process.memory();
        Some(Usage { calls, seconds, longest_call: process.watchdog.longest_call(), memory })
    }
}

/// Facts about a worker that is a process. Any other has nothing to tell.
impl Worker {
    #[inline]
    fn process(&mut self) -> Option<&mut Process> {
        if let Backend::Child(process) = &mut self.backend { Some(process) } else { None }
    }

    /// Whether a new worker would have none of this one's memories.
    #[inline]
    pub(crate) fn is_process(&self) -> bool {
        matches!(self.backend, Backend::Child(_))
    }

    /// Whether an allocation failed in the latest batch.
    #[inline]
    pub(crate) fn has_lacked_memory(&self) -> bool {
        self.is_process() && self.mailbox.reply_head().lacked_memory.load(Ordering::Relaxed) != 0
    }

    /// Whether it has been charged for being blocked in a call.
    #[inline]
    pub(crate) fn has_slept(&self) -> bool {
        matches!(&self.backend, Backend::Child(process) if process.watchdog.has_slept())
    }

    /// What its plugin has tried, and wasn't allowed to do.
    pub(crate) fn denials(&self) -> impl Iterator<Item = Denied> + use<> {
        denials(&self.mailbox)
    }

    /// Readies it to be woken along with others. One that is woken by itself is quicker without this.
    #[inline]
    pub(crate) fn join_company(&mut self) {
        if let Some(process) = self.process().filter(|process| !process.is_in_company) {
            process.is_in_company = true;
            process::never_preempt(process.child.id());
        }
    }

    /// See [`process::own_bytes`]. For a virtual machine it is what that will have once it is warm.
    pub(crate) fn own_bytes(&mut self) -> Option<u64> {
        let process = self.process()?;
        let growth = if process.watchdog.has_threads { MACHINES_GROWTH_BYTES } else { 0 };
        Some(process::own_bytes(process.child.id())? + growth)
    }

    /// Kills it. It can't be used again.
    pub(crate) fn end(&mut self) {
        self.process().into_iter().for_each(|process| process.child.kill());
    }

    pub(crate) fn pace(&mut self) -> Pace {
        self.process().map(|process| process.watchdog.pace()).unwrap_or_default()
    }
}

fn denials(mailbox: &Mailbox) -> impl Iterator<Item = Denied> + use<> {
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

    /// Wakes the worker for the next batch, which seats it in `games` more games.
    #[inline]
    fn post(&mut self, mailbox: &Mailbox, games: usize) {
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

    /// See [`Worker::poll`].
    #[inline]
    fn poll(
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
fn blamed_question(mailbox: &Mailbox, count: usize) -> usize {
    Some(mailbox.position()).filter(|&position| position < count).unwrap_or(0)
}
