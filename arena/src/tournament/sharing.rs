//! How a run shares its games among quick and slow entries, and the record of that. It is plain data.
//!
//! A *shared look* has two parts. The lineups of the quick entries are played as in any run, and a sample of the
//! lineups that have a slow entry is played beside them. Each score weighs the two as a whole pass would.

use serde::{Deserialize, Serialize};

use super::Results;
use crate::entries::Entry;

#[derive(Clone, Copy)]
pub(crate) enum Shares<'a> {
    /// All entries play equally often.
    Even,
    /// The same, unless some are slow. The intervals of the others then matter most, and the favourite's above all.
    ByTime { favourite: Option<&'a Entry> },
    /// As an earlier look shared them. The names may be of entries or of files.
    As { sharing: &'a Sharing, unmeasured: &'a [String] },
}

/// All that is needed, with the seed and the number of games, to play a shared look again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sharing {
    /// The names of the slow entries.
    pub slow: Vec<String>,
    /// The games that had one of them.
    pub slow_games: u64,
}

/// All of `results.json`.
#[derive(Serialize)]
pub(crate) struct ResultsFile<'a> {
    #[serde(flatten)]
    pub results: &'a Results,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sharing: Option<&'a Sharing>,
}
