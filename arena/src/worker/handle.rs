//! The host's side of a worker: it starts a strategy, sends it batches, and says why it failed.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::batch::{ENTER, LANES, Layout, Reply};
use super::mailbox::Mailbox;
use super::process::{Process, blamed_question, denials};
use super::source::Source;
use super::strategy::Strategy;
use super::{Cause, Code, Guest, Isolation, Launch, Limits, Pace, Prints, Stop, Usage};
use crate::games::{Info, MAX_SEATS};
use crate::linux::confine::Layers;
use crate::linux::denied::Denied;
use crate::linux::process::THIS_PROGRAM;
use crate::runtimes::{self, Loader};
use crate::text::printable;

/// Plugins in this process take turns, since one that uses a `static` expects a single thread.
static IN_PROCESS: Mutex<()> = Mutex::new(());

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
                    let source = Source::of(THIS_PROGRAM.as_ref(), Layers::default());
                    let limits = launch.limits.without_time_limits();
                    return Self::spawn(source, file, None, Launch { limits, ..launch });
                }
                let _turn = IN_PROCESS.lock().unwrap_or_else(PoisonError::into_inner);
                runtimes::load(file, game, "")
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

    fn spawn(
        source: Arc<Source>,
        plugin: &File,
        prints: Option<&Prints>,
        launch: Launch<'_>,
    ) -> Result<Self, Stop> {
        let layout = launch.layout;
        let (process, mailbox) = Process::start(source, plugin, prints, launch)?;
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

    /// Has one question of a call answered. See [`Mailbox::post_in_place`]. The reply gets only a panic.
    pub(crate) fn exchange_in_place(
        &mut self,
        call: usize,
        reply: &mut Reply,
        cancel: &AtomicBool,
    ) -> Result<(), Stop> {
        self.mailbox.post_in_place();
        self.exchange(std::array::from_fn(|lane| usize::from(lane == call)), reply, cancel)
    }

    /// See [`Mailbox::read_in_place`].
    pub(crate) fn read_in_place(&self, bytes: &mut Vec<u8>) -> bool {
        self.mailbox.read_in_place(bytes)
    }

    /// How far it says that it has got in the latest batch, and its latest words. Either may be anything.
    pub(crate) fn whereabouts(&self) -> (usize, Option<String>) {
        (self.mailbox.position(), self.mailbox.failure_text())
    }

    /// The first half of an exchange. A process starts on the batch, and any other worker does it in [`Worker::poll`].
    /// The reply lacks the first `unread` answers.
    pub(crate) fn post(&mut self, counts: [usize; LANES], unread: usize) {
        self.mailbox.post(counts, unread);
        if let Backend::Child(process) = &mut self.backend {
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
        self.process().map(Process::usage)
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
        self.process().into_iter().for_each(Process::join_company);
    }

    /// See [`Process::follow_thread`].
    pub(crate) fn follow_thread(&mut self) {
        self.process().into_iter().for_each(|process| process.follow_thread());
    }

    /// See [`Process::own_bytes`].
    pub(crate) fn own_bytes(&mut self) -> Option<u64> {
        self.process()?.own_bytes()
    }

    /// Kills it. It can't be used again.
    pub(crate) fn end(&mut self) {
        self.process().into_iter().for_each(Process::kill);
    }

    pub(crate) fn pace(&mut self) -> Pace {
        self.process().map(|process| process.watchdog.pace()).unwrap_or_default()
    }
}
