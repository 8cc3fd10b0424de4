//! The page that tells one student their mark and why. It has nobody else's name or mark, and touches nothing.

use std::collections::BTreeMap;

use minijinja::context;
use serde::Serialize;

use super::templates::{render, scale};
use crate::analysis::details::{Details, EntryDetails};
use crate::analysis::opponents::HeadToHead;
use crate::analysis::recording::Recording;
use crate::classroom::mark::Mark;
use crate::games::{Info, Scale};
use crate::report::opponents::{End, ends, on_reference_opponents};
use crate::report::standings::rank;
use crate::tournament::{Results, Standing};

/// A recorded game in which only the student's own seat can be told from the others.
#[derive(Serialize)]
pub(crate) struct Replay(Recording);

impl Replay {
    pub fn new(recording: Recording, own_seat: usize) -> Self {
        let name = |seat| if seat == own_seat { "your entry".to_owned() } else { format!("seat {seat}") };
        // A game's id has each player's place among the names.
        Self(Recording {
            id: String::new(),
            names: (0..recording.names.len()).map(name).collect(),
            ..recording
        })
    }
}

/// A file that didn't play, or was taken out.
#[derive(Serialize)]
pub(crate) struct UnusedFile {
    pub file: String,
    pub why: String,
    pub replay: Option<Replay>,
}

/// The mean score of all entries in each kind of game, such as `("rule", "fixed")`.
pub(crate) struct ClassAverages(BTreeMap<(String, String), f64>);

impl ClassAverages {
    pub fn new(game: &Info, results: &Results, details: &Details) -> Self {
        let mut sums: BTreeMap<(String, String), (f64, f64)> = BTreeMap::new();
        for standing in &results.standings {
            for (kind, score) in scores(game, standing, details.entries.get(&standing.name)) {
                let (sum, count) = sums.entry(kind).or_default();
                *sum += score;
                *count += 1.0;
            }
        }
        Self(sums.into_iter().map(|(kind, (sum, count))| (kind, sum / count)).collect())
    }
}

/// An entry's score in each kind of game that has an alternative.
fn scores(game: &Info, standing: &Standing, details: Option<&EntryDetails>) -> Vec<((String, String), f64)> {
    let facets = standing.score_by.iter().filter(|(_, scores)| scores.len() > 1);
    let mut scores: Vec<_> = facets
        .flat_map(|(facet, scores)| {
            scores.iter().map(|(value, &score)| ((facet.clone(), value.clone()), score))
        })
        .collect();
    if let Some(((what, bands), details)) = game.handicaps.zip(details) {
        // Fewer games than this say more of luck than of the entry.
        let bands = bands.iter().zip(&details.by_handicap).filter(|(_, [_, games])| *games >= 200);
        scores.extend(
            bands.map(|(band, &[wins, games])| {
                ((what.to_owned(), band.to_string()), wins as f64 / games as f64)
            }),
        );
    }
    scores
}

/// An entry's worst and best opponents, of which only the built-in ones are named.
pub(crate) fn unnamed_opponents(results: &Results, entry: &Standing) -> Option<[End; 2]> {
    let opponents = HeadToHead::new(results, &results.standings)?.opponents(entry)?;
    Some(ends(&opponents, results.scale(), |other| {
        let record = results.record_of(&other.name);
        match record.and_then(|record| record.builtin.as_ref()) {
            Some(builtin) => format!("the built-in {builtin}"),
            None => format!("an entry ranked {}", rank(results, other).trim_start_matches([' ', '~'])),
        }
    }))
}

pub(crate) struct Feedback<'a> {
    pub game: &'a Info,
    pub scale: Scale,
    /// It is empty if the roster has none.
    pub name: &'a str,
    pub mark: &'a Mark,
    pub total: f64,
    /// The entry that the mark rests on.
    pub standing: Option<&'a Standing>,
    /// Whether that entry answers differently in the same game.
    pub varies: bool,
    pub details: Option<&'a EntryDetails>,
    pub opponents: Option<[End; 2]>,
    pub averages: &'a ClassAverages,
    /// Those of the rubric's entries to beat that are students' work, and so can't be named.
    pub classmates_entries: &'a [&'a str],
    /// Why the teacher has disqualified the student.
    pub ban: Option<&'a str>,
    pub unused: Vec<UnusedFile>,
    /// The cause of its first forfeit, and that game.
    pub fault: Option<(String, Option<Replay>)>,
    pub lost: Option<Replay>,
}

#[derive(Serialize)]
struct Situation {
    kind: String,
    score: f64,
    average: f64,
    gap: f64,
}

impl Feedback<'_> {
    pub fn render(&self) -> String {
        let own = self.standing.map(|standing| scores(self.game, standing, self.details)).unwrap_or_default();
        let situation = |(kind, score): ((String, String), f64)| {
            let average = *self.averages.0.get(&kind)?;
            Some(Situation { kind: format!("{}: {}", kind.0, kind.1), score, average, gap: score - average })
        };
        let mut situations: Vec<Situation> = own.into_iter().filter_map(situation).collect();
        situations.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let parts = self.mark.parts.iter().map(|part| {
            let hidden =
                self.classmates_entries.iter().find(|&&name| part.name.strip_prefix("beats ") == Some(name));
            let [name, why] = [&part.name, &part.why].map(|text| {
                hidden.map_or(text.clone(), |name| text.replace(&format!(" {name}"), " a classmate"))
            });
            (name, part.points.to_string(), part.of, part.of.to_string(), why)
        });
        let replays =
            self.unused.iter().map(|file| &file.replay).chain(self.fault.iter().map(|(_, replay)| replay));
        render(
            "feedback.html",
            context! {
                game => self.game.kind(),
                title => self.game.title,
                wins => self.game.wins,
                scale => scale(self.scale),
                name => self.name,
                login => self.mark.login,
                status => self.mark.status,
                mark => self.mark.mark.map(|mark| mark.to_string()),
                total => self.total.to_string(),
                parts => parts.collect::<Vec<_>>(),
                // Not the whole standing, since the author that a file declares may be a classmate.
                entry => self.standing.map(|standing| context! {
                    name => standing.name,
                    games => standing.games,
                    faults => standing.faults,
                    score => standing.estimate.score,
                    margin => standing.estimate.margin(),
                    varies => self.varies,
                }),
                has_replays => replays.chain([&self.lost]).any(Option::is_some),
                opponents => self.opponents,
                reference_opponents => self.mark.parts.iter().any(|part| part.name.starts_with("beats "))
                    .then(|| on_reference_opponents(self.game)),
                ban => self.ban,
                unused => self.unused,
                fault => self.fault,
                lost => self.lost,
                situations,
            },
        )
    }
}
