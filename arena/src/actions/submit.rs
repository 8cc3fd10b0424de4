//! Hands an entry in to its class, or takes it back. It builds and checks the entry, reads the clock, and writes to
//! the class folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::check::{Findings, check};
use super::lookup::{Finder, Found, open_class};
use super::{Error, Frontend, Result};
use crate::classroom::deadline::Deadline;
use crate::classroom::settings::values::Openness;
use crate::classroom::settings::{Settings, value};
use crate::entries::digest;
use crate::project::{
    Project, Receipt, SubmissionFolder, bytes_to_hand_in, hand_in_source_file, submitted_name,
};
use crate::runtimes;
use crate::text::shown;

pub(crate) struct Request {
    pub entry: OsString,
    /// By default, the one that the project remembers.
    pub class: Option<PathBuf>,
    /// Whether it is for practice only, which has no deadline.
    pub sparring: bool,
    /// Its name after the login, if that isn't the entry's own.
    pub name: Option<String>,
    /// Whether the author was given longer than the class's deadline.
    pub may_be_late: bool,
}

pub(crate) struct Submitted {
    pub receipt: Receipt,
    pub author: String,
    pub hash: String,
    pub is_closed: bool,
    /// Whether its file gives its source away.
    pub shows_source: bool,
    /// The class's deadline, if it has passed.
    pub missed: Option<Deadline>,
    /// Whether the project's source reached the drop box. The receipt holds even if that failed.
    pub has_source: Result<bool>,
}

/// A request whose class has been found.
pub(crate) struct HandIn {
    request: Request,
    class: PathBuf,
    settings: Settings,
    finder: Finder,
}

impl HandIn {
    pub fn open(request: Request, frontend: &dyn Frontend) -> Result<Self> {
        let mut settings = Settings::default();
        let words = std::slice::from_ref(&request.entry);
        let class = open_class(request.class.clone(), words, &mut settings, frontend)?.ok_or_else(|| {
            Error::Usage("there is no class folder to submit to; name it: arena submit ENTRY DIR".into())
        })?;
        let finder = Finder::new([class.clone()], &settings)?;
        Ok(Self { request, class, settings, finder })
    }

    fn folder(&self) -> SubmissionFolder<'_> {
        SubmissionFolder { class: &self.class, sparring: self.request.sparring }
    }

    /// Fails after the deadline, unless `may_be_late`. It returns the deadline, if that has passed.
    fn check_deadline(&self, may_be_late: bool) -> Result<Option<Deadline>> {
        let deadline = value(&self.settings.deadline)?.flatten().filter(|_| !self.request.sparring);
        match deadline.filter(|deadline| deadline.is_before(jiff::Timestamp::now())) {
            Some(deadline) if !may_be_late => Err(Error::Failed(format!(
                "the deadline was {deadline}, so your files stay as they are; if you were given longer, submit with --late"
            ))),
            passed => Ok(passed),
        }
    }

    pub fn check(&mut self, frontend: &dyn Frontend) -> Result<Findings> {
        self.check_deadline(self.request.may_be_late)?;
        frontend.note(self.settings.file_note().as_slice());
        check(&self.request.entry, &mut self.finder, self.settings.clone(), frontend)
    }

    /// Puts the entry in the class folder, if its check passed.
    pub fn submit(&self, findings: Findings) -> Result<Submitted> {
        let entry = findings
            .passed
            .ok_or_else(|| Error::Failed("nothing was submitted; fix the fault above".into()))?;
        let file = entry.file().ok_or_else(|| {
            Error::Usage(format!(
                "{} is a built-in; submit a project or a {}",
                entry.name,
                runtimes::extensions()
            ))
        })?;
        let name = self.request.name.as_ref().unwrap_or(&entry.name);
        // The build and the check may have run past the deadline.
        let missed = self.check_deadline(self.request.may_be_late)?;
        if missed.is_some() && !self.folder().find(Some(&entry.author), name).is_empty() {
            let problem = "a late file mustn't replace your earlier one; give it another name with --name";
            return Err(Error::Failed(problem.into()));
        }
        let project = Project::open(&file.path)?;
        let bytes = bytes_to_hand_in(file)?;
        let (hash, shows_source) = (digest(&bytes), runtimes::of_bytes(&bytes).shows_source);
        let is_closed = !self.request.sparring
            && value(&self.settings.entries)?.map_or(shows_source, |chosen| chosen == Openness::Closed);
        let receipt = self.folder().put(&bytes, &entry.author, name, is_closed)?;
        // Only a file that got in has its source kept.
        let name = submitted_name(&self.folder().filed_under(&entry.author), name);
        let has_source = match project {
            _ if self.request.sparring => Ok(false),
            Some(project) => project.hand_in_source(&self.class, &name, &hash),
            None if runtimes::is_source(&shown(&file.path)) => {
                hand_in_source_file(&file.path, &self.class, &name, &hash)
            }
            None => Ok(false),
        };
        let (author, has_source) = (entry.author.clone(), has_source.map_err(Error::from));
        Ok(Submitted { receipt, author, hash, is_closed, shows_source, missed, has_source })
    }

    /// Removes the entry and its sparring copy, or with `sparring` only that copy, and returns the files. Being given
    /// longer doesn't allow this after the deadline.
    pub fn withdraw(&mut self) -> Result<Vec<PathBuf>> {
        self.check_deadline(false)?;
        let word = &self.request.entry;
        let project = Project::open(Path::new(word))?;
        let (author, own_name) = match self.finder.plugin(word) {
            Ok(Found::Plugin(entry)) => (Some(entry.author), entry.name),
            // A project that doesn't build can still be withdrawn, by its name and its owner.
            _ => (None, project.map_or_else(|| shown(word), |project| project.name)),
        };
        let name = self.request.name.as_ref().unwrap_or(&own_name);
        let folder = self.folder();
        let mut removed = SubmissionFolder { sparring: true, ..folder }.withdraw(author.as_deref(), name)?;
        if !folder.sparring {
            removed.extend(folder.withdraw(author.as_deref(), name)?);
        }
        if removed.is_empty() {
            let place = shown(folder.folder());
            return Err(Error::Failed(format!(
                "you have no {name} in {place}; arena list shows what is there"
            )));
        }
        Ok(removed)
    }
}
