//! A teacher's rules, loaded once for each version of their file, and what they say under each set of options. It starts
//! workers, and keeps the list of the rules that it has loaded.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use super::rules_worker::{Code, RulesWorker, Start, Trouble};
use crate::entries::RulesFile;
use crate::games::custom::{self, Facts};
use crate::games::{BadOption, Info, Options};
use crate::linux::confine::Layers;
use crate::linux::process::THIS_PROGRAM;
use crate::text::quoted;
use crate::worker::{Isolation, Limits, Prints};

static LOADED: Mutex<Vec<&'static Rules>> = Mutex::new(Vec::new());

pub(crate) struct Rules {
    pub info: &'static Info,
    code: Arc<Code>,
    /// Where they run when they are only asked about themselves.
    isolation: Isolation,
    configured: Mutex<BTreeMap<Options, Arc<Facts>>>,
}

/// Rules under chosen options.
#[derive(Clone)]
pub(crate) struct Configured {
    pub rules: &'static Rules,
    /// Each of the rules' own.
    pub options: Options,
    pub facts: Arc<Facts>,
}

fn describe(code: &Arc<Code>, options: &Options, isolation: &Isolation) -> Result<Arc<Facts>, Trouble> {
    let (limits, cancel) = (Limits::of(custom::ANY_RULES), &AtomicBool::new(false));
    let worker = RulesWorker::start(code, Start { options, isolation, limits, cancel, clock_shift: 0 });
    Ok(worker?.facts)
}

impl Rules {
    /// Runs a file that declares rules, to learn their facts.
    pub fn load(file: RulesFile, is_confined: bool) -> Result<&'static Self, Trouble> {
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |rules: &&&Self| (&rules.file().hash, &rules.file().path) == (&file.hash, &file.path);
        if let Some(rules) = loaded.iter().find(is_same) {
            return Ok(rules);
        }
        let layers = if is_confined { Layers::available() } else { Layers::default() };
        let isolation = Isolation::Workers { program: THIS_PROGRAM.into(), layers };
        let code = Arc::new(Code { file, prints: Prints::default(), meter: Arc::default() });
        let facts = describe(&code, &Options::new(), &isolation)?;
        let defaults = facts.options.iter().map(|option| (option.name.clone(), option.default.clone()));
        let configured = Mutex::new([(defaults.collect(), facts.clone())].into());
        loaded.push(Box::leak(Box::new(Self { info: custom::add(facts), code, isolation, configured })));
        Ok(loaded[loaded.len() - 1])
    }

    /// The rules of a game, if it is a teacher's own.
    pub fn of(game: &Info) -> Option<&'static Self> {
        let loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        loaded.iter().copied().find(|rules| std::ptr::eq(rules.info, game))
    }

    /// What `--game` takes for any game.
    pub fn argument(game: &Info) -> PathBuf {
        Self::of(game).map_or(game.name.into(), |rules| rules.file().path.clone())
    }

    pub fn file(&self) -> &RulesFile {
        &self.code.file
    }

    /// What they have printed.
    pub fn prints(&self) -> &Prints {
        &self.code.prints
    }

    /// The time that all their workers have taken.
    pub fn seconds(&self) -> f64 {
        self.code.meter.read().seconds
    }

    /// The rules were set up under their defaults, so a `ValueError` or a panic under `chosen` options refuses one of those.
    /// Any other failure is the rules' mistake, and has no option's name.
    fn refusal(&self, chosen: &Options, trouble: Trouble) -> BadOption {
        let options = self.info.custom().expect("it was added").options.iter();
        let changed = options.filter(|option| chosen[&option.name] != option.default);
        if let Trouble::Mistake { what, .. } = &trouble {
            let causes = [": raised ValueError at ", ": panicked at "];
            if let Some((_, said)) = causes.iter().find_map(|cause| what.split_once(cause)) {
                if let Some(option) = changed.min_by_key(|option| !said.contains(&option.name)) {
                    let value = quoted(&chosen[&option.name]);
                    return BadOption {
                        name: &option.name,
                        problem: format!("{value} won't do, says {said}"),
                    };
                }
            }
        }
        BadOption { name: "", problem: trouble.message() }
    }

    /// Options that the rules don't have are passed over.
    pub fn configure(&'static self, given: &Options) -> Result<Configured, BadOption> {
        let mut options = Options::new();
        for option in &self.info.custom().expect("it was added").options {
            let value =
                given.get(&option.name).map_or(Ok(option.default.clone()), |typed| option.read(typed));
            options.insert(
                option.name.clone(),
                value.map_err(|problem| BadOption { name: &option.name, problem })?,
            );
        }
        let mut known = self.configured.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&options) {
            let facts = describe(&self.code, &options, &self.isolation);
            known.insert(options.clone(), facts.map_err(|trouble| self.refusal(&options, trouble))?);
        }
        Ok(Configured { rules: self, facts: known[&options].clone(), options })
    }
}

impl Configured {
    /// See [`crate::linux::clock`] for `clock_shift`.
    pub fn start_worker(
        &self,
        isolation: &Isolation,
        limits: Limits,
        cancel: &AtomicBool,
        clock_shift: u32,
    ) -> Result<RulesWorker, Trouble> {
        let start = Start { options: &self.options, isolation, limits, cancel, clock_shift };
        let worker = RulesWorker::start(&self.rules.code, start)?;
        let [own, theirs] = [&self.facts, &worker.facts]
            .map(|facts| (&facts.view, facts.seats, facts.scale, facts.most_moves));
        if own != theirs {
            let problem =
                "seats and score_range differ from one game to the next; let them depend only on the options";
            return Err(worker.mistake(problem, ""));
        }
        Ok(worker)
    }
}
