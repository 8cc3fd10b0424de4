//! The class server's leaderboard: whose each row is, and what students and the teacher see of it. It is pure.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::standings::Standings;
use super::terms::Terms;
use crate::classroom::admission::BY_THE_TEACHER;
use crate::classroom::login::Login;
use crate::classroom::server::Links;
use crate::classroom::settings::values::Leaderboard;
use crate::classroom::submission::ledger::Line;
use crate::entries::{LeftOut, LeftOutKind};
use crate::report::page;
use crate::report::slow::Flags;
use crate::report::standings::rank;
use crate::report::table::score_and_margin;
use crate::tournament::{Estimate, Standing};

/// It is drawn once for each change, however many look at it.
#[derive(Default)]
pub(super) struct Board {
    pub for_students: Arc<str>,
    pub for_teacher: Arc<str>,
    /// By the file's name.
    rows: HashMap<String, Row>,
    left_out: LeftOutFiles,
}

/// By the file's name, each with the hash that the file had then.
type LeftOutFiles = HashMap<String, (Option<String>, LeftOut)>;

pub(super) struct Row {
    sha256: Option<String>,
    pub estimate: Estimate,
    pub is_slow: bool,
    pub place: Place,
}

#[derive(Serialize)]
pub(super) struct Place {
    rank: String,
    of: usize,
    score: String,
    margin: String,
    is_settled: bool,
}

impl Board {
    /// `None` until these very bytes have been ranked.
    pub fn row(&self, line: &Line) -> Option<&Row> {
        self.rows.get(&line.file).filter(|row| row.sha256.as_ref() == line.sha256())
    }

    pub fn left_out(&self, line: &Line) -> Option<&LeftOut> {
        let (hash, out) = self.left_out.get(&line.file)?;
        (hash.is_some() && hash.as_ref() == line.sha256()).then_some(out)
    }
}

/// All that a board is drawn from.
#[derive(Default)]
pub(super) struct Sources {
    pub standings: Standings,
    pub refused: LeftOutFiles,
    pub struck: LeftOutFiles,
}

/// `lines` are the ledger's, as they are when `left_out` is heard of.
pub(super) fn with_hashes(left_out: Vec<LeftOut>, lines: &[Line]) -> LeftOutFiles {
    let hash = |file: &str| lines.iter().find(|line| line.file == file)?.sha256().cloned();
    left_out.into_iter().map(|out| (out.file.clone(), (hash(&out.file), out))).collect()
}

impl Sources {
    pub fn draw(&self, terms: &Terms, links: &Links, lines: &[Line]) -> Board {
        let Standings { results, slow, settling, is_settled } = &self.standings;
        let left_out: LeftOutFiles = self.refused.clone().into_iter().chain(self.struck.clone()).collect();
        let records: HashMap<&str, _> =
            results.entries.iter().map(|record| (&*record.name, record)).collect();
        let file = |standing: &Standing| records.get(&*standing.name)?.file.as_deref();
        let shown =
            results.showing(|standing| file(standing).is_none_or(|file| !left_out.contains_key(file)));
        let row = |standing: &Standing| {
            let (score, margin) = score_and_margin(&standing.estimate, shown.scale());
            let rank = rank(&shown, standing).trim().to_owned();
            let row = Row {
                sha256: records.get(&*standing.name)?.sha256.clone(),
                estimate: standing.estimate,
                is_slow: slow.contains(&standing.name),
                place: Place { rank, of: shown.standings.len(), score, margin, is_settled: *is_settled },
            };
            Some((file(standing)?.to_owned(), row))
        };

        // A file that has just left the ledger is still known by its name, and mustn't show that.
        let by_name: HashMap<&str, &Login> =
            links.students.iter().map(|(login, own)| (&*own.name_on_disk, login)).collect();
        let by_file: HashMap<&str, &Login> =
            lines.iter().map(|line| (&*line.file, &line.upload.login)).collect();
        let student = |file: &str| by_file.get(file).or(by_name.get(file.split(['.', '+']).next()?)).copied();
        let draw = |name_of: &dyn Fn(&Login) -> [String; 2]| {
            let mut named = shown.clone();
            let mut flags = Flags::default();
            for standing in &mut named.standings {
                let is_settling = settling.contains(&standing.name);
                // The author that an entry declares may give its student away, or be anything at all.
                [standing.name, standing.author] =
                    file(standing).and_then(student).map_or([standing.name.clone(), String::new()], name_of);
                flags.settling.extend(is_settling.then(|| standing.name.clone()));
            }
            Arc::from(page::class::board(terms.game, &named, &flags, *is_settled))
        };
        Board {
            for_students: draw(&|login| [board_name(terms, links, login), String::new()]),
            for_teacher: draw(&|login| [terms.name_of(login).to_owned(), login.to_string()]),
            rows: shown.standings.iter().filter_map(row).collect(),
            left_out,
        }
    }
}

/// What classmates see a student as.
pub(super) fn board_name(terms: &Terms, links: &Links, login: &Login) -> String {
    match terms.leaderboard {
        Leaderboard::Names => {
            let name = terms.name_of(login);
            // A student finds their own row by this, so a second one of the same name gets a number.
            let earlier = terms.roster.students.iter().take_while(|own| own.login != *login);
            match earlier.filter(|own| own.name == name).count() {
                0 => name.to_owned(),
                namesakes => format!("{name} ({})", namesakes + 1),
            }
        }
        _ => links.students.get(login).map_or("a student".to_owned(), |person| person.alias.clone()),
    }
}

/// Why what a student handed in isn't on the board, as a sentence. Late work never is, and they know that.
pub(super) fn problem_with(out: &LeftOut) -> Option<String> {
    match out.kind {
        LeftOutKind::Late => None,
        _ if out.reason == BY_THE_TEACHER => Some("The teacher has disqualified this work.".into()),
        kind => Some(format!("What was handed in is {}: {}", kind.word(), out.reason)),
    }
}
