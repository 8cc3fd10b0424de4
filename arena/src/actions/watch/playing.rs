//! Plays each field that a folder has, and passes on the best known standings. It starts workers and reads the clock.

use std::cell::{Cell, RefCell};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::update::{Listener, Update};
use crate::actions::Frontend;
use crate::actions::field::Field;
use crate::actions::setup::Setup;
use crate::analysis::known_scores::{BestKnown, KnownScores};
use crate::engine::{AnyGame, Seed};
use crate::entries::Entry;
use crate::games::Options;
use crate::linux::process;
use crate::report::slow::Flags;
use crate::tournament::{self, Checkpoint, Keeper, Progress, RunError, RunPlan, Shares, Struck};

const SEND_STANDINGS_EVERY: Duration = Duration::from_millis(300);
/// A run with newcomers plays for as long as it took to start, but at most this long, before it gives way to a newer
/// field. So a steady stream of changes leaves time for their games.
const LONGEST_OVERRUN: Duration = Duration::from_secs(5);

type Terms = (Option<String>, Options);

/// What the games are played under. The options of a teacher's game include the hash of its rules.
pub(super) fn terms(field: &Field, setup: &Setup) -> Terms {
    (field.settings.file_note(), setup.game.format().options.clone())
}

/// What one run leaves to the next.
#[derive(Default)]
struct Memory {
    /// Unless the settings name one. With it, a lineup that is played again gets the same dice.
    seed: Option<Seed>,
    terms: Option<Terms>,
    /// Under those terms, so that an entry that hangs is waited for only once.
    struck: Vec<Struck>,
    scores: KnownScores,
    flags: Flags,
}

/// Plays each field until its standings are final, or a newer one comes.
pub(super) fn play_each(fields: &Receiver<Field>, listener: Listener<'_>, frontend: &dyn Frontend) {
    let mut next = None;
    let mut memory = Memory::default();
    let mut play = |mut field: Field| {
        let began = Instant::now();
        let mut setup = Setup::new(field.game, &field.settings, frontend).ok()?;
        setup.goal.patience = None;
        if field.settings.seed.is_none() {
            setup.conditions.seed = *memory.seed.get_or_insert(setup.conditions.seed);
        }
        let terms = Some(terms(&field, &setup));
        if terms != memory.terms {
            memory.terms = terms;
            memory.struck.clear();
        }
        let candidates = &mut field.pool.under(&setup.admission);
        memory.struck.retain(|struck| struck.strike_from(candidates));
        let plays_until = &Cell::new(None);
        let newer = RefCell::new(None);
        let is_outdated = &|| {
            let mut newer = newer.borrow_mut();
            *newer = fields.try_iter().last().or(newer.take());
            newer.is_some()
        };
        let mut updater = LeaderboardUpdater {
            listener,
            game: &*setup.game,
            memory: &mut memory,
            began,
            last_sent: None,
            plays_until,
            is_outdated,
        };
        updater.add_struck(&[]);
        // Trials are never cut off, or an entry that hangs would start its own anew after every change.
        let mut is_current = |progress| {
            !is_outdated()
                || plays_until.get().is_none_or(|end| Instant::now() < end)
                || matches!(progress, Progress::Screening(..))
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
    memory: &'a mut Memory,
    began: Instant,
    /// When, and after how many matches.
    last_sent: Option<(Instant, u64)>,
    /// From when on a newer field may stop the run. It is set by the first standings.
    plays_until: &'a Cell<Option<Instant>>,
    /// Whether a newer field waits to be played.
    is_outdated: &'a dyn Fn() -> bool,
}

impl LeaderboardUpdater<'_> {
    fn add_struck(&mut self, struck: &[Struck]) {
        let known = &mut self.memory.struck;
        let new: Vec<_> = struck.iter().filter(|struck| !known.contains(struck)).cloned().collect();
        known.extend(new);
        (self.listener)(Update::Struck(known.iter().map(|struck| struck.out.clone()).collect()));
    }

    fn send_standings(&mut self, checkpoint: &Checkpoint) {
        let Memory { scores, flags, .. } = &mut *self.memory;
        let BestKnown { results, kept, settling } =
            scores.update(checkpoint.scored(self.game), self.game.format().seats, checkpoint.is_complete);
        // A score that is kept also keeps its flags.
        let with_kept = |mut names: Vec<String>, earlier: &[String]| {
            names.retain(|name| !earlier.contains(name) || !kept.contains(name));
            names.extend(earlier.iter().filter(|name| kept.contains(name)).cloned());
            names
        };
        *flags = Flags {
            changing: with_kept(checkpoint.impure.iter().cloned().collect(), &flags.changing),
            slow: with_kept(checkpoint.slow(), &flags.slow),
            settling,
        };
        let is_final = checkpoint.is_complete && !(self.is_outdated)();
        (self.listener)(Update::Standings { results: results.into(), flags: flags.clone(), is_final });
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
            .is_none_or(|(then, sent)| sent != matches && then.elapsed() > SEND_STANDINGS_EVERY);
        if matches > 0 && (is_due || is_milestone) {
            self.send_standings(checkpoint);
            let now = Instant::now();
            if self.last_sent.replace((now, matches)).is_none() {
                let has_newcomers = !self.memory.flags.settling.is_empty();
                let overrun =
                    if has_newcomers { (now - self.began).min(LONGEST_OVERRUN) } else { Duration::ZERO };
                self.plays_until.set(Some(now + overrun));
            }
        }
        Ok(())
    }
}
