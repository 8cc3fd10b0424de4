//! Which of a run's files count for which student, and the status that each student gets. It touches nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::layout::is_for_practice;
use super::roster::{Roster, login_key};
use crate::entries::{LeftOut, LeftOutKind, Origin};
use crate::store::run_record::RunRecord;
use crate::tournament::{Results, Standing};

/// All that one author handed in.
#[derive(Default)]
pub struct Work<'a> {
    /// From the best down.
    pub ranked: Vec<(&'a Standing, &'a Origin)>,
    /// The one that came nearest to playing is first.
    pub left_out: Vec<(&'a LeftOut, &'a Origin)>,
}

/// Everyone's work, by [`login_key`]. Sparring entries and shipped strategies are nobody's.
pub fn by_author<'a>(results: &'a Results, record: &'a RunRecord) -> BTreeMap<String, Work<'a>> {
    let mut authors: BTreeMap<String, Work<'_>> = BTreeMap::new();
    let counts = |origin: &&Origin| !origin.shipped && !is_for_practice(&origin.file);
    for standing in &results.standings {
        if let Some(origin) = record.origin_of(results, &standing.name).filter(counts) {
            authors.entry(login_key(origin.login())).or_default().ranked.push((standing, origin));
        }
    }
    for out in &results.left_out {
        if let Some(origin) = record.origin(Some(&out.file), None).filter(counts) {
            authors.entry(login_key(origin.login())).or_default().left_out.push((out, origin));
        }
    }
    for work in authors.values_mut() {
        work.left_out.sort_by_key(|(out, origin)| Reverse((out.kind, origin.arrived)));
    }
    authors
}

impl Work<'_> {
    /// The word in the `status` column of `authors.csv`.
    pub fn status(&self) -> &'static str {
        match (self.ranked.first(), self.left_out.first().map(|(out, _)| out.kind)) {
            (Some(_), _) => "ranked",
            (None, Some(LeftOutKind::Disqualified)) => "disqualified",
            (None, Some(LeftOutKind::Late)) => "late",
            (None, Some(LeftOutKind::Refused | LeftOutKind::Excluded)) => "refused",
            (None, None) => "missing",
        }
    }

    /// Each of the author's files. The one that the mark rests on is first.
    pub fn files(&self) -> impl Iterator<Item = &Origin> {
        self.ranked.iter().map(|&(_, origin)| origin).chain(self.left_out.iter().map(|&(_, origin)| origin))
    }
}

impl Roster {
    /// The roster of a class that gave none: everyone who handed something in, from the best down.
    pub(crate) fn of_authors(authors: &BTreeMap<String, Work<'_>>) -> Self {
        let mut authors: Vec<_> = authors.iter().collect();
        authors.sort_by_key(|(_, work)| work.ranked.first().map_or(usize::MAX, |(best, _)| best.rank));
        let students = authors.into_iter().map(|(login, work)| {
            let declared = work.files().find_map(|origin| origin.author.clone());
            (login.clone(), vec![login.clone(), declared.unwrap_or_default()])
        });
        let header = vec!["login".into(), "author".into()];
        Self { header, students: students.collect(), later: HashMap::new() }
    }
}
