//! Handing in through a course platform or the class server: `ledger.json` says who handed in each file of a class
//! folder, and when. It reads that file.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::accounts::{TrustedFile, open_if_trusted};
use super::record::Delivery;
use crate::classroom::class_record::Upload;
use crate::classroom::layout::LEDGER_FILE;
use crate::classroom::login::Login;
use crate::store::read::parse_as;
use crate::text::{decoded, io_reason, shown};

pub(crate) const LEDGER_FORMAT: u32 = 1;
/// The ledger of the largest roster has a tenth of this.
const MAX_BYTES: u64 = 128 << 20;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    pub format: u32,
    /// By login, and then from the oldest to the newest. `collect` never removes a line.
    pub files: Vec<Line>,
    /// What `--assign` has said: a path in the download, and whose it is.
    #[serde(default)]
    pub assigned: BTreeMap<String, Login>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    /// Its name in the class folder.
    pub file: String,
    #[serde(flatten)]
    pub content: Content,
    #[serde(flatten)]
    pub upload: Upload,
    /// Its path in the download, or `server/` and the id on its receipt.
    pub from: String,
    /// A number that is higher for each later upload, if the platform gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<u64>,
    /// Whether a newer upload has taken its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub replaced: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Content {
    /// The line counts only for a file with this hash.
    Sha256(String),
    /// Why what the student handed in can't play. It isn't in the folder.
    Problem(String),
}

impl Line {
    /// `None` for an upload that can't play.
    pub fn sha256(&self) -> Option<&String> {
        match &self.content {
            Content::Sha256(hash) => Some(hash),
            Content::Problem(_) => None,
        }
    }
}

impl Ledger {
    /// `None` if the folder has none that its owner or the user wrote. An error has the cause and the fix.
    pub fn open(folder: &Path) -> Result<Option<Self>, String> {
        let path = folder.join(LEDGER_FILE);
        let fix = "without it nobody knows whose the files are, so put it back, or collect into a new folder";
        let unreadable = |error| format!("can't read {} ({}); {fix}", shown(&path), io_reason(&error));
        let TrustedFile::Open(file) = open_if_trusted(&path).map_err(unreadable)? else { return Ok(None) };
        let mut bytes = Vec::new();
        file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
        let ledger: Self = parse_as(&path, &decoded(&bytes), LEDGER_FORMAT, fix).map_err(|error| error.0)?;
        // A line's name is joined to the folder's path.
        match ledger.files.iter().find(|line| line.file.contains('/') || line.file.starts_with('.')) {
            Some(line) => {
                Err(format!("{} names {}, which is no file of its folder; {fix}", shown(&path), line.file))
            }
            None => Ok(Some(ledger)),
        }
    }

    /// Each line whose file has since been assigned to another student, with that student.
    pub fn reassigned(&self) -> Vec<(&Line, &Login)> {
        let current: HashMap<&str, &Line> =
            self.files.iter().filter(|line| !line.replaced).map(|line| (&*line.from, line)).collect();
        let with_new_owner = |old: &'_ Line| {
            let new = current.get(&*old.from).filter(|new| new.content == old.content)?;
            Some(&new.upload.login).filter(|&login| *login != old.upload.login)
        };
        self.files
            .iter()
            .filter(|line| line.replaced)
            .filter_map(|old| Some((old, with_new_owner(old)?)))
            .collect()
    }
}

impl Upload {
    /// The file's own owner and ctime are those of whoever collected it, and say nothing.
    pub(super) fn delivery(&self) -> Delivery {
        let arrived = self.time.map_or(SystemTime::UNIX_EPOCH, SystemTime::from);
        Delivery { login: self.login.to_string(), arrived, is_trusted: false }
    }
}
