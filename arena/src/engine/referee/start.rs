//! Starts games, and the workers that they need.

use std::ops::Range;

use super::Client;
use super::in_flight::GameInFlight;
use super::opening::{OPENING_GAMES, Opening};
use super::state::{OpenJob, Referee, Unstarted, link_of, store};
use crate::engine::{Halt, Job, Lineup, Spare};
use crate::games::{Game, MAX_SEATS, Outcome, SeatRef, side_by_side};
use crate::linux::memory;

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
            let (young_places, ordinary_places) = (self.young_places(), self.ordinary_places());
            if young_places == 0 || ordinary_places == 0 {
                return Ok(false);
            }
            let Some(Unstarted { job, games }) =
                self.unstarted.take().or_else(|| Some(self.open(client.next_job()?)))
            else {
                return Ok(true);
            };
            let mut room = self.room_for(self.jobs[job as usize].job.lineup)?;
            room = room.min(if self.is_young(job) { young_places } else { ordinary_places });
            // Whole openings are quicker than their parts.
            if room > OPENING_GAMES && room < games.len() {
                room -= (games.start + room) % OPENING_GAMES;
            }
            let end = games.end.min(games.start + room);
            if end < games.end {
                self.unstarted = Some(Unstarted { job, games: end..games.end });
            }
            if room == 0 {
                return Ok(false);
            }
            self.start_games(job, games.start..end, client);
        }
    }

    /// How many more young games may start now. It is zero unless a whole opening fits.
    #[inline]
    pub(super) fn young_places(&self) -> usize {
        let in_all = self.load.young.saturating_sub(self.young.games);
        let at_once = self.load.young_at_once().saturating_sub(self.young.waiting.len() * OPENING_GAMES);
        Some(in_all.min(at_once)).filter(|&places| places >= OPENING_GAMES).unwrap_or(0)
    }

    #[inline]
    pub(super) fn ordinary_places(&self) -> usize {
        self.load.ordinary.saturating_sub(self.playing - self.young.games)
    }

    /// Whether a job's games start as young ones. A sweep destroys no values.
    #[inline]
    fn is_young(&self, job: u32) -> bool {
        if !self.may_sweep {
            return false;
        }
        let mut is_young = true;
        for &entry in &self.jobs[job as usize].job.lineup[..self.game.seats()] {
            is_young &= !self.is_apart[usize::from(entry)]
                && self.links[usize::from(entry)].as_ref().is_some_and(|link| !link.worker.needs_drop());
        }
        is_young
    }

    #[inline]
    fn open(&mut self, job: Job) -> Unstarted {
        let games = job.games();
        assert!(games <= u16::MAX.into(), "a job has at most a few thousand games");
        let index = self.free_jobs.pop().unwrap_or_else(|| {
            let (outcomes, counts, faults, efforts) = Default::default();
            self.jobs.push(OpenJob { job: job.clone(), outcomes, counts, unfinished: 0, faults, efforts });
            self.jobs.len() as u32 - 1
        });
        // In a large field a free job has left the cache.
        if let Some(&[soon, ..]) = self.free_jobs.last_chunk::<3>() {
            memory::prefetch(self.jobs.as_ptr().wrapping_add(soon as usize));
        }
        let open = &mut self.jobs[index as usize];
        (open.job, open.unfinished) = (job, games);
        if open.outcomes.len() != games {
            open.outcomes.resize(games, Outcome::default());
            if G::IS_CUSTOM {
                open.counts.resize(games, Default::default());
            }
        }
        Unstarted { job: index, games: 0..games }
    }

    /// How many games of this lineup its workers can join now.
    #[inline]
    fn room_for(&mut self, lineup: Lineup) -> Result<usize, Halt> {
        let lineup = &lineup[..self.game.format().seats];
        let mut room = usize::MAX;
        for &member in lineup {
            let entry = usize::from(member);
            let mut seats = 0;
            for &other in lineup {
                seats += usize::from(other == member);
            }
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
    fn start_games(&mut self, job_index: u32, games: Range<usize>, client: &mut dyn Client<G>) {
        let (game, contest) = (self.game, self.contest);
        let job = self.jobs[job_index as usize].job.clone();
        let lineup = &job.lineup[..game.seats()];
        self.playing += games.len();
        let is_young = self.is_young(job_index);
        let mut next = job.game(games.start);
        let mut first = games.start;
        self.block.seek(&contest.keys, lineup, next.variant, next.repetition);
        loop {
            let count = OPENING_GAMES.min(job.seatings.end - next.seating).min(games.end - first);
            let mut opening = Opening::<G> {
                variant: next.variant,
                public: self.block.public(),
                members: self.no_members,
                hidden: [0; OPENING_GAMES],
                job: job_index,
                game: first as u16,
                seating: next.seating as u16,
                games: count as u8,
            };
            for number in 0..count {
                opening.hidden[number] = self.block.hidden(game.seats(), next.seating + number);
            }
            for (number, member) in side_by_side(0..game.seats(), opening.members.as_mut().iter_mut()) {
                (member.rng, member.entry) = (self.block.generator(number), lineup[number]);
                link_of(&mut self.links, member.entry.into()).take_slots(count, &mut member.slots);
            }
            if is_young {
                self.young.games += count;
                self.young.waiting.push(opening);
            } else {
                self.start_one_by_one(&opening, client);
            }

            first += count;
            next.seating += count;
            if first == games.end {
                return;
            } else if next.seating < job.seatings.end {
                continue;
            }
            next.seating = job.seatings.start;
            next.repetition += 1;
            if next.repetition == job.repetitions.end {
                next.repetition = job.repetitions.start;
                next.variant += 1;
                self.block.seek(&contest.keys, lineup, next.variant, next.repetition);
            } else {
                self.block.next_repetition();
            }
        }
    }

    /// Starts an opening's games in the ordinary way.
    #[inline(never)]
    pub(super) fn start_one_by_one(&mut self, opening: &Opening<G>, client: &mut dyn Client<G>) {
        let game = self.game;
        let mut askers = [[SeatRef::default(); OPENING_GAMES]; MAX_SEATS];
        let deal = opening.deal(game);
        for number in 0..opening.len() {
            let place = self.put_in_flight(opening, &deal, number);
            self.in_flight[place].waiting = game.seats() as u8;
            let members = &game.format().seatings[usize::from(opening.seating) + number];
            for seat in 0..game.seats() {
                askers[usize::from(members[seat])][number] = SeatRef::new(place, seat);
            }
            if self.is_watched {
                let current = &self.in_flight[place];
                client.game_begins(self.game_of(current), &current.state);
            }
        }
        for member in 0..game.seats() {
            self.queues.push_enters(
                opening.members.as_ref()[member].entry.into(),
                &askers[member],
                opening.len(),
            );
        }
    }

    /// Returns the game's place.
    #[inline(always)]
    pub(super) fn put_in_flight(&mut self, opening: &Opening<G>, deal: &G::Deal, number: usize) -> usize {
        let (game, mut seats) = (self.game, Default::default());
        opening.fill_seats(game, number, &mut seats);
        let current = GameInFlight::new(
            game,
            opening.state(game, deal, number),
            seats,
            opening.job,
            opening.game + number as u16,
        );
        store(&mut self.in_flight, self.free_places.pop(), current)
    }
}
