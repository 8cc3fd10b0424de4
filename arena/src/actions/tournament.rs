//! Plays a tournament, a shard of one, or takes its snapshot. It starts workers, and writes to the results folder.

use std::path::Path;

use super::enrol::enrol;
use super::publish::{Ranked, holds_finished_results};
use super::setup::{Setup, notifier};
pub(crate) use super::start::Request;
use super::start::Start;
use super::{Error, Frontend, Result};
use crate::classroom::class_record::RunFile;
use crate::classroom::settings::OutputFormat;
use crate::entries::{Entry, LeftOut, LeftOutKind};
use crate::report::command::CommandLine;
use crate::report::json;
use crate::store::checkpoint::{CHECKPOINT_FILE, Saver, Stored};
use crate::store::folder::{OutFolder, RESULTS_FILE, RUN_FILE};
use crate::store::run_record::RunRecord;
use crate::text::shown;
use crate::tournament::{Ending, Played, Run, RunPlan, Shares, Sharing, play, take_snapshot};

pub(crate) enum Outcome {
    Ranked(Box<Ranked>),
    /// A shard or a snapshot, which has no standings. It has been written to this folder.
    Unranked(Box<Run>, OutFolder, OutputFormat),
}

pub(crate) fn run(request: &Request, frontend: &dyn Frontend) -> Result<Outcome> {
    let Start { mut field, launch, class, resumed, sharing } = Start::find(request, frontend)?;
    let mut setup = Setup::new(field.game, &field.settings, frontend)?;
    let format = field.settings.format()?;
    let class =
        enrol(&mut field.pool, launch.roster.as_ref(), &setup.admission, class, &request.reasons, frontend)?;
    let roster = field.pool.roster.clone();
    setup.admission.deadlines.later = roster.iter().flat_map(|roster| roster.deadlines(None).later).collect();
    field.check_names(true, frontend)?;
    if roster.is_some() || request.out.is_some() {
        field.check_all_are_readable()?;
    }
    let shard = request.shard.or(resumed.as_ref().and_then(|checkpoint| checkpoint.results.shard));
    let is_fixed =
        field.settings.seed.is_some() && setup.goal.games.is_some() && setup.goal.precision.is_none();
    if shard.is_some() && !is_fixed {
        let problem = "all shards must play the same run; give --seed and --games, and no --precision";
        return Err(Error::Usage(format!("--shard: {problem}")));
    }
    let out = request.out.as_deref().map(OutFolder::prepare).transpose()?;
    if let Some(out) =
        out.as_ref().filter(|out| (shard.is_some() || request.snapshot) && holds_finished_results(out))
    {
        let problem = "holds results, which a shard or a snapshot would replace; give --out another folder";
        return Err(Error::Failed(format!("{} {problem}", shown(out.path()))));
    }
    out.iter().try_for_each(|out| out.keep_rules(field.game))?;
    frontend.note(field.settings.file_note().as_slice());
    field.settings.zone_warning().iter().for_each(|warning| frontend.warn(warning));

    let notify = &notifier(frontend);
    let mut plan = RunPlan { shard, notify, ..setup.look(None) };
    if !sharing.slow.is_empty() || !request.unmeasured.is_empty() {
        plan.shares = Shares::As { sharing: &sharing, unmeasured: &request.unmeasured };
    }
    let candidates = &mut field.pool.under(&setup.admission);
    let played = match &out {
        Some(_) if request.snapshot => {
            take_snapshot(&plan, candidates, &mut frontend.watcher()).map(|run| Played { run, sharing: None })
        }
        Some(out) => {
            if resumed.is_none() {
                set_aside_unfinished(out.path(), frontend);
            }
            let mut saver = Saver::new(out, &launch, resumed, request.on_failed_save)
                .with_class(serde_json::to_value(&class)?);
            play(&plan, candidates, &mut frontend.watcher(), &mut saver)
        }
        None => play(&plan, candidates, &mut frontend.watcher(), &mut ()),
    };
    let given = sharing.slow;
    let Played { run, sharing } = played.map_err(|error| field.explain(error, frontend))?;
    if sharing.as_ref().map_or(0, |sharing| sharing.slow.len()) < given.len() {
        frontend
            .warn("a name in --slow matches no entry that plays, so this isn't the look that it came from");
    }

    let mut flags = CommandLine::default();
    // --like brings its own seed, so the command names one only if the user did.
    if request.like.is_none() || request.settings.seed.is_some() {
        flags = flags.flag("seed", &run.results.seed);
    }
    flags = flags.flag("games", run.results.sampling.games.max(1));
    let same_again = launch.command + &with_shares(flags, &run, sharing.as_ref()).tail();
    let record = RunRecord::new(&run, same_again, launch.files, setup.jobs, &setup.conditions.isolation);
    let is_unranked = run.results.standings.is_empty();
    if let Some(out) = out.as_ref().filter(|_| run.ending == Ending::Interrupted) {
        let resume = CommandLine::default().with(["tournament", "--resume", "--out"]).with([out.path()]);
        if is_unranked {
            return Err(Error::Failed(format!("the shard was interrupted; finish it with: {resume}")));
        }
        frontend.note(&[format!("Finish it later with: {resume}")]);
    }
    let is_late = |entry: &&Entry| {
        run.results.left_out.iter().any(|out| out.kind == LeftOutKind::Late && out.file == entry.label())
    };
    let late: Vec<Entry> =
        field.pool.entries().iter().filter(is_late).cloned().chain(field.left_out_as_late).collect();
    match out {
        Some(out) if is_unranked => {
            out.keep(run.entries.iter().chain(&late))?;
            // Anyone who could read the seed could know the dice of the games to come.
            out.replace_secret(RUN_FILE, &json::document(&RunFile { record: &record, class: &class }))?;
            out.replace_secret(RESULTS_FILE, &json::document(&run.results))?;
            Ok(Outcome::Unranked(run.into(), out, format))
        }
        out => Ok(Outcome::Ranked(
            Ranked { setup, run, sharing, record, format, out, roster, class, late }.into(),
        )),
    }
}

/// Adds the flags that make a run share its games as this one did.
fn with_shares(mut flags: CommandLine, run: &Run, sharing: Option<&Sharing>) -> CommandLine {
    if let Some(Sharing { slow, slow_games }) = sharing {
        flags =
            slow.iter().fold(flags, |flags, name| flags.flag("slow", name)).flag("slow-games", slow_games);
    }
    let has_entered = |out: &&LeftOut| run.entries.iter().any(|entry| entry.label() == out.file);
    let unmeasured = run.results.left_out.iter().filter(|out| out.is_unmeasured() && !has_entered(out));
    unmeasured.fold(flags, |flags, out| flags.flag("unmeasured", &out.file))
}

/// A forgotten `--resume` mustn't cost the progress of a long run.
fn set_aside_unfinished(out: &Path, frontend: &dyn Frontend) {
    let aside = out.join("checkpoint.old.json");
    let warning = match Stored::open(out) {
        Ok(Some(stored)) if !stored.checkpoint.is_complete => format!(
            "an unfinished run was here, and its progress is now in {}; \
             to finish it, rename that to {CHECKPOINT_FILE} and give --resume",
            shown(&aside)
        ),
        Ok(_) => return,
        // A newer arena may still read it.
        Err(_) => format!("a checkpoint that can't be used was here, and is now in {}", shown(&aside)),
    };
    if std::fs::rename(out.join(CHECKPOINT_FILE), &aside).is_ok() {
        frontend.warn(&warning);
    }
}
