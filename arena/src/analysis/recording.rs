//! One game, step by step, for a page to show.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{Client, Fault, GameRef, Halt, Job, Referee};
use crate::games::{Audience, Game, Outcome, SeatSet};

/// A longer game, or a larger one, loses its middle.
const MOST_FRAMES: usize = 200;
const MOST_BYTES: usize = 150_000;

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
    /// About how much room it takes.
    pub(super) fn bytes(&self) -> usize {
        self.frames.iter().map(|(text, scene)| text.len() + scene.to_string().len()).sum()
    }
}

/// Plays one game again. `names` are all the stage's.
pub(super) fn record<G: Game>(
    game: &G,
    referee: &mut Referee<'_, G>,
    which: GameRef,
    names: &[&str],
) -> Result<Recording, Halt> {
    let GameRef { lineup, variant, repetition, seating } = which;
    let job = Job {
        lineup,
        variants: variant..variant + 1,
        repetitions: repetition..repetition + 1,
        seatings: seating..seating + 1,
    };
    let seats = game.format().seats;
    let audience = Audience {
        names: (0..seats).map(|seat| format!("{{{seat}}}")).collect(),
        confides: SeatSet::first(seats),
        needs_pictures: false,
    };
    let mut camera = Camera {
        game,
        audience,
        job: Some(job),
        events: Vec::new(),
        frames: Vec::new(),
        bytes: 0,
        skipped: 0,
    };
    referee.play(&mut camera)?;
    if let Some((text, _)) = camera.frames.last_mut().filter(|_| camera.skipped > 0) {
        *text = format!("{} steps later: {text}", camera.skipped + 1);
    }
    let id = which.id(game.format());
    Ok(Recording {
        names: id.entries.iter().map(|&entry| names[entry].to_owned()).collect(),
        id: id.to_string(),
        frames: camera.frames,
    })
}

struct Camera<'a, G: Game> {
    game: &'a G,
    audience: Audience,
    job: Option<Job>,
    events: Vec<G::Event>,
    frames: Vec<(String, Value)>,
    bytes: usize,
    skipped: usize,
}

impl<G: Game> Client<G> for Camera<'_, G> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: &[Outcome], _faults: &[Fault]) {}

    fn game_begins(&mut self, _game: GameRef, state: &G::State) {
        let opening = self.game.introduce(state, &self.audience).swap_remove(0);
        (self.frames, self.events) =
            (vec![(crate::text::printable(&opening, 300), self.game.scene(state, &[]))], Vec::new());
        (self.bytes, self.skipped) = (0, 0);
    }

    fn event(&mut self, _game: GameRef, event: G::Event) {
        self.events.push(event);
    }

    fn stepped(&mut self, _game: GameRef, state: &G::State) {
        let events = std::mem::take(&mut self.events);
        if events.is_empty() {
            return;
        }
        if self.frames.len() == MOST_FRAMES || self.bytes > MOST_BYTES {
            self.frames.pop();
            self.skipped += 1;
        }
        let lines: Vec<String> = events.iter().map(|event| self.game.tell(event, &self.audience)).collect();
        let (words, scene) =
            (lines.iter().flat_map(|line| line.split_whitespace()), self.game.scene(state, &events));
        self.bytes += scene.to_string().len();
        self.frames.push((words.collect::<Vec<_>>().join(" "), scene));
    }
}
