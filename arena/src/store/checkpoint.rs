//! `checkpoint.json`: a run's progress, kept in its `--out` folder. It reads and writes that file, by the clock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::folder::OutFolder;
use super::read::{ReadError, parse, read_text};
use crate::entries::{Entry, Origin, digest};
use crate::text::shown;
use crate::tournament::{Checkpoint, Keeper, RESULTS_FORMAT};

/// It has the seed of a run that isn't over, so only the user can read it.
pub const CHECKPOINT_FILE: &str = "checkpoint.json";
const INTERVAL: Duration = Duration::from_secs(2);
/// The pause after a save is at least this many times as long as the save took.
const MIN_PAUSE_FACTOR: u32 = 20;
/// Begins the last field, which has the hash of all the text before it.
const HASH_FIELD: &str = r#","sha256":""#;

/// How a run was started.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Launch {
    /// The command, without its seed and its length.
    pub command: String,
    /// Its flags, by name.
    pub flags: BTreeMap<String, Vec<String>>,
    pub roster: Option<RosterFile>,
    /// Every file that was read.
    pub files: Vec<Origin>,
}

/// Where a roster is, and the names of two columns if the usual ones don't find them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RosterFile {
    /// An absolute path.
    pub path: PathBuf,
    /// The column of the students' accounts.
    pub login: Option<String>,
    /// The column of later deadlines, or `none`.
    pub deadline: Option<String>,
}

/// The contents of the file.
#[derive(Serialize, Deserialize)]
pub struct Stored<L = Launch, C = Checkpoint> {
    format: u32,
    pub launch: L,
    pub checkpoint: C,
    /// What the run knows of its class, which is none of this module's business.
    #[serde(default)]
    pub(crate) class: serde_json::Value,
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
        if !has_own_hash(&text) {
            return Err(ReadError(format!(
                "{} was changed after it was saved; put the original back, or leave out --resume to start again",
                shown(&file)
            )));
        }
        Ok(Some(stored))
    }
}

/// Adds its own hash to a JSON object, because an edited count would otherwise change the ranking unnoticed.
fn with_own_hash(object: &str) -> String {
    let fields = object.strip_suffix('}').expect("it is an object");
    format!("{fields}{HASH_FIELD}{}\"}}", digest(fields.as_bytes()))
}

fn has_own_hash(text: &str) -> bool {
    text.trim()
        .rsplit_once(HASH_FIELD)
        .is_some_and(|(fields, rest)| rest.strip_suffix("\"}") == Some(&digest(fields.as_bytes())))
}

/// Saves a run's progress every few seconds.
pub struct Saver<'a> {
    out: &'a OutFolder,
    launch: &'a Launch,
    class: serde_json::Value,
    resumed: Option<Checkpoint>,
    next_save: Option<Instant>,
    /// Is told of the first save that fails in mid-run. The games go on, since there may be room later.
    warn: Option<fn(&str)>,
}

impl<'a> Saver<'a> {
    /// `resumed` is the checkpoint to go on from.
    pub fn new(out: &'a OutFolder, launch: &'a Launch, resumed: Option<Checkpoint>, warn: fn(&str)) -> Self {
        Self { out, launch, class: Default::default(), resumed, next_save: None, warn: Some(warn) }
    }

    pub(crate) fn with_class(self, class: serde_json::Value) -> Self {
        Self { class, ..self }
    }
}

impl Keeper for Saver<'_> {
    fn resumed(&mut self) -> Option<Checkpoint> {
        self.resumed.take()
    }

    fn keep(&mut self, checkpoint: &Checkpoint, entries: &[Entry], is_milestone: bool) -> Result<(), String> {
        if !is_milestone && self.next_save.is_some_and(|next| Instant::now() < next) {
            return Ok(());
        }
        let kept = if is_milestone { self.out.keep(entries) } else { Ok(()) };
        let began = Instant::now();
        let stored =
            Stored { format: RESULTS_FORMAT, launch: self.launch, checkpoint, class: self.class.clone() };
        let text =
            serde_json::to_string(&stored).map_err(|_| "the path of --roster isn't UTF-8; rename it")?;
        let saved =
            kept.and_then(|()| self.out.replace_secret(CHECKPOINT_FILE, with_own_hash(&text).as_bytes()));
        let is_first = self.next_save.is_none();
        self.next_save = Some(Instant::now() + INTERVAL.max(MIN_PAUSE_FACTOR * began.elapsed()));
        match saved {
            Ok(()) => {}
            Err(error) if is_first => return Err(error.to_string()),
            Err(error) => self.warn.take().into_iter().for_each(|warn| warn(&error.to_string())),
        }
        Ok(())
    }
}
