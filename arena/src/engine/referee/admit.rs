//! Starting workers and games.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Care, OpenJob, Referee, Seat, Table, Unstarted, linked};
use crate::engine::link::Link;
use crate::engine::{Client, Halt, Job, Lineup, Stage, Verdict};
use crate::entries::LeftOutKind;
use crate::games::{Asker, Game, MAX_SEATS, Outcome, SeatSet};
use crate::worker::{Layout, Stop, Worker};

/// A worker that no referee has.
pub struct Spare(Link);

impl Spare {
    /// Starts an entry's worker.
    pub fn start<G: Game>(stage: &Stage<'_, G>, entry: usize) -> Result<Self, Halt> {
        let (game, code, conditions) = (stage.game, stage.entries[entry].code(), stage.conditions);
        let layout = Layout {
            capacity: game.format().in_flight.max(MAX_SEATS),
            question_size: size_of::<Ticket>() + game.view_size(),
            answer_size: game.answer_size(),
        };
        match Worker::start(code, G::INFO, layout, &conditions.isolation, conditions.limits, stage.cancel) {
            Ok(worker) => Ok(Self(Link::new(worker))),
            Err(Stop::Fault(cause, _)) => {
                let reason = cause.describe("while loading");
                Err(Halt::Verdict(Verdict { entry, kind: LeftOutKind::Refused, reason, game: None }))
            }
            Err(Stop::Cancelled) => Err(Halt::Cancelled),
            Err(Stop::System(error)) => Err(Halt::System(error)),
        }
    }
}

impl<G: Game> Referee<'_, G> {
    /// Starts an entry's worker, unless it has one.
    pub fn load(&mut self, entry: usize) -> Result<(), Halt> {
        if self.links[entry].is_none() {
            self.adopt(entry, Spare::start(self.stage, entry)?);
        }
        Ok(())
    }

    /// Takes a worker for an entry that has none. It must not meet dice that it has seen before.
    pub fn adopt(&mut self, entry: usize, Spare(link): Spare) {
        self.any_leaves |= link.worker.leaves();
        self.links[entry] = Some(link);
        self.linked.push(entry);
    }

    /// Gives up an entry's worker, once all games are over.
    pub fn release(mut self, entry: usize) -> Option<Spare> {
        self.links[entry].take().map(Spare)
    }

    /// Starts games, in order, until the next has no table or one of its workers has no room. True if
    /// none is left to start.
    pub(super) fn admit(&mut self, client: &mut dyn Client<G>) -> Result<bool, Halt> {
        loop {
            let free_tables = self.free_tables.len() + self.most_tables - self.tables.len();
            if free_tables == 0 {
                return Ok(false);
            }
            let Some(Unstarted { job, games }) =
                self.unstarted.pop().or_else(|| Some(self.open(client.next_job()?)))
            else {
                return Ok(true);
            };
            let room = self.room_for(self.jobs[usize::from(job)].job.lineup)?.min(free_tables);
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
            place(&mut self.jobs, vacant, OpenJob { job, outcomes, unfinished: games, faults: Vec::new() })
                as u16;
        Unstarted { job, games: 0..games }
    }

    /// How many games of this lineup its workers can join now.
    fn room_for(&mut self, lineup: Lineup) -> Result<usize, Halt> {
        let lineup = &lineup[..self.stage.game.format().seats];
        let mut room = usize::MAX;
        for &member in lineup {
            let (entry, seats) =
                (usize::from(member), lineup.iter().filter(|&&other| other == member).count());
            if self.links[entry].is_none() {
                if self.linked.len() >= self.max_workers && !self.retire_an_idler(lineup) {
                    return Ok(0);
                }
                self.load(entry)?;
            }
            room = room.min(linked(&mut self.links, entry).room(seats, &self.stage.conditions.limits));
        }
        Ok(room)
    }

    fn retire_an_idler(&mut self, spared: &[u16]) -> bool {
        let others = self.linked.iter().filter(|&&entry| !spared.contains(&(entry as u16)));
        let idlers = others.filter_map(|&entry| {
            self.links[entry].as_ref().filter(|link| link.is_idle()).map(|link| (link.last_used, entry))
        });
        idlers.min().map(|(_, entry)| self.retire(entry)).is_some()
    }

    #[inline(never)]
    fn start_games(&mut self, job_index: u16, games: std::ops::Range<usize>, client: &mut dyn Client<G>) {
        let (game, keys) = (self.stage.game, &self.stage.keys);
        let format = game.format();
        let open = &self.jobs[usize::from(job_index)];
        let job = open.job.clone();
        // A game that starts again does so by itself.
        let is_suspect = games.len() == 1 && open.faults.iter().any(|fault| fault.game == games.start);
        let (lineup, count, everyone) =
            (&job.lineup[..game.seats()], games.len(), SeatSet::first(game.seats()));
        self.slots.clear();
        for &entry in lineup {
            linked(&mut self.links, entry.into()).take_slots(count, &mut self.slots);
        }
        self.entering.resize(self.entering.len().max(self.slots.len()), Asker::default());
        let (slots, entering) = (&self.slots[..], &mut self.entering[..self.slots.len()]);

        let (mut next, mut started) = (job.game(games.start), 0);
        self.block.seek(keys, lineup, next.variant, next.repetition);
        loop {
            let deal = game.deal(next.variant, Rng::new(self.block.public()));
            let seatings = next.seating..job.seatings.end.min(next.seating + count - started);
            for (members, number) in format.seatings[seatings.clone()].iter().zip(seatings) {
                let vacant = self.free_tables.pop().map(usize::from);
                let table = vacant.unwrap_or(self.tables.len()) as u16;
                let mut seats = G::PerSeat::<Seat>::default();
                for (seat, place) in seats.as_mut().iter_mut().enumerate().take(game.seats()) {
                    let member = usize::from(members[seat]);
                    let (rng, index) = (self.block.generator(member, number), member * count + started);
                    *place = Seat { rng, entry: lineup[member], slot: slots[index] };
                    entering[index] = Asker { table, seat: seat as u16 };
                }
                let table = Table {
                    state: game.start(&deal, Rng::new(self.block.hidden(game.seats(), number))),
                    seats,
                    job: job_index,
                    game: (games.start + started) as u16,
                    step: 0,
                    waiting: game.seats() as u8,
                    holding: everyone,
                    care: Care::None,
                    outcome: Outcome::default(),
                };
                place(&mut self.tables, vacant, table);
                started += 1;
            }
            if started == count {
                break;
            }
            (next.seating, next.repetition) = (job.seatings.start, next.repetition + 1);
            if next.repetition == job.repetitions.end {
                (next.repetition, next.variant) = (job.repetitions.start, next.variant + 1);
                self.block.seek(keys, lineup, next.variant, next.repetition);
            } else {
                self.block.next_repetition();
            }
        }

        if self.is_watched {
            for (asker, number) in entering.iter().zip(games) {
                client.game_begins(job.game(number), &self.tables[usize::from(asker.table)].state);
            }
        }
        if is_suspect {
            let index = usize::from(entering[0].table);
            (self.tables[index].waiting, self.tables[index].care) = (0, Care::Suspect);
            if !self.ask_with_care(index, 0, everyone) {
                self.proceed(index, client);
            }
        } else {
            for (&entry, askers) in lineup.iter().zip(entering.chunks_exact(count)) {
                self.queues[usize::from(entry)][0].extend_from_slice(askers);
                self.queued[usize::from(entry)] += count as u32;
            }
        }
    }
}

/// Puts `value` in the vacant place if there is one, or else at the end.
#[inline]
fn place<T>(values: &mut Vec<T>, vacant: Option<usize>, value: T) -> usize {
    match vacant {
        Some(index) => values[index] = value,
        None => values.push(value),
    }
    vacant.unwrap_or(values.len() - 1)
}
