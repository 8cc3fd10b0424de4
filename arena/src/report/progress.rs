//! Each student's progress over several rounds, as a table, a sheet and a page. It touches nothing.

use minijinja::{Value, context};
use serde::Serialize;

use super::table::{FAINT, STRONG, clipped, headed, styled};
use super::{csv, page};
use crate::analysis::sampling::Difference;
use crate::classroom::login::Login;
use crate::games::Scale;
use crate::text::counted;

const LEGEND: &str = "A rank is among the students, and = is a tie. A score depends on the classmates. The score against \
                      the reference opponents doesn't: they are the game's first three built-ins, which everyone meets. \
                      A change is from a student's first ranked round to their last; \
                      ~ is too close to call. Scores are compared only under the same rules.";

#[derive(Serialize)]
pub(crate) struct Progress {
    pub rounds: Vec<Round>,
    pub students: Vec<StudentProgress>,
}

#[derive(Serialize)]
pub(crate) struct Round {
    pub name: String,
    pub game: &'static str,
    /// How many students were ranked.
    pub ranked: usize,
}

#[derive(Serialize)]
pub(crate) struct StudentProgress {
    pub login: Login,
    pub name: String,
    /// One for each round.
    pub rounds: Vec<InRound>,
    pub ranks_gained: Option<i64>,
    /// The change in the score against the reference opponents.
    pub gain: Option<Difference>,
    /// That of the rounds which the gain is between.
    #[serde(skip)]
    pub scale: Scale,
}

#[derive(Serialize)]
pub(crate) struct InRound {
    pub status: &'static str,
    pub rank: Option<usize>,
    /// Whether another student has that rank too.
    #[serde(skip)]
    pub is_tied: bool,
    pub score: Option<f64>,
    pub reference: Option<f64>,
    #[serde(skip)]
    pub scale: Scale,
}

impl Progress {
    pub fn page(&self) -> String {
        let student = |student: &StudentProgress| {
            let round = |round: &InRound| {
                context! { scale => page::scale(round.scale), is_tied => round.is_tied, ..Value::from_serialize(round) }
            };
            let rounds = Vec::from_iter(student.rounds.iter().map(round));
            context! { rounds, scale => page::scale(student.scale), ..Value::from_serialize(student) }
        };
        let students = Vec::from_iter(self.students.iter().map(student));
        page::render("progress.html", context! { rounds => self.rounds, students, legend => LEGEND })
    }

    pub fn table(&self) -> Vec<String> {
        let rounds: Vec<String> = self.rounds.iter().map(|round| clipped(&round.name, 24)).collect();
        let names: Vec<&str> = ["login"]
            .into_iter()
            .chain(rounds.iter().map(String::as_str))
            .chain(["ranks", "reference"])
            .collect();
        let rows = self.students.iter().map(|student| {
            let cell = |round: &InRound| match round.rank.zip(round.score) {
                Some((rank, score)) => format!(
                    "{}{rank} {:>6}",
                    if round.is_tied { '=' } else { '#' },
                    round.scale.text(score, 1)
                ),
                None => round.status.to_owned(),
            };
            let gain = |gain: Difference| {
                format!(
                    "{}{}",
                    student.scale.signed(gain.difference, 1),
                    if gain.is_clear() { "" } else { " ~" }
                )
            };
            let changes = [student.ranks_gained.map(|ranks| format!("{ranks:+}")), student.gain.map(gain)];
            let cells = student.rounds.iter().map(cell).chain(changes.map(Option::unwrap_or_default));
            [student.login.to_string()].into_iter().chain(cells).collect()
        });
        let heading = format!(
            "{} over {} rounds",
            counted(self.students.len() as u64, "student", "students"),
            rounds.len()
        );
        let mut lines = vec![styled(STRONG, &heading), String::new()];
        lines.extend(headed("<>", &names, rows));
        lines.extend([String::new(), styled(FAINT, LEGEND)]);
        lines
    }

    /// A row for each student and round.
    pub fn sheet(&self) -> Vec<u8> {
        let rows = self.students.iter().flat_map(|student| {
            student.rounds.iter().zip(&self.rounds).map(|(own, round)| {
                let figures = [
                    own.rank.map(|rank| rank.to_string()),
                    own.score.map(csv::share),
                    own.reference.map(csv::share),
                ];
                let words = [student.login.to_string(), round.name.clone(), own.status.to_owned()];
                words.into_iter().chain(figures.map(Option::unwrap_or_default)).collect()
            })
        });
        csv::sheet(&["login", "round", "status", "student_rank", "score", "panel_score"], rows)
    }
}
