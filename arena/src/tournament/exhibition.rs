//! Games with the seats as given: one, told as it goes, or many, counted by seat.

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::crew::{Crew, Work};
use super::{Culprit, Estimate, Progress, RunError, Watcher};
use crate::engine::{Client, Conditions, Fault, GameId, GameRef, Halt, Job, Lineup, Referee, Stage};
use crate::entries::{Entry, Source};
use crate::games::{Audience, Format, Game, Outcome, SeatSet};

/// Entries in their seats. One entry may have several.
pub struct Seated<'a, G> {
    game: &'a G,
    conditions: &'a Conditions,
    /// Each entry once, in the order of their names.
    cast: Vec<Entry>,
    lineup: Lineup,
    seating: usize,
}

/// How the seats did.
#[derive(Debug, Serialize)]
pub struct Exhibition {
    /// The games that were played.
    pub games: u64,
    /// As `--seed` takes it.
    pub seed: String,
    /// In seat order.
    pub seats: Vec<SeatScore>,
}

/// How one seat did.
#[derive(Debug, Serialize)]
pub struct SeatScore {
    /// Its entry's name.
    pub name: String,
    /// The share of games that it won.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The games that it forfeited.
    pub faults: u64,
    /// The first of those.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<SeatFault>,
}

/// One forfeit.
#[derive(Clone, Debug, Serialize)]
pub struct SeatFault {
    /// What went wrong, and where.
    pub cause: String,
    /// In which game.
    #[serde(serialize_with = "as_text")]
    pub game_id: GameId,
}

fn as_text<S: serde::Serializer>(id: &GameId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

impl<'a, G: Game> Seated<'a, G> {
    /// `players` has an entry for each seat.
    pub fn new(game: &'a G, conditions: &'a Conditions, players: &[Entry]) -> Self {
        let mut by_name: Vec<usize> = (0..players.len()).collect();
        by_name.sort_by_key(|&seat| (&players[seat].name, players[seat].file().map(|file| &file.hash)));
        let (mut cast, mut lineup, mut order) =
            (Vec::<Entry>::new(), Lineup::default(), crate::games::Seating::default());
        for (member, &seat) in by_name.iter().enumerate() {
            let is_same = |last: &Entry| {
                last.name == players[seat].name
                    && (last.is(&players[seat]) || last.is_same_file(&players[seat]))
            };
            if !cast.last().is_some_and(is_same) {
                cast.push(players[seat].clone());
            }
            (lineup[member], order[seat]) = (cast.len() as u16 - 1, member as u8);
        }
        let Some(seating) = game.format().seatings.iter().position(|seating| *seating == order) else {
            // No tournament seats them so. The first seating takes a lineup in its own order.
            let lineup =
                std::array::from_fn(
                    |seat| if seat < players.len() { lineup[usize::from(order[seat])] } else { 0 },
                );
            return Self { game, conditions, cast, lineup, seating: 0 };
        };
        Self { game, conditions, cast, lineup, seating }
    }

    /// Each entry once.
    pub fn cast(&self) -> &[Entry] {
        &self.cast
    }

    /// Plays one game, and hands each line of its story to `tell`.
    pub fn narrate(
        &self,
        repetition: u64,
        tell: &mut dyn FnMut(&str),
    ) -> Result<Result<Exhibition, Culprit>, RunError> {
        let cancel = AtomicBool::new(false);
        let stage = Stage::new(self.game, &self.cast, self.conditions, &cancel);
        let series = self.series(repetition..repetition + 1);
        let mut story = Story {
            game: self.game,
            audience: Audience {
                names: self.seat_names(),
                confides: self.confided_seats(),
                needs_pictures: true,
            },
            job: Some(series.job(0)),
            counts: series.empty_sum(),
            series: &series,
            tell,
            lines: 0,
            told: 0,
        };
        let played = Referee::new(&stage, self.cast.len()).play(&mut story);
        self.conclude(played.map(|()| vec![story.counts]))
    }

    /// Plays exactly `games` games, or as many as are over when `watcher` stops it.
    pub fn play(
        &self,
        games: u64,
        jobs: usize,
        watcher: Watcher<'_>,
    ) -> Result<Result<Exhibition, Culprit>, RunError> {
        let cancel = AtomicBool::new(false);
        let stage = Stage::new(self.game, &self.cast, self.conditions, &cancel);
        let mut crew = Crew::new(&stage, jobs, &cancel);
        let (mut sums, mut played) = (Vec::new(), 0);
        while played < games {
            let end = games.min(played + (3 * played).clamp(1 << 10, 1 << 24));
            match crew
                .play(&self.series(played..end), &mut |more| watcher(Progress::Playing(played + more, games)))
            {
                Ok(more) => sums.extend(more),
                Err(Halt::Cancelled) if played > 0 => break,
                Err(halt) => return self.conclude(Err(halt)),
            }
            played = end;
        }
        self.conclude(Ok(sums))
    }

    fn series(&self, repetitions: Range<u64>) -> Series<'_> {
        Series { format: self.game.format(), lineup: self.lineup, seating: self.seating, repetitions }
    }

    fn entry(&self, seat: usize) -> &Entry {
        let game = GameRef { repetition: 0, lineup: self.lineup, variant: 0, seating: self.seating };
        &self.cast[game.entry(self.game.format(), seat)]
    }

    fn name(&self, seat: usize) -> &str {
        &self.entry(seat).name
    }

    /// A person who plays may know no other seat's secrets, and people who share a screen know none.
    fn confided_seats(&self) -> SeatSet {
        let all = SeatSet::first(self.game.format().seats);
        match all.filter(|&seat| matches!(self.entry(seat).source, Source::Guest(_))).collect::<Vec<_>>()[..]
        {
            [] => all,
            [seat] => SeatSet::only(seat),
            _ => SeatSet::default(),
        }
    }

    /// Names for the story, with the seat where one would not be clear.
    pub fn seat_names(&self) -> Vec<String> {
        let seats = 0..self.game.format().seats;
        let name = |seat| match seats.clone().filter(|&other| self.name(other) == self.name(seat)).count() {
            1 => self.name(seat).to_owned(),
            _ => format!("{} {seat}", self.name(seat)),
        };
        seats.clone().map(name).collect()
    }

    fn conclude(&self, played: Result<Vec<Counts>, Halt>) -> Result<Result<Exhibition, Culprit>, RunError> {
        let format = self.game.format();
        let sums = match played {
            Ok(sums) => sums,
            Err(Halt::Verdict(verdict)) => return Ok(Err(Culprit::new(verdict, &self.cast, format))),
            Err(halt) => return Err(halt.into()),
        };
        let games: u64 = sums.iter().map(|sum| sum.games).sum();
        let seats = (0..format.seats).map(|seat| {
            let counts = || sums.iter().map(|sum| &sum.seats[seat]);
            let wins: u64 = counts().map(|counts| counts.wins).sum();
            let first = counts().filter_map(|counts| counts.first_fault.clone()).min();
            SeatScore {
                name: self.name(seat).to_owned(),
                estimate: Estimate::wilson(wins as f64 / games as f64, games as f64),
                faults: counts().map(|counts| counts.faults).sum(),
                first_fault: first.map(|(game, cause)| SeatFault { cause, game_id: game.id(format) }),
            }
        });
        Ok(Ok(Exhibition { games, seed: self.conditions.seed.to_string(), seats: seats.collect() }))
    }
}

/// One seating, many times. Each game is a block of its own, so the games are independent.
struct Series<'a> {
    format: &'a Format,
    lineup: Lineup,
    seating: usize,
    repetitions: Range<u64>,
}

struct Counts {
    games: u64,
    seats: Vec<SeatCounts>,
}

#[derive(Clone, Default)]
struct SeatCounts {
    wins: u64,
    faults: u64,
    first_fault: Option<(GameRef, String)>,
}

impl Series<'_> {
    fn depth(&self) -> u64 {
        self.format.in_flight.div_ceil(4) as u64
    }
}

impl Work for Series<'_> {
    type Sum = Counts;

    fn jobs(&self) -> u64 {
        (self.repetitions.end - self.repetitions.start).div_ceil(self.depth())
    }

    fn job(&self, index: u64) -> Job {
        let start = self.repetitions.start + index * self.depth();
        let repetitions = start..self.repetitions.end.min(start + self.depth());
        Job { lineup: self.lineup, variants: 0..1, repetitions, seatings: self.seating..self.seating + 1 }
    }

    fn empty_sum(&self) -> Counts {
        Counts { games: 0, seats: vec![SeatCounts::default(); self.format.seats] }
    }

    fn add(&self, sum: &mut Counts, job: &Job, outcomes: &[Outcome], faults: &[Fault]) -> u64 {
        sum.games += outcomes.len() as u64;
        for (seat, counts) in sum.seats.iter_mut().enumerate() {
            counts.wins += outcomes.iter().filter(|outcome| outcome.winners.has(seat)).count() as u64;
        }
        for fault in faults {
            let (counts, game) = (&mut sum.seats[fault.seat], job.game(fault.game));
            counts.faults += 1;
            if counts.first_fault.as_ref().is_none_or(|(first, _)| game < *first) {
                counts.first_fault = Some((game, fault.describe()));
            }
        }
        outcomes.len() as u64
    }
}

struct Story<'a, G> {
    game: &'a G,
    audience: Audience,
    job: Option<Job>,
    series: &'a Series<'a>,
    counts: Counts,
    tell: &'a mut dyn FnMut(&str),
    /// Lines of this run of the game, and of its longest run. After a crash it runs again.
    lines: usize,
    told: usize,
}

impl<G> Story<'_, G> {
    fn say(&mut self, line: &str) {
        self.lines += 1;
        if self.lines > self.told {
            self.told = self.lines;
            (self.tell)(line);
        }
    }
}

impl<G: Game> Client<G> for Story<'_, G> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]) {
        self.series.add(&mut self.counts, job, outcomes, faults);
    }

    fn game_begins(&mut self, _game: GameRef, state: &G::State) {
        self.lines = 0;
        self.game.introduce(state, &self.audience).iter().for_each(|line| self.say(line));
    }

    fn event(&mut self, _game: GameRef, event: G::Event) {
        self.say(&self.game.tell(&event, &self.audience));
    }
}
