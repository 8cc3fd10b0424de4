//! The lines that `explain` prints: the evidence behind one author's mark. It touches nothing.

use super::command::CommandLine;
use super::listing::local_time;
use super::opponents::on_reference_opponents;
use super::standings::rank;
use super::student::with_interval;
use super::table::{STRONG, aligned, styled, with_margin};
use crate::analysis::details::Details;
use crate::analysis::sampling::Difference;
use crate::classroom::login::Login;
use crate::classroom::work::{ClassWork, StudentWork, Work};
use crate::entries::{LeftOut, Origin};
use crate::games::Format;
use crate::store::saved::Saved;
use crate::text::{counted, grouped};
use crate::tournament::Standing;

/// A run, and how to tell its games again.
pub struct Evidence<'a> {
    pub saved: &'a Saved,
    pub format: &'a Format,
    /// Empty if the run kept none.
    pub details: &'a Details,
    /// The command that lacks only a game's id.
    pub replay: CommandLine,
}

/// Each row is a label and its text.
type Rows = Vec<Vec<String>>;

impl Evidence<'_> {
    /// A student's status, what the teacher should know, and each of their files.
    pub(crate) fn of_student(
        &self,
        login: &Login,
        student: &StudentWork<'_>,
        class: &ClassWork<'_>,
    ) -> Vec<String> {
        let mut lines = vec![styled(STRONG, &format!("{login}: {}", student.status()))];
        lines.extend(student.flags.iter().map(|flag| format!("Note: {flag}.")));
        lines.extend(self.of_files(&student.work, |out| class.reason_for(out)));
        for (origin, why) in &student.doubts {
            let rows = [vec![vec!["why".into(), why.clone()]], on_file(origin)].concat();
            lines.extend(section(&format!("{} may be theirs, and counts for nobody", origin.file), rows));
        }
        lines
    }

    pub(crate) fn of_files(&self, work: &Work<'_>, reason_for: impl Fn(&LeftOut) -> String) -> Vec<String> {
        let mut lines = Vec::new();
        for &(standing, origin) in &work.ranked {
            lines.extend(self.of_entry(standing, Some(origin)));
        }
        for (out, origin) in &work.left_out {
            let mut rows = vec![vec!["why".into(), reason_for(out)]];
            rows.extend(on_file(origin));
            rows.extend(
                self.saved.run.culprits.get(&out.file).map(|replay| vec!["see it".into(), replay.clone()]),
            );
            lines.extend(section(&format!("{} was left out", out.file), rows));
        }
        lines
    }

    pub fn of_entry(&self, standing: &Standing, origin: Option<&Origin>) -> Vec<String> {
        let results = &self.saved.results;
        let (name, scale) = (&standing.name, results.scale());
        let mut rows = origin.map(on_file).unwrap_or_default();
        let mut row = |label: &str, text: String| rows.push(vec![label.to_owned(), text]);
        let games = counted(standing.games, "game", "games");
        row("score", format!("{} in {games}", with_margin(&standing.estimate, scale).trim()));
        for (facet, scores) in &standing.score_by {
            let scores: Vec<String> =
                scores.iter().map(|(value, score)| format!("{value}: {}", scale.text(*score, 2))).collect();
            row(&format!("by {facet}"), scores.join("   "));
        }
        let details = self.details.entries.get(name);
        if let Some(reference) = details.and_then(|details| details.panel) {
            let first = self.saved.game.builtins[0].name;
            let beats = format!(
                "beats {first}: {}, by {}",
                reference.verdict(),
                with_interval(&reference.lead, scale)
            );
            row(
                "reference opponents",
                format!("{}; {beats}", with_margin(&reference.estimate, scale).trim()),
            );
            row("", on_reference_opponents(self.saved.game));
        }
        match results.faults.iter().find(|faults| faults.name == *name) {
            None => row("faults", "none".into()),
            Some(faults) => {
                row("faults", format!("{}; the first: {}", grouped(faults.games), faults.cause));
                row("", self.replay.clone().with([&faults.game_id]).to_string());
            }
        }
        if self.saved.run.impure.contains(name) {
            row("note", "it answers differently in the same game, so a replay may go another way".into());
        }
        let place = results.standings.iter().position(|other| other.name == *name).unwrap_or(0);
        for (label, neighbour) in [("above it", place.wrapping_sub(1)), ("below it", place + 1)] {
            if let Some(gap) = results.standings.get(neighbour).and_then(|other| self.gap(standing, other)) {
                row(label, gap);
            }
        }
        for (index, id) in details.iter().flat_map(|details| &details.lost).enumerate() {
            row(if index == 0 { "lost games" } else { "" }, self.replay.clone().with([id]).to_string());
        }
        let rank = rank(results, standing);
        section(&format!("{name}: rank {} of {}", rank.trim(), results.standings.len()), rows)
    }

    fn gap(&self, own: &Standing, other: &Standing) -> Option<String> {
        let results = Some(&self.saved.results)
            .filter(|results| results.tallies.fits(self.format, results.entries.len()))?;
        let (first, second) = (results.index_of(&own.name)?, results.index_of(&other.name)?);
        let (difference, interval) = (first != second).then(|| results.lead(self.format, first, second))?;
        let lead = Difference { difference, interval };
        let verdict = if lead.is_clear() { "a clear gap" } else { "too close to call" };
        Some(format!(
            "{}: {} points against it, which is {verdict}",
            other.name,
            with_interval(&lead, results.scale())
        ))
    }
}

fn on_file(origin: &Origin) -> Rows {
    let rows = [
        ("file", Some(origin.file.clone())),
        ("owner", Some(origin.owner.clone())),
        ("signed", origin.author.clone()),
        ("arrived", origin.arrival().map(local_time)),
        ("sha256", origin.sha256.clone()),
    ];
    rows.into_iter().filter_map(|(label, text)| Some(vec![label.to_owned(), text?])).collect()
}

fn section(heading: &str, rows: Rows) -> Vec<String> {
    [String::new(), styled(STRONG, heading)].into_iter().chain(aligned("<", rows)).collect()
}
