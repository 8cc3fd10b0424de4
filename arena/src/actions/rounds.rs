//! Follows each student through several runs, such as a practice round and a final. It reads them, and writes a page.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::enrol::read_roster;
use super::past_run::write_page;
use super::{Frontend, Result};
use crate::analysis::details::Details;
use crate::analysis::sampling::Difference;
use crate::classroom::class_record::ClassRecord;
use crate::classroom::login::Login;
use crate::classroom::owners::Owners;
use crate::classroom::roster::Roster;
use crate::classroom::work::{ClassWork, StudentWork};
use crate::report::progress::{InRound, Progress, Round, StudentProgress};
use crate::store::checkpoint::RosterFile;
use crate::store::folder::{DETAILS_FILE, PROGRESS_FILE};
use crate::store::saved::Saved;
use crate::text::shown;
use crate::tournament::Estimate;

struct Run {
    saved: Saved,
    record: ClassRecord,
    details: Details,
}

/// `paths` are in the order of the rounds. The page goes to `out`, or else beside the last, and its path is returned.
pub(crate) fn report_progress(
    paths: &[PathBuf],
    roster: Option<&RosterFile>,
    out: Option<&Path>,
    frontend: &dyn Frontend,
) -> Result<(Progress, PathBuf)> {
    let roster = roster.map(|file| read_roster(file, frontend)).transpose()?;
    let runs: Vec<Run> = paths.iter().map(|path| Run::open(path)).collect::<Result<_>>()?;
    let classes: Vec<ClassWork<'_>> = runs.iter().map(|run| run.class(roster.as_ref())).collect();
    let people: Vec<(Login, String)> = match &roster {
        Some(roster) => {
            roster.students.iter().map(|student| (student.login.clone(), student.name.clone())).collect()
        }
        None => {
            let enrolled = runs.iter().flat_map(|run| &run.saved.run.enrolled).map(|login| Login::new(login));
            let with_work = classes.iter().flat_map(|class| class.students.keys().cloned());
            let logins: BTreeSet<Login> =
                enrolled.chain(with_work).filter(|login| !login.as_str().is_empty()).collect();
            logins.into_iter().map(|login| (login, String::new())).collect()
        }
    };
    let round = |((path, run), class): ((&PathBuf, &Run), &ClassWork<'_>)| Round {
        name: shown(path),
        game: run.saved.game.title,
        ranked: class.best_ranks.len(),
    };
    let progress = Progress {
        rounds: paths.iter().zip(&runs).zip(&classes).map(round).collect(),
        students: people.into_iter().map(|(login, name)| follow(login, name, &runs, &classes)).collect(),
    };
    let last = &runs.last().expect("there are several").saved.folder;
    let path = write_page(out.unwrap_or(last), PROGRESS_FILE, &progress.page())?;
    Ok((progress, path))
}

impl Run {
    fn open(path: &Path) -> Result<Self> {
        let saved = Saved::open_without_tallies(path)?.ranked()?.with_owners()?;
        Ok(Self {
            record: ClassRecord::of(&saved),
            details: saved.beside(DETAILS_FILE).unwrap_or_default(),
            saved,
        })
    }

    fn class(&self, roster: Option<&Roster>) -> ClassWork<'_> {
        let Self { saved: Saved { results, run, .. }, record, .. } = self;
        if roster.is_some() {
            return ClassWork::of_run(
                results,
                &Owners::decide(&run.files, &record.files, roster),
                record,
                roster,
            );
        }
        let enrolled: BTreeSet<Login> = run.enrolled.iter().map(|login| Login::new(login)).collect();
        let is_enrolled = |login: &Login| enrolled.is_empty() || enrolled.contains(login);
        ClassWork::new(results, &Owners::recorded(&run.files, record), record, &is_enrolled)
    }

    fn reference(&self, student: &StudentWork<'_>) -> Option<Estimate> {
        Some(self.details.entries.get(&student.work.ranked.first()?.0.name)?.panel?.estimate)
    }

    fn has_rules_of(&self, other: &Self) -> bool {
        let [own, theirs] =
            [self, other].map(|run| (&run.saved.results.game, &run.saved.results.settings.options));
        own == theirs
    }
}

fn follow(login: Login, name: String, runs: &[Run], classes: &[ClassWork<'_>]) -> StudentProgress {
    let nothing = StudentWork::default();
    let rounds =
        runs.iter().zip(classes).map(|(run, class)| (run, class.students.get(&login).unwrap_or(&nothing)));
    let mut ranked = rounds.clone().filter_map(|(run, student)| Some((run, student, student.rank? as i64)));
    let ends = ranked.next().zip(ranked.next_back());
    let gain = ends.and_then(|((first, before, _), (last, after, _))| {
        first
            .has_rules_of(last)
            .then_some(Difference::between(last.reference(after)?, first.reference(before)?))
    });
    let in_round = |((run, student), class): ((&Run, &StudentWork<'_>), &ClassWork<'_>)| InRound {
        status: student.status(),
        rank: student.rank,
        is_tied: student.rank.is_some()
            && class.students.values().filter(|other| other.rank == student.rank).count() > 1,
        score: student.work.ranked.first().map(|(standing, _)| standing.estimate.score),
        reference: run.reference(student).map(|estimate| estimate.score),
        scale: run.saved.results.scale(),
    };
    let rounds = rounds.zip(classes).map(in_round).collect();
    let scale = ends.map(|((first, ..), _)| first.saved.results.scale()).unwrap_or_default();
    StudentProgress {
        rounds,
        scale,
        ranks_gained: ends.map(|(first, last)| first.2 - last.2),
        gain,
        login,
        name,
    }
}
