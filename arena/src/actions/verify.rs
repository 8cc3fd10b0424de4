//! Plays a tournament again from its kept files, and confirms its results. It reads them, and starts workers.

use std::path::{Path, PathBuf};

use super::field::Field;
use super::setup::{Setup, notifier};
use super::start::same_length;
use super::{Error, Frontend, Result};
use crate::analysis::audit::discrepancy;
use crate::analysis::latecomer::RankedField;
use crate::classroom::late_record::{LateEntry, LateRecord};
use crate::classroom::pool::Pool;
use crate::classroom::settings::Settings;
use crate::entries::digest;
use crate::report::csv;
use crate::store::folder::{AUTHORS_FILE, DETAILS_FILE, LATE_FILE, RUN_FILE, STANDINGS_FILE, kept_file};
use crate::store::saved::Saved;
use crate::text::shown;
use crate::tournament::{self, Ending, RunPlan, Shares, Sharing};

/// A file that the results didn't keep is looked for in `folders`. It returns how many late entries it confirmed too.
pub(crate) fn verify(
    saved: &Saved,
    sharing: Option<Sharing>,
    folders: &[PathBuf],
    settings: Settings,
    frontend: &dyn Frontend,
) -> Result<usize> {
    let confirm = |cause: Option<String>| match cause {
        Some(cause) => Err(Error::Failed(format!("not confirmed: {cause}"))),
        None => Ok(()),
    };
    let goal = same_length(&saved.results);
    saved.configured_game()?;
    goal.games.ok_or_else(|| saved.lacks("their number of games"))?;
    confirm(changed_kept_file(saved))?;
    let mut field = Field::recorded(saved, goal, folders, settings)?;
    let setup =
        Setup::new(saved.game, &field.settings, frontend).map_err(|_| saved.lacks("valid settings"))?;
    let plan = RunPlan {
        shard: saved.results.shard.filter(|shard| shard.of > 0),
        shares: sharing.as_ref().map_or(Shares::Even, |sharing| Shares::As { sharing, unmeasured: &[] }),
        notify: &notifier(frontend),
        ..setup.plan()
    };
    let candidates = &mut field.pool.under(&setup.admission);
    let again = tournament::play(&plan, candidates, &mut frontend.watcher(), &mut ())?.run;
    if again.ending != Ending::Complete {
        return Err(Error::Failed("interrupted, so nothing is confirmed; run it again".into()));
    }
    let changed = changed_sheet(saved, &csv::as_file(csv::standings(saved.game, &again.results)));
    confirm(discrepancy(&saved.results, &saved.run.impure, &again).or(changed))?;

    let Setup { game, conditions, jobs, .. } = &setup;
    let field = RankedField {
        game: &**game,
        conditions,
        jobs: *jobs,
        results: &again.results,
        entries: &again.entries,
    };
    let late = LateRecord::of(saved)?.entries;
    for LateEntry { file, name, measured } in &late {
        let entry = saved.entry(&file.record(name), &mut Pool::default(), folders)?;
        let has_changed = !field.measure(&entry, &mut frontend.watcher())?.agrees_with(measured);
        confirm(has_changed.then(|| {
            format!(
                "the run is right, but {LATE_FILE} was changed, or the late {name} no longer plays the same"
            )
        }))?;
    }
    Ok(late.len())
}

/// Each kept file is named by its hash, a disqualified one too.
fn changed_kept_file(saved: &Saved) -> Option<String> {
    let origins = saved.run.files.iter().filter_map(|origin| Some((&origin.file, origin.sha256.as_ref()?)));
    let entries =
        saved.results.entries.iter().filter_map(|entry| Some((&entry.name, entry.sha256.as_ref()?)));
    entries.chain(origins).find_map(|(name, hash)| {
        let path = kept_file(&saved.folder, hash);
        (hash_of(&path)? != *hash).then(|| format!("{name}'s kept file, {}, was changed", shown(&path)))
    })
}

fn changed_sheet(saved: &Saved, standings: &[u8]) -> Option<String> {
    let found = |name: &str| hash_of(&saved.folder.join(name)).filter(|_| !saved.is_alone);
    let change = |name: &str| match (saved.run.written.get(name), found(name)) {
        (Some(_), None) => Some(format!("{name} is missing")),
        (None, Some(_)) => Some(format!("{name} can't be checked, since {RUN_FILE} is missing or damaged")),
        (written, found) => (written != found.as_ref()).then(|| format!("{name} was changed after the run")),
    };
    let standings = found(STANDINGS_FILE)
        .filter(|hash| *hash != digest(standings))
        .map(|_| format!("{STANDINGS_FILE} was changed after the run"));
    standings
        .or(change(AUTHORS_FILE))
        .or(change(DETAILS_FILE))
        .map(|change| format!("results.json is right, but {change}"))
}

fn hash_of(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|found| found.is_file() && found.len() < 1 << 30)?;
    std::fs::read(path).ok().map(|bytes| digest(&bytes))
}
