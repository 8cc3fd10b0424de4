//! Gathers what one student's page shows, and writes the pages. It plays games again to record them.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::kept_run::KeptRun;
use super::late_files::LateWork;
use super::marker::Basis;
use crate::actions::{Error, Result};
use crate::analysis::latecomer::{Measured, own_conditions};
use crate::analysis::recording::{KeptGame, Recording};
use crate::classroom::late_record::LateEntry;
use crate::classroom::login::Login;
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::LeftOutKind;
use crate::report::page::{Replay, UnusedFile};
use crate::text::{io_reason, shown};

/// A page lists no more of a student's files than this.
const MOST_FILES: usize = 10;

/// The game that an entry first forfeited, and one that it lost.
pub(super) fn replays(
    run: &KeptRun<'_>,
    basis: Basis<'_>,
) -> (Option<(String, Option<Replay>)>, Option<Replay>) {
    match basis {
        Basis::Placed(entry, placement) => {
            let replay = |game: &KeptGame| of_latecomer(run, entry, game);
            let fault = placement.first_fault.as_ref().map(|(cause, game)| (cause.clone(), replay(game)));
            (fault, placement.lost.as_ref().and_then(replay))
        }
        Basis::Ranked(standing) => {
            let replay = |id: &String| {
                let stored = run.details.recordings.iter().find(|recording| recording.id == *id).cloned();
                let recording = stored.or_else(|| run.record(&run.kept_game(id)?, &run.conditions))?;
                let seat = recording.names.iter().position(|name| *name == standing.name)?;
                Some(Replay::new(recording, seat))
            };
            let faults = run.saved.results.faults.iter().find(|faults| faults.name == standing.name);
            let lost = run.details.entries.get(&standing.name).and_then(|details| details.lost.first());
            (faults.map(|faults| (faults.cause.clone(), replay(&faults.game_id))), lost.and_then(replay))
        }
    }
}

fn of_latecomer(run: &KeptRun<'_>, entry: &LateEntry, game: &KeptGame) -> Option<Replay> {
    let recording = run.record(game, &own_conditions(&run.conditions, entry.file.origin.sha256.as_ref()?))?;
    // It plays under a name that no entry of the run has.
    let seat = game.players.iter().position(|player| run.saved.results.index_of(&player.name).is_none())?;
    Some(Replay::new(recording, seat))
}

/// The student's files that the mark doesn't rest on because they didn't play, in words that name nobody else.
pub(super) fn unused_files(
    run: &KeptRun<'_>,
    class: &ClassWork<'_>,
    student: &StudentWork<'_>,
    late: &[LateWork],
) -> Vec<UnusedFile> {
    let since_the_run = late.iter().filter_map(|work| match work {
        LateWork::Unmarked { file, why, .. } => {
            Some(UnusedFile { file: file.clone(), why: why.clone(), replay: None })
        }
        LateWork::Flagged(_) => None,
        LateWork::Measured { entry, .. } => match &entry.measured {
            Measured::Placed(_) => None,
            Measured::LeftOut { reason, game, .. } => Some(UnusedFile {
                file: entry.file.origin.file.clone(),
                why: reason.clone(),
                replay: game.as_ref().and_then(|game| of_latecomer(run, entry, game)),
            }),
        },
    });
    let left_out =
        student.work.left_out.iter().filter(|(out, _)| late.is_empty() || out.kind != LeftOutKind::Late);
    let in_the_run = left_out.map(|(out, _)| {
        let replay = class.class.last_games.get(&out.file).and_then(|game| {
            let seat = game.players.iter().position(|player| player.file.as_ref() == Some(&out.file))?;
            let recording: Recording = run.record(game, &run.conditions)?;
            Some(Replay::new(recording, seat))
        });
        UnusedFile { file: out.file.clone(), why: class.reason_for_student(out), replay }
    });
    since_the_run.chain(in_the_run).take(MOST_FILES).collect()
}

/// The folder of pages.
pub(super) struct Pages<'a> {
    folder: &'a Path,
    names: HashSet<String>,
}

impl<'a> Pages<'a> {
    pub fn in_folder(folder: &'a Path) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        Ok(Self { folder, names: HashSet::new() })
    }

    pub fn write(&mut self, login: &Login, page: &str) -> Result {
        // Two logins can differ only in what a file's name can't hold.
        let name = login.for_file_name();
        let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}~{number}")));
        let name =
            names.find(|name| self.names.insert(name.clone())).expect("there is no end to the numbers");
        let path = self.folder.join(format!("{name}.html"));
        fs::write(&path, page).map_err(|error| unwritable(&path, &error))
    }
}

fn unwritable(path: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!(
        "can't write {} ({}); give --feedback another folder",
        shown(path),
        io_reason(error)
    ))
}
