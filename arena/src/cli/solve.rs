//! `arena solve`.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::field::{self, Finder};
use super::settings::{Group, OutputFormat, Settings, flags};
use super::{Console, Failure, Result, write_file};
use crate::analysis::solve::Puzzle;
use crate::entries::{Entry, shown};
use crate::games::truel::Truel;
use crate::games::{Game, Purpose};
use crate::report::{json, map, solution};

const EXAMPLES: &str = "\
Examples:
  arena solve --marksmanship 1/3,2/3,1                   optimal play, and each seat's chance
  arena solve . hero bully --marksmanship 1/3,2/3,1      exact chances for three entries
  arena solve --rule random --map favourite.svg          who is the favourite, over two marksmanships";

pub(super) fn command() -> Command {
    let flags = flags(&[Group::Rules(Truel::INFO.title), Group::Format, Group::Limits, Group::Isolation]);
    Command::new("solve")
        .about("Calculate a truel's chances: under optimal play, or for three entries")
        .arg(field::entries_argument("ENTRY", "None, or three in seat order"))
        .arg(Arg::new("no-air").long("no-air").action(ArgAction::SetTrue).help("Forbid air shots"))
        .arg(
            field::path_argument(
                "map",
                "FILE.svg",
                "Draw the favourite, over the marksmanships of seats 0 and 1",
            )
            .long("map")
            .conflicts_with("entries"),
        )
        .args(flags.into_iter().filter(|flag| flag.get_id() != "stand-off"))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let (mut settings, words) = (Settings::from_flags(matches), field::words(matches));
    settings.set("game", Truel::INFO.name);
    let (puzzle, format) = (
        Puzzle::new(&settings.configure::<Truel>(Purpose::Play)?, !matches.get_flag("no-air"))?,
        settings.format()?,
    );
    let solved = match words.len() {
        0 => puzzle.equilibrium(),
        3 => {
            let (_, entries) =
                Finder::new(field::class_folder(None, &words)?, &settings)?.entries(&words, &settings)?;
            let entries: [Entry; 3] = entries.try_into().expect("each word gives one");
            let conditions = settings.conditions(Truel::INFO)?;
            std::thread::scope(|scope| {
                std::thread::Builder::new()
                    .stack_size(64 << 20)
                    .spawn_scoped(scope, || puzzle.among(&entries, &conditions))
                    .map(|solver| solver.join().expect("a panic ends the program"))
            })??
        }
        count => {
            return Err(Failure::Usage(format!(
                "a truel has 3 seats, and you gave {count}; give three entries, or none for optimal play"
            )));
        }
    };
    let drawn = matches
        .get_one::<PathBuf>("map")
        .map(|path| {
            write_file(path, &map::svg(&puzzle), "--map").map(|()| format!("The map is in {}.", shown(path)))
        })
        .transpose()?;
    match format {
        OutputFormat::Table => console.lines(solution::table(&puzzle, &solved))?,
        OutputFormat::Json => console.bytes(&json::document(&solved))?,
        OutputFormat::Csv => console.bytes(&solution::sheet(&solved))?,
    }
    console.notes(format, drawn)
}
