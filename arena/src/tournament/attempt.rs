//! Plays a tournament among one set of entrants. It runs referee threads, and gives checkpoints to its [`Keeper`].
//!
//! The run is cut up by the clock, which changes no result. From the largest piece to the smallest:
//!
//! - A *step* ends with every started game counted, and only then do the standings change.
//! - A *part* is a stretch of the schedule in which all entries play equally often. A step has one or more.
//! - A *slice* is those of a part's jobs that the referees get at once. A checkpoint can come before each slice,
//!   while the last games of earlier ones are still in flight.

use super::checkpoint::{Checkpoint, Keeper, Step};
use super::intervals::{Estimate, Scores};
use super::pace::Pace;
use super::rechecks::Rechecks;
use super::schedule::{Extent, Schedule};
use super::shared_look::SHORTEST_SHARED_LOOK;
use super::slices::JobList;
use super::unfinished::{Unfinished, UnfinishedJob};
use super::{
    Ending, Progress, Referees, RunError, RunPlan, Sampling, Shares, SlowEntry, Speed, Stopped, Tally,
    Timekeeper, Watcher, Work,
};
use crate::engine::{Contest, Halt, Until, Window};
use crate::entries::Entry;
use crate::worker::Usage;

/// One set of entrants, played to the end or until one of them is disqualified.
pub(super) struct Attempt<'a> {
    pub plan: &'a RunPlan<'a>,
    pub entries: &'a [Entry],
    pub schedule: Schedule,
    pub pace: Pace,
    pub checkpoint: Checkpoint,
    pub keeper: &'a mut dyn Keeper,
    /// By entry.
    pub speeds: &'a [Speed],
    pub windows: &'a [Window],
    /// The slow entries for which a look has stopped, so as to start again and share its time.
    pub slow: Vec<SlowEntry>,
}

/// A look that finds a slow entry after this share of its time keeps what it has, and only ends on time. One that has
/// had less than the shortest shared look loses little by starting again.
const TOO_LATE_TO_SHARE: f64 = 0.5;

impl Attempt<'_> {
    pub fn play(
        &mut self,
        rechecks: &mut Rechecks<'_>,
        watcher: Watcher<'_>,
    ) -> Result<(Vec<Usage>, Ending), Stopped> {
        let RunPlan { game, conditions, jobs, .. } = *self.plan;
        let contest = Contest::new(game, self.entries, conditions);
        for (entry, counts) in self.checkpoint.results.tallies.entries.iter().enumerate() {
            let in_step = self.checkpoint.step.as_ref().map_or(0, |step| step.tally.entries[entry].crashes);
            contest.carry_over(entry, counts.crashes + in_step);
            contest.conduct[entry].window.get_or_init(|| self.windows[entry]);
        }
        let mut timekeeper = Timekeeper::new(self.plan, std::slice::from_ref(&contest), self.speeds);
        if matches!(self.plan.shares, Shares::ByTime { .. }) {
            self.slow = timekeeper.worth_sharing_with();
            if !self.slow.is_empty() {
                return Err(RunError::Interrupted.into());
            }
        }
        let mut referees = Referees::new(&contest, jobs);
        let empty = Tally::new(game.format(), self.entries.len(), game.info().endings.len());
        self.pace.target = self.checkpoint.target;
        self.save_milestone()?;
        referees.warm_up(&mut || watcher(Progress::Screening(self.entries.len(), self.entries.len())));
        timekeeper.leave_out_the_start();
        let ending = loop {
            let step = match self.checkpoint.step.clone() {
                Some(step) => step,
                None if self.finish_or_extend_target() => break Ending::Complete,
                None => match self.pace.next_part(&mut self.schedule, self.checkpoint.reached) {
                    Some(end) => Step {
                        part: self.checkpoint.reached..end,
                        jobs: 0,
                        order: referees.best_order(),
                        tally: empty.clone(),
                        unfinished: Vec::new(),
                    },
                    None => break Ending::OutOfTime,
                },
            };
            let (plan, has_standings) = (self.plan, self.checkpoint.reached > Extent::Rounds(0));
            let mut is_out_of_time = false;
            let mut slow = Vec::new();
            let clock = self.pace.clone();
            let mut watch = |played, planned: u64| {
                if !watcher(Progress::Playing(played, planned)) {
                    return false;
                }
                if !matches!(plan.shares, Shares::ByTime { .. }) {
                    timekeeper.name_the_slow(
                        planned.saturating_sub(played) * plan.shard.map_or(1, |shard| shard.of),
                    );
                } else if has_standings
                    && clock.time_used() > TOO_LATE_TO_SHARE
                    && clock.now() > SHORTEST_SHARED_LOOK.as_secs_f64()
                {
                    is_out_of_time |= clock.time_used() > 1.0 && !timekeeper.slow().is_empty();
                } else if slow.is_empty() {
                    slow = timekeeper.worth_sharing_with();
                }
                !is_out_of_time && slow.is_empty()
            };
            match self.play_step(step, &mut referees, &empty, &mut watch) {
                Err(Stopped::Error(RunError::Interrupted)) | Ok(()) if !slow.is_empty() => {
                    self.slow = slow;
                    return Err(RunError::Interrupted.into());
                }
                Err(Stopped::Error(RunError::Interrupted)) if is_out_of_time => break Ending::OutOfTime,
                Err(Stopped::Error(RunError::Interrupted)) => break Ending::Interrupted,
                played => played?,
            }
            rechecks.when_due(&mut referees, &mut self.checkpoint);
        };
        rechecks.now(&mut referees, &mut self.checkpoint);
        self.checkpoint.is_complete = ending != Ending::Interrupted;
        self.save_milestone()?;
        if self.checkpoint.reached == Extent::Rounds(0) {
            return Err(RunError::Interrupted.into());
        }
        Ok((referees.usage(), ending))
    }

    /// Returns whether the run is over. If it has reached its target but isn't precise enough, the target moves on.
    fn finish_or_extend_target(&mut self) -> bool {
        let lineups = self.schedule.lineups_per_pass();
        let widest = || {
            Scores::new(&self.checkpoint.results.tallies, self.plan.game.format(), lineups)
                .estimates
                .iter()
                .map(Estimate::margin)
                .fold(0.0, f64::max)
        };
        let has_met = self.checkpoint.reached == self.pace.target
            && !self.pace.extend_if_imprecise(&mut self.schedule, widest);
        self.checkpoint.target = self.pace.target;
        has_met
    }

    /// Plays the rest of a step, and adds parts to it until its time is up. Its counts reach the standings only
    /// when it is *settled*: when every game that has started is over. `watch` gets the games that are played and
    /// planned, and may stop it.
    fn play_step(
        &mut self,
        mut step: Step,
        referees: &mut Referees<'_>,
        empty: &Tally,
        watch: &mut dyn FnMut(u64, u64) -> bool,
    ) -> Result<(), Stopped> {
        let format = self.plan.game.format();
        let shard = self.plan.shard;
        let size = format.match_size() as u64;
        let earlier = self.checkpoint.results.tallies.matches;
        let shards = shard.map_or(1, |shard| shard.of);
        let planned = self.schedule.matches(self.pace.target) * size / shards;
        let mut play = |referees: &mut Referees<'_>,
                        until,
                        work: &dyn Work<Sum = Tally>,
                        tally: &mut Tally| {
            let before = (earlier + tally.matches) * size;
            let mut go_on = |games| watch(before + games, planned);
            let sums =
                if go_on(0) { referees.play_until(until, work, &mut go_on) } else { Err(Halt::Cancelled) };
            let sums = sums.map_err(|halt| Stopped::new(halt, referees.contest))?;
            sums.iter().for_each(|sum| tally.add(sum));
            Ok::<_, Stopped>(())
        };
        let mut unfinished = Unfinished { format, empty, jobs: std::mem::take(&mut step.unfinished) };
        play(referees, Until::Started, &unfinished, &mut step.tally)?;
        unfinished.jobs.clear();
        loop {
            while let Some(list) =
                JobList::new(&mut self.schedule, format, step.part.clone(), step.order, step.jobs)
            {
                while let Some(slice) = list.slice(step.jobs, self.pace.matches_per_slice(), empty, shard) {
                    if self.pace.is_checkpoint_due() {
                        let jobs = referees.unfinished_jobs();
                        let unfinished = jobs.iter().map(|job| UnfinishedJob::of(job, format)).collect();
                        self.checkpoint.step = Some(Step { unfinished, ..step.clone() });
                        self.keeper.keep(&self.checkpoint, self.entries, false).map_err(RunError::Unsaved)?;
                    }
                    let finished = step.tally.matches;
                    play(referees, Until::Started, &slice, &mut step.tally)?;
                    self.pace.started(slice.matches, (step.tally.matches - finished) * shards);
                    step.jobs = slice.numbers.end;
                }
            }
            if self.pace.must_settle(&mut self.schedule, step.part.end) {
                self.pace.settle(|| play(referees, Until::Over, &unfinished, &mut step.tally))?;
                self.end_step(step);
                return Ok(self.save()?);
            }
            let end = self
                .pace
                .next_part(&mut self.schedule, step.part.end)
                .expect("only a run with a time limit has no next part, and it settles after each");
            step.part = step.part.end..end;
            step.jobs = 0;
        }
    }

    /// Adds a finished step to the standings.
    fn end_step(&mut self, step: Step) {
        self.checkpoint.results.tallies.add(&step.tally);
        self.checkpoint.reached = step.part.end;
        self.checkpoint.step = None;
        let matches = self.schedule.matches(step.part.end);
        let lineups_per_pass = self.schedule.lineups_per_pass();
        self.checkpoint.results.sampling = Sampling {
            passes: matches / lineups_per_pass,
            lineups: matches.min(lineups_per_pass),
            lineups_per_pass,
            games: matches * self.plan.game.format().match_size() as u64,
        };
    }

    fn save(&mut self) -> Result<(), RunError> {
        self.keeper.keep(&self.checkpoint, self.entries, false).map_err(RunError::Unsaved)
    }

    /// The first and the last checkpoint of a run are its milestones.
    fn save_milestone(&mut self) -> Result<(), RunError> {
        self.keeper.keep(&self.checkpoint, self.entries, true).map_err(RunError::Unsaved)
    }
}
