//! Keeps a folder's standings up to date. One thread looks at the folder, and another plays whatever is there.
//! It reads the disk and the clock, and starts workers.

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::field::Field;
use super::setup::Setup;
use super::{Frontend, Result};
use crate::classroom::settings::Settings;
use crate::classroom::submission::FolderSnapshot;
use crate::engine::AnyGame;
use crate::entries::{Entry, LeftOut};
use crate::games::{Info, Options};
use crate::linux::process;
use crate::report::slow::Flags;
use crate::tournament::{self, Checkpoint, Keeper, Progress, Results, RunError, RunPlan, Shares, Struck};

const LOOK_EVERY: Duration = Duration::from_millis(400);
/// For this long after its last change, half of a file is taken to be still arriving.
const COPY_TIME: jiff::SignedDuration = jiff::SignedDuration::from_secs(10);
const SEND_STANDINGS_EVERY: Duration = Duration::from_millis(300);

/// News for a leaderboard.
pub(crate) enum Update {
    /// What the folder holds.
    Folder {
        game: &'static Info,
        /// Each entry's name, file and hash.
        present: Vec<(String, String, Option<String>)>,
        refused: Vec<LeftOut>,
        /// The files that are still being copied.
        arriving: Vec<String>,
        starts_again: bool,
    },
    /// Why nothing can be played.
    Problem(String),
    /// All the entries that have failed in play.
    Struck(Vec<LeftOut>),
    Standings {
        results: Box<Results>,
        flags: Flags,
        is_final: bool,
    },
}

type Listener<'a> = &'a (dyn Fn(Update) + Sync);

pub(crate) struct FolderWatcher<'a> {
    folder: PathBuf,
    flags: Settings,
    listener: Listener<'a>,
    frontend: &'a dyn Frontend,
    /// All that the games in play depend on. Other changes don't start them again.
    playing: Option<String>,
    /// A field that has been read and is yet to be played.
    next: Option<Field>,
}

impl<'a> FolderWatcher<'a> {
    /// A mistake in the flags or the folder is an error here. Later on it is an [`Update::Problem`].
    pub fn open(
        folder: PathBuf,
        flags: Settings,
        listener: Listener<'a>,
        frontend: &'a dyn Frontend,
    ) -> Result<Self> {
        // It may idle for a day, and shouldn't hold on to the memory of past games.
        process::keep_heaps_short();
        let mut watcher = Self { folder, flags, listener, frontend, playing: None, next: None };
        watcher.read()?;
        Ok(watcher)
    }

    /// It returns only if it can't start its thread.
    pub fn run(self) -> Result {
        let Self { listener, frontend, .. } = self;
        let (sender, fields) = mpsc::channel();
        std::thread::scope(|scope| {
            std::thread::Builder::new().spawn_scoped(scope, || self.send_changes(sender))?;
            play_each(&fields, listener, frontend);
            Ok(())
        })
    }

    fn send_changes(mut self, fields: Sender<Field>) {
        let mut last = None;
        while self.next.take().is_none_or(|field| fields.send(field).is_ok()) {
            std::thread::sleep(LOOK_EVERY);
            // Rules that a flag names may be outside the folder.
            let rules = self.flags.rules_path().and_then(|path| path.metadata().ok()?.modified().ok());
            let snapshot = (FolderSnapshot::at(&self.folder), rules);
            if last.as_ref() == Some(&snapshot) {
                continue;
            }
            last = match self.read() {
                Ok(is_waiting) => (!is_waiting).then_some(snapshot),
                Err(error) => {
                    self.playing = None;
                    (self.listener)(Update::Problem(error.message()));
                    Some(snapshot)
                }
            };
        }
    }

    /// Returns whether a file is still arriving.
    fn read(&mut self) -> Result<bool> {
        let field = Field::of_folder(&self.folder, self.flags.clone(), self.frontend)?;
        let setup = Setup::new(field.game, &field.settings, self.frontend)?;
        let entrants = field.pool.entrants(field.game, setup.game.format().seats, &setup.admission);
        let own = entrants.without_fillers();
        let hash = |entry: &Entry| entry.file().map(|file| file.hash.clone());
        let present: Vec<_> =
            own.map(|entry| (entry.name.clone(), entry.label().to_owned(), hash(entry))).collect();
        let mut recent = field.pool.origins();
        recent.retain(|origin| jiff::Timestamp::now().duration_since(origin.arrived).abs() < COPY_TIME);
        let is_arriving =
            |out: &LeftOut| out.is_unfinished() && recent.iter().any(|origin| origin.file == out.file);
        let (arriving, refused): (Vec<_>, _) = entrants.left_out.into_iter().partition(is_arriving);
        let is_waiting = !arriving.is_empty();
        let arriving = arriving.into_iter().map(|out| out.file).collect();
        let playing = Some(format!("{present:?} {:?} {:?}", entrants.groups, terms(&field, &setup)));
        let starts_again = playing != self.playing;
        (self.listener)(Update::Folder { game: field.game, present, refused, arriving, starts_again });
        if starts_again {
            self.playing = playing;
            self.next = Some(field);
        }
        Ok(is_waiting)
    }
}

/// What the games are played under. The options of a teacher's game include the hash of its rules.
fn terms(field: &Field, setup: &Setup) -> (Option<String>, Options) {
    (field.settings.file_note(), setup.game.format().options.clone())
}

/// Plays each field until its standings are final, or a newer one comes.
fn play_each(fields: &Receiver<Field>, listener: Listener<'_>, frontend: &dyn Frontend) {
    let mut next = None;
    // They are remembered while the settings stay the same, so that an entry that hangs is waited for only once.
    let mut struck: Vec<Struck> = Vec::new();
    let mut struck_under = None;
    let mut play = |mut field: Field| {
        let mut setup = Setup::new(field.game, &field.settings, frontend).ok()?;
        setup.goal.patience = None;
        let settings = Some(terms(&field, &setup));
        let candidates = &mut field.pool.under(&setup.admission);
        struck.retain(|struck| settings == struck_under && struck.strike_from(candidates));
        struck_under = settings;
        let last_sent = &Cell::new(None);
        let newer = RefCell::new(None);
        let is_outdated = &|| {
            let mut newer = newer.borrow_mut();
            *newer = fields.try_iter().last().or(newer.take());
            newer.is_some()
        };
        let mut updater =
            LeaderboardUpdater { listener, game: &*setup.game, struck: &mut struck, last_sent, is_outdated };
        updater.add_struck(&[]);
        // Trials are never cut off, or an entry that hangs would start its own anew after every change. Nor is the
        // first round, or a steady stream of changes would leave the standings as they are.
        let mut is_current = |progress| {
            !is_outdated() || last_sent.get().is_none() || matches!(progress, Progress::Screening(..))
        };
        let plan = RunPlan { shares: Shares::ByTime { favourite: None }, ..setup.plan() };
        match tournament::play(&plan, candidates, &mut is_current, &mut updater) {
            Ok(_) | Err(RunError::Interrupted) => {}
            Err(RunError::NoEntries(left_out)) => listener(Update::Struck(left_out)),
            Err(error) => {
                frontend.warn(&error.to_string());
                listener(Update::Problem(error.to_string()));
            }
        }
        newer.take()
    };
    while let Some(field) = next.or_else(|| fields.recv().ok()) {
        next = play(field);
        process::return_free_memory();
    }
}

/// Passes on a run's standings as they grow.
struct LeaderboardUpdater<'a> {
    listener: Listener<'a>,
    game: &'a dyn AnyGame,
    struck: &'a mut Vec<Struck>,
    /// When, and after how many matches.
    last_sent: &'a Cell<Option<(Instant, u64)>>,
    /// Whether a newer field waits to be played.
    is_outdated: &'a dyn Fn() -> bool,
}

impl LeaderboardUpdater<'_> {
    fn add_struck(&mut self, struck: &[Struck]) {
        let new: Vec<_> = struck.iter().filter(|struck| !self.struck.contains(struck)).cloned().collect();
        self.struck.extend(new);
        (self.listener)(Update::Struck(self.struck.iter().map(|struck| struck.out.clone()).collect()));
    }
}

impl Keeper for LeaderboardUpdater<'_> {
    fn keep(&mut self, checkpoint: &Checkpoint, _: &[Entry], is_milestone: bool) -> Result<(), String> {
        let matches = checkpoint.matches();
        if matches == 0 && is_milestone {
            self.add_struck(&checkpoint.struck);
        }
        let is_due = self
            .last_sent
            .get()
            .is_none_or(|(then, sent)| sent != matches && then.elapsed() > SEND_STANDINGS_EVERY);
        if matches > 0 && (is_due || is_milestone) {
            let results = checkpoint.scored(self.game).into();
            let flags =
                Flags { changing: checkpoint.impure.iter().cloned().collect(), slow: checkpoint.slow() };
            let is_final = checkpoint.is_complete && !(self.is_outdated)();
            (self.listener)(Update::Standings { results, flags, is_final });
            self.last_sent.set(Some((Instant::now(), matches)));
        }
        Ok(())
    }
}
