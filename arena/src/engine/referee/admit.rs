//! Starting workers and games.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::{Care, OpenJob, Referee, Seat, Table, Unstarted, linked};
use crate::engine::link::{Asker, Link};
use crate::engine::{Client, Halt, Job, Lineup, Verdict};
use crate::entries::LeftOutKind;
use crate::games::{Game, MAX_SEATS, Outcome, SeatSet};
use crate::worker::{Layout, Stop, Worker};

impl<G: Game> Referee<'_, G> {
    /// Starts an entry's worker, unless it has one.
    pub fn load(&mut self, entry: usize) -> Result<(), Halt> {
        if self.links[entry].is_some() {
            return Ok(());
        }
        let (stage, game) = (self.stage, self.stage.game);
        let layout = Layout {
            capacity: game.format().in_flight.max(MAX_SEATS),
            question_size: size_of::<Ticket>() + game.view_size(),
            answer_size: game.answer_size(),
        };
        let (code, conditions) = (stage.entries[entry].code(), stage.conditions);
        match Worker::start(code, G::INFO, layout, &conditions.isolation, conditions.limits, stage.cancel) {
            Ok(worker) => {
                self.any_leaves |= worker.leaves();
                self.links[entry] = Some(Link::new(worker));
                self.linked.push(entry);
                Ok(())
            }
            Err(Stop::Fault(cause, _)) => {
                let reason = cause.describe("while loading");
                Err(Halt::Verdict(Verdict { entry, kind: LeftOutKind::Refused, reason, game: None }))
            }
            Err(Stop::Cancelled) => Err(Halt::Cancelled),
            Err(Stop::System(error)) => Err(Halt::System(error)),
        }
    }

    /// Starts games, in order, until the next has no table or one of its workers has no room.
    pub(super) fn admit(&mut self, client: &mut dyn Client<G>) -> Result<(), Halt> {
        loop {
            let free_tables = self.free_tables.len() + self.most_tables - self.tables.len();
            if free_tables == 0 {
                return Ok(());
            }
            let Some(Unstarted { job, games }) =
                self.unstarted.pop().or_else(|| Some(self.open(client.next_job()?)))
            else {
                return Ok(());
            };
            let room = self.room_for(self.jobs[usize::from(job)].job.lineup)?.min(free_tables);
            let end = games.end.min(games.start + room);
            if end < games.end {
                self.unstarted.push(Unstarted { job, games: end..games.end });
            }
            if room == 0 {
                return Ok(());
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
        let suspects: Vec<usize> =
            open.faults.iter().map(|fault| fault.game).filter(|game| games.contains(game)).collect();
        let (lineup, count) = (&job.lineup[..game.seats()], games.len());
        self.slots.clear();
        lineup
            .iter()
            .for_each(|&entry| self.slots.extend(linked(&mut self.links, entry.into()).take_slots(count)));

        let (mut next, mut plain) = (job.game(games.start), 0);
        self.block.seek(keys, lineup, next.variant, next.repetition);
        let mut deal = game.deal(next.variant, Rng::new(self.block.public()));
        for (started, number) in games.enumerate() {
            if next.seating == job.seatings.end {
                (next.seating, next.repetition) = (job.seatings.start, next.repetition + 1);
                if next.repetition == job.repetitions.end {
                    (next.repetition, next.variant) = (job.repetitions.start, next.variant + 1);
                    self.block.seek(keys, lineup, next.variant, next.repetition);
                } else {
                    self.block.next_repetition();
                }
                deal = game.deal(next.variant, Rng::new(self.block.public()));
            }
            let mut seats = G::PerSeat::<Seat>::default();
            let (seating, (hidden, generators)) =
                (&format.seatings[next.seating], self.block.of_seating(next.seating));
            for (seat, place) in seats.as_mut().iter_mut().enumerate().take(game.seats()) {
                let member = usize::from(seating[seat]);
                *place = Seat {
                    rng: u64::from_le(generators[seat]),
                    entry: lineup[member],
                    slot: self.slots[member * count + started],
                };
            }
            let state = game.start(&deal, Rng::new(hidden));
            if self.is_watched {
                client.game_begins(next, &state);
            }
            let (holding, is_suspect) =
                (SeatSet::first(game.seats()), !suspects.is_empty() && suspects.contains(&number));
            let waiting = if is_suspect { 0 } else { game.seats() as u8 };
            let table = Table {
                state,
                seats,
                job: job_index,
                game: number as u16,
                step: 0,
                waiting,
                holding,
                care: if is_suspect { Care::Suspect } else { Care::None },
                outcome: Outcome::default(),
            };
            let table = place(&mut self.tables, self.free_tables.pop().map(usize::from), table);
            if !is_suspect {
                for (seat, player) in seats.as_ref().iter().enumerate().take(game.seats()) {
                    self.queues[usize::from(player.entry)][0]
                        .push(Asker { table: table as u16, seat: seat as u16 });
                }
                plain += 1;
            } else if !self.ask_with_care(table, 0, holding) {
                self.proceed(table, client);
            }
            next.seating += 1;
        }
        lineup.iter().for_each(|&entry| self.queued[usize::from(entry)] += plain);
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
