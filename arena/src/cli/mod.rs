//! The command line: parse, call, print. Each command is a module with a `command` and a `run`.

mod check;
#[cfg(feature = "spoilers")]
mod coach;
mod compare;
mod completions;
mod console;
mod doctor;
mod duel;
mod evolve;
mod explain;
mod failure;
mod field;
mod init;
mod list;
mod maze;
mod menu;
mod merge;
mod new;
mod play;
mod prompt;
mod publish;
mod replay;
mod report;
mod room;
mod serving;
mod settings;
#[cfg(feature = "spoilers")]
mod solve;
mod start;
mod submit;
mod test;
mod tournament;
mod verify;
mod watch;

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use clap::{ArgMatches, Command};
use console::Console;
use failure::{Failure, Result, write_file};
pub use maze::{xclients, xserver};

type Subcommand = (fn() -> Command, fn(&ArgMatches, &mut Console) -> Result);

macro_rules! subcommands {
    ($($(#[$only:meta])? $module:ident)*) => { &[$($(#[$only])? ($module::command, $module::run)),*] };
}

/// In the order of the help.
const SUBCOMMANDS: &[Subcommand] = subcommands!(
    new test check compare #[cfg(feature = "spoilers")] coach submit play #[cfg(feature = "spoilers")] solve
    init list tournament watch merge report replay explain verify evolve room duel maze doctor completions
);

const EXAMPLES: &str = "\
Examples:
  arena new mine --class DIR       start a strategy; then arena test, and arena submit
  arena --tournament plugins/      rank every strategy in a folder
  arena play hero bully crazy      watch one game, shot by shot
  arena help tournament            a command's flags and examples";

/// Runs the `arena` command.
pub fn main() -> ExitCode {
    failure::exit_status(|| {
        let matches = command().try_get_matches_from(with_subcommand(std::env::args_os().collect()))?;
        let (name, matches) = matches.subcommand().expect("clap requires a subcommand");
        let (_, run) = SUBCOMMANDS
            .iter()
            .find(|(command, _)| command().get_name() == name)
            .expect("clap knows no other");
        run(matches, &mut Console::open()?)
    })
}

fn command() -> Command {
    Command::new("arena")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs class tournaments between compiled strategies")
        .override_usage("arena <COMMAND> [OPTIONS]\n       arena --tournament <DIR> [OPTIONS]")
        .after_help(EXAMPLES)
        .subcommands(SUBCOMMANDS.iter().map(|(command, _)| command()))
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args_override_self(true)
        .max_term_width(110)
}

/// Turns `--tournament`, wherever it stands among the flags, into the subcommand.
fn with_subcommand(mut words: Vec<OsString>) -> Vec<OsString> {
    let flag =
        words.iter().position(|word| word == "--tournament" || word.as_bytes().starts_with(b"--tournament="));
    if let Some(index) = flag.filter(|_| words.get(1).is_some_and(|first| first.as_bytes().starts_with(b"-")))
    {
        let word = words.remove(index);
        if let Some(folder) = word.as_bytes().strip_prefix(b"--tournament=") {
            words.insert(index, std::ffi::OsStr::from_bytes(folder).to_owned());
        }
        words.insert(1, "tournament".into());
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_flags_are_consistent() {
        super::command().debug_assert();
    }
}
