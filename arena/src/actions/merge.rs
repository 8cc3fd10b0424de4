//! Joins the shards of a run into its results. It reads their folders, and makes the results folder.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::enrol::enrol;
use super::field::Field;
use super::publish::Ranked;
use super::setup::Setup;
use super::{Error, Frontend, Result};
use crate::classroom::admission::Admission;
use crate::classroom::class_record::ClassRecord;
use crate::classroom::settings::Settings;
use crate::report::command::CommandLine;
use crate::store::checkpoint::RosterFile;
use crate::store::folder::OutFolder;
use crate::store::run_record::{EntryRun, RunRecord};
use crate::store::saved::Saved;
use crate::text::{listed, shown};
use crate::tournament::{Ending, Goal, Merger, Run, Unmergeable};
use crate::worker::Usage;

/// There must be at least one shard.
pub(crate) fn merge(
    shards: &[PathBuf],
    out: Option<&Path>,
    roster_file: Option<RosterFile>,
    settings: Settings,
    frontend: &dyn Frontend,
) -> Result<Ranked> {
    let first = Saved::open(&shards[0])?;
    let game = first.configured_game()?;
    let mut record = first.run.clone();
    let refusal = |why| refusal(why, &first.run.command);
    let mut merger = Merger::new(game.format(), shown(&shards[0]), first.results.clone()).map_err(refusal)?;
    for shard in &shards[1..] {
        let saved = Saved::open(shard)?;
        merger.add(shown(shard), &saved.results).map_err(refusal)?;
        add_up(&mut record, saved.run);
    }
    let results = merger.finish(first.game).map_err(refusal)?;
    let mut field = Field::recorded(&first, Goal::default(), &[], settings)?;
    let class = ClassRecord::of(&first);
    field.pool.remember_facts(class.files.clone());
    let class = enrol(&mut field.pool, roster_file.as_ref(), &Admission::default(), class, &[], frontend)?;
    let roster_flags = roster_file.map(|file| file.added_to(CommandLine::default()).tail());
    record.command.extend(roster_flags.filter(|flags| !first.run.command.contains(flags)));
    let setup = Setup::new(first.game, &field.settings, frontend)?;
    let out = out.map(OutFolder::prepare).transpose()?;
    let usage = |&EntryRun { calls, seconds, .. }| Usage { calls, seconds, ..Default::default() };
    let run = Run {
        results,
        entries: field.pool.entries().to_vec(),
        usage: record.entries.iter().map(usage).collect(),
        impure: record.impure.clone(),
        culprits: Vec::new(),
        ending: Ending::Complete,
        time: Duration::try_from_secs_f64(record.seconds).unwrap_or_default(),
    };
    let format = field.settings.format()?;
    Ok(Ranked {
        setup,
        run,
        sharing: None,
        record,
        format,
        out,
        roster: field.pool.roster,
        class,
        late: field.left_out_as_late,
    })
}

fn add_up(total: &mut RunRecord, shard: RunRecord) {
    total.seconds += shard.seconds;
    total.finished = total.finished.max(shard.finished);
    for (total, more) in total.entries.iter_mut().zip(shard.entries) {
        total.calls = total.calls.saturating_add(more.calls);
        total.seconds += more.seconds;
    }
    total.impure.extend(shard.impure);
    total.impure.sort();
    total.impure.dedup();
}

fn refusal(why: Unmergeable, command: &str) -> Error {
    Error::Failed(match why {
        Unmergeable::Refused(message) => message,
        Unmergeable::Disqualified(names) => format!(
            "the shards' faults disqualify {}, whose games are in every score; \
             play all the shards again, each with its --shard and a new --out, as: {command}{}",
            listed(&names, "and"),
            names.iter().fold(CommandLine::default(), |flags, name| flags.flag("disqualify", name)).tail()
        ),
    })
}
