//! The usual referee at a table of a teacher's game. It starts the rules' worker, and turns a failure of the rules into a halt,
//! before any client has heard a result that rests on it.

use std::sync::{Mutex, OnceLock, PoisonError};

use super::table::Table;
use crate::engine::custom::{Configured, Rehearsal, Trouble};
use crate::engine::referee::Referee;
use crate::engine::{
    AnyClient, AnyReferee, AnyState, Contest, Fault, GameRef, Halt, Job, Script, Spare, Until,
};
use crate::games::Outcomes;
use crate::worker::Usage;

/// So many tables keep their workers while they wait for a referee.
const KEPT_WORKERS: usize = 8;

/// Every table of one game. A referee borrows its game, so no table may move or go.
pub(super) struct Tables {
    pub rules: Configured,
    all: boxcar::Vec<Table>,
    /// The next to be lent is at the end.
    free: Mutex<Vec<usize>>,
    rehearsed: OnceLock<()>,
}

impl Tables {
    pub fn new(rules: Configured) -> Self {
        Self { rules, all: boxcar::Vec::new(), free: Mutex::default(), rehearsed: OnceLock::new() }
    }

    pub fn lend(&self, make: impl FnOnce() -> Table) -> Loan<'_> {
        let free = self.free.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Loan { tables: self, index: free.unwrap_or_else(|| self.all.push(make())), has_games: false }
    }
}

pub(super) struct Loan<'a> {
    tables: &'a Tables,
    index: usize,
    /// Whether the worker may still hold games, which nobody would free.
    has_games: bool,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut free = self.tables.free.lock().unwrap_or_else(PoisonError::into_inner);
        if self.has_games || free.len() >= KEPT_WORKERS {
            *self.tables.all[self.index].worker() = None;
            free.insert(0, self.index);
        } else {
            free.push(self.index);
        }
    }
}

pub(super) struct CustomReferee<'a> {
    inner: Referee<'a, Table>,
    loan: Loan<'a>,
}

impl<'a> CustomReferee<'a> {
    pub fn new(loan: Loan<'a>, contest: &'a Contest<'a>, max_workers: usize) -> Self {
        Self { inner: Referee::in_contest(&loan.tables.all[loan.index], contest, max_workers), loan }
    }

    fn ready_the_rules(&self, tells: bool) -> Result<(), Trouble> {
        let (table, contest, tables) = (self.inner.game, self.inner.contest, self.loan.tables);
        let rehearsal = Rehearsal::new(&tables.rules, contest.conditions, contest.cancel_flag());
        let mut worker = table.worker();
        let worker = match &mut *worker {
            Some(worker) => worker,
            empty => empty.insert(rehearsal.new_worker()?),
        };
        worker.follow_thread();
        tables.rehearsed.get_or_init(|| match rehearsal.look_quickly(worker) {
            Ok(()) | Err(Trouble::Cancelled) => {}
            Err(trouble) => _ = table.trouble.set(trouble),
        });
        worker.tells = tells;
        Ok(())
    }
}

impl AnyReferee for CustomReferee<'_> {
    fn play(&mut self, until: Until, client: &mut dyn AnyClient) -> Result<(), Halt> {
        let trouble = &*self.inner.game.trouble;
        let check = || trouble.get().map_or(Ok(()), |trouble| Err(trouble.clone()));
        check()?;
        self.ready_the_rules(client.wants_story())?;
        let played = AnyReferee::play(&mut self.inner, until, &mut Guarded { client, trouble });
        self.loan.has_games = !self.inner.is_idle();
        check()?;
        played
    }

    fn load(&mut self, entry: usize) -> Result<(), Halt> {
        self.inner.load(entry)
    }

    fn adopt(&mut self, entry: usize, worker: Spare) {
        self.inner.adopt(entry, worker);
    }

    fn release(self: Box<Self>, entry: usize) -> Option<Spare> {
        self.inner.release(entry)
    }

    fn begin_sample(&mut self, entry: usize) {
        self.inner.begin_sample(entry);
    }

    fn take_sample(&mut self) -> Script {
        self.inner.take_sample()
    }

    fn answers_to(&mut self, entry: usize, script: &Script) -> Option<u64> {
        self.inner.answers_to(entry, script)
    }

    fn is_idle(&self) -> bool {
        self.inner.is_idle()
    }

    fn unfinished_jobs(&self) -> Vec<Job> {
        self.inner.unfinished_jobs()
    }

    fn share_memory(&mut self, referees: usize) {
        self.inner.share_memory(referees);
    }

    fn sweeps_every_worker(&self) -> bool {
        false
    }

    fn keep_apart(&mut self, entry: usize) {
        self.inner.keep_apart(entry);
    }

    fn worker_bytes(&mut self, entry: usize) -> u64 {
        self.inner.worker_bytes(entry)
    }

    fn read_meters(&mut self) {
        self.inner.read_meters();
    }

    fn usage(&mut self) -> Vec<Usage> {
        self.inner.usage()
    }
}

/// A client that hears no result, and gives no job, once the rules have failed.
struct Guarded<'a> {
    client: &'a mut dyn AnyClient,
    trouble: &'a OnceLock<Trouble>,
}

impl AnyClient for Guarded<'_> {
    fn next_job(&mut self) -> Option<Job> {
        self.trouble.get().is_none().then(|| self.client.next_job())?
    }

    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        if self.trouble.get().is_none() {
            self.client.job_done(job, outcomes, faults);
        }
    }

    fn watches(&self) -> bool {
        self.client.watches()
    }

    fn game_begins(&mut self, game: GameRef, state: &dyn AnyState) {
        self.client.game_begins(game, state);
    }

    fn answered(&mut self, game: GameRef, state: &dyn AnyState, call: usize, seat: usize, answer: &[u8]) {
        self.client.answered(game, state, call, seat, answer);
    }

    fn stepped(&mut self, game: GameRef, state: &dyn AnyState) {
        self.client.stepped(game, state);
    }
}
