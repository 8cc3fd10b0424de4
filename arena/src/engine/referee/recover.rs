//! Decides whether a failure is its entry's fault, and replaces the worker. It starts and ends workers.
//!
//! An entry is convicted only of what it does in a worker that has had no other game. Any other failure gets a *second
//! try*: a new worker takes that game over, and plays it alone. The batch that failed is dropped unread, and the worker
//! that saw it is gone, so the entry learns nothing by it.

use super::Client;
use super::batch::Batch;
use super::in_flight::{GameInFlight, SlowPathReason};
use super::state::{Foul, OpenJob, Referee, link_of};
use crate::engine::contest::MOST_KILLS;
use crate::engine::{Fault, Halt, Verdict};
use crate::entries::{Entry, LeftOutKind};
use crate::games::{Game, SeatRef, SeatSet};
use crate::worker::{Cause, LEAVE, Reply, call_of};

impl<G: Game> Referee<'_, G> {
    /// The first of a reply's panics that needs a second try, with its question.
    #[cold]
    pub(super) fn doubted_panic(&mut self, entry: usize, reply: &Reply) -> Option<(Cause, usize)> {
        let link = link_of(&mut self.links, entry);
        let doubted = reply.panics.iter().find(|panic| link.doubts(&panic.text))?;
        Some((Cause::Panic(doubted.text.clone()), doubted.question))
    }

    /// Forfeits the seats whose answers in the latest batch were fouls, unless they need a second try.
    #[cold]
    pub(super) fn judge_fouls(&mut self, entry: usize, client: &mut dyn Client<G>) -> Result<(), Halt> {
        let mut fouls = std::mem::take(&mut self.fouls);
        let link = link_of(&mut self.links, entry);
        if let Some(doubted) = fouls.iter().position(|foul| link.doubts(&foul.text)) {
            let taken: Vec<_> = fouls.iter().map(|foul| (foul.call, foul.asker)).collect();
            self.recover(entry, &taken, taken[doubted], Cause::Foul(fouls.swap_remove(doubted).text))?;
            for (_, asker) in taken {
                let index = asker.place();
                let unanswered =
                    self.paused.iter().find(|game| game.index == index).expect("it was paused").unanswered;
                // The rules may have taken a part of the answer before they refused it.
                self.in_flight[index].state = self.retrace(index, unanswered, |_, _, _, _| {});
                if self.is_watched && !self.asked_again.contains(&asker) {
                    self.asked_again.push(asker);
                }
            }
            return Ok(());
        }
        for Foul { call, asker, text } in fouls {
            let current = &mut self.in_flight[asker.place()];
            current.note_fault(&mut self.jobs, self.contest.entries, asker.seat(), call, Cause::Foul(text));
            current.forfeit(self.game, asker.seat(), call, true);
            current.waiting -= 1;
            if current.waiting == 0 {
                self.advance_slowly(asker.place(), client);
            }
        }
        Ok(())
    }

    /// `entry`'s worker failed on `question` of this batch.
    #[cold]
    pub(super) fn drop_batch(
        &mut self,
        entry: usize,
        batch: &Batch,
        (cause, question): (Cause, usize),
    ) -> Result<(), Halt> {
        let lanes = batch.lanes.iter().enumerate();
        let taken: Vec<_> =
            lanes.flat_map(|(lane, askers)| askers.iter().map(move |&asker| (lane, asker))).collect();
        self.recover(entry, &taken, taken[question], cause)
    }

    /// Pauses the games of a worker that has failed on the question `blamed`, and replaces it. `taken` is as for
    /// [`Referee::pause_games_of`].
    pub(super) fn recover(
        &mut self,
        entry: usize,
        taken: &[(usize, SeatRef)],
        (lane, blamed): (usize, SeatRef),
        cause: Cause,
    ) -> Result<(), Halt> {
        self.pause_games_of(entry, taken, blamed.place());
        let link = link_of(&mut self.links, entry);
        if let Cause::TooSlow(limit) = cause {
            self.judge_pace(entry, limit)?;
        } else if !link.is_alone() {
            link.doubt(cause);
        } else if cause.is_from_outside() && link.wear.kills < MOST_KILLS {
            link.wear.kills += 1;
            link.doubt(cause);
        } else {
            self.contest.rule_out_the_machine(&cause)?;
            link.wear.convict();
            let place = place_of::<G>(&self.contest.entries[entry], call_of(lane));
            let cause = cause.after(link.worker.denials().next(), &place);
            self.convict(entry, blamed.seat(), cause)?;
        }
        self.renew(entry)
    }

    /// Replaces a worker that has failed in company. Only its pace is judged, which blames no game. All its questions must be
    /// in their queues.
    #[cold]
    pub(super) fn replace_without_blame(&mut self, entry: usize, cause: &Cause) -> Result<(), Halt> {
        self.pause_games_of(entry, &[], 0);
        if let Cause::TooSlow(limit) = *cause {
            self.judge_pace(entry, limit)?;
        }
        self.renew(entry)
    }

    /// A worker that has slowed down with age is only replaced.
    fn judge_pace(&mut self, entry: usize, limit: f64) -> Result<(), Halt> {
        let link = link_of(&mut self.links, entry);
        if !link.worker.pace().was_quick {
            return Err(too_slow(entry, limit, ""));
        }
        link.wear_out();
        Ok(())
    }

    /// Takes a seat out of the game that was paused to be taken up first.
    fn convict(&mut self, entry: usize, seat: usize, cause: Cause) -> Result<(), Halt> {
        let paused = self.paused.last_mut().expect("the game that failed is paused");
        let index = paused.index;
        let current = &mut self.in_flight[index];
        // The quicker lane can't forfeit a seat.
        paused.lane = call_of(paused.lane);
        let fault = current.note_fault(&mut self.jobs, self.contest.entries, seat, paused.lane, cause);
        if paused.unanswered.has(seat) {
            paused.unanswered = paused.unanswered.without(seat);
            current.forfeit(self.game, seat, paused.lane, false);
        } else {
            // It failed on a question whose first answer stands, so it forfeits when it is next asked.
            fault.step += 1;
            current.holding = current.holding.without(seat);
            current.slow_path = SlowPathReason::LostValue;
            self.any_lost_value = true;
        }
        let fault = fault.clone();
        if fault.cause.is_crash() {
            self.contest.charge(entry, &fault, self.game_of(&self.in_flight[index]))
        } else {
            Ok(())
        }
    }

    /// Gives an entry a new worker. The old one must have no seat in a game that isn't paused.
    pub(super) fn renew(&mut self, entry: usize) -> Result<(), Halt> {
        self.count_usage(entry);
        let link = link_of(&mut self.links, entry);
        if let Some(limit) = self.contest.conditions.limits.average_limit.filter(|_| link.wear.is_overdrawn())
        {
            let why = ", with the warming up of the new processes that it keeps needing; arena check says why it does";
            return Err(too_slow(entry, limit, why));
        }
        // The old worker may hold all the memory that there is.
        link.worker.end();
        link.renew(self.contest.launch(entry, 0)?);
        Ok(())
    }

    /// Forfeits those of `seats` that have lost their value, and returns the others.
    #[cold]
    pub(super) fn forfeit_the_lost(&mut self, index: usize, lane: usize, seats: SeatSet) -> SeatSet {
        let current = &mut self.in_flight[index];
        let holding = current.holding;
        seats
            .filter(|&seat| !holding.has(seat))
            .for_each(|seat| current.forfeit(self.game, seat, lane, false));
        SeatSet(seats.0 & holding.0)
    }
}

fn too_slow(entry: usize, limit: f64, why: &str) -> Halt {
    let reason = Cause::TooSlow(limit).describe("") + why;
    Halt::Verdict(Verdict { entry, kind: LeftOutKind::Disqualified, reason, game: None })
}

fn place_of<G: Game>(entry: &Entry, call: usize) -> String {
    G::INFO
        .calls
        .get(call)
        .map_or("in its destructor".into(), |name| format!("in {}", entry.method_name(name)))
}

impl<G: Game> GameInFlight<G> {
    #[cold]
    pub(super) fn note_fault<'a>(
        &self,
        jobs: &'a mut [OpenJob],
        entries: &[Entry],
        seat: usize,
        call: usize,
        cause: Cause,
    ) -> &'a mut Fault {
        let faults = &mut jobs[self.job.get()].faults;
        faults.push(Fault {
            game: self.game as usize,
            seat,
            cause,
            place: place_of::<G>(&entries[usize::from(self.seats.as_ref()[seat].entry)], call),
            step: self.step,
        });
        faults.last_mut().expect("it was just added")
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
