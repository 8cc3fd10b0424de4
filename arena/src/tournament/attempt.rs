//! One roster's games, in steps, after each of which the standings are whole.

use std::sync::atomic::AtomicBool;

use super::checkpoint::{Checkpoint, Keeper, Step};
use super::crew::{Crew, Work};
use super::intervals::{Estimate, Scores};
use super::pace::Pace;
use super::schedule::{Extent, Schedule};
use super::slices::Listing;
use super::{Culprit, Ending, Plan, Progress, RunError, Sampling, Tally, Watcher};
use crate::engine::{Halt, Stage, Until};
use crate::entries::Entry;
use crate::games::Game;
use crate::worker::Usage;

/// One roster, played to the end or until someone must leave it.
pub(super) struct Attempt<'a, G> {
    pub plan: &'a Plan<'a, G>,
    pub entries: &'a [Entry],
    pub schedule: Schedule,
    pub pace: Pace,
    pub at: Checkpoint,
    pub keeper: &'a mut dyn Keeper,
}

impl<G: Game> Attempt<'_, G> {
    pub fn play(&mut self, watcher: Watcher<'_>) -> Result<Result<(Vec<Usage>, Ending), Culprit>, RunError> {
        let (plan, cancel) = (self.plan, AtomicBool::new(false));
        let stage = Stage::new(plan.game, self.entries, plan.conditions, &cancel);
        for (entry, counts) in self.at.results.tallies.entries.iter().enumerate() {
            stage.carry_over(
                entry,
                counts.crashes + self.at.step.as_ref().map_or(0, |step| step.tally.entries[entry].crashes),
            );
        }
        let mut crew = Crew::new(&stage, plan.jobs, &cancel);
        let empty = Tally::new(plan.game.format(), self.entries.len(), G::INFO.endings.len());
        self.pace.target = self.at.target;
        self.keep(true)?;
        crew.warm_up(&mut || watcher(Progress::Screening(self.entries.len(), self.entries.len())));
        let ending = loop {
            let step = match self.at.step.clone() {
                Some(step) => step,
                None if self.has_met_its_goal() => break Ending::Complete,
                None => match self.pace.next_part(&mut self.schedule, self.at.reached) {
                    Some(end) => Step { part: self.at.reached..end, jobs: 0, tally: empty.clone() },
                    None => break Ending::OutOfTime,
                },
            };
            match self.play_step(step, &mut crew, &empty, watcher)? {
                Ok(()) => {}
                Err(Halt::Cancelled) => break Ending::Interrupted,
                Err(Halt::Verdict(verdict)) => {
                    return Ok(Err(Culprit::new(verdict, self.entries, plan.game.format())));
                }
                Err(Halt::System(error)) => return Err(error.into()),
            }
        };
        self.at.is_complete = ending != Ending::Interrupted;
        self.keep(true)?;
        if self.at.reached == Extent::Rounds(0) {
            return Err(RunError::Interrupted);
        }
        Ok(Ok((crew.usage(), ending)))
    }

    /// If it hasn't, and stands at its target, the target moves on.
    fn has_met_its_goal(&mut self) -> bool {
        let lineups = self.schedule.lineups_per_pass();
        let widest = || {
            Scores::new(&self.at.results.tallies, self.plan.game.format(), lineups)
                .estimates
                .iter()
                .map(Estimate::margin)
                .fold(0.0, f64::max)
        };
        let has_met = self.at.reached == self.pace.target && !self.pace.goes_on(&mut self.schedule, widest);
        self.at.target = self.pace.target;
        has_met
    }

    /// Plays the rest of a step, and adds parts to it until its time is up. Its counts reach the checkpoint only
    /// when it is *settled*: when every game that has started is over.
    fn play_step(
        &mut self,
        mut step: Step,
        crew: &mut Crew<'_, G>,
        empty: &Tally,
        watcher: Watcher<'_>,
    ) -> Result<Result<(), Halt>, RunError> {
        let (format, shard) = (self.plan.game.format(), self.plan.shard);
        let (size, earlier) = (format.match_size() as u64, self.at.results.tallies.matches);
        let planned = self.schedule.matches(self.pace.target) * size / shard.map_or(1, |shard| shard.of);
        let mut is_settled = true;
        loop {
            while let Some(listing) = Listing::new(&mut self.schedule, format, step.part.clone(), step.jobs) {
                while let Some(slice) = listing.slice(step.jobs, self.pace.stretch(), empty, shard) {
                    let mut play = |until, jobs| {
                        let before = (earlier + step.tally.matches) * size;
                        let mut go_on = |games| watcher(Progress::Playing(before + games, planned));
                        let sums = if go_on(0) {
                            crew.play_until(until, &slice, jobs, &mut go_on)
                        } else {
                            Err(Halt::Cancelled)
                        };
                        sums.map(|sums| sums.iter().for_each(|sum| step.tally.add(sum)))
                    };
                    let played = play(Until::Started, 0..slice.jobs()).and_then(|()| {
                        self.pace.started(slice.matches);
                        is_settled = self.pace.must_settle(slice.ends_its_part().then_some(step.part.end));
                        if is_settled { self.pace.settle(|| play(Until::Over, 0..0)) } else { Ok(()) }
                    });
                    if played.is_err() {
                        return Ok(played);
                    }
                    step.jobs = slice.numbers.end;
                    if is_settled && !slice.ends_its_part() {
                        self.at.step = Some(step.clone());
                        self.keeper.keep(&self.at, self.entries, false).map_err(RunError::Unsaved)?;
                    }
                }
            }
            if is_settled {
                self.end_step(step);
                return self.keep(false).map(Ok);
            }
            let end =
                self.pace.next_part(&mut self.schedule, step.part.end).expect("a quick look always settles");
            (step.part, step.jobs) = (step.part.end..end, 0);
        }
    }

    /// Adds a step that is whole to the standings.
    fn end_step(&mut self, step: Step) {
        self.at.results.tallies.add(&step.tally);
        (self.at.reached, self.at.step) = (step.part.end, None);
        let (matches, lineups_per_pass) =
            (self.schedule.matches(step.part.end), self.schedule.lineups_per_pass());
        self.at.results.sampling = Sampling {
            passes: matches / lineups_per_pass,
            lineups: matches.min(lineups_per_pass),
            lineups_per_pass,
            games: matches * self.plan.game.format().match_size() as u64,
        };
    }

    fn keep(&mut self, is_milestone: bool) -> Result<(), RunError> {
        self.keeper.keep(&self.at, self.entries, is_milestone).map_err(RunError::Unsaved)
    }
}
