//! Why games gave no result: an entry's fault, or a trouble that is nobody's. It is plain data.

use std::io;

use crate::engine::{Contest, GameId, Halt, Verdict};
use crate::entries::{Entry, LeftOut, LeftOutKind};
use crate::linux::ulimit;

/// Why games that need all their entries have no result.
#[derive(Debug)]
pub(crate) enum Stopped {
    By(Box<Culprit>),
    Error(RunError),
}

impl Stopped {
    pub fn new(halt: Halt, contest: &Contest<'_>) -> Self {
        match halt {
            Halt::Verdict(verdict) => Self::By(Box::new(Culprit::in_contest(verdict, contest))),
            other => Self::Error(other.into()),
        }
    }
}

impl From<RunError> for Stopped {
    fn from(error: RunError) -> Self {
        Self::Error(error)
    }
}

/// An entry that failed to load or was disqualified.
#[derive(Clone, Debug)]
pub struct Culprit {
    pub entry: Entry,
    pub kind: LeftOutKind,
    pub reason: String,
    /// A game that shows it, and its players in seat order.
    pub game: Option<(GameId, Vec<Entry>)>,
}

impl Culprit {
    fn in_contest(Verdict { entry, kind, reason, game }: Verdict, contest: &Contest<'_>) -> Self {
        Self {
            entry: contest.entries[entry].clone(),
            kind,
            reason,
            game: game.map(|game| contest.identify(game)),
        }
    }
}

/// Why a run has no results.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// Nobody is left to play, and these files are why.
    #[error("no entry can play")]
    NoEntries(Vec<LeftOut>),
    /// No lineup is allowed.
    #[error("--separate-authors needs entries by at least {0} authors; leave it out, or add --sparring")]
    TooFewAuthors(usize),
    /// The watcher stopped it too soon.
    #[error("interrupted before the first round was over, so there are no standings")]
    Interrupted,
    /// It isn't the run that the checkpoint is of, and this is what differs.
    #[error(
        "can't resume, since {0}; give only --out and --resume to finish with the kept files and settings, or leave out --resume to start again"
    )]
    Changed(String),
    /// Its progress can't be saved.
    #[error("{0}")]
    Unsaved(String),
    /// The machine refused a worker or a thread, or keeps a worker from working.
    #[error("{}", ulimit::explain(.0))]
    System(#[from] io::Error),
}

impl RunError {
    /// For a failure that has no variant of its own. The message gives the cause and the cure.
    pub(crate) fn with_message(message: &str) -> Self {
        Self::System(ulimit::trouble(message.to_owned()))
    }
}

/// For a halt that names no entry. One that does has a [`Culprit`].
impl From<Halt> for RunError {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::System(error) => Self::System(error),
            Halt::Cancelled | Halt::Verdict(_) => Self::Interrupted,
        }
    }
}
