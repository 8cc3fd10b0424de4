//! What `arena list` prints: a folder's entries, and the files that are left out.
//! It looks up who handed each file in, and the local time zone.

use serde::Serialize;

use super::table::{STRONG, clipped, headed, styled};
use super::{csv, notes};
use crate::classroom::owners::Owners;
use crate::classroom::submission::Submission;
use crate::entries::{Entrants, Entry, LeftOut, timestamp};
use crate::games::Info;
use crate::text::counted;

#[derive(Serialize)]
pub struct Listing {
    game: &'static str,
    entries: Vec<Listed>,
    copies: Vec<Vec<String>>,
    left_out: Vec<LeftOut>,
}

/// An entry, and where it came from. A built-in has no file.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub name: String,
    /// The author that it declares.
    pub author: String,
    pub file: Option<String>,
    /// Who handed its file in.
    pub owner: Option<String>,
    /// When its file was handed in.
    pub arrived: Option<jiff::Timestamp>,
    pub sha256: Option<String>,
    /// Whether it was built without optimisation.
    pub debug: bool,
}

impl From<&Entry> for Listed {
    fn from(entry: &Entry) -> Self {
        let file = entry.file();
        let delivery = file.map(|file| Submission::of(file).delivery);
        Self {
            name: entry.name.clone(),
            author: entry.author.clone(),
            file: file.map(|file| file.label.clone()),
            owner: delivery.as_ref().map(|delivery| delivery.login.clone()),
            arrived: delivery.map(|delivery| timestamp(delivery.arrived)),
            sha256: file.map(|file| file.hash.clone()),
            debug: file.is_some_and(|file| file.debug),
        }
    }
}

/// As in `2027-03-01 17:05:09 CET`, in the local zone.
pub fn local_time(time: jiff::Timestamp) -> String {
    time.to_zoned(jiff::tz::TimeZone::system()).strftime("%F %T %Z").to_string()
}

impl Listing {
    /// It leaves out the built-ins that would take empty seats.
    pub fn new(game: &Info, entrants: Entrants) -> Self {
        Self {
            game: game.name,
            entries: entrants.without_fillers().map(Listed::from).collect(),
            copies: entrants.copies(),
            left_out: entrants.left_out,
        }
    }

    /// Takes who handed in each file, and when, from what the run has read. A collected file doesn't show that itself.
    pub(crate) fn with_owners(mut self, owners: &Owners<'_>) -> Self {
        for entry in &mut self.entries {
            if let Some((origin, _)) = entry.file.as_ref().and_then(|file| owners.find(file, None)) {
                entry.owner = Some(origin.owner.clone());
                entry.arrived = origin.arrival();
            }
        }
        self
    }

    pub fn table(&self, game: &Info) -> Vec<String> {
        let heading = format!("{}: {}", game.title, counted(self.entries.len() as u64, "entry", "entries"));
        let rows = self.entries.iter().map(|entry| {
            vec![
                clipped(&entry.name, 36),
                clipped(&entry.author, 24),
                entry.owner.clone().unwrap_or_default(),
                clipped(entry.file.as_deref().unwrap_or("(built in)"), 40),
                entry.arrived.map(local_time).unwrap_or_default(),
                entry.sha256.iter().flat_map(|hash| hash.chars().take(12)).collect(),
                if entry.debug { "debug build" } else { "" }.to_owned(),
            ]
        });
        let mut lines = vec![styled(STRONG, &heading)];
        if !self.entries.is_empty() {
            lines.push(String::new());
            lines.extend(headed("<", &["entry", "author", "owner", "file", "arrived", "sha256", ""], rows));
        }
        let notes: Vec<_> =
            notes::on_copies(&self.copies).chain(notes::on_left_out(&self.left_out, usize::MAX)).collect();
        lines.extend((!notes.is_empty()).then(String::new).into_iter().chain(notes));
        lines
    }

    /// A row for each entry, and then one for each file that is left out.
    pub fn sheet(&self) -> Vec<u8> {
        let entries = self.entries.iter().cloned().map(|entry| {
            let arrived = entry.arrived.map(|time| time.to_string());
            let cells =
                [entry.file, Some(entry.name), Some(entry.author), entry.owner, arrived, entry.sha256, None];
            cells.map(Option::unwrap_or_default).to_vec()
        });
        let left_out = self
            .left_out
            .iter()
            .map(|out| [&out.file, "", "", "", "", "", &out.reason].map(String::from).to_vec());
        csv::sheet(
            &["file", "name", "author", "owner", "arrived", "sha256", "left_out"],
            entries.chain(left_out),
        )
    }
}
