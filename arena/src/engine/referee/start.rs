//! Starts games, and the workers that they need.

use plugin_api::Rng;

use super::Client;
use super::answers::RecentAnswers;
use super::serve::{GameInFlight, OpenJob, Referee, Seat, SlowPathReason, Unstarted, link_of};
use crate::engine::{Halt, Job, Lineup, Spare};
use crate::games::{Asker, Game, Outcome, SeatSet};

impl<G: Game> Referee<'_, G> {
    /// Starts an entry's worker, unless it has one.
    pub fn load(&mut self, entry: usize) -> Result<(), Halt> {
        if self.links[entry].is_none() {
            self.adopt(entry, self.contest.start_worker(entry)?);
        }
        Ok(())
    }

    /// Takes a worker for an entry that has none. A worker that has played must get games with other seeds from now on, since
    /// its plugin could remember the luck of the old ones.
    pub fn adopt(&mut self, entry: usize, Spare(link): Spare) {
        self.any_needs_drop |= link.worker.needs_drop();
        self.links[entry] = Some(link);
        self.linked.push(entry);
    }

    /// Gives up an entry's worker, once all games are over.
    pub fn release(mut self, entry: usize) -> Option<Spare> {
        self.links[entry].take().map(Spare)
    }

    /// Starts games, in order, until there is no room for the next, in the referee or in one of its workers. Returns
    /// whether all have started.
    pub(super) fn start_waiting_games(&mut self, client: &mut dyn Client<G>) -> Result<bool, Halt> {
        loop {
            let free_places = self.free_places.len() + self.most_in_flight - self.in_flight.len();
            if free_places == 0 {
                return Ok(false);
            }
            let Some(Unstarted { job, games }) =
                self.unstarted.pop().or_else(|| Some(self.open(client.next_job()?)))
            else {
                return Ok(true);
            };
            let room = self.room_for(self.jobs[usize::from(job)].job.lineup)?.min(free_places);
            let end = games.end.min(games.start + room);
            if end < games.end {
                self.unstarted.push(Unstarted { job, games: end..games.end });
            }
            if room == 0 {
                return Ok(false);
            }
            self.start_games(job, games.start..end, client);
        }
    }

    fn open(&mut self, job: Job) -> Unstarted {
        let games = job.games();
        assert!(games <= u16::MAX.into(), "a job has at most a few thousand games");
        let vacant = self.free_jobs.pop().map(usize::from);
        let mut outcomes =
            vacant.map_or(Vec::new(), |vacant| std::mem::take(&mut self.jobs[vacant].outcomes));
        outcomes.resize(games, Outcome::default());
        let job =
            store(&mut self.jobs, vacant, OpenJob { job, outcomes, unfinished: games, faults: Vec::new() })
                as u16;
        Unstarted { job, games: 0..games }
    }

    /// How many games of this lineup its workers can join now.
    fn room_for(&mut self, lineup: Lineup) -> Result<usize, Halt> {
        let lineup = &lineup[..self.game.format().seats];
        let mut room = usize::MAX;
        for &member in lineup {
            let entry = usize::from(member);
            let seats = lineup.iter().filter(|&&other| other == member).count();
            if self.links[entry].is_none() {
                if self.linked.len() >= self.max_workers && !self.retire_an_idle_worker(lineup) {
                    return Ok(0);
                }
                self.load(entry)?;
            }
            room = room.min(self.room_in(entry, seats)?);
        }
        Ok(room)
    }

    /// How many more games an entry's worker can join, if it takes `seats` seats in each.
    #[inline]
    pub(super) fn room_in(&mut self, entry: usize, seats: usize) -> Result<usize, Halt> {
        let link = link_of(&mut self.links, entry);
        if let Some(cause) = link.acquit() {
            let _ = self.contest.conduct[entry].acquitted_of.set(cause);
        }
        if link.is_worn_out() {
            link.wear_out();
            self.renew(entry)?;
        }
        Ok(link_of(&mut self.links, entry).room(seats))
    }

    fn retire_an_idle_worker(&mut self, spared: &[u16]) -> bool {
        let others = self.linked.iter().filter(|&&entry| !spared.contains(&(entry as u16)));
        let idle = others.filter_map(|&entry| {
            self.links[entry].as_ref().filter(|link| link.is_idle()).map(|link| (link.last_used, entry))
        });
        idle.min().map(|(_, entry)| self.retire(entry)).is_some()
    }

    #[inline(never)]
    fn start_games(&mut self, job_index: u16, games: std::ops::Range<usize>, client: &mut dyn Client<G>) {
        let game = self.game;
        let keys = &self.contest.keys;
        let format = game.format();
        let job = self.jobs[usize::from(job_index)].job.clone();
        let lineup = &job.lineup[..game.seats()];
        let count = games.len();
        let everyone = SeatSet::first(game.seats());
        self.slots.clear();
        for &entry in lineup {
            link_of(&mut self.links, entry.into()).take_slots(count, &mut self.slots);
        }
        self.entering.resize(self.entering.len().max(self.slots.len()), Asker::default());
        let slots = &self.slots[..];
        let entering = &mut self.entering[..slots.len()];

        let mut next = job.game(games.start);
        let mut started = 0;
        self.block.seek(keys, lineup, next.variant, next.repetition);
        loop {
            let deal = game.deal(next.variant, Rng::new(self.block.public()));
            let seatings = next.seating..job.seatings.end.min(next.seating + count - started);
            for number in seatings {
                let members = &format.seatings[number];
                let vacant = self.free_places.pop().map(usize::from);
                // An `Asker` calls a game's place in `in_flight` its table.
                let table = vacant.unwrap_or(self.in_flight.len()) as u16;
                let mut seats = G::PerSeat::<Seat>::default();
                for (seat, occupant) in seats.as_mut().iter_mut().enumerate().take(game.seats()) {
                    let member = usize::from(members[seat]);
                    let rng = self.block.generator(member, number);
                    let index = member * count + started;
                    *occupant = Seat { rng, entry: lineup[member], slot: slots[index] };
                    entering[index] = Asker { table, seat: seat as u16 };
                }
                let current = GameInFlight {
                    state: game.start(&deal, Rng::new(self.block.hidden(game.seats(), number))),
                    seats,
                    job: job_index,
                    game: (games.start + started) as u16,
                    step: 0,
                    waiting: game.seats() as u8,
                    holding: everyone,
                    recent_answers: RecentAnswers::NONE,
                    asked_again: SeatSet::default(),
                    slow_path: SlowPathReason::None,
                    outcome: Outcome::default(),
                };
                store(&mut self.in_flight, vacant, current);
                started += 1;
            }
            if started == count {
                break;
            }
            next.seating = job.seatings.start;
            next.repetition += 1;
            if next.repetition == job.repetitions.end {
                next.repetition = job.repetitions.start;
                next.variant += 1;
                self.block.seek(keys, lineup, next.variant, next.repetition);
            } else {
                self.block.next_repetition();
            }
        }

        if self.is_watched {
            for (asker, number) in entering.iter().zip(games) {
                client.game_begins(job.game(number), &self.in_flight[usize::from(asker.table)].state);
            }
        }
        for (&entry, askers) in lineup.iter().zip(entering.chunks_exact(count)) {
            self.queues[usize::from(entry)][0].extend_from_slice(askers);
            self.queued[usize::from(entry)] += count as u32;
        }
    }
}

/// Puts `value` in the vacant place if there is one, or else at the end.
#[inline]
fn store<T>(values: &mut Vec<T>, vacant: Option<usize>, value: T) -> usize {
    match vacant {
        Some(index) => values[index] = value,
        None => values.push(value),
    }
    vacant.unwrap_or(values.len() - 1)
}
