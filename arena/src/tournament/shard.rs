//! Names one of the parts of a run that different machines play. It is plain data.

use serde::{Deserialize, Serialize};

use crate::text::{quoted, whole_number};

pub(super) const MAX_SHARDS: u64 = 100_000;

/// One part of a run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// It counts from 1.
    pub number: u64,
    /// How many shards the run has.
    pub of: u64,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, of) = text
            .split_once('/')
            .ok_or_else(|| format!("{} is no shard; write the second of eight as 2/8", quoted(text)))?;
        let of = whole_number(of, 1..=MAX_SHARDS)?;
        Ok(Self { number: whole_number(number, 1..=of)?, of })
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
