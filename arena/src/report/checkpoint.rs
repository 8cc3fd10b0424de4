//! `checkpoint.json`: a run's progress, kept in its `--out` folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::class_list::RosterFile;
use super::folder::OutFolder;
use super::saved::{ReadError, parse, read_text};
use crate::entries::{Entry, Origin, digest, shown};
use crate::tournament::{Checkpoint, Keeper, RESULTS_FORMAT};

/// It has the seed of a run that isn't over, so only the user can read it.
pub const CHECKPOINT_FILE: &str = "checkpoint.json";
const INTERVAL: Duration = Duration::from_secs(2);
/// Saving takes at most one part in this many of the time.
const COST: u32 = 20;
/// Begins the last field, which has the hash of all the text before it.
const SEAL: &str = r#","sha256":""#;

/// How a run was started.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The command, without its seed and its length.
    pub command: String,
    /// Its flags, by name.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Its `--roster`.
    pub roster: Option<RosterFile>,
    /// Every file that was read.
    pub files: Vec<Origin>,
}

/// The file.
#[derive(Serialize, Deserialize)]
pub struct Stored<L = Launch, C = Checkpoint> {
    format: u32,
    /// How the run was started.
    pub launch: L,
    /// How far it has got.
    pub checkpoint: C,
}

impl Stored {
    /// `None` if the folder has none.
    pub fn open(folder: &Path) -> Result<Option<Self>, ReadError> {
        let file = folder.join(CHECKPOINT_FILE);
        if !file.exists() {
            return Ok(None);
        }
        let text = read_text(&file)?;
        let stored = parse(&file, &text)?;
        if !is_sealed(&text) {
            return Err(ReadError(format!(
                "{} was changed after it was saved; put the original back, or leave out --resume to start again",
                shown(&file)
            )));
        }
        Ok(Some(stored))
    }
}

/// A JSON object with its own hash. A changed count looks like any other, and would bend the ranking unseen.
fn sealed(object: &str) -> String {
    let fields = object.strip_suffix('}').expect("it is an object");
    format!("{fields}{SEAL}{}\"}}", digest(fields.as_bytes()))
}

fn is_sealed(text: &str) -> bool {
    text.trim()
        .rsplit_once(SEAL)
        .is_some_and(|(fields, rest)| rest.strip_suffix("\"}") == Some(&digest(fields.as_bytes())))
}

/// Saves a run's progress every few seconds.
pub struct Saver<'a> {
    out: &'a OutFolder,
    launch: &'a Launch,
    resumed: Option<Checkpoint>,
    next: Option<Instant>,
    /// Is told of the first save that fails in mid-run. The games go on, since there may be room later.
    complain: Option<fn(&str)>,
}

impl<'a> Saver<'a> {
    /// `resumed` is the checkpoint to go on from.
    pub fn new(
        out: &'a OutFolder,
        launch: &'a Launch,
        resumed: Option<Checkpoint>,
        complain: fn(&str),
    ) -> Self {
        Self { out, launch, resumed, next: None, complain: Some(complain) }
    }
}

impl Keeper for Saver<'_> {
    fn resumed(&mut self) -> Option<Checkpoint> {
        self.resumed.take()
    }

    fn keep(&mut self, checkpoint: &Checkpoint, entries: &[Entry], is_milestone: bool) -> Result<(), String> {
        if !is_milestone && self.next.is_some_and(|next| Instant::now() < next) {
            return Ok(());
        }
        let kept = if is_milestone { self.out.keep(entries) } else { Ok(()) };
        let (began, stored) =
            (Instant::now(), Stored { format: RESULTS_FORMAT, launch: self.launch, checkpoint });
        let text =
            serde_json::to_string(&stored).map_err(|_| "the path of --roster isn't UTF-8; rename it")?;
        let saved = kept.and_then(|()| self.out.replace_secret(CHECKPOINT_FILE, sealed(&text).as_bytes()));
        match (saved, self.next.replace(Instant::now() + INTERVAL.max(COST * began.elapsed()))) {
            (Ok(()), _) => {}
            (Err(error), None) => return Err(error.to_string()),
            (Err(error), Some(_)) => {
                self.complain.take().into_iter().for_each(|complain| complain(&error.to_string()))
            }
        }
        Ok(())
    }
}
