//! Holds a worker process to its time limits, from outside. It reads clocks and `/proc`.
//!
//! The host looks at a worker only when it has waited a tick for it, in one batch or in some long ones. CPU time comes from the
//! kernel. Blocked time is sampled: a tick counts if the worker is asleep at its end. So neither
//! grows while the worker waits for a core, and a loaded machine convicts nobody. A worker that a signal has stopped is
//! sent on its way, so the stop costs it one tick, and one that keeps stopping itself is blocked like any sleeper.
//!
//! A virtual machine compiles and collects on threads of its own. Their time counts towards the average, but towards no one call.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Cause, Cost, Limits, Meter};
use crate::linux::process;

/// How long the host waits between looks. A timeout shorter than the kernel's own tick would make the kernel
/// reprogram a hardware timer for each batch.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// The average leaves out a worker's first calls, until they have taken this long.
pub(crate) const WARM_UP_SECONDS: f64 = 2.0;
/// It is judged once the later calls have taken this long.
pub(crate) const JUDGED_AFTER_SECONDS: f64 = 1.0;
/// An entry that has kept to the average before is too slow once it is this many seconds beyond it. A few long calls
/// may come together, and a new worker may begin with them.
pub(crate) const MOST_OVERDRAFT_SECONDS: f64 = 30.0;
/// So many calls within the average show that a strategy can keep to it.
const QUICK_START_CALLS: u64 = 100;
/// The CPU time is read after a batch that took this long, and now and then after a quicker one.
const LONG_BATCH: Duration = Duration::from_millis(1);
/// A long batch's time counts towards the next look, unless this many quick ones follow it.
const CARRIED_OVER_BATCHES: u64 = 8;
/// This much of the time for loading is the arena's own doing.
const FREE_LOADING_SECONDS: f64 = 0.05;

/// A machine's own threads may work this long during one call. To collect a full heap takes about a second.
const MOST_UPKEEP_SECONDS: f64 = 20.0;

/// How a worker has done against the limit on the average call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    /// The seconds that it has taken beyond the limit, loading and warming up included. It is negative if it was quicker.
    pub overdraft: f64,
    /// Whether all its calls so far were within the limit at some time. If so, it slowed down as it aged.
    pub was_quick: bool,
}

/// Seconds that a worker has used.
#[derive(Clone, Copy, Default)]
struct TimeUsed {
    cpu: f64,
    blocked: f64,
    /// The part of `cpu` that a virtual machine's own threads had used at the latest look.
    upkeep: f64,
}

impl TimeUsed {
    fn since(self, earlier: Self) -> f64 {
        (self.cpu - earlier.cpu) + (self.blocked - earlier.blocked)
    }
}

/// What is known about a batch that has been looked at.
struct OverdueBatch {
    /// The reading at the first look.
    began: TimeUsed,
    /// The question that the worker is on.
    position: usize,
    /// The reading when the worker was first seen at `position`.
    arrived: TimeUsed,
}

pub(super) struct Watchdog {
    pid: u32,
    limits: Limits,
    pub has_threads: bool,
    used: TimeUsed,
    /// The readings when loading began, and when it was over.
    started: TimeUsed,
    loaded: TimeUsed,
    /// The calls that are answered, and the seats that it was given.
    calls: u64,
    games: u64,
    /// What it had cost when it was warm, and when the meter last heard.
    warm: Option<Cost>,
    metered: Cost,
    meter: Option<Arc<Meter>>,
    was_quick: bool,
    batches: u64,
    batch_began: Instant,
    /// All the time that the host has waited for its batches.
    waited: Duration,
    /// When the tick began. It is set back by what earlier batches have `carried` over, or a strategy whose batches
    /// each sleep for less than a tick would never be seen to.
    last_look: Instant,
    carried: Duration,
    latest_long_batch: u64,
    overdue: Option<OverdueBatch>,
    longest_call: f64,
}

impl Watchdog {
    pub fn new(pid: u32, limits: Limits) -> Self {
        Self {
            pid,
            limits,
            has_threads: false,
            used: TimeUsed::default(),
            started: TimeUsed::default(),
            loaded: TimeUsed::default(),
            calls: 0,
            games: 0,
            warm: None,
            metered: Cost::default(),
            meter: None,
            was_quick: false,
            batches: 0,
            batch_began: Instant::now(),
            waited: Duration::ZERO,
            last_look: Instant::now(),
            carried: Duration::ZERO,
            latest_long_batch: 0,
            overdue: None,
            longest_call: 0.0,
        }
    }

    /// What a language's runtime has taken to start is none of the plugin's doing.
    pub fn runtime_has_started(&mut self, has_threads: bool) {
        self.has_threads = has_threads;
        self.read_cpu();
        self.started = self.used;
    }

    /// The batch seats the worker in `games` more games.
    pub fn batch_begins(&mut self, games: usize) {
        self.games += games as u64;
        self.batch_began = Instant::now();
        self.last_look = self.batch_began - self.carried;
    }

    /// How long the host may wait before it looks at the batch.
    pub fn next_wait(&self) -> Duration {
        if self.overdue.is_none() { TICK - self.carried } else { TICK }
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= TICK
    }

    /// Looks at a worker that is on question `position` of `count`.
    pub fn look(&mut self, position: usize, count: usize) -> Result<(), Cause> {
        // A longer gap is the host's own delay, or Ctrl-Z.
        let tick = self.last_look.elapsed().min(2 * TICK).as_secs_f64();
        self.last_look = Instant::now();
        let cpu_before = self.used.cpu;
        self.read_cpu();
        if let Some(own) = self.has_threads.then(|| process::first_threads_seconds(self.pid)).flatten() {
            self.used.upkeep = self.used.cpu - own;
        }
        if process::is_blocked(self.pid).unwrap_or(self.used.cpu == cpu_before)
            && !(self.has_threads && process::has_busy_thread(self.pid))
        {
            self.used.blocked += tick;
            process::continue_if_stopped(self.pid);
        }
        self.update_meter();

        let now = self.used;
        let limits = self.limits;
        let least_spare = if self.entry_was_quick() { MOST_OVERDRAFT_SECONDS } else { 0.0 };
        let overdue = self.overdue.get_or_insert(OverdueBatch { began: now, position, arrived: now });
        if overdue.position != position {
            overdue.position = position;
            overdue.arrived = now;
        }
        let upkeep = now.upkeep - overdue.arrived.upkeep;
        let cpu = now.cpu - overdue.arrived.cpu - upkeep;
        let batch = now.since(overdue.began) - (now.upkeep - overdue.began.upkeep).min(MOST_UPKEEP_SECONDS);
        let blocked = now.blocked - overdue.arrived.blocked;
        let share = f64::max(cpu / limits.time_limit, blocked / limits.blocked_limit);
        self.longest_call = self.longest_call.max(share);
        // A plugin can fake its position, so the batch as a whole has a limit too.
        let one_call = limits.time_limit + limits.blocked_limit;
        let average = limits.average_limit.unwrap_or(one_call);
        if cpu >= limits.time_limit || upkeep >= limits.time_limit + MOST_UPKEEP_SECONDS {
            Err(Cause::Endless(limits.time_limit))
        } else if blocked >= limits.blocked_limit {
            Err(Cause::Blocked(limits.blocked_limit))
        } else if batch > least_spare.max(2.0 * one_call) + average * count as f64 {
            Err(Cause::TooSlow(average))
        } else {
            Ok(())
        }
    }

    /// Loading doesn't count towards the average, or on the meter.
    pub fn loading_ends(&mut self, meter: Option<Arc<Meter>>) {
        self.overdue = None;
        self.read_cpu();
        self.loaded = self.used;
        self.metered = Cost::default();
        self.meter = meter;
    }

    /// Counts a batch of `calls` that were answered, and judges the average.
    pub fn batch_ends(&mut self, calls: usize) -> Result<(), Cause> {
        let ends_start = (self.calls + 1..=self.calls + calls as u64).contains(&QUICK_START_CALLS);
        self.calls += calls as u64;
        self.batches += 1;
        let took = self.batch_began.elapsed();
        self.waited += took;
        if self.overdue.take().is_some() || took >= LONG_BATCH {
            self.carried = self.last_look.elapsed().min(TICK - LONG_BATCH / 2);
            self.latest_long_batch = self.batches;
        } else {
            if self.batches - self.latest_long_batch > CARRIED_OVER_BATCHES {
                self.carried = Duration::ZERO;
            }
            if self.batches % 64 != 0 && !ends_start {
                return Ok(());
            }
        }
        self.read_cpu();
        let cost = self.update_meter();
        let Some(limit) = self.limits.average_limit else { return Ok(()) };
        // A busy host misses some of a sleeper's time, so for that it takes all the time that it waited.
        let at_most = if self.has_slept() { self.waited.as_secs_f64() } else { cost.seconds };
        if !self.was_quick && cost.calls >= QUICK_START_CALLS && at_most <= limit * cost.calls as f64 {
            self.was_quick = true;
            self.meter.iter().for_each(|meter| meter.was_quick.store(true, Ordering::Relaxed));
        }
        if cost.seconds < WARM_UP_SECONDS {
            return Ok(());
        }
        let later = cost.since(*self.warm.get_or_insert(cost));
        let is_too_slow =
            later.seconds > JUDGED_AFTER_SECONDS && later.per_call().min(cost.per_call()) > limit;
        // One that was quick itself is only replaced, but any other is disqualified, so it needs more evidence.
        let may_be_unlucky = !self.was_quick
            && self.entry_was_quick()
            && cost.seconds - limit * (cost.calls as f64) < MOST_OVERDRAFT_SECONDS;
        if is_too_slow && !may_be_unlucky { Err(Cause::TooSlow(limit)) } else { Ok(()) }
    }

    /// Whether it has been charged for being blocked in a call.
    #[inline]
    pub fn has_slept(&self) -> bool {
        self.used.blocked > self.loaded.blocked
    }

    fn entry_was_quick(&self) -> bool {
        self.meter.as_ref().is_some_and(|meter| meter.was_quick.load(Ordering::Relaxed))
    }

    /// Gives the cost as of the latest reading.
    fn update_meter(&mut self) -> Cost {
        let cost = Cost { seconds: self.used.since(self.loaded), calls: self.calls, games: self.games };
        if let Some(meter) = &self.meter {
            meter.add(cost.since(self.metered));
        }
        self.metered = cost;
        cost
    }

    pub fn pace(&mut self) -> Pace {
        let (busy, calls) = self.busy();
        let loading = (self.loaded.since(self.started) - FREE_LOADING_SECONDS).max(0.0);
        let overdraft = self.limits.average_limit.map_or(0.0, |limit| loading + busy - limit * calls as f64);
        Pace { overdraft, was_quick: self.was_quick }
    }

    /// The seconds spent on calls, running or blocked, and the number of calls.
    pub fn busy(&mut self) -> (f64, u64) {
        self.read_cpu();
        let cost = self.update_meter();
        (cost.seconds, cost.calls)
    }

    /// The largest share of its limit that any one call has used.
    pub fn longest_call(&self) -> f64 {
        self.longest_call
    }

    fn read_cpu(&mut self) {
        self.used.cpu = process::cpu_time(self.pid).map_or(self.used.cpu, |time| time.as_secs_f64());
    }
}
