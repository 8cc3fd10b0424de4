//! Tries a student's entries against their class: a test, a comparison, or coaching.
//! It reads folders, builds projects and starts workers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::lookup::{Finder, open_class};
use super::setup::Setup;
use super::{Error, Frontend, Result};
#[cfg(feature = "spoilers")]
use crate::analysis::coach::{Coaching, coach_entry};
use crate::analysis::compare::{Comparison, compare_entries};
use crate::classroom::pool::Pool;
use crate::classroom::settings::{OutputFormat, Settings, drop_if_from_file};
use crate::entries::Entry;
use crate::project::SubmissionFolder;
use crate::report::notes;
use crate::tournament::{self, Run};

/// Short, so that a student can try one idea after another.
const TEST_TIME: Duration = Duration::from_millis(1500);

pub(crate) struct Practice {
    /// The student's, one for each word.
    pub entries: Vec<Entry>,
    pub setup: Setup,
    pub format: OutputFormat,
    class: Option<PathBuf>,
    /// The class, with its sparring partners.
    opponents: Pool,
}

impl Practice {
    pub fn gather(
        words: &[OsString],
        class: Option<PathBuf>,
        mut settings: Settings,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let class = open_class(class, words, &mut settings, frontend)?;
        // These are meant for the real tournament.
        drop_if_from_file(&mut settings.games);
        drop_if_from_file(&mut settings.precision);
        drop_if_from_file(&mut settings.format);
        drop_if_from_file(&mut settings.deadline);
        let mut finder = Finder::new(class.clone(), &settings)?;
        let (game, entries) = finder.entries(words, &settings)?;
        let no_class =
            "There is no class folder, so the built-ins are the opponents; give one with --field DIR.";
        match &class {
            Some(class) => finder.pool.add_folder(class, true)?,
            None => frontend.note(&[no_class.into()]),
        }
        frontend.note(settings.file_note().as_slice());
        // The built-ins always take part in practice.
        settings.sparring = None;
        let mut setup = Setup::new(game, &settings, frontend)?;
        setup.admission.builtins = true;
        Ok(Self { entries, setup, format: settings.format()?, class, opponents: finder.pool })
    }

    /// Plays a short tournament with the first entry in the class. Returns the run, and the entry's name in it.
    pub fn test(&mut self, frontend: &dyn Frontend) -> Result<(Run, String)> {
        let Self { entries, setup, class, opponents, .. } = self;
        let mine = &entries[0];
        setup.goal.patience = setup.goal.patience.and(Some(TEST_TIME));
        // Submitting would replace its earlier version.
        let folders =
            class.iter().flat_map(|class| [false, true].map(|sparring| SubmissionFolder { class, sparring }));
        let earlier: Vec<Entry> =
            folders.flat_map(|folder| folder.find(Some(&mine.author), &mine.name)).collect();
        opponents.remove(|entry| earlier.iter().chain([mine]).any(|own| own.is_same_file(entry)));
        opponents.add_once(mine.clone());

        let candidates = &mut opponents.under(&setup.admission);
        let run = tournament::play(&setup.plan(), candidates, &mut frontend.watcher(), &mut ())?;
        frontend.note(&notes::on_prints([mine], notes::PRINTED_LINES));
        if let Some(culprit) = run.culprits.iter().find(|culprit| culprit.entry.is(mine)) {
            return Err(Error::caused_by(culprit, &setup.replays()));
        }
        let name = run.entries.iter().find(|entry| entry.is(mine)).map(|entry| entry.name.clone());
        let Some(name) = name.filter(|name| run.results.standings.iter().any(|line| line.name == *name))
        else {
            let out = run.results.left_out.iter().find(|out| out.file == mine.label());
            let reason = out.map_or("", |out| &out.reason);
            return Err(Error::Failed(format!("{} would be left out: {reason}", mine.label())));
        };
        Ok((run, name))
    }

    /// Compares the first entry with the second.
    pub fn compare(&mut self, frontend: &dyn Frontend) -> Result<Comparison> {
        let pair = [0, 1].map(|side| self.entries[side].clone());
        let class = &mut self.opponents.under(&self.setup.admission);
        compare_entries(&self.setup.plan(), &pair, class, &mut frontend.watcher())
            .map_err(|stopped| Error::stopped(stopped, &self.setup.replays()))
    }

    #[cfg(feature = "spoilers")]
    pub fn coach(&mut self, frontend: &dyn Frontend) -> Result<Coaching> {
        use crate::games::{Game, truel::Truel};

        let game = self.setup.game.info().name;
        if game != Truel::INFO.name {
            let problem = format!("the coach knows only the truel, and this is {game}");
            return Err(Error::Failed(format!("{problem}; try arena check and arena compare")));
        }
        let replays = self.setup.replays();
        let class = &mut self.opponents.under(&self.setup.admission);
        let mut coaching = coach_entry(&self.setup.plan(), &self.entries[0], class, &mut frontend.watcher())
            .map_err(|stopped| Error::stopped(stopped, &replays))?;
        for finding in &mut coaching.findings {
            finding.replay =
                finding.example.as_ref().map(|(id, players)| replays.of(id, players).to_string());
        }
        Ok(coaching)
    }
}
