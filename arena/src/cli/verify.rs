//! `arena verify`.

use std::path::Path;

use clap::{ArgMatches, Command};

use super::field::Field;
use super::settings::{Group, Settings, flags};
use super::start::same_length;
use super::{Console, Failure, Result, console, replay};
use crate::analysis::audit::discrepancy;
use crate::entries::{digest, shown};
use crate::games::{self, Game, Visitor};
use crate::report::csv;
use crate::report::folder::{AUTHORS_FILE, DETAILS_FILE, RUN_FILE, STANDINGS_FILE, kept_file};
use crate::report::saved::Saved;
use crate::text::counted;
use crate::tournament::{self, Ending, Plan};

pub(super) fn command() -> Command {
    Command::new("verify")
        .about("Play a tournament again from its kept files, and confirm its results")
        .arg(replay::results_argument())
        .arg(replay::files_argument())
        .args(
            flags(&[Group::Length, Group::Isolation])
                .into_iter()
                .filter(|flag| !["games", "precision"].contains(&flag.get_id().as_str())),
        )
        .after_help("Examples:\n  arena verify lab\n\nIt takes as long as the run did.")
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let saved = replay::open(matches)?;
    games::visit(saved.game, Verify { saved, matches, console })
}

struct Verify<'a> {
    saved: Saved,
    matches: &'a ArgMatches,
    console: &'a mut Console,
}

impl Visitor for Verify<'_> {
    type Output = Result;

    fn visit<G: Game>(self) -> Result {
        let Self { saved, matches, console } = self;
        let (kept, goal) = (&saved.results, same_length(&saved.results));
        saved.configure::<G>()?;
        goal.games.ok_or_else(|| saved.lacks("their number of games"))?;
        changed_kept_file(&saved)
            .map_or(Ok(()), |cause| Err(Failure::Failed(format!("not confirmed: {cause}"))))?;
        let folders: Vec<_> = matches.get_one("field").cloned().into_iter().collect();
        let mut field = Field::recorded(&saved, goal, &folders, Settings::from_flags(matches))?;
        let setup = field.settings.setup::<G>().map_err(|_| saved.lacks("valid settings"))?;
        let shard = kept.shard.filter(|shard| shard.of > 0);
        let again = tournament::run(
            &Plan { shard, ..setup.plan() },
            &mut field.pool,
            &mut console::progress(),
            &mut (),
        )?;
        if again.ending != Ending::Complete {
            return Err(Failure::Failed("interrupted, so nothing is confirmed; run it again".into()));
        }

        let changed = changed_sheet(&saved, &csv::as_file(csv::standings(G::INFO, &again.results)));
        if let Some(cause) = discrepancy(kept, &saved.run.impure, &again).or(changed) {
            return Err(Failure::Failed(format!("not confirmed: {cause}")));
        }
        console.lines([format!(
            "Confirmed: {} played {} again, with the same results.",
            counted(kept.entries.len() as u64, "entry", "entries"),
            counted(kept.games, "game", "games")
        )])
    }
}

/// Each kept file is named by its hash, a disqualified one too.
fn changed_kept_file(saved: &Saved) -> Option<String> {
    let origins = saved.run.files.iter().filter_map(|origin| Some((&origin.file, origin.sha256.as_ref()?)));
    let mut files = saved
        .results
        .entries
        .iter()
        .filter_map(|entry| Some((&entry.name, entry.sha256.as_ref()?)))
        .chain(origins);
    files.find_map(|(name, hash)| {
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
