//! `authors.csv`: a row for each author, or for each enrolled student.

use std::collections::BTreeMap;

use super::class_list::{ClassList, login_key};
use super::csv;
use super::folder::RunRecord;
use super::listing::local_time;
use crate::analysis::details::Details;
use crate::entries::{LeftOut, LeftOutKind, Origin, SPARRING_FOLDER};
use crate::games::Info;
use crate::tournament::{Results, Standing};

/// All that one author handed in.
#[derive(Default)]
pub struct Work<'a> {
    /// From the best down.
    pub ranked: Vec<(&'a Standing, &'a Origin)>,
    /// With the one that came nearest to playing first.
    pub left_out: Vec<(&'a LeftOut, &'a Origin)>,
}

/// Everyone's work, by [`login_key`]. Sparring entries and shipped strategies are nobody's.
pub fn by_author<'a>(results: &'a Results, record: &'a RunRecord) -> BTreeMap<String, Work<'a>> {
    let mut authors: BTreeMap<String, Work<'_>> = BTreeMap::new();
    let counts =
        |origin: &&Origin| !origin.shipped && !origin.file.starts_with(&format!("{SPARRING_FOLDER}/"));
    for standing in &results.standings {
        let entry = results.index_of(&standing.name).map(|index| &results.entries[index]);
        if let Some(origin) = entry
            .and_then(|entry| record.origin(entry.file.as_deref(), entry.sha256.as_deref()))
            .filter(counts)
        {
            authors.entry(login_key(origin.login())).or_default().ranked.push((standing, origin));
        }
    }
    for out in &results.left_out {
        if let Some(origin) = record.origin(Some(&out.file), None).filter(counts) {
            authors.entry(login_key(origin.login())).or_default().left_out.push((out, origin));
        }
    }
    authors.values_mut().for_each(|work| {
        work.left_out.sort_by_key(|(out, origin)| std::cmp::Reverse((out.kind, origin.arrived)))
    });
    authors
}

impl Work<'_> {
    /// The status of its mark.
    pub fn status(&self) -> &'static str {
        match (self.ranked.first(), self.left_out.first().map(|(out, _)| out.kind)) {
            (Some(_), _) => "ranked",
            (None, Some(LeftOutKind::Disqualified)) => "disqualified",
            (None, Some(LeftOutKind::Late)) => "late",
            (None, Some(LeftOutKind::Refused | LeftOutKind::Excluded)) => "refused",
            (None, None) => "missing",
        }
    }

    /// Each of its files, with the one that its mark rests on first.
    pub fn files(&self) -> impl Iterator<Item = &Origin> {
        self.ranked.iter().map(|&(_, origin)| origin).chain(self.left_out.iter().map(|&(_, origin)| origin))
    }

    fn cells(&self, details: &Details, is_another: impl Fn(&str) -> bool) -> Vec<String> {
        let (best, origin) = (self.ranked.first().map(|&(standing, _)| standing), self.files().next());
        let claim = origin.and_then(|origin| origin.author.as_ref()).filter(|author| is_another(author));
        let claim = claim.map(|author| {
            format!("its file names {author} as the author, but counts for the account that owns it")
        });
        let reasons = self.left_out.iter().take(5).map(|(out, _)| format!("{}: {}", out.file, out.reason));
        let reasons: Vec<String> = claim
            .into_iter()
            .chain(reasons)
            .chain(origin.is_none().then(|| "no file was handed in".into()))
            .collect();
        let panel = best.and_then(|best| details.entries.get(&best.name)?.panel);
        let mut cells = vec![
            self.status().to_owned(),
            reasons.join(" | "),
            best.map(|best| best.rank.to_string()).unwrap_or_default(),
        ];
        cells.extend(best.map(|best| csv::estimate(&best.estimate)).unwrap_or_default());
        cells.extend(panel.map(|panel| csv::estimate(&panel.estimate)).unwrap_or_default());
        cells.extend(
            [
                panel.map(|panel| panel.verdict().to_owned()),
                best.map(|best| best.name.clone()),
                origin.map(|origin| origin.file.clone()),
                origin.and_then(|origin| origin.sha256.clone()),
                origin.map(|origin| local_time(origin.arrived)),
            ]
            .map(Option::unwrap_or_default),
        );
        cells
    }
}

/// The sheet, and a line for each author who isn't on the list.
pub fn sheet(
    game: &Info,
    results: &Results,
    record: &RunRecord,
    details: &Details,
    list: Option<&ClassList>,
) -> (Vec<u8>, Vec<String>) {
    let (authors, nothing) = (by_author(results, record), Work::default());
    let mut everyone: Vec<_> = authors.iter().collect();
    everyone.sort_by_key(|(_, work)| work.ranked.first().map_or(usize::MAX, |(best, _)| best.rank));
    let everyone = everyone.into_iter().map(|(login, work)| {
        let author = work.files().find_map(|origin| origin.author.clone());
        (login.clone(), vec![login.clone(), author.unwrap_or_default()])
    });
    let unlisted = ClassList {
        header: vec!["login".into(), "author".into()],
        students: everyone.collect(),
        later: Default::default(),
    };
    let ClassList { header, students, .. } = list.unwrap_or(&unlisted);

    let beats = format!("beats_{}", game.builtins[0].name);
    let ours = [
        "status",
        "reason",
        "rank",
        "score",
        "low",
        "high",
        "panel_score",
        "panel_low",
        "panel_high",
        &beats,
        "entry",
        "file",
        "sha256",
        "arrived",
    ];
    let ours = ours.map(|name| {
        if header.iter().any(|theirs| theirs.eq_ignore_ascii_case(name)) {
            format!("arena_{name}")
        } else {
            name.to_owned()
        }
    });
    let is_enrolled =
        |login: &str| !login.is_empty() && students.iter().any(|(enrolled, _)| enrolled == login);
    let rows = students.iter().map(|(login, own)| {
        let is_another = |author: &str| login_key(author) != *login && is_enrolled(&login_key(author));
        let mut marks =
            authors.get(login).filter(|_| !login.is_empty()).unwrap_or(&nothing).cells(details, is_another);
        // Such as a row of totals, which a gradebook wants back.
        if login.is_empty() {
            (marks[0], marks[1]) = (String::new(), "the roster gives no login".into());
        }
        own.iter().cloned().chain(marks).collect()
    });
    let strangers = authors.iter().filter(|(login, _)| !is_enrolled(login)).map(|(login, work)| {
        let files: Vec<&str> = work.files().take(5).map(|origin| origin.file.as_str()).collect();
        format!(
            "{login} isn't on the roster, so {} got no mark; add the login, or leave that out with --exclude",
            crate::text::listed(&files, "and")
        )
    });
    (
        csv::sheet(&header.iter().chain(&ours).map(String::as_str).collect::<Vec<_>>(), rows),
        strangers.collect(),
    )
}
