//! Plays games with the seats as given: one, told as it goes, or many, counted by seat. It starts workers.

use std::ops::Range;

use serde::Serialize;

use super::{Estimate, Progress, Referees, Stopped, Watcher, Work};
use crate::engine::{
    AnyClient, AnyGame, AnyState, Conditions, Contest, Fault, GameId, GameRef, Halt, Job, Lineup, Until,
    lineup_of,
};
use crate::entries::{Entry, Source};
use crate::games::{Audience, Format, Outcomes, SeatSet, Seating};

/// Entries in their seats. One entry may have several.
pub(crate) struct FixedSeats<'a> {
    game: &'a dyn AnyGame,
    conditions: &'a Conditions,
    /// Each entry once, in the order of their names.
    pub entries: Vec<Entry>,
    lineup: Lineup,
    seating: usize,
}

/// How the seats did.
#[derive(Debug, Serialize)]
pub struct Exhibition {
    pub games: u64,
    /// As `--seed` takes it.
    pub seed: String,
    /// In seat order.
    pub seats: Vec<SeatScore>,
}

/// How one seat did.
#[derive(Debug, Serialize)]
pub struct SeatScore {
    pub name: String,
    /// The share of games that it won, or its mean score if the game has points.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The games that it forfeited.
    pub faults: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<SeatFault>,
}

/// One forfeit.
#[derive(Clone, Debug, Serialize)]
pub struct SeatFault {
    /// What went wrong, and where.
    pub cause: String,
    #[serde(serialize_with = "as_text")]
    pub game_id: GameId,
}

fn as_text<S: serde::Serializer>(id: &GameId, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(id)
}

impl<'a> FixedSeats<'a> {
    /// `players` has an entry for each seat. They get the dice that they would in a tournament.
    pub fn new(game: &'a dyn AnyGame, conditions: &'a Conditions, players: &[Entry]) -> Self {
        let mut by_name: Vec<usize> = (0..players.len()).collect();
        by_name.sort_by_key(|&seat| (&players[seat].name, players[seat].file().map(|file| &file.hash)));
        let mut entries = Vec::new();
        let mut lineup = Lineup::default();
        let mut order = Seating::default();
        for (member, &seat) in by_name.iter().enumerate() {
            let player = &players[seat];
            let is_same =
                |last: &Entry| last.name == player.name && (last.is(player) || last.is_same_file(player));
            if !entries.last().is_some_and(is_same) {
                entries.push(player.clone());
            }
            lineup[member] = entries.len() as u16 - 1;
            order[seat] = member as u8;
        }
        let seating = game.format().seatings.iter().position(|seating| *seating == order);
        if seating.is_none() {
            // No tournament seats them in this order. The first seating takes a lineup in its own order.
            lineup =
                lineup_of(order[..players.len()].iter().map(|&member| lineup[usize::from(member)].into()));
        }
        Self { game, conditions, entries, lineup, seating: seating.unwrap_or(0) }
    }

    /// Plays one game, and hands each line of its story to `tell`.
    pub fn narrate(&self, repetition: u64, tell: &mut dyn FnMut(&str)) -> Result<Exhibition, Stopped> {
        let contest = Contest::new(self.game, &self.entries, self.conditions);
        let series = self.series(repetition..repetition + 1);
        let mut narrator = Narrator {
            audience: Audience {
                names: self.seat_names(),
                confides: self.confided_seats(),
                needs_pictures: true,
            },
            job: Some(series.job(0)),
            counts: series.empty_sum(),
            series: &series,
            tell,
            default_story: Some(Vec::new()),
        };
        let played = contest.referee(self.entries.len()).play(Until::Over, &mut narrator);
        played.map_err(|halt| Stopped::new(halt, &contest))?;
        Ok(self.add_up(&[narrator.counts]))
    }

    /// Plays exactly `games` games, or as many as are over when `watcher` stops it.
    pub fn play(&self, games: u64, jobs: usize, watcher: Watcher<'_>) -> Result<Exhibition, Stopped> {
        let contest = Contest::new(self.game, &self.entries, self.conditions);
        let mut referees = Referees::new(&contest, jobs);
        let mut sums = Vec::new();
        let mut played = 0;
        while played < games {
            let end = games.min(played + (3 * played).clamp(1 << 10, 1 << 24));
            let mut go_on = |more| watcher(Progress::Playing(played + more, games));
            match referees.play(&self.series(played..end), &mut go_on) {
                Ok(more) => sums.extend(more),
                Err(Halt::Cancelled) if played > 0 => break,
                Err(halt) => return Err(Stopped::new(halt, &contest)),
            }
            played = end;
        }
        Ok(self.add_up(&sums))
    }

    /// The game that [`FixedSeats::narrate`] tells, for someone who wants to watch it in another way.
    pub fn one_game(&self, repetition: u64) -> (Contest<'_>, GameRef) {
        let contest = Contest::new(self.game, &self.entries, self.conditions);
        (contest, self.series(repetition..repetition + 1).job(0).game(0))
    }

    fn series(&self, repetitions: Range<u64>) -> Series<'_> {
        Series { format: self.game.format(), lineup: self.lineup, seating: self.seating, repetitions }
    }

    fn entry(&self, seat: usize) -> &Entry {
        let game = GameRef { repetition: 0, lineup: self.lineup, variant: 0, seating: self.seating };
        &self.entries[game.entry(self.game.format(), seat)]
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

    /// Names for the story. An entry that has several seats gets each one's number too.
    pub fn seat_names(&self) -> Vec<String> {
        let seats = 0..self.game.format().seats;
        let name = |seat| match seats.clone().filter(|&other| self.name(other) == self.name(seat)).count() {
            1 => self.name(seat).to_owned(),
            _ => format!("{} {seat}", self.name(seat)),
        };
        seats.clone().map(name).collect()
    }

    fn add_up(&self, sums: &[Counts]) -> Exhibition {
        let format = self.game.format();
        let games: u64 = sums.iter().map(|sum| sum.games).sum();
        let seats = (0..format.seats).map(|seat| {
            let counts = || sums.iter().map(|sum| &sum.seats[seat]);
            let wins: u64 = counts().map(|counts| counts.wins).sum();
            let squares: u64 = counts().map(|counts| counts.squares).sum();
            let first = counts().filter_map(|counts| counts.first_fault.clone()).min();
            SeatScore {
                name: self.name(seat).to_owned(),
                estimate: Estimate::of_games(games, wins, squares, format.scale()),
                faults: counts().map(|counts| counts.faults).sum(),
                first_fault: first.map(|(game, cause)| SeatFault { cause, game_id: game.id(format) }),
            }
        });
        Exhibition { games, seed: self.conditions.seed.to_string(), seats: seats.collect() }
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
    /// The sum of what its scores count as, and that of their squares.
    wins: u64,
    squares: u64,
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

    fn add(&self, sum: &mut Counts, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        sum.games += outcomes.len() as u64;
        for (seat, counts) in sum.seats.iter_mut().enumerate() {
            for count in (0..outcomes.len()).map(|game| outcomes.count(game, seat)) {
                counts.wins += count;
                counts.squares += outcomes.scale.product(count as i64, count as i64) as u64;
            }
        }
        for fault in faults {
            let counts = &mut sum.seats[fault.seat];
            let game = job.game(fault.game);
            counts.faults += 1;
            if counts.first_fault.as_ref().is_none_or(|(first, _)| game < *first) {
                counts.first_fault = Some((game, fault.describe()));
            }
        }
        outcomes.len() as u64
    }
}

/// Plays one game, and tells its story.
struct Narrator<'a> {
    audience: Audience,
    job: Option<Job>,
    series: &'a Series<'a>,
    counts: Counts,
    tell: &'a mut dyn FnMut(&str),
    /// What to tell at the end, unless the game turns out to have a story of its own.
    default_story: Option<Vec<String>>,
}

impl Narrator<'_> {
    fn say(&mut self, line: &str) {
        (self.tell)(line);
    }
}

impl AnyClient for Narrator<'_> {
    fn watches(&self) -> bool {
        true
    }

    fn wants_story(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        if let Some(lines) = self.default_story.take() {
            lines.iter().for_each(|line| self.say(line));
            self.say(&self.audience.tell_winners(outcomes.games[0].winners));
        }
        self.series.add(&mut self.counts, job, outcomes, faults);
    }

    fn game_begins(&mut self, _game: GameRef, state: &dyn AnyState) {
        state.introduce(&self.audience).iter().for_each(|line| self.say(line));
    }

    fn answered(&mut self, _game: GameRef, _state: &dyn AnyState, _call: usize, seat: usize, answer: &[u8]) {
        if let Some(lines) = &mut self.default_story {
            lines.extend(self.audience.tell_answer(seat, answer));
        }
    }

    fn stepped(&mut self, _game: GameRef, state: &dyn AnyState) {
        for line in state.tell(&self.audience) {
            self.default_story = None;
            self.say(&line);
        }
    }
}
