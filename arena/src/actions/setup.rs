//! Turns settings into a game and the conditions that it is played under. It reads `arena.toml`, asks the kernel
//! how it can confine, and hides this process's memory from workers.

use std::path::Path;
use std::sync::Once;

use super::{Frontend, Result};
use crate::classroom::admission::Admission;
use crate::classroom::settings::{Settings, value};
use crate::engine::{self, AnyGame, Conditions, Seed};
use crate::entries::Entry;
use crate::games::{Info, Purpose};
use crate::linux::confine::{self, Layers};
use crate::linux::process::THIS_PROGRAM;
use crate::report::command::Replays;
use crate::report::slow;
use crate::tournament::{Goal, Notice, RunPlan, Shares};
use crate::worker::Isolation;

/// The settings of a tournament, checked and with their defaults filled in.
pub(crate) struct Setup {
    pub game: Box<dyn AnyGame>,
    pub admission: Admission,
    separate_authors: bool,
    pub goal: Goal,
    pub jobs: usize,
    pub conditions: Conditions,
}

impl Setup {
    pub fn new(game: &'static Info, settings: &Settings, frontend: &dyn Frontend) -> Result<Self> {
        let configured = configure(game, settings, Purpose::Tournament)?;
        Ok(Self {
            admission: settings.admission()?,
            separate_authors: value(&settings.separate_authors)?.unwrap_or(false),
            goal: settings.goal(game, configured.format().scale())?,
            jobs: settings.jobs()?,
            conditions: conditions(game, settings, frontend)?,
            game: configured,
        })
    }

    pub fn plan(&self) -> RunPlan<'_> {
        let Self { ref conditions, separate_authors, goal, jobs, .. } = *self;
        RunPlan {
            game: &*self.game,
            conditions,
            separate_authors,
            goal,
            jobs,
            shard: None,
            shares: Shares::Even,
            notify: &|_| (),
        }
    }

    /// The same, where a run with a time limit shares it among quick and slow entries.
    pub fn look<'a>(&'a self, favourite: Option<&'a Entry>) -> RunPlan<'a> {
        let shares = if self.goal.patience.is_some() { Shares::ByTime { favourite } } else { Shares::Even };
        RunPlan { shares, ..self.plan() }
    }

    pub fn replays(&self) -> Replays {
        Replays::for_game(&*self.game, &self.conditions)
    }
}

/// For [`RunPlan::notify`].
pub(super) fn notifier(frontend: &dyn Frontend) -> impl Fn(Notice<'_>) + Sync {
    |notice| frontend.note(&[slow::on_notice(notice)])
}

pub(super) fn read_settings(folder: &Path, settings: &mut Settings, frontend: &dyn Frontend) -> Result {
    if let Some(warning) = settings.add_defaults_of(folder)? {
        frontend.warn(&warning);
    }
    Ok(())
}

pub(crate) fn configure(
    game: &'static Info,
    settings: &Settings,
    purpose: Purpose,
) -> Result<Box<dyn AnyGame>> {
    Ok(settings.configure(game, |options| engine::configure(game, options, purpose))?)
}

/// The seed, the limits and the isolation that the settings ask for. If plugins are to be confined, it warns once of
/// what this kernel can't confine, and hides this process's memory, where the seed is, from the workers.
pub(crate) fn conditions(game: &Info, settings: &Settings, frontend: &dyn Frontend) -> Result<Conditions> {
    let seed = value(&settings.seed)?.unwrap_or_else(Seed::random);
    let limits = settings.limits(game)?;
    if value(&settings.in_process)? == Some(true) || value(&settings.debug)? == Some(true) {
        return Ok(Conditions { seed, limits, isolation: Isolation::InProcess });
    }
    let mut layers = Layers::default();
    if settings.confines()? {
        layers = Layers::available();
        static WARNED: Once = Once::new();
        WARNED.call_once(|| layers.gap().into_iter().for_each(|gap| frontend.warn(gap)));
        confine::hide_memory();
    }
    Ok(Conditions { seed, limits, isolation: Isolation::Workers { program: THIS_PROGRAM.into(), layers } })
}
