//! Calculates a truel's exact chances. It may build projects, start workers, and write the map.

use std::ffi::OsString;
use std::path::Path;

use super::lookup::surrounding_class;
use super::past_run::write_file;
use super::play::find_entries;
use super::setup::conditions;
use super::{Error, Frontend, Result};
use crate::analysis::solve::{Puzzle, Solution};
use crate::classroom::settings::Settings;
use crate::games::truel::Truel;
use crate::games::{Game, Purpose};
use crate::report::map;

/// `words` name three entries, or none for optimal play.
pub(crate) fn solve(
    words: &[OsString],
    allows_air_shots: bool,
    map_path: Option<&Path>,
    mut settings: Settings,
    frontend: &dyn Frontend,
) -> Result<(Puzzle, Solution)> {
    surrounding_class(words).allow_spoiler("arena solve")?;
    settings.set_game(Truel::INFO);
    let truel = settings.configure(Truel::INFO, |options| Truel::configure(options, Purpose::Play))?;
    let puzzle = Puzzle::new(&truel, allows_air_shots)?;
    let solution = match words.len() {
        0 => puzzle.equilibrium(),
        3 => {
            let entries = find_entries(words, &settings)?.try_into().expect("each word gives one");
            let conditions = conditions(Truel::INFO, &settings, frontend)?;
            // The solver recurses deeply, so it gets a thread with a large stack.
            let thread = std::thread::Builder::new().stack_size(64 << 20);
            std::thread::scope(|scope| -> Result<_> {
                let solver = thread.spawn_scoped(scope, || puzzle.among(&entries, &conditions))?;
                Ok(solver.join().expect("a panic ends the program")?)
            })?
        }
        count => {
            let fix = "give three entries, or none for optimal play";
            return Err(Error::Usage(format!("a truel has 3 seats, and you gave {count}; {fix}")));
        }
    };
    map_path.map_or(Ok(()), |path| write_file(path, &map::svg(&puzzle), "--map"))?;
    Ok((puzzle, solution))
}
