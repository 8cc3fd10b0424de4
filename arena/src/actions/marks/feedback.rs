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
use crate::classroom::mark::Mark;
use crate::classroom::rubric::Rubric;
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::LeftOutKind;
use crate::report::page::{ClassAverages, Feedback, Replay, UnusedFile, unnamed_opponents};
use crate::text::{io_reason, shown};

/// A page lists no more of a student's files than this.
const MOST_FILES: usize = 10;

/// The game that an entry first forfeited, and one that it lost.
fn replays(run: &KeptRun<'_>, basis: Basis<'_>) -> (Option<(String, Option<Replay>)>, Option<Replay>) {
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
fn unused_files(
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

/// All that `marks` has found for one student.
pub(super) struct Outcome<'a> {
    pub name: &'a str,
    pub mark: &'a Mark,
    pub basis: Option<Basis<'a>>,
    /// Why the teacher has disqualified them.
    pub ban: Option<&'a str>,
    pub work: &'a StudentWork<'a>,
    pub late: &'a [LateWork],
}

/// The folder of pages.
pub(super) struct Pages<'a> {
    folder: &'a Path,
    names: HashSet<String>,
    run: &'a KeptRun<'a>,
    class: &'a ClassWork<'a>,
    total: f64,
    averages: ClassAverages,
    classmates_entries: Vec<&'a str>,
}

impl<'a> Pages<'a> {
    pub fn new(
        folder: &'a Path,
        run: &'a KeptRun<'a>,
        class: &'a ClassWork<'a>,
        rubric: &'a Rubric,
        is_enrolled: &dyn Fn(&Login) -> bool,
    ) -> Result<Self> {
        fs::create_dir_all(folder).map_err(|error| unwritable(folder, &error))?;
        let students = class.students.iter().filter(|(login, _)| is_enrolled(login));
        let entries: HashSet<&str> = students
            .flat_map(|(_, student)| &student.work.ranked)
            .map(|(standing, _)| &*standing.name)
            .collect();
        Ok(Self {
            folder,
            names: HashSet::new(),
            run,
            class,
            total: rubric.total(),
            averages: ClassAverages::new(run.saved.game, &run.saved.results, &run.details),
            classmates_entries: rubric
                .beats
                .iter()
                .map(|(name, _)| &**name)
                .filter(|name| entries.contains(name))
                .collect(),
        })
    }

    pub fn write(&mut self, Outcome { name, mark, basis, ban, work, late }: Outcome<'_>) -> Result {
        let (fault, lost) = basis.map(|basis| replays(self.run, basis)).unwrap_or_default();
        let ranked = match basis {
            Some(Basis::Ranked(standing)) => Some(standing),
            _ => None,
        };
        let page = Feedback {
            game: self.run.saved.game,
            scale: self.run.saved.results.scale(),
            name,
            mark,
            total: self.total,
            standing: basis.map(Basis::standing),
            varies: ranked.is_some_and(|own| self.run.saved.run.impure.contains(&own.name)),
            details: ranked.and_then(|own| self.run.details.entries.get(&own.name)),
            opponents: ranked.and_then(|own| unnamed_opponents(&self.run.saved.results, own)),
            averages: &self.averages,
            classmates_entries: &self.classmates_entries,
            ban,
            unused: if ban.is_some() { Vec::new() } else { unused_files(self.run, self.class, work, late) },
            fault,
            lost,
        };
        self.save(&mark.login, &page.render())
    }

    fn save(&mut self, login: &Login, page: &str) -> Result {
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
