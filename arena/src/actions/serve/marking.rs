//! The helper for the final run: it does what `arena --tournament` and `arena marks` do, into the server's folder.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::helper::Order;
use super::terms::read_game;
use crate::actions::enrol::read_roster;
use crate::actions::marks::{self, give_marks};
use crate::actions::past_run::PastRun;
use crate::actions::tournament::{self, Outcome};
use crate::actions::{Frontend, Result};
use crate::classroom::settings::{Setting, Settings};
use crate::store::checkpoint::RosterFile;
use crate::store::saved::Saved;
use crate::tournament::Progress;

const PROGRESS_EVERY: Duration = Duration::from_millis(500);

#[derive(Serialize, Deserialize)]
pub(super) struct MarkOrder {
    pub class: PathBuf,
    pub results: PathBuf,
    pub rubric: PathBuf,
    pub sheet: PathBuf,
    pub roster: RosterFile,
    pub column: Option<String>,
    /// Whether to play the tournament, and not only to mark the last one.
    pub plays: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum MarkEvent {
    /// From 0 to 1.
    Progress(f64),
    Warning(String),
    /// The results are written.
    Played,
    Marked {
        total: f64,
        marks: Vec<StudentsMark>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StudentsMark {
    login: String,
    name: String,
    status: String,
    mark: Option<f64>,
    reason: String,
}

impl Order for MarkOrder {
    const NAME: &str = "mark";
    type Event = MarkEvent;

    fn niceness(&self) -> i32 {
        4
    }

    fn carry_out(self, tell: &(dyn Fn(MarkEvent) + Sync)) -> Result {
        let frontend = &Relay(tell);
        if self.plays {
            self.play(frontend)?;
        }
        let saved = Saved::open_without_tallies(&self.results)?.ranked()?.with_owners()?;
        let roster = read_roster(&self.roster, frontend)?;
        let request = marks::Request {
            run: PastRun {
                path: self.results,
                files: Some(self.class),
                saved,
                settings: Settings::default(),
            },
            roster: self.roster,
            rubric: self.rubric,
            column: self.column,
            disqualify: Vec::new(),
            reasons: Vec::new(),
            out: Some(self.sheet),
            feedback: None,
        };
        let given = give_marks(&request, frontend)?;
        let marks = given.marks.into_iter().map(|mark| StudentsMark {
            login: mark.login.to_string(),
            name: roster.student(&mark.login).map_or(String::new(), |student| student.name.clone()),
            status: mark.status.to_owned(),
            mark: mark.mark,
            reason: mark.reason,
        });
        tell(MarkEvent::Marked { total: given.rubric.total(), marks: marks.collect() });
        Ok(())
    }
}

impl MarkOrder {
    fn play(&self, frontend: &Relay<'_>) -> Result {
        let (class, game) = read_game(&self.class, frontend)?;
        let mut settings = Settings::default();
        // Marks mustn't rest on a quick look.
        if class.games.is_none() && class.precision.is_none() {
            let precision = marks::precision_for_marks(game.custom().is_some());
            settings.precision = Some(Setting::from_flag("precision", vec![precision.into()]));
        }
        let request = tournament::Request {
            places: vec![self.class.clone().into()],
            like: None,
            settings,
            roster: Some(self.roster.clone()),
            reasons: Vec::new(),
            out: Some(self.results.clone()),
            resume: false,
            snapshot: false,
            shard: None,
            sharing: Default::default(),
            unmeasured: Vec::new(),
            // A run that is cut off starts again, since work may have come meanwhile.
            on_failed_save: |_| (),
        };
        if let Outcome::Ranked(ranked) = tournament::run(&request, frontend)? {
            ranked.publish(frontend).1?;
            (frontend.0)(MarkEvent::Played);
        }
        Ok(())
    }
}

/// Passes the warnings and the progress on to the teacher's page.
struct Relay<'a>(&'a (dyn Fn(MarkEvent) + Sync));

impl Frontend for Relay<'_> {
    fn note(&self, _: &[String]) {}

    fn warn(&self, message: &str) {
        (self.0)(MarkEvent::Warning(message.to_owned()));
    }

    fn watcher(&self) -> Box<dyn FnMut(Progress) -> bool + '_> {
        let mut last = Instant::now();
        Box::new(move |progress| {
            if let (Progress::Playing(done, all), true) = (progress, last.elapsed() > PROGRESS_EVERY) {
                last = Instant::now();
                (self.0)(MarkEvent::Progress(done as f64 / all.max(done).max(1) as f64));
            }
            true
        })
    }

    fn was_interrupted(&self) -> bool {
        false
    }
}
