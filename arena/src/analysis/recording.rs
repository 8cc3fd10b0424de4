//! Plays one game again, and records it step by step for a page to show. Its referee starts workers.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{
    AnyClient, AnyGame, AnyReferee, AnyState, Conditions, Contest, Fault, GameId, GameRef, Halt, Job, Until,
};
use crate::entries::Entry;
use crate::games::{Audience, Options, Outcomes, Purpose, SeatSet};
use crate::text::printable;
use crate::tournament::{EntryRecord, FixedSeats};
use crate::worker::Limits;

/// Of a longer game, or a larger one, only the first frames and the last are kept.
const MOST_FRAMES: usize = 200;
const MOST_BYTES: usize = 150_000;
/// A teacher's own game gets this many times as much, since its frames hold every view.
const ROOM_FOR_VIEWS: usize = 3;

/// How the games of release 1.0 tell a fault.
const FAULT_WORDS: [&str; 4] =
    ["it forfeits, and is out", "} is ejected for", "} fails, and is ejected", "A forfeit loses the game"];

/// A game that can be watched.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    /// As `arena replay` takes it.
    pub id: String,
    /// Its players' names, in seat order.
    pub names: Vec<String>,
    /// What happened in words, with `{0}` for the name in seat 0, and how things stood afterwards.
    pub frames: Vec<(String, Value)>,
}

impl Recording {
    /// Whether its words tell of a fault. Release 1.0 stored such a finale, and kept no other sign of that.
    pub(crate) fn tells_a_fault(&self) -> bool {
        self.frames.iter().any(|(text, _)| FAULT_WORDS.iter().any(|words| text.contains(words)))
    }

    /// About how much room it takes.
    pub(super) fn bytes(&self) -> usize {
        self.frames.iter().map(|(text, scene)| text.len() + scene.to_string().len()).sum()
    }
}

/// All that it takes to play one game again, from the files that a run has kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KeptGame {
    pub id: String,
    /// In seat order.
    pub players: Vec<EntryRecord>,
}

impl KeptGame {
    pub fn new(id: &GameId, players: &[Entry]) -> Self {
        let record = |entry: &Entry| EntryRecord {
            name: entry.name.clone(),
            file: entry.file().map(|file| file.label.clone()),
            sha256: entry.file().map(|file| file.hash.clone()),
            builtin: entry.shipped().filter(|_| entry.file().is_none()).map(|builtin| builtin.name.into()),
            ..Default::default()
        };
        Self { id: id.to_string(), players: players.iter().map(record).collect() }
    }
}

/// How a recorded game ended.
#[derive(Default)]
pub(crate) struct GameResult {
    pub winners: SeatSet,
    pub forfeits: Vec<usize>,
}

/// Records one game among `players`, who are in seat order, under `options` that leave a single variant. `None` if that
/// can't be done, which costs only a picture.
pub(crate) fn record_seated(
    game: &dyn AnyGame,
    options: &Options,
    conditions: &Conditions,
    players: &[Entry],
    repetition: u64,
) -> Option<(Recording, GameResult)> {
    let game =
        game.with_options(options, Purpose::Play).ok().filter(|game| game.format().seats == players.len())?;
    // The crash that is to be shown mustn't end the game before it is recorded.
    let limits = Limits { max_crashes: u64::MAX, ..conditions.limits };
    let conditions = Conditions { limits, ..conditions.clone() };
    let seats = FixedSeats::new(&*game, &conditions, players);
    let (contest, game) = seats.one_game(repetition);
    let mut referee = contest.referee(seats.entries.len());
    play_recorded(&contest, &mut *referee, game).ok()
}

/// Records a game that the whole class may see. `None` if it has a fault in it.
pub(super) fn record_if_clean(
    contest: &Contest<'_>,
    referee: &mut dyn AnyReferee,
    game: GameRef,
) -> Result<Option<Recording>, Halt> {
    let (recording, result) = play_recorded(contest, referee, game)?;
    Ok(result.forfeits.is_empty().then_some(recording))
}

fn play_recorded(
    contest: &Contest<'_>,
    referee: &mut dyn AnyReferee,
    game: GameRef,
) -> Result<(Recording, GameResult), Halt> {
    let mut recorder = Recorder::new(contest.game.format().seats, Job::single(game));
    recorder.room = contest.game.custom().map_or(1, |_| ROOM_FOR_VIEWS);
    referee.play(Until::Over, &mut recorder)?;
    let (id, players) = contest.identify(game);
    let names = players.into_iter().map(|player| player.name).collect();
    Ok((Recording { id: id.to_string(), names, frames: recorder.frames }, recorder.result))
}

struct Recorder {
    audience: Audience,
    job: Option<Job>,
    frames: Vec<(String, Value)>,
    /// The story of a game that has none of its own.
    answers: Vec<String>,
    /// How many times the usual limits it has.
    room: usize,
    bytes: usize,
    skipped: usize,
    result: GameResult,
}

impl Recorder {
    fn new(seats: usize, job: Job) -> Self {
        let audience = Audience {
            names: (0..seats).map(|seat| format!("{{{seat}}}")).collect(),
            confides: SeatSet::first(seats),
            needs_pictures: false,
        };
        Self {
            audience,
            job: Some(job),
            frames: Vec::new(),
            answers: Vec::new(),
            room: 1,
            bytes: 0,
            skipped: 0,
            result: GameResult::default(),
        }
    }

    fn note_answer(&mut self, seat: usize, answer: &[u8]) {
        if self.frames.len() == 1 {
            if self.answers.len() < MOST_FRAMES {
                self.answers.extend(self.audience.tell_answer(seat, answer));
            } else {
                self.skipped += 1;
            }
        }
    }
}

impl AnyClient for Recorder {
    fn watches(&self) -> bool {
        true
    }

    fn wants_story(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        let forfeits = faults.iter().map(|fault| fault.seat).collect();
        self.result = GameResult { winners: outcomes.games[0].winners, forfeits };
        // A game without a story has only its opening so far.
        if self.frames.len() == 1 {
            self.answers.push(self.audience.tell_winners(outcomes.games[0].winners));
            self.frames.extend(self.answers.drain(..).map(|line| (line, Value::Null)));
        }
        if let Some((text, _)) = self.frames.last_mut().filter(|_| self.skipped > 0) {
            *text = format!("{} steps later: {text}", self.skipped + 1);
        }
    }

    fn game_begins(&mut self, _game: GameRef, state: &dyn AnyState) {
        let opening = state.introduce(&self.audience).into_iter().next().unwrap_or_default();
        self.frames = vec![(printable(&opening, 300), state.scene())];
    }

    fn answered(&mut self, _game: GameRef, _state: &dyn AnyState, _call: usize, seat: usize, answer: &[u8]) {
        self.note_answer(seat, answer);
    }

    fn stepped(&mut self, _game: GameRef, state: &dyn AnyState) {
        let lines = state.tell(&self.audience);
        if lines.is_empty() {
            return;
        }
        if self.frames.len() == 1 {
            // The game has a story after all, so the answers that were left out don't count.
            self.skipped = 0;
        }
        if self.frames.len() == self.room * MOST_FRAMES || self.bytes > self.room * MOST_BYTES {
            self.frames.pop();
            self.skipped += 1;
        }
        let words: Vec<&str> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
        let scene = state.scene();
        self.bytes += scene.to_string().len();
        self.frames.push((words.join(" "), scene));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::Outcome;

    #[test]
    fn a_long_game_without_a_story_says_how_much_is_left_out() {
        let job = Job { lineup: Default::default(), variants: 0..1, repetitions: 0..1, seatings: 0..1 };
        let mut recorder = Recorder::new(2, job.clone());
        recorder.frames.push(Default::default());
        (0..MOST_FRAMES + 50).for_each(|turn| recorder.note_answer(turn % 2, &[0; 8]));
        recorder.job_done(&job, Outcomes::of_wins(&[Outcome { winners: SeatSet::only(1), ending: 0 }]), &[]);
        assert_eq!(recorder.frames.last().unwrap().0, "51 steps later: {1} wins.");
    }
}
