//! Looks at a folder again and again, and hands on each new field. It reads the disk and the clock.

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use super::playing::{play_each, terms};
use super::update::{Listener, Update};
use crate::actions::field::Field;
use crate::actions::setup::Setup;
use crate::actions::{Frontend, Result};
use crate::classroom::settings::Settings;
use crate::classroom::submission::FolderSnapshot;
use crate::entries::{Entry, LeftOut};
use crate::linux::process;

const LOOK_EVERY: Duration = Duration::from_millis(400);
/// For this long after its last change, half of a file is taken to be still arriving.
const COPY_TIME: jiff::SignedDuration = jiff::SignedDuration::from_secs(10);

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
