//! What `collect` found, as it is shown to the teacher. It is plain data.

use serde::Serialize;

use super::update::Change;
use crate::classroom::login::Login;

/// What a class folder holds after a download was collected.
#[derive(Default, Serialize)]
pub(crate) struct Collected {
    /// Both are in the roster's order.
    pub matched: Vec<Matched>,
    pub missing: Vec<Person>,
    pub nobodys: Vec<Stray>,
    /// Whether the folder had been collected into before.
    #[serde(skip)]
    pub is_update: bool,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Person {
    pub login: Login,
    pub name: String,
}

#[derive(Serialize)]
pub(crate) struct Matched {
    #[serde(flatten)]
    pub person: Person,
    pub change: Change,
    pub files: Vec<CollectedFile>,
    /// How many of their files have given way to later uploads.
    pub replaced: usize,
}

#[derive(Serialize)]
pub(crate) struct CollectedFile {
    pub file: String,
    pub from: String,
    pub late: bool,
    /// Why it can't play, if that is known already. It is then not in the folder.
    pub problem: Option<String>,
}

/// A file or a folder that belongs to nobody.
#[derive(Serialize)]
pub(crate) struct Stray {
    pub name: String,
    pub reason: String,
}
