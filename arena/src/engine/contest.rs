//! A game as a value, and a contest in it: the entries, their luck and their crashes, which all referees share.
//! It starts workers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::chance::Keys;
use super::link::Link;
use super::{
    AnyClient, Conditions, Conduct, Fault, GameId, GameRef, Halt, Job, Script, Spare, Until, Verdict,
};
use crate::entries::{Entry, LeftOutKind};
use crate::games::custom::Facts;
use crate::games::{BadOption, Format, Info, Options, Purpose};
use crate::worker::{Cause, Launch, Layout, Usage, Worker};

/// A worker that is killed from outside is replaced this often in a row, and then the run stops.
pub(super) const MOST_KILLS: u32 = 3;

/// A game under chosen options, whatever its type. Every [`Game`](crate::games::Game) is one.
pub(crate) trait AnyGame: Send + Sync {
    fn info(&self) -> &'static Info;

    fn format(&self) -> &Format;

    /// The sizes of its questions and answers.
    fn layout(&self) -> Layout;

    /// The same game under other options.
    fn with_options(&self, options: &Options, purpose: Purpose) -> Result<Box<dyn AnyGame>, BadOption>;

    /// Use [`Contest::referee`], which passes the right contest.
    fn referee<'a>(&'a self, contest: &'a Contest<'a>, max_workers: usize) -> Box<dyn AnyReferee + 'a>;

    /// The facts under these options, if it is a teacher's own game.
    fn custom(&self) -> Option<Arc<Facts>> {
        None
    }

    /// Why a teacher's rules can't go on, once they have failed. It is for work that carries on without its games.
    fn trouble(&self) -> Option<String> {
        None
    }
}

/// Plays jobs on one thread, and keeps its workers between them. After a [`Halt`] it can't play on.
pub(crate) trait AnyReferee: Send {
    /// Plays until the client has no more jobs. With [`Until::Started`] it may leave games in flight for the next
    /// call, whose client then gets their results.
    fn play(&mut self, until: Until, client: &mut dyn AnyClient) -> Result<(), Halt>;

    /// Starts an entry's worker, unless it has one.
    fn load(&mut self, entry: usize) -> Result<(), Halt>;

    /// Takes a worker for an entry that has none. A worker that has played must get games with other seeds from now on, since
    /// its plugin could remember the luck of the old ones.
    fn adopt(&mut self, entry: usize, worker: Spare);

    /// Gives up an entry's worker, once all games are over.
    fn release(self: Box<Self>, entry: usize) -> Option<Spare>;

    /// Keeps a sample of an entry's questions from the watched games to come.
    fn begin_sample(&mut self, entry: usize);

    fn take_sample(&mut self) -> Script;

    /// A digest of the answers that an entry's worker gives. `None` if it has no idle worker, or if that fails.
    fn answers_to(&mut self, entry: usize, script: &Script) -> Option<u64>;

    /// Whether it has no game in flight.
    fn is_idle(&self) -> bool;

    /// The jobs that it has begun, and whose results no client has had.
    fn unfinished_jobs(&self) -> Vec<Job>;

    /// Makes it one of so many referees, which share the memory for games in flight.
    fn share_memory(&mut self, referees: usize);

    /// Whether each sweep will need most workers, in whatever order the jobs come. That holds in a large field, if nearly every
    /// entry has a worker that can play young games.
    fn sweeps_every_worker(&self) -> bool;

    /// Serves an entry by itself, so that even its first failure gets a second try. No game may be in flight.
    fn keep_apart(&mut self, entry: usize);

    /// The memory of its own that an entry's worker holds now, if that is a process.
    fn worker_bytes(&mut self, entry: usize) -> u64;

    /// Brings the contest's meters up to date.
    fn read_meters(&mut self);

    /// What each entry's workers have used so far.
    fn usage(&mut self) -> Vec<Usage>;
}

/// A game, its entries and their luck.
pub(crate) struct Contest<'a> {
    pub game: &'a dyn AnyGame,
    /// In the order of their names.
    pub entries: &'a [Entry],
    pub conditions: &'a Conditions,
    pub(super) keys: Keys,
    own_cancel: AtomicBool,
    shared_cancel: Option<&'a AtomicBool>,
    /// By entry.
    pub conduct: Vec<Arc<Conduct>>,
}

impl<'a> Contest<'a> {
    pub fn new(game: &'a dyn AnyGame, entries: &'a [Entry], conditions: &'a Conditions) -> Self {
        let names = entries.iter().map(|entry| entry.name.as_str());
        let keys = Keys::new(conditions.seed, game.info().name, game.format(), names);
        let conduct = entries.iter().map(|_| Arc::default()).collect();
        Self { game, entries, conditions, keys, own_cancel: false.into(), shared_cancel: None, conduct }
    }

    /// For several contests that are to stop together.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { shared_cancel: Some(flag), ..self }
    }

    /// For an entry that is followed through several contests.
    pub fn with_conduct(mut self, entry: usize, conduct: Arc<Conduct>) -> Self {
        self.conduct[entry] = conduct;
        self
    }

    /// Its referees stop soon after this is set.
    pub fn cancel_flag(&self) -> &AtomicBool {
        self.shared_cancel.unwrap_or(&self.own_cancel)
    }

    /// A referee that has at most `max_workers` workers at a time.
    pub fn referee(&self, max_workers: usize) -> Box<dyn AnyReferee + '_> {
        self.game.referee(self, max_workers)
    }

    pub fn start_worker(&self, entry: usize) -> Result<Spare, Halt> {
        Ok(Spare(self.link(entry, 0)?))
    }

    /// A digest of the answers that an entry gives in a new worker, whose time of day is so many seconds ahead.
    pub fn new_answers_to(&self, entry: usize, script: &Script, clock_shift: u32) -> Option<u64> {
        self.link(entry, clock_shift).ok()?.answers_to(script, self.cancel_flag()).ok()
    }

    fn link(&self, entry: usize, clock_shift: u32) -> Result<Link, Halt> {
        let window = self.conduct[entry].window.get().copied().unwrap_or_default();
        Ok(Link::new(self.launch(entry, clock_shift)?, self.game.layout(), self.conditions.limits, window))
    }

    pub(super) fn launch(&self, entry: usize, clock_shift: u32) -> Result<Worker, Halt> {
        let mut kills = 0;
        loop {
            let launch = Launch {
                game: self.game.info(),
                layout: self.game.layout(),
                isolation: &self.conditions.isolation,
                limits: self.conditions.limits,
                cancel: self.cancel_flag(),
                meter: Some(self.conduct[entry].meter.clone()),
                clock_shift,
                file_name: self.entries[entry].label(),
            };
            let (cause, _) = match Worker::launch(self.entries[entry].code(), launch) {
                Ok(worker) => return Ok(worker),
                Err(stop) => Halt::unless_fault(stop)?,
            };
            if !cause.is_from_outside() || kills == MOST_KILLS {
                self.rule_out_the_machine(&cause)?;
                let reason = cause.describe("while loading");
                return Err(Halt::Verdict(Verdict { entry, kind: LeftOutKind::Refused, reason, game: None }));
            }
            kills += 1;
        }
    }

    /// Halts if a failure is the machine's doing.
    pub(super) fn rule_out_the_machine(&self, cause: &Cause) -> Result<(), Halt> {
        cause
            .machines_doing(self.conditions.limits.memory_limit)
            .map_or(Ok(()), |error| Err(Halt::System(error)))
    }

    /// A game's id, and its players in seat order, which are all that `play` needs to show it.
    pub fn identify(&self, game: GameRef) -> (GameId, Vec<Entry>) {
        let id = game.id(self.game.format());
        let players = id.entries.iter().map(|&entry| self.entries[entry].clone()).collect();
        (id, players)
    }

    /// Counts the crashes and hangs that an entry had before this run was resumed.
    pub fn carry_over(&self, entry: usize, crashes: u64) {
        self.conduct[entry].crashes.store(crashes, Ordering::Relaxed);
    }

    /// Counts a crash or a hang, and disqualifies the entry if that is one too many.
    pub(super) fn charge(&self, entry: usize, fault: &Fault, game: GameRef) -> Result<(), Halt> {
        if self.conduct[entry].crashes.fetch_add(1, Ordering::Relaxed) < self.conditions.limits.max_crashes {
            return Ok(());
        }
        let reason = fault.describe();
        Err(Halt::Verdict(Verdict { entry, kind: LeftOutKind::Disqualified, reason, game: Some(game) }))
    }
}
