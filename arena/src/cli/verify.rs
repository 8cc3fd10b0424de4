//! `arena verify`.

use clap::{ArgMatches, Command};

use super::field::Field;
use super::settings::{Group, Settings, flags};
use super::start::same_length;
use super::{Console, Failure, Result, console, replay};
use crate::analysis::audit::discrepancy;
use crate::games::{self, Game, Visitor};
use crate::report::csv;
use crate::report::folder::{AUTHORS_FILE, DETAILS_FILE, STANDINGS_FILE, digest};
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
        // A class folder's good copy mustn't hide that a kept file was changed.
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

        let standings = digest(&csv::as_file(csv::standings(G::INFO, &again.results)));
        let hashes = [
            (STANDINGS_FILE, Some(&standings).filter(|_| shard.is_none())),
            (AUTHORS_FILE, saved.run.written.get(AUTHORS_FILE)),
            (DETAILS_FILE, saved.run.written.get(DETAILS_FILE)),
        ];
        let changed = hashes.into_iter().find(|(name, hash)| {
            std::fs::read(saved.folder.join(name))
                .is_ok_and(|bytes| hash.is_some_and(|hash| *hash != digest(&bytes)))
        });
        let changed =
            changed.map(|(name, _)| format!("results.json is right, but {name} was changed after the run"));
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
