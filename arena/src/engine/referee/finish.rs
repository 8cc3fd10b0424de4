//! The end of a game, and of a job.

use super::{Care, Referee, linked};
use crate::engine::Client;
use crate::games::{Game, Outcome};
use crate::worker::LEAVE;

impl<G: Game> Referee<'_, G> {
    #[inline(never)]
    pub(super) fn conclude_all(&mut self, over: impl Iterator<Item = u16>, client: &mut dyn Client<G>) {
        for index in over.map(usize::from) {
            self.tables[index].waiting = 0;
            if !(self.any_leaves && self.ask_to_leave(index)) {
                self.finish(index, client);
            }
        }
    }

    /// False if no value needs destroying.
    pub(super) fn ask_to_leave(&mut self, index: usize) -> bool {
        let table = &self.tables[index];
        let leaves =
            |&seat: &usize| linked(&mut self.links, table.seats.as_ref()[seat].entry.into()).worker.leaves();
        let seats = table.holding.filter(leaves).collect();
        let waits = self.ask_with_care(index, LEAVE, seats);
        self.tables[index].care = Care::Leaving;
        waits
    }

    #[inline(always)]
    pub(super) fn finish(&mut self, index: usize, client: &mut dyn Client<G>) {
        let table = &self.tables[index];
        for (seat, player) in table.seats.as_ref().iter().enumerate().take(self.stage.game.seats()) {
            linked(&mut self.links, player.entry.into()).release(player.slot);
            if G::INFO.effort.is_some() {
                client.spent(player.entry.into(), self.stage.game.effort(&table.state, seat));
            }
        }
        self.free_tables.push(index as u16);
        let open = &mut self.jobs[usize::from(table.job)];
        open.outcomes[table.game as usize] = table.outcome;
        open.unfinished -= 1;
        if open.unfinished == 0 {
            self.close(table.job, client);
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
