//! Records a fault, and starts games again after a crash. It ends workers.
//!
//! A worker that crashes takes its values with it, so its unfinished games must start again. They
//! meet the same dice, so every worker that has seen a part of one is started afresh too: a new
//! process remembers no roll. Each fault that such a game has had is forced on the second run.

use super::serve::{GameInFlight, OpenJob, Referee, Unstarted};
use crate::engine::{Fault, Halt, Verdict};
use crate::entries::LeftOutKind;
use crate::games::{Asker, Game, SeatSet};
use crate::worker::{Cause, LANES, LEAVE, call_of};

impl<G: Game> Referee<'_, G> {
    /// Forfeits the seats that had failed by this step before the game started again, and returns the others.
    #[cold]
    pub(super) fn force_forfeits(&mut self, index: usize, lane: usize, mut seats: SeatSet) -> SeatSet {
        let current = &mut self.in_flight[index];
        for fault in &self.jobs[usize::from(current.job)].faults {
            if fault.game == current.game as usize && fault.step <= current.step && seats.has(fault.seat) {
                seats = seats.without(fault.seat);
                // A value whose call crashed is left alone: destroying it might crash again.
                let has_value = lane != 0 && lane != LEAVE && !fault.cause.is_crash();
                current.forfeit(self.game, fault.seat, lane, has_value);
            }
        }
        seats
    }

    /// `entry`'s worker failed on `question` of the batch that `askers` wait for.
    pub(super) fn recover(
        &mut self,
        entry: usize,
        askers: &[Vec<Asker>; LANES],
        question: usize,
        cause: Cause,
    ) -> Result<(), Halt> {
        let mut questions = askers
            .iter()
            .enumerate()
            .flat_map(|(lane, askers)| askers.iter().map(move |asker| (lane, asker)));
        let (lane, asker) = questions.nth(question).expect("a worker blames a question of its batch");
        let index = usize::from(asker.table);
        if let Cause::TooSlow(_) = cause {
            let reason = cause.describe("");
            return Err(Halt::Verdict(Verdict {
                entry,
                kind: LeftOutKind::Disqualified,
                reason,
                game: None,
            }));
        }
        let fault = self.in_flight[index].note_fault(&mut self.jobs, asker.seat.into(), call_of(lane), cause);
        self.contest.charge(entry, &fault, self.game_of(&self.in_flight[index]))?;

        let is_busy = |entry: &usize| self.links[*entry].as_ref().is_some_and(|link| !link.is_idle());
        for entry in self.linked.iter().copied().filter(is_busy).collect::<Vec<_>>() {
            self.retire(entry);
        }
        let in_flight = self.in_flight.drain(..).filter(|current| current.waiting > 0);
        let mut games: Vec<_> = in_flight.map(|current| (current.job, current.game as usize)).collect();
        games.sort_unstable();
        self.unstarted
            .extend(games.into_iter().rev().map(|(job, game)| Unstarted { job, games: game..game + 1 }));
        self.free_places.clear();
        self.has_crashed = true;
        Ok(())
    }
}

impl<G: Game> GameInFlight<G> {
    #[cold]
    pub(super) fn note_fault(&self, jobs: &mut [OpenJob], seat: usize, lane: usize, cause: Cause) -> Fault {
        let place = format!("in {}", G::INFO.calls.get(lane).unwrap_or(&"its destructor"));
        let fault = Fault { game: self.game as usize, seat, cause, place, step: self.step };
        jobs[usize::from(self.job)].faults.push(fault.clone());
        fault
    }

    /// `has_value` says whether the seat's slot holds a value that is still to be destroyed.
    #[cold]
    pub(super) fn forfeit(&mut self, game: &G, seat: usize, lane: usize, has_value: bool) {
        if lane != LEAVE {
            game.forfeit(&mut self.state, seat);
        }
        if !has_value {
            self.holding = self.holding.without(seat);
        }
    }
}
