//! What a referee is asked to play, how one game of it is named, and the faults that come back. It is plain data.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::games::{Format, Info, MAX_SEATS, Options};
use crate::text::quoted;
use crate::worker::Cause;

/// The indices of the entries that meet, which a tournament keeps in the order of their names. Places past the
/// game's seats are zero.
pub type Lineup = [u16; MAX_SEATS];

/// The lineup of these entries, in this order.
pub(crate) fn lineup_of(entries: impl IntoIterator<Item = usize>) -> Lineup {
    let mut entries = entries.into_iter();
    std::array::from_fn(|_| entries.next().unwrap_or(0) as u16)
}

/// Games of one lineup. They are numbered by variant, then repetition, then seating.
#[derive(Clone, Debug)]
pub struct Job {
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
    #[inline]
    pub fn matches(format: &Format, lineup: Lineup, repetitions: Range<u64>) -> Self {
        Self { lineup, variants: 0..format.variants.len(), repetitions, seatings: 0..format.seatings.len() }
    }

    /// A job of one game.
    pub(crate) fn single(game: GameRef) -> Self {
        Self {
            lineup: game.lineup,
            variants: game.variant..game.variant + 1,
            repetitions: game.repetition..game.repetition + 1,
            seatings: game.seating..game.seating + 1,
        }
    }

    /// How many repetitions it has.
    #[inline]
    pub fn depth(&self) -> usize {
        (self.repetitions.end - self.repetitions.start) as usize
    }

    #[inline]
    pub fn games(&self) -> usize {
        self.variants.len() * self.depth() * self.seatings.len()
    }

    /// The game with this number.
    #[inline]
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

/// One game of a run. Where one game must serve as an example of many, the least by this type's order is picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct GameRef {
    pub repetition: u64,
    pub lineup: Lineup,
    /// An index into [`Format::variants`].
    pub variant: usize,
    /// An index into [`Format::seatings`].
    pub seating: usize,
}

impl GameRef {
    /// The index of the entry in a seat.
    #[inline]
    pub fn entry(&self, format: &Format, seat: usize) -> usize {
        self.lineup[usize::from(format.seatings[self.seating][seat])].into()
    }

    /// A hash of the game and some words, which is the same on every machine.
    pub fn digest(&self, words: impl IntoIterator<Item = u64>) -> u64 {
        let mut hash = 0;
        let mut add = |word: u64| hash = plugin_api::Rng::new(hash ^ word).next_u64();
        for &entry in &self.lineup {
            add(entry.into());
        }
        add(self.repetition);
        add(self.variant as u64);
        add(self.seating as u64);
        for word in words {
            add(word);
        }
        hash
    }

    pub fn id(&self, format: &Format) -> GameId {
        let entries = (0..format.seats).map(|seat| self.entry(format, seat)).collect();
        GameId { variant: format.variants[self.variant].id(), entries, repetition: self.repetition }
    }
}

/// A game's name, such as `fixed-3.4-0-12.17`.
#[derive(Clone, Debug, PartialEq)]
pub struct GameId {
    pub variant: String,
    /// For each seat, the entry's place among all the run's entries, in the order of their names.
    pub entries: Vec<usize>,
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
    pub seat: usize,
    pub cause: Cause,
    /// Where, as in `in shoot`.
    pub place: String,
    pub(super) step: u16,
}

impl Fault {
    /// The cause and the place, in one clause.
    pub fn describe(&self) -> String {
        self.cause.describe(&self.place)
    }
}
