//! A helper's work on one version: it builds, checks and scores it, and records games to watch. It writes the version's
//! plugin and details.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::helper::{Order, Unwatched};
use super::queue::Step;
use super::scoring::{Rivals, Scored};
use crate::actions::check::{Examined, examine};
use crate::actions::setup::Setup;
use crate::actions::{Error, Result};
use crate::analysis::own_games::{OwnGame, OwnGames};
use crate::classroom::collect::single::{BuiltEntry, build_upload};
use crate::classroom::pool::Pool;
use crate::classroom::server::{Kind, Plugin, Score, Status, Version, VersionFiles, safe_file_name, save};
use crate::classroom::settings::values::Languages;
use crate::classroom::settings::{Settings, value};
use crate::entries::{Entry, digest};
use crate::games::Info;
use crate::report::error_lines::{ErrorLine, error_lines};
use crate::report::page::Replay;
use crate::report::student::finding_json;
use crate::runtimes;
use crate::runtimes::compiler::{NotBuilt, keep_no_builds};
use crate::runtimes::tools::io_message;
use crate::text::counted;

#[derive(Serialize, Deserialize)]
pub(super) struct JudgeOrder {
    pub class: PathBuf,
    pub version: Version,
    pub files: VersionFiles,
    pub step: Step,
    pub settings_text: String,
    pub rivals: Rivals,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Judged {
    /// No compiler is running any more.
    Built(Plugin),
    Scored(Score),
    /// A follow-up may give a second, but never refuses a submission.
    Verdict {
        status: Status,
        message: String,
        has_follow_up: bool,
    },
}

/// All that is known of a version besides its record.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Details {
    marks: Vec<ErrorLine>,
    pub findings: Vec<Value>,
    prints: Vec<String>,
    games: Vec<Value>,
}

impl Details {
    /// It is empty if there are none yet, or no longer.
    pub fn of(files: &VersionFiles) -> Self {
        fs::read(files.details())
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }
}

impl Order for JudgeOrder {
    const NAME: &str = "judge";
    type Event = Judged;

    fn niceness(&self) -> i32 {
        if self.step == Step::First { 2 } else { 7 }
    }

    fn carry_out(self, tell: &(dyn Fn(Judged) + Sync)) -> Result {
        let mut settings = Settings::default();
        settings.add_defaults_in(&self.class, self.settings_text.clone())?;
        // Rules in Rust are built too, and those are worth keeping.
        let game = settings.game_or(None)?;
        keep_no_builds();
        // A step that was cut off starts again.
        let kept = if self.step == Step::First { Details::default() } else { Details::of(&self.files) };
        let details = Details { games: Vec::new(), ..kept };
        Judge { order: &self, tell, settings, game, details }.run()
    }
}

struct Judge<'a> {
    order: &'a JudgeOrder,
    tell: &'a dyn Fn(Judged),
    settings: Settings,
    game: &'static Info,
    details: Details,
}

impl Judge<'_> {
    fn run(&mut self) -> Result {
        let entry = match self.entry()? {
            Ok(entry) => entry,
            // The class's game has changed since the first step.
            Err(_) if self.order.step == Step::FollowUp => return Ok(()),
            Err(reason) => return self.refuse(&reason),
        };
        match (self.order.version.kind, self.order.step) {
            (Kind::Submission, Step::First) => self.check(&entry, None, true),
            (Kind::Submission, Step::FollowUp) => {
                let warning = match self.score(&entry) {
                    Scored::Ranked { .. } => None,
                    Scored::Disqualified(reason) => {
                        Some(format!("But against the class it is disqualified: {reason}"))
                    }
                    Scored::Unranked(reason) => {
                        Some(format!("It has no score, which costs nothing: {reason}"))
                    }
                };
                if let Some(warning) = warning {
                    self.decide(
                        Status::Accepted,
                        format!("{} {warning}", self.order.version.message),
                        false,
                    )?;
                }
                self.record_lost_games(&entry)
            }
            (Kind::Try, Step::First) => match self.score(&entry) {
                // Its author should hear of the fault at once, and not only that it scores badly.
                Scored::Ranked { has_faults: true, .. } => self.check(&entry, None, true),
                Scored::Ranked { .. } => {
                    self.decide(Status::Accepted, format!("{} plays.", self.order.version.file), true)
                }
                unranked => self.check(&entry, Some(unranked), false),
            },
            (Kind::Try, Step::FollowUp) => {
                self.check(&entry, None, false)?;
                self.record_lost_games(&entry)
            }
        }
    }

    /// The inner error is the reason for refusing the upload.
    fn entry(&self) -> Result<Result<Entry, String>> {
        let JudgeOrder { version, files, step, .. } = self.order;
        let plugin = match version.plugin.clone().filter(|_| *step == Step::FollowUp) {
            Some(plugin) => plugin,
            None => {
                let upload = copy_as(&files.upload(), "upload", &version.file)?;
                // If a language's tools go missing, its uploads must wait for them, and not be refused.
                let languages = value(&self.settings.languages)?
                    .map_or(runtimes::languages().collect(), |Languages(set)| set);
                let BuiltEntry { file_name, bytes } =
                    match build_upload(upload.parent().unwrap_or(&upload), &languages) {
                        Ok(built) => built,
                        Err(NotBuilt::Refused(reason)) => return Ok(Err(reason)),
                        Err(NotBuilt::Machine(reason)) => return Err(Error::Failed(reason)),
                    };
                write(&files.plugin(), &bytes)?;
                let plugin = Plugin { file: file_name, sha256: digest(&bytes), bytes: bytes.len() as u64 };
                (self.tell)(Judged::Built(plugin.clone()));
                plugin
            }
        };
        match Pool::default().read_file(&copy_as(&files.plugin(), "entry", &plugin.file)?) {
            Ok(entry) => {
                Ok(entry.unfit_for(self.game).map_or(Ok(entry), |reason| Err(without_flags(reason))))
            }
            Err(out) if out.is_the_machines_doing() => Err(Error::Failed(out.as_trouble())),
            Err(out) => Ok(Err(out.reason)),
        }
    }

    /// A run that fails mustn't hold up the verdict, and its error may name classmates.
    fn score(&self, entry: &Entry) -> Scored {
        let scored = self.order.rivals.score(entry, &self.order.class, self.game, &self.settings);
        let scored = scored.unwrap_or_else(|_| {
            Scored::Unranked("its games against the class couldn't be played; try again".into())
        });
        if let Scored::Ranked { score, .. } = &scored {
            (self.tell)(Judged::Scored(score.clone()));
        }
        scored
    }

    /// `scored` is what has come of its games against the class, if it has played them without getting a score.
    fn check(&mut self, entry: &Entry, scored: Option<Scored>, has_follow_up: bool) -> Result {
        // What it printed against the class would else fill all the room.
        let entry = &Entry { prints: Default::default(), ..entry.clone() };
        let Examined { checked, game, conditions } =
            examine(entry, self.game, self.settings.clone(), &Unwatched)?;
        let faults = || checked.findings.iter().filter(|finding| finding.is_fault);
        let findings = checked.findings.iter().map(|finding| {
            let mut json = finding_json(finding);
            json["cure"] = finding.cure.replace("replay that game", "watch that game on your page").into();
            json
        });
        self.details.findings = findings.collect();
        self.details.prints = entry.prints.lines();
        faults().for_each(|fault| self.mark_lines(&fault.what));
        let (file, warnings) = (&self.order.version.file, checked.findings.len() as u64);
        match (faults().next(), scored) {
            (Some(fault), _) => {
                self.decide(Status::Refused, format!("{file} fails its check: {}", fault.what), false)?
            }
            (None, Some(Scored::Disqualified(reason))) => {
                self.refuse(&format!("disqualified against the class: {reason}"))?
            }
            (None, scored) => {
                let warnings = if warnings > 0 {
                    format!(", with {}", counted(warnings, "warning", "warnings"))
                } else {
                    String::new()
                };
                let unranked = match scored {
                    Some(Scored::Unranked(reason)) => format!(" It has no score: {reason}"),
                    _ => String::new(),
                };
                self.decide(
                    Status::Accepted,
                    format!("{file} passes its check{warnings}.{unranked}"),
                    has_follow_up,
                )?;
            }
        }
        let games = OwnGames { game: &*game, conditions: &conditions, entry };
        let mut examples = faults().filter_map(|fault| games.example(fault.replay.as_ref()?)).take(2);
        examples.try_for_each(|game| self.add_game("A game with the fault", game))
    }

    fn record_lost_games(&mut self, entry: &Entry) -> Result {
        let setup = Setup::new(self.game, &self.settings, &Unwatched)?;
        let pool = self.order.rivals.pool(&self.order.class);
        let classmates = pool.entries().iter().filter(|other| other.unfit_for(self.game).is_none());
        let mut opponents: Vec<Entry> = classmates.cloned().collect();
        let seats = setup.game.format().seats;
        if opponents.len() < seats - 1 {
            opponents.extend(Entry::sparring_partners(self.game, &entry.name, seats));
        }
        let mut written = Ok(());
        let games = OwnGames { game: &*setup.game, conditions: &setup.conditions, entry };
        games.lost(&opponents, |game| written = self.add_game("A game that it lost", game));
        written
    }

    fn add_game(&mut self, title: &str, OwnGame { recording, seat, prints }: OwnGame) -> Result {
        self.details
            .games
            .push(json!({"title": title, "recording": Replay::new(recording, seat), "prints": prints}));
        self.write_details()
    }

    fn mark_lines(&mut self, message: &str) {
        let own = &self.order.version.file;
        // A lone file may be built under another name than its author's.
        let renamed =
            |at: ErrorLine| if runtimes::is_source(own) { ErrorLine { file: own.clone(), ..at } } else { at };
        self.details.marks.extend(error_lines(message).into_iter().map(renamed));
    }

    fn refuse(&mut self, reason: &str) -> Result {
        self.mark_lines(reason);
        let file = &self.order.version.file;
        let message = match reason.strip_prefix("doesn't build") {
            Some(rest) => format!("{file} doesn't build{rest}"),
            None => format!("{file}: {reason}"),
        };
        self.decide(Status::Refused, message, false)
    }

    fn decide(&self, status: Status, message: String, has_follow_up: bool) -> Result {
        self.write_details()?;
        (self.tell)(Judged::Verdict { status, message, has_follow_up });
        Ok(())
    }

    fn write_details(&self) -> Result {
        write(&self.order.files.details(), &serde_json::to_vec(&self.details)?)
    }
}

/// A student with a browser can give no flag.
fn without_flags(reason: String) -> String {
    match reason.rsplit_once("; ").filter(|(_, fix)| fix.contains("--game")) {
        Some((cause, _)) => format!("{cause}; begin with a starter from your page"),
        None => reason,
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result {
    save(path, bytes).map_err(|error| Error::Failed(io_message("write", path, &error)))
}

/// A file's name says what it is, so it gets its own back, in a temporary folder that holds nothing else.
fn copy_as(file: &Path, folder: &str, name: &str) -> Result<PathBuf> {
    let folder = std::env::temp_dir().join(folder);
    let copy = folder.join(safe_file_name(name));
    let copied = fs::create_dir_all(&folder).and_then(|()| fs::copy(file, &copy));
    copied.map(|_| copy).map_err(|error| Error::Failed(io_message("copy", file, &error)))
}
