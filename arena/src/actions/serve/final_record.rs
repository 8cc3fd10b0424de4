//! `server/final.json`: what the teacher last asked of the final run, and how far that has got. It is plain data.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::marking::StudentsMark;

pub(super) const FINAL_FILE: &str = "final.json";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    #[default]
    None,
    /// For the checks of what was handed in before it was asked for.
    Waiting,
    Running,
    Done,
    Failed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct FinalRun {
    pub state: Stage,
    pub asked: Timestamp,
    pub plays: bool,
    pub column: String,
    pub progress: Option<f64>,
    pub message: String,
    pub warnings: Vec<String>,
    /// The server's, when the last tournament that was played to its end began.
    pub fingerprint: Option<String>,
    pub total: Option<f64>,
    pub marks: Vec<StudentsMark>,
    #[serde(skip)]
    pub is_to_stop: bool,
}

impl FinalRun {
    pub fn is_under_way(&self) -> bool {
        [Stage::Waiting, Stage::Running].contains(&self.state)
    }
}
