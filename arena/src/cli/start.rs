//! Where a tournament starts from: folders and entries, earlier results, or a checkpoint.

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::field::{self, Field};
use super::settings::Settings;
use super::{Failure, Result, console, publish};
use crate::entries::shown;
use crate::report::checkpoint::{CHECKPOINT_FILE, Launch, Stored};
use crate::report::command::CommandLine;
use crate::report::folder::RunRecord;
use crate::report::saved::Saved;
use crate::tournament::{Checkpoint, Goal, Results};

pub(super) struct Start {
    pub field: Field,
    pub launch: Launch,
    pub resumed: Option<Checkpoint>,
}

/// The goal that plays these results again.
pub(super) fn same_length(results: &Results) -> Goal {
    Goal { games: Some(results.sampling.games).filter(|&games| games > 0), ..Default::default() }
}

impl Start {
    pub fn find(matches: &ArgMatches) -> Result<Self> {
        let (mut settings, words) = (Settings::from_flags(matches), field::words(matches));
        let (out, like) = (matches.get_one::<PathBuf>("out"), matches.get_one::<PathBuf>("like"));
        let resuming = out.filter(|_| matches.get_flag("resume"));
        let stored = resuming.map(|out| Stored::open(out)).transpose()?.flatten();
        let mut roster = publish::roster_file(matches)?;
        if let Some(Stored { launch, checkpoint, .. }) = &stored {
            settings.inherit(&launch.flags);
            settings.inherit(&[("seed".to_owned(), vec![checkpoint.results.seed.clone()])].into());
            roster = roster.or(launch.roster.clone());
        }
        let command = CommandLine::default()
            .with(["--tournament"])
            .with(&words)
            .with(like.iter().flat_map(|like| ["--like".as_ref(), like.as_os_str()]));
        let command = settings.repeat_flags(command, &["seed", "games", "precision", "jobs"]);
        let command = roster.iter().fold(command, |command, roster| roster.added_to(command));
        let (mut command, flags) = (command.to_string(), settings.decisive_flags());

        let field = match (like, resuming, &stored) {
            (Some(like), ..) => {
                let saved = Saved::open(like)?;
                Field::recorded(&saved, same_length(&saved.results), &[], settings)?
            }
            _ if !words.is_empty() => Field::gather(words, settings)?,
            (None, Some(out), Some(Stored { launch, checkpoint, .. })) => {
                command.clone_from(&launch.command);
                let saved = Saved::new(
                    out,
                    checkpoint.results.clone(),
                    RunRecord { files: launch.files.clone(), ..Default::default() },
                )?;
                // The kept files are those that got in.
                ["exclude", "disqualify", "sparring", "max-per-author", "deadline"]
                    .into_iter()
                    .for_each(|name| settings.unset(name));
                Field::recorded(&saved, checkpoint.goal, &[], settings)?
            }
            _ => {
                return Err(Failure::Failed(format!(
                    "{} holds no run to resume; name the entries too, and it starts one",
                    shown(out.expect("clap requires it"))
                )));
            }
        };
        if let Some(out) = resuming.filter(|_| stored.is_none()) {
            console::aside([format!(
                "{} holds no run to resume, so this one starts from the beginning.",
                shown(out)
            )]);
        }
        let launch = Launch { command, flags, roster, files: field.pool.origins() };
        Ok(Self { field, launch, resumed: stored.map(|stored| stored.checkpoint) })
    }
}

/// A forgotten `--resume` mustn't cost the progress of a long run.
pub(super) fn set_aside_unfinished(out: &Path) {
    let aside = out.join("checkpoint.old.json");
    let (what, cure) = match Stored::open(out) {
        Ok(Some(stored)) if !stored.checkpoint.is_complete => (
            "an unfinished run was here, and its progress",
            format!("; to finish it, rename that to {CHECKPOINT_FILE} and give --resume"),
        ),
        Ok(_) => return,
        // A newer arena may still read it.
        Err(_) => ("a checkpoint that can't be used was here, and", String::new()),
    };
    if std::fs::rename(out.join(CHECKPOINT_FILE), &aside).is_ok() {
        console::warn(&format!("{what} is now in {}{cure}", shown(&aside)));
    }
}
