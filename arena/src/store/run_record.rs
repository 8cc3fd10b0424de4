//! `run.json`: the facts that vary between two runs with the same results, such as the time and the machine.
//! Making one reads the clock and the kernel's version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::entries::Origin;
use crate::linux::confine::Layers;
use crate::tournament::{Ending, Results, Run};
use crate::worker::Isolation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// The arena's version.
    pub arena: String,
    /// The command that gives the same results again.
    pub command: String,
    pub finished: jiff::Timestamp,
    pub seconds: f64,
    pub ending: Ending,
    /// The number of referee threads.
    pub jobs: usize,
    /// The kernel and the processor's family.
    pub machine: String,
    /// The layers of confinement, or none under `--in-process`.
    pub confinement: Option<Layers>,
    /// The entries that answer differently in the same game.
    pub impure: Vec<String>,
    /// In the order of their names.
    pub entries: Vec<EntryRun>,
    /// Every file that was read, whether or not it played.
    pub files: Vec<Origin>,
    /// The roster's logins.
    pub enrolled: Vec<String>,
    /// By a disqualified file's name: the command that shows why.
    pub culprits: BTreeMap<String, String>,
    /// The hashes of the files beside this one that can't be made from the results alone.
    pub written: BTreeMap<String, String>,
}

/// What one entry used and printed in a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryRun {
    pub name: String,
    /// The calls that its workers answered.
    pub calls: u64,
    /// The time that those took, running or blocked.
    pub seconds: f64,
    /// The first few KiB that it printed.
    pub printed: Vec<String>,
}

impl RunRecord {
    /// For a run that has just ended.
    pub fn new(run: &Run, command: String, files: Vec<Origin>, jobs: usize, isolation: &Isolation) -> Self {
        let kernel = rustix::system::uname();
        let entries = run.entries.iter().zip(&run.usage).map(|(entry, usage)| EntryRun {
            name: entry.name.clone(),
            calls: usage.calls,
            seconds: usage.seconds,
            printed: entry.prints.lines(),
        });
        Self {
            arena: env!("CARGO_PKG_VERSION").to_owned(),
            command,
            finished: jiff::Timestamp::now(),
            seconds: run.time.as_secs_f64(),
            ending: run.ending,
            jobs,
            machine: format!("Linux {} on {}", kernel.release().to_string_lossy(), std::env::consts::ARCH),
            confinement: match isolation {
                Isolation::InProcess => None,
                Isolation::Workers { layers, .. } => Some(*layers),
            },
            impure: run.impure.clone(),
            entries: entries.collect(),
            files,
            ..Default::default()
        }
    }

    /// Where the file with this name and, if one is known, this hash came from.
    pub fn origin(&self, file: Option<&str>, hash: Option<&str>) -> Option<&Origin> {
        self.files.iter().find(|origin| file.is_some_and(|file| origin.is(file, hash)))
    }

    /// Where the entry that has this name in `results` came from.
    pub(crate) fn origin_of(&self, results: &Results, name: &str) -> Option<&Origin> {
        let entry = &results.entries[results.index_of(name)?];
        self.origin(entry.file.as_deref(), entry.sha256.as_deref())
    }
}
