//! Ends games: frees their slots, and gives a job's results to the client once its last game is over.

use super::Client;
use super::in_flight::SlowPathReason;
use super::state::{Referee, link_of};
use crate::games::{Game, Outcome, SeatRef, side_by_side};
use crate::linux::memory;
use crate::worker::LEAVE;

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn end_all(&mut self, over: &[SeatRef], client: &mut dyn Client<G>) {
        // In a large field, neither a job nor its outcomes are in the cache.
        for game in over {
            memory::prefetch(self.jobs.as_ptr().wrapping_add(self.in_flight[game.place()].job.get()));
        }
        for game in over {
            let current = &self.in_flight[game.place()];
            memory::prefetch(
                self.jobs[current.job.get()].outcomes.as_ptr().wrapping_add(current.game.into()),
            );
        }
        for game in over {
            let index = game.place();
            self.in_flight[index].waiting = 0;
            if !(self.any_needs_drop && self.ask_to_drop(index)) {
                self.finish(index, client);
            }
        }
    }

    /// Counts the young games that the latest sweep has seen end.
    #[inline(never)]
    pub(super) fn end_young_games(&mut self, client: &mut dyn Client<G>) {
        let mut ended = std::mem::take(&mut self.young.ended);
        self.playing -= ended.len();
        for (number, game) in side_by_side(0..ended.len(), ended.iter()) {
            if let Some([soon, .., later]) = ended[number..].get(8..24) {
                memory::prefetch(self.jobs.as_ptr().wrapping_add(later.job as usize));
                memory::prefetch(
                    self.jobs[soon.job as usize].outcomes.as_ptr().wrapping_add(soon.game.into()),
                );
            }
            self.count(game.job as usize, game.game, game.outcome, client);
        }
        ended.clear();
        self.young.ended = ended;
    }

    /// Asks the workers to destroy the game's values. Returns whether any has one to destroy.
    pub(super) fn ask_to_drop(&mut self, index: usize) -> bool {
        let current = &self.in_flight[index];
        let leaves = |&seat: &usize| {
            link_of(&mut self.links, current.seats.as_ref()[seat].entry.into()).worker.needs_drop()
        };
        let seats = current.holding.filter(leaves).collect();
        let waits = self.ask_unless_failed(index, LEAVE, seats);
        self.in_flight[index].slow_path = SlowPathReason::Leaving;
        waits
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, index: usize, client: &mut dyn Client<G>) {
        let current = &self.in_flight[index];
        let open = &mut self.jobs[current.job.get()];
        for (seat, player) in side_by_side(0..self.game.seats(), current.seats.as_ref().iter()) {
            link_of(&mut self.links, player.entry.into()).release(player.slot);
            if G::INFO.effort.is_some() {
                open.efforts.push((player.entry.into(), self.game.effort(&current.state, seat)));
            }
        }
        if G::IS_CUSTOM {
            open.counts[usize::from(current.game)] = self.game.counts(&current.state);
        }
        self.free_places.push(index as u32);
        self.playing -= 1;
        self.count(current.job.get(), current.game, current.outcome, client);
    }

    #[inline(always)]
    fn count(&mut self, job: usize, game: u16, outcome: Outcome, client: &mut dyn Client<G>) {
        let open = &mut self.jobs[job];
        open.outcomes[usize::from(game)] = outcome;
        open.unfinished -= 1;
        if open.unfinished == 0 {
            self.close(job as u32, client);
        }
    }

    #[inline(never)]
    fn close(&mut self, job: u32, client: &mut dyn Client<G>) {
        let open = &mut self.jobs[job as usize];
        if !open.faults.is_empty() {
            open.faults.sort_by_key(|fault| (fault.game, fault.seat, fault.step));
            open.faults.dedup_by_key(|fault| (fault.game, fault.seat));
        }
        for fault in &open.faults {
            let Outcome { winners, .. } = &mut open.outcomes[fault.game];
            *winners = winners.without(fault.seat);
            if G::IS_CUSTOM {
                open.counts[fault.game][fault.seat] = 0;
            }
        }
        // The client hears nothing of a job until now, so one that is played again after a checkpoint counts once.
        while let Some((entry, effort)) = open.efforts.pop() {
            client.spent(entry, effort);
        }
        if G::IS_CUSTOM {
            client.scored_job_done(&open.job, &open.outcomes, &open.counts, &open.faults);
        } else {
            client.job_done(&open.job, &open.outcomes, &open.faults);
        }
        open.faults.clear();
        self.free_jobs.push(job);
    }
}
