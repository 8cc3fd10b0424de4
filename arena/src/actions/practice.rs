//! Tries a student's entries against their class: a test, a comparison, or coaching.
//! It reads folders, builds projects and starts workers.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::lookup::{Finder, open_class};
use super::setup::{Setup, notifier};
use super::{Error, Frontend, Result};
#[cfg(feature = "spoilers")]
use crate::analysis::coach::{Coaching, coach_entry};
use crate::analysis::compare::{Comparison, compare_entries};
use crate::classroom::deadline::Deadline;
use crate::classroom::layout::is_for_practice;
use crate::classroom::pool::Pool;
use crate::classroom::settings::{OutputFormat, Settings, drop_if_from_file, value};
use crate::entries::{Entry, LeftOut, NOT_MEASURED};
use crate::games::Info;
use crate::project::SubmissionFolder;
use crate::report::{notes, slow};
use crate::text::counted;
use crate::tournament::{self, Played, Run, RunError, RunPlan, Sharing};

/// Short, so that a student can try one idea after another.
const TEST_TIME: Duration = Duration::from_millis(1500);
/// A teacher's own game is slower, and may have had only a round by then.
const TEST_TIME_WITH_RULES: Duration = Duration::from_secs(5);

pub(crate) struct Practice {
    /// The student's, one for each word.
    pub entries: Vec<Entry>,
    pub setup: Setup,
    pub format: OutputFormat,
    /// How long a test plays, unless it is given a length.
    pub(super) test_time: Duration,
    class: Option<PathBuf>,
    /// The class, with its sparring partners.
    opponents: Pool,
    /// What the real tournament will go by. Only a test does too, since only it gives a place.
    sparring: Option<bool>,
    deadline: Option<Deadline>,
}

/// A test's outcome.
pub(crate) struct Tested {
    pub run: Run,
    pub sharing: Option<Sharing>,
    /// The entry's name in the run.
    pub name: String,
    /// Says who else was in the field, and why.
    pub field: String,
}

impl Practice {
    pub fn gather(
        words: &[OsString],
        class: Option<PathBuf>,
        mut settings: Settings,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let class = open_class(class, words, &mut settings, frontend)?;
        let deadline = drop_tournaments_settings(&mut settings);
        let mut finder = Finder::new(class.clone(), &settings)?;
        let (game, entries) = finder.entries(words, &settings)?;
        let no_class =
            "There is no class folder, so the built-ins are the opponents; give one with --field DIR.";
        match &class {
            Some(class) => finder.pool.add_folder(class, true)?,
            None => frontend.note(&[no_class.into()]),
        }
        frontend.note(settings.file_note().as_slice());
        Ok(Self { class, deadline, ..Self::among(entries, finder.pool, game, settings, frontend)? })
    }

    /// For entries and opponents that have been read already.
    pub(super) fn among(
        entries: Vec<Entry>,
        opponents: Pool,
        game: &'static Info,
        mut settings: Settings,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let deadline = drop_tournaments_settings(&mut settings);
        let sparring = value(&settings.sparring.take()).unwrap_or_default();
        let mut setup = Setup::new(game, &settings, frontend)?;
        setup.admission.builtins = true;
        Ok(Self {
            entries,
            setup,
            format: settings.format()?,
            test_time: game.custom().map_or(TEST_TIME, |_| TEST_TIME_WITH_RULES),
            class: None,
            opponents,
            sparring,
            deadline,
        })
    }

    /// Plays a short tournament with the first entry in the class.
    pub fn test(&mut self, frontend: &dyn Frontend) -> Result<Tested> {
        let (Played { run, sharing }, field) = self.play(frontend)?;
        let (mine, setup) = (&self.entries[0], &self.setup);
        frontend.note(&notes::on_prints([mine], notes::PRINTED_LINES));
        if let Some(culprit) = run.culprits.iter().find(|culprit| culprit.entry.is(mine)) {
            return Err(Error::caused_by(culprit, &setup.replays()));
        }
        let name = ranked_name(&run, mine).map_err(Error::Failed)?;
        Ok(Tested { run, sharing, name, field })
    }

    /// That tournament whatever became of the entry, and the sentence on its field.
    pub(super) fn play(&mut self, frontend: &dyn Frontend) -> Result<(Played, String)> {
        let Self { entries, setup, class, opponents, sparring, deadline, test_time, .. } = self;
        let mine = &entries[0];
        setup.goal.patience = setup.goal.patience.and(Some(*test_time));
        // Submitting would replace its earlier version.
        let folders =
            class.iter().flat_map(|class| [false, true].map(|sparring| SubmissionFolder { class, sparring }));
        let earlier: Vec<Entry> =
            folders.flat_map(|folder| folder.find(Some(&mine.author), &mine.name)).collect();
        opponents.remove(|entry| earlier.iter().chain([mine]).any(|own| own.is_same_file(entry)));
        opponents.add_once(mine.clone());
        opponents.on_trial = Some(mine.label().to_owned());
        setup.admission.deadlines.class = deadline.clone();
        let field = choose_field(opponents, mine, *sparring, setup);

        let candidates = &mut opponents.under(&setup.admission);
        let plan = RunPlan { notify: &notifier(frontend), ..setup.look(Some(mine)) };
        match tournament::play(&plan, candidates, &mut frontend.watcher(), &mut ()) {
            Ok(played) => Ok((played, field)),
            Err(RunError::NoEntries(left_out)) if left_out.iter().any(LeftOut::is_unmeasured) => {
                Err(Error::Failed(format!("the class is {NOT_MEASURED}")))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Compares the first entry with the second.
    pub fn compare(&mut self, frontend: &dyn Frontend) -> Result<Comparison> {
        let pair = [0, 1].map(|side| self.entries[side].clone());
        let class = &mut self.opponents.under(&self.setup.admission);
        let plan = RunPlan { notify: &notifier(frontend), ..self.setup.look(None) };
        let comparison = compare_entries(&plan, &pair, class, &mut frontend.watcher())
            .map_err(|stopped| Error::stopped(stopped, &self.setup.replays()))?;
        frontend.note(&slow::on_unmeasured(&comparison.left_out));
        Ok(comparison)
    }

    /// The language of the coach's conditions. Programs read the JSON, where they have always been in Rust.
    #[cfg(feature = "spoilers")]
    pub fn language(&self) -> &'static str {
        let file = self.entries[0].file().filter(|_| self.format == OutputFormat::Table);
        file.and_then(|file| crate::runtimes::language_of(&file.bytes().ok()?)).unwrap_or("rust")
    }

    #[cfg(feature = "spoilers")]
    pub fn coach(&mut self, frontend: &dyn Frontend) -> Result<Coaching> {
        use crate::games::{Game, truel::Truel};

        let class = self.class.iter().map(OsString::from).collect::<Vec<_>>();
        super::lookup::surrounding_class(&class).allow_spoiler("arena coach")?;
        let game = self.setup.game.info().name;
        if game != Truel::INFO.name {
            let problem = format!("the coach knows only the truel, and this is {game}");
            return Err(Error::Failed(format!("{problem}; try arena check and arena compare")));
        }
        let replays = self.setup.replays();
        let language = self.language();
        let class = &mut self.opponents.under(&self.setup.admission);
        let entry = &self.entries[0];
        let mut coaching = coach_entry(&self.setup.plan(), entry, language, class, &mut frontend.watcher())
            .map_err(|stopped| Error::stopped(stopped, &replays))?;
        for finding in &mut coaching.findings {
            finding.replay =
                finding.example.as_ref().map(|(id, players)| replays.of(id, players).to_string());
        }
        Ok(coaching)
    }
}

/// Drops what the class's file means for the real tournament, and returns its deadline.
fn drop_tournaments_settings(settings: &mut Settings) -> Option<Deadline> {
    let deadline = value(&settings.deadline).unwrap_or_default().flatten();
    drop_if_from_file(&mut settings.games);
    drop_if_from_file(&mut settings.precision);
    drop_if_from_file(&mut settings.format);
    drop_if_from_file(&mut settings.deadline);
    deadline
}

/// An entry's name in the standings, or else why it has none.
pub(super) fn ranked_name(run: &Run, mine: &Entry) -> Result<String, String> {
    let name = run.entries.iter().find(|entry| entry.is(mine)).map(|entry| entry.name.clone());
    name.filter(|name| run.results.standings.iter().any(|line| line.name == *name)).ok_or_else(|| {
        let out = run.results.left_out.iter().find(|out| out.file == mine.label());
        let reason = out.map_or("", |out| &out.reason);
        let fate = if out.is_some_and(LeftOut::is_unmeasured) { "is" } else { "would be left out:" };
        format!("{} {fate} {reason}", mine.label())
    })
}

/// Leaves the sparring partners and the built-ins out, unless they were asked for, or too few students would play.
/// It returns a sentence that says which.
fn choose_field(pool: &mut Pool, mine: &Entry, sparring: Option<bool>, setup: &mut Setup) -> String {
    let is_partner = |entry: &Entry| is_for_practice(entry.label()) && !entry.is(mine);
    let seats = setup.game.format().seats;
    let entrants = pool.entrants(setup.game.info(), seats, &setup.admission).entries;
    let students =
        entrants.iter().filter(|entry| entry.is(mine) || (entry.shipped().is_none() && !is_partner(entry)));
    let are_too_few = students.count() < seats;
    let closed = pool.left_out().iter().filter(|out| out.is_closed()).count();
    if closed > 0 && sparring.is_none() {
        return format!(
            "{} closed, so that is with the sparring partners and the built-ins; your teacher's leaderboard has your \
             real place.",
            counted(closed as u64, "classmate's entry is", "of your classmates' entries are")
        );
    }
    if sparring == Some(true) {
        return "That is among the class, its sparring partners and the built-ins, as --sparring asks."
            .into();
    }
    if sparring.is_none() && are_too_few {
        return "There are too few entries from classmates, so that is with the sparring partners and the built-ins."
            .into();
    }
    pool.remove(is_partner);
    setup.admission.builtins = false;
    match are_too_few {
        true => "There are too few entries from classmates, so built-ins take any empty seats.".into(),
        false => {
            "That is among the entries that will really play; --sparring adds the partners and the built-ins."
                .into()
        }
    }
}
