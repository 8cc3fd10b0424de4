//! Shares a list of jobs among several referees, each on a thread of its own.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use super::budget::{most_threads, worker_budget};
use super::schedule::Order;
use crate::engine::{AnyClient, AnyReferee, Contest, Fault, Halt, Job, Script, Until};
use crate::games::{Outcomes, Question};
use crate::linux::process;
use crate::worker::Usage;

/// Jobs by number, and what to make of their results.
pub(crate) trait Work: Sync {
    /// What one referee's results add up to.
    type Sum: Send;

    fn jobs(&self) -> u64;
    fn job(&self, index: u64) -> Job;
    /// Whether a job is left to another shard.
    fn skips(&self, _index: u64) -> bool {
        false
    }

    /// Whether one job takes so long that it is worth a thread of its own.
    fn is_slow(&self) -> bool {
        false
    }

    /// See [`AnyClient::overruled`].
    fn overruled(&self) -> Option<usize> {
        None
    }

    /// See [`AnyClient::overrule`].
    fn overrule(
        &self,
        _sum: &mut Self::Sum,
        _job: &Job,
        _game: usize,
        _question: Question<'_>,
        _answer: &mut [u8],
    ) {
    }

    fn empty_sum(&self) -> Self::Sum;
    /// Returns how many games that counts as, for the progress bar.
    fn add(&self, sum: &mut Self::Sum, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64;
    /// See [`AnyClient::spent`].
    fn add_effort(&self, _sum: &mut Self::Sum, _entry: usize, _effort: [u64; 2]) {}
}

pub(crate) struct Referees<'a> {
    pub contest: &'a Contest<'a>,
    referees: Vec<Box<dyn AnyReferee + 'a>>,
    workers_each: usize,
}

impl<'a> Referees<'a> {
    pub fn new(contest: &'a Contest<'a>, threads: usize) -> Self {
        Self::one_of(1, contest, threads)
    }

    /// One of several teams of referees, which share the machine's budget of workers.
    pub fn one_of(teams: usize, contest: &'a Contest<'a>, threads: usize) -> Self {
        let budget = worker_budget(contest.entries) / teams;
        let threads = threads.min(most_threads(budget, contest.entries.len(), contest.game.format())).max(1);
        let mut referees: Vec<_> = (0..threads).map(|_| contest.referee(budget / threads)).collect();
        referees.iter_mut().for_each(|referee| referee.share_memory(teams * threads));
        Self { contest, referees, workers_each: budget / threads }
    }

    /// Starts the first referee's workers on all threads, since a run's first games are too few to share. It leaves
    /// any that fails to the referee, which says why.
    pub fn warm_up(&mut self, go_on: &mut dyn FnMut() -> bool) {
        let contest = self.contest;
        let cancel = contest.cancel_flag();
        let next = AtomicUsize::new(0);
        let count = contest.entries.len().min(self.workers_each);
        let start = || {
            let entries = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let entries = entries.take_while(|&entry| entry < count && !cancel.load(Ordering::Relaxed));
            entries.filter_map(|entry| Some((entry, contest.start_worker(entry).ok()?))).collect::<Vec<_>>()
        };
        let started = in_parallel(std::iter::repeat_n(start, self.referees.len().min(count)), &mut || {
            cancel.fetch_or(!go_on(), Ordering::Relaxed);
        });
        for (entry, worker) in started.into_iter().flatten().flatten() {
            self.referees[0].adopt(entry, worker);
        }
    }

    /// Plays all of `work`. Now and then `go_on` gets the games so far, and may stop it.
    pub fn play<W: Work>(
        &mut self,
        work: &W,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<W::Sum>, Halt> {
        self.play_until(Until::Over, work, go_on)
    }

    /// The same, but it may leave games in flight. The sums include the games that an earlier call left in flight.
    pub fn play_until<W: Work + ?Sized>(
        &mut self,
        until: Until,
        work: &W,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Vec<W::Sum>, Halt> {
        let jobs = work.jobs();
        let games_per_job = if jobs == 0 { 1 } else { work.job(0).games() };
        let least_games = if work.is_slow() { 1 } else { self.contest.game.format().in_flight / 2 };
        let least_share = least_games.div_ceil(games_per_job) as u64;
        let busy = self.referees.iter().rposition(|referee| !referee.is_idle()).map_or(0, |last| last + 1);
        let threads = self.referees.len().min(jobs.div_ceil(least_share) as usize).max(busy);
        let queue = Queue {
            work,
            next: AtomicU64::new(0),
            end: jobs,
            games: AtomicU64::new(0),
            least_share,
            threads: threads as u64,
        };
        let cancel = self.contest.cancel_flag();
        // A referee and its workers take turns, so they are fastest on one core and its cache. Where
        // cores are to spare, the kernel knows better which ones are free.
        let cores = Some(process::cores()).filter(|cores| (1..=self.referees.len()).contains(&cores.len()));
        let tasks = self.referees.iter_mut().take(threads).enumerate().map(|(index, referee)| {
            let core = cores.as_ref().map(|cores| cores[index % cores.len()]);
            let mut share = ThreadShare { queue: &queue, taken: 0..0, sum: work.empty_sum() };
            move || {
                core.into_iter().for_each(process::stay_on);
                referee
                    .play(until, &mut share)
                    .map(|()| share.sum)
                    .inspect_err(|_| cancel.store(true, Ordering::Relaxed))
            }
        });
        let outcomes = in_parallel(tasks, &mut || {
            if !go_on(queue.games.load(Ordering::Relaxed)) {
                cancel.store(true, Ordering::Relaxed);
            }
        });

        let mut sums = Vec::new();
        let mut halt = None;
        for outcome in outcomes.map_err(Halt::System)? {
            match outcome {
                Ok(sum) => sums.push(sum),
                Err(Halt::Cancelled) if halt.is_some() => {}
                Err(cause) => halt = Some(cause),
            }
        }
        // The machine may have refused the thread of a referee that has games in flight.
        if halt.is_none() && until == Until::Over && !self.referees.iter().all(|referee| referee.is_idle()) {
            halt = Some(Halt::System(io::ErrorKind::WouldBlock.into()));
        }
        halt.map_or(Ok(sums), Err)
    }

    /// The order that suits them, once they are warmed up.
    pub fn best_order(&self) -> Order {
        if self.referees[0].sweeps_every_worker() { Order::Rounds } else { Order::Tiles }
    }

    /// The jobs that have games in flight.
    pub fn unfinished_jobs(&self) -> Vec<Job> {
        self.referees.iter().flat_map(|referee| referee.unfinished_jobs()).collect()
    }

    /// Whether any of an entry's workers gives answers with another digest. No game may be in flight.
    pub fn answers_differ(&mut self, entry: usize, script: &Script, digest: u64) -> bool {
        self.referees
            .iter_mut()
            .filter_map(|referee| referee.answers_to(entry, script))
            .any(|now| now != digest)
    }

    /// What each entry's workers have used.
    pub fn usage(&mut self) -> Vec<Usage> {
        let add = |total: Vec<Usage>, more: Vec<Usage>| {
            total.iter().zip(more).map(|(total, more)| total.plus(more)).collect()
        };
        self.referees.iter_mut().map(|referee| referee.usage()).reduce(add).unwrap_or_default()
    }
}

/// Runs each task on a thread of its own, and calls `meanwhile` until they are done. Each task
/// must be able to do all the work, since the machine may refuse the later threads.
pub(super) fn in_parallel<T: Send>(
    tasks: impl Iterator<Item = impl FnOnce() -> T + Send>,
    meanwhile: &mut dyn FnMut(),
) -> io::Result<Vec<T>> {
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for (index, task) in tasks.enumerate() {
            let sender = sender.clone();
            // A strategy in this process expects the stack of a main thread.
            match thread::Builder::new()
                .stack_size(16 << 20)
                .spawn_scoped(scope, move || drop(sender.send(task())))
            {
                Ok(_) => {}
                Err(error) if index == 0 => return Err(error),
                Err(_) => break,
            }
        }
        drop(sender);
        let mut results = Vec::new();
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(result) => results.push(result),
                Err(RecvTimeoutError::Timeout) => meanwhile(),
                Err(RecvTimeoutError::Disconnected) => return Ok(results),
            }
        }
    })
}

struct Queue<'a, W: ?Sized> {
    work: &'a W,
    next: AtomicU64,
    end: u64,
    games: AtomicU64,
    least_share: u64,
    threads: u64,
}

/// One referee's part of the work. It takes runs of neighbouring jobs, which share their workers.
struct ThreadShare<'a, W: Work + ?Sized> {
    queue: &'a Queue<'a, W>,
    taken: Range<u64>,
    sum: W::Sum,
}

impl<W: Work + ?Sized> ThreadShare<'_, W> {
    fn next_index(&mut self) -> Option<u64> {
        let queue = self.queue;
        let jobs = queue.end;
        if self.taken.is_empty() {
            let end =
                |start: u64| jobs.min(start + ((jobs - start) / (4 * queue.threads)).max(queue.least_share));
            let start = queue
                .next
                .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |start| {
                    (start < jobs).then(|| end(start))
                })
                .ok()?;
            self.taken = start..end(start);
        }
        self.taken.next()
    }
}

impl<W: Work + ?Sized> AnyClient for ThreadShare<'_, W> {
    fn next_job(&mut self) -> Option<Job> {
        let work = self.queue.work;
        std::iter::from_fn(|| self.next_index())
            .find(|&index| !work.skips(index))
            .map(|index| work.job(index))
    }

    fn overruled(&self) -> Option<usize> {
        self.queue.work.overruled()
    }

    fn overrule(&mut self, job: &Job, game: usize, question: Question<'_>, answer: &mut [u8]) {
        self.queue.work.overrule(&mut self.sum, job, game, question, answer);
    }

    fn spent(&mut self, entry: usize, effort: [u64; 2]) {
        self.queue.work.add_effort(&mut self.sum, entry, effort);
    }

    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        let games = self.queue.work.add(&mut self.sum, job, outcomes, faults);
        self.queue.games.fetch_add(games, Ordering::Relaxed);
    }
}
