//! What `marks` is asked to do. It is plain data.

use std::path::PathBuf;

use crate::actions::past_run::PastRun;
use crate::store::checkpoint::RosterFile;

pub(crate) struct Request {
    /// Its `files` is the class folder, which may have work that came after the run.
    pub run: PastRun,
    pub roster: RosterFile,
    pub rubric: PathBuf,
    /// The beginning of the name of the roster's column to fill.
    pub column: Option<String>,
    /// The logins of further students who get no mark.
    pub disqualify: Vec<String>,
    /// Why entries are disqualified, each as `NAME=TEXT`.
    pub reasons: Vec<String>,
    pub out: Option<PathBuf>,
    pub feedback: Option<PathBuf>,
}
