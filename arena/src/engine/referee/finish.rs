//! Ends games: frees their slots, and gives a job's results to the client once its last game is over.

use super::Client;
use super::serve::{Referee, SlowPathReason, link_of};
use crate::games::{Game, Outcome};
use crate::worker::LEAVE;

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn end_all<T>(
        &mut self,
        over: &[T],
        index_of: impl Fn(&T) -> u16,
        client: &mut dyn Client<G>,
    ) {
        for game in over {
            let index = usize::from(index_of(game));
            self.in_flight[index].waiting = 0;
            if !(self.any_needs_drop && self.ask_to_drop(index)) {
                self.finish(index, client);
            }
        }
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
        for (seat, player) in current.seats.as_ref().iter().enumerate().take(self.game.seats()) {
            link_of(&mut self.links, player.entry.into()).release(player.slot);
            if G::INFO.effort.is_some() {
                client.spent(player.entry.into(), self.game.effort(&current.state, seat));
            }
        }
        self.free_places.push(index as u16);
        let open = &mut self.jobs[usize::from(current.job)];
        open.outcomes[current.game as usize] = current.outcome;
        open.unfinished -= 1;
        if open.unfinished == 0 {
            self.close(current.job, client);
        }
    }

    #[inline(never)]
    fn close(&mut self, job: u16, client: &mut dyn Client<G>) {
        let open = &mut self.jobs[usize::from(job)];
        open.faults.sort_by_key(|fault| (fault.game, fault.seat, fault.step));
        open.faults.dedup_by_key(|fault| (fault.game, fault.seat));
        for fault in &open.faults {
            let Outcome { winners, .. } = &mut open.outcomes[fault.game];
            *winners = winners.without(fault.seat);
        }
        client.job_done(&open.job, &open.outcomes, &std::mem::take(&mut open.faults));
        self.free_jobs.push(job);
    }
}
