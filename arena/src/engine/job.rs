//! What a referee is asked to play, and what it gives back.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::games::{Format, Game, Info, MAX_SEATS, Options, Outcome, Question};
use crate::text::quoted;
use crate::worker::Cause;

/// Indices of entries, in a tournament in the order of their names. Places past the game's seats are zero.
pub type Lineup = [u16; MAX_SEATS];

/// Games of one lineup. They are numbered by variant, then repetition, then seating.
#[derive(Clone, Debug)]
pub struct Job {
    /// Who plays.
    pub lineup: Lineup,
    /// Indices into [`Format::variants`].
    pub variants: Range<usize>,
    /// Each repetition has its own luck.
    pub repetitions: Range<u64>,
    /// Indices into [`Format::seatings`].
    pub seatings: Range<usize>,
}

impl Job {
    /// Whole matches: every variant and every seating.
    pub fn matches(format: &Format, lineup: Lineup, repetitions: Range<u64>) -> Self {
        Self { lineup, variants: 0..format.variants.len(), repetitions, seatings: 0..format.seatings.len() }
    }

    /// How many repetitions it has.
    pub fn depth(&self) -> usize {
        (self.repetitions.end - self.repetitions.start) as usize
    }

    /// How many games it has.
    pub fn games(&self) -> usize {
        self.variants.len() * self.depth() * self.seatings.len()
    }

    /// One of its games.
    pub fn game(&self, index: usize) -> GameRef {
        let block = index / self.seatings.len();
        GameRef {
            repetition: self.repetitions.start + (block % self.depth()) as u64,
            lineup: self.lineup,
            variant: self.variants.start + block / self.depth(),
            seating: self.seatings.start + index % self.seatings.len(),
        }
    }
}

/// One game of a run. The order is the one in which examples are picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct GameRef {
    /// Which of the lineup's repetitions.
    pub repetition: u64,
    /// Who plays.
    pub lineup: Lineup,
    /// An index into [`Format::variants`].
    pub variant: usize,
    /// An index into [`Format::seatings`].
    pub seating: usize,
}

impl GameRef {
    /// The entry in a seat.
    pub fn entry(&self, format: &Format, seat: usize) -> usize {
        self.lineup[usize::from(format.seatings[self.seating][seat])].into()
    }

    /// A hash of the game and some words, which is the same on every machine.
    pub fn digest(&self, words: impl IntoIterator<Item = u64>) -> u64 {
        let own = self.lineup.map(u64::from).into_iter().chain([
            self.repetition,
            self.variant as u64,
            self.seating as u64,
        ]);
        own.chain(words).fold(0, |hash, word| plugin_api::Rng::new(hash ^ word).next_u64())
    }

    /// Its name for people.
    pub fn id(&self, format: &Format) -> GameId {
        let entries = (0..format.seats).map(|seat| self.entry(format, seat)).collect();
        GameId { variant: format.variants[self.variant].id(), entries, repetition: self.repetition }
    }
}

/// A game's name, such as `fixed-3.4-0-12.17`.
#[derive(Clone, Debug, PartialEq)]
pub struct GameId {
    /// The variant's id.
    pub variant: String,
    /// For each seat, the entry's place among all the run's entries, in the order of their names.
    pub entries: Vec<usize>,
    /// Which of the lineup's repetitions.
    pub repetition: u64,
}

impl GameId {
    /// Whether a run of this format, among so many entries, could have had this game.
    pub fn fits(&self, format: &Format, entries: usize) -> bool {
        let different: std::collections::BTreeSet<_> =
            self.entries.iter().filter(|&&entry| entry < entries).collect();
        let is_seated = self.entries.len() == format.seats && different.len() == format.seats;
        is_seated && format.variants.iter().any(|variant| variant.id() == self.variant)
    }

    /// A run's options, narrowed to this game's variant.
    pub fn options(&self, game: &Info, run: &Options) -> Options {
        let own = game
            .facets
            .iter()
            .zip(self.variant.split('-'))
            .map(|(facet, value)| (facet.to_string(), value.to_owned()));
        run.clone().into_iter().chain(own).collect()
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.entries.iter().map(usize::to_string).collect();
        write!(f, "{}.{}.{}", self.variant, entries.join("-"), self.repetition)
    }
}

impl FromStr for GameId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let [variant, entries, repetition] = text.trim().split('.').collect::<Vec<_>>()[..] else {
                return None;
            };
            let entries = entries.split('-').map(|entry| entry.parse().ok()).collect::<Option<_>>()?;
            let repetition = repetition.parse().ok().filter(|&repetition| repetition < 1 << 52)?;
            Some(Self { variant: variant.to_owned(), entries, repetition })
        };
        parse().ok_or_else(|| format!("{} is no game id; copy it whole from the run's report", quoted(text)))
    }
}

/// A seat failed in one game of a job.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The game's number in its job.
    pub game: usize,
    /// Who failed.
    pub seat: usize,
    /// How.
    pub cause: Cause,
    /// Where, as in `in shoot`.
    pub place: String,
    /// At which step of the game.
    pub(super) step: u16,
}

impl Fault {
    /// The cause and the place, in one clause.
    pub fn describe(&self) -> String {
        self.cause.describe(&self.place)
    }
}

/// Gives a referee its work, and takes the results.
pub trait Client<G: Game> {
    /// Whether to call the methods that follow a game step by step.
    fn watches(&self) -> bool {
        false
    }

    /// The next job. It must have a game.
    fn next_job(&mut self) -> Option<Job>;

    /// All of a job's games are over. A seat has at most one fault in a game, and then isn't a winner.
    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]);

    /// An entry's [`Game::effort`] in one game.
    fn spent(&mut self, _entry: usize, _effort: [u64; 2]) {}

    /// A game starts. After a crash, those that weren't over start again.
    fn game_begins(&mut self, _game: GameRef, _state: &G::State) {}

    /// A seat has answered a call, about this state.
    fn answered(&mut self, _game: GameRef, _state: &G::State, _call: usize, _seat: usize, _answer: &[u8]) {}

    /// A step is over, and its events have been told.
    fn stepped(&mut self, _game: GameRef, _state: &G::State) {}

    /// The entry whose answers go through [`Client::overrule`], if any.
    fn overruled(&self) -> Option<usize> {
        None
    }

    /// May change an answer, in one of a job's games, before the game takes it.
    fn overrule(&mut self, _job: &Job, _game: usize, _question: Question<'_>, _answer: &mut [u8]) {}

    /// Something happened in a game.
    fn event(&mut self, _game: GameRef, _event: G::Event) {}
}
