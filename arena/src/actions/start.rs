//! Finds what a tournament starts from: folders and entries, earlier results, or a checkpoint.
//! It reads those from the disk, and builds projects.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::Deserialize;

use super::field::Field;
use super::{Error, Frontend, Result};
use crate::classroom::class_record::ClassRecord;
use crate::classroom::settings::Settings;
use crate::report::command::CommandLine;
use crate::store::checkpoint::{Launch, RosterFile, Stored};
use crate::store::run_record::RunRecord;
use crate::store::saved::Saved;
use crate::text::shown;
use crate::tournament::{Checkpoint, Goal, Results, Shard, Sharing};

pub(crate) struct Request {
    /// Folders and entries.
    pub places: Vec<OsString>,
    /// Results or a snapshot, whose entries, settings and seed are taken in place of those.
    pub like: Option<PathBuf>,
    pub settings: Settings,
    pub roster: Option<RosterFile>,
    /// Why entries are disqualified, each as `NAME=TEXT`.
    pub reasons: Vec<String>,
    /// The next three need it.
    pub out: Option<PathBuf>,
    pub resume: bool,
    pub snapshot: bool,
    pub shard: Option<Shard>,
    /// How an earlier look shared its games, and the files that it had no time for.
    pub sharing: Sharing,
    pub unmeasured: Vec<String>,
    /// Is told of the first checkpoint that can't be saved. The run goes on.
    pub on_failed_save: fn(&str),
}

pub(super) struct Start {
    pub field: Field,
    pub launch: Launch,
    /// What an earlier run of these entries recorded.
    pub class: ClassRecord,
    pub resumed: Option<Checkpoint>,
    pub sharing: Sharing,
}

/// The goal that plays these results again.
pub(super) fn same_length(results: &Results) -> Goal {
    Goal { games: Some(results.sampling.games).filter(|&games| games > 0), ..Default::default() }
}

impl Start {
    pub fn find(request: &Request, frontend: &dyn Frontend) -> Result<Self> {
        let mut settings = request.settings.clone();
        let mut roster = request.roster.clone();
        let resuming = request.out.as_ref().filter(|_| request.resume);
        let stored = resuming.map(|out| Stored::open(out)).transpose()?.flatten();
        if let Some(Stored { launch, checkpoint, .. }) = &stored {
            settings.inherit_flags(launch.flags.clone(), &checkpoint.results.seed);
            roster = roster.or(launch.roster.clone());
        }
        let command = CommandLine::default()
            .with(["--tournament"])
            .with(&request.places)
            .with(request.like.iter().flat_map(|like| ["--like".as_ref(), like.as_os_str()]))
            .with(settings.flags_to_repeat());
        let command = request.reasons.iter().fold(command, |command, reason| command.flag("reason", reason));
        let mut command = roster.iter().fold(command, |command, roster| roster.added_to(command)).to_string();
        let flags = settings.flags_to_store();

        let mut class = stored
            .iter()
            .flat_map(|stored| ClassRecord::deserialize(&stored.class))
            .next()
            .unwrap_or_default();
        let mut sharing = request.sharing.clone();
        let mut field = match (&request.like, resuming, &stored) {
            (Some(like), ..) => {
                let saved = Saved::open(like)?;
                class = ClassRecord::of(&saved);
                let has_own_length = settings.games.is_some() || settings.precision.is_some();
                if !has_own_length && request.shard.is_none() {
                    sharing = saved.sharing(like)?.unwrap_or_default();
                }
                Field::recorded(&saved, same_length(&saved.results), &[], settings)?
            }
            (None, Some(out), None) if request.places.is_empty() => {
                let problem = "holds no run to resume; name the entries too, and it starts one";
                return Err(Error::Failed(format!("{} {problem}", shown(out))));
            }
            (None, Some(out), Some(Stored { launch, checkpoint, .. })) if request.places.is_empty() => {
                command.clone_from(&launch.command);
                let record = RunRecord { files: launch.files.clone(), ..Default::default() };
                let saved = Saved::new(out, checkpoint.results.clone(), record)?;
                // The kept files are those that got in, so nothing must pick among them again.
                let settings = Settings {
                    exclude: None,
                    disqualify: None,
                    sparring: None,
                    max_per_author: None,
                    deadline: None,
                    ..settings
                };
                Field::recorded(&saved, checkpoint.goal, &[], settings)?
            }
            _ => Field::gather(request.places.clone(), settings, frontend)?,
        };
        if request.places.is_empty() {
            field.pool.remember_facts(class.files.clone());
        }
        if let Some(out) = resuming.filter(|_| stored.is_none()).map(shown) {
            frontend.note(&[format!("{out} holds no run to resume, so this one starts from the beginning.")]);
        }
        let launch = Launch { command, flags, roster, files: field.pool.origins() };
        Ok(Self { field, launch, class, sharing, resumed: stored.map(|stored| stored.checkpoint) })
    }
}
